//! Calls from Rust: what they cost, and when they are refused.

use crate::Compiled;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use tintype_core::ctypes::Scalar::{Bool, CharP, Double, Float, Int, LongDouble, UByte, ULongLong, VoidP};
use tintype_core::ctypes::{Abi, Builder, CData, allow_raw_addresses, select_abi};
use tintype_core::{Result, Rt, Value};
use tintype_std::ffi::{Library, PointerTo, Prototype, get_errno, set_errno};
use tintype_test_support::{Ledger, check, fail_each_allocation, raised};

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

/// Counts what each thread allocates outside any runtime.
struct Counting;

// SAFETY: the system allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the contract is the same.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static GLOBAL: Counting = Counting;

const SOURCE: &str = "
#include <errno.h>
struct Point { int x; double y; };
int counter = 5;
double mix(int a, double b, const char *c, float d) { return a + b + *c + d; }
long double spill(_Bool a, long double b, unsigned long long c, unsigned char d, void *e) { return a + b + (c >> 63) + d; }
int apply(int (*f)(int), int a) { return f(a); }
struct Point shift(struct Point p, int *old) { *old = p.x; p.x += counter; return p; }
int fail(void) { int seen = errno; errno = EDOM; return seen; }
";

#[test]
fn calls_with_scalars_allocate_nothing() {
    let (compiled, ledger) = (Compiled::new(SOURCE), Ledger::default());
    let outcome = ledger.runtime().run(|rt| {
        let library = compiled.load(rt)?;
        let mix = library.function("mix", Double, (Int, Double, CharP, Float))?;
        let spill = library.function("spill", LongDouble, (Bool, LongDouble, ULongLong, UByte, VoidP))?;
        let (apply, text) = (library.as_value().attr(rt, "apply")?, rt.new_bytes(b"A")?);
        let twice = Prototype::new(rt, Int, [Int])?.callback(|_, (a,): (i32,)| Ok(2 * a))?;
        let calls = || -> Result<[f64; 3]> {
            Ok([
                mix.call(rt, (1, 0.5, &text, 0.25))?.extract(rt)?,
                spill.call(rt, (true, 0.5, u64::MAX, 258, 8))?.extract(rt)?,
                apply.call(rt, (&twice, 21))?.extract(rt)?,
            ])
        };
        calls()?;
        let before = (ledger.requests(), ALLOCATIONS.get());
        assert_eq!(calls()?, [66.75, 4.5, 42.0]);
        assert_eq!((ledger.requests(), ALLOCATIONS.get()), before);
        Ok(())
    });
    outcome.unwrap();
}

fn use_everything<'r>(rt: Rt<'r>, compiled: &Compiled) -> Result<()> {
    let library = compiled.load(rt)?.use_errno();
    let point = Builder::structure(rt, "Point").field("x", Int).field("y", Double).build()?;
    let shift = library.function("shift", &point, (&point, PointerTo(Int)))?;
    library.variable("counter", Int)?.set(rt, "value", 10)?;
    let old = Value::from(CData::new(rt, Int.class(rt))?);
    let moved = shift.call(rt, (point.as_value().call(rt, (1, 2.5))?, &old))?;
    assert_eq!((moved.get(rt, "x")?, moved.get(rt, "y")?, old.get(rt, "value")?), (11, 2.5, 1));

    let fail = library.function("fail", Int, ())?;
    set_errno(7);
    assert_eq!((fail.call(rt, ())?.extract(rt)?, get_errno()), (7, 33));

    let unary = Prototype::new(rt, Int, [Int])?;
    let (apply, negate) =
        (library.function("apply", Int, (&unary, Int))?, unary.callback(|_, (a,): (i32,)| Ok(-a))?);
    assert_eq!(apply.call(rt, (&negate, 3))?.extract::<i32>(rt)?, -3);
    let address = negate.extract::<&tintype_core::Obj<CData>>(rt)?.load(rt)?.bits as usize;
    assert_eq!(unary.at(address)?.call(rt, (4,))?.extract::<i32>(rt)?, -4);
    Ok(())
}

#[test]
fn records_variables_errno_and_callbacks() {
    let compiled = Compiled::new(SOURCE);
    check(|rt| use_everything(rt, &compiled));
}

#[test]
fn each_allocation_may_fail() {
    let compiled = Compiled::new(SOURCE);
    assert!(fail_each_allocation(|rt| use_everything(rt, &compiled)) > 50);
}

#[test]
fn missing_libraries_and_symbols_are_named() {
    let compiled = Compiled::new(SOURCE);
    check(|rt| {
        let library = compiled.load(rt)?;
        for (error, kind) in [
            (raised(rt, Library::open(rt, "absent")), "OSError"),
            (raised(rt, library.function("absent", (), ())), "AttributeError"),
            (raised(rt, library.variable("absent", Int)), "ValueError"),
        ] {
            assert!(error.starts_with(kind) && error.contains("absent"), "{error}");
        }
        Ok(())
    });
}

fn assert_refused(rt: Rt<'_>, message: &str) -> Result<()> {
    let prototype = Prototype::new(rt, (), ())?;
    assert_eq!(raised(rt, Library::open(rt, "absent")), message);
    assert_eq!(raised(rt, prototype.at(8)?.call(rt, ())), message);
    assert_eq!(raised(rt, prototype.callback(|_, ()| Ok(()))), message);
    Ok(())
}

#[test]
fn nothing_foreign_runs_without_the_grant() {
    check(|rt| assert_refused(rt, "ValueError: foreign calls need raw addresses, which are not allowed"));
}

#[test]
fn nothing_foreign_runs_under_another_abi() {
    check(|rt| {
        select_abi(rt, &Abi::THUMB)?;
        // SAFETY: no address is followed.
        unsafe { allow_raw_addresses(rt)? };
        assert_refused(rt, "ValueError: C code cannot be loaded or called under a foreign ABI")
    });
}
