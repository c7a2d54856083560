//! What one place in a program remembers about an attribute, so that it need not look it up again.

mod learn;
#[cfg(feature = "values")]
mod members;
#[cfg(feature = "values")]
mod memo;

#[cfg(feature = "values")]
use crate::ctypes::FAST_PATHS;
use crate::object::{Brand, Places, QUICK, Wrapper, flag};
use crate::{Dict, Field, Property, Result, Rt, Str, Value};
use core::borrow::Borrow;
use core::cell::Cell;
use core::marker::PhantomData;
use core::mem::{ManuallyDrop, MaybeUninit};
#[cfg(feature = "values")]
pub(crate) use memo::Memo;

const WIDE: bool = cfg!(target_pointer_width = "64");

/// What a cache has found out. The kinds that are most used have a bit each, so that they are tested in order of
/// merit, and not through a table.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
enum Found {
    /// Nothing that saves time.
    Nothing,
    /// The instance's dictionary is at `offset`, and decides. It last had the key at position `value`.
    Entry,
    /// `value` is a method, unless the instance's dictionary hides it. That is at `offset`; zero means that there is
    /// none, and one that its offset is unknown.
    Method,
    /// Likewise for a class attribute that is no descriptor.
    Constant,
    /// Likewise, but `value` is the address of the attribute, which is a class variable.
    #[cfg(target_pointer_width = "64")]
    Variable,
    /// Likewise, but `value` is a `staticmethod` or a `classmethod`.
    Wrapped,
    /// `value` is what the class gives when it is asked itself. This says nothing about its instances.
    OfClass,
    /// Likewise, but `value` is the address of a class variable.
    VariableOfClass,
    /// `value` is a data descriptor.
    Descriptor,
    /// The cache holds a [`Memo`], and says nothing about any class.
    #[cfg(feature = "values")]
    Memo,
    /// For getting only: a `Member` that [`CField::is_nested_in`](crate::ctypes::CField::is_nested_in) the class.
    #[cfg(feature = "values")]
    Nested,
    /// `value` is a `CField` that lies inside the instance, which holds `CData`.
    #[cfg(feature = "values")]
    Member = 0x10,
    /// A `Member` that is unsigned, in a unit of 32 bits.
    #[cfg(feature = "values")]
    Unsigned = 0x30,
    /// A slot, at `offset` in the instance.
    Slot = 0x40,
    /// The instance's inline place number `offset` decides, or if it has spilled, its dictionary, as for `Entry`.
    Inline = 0x80,
}

impl Found {
    /// Whether it has the highest bit of `kind`.
    #[inline(always)]
    fn is(self, kind: Found) -> bool {
        self as u8 & 1 << (kind as u8).ilog2() != 0
    }
}

/// The cache of one attribute at one place in a program, guarded by the version tag of the last class seen.
///
/// Use each cache with one name. It keeps no object alive.
///
/// ```
/// # use tintype_core::*;
/// # Runtime::new(&std::alloc::System, Options::default()).unwrap().run(|rt| {
/// let counter = rt.class("Counter").slots(&["count"]).build()?.call(rt, ())?;
/// let (cache, count) = (AttrCache::new(), name!("count"));
/// for turn in 0..1000 {
///     cache.set(rt, &counter, count, &Value::int(turn))?;
/// }
/// assert_eq!(cache.get(rt, &counter, count)?.as_isize(), Some(999));
/// # Ok(()) }).unwrap();
/// ```
pub struct AttrCache<'r> {
    // Invariant: for a heap object whose class has this version tag, `get` and `set` tell the truth, and
    // `value` is alive if they say that it is a class's attribute, or the address of one.
    version: Cell<usize>,
    get: Cell<Found>,
    set: Cell<Found>,
    offset: Cell<u16>,
    /// A value, unless `get` is `Memo`.
    value: Cell<MaybeUninit<Value<'r>>>,
    brand: Brand<'r>,
}

// SAFETY: it owns no reference.
unsafe impl crate::Trace for AttrCache<'_> {
    const HOLDS_VALUES: bool = false;

    fn trace(&self, _: &crate::Tracer) {}
}

impl Default for AttrCache<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'r> AttrCache<'r> {
    /// An empty cache.
    #[inline]
    pub const fn new() -> Self {
        let (get, set, value) =
            (Cell::new(Found::Nothing), Cell::new(Found::Nothing), Cell::new(MaybeUninit::new(Value::UNSET)));
        // No class has the tag 2.
        AttrCache { version: Cell::new(2), get, set, offset: Cell::new(0), value, brand: PhantomData }
    }

    /// Forgets everything, so that the cache can serve another name.
    #[inline]
    pub fn reset(&self) {
        self.version.set(2);
        #[cfg(feature = "values")]
        self.get.set(Found::Nothing);
    }

    /// Whether the cache is about the class of `this`, which is on the heap.
    #[inline(always)]
    fn knows(&self, this: &Value<'r>) -> bool {
        matches!(this.heap_class(), Some(class) if class.version() == self.version.get())
    }

    /// # Safety
    /// The cache knows `this`, and has found what has a field at `offset`.
    #[inline(always)]
    unsafe fn field<'a>(&self, this: &'a Value<'r>) -> &'a Field<'r> {
        // SAFETY: by the invariant, a field is at that offset.
        unsafe { &*this.address().add(usize::from(self.offset.get())).cast() }
    }

    /// # Safety
    /// The cache knows some object and holds no memo, and no other code runs during the borrow.
    #[inline(always)]
    unsafe fn value(&self) -> &Value<'r> {
        // SAFETY: by the contract.
        unsafe { &*self.value.as_ptr().cast() }
    }

    #[inline(always)]
    fn hold(&self, value: ManuallyDrop<Value<'r>>) {
        self.value.set(MaybeUninit::new(ManuallyDrop::into_inner(value)));
    }

    /// # Safety
    /// As for `value`, and the cache has found a variable.
    #[inline(always)]
    unsafe fn variable(&self) -> Value<'r> {
        // SAFETY: by the contract.
        unsafe { (*core::ptr::with_exposed_provenance::<Value>(self.value().address().addr())).duplicate() }
    }

    /// The value of `name` in the instance's dictionary.
    ///
    /// # Safety
    /// The cache knows `this` and has `found` that, and no other code runs during the borrow.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    unsafe fn entry(&self, found: Found, this: &Value<'r>, name: &Str<'r>) -> Option<*mut Value<'r>> {
        // SAFETY: by the contract; no heap object but a `dict` is ever stored in that field.
        let (dict, hint) = unsafe {
            let field = match found {
                Found::Entry => self.field(this),
                Found::Inline if QUICK => Places::assume(this).dict(),
                _ => return None,
            };
            let dict = field.peek().filter(|dict| dict.is_counted())?;
            (dict.assume_payload::<Dict>(), self.value().address().addr())
        };
        match dict.place(hint, Some(name)) {
            None => self.find_entry(dict, name),
            found => found,
        }
    }

    #[inline(never)]
    fn find_entry(&self, dict: &Dict<'r>, name: &Str<'r>) -> Option<*mut Value<'r>> {
        let position = dict.find_str(name)?;
        self.hold(ManuallyDrop::new(Value::word(position)));
        dict.place(position, None)
    }

    /// The attribute, if the cache knows it to be in the instance itself: a slot, an inline attribute, or an integer
    /// field in RAM (on a 32-bit target, only the commonest kind). It is the fewest instructions, inlined.
    #[inline(always)]
    pub fn try_load(&self, this: &Value<'r>) -> Option<Value<'r>> {
        if !self.knows(this) {
            return None;
        }
        let found = self.get.get();
        // SAFETY: the cache knows `this`, and no other code runs.
        unsafe {
            #[cfg(feature = "values")]
            if FAST_PATHS && !WIDE && found.is(Found::Unsigned) {
                return self.load_unsigned(this.assume_payload(), 0);
            }
            let field = if QUICK && found.is(Found::Inline) {
                Places::assume(this).field(self.offset.get().into())?
            } else if found.is(Found::Slot) {
                self.field(this)
            } else {
                #[cfg(feature = "values")]
                if FAST_PATHS && WIDE && found.is(Found::Member) {
                    return self.member().word.get(this.assume_payload(), 0);
                }
                return None;
            };
            Some(field.peek()?.duplicate())
        }
    }

    /// Stores such an attribute, and says whether it did.
    #[inline(always)]
    pub fn try_store(&self, this: &Value<'r>, value: &Value<'r>) -> bool {
        if !self.knows(this) {
            return false;
        }
        let found = self.set.get();
        // SAFETY: the cache knows `this`, and no other code runs until the old value is dropped.
        let field = unsafe {
            #[cfg(feature = "values")]
            if FAST_PATHS && !WIDE && found.is(Found::Unsigned) {
                return self.store_unsigned(this.assume_payload(), 0, value);
            }
            if QUICK && found.is(Found::Inline) {
                let (places, place) = (Places::assume(this), usize::from(self.offset.get()));
                match places.field(place) {
                    Some(field) if field.peek().is_some() => field,
                    // To fill a gap would upset the order.
                    Some(_) => return false,
                    None if let Some(field) = places.next(place) => field,
                    None => return false,
                }
            } else if found.is(Found::Slot) {
                self.field(this)
            } else {
                #[cfg(feature = "values")]
                if FAST_PATHS && WIDE && found.is(Found::Member) {
                    return self.member().word.set(this.assume_payload(), 0, value);
                }
                return false;
            }
        };
        field.set_inline(value.duplicate());
        true
    }

    /// The attribute, if the cache can give it without calling anything. It is a few instructions, inlined.
    #[inline(always)]
    pub fn try_get(&self, this: &Value<'r>, name: &impl Borrow<Str<'r>>) -> Option<Value<'r>> {
        if let Some(value) = self.try_load(this) {
            return Some(value);
        } else if !self.knows(this) {
            return None;
        }
        // SAFETY: the cache knows `this`, and no other code runs.
        Some(unsafe { &*self.entry(self.get.get(), this, name.borrow())? }.duplicate())
    }

    /// Stores the attribute if the cache can without calling anything, and says whether it did. It is a few
    /// instructions, inlined.
    #[inline(always)]
    pub fn try_set(&self, this: &Value<'r>, name: &impl Borrow<Str<'r>>, value: &Value<'r>) -> bool {
        if self.try_store(this, value) {
            return true;
        } else if !self.knows(this) {
            return false;
        }
        // SAFETY: the cache knows `this`, and no other code runs until the old value is dropped.
        unsafe {
            let Some(place) = self.entry(self.set.get(), this, name.borrow()) else { return false };
            place.replace(value.duplicate()).discard();
        }
        true
    }

    /// `this.name`.
    #[inline(always)]
    pub fn get(&self, rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>) -> Result<Value<'r>> {
        match self.try_get(this, name) {
            Some(value) => Ok(value),
            None => self.get_slowly(rt, this, name),
        }
    }

    /// `this.name`, for when [`try_get`](Self::try_get) or [`try_load`](Self::try_load) has failed.
    #[inline(never)]
    pub fn get_slowly(&self, rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>) -> Result<Value<'r>> {
        if WIDE
            && let Some(class) = this.as_type()
            && self.learn_class(rt, class, name)
        {
            // SAFETY: the cache knows the class, and no other code runs.
            let attribute = unsafe {
                if self.get.get() == Found::OfClass { self.value().duplicate() } else { self.variable() }
            };
            return if attribute.is_native() || attribute.class().has(flag::GET) {
                rt.bind(attribute, None, class)
            } else {
                Ok(attribute)
            };
        }
        if self.learn(rt, this, name) {
            // SAFETY: the cache knows the class of `this`, and no other code runs.
            unsafe {
                match self.get.get() {
                    Found::Constant if !self.is_hidden(this, name) => return Ok(self.value().duplicate()),
                    #[cfg(target_pointer_width = "64")]
                    Found::Variable if !self.is_hidden(this, name) => return Ok(self.variable()),
                    Found::Descriptor if WIDE => return rt.get_through(self.value().duplicate(), this, name),
                    // A place that sees many classes comes here at each change.
                    _ if let Some(value) = self.try_get(this, name) => return Ok(value),
                    _ => {}
                }
            }
        }
        #[cfg(feature = "values")]
        if !this.class().has(flag::GETATTR)
            && self.has_member(this.class(), &self.get)
            && let Some(field) = self.learn_field(rt, this.class(), name, false)
        {
            return field.get(rt, this);
        }
        rt.getattr(this, name)
    }

    /// `this.name = value`.
    #[inline(always)]
    pub fn set(&self, rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>, value: &Value<'r>) -> Result<()> {
        if self.try_set(this, name, value) { Ok(()) } else { self.set_slowly(rt, this, name, value) }
    }

    /// `this.name = value`, for when [`try_set`](Self::try_set) or [`try_store`](Self::try_store) has failed.
    #[inline(never)]
    pub fn set_slowly(&self, rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>, value: &Value<'r>) -> Result<()> {
        if self.learn(rt, this, name) && self.try_set(this, name, value) {
            return Ok(());
        }
        if WIDE && let Some(class) = this.as_type().filter(|class| class.metaclass().is(&crate::TYPE)) {
            return class.assign_attribute(rt, this, name, Some(value));
        }
        #[cfg(feature = "values")]
        if self.has_member(this.class(), &self.set)
            && let Some(field) = self.learn_field(rt, this.class(), name, true)
        {
            return field.set(rt, this, value);
        }
        rt.setattr(this, name, value)
    }

    /// The function that `this.name(…)` calls with `this` before its arguments, if it is as simple as that.
    /// [`Rt::invoke`] can call it.
    #[inline(always)]
    pub fn method(&self, rt: Rt<'r>, this: &Value<'r>, name: &impl Borrow<Str<'r>>) -> Option<Value<'r>> {
        match self.try_method(this) {
            None => self.method_slowly(rt, this, name.borrow()),
            found => found,
        }
    }

    /// What [`method`](Self::method) gives, if the cache can tell at once. It is a few instructions, inlined.
    #[inline(always)]
    pub fn try_method(&self, this: &Value<'r>) -> Option<Value<'r>> {
        // SAFETY: the cache knows `this`, and no other code runs.
        unsafe {
            if QUICK && self.knows(this) && self.get.get() == Found::Method && self.lacks_dict(this) {
                Some(self.value().duplicate())
            } else {
                None
            }
        }
    }

    #[inline(never)]
    fn method_slowly(&self, rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>) -> Option<Value<'r>> {
        // SAFETY: the cache knows the class of `this`, and no other code runs.
        unsafe {
            (self.learn(rt, this, name) && self.get.get() == Found::Method && !self.is_hidden(this, name))
                .then(|| self.value().duplicate())
        }
    }

    /// What `this.name(…)` comes down to, if it is a static method, a class method, or a function taken from its class:
    /// a function for [`Rt::invoke`] and its receiver, or else [`Value::UNSET`] and what to call. It makes no bound
    /// method. On a 32-bit target it always declines.
    #[inline(always)]
    pub fn method_of_class(&self, rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>) -> Option<[Value<'r>; 2]> {
        // SAFETY: in each case the cache knows the class and holds its attribute, and no other code runs.
        let (class, attribute) = unsafe {
            match this.as_type() {
                Some(class) if self.learn_class(rt, class, name) && self.get.get() == Found::OfClass => {
                    (class, self.value())
                }
                None if WIDE
                    && this.class().version() == self.version.get()
                    && self.get.get() == Found::Wrapped
                    && !self.is_hidden(this, name) =>
                {
                    (this.class(), self.value())
                }
                _ => return None,
            }
        };
        let binds = |function: &Value<'r>| function.class().has(flag::BINDS) && !function.class().is_heap();
        match Wrapper::open(attribute) {
            Some((function, false)) => Some([Value::UNSET, function]),
            Some((function, true)) => {
                (binds(&function) && !function.is_native()).then(|| [function, class.to_value(rt)])
            }
            None => {
                (binds(attribute) && !attribute.is_native()).then(|| [Value::UNSET, attribute.duplicate()])
            }
        }
    }

    /// Whether the instance is known to have no dictionary.
    ///
    /// # Safety
    /// The cache knows `this`, and has found `Method`, `Constant`, `Variable` or `Wrapped`.
    #[inline(always)]
    unsafe fn lacks_dict(&self, this: &Value<'r>) -> bool {
        // SAFETY: by the contract.
        self.offset.get() == 0 || self.offset.get() != 1 && unsafe { self.field(this).peek() }.is_none()
    }

    /// Whether the instance's dictionary hides what the class has. An inline attribute cannot, or the cache would
    /// have found `Inline`.
    ///
    /// # Safety
    /// As for `lacks_dict`, but `this` need not be on the heap.
    #[inline(always)]
    unsafe fn is_hidden(&self, this: &Value<'r>, name: &Str<'r>) -> bool {
        // SAFETY: by the contract.
        !(WIDE && this.is_counted() && unsafe { self.lacks_dict(this) }) && this.shadows(name)
    }

    /// The function that `this.name` calls with `this`, if it is a plain `property`.
    #[inline(always)]
    pub fn property_getter(
        &self,
        rt: Rt<'r>,
        this: &Value<'r>,
        name: &impl Borrow<Str<'r>>,
    ) -> Option<Value<'r>> {
        let known = QUICK && self.knows(this) || self.learn(rt, this, name.borrow());
        // SAFETY: the cache knows the class of `this`.
        if known { unsafe { self.getter() } } else { None }
    }

    /// What [`property_getter`](Self::property_getter) gives, if the cache can tell at once.
    #[inline(always)]
    pub fn try_property_getter(&self, this: &Value<'r>) -> Option<Value<'r>> {
        // SAFETY: the cache knows `this`.
        if self.knows(this) { unsafe { self.getter() } } else { None }
    }

    /// The function that `this.name = value` calls, if the cache knows it to be a plain `property`.
    #[inline(always)]
    pub fn try_property_setter(&self, this: &Value<'r>) -> Option<Value<'r>> {
        if !self.knows(this) || self.set.get() != Found::Descriptor {
            return None;
        }
        // SAFETY: the cache knows `this`, and no other code runs.
        unsafe { self.value() }.downcast_exact::<Property>()?.set_function()
    }

    /// # Safety
    /// The cache knows a live class.
    #[inline(always)]
    unsafe fn getter(&self) -> Option<Value<'r>> {
        if self.get.get() != Found::Descriptor {
            return None;
        }
        // SAFETY: by the contract, and no other code runs.
        unsafe { self.value() }.downcast_exact::<Property>()?.get_function()
    }
}
