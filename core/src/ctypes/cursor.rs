//! Walking `a.b[k].c` without making the views in between.

use super::access::Member;
use super::info::HeapInfo;
use super::memory::Word;
use super::types::array::{ARRAY, wrap_index};
use super::{CData, FAST_PATHS, FOREIGN, Key, Request, Spot, StgInfo};
use crate::object::flag;
use crate::{AttrCache, Obj, Result, Rt, Slot, Type, Value};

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
/// let cursor = Cursor::new(&points).unwrap().enter(rt, None, Key::Index(&Value::int(1))).unwrap();
/// assert_eq!(cursor.finish(rt, Some(&cache), Key::Name(y), None)?.as_isize(), Some(4));
/// assert_eq!(cursor.try_get(&cache).unwrap().as_isize(), Some(4));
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
#[inline(never)]
fn learn_element<'a, 'r>(
    rt: Rt<'r>,
    class: &'a Type<'r>,
    index: &Value<'r>,
) -> Option<(&'a HeapInfo<'r>, usize)> {
    // Only an array has a length.
    let info = class.data_as::<HeapInfo>().filter(|info| FAST_PATHS && info.length != 0)?;
    if info.unchanged.get() != class.version() && !is_unchanged(rt, class, info, &ARRAY) {
        return None;
    }
    let index = wrap_index(index.as_isize()?, info.length);
    (index < info.length).then(|| (info, index * info.stride))
}

/// Whether `class` indexes as `base` does, which `info` then remembers.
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
    let version = class.cache_tag(rt);
    let unchanged = version != 0 && inherited(Slot::GetItem) && inherited(Slot::SetItem);
    if unchanged {
        info.unchanged.set(version);
    }
    unchanged
}

impl<'a, 'r> Cursor<'a, 'r> {
    /// Starts at a ctypes instance.
    #[inline(always)]
    pub fn new(value: &'a Value<'r>) -> Option<Self> {
        let class = value.heap_class()?;
        Some(Cursor { object: value.downcast()?, class, offset: 0, tag: None })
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

    /// [`enter`](Self::enter) for an attribute that `cache` knows: a few instructions, inlined.
    #[inline(always)]
    pub fn try_enter(self, cache: &AttrCache<'r>) -> Option<Self> {
        let (class, offset) = cache.nested_field(self.class)?;
        self.descend(class, offset)
    }

    /// [`enter`](Self::enter) for an element of an array type that has been entered before, inlined. It declines a
    /// negative index.
    #[inline(always)]
    pub fn try_enter_item(self, index: &Value<'r>) -> Option<Self> {
        let (info, index) =
            (self.class.data_as::<HeapInfo>().filter(|_| FAST_PATHS)?, index.as_isize()? as usize);
        match &info.proto {
            Some(class)
                if index < info.length && info.unchanged.get() == self.class.version() && info.nests =>
            {
                self.descend(class, index * info.stride)
            }
            _ => None,
        }
    }

    /// Reads an integer field in RAM that `cache` knows, inlined.
    #[inline(always)]
    pub fn try_get(self, cache: &AttrCache<'r>) -> Option<Value<'r>> {
        cache.get_word(self.class, self.object, self.offset)
    }

    /// Assigns one, and says whether it did.
    #[inline(always)]
    pub fn try_set(self, cache: &AttrCache<'r>, value: &Value<'r>) -> bool {
        cache.set_word(self.class, self.object, self.offset, value)
    }

    /// Moves to a member that is a record or an array. `cache` serves the key if that is a name.
    #[cfg_attr(target_pointer_width = "64", inline)]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn enter(&self, rt: Rt<'r>, cache: Option<&AttrCache<'r>>, key: Key<'_, 'r>) -> Option<Self> {
        if let Some(mut spot) = self.spot() {
            let moved =
                self.shortcut(rt, &mut spot, cache, key, None, true).is_ok_and(|done| !done.is_unset());
            if moved || self.is_foreign(key) {
                let moved = moved || (spot.device.step)(rt, &mut spot, key);
                let offset = spot.address.wrapping_sub(self.object.address());
                return moved.then_some(Cursor { offset, tag: Some(spot.tag), ..*self });
            }
        }
        match key {
            Key::Name(name) => {
                cache?.learn_field(rt, self.class, name, false).and_then(|_| self.try_enter(cache?))
            }
            Key::Index(index) => {
                let (info, offset) = learn_element(rt, self.class, index)?;
                self.descend(info.proto.as_ref().filter(|_| info.nests)?, offset)
            }
        }
    }

    #[cfg_attr(target_pointer_width = "64", inline(always))]
    fn spot(&self) -> Option<Spot<'a, 'r>> {
        let mut spot = self.object.spot()?;
        (spot.address, spot.tag) = (spot.address.wrapping_add(self.offset), self.tag.unwrap_or(spot.tag));
        Some(spot)
    }

    /// Whether the device decides what the key means.
    fn is_foreign(&self, key: Key<'_, 'r>) -> bool {
        self.class.is_subclass(FOREIGN.get()) && !key.may_be_the_classes()
    }

    #[inline(always)]
    fn shortcut(
        &self,
        rt: Rt<'r>,
        spot: &mut Spot<'a, 'r>,
        cache: Option<&AttrCache<'r>>,
        key: Key<'_, 'r>,
        value: Option<&Value<'r>>,
        enters: bool,
    ) -> Result<Value<'r>> {
        let (Some(cache), Key::Name(name)) = (cache, key) else { return Ok(Value::UNSET) };
        (spot.device.shortcut)(rt, spot, &Request { class: self.class, name, cache, value, enters })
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

    /// The last step of a path: reads a member that is a plain value, or with `value` assigns any member and
    /// gives `None`. It gives [`Value::UNSET`] if it declines.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn finish(
        &self,
        rt: Rt<'r>,
        cache: Option<&AttrCache<'r>>,
        key: Key<'_, 'r>,
        value: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        #[cfg(all(feature = "full", target_pointer_width = "64"))]
        if let (Key::Index(index), None) = (key, value)
            && let Some(value) = self.pointee(rt, index)
        {
            return Ok(value);
        }
        if let Some(mut spot) = self.spot() {
            if let Some(result) = self.shortcut(rt, &mut spot, cache, key, value, false)?.into_option() {
                return Ok(result);
            } else if self.is_foreign(key) {
                return match value {
                    Some(value) => (spot.device.set)(rt, spot, key, value).map(|()| Value::NONE),
                    None => (spot.device.get)(rt, spot, key),
                };
            }
        }
        self.finish_in_record(rt, cache, key, value)
    }

    #[cfg_attr(target_pointer_width = "64", inline(never))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(always))]
    fn finish_in_record(
        &self,
        rt: Rt<'r>,
        cache: Option<&AttrCache<'r>>,
        key: Key<'_, 'r>,
        value: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        let quickly = |word: &Word, offset: usize| match value {
            Some(value) => word.set_any(self.object, offset, value).then_some(Value::NONE),
            None => word.get_any(self.object, offset),
        };
        let (start, field) = (
            self.object.position().add(self.offset),
            match (cache, key) {
                (Some(cache), Key::Name(name)) => cache.learn_field(rt, self.class, name, value.is_some()),
                _ => None,
            },
        );
        let member = match (&field, key) {
            (Some(field), _) if FAST_PATHS && !field.is_text => match quickly(&field.word, self.offset) {
                Some(result) => return Ok(result),
                None => field.member(rt, start, self.class)?,
            },
            (None, Key::Index(index))
                if FAST_PATHS
                    && let Some((info, offset)) = learn_element(rt, self.class, index)
                    && let Some(class) = &info.proto =>
            {
                if let Some(result) = quickly(&info.element, self.offset.wrapping_add(offset)) {
                    return Ok(result);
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
