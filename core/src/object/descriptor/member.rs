//! The descriptors of an instance's fields: its slots, its `__dict__` and its `__weakref__`.

use crate::object::class::{StaticType, Type};
use crate::object::field::Field;
use crate::object::member::Member;
use crate::object::native::Obj;
use crate::object::raise::Result;
use crate::object::runtime::Rt;
use crate::object::storage::{Dict, Str};
use crate::object::value::Value;
use crate::{Native, class, raise};

/// The descriptor of one name in `__slots__`.
#[derive(Native)]
pub(crate) struct MemberDescriptor<'r> {
    owner: Obj<'r, Type<'r>>,
    name: Obj<'r, Str<'r>>,
    index: usize,
}

impl<'r> MemberDescriptor<'r> {
    #[allow(clippy::new_ret_no_self)]
    pub(in crate::object) fn new(
        rt: Rt<'r>,
        owner: &Type<'r>,
        name: &Str<'r>,
        index: usize,
    ) -> Result<Value<'r>> {
        Ok(rt.new_object(MemberDescriptor { owner: owner.to_obj(rt), name: name.to_obj(rt), index })?.into())
    }

    /// The slot, if `this` has it.
    #[inline]
    pub(crate) fn field<'a>(&self, this: &'a Value<'r>) -> Option<&'a Field<'r>> {
        let class = this.class();
        let slots = this.fields().get(..class.slot_count())?;
        slots.get(self.index).filter(|_| class.is_subclass(&self.owner))
    }

    /// Where the slot is in every instance of `class`, if that is one place.
    #[cfg(feature = "values")]
    pub(crate) fn offset_in(&self, class: &Type<'r>) -> Option<usize> {
        let fixed =
            class.item_size() == 0 && self.index < class.slot_count() && class.is_subclass(&self.owner);
        fixed.then(|| class.layout().size + self.index * size_of::<Field>())
    }

    fn checked_field<'a>(&self, rt: Rt<'r>, this: &'a Value<'r>) -> Result<&'a Field<'r>> {
        self.field(this).ok_or_else(|| rt.wrong_receiver(&self.name, &self.owner, this.class()))
    }

    pub(in crate::object) fn read(&self, rt: Rt<'r>, this: &Value<'r>) -> Result<Value<'r>> {
        self.checked_field(rt, this)?.get().ok_or_else(|| rt.no_attribute(this, &self.name))
    }

    pub(in crate::object) fn write(
        &self,
        rt: Rt<'r>,
        this: &Value<'r>,
        value: Option<&Value<'r>>,
    ) -> Result<()> {
        let old = self.checked_field(rt, this)?.replace(value.cloned());
        if old.is_none() && value.is_none() { Err(rt.no_attribute(this, &self.name)) } else { Ok(()) }
    }
}

#[class(MEMBER_DESCRIPTOR, name = "member_descriptor")]
impl<'r> MemberDescriptor<'r> {
    fn __get__(
        rt: Rt<'r>,
        this: &Obj<'r, Self>,
        instance: &Value<'r>,
        owner: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        match super::descriptor_instance(rt, instance, owner)? {
            Some(instance) => this.read(rt, instance),
            None => Ok(this.as_value().clone()),
        }
    }

    #[slots(Set..=Delete)]
    fn change(&self, rt: Rt<'r>, instance: &Value<'r>, value: Option<&Value<'r>>) -> Result<()> {
        self.write(rt, instance, value)
    }

    #[cfg(feature = "full")]
    fn __repr__(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        crate::text!(rt, "<member '{}' of '{}' objects>", self.name, *self.owner)
    }

    #[cfg(feature = "full")]
    #[getter]
    fn __name__(&self) -> Obj<'r, Str<'r>> {
        self.name.clone()
    }

    #[cfg(feature = "full")]
    #[getter]
    fn __qualname__(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        crate::text!(rt, "{}.{}", self.owner.qualified_name(rt), self.name)
    }

    #[cfg(feature = "full")]
    #[getter]
    fn __objclass__(&self) -> Obj<'r, Type<'r>> {
        self.owner.clone()
    }
}

/// The table that classes take these descriptors from.
struct InstanceAttributes;

#[class(INSTANCE_ATTRIBUTES, name = "object", base = crate::object::base::OBJECT)]
impl InstanceAttributes {
    #[getter]
    fn __dict__<'r>(rt: Rt<'r>, this: &Value<'r>) -> Result<Obj<'r, Dict<'r>>> {
        this.instance_dict(rt)?.ok_or_else(|| rt.no_attribute(this, crate::name!("__dict__")))
    }

    #[cfg(feature = "full")]
    #[setter]
    #[name = "__dict__"]
    fn set_dict<'r>(rt: Rt<'r>, this: &Value<'r>, dict: Option<&Value<'r>>) -> Result<()> {
        dict.map(|dict| dict.extract::<&Dict>(rt)).transpose()?;
        let field = this.dict_field().ok_or_else(|| rt.no_attribute(this, crate::name!("__dict__")))?;
        if this.class().has_inline_attributes() {
            this.instance_dict(rt)?;
        }
        drop(field.replace(dict.cloned()));
        Ok(())
    }

    #[cfg(feature = "full")]
    #[getter]
    fn __weakref__<'r>(rt: Rt<'r>, this: &Value<'r>) -> Option<Value<'r>> {
        crate::object::weakref::WeakRef::all(rt, this).next()
    }
}

/// The `__dict__` member of a static type.
///
/// # Safety
/// `owner` points to a static type.
pub const unsafe fn dict_member(owner: *const StaticType) -> Member {
    // SAFETY: by the contract.
    unsafe { INSTANCE_ATTRIBUTES.members()[0].for_owner(owner) }
}

impl<'r> Rt<'r> {
    #[cold]
    pub(in crate::object) fn wrong_receiver(
        self,
        name: &Str<'r>,
        owner: &Type<'r>,
        class: &Type<'r>,
    ) -> crate::Raised {
        raise!(
            self,
            TypeError,
            "descriptor '{}' for '{}' objects doesn't apply to a '{}' object",
            name,
            owner,
            class
        )
    }
}
