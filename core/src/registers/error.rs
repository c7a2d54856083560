//! Why a register was not read or written.

use core::fmt;

/// Why a register was not read or written. But for [`Fault`](Error::Fault), no access was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The value does not fit its field or register.
    DoesNotFit,
    /// The address is not a multiple of the access width.
    Misaligned,
    /// The address lies outside the bus's windows.
    Unmapped,
    /// The index is past the end of the array.
    NoSuchElement,
    /// The field or register cannot be written.
    ReadOnly,
    /// The field or register cannot be read.
    WriteOnly,
    /// Keeping the other fields needs a read, and this register must not be read unasked.
    NeedsRead,
    /// The device answered the access with an error.
    Fault,
    /// A simulator saw the same register polled past its limit.
    Stuck,
}

impl Error {
    /// The cause, worded to follow a register's name.
    pub const fn message(self) -> &'static str {
        match self {
            Self::DoesNotFit => "cannot hold that value",
            Self::Misaligned => "is misaligned",
            Self::Unmapped => "is outside the mapped windows",
            Self::NoSuchElement => "is past the end of its array",
            Self::ReadOnly => "is read-only",
            Self::WriteOnly => "is write-only",
            Self::NeedsRead => "cannot be read to keep its other fields",
            Self::Fault => "gave a bus fault",
            Self::Stuck => "is polled without end",
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the register {}", self.message())
    }
}

impl core::error::Error for Error {}
