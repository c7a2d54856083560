//! Runs the scripts with an allocation failing: once, or from then on.
//!
//! Each script is tried at three of its allocations, or at as many as `TINTYPE_FAULTS` says. A script with no
//! more than that is tried at every one. The few long ones get a hundredth as many tries, and at most twenty.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use tintype_core::{Error, Options, Runtime};
use tintype_test_support::Ledger;

use crate::{Capture, Case, STACK, check_each};

/// A script with more allocations than this is long.
const LONG: usize = 2000;
/// The second is for a call deep in a recursion that finds no room for its frame.
const FULL_HEAP: [&str; 2] = ["MemoryError", "RecursionError"];
/// What can swallow a `MemoryError`. That includes finalizers and the callbacks of weak references.
const CATCHERS: [&str; 7] = [
    "except:",
    "except Exception",
    "except BaseException",
    "MemoryError",
    "__exit__",
    "__del__",
    "weakref.ref(",
];
const CHIP_PROBE: &str = "import chip, mmio\nassert [repr(getattr(chip, name)) for name in dir(chip)]";

/// Runs the script with `refused` of its requests failing. Gives its outcome, its output and its number of
/// requests, once the runtime has proved able to run it again and has given all its memory back.
fn run(case: &Case, refused: Range<usize>) -> (Result<(), Error>, Vec<u8>, usize) {
    let (ledger, capture) = (Ledger::default(), Capture::default());
    let mut runtime = Runtime::new(&ledger, Options { stack: STACK, pages: false }).unwrap();
    let start = ledger.requests();
    ledger.fail(refused.start, refused.len());
    let outcome = runtime.run(|rt| rt.with_host(&capture, || case.execute(rt)));
    let requests = ledger.requests() - start;
    ledger.fail(0, 0);
    runtime.enter(|rt| rt.collect());
    // A chip keeps the state and the hooks that the first run left, so its script cannot start again.
    let source = case.map.map_or(case.source.as_str(), |_| CHIP_PROBE).into();
    if let Err(error) = runtime.run(|rt| Case { source, path: case.path.clone(), ..*case }.execute(rt)) {
        panic!("{}: {error}, after allocations {refused:?} had failed", case.path.display());
    }
    drop(runtime);
    assert_eq!(ledger.balance(), 0, "{} leaks when allocations {refused:?} fail", case.path.display());
    (outcome, capture.0.take(), requests)
}

/// The first run that ends in another error than a full heap's, or goes on as if nothing had failed but
/// prints something else. A script that can catch `MemoryError` may do either.
fn fault(case: &Case, injected: &mut usize) -> Option<String> {
    let most: usize = std::env::var("TINTYPE_FAULTS").map_or(3, |count| count.parse().expect("a number"));
    let (_, expected, requests) = run(case, 0..0);
    let catches = CATCHERS.iter().any(|construct| case.source.contains(construct));
    let step =
        requests.checked_div(if requests > LONG { most.min(LONG) / 100 } else { most.min(requests) })?;
    let first = BuildHasherDefault::<DefaultHasher>::new().hash_one(&case.source) as usize % step;
    // A runtime asks again after collecting, so it takes two refusals to make one error.
    let mut ranges = (first..requests).step_by(step).flat_map(|point| [point..point + 2, point..usize::MAX]);
    ranges.find_map(|refused| {
        *injected += 1;
        let wrong = match run(case, refused.clone()) {
            _ if catches => return None,
            (Err(error), ..) if FULL_HEAP.contains(&error.as_str()) => return None,
            (Ok(()), output, _) if output == expected => return None,
            // One refusal only makes the runtime collect, which a script may notice.
            (Ok(()), output, _) if output == run(case, refused.start..refused.start + 1).1 => return None,
            (Err(error), ..) => error.to_string(),
            (Ok(()), ..) => "other output".into(),
        };
        Some(format!("{}: {wrong} when allocations {refused:?} fail", case.path.display()))
    })
}

fn check(folder: &str) {
    let mut injected = 0;
    check_each(&format!("cases/{folder}"), |case| fault(case, &mut injected));
    println!("{folder}: {injected} allocation failures injected");
}

#[test]
fn objects() {
    check("objects");
}

#[test]
fn language() {
    check("language");
}

#[test]
fn ctypes() {
    check("ctypes");
}

#[test]
fn mmio() {
    check("mmio");
}
