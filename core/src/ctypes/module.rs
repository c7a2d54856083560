//! The `ctypes` module.

use super::base::{STRUCTURE, UNION};
use super::types::array::ARRAY;
use super::types::simple::*;
use super::{CData, Scalar, StgInfo};
use crate::{Result, Rt, StaticType, Type, Value, module};
#[cfg(feature = "full")]
use {
    super::address::Address,
    super::types::function::FUNCTION_POINTER,
    super::types::pointer::{POINTER, pointer_type},
    super::types::{metaclass::array_length, swapped::record_base},
    super::{Abi, Encoded, abi, array_type, field::CFIELD, param, text},
    crate::{Args, Obj, name, raise},
};

/// The information of a ctypes class, or of an instance's.
fn info_of<'a, 'r>(rt: Rt<'r>, value: &'a Value<'r>) -> Result<StgInfo<'a, 'r>> {
    StgInfo::require(rt, value.as_type().unwrap_or(value.class()))
}

/// The integer type of the size of a pointer.
#[cfg(feature = "full")]
fn size_type(rt: Rt<'_>, signed: bool) -> Scalar {
    match (abi(rt).pointer_size, signed) {
        (4, true) => Scalar::Int,
        (4, false) => Scalar::UInt,
        (_, true) => Scalar::LongLong,
        (_, false) => Scalar::ULongLong,
    }
}

/// `time_t` is a `long` on Linux, and has 64 bits on Windows and bare metal.
#[cfg(feature = "full")]
fn time_type(rt: Rt<'_>) -> Scalar {
    if [Abi::I686_LINUX, Abi::POWERPC_LINUX].contains(abi(rt)) { Scalar::Long } else { Scalar::LongLong }
}

/// `create_string_buffer` and `create_unicode_buffer`.
#[cfg(feature = "full")]
fn create_buffer<'r>(
    rt: Rt<'r>,
    wide: bool,
    init: &Value<'r>,
    size: Option<&Value<'r>>,
) -> Result<Value<'r>> {
    let needed = match (init.as_bytes(), init.as_str()) {
        (Some(bytes), _) if !wide => Some(bytes.len()),
        (_, Some(string)) if wide => {
            text::encode_wide(rt, string)?.len().checked_div(text::unit_size(rt, true))
        }
        _ if init.is_int() => None,
        _ => return Err(rt.raise_with(crate::Exc::TypeError.class(), init)),
    };
    let length = match (needed, size.filter(|size| !size.is_none())) {
        (None, _) => array_length(rt, init)?,
        (Some(_), Some(size)) => array_length(rt, size)?,
        (Some(needed), None) => needed + 1,
    };
    let class = array_type(rt, if wide { C_WCHAR.get() } else { C_CHAR.get() }, length)?;
    let buffer = CData::new(rt, &class)?;
    if needed.is_some() {
        super::access::Member::whole(rt, &buffer)?.set_text(rt, init)?;
    }
    Ok(buffer.into())
}

/// The target and the count of `memmove` and `memset`.
#[cfg(feature = "full")]
fn destination<'r>(rt: Rt<'r>, target: &Value<'r>, count: &Value<'r>) -> Result<(Address<'r>, usize)> {
    let target = Encoded::argument(rt, Scalar::VoidP, target, 1)?;
    let count = Encoded::argument(rt, size_type(rt, false), count, 3)?.bits as usize;
    Ok((Address::resolve(rt, &target)?, count))
}

struct Ctypes;

/// The `ctypes` module. A platform adds foreign calls with [`Module::extend`](crate::Module::extend).
#[module(CTYPES, name = "ctypes")]
#[allow(non_snake_case)]
impl Ctypes {
    const Structure: &StaticType = &STRUCTURE;
    const Union: &StaticType = &UNION;
    const Array: &StaticType = &ARRAY;
    const c_byte: &StaticType = &C_BYTE;
    const c_ubyte: &StaticType = &C_UBYTE;
    const c_short: &StaticType = &C_SHORT;
    const c_ushort: &StaticType = &C_USHORT;
    const c_int: &StaticType = &C_INT;
    const c_uint: &StaticType = &C_UINT;
    const c_long: &StaticType = &C_LONG;
    const c_ulong: &StaticType = &C_ULONG;
    const c_int8: &StaticType = &C_BYTE;
    const c_uint8: &StaticType = &C_UBYTE;
    const c_int16: &StaticType = &C_SHORT;
    const c_uint16: &StaticType = &C_USHORT;
    const c_int32: &StaticType = &C_INT;
    const c_uint32: &StaticType = &C_UINT;
    #[cfg(feature = "full")]
    const c_bool: &StaticType = &C_BOOL;
    #[cfg(feature = "full")]
    const c_char: &StaticType = &C_CHAR;
    #[cfg(feature = "full")]
    const c_wchar: &StaticType = &C_WCHAR;
    #[cfg(feature = "full")]
    const c_float: &StaticType = &C_FLOAT;
    #[cfg(feature = "full")]
    const c_double: &StaticType = &C_DOUBLE;
    #[cfg(feature = "full")]
    const c_longdouble: &StaticType = &C_LONGDOUBLE;
    #[cfg(feature = "full")]
    const c_char_p: &StaticType = &C_CHAR_P;
    #[cfg(feature = "full")]
    const c_wchar_p: &StaticType = &C_WCHAR_P;
    #[cfg(feature = "full")]
    const c_void_p: &StaticType = &C_VOID_P;
    #[cfg(feature = "full")]
    const py_object: &StaticType = &PY_OBJECT;
    #[cfg(feature = "full")]
    const c_voidp: &StaticType = &C_VOID_P;
    #[cfg(feature = "full")]
    const CField: &StaticType = &CFIELD;
    #[cfg(feature = "full")]
    const ArgumentError: &StaticType = &param::ARGUMENT_ERROR;
    #[cfg(feature = "full")]
    const _SimpleCData: &StaticType = &SIMPLE;
    #[cfg(feature = "full")]
    const _Pointer: &StaticType = &POINTER;
    #[cfg(feature = "full")]
    const _CFuncPtr: &StaticType = &FUNCTION_POINTER;

    #[getter]
    fn c_longlong(rt: Rt<'_>) -> &Type<'_> {
        Scalar::LongLong.class(rt)
    }

    #[getter]
    fn c_ulonglong(rt: Rt<'_>) -> &Type<'_> {
        Scalar::ULongLong.class(rt)
    }

    #[getter]
    fn c_int64(rt: Rt<'_>) -> &Type<'_> {
        Scalar::LongLong.class(rt)
    }

    #[getter]
    fn c_uint64(rt: Rt<'_>) -> &Type<'_> {
        Scalar::ULongLong.class(rt)
    }

    #[cfg(feature = "full")]
    #[getter]
    fn c_size_t(rt: Rt<'_>) -> &Type<'_> {
        size_type(rt, false).class(rt)
    }

    #[cfg(feature = "full")]
    #[getter]
    fn c_ssize_t(rt: Rt<'_>) -> &Type<'_> {
        size_type(rt, true).class(rt)
    }

    #[cfg(feature = "full")]
    #[getter]
    fn c_time_t(rt: Rt<'_>) -> &Type<'_> {
        time_type(rt).class(rt)
    }

    #[cfg(feature = "full")]
    #[getter]
    fn BigEndianStructure(rt: Rt<'_>) -> &'static StaticType {
        record_base(rt, false, true)
    }

    #[cfg(feature = "full")]
    #[getter]
    fn LittleEndianStructure(rt: Rt<'_>) -> &'static StaticType {
        record_base(rt, false, false)
    }

    #[cfg(feature = "full")]
    #[getter]
    fn BigEndianUnion(rt: Rt<'_>) -> &'static StaticType {
        record_base(rt, true, true)
    }

    #[cfg(feature = "full")]
    #[getter]
    fn LittleEndianUnion(rt: Rt<'_>) -> &'static StaticType {
        record_base(rt, true, false)
    }

    fn sizeof<'r>(rt: Rt<'r>, value: &Value<'r>) -> Result<usize> {
        value.downcast::<CData>().map_or_else(|| Ok(info_of(rt, value)?.size()), |object| Ok(object.size()))
    }

    fn alignment<'r>(rt: Rt<'r>, value: &Value<'r>) -> Result<usize> {
        Ok(info_of(rt, value)?.align())
    }

    fn addressof(object: &CData<'_>) -> usize {
        object.address()
    }

    #[cfg(feature = "full")]
    fn ARRAY<'r>(rt: Rt<'r>, element: &Value<'r>, length: &Value<'r>) -> Result<Value<'r>> {
        rt.binary(crate::Slot::Mul, element, length)
    }

    #[cfg(feature = "full")]
    fn POINTER<'r>(rt: Rt<'r>, target: &Value<'r>) -> Result<Value<'r>> {
        match target.as_type() {
            Some(class) => Ok(pointer_type(rt, class)?.into()),
            None if target.is_none() => Ok(C_VOID_P.value()),
            None => rt.getattr(target, name!("__pointer_type__")),
        }
    }

    #[cfg(feature = "full")]
    fn pointer<'r>(rt: Rt<'r>, target: &Value<'r>) -> Result<Value<'r>> {
        rt.apply(pointer_type(rt, target.class())?.as_value(), &[target])
    }

    #[cfg(feature = "full")]
    fn byref<'r>(rt: Rt<'r>, target: &Obj<'r, CData<'r>>, offset: Option<isize>) -> Result<Value<'r>> {
        param::byref(rt, target, offset.unwrap_or(0))
    }

    #[cfg(feature = "full")]
    #[keywords]
    fn cast<'r>(rt: Rt<'r>, obj: &Value<'r>, typ: &Value<'r>) -> Result<Obj<'r, CData<'r>>> {
        let (address, info) = (Encoded::argument(rt, Scalar::VoidP, obj, 1)?, StgInfo::of_value(rt, typ)?);
        if !info.is_address() {
            return Err(raise!(rt, TypeError, "{} is no pointer type", info.class()));
        }
        let pointer = CData::new(rt, info.class())?;
        pointer.store(rt, address)?;
        Ok(pointer)
    }

    #[cfg(feature = "full")]
    fn CFUNCTYPE<'r>(rt: Rt<'r>, result: &Value<'r>, arguments: Args<'_, 'r>) -> Result<Value<'r>> {
        super::function_type(rt, &FUNCTION_POINTER, result, arguments.positional(), 1)
    }

    #[cfg(feature = "full")]
    #[keywords]
    fn create_string_buffer<'r>(rt: Rt<'r>, init: &Value<'r>, size: Option<&Value<'r>>) -> Result<Value<'r>> {
        create_buffer(rt, false, init, size)
    }

    #[cfg(feature = "full")]
    #[getter]
    fn c_buffer(rt: Rt<'_>) -> Result<Option<Value<'_>>> {
        CTYPES.get(rt, name!("create_string_buffer"))
    }

    #[cfg(feature = "full")]
    #[keywords]
    fn create_unicode_buffer<'r>(
        rt: Rt<'r>,
        init: &Value<'r>,
        size: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        create_buffer(rt, true, init, size)
    }

    #[cfg(feature = "full")]
    fn memmove<'r>(
        rt: Rt<'r>,
        target: &Value<'r>,
        source: &Value<'r>,
        count: &Value<'r>,
    ) -> Result<Option<usize>> {
        let (target, count) = destination(rt, target, count)?;
        let source = Address::resolve(rt, &Encoded::argument(rt, Scalar::VoidP, source, 2)?)?;
        target.position().copy_keeping(rt, source.position(), count)?;
        Ok(Some(target.position().address()).filter(|&address| address != 0))
    }

    #[cfg(feature = "full")]
    fn memset<'r>(
        rt: Rt<'r>,
        target: &Value<'r>,
        byte: &Value<'r>,
        count: &Value<'r>,
    ) -> Result<Option<usize>> {
        let (target, count) = destination(rt, target, count)?;
        target.position().fill(rt, Encoded::argument(rt, Scalar::Int, byte, 2)?.bits as u8, count)?;
        Ok(Some(target.position().address()).filter(|&address| address != 0))
    }

    #[cfg(feature = "full")]
    #[keywords]
    fn string_at<'r>(rt: Rt<'r>, ptr: &Value<'r>, size: Option<&Value<'r>>) -> Result<Value<'r>> {
        param::string_at(rt, ptr, size, false)
    }

    #[cfg(feature = "full")]
    #[keywords]
    fn wstring_at<'r>(rt: Rt<'r>, ptr: &Value<'r>, size: Option<&Value<'r>>) -> Result<Value<'r>> {
        param::string_at(rt, ptr, size, true)
    }

    #[cfg(feature = "full")]
    fn resize<'r>(rt: Rt<'r>, object: &Obj<'r, CData<'r>>, size: isize) -> Result<()> {
        let info = StgInfo::require(rt, object.as_value().class())?;
        match usize::try_from(size) {
            Ok(size) if size >= info.size() => CData::resize(object, rt, size, info.align()),
            _ => Err(raise!(rt, ValueError, "minimum size is {}", info.size())),
        }
    }
}
