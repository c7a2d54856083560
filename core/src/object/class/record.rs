//! What every type holds, and types as constants in flash.

use super::heap::HeapType;
use super::metatype::TYPE;
use crate::object::base::OBJECT;
use crate::object::header::{Header, Layout, Object, constant_header};
use crate::object::member::Member;
use crate::object::native::Obj;
use crate::object::runtime::{Brand, Rt};
use crate::object::storage::{Name, Str};
use crate::object::value::{Value, tag};
use core::cell::UnsafeCell;
use core::ptr;

/// The bits of a type's flags.
#[allow(missing_docs)]
pub mod flag {
    // A hook's bit is set if some class in the MRO, other than `object`, defines it.
    pub const GET: u32 = 1;
    /// `__set__` or `__delete__`.
    pub const SET: u32 = 1 << 1;
    pub const GETATTRIBUTE: u32 = 1 << 2;
    pub const GETATTR: u32 = 1 << 3;
    /// `__setattr__` or `__delattr__`.
    pub const SETATTR: u32 = 1 << 4;
    pub const FINALIZER: u32 = 1 << 5;
    pub const NEW: u32 = 1 << 6;
    pub const INIT: u32 = 1 << 7;
    /// `__class__`.
    pub const CLASS: u32 = 1 << 8;
    pub const HOOKS: u32 = (1 << 9) - 1;

    pub const DICT: u32 = 1 << 9;
    pub const WEAK: u32 = 1 << 10;
    /// Instances are types.
    pub const METACLASS: u32 = 1 << 11;
    /// Instances bind as functions do, so a method call needs no bound object.
    pub const BINDS: u32 = 1 << 12;
    /// `+` and `*` are concatenation and repetition, which are tried after the other operand's methods.
    pub const SEQUENCE: u32 = 1 << 13;
    /// Subclasses may have slots and weak references although instances have items.
    pub const SLOTS_AFTER_ITEMS: u32 = 1 << 19;
    pub const INHERITED: u32 = ((1 << 14) - 1) | SLOTS_AFTER_ITEMS;

    pub const HEAP: u32 = 1 << 14;
    pub const SUBCLASS: u32 = 1 << 15;
    /// The first member is `__get__`.
    pub const GET_FIRST: u32 = 1 << 16;
    /// The second member is `__set__`.
    pub const SET_SECOND: u32 = 1 << 17;
    /// The watchers have yet to hear of a change.
    pub const NOTIFY: u32 = 1 << 18;
    /// Instances keep their attributes in themselves: see `inline`.
    pub const INLINE: u32 = 1 << 20;
    /// The first of eight bits, one for each watcher.
    pub const WATCHER: u32 = 1 << 24;

    /// The hook that an attribute of this name is, or zero.
    pub const fn hook(name: &[u8]) -> u32 {
        // Each entry is the length of a word, the number of its bit, and the word.
        let mut table: &[u8] = b"\x03\x00get\x03\x01set\x06\x01delete\x0c\x02getattribute\x07\x03getattr\
            \x07\x04setattr\x07\x04delattr\x03\x05del\x03\x06new\x04\x07init\x05\x08class";
        let [b'_', b'_', word @ .., b'_', b'_'] = name else { return 0 };
        while let [len, bit, rest @ ..] = table
            && let Some((entry, rest)) = rest.split_at_checked(*len as usize)
        {
            let mut same = 0;
            while word.len() == entry.len() && same < entry.len() && word[same] == entry[same] {
                same += 1;
            }
            if same == entry.len() {
                return 1 << *bit;
            }
            table = rest;
        }
        0
    }
}

/// What follows the header in every type.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Record {
    /// Names the type together with the state of its MRO's dictionaries. A static type's is its address;
    /// a heap type's is odd, or zero if none has been given since the last change.
    pub version: *const u8,
    pub layout: *const Layout,
    /// The base whose shape instances extend, or null.
    pub base: *const u8,
    pub flags: u32,
    /// How many fields an instance has: its slots, and its dictionary if `flag::DICT` is set.
    pub fields: u16,
    /// A static type's number of members; the hooks that a heap type's own dictionary defines.
    pub own: u16,
}

/// A class in flash, which `#[class]` makes. It is immutable and serves every runtime.
#[repr(C)]
pub struct StaticType {
    header: Header,
    record: Record,
    name: Name,
    members: *const Member,
    module: Option<Name>,
    /// A constant object, or null.
    data: *const u8,
}

// SAFETY: it is immutable, as is all that it points to.
unsafe impl Sync for StaticType {}

#[doc(hidden)]
impl StaticType {
    /// A type with no base.
    ///
    /// # Safety
    /// `this` is the static that the result initialises, and `layout` a `Native::LAYOUT`.
    pub const unsafe fn root(
        this: *const StaticType,
        name: Name,
        layout: *const Layout,
        members: &'static [Member],
    ) -> Self {
        assert!(members.len() <= u16::MAX as usize);
        let record = Record {
            version: this.cast(),
            layout,
            base: ptr::null(),
            flags: 0,
            fields: 0,
            own: members.len() as u16,
        };
        let header = constant_header(&raw const TYPE);
        StaticType { header, record, name, members: members.as_ptr(), module: None, data: ptr::null() }
    }

    /// A type whose base is `object`.
    ///
    /// # Safety
    /// As for [`root`](Self::root).
    pub const unsafe fn new(
        this: *const StaticType,
        name: Name,
        layout: *const Layout,
        members: &'static [Member],
    ) -> Self {
        // SAFETY: by the contract.
        let mut class = unsafe { Self::root(this, name, layout, members) };
        class.record.base = (&raw const OBJECT).cast();
        let mut index = 0;
        while index < members.len() {
            let (names, mut at) = (members[index].names(), 0);
            while at < names.len() {
                class.record.flags |= flag::hook(names[at].bytes());
                at += 1;
            }
            if let [name] = names {
                class.record.flags |= match (index, name.bytes()) {
                    (0, b"__get__") => flag::GET_FIRST,
                    (1, b"__set__") => flag::SET_SECOND,
                    _ => 0,
                };
            }
            index += 1;
        }
        class
    }

    /// A subclass, with its base's payload and metaclass.
    ///
    /// # Safety
    /// `this` is the static that the result initialises.
    pub const unsafe fn derived(
        this: *const StaticType,
        name: Name,
        base: &'static StaticType,
        members: &'static [Member],
    ) -> Self {
        // SAFETY: by the contract.
        let mut class = unsafe { Self::new(this, name, base.record.layout, members) };
        class.header.class = base.header.class;
        class.record.base = ptr::from_ref(base).cast();
        class.with_flags(base.record.flags & flag::INHERITED)
    }

    /// A subclass that adds nothing, for a table of them.
    ///
    /// # Safety
    /// `base` is `self`, or a descendant of it that adds nothing.
    pub(in crate::object) const unsafe fn descendant(&self, name: Name, base: *const StaticType) -> Self {
        // The name is as unique an address as the type's own.
        let version = name.value::<'static>();
        let record = Record { version: version.payload(), base: base.cast(), own: 0, ..self.record };
        core::mem::forget(version);
        StaticType { header: constant_header(&raw const TYPE), record, name, ..*self }
    }

    /// Another type with the same payload and members.
    ///
    /// # Safety
    /// `this` is the static that the result initialises.
    pub(crate) const unsafe fn twin(&self, this: *const StaticType, name: Name) -> Self {
        let record = Record { version: this.cast(), ..self.record };
        StaticType { header: constant_header(&raw const TYPE), record, name, ..*self }
    }

    pub(in crate::object) const fn without_last_member(mut self) -> Self {
        assert!(self.record.own > 2);
        self.record.own -= 1;
        self
    }

    /// # Safety
    /// `flag::HEAP`, `flag::INLINE` and the members' flags are not given, and `flag::METACLASS` only to types with `type`'s layout.
    pub const unsafe fn and_flags(self, flags: u32) -> Self {
        self.with_flags(flags)
    }

    const fn with_flags(mut self, flags: u32) -> Self {
        self.record.flags |= flags;
        self.record.fields = (self.record.flags & flag::DICT != 0) as u16;
        self
    }

    pub const fn with_metaclass(mut self, metaclass: &'static StaticType) -> Self {
        assert!(metaclass.record.flags & flag::METACLASS != 0, "a metaclass must derive from `type`");
        self.header = constant_header(metaclass);
        self
    }

    pub const fn with_module(mut self, module: Name) -> Self {
        self.module = Some(module);
        self
    }

    pub const fn with_data(mut self, data: Value<'static>) -> Self {
        assert!(data.tag() == tag::OBJECT, "a type's data must be a constant object");
        self.data = data.payload();
        core::mem::forget(data);
        self
    }
}

impl StaticType {
    /// The class.
    #[inline(always)]
    pub const fn get<'r>(&'static self) -> &'r Type<'r> {
        // SAFETY: it is a type that lives for ever.
        unsafe { Type::at(ptr::from_ref(self)) }
    }

    /// The class as a value.
    #[inline(always)]
    pub const fn value<'r>(&'static self) -> Value<'r> {
        // SAFETY: it is a constant object that lives for ever.
        unsafe { Value::from_raw(tag::OBJECT, ptr::from_ref(self).cast()) }
    }

    pub(in crate::object) const fn members(&self) -> &'static [Member] {
        // SAFETY: the pointer and the count are those of a static slice.
        unsafe { core::slice::from_raw_parts(self.members, self.record.own as usize) }
    }

    pub(super) fn module(&self) -> Option<Name> {
        self.module
    }
}

/// A class, in flash or on the heap. It is only ever borrowed; `Obj<Type>` owns one.
#[repr(C)]
pub struct Type<'r>(UnsafeCell<[usize; 0]>, Brand<'r>);

/// What a type is, beyond its record.
pub(super) enum Kind<'a, 'r> {
    Static(&'static StaticType),
    Heap(&'a HeapType<'r>),
}

impl<'r> Type<'r> {
    /// # Safety
    /// `address` is that of a type which belongs to this runtime or is static, and outlives `'a`.
    #[inline(always)]
    pub(in crate::object) const unsafe fn at<'a, T>(address: *const T) -> &'a Self {
        // SAFETY: by the contract.
        unsafe { &*address.cast() }
    }

    #[inline(always)]
    pub(in crate::object) fn object(&self) -> Object<'r> {
        // SAFETY: a `Type` is at the address of an object.
        unsafe { Object::at(self.0.get()) }
    }

    #[inline(always)]
    pub(super) fn record_address(&self) -> *mut Record {
        self.0.get().wrapping_byte_add(size_of::<Header>()).cast()
    }

    #[inline(always)]
    pub(super) fn record(&self) -> Record {
        // SAFETY: in both kinds of type the record follows the header.
        unsafe { self.record_address().read() }
    }

    #[inline(always)]
    pub(super) fn kind(&self) -> Kind<'_, 'r> {
        // SAFETY: the flag says which it is.
        unsafe {
            if self.is_heap() {
                Kind::Heap(self.object().payload())
            } else {
                Kind::Static(&*self.0.get().cast())
            }
        }
    }

    #[inline(always)]
    pub(super) fn heap(&self) -> Option<&HeapType<'r>> {
        match self.kind() {
            Kind::Heap(heap) => Some(heap),
            Kind::Static(_) => None,
        }
    }

    #[inline(always)]
    pub(in crate::object) fn numbering(&self) -> Option<&crate::object::inline::Numbering<'r>> {
        Some(&self.heap()?.numbering)
    }

    #[inline(always)]
    pub(crate) fn has(&self, flags: u32) -> bool {
        self.record().flags & flags != 0
    }

    #[inline(always)]
    pub(crate) fn layout(&self) -> &'static Layout {
        // SAFETY: a layout is a static.
        unsafe { &*self.record().layout }
    }

    #[inline(always)]
    pub(in crate::object) fn field_count(&self) -> usize {
        usize::from(self.record().fields)
    }

    pub(in crate::object) fn slot_count(&self) -> usize {
        self.field_count() - usize::from(self.has_instance_dict())
    }

    /// The base of a static type, or of a heap type until `__bases__` is next assigned.
    ///
    /// # Safety
    /// No other code runs while the result is in use, unless the type is static.
    #[inline(always)]
    pub(super) unsafe fn peek_base(&self) -> Option<&Self> {
        // SAFETY: a type keeps its base alive.
        unsafe { self.record().base.cast::<Self>().as_ref() }
    }

    /// The member that a static descriptor type keeps at a known place.
    #[inline(always)]
    pub(in crate::object) fn leading_member(&self, flag: u32) -> Option<Value<'r>> {
        // SAFETY: only a static type has these flags, and each says that the member exists.
        self.has(flag).then(|| unsafe {
            (*(*self.0.get().cast::<StaticType>()).members.add(usize::from(flag == flag::SET_SECOND)))
                .value(0)
        })
    }

    pub(in crate::object) fn shares_members(&self, other: &Self) -> bool {
        matches!((self.kind(), other.kind()), (Kind::Static(a), Kind::Static(b)) if a.members == b.members)
    }

    /// Whether the class was made at run time, and so can be changed.
    #[inline(always)]
    pub fn is_heap(&self) -> bool {
        self.has(flag::HEAP)
    }

    /// Whether instances are classes.
    #[inline(always)]
    pub fn is_metaclass(&self) -> bool {
        self.has(flag::METACLASS)
    }

    /// Whether instances have a `__dict__`.
    #[inline(always)]
    pub fn has_instance_dict(&self) -> bool {
        self.has(flag::DICT)
    }

    /// Whether this is that very class.
    #[inline(always)]
    pub fn is(&self, other: &StaticType) -> bool {
        ptr::addr_eq(self, other)
    }

    /// The bytes of an instance without items: `__basicsize__`.
    pub fn basic_size(&self) -> usize {
        self.layout().size + self.field_count() * size_of::<Value>()
    }

    /// The bytes of each item of an instance: `__itemsize__`.
    pub fn item_size(&self) -> usize {
        self.layout().item_size
    }

    /// The class of this class.
    #[inline(always)]
    pub fn metaclass(&self) -> &Self {
        self.object().class()
    }

    /// The class as a value.
    #[inline]
    pub fn to_value(&self, rt: Rt<'r>) -> Value<'r> {
        Value::of(rt, self.object())
    }

    /// The class as an owned handle.
    #[inline]
    pub fn to_obj(&self, rt: Rt<'r>) -> Obj<'r, Self> {
        // SAFETY: the value is this type.
        unsafe { Obj::assume(self.to_value(rt)) }
    }

    /// `__name__`.
    pub fn name(&self, rt: Rt<'r>) -> Obj<'r, Str<'r>> {
        let name = match self.kind() {
            Kind::Static(class) => return class.name.get().to_obj(rt),
            Kind::Heap(heap) => heap.name.get_or_none(),
        };
        name.into_str().unwrap_or_else(|_| crate::name!("").to_obj(rt))
    }

    /// `__base__`.
    pub fn base(&self, rt: Rt<'r>) -> Option<Obj<'r, Self>> {
        // SAFETY: counting a reference runs no other code.
        unsafe { self.peek_base() }.map(|base| base.to_obj(rt))
    }

    /// The native object that the class carries, such as a ctypes type's `StgInfo`. It is not inherited.
    #[inline]
    pub fn data(&self) -> Option<&Value<'r>> {
        self.heap()?.data.get()
    }

    /// The class's native object, if it holds a `T`. Unlike [`data`](Self::data), this finds a static type's too.
    #[inline]
    pub fn data_as<T: crate::Native<'r>>(&self) -> Option<&T> {
        let object = match self.kind() {
            Kind::Heap(heap) => heap.data.get()?.object()?,
            // SAFETY: the pointer is to a constant object.
            Kind::Static(class) if !class.data.is_null() => unsafe { Object::at(class.data) },
            Kind::Static(_) => return None,
        };
        // SAFETY: the layout is `T`'s, and the class keeps its data for as long as it lives.
        ptr::eq(object.class().layout(), T::LAYOUT).then(|| unsafe { object.payload() })
    }

    /// Gives a heap type its native object, for good. The value comes back if that cannot be done.
    pub fn set_data(&self, data: Value<'r>) -> Result<(), Value<'r>> {
        match self.heap() {
            Some(heap) => heap.data.set(data),
            None => Err(data),
        }
    }
}

impl PartialEq for Type<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl core::fmt::Debug for Type<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let name = match self.kind() {
            Kind::Static(class) => class.name.value(),
            Kind::Heap(heap) => heap.name.get_or_none(),
        };
        name.fmt(f)
    }
}
