//! The payloads of numbers that need the heap.

use crate::Native;
use crate::object::native::Obj;
use crate::object::raise::Result;
use crate::object::runtime::Rt;
use crate::object::value::Value;

/// The payload of an `int` that is too large for a [`Value`], and of every instance of a subclass. Its items
/// are the limbs of the magnitude, least significant first.
#[derive(Native)]
#[native(items = usize)]
pub struct BigInt {
    /// How many limbs are in use, negated for a negative number. The last of them is not zero.
    pub(crate) size: isize,
}

impl<'r> Obj<'r, BigInt> {
    /// The limbs in use.
    #[inline]
    pub(crate) fn limbs(&self) -> &[usize] {
        self.items().get(..self.size.unsigned_abs()).unwrap_or_default()
    }
}

/// Stands for the class `bool`, whose two values need no payload.
pub struct Bool;

/// The static type of something that has no payload of its own to name it by.
pub trait HasClass {
    /// It points to a static type.
    const CLASS: *const crate::StaticType;
}

/// The payload of a `float` on a 32-bit target, and of every instance of a subclass.
#[derive(Native)]
pub struct Float(pub(crate) f64);

impl<'r> Value<'r> {
    /// The value of an `int`, a `bool` or an instance of a subclass, and whether it had to be clamped to fit.
    pub(crate) fn clamped_int(&self) -> Option<(isize, bool)> {
        let (negative, low, more) = match (self.as_parts(), self.as_bool()) {
            (Some((negative, low)), _) => (negative, low, false),
            (_, Some(truth)) => (false, usize::from(truth), false),
            _ => {
                let big = self.downcast::<BigInt>()?;
                let low = big.limbs().first().copied().unwrap_or(0);
                (big.size < 0, if big.size < 0 { low.wrapping_neg() } else { low }, big.limbs().len() > 1)
            }
        };
        let fits = !more && negative == ((low as isize) < 0);
        Some(if fits {
            (low as isize, false)
        } else {
            (if negative { isize::MIN } else { isize::MAX }, true)
        })
    }

    /// Whether this is an `int`, a `bool` or an instance of a subclass.
    #[inline]
    pub fn is_int(&self) -> bool {
        core::ptr::eq(self.class().layout(), <BigInt as Native>::LAYOUT)
    }
}

impl<'r> Rt<'r> {
    /// Makes a `float`.
    #[inline]
    pub fn new_float(self, value: f64) -> Result<Value<'r>> {
        core::cfg_select! {
            target_pointer_width = "64" => Ok(Value::float(value)),
            _ => Ok(self.new_object(Float(value))?.into()),
        }
    }
}
