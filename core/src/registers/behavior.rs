//! What a datasheet says about a register or a field: who may access it, and with what side effects.

/// Declares an enumeration whose values have SVD spellings and small codes.
macro_rules! vocabulary {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)*
        }

        impl $name {
            /// Every value, in the order of their codes.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The spelling in an SVD file.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }

            /// The value with this SVD spelling.
            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|value| value.name() == name)
            }

            fn from_code(code: u8) -> Self {
                Self::ALL.get(usize::from(code)).copied().unwrap_or_default()
            }
        }
    };
}

vocabulary! {
    /// Whether a register or field can be read and written: SVD's `access`.
    Access {
        /// Reads and writes both work.
        #[default]
        ReadWrite = "read-write",
        /// Writes have no effect.
        ReadOnly = "read-only",
        /// Reads give nothing meaningful.
        WriteOnly = "write-only",
        /// Write-only, and only the first write after a reset counts.
        WriteOnce = "writeOnce",
        /// Readable, and only the first write after a reset counts.
        ReadWriteOnce = "read-writeOnce",
    }
}

vocabulary! {
    /// What a write does to the stored bits: SVD's `modifiedWriteValues`.
    WriteEffect {
        /// The value is stored.
        #[default]
        Store = "modify",
        /// Each 1 clears its bit.
        OneToClear = "oneToClear",
        /// Each 1 sets its bit.
        OneToSet = "oneToSet",
        /// Each 1 inverts its bit.
        OneToToggle = "oneToToggle",
        /// Each 0 clears its bit.
        ZeroToClear = "zeroToClear",
        /// Each 0 sets its bit.
        ZeroToSet = "zeroToSet",
        /// Each 0 inverts its bit.
        ZeroToToggle = "zeroToToggle",
        /// Any write clears every bit.
        Clear = "clear",
        /// Any write sets every bit.
        Set = "set",
    }
}

vocabulary! {
    /// What a read does besides giving the value: SVD's `readAction`.
    ReadAction {
        /// Nothing.
        #[default]
        None = "none",
        /// Clears every bit.
        Clear = "clear",
        /// Sets every bit.
        Set = "set",
        /// Changes the bits in some other way.
        Modify = "modify",
        /// Changes something elsewhere, such as a FIFO.
        ModifyExternal = "modifyExternal",
    }
}

impl Access {
    /// Whether a read gives a meaningful value.
    #[inline]
    pub const fn readable(self) -> bool {
        !matches!(self, Self::WriteOnly | Self::WriteOnce)
    }

    /// Whether a write can have an effect.
    #[inline]
    pub const fn writable(self) -> bool {
        !matches!(self, Self::ReadOnly)
    }

    /// [`writable`](Self::writable) if `writing`, and else [`readable`](Self::readable).
    #[inline]
    pub const fn allows(self, writing: bool) -> bool {
        if writing { self.writable() } else { self.readable() }
    }
}

/// The access and side effects of a register or a field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Behavior {
    /// Whether it can be read and written.
    pub access: Access,
    /// What a write does.
    pub write: WriteEffect,
    /// What a read does.
    pub read: ReadAction,
}

bitfield::bitfield! {
    /// A [`Behavior`] as tables store it.
    struct Packed(u16);
    u8, access, _: 2, 0;
    u8, write, _: 6, 3;
    u8, read, _: 9, 7;
}

impl Behavior {
    /// Readable and writable, with no side effect. It packs to zero.
    pub const PLAIN: Self = Self::new(Access::ReadWrite, WriteEffect::Store, ReadAction::None);

    /// How many low bits [`pack`](Self::pack) uses.
    pub const PACKED_BITS: u32 = 10;

    /// Puts the three parts together.
    #[inline]
    pub const fn new(access: Access, write: WriteEffect, read: ReadAction) -> Self {
        Self { access, write, read }
    }

    /// The form that tables store.
    pub const fn pack(self) -> u16 {
        self.access as u16 | (self.write as u16) << 3 | (self.read as u16) << 7
    }

    /// Undoes [`pack`](Self::pack). Higher bits are ignored.
    pub fn unpack(word: u16) -> Self {
        let packed = Packed(word);
        Self {
            access: Access::from_code(packed.access()),
            write: WriteEffect::from_code(packed.write()),
            read: ReadAction::from_code(packed.read()),
        }
    }
}
