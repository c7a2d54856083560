//! A chip's map: a compact constant table of its peripherals, registers and fields, and the reader of it.
//!
//! A table costs no RAM. Names and register layouts that repeat are stored once, and each handle is two
//! words and `Copy`. Tables come from an SVD file (`tintype_std::svd`) or from a [`Spec`]:
//!
//! ```
//! use tintype_core::registers::Width;
//! use tintype_core::registers::map::{Map, Spec};
//!
//! const UART: Spec = Spec::block("UART", 0x4000_1000, 8).children(&[
//!     Spec::register("DATA", 0, Width::W32),
//!     Spec::register("CTRL", 4, Width::W32).reset(0x300).children(&[Spec::field("DIV", 8, 8)]),
//! ]);
//! static CHIP: Map = tintype_core::const_map!(Spec::block("DEMO", 0, 0).children(&[UART]));
//!
//! let place = CHIP.locate("UART.CTRL.DIV").unwrap();
//! assert_eq!((place.address, place.field.unwrap().mask()), (0x4000_1004, 0xff00));
//! ```
//!
//! Lookups by name scan one list, so code that repeats an access keeps the handle. A damaged table gives
//! wrong answers, never a panic.

mod handles;
mod path;
mod record;
mod spec;

use core::ops::RangeInclusive;

pub use handles::{Array, Block, EnumValue, Field, Member, Register};
pub use path::{Path, Place};
use record::Cursor;
#[doc(hidden)]
pub use record::Encoded;
#[doc(hidden)]
pub use spec::Draft;
pub use spec::Spec;

/// A chip's peripherals and address windows.
#[derive(Clone, Copy)]
pub struct Map<'a> {
    /// A little-endian `u32` count of windows, each window's first and last address as little-endian
    /// `u64`s in ascending order, then the record of the root block.
    table: &'a [u8],
}

impl<'a> Map<'a> {
    /// A map of nothing.
    pub const EMPTY: Self = Self::new(&[]);

    /// The map that `table` encodes.
    pub const fn new(table: &'a [u8]) -> Self {
        Self { table }
    }

    /// The encoded table.
    pub const fn as_bytes(self) -> &'a [u8] {
        self.table
    }

    fn split(self) -> Option<(&'a [u8], &'a [u8])> {
        let (count, rest) = self.table.split_first_chunk()?;
        rest.split_at_checked((u32::from_le_bytes(*count) as usize).wrapping_mul(16))
    }

    /// The whole chip, as a block at address 0 whose members are the peripherals.
    pub fn root(self) -> Block<'a> {
        Block(Cursor(self.split().unwrap_or_default().1))
    }

    /// The peripheral of this name. Its offset is its address.
    pub fn peripheral(self, name: impl AsRef<[u8]>) -> Option<Member<'a>> {
        self.root().member(name)
    }

    /// The member, block or register whose [`id`](Member::id) this is.
    pub fn member(self, id: u32) -> Member<'a> {
        Member(Cursor(self.table.get(self.table.len().wrapping_sub(id as usize)..).unwrap_or_default()))
    }

    /// The addresses that belong to an address block or a register: ascending ranges that do not touch.
    pub fn windows(self) -> impl Iterator<Item = RangeInclusive<u64>> {
        self.window_records()
            .iter()
            .map(|&[first, last]| u64::from_le_bytes(first)..=u64::from_le_bytes(last))
    }

    /// Whether the `bytes` bytes at `address` lie in one window.
    pub fn covers(self, address: u64, bytes: u64) -> bool {
        let windows = self.window_records();
        let index = windows.partition_point(|&[_, last]| u64::from_le_bytes(last) < address);
        windows.get(index).is_some_and(|&[first, last]| {
            u64::from_le_bytes(first) <= address
                && bytes.saturating_sub(1) <= u64::from_le_bytes(last).wrapping_sub(address)
        })
    }

    fn window_records(self) -> &'a [[[u8; 8]; 2]] {
        self.split().unwrap_or_default().0.as_chunks().0.as_chunks().0
    }
}

/// The `Map<'static>` that this crate's build script made with `tintype_std::svd::build::map`.
#[macro_export]
macro_rules! include_map {
    () => {
        $crate::registers::map::Map::new(include_bytes!(concat!(env!("OUT_DIR"), "/chip.map")))
    };
}
