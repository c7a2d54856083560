//! `list`, `bytearray`, `tuple`, `bytes` and `range` against `Vec`.

use crate::{Cut, items, seeded};
use proptest::collection::vec;
use proptest::prelude::*;
use tintype_core::values::{BYTEARRAY, BYTES, LIST, RANGE, TUPLE};
use tintype_core::{Exc, List, Result, Rt, Slot, Value, name};
use tintype_test_support::{check, fail_each_allocation, raised};

#[derive(Clone, Debug)]
enum Change {
    Append(u8),
    Extend(Vec<u8>),
    Repeat(isize),
    Set(isize, Option<u8>),
    SetSlice(Cut, Vec<u8>),
    ReplaceEach(Cut),
    DeleteSlice(Cut),
}

fn change() -> impl Strategy<Value = Change> {
    prop_oneof![
        any::<u8>().prop_map(Change::Append),
        vec(any::<u8>(), 0..20).prop_map(Change::Extend),
        (-1..3_isize).prop_map(Change::Repeat),
        (-20..20_isize, any::<Option<u8>>()).prop_map(|(index, item)| Change::Set(index, item)),
        (Cut::any(20), vec(any::<u8>(), 1..6)).prop_map(|(cut, new)| Change::SetSlice(cut, new)),
        Cut::any(20).prop_map(Change::ReplaceEach),
        Cut::any(20).prop_map(Change::DeleteSlice),
    ]
}

/// Makes the change in both.
fn apply<'r>(rt: Rt<'r>, sequence: &Value<'r>, model: &mut Vec<u8>, change: &Change) -> Result<()> {
    match change {
        Change::Append(item) => {
            model.push(*item);
            sequence.call_method(rt, "append", (*item,))?;
        }
        Change::Extend(new) => {
            model.extend(new);
            assert!(rt.binary(Slot::IAdd, sequence, &rt.new_bytes(new)?)?.is(sequence));
        }
        Change::Repeat(count) => {
            *model = model.repeat(0.max(*count) as usize);
            rt.binary(Slot::IMul, sequence, &Value::int(*count))?;
        }
        &Change::Set(index, item) => {
            let outcome = match item {
                Some(item) => rt.setitem(sequence, &Value::int(index), &Value::int(item.into())),
                None => rt.delitem(sequence, &Value::int(index)),
            };
            let at = (index + if index < 0 { model.len() as isize } else { 0 }) as usize;
            if at >= model.len() {
                assert!(outcome.is_err() && rt.catch(Exc::IndexError));
                return Ok(());
            }
            outcome?;
            model.splice(at..=at, item);
        }
        Change::SetSlice(cut, new) => {
            let (start, positions) = cut.positions(model.len());
            let outcome = rt.setitem(sequence, &cut.value(rt)?, &rt.new_bytes(new)?);
            if cut.2 == 1 {
                model.splice(start..start + positions.len(), new.clone());
            } else if positions.len() == new.len() {
                positions.iter().zip(new).for_each(|(&at, &item)| model[at] = item);
            } else {
                assert!(outcome.is_err() && rt.catch(Exc::ValueError));
                return Ok(());
            }
            outcome?;
        }
        Change::ReplaceEach(cut) => {
            let new = cut.of(model).iter().map(|item| !item).collect();
            apply(rt, sequence, model, &Change::SetSlice(*cut, new))?;
        }
        Change::DeleteSlice(cut) => {
            let positions = cut.positions(model.len()).1;
            *model = (0..model.len()).filter(|at| !positions.contains(at)).map(|at| model[at]).collect();
            rt.delitem(sequence, &cut.value(rt)?)?;
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn mutable_sequences_change_as_a_vec_does(changes in vec(change(), 0..30)) {
        check(|rt| {
            for class in [&LIST, &BYTEARRAY] {
                let (sequence, mut model) = (class.value().call(rt, ())?, Vec::new());
                for change in &changes {
                    apply(rt, &sequence, &mut model, change)?;
                    assert_eq!(items::<u8>(rt, &sequence)?, model, "after {change:?}");
                }
            }
            Ok(())
        });
    }

    #[test]
    fn sequences_are_read_as_a_vec_is(a in vec(0..3_u8, 0..12), b in vec(0..3_u8, 0..4), cut in Cut::any(14)) {
        check(|rt| {
            for class in [&LIST, &TUPLE, &BYTES, &BYTEARRAY] {
                let (x, y) = (class.value().call(rt, (&a[..],))?, class.value().call(rt, (&b[..],))?);
                let derived = [
                    (rt.getitem(&x, &cut.value(rt)?)?, cut.of(&a)),
                    (rt.binary(Slot::Add, &x, &y)?, [&a[..], &b].concat()),
                    (rt.binary(Slot::Mul, &Value::word(b.len()), &x)?, a.repeat(b.len())),
                ];
                for (value, expected) in derived {
                    assert!(value.class().is(class));
                    assert_eq!(items::<u8>(rt, &value)?, expected);
                }
                for (slot, expected) in [(Slot::Lt, a < b), (Slot::Eq, a == b), (Slot::Ge, a >= b)] {
                    assert_eq!(rt.satisfies(slot, &x, &y)?, expected);
                }
                assert_eq!(rt.contains(&y, &Value::int(1))?, b.contains(&1));
            }
            Ok(())
        });
    }

    #[test]
    fn ranges_hold_what_a_loop_counts(
        base in prop::sample::select(vec![0, isize::MAX as i128, isize::MIN as i128, 1 << 100]),
        (start, stop, step) in (-9..9_i128, -9..9_i128, prop_oneof![-4..0_i128, 1..4_i128]),
        cut in Cut::any(9),
    ) {
        let (start, stop) = (base + start, base + stop);
        let model: Vec<_> = (0..).map(|n| start + n * step).take_while(|item| (stop - item) * step > 0).collect();
        check(|rt| {
            let range = RANGE.value().call(rt, (start, stop, step))?;
            assert_eq!((items::<i128>(rt, &range)?, rt.len(&range)?), (model.clone(), model.len()));
            assert_eq!(items::<i128>(rt, &rt.getitem(&range, &cut.value(rt)?)?)?, cut.of(&model));
            assert_eq!(rt.contains(&range, &Value::new(rt, base)?)?, model.contains(&base));
            Ok(())
        });
    }

    #[test]
    fn sorting_agrees_with_a_stable_sort(keys in vec(-20..20_i32, 0..150), reverse: bool) {
        let mut expected: Vec<usize> = (0..keys.len()).collect();
        expected.sort_by_key(|&at| if reverse { -keys[at] } else { keys[at] });
        check(|rt| {
            let text = |key: &i32| rt.new_str(&format!("shared{}padding{}", (key + 20) / 10, (key + 20) % 10));
            let zero = |at: usize| if at.is_multiple_of(2) { 0.0 } else { -0.0 };
            let kinds = [
                rt.list_of(keys.iter().copied())?,
                rt.list_of(keys.iter().enumerate().map(|(at, &key)| if key == 0 { zero(at) } else { f64::from(key) }))?,
                rt.list_of(keys.iter().map(|&key| i128::from(key) << 59))?,
                rt.list_of(keys.iter().map(text))?,
                rt.list_of(keys.iter().map(|key| (key >> 2, key & 3)))?,
            ];
            for keys in kinds {
                let list = rt.list_of(0..expected.len())?;
                list.extract::<&List>(rt)?.sort(rt, Some(&keys.attr(rt, "__getitem__")?), Some(reverse))?;
                assert_eq!(items::<usize>(rt, &list)?, expected);
            }
            Ok(())
        });
    }
}

#[test]
fn a_lent_bytearray_keeps_its_length_and_shares_its_bytes() {
    check(|rt| {
        let array = BYTEARRAY.value().call(rt, (b"abc",))?;
        let buffer = rt.buffer(&array)?;
        assert!(raised(rt, rt.delitem(&array, &Value::int(0))).starts_with("BufferError"));
        assert!(raised(rt, array.call_method(rt, "extend", (b"d",))).starts_with("BufferError"));
        buffer.cells().unwrap()[0].set(b'x');
        rt.setitem(&array, &Cut(Some(1), None, 1).value(rt)?, &rt.new_bytes(b"yz")?)?;
        assert_eq!(buffer.cells().unwrap()[2].get(), b'z');
        drop(buffer);
        array.call_method(rt, "append", (b'!',))?;
        assert_eq!(rt.bytes_like(&array)?.items(), b"xyz!");
        assert!(rt.buffer(&rt.new_bytes(b"frozen")?)?.cells().is_none());
        Ok(())
    });
}

#[test]
fn a_full_heap_leaves_sequences_whole() {
    let allocations = fail_each_allocation(|rt| {
        for class in [&LIST, &BYTEARRAY] {
            let sequence = class.value().call(rt, (b"cba",))?;
            let grown =
                rt.setitem(&sequence, &Cut(Some(1), Some(2), 1).value(rt)?, &rt.new_bytes(b"0123456789")?);
            assert_eq!(rt.len(&sequence).ok(), Some(if grown.is_ok() { 12 } else { 3 }));
            grown?;
            rt.repr(&rt.binary(Slot::Add, &sequence, &sequence)?)?;
            LIST.value().call(rt, (&sequence,))?.call_method(rt, name!("sort"), ())?;
        }
        Ok(())
    });
    assert!(allocations > 20);
}
