//! A mutable reference inside an object.

use super::trace::{Trace, Tracer};
use super::value::Value;
use crate::{Dict, Obj, Result, Rt};
use core::cell::Cell;

/// A cell that holds a value or nothing: a slot, or a mutable member of a native payload.
///
/// The collector empties it to break a cycle.
#[derive(Default)]
#[repr(transparent)]
pub struct Field<'r>(Cell<Option<Value<'r>>>);

impl<'r> Field<'r> {
    /// A field that holds nothing.
    #[inline(always)]
    pub const fn empty() -> Self {
        Field(Cell::new(None))
    }

    /// A field that holds `value`.
    #[inline(always)]
    pub const fn new(value: Value<'r>) -> Self {
        Field(Cell::new(Some(value)))
    }

    /// Borrows the value.
    ///
    /// # Safety
    /// The field is not changed during the borrow. Any call, drop or allocation may change it.
    #[inline(always)]
    pub(crate) unsafe fn peek(&self) -> Option<&Value<'r>> {
        // SAFETY: by the contract.
        unsafe { (*self.0.as_ptr()).as_ref() }
    }

    /// The value, if there is one.
    #[inline]
    pub fn get(&self) -> Option<Value<'r>> {
        // SAFETY: counting a reference changes no field.
        Some(unsafe { self.peek() }?.duplicate())
    }

    /// The value, or `None`.
    #[cfg_attr(target_pointer_width = "64", inline)]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn get_or_none(&self) -> Value<'r> {
        self.get().unwrap_or_default()
    }

    /// The item at `position`, if the field holds a list that has one.
    #[cfg(feature = "values")]
    #[inline(always)]
    pub(crate) fn list_item(&self, position: usize) -> Option<Value<'r>> {
        // SAFETY: counting a reference changes no field.
        unsafe { self.peek() }?.downcast::<crate::List>()?.items.get(position)
    }

    /// Whether the field holds nothing.
    #[inline]
    pub fn is_empty(&self) -> bool {
        // SAFETY: the borrow ends at once.
        unsafe { self.peek() }.is_none()
    }

    /// Stores a value, then drops the old one.
    #[cfg_attr(target_pointer_width = "64", inline)]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn set(&self, value: Value<'r>) {
        drop(self.replace(Some(value)));
    }

    /// [`set`](Self::set), always inlined.
    #[inline(always)]
    pub(crate) fn set_inline(&self, value: Value<'r>) {
        let old = core::mem::ManuallyDrop::new(self.replace(Some(value)));
        if let Some(old) = &*old {
            // SAFETY: the field's reference passes to the copy, and the original is not dropped.
            core::mem::ManuallyDrop::into_inner(unsafe { old.alias() }).discard();
        }
    }

    /// Stores a value or nothing, and returns what was there.
    #[inline(always)]
    pub fn replace(&self, value: Option<Value<'r>>) -> Option<Value<'r>> {
        self.0.replace(value)
    }

    /// Empties the field and returns what was there.
    #[inline]
    pub fn take(&self) -> Option<Value<'r>> {
        self.0.take()
    }

    /// The dictionary in the field, which is made if the field is empty.
    pub(super) fn dict_or_new(&self, rt: Rt<'r>) -> Result<Option<Obj<'r, Dict<'r>>>> {
        if self.is_empty() {
            let dict = rt.new_dict()?;
            // A finalizer may have made one meanwhile.
            if self.is_empty() {
                self.set(dict.into());
            }
        }
        Ok(self.get().and_then(|dict| dict.into_obj().ok()))
    }

    /// Empties the field.
    #[inline(never)]
    pub fn clear(&self) {
        drop(self.take());
    }
}

impl<'r> From<Option<Value<'r>>> for Field<'r> {
    fn from(value: Option<Value<'r>>) -> Self {
        Field(Cell::new(value))
    }
}

// SAFETY: it is a `Cell` of a value.
unsafe impl Trace for Field<'_> {
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    fn trace(&self, tracer: &Tracer) {
        self.0.trace(tracer);
    }
}

impl<'r> Value<'r> {
    /// The object's slots, then its instance dictionary, then the attributes that are inline.
    #[inline]
    pub(crate) fn fields(&self) -> &[Field<'r>] {
        // SAFETY: the object is on the heap, and this value keeps it alive.
        self.heap_object().map_or(&[], |object| unsafe { object.fields() })
    }

    /// The field that holds the instance dictionary, if the class gives its instances one.
    #[inline]
    pub(crate) fn dict_field(&self) -> Option<&Field<'r>> {
        let class = self.heap_class().filter(|class| class.has_instance_dict())?;
        self.fields().get(class.field_count().wrapping_sub(1))
    }
}
