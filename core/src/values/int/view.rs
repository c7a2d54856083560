//! An `int` as a sign and limbs, however it is stored, and the way back to a value.

use core::cmp::Ordering;

use super::limbs::{self, BITS, Binary, Limb};
use crate::{BigInt, Class, Result, Rt, Type, Value, Vec, raise};

/// A signed integer of two limbs, which holds every `int` that needs no heap.
#[cfg(target_pointer_width = "64")]
pub(super) type Wide = i128;
#[cfg(not(target_pointer_width = "64"))]
pub(super) type Wide = i64;

/// The value of a `bool`, or of an `int` that needs no heap.
#[inline]
pub(super) fn small(value: &Value<'_>) -> Option<Wide> {
    match value.as_parts() {
        Some((negative, low)) => Some(-Wide::from(negative) << BITS | low as Wide),
        None => value.as_bool().map(Wide::from),
    }
}

/// As [`small`], but a host also takes an `int` on the heap if the sum of two such still fits.
#[inline]
pub(super) fn medium(value: &Value<'_>) -> Option<Wide> {
    small(value).or_else(|| {
        let big = value.downcast::<BigInt>().filter(|_| limbs::HOST)?;
        let &[low, high] = big.limbs() else { return None };
        let magnitude = (high >> (BITS - 2) == 0).then_some((high as Wide) << BITS | low as Wide)?;
        Some(if big.size < 0 { -magnitude } else { magnitude })
    })
}

/// A borrowed `int`, `bool` or instance of a subclass.
pub(crate) struct Int<'a> {
    /// Never set for zero.
    pub(crate) negative: bool,
    magnitude: Magnitude<'a>,
}

enum Magnitude<'a> {
    Inline([Limb; 2]),
    Heap(&'a [Limb]),
}

fn halves(number: Wide) -> [Limb; 2] {
    let magnitude = number.unsigned_abs();
    [magnitude as Limb, (magnitude >> BITS) as Limb]
}

impl<'a> Int<'a> {
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub(crate) fn of(value: &'a Value<'_>) -> Option<Self> {
        if let Some(number) = small(value) {
            return Some(Int { negative: number < 0, magnitude: Magnitude::Inline(halves(number)) });
        }
        let big = value.downcast::<BigInt>()?;
        Some(Int { negative: big.size < 0, magnitude: Magnitude::Heap(big.limbs()) })
    }

    /// For a value that is known to be an `int`. Any other reads as zero.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub(crate) fn known(value: &'a Value<'_>) -> Self {
        Int::of(value).unwrap_or(Int { negative: false, magnitude: Magnitude::Heap(&[]) })
    }

    /// The magnitude, without leading zeros.
    #[inline]
    pub(crate) fn limbs(&self) -> &[Limb] {
        match &self.magnitude {
            Magnitude::Inline(limbs) => limbs::trim(limbs),
            Magnitude::Heap(limbs) => limbs,
        }
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.limbs().is_empty()
    }

    pub(crate) fn bit_length(&self) -> usize {
        limbs::bit_length(self.limbs())
    }

    /// The low 64 bits of the two's complement.
    pub(crate) fn wrapping_u64(&self) -> u64 {
        let low = limbs::u64_at(self.limbs(), 0);
        if self.negative { low.wrapping_neg() } else { low }
    }

    pub(crate) fn compare(&self, other: &Int<'_>) -> Ordering {
        self.order(other.negative, limbs::compare(self.limbs(), other.limbs()))
    }

    /// The order against a number with this sign, given the order of the magnitudes.
    pub(crate) fn order(&self, negative: bool, magnitudes: Ordering) -> Ordering {
        negative.cmp(&self.negative).then(if negative { magnitudes.reverse() } else { magnitudes })
    }

    /// The nearest float.
    pub(crate) fn to_f64(&self, rt: Rt<'_>) -> Result<f64> {
        let magnitude = Binary::of_limbs(self.limbs()).round();
        if magnitude.to_bits() == f64::INFINITY.to_bits() {
            return Err(raise!(rt, OverflowError, "int too large to convert to float"));
        }
        Ok(if self.negative { -magnitude } else { magnitude })
    }

    /// The same number as an exact `int`.
    #[cfg(feature = "values")]
    pub(crate) fn to_value<'r>(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        from_limbs(rt, self.negative, self.limbs())
    }
}

/// Python's hash of the number `±magnitude * 2 ** exponent`.
pub(crate) fn hash(negative: bool, magnitude: &[Limb], exponent: isize) -> isize {
    match limbs::residue(magnitude, exponent) as isize {
        1 if negative => -2,
        residue if negative => -residue,
        residue => residue,
    }
}

fn signed_size(negative: bool, magnitude: &[Limb]) -> isize {
    if negative { -(magnitude.len() as isize) } else { magnitude.len() as isize }
}

/// An object of `class` on the heap, from a magnitude without leading zeros.
pub(super) fn allocate<'r>(
    rt: Rt<'r>,
    class: &Type<'r>,
    negative: bool,
    magnitude: &[Limb],
) -> Result<Value<'r>> {
    let mut fresh =
        rt.new_with_items(class, BigInt { size: signed_size(negative, magnitude) }, magnitude.len())?;
    limbs::copy(fresh.items_mut(), magnitude);
    Ok(fresh.finish().into())
}

/// An exact `int`, on the heap only if it must be.
pub(crate) fn from_limbs<'r>(rt: Rt<'r>, negative: bool, magnitude: &[Limb]) -> Result<Value<'r>> {
    match limbs::trim(magnitude) {
        [] => Ok(Value::int(0)),
        [low] => Ok(Value::from_parts(negative, if negative { low.wrapping_neg() } else { *low })),
        [0, 1] if negative => Ok(Value::from_parts(true, 0)),
        magnitude => allocate(rt, BigInt::class(), negative, magnitude),
    }
}

#[inline]
pub(super) fn from_wide(rt: Rt<'_>, number: Wide) -> Result<Value<'_>> {
    match number >> BITS {
        0 | -1 => Ok(Value::from_parts(number < 0, number as Limb)),
        _ => from_limbs(rt, number < 0, &halves(number)),
    }
}

/// An exact `int` of up to `len` limbs. `fill` gets them as zeros, and returns whether the number is negative.
#[cfg_attr(target_pointer_width = "64", inline(always))]
pub(crate) fn build<'r>(
    rt: Rt<'r>,
    len: usize,
    fill: &mut dyn FnMut(&mut [Limb]) -> bool,
) -> Result<Value<'r>> {
    if let Some(out) = [0; if limbs::HOST { 2 } else { 4 }].get_mut(..len) {
        return from_limbs(rt, fill(out), out);
    }
    let mut fresh = rt.new_with_items(BigInt::class(), BigInt { size: 0 }, len)?;
    let (payload, out) = fresh.parts();
    let (negative, magnitude) = (fill(out), limbs::trim(out));
    if magnitude.len() <= len / 2 || matches!(magnitude, [0, 1]) {
        return from_limbs(rt, negative, magnitude);
    }
    payload.size = signed_size(negative, magnitude);
    Ok(fresh.finish().into())
}

/// Scratch space.
pub(crate) fn zeros<'r, T: Default>(rt: Rt<'r>, len: usize) -> Result<Vec<'r, T>> {
    let mut space = Vec::new();
    space.resize_with(rt, len, T::default)?;
    Ok(space)
}
