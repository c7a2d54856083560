//! Function pointer types, as members of records. Calling them is left to a platform's subclass.

use super::metaclass::{CTYPE, Class};
use crate::ctypes::base::CDATA;
use crate::ctypes::info::HeapInfo;
use crate::ctypes::state::State;
use crate::ctypes::{CData, Encoded, HOSTED, Kind, Scalar, abi};
use crate::{Args, Obj, Result, Rt, StaticType, Type, Value, class, name, raise};

/// The prototype that derives from `base` and has these `_restype_`, `_argtypes_` and `_flags_`. Asking
/// again gives the same one.
///
/// `base` is [`FUNCTION_POINTER`], or a class that derives from it and can make calls.
pub fn function_type<'r>(
    rt: Rt<'r>,
    base: &'static StaticType,
    result: &Value<'r>,
    arguments: &[Value<'r>],
    flags: usize,
) -> Result<Value<'r>> {
    let (arguments, flags) = (rt.new_tuple(arguments)?, Value::word(flags));
    let key = rt.new_tuple(&[base.value(), result.clone(), arguments.clone(), flags.clone()])?;
    let known = &rt.state::<State>()?.derived;
    if let Some(class) = known.get(rt, &key)? {
        return Ok(class);
    }
    let attributes = [
        (name!("_restype_"), result),
        (name!("_argtypes_"), &arguments),
        (name!("_flags_"), &flags),
        (name!("__module__"), &name!("ctypes").to_value(rt)),
    ];
    let class = super::derive(rt, name!("CFunctionType").to_value(rt), base.get(), &attributes)?.into();
    known.insert(rt, &key, &class)?;
    Ok(class)
}

struct FunctionType;

#[class(FUNCTION_TYPE, name = "PyCFuncPtrType", module = "_ctypes", base = CTYPE, subclass)]
impl FunctionType {
    #[keywords]
    fn __init__<'r>(rt: Rt<'r>, this: &Class<'r>, _args: Args<'_, 'r>) -> Result<()> {
        // A board makes no calls, so it has no use for the signature.
        let attribute =
            |name| if HOSTED { Type::lookup(this, rt, name).filter(|value| !value.is_none()) } else { None };
        if let Some(result) = attribute(name!("_restype_")).filter(|result| !rt.is_callable(result)) {
            return Err(raise!(
                rt,
                TypeError,
                "_restype_ must be a type, a callable, or None, not {r}",
                result
            ));
        }
        if let Some(arguments) = attribute(name!("_argtypes_")) {
            for argument in rt.collect_items(&arguments)?.iter() {
                if rt.getattr_if_any(argument, name!("from_param"))?.is_none() {
                    return Err(raise!(
                        rt,
                        TypeError,
                        "{r} in _argtypes_ has no from_param method",
                        argument
                    ));
                }
            }
        }
        HeapInfo::attach(rt, this, Kind::Function, abi(rt).shape(Scalar::VoidP), &|_| {})
    }
}

struct FunctionPointer;

/// `CFuncPtr`: it holds an address, and cannot be called.
#[class(FUNCTION_POINTER, name = "CFuncPtr", module = "_ctypes", base = CDATA, metaclass = FUNCTION_TYPE, subclass)]
impl FunctionPointer {
    fn __init__<'r>(rt: Rt<'r>, this: &Obj<'r, CData<'r>>, address: Option<&Value<'r>>) -> Result<()> {
        let Some(address) = address else { return Ok(()) };
        this.store(rt, Encoded::plain(crate::values::int::wrapping_u64(rt, address)?))
    }

    fn __bool__<'r>(rt: Rt<'r>, this: &Obj<'r, CData<'r>>) -> Result<bool> {
        this.is_nonzero(rt)
    }
}
