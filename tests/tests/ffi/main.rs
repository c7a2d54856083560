//! Foreign calls and callbacks, against C code that `cc` compiles.

mod api;
mod callbacks;
mod generated;
mod pitfalls;

use std::process::Command;
use std::sync::Mutex;
use tempfile::TempDir;
use tintype_core::ctypes::allow_raw_addresses;
use tintype_core::{Host, Result, Rt, Value};
use tintype_script::{Interpreter, write_traceback};
use tintype_std::ffi::{Library, ctypes_module};

/// A shared library in a folder of its own.
struct Compiled(TempDir);

impl Compiled {
    fn new(source: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("test.c"), source).unwrap();
        let mut compiler = Command::new(std::env::var("CC").unwrap_or("cc".into()));
        compiler.current_dir(&folder).args(["-shared", "-fPIC", "-pthread", "-w", "test.c", "-o", "test.so"]);
        let output = compiler.output().expect("a C compiler");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Compiled(folder)
    }

    fn load<'r>(&self, rt: Rt<'r>) -> Result<Library<'r>> {
        // SAFETY: the tests declare their functions as the C source does.
        unsafe { allow_raw_addresses(rt)? };
        Library::open(rt, self.0.path().join("test.so"))
    }

    /// What a script prints, with any traceback. It finds ctypes imported, and this library as `library`.
    fn run(&self, source: &str) -> String {
        let output = Output::default();
        tintype_test_support::check(|rt| {
            let interpreter = Interpreter::new(rt)?;
            interpreter.add_module("ctypes", ctypes_module(rt)?)?;
            interpreter.set_global("library", self.load(rt)?.as_value())?;
            interpreter.run("from ctypes import *", "prelude")?;
            if rt.with_host(&output, || interpreter.run(source, "test")).is_err() {
                write_traceback(rt, &rt.take_exception(), &mut |text| output.write(text));
            }
            Ok(())
        });
        output.take()
    }
}

#[derive(Default)]
struct Output(Mutex<Vec<u8>>);

impl Output {
    fn take(&self) -> String {
        String::from_utf8(std::mem::take(&mut self.0.lock().unwrap())).unwrap()
    }
}

impl Host for Output {
    fn write(&self, text: &[u8]) {
        self.0.lock().unwrap().extend_from_slice(text);
    }

    fn unraisable<'r>(&self, rt: Rt<'r>, exception: &Value<'r>) {
        let _ = rt.throw(exception);
        self.write(format!("ignored {}\n", rt.take_error()).as_bytes());
    }
}
