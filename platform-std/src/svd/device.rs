//! The intermediate form: a chip as plain data, which every output is made from.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use tintype_core::registers::map::Array;
use tintype_core::registers::{Access, Behavior, Width};

/// A chip. Among siblings, names are unique; descriptions are one line each.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Device {
    /// The chip's name.
    pub name: String,
    /// The chip's description.
    pub description: String,
    /// The peripherals: blocks whose offset is their address.
    pub peripherals: Vec<Member>,
    /// The addresses of the address blocks and registers: ascending ranges that do not touch.
    pub windows: Vec<RangeInclusive<u64>>,
    /// What is wrong with the file, in the order of its lines.
    pub flaws: Vec<Flaw>,
    /// The files that were read: any patches, then the SVD file that the flaws' lines refer to.
    pub files: Vec<PathBuf>,
}

/// A peripheral, cluster or register at its place, or an array of them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    /// The name, without `[%s]`.
    pub name: String,
    /// The description.
    pub description: String,
    /// The bytes from the start of the block that holds it.
    pub offset: u64,
    /// The count and stride, if it is an array.
    pub array: Option<Array>,
    /// What it is, or what each element is.
    pub kind: Kind,
}

/// What a [`Member`] is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A peripheral or a cluster, with its members.
    Block(Vec<Member>),
    /// A register.
    Register(Register),
}

/// A register's contents.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Register {
    /// The size that the file declares, from 1 to 64 bits.
    pub bits: u8,
    /// The width of each access: the narrowest that holds those bits.
    pub width: Width,
    /// The value after a reset.
    pub reset: u64,
    /// The access and side effects.
    pub behavior: Behavior,
    /// The fields, each of which fits the register. They may overlap.
    pub fields: Vec<Field>,
}

/// Adjacent bits of a register.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// The name.
    pub name: String,
    /// The description.
    pub description: String,
    /// The lowest bit.
    pub lsb: u8,
    /// The number of bits.
    pub width: u8,
    /// The access and side effects, its own or its register's.
    pub behavior: Behavior,
    /// The enumerated values, each of which fits the field.
    pub values: Vec<EnumValue>,
}

/// A name for one value of a field.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EnumValue {
    /// The name. A value for reading and one for writing may share it.
    pub name: String,
    /// The description.
    pub description: String,
    /// The number.
    pub value: u64,
    /// Whether the name is for values read, values written, or both.
    pub usage: Access,
}

/// Something wrong with a file that could still be imported. It prints as `path: message`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Flaw {
    /// The line in the SVD file; none for what only shows after a patch.
    pub line: Option<u32>,
    /// The flawed thing, as the file names it: `UART.CTRL.DIV`.
    pub path: String,
    /// What is wrong, and what was done about it.
    pub message: String,
    /// Whether something in the file was left out because of it.
    pub is_loss: bool,
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        f.write_str(&self.message)
    }
}

impl Device {
    /// Calls `visit` with the path and address of every register, arrays expanded, until it fails.
    pub fn try_for_each_register<E>(
        &self,
        mut visit: impl FnMut(&str, u64, &Register) -> Result<(), E>,
    ) -> Result<(), E> {
        visit_registers(&self.peripherals, &mut String::new(), 0, &mut visit)
    }
}

fn visit_registers<E>(
    members: &[Member],
    path: &mut String,
    base: u64,
    visit: &mut impl FnMut(&str, u64, &Register) -> Result<(), E>,
) -> Result<(), E> {
    let parent = path.len();
    for member in members {
        for (index, offset) in member.element_offsets().enumerate() {
            path.truncate(parent);
            path.push_str(&member.name);
            if member.array.is_some() {
                path.push_str(&format!("[{index}]"));
            }
            match &member.kind {
                Kind::Register(register) => visit(path, base + offset, register)?,
                Kind::Block(members) => {
                    path.push('.');
                    visit_registers(members, path, base + offset, visit)?;
                }
            }
        }
    }
    Ok(())
}

impl Member {
    /// The bytes that it spans, or that one element spans.
    pub fn element_size(&self) -> u64 {
        match &self.kind {
            Kind::Register(register) => register.width.bytes() as u64,
            Kind::Block(members) => members.iter().map(Self::end).max().unwrap_or(0),
        }
    }

    /// The offset of each element, or the one offset of what is no array.
    pub(super) fn element_offsets(&self) -> impl DoubleEndedIterator<Item = u64> {
        let Array { count, stride } = self.array.unwrap_or(Array { count: 1, stride: 0 });
        (0..count).map(move |index| self.offset + u64::from(index) * stride)
    }

    /// The offset just past its last byte.
    pub(super) fn end(&self) -> u64 {
        self.element_offsets().next_back().unwrap_or(self.offset) + self.element_size()
    }
}
