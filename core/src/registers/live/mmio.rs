//! The `mmio` module: what can be done to a register besides using its fields.

use super::mapped::{self, MAPPED, Placed};
use super::site::{Edit, Site};
use super::structure::{self, STRUCTURES, Word};
use super::{ACCESS_ERROR, views};
use crate::ctypes::{CData, Spot, StgInfo};
use crate::registers::changes::Changes;
use crate::registers::{Error, Rules, Width};
use crate::{Args, Result, Rt, StaticType, Type, Value, module, raise};

/// What a live view of a register is a view of.
enum Live<'a, 'r> {
    Mapped(Placed),
    Structure(&'a Type<'r>, usize),
}

fn live<'a, 'r>(rt: Rt<'r>, view: &'a Value<'r>) -> Result<Live<'a, 'r>> {
    let live = views::live_spot(view).and_then(|spot| match views::spot(view) {
        Some(_) => Placed::of(rt, &spot).map(Live::Mapped),
        None => Some(Live::Structure(view.class(), spot.address)),
    });
    live.ok_or_else(|| raise!(rt, TypeError, "expected a register with fields, not '{t}'", view))
}

/// Checks every named field, and only then makes the one operation.
fn store_fields<'r>(rt: Rt<'r>, args: Args<'_, 'r>, keep: bool) -> Result<()> {
    let [view] = args.positional() else {
        return Err(raise!(rt, TypeError, "expected a register, then its fields by name"));
    };
    let store = |site: Site<'_>, rules: Rules, changes: Changes| {
        site.store(rt, if keep { Edit::Keeping(&rules, &changes) } else { Edit::Fresh(&rules, &changes) })
    };
    let mut changes = Changes::NONE;
    match live(rt, view)? {
        Live::Mapped(placed) => {
            let register = mapped::member(rt, placed.register.id());
            for [name, value] in args.keywords() {
                let name = name.extract(rt)?;
                let id = mapped::child(rt, register.id(), name)
                    .ok_or_else(|| mapped::no_child(rt, register, name))?;
                placed.change(rt, &mut changes, mapped::member(rt, id).as_field(), value)?;
            }
            store(placed.permit(rt, None, true)?, placed.rules(rt), changes)
        }
        Live::Structure(class, address) => {
            let mut shared: Option<Word> = None;
            for [name, value] in args.keywords() {
                let field = structure::field(rt, class, name.extract(rt)?)?;
                let member = structure::member(rt, class, &field)?;
                let word = Word::around(rt, address, &member)?;
                word.change(rt, &mut changes, &member, value)?;
                if shared.replace(word.unnamed(class)).is_some_and(|other| !other.is(&word)) {
                    return Err(raise!(rt, TypeError, "the fields are not in one register"));
                }
            }
            let word = shared.map_or_else(|| Word::whole(rt, class, address, true), Ok)?;
            store(word.site, word.rules(rt)?, changes)
        }
    }
}

struct Mmio;

/// The `mmio` module: `read`, `write`, `modify`, `at`, `declare` and `AccessError`.
#[module(MMIO, name = "mmio")]
impl Mmio {
    const AccessError: &StaticType = &ACCESS_ERROR;

    /// One read, into a copy in RAM.
    fn read<'r>(rt: Rt<'r>, view: &Value<'r>) -> Result<Value<'r>> {
        match live(rt, view)? {
            Live::Mapped(placed) => views::copy(rt, &placed),
            Live::Structure(class, address) => Word::whole(rt, class, address, false)?.copy(rt),
        }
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
        let (info, block) = (StgInfo::require(rt, class)?, super::chip::block_of(class));
        if block.is_none() && info.kind() == crate::ctypes::Kind::Foreign {
            return Err(raise!(rt, TypeError, "only a peripheral's class can be placed, not '{}'", class));
        }
        let name = class.name(rt);
        let mut site = Site { address: 0, width: Width::W8, id: 0, name: name.as_bytes() };
        // An address that does not fit is in no window.
        let last = (usize::MAX - info.size().saturating_sub(1)) as u64;
        site.address = match super::site::number(rt, address)? {
            Some(address) if address <= last => address as usize,
            _ => return Err(raise!(rt, class = &ACCESS_ERROR, "{} {}", address, Error::Unmapped.message())),
        };
        if site.address & info.align().wrapping_sub(1) != 0 {
            return Err(site.refuse(rt, Error::Misaligned));
        }
        info.finalize();
        let device = if block.is_some() { &MAPPED } else { &STRUCTURES };
        let spot = Spot { device, context: Value::none(), address: site.address, tag: block.unwrap_or(0) };
        CData::on_device(rt, class, spot, info.size())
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
