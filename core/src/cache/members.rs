//! What a [`Cursor`](crate::ctypes::Cursor) asks of a cache. It has a class but no instance.

use super::{AttrCache, Found, WIDE};
use crate::ctypes::{CData, CField, FAST_PATHS};
use crate::{Obj, Rt, Str, Type, Value};
use core::cell::Cell;

pub(super) fn is_member<'r>(rt: Rt<'r>, class: &Type<'r>, attribute: &Value<'r>) -> bool {
    FAST_PATHS && attribute.downcast::<CField>().is_some_and(|field| field.fits(rt, class))
}

impl<'r> AttrCache<'r> {
    /// # Safety
    /// The cache knows a live class and has found `Member` or `Nested`, and no other code runs during the borrow.
    #[inline(always)]
    pub(super) unsafe fn member(&self) -> &CField<'r> {
        // SAFETY: by the contract.
        unsafe { self.value().assume_payload() }
    }

    #[inline(always)]
    pub(super) fn has_member(&self, class: &Type<'r>, found: &Cell<Found>) -> bool {
        FAST_PATHS && class.version() == self.version.get() && found.get().is(Found::Member)
    }

    /// # Safety
    /// As for `member`, and the cache has found `Unsigned`.
    #[inline(always)]
    pub(super) unsafe fn load_unsigned(&self, object: &CData<'r>, offset: usize) -> Option<Value<'r>> {
        // SAFETY: by the contract.
        Some(Value::word(unsafe { self.member().word.get_unsigned_32(object, offset) }? as usize))
    }

    /// # Safety
    /// As for `load_unsigned`.
    #[inline(always)]
    pub(super) unsafe fn store_unsigned(&self, object: &CData<'r>, offset: usize, value: &Value<'r>) -> bool {
        // SAFETY: by the contract.
        matches!(value.low_word(), Some(bits) if unsafe { self.member().word.set_32(object, offset, bits) })
    }

    /// The type and the offset of a field that has members.
    #[inline(always)]
    pub(crate) fn nested_field<'a>(&self, class: &'a Type<'r>) -> Option<(&'a Type<'r>, usize)> {
        if !FAST_PATHS || class.version() != self.version.get() || self.get.get() != Found::Nested {
            return None;
        }
        // SAFETY: the cache has the member, and the class keeps a nested one for as long as it is borrowed.
        let field: &'a CField = unsafe { &*core::ptr::from_ref(self.member()) };
        Some((field.field_type(), field.place().offset))
    }

    #[inline(always)]
    pub(crate) fn get_word(&self, class: &Type<'r>, object: &CData<'r>, offset: usize) -> Option<Value<'r>> {
        if !FAST_PATHS || class.version() != self.version.get() {
            return None;
        }
        // SAFETY: the cache has the member, and no other code runs.
        unsafe {
            match self.get.get() {
                found
                    if !WIDE
                        && found.is(Found::Unsigned)
                        && let Some(value) = self.load_unsigned(object, offset) =>
                {
                    Some(value)
                }
                found if found.is(Found::Member) => self.member().word.get(object, offset),
                _ => None,
            }
        }
    }

    #[inline(always)]
    pub(crate) fn set_word(
        &self,
        class: &Type<'r>,
        object: &CData<'r>,
        offset: usize,
        value: &Value<'r>,
    ) -> bool {
        let found = self.set.get();
        // SAFETY: as in `get_word`.
        FAST_PATHS
            && class.version() == self.version.get()
            && unsafe {
                !WIDE && found.is(Found::Unsigned) && self.store_unsigned(object, offset, value)
                    || found.is(Found::Member) && self.member().word.set(object, offset, value)
            }
    }

    /// The field that getting, or setting, `name` on an instance of `class` goes straight to.
    pub(crate) fn learn_field(
        &self,
        rt: Rt<'r>,
        class: &Type<'r>,
        name: &Str<'r>,
        setting: bool,
    ) -> Option<Obj<'r, CField<'r>>> {
        if class.version() != self.version.get() {
            let attribute = class.lookup(rt, name).filter(|attribute| is_member(rt, class, attribute))?;
            self.remember(rt, class, &attribute, Found::Member, 0);
        }
        let found = if setting { self.set.get() } else { self.get.get() };
        let known = FAST_PATHS
            && class.version() == self.version.get()
            && (found.is(Found::Member) || found == Found::Nested);
        // SAFETY: the cache has the member, and counting a reference runs no other code.
        if known { unsafe { self.value() }.downcast().cloned() } else { None }
    }
}
