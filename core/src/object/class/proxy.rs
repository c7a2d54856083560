//! `mappingproxy`: a read-only view of a class's dictionary, which nothing outside may hold.

use super::record::Type;
use crate::object::args::Args;
use crate::object::exception::Exc;
use crate::object::native::Obj;
use crate::object::raise::Result;
use crate::object::runtime::Rt;
use crate::object::slot::Slot;
use crate::object::storage::Str;
use crate::object::value::Value;
use crate::{Native, class};

#[derive(Native)]
pub(super) struct MappingProxy<'r>(pub Obj<'r, Type<'r>>);

impl<'r> MappingProxy<'r> {
    fn snapshot(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        Ok(rt.new_object(self.0.own_attributes(rt)?)?.into())
    }

    fn value(&self, rt: Rt<'r>, key: &Value<'r>) -> Result<Option<Value<'r>>> {
        match key.as_str() {
            Some(name) => Ok(self.0.own_attribute(name)),
            None => self.0.own_attributes(rt)?.get(rt, key),
        }
    }
}

#[class(MAPPING_PROXY, name = "mappingproxy")]
impl<'r> MappingProxy<'r> {
    fn __getitem__(&self, rt: Rt<'r>, key: &Value<'r>) -> Result<Value<'r>> {
        self.value(rt, key)?.ok_or_else(|| rt.raise_with(Exc::KeyError.class(), key))
    }

    fn __contains__(&self, rt: Rt<'r>, key: &Value<'r>) -> Result<bool> {
        Ok(self.value(rt, key)?.is_some())
    }

    #[slots(Or..=ROr, Eq..=Ne, Hash, Str, Len..=Iter, Reversed)]
    fn forward(&self, rt: Rt<'r>, args: Args<'_, 'r>, slot: Slot) -> Result<Value<'r>> {
        let snapshot = self.snapshot(rt)?;
        match args.get(0) {
            Some(other) if slot >= Slot::Eq => rt.compare(slot, &snapshot, other),
            _ => rt.call_method(&snapshot, slot.name(), args),
        }
    }

    fn __getattr__(rt: Rt<'r>, this: &Obj<'r, Self>, name: &Str<'r>) -> Result<Value<'r>> {
        match name.position_in("get keys values items copy") {
            0..5 => rt.getattr(&this.snapshot(rt)?, name),
            _ => Err(rt.no_attribute(this.as_value(), name)),
        }
    }

    fn __repr__(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        crate::text!(rt, "mappingproxy({r})", self.snapshot(rt)?)
    }
}
