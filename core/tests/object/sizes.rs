//! The sizes that speed and RAM depend on.

use tintype_core::{Args, AttrCache, Field, Result, Value, Vec};
use tintype_test_support::check;

const WORD: usize = size_of::<usize>();

#[test]
fn handles_and_results_fit_in_two_registers() {
    assert_eq!(size_of::<Value>(), 2 * WORD);
    assert_eq!(size_of::<Result<Value>>(), 2 * WORD);
    assert_eq!(size_of::<Field>(), 2 * WORD);
    assert_eq!(size_of::<Args>(), 2 * WORD);
    assert_eq!(size_of::<Vec<u8>>(), 2 * WORD);
    assert!(size_of::<AttrCache>() <= 6 * WORD);
}

#[test]
fn an_instance_is_its_header_and_its_slots() {
    check(|rt| {
        let class = rt.class("Pair").slots(&["a", "b"]).build()?;
        assert_eq!(class.get::<usize>(rt, "__basicsize__")?, 6 * WORD);
        Ok(())
    });
}

#[test]
fn every_word_and_its_complement_need_no_heap() {
    for low in [0, 1, isize::MAX as usize, isize::MIN as usize, usize::MAX] {
        for negative in [false, true] {
            let value = Value::from_parts(negative, low);
            assert!(!value.is_counted());
            assert_eq!(value.as_parts(), Some((negative, low)));
            assert_eq!(value.as_isize().is_some(), negative == ((low as isize) < 0));
        }
    }
}
