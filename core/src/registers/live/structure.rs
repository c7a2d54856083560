//! A user's own Structure on the bus: which word each member lies in, and the rules of that word.

use super::site::{Edit, Site};
use crate::ctypes::layout::{Bits, Place};
use crate::ctypes::{Access, CField, Device, Spot, StgInfo, abi};
use crate::registers::changes::Changes;
use crate::registers::{Error, Rules, Width};
use crate::{Obj, Result, Rt, Str, Type, Value};

#[cfg(feature = "full")]
use super::declared::{behavior, reset};

#[cfg(not(feature = "full"))]
use crate::registers::Behavior;

#[cfg(not(feature = "full"))]
fn behavior<'r>(_: Rt<'r>, _: &Type<'r>, _: Option<&Str<'r>>) -> Behavior {
    Behavior::PLAIN
}

#[cfg(not(feature = "full"))]
fn reset<'r>(_: Rt<'r>, _: &Type<'r>) -> Result<u64> {
    Ok(0)
}

pub(super) const UNNAMED: &[u8] = b"the register";

pub(super) static STRUCTURES: Device = Device {
    read,
    write,
    #[cfg(feature = "full")]
    operate: super::record::operate,
    #[cfg(feature = "full")]
    shortcut: super::plan::shortcut,
    ..Device::NONE
};

/// A word of `size` bytes, in the order in which the target's loads and stores see them.
pub(super) fn native(rt: Rt<'_>, size: usize) -> Bits {
    Bits::whole(size, abi(rt).big_endian)
}

/// The bytes of a record or an array that one access covers.
#[derive(Clone, Copy)]
pub(super) struct Word<'a, 'r> {
    pub owner: &'a Type<'r>,
    pub offset: usize,
    pub site: Site<'a>,
}

fn holds(outer: (usize, usize), inner: &Place) -> bool {
    inner.offset >= outer.0 && (inner.offset - outer.0).saturating_add(inner.size) <= outer.1
}

pub(super) fn fields<'r>(
    rt: Rt<'r>,
    class: &Type<'r>,
) -> Result<impl Iterator<Item = Obj<'r, CField<'r>>> + use<'r>> {
    Ok(StgInfo::require(rt, class)?.fields())
}

impl<'a, 'r> Word<'a, 'r> {
    /// The word of a member: the member itself, or the widest unit among the bit fields that share it.
    #[inline(never)]
    pub fn around(rt: Rt<'r>, address: usize, member: &Access<'a, 'r>) -> Result<Self> {
        let (mut offset, mut size) = (member.place.offset, member.place.size);
        if member.place.width != 0 {
            for sibling in fields(rt, member.owner)? {
                let unit = sibling.place();
                if unit.width != 0 && unit.size > size && holds((unit.offset, unit.size), &member.place) {
                    (offset, size) = (unit.offset, unit.size);
                }
            }
        }
        Self::at(rt, member.owner, address, (offset, size), member.name.map_or(UNNAMED, Str::as_bytes))
    }

    pub fn at(
        rt: Rt<'r>,
        owner: &'a Type<'r>,
        address: usize,
        (offset, size): (usize, usize),
        name: &'a [u8],
    ) -> Result<Self> {
        let width = Width::from_bytes(size);
        let site =
            Site { address: address.wrapping_add(offset), width: width.unwrap_or(Width::W8), id: 0, name };
        if width.is_none() || !site.width.aligns(site.address) {
            return Err(site.refuse(rt, Error::Misaligned));
        }
        Ok(Word { owner, offset, site })
    }

    /// Moves a member's value to its place in the word, or with `gather` takes it out of the word.
    #[inline(never)]
    fn convert(&self, rt: Rt<'r>, place: &Place, bits: Bits, value: u64, gather: bool) -> u64 {
        let mut buffer = [0; 8];
        let bytes = buffer.get_mut(..self.site.width.bytes()).unwrap_or_default();
        let (whole, start) = (native(rt, bytes.len()), place.offset.wrapping_sub(self.offset));
        let unit = start..start.wrapping_add(place.size);
        if gather {
            whole.write(bytes, value);
            return bits.read(bytes.get(unit).unwrap_or_default());
        }
        bits.write(bytes.get_mut(unit).unwrap_or_default(), value);
        whole.read(bytes)
    }

    /// A member's bits in the word.
    #[inline(never)]
    pub fn mask(&self, rt: Rt<'r>, place: &Place, bits: Bits) -> u64 {
        self.convert(rt, place, bits, u64::MAX, false)
    }

    #[inline(never)]
    pub fn rules(&self, rt: Rt<'r>) -> Result<Rules> {
        let mut rules = Rules::new(self.site.width, reset(rt, self.owner)?, behavior(rt, self.owner, None));
        for field in fields(rt, self.owner)? {
            let place = field.place();
            if holds((self.offset, self.site.width.bytes()), &place) {
                let mask = self.mask(rt, &place, field.bits());
                rules = rules.field(mask, behavior(rt, self.owner, Some(field.name())));
            }
        }
        Ok(rules)
    }

    /// Adds a new value for one of the word's members to `changes`.
    #[inline(never)]
    pub fn change(
        &self,
        rt: Rt<'r>,
        changes: &mut Changes,
        member: &Access<'_, 'r>,
        value: &Value<'r>,
    ) -> Result<()> {
        self.site.permit(rt, behavior(rt, self.owner, member.name).access.writable(), true)?;
        let bits = self.convert(rt, &member.place, member.bits, member.encode(rt, value)?, false);
        *changes = changes.with(self.mask(rt, &member.place, member.bits), bits);
        Ok(())
    }
}

fn read<'r>(rt: Rt<'r>, spot: Spot<'_, 'r>, member: &Access<'_, 'r>) -> Result<u64> {
    let word = Word::around(rt, spot.address, member)?;
    word.site.permit(rt, behavior(rt, member.owner, member.name).access.readable(), false)?;
    Ok(word.convert(rt, &member.place, member.bits, word.site.load(rt)?, true))
}

fn write<'r>(rt: Rt<'r>, spot: Spot<'_, 'r>, member: &Access<'_, 'r>, value: &Value<'r>) -> Result<()> {
    let (word, mut changes) = (Word::around(rt, spot.address, member)?, Changes::NONE);
    word.change(rt, &mut changes, member, value)?;
    // A member that fills its word needs no rules, and a record of many members need not be searched.
    if usize::from(member.bits.width) == 8 * word.site.width.bytes() {
        return word.site.store(rt, Edit::Exact(changes.bits()));
    }
    word.site.store(rt, Edit::Keeping(&word.rules(rt)?, &changes))
}
