//! What foreign calls add to the `ctypes` module.

use super::function::FUNCTION;
use super::library::{CDLL, LOADER};
use super::raw::{Library, SAVED_ERRNO};
use super::signature::{CDECL, USE_ERRNO};
use std::ffi::c_int;
use tintype_core::ctypes::{CTYPES, function_type};
use tintype_core::{Args, Field, Module, Native, Result, Rt, StaticType, Value, module, raise};

/// Makes the whole `ctypes` module, for an interpreter's `import`. Nothing is loaded until a script asks.
pub fn ctypes_module(rt: Rt<'_>) -> Result<Value<'_>> {
    let module = CTYPES.instantiate(rt)?;
    module.extract::<&Module>(rt)?.extend(rt, &FOREIGN_CALLS)?;
    Ok(module)
}

/// The thread's saved copy of `errno`, as the latest call that uses `errno` left it.
pub fn get_errno() -> c_int {
    SAVED_ERRNO.get()
}

/// Sets the `errno` that the next such call starts with, and returns the old value.
pub fn set_errno(value: c_int) -> c_int {
    SAVED_ERRNO.replace(value)
}

/// Holds `cdll`.
#[derive(Native, Default)]
struct DefaultLoader<'r>(Field<'r>);

struct ForeignCalls;

#[module(FOREIGN_CALLS, name = "ctypes")]
#[allow(non_snake_case)]
impl ForeignCalls {
    const CDLL: &StaticType = &CDLL;
    const LibraryLoader: &StaticType = &LOADER;
    const _CFuncPtr: &StaticType = &FUNCTION;
    const DEFAULT_MODE: usize = Library::MODES[0] as usize;
    const RTLD_LOCAL: usize = Library::MODES[0] as usize;
    const RTLD_GLOBAL: usize = Library::MODES[1] as usize;

    #[getter]
    fn cdll(rt: Rt<'_>) -> Result<Value<'_>> {
        let loader = &rt.state::<DefaultLoader>()?.0;
        if loader.is_empty() {
            loader.set(LOADER.value().call(rt, (&CDLL,))?);
        }
        Ok(loader.get_or_none())
    }

    #[keywords]
    fn CFUNCTYPE<'r>(rt: Rt<'r>, result: &Value<'r>, arguments: Args<'_, 'r>) -> Result<Value<'r>> {
        let mut flags = CDECL;
        for [keyword, value] in arguments.keywords() {
            match keyword.extract(rt)? {
                "use_errno" if rt.truth(value)? => flags |= USE_ERRNO,
                "use_errno" | "use_last_error" => {}
                _ => return Err(raise!(rt, ValueError, "unexpected keyword argument {r}", keyword)),
            }
        }
        function_type(rt, &FUNCTION, result, arguments.positional(), flags)
    }

    fn get_errno() -> c_int {
        get_errno()
    }

    fn set_errno(value: c_int) -> c_int {
        set_errno(value)
    }
}
