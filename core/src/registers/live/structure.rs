//! A user's own Structure on the bus: which word each member lies in, and the rules of that word.

use super::site::{Edit, Site};
use super::views;
use crate::ctypes::layout::{Bits, Place};
use crate::ctypes::{Access, CData, CField, Device, Spot, StgInfo, abi};
use crate::registers::changes::Changes;
use crate::registers::{Error, Rules, Width};
use crate::{Exc, Obj, Result, Rt, Slot, Str, Type, Value, raise};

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

const UNNAMED: &[u8] = b"the register";

pub(super) static STRUCTURES: Device = Device { read, write, operate, ..Device::NONE };

/// A word of `size` bytes, in the order in which the target's loads and stores see them.
pub(super) fn native(rt: Rt<'_>, size: usize) -> Bits {
    Bits::whole(size, abi(rt).big_endian)
}

/// The bytes of a record or an array that one access covers.
#[derive(Clone, Copy)]
pub(super) struct Word<'a, 'r> {
    owner: &'a Type<'r>,
    offset: usize,
    pub site: Site<'a>,
}

fn holds(outer: (usize, usize), inner: &Place) -> bool {
    inner.offset >= outer.0 && (inner.offset - outer.0).saturating_add(inner.size) <= outer.1
}

fn fields<'r>(rt: Rt<'r>, class: &Type<'r>) -> Result<impl Iterator<Item = Obj<'r, CField<'r>>> + use<'r>> {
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

    fn at(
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

    /// The word of a record that is one register, if it can be accessed in this direction.
    #[inline(never)]
    pub fn whole(rt: Rt<'r>, class: &'a Type<'r>, address: usize, writing: bool) -> Result<Self> {
        let (size, mut is_one, mut allowed) = (StgInfo::require(rt, class)?.size(), false, false);
        for field in fields(rt, class)? {
            is_one |=
                field.place().size == size && StgInfo::require(rt, field.field_type())?.scalar().is_some();
            allowed |= behavior(rt, class, Some(field.name())).access.allows(writing);
        }
        if !is_one {
            return Err(raise!(rt, TypeError, "'{}' is not one register", class));
        }
        let word = Self::at(rt, class, address, (0, size), UNNAMED)?;
        word.site.permit(rt, allowed, writing).map(|()| word)
    }

    /// The same word, with no hold on the name of a member. `owner` is its own.
    pub fn unnamed<'b>(&self, owner: &'b Type<'r>) -> Word<'b, 'r> {
        Word { owner, offset: self.offset, site: Site { name: UNNAMED, ..self.site } }
    }

    /// Whether both make the same access.
    pub fn is(&self, other: &Word<'_, 'r>) -> bool {
        (self.offset, self.site.width) == (other.offset, other.site.width)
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

    #[inline(never)]
    pub fn rules(&self, rt: Rt<'r>) -> Result<Rules> {
        let mut rules = Rules::new(self.site.width, reset(rt, self.owner)?, behavior(rt, self.owner, None));
        for field in fields(rt, self.owner)? {
            let place = field.place();
            if holds((self.offset, self.site.width.bytes()), &place) {
                let mask = self.convert(rt, &place, field.bits(), u64::MAX, false);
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
        *changes = changes.with(self.convert(rt, &member.place, member.bits, u64::MAX, false), bits);
        Ok(())
    }

    /// `mmio.read`: one read, into an instance in RAM.
    pub fn copy(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        let (copy, mut buffer) = (CData::new(rt, self.owner)?, [0; 8]);
        let bytes = buffer.get_mut(..copy.size()).unwrap_or_default();
        native(rt, bytes.len()).write(bytes, self.site.load(rt)?);
        copy.write(rt, 0, bytes).map(|()| copy.into())
    }
}

/// The field `name` of a record.
pub(super) fn field<'r>(rt: Rt<'r>, class: &Type<'r>, name: &Str<'r>) -> Result<Obj<'r, CField<'r>>> {
    fields(rt, class)?.filter(|field| field.name() == name).last().ok_or_else(|| {
        #[cfg(feature = "full")]
        if let Ok(known) =
            fields(rt, class).and_then(|fields| rt.tuple_of(fields.map(|it| it.name().to_value(rt))))
        {
            let mut known =
                known.as_tuple().into_iter().flatten().filter_map(|it| Some(it.as_str()?.as_bytes()));
            return super::mapped::unknown(
                rt,
                Exc::AttributeError,
                class.name(rt).as_bytes(),
                name,
                &mut known,
            );
        }
        super::mapped::unknown(
            rt,
            Exc::AttributeError,
            class.name(rt).as_bytes(),
            name,
            &mut core::iter::empty(),
        )
    })
}

/// A field as a member of a word. A nested record or an array is none.
pub(super) fn member<'a, 'r>(
    rt: Rt<'r>,
    owner: &'a Type<'r>,
    field: &'a CField<'r>,
) -> Result<Access<'a, 'r>> {
    let scalar = StgInfo::require(rt, field.field_type())?.scalar();
    let scalar =
        scalar.ok_or_else(|| raise!(rt, TypeError, "'{}' is not a number or a bit field", field.name()))?;
    Ok(Access { owner, name: Some(field.name()), place: field.place(), bits: field.bits(), scalar })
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

fn operate<'r>(
    rt: Rt<'r>,
    spot: Spot<'_, 'r>,
    class: &Type<'r>,
    slot: Slot,
    operand: &Value<'r>,
) -> Result<Value<'r>> {
    if matches!(slot, Slot::Eq | Slot::Ne | Slot::Bool) {
        return Err(views::not_a_number(rt));
    }
    let word = Word::whole(rt, class, spot.address, slot != Slot::Int)?;
    let record = operand.downcast::<CData>().filter(|_| operand.class().is_subclass(class));
    match (slot, record) {
        (Slot::Int, _) => return Value::new(rt, word.site.load(rt)?),
        // `block.status |= 1` has made its write by the time that Python stores the view back.
        (Slot::Set, Some(record)) if record.spot().is_some_and(|it| it.address == spot.address) => {}
        (Slot::Set, Some(record)) if record.spot().is_none() => {
            let mut buffer = [0; 8];
            let bytes = buffer.get_mut(..word.site.width.bytes()).unwrap_or_default();
            record.read(rt, 0, bytes)?;
            word.site.store(rt, Edit::Exact(native(rt, bytes.len()).read(bytes)))?;
        }
        (Slot::Set, _) => word.site.assign(rt, operand)?,
        _ => word.site.combine(rt, &word.rules(rt)?, slot, operand)?,
    }
    Ok(Value::NONE)
}
