//! What a member's name means on the bus, worked out once and kept where the program uses it.
//!
//! A plan serves the accesses that are allowed and plain, to registers of up to 32 bits. It declines all others, which
//! take the general route. Its key is the tag of a map's record, or the version of a user's Structure, which
//! `mmio.declare` changes.

use core::cell::Cell;

use super::mapped::{ARRAY, Placed, enter};
use super::site::{Edit, Site, modified};
use super::views;
use crate::cache::Memo;
use crate::ctypes::{Key, Request, Spot};
use crate::registers::changes::Changes;
use crate::registers::{Rules, Width, WriteEffect};
use crate::{Result, Rt, Value};

// From the low end, a memo's bits hold how many bits lie below the value (5), how many it lacks of 32 (5), the
// register's bytes less one (2), and the following.

/// It reads as a plain integer.
const READABLE: u16 = 1 << 12;
const WRITABLE: u16 = 1 << 13;
/// The kind says what the two words are.
const KIND: u16 = 3 << 14;
/// The offset and the register's id. A write needs no read, and the other bits are zero.
const WORD: u16 = 0;
/// Likewise, but getting it gives a view with that tag.
const VIEW: u16 = 1 << 14;
/// The offset, and the bits that a write keeps of what it has read.
const MERGES: u16 = 2 << 14;
/// The bits that a write sets, and those that it keeps. The offset is zero.
const SETS: u16 = 3 << 14;

/// A [`Device::shortcut`](crate::ctypes::Device::shortcut).
pub(super) fn shortcut<'r>(
    rt: Rt<'r>,
    spot: &mut Spot<'_, 'r>,
    request: &Request<'_, 'r>,
) -> Result<Value<'r>> {
    let Some(key) = key(spot, request) else { return Ok(Value::UNSET) };
    let Some(Memo { words: [first, second], bits }) = request.cache.memo(key) else {
        return learn(rt, spot, request);
    };
    let (kind, low, greatest) = (bits & KIND, bits & 31, u32::MAX >> (bits >> 5 & 31));
    let (offset, set) = if kind == SETS { (0, first) } else { (first, 0) };
    let address = spot.address.wrapping_add(offset as usize);
    let edit = match request.value {
        None if kind == VIEW => {
            (spot.address, spot.tag) = (address, second);
            return if request.enters { Ok(Value::NONE) } else { views::view(rt, *spot) };
        }
        None if bits & READABLE != 0 && !request.enters => None,
        Some(value)
            if bits & WRITABLE != 0
                && let Some(number) = plain_number(value).filter(|&number| number <= greatest) =>
        {
            let word = set | number << low;
            Some(if kind >= MERGES { Edit::Merged(second, word) } else { Edit::Exact(word.into()) })
        }
        _ => return Ok(Value::UNSET),
    };
    let Some(width) =
        Width::from_bytes(usize::from(bits >> 10 & 3) + 1).filter(|width| width.aligns(address))
    else {
        return Ok(Value::UNSET);
    };
    let site = Site {
        address,
        width,
        id: if kind >= MERGES { spot.tag } else { second },
        name: request.name.as_bytes(),
    };
    let word = site.transfer(rt, edit.as_ref())? as u32;
    Ok(if edit.is_some() { Value::NONE } else { Value::word((word >> low & greatest) as usize) })
}

/// The keys of records are even, and the versions of classes on the heap are odd. A copy in RAM has none.
#[inline(always)]
fn key<'r>(spot: &Spot<'_, 'r>, request: &Request<'_, 'r>) -> Option<usize> {
    match spot.tag {
        0 => (request.class.is_heap() && !request.enters).then(|| request.class.version()),
        ARRAY.. => None,
        tag => spot.context.is_none().then_some((tag as usize) << 1),
    }
}

#[inline(always)]
fn plain_number(value: &Value<'_>) -> Option<u32> {
    match value.as_parts() {
        Some((false, number)) => u32::try_from(number).ok(),
        _ => value.as_bool().map(u32::from),
    }
}

/// Makes the plan, and then follows it.
#[cold]
#[inline(never)]
fn learn<'r>(rt: Rt<'r>, spot: &mut Spot<'_, 'r>, request: &Request<'_, 'r>) -> Result<Value<'r>> {
    let memo = match spot.tag {
        #[cfg(feature = "full")]
        0 => of_structure(rt, spot, request)?,
        _ => of_map(rt, spot, request),
    };
    // A class has the version 0 only until a cache asks for one, unless they have run out.
    let (Some(memo), Some(key @ 1..)) = (memo, key(spot, request)) else { return Ok(Value::UNSET) };
    request.cache.keep_memo(key, memo);
    shortcut(rt, spot, request)
}

#[inline(always)]
fn of_map<'r>(rt: Rt<'r>, owner: &Spot<'_, 'r>, request: &Request<'_, 'r>) -> Option<Memo> {
    let (mut spot, key) = (Spot { address: 0, ..*owner }, Key::Name(request.name));
    let field = if key.may_be_the_classes() { None } else { enter(rt, &mut spot, key) }?;
    let mut memo = Memo { words: [u32::try_from(spot.address).ok()?, spot.tag], bits: VIEW };
    let Some(placed) = Placed::of(rt, &spot) else { return Some(memo) };
    let (register, mut readable) = (placed.register, placed.allows(field, false));
    if field.is_some() {
        memo.bits = WORD;
    } else if register.fields().len() == 0 {
        memo.bits = WORD;
        readable &= register.behavior().write == WriteEffect::Store;
    }
    let (width, allowed) = (register.width(), [readable, placed.allows(field, true)]);
    complete(memo, width, field.map_or(u32::MAX, |field| field.mask() as u32), allowed, &mut || {
        Some(placed.rules(rt))
    })
}

#[cfg(feature = "full")]
#[inline(always)]
fn of_structure<'r>(rt: Rt<'r>, owner: &Spot<'_, 'r>, request: &Request<'_, 'r>) -> Result<Option<Memo>> {
    let Request { class, name, cache, .. } = *request;
    let field = cache.learn_field(rt, class, name, false).filter(|field| {
        field.is_plain_unsigned()
            && field.bits().big_endian == crate::ctypes::abi(rt).big_endian
            && cache.learn_field(rt, class, name, true).is_some()
    });
    let Some(field) = field else { return Ok(None) };
    let member = super::record::member(rt, class, &field)?;
    let word = super::structure::Word::around(rt, owner.address, &member)?;
    let mask = word.mask(rt, &member.place, member.bits) as u32;
    let access = super::declared::behavior(rt, class, Some(name)).access;
    let Ok(offset) = u32::try_from(word.offset) else { return Ok(None) };
    let (memo, mut failure) = (Memo { words: [offset, 0], bits: WORD }, Ok(()));
    let mut rules = || word.rules(rt).map_err(|raised| failure = Err(raised)).ok();
    let memo = complete(memo, word.site.width, mask, [access.readable(), access.writable()], &mut rules);
    failure.map(|()| memo)
}

/// Adds to a memo where the value lies in its register, and how it is written.
#[inline(never)]
fn complete(
    mut memo: Memo,
    width: Width,
    mask: u32,
    [readable, mut writable]: [bool; 2],
    rules: &mut dyn FnMut() -> Option<Rules>,
) -> Option<Memo> {
    let all = u32::try_from(width.mask()).ok()?;
    let (mask, low) = (mask & all, mask.trailing_zeros());
    if mask != all {
        // The rules say what a write makes of all ones and of all zeros.
        let (rules, reads) = (rules()?, Cell::new(false));
        let mut written = |current| {
            let word = modified(&Changes::NONE.with(mask.into(), 0), &rules, &|| {
                reads.set(true);
                Ok(current)
            });
            writable &= word.is_ok();
            word.unwrap_or(0) as u32
        };
        let (kept, set) = (written(u64::MAX), written(0));
        match (reads.get(), memo.words, set) {
            (false, _, 0) => {}
            (true, [offset, _], 0) => memo = Memo { words: [offset, kept], bits: MERGES },
            (true, [0, _], _) => memo = Memo { words: [set, kept], bits: SETS },
            _ => writable = false,
        }
    }
    memo.bits |= (low | mask.checked_shr(low)?.leading_zeros() << 5) as u16
        | (width.bytes() as u16 - 1) << 10
        | (u16::from(readable) * READABLE)
        | (u16::from(writable) * WRITABLE);
    Some(memo)
}
