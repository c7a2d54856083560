//! Compiles and runs a script one top-level statement at a time, so that an error costs only its statement.
#![no_main]

use tintype_core::Runtime;
use tintype_fuzz::{HEAP, OPTIONS, STEPS, interpreter, mutate};
use tintype_script::write_traceback;
use tintype_test_support::Ledger;

fn statements(source: &[u8]) -> Vec<Vec<u8>> {
    let mut statements = vec![Vec::new()];
    for line in source.split_inclusive(|&byte| byte == b'\n') {
        let goes_on = [" ", "\t", "\n", ")", "]", "}", "elif", "else", "except", "finally"];
        let last = statements.last_mut().unwrap();
        let after_decorator =
            last.split(|&byte| byte == b'\n').nth_back(1).is_some_and(|l| l.starts_with(b"@"));
        if after_decorator || goes_on.iter().any(|start| line.starts_with(start.as_bytes())) {
            last.extend(line);
        } else {
            statements.push(line.into());
        }
    }
    statements
}

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max: usize, seed: u32| {
    mutate(data, size, max, seed)
});

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let ledger = Ledger::with_limit(HEAP);
    Runtime::new(&ledger, OPTIONS).unwrap().enter(|rt| {
        let interpreter = interpreter(rt).unwrap();
        for statement in statements(source) {
            rt.set_step_budget(Some(STEPS));
            if interpreter.run(&statement, "fuzz.py").is_err() {
                write_traceback(rt, &rt.take_exception(), &mut |_| {});
            }
        }
        interpreter.finish();
    });
});
