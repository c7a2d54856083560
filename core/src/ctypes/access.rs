//! Reading and assigning a member of any type: what fields, elements and pointers have in common.

use super::device::Access;
use super::info::{Kind, StgInfo};
#[cfg(feature = "full")]
use super::layout::LongDouble;
use super::layout::{Bits, Place, Scalar};
use super::memory::{CData, Position};
use super::scalar::Encoded;
use crate::{Args, Obj, Raised, Result, Rt, Str, Type, Value, raise};

/// A member of the record or array that starts at `start`.
#[derive(Clone, Copy)]
pub(super) struct Member<'a, 'r> {
    pub start: Position<'a, 'r>,
    pub owner: &'a Type<'r>,
    pub name: Option<&'a Str<'r>>,
    pub info: StgInfo<'a, 'r>,
    pub place: Place,
    pub bits: Bits,
}

pub(super) fn incompatible<'r>(rt: Rt<'r>, value: &Value<'r>, class: &Type<'r>) -> Raised {
    raise!(rt, TypeError, "incompatible types, {t} instance instead of {} instance", value, class)
}

impl<'a, 'r> Member<'a, 'r> {
    /// The element at `index` of those of type `info` from `start` on.
    #[cfg_attr(target_pointer_width = "64", inline)]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn element(
        rt: Rt<'r>,
        start: Position<'a, 'r>,
        owner: &'a Type<'r>,
        info: StgInfo<'a, 'r>,
        index: usize,
    ) -> Self {
        let place = Place { offset: index.wrapping_mul(info.size()), size: info.size(), skip: 0, width: 0 };
        Member { start, owner, name: None, info, place, bits: info.bits(rt) }
    }

    /// A whole object.
    pub fn whole(rt: Rt<'r>, object: &'a Obj<'r, CData<'r>>) -> Result<Self> {
        let class = object.as_value().class();
        Ok(Self::element(rt, object.position(), class, StgInfo::require(rt, class)?, 0))
    }

    #[inline]
    pub fn position(&self) -> Position<'a, 'r> {
        self.start.add(self.place.offset)
    }

    /// The scalar of a member that reads as a plain value and not as a view.
    #[inline]
    pub fn plain_scalar(&self) -> Option<Scalar> {
        if self.place.width != 0 { self.info.scalar() } else { self.info.plain_scalar() }
    }

    /// The member's value, or a view of it whose `_b_base_` is `parent`.
    pub fn get(&self, rt: Rt<'r>, parent: &Value<'r>) -> Result<Value<'r>> {
        match self.plain_scalar() {
            Some(_) => self.value(rt),
            None => self.position().view(rt, self.info.class(), self.place.size, parent),
        }
    }

    /// The value of a simple member.
    pub fn value(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        let encoded = self.load(rt)?;
        self.scalar().decode_bits(rt, Bits { width: self.bits.width.min(64), ..self.bits }, encoded)
    }

    /// Assigns as `record.field = value` does.
    pub fn set(&self, rt: Rt<'r>, value: &Value<'r>) -> Result<()> {
        let (class, kind) = (self.info.class(), self.info.kind());
        #[cfg(feature = "full")]
        if let (Kind::Structure | Kind::Union, Some(spot)) = (kind, self.position().spot()) {
            return (spot.device.operate)(rt, spot, class, crate::Slot::Set, value).map(drop);
        }
        match (value.downcast::<CData>(), kind) {
            (Some(source), _) => self.copy(rt, source),
            (None, Kind::Simple(_)) => self.set_value(rt, value),
            #[cfg(feature = "full")]
            (None, Kind::Pointer) if value.is_none() => self.store(rt, Encoded::plain(0)),
            _ => {
                let items = value.as_tuple().ok_or_else(|| incompatible(rt, value, class))?;
                let made =
                    rt.call(&class.to_value(rt), Args::new(rt, items, 0)?).map_err(|_| self.blame(rt))?;
                self.copy(rt, made.extract(rt)?)
            }
        }
    }

    /// CPython turns a failure of a nested constructor into `RuntimeError`.
    #[cold]
    fn blame(&self, rt: Rt<'r>) -> Raised {
        if !cfg!(feature = "full") || !is_blamable(rt) {
            return Raised::already();
        }
        let error = rt.take_exception();
        raise!(rt, RuntimeError, "({}) {t}: {}", self.info.class(), error, error)
    }

    /// Assigns a plain value to a simple member.
    pub fn set_value(&self, rt: Rt<'r>, value: &Value<'r>) -> Result<()> {
        match self.start.spot() {
            Some(spot) => (spot.device.write)(rt, spot, &self.access(), value),
            None => self.store(rt, self.scalar().encode(rt, value)?),
        }
    }

    fn copy(&self, rt: Rt<'r>, source: &Obj<'r, CData<'r>>) -> Result<()> {
        let theirs = Member::whole(rt, source)?;
        if !theirs.info.class().is_subclass(self.info.class()) {
            #[cfg(feature = "full")]
            if (self.info.kind(), theirs.info.kind()) == (Kind::Pointer, Kind::Array)
                && self.info.proto() == theirs.info.proto()
            {
                return self.store(rt, Encoded::address_of(rt, source)?);
            }
            return Err(incompatible(rt, source.as_value(), self.info.class()));
        }
        if self.info.scalar().is_some() && (self.bits != theirs.bits || self.start.spot().is_some()) {
            return self.set_value(rt, &theirs.value(rt)?);
        }
        let from = source.part(rt, 0, self.place.size)?;
        #[cfg(feature = "full")]
        return self.position().copy_keeping(rt, from, self.place.size);
        #[cfg(not(feature = "full"))]
        self.position().copy_from(rt, from, self.place.size)
    }

    fn scalar(&self) -> Scalar {
        self.info.scalar().unwrap_or(Scalar::VoidP)
    }

    fn access(&self) -> Access<'a, 'r> {
        Access {
            owner: self.owner,
            name: self.name,
            place: self.place,
            bits: self.bits,
            scalar: self.scalar(),
        }
    }

    /// The bits of a simple member or a pointer.
    pub fn load(&self, rt: Rt<'r>) -> Result<Encoded<'r>> {
        if let Some(spot) = self.start.spot() {
            return (spot.device.read)(rt, spot, &self.access()).map(Encoded::plain);
        }
        let mut buffer = [0; 16];
        let unit = buffer.get_mut(..self.place.size).unwrap_or_default();
        self.position().read(rt, unit)?;
        Ok(match self.scalar() {
            #[cfg(feature = "full")]
            Scalar::LongDouble if super::abi(rt).long_double != LongDouble::Double => {
                Encoded::plain(super::abi(rt).long_double.decode(unit, self.bits.big_endian).to_bits())
            }
            #[cfg(feature = "full")]
            scalar if scalar.is_pointer() => {
                Encoded { bits: self.bits.read(unit), keep: self.position().kept_object(rt)? }
            }
            _ => Encoded::plain(self.bits.read(unit)),
        })
    }

    /// Stores the bits of a simple member or a pointer in RAM.
    pub fn store(&self, rt: Rt<'r>, encoded: Encoded<'r>) -> Result<()> {
        let mut buffer = [0; 16];
        let (position, unit) = (self.position(), buffer.get_mut(..self.place.size).unwrap_or_default());
        if self.place.width != 0 {
            position.read(rt, unit)?;
        }
        match self.scalar() {
            #[cfg(feature = "full")]
            Scalar::LongDouble if super::abi(rt).long_double != LongDouble::Double => {
                super::abi(rt).long_double.encode(f64::from_bits(encoded.bits), unit, self.bits.big_endian)
            }
            _ => self.bits.write(unit, encoded.bits),
        }
        #[cfg(feature = "full")]
        if self.scalar().is_pointer() {
            return position.write_keeping(rt, unit, encoded.keep);
        }
        position.write(rt, unit)
    }
}

/// Whether the pending exception is about the values, and so may be reworded, rather than about the runtime.
pub(super) fn is_blamable(rt: Rt<'_>) -> bool {
    use crate::Exc;
    rt.is_pending(Exc::Exception.class().get())
        && ![Exc::MemoryError, Exc::RecursionError].iter().any(|kind| rt.is_pending(kind.class().get()))
}
