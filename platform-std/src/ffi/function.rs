//! Function pointers that can be called, and what they can be made from.

use super::signature::{Declaration, Signature};
use super::{callback, library, paramflags};
use tintype_core::ctypes::{CData, Encoded, FUNCTION_POINTER};
use tintype_core::values::int::wrapping_u64;
use tintype_core::{Args, Obj, Result, Rt, Str, Value, class, name, raise};

type Function<'r> = Obj<'r, CData<'r>>;

/// What a function has been given for itself is in its `__dict__`, beside the signature prepared from that.
fn own<'r>(this: &Value<'r>, name: &Str<'r>) -> Option<Value<'r>> {
    this.own_attribute(name)
}

fn set_own<'r>(rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>, value: Option<&Value<'r>>) -> Result<()> {
    let dict = this.instance_dict(rt)?.ok_or_else(|| rt.no_attribute(this, name))?;
    // The old value is dropped last, so that a finalizer finds no stale signature.
    let _old = dict.get_str(name);
    match value {
        Some(value) => dict.insert_str(rt, name, value)?,
        None => drop(dict.remove_str(name)),
    }
    drop(dict.remove_str(name!("_signature_")));
    Ok(())
}

fn declaration<'r>(rt: Rt<'r>, this: &Value<'r>) -> Result<Declaration<'r>> {
    let inherited = Declaration::of_prototype(rt, this.class())?;
    let name = own(this, name!("__name__")).unwrap_or_default();
    let name = name.as_str().and_then(Str::to_str).unwrap_or_default();
    Ok(Declaration {
        result: own(this, name!("restype")).unwrap_or(inherited.result),
        arguments: own(this, name!("_argtypes_")).unwrap_or(inherited.arguments),
        errcheck: own(this, name!("errcheck")),
        paramflags: own(this, name!("_paramflags_")),
        // A library does not record which functions are variadic, and only these give a hint.
        is_variadic: name.contains("printf") || name == "syslog",
        flags: inherited.flags,
    })
}

#[inline(always)]
fn signature<'r>(rt: Rt<'r>, this: &Value<'r>) -> Result<Obj<'r, Signature<'r>>> {
    // It is made after all that it depends on, so it is nearly always the last entry.
    let last = this.last_dict_value();
    match last.map(Value::into_obj) {
        Some(Ok(signature)) => Ok(signature),
        _ => find_signature(rt, this),
    }
}

#[inline(never)]
fn find_signature<'r>(rt: Rt<'r>, this: &Value<'r>) -> Result<Obj<'r, Signature<'r>>> {
    let Some(dict) = this.existing_dict() else { return Signature::of_prototype(rt, this.class()) };
    if let Some(Ok(signature)) = dict.get_str(name!("_signature_")).map(Value::into_obj) {
        return Ok(signature);
    }
    let signature = Signature::new(rt, declaration(rt, this)?)?;
    dict.insert_str(rt, name!("_signature_"), signature.as_value())?;
    Ok(signature)
}

/// The address in a function pointer that is a member of something.
#[inline(never)]
fn address_in_view<'r>(rt: Rt<'r>, this: &Function<'r>) -> Result<usize> {
    let mut address = [0; size_of::<usize>()];
    this.read(rt, 0, &mut address).map(|()| usize::from_ne_bytes(address))
}

struct Callable;

/// The base of prototypes.
#[class(FUNCTION, name = "CFuncPtr", module = "_ctypes", base = FUNCTION_POINTER, subclass)]
impl Callable {
    fn __init__<'r>(
        rt: Rt<'r>,
        this: &Function<'r>,
        source: Option<&Value<'r>>,
        flags: Option<&Value<'r>>,
    ) -> Result<()> {
        let (Some(source), class) = (source, this.as_value().class()) else { return Ok(()) };
        let encoded = match (source.as_tuple(), flags) {
            (Some([name, library]), _) => {
                Encoded::plain(library::function_address(rt, library, name)? as u64)
            }
            (None, None) if source.is_int() => Encoded::plain(wrapping_u64(rt, source)?),
            (None, None) if rt.is_callable(source) => callback::new(rt, class, source)?,
            _ => {
                return Err(raise!(
                    rt,
                    TypeError,
                    "argument must be a callable, an address or (name, library)"
                ));
            }
        };
        if let Some((flags, argtypes)) =
            flags.filter(|flags| !flags.is_none()).zip(class.lookup(rt, name!("_argtypes_")))
        {
            paramflags::check(rt, flags, &rt.collect_items(&argtypes)?)?;
            set_own(rt, this.as_value(), name!("_paramflags_"), Some(flags))?;
        }
        this.store(rt, encoded)
    }

    /// Keywords count only with `paramflags`, as in CPython.
    #[keywords]
    fn __call__<'r>(rt: Rt<'r>, this: &Function<'r>, args: Args<'_, 'r>) -> Result<Value<'r>> {
        let signature = signature(rt, this.as_value())?;
        match this.pointer_value().map_or_else(|| address_in_view(rt, this), Ok)? {
            0 => Err(raise!(rt, ValueError, "NULL function pointer")),
            address => signature.call(rt, this.as_value(), address, args),
        }
    }

    #[getter]
    fn argtypes<'r>(rt: Rt<'r>, this: &Value<'r>) -> Option<Value<'r>> {
        own(this, name!("argtypes")).or_else(|| this.class().lookup(rt, name!("_argtypes_")))
    }

    #[setter]
    fn set_argtypes<'r>(rt: Rt<'r>, this: &Value<'r>, argtypes: Option<&Value<'r>>) -> Result<()> {
        let argtypes = argtypes.filter(|argtypes| !argtypes.is_none());
        // The copy is what counts, so that a list can be changed and used again.
        let copy = argtypes.map(|argtypes| rt.new_tuple(&rt.collect_items(argtypes)?)).transpose()?;
        for (index, item) in copy.as_ref().and_then(Value::as_tuple).unwrap_or_default().iter().enumerate() {
            if rt.getattr_if_any(item, name!("from_param"))?.is_none() {
                return Err(raise!(
                    rt,
                    TypeError,
                    "item {} in _argtypes_ has no from_param method",
                    index + 1
                ));
            }
        }
        set_own(rt, this, name!("_argtypes_"), copy.as_ref())?;
        set_own(rt, this, name!("argtypes"), argtypes)
    }

    #[getter]
    fn restype<'r>(rt: Rt<'r>, this: &Value<'r>) -> Result<Value<'r>> {
        Ok(declaration(rt, this)?.result)
    }

    #[setter]
    fn set_restype<'r>(rt: Rt<'r>, this: &Value<'r>, restype: Option<&Value<'r>>) -> Result<()> {
        if restype.is_some_and(|restype| !restype.is_none() && !rt.is_callable(restype)) {
            return Err(raise!(rt, TypeError, "restype must be a type, a callable, or None"));
        }
        set_own(rt, this, name!("restype"), restype)
    }

    #[getter]
    fn errcheck<'r>(this: &Value<'r>) -> Option<Value<'r>> {
        own(this, name!("errcheck"))
    }

    #[setter]
    fn set_errcheck<'r>(rt: Rt<'r>, this: &Value<'r>, errcheck: Option<&Value<'r>>) -> Result<()> {
        if errcheck.is_some_and(|errcheck| !rt.is_callable(errcheck)) {
            return Err(raise!(rt, TypeError, "the errcheck attribute must be callable"));
        }
        set_own(rt, this, name!("errcheck"), errcheck)
    }
}
