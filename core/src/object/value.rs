//! The two-word handle through which every Python value is held.

use super::class::{StaticType, Type};
use super::header::{ONE, Object};
use super::native::{Class, Native, Obj};
use super::runtime::{Brand, Rt};
use super::storage::{BigInt, Bool, Float, HasClass, Str};
use super::{descriptor, exception, singleton};
use core::marker::PhantomData;
use core::mem::ManuallyDrop;
use core::num::NonZeroUsize;
use core::ptr;

/// The first word of a value. For a heap object it is the runtime's address with both low bits set,
/// which is how `Drop` finds the runtime.
pub(super) mod tag {
    /// Set if the value owns a reference.
    pub const COUNTED: usize = 1;
    /// Set if the payload points to an object. Alone, it marks a constant.
    pub const OBJECT: usize = 2;
    pub const INT: usize = 4;
    pub const BOOL: usize = 8;
    /// An integer whose sign is the opposite of its payload's top bit.
    pub const WIDE_INT: usize = 12;
    pub const NONE: usize = 16;
    pub const NOT_IMPLEMENTED: usize = 20;
    pub const UNSET: usize = 24;
    /// The `MemoryError` that stands in when there is no room for one.
    pub const OUT_OF_MEMORY: usize = 28;
    pub const FLOAT: usize = 32;
    /// A `Str` in flash.
    pub const NAME: usize = 36;
    // From here on the payload points to a `Member`, and the second byte of the tag may name a slot.
    pub const METHOD: usize = 40;
    pub const SLOT_WRAPPER: usize = 44;
    pub const CLASS_METHOD: usize = 48;
    pub const GETSET: usize = 52;
    pub const FUNCTION: usize = 56;
    pub const CONSTRUCTOR: usize = 60;
}

struct Classes([*const StaticType; 16]);
// SAFETY: the pointers are to immutable statics.
unsafe impl Sync for Classes {}

/// The class of each tag that has no object.
static CLASSES: Classes = Classes([
    &raw const singleton::NONE_TYPE,
    BigInt::CLASS,
    Bool::CLASS,
    BigInt::CLASS,
    &raw const singleton::NONE_TYPE,
    &raw const singleton::NOT_IMPLEMENTED_TYPE,
    &raw const singleton::NONE_TYPE,
    exception::Exc::MemoryError.address(),
    if size_of::<usize>() == 8 { Float::CLASS } else { &raw const singleton::NONE_TYPE },
    super::storage::StrHead::CLASS,
    &raw const descriptor::METHOD_DESCRIPTOR,
    &raw const descriptor::WRAPPER_DESCRIPTOR,
    &raw const descriptor::CLASSMETHOD_DESCRIPTOR,
    &raw const descriptor::GETSET_DESCRIPTOR,
    &raw const descriptor::BUILTIN_FUNCTION,
    &raw const descriptor::BUILTIN_FUNCTION,
]);

/// Any Python value. Cloning and dropping it count references.
///
/// `None`, the booleans, integers from −2ʷ to 2ʷ−1 (for a word of w bits), floats on 64-bit targets and
/// constants in flash need no heap. The lifetime ties a value to the [`Runtime`](crate::Runtime) that made it.
#[repr(C)]
pub struct Value<'r> {
    // Invariant: the payload is what the tag says, and a counted value owns one reference.
    tag: NonZeroUsize,
    payload: *const u8,
    brand: Brand<'r>,
}

impl<'r> Value<'r> {
    /// `None`.
    pub const NONE: Self = Self::immediate(tag::NONE, 0);
    /// `True`.
    pub const TRUE: Self = Self::bool(true);
    /// `False`.
    pub const FALSE: Self = Self::bool(false);
    /// `NotImplemented`.
    pub const NOT_IMPLEMENTED: Self = Self::immediate(tag::NOT_IMPLEMENTED, 0);
    /// Marks the absence of a value, such as an unbound variable. Scripts should never see it.
    pub const UNSET: Self = Self::immediate(tag::UNSET, 0);
    pub(super) const OUT_OF_MEMORY: Self = Self::immediate(tag::OUT_OF_MEMORY, 0);

    /// # Safety
    /// The parts satisfy the type's invariant.
    #[inline(always)]
    pub(super) const unsafe fn from_raw(tag: usize, payload: *const u8) -> Self {
        // SAFETY: no tag is zero.
        Value { tag: unsafe { NonZeroUsize::new_unchecked(tag) }, payload, brand: PhantomData }
    }

    #[inline(always)]
    const fn immediate(tag: usize, bits: usize) -> Self {
        // SAFETY: callers pass a tag whose payload is plain bits.
        unsafe { Self::from_raw(tag, ptr::without_provenance(bits)) }
    }

    /// Takes over one reference to a heap object.
    ///
    /// # Safety
    /// The caller owns that reference.
    #[inline(always)]
    pub(super) unsafe fn adopt(rt: Rt<'r>, object: Object<'r>) -> Self {
        // SAFETY: by the contract.
        unsafe { Self::from_raw(rt.address() | tag::COUNTED | tag::OBJECT, object.address()) }
    }

    /// A new reference to a heap object or a constant.
    #[inline]
    pub(super) fn of(rt: Rt<'r>, object: Object<'r>) -> Self {
        // SAFETY: only a constant has a zero word, and a heap object gets the reference that is adopted.
        unsafe {
            if object.word() == 0 {
                return Self::from_raw(tag::OBJECT, object.address());
            }
            object.retain();
            Self::adopt(rt, object)
        }
    }

    /// A copy that owns no reference.
    ///
    /// # Safety
    /// The copy is used only while the object is alive, and is never dropped.
    #[inline(always)]
    pub(crate) unsafe fn alias(&self) -> ManuallyDrop<Self> {
        ManuallyDrop::new(Value { ..*self })
    }

    #[inline(always)]
    pub(super) const fn tag(&self) -> usize {
        self.tag.get()
    }

    #[inline(always)]
    pub(super) const fn payload(&self) -> *const u8 {
        self.payload
    }

    #[inline(always)]
    pub(super) fn object(&self) -> Option<Object<'r>> {
        // SAFETY: the tag says that the payload is an object, which this value keeps alive.
        (self.tag() & tag::OBJECT != 0).then(|| unsafe { Object::at(self.payload) })
    }

    #[inline(always)]
    pub(super) fn heap_object(&self) -> Option<Object<'r>> {
        // SAFETY: as in `object`.
        self.is_counted().then(|| unsafe { Object::at(self.payload) })
    }

    /// The runtime, if the value is a heap object.
    pub(super) fn runtime(&self) -> Option<Rt<'r>> {
        // SAFETY: that is what the tag of a counted value holds.
        self.is_counted().then(|| unsafe { Rt::at(self.tag() - (tag::COUNTED | tag::OBJECT)) })
    }

    /// The class, if the value is a heap object.
    #[inline(always)]
    pub(crate) fn heap_class(&self) -> Option<&Type<'r>> {
        Some(self.heap_object()?.class())
    }

    /// The address of the object, or the bits of a value that is none.
    #[inline(always)]
    pub(crate) fn address(&self) -> *const u8 {
        self.payload
    }

    /// # Safety
    /// The value holds a `T`.
    #[inline(always)]
    pub(crate) unsafe fn assume_payload<T: Native<'r>>(&self) -> &T {
        // SAFETY: by the contract.
        unsafe { Obj::<T>::assume_ref(self) }
    }

    /// Whether the value is a native function, method or getset.
    pub(crate) fn is_native(&self) -> bool {
        self.as_native().is_some()
    }

    /// Whether the value holds a reference to a heap object, so that dropping it does anything.
    #[inline(always)]
    pub const fn is_counted(&self) -> bool {
        self.tag() & tag::COUNTED != 0
    }

    /// Whether no other reference to this heap object exists.
    #[inline]
    pub fn is_unique(&self) -> bool {
        use super::header::{ANNOTATED, PINNED};
        self.heap_object().is_some_and(|object| object.word() & (!(ONE - 1) | PINNED | ANNOTATED) == ONE)
    }

    /// A borrowed `None`.
    #[inline(always)]
    pub const fn none() -> &'r Self {
        const { &Self::NONE }
    }

    /// `True` or `False`.
    #[inline(always)]
    pub const fn bool(value: bool) -> Self {
        Self::immediate(tag::BOOL, value as usize)
    }

    /// An integer.
    #[inline(always)]
    pub const fn int(value: isize) -> Self {
        Self::immediate(tag::INT, value as usize)
    }

    /// An unsigned integer.
    #[inline(always)]
    pub const fn word(value: usize) -> Self {
        // Unlike a choice between the two tags, this visibly is not zero, so an `Option` of it needs no test.
        Self::immediate(tag::INT | (value >> (usize::BITS - 1)) << (tag::INT ^ tag::WIDE_INT).ilog2(), value)
    }

    /// The integer whose two's complement has this sign and this low word.
    #[inline(always)]
    pub const fn from_parts(negative: bool, low: usize) -> Self {
        Self::immediate(if negative == ((low as isize) < 0) { tag::INT } else { tag::WIDE_INT }, low)
    }

    /// A float, on the targets where one needs no heap. [`Rt::new_float`] works everywhere.
    #[cfg(target_pointer_width = "64")]
    #[inline(always)]
    pub const fn float(value: f64) -> Self {
        Self::immediate(tag::FLOAT, value.to_bits() as usize)
    }

    /// The value of an exact `int` that fits. See [`Rt::index`] for booleans, subclasses and `__index__`.
    #[inline(always)]
    pub fn as_isize(&self) -> Option<isize> {
        (self.tag() == tag::INT).then_some(self.payload.addr() as isize)
    }

    /// The sign and the low word of an exact `int` that needs no heap.
    #[inline(always)]
    pub fn as_parts(&self) -> Option<(bool, usize)> {
        let low = self.payload.addr();
        (self.tag() | (tag::INT ^ tag::WIDE_INT) == tag::WIDE_INT)
            .then(|| (((low as isize) < 0) == (self.tag() == tag::INT), low))
    }

    /// The second half of [`as_parts`](Self::as_parts), with no call even when optimising for size.
    #[cfg(feature = "values")]
    #[inline(always)]
    pub(crate) fn low_word(&self) -> Option<usize> {
        if self.tag() | (tag::INT ^ tag::WIDE_INT) == tag::WIDE_INT {
            Some(self.payload.addr())
        } else {
            None
        }
    }

    /// The value of `True` or `False`.
    #[inline(always)]
    pub fn as_bool(&self) -> Option<bool> {
        (self.tag() == tag::BOOL).then_some(self.payload.addr() != 0)
    }

    /// The value of a `float` whose class is exactly that.
    #[inline(always)]
    pub fn as_exact_float(&self) -> Option<f64> {
        if size_of::<usize>() == 8 {
            return (self.tag() == tag::FLOAT).then(|| f64::from_bits(self.payload.addr() as u64));
        }
        self.downcast_exact::<Float>().map(|float| float.0)
    }

    /// The value of a `float` or an instance of a subclass.
    #[inline]
    pub fn as_float(&self) -> Option<f64> {
        let exact = if size_of::<usize>() == 8 { self.as_exact_float() } else { None };
        exact.or_else(|| self.downcast::<Float>().map(|float| float.0))
    }

    /// The text of a `str` or an instance of a subclass.
    #[cfg_attr(target_pointer_width = "64", inline)]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn as_str(&self) -> Option<&Str<'r>> {
        Str::within(self)
    }

    /// The value as a class, if it is one.
    #[cfg_attr(target_pointer_width = "64", inline)]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn as_type(&self) -> Option<&Type<'r>> {
        // SAFETY: every instance of a metaclass is a type, and this value keeps it alive.
        self.object().filter(|object| object.class().is_metaclass()).map(|o| unsafe { Type::at(o.address()) })
    }

    /// The value as a handle to its payload `T`, if that is what it holds. Instances of subclasses do.
    #[inline(always)]
    pub fn downcast<T: Native<'r>>(&self) -> Option<&Obj<'r, T>> {
        // SAFETY: the layout identifies the payload type.
        ptr::eq(self.object()?.class().layout(), T::LAYOUT).then(|| unsafe { Obj::assume_ref(self) })
    }

    /// As [`downcast`](Self::downcast), but not for instances of subclasses.
    #[inline(always)]
    pub fn downcast_exact<T: Class<'r>>(&self) -> Option<&Obj<'r, T>> {
        // SAFETY: `T::CLASS` has `T`'s layout.
        ptr::addr_eq(self.object()?.class(), T::CLASS).then(|| unsafe { Obj::assume_ref(self) })
    }

    /// Python's `type(value)`.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn class(&self) -> &Type<'r> {
        match self.object() {
            Some(object) => object.class(),
            // SAFETY: the table points to static types.
            None => unsafe { Type::at(CLASSES.0[self.tag() >> 2 & 15]) },
        }
    }

    /// Python's `is`.
    #[inline(always)]
    pub fn is(&self, other: &Self) -> bool {
        self.payload == other.payload && self.tag == other.tag
    }

    /// Whether this is `None`.
    #[inline(always)]
    pub const fn is_none(&self) -> bool {
        self.tag() == tag::NONE
    }

    /// Whether this is `NotImplemented`.
    #[inline(always)]
    pub const fn is_not_implemented(&self) -> bool {
        self.tag() == tag::NOT_IMPLEMENTED
    }

    /// Whether this is [`Value::UNSET`].
    #[inline(always)]
    pub const fn is_unset(&self) -> bool {
        self.tag() == tag::UNSET
    }

    /// `None` for [`Value::UNSET`], and otherwise the value.
    #[inline(always)]
    pub fn into_option(self) -> Option<Self> {
        let value = ManuallyDrop::new(self);
        (!value.is_unset()).then(|| ManuallyDrop::into_inner(value))
    }

    /// Python's `id(value)`: an object's address, or a number derived from a value that has none.
    pub fn id(&self) -> usize {
        match self.object() {
            Some(object) => object.address().addr(),
            None => (self.payload.addr().rotate_left(6) ^ self.tag().rotate_right(1)) | 1,
        }
    }

    /// `clone`, always inlined, for a VM's hot loop.
    #[inline(always)]
    pub fn duplicate(&self) -> Self {
        if let Some(object) = self.heap_object() {
            // SAFETY: the object is on the heap.
            unsafe { object.retain() };
        }
        Value { ..*self }
    }

    /// `*self = value`, with the test for a counted value always inlined, for a VM's hot loop.
    #[inline(always)]
    pub fn assign(&mut self, value: Self) {
        core::mem::replace(self, value).discard();
    }

    /// `drop`, with the test for a counted value always inlined, for a VM's hot loop.
    #[inline(always)]
    pub fn discard(self) {
        let old = ManuallyDrop::new(self);
        if old.is_counted() {
            // SAFETY: the old value owned the reference, and is forgotten.
            unsafe { let_go(old.tag(), old.payload) }
        }
    }
}

/// Gives up the reference of a counted value.
///
/// # Safety
/// The parts are those of a counted value that is not used again.
#[cfg_attr(target_pointer_width = "64", inline(always))]
#[cfg_attr(not(target_pointer_width = "64"), inline(never))]
unsafe fn let_go(tag: usize, payload: *const u8) {
    // SAFETY: the tag holds the address of the runtime, which outlives its values.
    unsafe {
        let object = Object::at(payload);
        let word = object.word().wrapping_sub(ONE);
        object.set_word(word);
        if word < ONE {
            // It is not rare, but this keeps its callers' state in registers.
            core::hint::cold_path();
            Rt::at(tag - (tag::COUNTED | tag::OBJECT)).release(object);
        }
    }
}

impl Clone for Value<'_> {
    #[inline]
    fn clone(&self) -> Self {
        self.duplicate()
    }
}

impl Drop for Value<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.is_counted() {
            // SAFETY: the value owns a reference.
            unsafe { let_go(self.tag(), self.payload) }
        }
    }
}

impl Default for Value<'_> {
    /// `None`.
    #[inline]
    fn default() -> Self {
        Self::NONE
    }
}

impl core::fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        match (self.as_isize(), self.as_str()) {
            (Some(number), _) => number.fmt(f),
            (_, Some(text)) => text.fmt(f),
            _ => write!(f, "<{:?} object>", self.class()),
        }
    }
}
