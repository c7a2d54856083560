//! The facts about a target that decide the layout of C types.

use super::{LongDouble, Rules, Shape};

/// A C type that has no members. The discriminant is its ctypes `_type_` code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Scalar {
    /// `_Bool`
    Bool = b'?',
    /// `char`
    Char = b'c',
    /// `wchar_t`
    WChar = b'u',
    /// `signed char`
    Byte = b'b',
    /// `unsigned char`
    UByte = b'B',
    /// `short`
    Short = b'h',
    /// `unsigned short`
    UShort = b'H',
    /// `int`
    Int = b'i',
    /// `unsigned int`
    UInt = b'I',
    /// `long`
    Long = b'l',
    /// `unsigned long`
    ULong = b'L',
    /// `long long`
    LongLong = b'q',
    /// `unsigned long long`
    ULongLong = b'Q',
    /// `float`
    Float = b'f',
    /// `double`
    Double = b'd',
    /// `long double`
    LongDouble = b'g',
    /// `char *`, pointing at a string
    CharP = b'z',
    /// `wchar_t *`, pointing at a string
    WCharP = b'Z',
    /// `void *`
    VoidP = b'P',
    /// `PyObject *`: any value
    Object = b'O',
}

impl Scalar {
    /// Every scalar.
    pub const ALL: [Scalar; 20] = {
        use Scalar::*;
        [
            Bool, Char, WChar, Byte, UByte, Short, UShort, Int, UInt, Long, ULong, LongLong, ULongLong,
            Float, Double, LongDouble, CharP, WCharP, VoidP, Object,
        ]
    };

    /// Whether this is a signed integer type.
    pub const fn is_signed(self) -> bool {
        matches!(self, Self::Byte | Self::Short | Self::Int | Self::Long | Self::LongLong)
    }

    /// Whether this is an integer type. Characters and `_Bool` are not.
    pub const fn is_integer(self) -> bool {
        // The code of an unsigned type is the capital of its signed twin's.
        matches!(self as u8 | 0x20, b'b' | b'h' | b'i' | b'l' | b'q')
    }

    /// Whether this is a floating-point type.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::Float | Self::Double | Self::LongDouble)
    }

    /// Whether this holds an address.
    pub const fn is_pointer(self) -> bool {
        matches!(self, Self::CharP | Self::WCharP | Self::VoidP | Self::Object)
    }
}

/// A target's sizes, alignments, byte order and rules for records.
///
/// ```
/// use tintype_core::ctypes::{Abi, Scalar};
///
/// let windows = Abi::from_triple("x86_64-pc-windows-msvc").unwrap();
/// assert_eq!(windows.shape(Scalar::Long).size, 4);
/// assert_eq!(Abi::from_triple("thumbv6m-none-eabi"), Some(&Abi::THUMB));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Abi {
    /// The size of a pointer.
    pub pointer_size: u8,
    /// The size of `long`.
    pub long_size: u8,
    /// The size of `wchar_t`.
    pub wchar_size: u8,
    /// The alignment of `long long` and `double` in a record.
    pub wide_align: u8,
    /// The format of `long double`.
    pub long_double: LongDouble,
    /// Whether plain `char` is signed.
    pub char_signed: bool,
    /// Whether `wchar_t` is signed.
    pub wchar_signed: bool,
    /// Whether the most significant byte comes first.
    pub big_endian: bool,
    /// How the target's compiler lays out records.
    pub rules: Rules,
}

impl Abi {
    /// x86-64 Linux.
    pub const X86_64_LINUX: Abi = Abi {
        pointer_size: 8,
        long_size: 8,
        wchar_size: 4,
        wide_align: 8,
        long_double: LongDouble::Extended,
        char_signed: true,
        wchar_signed: true,
        big_endian: false,
        rules: Rules::Gcc,
    };
    /// 32-bit x86 Linux.
    pub const I686_LINUX: Abi = Abi { pointer_size: 4, long_size: 4, wide_align: 4, ..Self::X86_64_LINUX };
    /// AArch64 Linux.
    pub const AARCH64_LINUX: Abi =
        Abi { long_double: LongDouble::Quad, char_signed: false, wchar_signed: false, ..Self::X86_64_LINUX };
    /// 32-bit big-endian PowerPC Linux.
    pub const POWERPC_LINUX: Abi =
        Abi { long_double: LongDouble::DoublePair, big_endian: true, ..Self::RISCV32 };
    /// x86-64 Windows with Microsoft's compiler.
    pub const X86_64_MSVC: Abi = Abi {
        long_size: 4,
        wchar_size: 2,
        wchar_signed: false,
        long_double: LongDouble::Double,
        rules: Rules::Msvc,
        ..Self::X86_64_LINUX
    };
    /// Bare-metal Cortex-M.
    pub const THUMB: Abi = Abi { long_double: LongDouble::Double, wchar_signed: false, ..Self::RISCV32 };
    /// Bare-metal 32-bit RISC-V.
    pub const RISCV32: Abi = Abi { pointer_size: 4, long_size: 4, wchar_signed: true, ..Self::AARCH64_LINUX };

    /// The ABI of the machine that this code runs on.
    pub const NATIVE: Abi = Abi {
        pointer_size: size_of::<usize>() as u8,
        long_size: size_of::<core::ffi::c_long>() as u8,
        wchar_size: if cfg!(windows) { 2 } else { 4 },
        wide_align: align_of::<core::ffi::c_longlong>() as u8,
        long_double: if cfg!(any(
            target_env = "msvc",
            target_arch = "arm",
            all(target_arch = "aarch64", target_vendor = "apple")
        )) {
            LongDouble::Double
        } else if cfg!(any(target_arch = "x86", target_arch = "x86_64")) {
            LongDouble::Extended
        } else if cfg!(any(target_arch = "powerpc", target_arch = "powerpc64")) {
            LongDouble::DoublePair
        } else {
            LongDouble::Quad
        },
        char_signed: core::ffi::c_char::MIN != 0,
        wchar_signed: cfg!(target_vendor = "apple")
            || !cfg!(any(windows, target_arch = "arm", target_arch = "aarch64")),
        big_endian: cfg!(target_endian = "big"),
        rules: if cfg!(windows) { Rules::Msvc } else { Rules::Gcc },
    };

    /// One triple for each ABI that [`from_triple`](Self::from_triple) knows.
    pub const TRIPLES: [&str; 7] = [
        "x86_64-unknown-linux-gnu",
        "i686-unknown-linux-gnu",
        "aarch64-unknown-linux-gnu",
        "powerpc-unknown-linux-gnu",
        "x86_64-pc-windows-msvc",
        "thumbv7em-none-eabihf",
        "riscv32imac-unknown-none-elf",
    ];

    /// The ABI of a target triple, as Rust, clang or GCC spells it; `None` for any other target.
    pub fn from_triple(triple: &str) -> Option<&'static Abi> {
        let (arch, system) = triple.split_once('-')?;
        let has = |word: &str| system.split('-').any(|part| part == word);
        let linux = has("linux") && (has("gnu") || has("musl") || system.ends_with("linux"));
        let bare = has("none") || system == "unknown-elf";
        let arm = arch == "arm" || arch.starts_with("thumbv") || arch.starts_with("armv");
        Some(match arch {
            "x86_64" if linux => &Self::X86_64_LINUX,
            "x86_64" if has("windows") && has("msvc") => &Self::X86_64_MSVC,
            "i386" | "i486" | "i586" | "i686" if linux => &Self::I686_LINUX,
            "aarch64" if linux => &Self::AARCH64_LINUX,
            // musl gives PowerPC a different `long double`.
            "powerpc" if linux && !has("musl") => &Self::POWERPC_LINUX,
            _ if bare && arm && !arch.ends_with("eb") => &Self::THUMB,
            // RV32E aligns 64-bit types to four bytes.
            _ if bare
                && (arch == "riscv32" || arch.starts_with("riscv32i") || arch.starts_with("riscv32g")) =>
            {
                &Self::RISCV32
            }
            _ => return None,
        })
    }

    /// The size of a scalar, and its alignment as a member.
    pub const fn shape(&self, scalar: Scalar) -> Shape {
        use Scalar::*;
        let size = match scalar {
            Bool | Char | Byte | UByte => 1,
            Short | UShort => 2,
            Int | UInt | Float => 4,
            LongLong | ULongLong | Double => 8,
            Long | ULong => self.long_size,
            WChar => self.wchar_size,
            CharP | WCharP | VoidP | Object => self.pointer_size,
            LongDouble => match self.long_double {
                super::LongDouble::Double => 8,
                super::LongDouble::Extended if self.pointer_size == 4 => 12,
                _ => 16,
            },
        };
        let align = if size == 8 || size == 12 { self.wide_align } else { size };
        Shape::new(size as usize, align as usize)
    }

    /// The size of the largest type: what fits in `ptrdiff_t` both on the target and here.
    pub const fn max_size(&self) -> usize {
        if self.pointer_size == 4 { i32::MAX as usize } else { isize::MAX as usize }
    }
}

impl Default for Abi {
    fn default() -> Self {
        Self::NATIVE
    }
}
