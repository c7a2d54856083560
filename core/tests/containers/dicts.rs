//! `dict` against a `BTreeMap` that remembers when each key came.

use crate::{items, seeded};
use proptest::collection::vec;
use proptest::prelude::*;
use std::collections::BTreeMap;
use tintype_core::values::DICT;
use tintype_core::{Exc, Slot, Value};
use tintype_test_support::check;

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn dicts_keep_entries_in_order_of_arrival(
        // Keys that differ only in their high bits collide in the table.
        shift in prop::sample::select(vec![0, 20, 61]),
        changes in vec((0..5, -30..30_i128, any::<i32>()), 0..300),
    ) {
        check(|rt| {
            let (dict, mut model) = (DICT.value().call(rt, ())?, BTreeMap::new());
            for (time, &(kind, key, value)) in changes.iter().enumerate() {
                let (key, known) = (key << shift, model.get(&(key << shift)).map(|&(_, value)| value));
                let boxed = Value::new(rt, key)?;
                assert_eq!(rt.contains(&dict, &boxed)?, known.is_some());
                assert_eq!(dict.call_method(rt, "get", (key,))?.extract::<Option<i32>>(rt)?, known);
                match kind {
                    0 => rt.setitem(&dict, &boxed, &Value::new(rt, value)?)?,
                    1 => drop(dict.call_method(rt, "update", (rt.list_of([(key, value)])?,))?),
                    2 => assert_eq!(dict.call_method(rt, "setdefault", (key, value))?.extract::<i32>(rt)?, known.unwrap_or(value)),
                    3 => assert_eq!(dict.call_method(rt, "pop", (key, ()))?.extract::<Option<i32>>(rt)?, known),
                    _ => assert_eq!(rt.delitem(&dict, &boxed).is_err() && rt.catch(Exc::KeyError), known.is_none()),
                }
                match kind {
                    0 | 1 => model.entry(key).or_insert((time, 0)).1 = value,
                    2 => drop(model.entry(key).or_insert((time, value))),
                    _ => drop(model.remove(&key)),
                }
                assert_eq!(rt.len(&dict)?, model.len());
            }
            let mut expected: Vec<_> = model.iter().map(|(&key, &(_, value))| (key, value)).collect();
            assert!(rt.satisfies(Slot::Eq, &dict, rt.dict_of(expected.clone())?.as_value())?);
            expected.sort_by_key(|(key, _)| model[key].0);
            let view = dict.call_method(rt, "items", ())?;
            assert_eq!(items::<(i128, i32)>(rt, &view)?, expected);
            expected.reverse();
            assert_eq!(items::<(i128, i32)>(rt, &view.call_method(rt, "__reversed__", ())?)?, expected);
            Ok(())
        });
    }
}
