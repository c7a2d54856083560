//! What the case scripts cannot show: errors of the compiler, limits, tracebacks and the embedding API.

mod embedding;
mod limits;
mod syntax;

use std::cell::RefCell;

use tintype_core::{Host, Runtime};
use tintype_script::{Interpreter, write_traceback};
use tintype_test_support::Ledger;

#[derive(Default)]
struct Capture(RefCell<Vec<u8>>);

impl Host for Capture {
    fn write(&self, text: &[u8]) {
        self.0.borrow_mut().extend_from_slice(text);
    }
}

/// What a script prints, followed by its traceback if it raises.
fn run_in(runtime: &mut Runtime<'_>, source: impl AsRef<[u8]>) -> String {
    let capture = Capture::default();
    runtime.enter(|rt| {
        if rt.with_host(&capture, || Interpreter::main(rt)?.run(&source, "s.py")).is_err() {
            write_traceback(rt, &rt.take_exception(), &mut |text| capture.write(text));
        }
    });
    String::from_utf8(capture.0.take()).unwrap()
}

fn run(source: impl AsRef<[u8]>) -> String {
    run_in(&mut Ledger::default().runtime(), source)
}

fn last_line(text: &str) -> &str {
    text.lines().last().unwrap_or_default()
}
