//! Runs the scripts in `tests/hostile`, whose hooks change whatever the runtime is working on. They assert, since
//! CPython crashes on some of them. Raw addresses are not granted, so no script may corrupt memory.

use tintype_core::{Options, Runtime, ctypes};
use tintype_script::{Interpreter, write_traceback};
use tintype_test_support::Ledger;

use crate::{Case, STACK, check_each};

fn traceback(case: &Case, options: Options) -> Option<String> {
    Runtime::new(&Ledger::default(), options).unwrap().enter(|rt| {
        let run = || {
            let interpreter = Interpreter::new(rt)?;
            interpreter.add_module("ctypes", ctypes::CTYPES.instantiate(rt)?)?;
            interpreter.run(&case.source, &case.path.to_string_lossy())
        };
        run().err().map(|_| {
            let mut report = Vec::new();
            write_traceback(rt, &rt.take_exception(), &mut |text| report.extend(text));
            String::from_utf8(report).unwrap()
        })
    })
}

#[test]
fn hooks_that_change_what_is_being_worked_on() {
    check_each("hostile", |case| {
        [true, false].into_iter().find_map(|pages| traceback(case, Options { stack: STACK / 16, pages }))
    });
}

#[test]
fn a_script_frees_a_list_nested_a_million_deep_on_a_small_stack() {
    let source = "
import gc
nest = None
for level in range(1_000_000):
    nest = [nest]
try:
    repr(nest)
except RecursionError:
    del nest
gc.collect()
";
    let run = || {
        let ledger = Ledger::default();
        let mut runtime = Runtime::new(&ledger, Options { stack: 192 << 10, ..Options::default() }).unwrap();
        runtime.run(|rt| Interpreter::new(rt)?.run(source, "nest.py").map(|()| rt.heap_use())).unwrap()
    };
    let heap = std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap();
    assert!(heap.peak > 16_000_000 && heap.current < 200_000, "{heap:?}");
}
