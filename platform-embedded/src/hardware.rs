//! The chip's own bus: volatile loads and stores, inside windows that the firmware vouches for.

use core::ptr;
use core::sync::atomic::{AtomicU8, Ordering, compiler_fence};

use tintype_core::registers::map::Map;
use tintype_core::registers::{Bus, Error, Width, Window};

/// What a fault handler needs to know. It changes only inside a critical section.
static ACCESS: AtomicU8 = AtomicU8::new(NONE);
const NONE: u8 = 0;
const UNDER_WAY: u8 = 1;
const FAULTED: u8 = 2;

/// The processor's memory bus, limited to a chip map's windows and those granted beside them.
///
/// As a `const`, its checks fold away in typed accessors.
///
/// ```
/// use tintype_core::registers::{Bus, Error, Width, Window, map::Map};
/// use tintype_embedded::Hardware;
///
/// // SAFETY: this chip has a UART there, and the UART cannot write to memory.
/// const BUS: Hardware = unsafe { Hardware::new(Map::EMPTY, &[Window::new(0x4000_2000, 0x1000)]) };
///
/// assert_eq!(BUS.read(0x2000_0000, Width::W32), Err(Error::Unmapped));
/// assert_eq!(BUS.read(0x4000_2001, Width::W32), Err(Error::Misaligned));
/// ```
#[derive(Clone, Copy)]
pub struct Hardware<'a> {
    map: Map<'a>,
    granted: &'a [Window],
}

impl<'a> Hardware<'a> {
    /// A bus over the windows of `map` and those in `granted`.
    ///
    /// # Safety
    ///
    /// While the bus lives, every aligned volatile load or store in those windows must be sound: they hold
    /// device registers, not memory that Rust code refers to. Where a device can itself write to memory
    /// (a DMA or flash controller), the caller answers for what the bus's users make it do.
    pub const unsafe fn new(map: Map<'a>, granted: &'a [Window]) -> Self {
        Self { map, granted }
    }

    /// Tells a fault handler whether the fault came from a checked access, such as a script's.
    ///
    /// If so, the handler should resume after the faulting instruction, and the access ends in
    /// [`Error::Fault`]. Some chips fault on a peripheral that is absent or has no clock.
    pub fn claim_fault() -> bool {
        let ours = ACCESS.load(Ordering::Relaxed) != NONE;
        if ours {
            ACCESS.store(FAULTED, Ordering::Relaxed);
        }
        ours
    }

    /// One checked access: a store if there is a `value`, else a load.
    fn access(&self, address: usize, width: Width, value: Option<u64>) -> Result<u64, Error> {
        if !width.aligns(address) {
            return Err(Error::Misaligned);
        }
        if !self.admits(address, width.bytes()) {
            return Err(Error::Unmapped);
        }
        critical_section::with(|_| {
            ACCESS.store(UNDER_WAY, Ordering::Relaxed);
            compiler_fence(Ordering::SeqCst);
            // SAFETY: the address is aligned and admitted, as checked above.
            let outcome = unsafe {
                match value {
                    Some(value) => self.write_unchecked(address, width, value).map(|()| value),
                    None => self.read_unchecked(address, width),
                }
            };
            compiler_fence(Ordering::SeqCst);
            let faulted = ACCESS.load(Ordering::Relaxed) == FAULTED;
            ACCESS.store(NONE, Ordering::Relaxed);
            if faulted { Err(Error::Fault) } else { outcome }
        })
    }
}

impl Bus for Hardware<'_> {
    fn read(&self, address: usize, width: Width) -> Result<u64, Error> {
        self.access(address, width, None)
    }

    fn write(&self, address: usize, width: Width, value: u64) -> Result<(), Error> {
        self.access(address, width, Some(value)).map(drop)
    }

    #[inline]
    fn uninterrupted(&self, section: &mut dyn FnMut()) {
        critical_section::with(|_| section());
    }

    #[inline(always)]
    fn admits(&self, address: usize, size: usize) -> bool {
        // Spelt out, this folds for a constant bus even when optimising for size, which `any` does not.
        let mut windows = self.granted;
        while let [window, rest @ ..] = windows {
            if window.contains(address, size) {
                return true;
            }
            windows = rest;
        }
        self.map.covers(address as u64, size as u64)
    }

    #[inline(always)]
    unsafe fn read_unchecked(&self, address: usize, width: Width) -> Result<u64, Error> {
        let register = ptr::with_exposed_provenance::<u8>(address);
        // SAFETY: the caller promises an aligned address in a window, and `new`'s caller that this is sound.
        Ok(unsafe {
            match width {
                Width::W8 => register.read_volatile().into(),
                Width::W16 => register.cast::<u16>().read_volatile().into(),
                Width::W32 => register.cast::<u32>().read_volatile().into(),
                Width::W64 => register.cast::<u64>().read_volatile(),
            }
        })
    }

    #[inline(always)]
    unsafe fn write_unchecked(&self, address: usize, width: Width, value: u64) -> Result<(), Error> {
        let register = ptr::with_exposed_provenance_mut::<u8>(address);
        // SAFETY: as in `read_unchecked`.
        unsafe {
            match width {
                Width::W8 => register.write_volatile(value as u8),
                Width::W16 => register.cast::<u16>().write_volatile(value as u16),
                Width::W32 => register.cast::<u32>().write_volatile(value as u32),
                Width::W64 => register.cast::<u64>().write_volatile(value),
            }
        }
        Ok(())
    }
}
