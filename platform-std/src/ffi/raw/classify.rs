//! Decides how the host's calling convention passes a type.
//!
//! libffi knows only structures whose members follow one another at their natural alignment. Unions, bit
//! fields and packing are therefore classified here, and libffi is told the outcome.

use std::ops::Range;

/// Why a call cannot be made correctly: the end of a sentence that starts with the type's name.
pub type Refusal = &'static str;

/// A type, reduced to what a calling convention cares about. A pointer is an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CType {
    Void,
    Integer { size: u8, signed: bool },
    Float,
    Double,
    LongDouble,
    Record { size: usize, align: usize, passing: Passing },
}

/// How a structure or a union travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Passing {
    /// It is empty, and takes no register and no stack.
    Nothing,
    /// System V: each eightbyte that is not padding takes a register, if there are enough for all.
    Eightbytes([Option<Bank>; 2]),
    /// System V: it is a `long double` in all but name.
    X87,
    /// System V: it is copied to the stack, or returned through a pointer.
    Memory,
    /// AArch64: a homogeneous aggregate of floating-point members of this size.
    Floats(u8),
    /// Size and alignment say all.
    Bytes,
}

/// A set of argument registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bank {
    Integer,
    Sse,
}

/// A scalar or a bit field, at any depth of a record.
#[derive(Clone, Debug)]
pub struct Leaf {
    /// The bytes of the outermost record that it touches.
    pub bytes: Range<usize>,
    pub ctype: CType,
    pub fit: Fit,
}

/// What packing has done to a [`Leaf`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    Aligned,
    Misaligned,
    /// One of GCC and clang takes it for misaligned, and the other does not.
    Disputed,
}

/// Whether the host follows the x86-64 System V convention.
pub(super) const SYSTEM_V: bool =
    cfg!(all(target_arch = "x86_64", target_pointer_width = "64", unix, not(target_os = "cygwin")));

const DISPUTED: Refusal = "is passed in different ways by different C compilers";
const OVER_ALIGNED: Refusal = "is aligned more strictly than libffi can align an argument";

impl CType {
    pub const INT: CType = CType::Integer { size: 4, signed: true };
    pub const POINTER: CType = CType::Integer { size: size_of::<usize>() as u8, signed: false };
    /// The members of a larger record make no difference to how it travels.
    pub const LARGEST_IN_REGISTERS: usize = if SYSTEM_V { 16 } else { 64 };

    /// Classifies a record. `leaves` may be empty if it is larger than [`Self::LARGEST_IN_REGISTERS`].
    pub fn record(size: usize, align: usize, leaves: &[Leaf]) -> Result<CType, Refusal> {
        let passing = if SYSTEM_V {
            system_v(size, leaves)?
        } else if cfg!(target_arch = "aarch64") {
            aarch64(size, align, leaves)?
        } else if cfg!(any(
            all(windows, target_arch = "x86_64"),
            all(target_os = "linux", target_arch = "x86")
        )) && size != 0
            && align <= size_of::<usize>()
        {
            Passing::Bytes
        } else {
            return Err("cannot be described to libffi on this host");
        };
        Ok(CType::Record { size, align, passing })
    }

    /// Checks that the type can be an argument. A result has no such limit, since its memory is ours to align.
    pub fn as_argument(self) -> Result<CType, Refusal> {
        if self.align() > 16 { Err(OVER_ALIGNED) } else { Ok(self) }
    }

    pub fn size(self) -> usize {
        match self {
            CType::Void => 0,
            CType::Integer { size, .. } => size.into(),
            CType::Float => 4,
            CType::Double => 8,
            CType::LongDouble => {
                tintype_core::ctypes::Abi::NATIVE.shape(tintype_core::ctypes::Scalar::LongDouble).size
            }
            CType::Record { size, .. } => size,
        }
    }

    /// An alignment that is enough for the type.
    pub fn align(self) -> usize {
        match self {
            CType::LongDouble => 16,
            CType::Record { align, .. } => align,
            _ => 8,
        }
    }

    /// How many words of a frame a value takes.
    pub fn words(self) -> usize {
        self.size().div_ceil(8)
    }

    /// How to extend a value to a word. Only an integer needs it.
    pub fn extension(self) -> Extension {
        match self {
            CType::Integer { size, signed } => {
                let mask = u64::MAX >> (64 - 8 * u32::from(size));
                Extension { mask, sign: if signed { mask ^ mask >> 1 } else { 0 } }
            }
            _ => Extension { mask: u64::MAX, sign: 0 },
        }
    }
}

/// Extends the low bytes of a word to all of it, as registers must hold an integer.
#[derive(Clone, Copy)]
pub struct Extension {
    mask: u64,
    sign: u64,
}

impl Extension {
    #[inline(always)]
    pub fn apply(self, word: u64) -> u64 {
        ((word & self.mask) ^ self.sign).wrapping_sub(self.sign)
    }
}

/// Section 3.2.3 of the x86-64 System V ABI.
fn system_v(size: usize, leaves: &[Leaf]) -> Result<Passing, Refusal> {
    let any = |fit| leaves.iter().any(|leaf| leaf.fit == fit);
    if size == 0 {
        return Ok(Passing::Nothing);
    } else if size > 16 || any(Fit::Misaligned) {
        return Ok(Passing::Memory);
    } else if any(Fit::Disputed) {
        return Err(DISPUTED);
    }
    let (mut banks, mut x87) = ([None; 2], false);
    for leaf in leaves {
        for bank in &mut banks[leaf.bytes.start / 8..leaf.bytes.end.div_ceil(8)] {
            match leaf.ctype {
                CType::LongDouble => x87 = true,
                CType::Float | CType::Double => *bank = bank.or(Some(Bank::Sse)),
                _ => *bank = Some(Bank::Integer),
            }
        }
    }
    match banks {
        [None, None] if x87 => Ok(Passing::X87),
        // Merging is not associative here, so the outcome depends on the order and nesting of the members.
        [Some(Bank::Integer), Some(Bank::Integer)] if x87 => Err("overlays a long double with integers"),
        _ if x87 => Ok(Passing::Memory),
        _ => Ok(Passing::Eightbytes(banks)),
    }
}

/// The parameter passing rules of AAPCS64.
fn aarch64(size: usize, align: usize, leaves: &[Leaf]) -> Result<Passing, Refusal> {
    let Some(first) = leaves.first() else {
        return Ok(if size == 0 { Passing::Nothing } else { Passing::Bytes });
    };
    let member = first.bytes.len();
    let is_member = |leaf: &Leaf| !matches!(leaf.ctype, CType::Integer { .. }) && leaf.bytes.len() == member;
    let is_filled = |offset| leaves.iter().any(|leaf| leaf.bytes.start == offset);
    let homogeneous =
        size <= 4 * member && leaves.iter().all(is_member) && (0..size).step_by(member).all(is_filled);
    match homogeneous {
        true if align > member.max(8) => Err(OVER_ALIGNED),
        true => Ok(Passing::Floats(member as u8)),
        // Such a record may have to start in an even register, which libffi does not arrange.
        false if size == 16 && align == 16 => Err(OVER_ALIGNED),
        false => Ok(Passing::Bytes),
    }
}

/// The host's own convention is held against its C compiler, in the tests of generated signatures.
#[cfg(test)]
mod tests {
    use super::*;

    fn leaves(members: &[(usize, CType)]) -> Vec<Leaf> {
        let leaf =
            |&(at, ctype): &(usize, CType)| Leaf { bytes: at..at + ctype.size(), ctype, fit: Fit::Aligned };
        members.iter().map(leaf).collect()
    }

    #[test]
    fn aarch64_finds_homogeneous_aggregates() {
        use CType::{Double, Float};
        let doubles = |count: usize| leaves(&(0..count).map(|index| (8 * index, Double)).collect::<Vec<_>>());
        assert_eq!(aarch64(32, 8, &doubles(4)), Ok(Passing::Floats(8)));
        assert_eq!(aarch64(40, 8, &doubles(5)), Ok(Passing::Bytes));
        // union { float a; float b[2]; }, union { float; double; } and struct { float; int; }
        assert_eq!(aarch64(8, 4, &leaves(&[(0, Float), (0, Float), (4, Float)])), Ok(Passing::Floats(4)));
        assert_eq!(aarch64(8, 8, &leaves(&[(0, Float), (0, Double)])), Ok(Passing::Bytes));
        assert_eq!(aarch64(8, 4, &leaves(&[(0, Float), (4, CType::INT)])), Ok(Passing::Bytes));
        // Padding spoils homogeneity.
        assert_eq!(aarch64(8, 8, &leaves(&[(0, Float)])), Ok(Passing::Bytes));
        assert_eq!(aarch64(16, 16, &leaves(&[(0, CType::INT)])), Err(OVER_ALIGNED));
    }
}
