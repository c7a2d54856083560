//! The members of `type`.

use super::heap::HeapType;
use super::record::Type;
use crate::class;
#[cfg(feature = "full")]
use crate::name;
use crate::object::args::Args;
use crate::object::native::Obj;
use crate::object::raise::Result;
use crate::object::runtime::Rt;
use crate::object::storage::Str;
use crate::object::value::Value;
#[cfg(feature = "values")]
use crate::raise;

type This<'r> = Obj<'r, Type<'r>>;

/// `type`. A static metaclass names it as its base.
#[class(TYPE, name = "type", subclass, weakref, metaclass_root)]
impl<'r> HeapType<'r> {
    #[cfg(feature = "values")]
    #[keywords]
    fn __new__(rt: Rt<'r>, cls: &Type<'r>, args: Args<'_, 'r>) -> Result<Value<'r>> {
        cls.create(rt, args)
    }

    #[cfg(feature = "values")]
    #[keywords]
    fn __init__(rt: Rt<'r>, args: Args<'_, 'r>) -> Result<()> {
        match args.len() {
            1 | 3 => Ok(()),
            _ => Err(raise!(rt, TypeError, "type() takes 1 argument, or a str, a tuple and a dict")),
        }
    }

    #[keywords]
    fn __call__(rt: Rt<'r>, this: &This<'r>, args: Args<'_, 'r>) -> Result<Value<'r>> {
        this.instantiate(rt, this.as_value(), args)
    }

    fn __getattribute__(rt: Rt<'r>, this: &This<'r>, name: &Str<'r>) -> Result<Value<'r>> {
        this.find_attribute(rt, this.as_value(), name)?
            .into_option()
            .ok_or_else(|| rt.no_attribute(this.as_value(), name))
    }

    #[slots(SetAttr..=DelAttr)]
    fn set_attribute(rt: Rt<'r>, this: &This<'r>, name: &Str<'r>, value: Option<&Value<'r>>) -> Result<()> {
        this.assign_attribute(rt, this.as_value(), name, value)
    }

    #[cfg(feature = "values")]
    fn __repr__(rt: Rt<'r>, this: &Type<'r>) -> Result<Value<'r>> {
        crate::text!(rt, "<class '{}'>", this.full_name(rt)?)
    }

    #[getter]
    fn __name__(rt: Rt<'r>, this: &Type<'r>) -> Obj<'r, Str<'r>> {
        this.name(rt)
    }

    #[cfg(feature = "full")]
    #[setter]
    #[name = "__name__"]
    fn set_name(rt: Rt<'r>, this: &Type<'r>, name: &Str<'r>) -> Result<()> {
        let heap = this.mutable(rt, name!("__name__"))?;
        super::create::check_name(rt, name)?;
        heap.qualified_name.set(this.qualified_name(rt));
        heap.name.set(name.to_value(rt));
        Ok(())
    }

    #[cfg(feature = "full")]
    #[getter]
    fn __qualname__(rt: Rt<'r>, this: &Type<'r>) -> Value<'r> {
        this.qualified_name(rt)
    }

    #[cfg(feature = "full")]
    #[setter]
    #[name = "__qualname__"]
    fn set_qualified_name(rt: Rt<'r>, this: &Type<'r>, name: &Str<'r>) -> Result<()> {
        this.mutable(rt, name!("__qualname__"))?.qualified_name.set(name.to_value(rt));
        Ok(())
    }

    #[cfg(feature = "full")]
    #[getter]
    fn __module__(rt: Rt<'r>, this: &Type<'r>) -> Value<'r> {
        this.module(rt)
    }

    #[cfg(feature = "full")]
    #[setter]
    #[name = "__module__"]
    fn set_module(rt: Rt<'r>, this: &Type<'r>, module: &Value<'r>) -> Result<()> {
        this.set_own_attribute(rt, name!("__module__"), Some(module))
    }

    #[cfg(feature = "full")]
    #[getter]
    fn __doc__(rt: Rt<'r>, this: &Type<'r>) -> Result<Value<'r>> {
        let doc = this.heap().and_then(|heap| heap.dict.get_str(name!("__doc__")));
        rt.bind(doc.unwrap_or_default(), None, this)
    }

    #[cfg(feature = "full")]
    #[setter]
    #[name = "__doc__"]
    fn set_doc(rt: Rt<'r>, this: &Type<'r>, doc: &Value<'r>) -> Result<()> {
        this.set_own_attribute(rt, name!("__doc__"), Some(doc))
    }

    #[cfg(feature = "values")]
    #[getter]
    fn __bases__(rt: Rt<'r>, this: &Type<'r>) -> Result<Value<'r>> {
        this.bases(rt)
    }

    #[cfg(feature = "full")]
    #[setter]
    #[name = "__bases__"]
    fn set_bases(rt: Rt<'r>, this: &Type<'r>, bases: &Value<'r>) -> Result<()> {
        this.assign_bases(rt, bases)
    }

    #[cfg(feature = "full")]
    #[getter]
    fn __base__(rt: Rt<'r>, this: &Type<'r>) -> Option<This<'r>> {
        this.base(rt)
    }

    #[cfg(feature = "full")]
    #[getter]
    fn __mro__(rt: Rt<'r>, this: &Type<'r>) -> Result<Value<'r>> {
        Type::mro(this, rt)
    }

    #[cfg(feature = "full")]
    #[getter]
    fn __dict__(rt: Rt<'r>, this: This<'r>) -> Result<Value<'r>> {
        Ok(rt.new_object(super::proxy::MappingProxy(this))?.into())
    }

    #[cfg(feature = "full")]
    #[getter]
    fn __basicsize__(this: &Type<'r>) -> usize {
        this.basic_size()
    }

    #[cfg(feature = "full")]
    #[getter]
    fn __itemsize__(this: &Type<'r>) -> usize {
        this.item_size()
    }

    /// As in CPython, it is −1 for a dictionary whose place the runtime manages, and zero for none.
    #[cfg(feature = "full")]
    #[getter]
    fn __dictoffset__(this: &Type<'r>) -> isize {
        -isize::from(this.has_instance_dict())
    }

    /// Likewise, with CPython's negative offset of four words.
    #[cfg(feature = "full")]
    #[getter]
    fn __weakrefoffset__(this: &Type<'r>) -> isize {
        if this.has(super::flag::WEAK) { -4 * size_of::<usize>() as isize } else { 0 }
    }

    #[cfg(feature = "full")]
    #[name = "mro"]
    fn linearization(rt: Rt<'r>, this: &Type<'r>) -> Result<Value<'r>> {
        rt.new_list(this.linearize(rt)?)
    }

    #[cfg(feature = "full")]
    fn __subclasses__(rt: Rt<'r>, this: &Type<'r>) -> Result<Value<'r>> {
        rt.new_list(this.subclasses(rt)?)
    }

    #[cfg(feature = "full")]
    #[classmethod]
    #[keywords]
    fn __prepare__(rt: Rt<'r>, _args: Args<'_, 'r>) -> Result<Value<'r>> {
        Ok(rt.new_dict()?.into())
    }

    #[cfg(feature = "full")]
    fn __instancecheck__(rt: Rt<'r>, this: &Type<'r>, instance: &Value<'r>) -> Result<bool> {
        rt.is_instance_of(instance, this)
    }

    #[cfg(feature = "full")]
    fn __subclasscheck__(this: &Type<'r>, subclass: &Type<'r>) -> bool {
        subclass.is_subclass(this)
    }

    #[cfg(feature = "values")]
    fn __dir__(rt: Rt<'r>, this: &Type<'r>) -> Result<Value<'r>> {
        this.attribute_names(rt, crate::Dict::default())
    }
}

#[cfg(feature = "values")]
impl<'r> Type<'r> {
    /// A list of the keys of `names` and of every dictionary in the MRO, each once.
    pub(in crate::object) fn attribute_names(&self, rt: Rt<'r>, names: crate::Dict<'r>) -> Result<Value<'r>> {
        for class in self.mro(rt)?.as_tuple().unwrap_or_default().iter().filter_map(Value::as_type) {
            for [name, _] in class.own_attributes(rt)?.entries() {
                names.insert(rt, &name, Value::none())?;
            }
        }
        names.keys_as_list(rt)
    }
}
