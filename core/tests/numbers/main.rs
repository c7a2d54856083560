//! Integers, floats and their text, held against `num-bigint` and the standard library.

mod floats;
mod integers;
mod limbs;
mod maths;

use proptest::test_runner::{Config, RngSeed};

/// A fixed seed, so that a failure repeats.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(314), failure_persistence: None, ..Config::default() }
}
