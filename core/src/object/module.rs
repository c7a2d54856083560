//! Modules: tables in flash, under a dictionary for what is added at run time.

use super::class::StaticType;
use super::native::Obj;
use super::raise::Result;
use super::runtime::Rt;
use super::slot::Slot;
use super::storage::{Dict, Str};
use super::value::{Value, tag};
use super::vec::CellVec;
use crate::{Native, class, name, raise};

/// The members of a module, in flash. `#[module]` makes one.
#[repr(transparent)]
pub struct StaticModule(#[doc(hidden)] pub StaticType);

impl StaticModule {
    /// The member `name`.
    pub fn get<'r>(&'static self, rt: Rt<'r>, name: &Str<'r>) -> Result<Option<Value<'r>>> {
        let member = self.0.get().find(rt, name);
        match member.as_native() {
            Some(native) if native.kind() == tag::GETSET => {
                native.access(rt, Value::none(), Slot::Get, None).map(Some)
            }
            _ => Ok(member.into_option()),
        }
    }

    /// The names of the members.
    pub fn names<'r>(&'static self) -> impl Iterator<Item = &'r Str<'r>> {
        self.0.members().iter().filter_map(|member| member.names().first()).map(|name| name.get())
    }

    /// Makes the module object.
    pub fn instantiate<'r>(&'static self, rt: Rt<'r>) -> Result<Value<'r>> {
        let module = Module::new(rt, &self.0.get().name(rt))?;
        module.extend(rt, self)?;
        Ok(module.into())
    }
}

/// The payload of a module. Setting an attribute on it adds a member.
#[derive(Native)]
pub struct Module<'r> {
    name: Obj<'r, Str<'r>>,
    tables: CellVec<'r, &'static StaticModule>,
}

impl<'r> Module<'r> {
    /// Makes an empty module.
    pub fn new(rt: Rt<'r>, name: &Str<'r>) -> Result<Obj<'r, Self>> {
        rt.new_object(Module { name: name.to_obj(rt), tables: CellVec::new() })
    }

    /// Adds the members of a table. They hide those of earlier tables.
    pub fn extend(&self, rt: Rt<'r>, table: &'static StaticModule) -> Result<()> {
        self.tables.push(rt, table)
    }

    fn tables(&self) -> impl DoubleEndedIterator<Item = &'static StaticModule> {
        (0..self.tables.len()).filter_map(|index| self.tables.copied(index))
    }
}

#[class(MODULE, name = "module", dict, weakref)]
impl<'r> Module<'r> {
    fn __getattribute__(rt: Rt<'r>, this: &Obj<'r, Self>, name: &Str<'r>) -> Result<Value<'r>> {
        if let Some(value) = this.as_value().own_attribute(name) {
            return Ok(value);
        }
        for table in this.tables().rev() {
            if let Some(value) = table.get(rt, name)? {
                return Ok(value);
            }
        }
        if name == name!("__name__") {
            return Ok(this.name.clone().into());
        }
        let found = rt.find_generically(this.as_value(), name)?.into_option();
        found.ok_or_else(|| raise!(rt, AttributeError, "module '{}' has no attribute '{}'", this.name, name))
    }

    /// The names of the members, each once, which is also what `from … import *` needs.
    fn __dir__(rt: Rt<'r>, this: &Obj<'r, Self>) -> Result<Value<'r>> {
        let names: Dict =
            this.as_value().made_dict().map(|dict| dict.copy(rt, 0)).transpose()?.unwrap_or_default();
        for name in this.tables().flat_map(StaticModule::names) {
            names.insert_str(rt, name, Value::none())?;
        }
        names.keys_as_list(rt)
    }

    #[cfg(feature = "full")]
    fn __repr__(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        crate::text!(rt, "<module '{}' (built-in)>", self.name)
    }
}
