//! Checked reads and writes of the bytes of a root.

use super::{CData, Once, Storage};
use crate::ctypes::device::Spot;
use crate::values::Buffer;
use crate::{Bytes, Class, Obj, Result, Rt, Type, Value, raise};
use core::cell::Cell;
use core::ptr;

/// An offset in a root. It may lie outside: each access checks.
#[derive(Clone, Copy)]
pub(in crate::ctypes) struct Position<'a, 'r> {
    root: &'a Obj<'r, CData<'r>>,
    pub offset: usize,
}

impl<'r> Obj<'r, CData<'r>> {
    /// Where the object starts.
    #[inline]
    pub(in crate::ctypes) fn position(&self) -> Position<'_, 'r> {
        match self
            .link
            .get()
            .filter(|_| matches!(self.storage.get(), Storage::View))
            .and_then(Value::downcast)
        {
            Some(root) => Position { root, offset: self.address.get() },
            None => Position { root: self, offset: 0 },
        }
    }

    /// Copies bytes out of the object, from `offset` on.
    pub fn read(&self, rt: Rt<'r>, offset: usize, bytes: &mut [u8]) -> Result<()> {
        self.part(rt, offset, bytes.len())?.read(rt, bytes)
    }

    /// Copies bytes into the object, from `offset` on.
    pub fn write(&self, rt: Rt<'r>, offset: usize, bytes: &[u8]) -> Result<()> {
        self.part(rt, offset, bytes.len())?.write(rt, bytes)
    }

    /// Lends the object's bytes, or a copy of those that might not last as long as the object.
    pub(in crate::ctypes) fn lend(&self, rt: Rt<'r>) -> Result<Buffer<'r>> {
        if self.cells().is_some() {
            return Ok(Buffer::writable(self.as_value().clone(), |this| {
                this.downcast::<CData>().and_then(|this| this.cells()).unwrap_or_default()
            }));
        }
        self.position().check(rt, self.size(), false)?;
        let mut copy = rt.new_with_items(Bytes::class(), Bytes, self.size())?;
        self.read(rt, 0, copy.items_mut())?;
        Ok(Buffer::read_only(copy.finish()))
    }

    fn cells(&self) -> Option<&[Cell<u8>]> {
        let Position { root, offset } = self.position();
        let on_loan = matches!(root.storage.get(), Storage::Shared) && root.base.get()?.is_none();
        let direct = matches!(root.storage.get(), Storage::Owned | Storage::Shared);
        let inside = offset.checked_add(self.size())? <= root.direct.get();
        // SAFETY: the bytes lie in a root that this object keeps alive, and which keeps them until it goes.
        (direct && inside && !on_loan).then(|| unsafe {
            core::slice::from_raw_parts(ptr::with_exposed_provenance(self.address()), self.size())
        })
    }

    /// Where `len` of the object's own bytes start.
    pub(in crate::ctypes) fn part(&self, rt: Rt<'r>, offset: usize, len: usize) -> Result<Position<'_, 'r>> {
        match offset.checked_add(len) {
            Some(end) if end <= self.size() => Ok(self.position().add(offset)),
            _ => Err(raise!(rt, ValueError, "'{t}' object is too small", self)),
        }
    }
}

impl<'a, 'r> Position<'a, 'r> {
    /// Wraps, so that it also steps back.
    #[inline(always)]
    pub fn add(self, offset: usize) -> Self {
        Position { offset: self.offset.wrapping_add(offset), ..self }
    }

    #[cfg(feature = "full")]
    #[inline(always)]
    pub fn root(self) -> &'a Obj<'r, CData<'r>> {
        self.root
    }

    pub fn address(self) -> usize {
        self.root.address.get().wrapping_add(self.offset)
    }

    #[inline]
    pub fn spot(self) -> Option<Spot<'a, 'r>> {
        if !matches!(self.root.storage.get(), Storage::Device(_)) {
            return None;
        }
        self.root.spot().map(|spot| Spot { address: self.address(), ..spot })
    }

    /// An instance of `class` over the `size` bytes here. `parent` becomes its `_b_base_`.
    pub fn view(self, rt: Rt<'r>, class: &Type<'r>, size: usize, parent: &Value<'r>) -> Result<Value<'r>> {
        let (base, link) = (Once::new(parent.clone()), Once::new(self.root.as_value().clone()));
        CData::describe(Storage::View, self.offset, size, base, link).finish(rt, class)
    }

    /// The address of `len` bytes that can be read, or written, until other code runs.
    #[inline]
    pub fn check(self, rt: Rt<'r>, len: usize, writing: bool) -> Result<*mut u8> {
        match self.offset.checked_add(len) {
            Some(end) if end < self.root.direct.get() => {}
            end => self.check_slowly(rt, end, writing)?,
        }
        Ok(ptr::with_exposed_provenance_mut(self.address()))
    }

    #[inline(never)]
    fn check_slowly(self, rt: Rt<'r>, end: Option<usize>, writing: bool) -> Result<()> {
        Err(match self.root.storage.get() {
            Storage::Device(_) => crate::ctypes::unserved(rt),
            #[cfg(feature = "full")]
            Storage::Returned => raise!(rt, ValueError, "the borrowed memory has been returned"),
            Storage::ReadOnly if cfg!(feature = "full") && writing => {
                raise!(rt, TypeError, "cannot modify read-only memory")
            }
            #[cfg(feature = "full")]
            Storage::Raw if self.offset == 0 && end != Some(0) => crate::ctypes::address::null_pointer(rt),
            _ if end.is_some_and(|end| end <= self.root.size()) => return Ok(()),
            _ => raise!(rt, IndexError, "access outside the {} bytes of an object", self.root.size()),
        })
    }

    pub fn read(self, rt: Rt<'r>, bytes: &mut [u8]) -> Result<()> {
        let source = self.check(rt, bytes.len(), false)?;
        // SAFETY: the source has been checked, and the slice has that length.
        unsafe { self.transfer(source, bytes.as_mut_ptr(), bytes.len(), self) };
        Ok(())
    }

    pub fn write(self, rt: Rt<'r>, bytes: &[u8]) -> Result<()> {
        let target = self.check(rt, bytes.len(), true)?;
        // SAFETY: as in `read`.
        unsafe { self.transfer(bytes.as_ptr(), target, bytes.len(), self) };
        Ok(())
    }

    /// Copies `len` bytes here. They may overlap.
    pub fn copy_from(self, rt: Rt<'r>, source: Position<'_, 'r>, len: usize) -> Result<()> {
        let (from, to) = (source.check(rt, len, false)?, self.check(rt, len, true)?);
        // SAFETY: both have been checked.
        unsafe { self.transfer(from, to, len, source) };
        Ok(())
    }

    /// # Safety
    /// `len` bytes can be read at `from` and written at `to`.
    #[inline]
    unsafe fn transfer(self, from: *const u8, to: *mut u8, len: usize, other: Position<'_, 'r>) {
        /// A raw address may be mapped hardware, where `memmove`'s overlapping accesses would count twice.
        unsafe fn once<T>(from: *const T, to: *mut T) {
            // SAFETY: the caller has matched `T` to the length, and each alignment is checked.
            unsafe {
                let value = if from.is_aligned() { from.read_volatile() } else { from.read_unaligned() };
                if to.is_aligned() { to.write_volatile(value) } else { to.write_unaligned(value) }
            }
        }
        let is_raw = |side: Position| matches!(side.root.storage.get(), Storage::Raw);
        let raw = cfg!(feature = "full") && (is_raw(self) || is_raw(other));
        // SAFETY: by the contract.
        unsafe {
            match len {
                0 => {}
                1 if raw => once(from, to),
                2 if raw => once::<u16>(from.cast(), to.cast()),
                4 if raw => once::<u32>(from.cast(), to.cast()),
                8 if raw => once::<u64>(from.cast(), to.cast()),
                _ => ptr::copy(from, to, len),
            }
        }
    }
}

#[cfg(feature = "full")]
impl<'a, 'r> Position<'a, 'r> {
    pub fn fill(self, rt: Rt<'r>, byte: u8, len: usize) -> Result<()> {
        if let Some(bytes) = [byte; 8].get(..len) {
            return self.write(rt, bytes);
        }
        // SAFETY: the bytes have been checked.
        self.check(rt, len, true).map(|target| unsafe { target.write_bytes(byte, len) })
    }

    /// How many characters of `unit` bytes come before a NUL, up to `limit`.
    pub fn measure(self, rt: Rt<'r>, unit: usize, limit: usize) -> Result<usize> {
        let start = self.check(rt, if limit == 0 { 0 } else { unit }, false)?;
        let (mut count, mut offset) = (0, 0);
        let room = self.root.size() - self.offset;
        while count < limit {
            if room - offset < unit {
                return Err(raise!(rt, ValueError, "the string has no terminator"));
            }
            // SAFETY: the character lies inside the root.
            if (offset..offset + unit).all(|index| unsafe { start.add(index).read() } == 0) {
                break;
            }
            (count, offset) = (count + 1, offset + unit);
        }
        Ok(count)
    }

    /// The dictionary of what the root keeps alive, by the offset of each pointer.
    pub fn kept(self) -> Option<&'a crate::Dict<'r>> {
        self.root.link.get().filter(|_| self.spot().is_none())?.downcast::<crate::Dict>().map(|dict| &**dict)
    }

    /// As [`kept`](Self::kept), made if need be.
    pub fn ensure_kept(self, rt: Rt<'r>) -> Result<Option<&'a crate::Dict<'r>>> {
        if self.root.link.get().is_none() {
            self.root.link.set(rt.new_dict()?.into());
        }
        Ok(self.kept())
    }
}
