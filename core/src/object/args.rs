//! The arguments of a call, borrowed as a vector.

use super::raise::Result;
use super::runtime::Rt;
use super::slot::Slot;
use super::value::Value;
use crate::raise;
use core::marker::PhantomData;
use core::ptr::NonNull;
use core::slice;

const HALF: u32 = usize::BITS / 2;
const SLOT_SHIFT: u32 = usize::BITS - 8;
const MOST_POSITIONAL: usize = (1 << HALF) - 1;
const MOST_KEYWORDS: usize = (1 << (SLOT_SHIFT - HALF)) - 1;

/// The arguments of a call: positional values, then a name and a value for each keyword.
///
/// A 32-bit target allows 65,535 positional arguments and 255 keywords.
#[derive(Clone, Copy)]
pub struct Args<'a, 'r> {
    // Invariant: `values` points to as many values as `shape` counts, borrowed for `'a`.
    values: NonNull<Value<'r>>,
    /// From the low end: the positional count, the keyword count, and the slot that a suite is called as.
    shape: usize,
    marker: PhantomData<&'a [Value<'r>]>,
}

impl<'a, 'r> Args<'a, 'r> {
    /// No arguments.
    pub const NONE: Self = Args { values: NonNull::dangling(), shape: 0, marker: PhantomData };

    /// Arguments whose last `2 * keywords` values are pairs of a name and a value.
    #[inline(always)]
    pub fn new(rt: Rt<'r>, values: &'a [Value<'r>], keywords: usize) -> Result<Self> {
        let positional = values.len().wrapping_sub(keywords.wrapping_mul(2));
        if keywords > MOST_KEYWORDS || positional > MOST_POSITIONAL {
            return Err(too_many(rt));
        }
        Ok(Args {
            values: NonNull::from(values).cast(),
            shape: positional | keywords << HALF,
            marker: PhantomData,
        })
    }

    /// One positional argument.
    #[inline(always)]
    pub fn one(value: &'a Value<'r>) -> Self {
        Args { values: NonNull::from(value), shape: 1, marker: PhantomData }
    }

    /// The number of positional arguments.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.shape & MOST_POSITIONAL
    }

    /// Whether there are no arguments of either kind.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.shape << 8 == 0
    }

    /// The number of keyword arguments.
    #[inline(always)]
    pub fn keyword_count(self) -> usize {
        self.shape >> HALF & MOST_KEYWORDS
    }

    /// The positional argument at `index`.
    #[inline(always)]
    pub fn get(self, index: usize) -> Option<&'a Value<'r>> {
        self.positional().get(index)
    }

    /// The positional arguments.
    #[inline(always)]
    pub fn positional(self) -> &'a [Value<'r>] {
        // SAFETY: by the invariant.
        unsafe { slice::from_raw_parts(self.values.as_ptr(), self.len()) }
    }

    /// The name and the value of each keyword argument.
    #[inline(always)]
    pub fn keywords(self) -> &'a [[Value<'r>; 2]] {
        // SAFETY: by the invariant.
        unsafe { slice::from_raw_parts(self.values.add(self.len()).cast().as_ptr(), self.keyword_count()) }
    }

    /// The positional values, then the keyword pairs.
    #[inline(always)]
    pub fn all(self) -> &'a [Value<'r>] {
        // SAFETY: by the invariant.
        unsafe { slice::from_raw_parts(self.values.as_ptr(), self.len() + 2 * self.keyword_count()) }
    }

    /// The arguments without the first `count` positional ones, or without all of them if there are fewer.
    #[inline(always)]
    pub fn skip(self, count: usize) -> Self {
        let count = count.min(self.len());
        // SAFETY: that many values are there.
        Args { values: unsafe { self.values.add(count) }, shape: self.shape - count, marker: PhantomData }
    }

    /// The positional arguments alone.
    #[inline(always)]
    pub fn without_keywords(self) -> Self {
        Args { shape: self.len(), ..self }
    }

    #[inline(always)]
    pub(super) fn for_slot(self, slot: usize) -> Self {
        Args { shape: self.shape << 8 >> 8 | slot << SLOT_SHIFT, ..self }
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn slot(self) -> Slot {
        // SAFETY: `for_slot` is given nothing but discriminants of `Slot`, and zero is one.
        unsafe { core::mem::transmute((self.shape >> SLOT_SHIFT) as u8) }
    }

    /// Binds the arguments to parameters, whose names `signature` lists, each followed by a space. An empty
    /// name cannot be given by keyword. The first `required` must be given; the first `positional` may be
    /// given by position, and further positional arguments are left to the caller.
    #[doc(hidden)]
    pub fn bind(
        self,
        rt: Rt<'r>,
        (signature, required, positional): &(&str, u8, u8),
        bound: &mut [Option<&'a Value<'r>>],
    ) -> Result<()> {
        let given = self.positional().iter().take(usize::from(*positional));
        bound.iter_mut().zip(given).for_each(|(place, value)| *place = Some(value));
        let names = || signature.as_bytes().split(|&byte| byte == b' ');
        for [keyword, value] in self.keywords() {
            let text = keyword.as_str().map_or(&[][..], |text| text.as_bytes());
            match names().zip(bound.iter_mut()).find(|(name, _)| !name.is_empty() && *name == text) {
                Some((_, place @ None)) => *place = Some(value),
                Some(_) => {
                    return Err(raise!(rt, TypeError, "got multiple values for argument {r}", keyword));
                }
                None => return Err(raise!(rt, TypeError, "got an unexpected keyword argument {r}", keyword)),
            }
        }
        match bound.iter().take(usize::from(*required)).position(Option::is_none) {
            Some(index) => Err(raise!(rt, TypeError, "missing required argument {}", index + 1)),
            None => Ok(()),
        }
    }
}

#[cold]
fn too_many(rt: Rt<'_>) -> super::raise::Raised {
    raise!(rt, OverflowError, "too many arguments")
}

impl<'a, 'r, const N: usize> From<&'a [Value<'r>; N]> for Args<'a, 'r> {
    #[inline(always)]
    fn from(values: &'a [Value<'r>; N]) -> Self {
        const { assert!(N <= MOST_POSITIONAL) };
        Args { values: NonNull::from(values).cast(), shape: N, marker: PhantomData }
    }
}
