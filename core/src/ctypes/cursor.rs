//! Walking `a.b[k].c` without making the views in between.

use super::access::Member;
use super::info::HeapInfo;
use super::memory::Word;
use super::types::array::{ARRAY, wrap_index};
use super::{CData, Key, Kind, Spot, StgInfo};
use crate::object::flag;
use crate::{AttrCache, Obj, Result, Rt, Slot, Str, Type, Value};

/// A place inside a ctypes object, in RAM or on a device.
///
/// Entering a member has no side effect. Whenever a step declines, because a class overrides
/// something or an index is out of range, evaluate the whole path in the ordinary way: that gives the right
/// result or exception.
///
/// ```
/// # use tintype_core::{*, ctypes::*};
/// # Runtime::new(&std::alloc::System, Options::default()).unwrap().run(|rt| {
/// let point = Builder::structure(rt, "Point").field("x", Scalar::Int).field("y", Scalar::Int).build()?;
/// let points = array_type(rt, &point, 4)?.as_value().call(rt, ((1, 2), (3, 4)))?;
///
/// // points[1].y
/// let (y, cache) = (name!("y"), AttrCache::new());
/// let mut cursor = Cursor::new(rt, &points).unwrap();
/// assert!(cursor.enter_item(rt, &Value::int(1)));
/// assert_eq!(cursor.get(rt, &cache, y)?.as_isize(), Some(4));
/// # Ok(()) }).unwrap();
/// ```
pub struct Cursor<'a, 'r> {
    object: &'a Obj<'r, CData<'r>>,
    /// The class of the view that the steps so far would have made.
    class: Obj<'r, Type<'r>>,
    offset: usize,
    /// In a foreign class, where its device has stepped to.
    foreign: Option<Spot<'a, 'r>>,
}

/// An array's element type and the offset of an element, if indexing means what `Array` says.
#[inline(always)]
fn element<'a, 'r>(
    rt: Rt<'r>,
    class: &'a Type<'r>,
    index: &Value<'r>,
) -> Option<(&'a Obj<'r, Type<'r>>, &'a HeapInfo<'r>, usize)> {
    let info = class.data_as::<HeapInfo>().filter(|info| info.kind == Kind::Array)?;
    let index = wrap_index(index.as_isize()?, info.length);
    if index >= info.length || (info.unchanged.get() != class.version() && !is_unchanged(rt, class, info)) {
        return None;
    }
    Some((info.proto.as_ref()?, info, index * info.stride))
}

#[inline(never)]
fn is_unchanged<'r>(rt: Rt<'r>, class: &Type<'r>, info: &HeapInfo<'r>) -> bool {
    let inherited = |slot: Slot| {
        let [ours, theirs] =
            [class, ARRAY.get()].map(|class| class.lookup_after(None, slot.name()).unwrap_or_default());
        ours.is(&theirs)
    };
    let version = class.version_tag(rt);
    let unchanged = version != 0 && inherited(Slot::GetItem) && inherited(Slot::SetItem);
    if unchanged {
        info.unchanged.set(version);
    }
    unchanged
}

impl<'a, 'r> Cursor<'a, 'r> {
    /// Starts at a ctypes instance.
    #[inline(always)]
    pub fn new(rt: Rt<'r>, value: &'a Value<'r>) -> Option<Self> {
        let object = value.downcast::<CData>()?;
        Some(Cursor { object, class: value.class().to_obj(rt), offset: 0, foreign: None })
    }

    #[inline(always)]
    fn descend(&mut self, class: Obj<'r, Type<'r>>, offset: usize) -> bool {
        // A finalizer would notice that the view is never made.
        let unobserved = !class.has(flag::FINALIZER);
        if unobserved {
            (self.class, self.offset) = (class, self.offset.wrapping_add(offset));
        }
        unobserved
    }

    /// Moves to the attribute that `cache` serves, if it is a nested record or array.
    #[inline(always)]
    pub fn enter(&mut self, rt: Rt<'r>, cache: &AttrCache<'r>, name: &Str<'r>) -> bool {
        match cache.nested_field(&self.class) {
            Some((class, offset)) => self.descend(class, offset),
            None => self.enter_slowly(rt, cache, name),
        }
    }

    #[inline(never)]
    fn enter_slowly(&mut self, rt: Rt<'r>, cache: &AttrCache<'r>, name: &Str<'r>) -> bool {
        if self.is_foreign(rt, Key::Name(name)) {
            return self.step(rt, Key::Name(name));
        }
        cache.learn_field(rt, &self.class, name, false).is_some()
            && cache.nested_field(&self.class).is_some_and(|(class, offset)| self.descend(class, offset))
    }

    /// Moves to an element that is a record or an array.
    #[inline(always)]
    pub fn enter_item(&mut self, rt: Rt<'r>, index: &Value<'r>) -> bool {
        match element(rt, &self.class, index) {
            Some((class, info, offset)) => info.nests && self.descend(class.clone(), offset),
            None => self.is_foreign(rt, Key::Index(index)) && self.step(rt, Key::Index(index)),
        }
    }

    /// Whether the device decides what the key means. Names with a leading underscore may be the class's.
    #[inline(never)]
    fn is_foreign(&mut self, rt: Rt<'r>, key: Key<'_, 'r>) -> bool {
        if self.foreign.is_none()
            && self.offset == 0
            && StgInfo::of(rt, &self.class).is_some_and(|info| info.kind() == Kind::Foreign)
        {
            self.foreign = self.object.spot();
        }
        self.foreign.is_some() && !matches!(key, Key::Name(name) if name.as_bytes().first() == Some(&b'_'))
    }

    fn step(&mut self, rt: Rt<'r>, key: Key<'_, 'r>) -> bool {
        self.foreign.as_mut().is_some_and(|spot| (spot.device.step)(rt, spot, key))
    }

    /// Reads an attribute that is a plain value. It gives [`Value::UNSET`] if it declines.
    #[inline(always)]
    pub fn get(&mut self, rt: Rt<'r>, cache: &AttrCache<'r>, name: &Str<'r>) -> Result<Value<'r>> {
        match cache.get_word(&self.class, self.object, self.offset) {
            Some(value) => Ok(value),
            None => self.finish(rt, Some(cache), Key::Name(name), None),
        }
    }

    /// Assigns an attribute, and says whether it did.
    #[inline(always)]
    pub fn set(
        &mut self,
        rt: Rt<'r>,
        cache: &AttrCache<'r>,
        name: &Str<'r>,
        value: &Value<'r>,
    ) -> Result<bool> {
        Ok(cache.set_word(&self.class, self.object, self.offset, value)
            || !self.finish(rt, Some(cache), Key::Name(name), Some(value))?.is_unset())
    }

    /// As [`get`](Self::get), for an element.
    #[inline(always)]
    pub fn get_item(&mut self, rt: Rt<'r>, index: &Value<'r>) -> Result<Value<'r>> {
        match self.item_word(rt, index).and_then(|(word, offset)| word.get(self.object, offset)) {
            Some(value) => Ok(value),
            None => self.finish(rt, None, Key::Index(index), None),
        }
    }

    /// As [`set`](Self::set), for an element.
    #[inline(always)]
    pub fn set_item(&mut self, rt: Rt<'r>, index: &Value<'r>, value: &Value<'r>) -> Result<bool> {
        Ok(self.item_word(rt, index).is_some_and(|(word, offset)| word.set(self.object, offset, value))
            || !self.finish(rt, None, Key::Index(index), Some(value))?.is_unset())
    }

    #[inline(always)]
    fn item_word(&self, rt: Rt<'r>, index: &Value<'r>) -> Option<(&Word, usize)> {
        let (_, info, offset) = element(rt, &self.class, index)?;
        Some((&info.element, self.offset.wrapping_add(offset)))
    }

    /// The last step of a path, in general: a read, or with `value` an assignment.
    #[inline(never)]
    fn finish(
        &mut self,
        rt: Rt<'r>,
        cache: Option<&AttrCache<'r>>,
        key: Key<'_, 'r>,
        value: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        if let (true, Some(spot)) = (self.is_foreign(rt, key), self.foreign) {
            return match value {
                Some(value) => (spot.device.set)(rt, spot, key, value).map(|()| Value::NONE),
                None => (spot.device.get)(rt, spot, key),
            };
        }
        let (start, field) = (
            self.object.position().add(self.offset),
            match (cache, key) {
                (Some(cache), Key::Name(name)) => cache.learn_field(rt, &self.class, name, value.is_some()),
                _ => None,
            },
        );
        let member = match (&field, key) {
            (Some(field), _) if !field.is_text => field.member(rt, start, &self.class)?,
            (None, Key::Index(index)) if let Some((class, ..)) = element(rt, &self.class, index) => {
                let index =
                    wrap_index(index.as_isize().unwrap_or(0), StgInfo::require(rt, &self.class)?.length());
                Member::element(rt, start, &self.class, StgInfo::require(rt, class)?, index)
            }
            _ => return Ok(Value::UNSET),
        };
        match value {
            Some(value) => member.set(rt, value).map(|()| Value::NONE),
            None if member.plain_scalar().is_some() => member.value(rt),
            None => Ok(Value::UNSET),
        }
    }
}
