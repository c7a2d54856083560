//! The bus: the one way in which any register is read or written.

use super::Error;

/// The width of one bus access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Width {
    /// One byte.
    W8 = 1,
    /// Two bytes.
    W16 = 2,
    /// Four bytes.
    W32 = 4,
    /// Eight bytes.
    W64 = 8,
}

impl Width {
    /// The width of exactly this many bytes, if a bus has one.
    #[inline]
    pub const fn from_bytes(bytes: usize) -> Option<Self> {
        match bytes {
            1 => Some(Self::W8),
            2 => Some(Self::W16),
            4 => Some(Self::W32),
            8 => Some(Self::W64),
            _ => None,
        }
    }

    /// The width in bytes.
    #[inline]
    pub const fn bytes(self) -> usize {
        self as usize
    }

    /// The width in bits.
    #[inline]
    pub const fn bits(self) -> u32 {
        self as u32 * 8
    }

    /// A word of this width with every bit set.
    #[inline]
    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    /// Whether an access of this width may start at `address`.
    #[inline]
    pub const fn aligns(self, address: usize) -> bool {
        address & (self.bytes() - 1) == 0
    }
}

/// A range of addresses that may be accessed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Window {
    /// The first address.
    pub start: usize,
    /// The size in bytes.
    pub size: usize,
}

impl Window {
    /// The `size` bytes from `start` on.
    #[inline]
    pub const fn new(start: usize, size: usize) -> Self {
        Self { start, size }
    }

    /// Whether all `size` bytes from `address` on lie in this window.
    #[inline]
    pub const fn contains(&self, address: usize, size: usize) -> bool {
        address >= self.start && size <= self.size && address - self.start <= self.size - size
    }
}

/// Something that registers live on: the hardware, a simulator, or a link to another chip.
///
/// Each call of [`read`](Bus::read) or [`write`](Bus::write) is exactly one access. The bus knows its
/// own [`Window`]s, and refuses an address outside them without making an access.
///
/// ```
/// use core::cell::Cell;
/// use tintype_core::registers::{Bus, Error, Width};
///
/// /// One register, at address 0x100.
/// struct Latch(Cell<u64>);
///
/// impl Bus for Latch {
///     fn read(&self, address: usize, _: Width) -> Result<u64, Error> {
///         (address == 0x100).then(|| self.0.get()).ok_or(Error::Unmapped)
///     }
///     fn write(&self, address: usize, _: Width, value: u64) -> Result<(), Error> {
///         (address == 0x100).then(|| self.0.set(value)).ok_or(Error::Unmapped)
///     }
/// }
/// ```
pub trait Bus {
    /// Makes one load, or refuses with [`Error::Unmapped`] or [`Error::Misaligned`].
    fn read(&self, address: usize, width: Width) -> Result<u64, Error>;

    /// Makes one store of the low `width` bits of `value`, or refuses as [`read`](Bus::read) does.
    fn write(&self, address: usize, width: Width, value: u64) -> Result<(), Error>;

    /// Runs `section` once, with nothing else on the bus meanwhile. Hardware masks interrupts.
    fn uninterrupted(&self, section: &mut dyn FnMut()) {
        section();
    }

    /// Whether the `_unchecked` methods may be used on these `size` bytes, for as long as the bus lives.
    ///
    /// A typed block asks once, when it is made. A bus that overrides those methods to skip its checks
    /// must override this too, and answer from its windows.
    #[inline]
    fn admits(&self, address: usize, size: usize) -> bool {
        let _ = (address, size);
        true
    }

    /// [`read`](Bus::read), which may skip its checks.
    ///
    /// # Safety
    ///
    /// `address` is aligned to `width`, and the access lies in a range that this bus [admits](Bus::admits).
    #[inline]
    unsafe fn read_unchecked(&self, address: usize, width: Width) -> Result<u64, Error> {
        self.read(address, width)
    }

    /// [`write`](Bus::write), which may skip its checks.
    ///
    /// # Safety
    ///
    /// As for [`read_unchecked`](Bus::read_unchecked).
    #[inline]
    unsafe fn write_unchecked(&self, address: usize, width: Width, value: u64) -> Result<(), Error> {
        self.write(address, width, value)
    }
}

impl<B: Bus + ?Sized> Bus for &B {
    #[inline]
    fn read(&self, address: usize, width: Width) -> Result<u64, Error> {
        B::read(self, address, width)
    }

    #[inline]
    fn write(&self, address: usize, width: Width, value: u64) -> Result<(), Error> {
        B::write(self, address, width, value)
    }

    #[inline]
    fn uninterrupted(&self, section: &mut dyn FnMut()) {
        B::uninterrupted(self, section);
    }

    #[inline]
    fn admits(&self, address: usize, size: usize) -> bool {
        B::admits(self, address, size)
    }

    #[inline(always)]
    unsafe fn read_unchecked(&self, address: usize, width: Width) -> Result<u64, Error> {
        // SAFETY: the caller's promise is about `admits`, which is `B`'s.
        unsafe { B::read_unchecked(self, address, width) }
    }

    #[inline(always)]
    unsafe fn write_unchecked(&self, address: usize, width: Width, value: u64) -> Result<(), Error> {
        // SAFETY: the caller's promise is about `admits`, which is `B`'s.
        unsafe { B::write_unchecked(self, address, width, value) }
    }
}
