//! The console on a pipe. `tests/boards/test_terminal.py` tries it on a terminal.

use std::io::Write;
use std::process::{Command, Stdio};

/// The status, stdout and stderr of a console that is given `input`.
fn console(arguments: &[&str], input: &[u8]) -> (Option<i32>, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tintype"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    (
        output.status.code(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn it_shows_values_and_goes_on_after_an_error() {
    let (status, stdout, stderr) =
        console(&[], b"x = 6\r\nfor n in 1, 2:\r\n  n\r\n\r\n1 / 0\n'\xff'\nif x:\n  x * 7");
    assert_eq!((status, stdout.as_str()), (Some(0), "1\n2\n42\n"));
    assert!(stderr.contains("ZeroDivisionError") && stderr.contains("SyntaxError"), "{stderr}");
}

#[test]
fn system_exit_ends_it() {
    assert_eq!(console(&[], b"raise SystemExit(3)\n1\n"), (Some(3), String::new(), String::new()));
}

#[test]
fn it_simulates_the_chip_that_it_is_given() {
    let input = b"from chip import TIM2\nTIM2.CR1.CEN = 1\nint(TIM2.CR1)\n";
    assert_eq!(console(&["--svd", "../examples/firmware/boards/stm32f405.svd"], input).1, "1\n");

    let (status, _, stderr) = console(&["--svd", "missing.svd"], b"");
    assert!(status == Some(1) && stderr.contains("missing.svd"), "{stderr}");
}

#[cfg(unix)]
#[test]
fn an_endless_script_is_refused() {
    let (status, _, stderr) = console(&["run", "/dev/zero"], b"");
    assert_eq!((status, stderr.as_str()), (Some(1), "error: /dev/zero: larger than the limit of 64 MiB\n"));
}
