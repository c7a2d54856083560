//! Values as the arguments of C functions, and `byref`.

use super::access::is_blamable;
use super::{CData, Encoded, Kind, Scalar, StgInfo, text};
use crate::{Exc, Native, Obj, Result, Rt, Value, class, raise};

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

    #[cfg(not(target_os = "none"))]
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

impl<'r> Encoded<'r> {
    /// Converts the argument at `position`, counted from 1, for a C parameter of this type. A failure is
    /// `ArgumentError`.
    pub fn argument(rt: Rt<'r>, scalar: Scalar, value: &Value<'r>, position: usize) -> Result<Self> {
        Self::convert(rt, scalar, value).map_err(|raised| {
            if !is_blamable(rt) {
                return raised;
            }
            let error = rt.take_exception();
            raise!(rt, class = &ARGUMENT_ERROR, "argument {}: {t}: {}", position, error, error)
        })
    }

    #[cfg(not(target_os = "none"))]
    fn convert(rt: Rt<'r>, scalar: Scalar, value: &Value<'r>) -> Result<Self> {
        Self::of_parameter(rt, &super::from_param(rt, &StgInfo::require(rt, scalar.class(rt))?, value)?)
    }

    /// With no foreign calls, only the integers and addresses of `memmove` and its kin are converted.
    #[cfg(target_os = "none")]
    fn convert(rt: Rt<'r>, mut scalar: Scalar, value: &Value<'r>) -> Result<Self> {
        let wants_address = scalar == Scalar::VoidP;
        let suits = match StgInfo::of(rt, value.class()) {
            Some(info) if info.scalar() == Some(scalar) => true,
            Some(info) => wants_address && (info.is_address() || info.kind() == Kind::Array),
            None => wants_address && value.downcast::<CArgument>().is_some(),
        };
        if wants_address && !value.is_none() {
            scalar = if value.as_str().is_some() { Scalar::WCharP } else { Scalar::CharP };
        }
        if suits { Self::of_parameter(rt, value) } else { scalar.encode(rt, value) }
    }

    /// What C receives for a result of `from_param` that is no record. An array gives its address.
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
