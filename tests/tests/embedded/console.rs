//! The console, byte for byte.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tintype_core::{Result, Rt};
use tintype_embedded::Events;
use tintype_script::Interpreter;
use tintype_script::console::Device;
use tintype_test_support::Ledger;

use crate::port::converse;

const RAW: &str = "raw REPL; CTRL-B to exit\r\n>";

fn transcript(keys: &str) -> String {
    converse(&Ledger::default(), (), keys.as_bytes())
}

/// The last line of output, before the final prompt.
fn answer(keys: &str) -> String {
    transcript(keys).lines().rev().nth(1).unwrap_or_default().into()
}

#[test]
fn every_line_ending_is_one_enter() {
    for end in ["\r", "\n", "\r\n"] {
        let keys = ["for n in 1, 2:", "\tprint(n)", "", ""].join(end);
        assert_eq!(transcript(&keys), "for n in 1, 2:\r\n... \tprint(n)\r\n... \r\n1\r\n2\r\n>>> ");
    }
}

#[test]
fn keys_edit_the_line() {
    for (keys, expected) in [
        ("129\x7f3\r", "123"),
        ("13\x1b[D2\r", "123"),
        ("23\x011\x054\r", "1234"),
        ("23\x1b[H1\x1bOF4\r", "1234"),
        ("912\x1b[1~\x1b[3~\x1b[C0\r", "102"),
        ("99\x1512\r", "12"),
        ("199\x1b[D\x1b[D\x0b\r", "1"),
        ("'aéé\x7f'\x1b[D\x1b[Db\r", "'abé'"),
        ("1\x1b[15~\x1b[200~2\r", "12"),
        ("\x7f\x1b[D\x1b[C7\r", "7"),
        ("(1 +\r\x7f\x7f\x152)\r", "3"),
        ("11\r22\r\x1b[A\x1b[A\x1b[A0\r", "110"),
        ("11\r22\r\x04\x1b[A\x1b[A\x1b[B0\r", "220"),
        ("\x05def f():\r  x = 4\r\r  return x\rprint(f())\x04", "4"),
    ] {
        assert_eq!(answer(keys), expected, "{keys:?}");
    }
}

#[test]
fn history_forgets_whole_lines() {
    let lines: String = (1_000_000..1_000_040).map(|n| format!("{n}\r")).collect();
    let oldest = answer(&format!("{lines}{}\r", "\x1b[A".repeat(50)));
    assert!(oldest.len() == 7 && oldest.as_str() > "1000000", "{oldest}");
}

#[test]
fn tab_completes_and_runs_nothing() {
    assert_eq!(answer("alpha = 5\ral\tp\t\r"), "5");
    assert_eq!(answer("divm\t(7, 2)\r"), "(3, 1)");
    assert_eq!(answer("import ctypes\rctypes.size\t(ctypes.c_uint1\t)\r"), "2");
    assert_eq!(answer("from ctypes import align\t\ralignment.__name__\r"), "'alignment'");
    assert!(transcript("pin_a = pin_b = 0\rpi\t\t").contains("\r\npin_a  pin_b  \r\n"));
    let class = "class A:\r  @property\r  def x(self): print('r' + 'an')\r\ra = A()\r";
    assert!(!transcript(&format!("{class}a.x.\t")).contains("ran"));
}

#[test]
fn ctrl_c_stops_a_loop_and_keeps_other_input() {
    for length in [0, 20, 26, 27, 28, 500] {
        let keys = format!("while True: pass\r\rlen('{}\x03')\r", "x".repeat(length));
        assert!(transcript(&keys).contains("KeyboardInterrupt"));
        assert_eq!(answer(&keys), length.to_string());
    }
}

#[test]
fn input_behind_a_slow_statement_outlasts_a_soft_reset() {
    let padding = "0+".repeat(20);
    assert_eq!(answer(&format!("sum(range(500000))\r{padding}1\r\x04{padding}2\r")), "2");
}

#[test]
fn a_second_ctrl_c_cannot_be_caught() {
    let stubborn = "while True:\r try:\r  while True: pass\r except BaseException: pass\r\r";
    assert_eq!(answer(&format!("{stubborn}\x03\x036 * 7\r")), "42");
}

#[test]
fn ctrl_c_stops_a_finalizer_at_a_soft_reset() {
    let class = "class A:\r def __del__(self):\r  while True: pass\r\ra = A()\r";
    assert_eq!(answer(&format!("{class}\x04\x036 * 7\r")), "42");
}

#[test]
fn the_raw_repl_speaks_as_mpremote_expects() {
    let output = transcript("\r\x03\r\x01\x04\x05A\x01print(1)\x04x\x03raise KeyError\x04\r\x02");
    let expected = format!("{RAW}OK\r\nsoft reboot\r\n{RAW}R\0OK1\r\n\x04\x04>OK\x04Traceback");
    assert!(output.contains(&expected), "{output:?}");
    assert!(output.contains("KeyError\r\n\x04>") && output.ends_with(">>> "), "{output:?}");
}

#[test]
fn no_part_of_input_that_overflows_the_heap_runs() {
    let long = "1".repeat(100_000);
    for keys in [
        format!("if 0:\r x = {long}\r print('r' + 'an')\r\r"),
        format!("\x01#{long}\nprint('r' + 'an')\x04\x02"),
    ] {
        let output = converse(&Ledger::with_limit(40_000), (), format!("{keys}6 * 7\r").as_bytes());
        assert!(output.contains("MemoryError") && !output.contains("ran") && output.ends_with("42\r\n>>> "));
    }
}

/// Has a step budget, and an event for the global `callback` at every poll.
struct Ticking(Events<2>);

impl Device for Ticking {
    fn start<'r>(&self, rt: Rt<'r>, interpreter: &Interpreter<'r>) -> Result<()> {
        interpreter.run(b"action = int\ndef callback(value): action(value)", "boot")?;
        self.0.connect(rt, 3, &interpreter.global("callback").unwrap())
    }

    fn poll(&self, rt: Rt<'_>) -> Result<()> {
        let _ = self.0.post(3, 9);
        self.0.dispatch(rt)
    }

    fn step_budget(&self) -> Option<u32> {
        Some(10_000)
    }
}

#[test]
fn callbacks_run_between_instructions_and_within_the_budget() {
    let talk = |keys: &str| converse(&Ledger::default(), Ticking(Events::new()), keys.as_bytes());
    let output = talk("\x01seen = []\naction = seen.append\nwhile len(seen) < 3: pass\nprint(seen[:3])\x04");
    assert!(output.contains("OK[9, 9, 9]"), "{output:?}");
    let output = talk("def action(value):\r while True: pass\r\r6 * 7\r");
    assert_eq!(output.matches("step budget exhausted").count(), 1);
    assert!(output.ends_with("42\r\n>>> "));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn no_input_breaks_the_console(
        keys in prop::collection::vec(prop::sample::select(&b"\x01\x02\x03\x04\x05\x08\t\r\n\x0b\x15\x1b[ACD3~a.(]:'\\ \xc3\xa9\xff"[..]), 0..200),
        heap in 6_000_usize..20_000,
    ) {
        let input = [&keys[..], b"\x03\x03\x02\x03\x04print(6 * 7)\r"].concat();
        let output = converse(&Ledger::with_limit(heap), Ticking(Events::new()), &input);
        prop_assert!(output.ends_with("\r\n42\r\n>>> "), "{output:?}");
    }
}
