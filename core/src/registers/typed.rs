//! What the accessors of a [`registers!`](crate::registers!) block return: handles that read and write one
//! register by the rules, with no heap and no runtime.

use core::marker::PhantomData;

#[doc(hidden)]
pub use super::changes::Changes;
use super::map::Spec;
use super::{Bus, Error, Rules, Width};

/// A block declared with [`registers!`](crate::registers!).
pub trait Declaration {
    /// The same block as data, from which [`chip_map!`](crate::chip_map) makes a map.
    const SPEC: Spec<'static>;
}

/// A declared register.
pub trait Register {
    /// The integer type of its width.
    type Bits: Bits;
    /// Its reset value, access and side effects.
    const RULES: Rules;
}

/// A register that has fields. The type itself is a value that was read.
pub trait Fields: Register {
    /// Has a method for each field that can be written.
    type Changes;

    #[doc(hidden)]
    fn from_bits(bits: Self::Bits) -> Self;

    #[doc(hidden)]
    fn collect(name_fields: impl FnOnce(Self::Changes) -> Self::Changes) -> Changes;
}

/// A register that can be read.
#[diagnostic::on_unimplemented(message = "the register `{Self}` is write-only")]
pub trait Readable: Register {}

/// A register that can be written.
#[diagnostic::on_unimplemented(message = "the register `{Self}` is read-only")]
pub trait Writable: Register {}

/// `u8`, `u16`, `u32` or `u64`.
pub trait Bits: Copy + Into<u64> {
    /// Its width.
    const WIDTH: Width;

    /// The low bits of `word`.
    fn truncate(word: u64) -> Self;
}

macro_rules! bits {
    ($($type:ty: $width:ident),*) => {$(
        impl Bits for $type {
            const WIDTH: Width = Width::$width;

            #[inline(always)]
            fn truncate(word: u64) -> Self {
                word as Self
            }
        }
    )*};
}

bits!(u8: W8, u16: W16, u32: W32, u64: W64);

/// A block or a register, as something that takes up addresses on the bus `B`.
#[doc(hidden)]
pub trait Part<B>: Sized {
    const SIZE: usize;
    const ALIGN: usize;

    fn new(region: Region<B, Self>) -> Self;
}

/// The addresses of a `P`.
///
/// Invariant: `address` is a multiple of `P::ALIGN`, and `bus` admits the `P::SIZE` bytes from there on.
/// `bus` is a copy of the value that was asked, so it gives the same answer.
#[doc(hidden)]
pub struct Region<B, P> {
    bus: B,
    address: usize,
    part: PhantomData<fn(P) -> P>,
}

impl<B: Copy, P> Clone for Region<B, P> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<B: Copy, P> Copy for Region<B, P> {}

impl<B: Bus + Copy, P: Part<B>> Region<B, P> {
    #[inline(always)]
    pub fn at(bus: B, address: usize) -> Result<P, Error> {
        if !address.is_multiple_of(P::ALIGN) {
            Err(Error::Misaligned)
        } else if address.checked_add(P::SIZE.saturating_sub(1)).is_none() || !bus.admits(address, P::SIZE) {
            Err(Error::Unmapped)
        } else {
            Ok(P::new(Self { bus, address, part: PhantomData }))
        }
    }

    #[inline(always)]
    pub fn part<const OFFSET: usize, Q: Part<B>>(&self) -> Q {
        self.inner::<OFFSET, 1, 0, Q>(0)
    }

    #[inline(always)]
    pub fn element<const OFFSET: usize, const COUNT: usize, const STRIDE: usize, Q: Part<B>>(
        &self,
        index: usize,
    ) -> Result<Q, Error> {
        if index < COUNT {
            Ok(self.inner::<OFFSET, COUNT, STRIDE, Q>(index))
        } else {
            Err(Error::NoSuchElement)
        }
    }

    /// Given `index < COUNT`, the assertions carry the invariant over to the part.
    #[inline(always)]
    fn inner<const OFFSET: usize, const COUNT: usize, const STRIDE: usize, Q: Part<B>>(
        &self,
        index: usize,
    ) -> Q {
        const {
            assert!(STRIDE.strict_mul(COUNT.strict_sub(1)).strict_add(OFFSET).strict_add(Q::SIZE) <= P::SIZE);
            assert!(P::ALIGN.is_multiple_of(Q::ALIGN));
            assert!(OFFSET.is_multiple_of(Q::ALIGN) && STRIDE.is_multiple_of(Q::ALIGN));
        }
        let address = self.address.wrapping_add(OFFSET).wrapping_add(index.wrapping_mul(STRIDE));
        Q::new(Region { bus: self.bus, address, part: PhantomData })
    }

    #[inline(always)]
    fn load<T: Bits>(&self) -> Result<u64, Error> {
        const { assert!(T::WIDTH.bytes() == P::SIZE && P::SIZE == P::ALIGN) }
        // SAFETY: the access is the whole region, which is aligned and admitted by the invariant.
        unsafe { self.bus.read_unchecked(self.address, T::WIDTH) }
    }

    #[inline(always)]
    fn store<T: Bits>(&self, word: u64) -> Result<(), Error> {
        const { assert!(T::WIDTH.bytes() == P::SIZE && P::SIZE == P::ALIGN) }
        // SAFETY: as in `load`.
        unsafe { self.bus.write_unchecked(self.address, T::WIDTH, word) }
    }

    #[inline(always)]
    fn rewrite<R: Register>(&self, change: impl FnOnce(R::Bits) -> R::Bits) -> Result<(), Error> {
        let word = R::RULES.starting_word(0, false, || self.load::<R::Bits>())?;
        self.store::<R::Bits>(change(Bits::truncate(word)).into())
    }
}

macro_rules! handles {
    ($($(#[$doc:meta])* $handle:ident;)*) => {$(
        $(#[$doc])*
        pub struct $handle<B, R>(Region<B, Self>);

        impl<B: Copy, R> Clone for $handle<B, R> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<B: Copy, R> Copy for $handle<B, R> {}

        impl<B, R: Register> Part<B> for $handle<B, R> {
            const SIZE: usize = R::Bits::WIDTH.bytes();
            const ALIGN: usize = Self::SIZE;

            #[inline(always)]
            fn new(region: Region<B, Self>) -> Self {
                Self(region)
            }
        }

        impl<B, R> $handle<B, R> {
            /// The register's address, for a DMA controller for instance.
            #[inline(always)]
            pub fn address(&self) -> usize {
                self.0.address
            }
        }
    )*};
}

handles! {
    /// A register with fields, on the bus `B`.
    Reg;
    /// A register without fields, on the bus `B`.
    Word;
}

impl<B: Bus + Copy, R: Fields> Reg<B, R> {
    /// One read. The result has a method for each readable field.
    #[inline(always)]
    pub fn read(&self) -> Result<R, Error>
    where
        R: Readable,
    {
        Ok(R::from_bits(Bits::truncate(self.0.load::<R::Bits>()?)))
    }

    /// One write. The fields that are not named get their reset value, or the value that has no effect.
    #[inline(always)]
    pub fn write(&self, fields: impl FnOnce(R::Changes) -> R::Changes) -> Result<(), Error>
    where
        R: Writable,
    {
        self.0.store::<R::Bits>(R::collect(fields).written(&R::RULES)?)
    }

    /// Changes the named fields and leaves the others as they are, pending flags included.
    ///
    /// That is one read and one write, which an interrupt can split. A register that is write-only, or has
    /// a read action, is not read: if another field would be lost the answer is [`Error::NeedsRead`].
    #[inline(always)]
    pub fn modify(&self, fields: impl FnOnce(R::Changes) -> R::Changes) -> Result<(), Error>
    where
        R: Writable,
    {
        self.0.store::<R::Bits>(R::collect(fields).modified(&R::RULES, || self.0.load::<R::Bits>())?)
    }

    /// One write of exactly this value.
    #[inline(always)]
    pub fn write_bits(&self, bits: R::Bits) -> Result<(), Error>
    where
        R: Writable,
    {
        self.0.store::<R::Bits>(bits.into())
    }

    /// A script's `|=`, `&=` or `^=`: writes what `change` makes of the word that would change nothing.
    #[inline(always)]
    pub fn modify_bits(&self, change: impl FnOnce(R::Bits) -> R::Bits) -> Result<(), Error>
    where
        R: Writable,
    {
        self.0.rewrite::<R>(change)
    }
}

impl<B: Bus + Copy, R: Register> Word<B, R> {
    /// One read.
    #[inline(always)]
    pub fn read(&self) -> Result<R::Bits, Error>
    where
        R: Readable,
    {
        Ok(Bits::truncate(self.0.load::<R::Bits>()?))
    }

    /// One write of exactly this value.
    #[inline(always)]
    pub fn write(&self, value: R::Bits) -> Result<(), Error>
    where
        R: Writable,
    {
        self.0.store::<R::Bits>(value.into())
    }

    /// As [`Reg::modify_bits`].
    #[inline(always)]
    pub fn modify(&self, change: impl FnOnce(R::Bits) -> R::Bits) -> Result<(), Error>
    where
        R: Writable,
    {
        self.0.rewrite::<R>(change)
    }
}
