//! A bus that remembers its latest accesses.

use heapless::HistoryBuf;
use tintype_core::registers::{Bus, Error, Width};

use crate::Shared;

/// One access that was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    /// Whether it was a store.
    pub write: bool,
    /// Its width.
    pub width: Width,
    /// Its address.
    pub address: usize,
    /// What was loaded or stored.
    pub value: u64,
}

/// Wraps a bus, and keeps the latest `N` accesses in a ring. Refused accesses are not kept.
///
/// ```
/// use tintype_core::registers::{Bus, Width, Window, map::Map};
/// use tintype_embedded::{Hardware, Recorder};
///
/// let mut register = 0_u32;
/// let address = (&raw mut register).expose_provenance();
/// let window = [Window::new(address, 4)];
/// // SAFETY: nothing else uses `register`.
/// let bus = Recorder::<_, 2>::new(unsafe { Hardware::new(Map::EMPTY, &window) });
///
/// for value in 1..=3 {
///     bus.write(address, Width::W32, value).unwrap();
/// }
/// assert!(bus.records().map(|record| record.value).eq([2, 3]));
/// ```
pub struct Recorder<B, const N: usize> {
    bus: B,
    ring: Shared<HistoryBuf<Record, N>>,
}

impl<B: Bus, const N: usize> Recorder<B, N> {
    /// Records the accesses to `bus`.
    pub const fn new(bus: B) -> Self {
        Self { bus, ring: Shared::new(HistoryBuf::new()) }
    }

    /// The latest accesses, oldest first.
    pub fn records(&self) -> impl Iterator<Item = Record> {
        (0..N).map_while(|age| {
            self.ring.with_interrupts_masked(|ring| ring.oldest_ordered().nth(age).copied()).ok().flatten()
        })
    }

    #[inline(never)]
    fn keep(&self, record: Record) {
        // Only a non-maskable handler can find the ring busy.
        let _ = self.ring.with_interrupts_masked(|ring| ring.write(record));
    }
}

impl<B: Bus, const N: usize> Bus for Recorder<B, N> {
    fn read(&self, address: usize, width: Width) -> Result<u64, Error> {
        let value = self.bus.read(address, width)?;
        self.keep(Record { write: false, width, address, value });
        Ok(value)
    }

    fn write(&self, address: usize, width: Width, value: u64) -> Result<(), Error> {
        self.bus.write(address, width, value)?;
        self.keep(Record { write: true, width, address, value });
        Ok(())
    }

    fn uninterrupted(&self, section: &mut dyn FnMut()) {
        self.bus.uninterrupted(section);
    }

    fn admits(&self, address: usize, size: usize) -> bool {
        self.bus.admits(address, size)
    }
}
