//! Getting, setting and deleting attributes, and the descriptor protocol.

use super::call::with_pair;
use crate::object::args::Args;
use crate::object::class::{TYPE, Type, flag};
use crate::object::descriptor::{BoundMethod, MemberDescriptor};
use crate::object::exception::Exc;
use crate::object::inline::Places;
use crate::object::native::Obj;
use crate::object::raise::{Raised, Result};
use crate::object::runtime::Rt;
use crate::object::slot::Slot;
use crate::object::storage::{Dict, Str};
use crate::object::value::{Value, tag};
use crate::raise;

impl<'r> Value<'r> {
    /// Whether, as a class's attribute, this comes before the instance's dictionary.
    #[inline(always)]
    pub(crate) fn is_data_descriptor(&self) -> bool {
        match self.object() {
            Some(object) => object.class().has(flag::SET) && object.class().has(flag::GET),
            None => self.tag() == tag::GETSET,
        }
    }

    /// The instance's dictionary, if it has been made or has attributes to hold. Asking for it makes an instance
    /// of a plain class larger and slower, as `__dict__` does; [`own_attribute`](Self::own_attribute) does not.
    #[inline]
    pub fn existing_dict(&self) -> Option<Obj<'r, Dict<'r>>> {
        if let Some(places) = Places::of(self) {
            places.spill_quietly();
        }
        self.made_dict()
    }

    /// The value that was last added to the instance's dictionary, if that has been made and still has it.
    #[inline(always)]
    pub fn last_dict_value(&self) -> Option<Value<'r>> {
        // SAFETY: counting a reference changes no field.
        let dict = unsafe { self.dict_field()?.peek() }?.downcast::<Dict>()?;
        dict.value_at(dict.end().wrapping_sub(1))
    }

    #[inline]
    pub(crate) fn made_dict(&self) -> Option<Obj<'r, Dict<'r>>> {
        // SAFETY: counting a reference changes no field.
        unsafe { self.dict_field()?.peek() }?.downcast().cloned()
    }

    /// The instance's dictionary, which is made if need be, or `None` if its class gives it none.
    pub fn instance_dict(&self, rt: Rt<'r>) -> Result<Option<Obj<'r, Dict<'r>>>> {
        let Some(field) = self.dict_field() else { return Ok(None) };
        if let Some(places) = Places::of(self).filter(|_| field.is_empty()) {
            places.spill(rt)?;
        }
        field.dict_or_new(rt)
    }

    /// The attribute that the instance itself holds, as `__dict__` would give it.
    #[cfg_attr(target_pointer_width = "64", inline)]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn own_attribute(&self, name: &Str<'r>) -> Option<Value<'r>> {
        match self.made_dict() {
            Some(dict) => dict.get_str(name),
            None => Places::of(self)?.find(name)?.get(),
        }
    }

    /// Whether the instance itself has `name`.
    #[inline]
    pub(crate) fn shadows(&self, name: &Str<'r>) -> bool {
        self.own_attribute(name).is_some()
    }
}

impl<'r> Rt<'r> {
    /// `this.name`. [`Value::get`] converts the result.
    #[cfg_attr(target_pointer_width = "64", inline)]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn getattr(self, this: &Value<'r>, name: &Str<'r>) -> Result<Value<'r>> {
        self.find_attribute(this, name)?.into_option().ok_or_else(|| self.no_attribute(this, name))
    }

    /// `getattr(this, name, None)`, with Rust's `None`.
    pub fn getattr_if_any(self, this: &Value<'r>, name: &Str<'r>) -> Result<Option<Value<'r>>> {
        match self.find_attribute(this, name) {
            Err(_) if self.catch(Exc::AttributeError) => Ok(None),
            result => result.map(Value::into_option),
        }
    }

    /// Gives `UNSET` where it can save making an `AttributeError`.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    fn find_attribute(self, this: &Value<'r>, name: &Str<'r>) -> Result<Value<'r>> {
        if this.class().has(flag::GETATTRIBUTE | flag::GETATTR) {
            self.find_with_hooks(this, name)
        } else {
            self.find_generically(this, name)
        }
    }

    #[inline(never)]
    fn find_with_hooks(self, this: &Value<'r>, name: &Str<'r>) -> Result<Value<'r>> {
        let class = this.class();
        let found = if !class.has(flag::GETATTRIBUTE) {
            self.find_generically(this, name)
        } else if let Some(this_class) =
            this.as_type().filter(|_| cfg!(target_pointer_width = "64") && class.is(&TYPE))
        {
            this_class.find_attribute(self, this, name)
        } else {
            self.call_slot_with(this, Slot::GetAttribute, &name.to_value(self), None)
        };
        self.or_from_hook(found, this, class, name)
    }

    /// `this.name`, where the class has this data descriptor and no `__getattribute__`.
    #[inline(never)]
    pub(crate) fn get_through(
        self,
        descriptor: Value<'r>,
        this: &Value<'r>,
        name: &Str<'r>,
    ) -> Result<Value<'r>> {
        let class = this.class();
        self.or_from_hook(self.bind(descriptor, Some(this), class), this, class, name)
    }

    /// Asks `__getattr__` for what has not been `found`.
    #[inline(always)]
    fn or_from_hook(
        self,
        found: Result<Value<'r>>,
        this: &Value<'r>,
        class: &Type<'r>,
        name: &Str<'r>,
    ) -> Result<Value<'r>> {
        if !class.has(flag::GETATTR)
            || found.as_ref().map_or_else(|_| !self.catch(Exc::AttributeError), |value| !value.is_unset())
        {
            return found;
        }
        self.call_slot_with(this, Slot::GetAttr, &name.to_value(self), None)
    }

    /// `object.__getattribute__(this, name)`.
    pub fn generic_getattr(self, this: &Value<'r>, name: &Str<'r>) -> Result<Value<'r>> {
        self.find_generically(this, name)?.into_option().ok_or_else(|| self.no_attribute(this, name))
    }

    /// As [`generic_getattr`](Self::generic_getattr), with [`Value::UNSET`] for an attribute that is nowhere.
    #[inline(never)]
    pub fn find_generically(self, this: &Value<'r>, name: &Str<'r>) -> Result<Value<'r>> {
        let attribute = this.class().find(self, name);
        if !attribute.is_data_descriptor()
            && let Some(value) = this.own_attribute(name)
        {
            return Ok(value);
        }
        self.bind(attribute, Some(this), this.class())
    }

    /// What a class's attribute is when reached through `instance`, or through the class `owner` itself:
    /// the result of its `__get__`, if it has one.
    pub fn bind(
        self,
        attribute: Value<'r>,
        instance: Option<&Value<'r>>,
        owner: &Type<'r>,
    ) -> Result<Value<'r>> {
        if let Some(native) = attribute.as_native() {
            return match (native.kind(), instance) {
                (tag::CLASS_METHOD, _) => BoundMethod::new(self, attribute, owner.to_value(self)),
                (tag::FUNCTION | tag::CONSTRUCTOR, _) | (_, None) => Ok(attribute),
                (tag::GETSET, Some(this)) => native.access(self, this, Slot::Get, None),
                (_, Some(this)) => BoundMethod::new(self, attribute, this.clone()),
            };
        }
        let class = attribute.class();
        if !class.has(flag::GET) {
            return Ok(attribute);
        }
        match (instance, attribute.downcast::<MemberDescriptor>()) {
            (Some(this), Some(member)) => return member.read(self, this),
            (Some(this), _) if class.has(flag::BINDS) => {
                return BoundMethod::new(self, attribute, this.clone());
            }
            _ => {}
        }
        let get = class.leading_member(flag::GET_FIRST).unwrap_or_else(|| class.find(self, Slot::Get.name()));
        with_pair(instance.unwrap_or(Value::none()), Some(&owner.to_value(self)), |args| {
            self.invoke(&get, &attribute, args)
        })
    }

    /// Raises the `AttributeError` for a missing attribute.
    #[cold]
    pub fn no_attribute(self, this: &Value<'r>, name: &Str<'r>) -> Raised {
        match this.as_type() {
            Some(class) => {
                raise!(self, AttributeError, "type object '{}' has no attribute '{}'", class, name)
            }
            None => raise!(self, AttributeError, "'{t}' object has no attribute '{}'", this, name),
        }
    }

    /// `this.name = value`. [`Value::set`] converts the value first.
    #[inline]
    pub fn setattr(self, this: &Value<'r>, name: &Str<'r>, value: &Value<'r>) -> Result<()> {
        self.change_attribute(this, name, Some(value))
    }

    /// `del this.name`.
    #[inline]
    pub fn delattr(self, this: &Value<'r>, name: &Str<'r>) -> Result<()> {
        self.change_attribute(this, name, None)
    }

    #[cfg_attr(target_pointer_width = "64", inline(always))]
    fn change_attribute(self, this: &Value<'r>, name: &Str<'r>, value: Option<&Value<'r>>) -> Result<()> {
        if !this.class().has(flag::SETATTR) {
            return self.generic_setattr(this, name, value);
        }
        let slot = if value.is_some() { Slot::SetAttr } else { Slot::DelAttr };
        self.call_slot_with(this, slot, &name.to_value(self), value).map(drop)
    }

    /// `object.__setattr__(this, name, value)`, or `object.__delattr__` for `None`.
    #[inline(never)]
    pub fn generic_setattr(self, this: &Value<'r>, name: &Str<'r>, value: Option<&Value<'r>>) -> Result<()> {
        let attribute = this.class().find(self, name);
        if attribute.tag() == tag::GETSET
            || attribute.object().is_some_and(|object| object.class().has(flag::SET))
        {
            return self.set_through(&attribute, this, value);
        }
        if let Some(places) = Places::of(this)
            && let Some(field) = if value.is_some() { places.claim(self, name)? } else { places.find(name) }
        {
            drop(field.replace(value.cloned()));
            return Ok(());
        }
        match (this.instance_dict(self)?, value) {
            (Some(dict), Some(value)) => dict.insert_str(self, name, value),
            (Some(dict), None) if dict.remove_str(name).is_some() => Ok(()),
            (None, _) if !attribute.is_unset() => {
                Err(raise!(self, AttributeError, "'{t}' object attribute '{}' is read-only", this, name))
            }
            _ => Err(self.no_attribute(this, name)),
        }
    }

    /// Calls a descriptor's `__set__`, or its `__delete__` for `None`.
    pub fn set_through(
        self,
        descriptor: &Value<'r>,
        this: &Value<'r>,
        value: Option<&Value<'r>>,
    ) -> Result<()> {
        let slot = if value.is_some() { Slot::Set } else { Slot::Delete };
        if let Some(member) = descriptor.downcast::<MemberDescriptor>() {
            return member.write(self, this, value);
        }
        if let Some(native) = descriptor.as_native().filter(|native| native.kind() == tag::GETSET) {
            return native.access(self, this, slot, value).map(drop);
        }
        let known = descriptor.class().leading_member(flag::SET_SECOND).filter(|_| value.is_some());
        let method = known.unwrap_or_else(|| descriptor.class().find(self, slot.name()));
        if method.is_unset() {
            return Err(self.no_attribute(descriptor, slot.name()));
        }
        with_pair(this, value, |args: Args| self.invoke(&method, descriptor, args)).map(drop)
    }
}
