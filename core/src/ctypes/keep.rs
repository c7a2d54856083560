//! Keep-alive: each root remembers, by offset, the object behind every pointer stored in it.
//!
//! The entry belongs to the memory and not to the view that stored it, so it lasts exactly until the place
//! is assigned again or the root goes.

use super::memory::{CData, Position};
use super::{Kind, StgInfo};
use crate::{Class, Dict, Obj, Result, Rt, Value, Vec, name, text};

impl<'r> Position<'_, 'r> {
    fn key(self) -> Value<'r> {
        Value::word(self.offset)
    }

    /// What the pointer here keeps alive.
    pub fn kept_object(self, rt: Rt<'r>) -> Result<Option<Value<'r>>> {
        self.kept().map_or(Ok(None), |kept| kept.get(rt, &self.key()))
    }

    pub fn keep(self, rt: Rt<'r>, object: &Value<'r>) -> Result<()> {
        self.ensure_kept(rt)?.map_or(Ok(()), |kept| kept.insert(rt, &self.key(), object))
    }

    /// Stores a pointer. Its old target is released last, so a finalizer finds the new one in place.
    pub fn write_keeping(self, rt: Rt<'r>, pointer: &[u8], target: Option<Value<'r>>) -> Result<()> {
        self.check(rt, pointer.len(), true)?;
        let _old = self.kept_object(rt)?;
        match (target, self.kept()) {
            (Some(target), _) => self.keep(rt, &target)?,
            (None, Some(kept)) => drop(kept.remove(rt, &self.key())?),
            (None, None) => {}
        }
        self.write(rt, pointer)
    }

    /// The entries for the `len` bytes from here, by their distance from here.
    fn kept_within(self, rt: Rt<'r>, len: usize) -> Result<Vec<'r, (usize, Value<'r>)>> {
        let mut found = Vec::new();
        let Some(kept) = self.kept() else { return Ok(found) };
        if super::HOSTED && len < kept.end() {
            for distance in 0..len {
                if let Some(object) = self.add(distance).kept_object(rt)? {
                    found.push(rt, (distance, object))?;
                }
            }
            return Ok(found);
        }
        for [key, object] in kept.entries() {
            match key.as_parts().map(|(_, offset)| offset.wrapping_sub(self.offset)) {
                Some(distance) if distance < len => found.push(rt, (distance, object))?,
                _ => {}
            }
        }
        Ok(found)
    }

    /// Copies bytes here, together with what the pointers among them keep alive.
    pub fn copy_keeping(self, rt: Rt<'r>, source: Position<'_, 'r>, len: usize) -> Result<()> {
        self.check(rt, len, true)?;
        source.check(rt, len, false)?;
        let (old, new) = (self.kept_within(rt, len)?, source.kept_within(rt, len)?);
        if let Some(kept) = if new.is_empty() { self.kept() } else { self.ensure_kept(rt)? } {
            kept.reserve(rt, new.len())?;
            old.iter().try_for_each(|(distance, _)| kept.remove(rt, &self.add(*distance).key()).map(drop))?;
            new.iter().try_for_each(|(distance, object)| self.add(*distance).keep(rt, object))?;
        }
        self.copy_from(rt, source, len)
    }
}

/// What a script gave, for an object that only stands in for it.
pub(super) fn original<'r>(kept: &Value<'r>) -> Value<'r> {
    let stand_in = kept.downcast::<CData>().filter(|_| kept.class() == CData::class());
    stand_in.and_then(|root| root.stands_for()).unwrap_or(kept).clone()
}

/// `_objects`: the entries, keyed as CPython does by the indices of the members, innermost first.
pub(super) fn describe<'r>(rt: Rt<'r>, object: &Obj<'r, CData<'r>>) -> Result<Value<'r>> {
    let entries = object.position().kept_within(rt, object.size())?;
    if entries.is_empty() || object.parent().is_some_and(|parent| !parent.is_none()) {
        return Ok(Value::NONE);
    }
    let table: Obj<Dict> = rt.new_dict()?;
    for &(mut offset, ref kept) in entries.iter() {
        let (mut class, mut path, mut shown) =
            (object.as_value().class().to_obj(rt), Value::NONE, original(kept));
        while let Some(info) = StgInfo::of(rt, &class) {
            let member = match (info.kind(), info.proto()) {
                (Kind::Array, Some(element)) => {
                    let size = StgInfo::require(rt, element)?.size();
                    offset.checked_div(size).map(|index| (index, index * size, element.to_obj(rt)))
                }
                (Kind::Pointer, _) => {
                    let contents = rt.new_dict()?;
                    contents.insert_str(rt, name!("1"), &shown)?;
                    shown = contents.into();
                    None
                }
                _ => info.fields().enumerate().find_map(|(index, field)| {
                    let place = field.place();
                    (offset.wrapping_sub(place.offset) < place.size)
                        .then(|| (index, place.offset, field.field_type().clone()))
                }),
            };
            let Some((index, start, inner)) = member else { break };
            let prefixed =
                if path.is_none() { text!(rt, "{x}", index)? } else { text!(rt, "{x}:{}", index, path)? };
            path =
                rt.new_str(prefixed.as_str().and_then(|text| text.as_bytes().get(2..)).unwrap_or_default())?;
            (offset, class) = (offset - start, inner);
        }
        if path.is_none() {
            return Ok(shown);
        }
        table.insert(rt, &path, &shown)?;
    }
    Ok(table.into())
}
