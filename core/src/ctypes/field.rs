//! CField: the descriptor of one member of a structure or a union.

use super::access::Member;
use super::info::StgInfo;
use super::layout::{Bits, Place};
use super::memory::{CData, Position, Word};
use crate::{Native, Obj, Result, Rt, Str, Type, Value, class, raise};

/// One member of a structure or a union. [`StgInfo::fields`] lists them.
#[derive(Native, Clone)]
pub struct CField<'r> {
    pub(crate) word: Word,
    name: Obj<'r, Str<'r>>,
    class: Obj<'r, Type<'r>>,
    place: Place,
    bits: Bits,
    pub(super) anonymous: bool,
    /// An array of characters, which reads and is assigned as a string.
    pub(super) is_text: bool,
    /// If it reads as a view that has members, its index among the fields of its record.
    pub(super) nested_index: Option<u32>,
    /// For a member of an anonymous member: the record that declares it, and that record's offset.
    #[cfg(feature = "full")]
    origin: Option<(Obj<'r, Type<'r>>, usize)>,
}

impl<'r> CField<'r> {
    /// `big_endian` is the order in which the record allocates bits.
    pub(super) fn new(
        rt: Rt<'r>,
        name: &Str<'r>,
        info: &StgInfo<'_, 'r>,
        place: Place,
        big_endian: bool,
    ) -> Self {
        let mut field = CField {
            word: Word::NONE,
            name: name.to_obj(rt),
            class: info.class().to_obj(rt),
            place,
            bits: place.bits(big_endian),
            anonymous: false,
            nested_index: None,
            #[cfg(feature = "full")]
            is_text: info.kind() == super::Kind::Array && info.character(rt).is_some(),
            #[cfg(not(feature = "full"))]
            is_text: false,
            #[cfg(feature = "full")]
            origin: None,
        };
        // A single byte has no order of its own, yet a packed bit field of that type can span two.
        if place.width == 0 || info.size() > 1 {
            field.bits.big_endian = info.bits(rt).big_endian;
        }
        field.prepare(info);
        field
    }

    fn prepare(&mut self, info: &StgInfo<'_, 'r>) {
        let scalar = if self.place.width != 0 { info.scalar() } else { info.plain_scalar() };
        self.word = Word::new(self.place.offset, self.place.size, self.bits, scalar);
    }

    /// This field of `record`, as a field of a record that holds that one at `offset`.
    #[cfg(feature = "full")]
    pub(super) fn lifted(&self, rt: Rt<'r>, record: &Type<'r>, offset: usize) -> Result<Self> {
        let mut field = CField { origin: Some((record.to_obj(rt), offset)), ..self.clone() };
        field.place.offset += offset;
        field.prepare(&StgInfo::require(rt, &self.class)?);
        Ok(field)
    }

    /// Whether the field lies inside the instances of `class`.
    pub(crate) fn fits(&self, rt: Rt<'r>, class: &Type<'r>) -> bool {
        let holds_data = core::ptr::eq(class.layout(), super::STRUCTURE.get().layout());
        holds_data
            && StgInfo::of(rt, class).is_some_and(|info| self.place.offset + self.place.size <= info.size())
    }

    /// Whether the field reads as a view with members, and `class` keeps it for as long as it lives itself.
    pub(crate) fn is_nested_in(&self, class: &Type<'r>) -> bool {
        let find = || {
            let info = class.data_as::<super::info::HeapInfo>();
            let fields = info.filter(|info| info.kind != super::Kind::Function)?.details.get()?;
            Some(core::ptr::eq::<CField>(
                &**fields.as_tuple()?.get(self.nested_index? as usize)?.downcast::<CField>()?,
                self,
            ))
        };
        find() == Some(true)
    }

    /// The name.
    pub fn name(&self) -> &Str<'r> {
        &self.name
    }

    /// The C type.
    #[inline(always)]
    pub fn field_type(&self) -> &Obj<'r, Type<'r>> {
        &self.class
    }

    /// Where it lies in the record.
    #[inline(always)]
    pub fn place(&self) -> Place {
        self.place
    }

    /// Which bits of its unit a bit field or an integer has.
    pub fn bits(&self) -> Bits {
        self.bits
    }

    /// Whether `_anonymous_` lists it.
    pub fn is_anonymous(&self) -> bool {
        self.anonymous
    }

    /// The field in the instance of `owner` that starts at `start`.
    pub(super) fn member<'a>(
        &'a self,
        rt: Rt<'r>,
        start: Position<'a, 'r>,
        owner: &'a Type<'r>,
    ) -> Result<Member<'a, 'r>> {
        let info = StgInfo::require(rt, &self.class)?;
        let member =
            Member { start, owner, name: Some(&self.name), info, place: self.place, bits: self.bits };
        #[cfg(feature = "full")]
        if let Some((owner, offset)) = &self.origin {
            let place = Place { offset: self.place.offset - offset, ..self.place };
            return Ok(Member { start: start.add(*offset), owner, place, ..member });
        }
        Ok(member)
    }

    fn member_of<'a>(&'a self, rt: Rt<'r>, instance: &'a Value<'r>) -> Result<Member<'a, 'r>> {
        let object: &Obj<CData> = instance.extract(rt)?;
        object.part(rt, self.place.offset, self.place.size)?;
        self.member(rt, object.position(), instance.class())
    }

    /// Whether it reads as an unsigned integer in this machine's byte order, and belongs to its class directly.
    #[cfg(feature = "full")]
    pub(crate) fn is_plain_unsigned(&self) -> bool {
        self.word.is_unsigned() && self.origin.is_none()
    }

    /// The fast path of a lookup by name, for a field that lies inside the object.
    #[inline(always)]
    fn word_of<'a>(&self, instance: &'a Value<'r>) -> Option<&'a CData<'r>> {
        let object: &CData = instance.downcast::<CData>()?;
        (self.place.offset + self.place.size <= object.size()).then_some(object)
    }

    /// The field's value in an instance.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub fn get(&self, rt: Rt<'r>, instance: &Value<'r>) -> Result<Value<'r>> {
        let fast =
            self.word_of(instance).filter(|_| super::HOSTED).and_then(|object| self.word.get(object, 0));
        fast.map_or_else(|| self.get_slowly(rt, instance), Ok)
    }

    #[inline(never)]
    fn get_slowly(&self, rt: Rt<'r>, instance: &Value<'r>) -> Result<Value<'r>> {
        let member = self.member_of(rt, instance)?;
        #[cfg(feature = "full")]
        if self.is_text && member.start.spot().is_none() {
            return member.text(rt);
        }
        member.get(rt, instance)
    }

    /// Assigns the field in an instance.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub fn set(&self, rt: Rt<'r>, instance: &Value<'r>, value: &Value<'r>) -> Result<()> {
        if super::HOSTED && self.word_of(instance).is_some_and(|object| self.word.set(object, 0, value)) {
            return Ok(());
        }
        self.set_slowly(rt, instance, value)
    }

    #[inline(never)]
    fn set_slowly(&self, rt: Rt<'r>, instance: &Value<'r>, value: &Value<'r>) -> Result<()> {
        let member = self.member_of(rt, instance)?;
        #[cfg(feature = "full")]
        if self.is_text {
            // Unlike an array's `value`, a field takes a string only up to its first NUL.
            let end = |bytes: &&[u8]| bytes.iter().position(|&byte| byte == 0);
            if let Some((bytes, end)) = value.as_bytes().and_then(|bytes| Some((bytes, end(&bytes)?))) {
                return member.set_text(rt, &rt.new_bytes(bytes.get(..end).unwrap_or_default())?);
            }
            return member.set_text(rt, value);
        }
        member.set(rt, value)
    }

    fn bit_offset(&self) -> usize {
        if self.place.width == 0 { 0 } else { self.bits.shift.into() }
    }
}

#[class(CFIELD, name = "CField", module = "ctypes")]
impl<'r> CField<'r> {
    fn __get__(
        rt: Rt<'r>,
        this: &Obj<'r, Self>,
        instance: &Value<'r>,
        _owner: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        if instance.is_none() { Ok(this.as_value().clone()) } else { this.get(rt, instance) }
    }

    #[slots(Set..=Delete)]
    fn assign(&self, rt: Rt<'r>, instance: &Value<'r>, value: Option<&Value<'r>>) -> Result<()> {
        self.set(rt, instance, value.ok_or_else(|| raise!(rt, TypeError, "can't delete attribute"))?)
    }

    /// One function serves every attribute, because a getter for each would cost a kilobyte of flash.
    fn __getattr__(rt: Rt<'r>, this: &Obj<'r, Self>, name: &Str<'r>) -> Result<Value<'r>> {
        const NAMES: &str =
            "offset byte_offset byte_size size bit_offset bit_size is_bitfield is_anonymous name type";
        let Place { offset, size, width, .. } = this.place;
        Ok(match (name.position_in(NAMES), width) {
            (0 | 1, _) => Value::word(offset),
            (2, _) | (3, 0) => Value::word(size),
            (3, _) => Value::word(usize::from(width) << 16 | this.bit_offset()),
            (4, _) => Value::word(this.bit_offset()),
            (5, 0) => return rt.binary(crate::Slot::Mul, &Value::word(size), &Value::int(8)),
            (5, _) => Value::word(width.into()),
            (6, _) => Value::bool(width != 0),
            (7, _) => Value::bool(this.anonymous),
            (8, _) => this.name.as_value().clone(),
            (9, _) => this.class.as_value().clone(),
            _ => return Err(rt.no_attribute(this.as_value(), name)),
        })
    }

    #[cfg(feature = "full")]
    fn __repr__(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        let Place { offset, size, width, .. } = self.place;
        let start = crate::text!(rt, "<ctypes.CField {r} type={}, ofs={}", self.name, *self.class, offset)?;
        match width {
            0 => crate::text!(rt, "{}, size={}>", start, size),
            _ => crate::text!(rt, "{}, bit_size={}, bit_offset={}>", start, width, self.bit_offset()),
        }
    }
}
