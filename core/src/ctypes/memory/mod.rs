//! The memory object, and the only code in ctypes that touches an address.
//!
//! A *root* stands for one stretch of memory. Every other object is a *view*: a root and an offset. Each
//! access is checked against the root as it is at that moment, so nothing that types, offsets or pointers
//! claim can reach outside it, and views follow a root that moves or ends.

#[cfg(feature = "full")]
mod external;
mod once;
#[cfg(feature = "full")]
mod pointers;
#[cfg(feature = "values")]
mod position;
#[cfg(feature = "values")]
mod word;

#[cfg(feature = "full")]
pub use external::{allow_raw_addresses, view_bytes, view_bytes_mut};
#[cfg(feature = "values")]
pub(super) use position::Position;
#[cfg(feature = "values")]
pub(crate) use word::Word;

use super::device::{Device, Spot};
use crate::{Native, Result, Rt, Type, Value};
use core::cell::Cell;
use once::Once;

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "full"), allow(dead_code))]
enum Storage {
    /// The object's items, or a block that `resize` chained to `base`.
    Owned,
    /// Writable memory that `base` pins, or that a Rust scope lends.
    Shared,
    /// The same, for reading only.
    ReadOnly,
    /// Memory that was lent by a scope that has ended.
    Returned,
    /// The whole address space.
    Raw,
    /// A part of the root in `link`, reached through the object in `base`.
    View,
    /// Registers. `link` is the device's context and `base` its tag.
    Device(&'static Device),
}

/// The payload of every ctypes instance: C data in RAM or on a device.
///
/// ```
/// # use tintype_core::{*, ctypes::*};
/// # Runtime::new(&std::alloc::System, Options::default()).unwrap().run(|rt| {
/// let header = Builder::structure(rt, "Header").field("tag", Scalar::UByte).field("flags", Scalar::UByte);
/// let class = header.build()?;
/// let header = CData::new(rt, &class)?;
/// header.write(rt, 0, &[7, 1])?;
/// assert_eq!(header.as_value().get::<u8>(rt, "tag")?, 7);
/// # Ok(()) }).unwrap();
/// ```
#[derive(Native)]
#[native(items = Cell<usize>)]
pub struct CData<'r> {
    // Invariant: in a root that is in RAM, the `size` bytes at `address` stay valid for as long as the object
    // lives or the scope that lends them lasts, and no Rust reference to them exists but through `Cell`s.
    // In a view, `address` is an offset and `link` is a root. `direct` is `size` if plain loads and stores
    // may be used at `address`, and else zero.
    address: Cell<usize>,
    direct: Cell<usize>,
    size: Cell<usize>,
    storage: Cell<Storage>,
    base: Once<'r>,
    /// In a root in RAM, the dictionary of what its pointers keep alive.
    link: Once<'r>,
}

impl<'r> CData<'r> {
    fn describe(storage: Storage, address: usize, size: usize, base: Once<'r>, link: Once<'r>) -> Self {
        let direct = if matches!(storage, Storage::Owned | Storage::Shared) { size } else { 0 };
        let [address, direct, size] = [address, direct, size].map(Cell::new);
        CData { address, direct, size, storage: Cell::new(storage), base, link }
    }

    /// A zeroed root.
    #[cfg(feature = "values")]
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub(crate) fn allocate(
        rt: Rt<'r>,
        class: &Type<'r>,
        size: usize,
        align: usize,
    ) -> Result<crate::Obj<'r, Self>> {
        const WORD: usize = size_of::<usize>();
        let words = size.div_ceil(WORD) + align.saturating_sub(1) / WORD;
        let payload = Self::describe(Storage::Owned, 0, size, Once::default(), Once::default());
        let object = rt.new_with_items(class, payload, words)?.finish();
        // The spare words make up for rounding to the alignment.
        let start = object.items().as_ptr().expose_provenance();
        object.address.set(start + (start.wrapping_neg() & align.saturating_sub(1)));
        Ok(object)
    }

    /// An instance of `class` whose `size` bytes are registers. Its members are reached through the device
    /// alone, and it takes no attributes of its own.
    pub fn on_device(rt: Rt<'r>, class: &Type<'r>, spot: Spot<'_, 'r>, size: usize) -> Result<Value<'r>> {
        let (tag, context) = (Once::new(Value::word(spot.tag as usize)), Once::new(spot.context.clone()));
        Self::describe(Storage::Device(spot.device), spot.address, size, tag, context).finish(rt, class)
    }

    fn finish(self, rt: Rt<'r>, class: &Type<'r>) -> Result<Value<'r>> {
        let sealed = self.spot().is_some();
        let object = Value::from(rt.new_object_of(class, self)?);
        if let Some(dict) = object.dict_field().filter(|_| sealed) {
            dict.set(Value::NONE);
        }
        Ok(object)
    }

    /// Whether dropping it would do nothing.
    #[inline(always)]
    pub(crate) fn refers_to_nothing(&self) -> bool {
        self.base.get().is_none() && self.link.get().is_none()
    }

    /// The root, and the offset in it.
    #[inline(always)]
    fn locate(&self) -> (&Self, usize) {
        match (self.storage.get(), self.link.get()) {
            // SAFETY: the link of a view is a root.
            (Storage::View, Some(root)) => (unsafe { root.assume_payload() }, self.address.get()),
            _ => (self, 0),
        }
    }

    /// Where the object is, if that is on a device.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub fn spot(&self) -> Option<Spot<'_, 'r>> {
        let root = self.locate().0;
        let Storage::Device(device) = root.storage.get() else { return None };
        let tag = root.base.get()?.as_parts()?.1 as u32;
        Some(Spot { device, context: root.link.get()?, address: self.address(), tag })
    }

    /// `addressof`.
    #[inline]
    pub fn address(&self) -> usize {
        let (root, offset) = self.locate();
        root.address.get().wrapping_add(offset)
    }

    /// `sizeof`.
    #[inline]
    pub fn size(&self) -> usize {
        self.size.get()
    }

    /// The object that a view was taken from.
    #[cfg(feature = "full")]
    pub(super) fn parent(&self) -> Option<&Value<'r>> {
        self.base.get().filter(|_| matches!(self.storage.get(), Storage::View))
    }

    #[cfg(feature = "full")]
    pub(super) fn owns_memory(&self) -> bool {
        matches!(self.storage.get(), Storage::Owned)
    }
}
