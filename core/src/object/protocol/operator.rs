//! Arithmetic and comparison: which operand is asked, and in what order.

use super::call::with_pair;
use crate::object::args::Args;
use crate::object::class::flag;
use crate::object::raise::{Raised, Result};
use crate::object::runtime::Rt;
use crate::object::slot::Slot;
use crate::object::storage::Tuple;
use crate::object::value::Value;
use crate::raise;

/// The operators from `Add` to `Invert`, with the reflected forms left out, each followed by a space.
const SYMBOLS: &str = "+ - * / // % ** divmod() << >> & ^ | @ < <= == != > >= - + abs() ~ ";

fn symbol(slot: Slot) -> &'static [u8] {
    let plain = slot.plain() as usize;
    let index = if plain < Slot::Lt as usize {
        plain / 2
    } else {
        plain - Slot::Lt as usize + Slot::IAdd as usize / 2
    };
    SYMBOLS.as_bytes().split(|&byte| byte == b' ').nth(index).unwrap_or_default()
}

impl<'r> Rt<'r> {
    /// `-value`, `+value`, `abs(value)` or `~value`.
    pub fn unary(self, slot: Slot, value: &Value<'r>) -> Result<Value<'r>> {
        let result = self.call_slot(value, slot, Args::NONE)?.into_option();
        result.ok_or_else(|| {
            raise!(self, TypeError, "bad operand type for unary {}: '{t}'", symbol(slot), value)
        })
    }

    /// `left op right`, for a plain slot such as `Slot::Add`, or `left op= right`, for one such as `Slot::IAdd`.
    #[inline]
    pub fn binary(self, slot: Slot, left: &Value<'r>, right: &Value<'r>) -> Result<Value<'r>> {
        self.operate::<0>(slot, left, right, None)
    }

    /// `pow(base, exponent, modulus)`, where the modulus may be `None`.
    pub fn power(self, base: &Value<'r>, exponent: &Value<'r>, modulus: &Value<'r>) -> Result<Value<'r>> {
        self.operate::<0>(Slot::Pow, base, exponent, Some(modulus).filter(|modulus| !modulus.is_none()))
    }

    /// `left op right`, for a slot from `Slot::Lt` to `Slot::Ge`.
    #[inline]
    pub fn compare(self, slot: Slot, left: &Value<'r>, right: &Value<'r>) -> Result<Value<'r>> {
        self.operate::<0>(slot, left, right, None)
    }

    /// The rest of [`binary`](Self::binary) or [`compare`](Self::compare), for a caller that has called the left
    /// operand's method for `slot` itself, and got `NotImplemented`. That method comes first if the right operand
    /// is of the same class or of a built-in one.
    #[inline]
    pub fn ask_further(self, slot: Slot, left: &Value<'r>, right: &Value<'r>) -> Result<Value<'r>> {
        self.operate::<1>(slot, left, right, None)
    }

    /// `DONE` steps have been taken.
    #[inline(never)]
    fn operate<const DONE: usize>(
        self,
        slot: Slot,
        left: &Value<'r>,
        right: &Value<'r>,
        extra: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        let (plain, classes) = (slot.plain(), [left.class(), right.class()]);
        let (comparing, reflected) = (plain >= Slot::Lt, plain.reflected());
        // Each step is a slot, and whether it is the right operand's.
        let mut steps = [(slot, false), (plain, false), (reflected, true)];
        let mut range = usize::from(slot == plain) + DONE..3;
        if classes[0] == classes[1] {
            range.end -= usize::from(!comparing);
        } else if cfg!(feature = "full") {
            let method = |index: usize, slot: Slot| classes[index % 2].find(self, slot.name());
            let concatenates = |index, slot| {
                method(index, slot).as_native().is_some_and(|native| native.owner().has(flag::SEQUENCE))
            };
            if classes[1].is_heap()
                && classes[1].is_subclass(classes[0])
                && (comparing || !method(1, reflected).is(&method(0, reflected)))
            {
                steps.swap(1, 2);
            }
            if !comparing
                && classes[0].has(flag::SEQUENCE)
                && classes[1].is_heap()
                && concatenates(0, plain)
                && !concatenates(1, reflected)
            {
                steps = [(slot, false), (reflected, true), (plain, false)];
                if slot != plain && concatenates(0, slot) {
                    steps.swap(0, 1);
                }
            }
        }
        for &(slot, swapped) in steps.get(range).unwrap_or_default() {
            let (this, other) = if swapped { (right, left) } else { (left, right) };
            let result = with_pair(other, extra, |args| self.call_slot(this, slot, args))?;
            if !result.is_unset() && !result.is_not_implemented() {
                return Ok(result);
            }
        }
        match slot {
            Slot::Eq | Slot::Ne => Ok(Value::bool(left.is(right) == (slot == Slot::Eq))),
            _ => Err(self.unsupported(slot, left, right)),
        }
    }

    #[cold]
    fn unsupported(self, slot: Slot, left: &Value<'r>, right: &Value<'r>) -> Raised {
        raise!(
            self,
            TypeError,
            "unsupported operand type(s) for {}: '{t}' and '{t}'",
            symbol(slot),
            left,
            right
        )
    }

    /// `left is right or left == right`, which is what containers ask.
    #[cfg_attr(target_pointer_width = "64", inline)]
    pub fn equal(self, left: &Value<'r>, right: &Value<'r>) -> Result<bool> {
        left.equals_plainly(right).map_or_else(|| self.satisfies(Slot::Eq, left, right), Ok)
    }

    /// `bool(left op right)`, for a slot from `Slot::Lt` to `Slot::Ge`.
    #[inline(never)]
    pub fn satisfies(self, slot: Slot, left: &Value<'r>, right: &Value<'r>) -> Result<bool> {
        if cfg!(target_pointer_width = "64")
            && let (Slot::Eq, Some(a), Some(b)) =
                (slot, left.downcast_exact::<Tuple>(), right.downcast_exact::<Tuple>())
            && a.items().len() == b.items().len()
            && a.items().iter().zip(b.items()).all(|(a, b)| a.equals_plainly(b) == Some(true))
        {
            return Ok(true);
        }
        self.truth(&self.compare(slot, left, right)?)
    }
}

impl Value<'_> {
    /// What [`Rt::equal`] gives, if that can be told without calling anything.
    #[cfg_attr(target_pointer_width = "64", inline)]
    pub(crate) fn equals_plainly(&self, other: &Self) -> Option<bool> {
        if self.is(other) {
            return Some(true);
        }
        if self.as_parts().is_some() && other.as_parts().is_some() {
            return Some(false);
        }
        Some(self.as_exact_str()? == other.as_exact_str()?)
    }
}
