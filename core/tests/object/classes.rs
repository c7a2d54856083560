//! Classes that are made and changed at run time.

use proptest::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use tintype_core::{Args, AttrCache, Result, Rt, Slot, Type, TypeWatcher, Value, name};
use tintype_test_support::{check, fail_each_allocation, raised};

fn derive<'r>(rt: Rt<'r>, name: &str, bases: &[&Value<'r>]) -> Result<Value<'r>> {
    bases.iter().fold(rt.class(name), |class, base| class.base(base)).build()
}

fn mro<'r>(rt: Rt<'r>, class: &Value<'r>) -> Result<String> {
    let mro = class.attr(rt, "__mro__")?;
    let classes = mro.extract::<&[Value]>(rt)?.iter();
    classes
        .map(|class| Ok(class.extract::<&Type>(rt)?.name(rt).to_string()))
        .collect::<Result<Vec<_>>>()
        .map(|names| names.join(" "))
}

/// The second example of "The Python 2.3 Method Resolution Order".
#[test]
fn bases_are_linearised_by_c3() {
    check(|rt| {
        let [d, e, f] = ["D", "E", "F"].map(|name| derive(rt, name, &[]).unwrap());
        let (b, c) = (derive(rt, "B", &[&e, &d])?, derive(rt, "C", &[&d, &f])?);
        assert_eq!(mro(rt, &derive(rt, "A", &[&b, &c])?)?, "A B E C D F object");
        assert!(
            raised(rt, derive(rt, "Bad", &[&d, &b])).starts_with("TypeError: cannot create a consistent")
        );
        Ok(())
    });
}

#[test]
fn a_special_method_that_is_assigned_later_reaches_subclasses() {
    check(|rt| {
        let base = derive(rt, "Base", &[])?;
        let instance = derive(rt, "Child", &[&base])?.call(rt, ())?;
        assert_eq!(raised(rt, rt.len(&instance)), "TypeError: 'Child' object has no len()");
        base.set(rt, "__len__", rt.function("__len__", |_, (_,): (Value,)| Ok(7))?)?;
        assert_eq!(rt.len(&instance)?, 7);
        Ok(())
    });
}

#[test]
fn a_vm_can_fill_and_call_the_asynchronous_slots() {
    check(|rt| {
        for slot in [Slot::Await, Slot::AIter, Slot::ANext] {
            let name = slot.name().to_string();
            let instance = rt.class("Task").method(&name, |_, _, ()| Ok(5)).build()?.call(rt, ())?;
            assert_eq!(rt.require_slot(&instance, slot, Args::NONE)?.as_isize(), Some(5));
            let refusal = raised(rt, rt.require_slot(&Value::NONE, slot, Args::NONE));
            assert_eq!(refusal, format!("TypeError: 'NoneType' object does not support {name}"));
        }
        Ok(())
    });
}

#[test]
fn a_watcher_hears_once_for_each_version_tag() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    check(|rt| {
        let base = derive(rt, "Base", &[])?;
        let child = derive(rt, "Child", &[&base])?;
        let (class, watcher) =
            (child.extract(rt)?, TypeWatcher::new(rt, |_, _| _ = CALLS.fetch_add(1, Relaxed))?);
        watcher.watch(rt, class);
        let tag = class.version_tag(rt);
        base.set(rt, "a", 1)?;
        base.set(rt, "b", 2)?;
        assert_eq!(CALLS.load(Relaxed), 1);
        assert_ne!(class.version_tag(rt), tag);
        base.set(rt, "c", 3)?;
        assert_eq!(CALLS.load(Relaxed), 2);
        class.version_tag(rt);
        watcher.unwatch(class);
        base.set(rt, "d", 4)?;
        assert_eq!(CALLS.load(Relaxed), 2);
        Ok(())
    });
}

#[test]
fn a_borrowed_class_outlives_assignment_to_dunder_class() {
    check(|rt| {
        let instance = derive(rt, "Old", &[])?.call(rt, ())?;
        let old = instance.class();
        instance.set(rt, "__class__", derive(rt, "New", &[])?)?;
        rt.collect();
        assert_eq!(
            (old.name(rt).to_string(), instance.class().name(rt).to_string()),
            ("Old".into(), "New".into())
        );
        Ok(())
    });
}

#[test]
fn making_and_changing_classes_survives_each_failing_allocation() {
    let allocations = fail_each_allocation(|rt| {
        let base = rt
            .class("Base")
            .slots(&["x", "__weakref__"])
            .property("double", |rt, this| Ok(this.get::<i32>(rt, "x")? * 2))
            .build()?;
        let (left, right) = (derive(rt, "Left", &[&base])?, derive(rt, "Right", &[&base])?);
        let child = derive(rt, "Child", &[&left, &right])?;
        let instance = child.call(rt, ())?;
        instance.set(rt, "x", 21)?;
        instance.set(rt, "me", &instance)?;
        child.set(rt, "__bases__", rt.new_tuple(&[right, left.clone()])?)?;
        instance.set(rt, "__class__", &left)?;
        assert_eq!(instance.get::<i32>(rt, "double")?, 42);
        Ok(())
    });
    assert!(allocations > 50);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    /// The model is a walk of the diamond's MRO, with the instance's own attribute first.
    #[test]
    fn a_cached_lookup_sees_every_change(steps in prop::collection::vec((0..5usize, prop::option::of(0..100isize)), 0..40)) {
        check(|rt| {
            let root = derive(rt, "Root", &[])?;
            let (left, right) = (derive(rt, "Left", &[&root])?, derive(rt, "Right", &[&root])?);
            let leaf = derive(rt, "Leaf", &[&left, &right])?;
            let holders = [leaf.call(rt, ())?, leaf, left, right, root];
            let (cache, name, mut model) = (AttrCache::new(), name!("x"), [None; 5]);
            for &(holder, value) in &steps {
                match value {
                    Some(value) => holders[holder].set(rt, name, value)?,
                    None => assert_eq!(rt.delattr(&holders[holder], name).is_ok(), model[holder].is_some()),
                }
                model[holder] = value;
                let expected = model.into_iter().flatten().next();
                for found in [cache.get(rt, &holders[0], name), cache.get(rt, &holders[0], name), rt.getattr(&holders[0], name)] {
                    assert_eq!(found.ok().and_then(|value| value.as_isize()), expected);
                }
            }
            Ok(())
        });
    }

    /// The model is a list of names and values for each instance, in order of insertion.
    #[test]
    fn instances_keep_their_attributes_in_order(
        steps in prop::collection::vec((0..8usize, 0..5usize, prop::option::weighted(0.8, 0..100isize)), 0..60),
    ) {
        check(|rt| {
            let (class, names) = (derive(rt, "Open", &[])?, [name!("a"), name!("b"), name!("c"), name!("d"), name!("e")]);
            let (caches, mut instances) = (names.map(|_| AttrCache::new()), Vec::new());
            for &(which, key, value) in &steps {
                while instances.len() <= which {
                    instances.push((class.call(rt, ())?, Vec::new()));
                }
                let (instance, model) = &mut instances[which];
                match (value, model.iter().position(|&(known, _)| known == key)) {
                    (Some(value), Some(at)) => model[at] = (key, value),
                    (Some(value), None) => model.push((key, value)),
                    (None, at) => assert_eq!(rt.delattr(instance, names[key]).is_ok(), at.map(|at| model.remove(at)).is_some()),
                }
                value.map_or(Ok(()), |value| caches[key].set(rt, instance, names[key], &Value::int(value)))?;
                for (key, cache) in caches.iter().enumerate() {
                    let expected = model.iter().find(|entry| entry.0 == key).map(|entry| entry.1);
                    assert_eq!(cache.get(rt, instance, names[key]).ok().and_then(|value| value.as_isize()), expected);
                }
            }
            for (instance, model) in &instances {
                let dict = instance.existing_dict();
                let found = dict.iter().flat_map(|dict| dict.entries()).map(|[name, value]| (format!("{name:?}"), value.as_isize()));
                assert!(found.eq(model.iter().map(|&(key, value)| (format!("{:?}", names[key]), Some(value)))));
            }
            Ok(())
        });
    }
}
