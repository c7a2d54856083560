//! One runtime, shared between threads that stand for cores and handlers.

use std::thread;

use tintype_core::{Field, IntoValue, Native, Result, Rt};
use tintype_embedded::{Busy, Queue, Shared};
use tintype_test_support::Ledger;

#[derive(Native, Default)]
struct Count<'r>(Field<'r>);

fn increment(rt: Rt<'_>) -> Result<u32> {
    let count = &rt.state::<Count>()?.0;
    let next = count.get().map_or(Ok(0), |count| count.extract::<u32>(rt))? + 1;
    count.set(next.into_value(rt)?);
    Ok(next)
}

#[test]
fn masked_users_take_turns_and_are_never_refused() {
    let ledger = Ledger::default();
    let shared = Shared::new(ledger.runtime());
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                for _ in 0..500 {
                    shared.with_interrupts_masked(|runtime| runtime.run(increment)).unwrap().unwrap();
                }
            });
        }
    });
    assert_eq!(shared.into_inner().run(increment), Ok(2001));
}

#[test]
fn a_handler_is_refused_the_runtime_that_it_interrupted() {
    let ledger = Ledger::default();
    let shared = Shared::new(ledger.runtime());
    let handler = || shared.with_interrupts_masked(|runtime| runtime.run(increment));
    assert_eq!(shared.with(|_| handler()), Ok(Err(Busy)));
    assert_eq!(handler(), Ok(Ok(1)));
}

#[test]
fn a_queue_keeps_order_and_loses_nothing_that_it_accepted() {
    let queue = Queue::<u32, 4>::new();
    thread::scope(|scope| {
        scope.spawn(|| {
            for item in 0..2000 {
                while !queue.post(item) {
                    thread::yield_now();
                }
            }
        });
        let taken = std::iter::repeat_with(|| {
            queue.take().or_else(|| {
                thread::yield_now();
                None
            })
        })
        .flatten();
        assert!(taken.take(2000).eq(0..2000));
    });
}
