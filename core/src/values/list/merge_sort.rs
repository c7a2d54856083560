//! A stable merge sort whose comparison may fail. On a host it follows the runs that are already there.
//!
//! Whatever the comparison answers, and wherever it fails, the items stay a permutation of the input.

use crate::values::HOST;

/// After this many wins in a row by one run, a merge looks ahead in that run.
const GALLOP_AFTER: usize = 7;

/// Sorts `items` so that no item is `less` than the one before it. `scratch` is as long as `items`.
pub(super) fn sort<T: Copy + Default, E>(
    items: &mut [T],
    scratch: &mut [T],
    less: impl FnMut(T, T) -> Result<bool, E>,
) -> Result<(), E> {
    let (total, mut sorter) = (items.len(), Sorter { items, scratch, less });
    if !HOST {
        return sorter.merge_evenly();
    }
    // Runs of this length come to a power of two, or a little fewer, which keeps the merges even.
    let mut shortest = total;
    while shortest >= 64 {
        shortest = shortest.div_ceil(2);
    }
    // Where each waiting run starts. But for the last two, each is of a smaller magnitude than the one before.
    let mut starts = [0_usize; usize::BITS as usize];
    let (mut runs, mut end) = (0usize, 0);
    loop {
        let [a, b, c] = [3, 2, 1].map(|back| at(&starts, runs.wrapping_sub(back)));
        if runs >= 3 && (b - a).leading_zeros() >= ((c - b) | (end - c)).leading_zeros() {
            sorter.merge(a, b, c)?;
            runs -= 1;
            put(&mut starts, runs - 1, c);
        } else if end < total {
            put(&mut starts, runs, end);
            runs += 1;
            end = sorter.make_run(end, total.min(end + shortest))?;
        } else if runs >= 2 {
            sorter.merge(b, c, end)?;
            runs -= 1;
        } else {
            return Ok(());
        }
    }
}

fn at<T: Copy + Default>(items: &[T], index: usize) -> T {
    items.get(index).copied().unwrap_or_default()
}

fn put<T>(items: &mut [T], index: usize, item: T) {
    if let Some(place) = items.get_mut(index) {
        *place = item;
    }
}

struct Sorter<'a, T, F> {
    items: &'a mut [T],
    scratch: &'a mut [T],
    less: F,
}

impl<T: Copy + Default, E, F: FnMut(T, T) -> Result<bool, E>> Sorter<'_, T, F> {
    fn is_less(&mut self, a: usize, b: usize) -> Result<bool, E> {
        (self.less)(at(self.items, a), at(self.items, b))
    }

    fn reverse(&mut self, start: usize, end: usize) {
        self.items.get_mut(start..end).unwrap_or_default().reverse();
    }

    /// Moves `end` forward for as long as the items do not fall.
    fn climb(&mut self, mut end: usize) -> Result<usize, E> {
        while end < self.items.len() && !self.is_less(end, end - 1)? {
            end += 1;
        }
        Ok(end)
    }

    /// Turns round the falling run at `start`, whose items before `end` are equal, and returns its end.
    fn descend(&mut self, start: usize, mut end: usize) -> Result<usize, E> {
        // Each group of equal items is reversed twice, and so keeps its order.
        self.reverse(start, end);
        let mut group = end;
        end += 1;
        while end < self.items.len() {
            if self.is_less(end, end - 1)? {
                self.reverse(group, end);
                group = end;
            } else if self.is_less(end - 1, end)? {
                break;
            }
            end += 1;
        }
        self.reverse(group, end);
        self.reverse(start, end);
        Ok(end)
    }

    /// Finds the run at `start`, lengthens it by insertion to reach `at_least`, and returns its end.
    fn make_run(&mut self, start: usize, at_least: usize) -> Result<usize, E> {
        let mut end = self.climb(start + 1)?;
        if end < self.items.len() && (end == start + 1 || !self.is_less(start, end - 1)?) {
            end = self.descend(start, end)?;
            end = self.climb(end)?;
        }
        while end < at_least {
            let mut item = at(self.items, end);
            let sorted = self.items.get(start..end).unwrap_or_default();
            let place = start + bisect(sorted, |other| Ok(!(self.less)(item, other)?))?;
            end += 1;
            for slot in self.items.get_mut(place..end).unwrap_or_default() {
                item = core::mem::replace(slot, item);
            }
        }
        Ok(end)
    }

    /// Sorts with the least code, by merging runs of one item, then of two, and so on.
    fn merge_evenly(&mut self) -> Result<(), E> {
        let (total, mut width) = (self.items.len(), 1);
        while width < total {
            let mut start = 0;
            while start + width < total {
                self.merge(start, start + width, total.min(start + 2 * width))?;
                start += 2 * width;
            }
            width *= 2;
        }
        Ok(())
    }

    /// Merges the runs `start..middle` and `middle..end`.
    fn merge(&mut self, start: usize, middle: usize, end: usize) -> Result<(), E> {
        let items = self.items.get_mut(start..end).unwrap_or_default();
        let left = self.scratch.get_mut(..middle - start).unwrap_or_default();
        left.iter_mut().zip(&*items).for_each(|(to, from)| *to = *from);
        let (left, less) = (&*left, &mut self.less);
        // The gap between the output and the right run is exactly as long as what remains of `left`.
        let (mut from_left, mut from_right) = (0, 0);
        let mut interleave = || {
            let (mut streak, mut last) = (0, false);
            while let (Some(&a), Some(&b)) = (left.get(from_left), items.get(left.len() + from_right)) {
                let right_wins = less(b, a)?;
                put(items, from_left + from_right, if right_wins { b } else { a });
                from_right += usize::from(right_wins);
                from_left += usize::from(!right_wins);
                streak = if right_wins == last { streak + 1 } else { 1 };
                last = right_wins;
                if !HOST || streak < GALLOP_AFTER {
                    continue;
                }
                streak = 0;
                if right_wins {
                    let rest = items.get(left.len() + from_right..).unwrap_or_default();
                    for _ in 0..gallop(rest, |item| less(item, a))? {
                        put(items, from_left + from_right, at(items, left.len() + from_right));
                        from_right += 1;
                    }
                } else {
                    let rest = left.get(from_left..).unwrap_or_default();
                    for _ in 0..gallop(rest, |item| Ok(!less(b, item)?))? {
                        put(items, from_left + from_right, at(left, from_left));
                        from_left += 1;
                    }
                }
            }
            Ok(())
        };
        let outcome = interleave();
        for index in from_left..left.len() {
            put(items, index + from_right, at(left, index));
        }
        outcome
    }
}

/// Counts the leading items that `pass`, given that none passes after the first that does not.
fn bisect<T: Copy + Default, E>(items: &[T], mut pass: impl FnMut(T) -> Result<bool, E>) -> Result<usize, E> {
    let (mut low, mut high) = (0, items.len());
    while low < high {
        let middle = (low + high) / 2;
        (low, high) = if pass(at(items, middle))? { (middle + 1, high) } else { (low, middle) };
    }
    Ok(low)
}

/// As [`bisect`], at a cost that is logarithmic in the answer.
fn gallop<T: Copy + Default, E>(items: &[T], mut pass: impl FnMut(T) -> Result<bool, E>) -> Result<usize, E> {
    let (mut low, mut probe) = (0, 0);
    while probe < items.len() && pass(at(items, probe))? {
        (low, probe) = (probe + 1, 2 * probe + 1);
    }
    Ok(low + bisect(items.get(low..probe.min(items.len())).unwrap_or_default(), pass)?)
}

#[cfg(test)]
mod tests {
    extern crate std;
    use std::{vec, vec::Vec};

    use proptest::{collection, prelude::*, test_runner::RngSeed};

    /// Sorts by key, failing after `budget` comparisons. Returns (key, first position) pairs and the count.
    fn sorted(keys: &[u32], budget: usize) -> (Vec<(u32, usize)>, usize) {
        let mut items: Vec<_> = keys.iter().copied().zip(0..).collect();
        let mut count = 0;
        let outcome = super::sort(&mut items, &mut vec![(0, 0); keys.len()], |a, b| {
            count += 1;
            if count > budget { Err(()) } else { Ok(a.0 < b.0) }
        });
        assert_eq!(outcome.is_err(), count > budget);
        (items, count)
    }

    /// Stretches that rise, fall or are left as they come.
    fn keys() -> impl Strategy<Value = Vec<u32>> {
        let stretch = (collection::vec(0..50u32, 0..150), 0..3).prop_map(|(mut keys, shape)| {
            keys.sort_by_key(|&key| [0, key, !key][shape as usize]);
            keys
        });
        collection::vec(stretch, 0..8).prop_map(|stretches| stretches.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn is_stable_and_loses_nothing(keys in keys(), budget in 0..3000usize) {
            let mut expected: Vec<_> = keys.iter().copied().zip(0..).collect();
            expected.sort();
            prop_assert_eq!(&sorted(&keys, usize::MAX).0, &expected);
            let mut interrupted = sorted(&keys, budget).0;
            interrupted.sort();
            prop_assert_eq!(interrupted, expected);
        }
    }

    #[test]
    fn compares_about_as_often_as_cpython() {
        type Shape = fn(u32) -> u32;
        // What CPython 3.14's `sorted` takes for the same 10,000 keys.
        let shapes: [(Shape, usize); 4] = [
            (|i| i, 9_999),
            (|i| !i, 9_999),
            (|i| (i * i).wrapping_mul(2_654_435_761), 120_205),
            (|i| if i == 9_999 { 5_000 } else { i }, 10_027),
        ];
        for (shape, cpython) in shapes {
            let count = sorted(&(0..10_000).map(shape).collect::<Vec<_>>(), usize::MAX).1;
            assert!(count <= cpython + cpython / 50, "{count} against {cpython}");
        }
    }
}
