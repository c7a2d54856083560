//! Strings, in flash and on the heap.
//!
//! Both kinds are a record: one 32-bit head, then UTF-8. From its low end the head holds the length (all
//! ones if it is too long for six bits), whether the text is ASCII, whether it is in flash, and the hash
//! (zero until it is needed).

use crate::Native;
use crate::object::class::Type;
use crate::object::header::{Layout, Object};
use crate::object::native::{Class, Obj};
use crate::object::raise::Result;
use crate::object::runtime::{Brand, Rt};
use crate::object::value::{Value, tag};
use core::cell::{Cell, UnsafeCell};
use core::ptr;

const LONG: u32 = 63;
const ASCII: u32 = 64;
const CONSTANT: u32 = 128;
const HASH_SHIFT: u32 = 8;

/// The payload of a `str` on the heap.
#[derive(Native)]
#[native(items = u8)]
pub struct StrHead(Cell<u32>);

const RECORD_OFFSET: usize = Layout::payload_offset::<StrHead>();

/// A [`Str`] in flash, made at compile time. Text and names that are written this way cost no RAM.
#[macro_export]
macro_rules! name {
    ($text:expr) => {
        $crate::static_name!($text).get()
    };
}

/// As [`name!`], for a `static` or a `const`: it gives a [`Name`].
#[macro_export]
macro_rules! static_name {
    ($text:expr) => {
        $crate::Name::new(const { &$crate::__private::NameRecord::<{ $text.len() }>::new($text) })
    };
}

#[doc(hidden)]
#[repr(C)]
pub struct NameRecord<const N: usize>(u32, [u8; N]);

impl<const N: usize> NameRecord<N> {
    #[doc(hidden)]
    pub const fn new(text: &str) -> Self {
        assert!(N < LONG as usize, "a name in flash has at most 62 bytes");
        let mut bytes = [0; N];
        bytes.copy_from_slice(text.as_bytes());
        let ascii = if text.is_ascii() { ASCII } else { 0 };
        NameRecord(hash_bytes(&bytes) << HASH_SHIFT | CONSTANT | ascii | N as u32, bytes)
    }
}

/// A string of at most 62 bytes in flash, which serves every runtime. [`static_name!`] makes one.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Name(ptr::NonNull<u32>);

// SAFETY: it points to a record that is never written.
unsafe impl Sync for Name {}
// SAFETY: as above.
unsafe impl Send for Name {}

impl Name {
    #[doc(hidden)]
    #[inline(always)]
    pub const fn new<const N: usize>(record: &'static NameRecord<N>) -> Self {
        Name(ptr::NonNull::from_ref(record).cast())
    }

    /// The string.
    #[inline(always)]
    pub const fn get<'r>(self) -> &'r Str<'r> {
        // SAFETY: it points to a record that lives for ever.
        unsafe { self.0.cast().as_ref() }
    }

    /// The string as a value.
    #[inline(always)]
    pub const fn value<'r>(self) -> Value<'r> {
        // SAFETY: as above.
        unsafe { Value::from_raw(tag::NAME, self.0.as_ptr().cast()) }
    }

    pub(in crate::object) const fn bytes(self) -> &'static [u8] {
        // SAFETY: the bytes follow the head, which holds their number.
        unsafe { core::slice::from_raw_parts(self.0.as_ptr().add(1).cast(), (self.0.read() & LONG) as usize) }
    }
}

/// Twenty-four bits that are not all zero.
pub(crate) const fn hash_bytes(mut bytes: &[u8]) -> u32 {
    const fn mix(state: u32, word: u32) -> u32 {
        (state.rotate_left(15) ^ word).wrapping_mul(0x9e37_79b1)
    }
    let mut state = bytes.len() as u32;
    while size_of::<usize>() == 8
        && let Some((word, rest)) = bytes.split_first_chunk()
    {
        (state, bytes) = (mix(state, u32::from_le_bytes(*word)), rest);
    }
    while let [byte, rest @ ..] = bytes {
        (state, bytes) = (mix(state, *byte as u32), rest);
    }
    let hash = mix(state, state >> 13) >> HASH_SHIFT;
    if hash == 0 { 1 } else { hash }
}

/// The text of a `str`, and the form that every attribute name takes. It is only ever borrowed.
///
/// The bytes are UTF-8 in which surrogates are allowed, as they are in Python.
#[repr(C)]
pub struct Str<'r>(UnsafeCell<[u32; 0]>, Brand<'r>);

impl<'r> Str<'r> {
    #[inline(always)]
    pub(in crate::object) fn within<'a>(value: &'a Value<'r>) -> Option<&'a Self> {
        // SAFETY: the test says that it is a string.
        (value.tag() == tag::NAME || value.downcast::<StrHead>().is_some())
            .then(|| unsafe { Self::assume_within(value) })
    }

    /// # Safety
    /// The value is a string.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub(in crate::object) unsafe fn assume_within<'a>(value: &'a Value<'r>) -> &'a Self {
        // SAFETY: by the contract.
        unsafe { Self::assume_within_inline(value) }
    }

    /// # Safety
    /// The value is a string.
    #[inline(always)]
    pub(in crate::object) unsafe fn assume_within_inline<'a>(value: &'a Value<'r>) -> &'a Self {
        // SAFETY: a string is a record in flash, or a counted object with one inside.
        unsafe { &*value.payload().add(if value.is_counted() { RECORD_OFFSET } else { 0 }).cast() }
    }

    #[inline(always)]
    fn record(&self) -> *mut u32 {
        self.0.get().cast()
    }

    #[inline(always)]
    fn head(&self) -> u32 {
        // SAFETY: a `Str` is at the address of a record.
        unsafe { self.record().read() }
    }

    /// The object, if the string is on the heap.
    #[inline(always)]
    pub(in crate::object) fn object(&self) -> Option<Object<'r>> {
        // SAFETY: a record that is not in flash lies inside an object.
        (self.head() & CONSTANT == 0).then(|| unsafe { Object::at(self.record().byte_sub(RECORD_OFFSET)) })
    }

    /// Whether it is in flash, so that its address stands for it for ever.
    #[cfg(target_pointer_width = "64")]
    pub(crate) fn is_constant(&self) -> bool {
        self.object().is_none()
    }

    /// Whether `value` is this very string.
    #[inline(always)]
    pub fn is(&self, value: &Value<'r>) -> bool {
        let record = self.record().cast_const().cast::<u8>();
        if value.is_counted() {
            value.payload() == record.wrapping_sub(RECORD_OFFSET)
        } else {
            value.payload() == record && value.tag() == tag::NAME
        }
    }

    /// The length in bytes.
    #[inline(always)]
    pub fn len(&self) -> usize {
        match self.head() & LONG {
            // SAFETY: a long string is on the heap, where the item count precedes the record.
            LONG => unsafe { self.record().cast::<usize>().sub(1).read() },
            short => short as usize,
        }
    }

    /// Whether the length is zero.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.head() & LONG == 0
    }

    /// Whether every character is ASCII, so that bytes and characters correspond.
    #[inline(always)]
    pub fn is_ascii(&self) -> bool {
        self.head() & ASCII != 0
    }

    /// The bytes.
    #[cfg_attr(target_pointer_width = "64", inline)]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn as_bytes(&self) -> &[u8] {
        // SAFETY: that many bytes follow the head, and never change.
        unsafe { core::slice::from_raw_parts(self.record().add(1).cast(), self.len()) }
    }

    /// The position of the text among `words`, which spaces separate, or else their number. It takes far less
    /// code than a `match` on bytes.
    #[inline(never)]
    pub fn position_in(&self, words: &str) -> usize {
        words.as_bytes().split(|&byte| byte == b' ').take_while(|word| *word != self.as_bytes()).count()
    }

    /// The text, unless it holds a surrogate.
    #[inline]
    pub fn to_str(&self) -> Option<&str> {
        if self.is_ascii() {
            // SAFETY: ASCII is UTF-8.
            return Some(unsafe { str::from_utf8_unchecked(self.as_bytes()) });
        }
        str::from_utf8(self.as_bytes()).ok()
    }

    /// The hash, which is also the `str`'s in Python.
    #[inline(always)]
    pub fn hash(&self) -> usize {
        match self.head() >> HASH_SHIFT {
            0 => self.compute_hash(),
            hash => hash as usize,
        }
    }

    #[inline(never)]
    fn compute_hash(&self) -> usize {
        let hash = hash_bytes(self.as_bytes());
        // SAFETY: a record in flash has its hash, so this one is on the heap, with its head in a `Cell`.
        unsafe { self.record().write(self.head() | hash << HASH_SHIFT) };
        hash as usize
    }

    /// The string as a value.
    #[inline]
    pub fn to_value(&self, rt: Rt<'r>) -> Value<'r> {
        match self.object() {
            Some(object) => Value::of(rt, object),
            // SAFETY: the record is in flash.
            None => unsafe { Value::from_raw(tag::NAME, self.record().cast()) },
        }
    }

    /// The string as an owned handle.
    #[inline]
    pub fn to_obj(&self, rt: Rt<'r>) -> Obj<'r, Self> {
        // SAFETY: the value is this string.
        unsafe { Obj::assume(self.to_value(rt)) }
    }

    /// Makes a string of `class`, which is `str` or a subclass, whose `len` bytes `fill` writes.
    #[cfg_attr(target_pointer_width = "64", inline)]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn build(
        rt: Rt<'r>,
        class: &Type<'r>,
        len: usize,
        fill: &mut dyn FnMut(&mut [u8]),
    ) -> Result<Value<'r>> {
        let mut fresh = rt.new_with_items(class, StrHead(Cell::new(0)), len)?;
        let (head, bytes) = fresh.parts();
        fill(bytes);
        let ascii = if size_of::<usize>() == 8 { bytes.is_ascii() } else { bytes.iter().all(u8::is_ascii) };
        head.0.set(len.min(LONG as usize) as u32 | if ascii { ASCII } else { 0 });
        Ok(fresh.finish().into())
    }
}

#[cfg(target_pointer_width = "64")]
impl<'r> Str<'r> {
    /// Makes a `str` of the bytes of `parts`, each written once. `is_ascii` says whether they all are.
    #[inline(always)]
    fn concat<const N: usize>(rt: Rt<'r>, parts: [&[u8]; N], is_ascii: bool) -> Result<Value<'r>> {
        let (class, len) = (StrHead::class(), parts.iter().map(|part| part.len()).sum::<usize>());
        let object = rt.allocate_object(class, class.layout(), len).ok_or(crate::Raised::already())?;
        // SAFETY: the new object has room for the head and `len` bytes, and its one reference is adopted
        // when they are written. It holds no values, so it stays untracked.
        unsafe {
            let record = object.address().add(RECORD_OFFSET).cast::<u32>();
            record.write(len.min(LONG as usize) as u32 | if is_ascii { ASCII } else { 0 });
            let mut end = record.add(1).cast::<u8>();
            for part in parts {
                end.copy_from_nonoverlapping(part.as_ptr(), part.len());
                end = end.add(part.len());
            }
            Ok(Value::adopt(rt, object))
        }
    }

    /// `self + tail`.
    pub fn plus(&self, rt: Rt<'r>, tail: &Self) -> Result<Value<'r>> {
        Self::concat(rt, [self.as_bytes(), tail.as_bytes()], self.is_ascii() && tail.is_ascii())
    }

    /// `*text += tail`, if `text` is a `str` of exactly that class; otherwise it returns `false`. A string
    /// that has no other reference grows where it is, so a VM that calls this builds text in linear time.
    #[inline]
    pub fn append(rt: Rt<'r>, text: &mut Value<'r>, tail: &Self) -> Result<bool> {
        let Some(old) = text.as_exact_str() else { return Ok(false) };
        let (start, len) = (old.len(), old.len() + tail.len());
        let head = len.min(LONG as usize) as u32 | old.head() & tail.head() & ASCII;
        let layout = StrHead::class().layout();
        if !text.is_unique() {
            *text = old.plus(rt, tail)?;
            return Ok(true);
        }
        let fits = {
            // SAFETY: a unique value is a heap object, and an exact string has no fields after its items.
            let room = unsafe {
                let block = ptr::NonNull::new_unchecked(text.payload().cast_mut());
                rt.inner().heap.room(block, layout.end_of_items(start))
            };
            layout.end_of_items(len) <= room
        };
        if !fits {
            let spare = if len > crate::memory::LARGEST_SMALL { len / 2 } else { 0 };
            let mut fresh = rt.new_with_items(StrHead::class(), StrHead(Cell::new(0)), len + spare)?;
            fresh.items_mut().iter_mut().zip(old.as_bytes()).for_each(|(to, from)| *to = *from);
            *text = fresh.finish().into();
        }
        // SAFETY: `text` is the only reference to a string whose block holds `len` bytes and a NUL, and can
        // be given back with that size. `tail` is borrowed through another reference, so it is elsewhere.
        unsafe {
            let record = text.payload().cast_mut().add(RECORD_OFFSET).cast::<u32>();
            let end = record.add(1).cast::<u8>().add(start);
            end.copy_from_nonoverlapping(tail.as_bytes().as_ptr(), tail.len());
            end.add(tail.len()).write(0);
            record.cast::<usize>().sub(1).write(len);
            record.write(head);
        }
        Ok(true)
    }
}

impl PartialEq for Str<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
            || ((self.head() ^ other.head()) & LONG == 0 && same_bytes(self.as_bytes(), other.as_bytes()))
    }
}

/// `left == right`. A host compares short text as two overlapping words, which is quicker than to call `memcmp`.
#[inline(always)]
pub(super) fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    #[inline(always)]
    fn ends<const N: usize>(bytes: &[u8]) -> ([u8; N], [u8; N]) {
        bytes.first_chunk().copied().zip(bytes.last_chunk().copied()).unwrap_or(([0; N], [0; N]))
    }
    match left.len() {
        _ if size_of::<usize>() < 8 => left == right,
        len if len != right.len() => false,
        1 => left.first() == right.first(),
        2..4 => ends::<2>(left) == ends(right),
        4..8 => ends::<4>(left) == ends(right),
        8..=16 => ends::<8>(left) == ends(right),
        _ => left == right,
    }
}

impl core::fmt::Display for Str<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.as_bytes().utf8_chunks().try_for_each(|chunk| {
            f.write_str(chunk.valid())?;
            f.write_str(if chunk.invalid().is_empty() { "" } else { "\u{fffd}" })
        })
    }
}

impl core::fmt::Debug for Str<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "'{self}'")
    }
}

impl<'r> Value<'r> {
    /// The text of a `str` whose class is exactly that.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn as_exact_str(&self) -> Option<&Str<'r>> {
        let exact = self.tag() == tag::NAME || self.downcast_exact::<StrHead>().is_some();
        // SAFETY: the test says that it is a string.
        exact.then(|| unsafe { Str::assume_within(self) })
    }
}

impl<'r> Rt<'r> {
    /// Makes a `str` from text, or from bytes that are UTF-8 but for surrogates.
    #[inline(always)]
    pub fn new_str(self, text: &(impl AsRef<[u8]> + ?Sized)) -> Result<Value<'r>> {
        #[inline(never)]
        fn copy<'r>(rt: Rt<'r>, text: &[u8]) -> Result<Value<'r>> {
            core::cfg_select! {
                target_pointer_width = "64" => Str::concat(rt, [text], text.is_ascii()),
                _ => {
                    let mut fill = |bytes: &mut [u8]| bytes.iter_mut().zip(text).for_each(|(to, from)| *to = *from);
                    Str::build(rt, StrHead::class(), text.len(), &mut fill)
                }
            }
        }
        copy(self, text.as_ref())
    }
}
