//! What an object is as a truth value, an index, a hash and text.

use crate::object::args::Args;
use crate::object::exception::Exc;
use crate::object::native::{Class, Obj};
use crate::object::raise::{Raised, Result};
use crate::object::runtime::Rt;
use crate::object::slot::Slot;
use crate::object::storage::{BigInt, Str};
use crate::object::value::Value;
use crate::raise;

impl<'r> Rt<'r> {
    /// `bool(value)`.
    #[cfg_attr(target_pointer_width = "64", inline)]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn truth(self, value: &Value<'r>) -> Result<bool> {
        value.as_bool().map_or_else(|| self.truth_of_object(value), Ok)
    }

    #[inline(never)]
    fn truth_of_object(self, value: &Value<'r>) -> Result<bool> {
        if let Some(truth) = value.plain_truth() {
            return Ok(truth);
        }
        let defines = |slot: Slot| !value.class().find(self, slot.name()).is_unset();
        if cfg!(target_pointer_width = "64") && !defines(Slot::Bool) && !defines(Slot::Len) {
            return Ok(true);
        }
        let truth = self.call_slot(value, Slot::Bool, Args::NONE)?;
        if truth.is_unset() {
            return Ok(self.len_if_any(value)? != Some(0));
        }
        truth.as_bool().ok_or_else(|| self.wrong_result(Slot::Bool, &truth))
    }

    /// Raises the `TypeError` for a special method that has returned the wrong kind of value.
    #[cold]
    pub fn wrong_result(self, slot: Slot, result: &Value<'r>) -> Raised {
        raise!(self, TypeError, "{} returned an object of the wrong type, '{t}'", slot.name(), result)
    }

    /// `operator.index(value)`: an `int`, a `bool` or an instance of a subclass.
    pub fn index(self, value: &Value<'r>) -> Result<Value<'r>> {
        if value.is_int() {
            return Ok(value.clone());
        }
        match self.call_slot(value, Slot::Index, Args::NONE)? {
            result if result.is_int() => Ok(result),
            result if result.is_unset() => {
                Err(raise!(self, TypeError, "'{t}' object cannot be interpreted as an integer", value))
            }
            result => Err(self.wrong_result(Slot::Index, &result)),
        }
    }

    /// Whether [`index`](Self::index) applies to `value`.
    pub fn has_index(self, value: &Value<'r>) -> bool {
        value.is_int() || value.class().lookup(self, Slot::Index.name()).is_some()
    }

    /// [`index`](Self::index) as a word. One that does not fit raises `overflow`, or without that is clamped.
    #[inline(never)]
    pub fn index_isize(self, value: &Value<'r>, overflow: Option<Exc>) -> Result<isize> {
        if let Some(number) = value.as_isize() {
            return Ok(number);
        }
        match (self.index(value)?.clamped_int().unwrap_or_default(), overflow) {
            ((_, true), Some(kind)) => {
                Err(raise!(self, class = kind.class(), "cannot fit 'int' into an index-sized integer"))
            }
            ((number, _), _) => Ok(number),
        }
    }

    /// `hash(value)`.
    #[cfg_attr(target_pointer_width = "64", inline)]
    pub fn hash(self, value: &Value<'r>) -> Result<isize> {
        // Smaller than the modulus of CPython's numeric hash, an integer is its own hash.
        const MODULUS: usize = if size_of::<usize>() == 8 { usize::MAX >> 3 } else { usize::MAX >> 1 };
        match (value.as_isize(), value.as_exact_str()) {
            (Some(number), _) if (number as usize) < MODULUS => Ok(number),
            (_, Some(text)) => Ok(text.hash() as isize),
            _ => self.hash_of_object(value),
        }
    }

    #[inline(never)]
    fn hash_of_object(self, value: &Value<'r>) -> Result<isize> {
        let method = value.class().find(self, Slot::Hash.name());
        if method.is_none() || method.is_unset() {
            return Err(raise!(self, TypeError, "unhashable type: '{t}'", value));
        }
        let hash = self.invoke(&method, value, Args::NONE)?;
        match hash.clamped_int().ok_or_else(|| self.wrong_result(Slot::Hash, &hash))? {
            (-1, _) => Ok(-2),
            (hash, false) => Ok(hash),
            _ => self.index_isize(
                &self.invoke(&BigInt::class().find(self, Slot::Hash.name()), &hash, Args::NONE)?,
                None,
            ),
        }
    }

    /// `repr(value)`.
    pub fn repr(self, value: &Value<'r>) -> Result<Obj<'r, Str<'r>>> {
        self.text_from(value, Slot::Repr)
    }

    /// `str(value)`.
    pub fn str(self, value: &Value<'r>) -> Result<Obj<'r, Str<'r>>> {
        value.as_exact_str().map_or_else(|| self.text_from(value, Slot::Str), |text| Ok(text.to_obj(self)))
    }

    #[inline(never)]
    fn text_from(self, value: &Value<'r>, slot: Slot) -> Result<Obj<'r, Str<'r>>> {
        self.call_slot(value, slot, Args::NONE)?.into_str().map_err(|other| self.wrong_result(slot, &other))
    }
}

impl Value<'_> {
    /// [`Rt::truth`] of a small integer or a singleton, and on a host of a plain container.
    #[inline(always)]
    fn plain_truth(&self) -> Option<bool> {
        if let Some(truth) = self.as_bool() {
            Some(truth)
        } else if let Some(number) = self.as_isize() {
            Some(number != 0)
        } else if self.is_none() {
            Some(false)
        } else {
            if cfg!(target_pointer_width = "64") { Some(self.plain_len()? != 0) } else { None }
        }
    }

    /// [`Rt::len`] of a list, and on a host of a tuple, a dictionary or ASCII text, but not of a subclass.
    #[inline(always)]
    pub(crate) fn plain_len(&self) -> Option<usize> {
        if let Some(list) = self.downcast_exact::<crate::List>() {
            Some(list.items.len())
        } else if !cfg!(target_pointer_width = "64") {
            None
        } else if let Some(text) = self.as_exact_str() {
            text.is_ascii().then(|| text.len())
        } else if let Some(tuple) = self.downcast_exact::<crate::Tuple>() {
            Some(tuple.items().len())
        } else {
            Some(self.downcast_exact::<crate::Dict>()?.len())
        }
    }
}
