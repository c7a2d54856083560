//! `int` through the public API, against `num-bigint`.

use num_bigint::BigInt;
use proptest::prelude::*;
use tintype_core::values::int::{self, Base};
use tintype_core::{Result, Rt, Slot, Value};
use tintype_test_support::{check, fail_each_allocation, raised};

/// Numbers of every size, many of them next to a multiple of a limb's range.
fn integer() -> impl Strategy<Value = BigInt> {
    let random =
        |bytes| prop::collection::vec(any::<u8>(), 0..bytes).prop_map(|b| BigInt::from_signed_bytes_le(&b));
    let edge = (prop::sample::select(&[0, 31, 32, 63, 64, 127, 128, 256][..]), -2..=2, -1..=1);
    prop_oneof![
        edge.prop_map(|(bits, step, sign)| (BigInt::from(sign) << bits) + step),
        random(20),
        random(900)
    ]
}

fn value<'r>(rt: Rt<'r>, number: &BigInt) -> Result<Value<'r>> {
    Ok(int::parse_literal(rt, format!("{number:#x}").as_bytes())?.unwrap())
}

/// Also checks that a result uses the heap only if it must.
#[track_caller]
fn assert_is<'r>(rt: Rt<'r>, result: Result<Value<'r>>, expected: BigInt) -> Result<()> {
    let result = result?;
    assert_eq!(int::to_text(rt, &result, Base::Hexadecimal)?.extract::<&str>(rt)?, format!("{expected:#x}"));
    let limit = BigInt::from(1) << usize::BITS;
    assert_eq!(result.is_counted(), !(-&limit..limit).contains(&expected));
    Ok(())
}

fn floor_mod(a: &BigInt, b: &BigInt) -> BigInt {
    (a % b + b) % b
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn operators(a in integer(), b in integer(), count in prop_oneof![0..140_usize, 0..9000_usize]) {
        check(|rt| {
            let (x, y, n) = (value(rt, &a)?, value(rt, &b)?, Value::word(count));
            assert_is(rt, rt.binary(Slot::Add, &x, &y), &a + &b)?;
            assert_is(rt, rt.binary(Slot::Sub, &x, &y), &a - &b)?;
            assert_is(rt, rt.binary(Slot::Mul, &x, &y), &a * &b)?;
            assert_is(rt, rt.binary(Slot::And, &x, &y), &a & &b)?;
            assert_is(rt, rt.binary(Slot::Or, &x, &y), &a | &b)?;
            assert_is(rt, rt.binary(Slot::Xor, &x, &y), &a ^ &b)?;
            assert_is(rt, rt.binary(Slot::LShift, &x, &n), &a << count)?;
            assert_is(rt, rt.binary(Slot::RShift, &x, &n), &a >> count)?;
            assert_is(rt, rt.binary(Slot::Pow, &x, &Value::word(count % 6)), a.pow(count as u32 % 6))?;
            assert_is(rt, rt.unary(Slot::Neg, &x), -&a)?;
            assert_is(rt, rt.unary(Slot::Invert, &x), !&a)?;
            assert_eq!((rt.satisfies(Slot::Lt, &x, &y)?, rt.satisfies(Slot::Eq, &x, &y)?), (a < b, a == b));
            if b != BigInt::ZERO {
                assert_is(rt, rt.binary(Slot::Mod, &x, &y), floor_mod(&a, &b))?;
                assert_is(rt, rt.binary(Slot::FloorDiv, &x, &y), (&a - floor_mod(&a, &b)) / &b)?;
            }
            Ok(())
        });
    }

    #[test]
    fn modular_powers(a in integer(), exponent in 0..300_usize, modulus in integer()) {
        prop_assume!(modulus != BigInt::ZERO && modulus.bits() < 2000);
        check(|rt| {
            let (x, m) = (value(rt, &a)?, value(rt, &modulus)?);
            let expected = floor_mod(&a.magnitude().modpow(&exponent.into(), modulus.magnitude()).into(), &modulus);
            let magnitude = rt.unary(Slot::Abs, &x)?;
            assert_is(rt, rt.power(&magnitude, &Value::word(exponent), &m), expected)?;
            let inverse = rt.power(&x, &Value::int(-1), &m);
            match floor_mod(&a, &modulus.magnitude().clone().into()).magnitude().modinv(modulus.magnitude()) {
                Some(expected) => assert_is(rt, inverse, floor_mod(&expected.into(), &modulus))?,
                None => assert!(raised(rt, inverse).starts_with("ValueError")),
            }
            Ok(())
        });
    }

    #[test]
    fn text_bytes_and_hash(a in integer()) {
        check(|rt| {
            let x = value(rt, &a)?;
            assert_eq!(rt.repr(&x)?.to_str().unwrap(), a.to_string());
            assert_eq!(int::to_text(rt, &x, Base::Octal)?.extract::<&str>(rt)?, format!("{a:#o}"));
            assert_is(rt, Ok(int::parse_literal(rt, a.to_string().as_bytes())?.unwrap()), a.clone())?;

            let (magnitude, bytes) = (rt.unary(Slot::Abs, &x)?, a.magnitude().to_bytes_le());
            assert_eq!(magnitude.call_method(rt, "to_bytes", (bytes.len(), "little"))?.as_bytes(), Some(&bytes[..]));
            assert_is(rt, x.call_method(rt, "from_bytes", (&bytes[..], "little")), a.magnitude().clone().into())?;

            let modulus = if usize::BITS == 64 { (1_u64 << 61) - 1 } else { (1 << 31) - 1 };
            let residue = isize::try_from(&a % modulus).unwrap();
            assert_eq!(rt.hash(&x)?, if residue == -1 { -2 } else { residue });
            Ok(())
        });
    }
}

#[test]
fn rust_integers_convert_exactly_within_their_range() {
    macro_rules! each {
        ($rt:ident, $($type:ty),*) => {$(
            for bound in [<$type>::MIN, <$type>::MAX, 0] {
                assert_is($rt, Value::new($rt, bound), bound.into())?;
                for number in [-1, 0, 1].map(|step| BigInt::from(bound) + step) {
                    let result = value($rt, &number)?.extract::<$type>($rt);
                    match <$type>::try_from(&number) {
                        Ok(expected) => assert_eq!(result?, expected),
                        Err(_) => assert!(raised($rt, result).starts_with("OverflowError"), "{number}"),
                    }
                    let low = u64::try_from(&number & BigInt::from(u64::MAX)).unwrap();
                    assert_eq!(int::wrapping_u64($rt, &value($rt, &number)?)?, low);
                }
            }
            assert_eq!(Value::TRUE.extract::<$type>($rt)?, 1);
            assert!(raised($rt, Value::new($rt, 1.0)?.extract::<$type>($rt)).starts_with("TypeError"));
        )*};
    }
    check(|rt| {
        each!(rt, u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);
        Ok(())
    });
}

#[test]
fn a_result_that_cannot_fit_is_refused_before_the_work() {
    check(|rt| {
        let huge = Value::new(rt, u128::MAX)?;
        assert!(raised(rt, rt.binary(Slot::Pow, &Value::int(3), &huge)).starts_with("MemoryError"));
        assert!(raised(rt, rt.binary(Slot::LShift, &Value::int(3), &huge)).starts_with("OverflowError"));
        Ok(())
    });
}

#[test]
fn a_full_heap_is_a_memory_error() {
    fail_each_allocation(|rt| {
        let big = rt.binary(Slot::Pow, &Value::int(7), &Value::int(2000))?;
        let quotient = rt.binary(Slot::FloorDiv, &rt.binary(Slot::Mul, &big, &big)?, &big)?;
        let text = rt.repr(&quotient)?;
        assert!(rt.equal(&int::parse_literal(rt, text.as_bytes())?.unwrap(), &big)?);
        assert_eq!(rt.binary(Slot::TrueDiv, &quotient, &big)?.as_float(), Some(1.0));
        Ok(())
    });
}
