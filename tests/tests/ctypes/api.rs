//! Structures from Rust: definition, borrowed bytes, the cursor and devices.

use std::sync::Mutex;

use tintype_core::ctypes::*;
use tintype_core::{AttrCache, Obj, Result, Rt, Type, Value, name};
use tintype_test_support::{check, fail_each_allocation, raised};

/// `struct { unsigned id; struct { unsigned enable:1; int trim:3; } control[2]; }`
fn nested(rt: Rt<'_>) -> Result<Obj<'_, Type<'_>>> {
    let control =
        Builder::structure(rt, "Control").bits("enable", Scalar::UInt, 1).bits("trim", Scalar::Int, 3);
    Builder::structure(rt, "Block").field("id", Scalar::UInt).field("control", (&control.build()?, 2)).build()
}

/// `block.control[index]`
fn control<'a, 'r>(rt: Rt<'r>, block: &'a Value<'r>, index: isize) -> Option<Cursor<'a, 'r>> {
    let array = Cursor::new(block)?.enter(rt, Some(&AttrCache::new()), Key::Name(name!("control")))?;
    array.enter(rt, None, Key::Index(&Value::int(index)))
}

#[test]
fn a_cached_field_wraps_and_extends_its_sign() {
    check(|rt| {
        for (scalar, stored, read) in [
            (Scalar::Byte, 0x180_i128, -128),
            (Scalar::UShort, -1, 0xffff),
            (Scalar::Int, 0xffff_fffe, -2),
            (Scalar::ULongLong, -1, u64::MAX.into()),
            (Scalar::LongLong, 1 << 63, i64::MIN.into()),
        ] {
            let record =
                Builder::structure(rt, "S").pack(1).field("pad", Scalar::Byte).field("x", scalar).build()?;
            let (record, cache, x) = (record.as_value().call(rt, ())?, AttrCache::new(), name!("x"));
            cache.get(rt, &record, x)?;
            assert!(cache.try_set(&record, x, &Value::new(rt, stored)?));
            assert_eq!(cache.try_get(&record, x).unwrap().extract::<i128>(rt)?, read);
            assert_eq!(record.get::<i8>(rt, "pad")?, 0);
        }
        Ok(())
    });
}

#[test]
fn a_view_that_outlives_its_slice_is_refused() {
    check(|rt| {
        let (class, mut bytes) = (nested(rt)?, [1; 12]);
        let cache = AttrCache::new();
        let (block, inner, lent) = view_bytes_mut(rt, &class, &mut bytes, |block| {
            cache.set(rt, block, name!("id"), &Value::int(0))?;
            Ok((block.clone(), block.attr(rt, "control")?, rt.buffer(block)?))
        })?;
        assert_eq!(bytes[..5], [0, 0, 0, 0, 1]);
        let returned = "ValueError: the borrowed memory has been returned";
        assert_eq!(raised(rt, cache.get(rt, &block, name!("id"))), returned);
        assert_eq!(raised(rt, rt.getitem(&inner, &Value::int(0))?.set(rt, "trim", 1)), returned);
        assert!(lent.cells().is_none());
        Ok(())
    });
}

#[test]
fn a_shared_slice_is_only_read() {
    check(|rt| {
        let class = nested(rt)?;
        view_bytes(rt, &class, &[0xff; 12], |block| {
            assert_eq!(block.get::<u32>(rt, "id")?, u32::MAX);
            assert_eq!(raised(rt, block.set(rt, "id", 1)), "TypeError: cannot modify read-only memory");
            Ok(())
        })?;
        assert!(
            raised(rt, view_bytes(rt, &class, &[0; 11], |_| Ok(()))).starts_with("ValueError: Buffer size")
        );
        Ok(())
    });
}

#[test]
fn a_cursor_reaches_what_views_reach_and_declines_the_rest() {
    check(|rt| {
        let block = nested(rt)?.as_value().call(rt, ())?;
        let (cache, trim) = (AttrCache::new(), name!("trim"));
        for (index, value) in [(0, 3), (-1, 6)] {
            assert!(
                control(rt, &block, index)
                    .unwrap()
                    .finish(rt, Some(&cache), Key::Name(trim), Some(&Value::int(value)))?
                    .is_none()
            );
        }
        assert_eq!(rt.bytes_like(&block)?.items()[4..], [6, 0, 0, 0, 12, 0, 0, 0]);
        assert_eq!(
            control(rt, &block, 1).unwrap().finish(rt, Some(&cache), Key::Name(trim), None)?.as_isize(),
            Some(-2)
        );
        assert!(control(rt, &block, 2).is_none() && control(rt, &block, -3).is_none());

        let array = block.attr(rt, "control")?;
        let element = rt.getitem(&array, &Value::int(0))?;
        element.class().to_value(rt).set(rt, "trim", 9)?;
        assert!(control(rt, &block, 1).unwrap().finish(rt, Some(&cache), Key::Name(trim), None)?.is_unset());
        array.class().to_value(rt).set(rt, "__getitem__", ())?;
        assert!(control(rt, &block, 1).is_none());
        Ok(())
    });
}

#[test]
fn a_device_sees_every_access_and_nothing_else() {
    static LOG: Mutex<Vec<(usize, Option<u64>)>> = Mutex::new(Vec::new());
    static DEVICE: Device = Device {
        read: |_, spot, access| {
            LOG.lock().unwrap().push((spot.address + access.place.offset, None));
            Ok(7)
        },
        write: |rt, spot, access, value| {
            let bits = access.encode(rt, value)?;
            LOG.lock().unwrap().push((spot.address + access.place.offset, Some(bits)));
            Ok(())
        },
        operate: |_, _, _, _, _| unreachable!(),
        step: |_, _, _| unreachable!(),
        get: |_, _, _| unreachable!(),
        set: |_, _, _, _| unreachable!(),
        ..Device::NONE
    };
    check(|rt| {
        let (class, ctypes) = (nested(rt)?, CTYPES.instantiate(rt)?);
        let spot = Spot { device: &DEVICE, context: Value::none(), address: 0x100, tag: 0 };
        let block = CData::on_device(rt, &class, spot, 12)?;
        let second = rt.getitem(&block.attr(rt, "control")?, &Value::int(1))?;
        assert_eq!(second.get::<i32>(rt, "trim")?, -1);
        assert!(
            control(rt, &block, 0)
                .unwrap()
                .finish(rt, Some(&AttrCache::new()), Key::Name(name!("trim")), Some(&Value::int(-4)))?
                .is_none()
        );

        assert_eq!(raised(rt, second.set(rt, "trim", 4)), "ValueError: 4 does not fit in 3 bits");
        for view in [&block, &second, &block] {
            assert!(raised(rt, view.set(rt, "typo", 1)).starts_with("AttributeError"));
            let class = view.class().to_value(rt);
            for refused in [
                raised(rt, rt.bytes_like(view)),
                raised(rt, ctypes.call_method(rt, "pointer", (view,))),
                raised(rt, ctypes.call_method(rt, "byref", (view,))),
                raised(rt, class.call_method(rt, "from_buffer", (view,))),
                raised(rt, class.call_method(rt, "from_buffer_copy", (view,))),
                raised(rt, block.set(rt, "control", ())),
            ] {
                assert!(refused.starts_with("TypeError"), "{refused}");
            }
        }
        Ok(())
    });
    assert_eq!(*LOG.lock().unwrap(), [(0x108, None), (0x104, Some(4))]);
}

#[test]
fn the_abi_is_fixed_by_the_first_type() {
    check(|rt| {
        select_abi(rt, &Abi::POWERPC_LINUX)?;
        let record = Builder::structure(rt, "S").field("n", Scalar::Long).build()?;
        assert_eq!(rt.bytes_like(&record.as_value().call(rt, (258,))?)?.items(), [0, 0, 1, 2]);
        assert!(raised(rt, select_abi(rt, &Abi::THUMB)).starts_with("RuntimeError"));
        Ok(())
    });
}

#[test]
fn instances_have_the_alignment_of_their_type() {
    check(|rt| {
        let class = Builder::structure(rt, "Line").align(64).field("x", Scalar::Byte).build()?;
        let lines = (0..20).map(|_| CData::new(rt, &class)).collect::<Result<Vec<_>>>()?;
        assert!(lines.iter().all(|line| line.address() % 64 == 0 && line.write(rt, 0, &[1; 64]).is_ok()));
        Ok(())
    });
}

#[test]
fn any_allocation_can_fail() {
    let failures = fail_each_allocation(|rt| {
        let (class, ctypes) = (nested(rt)?, CTYPES.instantiate(rt)?);
        let holder =
            Builder::structure(rt, "Holder").field("p", &pointer_type(rt, &class)?).field("s", Scalar::CharP);
        let pointer = ctypes.call_method(rt, "pointer", (class.as_value().call(rt, (7, ((1, 2),)))?,))?;
        let holders =
            array_type(rt, &*holder.build()?, 2)?.as_value().call(rt, ((pointer, &b"text"[..]),))?;
        ctypes.call_method(rt, "resize", (&holders, 100))?;
        let first = rt.getitem(&holders, &Value::int(0))?;
        assert_eq!(first.attr(rt, "p")?.attr(rt, "contents")?.get::<u32>(rt, "id")?, 7);
        Builder::union(rt, "Wire").big_endian().field("words", (Scalar::UShort, 2)).build().map(drop)
    });
    assert!(failures > 50);
}
