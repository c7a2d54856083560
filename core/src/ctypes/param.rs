//! Values as the arguments of C functions: `from_param`, `_as_parameter_` and `byref`.

use super::access::{incompatible, is_blamable};
use super::{CData, Encoded, Kind, Scalar, StgInfo, text};
use crate::{Exc, Native, Obj, Result, Rt, Value, class, name, raise};

#[expect(dead_code, reason = "it only names the table")]
struct ArgumentError;

/// `ctypes.ArgumentError`.
#[class(ARGUMENT_ERROR, module = "ctypes", base = *Exc::Exception.class(), subclass)]
impl ArgumentError {}

/// A converted argument: what `byref` and `from_param` return.
#[derive(Native)]
pub struct CArgument<'r> {
    /// Its C type.
    pub scalar: Scalar,
    /// Its value.
    pub encoded: Encoded<'r>,
}

#[class(CARG, name = "CArgObject", module = "_ctypes")]
impl<'r> CArgument<'r> {
    #[getter]
    fn _obj(&self) -> Option<Value<'r>> {
        self.encoded.keep.as_ref().map(super::keep::original)
    }

    fn __repr__(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        let code = &[self.scalar as u8][..];
        match self.scalar.is_pointer() {
            true => crate::text!(rt, "<cparam '{}' ({x})>", code, self.encoded.bits),
            false => {
                crate::text!(rt, "<cparam '{}' ({r})>", code, self.scalar.decode(rt, self.encoded.clone())?)
            }
        }
    }
}

pub(super) fn byref<'r>(rt: Rt<'r>, object: &Obj<'r, CData<'r>>, offset: isize) -> Result<Value<'r>> {
    let mut encoded = Encoded::address_of(rt, object)?;
    encoded.bits = (encoded.bits as usize).wrapping_add_signed(offset) as u64;
    Value::new(rt, CArgument { scalar: Scalar::VoidP, encoded })
}

/// `class.from_param(value)`: `None`, a ctypes instance or a [`CArgument`].
pub fn from_param<'r>(rt: Rt<'r>, info: &StgInfo<'_, 'r>, value: &Value<'r>) -> Result<Value<'r>> {
    rt.check_stack()?;
    if let Some(converted) = convert(rt, info, value)? {
        return Ok(converted);
    }
    match rt.getattr_if_any(value, name!("_as_parameter_"))? {
        Some(inner) => from_param(rt, info, &inner),
        None => Err(incompatible(rt, value, info.class())),
    }
}

fn convert<'r>(rt: Rt<'r>, info: &StgInfo<'_, 'r>, value: &Value<'r>) -> Result<Option<Value<'r>>> {
    let argument =
        |scalar: Scalar| Value::new(rt, CArgument { scalar, encoded: scalar.encode(rt, value)? }).map(Some);
    if value.class().is_subclass(info.class()) {
        return Ok(Some(value.clone()));
    }
    let wanted = match info.kind() {
        Kind::Simple(Scalar::VoidP) => None,
        Kind::Simple(Scalar::CharP) => Some(Scalar::Char.class(rt)),
        Kind::Simple(Scalar::WCharP) => Some(Scalar::WChar.class(rt)),
        Kind::Pointer => info.proto(),
        Kind::Simple(scalar) => {
            return match argument(scalar) {
                Err(_) if value.class().is_heap() && rt.catch(Exc::TypeError) => Ok(None),
                result => result,
            };
        }
        _ => return Ok(None),
    };
    // From here on a pointer is wanted, to `wanted` or to anything.
    let suits = |class: &crate::Type<'r>| wanted.is_none_or(|wanted| class.is_subclass(wanted));
    let takes = |character: Scalar| wanted.is_none_or(|wanted| wanted == character.class(rt));
    let theirs = StgInfo::of(rt, value.class());
    let accepted = match (theirs.map(|theirs| theirs.kind()), value.downcast::<CArgument>()) {
        (Some(_), _) if info.kind() == Kind::Pointer && suits(value.class()) => {
            return byref(rt, value.extract(rt)?, 0).map(Some);
        }
        (Some(Kind::Array | Kind::Pointer), _) => theirs.and_then(|theirs| theirs.proto()).is_some_and(suits),
        (Some(Kind::Simple(Scalar::CharP)), _) => takes(Scalar::Char),
        (Some(Kind::Simple(Scalar::WCharP)), _) => takes(Scalar::WChar),
        (Some(Kind::Function | Kind::Simple(Scalar::VoidP)), _) => wanted.is_none(),
        (_, Some(given)) => {
            given.scalar.is_pointer()
                && (wanted.is_none()
                    || given.encoded.keep.as_ref().is_some_and(|target| suits(target.class())))
        }
        _ if value.as_bytes().is_some() && takes(Scalar::Char) => return argument(Scalar::CharP),
        _ if value.as_str().is_some() && takes(Scalar::WChar) => return argument(Scalar::WCharP),
        _ if value.is_int() && wanted.is_none() => return argument(Scalar::VoidP),
        _ => value.is_none(),
    };
    Ok(accepted.then(|| value.clone()))
}

impl<'r> Encoded<'r> {
    /// Converts the argument at `position`, counted from 1, for a C parameter of this type. A failure is
    /// `ArgumentError`.
    pub fn argument(rt: Rt<'r>, scalar: Scalar, value: &Value<'r>, position: usize) -> Result<Self> {
        let converted = StgInfo::require(rt, scalar.class(rt)).and_then(|info| from_param(rt, &info, value));
        converted.and_then(|converted| Self::of_parameter(rt, &converted)).map_err(|raised| {
            if !is_blamable(rt) {
                return raised;
            }
            let error = rt.take_exception();
            raise!(rt, class = &ARGUMENT_ERROR, "argument {}: {t}: {}", position, error, error)
        })
    }

    /// What C receives for a result of [`from_param`] that is no record. An array gives its address.
    pub fn of_parameter(rt: Rt<'r>, parameter: &Value<'r>) -> Result<Self> {
        if let Some(argument) = parameter.downcast::<CArgument>() {
            return Ok(argument.encoded.clone());
        }
        let Some(object) = parameter.downcast::<CData>() else { return Scalar::VoidP.encode(rt, parameter) };
        match StgInfo::require(rt, parameter.class())?.kind() {
            Kind::Array => Self::address_of(rt, object),
            Kind::Simple(scalar) if !scalar.is_pointer() => object.load(rt),
            _ => super::require_native_abi(rt).and_then(|()| object.load(rt)),
        }
    }
}

/// `string_at` and `wstring_at`.
pub(super) fn string_at<'r>(
    rt: Rt<'r>,
    pointer: &Value<'r>,
    size: Option<&Value<'r>>,
    wide: bool,
) -> Result<Value<'r>> {
    let pointer = Encoded::argument(rt, Scalar::VoidP, pointer, 1)?;
    let size =
        size.map_or(Ok(-1), |size| Encoded::argument(rt, Scalar::Int, size, 2).map(|size| size.bits as i32))?;
    let address = super::address::Address::resolve(rt, &pointer)?;
    match size {
        -1 => text::read_terminated(rt, address.position(), wide, usize::MAX),
        0.. => text::read(rt, address.position(), wide, text::unit_size(rt, wide), size as usize),
        _ => Err(raise!(rt, SystemError, "negative size")),
    }
}
