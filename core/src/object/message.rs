//! Text from a template and values, at a few bytes of code for each use and without `core::fmt`.

use super::class::Type;
use super::native::Obj;
use super::raise::Result;
use super::runtime::{Brand, Rt};
use super::storage::Str;
use super::template::{CLASS, HEX, Message, Piece, REPR};
use super::value::Value;
use super::vec::Vec;
use core::marker::PhantomData;

/// Makes a `str` from a template.
///
/// | Placeholder | Writes |
/// |---|---|
/// | `{}` | `str()` of a value, the name of a [`Type`], or a Rust string, byte string or integer |
/// | `{r}` | `repr()` of a value or a [`Str`] |
/// | `{t}` | The name of a value's class |
/// | `{x}` | A Rust integer in hexadecimal, after `0x` |
///
/// ```
/// # use tintype_core::*;
/// # Runtime::new(&std::alloc::System, Options::default()).unwrap().run(|rt| {
/// let text = text!(rt, "{} at {x} is {r}", "UART", 0x4000_1000_u32, Value::NONE)?;
/// assert_eq!(text.extract::<&str>(rt)?, "UART at 0x40001000 is None");
/// # Ok(()) }).unwrap();
/// ```
#[macro_export]
macro_rules! text {
    ($rt:expr, $text:literal $(, $argument:expr)* $(,)?) => {
        $rt.format_message($crate::__private::message!(0, $text), &[$($crate::__private::arg!($argument)),*])
    };
}

/// As [`text!`], appending to a [`Vec`] of bytes.
#[macro_export]
macro_rules! write_text {
    ($rt:expr, $out:expr, $text:literal $(, $argument:expr)* $(,)?) => {
        $rt.write_message($out, $crate::__private::message!(0, $text), &[$($crate::__private::arg!($argument)),*])
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __message {
    ($kind:expr, $text:literal) => {
        $crate::__private::Message::new(
            const { &$crate::__private::encode::<{ $crate::__private::encode::<1>(0, $text).1 }>($kind, $text).0 },
        )
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __arg {
    ($argument:expr) => {
        $crate::__private::Held::arg(&$crate::__private::Argument::hold(&$argument))
    };
}

/// One argument: a pointer whose low bits say whether it is to a `Value`, a `Type`, a `Str` or a `Plain`.
#[derive(Clone, Copy)]
pub struct Arg<'a, 'r>(*const u8, PhantomData<&'a ()>, Brand<'r>);

/// An argument that is no Python object.
pub enum Plain<'a> {
    Bytes(&'a [u8]),
    Word(usize),
    Signed(isize),
    Wide(&'a u64),
    WideSigned(&'a i64),
}

/// What can be an argument.
pub trait Argument<'r> {
    type Held<'a>: Held<'r>
    where
        Self: 'a;

    fn hold(&self) -> Self::Held<'_>;
}

/// What an argument points to while the text is made.
pub trait Held<'r> {
    fn arg(&self) -> Arg<'_, 'r>;
}

macro_rules! by_pointer {
    ($($type:ident $bits:literal),*) => {$(
        impl<'r> Argument<'r> for $type<'r> {
            type Held<'a> = &'a Self where Self: 'a;

            #[inline(always)]
            fn hold(&self) -> &Self {
                self
            }
        }

        impl<'r> Held<'r> for &$type<'r> {
            #[inline(always)]
            fn arg(&self) -> Arg<'_, 'r> {
                Arg(core::ptr::from_ref(*self).cast::<u8>().wrapping_add($bits), PhantomData, PhantomData)
            }
        }
    )*};
}
by_pointer!(Value 0, Type 1, Str 2);

impl<'r> Held<'r> for Plain<'_> {
    #[inline(always)]
    fn arg(&self) -> Arg<'_, 'r> {
        Arg(core::ptr::from_ref(self).cast::<u8>().wrapping_add(3), PhantomData, PhantomData)
    }
}

impl<'r, T: Argument<'r> + ?Sized> Argument<'r> for &T {
    type Held<'a>
        = T::Held<'a>
    where
        Self: 'a;

    #[inline(always)]
    fn hold(&self) -> T::Held<'_> {
        T::hold(self)
    }
}

impl<'r, T> Argument<'r> for Obj<'r, T> {
    type Held<'a>
        = &'a Value<'r>
    where
        Self: 'a;

    #[inline(always)]
    fn hold(&self) -> &Value<'r> {
        self.as_value()
    }
}

macro_rules! plain {
    ($($type:ty),* => |$this:ident| $plain:expr) => {$(
        impl Argument<'_> for $type {
            type Held<'a> = Plain<'a>;

            #[allow(clippy::useless_asref, clippy::unnecessary_cast, reason = "one body serves several types")]
            #[inline(always)]
            fn hold(&self) -> Plain<'_> {
                let $this = self;
                $plain
            }
        }
    )*};
}
plain!(str, [u8] => |text| Plain::Bytes(text.as_ref()));
plain!(u8, u16, u32, usize => |number| Plain::Word(*number as usize));
plain!(i8, i16, i32, isize => |number| Plain::Signed(*number as isize));
plain!(u64 => |number| Plain::Wide(number));
plain!(i64 => |number| Plain::WideSigned(number));

impl<'r> Rt<'r> {
    #[doc(hidden)]
    #[inline(never)]
    pub fn format_message(self, message: Message, arguments: &[Arg<'_, 'r>]) -> Result<Value<'r>> {
        let mut out = Vec::with_capacity(self, 56)?;
        self.write_message(&mut out, message, arguments)?;
        self.new_str(&*out)
    }

    #[doc(hidden)]
    #[inline(never)]
    pub fn write_message(
        self,
        out: &mut Vec<'r, u8>,
        message: Message,
        arguments: &[Arg<'_, 'r>],
    ) -> Result<()> {
        let mut arguments = arguments.iter();
        for piece in message.pieces() {
            match piece {
                Piece::Text(text) => out.extend_from_slice(self, text)?,
                Piece::Placeholder(code) => {
                    arguments.next().map_or(Ok(()), |&argument| self.write_argument(out, code, argument))?
                }
            }
        }
        Ok(())
    }

    fn write_argument(self, out: &mut Vec<'r, u8>, code: u8, Arg(pointer, ..): Arg<'_, 'r>) -> Result<()> {
        let (kind, pointer) = (pointer.addr() & 3, pointer.map_addr(|address| address & !3));
        // SAFETY: `Held::arg` set the low bits to say what the pointer is to, and `Arg` borrows that.
        let value = unsafe {
            match kind {
                0 => (*pointer.cast::<Value>()).clone(),
                1 => (*pointer.cast::<Type>()).name(self).into(),
                2 => (*pointer.cast::<Str>()).to_value(self),
                _ => return self.write_plain(out, code, &*pointer.cast()),
            }
        };
        let text = match code {
            CLASS => value.class().name(self),
            REPR => self.repr(&value)?,
            _ => self.str(&value)?,
        };
        out.extend_from_slice(self, text.as_bytes())
    }

    fn write_plain(self, out: &mut Vec<'r, u8>, code: u8, plain: &Plain<'_>) -> Result<()> {
        let (negative, mut rest) = match *plain {
            Plain::Bytes(bytes) => return out.extend_from_slice(self, bytes),
            Plain::Word(number) => (false, number as u64),
            Plain::Signed(number) => (number < 0, number.unsigned_abs() as u64),
            Plain::Wide(&number) => (false, number),
            Plain::WideSigned(&number) => (number < 0, number.unsigned_abs()),
        };
        let (base, prefix) = if code == HEX { (16, &b"-0x"[..]) } else { (10, &b"-"[..]) };
        out.extend_from_slice(self, prefix.get(usize::from(!negative)..).unwrap_or_default())?;
        let start = out.len();
        loop {
            // Sixteen bits at a time, since 64-bit division is a kilobyte of flash.
            let mut digit = 0;
            for _ in 0..4 {
                let part = digit << 16 | (rest >> 48) as u32;
                (rest, digit) = (rest << 16 | u64::from(part / base), part % base);
            }
            out.insert(self, start, digit as u8 + if digit < 10 { b'0' } else { b'a' - 10 })?;
            if rest == 0 {
                return Ok(());
            }
        }
    }
}
