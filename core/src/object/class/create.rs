//! Making a class: the two halves of a class statement, and `type.__new__`.

use super::heap::HeapType;
use super::metatype::TYPE;
use super::record::{Type, flag};
use crate::object::args::Args;
use crate::object::base::OBJECT;
#[cfg(feature = "values")]
use crate::object::descriptor;
use crate::object::descriptor::MemberDescriptor;
use crate::object::field::Field;
use crate::object::native::Obj;
use crate::object::raise::Result;
use crate::object::runtime::Rt;
use crate::object::slot::Slot;
use crate::object::storage::{Dict, Str};
use crate::object::value::Value;
use crate::object::vec::Vec;
use crate::{Native, class, name, raise};

/// A variable that closures share. One stored as `__classcell__` in a class's namespace receives the class.
#[derive(Native, Default)]
pub struct ClosureCell<'r>(pub Field<'r>);

#[class(CELL, name = "cell")]
impl ClosureCell<'_> {}

impl<'r> Rt<'r> {
    /// The first half of a class statement: finds the metaclass, and asks it for the namespace of the body.
    ///
    /// `header` holds the name and the tuple of bases, and the statement's keywords other than `metaclass`.
    /// The result is the metaclass and the namespace, for [`finish_class`](Self::finish_class).
    pub fn prepare_class(
        self,
        metaclass: Option<&Value<'r>>,
        header: Args<'_, 'r>,
    ) -> Result<[Value<'r>; 2]> {
        let bases = header.get(1).and_then(Value::as_tuple).unwrap_or_default();
        let metaclass = match metaclass.map_or(Ok(TYPE.get()), |given| given.as_type().ok_or(given)) {
            Ok(class) => class.winning_metaclass(self, bases)?.to_value(self),
            Err(callable) => callable.clone(),
        };
        #[cfg(feature = "full")]
        if metaclass.as_type().is_none_or(Type::is_heap)
            && let Some(prepare) = self.getattr_if_any(&metaclass, name!("__prepare__"))?
        {
            let namespace = self.call(&prepare, header)?;
            if namespace.class().lookup(self, Slot::GetItem.name()).is_none() {
                return Err(raise!(
                    self,
                    TypeError,
                    "__prepare__() must return a mapping, not {t}",
                    namespace
                ));
            }
            return Ok([metaclass, namespace]);
        }
        Ok([metaclass, self.new_dict()?.into()])
    }

    /// The second half of a class statement: calls the metaclass with the namespace that the body has filled.
    pub fn finish_class(
        self,
        metaclass: &Value<'r>,
        header: Args<'_, 'r>,
        namespace: &Value<'r>,
    ) -> Result<Value<'r>> {
        let [name, bases] = [0, 1].map(|index| header.get(index).unwrap_or(Value::none()));
        self.call_prepending(metaclass, &[name, bases, namespace], header.skip(2))
    }

    /// The name that `name` stands for in the body of the class `class`: `_C__x` for `__x` in `C`.
    pub fn mangle(self, class: &Str<'r>, name: &Str<'r>) -> Result<Value<'r>> {
        let mut class = class.as_bytes();
        while let [b'_', rest @ ..] = class {
            class = rest;
        }
        match name.as_bytes() {
            [.., b'_', b'_'] => Ok(name.to_value(self)),
            [b'_', b'_', ..] if !class.is_empty() => crate::text!(self, "_{}{}", class, name),
            _ => Ok(name.to_value(self)),
        }
    }
}

/// What a class adds to its instances.
struct Shape<'r> {
    /// The names of the slots, mangled and sorted.
    slots: Vec<'r, Value<'r>>,
    /// `flag::DICT` and `flag::WEAK`, where the base lacks them.
    added: u32,
}

impl<'r> Shape<'r> {
    fn of(
        rt: Rt<'r>,
        name: &Str<'r>,
        base: &Type<'r>,
        bases: &[Value<'r>],
        namespace: &Dict<'r>,
    ) -> Result<Self> {
        // A str keeps its length apart in CPython, as a ctypes object does, so these may have slots.
        let variable = base.item_size() != 0 && !base.has(flag::SLOTS_AFTER_ITEMS);
        let mut allowed = (flag::DICT | flag::WEAK) & !base.record().flags;
        if variable {
            allowed &= !flag::WEAK;
        }
        if base.is_metaclass() {
            allowed = 0;
        }
        let mut shape = Shape { slots: Vec::new(), added: allowed };
        let Some(declared) = namespace.get_str(name!("__slots__")) else { return Ok(shape) };
        shape.added = 0;
        let names = match declared.as_tuple() {
            Some(_) => declared,
            None if declared.as_str().is_none() && cfg!(feature = "values") => {
                rt.new_tuple(&rt.collect_items(&declared)?)?
            }
            None => rt.new_tuple(core::slice::from_ref(&declared))?,
        };
        for slot in names.as_tuple().unwrap_or_default() {
            let Some(text) = slot.as_str().filter(|text| is_identifier(text.as_bytes())) else {
                return Err(raise!(rt, TypeError, "__slots__ must be identifiers, not {r}", slot));
            };
            let special = flag::DICT << text.position_in("__dict__ __weakref__") & (flag::DICT | flag::WEAK);
            if variable || base.is_metaclass() || special & (shape.added | !allowed) != 0 {
                return Err(raise!(rt, TypeError, "a subclass of '{}' cannot add the slot {r}", base, slot));
            }
            shape.added |= special;
            if special == 0 {
                let mangled = if cfg!(feature = "values") { rt.mangle(name, text)? } else { slot.clone() };
                shape.add_slot(rt, mangled, namespace)?;
            }
        }
        for other in bases.iter().filter_map(Value::as_type).filter(|_| cfg!(feature = "full")) {
            shape.added |= other.record().flags & allowed;
        }
        Ok(shape)
    }

    fn add_slot(&mut self, rt: Rt<'r>, slot: Value<'r>, namespace: &Dict<'r>) -> Result<()> {
        let Some(text) = slot.as_str() else { return Ok(()) };
        if namespace.find_str(text).is_some() && text.position_in("__qualname__ __classcell__") == 2 {
            return Err(raise!(rt, ValueError, "{r} in __slots__ conflicts with class variable", slot));
        }
        let index = self
            .slots
            .partition_point(|other| other.as_str().is_some_and(|other| other.as_bytes() < text.as_bytes()));
        self.slots.insert(rt, index, slot)
    }
}

/// Beyond ASCII, every character counts as a letter.
fn is_identifier(text: &[u8]) -> bool {
    text.first().is_some_and(|first| !first.is_ascii_digit())
        && text.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii())
}

impl<'r> Type<'r> {
    /// `type.__new__(self, name, bases, namespace, **keywords)`.
    #[cfg(feature = "values")]
    pub(super) fn create(&self, rt: Rt<'r>, args: Args<'_, 'r>) -> Result<Value<'r>> {
        let parts = match args.positional() {
            [name, bases, namespace] => name.as_str().zip(bases.as_tuple()).zip(namespace.downcast::<Dict>()),
            _ => None,
        };
        let Some(((name, bases), namespace)) = parts else {
            return Err(raise!(rt, TypeError, "type() takes 1 argument, or a str, a tuple and a dict"));
        };
        let metaclass = self.winning_metaclass(rt, bases)?;
        if cfg!(feature = "full") && metaclass != self {
            let new = metaclass.find(rt, Slot::New.name());
            if new.as_native().is_none_or(|native| !native.owner().is(&TYPE)) {
                return metaclass.call_new(rt, &metaclass.to_value(rt), args);
            }
        }
        let class = metaclass.allocate_class(rt, name, bases, namespace)?;
        #[cfg(feature = "full")]
        class.announce(rt, args.skip(3))?;
        if !cfg!(feature = "full") && args.keyword_count() != 0 {
            return Err(rt.needs_full("a class keyword"));
        }
        Ok(class.into())
    }

    /// Makes an instance of this metaclass, up to its MRO.
    pub(super) fn allocate_class(
        &self,
        rt: Rt<'r>,
        name: &Str<'r>,
        bases: &[Value<'r>],
        namespace: &Dict<'r>,
    ) -> Result<Obj<'r, Self>> {
        #[cfg(feature = "full")]
        check_name(rt, name)?;
        let object = [OBJECT.value()];
        let bases = if bases.is_empty() { &object } else { bases };
        let base = Self::best_base(rt, bases)?;
        let Shape { slots, added } = Shape::of(rt, name, base, bases, namespace)?;
        if !cfg!(feature = "full") && base.is_metaclass() {
            return Err(rt.needs_full("a metaclass"));
        }
        let has_dict = (base.record().flags | added) & flag::DICT != 0;
        let Ok(fields) = u16::try_from(base.slot_count() + slots.len() + usize::from(has_dict)) else {
            return Err(raise!(rt, OverflowError, "a class can have at most 65535 slots"));
        };
        let dict = namespace.copy(rt, slots.len() + added.count_ones() as usize + 1)?;
        // SAFETY: `base` is one of `bases`.
        let payload = unsafe { HeapType::new(rt.new_tuple(bases)?, base, added, fields, dict) };
        payload.name.set(name.to_value(rt));
        let object = rt.new_object_of(self, payload)?;
        let class = Value::from(object.clone()).into_type().map_err(|_| crate::Raised::already())?;
        // The class has no MRO yet, so no cache can point into its dictionary.
        let heap: &HeapType = &object;
        #[cfg(feature = "values")]
        if let Some(name) = heap.dict.remove_str(name!("__qualname__")) {
            name.extract::<&Str>(rt)?;
            heap.qualified_name.set(name);
        }
        for (index, slot) in slots.iter().enumerate() {
            let slot = slot.extract(rt)?;
            heap.dict.insert_str(
                rt,
                slot,
                &MemberDescriptor::new(rt, &class, slot, base.slot_count() + index)?,
            )?;
        }
        #[cfg(feature = "full")]
        if !slots.is_empty() {
            heap.slot_names.set(rt.new_tuple(&slots)?);
        }
        heap.adjust_namespace(rt, class.as_value(), added)?;
        class.find_own_hooks();
        class.install(rt, class.compute_order(rt)?);
        Ok(class)
    }

    /// Calls `__set_name__` on the attributes, then `__init_subclass__` of the next class in the MRO.
    #[cfg(feature = "full")]
    pub(super) fn announce(&self, rt: Rt<'r>, keywords: Args<'_, 'r>) -> Result<()> {
        let (class, set_name) = (self.to_value(rt), name!("__set_name__"));
        let Some(heap) = self.heap() else { return Ok(()) };
        let listens = |[_, value]: &[Value<'r>; 2]| {
            value.class().is_heap() || value.class().lookup(rt, set_name).is_some()
        };
        if heap.dict.entries().any(|entry| listens(&entry)) {
            for [name, value] in heap.dict.copy(rt, 0)?.entries() {
                rt.call_special(&value, set_name, (&[class.clone(), name]).into())?;
            }
        }
        if let Some(hook) = self.lookup_after(Some(self), name!("__init_subclass__")) {
            rt.call(&rt.bind(hook, None, self)?, keywords)?;
        }
        Ok(())
    }
}

#[cfg(feature = "full")]
pub(super) fn check_name<'r>(rt: Rt<'r>, name: &Str<'r>) -> Result<()> {
    if !name.as_bytes().iter().all(|&byte| byte != 0) {
        return Err(raise!(rt, ValueError, "type name must not contain null characters"));
    }
    Ok(())
}

impl<'r> HeapType<'r> {
    /// Turns a copy of the namespace into a class's dictionary.
    fn adjust_namespace(&self, rt: Rt<'r>, class: &Value<'r>, added: u32) -> Result<()> {
        let (dict, _) = (&self.dict, (class, added));
        #[cfg(not(feature = "full"))]
        for key in (0..dict.end()).filter_map(|position| dict.key_at(position)) {
            if key
                .as_str()
                .is_some_and(|key| key.position_in("__init_subclass__ __set_name__ __class_getitem__") < 3)
            {
                return Err(rt.needs_full("a class-creation hook"));
            }
        }
        let default = |name: &Str<'r>, value: Option<Value<'r>>| match value {
            Some(value) if dict.find_str(name).is_none() => dict.insert_str(rt, name, &value),
            _ => Ok(()),
        };
        #[cfg(feature = "values")]
        if let Some(cell) = dict.remove_str(name!("__classcell__")) {
            cell.extract::<&ClosureCell>(rt)?.0.set(class.clone());
        }
        #[cfg(feature = "values")]
        for name in [Slot::New.name(), name!("__init_subclass__"), name!("__class_getitem__")]
            .into_iter()
            .take(if cfg!(feature = "full") { 3 } else { 1 })
        {
            if let Some(function) = dict.get_str(name).filter(|function| function.class().has(flag::BINDS)) {
                let wrapper = if name == Slot::New.name() {
                    &descriptor::STATICMETHOD
                } else {
                    &descriptor::CLASSMETHOD
                };
                dict.insert_str(rt, name, &rt.apply(&wrapper.value(), &[&function])?)?;
            }
        }
        #[cfg(feature = "full")]
        default(name!("__module__"), Some(name!("__main__").to_value(rt)))?;
        #[cfg(feature = "values")]
        for (bit, name) in [(flag::DICT, name!("__dict__")), (flag::WEAK, name!("__weakref__"))] {
            default(name, descriptor::INSTANCE_ATTRIBUTES.member(name).filter(|_| added & bit != 0))?;
        }
        #[cfg(feature = "full")]
        default(name!("__doc__"), Some(Value::NONE))?;
        default(Slot::Hash.name(), dict.find_str(Slot::Eq.name()).map(|_| Value::NONE))
    }
}
