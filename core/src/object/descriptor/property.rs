//! `property`.

use crate::object::field::Field;
use crate::object::native::Obj;
use crate::object::raise::{Raised, Result};
use crate::object::runtime::Rt;
use crate::object::value::Value;
#[cfg(feature = "values")]
use crate::object::{args::Args, class::Type};
use crate::{Native, class, name, raise};

/// The payload of a `property`.
#[derive(Native, Default)]
pub struct Property<'r> {
    /// The getter, the setter and the deleter.
    functions: [Field<'r>; 3],
    /// Empty if the getter's is used.
    #[cfg(feature = "full")]
    doc: Field<'r>,
    /// Empty if the getter's is used.
    name: Field<'r>,
}

impl<'r> Property<'r> {
    pub(in crate::object) fn of(
        rt: Rt<'r>,
        name: &Value<'r>,
        get: Value<'r>,
        set: Option<Value<'r>>,
    ) -> Result<Value<'r>> {
        let property = rt.new_object(Property::default())?;
        property.functions[0].set(get);
        drop(property.functions[1].replace(set));
        property.name.set(name.clone());
        Ok(property.into())
    }

    /// `fget`.
    #[inline]
    pub fn get_function(&self) -> Option<Value<'r>> {
        self.functions[0].get()
    }

    /// `fset`.
    #[inline]
    pub fn set_function(&self) -> Option<Value<'r>> {
        self.functions[1].get()
    }

    /// What `own` holds, or else the getter's attribute.
    fn inherited(&self, rt: Rt<'r>, own: &Field<'r>, name: &crate::Str<'r>) -> Result<Option<Value<'r>>> {
        match (own.get(), self.get_function()) {
            (None, Some(getter)) => rt.getattr_if_any(&getter, name),
            (own, _) => Ok(own),
        }
    }

    #[cold]
    fn missing(&self, rt: Rt<'r>, instance: &Value<'r>, role: &str) -> Raised {
        match self.inherited(rt, &self.name, name!("__name__")) {
            Ok(name) => raise!(
                rt,
                AttributeError,
                "property {r} of '{t}' object has no {}",
                name.unwrap_or_default(),
                instance,
                role
            ),
            Err(raised) => raised,
        }
    }

    /// A property of the same class with one function replaced.
    #[cfg(feature = "values")]
    fn with(rt: Rt<'r>, this: &Obj<'r, Self>, index: usize, function: &Value<'r>) -> Result<Value<'r>> {
        let mut parts = [const { Value::NONE }; 4];
        for (at, (part, old)) in parts.iter_mut().zip(&this.functions).enumerate() {
            *part = if at == index && !function.is_none() { function.clone() } else { old.get_or_none() };
        }
        #[cfg(feature = "full")]
        parts[3].assign(this.doc.get_or_none());
        let copy = rt.call(&this.as_value().class().to_value(rt), Args::from(&parts))?;
        copy.downcast::<Self>().inspect(|copy| drop(copy.name.replace(this.name.get())));
        Ok(copy)
    }
}

/// `property`.
#[class(PROPERTY, name = "property", subclass)]
impl<'r> Property<'r> {
    fn __get__(
        rt: Rt<'r>,
        this: &Obj<'r, Self>,
        instance: &Value<'r>,
        owner: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        let Some(instance) = super::descriptor_instance(rt, instance, owner)? else {
            return Ok(this.as_value().clone());
        };
        rt.apply(&this.get_function().ok_or_else(|| this.missing(rt, instance, "getter"))?, &[instance])
    }

    fn __set__(&self, rt: Rt<'r>, instance: &Value<'r>, value: &Value<'r>) -> Result<()> {
        rt.apply(
            &self.set_function().ok_or_else(|| self.missing(rt, instance, "setter"))?,
            &[instance, value],
        )
        .map(drop)
    }

    #[cfg(feature = "values")]
    fn __delete__(&self, rt: Rt<'r>, instance: &Value<'r>) -> Result<()> {
        rt.apply(&self.functions[2].get().ok_or_else(|| self.missing(rt, instance, "deleter"))?, &[instance])
            .map(drop)
    }

    #[cfg(feature = "values")]
    #[keywords]
    fn __new__(rt: Rt<'r>, cls: &Type<'r>, _args: Args<'_, 'r>) -> Result<Obj<'r, Self>> {
        rt.new_object_of(cls, Self::default())
    }

    #[cfg(feature = "values")]
    #[keywords]
    fn __init__(
        rt: Rt<'r>,
        this: &Obj<'r, Self>,
        fget: Option<&Value<'r>>,
        fset: Option<&Value<'r>>,
        fdel: Option<&Value<'r>>,
        doc: Option<&Value<'r>>,
    ) -> Result<()> {
        let store = |field: &Field<'r>, value: Option<&Value<'r>>| {
            drop(field.replace(value.filter(|value| !value.is_none()).cloned()))
        };
        this.functions.iter().zip([fget, fset, fdel]).for_each(|(field, function)| store(field, function));
        let _ = (rt, doc);
        #[cfg(feature = "full")]
        {
            store(&this.doc, doc);
            // A subclass's own `__doc__` would hide the property's.
            if let Some(dict) = this.as_value().instance_dict(rt)? {
                dict.insert_str(rt, name!("__doc__"), &this.__doc__(rt)?.unwrap_or_default())?;
            }
        }
        Ok(())
    }

    #[cfg(feature = "full")]
    fn getter(rt: Rt<'r>, this: &Obj<'r, Self>, function: &Value<'r>) -> Result<Value<'r>> {
        Self::with(rt, this, 0, function)
    }

    #[cfg(feature = "values")]
    fn setter(rt: Rt<'r>, this: &Obj<'r, Self>, function: &Value<'r>) -> Result<Value<'r>> {
        Self::with(rt, this, 1, function)
    }

    #[cfg(feature = "values")]
    fn deleter(rt: Rt<'r>, this: &Obj<'r, Self>, function: &Value<'r>) -> Result<Value<'r>> {
        Self::with(rt, this, 2, function)
    }

    #[cfg(feature = "full")]
    #[getter]
    fn fget(&self) -> Option<Value<'r>> {
        self.get_function()
    }

    #[cfg(feature = "full")]
    #[getter]
    fn fset(&self) -> Option<Value<'r>> {
        self.set_function()
    }

    #[cfg(feature = "full")]
    #[getter]
    fn fdel(&self) -> Option<Value<'r>> {
        self.functions[2].get()
    }

    #[cfg(feature = "full")]
    #[getter]
    fn __doc__(&self, rt: Rt<'r>) -> Result<Option<Value<'r>>> {
        self.inherited(rt, &self.doc, name!("__doc__"))
    }

    #[cfg(feature = "full")]
    #[setter]
    #[name = "__doc__"]
    fn set_doc(&self, doc: Value<'r>) {
        self.doc.set(doc);
    }

    #[cfg(feature = "full")]
    #[getter]
    fn __name__(rt: Rt<'r>, this: &Obj<'r, Self>) -> Result<Value<'r>> {
        this.inherited(rt, &this.name, name!("__name__"))?
            .ok_or_else(|| rt.no_attribute(this.as_value(), name!("__name__")))
    }

    #[cfg(feature = "full")]
    fn __set_name__(&self, _owner: &Value<'r>, name: Value<'r>) {
        self.name.set(name);
    }
}
