//! The register rules: which accesses an operation makes, and what the bits that it does not name get.
//!
//! Typed access, access by name and a script's own Structures all come here. With constant [`Rules`] the
//! decisions fold away, and only the load and the store are left.

use super::{Behavior, Error, ReadAction, Width, WriteEffect};

/// The mask of a field of `width` bits that starts at bit `lsb`. Bits past the 64th are left out.
#[inline]
pub const fn field_mask(lsb: u32, width: u32) -> u64 {
    (!u64::MAX.unbounded_shl(width)).unbounded_shl(lsb)
}

/// Everything that the rules need to know about one register, as masks.
///
/// ```
/// use tintype_core::registers::{Behavior, Rules, Width, WriteEffect};
///
/// let flag = Behavior { write: WriteEffect::OneToClear, ..Behavior::PLAIN };
/// let status = Rules::new(Width::W32, 0, Behavior::PLAIN).field(0x01, Behavior::PLAIN).field(0x10, flag);
/// assert_eq!(status.harmless(0x11), 0x01); // writing the pending flag back would clear it
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    reset: u64,
    /// The bits that are written back as they were read.
    echoed: u64,
    /// What the other bits are written as.
    neutral: u64,
    /// The bits that hold a setting, which a write without a read would lose.
    settings: u64,
    /// The bits of write-only fields. They hold settings if the whole register is write-only.
    hidden: u64,
    width: Width,
    behavior: Behavior,
    has_fields: bool,
    has_readable_field: bool,
}

impl Rules {
    /// The rules of a register that has no fields so far.
    #[inline]
    pub const fn new(width: Width, reset: u64, behavior: Behavior) -> Self {
        let mut rules = Self::reserved(width, reset, behavior).field(width.mask(), behavior);
        rules.has_fields = false;
        rules
    }

    const fn reserved(width: Width, reset: u64, behavior: Behavior) -> Self {
        let (reset, echoed) = (reset & width.mask(), width.mask());
        let (has_fields, has_readable_field) = (true, false);
        Self {
            reset,
            echoed,
            neutral: 0,
            settings: 0,
            hidden: 0,
            width,
            behavior,
            has_fields,
            has_readable_field,
        }
    }

    /// Adds a field, whose `behavior` already includes what it inherits from the register.
    ///
    /// Where alternate fields overlap, a side effect wins over writing back.
    #[must_use]
    pub const fn field(mut self, mask: u64, behavior: Behavior) -> Self {
        use WriteEffect::*;
        if !self.has_fields {
            self = Self::reserved(self.width, self.reset, self.behavior);
        }
        if !matches!(behavior.read, ReadAction::None) {
            self.behavior.read = behavior.read;
        }
        let readable = behavior.access.readable();
        self.has_readable_field |= readable;
        if !behavior.access.writable() {
            return self;
        }
        let neutral = match behavior.write {
            Store if readable => {
                self.settings |= mask;
                return self;
            }
            Store => {
                self.hidden |= mask;
                self.reset & self.echoed | self.neutral
            }
            Clear | Set => self.reset,
            OneToClear | OneToSet | OneToToggle => 0,
            ZeroToClear | ZeroToSet | ZeroToToggle => mask,
        };
        self.echoed &= !mask;
        self.neutral = self.neutral & !mask | neutral & mask;
        self
    }

    /// The width of every access.
    #[inline]
    pub const fn width(&self) -> Width {
        self.width
    }

    /// Whether the register may be read unasked: it is not write-only, and reading has no side effect.
    #[inline]
    pub const fn is_quiet(&self) -> bool {
        !self.is_write_only() && matches!(self.behavior.read, ReadAction::None)
    }

    #[inline]
    const fn is_write_only(&self) -> bool {
        !(self.behavior.access.readable() && self.has_readable_field)
    }

    /// The word to write so that a register that reads as `current` stays as it is.
    #[inline]
    pub const fn harmless(&self, current: u64) -> u64 {
        current & self.echoed | self.neutral
    }

    /// The word for one write that gives the fields under `mask` these `bits`, and the others their reset
    /// or harmless value.
    #[inline]
    pub const fn fresh(&self, mask: u64, bits: u64) -> u64 {
        self.harmless(self.reset) & !mask | bits
    }

    /// The harmless word from which to change the fields under `mask`, calling `read` only if that is
    /// both needed and allowed. `fills` says that one of those fields is as wide as the register.
    ///
    /// The caller changes the word and writes it. `|=`, `&=` and `^=` name no field, so their mask is zero.
    #[inline(always)]
    pub fn starting_word(
        &self,
        mask: u64,
        fills: bool,
        read: impl FnOnce() -> Result<u64, Error>,
    ) -> Result<u64, Error> {
        let at_risk = if self.is_write_only() { self.settings | self.hidden } else { self.settings };
        let current = if self.is_quiet() && !fills {
            read()?
        } else if at_risk & !mask == 0 {
            self.reset
        } else {
            return Err(Error::NeedsRead);
        };
        Ok(self.harmless(current))
    }
}
