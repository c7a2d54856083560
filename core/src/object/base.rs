//! The members of `object`.

use super::args::Args;
use super::class::{Type, flag};
use super::raise::Result;
use super::runtime::Rt;
use super::slot::Slot;
use super::storage::Str;
use super::value::Value;
use crate::{Native, class, raise};

/// The payload of an instance that has none.
#[derive(Native)]
pub(super) struct Plain;

/// Arguments are an error unless the class overrides just the other one of `__new__` and `__init__`.
fn check_no_arguments<'r>(
    rt: Rt<'r>,
    class: &Type<'r>,
    args: Args<'_, 'r>,
    this: u32,
    other: u32,
) -> Result<()> {
    if !args.is_empty() && (class.has(this) || !class.has(other)) {
        return Err(raise!(rt, TypeError, "{}() takes no arguments", class));
    }
    Ok(())
}

/// `object`.
#[class(OBJECT, name = "object", subclass, object_root)]
impl Plain {
    #[keywords]
    fn __new__<'r>(rt: Rt<'r>, cls: &Type<'r>, args: Args<'_, 'r>) -> Result<Value<'r>> {
        check_no_arguments(rt, cls, args, flag::NEW, flag::INIT)?;
        cls.new_instance(rt)
    }

    #[cfg(feature = "values")]
    #[keywords]
    fn __init__<'r>(rt: Rt<'r>, this: &Value<'r>, args: Args<'_, 'r>) -> Result<()> {
        check_no_arguments(rt, this.class(), args, flag::INIT, flag::NEW)
    }

    #[cfg(feature = "values")]
    fn __getattribute__<'r>(rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>) -> Result<Value<'r>> {
        rt.generic_getattr(this, name)
    }

    #[slots(SetAttr..=DelAttr)]
    fn set_attribute<'r>(
        rt: Rt<'r>,
        this: &Value<'r>,
        name: &Str<'r>,
        value: Option<&Value<'r>>,
    ) -> Result<()> {
        if this.as_type().is_some() {
            return Err(raise!(rt, TypeError, "can't apply this __setattr__ to {t} object", this));
        }
        rt.generic_setattr(this, name, value)
    }

    fn __repr__<'r>(rt: Rt<'r>, this: &Value<'r>) -> Result<Value<'r>> {
        crate::text!(rt, "<{} object at {x}>", this.class().full_name(rt)?, this.id())
    }

    fn __str__<'r>(rt: Rt<'r>, this: &Value<'r>) -> Result<Value<'r>> {
        rt.call_slot(this, Slot::Repr, Args::NONE)
    }

    #[cfg(feature = "values")]
    fn __format__<'r>(rt: Rt<'r>, this: &Value<'r>, spec: &Str<'r>) -> Result<Value<'r>> {
        if !spec.is_empty() {
            return Err(raise!(rt, TypeError, "unsupported format string passed to {t}.__format__", this));
        }
        rt.str(this).map(Value::from)
    }

    fn __hash__(this: &Value<'_>) -> isize {
        (this.id() >> 3) as isize
    }

    #[cfg(feature = "values")]
    #[slots(Lt..=Ge)]
    fn compare<'r>(rt: Rt<'r>, this: &Value<'r>, other: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
        let equal = match slot {
            Slot::Eq if this.is(other) => return Ok(Value::TRUE),
            Slot::Ne => rt.call_slot(this, Slot::Eq, Args::one(other))?,
            _ => return Ok(Value::NOT_IMPLEMENTED),
        };
        if equal.is_not_implemented() { Ok(equal) } else { Ok(Value::bool(!rt.truth(&equal)?)) }
    }

    #[cfg(feature = "values")]
    #[getter]
    fn __class__<'r>(rt: Rt<'r>, this: &Value<'r>) -> Value<'r> {
        this.class().to_value(rt)
    }

    #[cfg(feature = "full")]
    #[setter]
    #[name = "__class__"]
    fn set_class<'r>(rt: Rt<'r>, this: &Value<'r>, class: &Type<'r>) -> Result<()> {
        class.assign_to(rt, this)
    }

    #[cfg(feature = "full")]
    #[classmethod]
    fn __init_subclass__() {}

    #[cfg(feature = "full")]
    const __doc__: () = ();

    #[cfg(feature = "values")]
    fn __dir__<'r>(rt: Rt<'r>, this: &Value<'r>) -> Result<Value<'r>> {
        let own = match cfg!(feature = "full") && this.class().is_heap() {
            true => rt.getattr_if_any(this, crate::name!("__dict__"))?.and_then(|dict| dict.into_obj().ok()),
            false => this.made_dict(),
        };
        let own = own.map(|dict| dict.copy(rt, 0)).transpose()?;
        this.class().attribute_names(rt, own.unwrap_or_default())
    }
}
