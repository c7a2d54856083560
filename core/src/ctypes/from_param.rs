//! `from_param` and `_as_parameter_`: which values a C function's parameter takes.

use super::access::incompatible;
use super::param::{CArgument, byref};
use super::{Kind, Scalar, StgInfo};
use crate::{Exc, Result, Rt, Value, name};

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
