//! Reference counts, finalizers, weak references and the collector.

use proptest::prelude::*;
use std::sync::{Arc, Mutex};
use tintype_core::{Exc, Field, List, Native, Options, Result, Rt, Runtime, Value, WeakRef, name};
use tintype_test_support::{Ledger, check};

fn list<'r>(rt: Rt<'r>, items: &[&Value<'r>]) -> Result<Value<'r>> {
    let list = rt.new_object(List::default())?;
    items.iter().try_for_each(|&item| list.items.push(rt, item.clone()))?;
    Ok(list.into())
}

#[test]
fn a_list_nested_a_million_deep_is_collected_and_freed_on_a_small_stack() {
    let body = || {
        let ledger = Ledger::default();
        let mut runtime = Runtime::new(&ledger, Options { stack: 8 << 10, ..Options::default() }).unwrap();
        let left = runtime.run(|rt| {
            let mut head = Value::NONE;
            for _ in 0..1_000_000 {
                head = list(rt, &[&head])?;
            }
            assert_eq!(rt.collect(), 0);
            drop(head);
            rt.collect();
            Ok(rt.heap_use().current)
        });
        assert!(left.unwrap() < 2048);
    };
    std::thread::Builder::new().stack_size(64 << 10).spawn(body).unwrap().join().unwrap();
}

#[test]
fn cycles_are_collected_before_memory_error_is_raised() {
    let ledger = Ledger::with_limit(16 << 10);
    let mut runtime = Runtime::new(&ledger, Options::default()).unwrap();
    runtime
        .run(|rt| {
            for _ in 0..10_000 {
                let cycle = rt.new_object(List::default())?;
                cycle.items.push(rt, cycle.clone().into())?;
            }
            let mut kept = Value::NONE;
            while let Ok(longer) = list(rt, &[&kept]) {
                kept = longer;
            }
            assert!(rt.take_exception().class().is(Exc::MemoryError.class()));
            drop(kept);
            rt.new_bytes(&[0; 8000]).map(drop)
        })
        .unwrap();
}

#[test]
fn a_finalizer_runs_once_and_may_bring_its_object_back() {
    #[derive(Native, Default)]
    struct Shelf<'r>(Field<'r>);

    let calls = Arc::new(Mutex::new(0));
    let counter = calls.clone();
    check(|rt| {
        let class = rt.class("Phoenix").method("__del__", move |rt, this, ()| {
            *counter.lock().unwrap() += 1;
            rt.state::<Shelf>().map(|shelf| shelf.0.set(this.clone()))
        });
        let instance = class.build()?.call(rt, ())?;
        instance.set(rt, "me", &instance)?;
        drop(instance);
        rt.collect();
        let back = rt.state::<Shelf>()?.0.take().unwrap();
        assert!(back.attr(rt, "me")?.is(&back));
        drop(back);
        rt.collect();
        assert!(rt.state::<Shelf>()?.0.is_empty());
        Ok(())
    });
    assert_eq!(*calls.lock().unwrap(), 1);
}

#[test]
fn a_finalizer_keeps_the_pending_exception() {
    check(|rt| {
        let class = rt.class("Noisy").method("__del__", |rt, this, ()| this.attr(rt, "missing")).build()?;
        let instance = class.call(rt, ())?;
        let _ = tintype_core::raise!(rt, ValueError, "first");
        drop(instance);
        assert_eq!(rt.take_error().as_str(), "ValueError: first");
        Ok(())
    });
}

#[test]
fn objects_stay_between_entries_and_move_with_their_runtime() {
    #[derive(Native, Default)]
    struct Root<'r>(Field<'r>);

    let ledger = Ledger::default();
    let mut runtime = ledger.runtime();
    runtime
        .run(|rt| rt.new_str("kept").and_then(|text| rt.state::<Root>().map(|root| root.0.set(text))))
        .unwrap();
    let read =
        move || runtime.run(|rt| Ok(rt.state::<Root>()?.0.get_or_none().extract::<&str>(rt)?.to_owned()));
    assert_eq!(std::thread::scope(|scope| scope.spawn(read).join()).unwrap().unwrap(), "kept");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    /// The model is a search of the same graph.
    #[test]
    fn exactly_the_reachable_objects_survive(
        edges in prop::collection::vec((0..24usize, 0..24usize), 0..48),
        roots in prop::collection::vec(0..24usize, 0..4),
    ) {
        let mut reachable: Vec<usize> = roots.clone();
        while let Some(edge) = edges.iter().find(|(from, to)| reachable.contains(from) && !reachable.contains(to)) {
            reachable.push(edge.1);
        }
        let alive = check(|rt| {
            let class = rt.class("Node").build()?;
            let nodes = (0..24).map(|_| class.call(rt, ())).collect::<Result<Vec<_>>>()?;
            let weak = nodes.iter().map(|node| WeakRef::new(rt, node, None)).collect::<Result<Vec<_>>>()?;
            for (index, &(from, to)) in edges.iter().enumerate() {
                nodes[from].set(rt, format!("edge{index}").as_str(), list(rt, &[&nodes[to]])?)?;
            }
            let _kept: Vec<_> = roots.iter().map(|&root| nodes[root].clone()).collect();
            drop(nodes);
            rt.collect();
            Ok(weak.iter().map(|weak| weak.get().is_some()).collect::<Vec<_>>())
        });
        prop_assert_eq!(alive, (0..24).map(|node| reachable.contains(&node)).collect::<Vec<_>>());
    }
}

/// The last finalizers run after the runtime has let go of the names that it cached, whose addresses are reused.
#[test]
fn the_last_finalizers_find_attributes_by_their_own_names() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let record = seen.clone();
    let mut runtime = Runtime::new(&std::alloc::System, Options::default()).unwrap();
    let outcome = runtime.run(|rt| {
        let class = rt.class("Pair").slots(&["aa", "bb", "me"]).method("__del__", move |rt, this, ()| {
            this.get::<u8>(rt, "aa").map(|value| record.lock().unwrap().push(value))
        });
        let pair = class.build()?.call(rt, ())?;
        pair.set(rt, name!("me"), &pair)?;
        pair.set(rt, name!("aa"), 1)?;
        pair.set(rt, "bb", 2)?;
        Ok(rt.collect())
    });
    drop(runtime);
    assert!(outcome.is_ok() && *seen.lock().unwrap() == [1], "{seen:?}");
}
