//! What a name means in a block or a register, decoded once from the map, which a host then remembers.
//!
//! A plan serves the accesses that are allowed and plain. It declines all others, which take the general route.

use super::mapped::{Placed, Snapshot, enter, word};
use super::site::{Edit, Site};
use crate::ctypes::{Key, Spot};
use crate::registers::changes::Changes;
use crate::registers::{Rules, WriteEffect};
use crate::{Result, Rt, Str, Value};

#[derive(Clone, Copy)]
pub(super) struct Plan {
    /// From the owner's address.
    offset: usize,
    tag: u32,
    /// `None` for a view.
    number: Option<Number>,
}

/// A field, or a register that has none.
#[derive(Clone, Copy)]
struct Number {
    /// All but its address.
    site: Site<'static>,
    mask: u64,
    /// The register's, if this is a field.
    rules: Option<Rules>,
    readable: bool,
    writable: bool,
}

impl Plan {
    pub fn new<'r>(rt: Rt<'r>, owner: &Spot<'_, 'r>, name: &Str<'r>) -> Option<Self> {
        let mut spot = *owner;
        let field = enter(rt, &mut spot, Key::Name(name))?;
        let placed = if field.is_some() { Placed::of(rt, &spot) } else { word(rt, &spot) };
        let number = placed.map(|placed| {
            let behavior = field.map_or(placed.register.behavior(), |field| field.behavior());
            // A register of flags does not read as a plain integer.
            let is_plain = field.is_some() || behavior.write == WriteEffect::Store;
            Number {
                site: placed.site(field),
                mask: field.map_or(placed.register.width().mask(), |field| field.mask()),
                rules: field.map(|_| placed.rules(rt)),
                readable: is_plain && behavior.access.readable(),
                writable: behavior.access.writable(),
            }
        });
        Some(Plan { offset: spot.address.wrapping_sub(owner.address), tag: spot.tag, number })
    }

    /// Moves to the member if it is a view, and says whether it is.
    #[inline(always)]
    pub fn step(&self, spot: &mut Spot<'_, '_>) -> bool {
        if self.number.is_none() {
            (spot.address, spot.tag) = (spot.address.wrapping_add(self.offset), self.tag);
        }
        self.number.is_none()
    }

    /// The number and its site, unless the owner is a copy in RAM.
    #[inline(always)]
    fn live(&self, owner: &Spot<'_, '_>) -> Option<(&Number, Site<'static>)> {
        let number = self.number.as_ref().filter(|_| owner.context.downcast::<Snapshot>().is_none())?;
        Some((number, Site { address: owner.address.wrapping_add(self.offset), ..number.site }))
    }

    #[inline(always)]
    pub fn get<'r>(&self, rt: Rt<'r>, owner: &Spot<'_, 'r>) -> Option<Result<Value<'r>>> {
        let (&Number { mask, .. }, site) = self.live(owner).filter(|(number, _)| number.readable)?;
        Some(
            site.load(rt)
                .map(|word| Value::word((word & mask).unbounded_shr(mask.trailing_zeros()) as usize)),
        )
    }

    #[inline(always)]
    pub fn set<'r>(&self, rt: Rt<'r>, owner: &Spot<'_, 'r>, value: &Value<'r>) -> Option<Result<()>> {
        let (Number { mask, rules, .. }, site) = self.live(owner).filter(|(number, _)| number.writable)?;
        let (value, lsb) = (u64::try_from(value.as_isize()?).ok()?, mask.trailing_zeros());
        let bits = (value <= mask.checked_shr(lsb)?).then(|| value << lsb)?;
        Some(match rules {
            Some(rules) => site.store(rt, Edit::Keeping(rules, &Changes::NONE.with(*mask, bits))),
            None => site.store(rt, Edit::Exact(bits)),
        })
    }
}
