//! What a path in a test names: a register, a field, or a bare word.

use tintype_core::registers::Width;
use tintype_core::registers::map::{Field, Map, Register};

use super::cell::CELL;
use crate::svd;

/// Some bits of one register.
#[derive(Clone, Copy)]
pub struct Target {
    pub address: usize,
    pub width: Width,
    /// None for a word that is named by its address.
    pub register: Option<Register<'static>>,
    pub field: Option<Field<'static>>,
}

/// A decimal number, or a hexadecimal or binary one with its prefix.
pub fn number(text: &str) -> Option<u64> {
    let digits = text.replace('_', "");
    match digits.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => u64::from_str_radix(digits, 16).ok(),
        Some(("0b" | "0B", digits)) => u64::from_str_radix(digits, 2).ok(),
        _ => digits.parse().ok(),
    }
}

/// Says that `owner` has no `name`, and suggests the nearest one that it has.
pub fn unknown<'a>(owner: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    svd::Error::unknown_name(&format!("{owner} has no"), name, known).to_string()
}

impl Target {
    /// Finds `UART.CTRL`, `DMA.CH[1].MODE.P0`, or the 32-bit word at an address such as `0x40001080`.
    pub fn find(map: Map<'static>, path: &str) -> Result<Self, String> {
        let target = if let Some(address) = number(path) {
            Self { address: address as usize, width: Width::W32, register: None, field: None }
        } else {
            let place = svd::locate(map, path).map_err(|error| error.cause)?;
            let register = place.member.register().ok_or_else(|| format!("{path} is not a register"))?;
            if place.member.array().is_some() && place.field.is_none() && !path.ends_with(']') {
                return Err(format!("{path} is an array, so it needs an index"));
            }
            let (address, width) = (place.address as usize, register.width());
            Self { address, width, register: Some(register), field: place.field }
        };
        if target.address % CELL + target.width.bytes() > CELL {
            return Err(format!("{path} is misaligned"));
        }
        Ok(target)
    }

    /// Its bits within the register.
    pub fn mask(&self) -> u64 {
        self.field.map_or(self.width.mask(), Field::mask)
    }

    /// Its value, out of the register's.
    pub fn extract(&self, word: u64) -> u64 {
        (word & self.mask()) >> self.mask().trailing_zeros()
    }

    /// Its value at its place in the register, if it fits.
    pub fn insert(&self, value: u64) -> Result<u64, String> {
        let (lsb, bits) = (self.mask().trailing_zeros(), self.mask().count_ones());
        let name = self.field.map(Field::name).or(self.register.map(Register::name)).unwrap_or("a word");
        match value.unbounded_shr(bits) {
            0 => Ok(value << lsb),
            _ => Err(format!("{value:#x} does not fit in the {bits} bits of {name}")),
        }
    }

    /// The number that `text` is, or that the field enumerates under that name.
    pub fn parse(&self, text: &str) -> Result<u64, String> {
        let values = || self.field.iter().flat_map(|field| field.values());
        let named = || values().find(|named| named.name() == text).map(|named| named.value());
        number(text).or_else(named).ok_or_else(|| {
            let owner = self.field.map_or("the register", Field::name);
            unknown(owner, text, values().map(|named| named.name()))
        })
    }

    /// Whether the bits are those that reads see.
    pub fn is_readable(&self) -> bool {
        let behavior = self.field.map(Field::behavior).or(self.register.map(Register::behavior));
        behavior.unwrap_or_default().access.readable()
    }
}
