//! Gets and sets the members of a map's blocks, arrays and registers.
//!
//! A view is an address and a tag: the id of a record of the map, with [`ARRAY`] set for a whole array.

use core::cell::Cell;

use super::site::{Edit, Site};
use super::views;
use crate::ctypes::{Device, Key, Spot};
use crate::registers::Rules;
use crate::registers::changes::Changes;
use crate::registers::map::{Field, Member, Register};
use crate::{Exc, IntoValue, Native, Raised, Result, Rt, Str, Value, raise};

pub(super) const ARRAY: u32 = 1 << 31;

pub(super) static MAPPED: Device = Device {
    step,
    get,
    set,
    #[cfg(feature = "values")]
    shortcut: super::plan::shortcut,
    ..Device::NONE
};

/// The context of a view that `mmio.read` made: its fields are in here, and not on the bus.
#[derive(Native)]
pub(super) struct Snapshot(pub Cell<u64>);

/// The record that a view stands for.
pub(super) fn member(rt: Rt<'_>, tag: u32) -> Member<'static> {
    super::map(rt).member(tag & !ARRAY)
}

/// A register of the map, at an address.
#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub register: Register<'static>,
    pub address: usize,
}

impl Placed {
    /// The register that a view stands for, if it stands for one.
    #[inline(never)]
    pub fn of(rt: Rt<'_>, spot: &Spot<'_, '_>) -> Option<Self> {
        let register = member(rt, spot.tag).register().filter(|_| spot.tag & ARRAY == 0)?;
        Some(Placed { register, address: spot.address })
    }

    /// Errors name `field`, if there is one.
    #[inline(never)]
    pub fn site(&self, field: Option<Field<'static>>) -> Site<'static> {
        let Self { register, address } = *self;
        let name = field.map_or(register.name_bytes(), Field::name_bytes);
        Site { address, width: register.width(), id: register.id(), name }
    }

    pub fn rules(&self, _rt: Rt<'_>) -> Rules {
        #[cfg(target_pointer_width = "64")]
        return super::cache::rules(_rt, self.register);
        #[cfg(not(target_pointer_width = "64"))]
        self.register.rules()
    }

    /// Whether the field, or the whole register, can be accessed in this direction.
    pub fn allows(&self, field: Option<Field<'static>>, writing: bool) -> bool {
        let allows = |behavior: crate::registers::Behavior| behavior.access.allows(writing);
        match field {
            Some(field) => allows(field.behavior()),
            None => {
                allows(self.register.behavior()) || self.register.fields().any(|it| allows(it.behavior()))
            }
        }
    }

    /// The site of the field or of the whole register, if that can be accessed in this direction.
    #[inline(never)]
    pub fn permit(&self, rt: Rt<'_>, field: Option<Field<'static>>, writing: bool) -> Result<Site<'static>> {
        let site = self.site(field);
        site.permit(rt, self.allows(field, writing), writing).map(|()| site)
    }

    /// One read of the field, or of the whole register.
    pub fn load(&self, rt: Rt<'_>, field: Option<Field<'static>>) -> Result<u64> {
        Ok(extract(field, self.permit(rt, field, false)?.load(rt)?))
    }

    /// Assigns the field, or the whole register.
    #[inline(never)]
    pub fn store<'r>(&self, rt: Rt<'r>, field: Option<Field<'static>>, value: &Value<'r>) -> Result<()> {
        let Some(field) = field else {
            let site = self.permit(rt, None, true)?;
            #[cfg(feature = "values")]
            let value = &super::flags::to_write(value);
            return site.assign(rt, value);
        };
        let mut changes = Changes::NONE;
        self.change(rt, &mut changes, field, value)?.store(rt, Edit::Keeping(&self.rules(rt), &changes))
    }

    /// Adds a number or an enumerated name for `field` to `changes`, and gives the field's site.
    #[inline(never)]
    pub fn change<'r>(
        &self,
        rt: Rt<'r>,
        changes: &mut Changes,
        field: Field<'static>,
        value: &Value<'r>,
    ) -> Result<Site<'static>> {
        let (site, mask, lsb) = (self.permit(rt, Some(field), true)?, field.mask(), field.lsb().into());
        let number = match value.as_str() {
            Some(name) => enumerated(rt, field, name)?,
            None => site.fit(rt, value, mask.wrapping_shr(lsb))?,
        };
        *changes = changes.with(mask, number.wrapping_shl(lsb) & mask);
        Ok(site)
    }
}

#[inline(never)]
pub(super) fn extract(field: Option<Field<'_>>, word: u64) -> u64 {
    field.map_or(word, |field| (word & field.mask()).wrapping_shr(field.lsb().into()))
}

fn enumerated<'r>(rt: Rt<'r>, field: Field<'_>, name: &Str<'r>) -> Result<u64> {
    field.value_to_write(name.as_bytes()).ok_or_else(|| {
        let writable = field.values().filter(|named| named.usage().writable());
        unknown(rt, Exc::ValueError, field.name_bytes(), name, &mut writable.map(|named| named.name_bytes()))
    })
}

/// Raises the error for a name that is not among the `known` ones of `owner`.
#[cold]
#[cfg_attr(not(feature = "full"), inline(always))]
pub(super) fn unknown<'r>(
    rt: Rt<'r>,
    kind: Exc,
    owner: &[u8],
    name: &Str<'r>,
    _known: &mut dyn Iterator<Item = &[u8]>,
) -> Raised {
    #[cfg(feature = "full")]
    if let Some(nearest) = super::suggest::nearest(name.as_bytes(), _known) {
        return raise!(rt, class = kind.class(), "{} has no '{}'; did you mean '{}'?", owner, name, nearest);
    }
    raise!(rt, class = kind.class(), "{} has no '{}'", owner, name)
}

/// The id of the member or field `name` of the record `id`.
pub(super) fn child<'r>(rt: Rt<'r>, id: u32, name: &Str<'r>) -> Option<u32> {
    let search =
        || member(rt, id).children().find(|child| child.name_bytes() == name.as_bytes()).map(Member::id);
    #[cfg(target_pointer_width = "64")]
    return super::cache::child(rt, id, name, search);
    #[cfg(not(target_pointer_width = "64"))]
    search()
}

/// Raises `AttributeError` for a name that the record lacks.
#[cold]
pub(super) fn no_child<'r>(rt: Rt<'r>, owner: Member<'_>, name: &Str<'r>) -> Raised {
    unknown(rt, Exc::AttributeError, owner.name_bytes(), name, &mut owner.children().map(Member::name_bytes))
}

/// Moves the spot to a member of its block or an element of its array, or else gives a field of its register.
#[inline(never)]
pub(super) fn enter<'r>(
    rt: Rt<'r>,
    spot: &mut Spot<'_, 'r>,
    key: Key<'_, 'r>,
) -> Option<Option<Field<'static>>> {
    let owner = member(rt, spot.tag);
    let (offset, tag) = match (key, owner.array().filter(|_| spot.tag & ARRAY != 0)) {
        (Key::Index(index), Some(array)) => {
            let (count, index) = (array.count as usize, index.as_isize()?);
            let index = if index < 0 { count.wrapping_add_signed(index) } else { index as usize };
            ((index < count).then_some(index)?.wrapping_mul(array.stride as usize), spot.tag & !ARRAY)
        }
        (Key::Name(name), None) => {
            let child = member(rt, child(rt, spot.tag, name)?);
            if owner.block().is_none() {
                return Some(Some(child.as_field()));
            }
            (child.offset() as usize, child.id() | if child.array().is_some() { ARRAY } else { 0 })
        }
        _ => return None,
    };
    (spot.address, spot.tag) = (spot.address.wrapping_add(offset), tag);
    Some(None)
}

/// As [`enter`], for any key that a script can give, and with the reason for a failure.
fn resolve<'r>(rt: Rt<'r>, spot: &mut Spot<'_, 'r>, key: Key<'_, 'r>) -> Result<Option<Field<'static>>> {
    let (owner, index);
    let key = match key {
        Key::Index(key) if spot.tag & ARRAY != 0 => {
            index = Value::int(rt.index_isize(key, Some(Exc::IndexError))?);
            Key::Index(&index)
        }
        // A name that is no identifier goes in brackets.
        Key::Index(key) => Key::Name(key.extract(rt)?),
        name => name,
    };
    owner = member(rt, spot.tag);
    enter(rt, spot, key).ok_or_else(|| match key {
        #[cfg(feature = "full")]
        Key::Name(_) if spot.tag & ARRAY != 0 => {
            raise!(rt, AttributeError, "{} is an array, so it needs an index", owner.name_bytes())
        }
        Key::Name(name) => no_child(rt, owner, name),
        Key::Index(_) => raise!(rt, IndexError, "invalid index"),
    })
}

/// The register at the spot, if it has no fields and so is an integer member.
pub(super) fn word(rt: Rt<'_>, spot: &Spot<'_, '_>) -> Option<Placed> {
    Placed::of(rt, spot).filter(|placed| placed.register.fields().len() == 0)
}

fn step<'r>(rt: Rt<'r>, spot: &mut Spot<'_, 'r>, key: Key<'_, 'r>) -> bool {
    let mut inner = *spot;
    let is_view = matches!(enter(rt, &mut inner, key), Some(None)) && word(rt, &inner).is_none();
    if is_view {
        *spot = inner;
    }
    is_view
}

fn get<'r>(rt: Rt<'r>, mut spot: Spot<'_, 'r>, key: Key<'_, 'r>) -> Result<Value<'r>> {
    let field = resolve(rt, &mut spot, key)?;
    let Some(placed) = (if field.is_some() { Placed::of(rt, &spot) } else { word(rt, &spot) }) else {
        return views::view(rt, spot);
    };
    if let Some(snapshot) = spot.context.downcast::<Snapshot>().filter(|_| cfg!(feature = "values")) {
        placed.permit(rt, field, false)?;
        return Value::new(rt, extract(field, snapshot.0.get()));
    }
    let number = Value::new(rt, placed.load(rt, field)?)?;
    #[cfg(feature = "values")]
    if field.is_none() {
        return super::flags::of_word(rt, &placed, number);
    }
    Ok(number)
}

fn set<'r>(rt: Rt<'r>, mut spot: Spot<'_, 'r>, key: Key<'_, 'r>, value: &Value<'r>) -> Result<()> {
    let field = resolve(rt, &mut spot, key)?;
    let Some(placed) = Placed::of(rt, &spot) else {
        return Err(crate::ctypes::unserved(rt));
    };
    #[cfg(feature = "values")]
    match (field, spot.context.downcast::<Snapshot>()) {
        // A copy is a Structure in RAM, so it truncates.
        (Some(field), Some(snapshot)) => {
            let number = value.as_str().map_or_else(
                || crate::values::int::wrapping_u64(rt, value),
                |name| enumerated(rt, field, name),
            )?;
            snapshot
                .0
                .update(|word| word & !field.mask() | number.wrapping_shl(field.lsb().into()) & field.mask());
            return Ok(());
        }
        // `UART.STATUS |= 1` has made its write by the time that Python stores the view back.
        (None, _)
            if views::live_spot(value).is_some_and(|it| (it.address, it.tag) == (spot.address, spot.tag)) =>
        {
            return Ok(());
        }
        _ => {}
    }
    placed.store(rt, field, value)
}

fn locate(rt: Rt<'_>, path: &str) -> Result<(Placed, Option<Field<'static>>)> {
    let place = super::map(rt).locate(path);
    let place =
        place.filter(|place| place.member.array().is_none() || place.field.is_some() || path.ends_with(']'));
    let found = place.and_then(|place| {
        Some((Placed { register: place.member.register()?, address: place.address as usize }, place.field))
    });
    found.ok_or_else(|| raise!(rt, AttributeError, "'{}' is no register or field", path))
}

/// Reads the register or field at a path such as `DMA.CH[1].MODE.P0`. It makes no view.
pub fn read(rt: Rt<'_>, path: &str) -> Result<u64> {
    let (placed, field) = locate(rt, path)?;
    placed.load(rt, field)
}

/// Assigns a number or an enumerated name to the register or field at a path, as a script would.
pub fn write<'r>(rt: Rt<'r>, path: &str, value: impl IntoValue<'r>) -> Result<()> {
    let (placed, field) = locate(rt, path)?;
    placed.store(rt, field, &Value::new(rt, value)?)
}
