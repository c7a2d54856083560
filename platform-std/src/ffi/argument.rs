//! From a value to what C receives.

use super::form::{Form, scalar_type};
use super::raw::{CType, Extension, as_bytes_mut};
use super::state::State;
use tintype_core::ctypes::{Abi, CArgument, CData, Encoded, Kind, Scalar, StgInfo, from_param};
use tintype_core::{Exc, Obj, Result, Rt, Trace, Type, Value, name, raise};

/// A converted argument.
pub struct Argument<'r> {
    pub ctype: CType,
    contents: Contents<'r>,
}

enum Contents<'r> {
    Scalar(Encoded<'r>),
    /// The first bytes of an object, as they are at the time of the call.
    Object(Obj<'r, CData<'r>>),
}

impl<'r> Argument<'r> {
    /// A scalar, in the form that [`Scalar::encode`] gives.
    pub fn scalar(rt: Rt<'r>, scalar: Scalar, mut encoded: Encoded<'r>) -> Result<Self> {
        if let (Scalar::Object, Some(object)) = (scalar, &encoded.keep) {
            State::lend(rt, object)?;
        }
        let ctype = scalar_type(scalar);
        encoded.bits = ctype.extension().apply(encoded.bits);
        Ok(Argument { ctype, contents: Contents::Scalar(encoded) })
    }

    /// Converts a value for which no type is declared.
    pub fn undeclared(rt: Rt<'r>, value: &Value<'r>) -> Result<Self> {
        if let Some(argument) = value.downcast::<CArgument>() {
            return Self::scalar(rt, argument.scalar, argument.encoded.clone());
        }
        if let Some(object) = value.downcast::<CData>() {
            let info = StgInfo::require(rt, value.class())?;
            return match info.kind() {
                Kind::Simple(Scalar::LongDouble) | Kind::Structure | Kind::Union | Kind::Foreign => {
                    Ok(Argument {
                        ctype: Form::of_parameter(rt, &info)?.ctype,
                        contents: Contents::Object(object.clone()),
                    })
                }
                _ => Self::scalar(
                    rt,
                    info.scalar().unwrap_or(Scalar::VoidP),
                    Encoded::of_parameter(rt, value)?,
                ),
            };
        }
        let scalar = if value.is_int() {
            if !(i64::MIN.into()..=u64::MAX.into()).contains(&value.extract::<i128>(rt)?) {
                return Err(raise!(rt, OverflowError, "int too long to convert"));
            }
            Scalar::Int
        } else if value.is_none() || value.as_bytes().is_some() {
            Scalar::CharP
        } else if let Some(text) = value.as_str() {
            if text.as_bytes().contains(&0) {
                return Err(raise!(rt, ValueError, "embedded null character"));
            }
            Scalar::WCharP
        } else {
            rt.check_stack()?;
            return match rt.getattr_if_any(value, name!("_as_parameter_"))? {
                Some(inner) => Self::undeclared(rt, &inner),
                None => {
                    Err(raise!(rt, TypeError, "Don't know how to convert a '{t}' without argtypes", value))
                }
            };
        };
        Self::scalar(rt, scalar, scalar.encode(rt, value)?)
    }

    /// Applies C's promotions, for the `...` of a variadic function.
    pub fn promote(&mut self) {
        match (self.ctype, &mut self.contents) {
            (CType::Integer { size: ..4, .. }, _) => self.ctype = CType::INT,
            (CType::Float, Contents::Scalar(Encoded { bits, .. })) => {
                (self.ctype, *bits) = (CType::Double, f64::from(f32::from_bits(*bits as u32)).to_bits());
            }
            _ => {}
        }
    }

    /// Stores the argument at the start of zeroed words.
    pub fn write(&self, rt: Rt<'r>, words: &mut [u64]) -> Result<()> {
        match &self.contents {
            Contents::Object(object) => {
                return object.read(rt, 0, &mut as_bytes_mut(words)[..self.ctype.size()]);
            }
            Contents::Scalar(encoded) if self.ctype == CType::LongDouble => {
                let bytes = &mut as_bytes_mut(words)[..self.ctype.size()];
                Abi::NATIVE.long_double.encode(f64::from_bits(encoded.bits), bytes, false);
            }
            Contents::Scalar(encoded) => words[0] = encoded.bits,
        }
        Ok(())
    }
}

/// The plain values that a parameter takes with no more than a look at them.
#[derive(Clone, Copy)]
#[repr(u8)]
enum Shortcut {
    Integer(Extension),
    None,
    Double,
    Float,
    /// `None`, and perhaps `bytes`.
    Pointer {
        bytes: bool,
    },
}

/// An item of `argtypes`.
#[derive(Trace)]
pub struct Parameter<'r> {
    /// `None` unless the item is a C type that can be passed.
    pub form: Option<Form<'r>>,
    /// Its `from_param`, unless that is the one that ctypes provides.
    adapter: Option<Value<'r>>,
    shortcut: Shortcut,
    /// The register that it takes, if its signature [is simple](super::signature::Signature::simple).
    pub register: u8,
}

impl<'r> Parameter<'r> {
    pub fn new(rt: Rt<'r>, item: &Value<'r>) -> Result<Self> {
        let info = item.as_type().and_then(|class| StgInfo::of(rt, class));
        let Some(info) = info.filter(|info| has_stock_from_param(rt, info)) else {
            // The adapter may well pass something else than the type itself.
            let form = match info.map(|info| Form::of_parameter(rt, &info)).transpose() {
                Err(_) if rt.catch(Exc::TypeError) => None,
                form => form?,
            };
            let adapter = Some(item.attr(rt, name!("from_param"))?);
            return Ok(Parameter { form, adapter, shortcut: Shortcut::None, register: 0 });
        };
        let shortcut = match info.kind() {
            Kind::Simple(scalar) if scalar.is_integer() => Shortcut::Integer(scalar_type(scalar).extension()),
            Kind::Simple(Scalar::Double) => Shortcut::Double,
            Kind::Simple(Scalar::Float) => Shortcut::Float,
            Kind::Simple(Scalar::CharP | Scalar::VoidP) => Shortcut::Pointer { bytes: true },
            Kind::Simple(Scalar::WCharP) | Kind::Pointer => Shortcut::Pointer { bytes: false },
            _ => Shortcut::None,
        };
        Ok(Parameter { form: Some(Form::of_parameter(rt, &info)?), adapter: None, shortcut, register: 0 })
    }

    pub fn has_shortcut(&self) -> bool {
        !matches!(self.shortcut, Shortcut::None)
    }

    /// The word for a plain value, if there is a shortcut to it. This runs no other code.
    #[inline(always)]
    pub fn word(&self, value: &Value<'r>) -> Option<u64> {
        let real = || value.as_exact_float().or_else(|| Some(value.as_isize()? as f64));
        if let (Shortcut::Integer(extension), Some(number)) = (&self.shortcut, value.as_isize()) {
            return Some(extension.apply(number as u64));
        }
        match self.shortcut {
            Shortcut::Double => Some(real()?.to_bits()),
            Shortcut::Float => Some((real()? as f32).to_bits().into()),
            Shortcut::Pointer { .. } if value.is_none() => Some(0),
            Shortcut::Pointer { bytes: true } => Some(value.as_bytes()?.as_ptr().expose_provenance() as u64),
            _ => None,
        }
    }

    /// Converts as `from_param` says. The caller keeps `value` alive.
    pub fn convert(&self, rt: Rt<'r>, value: &Value<'r>) -> Result<Argument<'r>> {
        let (None, Some(form)) = (&self.adapter, &self.form) else {
            return Argument::undeclared(
                rt,
                &rt.apply(self.adapter.as_ref().unwrap_or(Value::none()), &[value])?,
            );
        };
        if let Some(word) = self.word(value) {
            return Ok(Argument { ctype: form.ctype, contents: Contents::Scalar(Encoded::plain(word)) });
        }
        let info = StgInfo::require(rt, &form.class)?;
        let is_plain = !value.class().is_heap() && value.downcast::<CData>().is_none();
        match info.kind() {
            // These need no `CArgObject` in between.
            Kind::Simple(scalar) if is_plain && !scalar.is_pointer() => {
                Argument::scalar(rt, scalar, scalar.encode(rt, value)?)
            }
            Kind::Simple(Scalar::VoidP) if value.is_int() => {
                Argument::scalar(rt, Scalar::VoidP, Scalar::VoidP.encode(rt, value)?)
            }
            // Of an instance of a subclass, C gets the part that it was promised.
            Kind::Structure | Kind::Union => Ok(Argument {
                ctype: form.ctype,
                contents: Contents::Object(from_param(rt, &info, value)?.extract(rt)?),
            }),
            _ => Argument::undeclared(rt, &from_param(rt, &info, value)?),
        }
    }
}

/// Whether neither the class nor its metaclass replaces `from_param`.
fn has_stock_from_param<'r>(rt: Rt<'r>, info: &StgInfo<'_, 'r>) -> bool {
    let find = |class: &Type<'r>| class.lookup(rt, name!("from_param"));
    let (class, stock) = (info.class(), Scalar::Int.class(rt));
    let (theirs, ours) = match find(class) {
        None => (find(class.metaclass()), find(stock.metaclass())),
        own => (own, find(stock)),
    };
    theirs.zip(ours).is_some_and(|(theirs, ours)| theirs.is(&ours))
}
