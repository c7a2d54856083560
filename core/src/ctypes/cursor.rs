//! Walking `a.b[k].c` without making the views in between.

use super::access::Member;
use super::info::HeapInfo;
use super::types::array::{ARRAY, wrap_index};
use super::{CData, FAST_PATHS, FOREIGN, HOSTED, Key, Spot, StgInfo};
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
/// let cursor = Cursor::new(&points).and_then(|array| array.enter_item(rt, &Value::int(1))).unwrap();
/// assert_eq!(cursor.get(rt, &cache, y)?.as_isize(), Some(4));
/// # Ok(()) }).unwrap();
/// ```
#[derive(Clone, Copy)]
pub struct Cursor<'a, 'r> {
    object: &'a Obj<'r, CData<'r>>,
    /// The class of the view that the steps so far would have made.
    class: &'a Type<'r>,
    offset: usize,
    /// In a foreign class, the tag that its device has stepped to.
    tag: Option<u32>,
}

/// The information of an array and the offset of an element, if indexing means what `Array` says.
#[inline(always)]
fn element<'a, 'r>(rt: Rt<'r>, class: &'a Type<'r>, index: &Value<'r>) -> Option<(&'a HeapInfo<'r>, usize)> {
    // Only an array has a length.
    if FAST_PATHS
        && let Some(info) = class.data_as::<HeapInfo>()
        && let Some(index) = index.as_isize()
    {
        let index = wrap_index(index, info.length);
        if index < info.length
            && (info.unchanged.get() == class.version() || is_unchanged(rt, class, info, &ARRAY))
        {
            return Some((info, index * info.stride));
        }
    }
    None
}

#[cold]
#[inline(never)]
fn is_unchanged<'r>(
    rt: Rt<'r>,
    class: &Type<'r>,
    info: &HeapInfo<'r>,
    base: &'static crate::StaticType,
) -> bool {
    let inherited = |slot: Slot| {
        let find = |class: &Type<'r>| class.lookup_after(None, slot.name()).unwrap_or_default();
        find(class).is(&find(base.get()))
    };
    let version = class.version_tag(rt);
    let unchanged = version != 0 && inherited(Slot::GetItem) && inherited(Slot::SetItem);
    if unchanged {
        info.unchanged.set(version);
    }
    unchanged
}

// The slow paths take a copy of the cursor, so that on the fast ones it can stay in registers.
impl<'a, 'r> Cursor<'a, 'r> {
    /// Starts at a ctypes instance.
    #[inline(always)]
    pub fn new(value: &'a Value<'r>) -> Option<Self> {
        match (value.downcast::<CData>(), value.heap_class()) {
            (Some(object), Some(class)) => Some(Cursor { object, class, offset: 0, tag: None }),
            _ => None,
        }
    }

    #[inline(always)]
    fn descend(self, class: &'a Type<'r>, offset: usize) -> Option<Self> {
        // A finalizer would notice that the view is never made.
        if class.has(flag::FINALIZER) {
            None
        } else {
            Some(Cursor { class, offset: self.offset.wrapping_add(offset), ..self })
        }
    }

    /// Moves to the attribute that `cache` serves, if it is a nested record or array.
    #[inline(always)]
    pub fn enter(self, rt: Rt<'r>, cache: &AttrCache<'r>, name: &Str<'r>) -> Option<Self> {
        match cache.nested_field(self.class) {
            Some((class, offset)) => self.descend(class, offset),
            None => self.enter_slowly(rt, Some(cache), Key::Name(name)),
        }
    }

    /// Moves to an element that is a record or an array.
    #[inline(always)]
    pub fn enter_item(self, rt: Rt<'r>, index: &Value<'r>) -> Option<Self> {
        match element(rt, self.class, index) {
            Some((HeapInfo { nests: true, proto: Some(class), .. }, offset)) => self.descend(class, offset),
            _ => self.enter_slowly(rt, None, Key::Index(index)),
        }
    }

    #[cold]
    #[inline(never)]
    fn enter_slowly(self, rt: Rt<'r>, cache: Option<&AttrCache<'r>>, key: Key<'_, 'r>) -> Option<Self> {
        if let Some(mut spot) = self.foreign(key) {
            let moved = (spot.device.step)(rt, &mut spot, key);
            return moved.then_some(Cursor {
                offset: spot.address.wrapping_sub(self.object.address()),
                tag: Some(spot.tag),
                ..self
            });
        }
        let (Some(cache), Key::Name(name)) = (cache, key) else { return None };
        cache.learn_field(rt, self.class, name, false)?;
        let (class, offset) = cache.nested_field(self.class)?;
        self.descend(class, offset)
    }

    /// The spot, if its device decides what the key means. Names with a leading underscore may be the class's.
    fn foreign(&self, key: Key<'_, 'r>) -> Option<Spot<'a, 'r>> {
        let spot = self.object.spot()?;
        if !self.class.is_subclass(FOREIGN.get())
            || matches!(key, Key::Name(name) if matches!(name.as_bytes(), [b'_', ..]))
        {
            return None;
        }
        Some(Spot {
            address: spot.address.wrapping_add(self.offset),
            tag: self.tag.unwrap_or(spot.tag),
            ..spot
        })
    }

    /// Reads an attribute that is a plain value. It gives [`Value::UNSET`] if it declines.
    #[inline(always)]
    pub fn get(self, rt: Rt<'r>, cache: &AttrCache<'r>, name: &Str<'r>) -> Result<Value<'r>> {
        match cache.get_word(self.class, self.object, self.offset) {
            Some(value) => Ok(value),
            None => self.finish(rt, Some(cache), Key::Name(name), None),
        }
    }

    /// Assigns an attribute, and says whether it did.
    #[inline(always)]
    pub fn set(self, rt: Rt<'r>, cache: &AttrCache<'r>, name: &Str<'r>, value: &Value<'r>) -> Result<bool> {
        if cache.set_word(self.class, self.object, self.offset, value) {
            return Ok(true);
        }
        self.assign(rt, Some(cache), Key::Name(name), value)
    }

    /// As [`get`](Self::get), for an element.
    #[inline(always)]
    pub fn get_item(self, rt: Rt<'r>, index: &Value<'r>) -> Result<Value<'r>> {
        if HOSTED
            && let Some((info, offset)) = element(rt, self.class, index)
            && let Some(value) = info.element.get(self.object, self.offset.wrapping_add(offset))
        {
            return Ok(value);
        }
        #[cfg(all(feature = "full", target_pointer_width = "64"))]
        if let Some(value) = self.pointee(rt, index) {
            return Ok(value);
        }
        self.finish(rt, None, Key::Index(index), None)
    }

    /// `pointer[index]`, for a pointer to integers that came from C.
    #[cfg(all(feature = "full", target_pointer_width = "64"))]
    #[inline(always)]
    fn pointee(&self, rt: Rt<'r>, index: &Value<'r>) -> Option<Value<'r>> {
        #[inline(never)]
        fn may_follow<'r>(rt: Rt<'r>, class: &Type<'r>, info: &HeapInfo<'r>) -> bool {
            *super::abi(rt) == super::Abi::NATIVE
                && super::raw_addresses_allowed(rt)
                && is_unchanged(rt, class, info, &super::types::pointer::POINTER)
        }
        // No step leads into a pointer, so the cursor is still at its object.
        let info = self.class.data_as::<HeapInfo>().filter(|info| info.kind == super::Kind::Pointer)?;
        if info.unchanged.get() != self.class.version() && !may_follow(rt, self.class, info) {
            return None;
        }
        // SAFETY: a pointer class is marked as unchanged only once raw addresses are allowed, which is for good.
        unsafe { self.object.follow(&info.element, index.as_isize()?.checked_mul(info.stride as isize)?) }
    }

    /// As [`set`](Self::set), for an element.
    #[inline(always)]
    pub fn set_item(self, rt: Rt<'r>, index: &Value<'r>, value: &Value<'r>) -> Result<bool> {
        if HOSTED
            && let Some((info, offset)) = element(rt, self.class, index)
            && info.element.set(self.object, self.offset.wrapping_add(offset), value)
        {
            return Ok(true);
        }
        self.assign(rt, None, Key::Index(index), value)
    }

    #[cold]
    #[inline(never)]
    fn assign(
        self,
        rt: Rt<'r>,
        cache: Option<&AttrCache<'r>>,
        key: Key<'_, 'r>,
        value: &Value<'r>,
    ) -> Result<bool> {
        Ok(!self.finish(rt, cache, key, Some(value))?.is_unset())
    }

    /// The last step of a path, in general: a read, or with `value` an assignment.
    #[cold]
    #[inline(never)]
    fn finish(
        self,
        rt: Rt<'r>,
        cache: Option<&AttrCache<'r>>,
        key: Key<'_, 'r>,
        value: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        if let Some(spot) = self.foreign(key) {
            return match value {
                Some(value) => (spot.device.set)(rt, spot, key, value).map(|()| Value::NONE),
                None => (spot.device.get)(rt, spot, key),
            };
        }
        let (start, field) = (
            self.object.position().add(self.offset),
            match (cache, key) {
                (Some(cache), Key::Name(name)) => cache.learn_field(rt, self.class, name, value.is_some()),
                _ => None,
            },
        );
        let member = match (&field, key) {
            (Some(field), _) if FAST_PATHS && !field.is_text => field.member(rt, start, self.class)?,
            (None, Key::Index(index))
                if let Some((HeapInfo { proto: Some(class), element: word, .. }, offset)) =
                    element(rt, self.class, index) =>
            {
                // A board has the fast path here, to keep it out of its callers.
                let at = self.offset.wrapping_add(offset);
                match value {
                    Some(value) if !HOSTED && word.set_any(self.object, at, value) => return Ok(Value::NONE),
                    None if !HOSTED && let Some(value) = word.get_any(self.object, at) => return Ok(value),
                    _ => {}
                }
                let mut member = Member::element(rt, start, self.class, StgInfo::require(rt, class)?, 0);
                member.place.offset = offset;
                member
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
