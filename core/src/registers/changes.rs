//! The fields that one operation names, and the word that they come to under the rules.

use super::{Error, Rules, field_mask};

/// New values for some fields of a register.
#[derive(Clone, Copy)]
pub struct Changes {
    mask: u64,
    bits: u64,
    /// The greatest of the fields' masks, which is the whole register's if one field fills it.
    greatest: u64,
    fit: bool,
}

impl Changes {
    /// No field is named.
    pub const NONE: Self = Self { mask: 0, bits: 0, greatest: 0, fit: true };

    /// Adds the field under `mask`, with `bits` at their place.
    #[inline(always)]
    pub(super) const fn with(self, mask: u64, bits: u64) -> Self {
        let greatest = if mask > self.greatest { mask } else { self.greatest };
        Self { mask: self.mask | mask, bits: self.bits & !mask | bits, greatest, fit: self.fit }
    }

    /// Adds a field, whose value may be too large.
    #[inline(always)]
    pub const fn field(self, lsb: u32, width: u32, value: u64) -> Self {
        let fit = self.fit & (value.unbounded_shr(width) == 0);
        Self { fit, ..self.with(field_mask(lsb, width), value.unbounded_shl(lsb)) }
    }

    /// Adds an enumerated field. `value` is none for a name that only describes what is read.
    #[inline(always)]
    pub const fn named(self, lsb: u32, width: u32, value: Option<u64>) -> Self {
        match value {
            Some(value) => self.field(lsb, width, value),
            None => Self { fit: false, ..self },
        }
    }

    /// The new bits of the named fields.
    #[cfg(feature = "values")]
    pub(super) fn bits(&self) -> u64 {
        self.bits
    }

    /// The word for a write that makes no read.
    #[inline(always)]
    pub(super) fn written(&self, rules: &Rules) -> Result<u64, Error> {
        if self.fit { Ok(rules.fresh(self.mask, self.bits)) } else { Err(Error::DoesNotFit) }
    }

    /// The word for a write that keeps the other fields.
    #[inline(always)]
    pub(super) fn modified(
        &self,
        rules: &Rules,
        read: impl FnOnce() -> Result<u64, Error>,
    ) -> Result<u64, Error> {
        if !self.fit {
            return Err(Error::DoesNotFit);
        }
        let fills = self.greatest == rules.width().mask();
        Ok(rules.starting_word(self.mask, fills, read)? & !self.mask | self.bits)
    }
}
