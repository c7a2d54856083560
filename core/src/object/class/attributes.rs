//! Getting and setting the attributes of a class, and calling it.

use super::record::{Kind, Type, flag};
use crate::object::args::Args;
use crate::object::raise::Result;
use crate::object::runtime::Rt;
use crate::object::slot::Slot;
use crate::object::storage::{Dict, Str};
use crate::object::value::{Value, tag};
use crate::{Exc, Exception, Native, raise};

impl<'r> Type<'r> {
    /// `type.__getattribute__`, with `UNSET` for an attribute that is nowhere.
    pub(in crate::object) fn find_attribute(
        &self,
        rt: Rt<'r>,
        this: &Value<'r>,
        name: &Str<'r>,
    ) -> Result<Value<'r>> {
        let meta = self.metaclass().find(rt, name);
        if !meta.is_data_descriptor()
            && let Some(attribute) = self.lookup(rt, name)
        {
            return rt.bind(attribute, None, self);
        }
        rt.bind(meta, Some(this), self.metaclass())
    }

    /// `type.__setattr__`, or `type.__delattr__` for `None`.
    pub(crate) fn assign_attribute(
        &self,
        rt: Rt<'r>,
        this: &Value<'r>,
        name: &Str<'r>,
        value: Option<&Value<'r>>,
    ) -> Result<()> {
        self.mutable(rt, name)?;
        let descriptor = self.metaclass().find(rt, name);
        if descriptor.class().has(flag::SET) {
            return rt.set_through(&descriptor, this, value);
        }
        self.set_own_attribute(rt, name, value)
    }

    /// Stores an attribute in the class's own dictionary, or removes it for `None`. It asks no descriptor and
    /// no metaclass.
    pub fn set_own_attribute(&self, rt: Rt<'r>, name: &Str<'r>, value: Option<&Value<'r>>) -> Result<()> {
        let dict = &self.mutable(rt, name)?.dict;
        #[cfg(target_pointer_width = "64")]
        if value.is_some_and(|value| self.assign_variable(rt, name, value)) {
            return Ok(());
        }
        // What is removed is dropped only once no cache points to it.
        let _removed = match value {
            Some(value) => [dict.replace_str(rt, name, value)?, Value::NONE],
            None => {
                let pair = dict.find_str(name).and_then(|position| dict.remove_at(position));
                pair.ok_or_else(|| rt.no_attribute(&self.to_value(rt), name))?
            }
        };
        self.invalidate();
        if flag::hook(name.as_bytes()) != 0 {
            self.find_own_hooks();
            self.inherit_hooks();
            self.each_descendant(None, &mut Type::inherit_hooks);
        }
        #[cfg(feature = "full")]
        self.notify_watchers(rt);
        Ok(())
    }

    /// The heap type, or the error for setting `name` on a static one.
    pub(super) fn mutable(&self, rt: Rt<'r>, name: &Str<'r>) -> Result<&super::heap::HeapType<'r>> {
        self.heap().ok_or_else(|| {
            raise!(rt, TypeError, "cannot set '{}' attribute of immutable type '{}'", name, self)
        })
    }

    pub(super) fn find_own_hooks(&self) {
        let Some(heap) = self.heap() else { return };
        let hook = |position| heap.dict.key_at(position)?.as_str().map(|name| flag::hook(name.as_bytes()));
        let hooks = (0..heap.dict.end()).filter_map(hook).fold(0, |all, hook| all | hook);
        heap.update(|record| record.own = hooks as u16);
    }

    /// A copy of the class's own attributes.
    pub fn own_attributes(&self, rt: Rt<'r>) -> Result<Dict<'r>> {
        let members = match self.kind() {
            Kind::Heap(heap) => return heap.dict.copy(rt, 0),
            Kind::Static(class) => class.members(),
        };
        let dict = Dict::default();
        for member in members {
            for (index, name) in member.names().iter().enumerate() {
                dict.insert_str(rt, name.get(), &member.value(index))?;
            }
        }
        Ok(dict)
    }

    /// `__module__`.
    pub fn module(&self, rt: Rt<'r>) -> Value<'r> {
        match self.kind() {
            Kind::Static(class) => class.module().unwrap_or(crate::static_name!("builtins")).value(),
            Kind::Heap(heap) => {
                heap.dict.get_str(crate::name!("__module__")).unwrap_or(crate::name!("__main__").to_value(rt))
            }
        }
    }

    /// `__qualname__`.
    pub fn qualified_name(&self, rt: Rt<'r>) -> Value<'r> {
        self.heap().and_then(|heap| heap.qualified_name.get()).unwrap_or_else(|| self.name(rt).into())
    }

    /// The qualified name, after the module unless that is `builtins`.
    pub fn full_name(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        match self.module(rt).as_str() {
            Some(module) if module != crate::name!("builtins") => {
                crate::text!(rt, "{}.{}", module, self.qualified_name(rt))
            }
            _ => Ok(self.qualified_name(rt)),
        }
    }

    /// `object.__new__(self)`: an instance with no payload and empty slots.
    #[inline]
    pub fn new_instance(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        rt.allocate_plain(self)
    }

    /// Whether calling the class without arguments is just [`new_instance`](Self::new_instance).
    #[inline]
    pub fn is_bare(&self) -> bool {
        !self.has(flag::NEW | flag::INIT) && self.metaclass().is(&super::TYPE)
    }

    /// If calling the class means [`new_instance`](Self::new_instance) and then a function's call with the
    /// instance before the arguments: that function, its `__init__`.
    #[inline]
    pub fn plain_initializer(&self, rt: Rt<'r>) -> Option<Value<'r>> {
        if self.has(flag::NEW) || !self.metaclass().is(&super::TYPE) {
            return None;
        }
        Some(self.find(rt, Slot::Init.name())).filter(|init| init.class().has(flag::BINDS))
    }

    /// `type.__call__`. `this` is the class as a value.
    pub(in crate::object) fn instantiate(
        &self,
        rt: Rt<'r>,
        this: &Value<'r>,
        args: Args<'_, 'r>,
    ) -> Result<Value<'r>> {
        if cfg!(target_pointer_width = "64") && args.is_empty() && self.is_bare() {
            return self.new_instance(rt);
        }
        if let ([only], 0, true) = (args.positional(), args.keyword_count(), self.is(&super::TYPE)) {
            return Ok(only.class().to_value(rt));
        }
        if cfg!(target_pointer_width = "64") && args.keyword_count() == 0 && self.is_plain_exception(rt) {
            return Exception::new(rt, self, args.positional());
        }
        let instance = self.call_new(rt, this, args)?;
        if instance.class().has(flag::INIT) && instance.class().is_subclass(self) {
            rt.check_initializer_result(&rt.call_slot(&instance, Slot::Init, args)?)?;
        }
        Ok(instance)
    }

    /// Whether calling the class only stores the arguments, as `BaseException` does.
    #[inline(always)]
    fn is_plain_exception(&self, rt: Rt<'r>) -> bool {
        let inherits = |slot: Slot| {
            self.find(rt, slot.name())
                .as_native()
                .is_some_and(|native| native.owner().is(Exc::BaseException.class()))
        };
        core::ptr::eq(self.layout(), Exception::LAYOUT) && inherits(Slot::New) && inherits(Slot::Init)
    }

    /// Calls `__new__`. `this` is the class as a value.
    #[inline]
    pub(super) fn call_new(&self, rt: Rt<'r>, this: &Value<'r>, args: Args<'_, 'r>) -> Result<Value<'r>> {
        let new = self.find(rt, Slot::New.name());
        match new.as_native() {
            Some(native) if native.kind() == tag::CONSTRUCTOR => native.call(rt, this, args),
            _ => rt.call_prepending(&rt.bind(new, None, self)?, &[this], args),
        }
    }

    /// Checks that an explicit `owner.__new__(self)` makes an instance as the class's own base would.
    pub(in crate::object) fn check_constructor(&self, rt: Rt<'r>, owner: &Self) -> Result<()> {
        let mut base = self;
        // SAFETY: no other code runs while `base` is a heap type.
        while let Some(next) = unsafe { base.peek_base() }.filter(|_| base.is_heap()) {
            base = next;
        }
        if (self.is_subclass(owner) || base.shares_members(owner))
            && base.find(rt, Slot::New.name()).as_native().is_some_and(|new| new.owner() == owner)
        {
            return Ok(());
        }
        Err(raise!(rt, TypeError, "{}.__new__({}) is not safe", owner, self))
    }
}

impl<'r> Rt<'r> {
    /// Raises `TypeError` unless what an `__init__` returned is `None`.
    #[inline]
    pub fn check_initializer_result(self, result: &Value<'r>) -> Result<()> {
        if result.is_none() {
            Ok(())
        } else {
            Err(raise!(self, TypeError, "__init__() should return None, not '{t}'", result))
        }
    }
}
