//! `CDLL` and `LibraryLoader`.

use super::function::FUNCTION;
use super::raw::Library;
use super::signature::{CDECL, USE_ERRNO};
use super::state::require_permission;
use std::ffi::{OsStr, c_int};
use tintype_core::ctypes::Scalar;
use tintype_core::{Args, Exc, Native, Result, Rt, Str, Value, class, name, raise, text};

/// The bytes of a name that is given as `str` or as `bytes`.
fn name_bytes<'a, 'r>(rt: Rt<'r>, name: &'a Value<'r>) -> Result<&'a [u8]> {
    match name.as_bytes().or_else(|| name.as_str().map(Str::as_bytes)) {
        Some(bytes) if bytes.contains(&0) => Err(raise!(rt, ValueError, "embedded null character")),
        Some(bytes) => Ok(bytes),
        None => Err(raise!(rt, TypeError, "a name must be str or bytes, not {t}", name)),
    }
}

/// Loads a library, and gives its handle.
fn load<'r>(rt: Rt<'r>, name: &Value<'r>, mode: c_int) -> Result<usize> {
    require_permission(rt)?;
    let name = rt.call_special(name, name!("__fspath__"), Args::NONE)?.unwrap_or_else(|| name.clone());
    let bytes = if name.is_none() { None } else { Some(name_bytes(rt, &name)?) };
    let path: Option<&OsStr> = std::cfg_select! {
        unix => bytes.map(std::os::unix::ffi::OsStrExt::from_bytes),
        _ => bytes.map(|_| name.extract::<&str>(rt).map(OsStr::new)).transpose()?,
    };
    // SAFETY: whoever allowed raw addresses answers for the code that is loaded.
    let library = unsafe { Library::open(path, mode) };
    Ok(library.map_err(|message| raise!(rt, OSError, "{}", message.as_str()))?.handle())
}

/// The address of a symbol in any object that has a `_handle`. A missing one raises `missing`.
fn symbol<'r>(rt: Rt<'r>, library: &Value<'r>, name: &Value<'r>, missing: Exc) -> Result<usize> {
    require_permission(rt)?;
    let (name, handle) = (name_bytes(rt, name)?, library.get(rt, name!("_handle"))?);
    // SAFETY: the handle is a raw address like any other, for which whoever allowed them answers.
    unsafe { Library::from_handle(handle) }.symbol(name).map_err(|message| match rt.new_str(&message) {
        Ok(message) => rt.raise_with(missing.class(), &message),
        Err(raised) => raised,
    })
}

pub fn function_address<'r>(rt: Rt<'r>, library: &Value<'r>, name: &Value<'r>) -> Result<usize> {
    symbol(rt, library, name, Exc::AttributeError)
}

#[derive(Native)]
struct Cdll;

#[class(CDLL, name = "CDLL", module = "ctypes", subclass, dict, weakref)]
impl Cdll {
    const _func_flags_: usize = CDECL;
    const _name: &str = "<uninitialized>";
    const _handle: usize = 0;

    #[keywords]
    fn __new__(_args: Args<'_, '_>) -> Self {
        Cdll
    }

    /// The last two parameters matter only to CPython on Windows.
    #[keywords]
    #[allow(clippy::too_many_arguments)]
    fn __init__<'r>(
        rt: Rt<'r>,
        this: &Value<'r>,
        name: &Value<'r>,
        mode: Option<c_int>,
        handle: Option<usize>,
        use_errno: Option<bool>,
        use_last_error: Option<bool>,
        winmode: Option<usize>,
    ) -> Result<()> {
        let _ = (use_last_error, winmode);
        let handle = handle.map_or_else(|| load(rt, name, mode.unwrap_or(Library::MODES[0])), Ok)?;
        let flags = this.get::<usize>(rt, name!("_func_flags_"))?
            | if use_errno == Some(true) { USE_ERRNO } else { 0 };
        let restype = this.class().lookup(rt, name!("_func_restype_"));
        let prototype = rt
            .class("_FuncPtr")
            .base(&FUNCTION.value())
            .attribute("__module__", "ctypes")
            .attribute("_flags_", flags);
        let prototype =
            prototype.attribute("_restype_", restype.unwrap_or_else(|| Scalar::Int.class(rt).to_value(rt)));
        this.set(rt, name!("_FuncPtr"), prototype.build()?)?;
        this.set(rt, name!("_name"), name)?;
        this.set(rt, name!("_handle"), handle)
    }

    fn __getattr__<'r>(rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>) -> Result<Value<'r>> {
        if name == name!("_FuncPtr") || matches!(name.as_bytes(), [b'_', b'_', .., b'_', b'_']) {
            return Err(rt.no_attribute(this, name));
        }
        let function = rt.getitem(this, &name.to_value(rt))?;
        rt.setattr(this, name, &function)?;
        Ok(function)
    }

    fn __getitem__<'r>(rt: Rt<'r>, this: &Value<'r>, name: &Value<'r>) -> Result<Value<'r>> {
        let function =
            this.attr(rt, name!("_FuncPtr"))?.call(rt, (rt.new_tuple(&[name.clone(), this.clone()])?,))?;
        function.set(rt, name!("__name__"), name)?;
        Ok(function)
    }

    /// What `in_dll` asks a library.
    fn _symbol_address<'r>(rt: Rt<'r>, this: &Value<'r>, name: &Value<'r>) -> Result<usize> {
        symbol(rt, this, name, Exc::ValueError)
    }

    fn __repr__<'r>(rt: Rt<'r>, this: &Value<'r>) -> Result<Value<'r>> {
        let place = format!("{:x} at {:#x}", this.get::<usize>(rt, name!("_handle"))?, this.id());
        text!(rt, "<{t} '{}', handle {}>", this, this.attr(rt, name!("_name"))?, place.as_str())
    }
}

#[derive(Native)]
struct Loader<'r>(Value<'r>);

#[class(LOADER, name = "LibraryLoader", module = "ctypes", subclass, dict, weakref)]
#[allow(non_snake_case)]
impl<'r> Loader<'r> {
    fn __new__(dlltype: Value<'r>) -> Self {
        Loader(dlltype)
    }

    fn LoadLibrary(&self, rt: Rt<'r>, name: &Value<'r>) -> Result<Value<'r>> {
        rt.apply(&self.0, &[name])
    }

    fn __getattr__(rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>) -> Result<Value<'r>> {
        if name.as_bytes().starts_with(b"_") {
            return Err(rt.no_attribute(this, name));
        }
        match this.extract::<&Self>(rt)?.LoadLibrary(rt, &name.to_value(rt)) {
            Ok(library) => rt.setattr(this, name, &library).map(|()| library),
            Err(_) if rt.is_pending(Exc::OSError.class().get()) => {
                Err(raise!(rt, AttributeError, "{}", rt.take_exception()))
            }
            Err(raised) => Err(raised),
        }
    }

    fn __getitem__(rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>) -> Result<Value<'r>> {
        rt.getattr(this, name)
    }
}
