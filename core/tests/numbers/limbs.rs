//! The limb routines, built again with each limb width.
//!
//! 32 bits is what the boards run. With 8 bits, corrections that wide limbs need once in 2 ** 64 steps are common.

#![allow(dead_code, clippy::duplicate_mod, clippy::unnecessary_cast, clippy::useless_conversion)]

use num_bigint::{BigInt, BigUint, Sign};
use proptest::prelude::*;

/// Numbers rich in runs of ones and zeros, which is where carries go wrong.
fn natural(bytes: usize) -> impl Strategy<Value = BigUint> + Clone {
    let run = (prop_oneof![Just(None), Just(Some(0)), Just(Some(0xff)), Just(Some(0x80))], any::<[u8; 9]>());
    prop::collection::vec((run, 1..=9usize), 0..bytes / 5).prop_map(|runs| {
        let bytes = runs
            .into_iter()
            .flat_map(|((fill, noise), n)| fill.map_or(noise, |b| [b; 9]).into_iter().take(n));
        BigUint::from_bytes_le(&bytes.collect::<Vec<u8>>())
    })
}

/// Floats of every exponent, many of them with few bits set, which is where ties are.
pub fn finite() -> impl Strategy<Value = f64> + Clone {
    (prop_oneof![0..2047u64, 990..1090u64, 0..2u64, 2045..2047u64], any::<u64>(), 0..=52u32)
        .prop_map(|(exponent, bits, zeros)| f64::from_bits(exponent << 52 | bits >> 12 >> zeros << zeros))
}

macro_rules! width {
    ($name:ident, $limb:ty, host = $host:expr) => {
        #[path = "../../src/values"]
        pub(crate) mod $name {
            #[path = "float/digits.rs"]
            mod digits;

            #[path = "int/limbs"]
            pub(crate) mod limbs {
                mod basic;
                mod binary;
                mod divide;
                mod multiply;
                mod text;
                pub(crate) use self::{basic::*, binary::*, divide::*, multiply::*, text::*};
                pub(crate) type Limb = $limb;
                const HOST: bool = $host;
                const SPLIT_AT: usize = 4;
            }

            use self::digits::{Cut, to_decimal};
            use self::limbs::*;
            use super::*;

            fn limbs_of(n: &BigUint) -> Vec<Limb> {
                let pack = |bytes: &[u8]| bytes.iter().rfold(0u64, |word, &byte| word << 8 | u64::from(byte));
                trim(&n.to_bytes_le().chunks(BITS / 8).map(|bytes| pack(bytes) as Limb).collect::<Vec<_>>()).to_vec()
            }

            fn number(limbs: &[Limb]) -> BigUint {
                BigUint::from_bytes_le(&limbs.iter().flat_map(|limb| limb.to_le_bytes()).collect::<Vec<_>>())
            }

            fn dirty(length: usize) -> Vec<Limb> {
                vec![Limb::MAX / 3; length]
            }

            /// The digits of `x` and the position of its point.
            fn scientific(x: f64, cut: Cut) -> (String, isize) {
                let mut buffer = vec![0; cut.room(x)];
                let decimal = to_decimal(x, cut, &mut buffer);
                (String::from_utf8(decimal.digits.to_vec()).unwrap(), decimal.point)
            }

            proptest! {
                #![proptest_config(crate::seeded(300))]

                #[test]
                fn products(a in natural(BITS * 6), b in natural(BITS * 6)) {
                    let (x, y) = (limbs_of(&a), limbs_of(&b));
                    for (y, expected) in [(&y, &a * &b), (&x, &a * &a)] {
                        let mut out = dirty(x.len() + y.len());
                        multiply(&mut out, &x, y, &mut dirty(multiply_scratch(x.len(), y.len())));
                        prop_assert_eq!(number(&out), expected);
                    }
                }

                #[test]
                fn quotients(q in natural(BITS * 4), b in natural(BITS * 4), r in natural(BITS * 4), below: bool) {
                    let b = b + 1u8;
                    let a = if below { (q + 1u8) * &b - 1u8 } else { q * &b + r };
                    let (x, y) = (limbs_of(&a), limbs_of(&b));
                    let (mut quotient, mut remainder) = (dirty(x.len().saturating_sub(y.len()) + 1), dirty(y.len()));
                    divide(&mut quotient, &mut remainder, &x, &y, &mut dirty(divide_scratch(x.len(), y.len())));
                    prop_assert_eq!((number(&quotient), number(&remainder)), (&a / &b, &a % &b));
                }

                #[test]
                fn shifts_and_logic(a in natural(40), b in natural(40), signs: [bool; 2], bits in 0..300usize) {
                    let (x, y) = (limbs_of(&a), limbs_of(&b));
                    let mut out = dirty(1000 / BITS);
                    shift_left(&mut out, &x, bits);
                    prop_assert_eq!(number(&out), &a << bits);
                    shift_right(&mut out, &x, bits);
                    prop_assert_eq!(number(&out), &a >> bits);
                    prop_assert_eq!(any_below(&x, bits), &a >> bits << bits != a);
                    let signed = |minus, n| BigInt::from_biguint(if minus { Sign::Minus } else { Sign::Plus }, n);
                    let (a, b) = (signed(signs[0], a), signed(signs[1], b));
                    let (x, y) = ((a.sign() == Sign::Minus, &x[..]), (b.sign() == Sign::Minus, &y[..]));
                    for (logic, expected) in [(Logic::And, &a & &b), (Logic::Or, &a | &b), (Logic::Xor, &a ^ &b)] {
                        let negative = combine(&mut out, logic, x, y);
                        prop_assert_eq!(signed(negative, number(&out)), expected);
                    }
                }

                #[test]
                fn text(a in natural(100), base in 2..=36u8) {
                    let mut x = limbs_of(&a);
                    let mut read = vec![0; x.len()];
                    read_digits(&mut read, a.to_str_radix(base.into()).as_bytes(), base);
                    prop_assert_eq!(&read, &x);
                    for (width, base) in [(1, 2), (3, 8), (4, 16), (0, 10)] {
                        let expected = a.to_str_radix(base).into_bytes();
                        let mut out = vec![0; expected.len()];
                        if base == 10 { write_decimal(&mut out, &mut x) } else { write_binary(&mut out, &x, width) }
                        prop_assert_eq!(out, expected);
                    }
                }

                #[test]
                fn residues_and_rounding(a in natural(150), exponent in 0..200usize) {
                    let prime = (1u64 << if BITS == 64 { 61 } else { BITS - 1 }) - 1;
                    prop_assert_eq!(number(&[residue(&limbs_of(&a), exponent as isize)]), (&a << exponent) % prime);
                    prop_assert_eq!(Binary::of_limbs(&limbs_of(&a)).round(), a.to_string().parse::<f64>().unwrap());
                }

                #[test]
                fn float_digits(x in finite(), count in prop_oneof![1..20usize, 1..1100usize]) {
                    prop_assert_eq!(scientific(x, Cut::Digits(count)), significant(&format!("{x:.*e}", count - 1)));
                    prop_assert_eq!(scientific(x, Cut::Places(count - 1)), significant(&format!("{x:.*}", count - 1)));
                    // Of two equally near candidates Rust takes the larger, and Python the even one.
                    let rust = significant(&format!("{x:e}"));
                    let nearest = format!("{x:.*e}", rust.0.len().saturating_sub(1));
                    let expected = if nearest.parse() == Ok(x) { significant(&nearest) } else { rust };
                    prop_assert_eq!(scientific(x, Cut::Shortest), expected);
                }
            }
        }
    };
}

/// The significant digits of a decimal text, and the position of its point among them.
fn significant(text: &str) -> (String, isize) {
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let digits = mantissa.replace('.', "");
    let zeros = digits.len() - digits.trim_start_matches('0').len();
    let point = mantissa.find('.').unwrap_or(mantissa.len()) as isize + exponent.parse::<isize>().unwrap();
    (digits.trim_matches('0').to_owned(), if zeros == digits.len() { 1 } else { point - zeros as isize })
}

width!(host, u64, host = true);
width!(board, u32, host = false);
width!(tiny, u8, host = true);
