//! Lists, dictionaries, text and bytes, held against the standard library's collections.

mod dicts;
mod sequences;
mod text;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tintype_core::values::SLICE;
use tintype_core::{Result, Rt, Value};

/// A fixed seed, so that a failure repeats.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(314), failure_persistence: None, ..Config::default() }
}

/// The start, the stop and the step of a slice.
#[derive(Clone, Copy, Debug)]
struct Cut(Option<isize>, Option<isize>, isize);

impl Cut {
    fn any(reach: isize) -> impl Strategy<Value = Cut> {
        let bound = || {
            prop::option::of(prop_oneof![8 => -reach..reach, 1 => Just(isize::MIN), 1 => Just(isize::MAX)])
        };
        let step = prop_oneof![4 => Just(1), 4 => -4..0_isize, 2 => 2..5_isize, 1 => Just(isize::MIN), 1 => Just(isize::MAX)];
        (bound(), bound(), step).prop_map(|(start, stop, step)| Cut(start, stop, step))
    }

    fn value(self, rt: Rt<'_>) -> Result<Value<'_>> {
        SLICE.value().call(rt, (self.0, self.1, self.2))
    }

    /// The start and the selected positions, by the definition in Python's manual.
    fn positions(self, len: usize) -> (usize, Vec<usize>) {
        let (len, step) = (len as i128, self.2 as i128);
        let (low, high) = if step > 0 { (0, len) } else { (-1, len - 1) };
        let fit = |bound: isize| (bound as i128 + if bound < 0 { len } else { 0 }).clamp(low, high);
        let start = self.0.map_or(if step > 0 { low } else { high }, fit);
        let stop = self.1.map_or(if step > 0 { high } else { low }, fit);
        let selected =
            (0..).map(|n| start + n * step).take_while(|&at| if step > 0 { at < stop } else { at > stop });
        (start.max(0) as usize, selected.map(|at| at as usize).collect())
    }

    fn of<T: Copy>(self, items: &[T]) -> Vec<T> {
        self.positions(items.len()).1.into_iter().map(|at| items[at]).collect()
    }
}

/// The items of an iterable.
fn items<'r, T: Clone + for<'a> tintype_core::FromValue<'a, 'r>>(
    rt: Rt<'r>,
    iterable: &Value<'r>,
) -> Result<Vec<T>> {
    Ok(iterable.extract::<tintype_core::Vec<T>>(rt)?.to_vec())
}
