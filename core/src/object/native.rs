//! Rust values as the payloads of objects.

use super::class::{StaticType, Type};
use super::header::{Header, Layout, Object, TRACKED, constant_header};
use super::raise::{Raised, Result};
use super::runtime::Rt;
use super::storage::Str;
use super::trace::Trace;
use super::value::{Value, tag};
use core::marker::PhantomData;
use core::mem::ManuallyDrop;
use core::ops::Deref;

/// A Rust type that can be the payload of an object. Use `#[derive(Native)]`.
///
/// # Safety
/// `LAYOUT` points to a static that holds `Layout::of::<Self>()` and serves no other type, and `OPAQUE` to
/// a static type with that layout. `'r` is the only lifetime in `Self`.
pub unsafe trait Native<'r>: Trace + Sized {
    /// What the object holds any number of after the payload, as `#[native(items = T)]` says; else `()`.
    type Item: Trace + Default;
    #[doc(hidden)]
    const LAYOUT: *const Layout;
    #[doc(hidden)]
    const OPAQUE: *const StaticType;
}

/// A payload that has a Python class. `#[class]` implements it.
///
/// # Safety
/// `CLASS` points to a static type whose layout is `Self::LAYOUT`.
pub unsafe trait Class<'r>: Native<'r> {
    #[doc(hidden)]
    const CLASS: *const StaticType;

    /// The class.
    #[inline(always)]
    fn class() -> &'r Type<'r> {
        // SAFETY: by the trait's contract.
        unsafe { Type::at(Self::CLASS) }
    }
}

/// A [`Value`] that is known to hold a `T`: a native payload, a [`Type`] or a [`Str`].
#[repr(transparent)]
pub struct Obj<'r, T>(Value<'r>, PhantomData<*const T>);

impl<'r, T> Obj<'r, T> {
    /// # Safety
    /// The value holds a `T`.
    #[inline(always)]
    pub(super) unsafe fn assume(value: Value<'r>) -> Self {
        Obj(value, PhantomData)
    }

    /// # Safety
    /// The value holds a `T`.
    #[inline(always)]
    pub(super) unsafe fn assume_ref<'a>(value: &'a Value<'r>) -> &'a Self {
        // SAFETY: `Obj` is transparent.
        unsafe { &*core::ptr::from_ref(value).cast() }
    }

    /// The handle as a plain value.
    #[inline(always)]
    pub fn as_value(&self) -> &Value<'r> {
        &self.0
    }
}

impl<'r, T: Native<'r>> Obj<'r, T> {
    /// The items that follow the payload.
    #[inline(always)]
    pub fn items(&self) -> &[T::Item] {
        // SAFETY: the object has `T`'s layout, and only `Fresh` lends its items mutably.
        unsafe { &*Object::at(self.0.payload()).items::<T>() }
    }
}

impl<'r, T: Native<'r>> Deref for Obj<'r, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the object has `T`'s layout, and this handle keeps it alive.
        unsafe { Object::at(self.0.payload()).payload() }
    }
}

impl<'r> Deref for Obj<'r, Type<'r>> {
    type Target = Type<'r>;

    #[inline(always)]
    fn deref(&self) -> &Type<'r> {
        // SAFETY: the value is a type, and this handle keeps it alive.
        unsafe { Type::at(self.0.payload()) }
    }
}

impl<'r> Deref for Obj<'r, Str<'r>> {
    type Target = Str<'r>;

    #[inline(always)]
    fn deref(&self) -> &Str<'r> {
        // SAFETY: the value is a string.
        unsafe { Str::assume_within(&self.0) }
    }
}

impl<'r> core::borrow::Borrow<Str<'r>> for Obj<'r, Str<'r>> {
    #[inline(always)]
    fn borrow(&self) -> &Str<'r> {
        // SAFETY: the value is a string.
        if super::QUICK { unsafe { Str::assume_within_inline(&self.0) } } else { self }
    }
}

impl<T> Clone for Obj<'_, T> {
    #[inline]
    fn clone(&self) -> Self {
        Obj(self.0.clone(), PhantomData)
    }
}

impl<T> core::fmt::Debug for Obj<'_, T> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.0.fmt(f)
    }
}

impl<'r, T> From<Obj<'r, T>> for Value<'r> {
    #[inline(always)]
    fn from(handle: Obj<'r, T>) -> Self {
        handle.0
    }
}

impl<'r> Value<'r> {
    /// As [`downcast`](Self::downcast), for an owned value, which comes back if it holds something else.
    #[inline]
    pub fn into_obj<T: Native<'r>>(self) -> Result<Obj<'r, T>, Self> {
        // SAFETY: the downcast has checked it.
        if self.downcast::<T>().is_some() { Ok(unsafe { Obj::assume(self) }) } else { Err(self) }
    }

    /// As [`as_type`](Self::as_type), for an owned value, which comes back if it is something else.
    #[inline]
    pub fn into_type(self) -> Result<Obj<'r, Type<'r>>, Self> {
        // SAFETY: `as_type` has checked it.
        if self.as_type().is_some() { Ok(unsafe { Obj::assume(self) }) } else { Err(self) }
    }

    /// As [`as_str`](Self::as_str), for an owned value, which comes back if it is something else.
    #[inline]
    pub fn into_str(self) -> Result<Obj<'r, Str<'r>>, Self> {
        // SAFETY: `as_str` has checked it.
        if self.as_str().is_some() { Ok(unsafe { Obj::assume(self) }) } else { Err(self) }
    }
}

/// A new object that nothing else can see yet, so its payload and items can be changed.
pub struct Fresh<'r, T>(Obj<'r, T>);

impl<'r, T: Native<'r>> Fresh<'r, T> {
    /// The payload and the items.
    #[inline(always)]
    pub fn parts(&mut self) -> (&mut T, &mut [T::Item]) {
        let address = self.0.0.payload().cast_mut();
        // SAFETY: this is the only handle, and the collector skips an untracked object.
        unsafe {
            (&mut *address.add(Layout::payload_offset::<T>()).cast(), &mut *Object::at(address).items::<T>())
        }
    }

    /// The items.
    #[inline(always)]
    pub fn items_mut(&mut self) -> &mut [T::Item] {
        self.parts().1
    }

    /// Makes the object an ordinary one.
    #[inline(always)]
    pub fn finish(self) -> Obj<'r, T> {
        // SAFETY: the object is on the heap, complete, and has this one reference.
        unsafe {
            let object = Object::at(self.0.0.payload());
            let class = object.class();
            if T::HOLDS_VALUES || T::Item::HOLDS_VALUES || class.is_heap() || class.has_instance_dict() {
                object.set_word(object.word() | TRACKED);
            }
        }
        self.0
    }
}

impl<'r> Rt<'r> {
    /// Makes an object of `T`'s class.
    #[inline]
    pub fn new_object<T: Class<'r>>(self, payload: T) -> Result<Obj<'r, T>> {
        self.new_object_of(T::class(), payload)
    }

    /// Makes an object of `class`, which must be one whose instances hold a `T`, or else raises `TypeError`.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline)]
    pub fn new_object_of<T: Native<'r>>(self, class: &Type<'r>, payload: T) -> Result<Obj<'r, T>> {
        Ok(self.new_with_items(class, payload, 0)?.finish())
    }

    /// Makes an object that has no methods, from a payload that needs no `#[class]`.
    #[inline]
    pub fn new_opaque<T: Native<'r>>(self, payload: T) -> Result<Obj<'r, T>> {
        // SAFETY: by `Native`'s contract.
        self.new_object_of(unsafe { Type::at(T::OPAQUE) }, payload)
    }

    /// Starts an object of `class` with `count` default items.
    #[inline(always)]
    pub fn new_with_items<T: Native<'r>>(
        self,
        class: &Type<'r>,
        payload: T,
        count: usize,
    ) -> Result<Fresh<'r, T>> {
        // SAFETY: the object has `T`'s layout, and is adopted only when complete. Until then it is
        // untracked, so a `Default` that allocates or panics does no harm.
        unsafe {
            // With no drop to prepare for, the payload is built where it goes.
            let payload = ManuallyDrop::new(payload);
            let Some(object) = self.allocate_object(class, &*T::LAYOUT, count) else {
                drop(ManuallyDrop::into_inner(payload));
                return Err(Raised::already());
            };
            object.address().add(Layout::payload_offset::<T>()).cast::<ManuallyDrop<T>>().write(payload);
            let items = object.items::<T>();
            let fill = |index| items.cast::<T::Item>().add(index).write(Default::default());
            // A few words are written faster than `memset` is called.
            if size_of::<usize>() == 8 && size_of::<T::Item>() >= 8 && items.len() <= 4 {
                (0..4).filter(|&index| index < items.len()).for_each(fill);
            } else {
                (0..items.len()).for_each(fill);
            }
            Ok(Fresh(Obj::assume(Value::adopt(self, object))))
        }
    }
}

/// An object in flash: it costs no RAM, is never counted, and serves every runtime.
///
/// ```
/// # use tintype_core::*;
/// #[derive(Native)]
/// struct Pin(u8);
///
/// #[class(PIN)]
/// impl Pin {
///     #[getter]
///     fn number(&self) -> u8 {
///         self.0
///     }
/// }
///
/// static LED: Static<Pin> = Static::new(Pin(13));
///
/// # Runtime::new(&std::alloc::System, Options::default()).unwrap().run(|rt| {
/// assert_eq!(LED.value().get::<u8>(rt, "number")?, 13);
/// # Ok(()) }).unwrap();
/// ```
#[repr(C)]
pub struct Static<T> {
    header: Header,
    payload: T,
}

// SAFETY: the header is never written, and the payload is only shared.
unsafe impl<T: Sync> Sync for Static<T> {}

impl<T: Sync + for<'r> Class<'r>> Static<T> {
    /// Wraps a payload that has no items.
    pub const fn new(payload: T) -> Self {
        assert!(size_of::<<T as Native<'static>>::Item>() == 0, "a constant cannot have items");
        Static { header: constant_header(<T as Class<'static>>::CLASS), payload }
    }

    /// The object.
    #[inline(always)]
    pub const fn value<'r>(&'static self) -> Value<'r> {
        // SAFETY: it is a constant object that lives for ever.
        unsafe { Value::from_raw(tag::OBJECT, core::ptr::from_ref(self).cast()) }
    }
}

impl<T> Deref for Static<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.payload
    }
}
