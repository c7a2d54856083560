//! The `mmio` module: what can be done to a register besides using its fields.

use super::mapped::{self, MAPPED, Placed};
use super::site::{Edit, Site};
use super::structure::STRUCTURES;
use super::{ACCESS_ERROR, views};
use crate::ctypes::{CData, Spot, StgInfo};
use crate::registers::changes::Changes;
use crate::registers::{Error, Rules, Width};
use crate::{Args, Result, Rt, StaticType, Type, Value, module, raise};

/// The address of a user's Structure that is on the bus.
#[cfg(feature = "full")]
fn structure_address(view: &Value<'_>) -> Option<usize> {
    views::live_spot(view).filter(|_| views::spot(view).is_none()).map(|spot| spot.address)
}

/// The register of the map that a live view stands for.
fn register<'r>(rt: Rt<'r>, view: &Value<'r>) -> Result<Placed> {
    let placed =
        views::spot(view).filter(|spot| spot.context.is_none()).and_then(|spot| Placed::of(rt, &spot));
    placed.ok_or_else(|| raise!(rt, TypeError, "expected a register with fields, not '{t}'", view))
}

/// Checks every named field, and only then makes the one operation.
fn store_fields<'r>(rt: Rt<'r>, args: Args<'_, 'r>, keep: bool) -> Result<()> {
    let [view] = args.positional() else {
        return Err(raise!(rt, TypeError, "expected a register, then fields by name"));
    };
    let store = |site: &Site<'_>, rules: &Rules, changes: &Changes| {
        site.store(rt, if keep { Edit::Keeping(rules, changes) } else { Edit::Fresh(rules, changes) })
    };
    let mut changes = Changes::NONE;
    #[cfg(feature = "full")]
    if let Some(address) = structure_address(view) {
        let word = super::record::collect(rt, view.class(), address, args, &mut changes)?;
        return store(&word.site, &word.rules(rt)?, &changes);
    }
    let placed = register(rt, view)?;
    let record = mapped::member(rt, placed.register.id());
    for [name, value] in args.keywords() {
        let name = name.extract(rt)?;
        let id = mapped::child(rt, record.id(), name).ok_or_else(|| mapped::no_child(rt, record, name))?;
        placed.change(rt, &mut changes, mapped::member(rt, id).as_field(), value)?;
    }
    store(&placed.permit(rt, None, true)?, &placed.rules(rt), &changes)
}

struct Mmio;

/// The `mmio` module: `read`, `write`, `modify`, `at`, `declare` and `AccessError`.
#[module(MMIO, name = "mmio")]
impl Mmio {
    const AccessError: &StaticType = &ACCESS_ERROR;

    /// One read, into a copy in RAM.
    fn read<'r>(rt: Rt<'r>, view: &Value<'r>) -> Result<Value<'r>> {
        #[cfg(feature = "full")]
        if let Some(address) = structure_address(view) {
            return super::structure::Word::whole(rt, view.class(), address, false)?.copy(rt);
        }
        views::copy(rt, &register(rt, view)?)
    }

    /// One write, with the other fields at their reset or harmless value.
    #[keywords]
    fn write<'r>(rt: Rt<'r>, args: Args<'_, 'r>) -> Result<()> {
        store_fields(rt, args, false)
    }

    /// One read and one write, with the other fields left as they are.
    #[keywords]
    fn modify<'r>(rt: Rt<'r>, args: Args<'_, 'r>) -> Result<()> {
        store_fields(rt, args, true)
    }

    /// A view of any C type at an address on the bus. Nothing is accessed.
    fn at<'r>(rt: Rt<'r>, class: &Type<'r>, address: &Value<'r>) -> Result<Value<'r>> {
        let (info, block) = (StgInfo::require(rt, class)?, super::classes::block_of(rt, class));
        if block.is_none() && info.kind() == crate::ctypes::Kind::Foreign {
            return Err(raise!(rt, TypeError, "only a peripheral's class can be placed, not '{}'", class));
        }
        let (size, align) = match block {
            Some(id) => (mapped::member(rt, id).element_size() as usize, super::classes::alignment(rt, id)?),
            None => (info.size(), info.align()),
        };
        let name = class.name(rt);
        let mut site = Site { address: 0, width: Width::W8, id: 0, name: name.as_bytes() };
        // An address that does not fit is in no window.
        let last = (usize::MAX - size.saturating_sub(1)) as u64;
        site.address = match super::site::number(rt, address)? {
            Some(address) if address <= last => address as usize,
            _ => return Err(raise!(rt, class = &ACCESS_ERROR, "{} {}", address, Error::Unmapped.message())),
        };
        if site.address & align.wrapping_sub(1) != 0 {
            return Err(site.refuse(rt, Error::Misaligned));
        }
        info.finalize();
        let device = if block.is_some() { &MAPPED } else { &STRUCTURES };
        let spot = Spot { device, context: Value::none(), address: site.address, tag: block.unwrap_or(0) };
        CData::on_device(rt, class, spot, size)
    }

    /// `declare(cls, words="", reset=0, /, FIELD="words", ...)`
    #[cfg(feature = "full")]
    #[keywords]
    fn declare<'r>(rt: Rt<'r>, args: Args<'_, 'r>) -> Result<()> {
        let class = args.get(0).and_then(Value::as_type).filter(|class| {
            use crate::ctypes::Kind::{Structure, Union};
            args.len() <= 3
                && StgInfo::of(rt, class).is_some_and(|info| matches!(info.kind(), Structure | Union))
        });
        let class = class
            .ok_or_else(|| raise!(rt, TypeError, "expected a Structure class, words and a reset value"))?;
        let own = args.get(1).map(|words| words.extract(rt)).transpose()?;
        super::declared::declare(
            rt,
            class,
            own,
            args.get(2).map(|reset| reset.extract(rt)).transpose()?,
            args,
        )
    }
}
