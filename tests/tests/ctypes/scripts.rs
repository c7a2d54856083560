//! Runs scripts that assert, for what CPython gets wrong and so cannot record.

use tintype_core::ctypes::{self, Abi};
use tintype_core::{Result, Rt};
use tintype_script::{Interpreter, write_traceback};
use tintype_test_support::check;

const PRELUDE: &str = r#"
import gc
import weakref
from ctypes import *

def record(fields, base=Structure, **options):
    options["_fields_"] = fields
    return type(base)("S", (base,), options)

def refused(kind, action, *args):
    try:
        action(*args)
    except kind as error:
        return str(error)
    raise AssertionError("accepted")

def alive(reference):
    gc.collect()
    return reference() is not None
"#;

fn run(rt: Rt<'_>, source: &str) -> Result<()> {
    let interpreter = Interpreter::new(rt)?;
    if interpreter.run(PRELUDE, "prelude").and_then(|()| interpreter.run(source, "test")).is_err() {
        let mut report = Vec::new();
        write_traceback(rt, &rt.take_exception(), &mut |text| report.extend_from_slice(text));
        panic!("{}", String::from_utf8_lossy(&report));
    }
    Ok(())
}

/// Runs a script that may not use raw addresses.
pub fn confined(source: &str) {
    check(|rt| run(rt, source));
}

/// Runs a script both without raw addresses and with them.
pub fn either_way(source: &str) {
    confined(source);
    check(|rt| {
        // SAFETY: the script has just passed without using one.
        unsafe { ctypes::allow_raw_addresses(rt)? };
        run(rt, source)
    });
}

pub fn on(abi: &'static Abi, source: &str) {
    check(|rt| ctypes::select_abi(rt, abi).and_then(|()| run(rt, source)));
}
