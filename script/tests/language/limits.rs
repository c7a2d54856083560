use std::fmt::Write;

use tintype_core::{Options, Runtime};
use tintype_script::Interpreter;
use tintype_test_support::{Ledger, fail_each_allocation};

use crate::{last_line, run, run_in};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn displays_and_calls_can_be_huge() {
    let items = lines(10_000, |n| format!("{n},"));
    let pairs = lines(10_000, |n| format!("'k{n}': {n},"));
    let fields = lines(1000, |n| format!("{{{n}}} "));
    let keywords = lines(300, |n| format!("k{n}=1,"));
    let source = format!(
        "f = lambda *a, **k: sum(a) + len(k)\n\
         print(sum([{items}]), sum(({items})), sum({{{pairs}}}.values()), f({items}{keywords}), len(f'{fields}'))"
    );
    assert_eq!(run(source), "49995000 49995000 49995000 49995300 3890\n");
}

#[test]
fn a_function_can_have_more_constants_sites_and_instructions_than_an_operand_counts() {
    let mut source = String::from("class P: x = 0\ndef f(p):\n for turn in 1, 2:\n  if turn < 3:\n");
    source += &lines(1000, |n| format!("   v{n} = {n}\n"));
    source += &lines(40_000, |n| format!("   p.x = p.x + {n}\n"));
    write!(source, " return p.x + v999\nprint(f(P()))").unwrap();
    assert_eq!(run(source), "1599960999\n");
}

#[test]
fn nesting_costs_no_more_than_its_square() {
    let mut runtime =
        Runtime::new(&std::alloc::System, Options { stack: 3 << 19, ..Options::default() }).unwrap();
    for (before, after) in
        [("(", " if 1 else 0)"), ("[", " for _ in 'a'][0]"), ("(lambda a=", ": a)()"), ("(0 or 1 and ", ")")]
    {
        assert_eq!(
            run_in(&mut runtime, format!("if {}7{} == 7: print(7)", before.repeat(60), after.repeat(60))),
            "7\n"
        );
    }
}

#[test]
fn deep_nesting_is_a_recursion_error() {
    let blocks = lines(3000, |n| format!("{}if 1:\n", " ".repeat(n)));
    let mut runtime =
        Runtime::new(&std::alloc::System, Options { stack: 64 << 10, ..Options::default() }).unwrap();
    for source in [
        "(".repeat(100_000),
        "-".repeat(100_000),
        "lambda: ".repeat(100_000),
        "f'{".repeat(100_000),
        "2 ** ".repeat(100_000),
        blocks,
    ] {
        assert!(last_line(&run_in(&mut runtime, source)).starts_with("RecursionError"));
    }
}

#[test]
fn runaway_recursion_is_a_recursion_error_on_any_heap() {
    let source = "def f(n):\n    return f(n + 1)\nf(0)";
    assert!(run(source).ends_with(
        "[Previous line repeated 998 more times]\nRecursionError: maximum recursion depth exceeded\n"
    ));
    for limit in (16_000..32_000).step_by(1000) {
        let ledger = Ledger::with_limit(limit);
        let mut runtime = ledger.runtime();
        assert_eq!(last_line(&run_in(&mut runtime, source)), "RecursionError");
        assert_eq!(run_in(&mut runtime, "print(1)"), "1\n");
    }
}

#[test]
fn a_step_budget_ends_a_script_that_catches_everything() {
    let mut runtime = Runtime::new(&std::alloc::System, Options::default()).unwrap();
    for source in [
        "while 1:\n try:\n  while 1: pass\n except: pass",
        "for i in range(10 ** 15): pass",
        "def f(): f\nwhile 1: f()",
    ] {
        runtime.enter(|rt| rt.set_step_budget(Some(10_000)));
        assert_eq!(last_line(&run_in(&mut runtime, source)), "RuntimeError: step budget exhausted");
    }
}

#[test]
fn any_allocation_can_fail() {
    assert!(fail_each_allocation(|rt| Interpreter::new(rt)?.run(include_str!("tour.py"), "tour.py")) > 300);
}

#[test]
fn calls_go_as_deep_on_a_small_native_stack_as_on_a_large_one() {
    let source = "def f(n):\n try: return f(n + 1)\n except RecursionError: return n\nprint(f(1))";
    for stack in [64 << 10, 600 << 10, 3 << 19] {
        let mut runtime = Runtime::new(&std::alloc::System, Options { stack, ..Options::default() }).unwrap();
        // CPython's limit of 1,000 frames includes the script's own.
        assert_eq!(run_in(&mut runtime, source), "999\n", "{stack}");
    }
}
