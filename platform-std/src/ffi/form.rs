//! A ctypes class as the type of a parameter or a result: how it travels, and how it becomes a value again.

use super::raw::{CType, Extension, Fit, Leaf, as_bytes};
use super::state::State;
use tintype_core::ctypes::{Abi, CData, Encoded, Kind, Scalar, StgInfo};
use tintype_core::{Field, Obj, Raised, Result, Rt, Trace, Type, Value, name, raise};

/// Unions of unions can overlay any number of members on a few bytes.
const MOST_MEMBERS: usize = 100_000;

/// What a value that comes from C turns into.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
pub enum Reading {
    Signed,
    Unsigned,
    Double,
    /// Any other plain value.
    Plain(Scalar),
    /// A pointer instance.
    Pointer,
    /// Any other instance, which holds a copy.
    Instance,
    /// An array, which C passes by its address.
    View,
}

#[derive(Trace)]
pub struct Form<'r> {
    pub class: Obj<'r, Type<'r>>,
    pub ctype: CType,
    pub extension: Extension,
    pub reading: Reading,
    /// A pointer instance that a callback has had and has left no mark on.
    spare: Field<'r>,
}

pub fn scalar_type(scalar: Scalar) -> CType {
    let signed = match scalar {
        Scalar::Float => return CType::Float,
        Scalar::Double => return CType::Double,
        Scalar::LongDouble => return CType::LongDouble,
        Scalar::Char => Abi::NATIVE.char_signed,
        Scalar::WChar => Abi::NATIVE.wchar_signed,
        _ => scalar.is_signed(),
    };
    CType::Integer { size: Abi::NATIVE.shape(scalar).size as u8, signed }
}

pub fn refuse<'r>(rt: Rt<'r>, class: &Type<'r>, why: &str) -> Raised {
    raise!(rt, TypeError, "'{}' cannot be passed by value: it {}", class, why)
}

impl<'r> Form<'r> {
    /// The form of a result.
    pub fn new(rt: Rt<'r>, info: &StgInfo<'_, 'r>) -> Result<Self> {
        let ctype = match info.kind() {
            Kind::Simple(scalar) => scalar_type(scalar),
            Kind::Array | Kind::Pointer | Kind::Function => CType::POINTER,
            Kind::Foreign => return Err(refuse(rt, info.class(), "consists of registers")),
            Kind::Structure | Kind::Union => {
                info.finalize();
                let mut survey = Survey { rt, leaves: Vec::new(), members: 0 };
                if info.size() <= CType::LARGEST_IN_REGISTERS {
                    survey.visit(info, 0, Fit::Aligned, Fit::Misaligned)?;
                }
                CType::record(info.size(), info.align(), &survey.leaves)
                    .map_err(|why| refuse(rt, info.class(), why))?
            }
        };
        let reading = match info.plain_scalar() {
            Some(scalar) if scalar.is_signed() => Reading::Signed,
            Some(scalar) if scalar.is_integer() => Reading::Unsigned,
            Some(Scalar::Double) => Reading::Double,
            Some(scalar) => Reading::Plain(scalar),
            None if info.kind() == Kind::Array => Reading::View,
            None if info.kind() == Kind::Pointer => Reading::Pointer,
            None => Reading::Instance,
        };
        Ok(Form {
            class: info.class().to_obj(rt),
            ctype,
            extension: ctype.extension(),
            reading,
            spare: Field::empty(),
        })
    }

    /// The form of a parameter.
    pub fn of_parameter(rt: Rt<'r>, info: &StgInfo<'_, 'r>) -> Result<Self> {
        let form = Self::new(rt, info)?;
        form.ctype.as_argument().map_err(|why| refuse(rt, info.class(), why))?;
        Ok(form)
    }

    /// The word for a small `int`, if this is an integer type.
    #[inline]
    pub fn integer_word(&self, value: &Value<'r>) -> Option<u64> {
        let number =
            value.as_isize().filter(|_| matches!(self.reading, Reading::Signed | Reading::Unsigned))?;
        Some(self.extension.apply(number as u64))
    }

    /// The value at the start of `words`.
    #[inline(always)]
    pub fn read(&self, rt: Rt<'r>, words: &[u64]) -> Result<Value<'r>> {
        if self.reading == Reading::Signed {
            return Value::new(rt, self.extension.apply(words[0]) as i64);
        }
        match self.reading {
            Reading::Unsigned => Value::new(rt, self.extension.apply(words[0])),
            Reading::Double => rt.new_float(f64::from_bits(words[0])),
            Reading::Pointer
                if let Some(Ok(pointer)) = self.spare.take().map(Value::into_obj::<CData>)
                    && pointer.set_pointer_value(words[0] as usize) =>
            {
                Ok(pointer.into())
            }
            _ => self.read_other(rt, words),
        }
    }

    /// Drops a value that [`read`](Self::read) gave, or keeps it for the next time.
    #[inline(always)]
    pub fn give_back(&self, value: Value<'r>) {
        if self.reading == Reading::Pointer
            && *value.class() == *self.class
            && value.downcast().is_some_and(Obj::is_spare_pointer)
        {
            self.spare.set(value);
        } else {
            value.discard();
        }
    }

    #[inline(never)]
    fn read_other(&self, rt: Rt<'r>, words: &[u64]) -> Result<Value<'r>> {
        let bytes = &as_bytes(words)[..self.ctype.size()];
        let lent = || Ok(Encoded { bits: self.extension.apply(words[0]), keep: State::lent(rt, words[0])? });
        match self.reading {
            Reading::Plain(Scalar::LongDouble) => rt.new_float(Abi::NATIVE.long_double.decode(bytes, false)),
            Reading::Plain(Scalar::Object) => Scalar::Object.decode(rt, lent()?),
            Reading::Plain(scalar) => scalar.decode(rt, Encoded::plain(self.extension.apply(words[0]))),
            Reading::View => self.class.as_value().call_method(rt, name!("from_address"), (words[0],)),
            _ => {
                let instance = CData::new(rt, &self.class)?;
                instance.write(rt, 0, bytes)?;
                Ok(instance.into())
            }
        }
    }
}

/// Lists the scalars and bit fields of a small record.
struct Survey<'r> {
    rt: Rt<'r>,
    leaves: Vec<Leaf>,
    members: usize,
}

impl<'r> Survey<'r> {
    /// `aligned` and `misaligned` are the fits of scalars that are so. GCC judges an array by its first element
    /// and a record by its scalars, where clang looks at every element and at the record's own alignment too.
    fn visit(&mut self, info: &StgInfo<'_, 'r>, offset: usize, aligned: Fit, misaligned: Fit) -> Result<()> {
        let rt = self.rt;
        rt.check_stack()?;
        self.members += 1;
        if self.members > MOST_MEMBERS {
            return Err(raise!(rt, TypeError, "a record with so many members cannot be passed by value"));
        }
        let is_aligned = offset.is_multiple_of(info.align());
        match (info.kind(), info.proto()) {
            _ if info.size() == 0 => {}
            (Kind::Foreign, _) => return Err(refuse(rt, info.class(), "consists of registers")),
            (Kind::Array, Some(element)) => {
                let element = StgInfo::require(rt, element)?;
                for index in 0..info.length() {
                    let misaligned = if index == 0 { misaligned } else { Fit::Disputed };
                    self.visit(&element, offset + index * element.size(), aligned, misaligned)?;
                }
            }
            (Kind::Structure | Kind::Union, _) => {
                let aligned = if is_aligned { aligned } else { Fit::Disputed };
                for field in info.fields() {
                    let (place, member) = (field.place(), StgInfo::require(rt, field.field_type())?);
                    if place.width == 0 {
                        self.visit(&member, offset + place.offset, aligned, misaligned)?;
                        continue;
                    }
                    let (start, width) =
                        (8 * place.offset + usize::from(place.skip), usize::from(place.width));
                    // GCC takes a bit field for a whole integer if it is one in all but name, or is in a union.
                    let whole = info.kind() == Kind::Union
                        || (width.is_power_of_two() && start.is_multiple_of(width));
                    let is_disputed = whole && !(8 * offset).is_multiple_of(width.next_power_of_two());
                    let bytes = offset + start / 8..offset + (start + width).div_ceil(8);
                    self.leaves.push(Leaf {
                        bytes,
                        ctype: CType::INT,
                        fit: if is_disputed { Fit::Disputed } else { aligned },
                    });
                }
            }
            _ => {
                let (bytes, ctype) =
                    (offset..offset + info.size(), info.scalar().map_or(CType::POINTER, scalar_type));
                self.leaves.push(Leaf { bytes, ctype, fit: if is_aligned { aligned } else { misaligned } });
            }
        }
        Ok(())
    }
}
