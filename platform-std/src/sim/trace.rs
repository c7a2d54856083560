//! The record of bus accesses, and how it reads.

use std::fmt;

use tintype_core::registers::map::{Map, Register};
use tintype_core::registers::{Access, Width};

use super::target::Target;

/// Which way an access goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// A load.
    Read,
    /// A store.
    Write,
}

/// One access, as the simulator keeps it.
#[derive(Clone, Copy)]
pub(super) struct Record {
    pub direction: Direction,
    pub width: Width,
    pub address: usize,
    pub value: u64,
    pub faulted: bool,
    /// The [`Register::id`] of the register that a script named, which tells alternates apart, or 0.
    pub named: u32,
}

/// One bus access of a trace.
///
/// It prints as `W32 0x40001000 0x00000507 UART.CTRL`, and with `{:#}` also `EN=1 PARITY=Odd DIV=5`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// Read or write.
    pub direction: Direction,
    /// The width of the access.
    pub width: Width,
    /// The address.
    pub address: usize,
    /// The value that was read or written.
    pub value: u64,
    /// Whether an injected fault made the access fail.
    pub faulted: bool,
    /// The path of the register, or `?` where the map has none.
    pub register: String,
    /// The register's fields in this access, such as `EN=1 PARITY=Odd`.
    pub fields: String,
}

impl Direction {
    fn allowed_by(self, access: Access) -> bool {
        if self == Self::Read { access.readable() } else { access.writable() }
    }
}

impl Record {
    pub fn new(direction: Direction, address: usize, width: Width, value: u64) -> Self {
        Self { direction, width, address, value: value & width.mask(), faulted: false, named: 0 }
    }

    /// Whether a hook on `target` is to run for this access.
    pub fn triggers(&self, target: &Target, direction: Direction) -> bool {
        !self.faulted && self.direction == direction && target.is_hit_by(self.address, self.width)
    }

    /// The path of the register that fits the access best, and that register if it fits exactly.
    pub fn register<'a>(&self, map: Map<'a>) -> (String, Option<Register<'a>>) {
        let (mut best, mut found) = (None, (String::from("?"), None));
        map.registers_at(self.address as u64, |path, register| {
            let is_exact = path.address == self.address as u64 && register.width() == self.width;
            let is_allowed = self.direction.allowed_by(register.behavior().access);
            let merit = Some((self.named == register.id(), is_exact, is_allowed));
            if merit > best {
                (best, found) = (merit, (path.to_string(), is_exact.then_some(register)));
            }
        });
        found
    }

    pub fn event(&self, map: Map) -> Event {
        let Self { direction, width, address, value, faulted, .. } = *self;
        let (name, register) = self.register(map);
        let fields = register.iter().flat_map(|register| register.fields());
        let fields =
            fields.filter(|field| !faulted && direction.allowed_by(field.behavior().access)).map(|field| {
                let number = (value & field.mask()) >> field.lsb();
                let named =
                    field.values().find(|it| it.value() == number && direction.allowed_by(it.usage()));
                match named {
                    Some(named) => format!("{}={}", field.name(), named.name()),
                    None if number < 10 => format!("{}={number}", field.name()),
                    None => format!("{}={number:#x}", field.name()),
                }
            });
        let fields = fields.collect::<Vec<_>>().join(" ");
        Event { direction, width, address, value, faulted, register: name, fields }
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { direction, width, address, value, register, fields, .. } = self;
        let letter = if *direction == Direction::Read { 'R' } else { 'W' };
        let digits = 2 + 2 * width.bytes();
        write!(f, "{letter}{} {address:#010x} {value:#0digits$x} {register}", width.bits())?;
        if self.faulted {
            f.write_str(" (fault)")?;
        }
        if f.alternate() && !fields.is_empty() {
            write!(f, " {fields}")?;
        }
        Ok(())
    }
}
