//! Finding characters by their index.
//!
//! In ASCII an index is an offset. Other text is walked, and a host remembers milestones in the last few long
//! strings that it has walked, so that indexing one in a loop takes constant time for each turn.

use super::points::{Characters, is_first};
use crate::values::{HOST, Span};
use crate::{CellVec, Native, Obj, Result, Rt, Str, Value, Vec};

/// The characters from one milestone to the next.
const STRIDE: usize = 8;
/// The bytes up to which a string is always walked.
const SHORT: usize = 64;
/// How many strings have milestones.
const REMEMBERED: usize = 8;

/// Its items are the offsets of every `STRIDE`th character.
#[derive(Native)]
#[native(items = usize)]
struct Milestones<'r> {
    text: Obj<'r, Str<'r>>,
    count: usize,
}

/// [`Milestones`], the newest last.
#[derive(Native, Default)]
struct Recent<'r>(CellVec<'r, Value<'r>>);

#[crate::class(MILESTONES, name = "milestones")]
impl Milestones<'_> {}

/// Reads the milestones of a string that is worth having them for.
#[inline(always)]
fn consult<'r, R>(
    rt: Rt<'r>,
    text: &Str<'r>,
    read: impl Fn(&Obj<'r, Milestones<'r>>) -> R,
) -> Result<Option<R>> {
    if !HOST || text.len() <= SHORT {
        return Ok(None);
    }
    let recent = &rt.state::<Recent>()?.0;
    let found = recent.with(|entries| {
        let mut known = entries.iter().rev().filter_map(Value::downcast::<Milestones>);
        known.find(|known| core::ptr::eq(&*known.text, text)).map(&read)
    });
    if found.is_some() { Ok(found) } else { Ok(survey(rt, recent, text)?.as_ref().map(read)) }
}

#[cold]
fn survey<'r>(
    rt: Rt<'r>,
    recent: &CellVec<'r, Value<'r>>,
    text: &Str<'r>,
) -> Result<Option<Obj<'r, Milestones<'r>>>> {
    // Remembering an instance of a subclass would delay its finalizer.
    if text.to_value(rt).class().is_heap() {
        return Ok(None);
    }
    let entry = |index| recent.get(index)?.into_obj::<Milestones>().ok();
    for index in (0..recent.len()).rev() {
        let is_forgotten = entry(index).is_some_and(|known| known.text.as_value().is_unique());
        if is_forgotten || (index == 0 && recent.len() == REMEMBERED) {
            drop(recent.with(|entries| entries.remove(index)));
        }
    }
    let count = text.char_count();
    let payload = Milestones { text: text.to_obj(rt), count };
    let mut fresh = rt.new_with_items(MILESTONES.get(), payload, count.div_ceil(STRIDE))?;
    let (offsets, mut index) = (fresh.items_mut(), 0);
    for (offset, _) in text.as_bytes().iter().enumerate().filter(|(_, byte)| is_first(**byte)) {
        if let Some(place) = offsets.get_mut(index / STRIDE).filter(|_| index % STRIDE == 0) {
            *place = offset;
        }
        index += 1;
    }
    let fresh = fresh.finish();
    recent.push(rt, fresh.as_value().clone())?;
    Ok(Some(fresh))
}

/// The number of characters.
#[inline]
pub(in crate::values) fn length<'r>(rt: Rt<'r>, text: &Str<'r>) -> Result<usize> {
    if text.is_ascii() {
        return Ok(text.len());
    }
    Ok(consult(rt, text, |known| known.count)?.unwrap_or_else(|| text.char_count()))
}

/// Where the character at `index` starts, or the end if there is none.
#[inline]
pub(in crate::values) fn offset<'r>(rt: Rt<'r>, text: &Str<'r>, index: usize) -> Result<usize> {
    if text.is_ascii() { Ok(index.min(text.len())) } else { walk(rt, text, index) }
}

fn walk<'r>(rt: Rt<'r>, text: &Str<'r>, index: usize) -> Result<usize> {
    let bytes = text.as_bytes();
    let nearest =
        consult(rt, text, |known| known.items().get(index / STRIDE).map_or(bytes.len(), |&offset| offset))?;
    let (mut offset, mut ahead) = nearest.map_or((0, index), |offset| (offset, index % STRIDE));
    while ahead != 0 && offset < bytes.len() {
        offset += 1;
        ahead -= usize::from(bytes.get(offset).is_none_or(|&byte| is_first(byte)));
    }
    Ok(offset)
}

/// The character at the byte `offset`, which then moves past it.
#[cfg_attr(target_pointer_width = "64", inline(always))]
pub(in crate::values) fn character_at<'r>(
    rt: Rt<'r>,
    text: &Str<'r>,
    offset: &mut usize,
) -> Result<Option<Value<'r>>> {
    if HOST && let Some(ascii @ [..0x80]) = text.as_bytes().get(*offset..=*offset) {
        *offset += 1;
        return super::substring(rt, ascii).map(Some);
    }
    let Some(character) = Characters(text.as_bytes().get(*offset..).unwrap_or_default()).next() else {
        return Ok(None);
    };
    *offset += character.len();
    super::substring(rt, character).map(Some)
}

/// The characters that a slice selects.
pub(in crate::values) fn select<'r>(rt: Rt<'r>, text: &Str<'r>, span: Span) -> Result<Value<'r>> {
    let (first, last) = (span.start, span.at(span.len.saturating_sub(1)));
    let stretch = offset(rt, text, first.min(last))?..offset(rt, text, first.max(last) + span.len.min(1))?;
    let mut characters = Characters(text.as_bytes().get(stretch).unwrap_or_default());
    if HOST && span.step == 1 {
        return rt.new_str(characters.0);
    }
    let (mut out, mut skip) = (Vec::new(), 0);
    while let Some(character) = if span.step < 0 { characters.next_back() } else { characters.next() } {
        if skip == 0 {
            out.extend_from_slice(rt, character)?;
            skip = span.step.unsigned_abs();
        }
        skip -= 1;
    }
    rt.new_str(&*out)
}
