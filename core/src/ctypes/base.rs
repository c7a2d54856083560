//! The classes that ctypes instances derive from: `_CData`, `Structure` and `Union`.

use super::memory::CData;
use super::types::metaclass::STRUCT_TYPE;
use crate::class;
#[cfg(feature = "values")]
use {
    super::{StgInfo, types::metaclass::UNION_TYPE},
    crate::{Args, Obj, Result, Rt, Type, Value, raise},
};

/// `_CData`, the base of every ctypes class.
#[class(CDATA, name = "_CData", module = "_ctypes", subclass, slots_after_items)]
impl<'r> CData<'r> {
    #[cfg(feature = "values")]
    const __hash__: () = ();

    #[cfg(feature = "values")]
    #[keywords]
    fn __new__(rt: Rt<'r>, cls: &Type<'r>, _args: Args<'_, 'r>) -> Result<Obj<'r, Self>> {
        Self::new(rt, cls)
    }

    #[cfg(feature = "values")]
    fn __buffer__(
        rt: Rt<'r>,
        this: &Obj<'r, Self>,
        _flags: Option<&Value<'r>>,
    ) -> Result<crate::values::Buffer<'r>> {
        this.lend(rt)
    }

    #[cfg(feature = "full")]
    #[getter]
    fn _b_base_(&self) -> Option<&Value<'r>> {
        self.parent()
    }

    #[cfg(feature = "full")]
    #[getter]
    fn _b_needsfree_(&self) -> usize {
        self.owns_memory().into()
    }

    #[cfg(feature = "full")]
    #[getter]
    fn _objects(rt: Rt<'r>, this: &Obj<'r, Self>) -> Result<Value<'r>> {
        super::keep::describe(rt, this)
    }
}

/// Sets fields by position and attributes by name, as assignments would.
#[cfg(feature = "values")]
fn initialize<'r>(rt: Rt<'r>, this: &Value<'r>, args: Args<'_, 'r>) -> Result<()> {
    if args.is_empty() {
        return Ok(());
    }
    let mut fields = StgInfo::require(rt, this.class())?.fields();
    for value in args.positional() {
        let field = fields.next().ok_or_else(|| raise!(rt, TypeError, "too many initializers"))?;
        if args.keywords().iter().any(|[name, _]| name.as_str() == Some(field.name())) {
            return Err(raise!(rt, TypeError, "duplicate values for field {r}", field.name()));
        }
        rt.setattr(this, field.name(), value)?;
    }
    args.keywords().iter().try_for_each(|[name, value]| rt.setattr(this, name.extract(rt)?, value))
}

#[cfg_attr(not(feature = "values"), expect(dead_code, reason = "it only names the table"))]
struct Structure;

/// `ctypes.Structure`.
#[class(STRUCTURE, module = "_ctypes", base = CDATA, metaclass = STRUCT_TYPE, subclass)]
impl Structure {
    #[cfg(feature = "values")]
    #[keywords]
    fn __init__<'r>(rt: Rt<'r>, this: &Value<'r>, args: Args<'_, 'r>) -> Result<()> {
        initialize(rt, this, args)
    }

    #[cfg(feature = "full")]
    #[slots(IAnd..=IOr, Eq..=Ne, Bool..=Int)]
    fn operate<'r>(rt: Rt<'r>, this: &Value<'r>, slot: crate::Slot, args: Args<'_, 'r>) -> Result<Value<'r>> {
        super::device::operate(rt, STRUCTURE.get(), this, args, slot)
    }
}

#[cfg(feature = "values")]
struct Union;

/// `ctypes.Union`.
#[cfg(feature = "values")]
#[class(UNION, module = "_ctypes", base = CDATA, metaclass = UNION_TYPE, subclass)]
impl Union {
    #[keywords]
    fn __init__<'r>(rt: Rt<'r>, this: &Value<'r>, args: Args<'_, 'r>) -> Result<()> {
        initialize(rt, this, args)
    }

    #[cfg(feature = "full")]
    #[slots(IAnd..=IOr, Eq..=Ne, Bool..=Int)]
    fn operate<'r>(rt: Rt<'r>, this: &Value<'r>, slot: crate::Slot, args: Args<'_, 'r>) -> Result<Value<'r>> {
        super::device::operate(rt, UNION.get(), this, args, slot)
    }
}

/// Whether calling `class` without arguments only makes a zeroed `Structure` or `Union`.
#[cfg(all(feature = "values", target_pointer_width = "64"))]
pub(crate) fn is_plain_record<'r>(rt: Rt<'r>, class: &Type<'r>) -> bool {
    let record = if class.metaclass().is(&STRUCT_TYPE) { STRUCTURE.get() } else { UNION.get() };
    let inherits = |slot: crate::Slot| {
        class
            .lookup(rt, slot.name())
            .zip(record.lookup(rt, slot.name()))
            .is_some_and(|(ours, theirs)| ours.is(&theirs))
    };
    class.metaclass() == record.metaclass() && inherits(crate::Slot::New) && inherits(crate::Slot::Init)
}
