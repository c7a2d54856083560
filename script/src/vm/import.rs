//! Finds modules. None comes from a file.

use tintype_core::{Args, Dict, Exc, Result, Rt, Str, Value, name, raise};

use super::Shared;

/// Makes the module of a given name, or gives `None`. See [`Interpreter::set_finder`](crate::Interpreter::set_finder).
pub type Finder = for<'r> fn(Rt<'r>, &Str<'r>) -> Result<Option<Value<'r>>>;

pub(crate) fn import<'r>(rt: Rt<'r>, name: &Str<'r>) -> Result<Value<'r>> {
    let shared = Shared::of(rt)?;
    if let Some(module) = shared.modules.get_str(name) {
        return Ok(module);
    }
    let found = match shared.finder.get() {
        Some(finder) => finder(rt, name)?,
        None => None,
    };
    let module = match (found, name.as_bytes()) {
        (Some(module), _) => module,
        (_, b"ctypes") => tintype_core::ctypes::CTYPES.instantiate(rt)?,
        (_, b"gc") => tintype_core::GC.instantiate(rt)?,
        #[cfg(feature = "full")]
        (_, b"weakref") => tintype_core::WEAKREF.instantiate(rt)?,
        _ => return Err(raise!(rt, ModuleNotFoundError, "No module named '{}'", name)),
    };
    shared.modules.insert_str(rt, name, &module)?;
    Ok(module)
}

pub(super) fn import_from<'r>(rt: Rt<'r>, module: &Value<'r>, name: &Str<'r>) -> Result<Value<'r>> {
    let found = rt.getattr(module, name);
    if found.is_err() && rt.is_pending(Exc::AttributeError.class().get()) {
        // The module's own message may suggest a spelling.
        let reason = rt.take_exception();
        return Err(raise!(rt, ImportError, "cannot import name '{}': {}", name, reason));
    }
    found
}

pub(super) fn import_all<'r>(rt: Rt<'r>, module: &Value<'r>, globals: &Dict<'r>) -> Result<()> {
    let listed = rt.getattr_if_any(module, name!("__all__"))?;
    let is_listed = listed.is_some();
    let names = match listed {
        Some(names) => names,
        None => rt.call_method(module, name!("__dir__"), Args::NONE)?,
    };
    let names = rt.iter(&names)?;
    while let Some(name) = rt.next(&names)? {
        let name: &Str = name.extract(rt)?;
        if is_listed || !name.as_bytes().starts_with(b"_") {
            globals.insert_str(rt, name, &rt.getattr(module, name)?)?;
        }
    }
    Ok(())
}
