//! The hook through which a memory object's members are registers. ctypes itself never touches a device.

use super::base::STRUCTURE;
use super::layout::{Bits, Place, Scalar};
use super::memory::CData;
use crate::{Obj, Result, Rt, Slot, Str, Type, Value, class, raise};

/// What serves the objects that [`CData::on_device`] makes.
///
/// An ordinary ctypes class needs `read`, `write` and `operate`. A class that derives from [`FOREIGN`] has no fields of
/// its own, and leaves its members to `step`, `get` and `set`.
#[allow(clippy::type_complexity)]
pub struct Device {
    /// Reads one scalar member of the record or array at the spot, and returns its bits, unsigned.
    pub read: for<'r> fn(Rt<'r>, Spot<'_, 'r>, &Access<'_, 'r>) -> Result<u64>,
    /// Writes one. [`Access::encode`] converts the value.
    pub write: for<'r> fn(Rt<'r>, Spot<'_, 'r>, &Access<'_, 'r>, &Value<'r>) -> Result<()>,
    /// Does `int()`, `bool()`, `==`, `!=`, `&=`, `^=`, `|=`, or for [`Slot::Set`] an assignment, on a whole
    /// record of that class at the spot.
    #[cfg(feature = "full")]
    pub operate: for<'r> fn(Rt<'r>, Spot<'_, 'r>, &Type<'r>, Slot, &Value<'r>) -> Result<Value<'r>>,
    /// If `get` would give a view of a foreign class, moves the spot there and returns `true`. It makes no
    /// access, raises nothing, and leaves the spot alone otherwise.
    pub step: for<'r> fn(Rt<'r>, &mut Spot<'_, 'r>, Key<'_, 'r>) -> bool,
    /// Gets a member.
    pub get: for<'r> fn(Rt<'r>, Spot<'_, 'r>, Key<'_, 'r>) -> Result<Value<'r>>,
    /// Sets a member.
    pub set: for<'r> fn(Rt<'r>, Spot<'_, 'r>, Key<'_, 'r>, &Value<'r>) -> Result<()>,
    /// A [`Cursor`](super::Cursor) tries this first. It does what is asked, or nothing at all and gives
    /// [`Value::UNSET`]. To enter a member is to move the spot there.
    #[cfg(feature = "values")]
    pub shortcut: for<'r> fn(Rt<'r>, &mut Spot<'_, 'r>, &Request<'_, 'r>) -> Result<Value<'r>>,
}

impl Device {
    /// A device that refuses everything, to take the functions from that another does not need.
    pub const NONE: Self = Device {
        read: |rt, _, _| Err(unserved(rt)),
        write: |rt, _, _, _| Err(unserved(rt)),
        #[cfg(feature = "full")]
        operate: |rt, _, _, _, _| Err(unserved(rt)),
        step: |_, _, _| false,
        get: |rt, _, _| Err(unserved(rt)),
        set: |rt, _, _, _| Err(unserved(rt)),
        #[cfg(feature = "values")]
        shortcut: |_, _, _| Ok(Value::UNSET),
    };
}

/// Raises the `TypeError` for treating registers as a stretch of memory.
pub(crate) fn unserved(rt: Rt<'_>) -> crate::Raised {
    raise!(rt, TypeError, "registers are read and written one at a time")
}

/// An operator of a record. One on a device is a register; for one in RAM it is as if `base` had none.
#[cfg(feature = "full")]
pub(super) fn operate<'r>(
    rt: Rt<'r>,
    base: &Type<'r>,
    this: &Value<'r>,
    args: crate::Args<'_, 'r>,
    slot: Slot,
) -> Result<Value<'r>> {
    let class = this.class();
    if let Some(spot) = this.downcast::<CData>().and_then(|object| object.spot()) {
        let result = (spot.device.operate)(rt, spot, class, slot, args.get(0).unwrap_or(Value::none()))?;
        return Ok(if slot == Slot::Int { result } else { this.clone() });
    }
    match (class.lookup_after(Some(base), slot.name()), slot) {
        (Some(method), _) => rt.invoke(&method, this, args),
        (None, Slot::Bool) => {
            Ok(Value::bool(class.lookup(rt, Slot::Len.name()).is_none() || rt.len(this)? != 0))
        }
        (None, Slot::Int) => rt.index(this),
        _ => Ok(Value::NOT_IMPLEMENTED),
    }
}

/// A place on a device.
#[derive(Clone, Copy)]
pub struct Spot<'a, 'r> {
    /// What serves it.
    pub device: &'static Device,
    /// The device's own object, such as its bus, which every view keeps alive.
    pub context: &'a Value<'r>,
    /// The address.
    pub address: usize,
    /// The device's own name for what is there.
    pub tag: u32,
}

/// Selects a member.
#[derive(Clone, Copy)]
pub enum Key<'a, 'r> {
    /// `view.name`
    Name(&'a Str<'r>),
    /// `view[index]`
    Index(&'a Value<'r>),
}

impl Key<'_, '_> {
    /// Whether it is a name with a leading underscore, for which even a foreign class is asked first.
    #[cfg(feature = "values")]
    #[inline(always)]
    pub(crate) fn may_be_the_classes(self) -> bool {
        matches!(self, Key::Name(name) if matches!(name.as_bytes(), [b'_', ..]))
    }
}

/// What one place in a program wants of a member.
#[cfg(feature = "values")]
#[derive(Clone, Copy)]
pub struct Request<'a, 'r> {
    /// The class of the member's owner.
    pub class: &'a Type<'r>,
    /// The member's name.
    pub name: &'a Str<'r>,
    /// The cache of that place.
    pub cache: &'a crate::AttrCache<'r>,
    /// What to assign, if anything.
    pub value: Option<&'a Value<'r>>,
    /// Whether the path goes on into the member.
    pub enters: bool,
}

/// One scalar member of a record or an array.
#[derive(Clone, Copy)]
pub struct Access<'a, 'r> {
    /// The class of the record or the array. A simple object's value is a member of that object.
    pub owner: &'a Type<'r>,
    /// The name of a record's member.
    pub name: Option<&'a Str<'r>>,
    /// Where it lies in the owner.
    pub place: Place,
    /// Which bits of that unit it has.
    pub bits: Bits,
    /// Its type.
    pub scalar: Scalar,
}

struct Foreign;

/// The base of the static classes whose members a [`Device`] knows, such as the blocks of a register map.
#[class(FOREIGN, name = "DeviceStructure", module = "ctypes", base = STRUCTURE)]
impl Foreign {
    #[slots(GetItem..=SetItem, GetAttr..=SetAttr)]
    fn member<'r>(
        rt: Rt<'r>,
        this: &Obj<'r, CData<'r>>,
        key: &Value<'r>,
        value: Option<&Value<'r>>,
        slot: Slot,
    ) -> Result<Value<'r>> {
        let key = if slot >= Slot::GetAttr { Key::Name(key.extract(rt)?) } else { Key::Index(key) };
        match (this.spot(), value, slot) {
            (Some(spot), None, Slot::GetItem | Slot::GetAttr) => (spot.device.get)(rt, spot, key),
            (Some(spot), Some(value), Slot::SetItem | Slot::SetAttr) => {
                (spot.device.set)(rt, spot, key, value).map(|()| Value::NONE)
            }
            _ => Err(raise!(rt, TypeError, "'{t}' object is not on a device", this)),
        }
    }
}
