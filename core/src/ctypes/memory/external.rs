//! Roots over memory that is not the object's own: constants, Rust slices, moved blocks and raw addresses.

use super::{CData, Once, Position, Storage};
use crate::ctypes::info::StgInfo;
use crate::ctypes::state::State;
use crate::values::Buffer;
use crate::{Bytes, Class, Obj, Result, Rt, Type, Value, raise};

/// Lets scripts and safe code use integers as addresses: `from_address`, casts, and foreign calls.
///
/// Without it a pointer is followed only into an object that it keeps alive.
///
/// # Safety
/// From now on any code that can use the runtime can read and write the whole address space, so all of it
/// must be trusted as C code is.
pub unsafe fn allow_raw_addresses(rt: Rt<'_>) -> Result<()> {
    let root = CData::root(rt, Storage::Raw, 0, usize::MAX, Value::NONE)?;
    rt.state::<State>()?.address_space.set(root.into());
    Ok(())
}

/// Calls `body` with an instance of `class` that reads `bytes` in place. Assignments raise `TypeError`.
///
/// If the instance or a view of it outlives the call, using it raises `ValueError`.
pub fn view_bytes<'r, R>(
    rt: Rt<'r>,
    class: &Type<'r>,
    bytes: &[u8],
    body: impl FnOnce(&Value<'r>) -> Result<R>,
) -> Result<R> {
    let (_loan, view) =
        Loan::new(rt, class, Storage::ReadOnly, bytes.as_ptr().expose_provenance(), bytes.len())?;
    body(&view)
}

/// As [`view_bytes`], with assignments that change `bytes`.
///
/// ```
/// # use tintype_core::{*, ctypes::*};
/// # Runtime::new(&std::alloc::System, Options::default()).unwrap().run(|rt| {
/// let header = Builder::structure(rt, "Header").big_endian().field("port", Scalar::UShort).build()?;
/// let mut packet = [0, 80, 0xff];
/// view_bytes_mut(rt, &header, &mut packet, |header| header.set(rt, "port", 443))?;
/// assert_eq!(packet, [1, 187, 0xff]);
/// # Ok(()) }).unwrap();
/// ```
pub fn view_bytes_mut<'r, R>(
    rt: Rt<'r>,
    class: &Type<'r>,
    bytes: &mut [u8],
    body: impl FnOnce(&Value<'r>) -> Result<R>,
) -> Result<R> {
    let (_loan, view) =
        Loan::new(rt, class, Storage::Shared, bytes.as_mut_ptr().expose_provenance(), bytes.len())?;
    body(&view)
}

/// Ends its root's access when it is dropped, also by a panic.
struct Loan<'r>(Obj<'r, CData<'r>>);

impl<'r> Loan<'r> {
    fn new(
        rt: Rt<'r>,
        class: &Type<'r>,
        storage: Storage,
        address: usize,
        len: usize,
    ) -> Result<(Self, Value<'r>)> {
        let loan = Loan(CData::root(rt, storage, address, len, Value::NONE)?);
        let view = StgInfo::require(rt, class)?.view_of(rt, &loan.0, 0)?;
        Ok((loan, view))
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        self.0.storage.set(Storage::Returned);
        self.0.direct.set(0);
    }
}

impl<'r> CData<'r> {
    /// Callers in this module uphold the invariant of `CData`.
    fn root(
        rt: Rt<'r>,
        storage: Storage,
        address: usize,
        size: usize,
        base: Value<'r>,
    ) -> Result<Obj<'r, Self>> {
        rt.new_object(Self::describe(storage, address, size, Once::new(base), Once::default()))
    }

    /// A root over a `bytes` object and the NUL that follows it.
    pub(in crate::ctypes) fn over_bytes(rt: Rt<'r>, bytes: &Obj<'r, Bytes>) -> Result<Obj<'r, Self>> {
        let address = bytes.items().as_ptr().expose_provenance();
        Self::root(rt, Storage::ReadOnly, address, bytes.items().len() + 1, bytes.as_value().clone())
    }

    /// A root over the bytes that a buffer lends, and keeps in place.
    pub(in crate::ctypes) fn over_buffer(rt: Rt<'r>, buffer: Obj<'r, Buffer<'r>>) -> Result<Obj<'r, Self>> {
        let cells =
            buffer.cells().ok_or_else(|| raise!(rt, TypeError, "underlying buffer is not writable"))?;
        Self::root(rt, Storage::Shared, cells.as_ptr().expose_provenance(), cells.len(), buffer.into())
    }

    /// A new root for the whole address space, if raw addresses are allowed. It keeps `companion` alive.
    pub(in crate::ctypes) fn address_space(rt: Rt<'r>, companion: Value<'r>) -> Result<Obj<'r, Self>> {
        State::address_space(rt)?;
        Self::root(rt, Storage::Raw, 0, usize::MAX, companion)
    }

    /// What a root without a C type stands in for.
    pub(in crate::ctypes) fn stands_for(&self) -> Option<&Value<'r>> {
        self.base.get()
    }

    /// `resize`. Old blocks stay until the object goes, so no address that was ever taken dangles.
    pub(in crate::ctypes) fn resize(
        this: &Obj<'r, Self>,
        rt: Rt<'r>,
        size: usize,
        align: usize,
    ) -> Result<()> {
        if !this.owns_memory() {
            return Err(raise!(rt, ValueError, "the object does not own its memory"));
        }
        let newest = || core::iter::successors(Some(this), |block| block.base.get()?.downcast()).last();
        let capacity = |block: &Obj<'r, Self>| block.items().as_ptr_range().end.addr() - block.address.get();
        while let Some(room) = newest().map(capacity).filter(|&room| room < size) {
            let block = Self::allocate(rt, Self::class(), size.max(room.saturating_add(room / 2)), align)?;
            // Allocating can run a finalizer that resizes the object.
            if let Some(last) = newest().filter(|last| capacity(last) < size) {
                block.position().copy_from(rt, this.position(), this.size())?;
                this.address.set(block.address.get());
                last.base.set(block.into());
            }
        }
        let old_size = this.size.replace(size);
        this.direct.set(size);
        this.position().add(old_size.min(size)).fill(rt, 0, size.saturating_sub(old_size))
    }
}

impl<'r> Position<'_, 'r> {
    /// The position of `address` in the same root, if it lies inside or just past the end.
    pub fn at_address(self, address: usize) -> Option<Self> {
        let position = self.add(address.wrapping_sub(self.address()));
        (position.offset <= self.root().size()).then_some(position)
    }
}
