//! The boards' `pow` and `fmod`, on 32-bit limbs, against the system's.

#[allow(clippy::unnecessary_cast)]
#[path = "../../src/values/float/compact.rs"]
mod compact;

use proptest::prelude::*;

use crate::limbs::board::limbs;
use crate::limbs::finite;

fn assert_close(x: f64, y: f64) -> bool {
    let (ours, system) = (compact::pow(x, y), x.powf(y));
    let distance =
        if ours.is_nan() && system.is_nan() { 0 } else { ours.to_bits().abs_diff(system.to_bits()) };
    assert!(distance <= 1, "{x:e} ** {y:e}: {ours:e}, not {system:e}");
    distance == 0
}

#[test]
fn special_and_exact_powers() {
    let sizes = [0.0, 5e-324, 0.25, 0.5, 1.0, 2.0, 3.0, 9.0, 1e17, 1e300, f64::INFINITY, f64::NAN];
    let numbers = sizes.iter().flat_map(|&x| [x, -x]);
    for (x, y) in numbers.clone().flat_map(|x| numbers.clone().map(move |y| (x, y))) {
        assert!(assert_close(x, y), "{x:e} ** {y:e}");
    }
    for power in -323..=308 {
        assert_eq!(Ok(compact::pow(10.0, power.into())), format!("1e{power}").parse());
    }
}

#[test]
fn nearly_every_power_is_the_nearest_float() {
    let same =
        (1..=1000).filter(|&n| assert_close(f64::from(n) * 0.37, f64::from(n % 97 - 48) * 0.71)).count();
    assert!(same >= 995, "{same}");
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn powers(x in prop_oneof![finite(), (-999..999).prop_map(|n| 1.0 + f64::from(n) * f64::EPSILON)], log in -1100.0..1100.0) {
        assert_close(x, log / x.log2());
    }

    #[test]
    fn remainders(x in finite(), y in finite()) {
        prop_assume!(y != 0.0);
        prop_assert_eq!(compact::fmod(-x, y).to_bits(), (-x % y).to_bits());
    }
}
