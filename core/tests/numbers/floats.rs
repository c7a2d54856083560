//! `float` through the public API, against the standard library's text and `num-bigint`'s exact arithmetic.

use num_bigint::BigInt;
use proptest::prelude::*;
use tintype_core::values::format::format;
use tintype_core::values::{float, int};
use tintype_core::{Result, Rt, Slot, Value};
use tintype_test_support::{check, raised};

use crate::limbs::finite;

/// A leading blank keeps the text from the host's fast path, so it is read as on a board.
fn parse_as_a_board(rt: Rt<'_>, text: &str) -> Result<Option<f64>> {
    float::parse(rt, format!(" {text}").as_bytes())
}

/// `x * 2 ** 1074`, which is whole for every float.
fn scaled(x: f64) -> BigInt {
    (format!("{x:.1074}").replace('.', "").parse::<BigInt>().unwrap() << 1074) / BigInt::from(10).pow(1074)
}

fn integer<'r>(rt: Rt<'r>, number: &BigInt) -> Result<Value<'r>> {
    Ok(int::parse_literal(rt, number.to_string().as_bytes())?.unwrap())
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn repr_is_shortest_and_reads_back(x in finite()) {
        check(|rt| {
            let text = rt.repr(&Value::new(rt, -x)?)?;
            let text = text.to_str().unwrap();
            assert_eq!(text.parse(), Ok(-x));
            assert_eq!(parse_as_a_board(rt, text)?, Some(-x));
            let digits = |text: &str| text.split('e').next().unwrap().replace(['-', '.'], "").trim_matches('0').len();
            assert_eq!(digits(text), digits(&format!("{x:e}")));
            Ok(())
        });
    }

    #[test]
    fn fixed_text_is_correctly_rounded(x in finite(), places in 0..30_usize, width in 0..30_usize) {
        check(|rt| {
            let spec = Value::new(rt, format!("+0{width}.{places}f").as_str())?;
            assert_eq!(format(rt, &Value::new(rt, x)?, &spec)?.extract::<&str>(rt)?, format!("{x:+0width$.places$}"));
            Ok(())
        });
    }

    #[test]
    fn any_text_parses_as_in_rust(text in prop::collection::vec(prop::sample::select(&b"0001599.eE+-"[..]), 0..12)) {
        let text = String::from_utf8(text).unwrap();
        check(|rt| {
            assert_eq!(parse_as_a_board(rt, &text)?.map(f64::to_bits), text.parse().ok().map(f64::to_bits));
            Ok(())
        });
    }

    #[test]
    fn numbers_at_and_beside_a_tie_round_correctly(x in finite(), step in -1..=1) {
        prop_assume!(x < f64::MAX);
        let (midpoint, unit) = (scaled(x) + scaled(x.next_up()), BigInt::from(1) << 1075);
        let even = if x.to_bits().is_multiple_of(2) { x } else { x.next_up() };
        let expected = [x, even, x.next_up()][(step + 1) as usize];
        check(|rt| {
            let digits = &midpoint * BigInt::from(10).pow(1100) / &unit + step;
            assert_eq!(parse_as_a_board(rt, &format!("{digits}e-1100"))?, Some(expected));
            let factor = BigInt::from(3).pow(70);
            let (a, b) = (integer(rt, &(&midpoint * &factor + step))?, integer(rt, &(&unit * &factor))?);
            assert_eq!(rt.binary(Slot::TrueDiv, &a, &b)?.as_float(), Some(expected));
            Ok(())
        });
    }

    #[test]
    fn comparison_with_integers_is_exact(x in finite(), negative: bool, step in -1..=1) {
        let x = if negative { -x } else { x };
        let number: BigInt = (scaled(x) >> 1074) + step;
        let order = scaled(x).cmp(&(&number << 1074));
        check(|rt| {
            let (a, b) = (Value::new(rt, x)?, integer(rt, &number)?);
            assert_eq!(rt.satisfies(Slot::Lt, &a, &b)?, order.is_lt());
            assert_eq!(rt.satisfies(Slot::Eq, &b, &a)?, order.is_eq());
            assert!(order.is_ne() || rt.hash(&a)? == rt.hash(&b)?);
            Ok(())
        });
    }
}

#[test]
fn rust_floats_take_any_real_number_that_fits() {
    check(|rt| {
        assert_eq!(Value::new(rt, u128::MAX)?.extract::<f64>(rt)?, u128::MAX as f64);
        assert_eq!(Value::new(rt, 0.1)?.extract::<f32>(rt)?, 0.1);
        assert_eq!(Value::new(rt, f32::INFINITY)?.extract::<f32>(rt)?, f32::INFINITY);
        assert!(raised(rt, Value::new(rt, 1e39)?.extract::<f32>(rt)).starts_with("OverflowError"));
        assert_eq!(
            raised(rt, Value::NONE.extract::<f64>(rt)),
            "TypeError: must be real number, not NoneType"
        );
        Ok(())
    });
}
