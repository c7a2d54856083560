//! One register at its address: the accesses that every by-name operation comes down to, and their errors.

use super::ACCESS_ERROR;
use crate::registers::changes::Changes;
use crate::registers::{Bus, Error, Rules, Width};
use crate::{Exc, Raised, Result, Rt, Value, raise};

/// A register of a map, or a word of a user's Structure.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub address: usize,
    pub width: Width,
    /// Its record in the map, or 0.
    pub id: u32,
    /// What errors call it.
    pub name: &'a [u8],
}

/// How to work out the word that a write stores.
#[derive(Clone, Copy)]
pub(super) enum Edit<'a> {
    Exact(u64),
    /// `mmio.write`
    #[cfg(feature = "values")]
    Fresh(&'a Rules, &'a Changes),
    /// A field assignment, or `mmio.modify`
    Keeping(&'a Rules, &'a Changes),
    /// A field assignment that has been planned: what is read is masked with the first number, and gets the second.
    #[cfg(feature = "values")]
    Merged(u32, u32),
    /// `|=`, `&=` or `^=`: the harmless word is masked with the first number, then flipped by the second.
    #[cfg(feature = "values")]
    Bitwise(&'a Rules, u64, u64),
}

/// An integer's value, unless it is negative or needs more than 64 bits.
#[inline(never)]
pub(super) fn number<'r>(rt: Rt<'r>, value: &Value<'r>) -> Result<Option<u64>> {
    if let Some((negative, low)) = value.as_parts() {
        return Ok((!negative).then_some(low as u64));
    }
    #[cfg(feature = "values")]
    if super::views::live_spot(value).is_some() {
        return Err(super::views::not_a_number(rt));
    }
    value
        .extract(rt)
        .map(Some)
        .or_else(|raised| if rt.catch(Exc::OverflowError) { Ok(None) } else { Err(raised) })
}

/// [`Changes::modified`], as one copy.
#[cfg_attr(feature = "values", inline(never))]
pub(super) fn modified(
    changes: &Changes,
    rules: &Rules,
    read: &dyn Fn() -> Result<u64, Error>,
) -> Result<u64, Error> {
    changes.modified(rules, read)
}

impl Site<'_> {
    /// One read.
    pub fn load(&self, rt: Rt<'_>) -> Result<u64> {
        self.transfer(rt, None)
    }

    /// One write, after one read if the edit needs it. No interrupt comes between them.
    pub fn store(&self, rt: Rt<'_>, edit: Edit<'_>) -> Result<()> {
        self.transfer(rt, Some(&edit)).map(drop)
    }

    /// [`store`](Self::store), or with no edit [`load`](Self::load).
    #[inline(never)]
    pub fn transfer(&self, rt: Rt<'_>, edit: Option<&Edit<'_>>) -> Result<u64> {
        let mut outcome = Err(Error::Unmapped);
        super::with_bus(rt, self.id, &mut |bus| bus.uninterrupted(&mut || outcome = self.run(bus, edit)))?;
        outcome.map_err(|error| self.refuse(rt, error))
    }

    fn run(&self, bus: &dyn Bus, edit: Option<&Edit<'_>>) -> core::result::Result<u64, Error> {
        let read = || bus.read(self.address, self.width);
        let word = match edit {
            None => return read(),
            Some(Edit::Exact(word)) => *word,
            #[cfg(feature = "values")]
            Some(Edit::Fresh(rules, changes)) => changes.written(rules)?,
            Some(Edit::Keeping(rules, changes)) => modified(changes, rules, &read)?,
            #[cfg(feature = "values")]
            Some(Edit::Merged(kept, bits)) => (read()? as u32 & kept | bits).into(),
            #[cfg(feature = "values")]
            Some(Edit::Bitwise(rules, mask, flip)) => modified(&Changes::NONE, rules, &read)? & mask ^ flip,
        };
        bus.write(self.address, self.width, word).map(|()| word)
    }

    /// Raises the exception for `error`.
    #[cold]
    #[inline(never)]
    pub fn refuse(&self, rt: Rt<'_>, error: Error) -> Raised {
        let (class, advice) = match error {
            Error::DoesNotFit | Error::Misaligned => (Exc::ValueError.class(), ""),
            Error::NeedsRead => (&ACCESS_ERROR, "; use mmio.write"),
            _ => (&ACCESS_ERROR, ""),
        };
        #[cfg(all(feature = "full", not(target_os = "none")))]
        let Ok(name) = super::path::full_name(rt, self) else { return Raised::already() };
        #[cfg(not(all(feature = "full", not(target_os = "none"))))]
        let name = self.name;
        raise!(rt, class = class, "{} at {x} {}{}", name, self.address, error.message(), advice)
    }

    /// `value` as a number of no more bits than `mask` has, which are the low ones.
    #[inline(never)]
    pub fn fit<'r>(&self, rt: Rt<'r>, value: &Value<'r>, mask: u64) -> Result<u64> {
        number(rt, value)?.filter(|&number| number <= mask).ok_or_else(|| self.refuse(rt, Error::DoesNotFit))
    }

    /// One write of exactly `value`.
    pub fn assign<'r>(&self, rt: Rt<'r>, value: &Value<'r>) -> Result<()> {
        self.store(rt, Edit::Exact(self.fit(rt, value, self.width.mask())?))
    }

    /// Refuses a read or a write that is not `allowed`.
    pub fn permit(&self, rt: Rt<'_>, allowed: bool, writing: bool) -> Result<()> {
        if allowed {
            Ok(())
        } else {
            Err(self.refuse(rt, if writing { Error::ReadOnly } else { Error::WriteOnly }))
        }
    }

    /// `|=`, `&=` or `^=`.
    #[cfg(feature = "values")]
    pub fn combine<'r>(
        &self,
        rt: Rt<'r>,
        rules: &Rules,
        slot: crate::Slot,
        operand: &Value<'r>,
    ) -> Result<()> {
        use crate::Slot;
        let all = self.width.mask();
        // `&= ~BIT` has a negative operand, which fits if its complement does.
        let bits =
            if slot == Slot::IAnd && operand.is_int() && rt.satisfies(Slot::Lt, operand, &Value::int(0))? {
                !self.fit(rt, &rt.unary(Slot::Invert, operand)?, all)?
            } else {
                self.fit(rt, operand, all)?
            };
        let (mask, flip) = match slot {
            Slot::IAnd => (bits, 0),
            Slot::IOr => (!bits, bits),
            _ => (all, bits),
        };
        self.store(rt, Edit::Bitwise(rules, mask, flip))
    }
}
