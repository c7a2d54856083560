//! Typed views of a table's records.

use super::record::{Attribute, Cursor};
use super::spec::{BLOCK_FLAG, USUAL_FIELD_BITS, USUAL_REGISTER_BYTES};
use crate::registers::{Access, Behavior, Rules, Width, field_mask};

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap_or_default()
}

macro_rules! handles {
    ($($(#[$doc:meta])* $handle:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $handle<'a>(pub(super) Cursor<'a>);

        impl<'a> $handle<'a> {
            /// The name.
            pub fn name(self) -> &'a str {
                text(self.0.name())
            }

            /// The name's UTF-8, for firmware that has no other use for the code that validates it.
            pub fn name_bytes(self) -> &'a [u8] {
                self.0.name()
            }

            /// A number that is this record's alone within its map: see [`Map::member`](super::Map::member).
            pub fn id(self) -> u32 {
                self.0.0.len() as u32
            }

            /// The description; empty if the map was made without them.
            pub fn description(self) -> &'a str {
                text(self.0.description())
            }
        }
    )*};
}

handles! {
    /// A block or a register at its place in a block, or an array of them.
    Member;
    /// A chip, a peripheral or a cluster: registers and blocks at offsets.
    Block;
    /// A register.
    Register;
    /// Adjacent bits of a register.
    Field;
    /// A name for one value of a field.
    EnumValue;
}

/// The shape of an array of registers or blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    /// The number of elements, at least 1.
    pub count: u32,
    /// The bytes from one element to the next.
    pub stride: u64,
}

fn behavior(record: Cursor) -> Behavior {
    Behavior::unpack(record.get(Attribute::Flags) as u16)
}

impl<'a> Member<'a> {
    /// The bytes from the start of the block that holds it.
    pub fn offset(self) -> u64 {
        self.0.get(Attribute::Offset)
    }

    /// The count and stride, if it is an array.
    pub fn array(self) -> Option<Array> {
        let count = self.0.get(Attribute::Count) as u32;
        (count > 0).then(|| Array { count, stride: self.0.get(Attribute::Stride) })
    }

    /// The offset of one element, if this is an array that has it.
    pub fn element_offset(self, index: u32) -> Option<u64> {
        let array = self.array().filter(|array| index < array.count)?;
        Some(self.offset().wrapping_add(array.stride.wrapping_mul(index.into())))
    }

    /// The bytes that it spans, or that one element spans.
    pub fn element_size(self) -> u64 {
        self.register().map_or_else(|| Block(self.0).size(), |register| register.width().bytes() as u64)
    }

    /// The block that it is, or that each element is.
    pub fn block(self) -> Option<Block<'a>> {
        (self.0.get(Attribute::Flags) as u16 & BLOCK_FLAG != 0).then_some(Block(self.0))
    }

    /// A block's members or a register's fields, alike, for code that goes by name.
    pub(in crate::registers) fn children(self) -> impl Iterator<Item = Self> {
        self.0.children().map(Member)
    }

    /// One of the [`children`](Self::children) of a register.
    pub(in crate::registers) fn as_field(self) -> Field<'a> {
        Field(self.0)
    }

    /// The register that it is, or that each element is.
    pub fn register(self) -> Option<Register<'a>> {
        self.block().is_none().then_some(Register(self.0))
    }
}

impl<'a> Block<'a> {
    /// The bytes from its start to the end of its last register.
    pub fn size(self) -> u64 {
        self.0.get(Attribute::Size)
    }

    /// Its registers and blocks, in the order of their definition.
    pub fn members(self) -> impl ExactSizeIterator<Item = Member<'a>> + Clone {
        self.0.children().map(Member)
    }

    /// The member of this name.
    pub fn member(self, name: impl AsRef<[u8]>) -> Option<Member<'a>> {
        self.0.child(name.as_ref()).map(Member)
    }

    /// A number that blocks have in common when they share their list of members, as a peripheral does
    /// with one derived from it.
    pub fn layout_id(self) -> usize {
        self.0.children().address()
    }
}

impl<'a> Register<'a> {
    /// The width of each access.
    pub fn width(self) -> Width {
        let bytes = self.0.get(Attribute::Size) as u8 ^ USUAL_REGISTER_BYTES;
        Width::from_bytes(bytes.into()).unwrap_or(Width::W32)
    }

    /// The value after a reset.
    pub fn reset(self) -> u64 {
        self.0.get(Attribute::Reset)
    }

    /// The access and side effects that the register itself declares; a field may declare others.
    pub fn behavior(self) -> Behavior {
        behavior(self.0)
    }

    /// Its rules. This visits every field, so keep the result.
    pub fn rules(self) -> Rules {
        let rules = Rules::new(self.width(), self.reset(), self.behavior());
        self.fields().fold(rules, |rules, field| rules.field(field.mask(), field.behavior()))
    }

    /// Its fields, in the order of their definition.
    pub fn fields(self) -> impl ExactSizeIterator<Item = Field<'a>> + Clone {
        self.0.children().map(Field)
    }

    /// The field of this name.
    pub fn field(self, name: impl AsRef<[u8]>) -> Option<Field<'a>> {
        self.0.child(name.as_ref()).map(Field)
    }
}

impl<'a> Field<'a> {
    /// The lowest bit.
    pub fn lsb(self) -> u8 {
        self.0.get(Attribute::Offset) as u8
    }

    /// The number of bits.
    pub fn width(self) -> u8 {
        self.0.get(Attribute::Size) as u8 ^ USUAL_FIELD_BITS
    }

    /// Its bits, at their place in the register.
    #[inline(never)]
    pub fn mask(self) -> u64 {
        field_mask(self.lsb().into(), self.width().into())
    }

    /// The access and side effects, its own or inherited.
    pub fn behavior(self) -> Behavior {
        behavior(self.0)
    }

    /// Its enumerated values, those for reading and those for writing.
    pub fn values(self) -> impl ExactSizeIterator<Item = EnumValue<'a>> + Clone {
        self.0.children().map(EnumValue)
    }

    /// The number to write for an enumerated name. A name that only describes what is read has none.
    pub fn value_to_write(self, name: impl AsRef<[u8]>) -> Option<u64> {
        let name = name.as_ref();
        let named = self.values().find(|named| named.name_bytes() == name && named.usage().writable());
        named.map(EnumValue::value)
    }

    /// The enumerated value that describes a number that was read.
    pub fn value_read(self, value: u64) -> Option<EnumValue<'a>> {
        self.values().find(|named| named.value() == value && named.usage().readable())
    }
}

impl EnumValue<'_> {
    /// The number.
    pub fn value(self) -> u64 {
        self.0.get(Attribute::Offset)
    }

    /// Whether the name is for values read, values written, or both.
    pub fn usage(self) -> Access {
        behavior(self.0).access
    }
}
