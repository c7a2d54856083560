//! What one place in a program remembers about an attribute, so that it need not look it up again.

use crate::object::{Brand, MemberDescriptor, QUICK, flag};
use crate::{Dict, Field, Property, Result, Rt, Str, Value};
#[cfg(feature = "values")]
use crate::{
    Obj, Type,
    ctypes::{CData, CField, FAST_PATHS},
};
use core::borrow::Borrow;
use core::cell::Cell;
use core::marker::PhantomData;
use core::mem::ManuallyDrop;

/// What a cache has found out.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
enum Found {
    /// Nothing that saves time.
    Nothing,
    /// A slot, at `offset` in the instance.
    Slot,
    /// The instance's dictionary is at `offset`, and decides. It last had the key `value` at `position`.
    Entry,
    /// `value` is a method, unless the instance's dictionary hides it. That is at `offset`, if this is not zero.
    Method,
    /// `value` is a class attribute that is no descriptor, unless the instance's dictionary hides it.
    Constant,
    /// `value` is what the class gives when it is asked itself. This says nothing about its instances.
    OfClass,
    /// `value` is a data descriptor.
    Descriptor,
    /// `value` is a `CField` that lies inside the instance, which holds `CData`.
    #[cfg(feature = "values")]
    Member,
    /// For getting only: a `Member` that [`CField::is_nested_in`] the class.
    #[cfg(feature = "values")]
    Nested,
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
    // `value` is alive if they say that it is a class's attribute.
    version: Cell<usize>,
    get: Cell<Found>,
    set: Cell<Found>,
    offset: Cell<u16>,
    value: Cell<ManuallyDrop<Value<'r>>>,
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
        let (get, set, value) = (
            Cell::new(Found::Nothing),
            Cell::new(Found::Nothing),
            Cell::new(ManuallyDrop::new(Value::UNSET)),
        );
        // No class has the tag 2.
        AttrCache { version: Cell::new(2), get, set, offset: Cell::new(0), value, brand: PhantomData }
    }

    /// Forgets everything, so that the cache can serve another name.
    #[inline]
    pub fn reset(&self) {
        self.version.set(2);
    }

    /// Whether the cache is about the class of `this`, which is on the heap.
    #[inline(always)]
    fn knows(&self, this: &Value<'r>) -> bool {
        matches!(this.heap_class(), Some(class) if class.version() == self.version.get())
    }

    /// # Safety
    /// The cache knows `this`, and has found `Slot`, `Entry`, or `Method` with an offset.
    #[inline(always)]
    unsafe fn field<'a>(&self, this: &'a Value<'r>) -> &'a Field<'r> {
        // SAFETY: by the invariant, a field is at that offset.
        unsafe { &*this.address().add(usize::from(self.offset.get())).cast() }
    }

    /// # Safety
    /// The cache knows some object, and no other code runs during the borrow.
    #[inline(always)]
    unsafe fn value(&self) -> &Value<'r> {
        // SAFETY: by the contract.
        unsafe { &*self.value.as_ptr() }
    }

    /// The value of `name` in the instance's dictionary.
    ///
    /// # Safety
    /// The cache knows `this` and has found `Entry`, and no other code runs during the borrow.
    #[inline(always)]
    unsafe fn entry(&self, this: &Value<'r>, name: &Str<'r>) -> Option<*mut Value<'r>> {
        // SAFETY: by the contract; no heap object but a `dict` is ever stored in that field.
        let (dict, hint) = unsafe {
            let dict = self.field(this).peek()?;
            if !dict.is_counted() {
                return None;
            }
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
        self.value.set(ManuallyDrop::new(Value::word(position)));
        dict.place(position, None)
    }

    /// The attribute, if the cache can give it without calling anything. It is a few instructions, inlined.
    #[inline(always)]
    pub fn try_get(&self, this: &Value<'r>, name: &impl Borrow<Str<'r>>) -> Option<Value<'r>> {
        if !self.knows(this) {
            return None;
        }
        // SAFETY: the cache knows `this`, and no other code runs.
        unsafe {
            if self.get.get() == Found::Slot {
                Some(self.field(this).peek()?.duplicate())
            } else if self.get.get() == Found::Entry {
                Some((*self.entry(this, name.borrow())?).duplicate())
            } else {
                #[cfg(feature = "values")]
                if FAST_PATHS && self.get.get() == Found::Member {
                    return self.member().word.get(this.assume_payload(), 0);
                }
                None
            }
        }
    }

    /// Stores the attribute if the cache can without calling anything, and says whether it did. It is a few
    /// instructions, inlined.
    #[inline(always)]
    pub fn try_set(&self, this: &Value<'r>, name: &impl Borrow<Str<'r>>, value: &Value<'r>) -> bool {
        if !self.knows(this) {
            return false;
        }
        // SAFETY: the cache knows `this`, and no other code runs until the old value is dropped.
        let old = unsafe {
            if self.set.get() == Found::Slot {
                self.field(this).replace(Some(value.duplicate()))
            } else if self.set.get() == Found::Entry
                && let Some(place) = self.entry(this, name.borrow())
            {
                Some(place.replace(value.duplicate()))
            } else {
                #[cfg(feature = "values")]
                if FAST_PATHS && self.set.get() == Found::Member {
                    return self.member().word.set(this.assume_payload(), 0, value);
                }
                return false;
            }
        };
        if let Some(old) = old {
            old.discard();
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

    /// `this.name`, for when [`try_get`](Self::try_get) has failed.
    #[inline(never)]
    pub fn get_slowly(&self, rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>) -> Result<Value<'r>> {
        if cfg!(target_pointer_width = "64")
            && let Some(class) = this.as_type()
            && self.learn_class(rt, class, name)
        {
            // SAFETY: the cache knows the class, and no other code runs.
            let attribute = unsafe { self.value() }.duplicate();
            return if attribute.is_native() || attribute.class().has(flag::GET) {
                rt.bind(attribute, None, class)
            } else {
                Ok(attribute)
            };
        }
        match self.class_attribute(rt, this, name, Found::Constant) {
            Some(value) => Ok(value),
            // A place that sees many classes comes here at each change.
            None if cfg!(target_pointer_width = "64")
                && let Some(value) = self.try_get(this, name) =>
            {
                Ok(value)
            }
            #[cfg(feature = "values")]
            None if !this.class().has(flag::GETATTR)
                && self.has_member(this.class(), &self.get)
                && let Some(field) = self.learn_field(rt, this.class(), name, false) =>
            {
                field.get(rt, this)
            }
            None => rt.getattr(this, name),
        }
    }

    /// `this.name = value`.
    #[inline(always)]
    pub fn set(&self, rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>, value: &Value<'r>) -> Result<()> {
        if self.try_set(this, name, value) { Ok(()) } else { self.set_slowly(rt, this, name, value) }
    }

    /// `this.name = value`, for when [`try_set`](Self::try_set) has failed.
    #[inline(never)]
    pub fn set_slowly(&self, rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>, value: &Value<'r>) -> Result<()> {
        if self.learn(rt, this, name)
            && self.set.get() == Found::Entry
            && let Some(dict) = this.instance_dict(rt)?
        {
            return dict.insert_str(rt, name, value);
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
        if QUICK && self.knows(this) && self.get.get() == Found::Method {
            // SAFETY: the cache knows `this`, and no other code runs.
            unsafe {
                if self.offset.get() != 0 && self.field(this).peek().is_none() {
                    return Some(self.value().duplicate());
                }
            }
        }
        self.class_attribute(rt, this, name.borrow(), Found::Method)
    }

    /// The function that `this.name` calls with `this`, if it is a plain `property`.
    #[inline]
    pub fn property_getter(
        &self,
        rt: Rt<'r>,
        this: &Value<'r>,
        name: &impl Borrow<Str<'r>>,
    ) -> Option<Value<'r>> {
        if !(QUICK && self.knows(this) || self.learn(rt, this, name.borrow()))
            || self.get.get() != Found::Descriptor
        {
            return None;
        }
        // SAFETY: the cache knows `this`, and no other code runs.
        unsafe { self.value() }.downcast_exact::<Property>()?.get_function()
    }

    #[inline(always)]
    fn class_attribute(
        &self,
        rt: Rt<'r>,
        this: &Value<'r>,
        name: &Str<'r>,
        kind: Found,
    ) -> Option<Value<'r>> {
        let known = self.learn(rt, this, name) && self.get.get() == kind;
        // SAFETY: the cache knows the class of `this`, and no other code runs.
        (known && (kind == Found::Descriptor || !this.shadows(name)))
            .then(|| unsafe { self.value() }.duplicate())
    }

    /// Makes the cache hold an attribute of `class` itself, if its metaclass has no say, and says whether it does.
    #[inline(always)]
    fn learn_class(&self, rt: Rt<'r>, class: &crate::Type<'r>, name: &Str<'r>) -> bool {
        if class.version() == self.version.get() && self.get.get() == Found::OfClass {
            return true;
        }
        if !class.is_heap()
            || !class.metaclass().is(&crate::TYPE)
            || class.metaclass().lookup(rt, name).is_some()
        {
            return false;
        }
        let known = class
            .lookup(rt, name)
            .is_some_and(|attribute| self.remember(rt, class, &attribute, Found::Nothing, 0));
        if known {
            self.get.set(Found::OfClass);
        }
        known
    }

    /// Makes the cache know the class of `this`, and says whether it does.
    #[inline(always)]
    fn learn(&self, rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>) -> bool {
        this.class().version() == self.version.get() || self.fill(rt, this, name)
    }

    #[inline(never)]
    fn fill(&self, rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>) -> bool {
        // A place that sees many classes finds what it worked out before in the runtime's lookup cache.
        // SAFETY: no other code runs. A note is made only here, for this version tag, which guards the alias.
        #[cfg(target_pointer_width = "64")]
        unsafe {
            type Note = (Found, Found, u16);
            let class = this.class();
            if let Some((attribute, note)) = class.noted(rt, name).filter(|(_, note)| note.get() != 0) {
                let (get, set, offset) = core::mem::transmute::<u32, Note>(note.get());
                self.get.set(get);
                self.set.set(set);
                self.offset.set(offset);
                self.value.set(attribute.alias());
                self.version.set(class.version());
                return true;
            }
            let known = self.work_out(rt, this, name);
            if let Some((_, note)) = class.noted(rt, name).filter(|_| known) {
                note.set(core::mem::transmute::<Note, u32>((
                    self.get.get(),
                    self.set.get(),
                    self.offset.get(),
                )));
            }
            known
        }
        #[cfg(not(target_pointer_width = "64"))]
        self.work_out(rt, this, name)
    }

    #[cfg_attr(target_pointer_width = "64", inline(never))]
    fn work_out(&self, rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>) -> bool {
        let class = this.class();
        let attribute = class.lookup(rt, name).unwrap_or(Value::UNSET);
        let kind = attribute.class();
        let offset_of = |field: Option<&Field>| {
            u16::try_from(
                core::ptr::from_ref(field.filter(|_| class.item_size() == 0)?).addr() - this.address().addr(),
            )
            .ok()
        };
        let slot = attribute.downcast::<MemberDescriptor>().and_then(|member| offset_of(member.field(this)));
        let (found, offset) = match (slot, offset_of(this.dict_field())) {
            (Some(offset), _) => (Found::Slot, offset),
            #[cfg(feature = "values")]
            _ if is_member(rt, class, &attribute) => (Found::Member, 0),
            _ if attribute.is_data_descriptor() => (Found::Descriptor, 0),
            (_, dict) if attribute.binds_as_method() => {
                (Found::Method, if QUICK { dict.unwrap_or(0) } else { 0 })
            }
            _ if kind.has(flag::SET | flag::HEAP) => (Found::Nothing, 0),
            (_, Some(offset)) if attribute.is_unset() || this.shadows(name) => (Found::Entry, offset),
            _ if attribute.is_unset() || kind.has(flag::GET) || attribute.is_native() => (Found::Nothing, 0),
            _ => (Found::Constant, 0),
        };
        // An attribute's own class can change too, if it is on the heap, and no tag here guards that.
        let found = if kind.is_heap() { Found::Nothing } else { found };
        self.remember(rt, class, &attribute, found, offset)
    }

    fn remember(
        &self,
        rt: Rt<'r>,
        class: &crate::Type<'r>,
        attribute: &Value<'r>,
        found: Found,
        offset: u16,
    ) -> bool {
        self.get.set(if class.has(flag::GETATTRIBUTE) { Found::Nothing } else { found });
        self.set.set(if class.has(flag::SETATTR) { Found::Nothing } else { found });
        #[cfg(feature = "values")]
        if FAST_PATHS
            && self.get.get() == Found::Member
            && attribute.downcast::<CField>().is_some_and(|field| field.is_nested_in(class))
        {
            self.get.set(Found::Nested);
        }
        self.offset.set(offset);
        // SAFETY: the version tag guards the alias.
        self.value.set(unsafe { attribute.alias() });
        let version = class.version_tag(rt);
        self.version.set(if version == 0 { 2 } else { version });
        version != 0
    }
}

#[cfg(feature = "values")]
fn is_member<'r>(rt: Rt<'r>, class: &Type<'r>, attribute: &Value<'r>) -> bool {
    FAST_PATHS && attribute.downcast::<CField>().is_some_and(|field| field.fits(rt, class))
}

/// What a [`Cursor`](crate::ctypes::Cursor) asks, which has a class but no instance.
#[cfg(feature = "values")]
impl<'r> AttrCache<'r> {
    /// # Safety
    /// The cache knows a live class and has found `Member` or `Nested`, and no other code runs during the borrow.
    #[inline(always)]
    unsafe fn member(&self) -> &CField<'r> {
        // SAFETY: by the contract.
        unsafe { self.value().assume_payload() }
    }

    #[inline(always)]
    fn has_member(&self, class: &Type<'r>, found: &Cell<Found>) -> bool {
        FAST_PATHS && class.version() == self.version.get() && found.get() == Found::Member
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
        if self.has_member(class, &self.get) {
            // SAFETY: the cache has the member, and no other code runs.
            unsafe { self.member() }.word.get(object, offset)
        } else {
            None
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
        // SAFETY: as in `get_word`.
        self.has_member(class, &self.set) && unsafe { self.member() }.word.set(object, offset, value)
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
            && matches!(found, Found::Member | Found::Nested);
        // SAFETY: the cache has the member, and counting a reference runs no other code.
        if known { unsafe { self.value() }.downcast().cloned() } else { None }
    }
}
