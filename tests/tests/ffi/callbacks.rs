//! Callbacks that fail, or that come at a bad time or on another thread.

use crate::{Compiled, Output};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;
use tintype_core::ctypes::Scalar::Int;
use tintype_core::ctypes::{CData, allow_raw_addresses};
use tintype_core::{Field, Native, Obj, Options, Result, Rt, Runtime, raise};
use tintype_std::ffi::{Prototype, run_waiting_callbacks, with_callbacks};
use tintype_test_support::check;

const SOURCE: &str = "
#include <pthread.h>
int finished;
int apply(int (*f)(int), int a) { int result = f(a); finished++; return result; }

static void *repeat(void *f) { for (int i = 0; i < 500; i++) ((int (*)(int))f)(i); return 0; }
void crowd(int (*f)(int)) {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], 0, repeat, f);
    repeat(f);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], 0);
}

void on_small_stack(void *(*f)(void *)) {
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 256 * 1024);
    pthread_create(&thread, &attributes, f, 0);
    pthread_join(thread, 0);
}
";

#[test]
fn an_exception_is_reported_and_c_gets_zero() {
    let (compiled, output) = (Compiled::new(SOURCE), Output::default());
    check(|rt| {
        let unary = Prototype::new(rt, Int, [Int])?;
        let apply = compiled.load(rt)?.function("apply", Int, (&unary, Int))?;
        let fail = unary.callback(|rt, (a,): (i32,)| Err::<i32, _>(raise!(rt, ValueError, "not {}", a)))?;
        assert_eq!(rt.with_host(&output, || apply.call(rt, (fail, 3)))?.as_isize(), Some(0));
        Ok(())
    });
    assert_eq!(output.take(), "ignored ValueError: not 3\n");
}

#[test]
fn a_panic_goes_on_after_c_has_finished() {
    let compiled = Compiled::new(SOURCE);
    check(|rt| {
        let (library, unary) = (compiled.load(rt)?, Prototype::new(rt, Int, [Int])?);
        let apply = library.function("apply", Int, (&unary, Int))?;
        let picky = unary.callback(|_, (a,): (i32,)| if a == 3 { panic!("not three") } else { Ok(a) })?;
        let panic = catch_unwind(AssertUnwindSafe(|| apply.call(rt, (&picky, 3)))).unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&"not three"));
        assert_eq!(library.variable("finished", Int)?.get::<i32>(rt, "value")?, 1);
        assert_eq!(apply.call(rt, (&picky, 4))?.as_isize(), Some(4));
        Ok(())
    });
}

#[test]
fn threads_take_turns() {
    let script = "
Unary, seen = CFUNCTYPE(c_int, c_int), []
same = Unary(lambda a: a)
library.crowd(Unary(lambda a: seen.append([library.apply(same, a)]) or 0))
print(len(seen), sum([each[0] for each in seen]))";
    assert_eq!(Compiled::new(SOURCE).run(script), format!("2500 {}\n", 5 * (0..500).sum::<i32>()));
}

#[test]
fn recursion_stops_within_the_stack_of_any_thread() {
    let script = "
class Deep:
    def __repr__(self): return repr(self)
library.on_small_stack(CFUNCTYPE(c_void_p, c_void_p)(lambda _: repr(Deep())))
again = CFUNCTYPE(c_int, c_int)(lambda a: library.apply(again, a))
print(again(1))";
    let overflow = "ignored RecursionError: maximum recursion depth exceeded\n";
    assert_eq!(Compiled::new(SOURCE).run(script), format!("{overflow}{overflow}0\n"));
}

#[test]
fn a_callback_may_drop_itself() {
    let script = "
def once(a):
    global kept
    kept = None
    return a + 1
kept = CFUNCTYPE(c_int, c_int)(once)
address = c_void_p(cast(kept, c_void_p).value)
print(library.apply(address, 1), library.apply(address, 1))";
    assert_eq!(Compiled::new(SOURCE).run(script), "2 0\n");
}

#[test]
fn a_pointer_argument_is_new_to_each_call() {
    let script = "
kept, numbers = [], (c_short * 3)(-1, 2, 3)
def visit(p, how):
    print(p[0], p[-1], hasattr(p, 'mark'), p._objects, end='; ')
    if how == 1: kept.append(p)
    if how == 2: p.mark = 1
    if how == 3: p.contents = c_short(9)
visit = CFUNCTYPE(None, POINTER(c_short), c_int)(visit)
for how in range(5):
    visit(cast(addressof(numbers) + 2 + how % 2 * 2, POINTER(c_short)), how)
print(kept[0][0])";
    let (even, odd) = ("2 -1 False None; ", "3 2 False None; ");
    assert_eq!(Compiled::new(SOURCE).run(script), format!("{even}{odd}{even}{odd}{even}3\n"));
}

#[derive(Native, Default)]
struct Kept<'r>(Field<'r>);

/// A callback that adds one, and lives as long as the runtime.
fn increment(rt: Rt<'_>) -> Result<extern "C" fn(i32) -> i32> {
    // SAFETY: only this callback is called, with its own signature.
    unsafe { allow_raw_addresses(rt)? };
    let callback = Prototype::new(rt, Int, [Int])?.callback(|_, (a,): (i32,)| Ok(a + 1))?;
    let address = callback.extract::<&Obj<CData>>(rt)?.load(rt)?.bits as usize;
    rt.state::<Kept>()?.0.set(callback);
    // SAFETY: it is the address of a function with this signature.
    Ok(unsafe { std::mem::transmute::<usize, extern "C" fn(i32) -> i32>(address) })
}

#[test]
fn a_callback_runs_only_while_its_runtime_allows() {
    let mut runtime = Runtime::new(&std::alloc::System, Options::default()).unwrap();
    let callback = runtime.run(increment).unwrap();
    assert_eq!(callback(1), 0);
    runtime.enter(|rt| {
        assert_eq!(callback(1), 0);
        assert_eq!(with_callbacks(rt, || callback(1)), 2);
        assert_eq!(with_callbacks(rt, || thread::spawn(move || callback(2)).join().unwrap()), 3);
    });
    drop(runtime);
    assert_eq!((callback(1), thread::spawn(move || callback(1)).join().unwrap()), (0, 0));
}

#[test]
fn another_thread_waits_for_its_turn_or_for_the_end() {
    let mut runtime = Runtime::new(&std::alloc::System, Options::default()).unwrap();
    let callback = runtime.run(increment).unwrap();
    let waiting = thread::spawn(move || callback(1));
    while !waiting.is_finished() {
        runtime.enter(run_waiting_callbacks);
        thread::yield_now();
    }
    let too_late = thread::spawn(move || callback(1));
    drop(runtime);
    assert_eq!((waiting.join().unwrap(), too_late.join().unwrap()), (2, 0));
}
