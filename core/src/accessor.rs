//! Descriptors that are looked up once and then used directly.

use crate::ctypes::{CField, Word};
use crate::{
    AttributeName, Field, FromValue, IntoValue, MemberDescriptor, Obj, Result, Rt, Trace, Type, Value, raise,
};

/// A descriptor, and the class whose instances it is known to fit.
#[derive(Trace)]
struct Found<'r> {
    class: Obj<'r, Type<'r>>,
    descriptor: Value<'r>,
}

impl<'r> Found<'r> {
    fn new<T>(
        rt: Rt<'r>,
        class: &Value<'r>,
        name: impl AttributeName<'r>,
        kind: &str,
        plan: impl FnOnce(&Type<'r>, &Value<'r>) -> Option<T>,
    ) -> Result<(Self, T)> {
        let class: Obj<Type> = class.extract(rt)?;
        name.lend(rt, |name| {
            let descriptor = class.lookup(rt, name).unwrap_or_default();
            let plan = plan(&class, &descriptor)
                .ok_or_else(|| raise!(rt, AttributeError, "'{}' has no {} '{}'", *class, kind, name))?;
            Ok((Found { class, descriptor }, plan))
        })
    }

    /// Whether `instance` is a heap object of exactly the class.
    #[inline(always)]
    fn fits(&self, instance: &Value<'r>) -> bool {
        instance.heap_class() == Some(&self.class)
    }

    #[cold]
    fn get(&self, rt: Rt<'r>, instance: &Value<'r>) -> Result<Value<'r>> {
        rt.bind(self.descriptor.clone(), Some(instance), instance.class())
    }

    #[cold]
    fn set(&self, rt: Rt<'r>, instance: &Value<'r>, value: Value<'r>) -> Result<()> {
        rt.set_through(&self.descriptor, instance, Some(&value))
    }
}

/// One slot of a class, found once, which is then read or written in about a dozen instructions.
///
/// It acts as the member descriptor does in Python: it asks no `__getattribute__` or `__setattr__`, and goes on
/// working if the class's attribute is replaced. Instances of subclasses take a slower path.
///
/// ```
/// # use tintype_core::*;
/// # Runtime::new(&std::alloc::System, Options::default()).unwrap().run(|rt| {
/// let class = rt.class("Counter").slots(&["count"]).build()?;
/// let (counter, count) = (class.call(rt, ())?, SlotAccessor::new(rt, &class, "count")?);
/// count.set(rt, &counter, 41)?;
/// assert_eq!(count.get(rt, &counter)?.as_isize(), Some(41));
/// assert!(count.get(rt, &Value::NONE).is_err() && rt.catch(Exc::TypeError));
/// # Ok(()) }).unwrap();
/// ```
#[derive(Trace)]
pub struct SlotAccessor<'r> {
    found: Found<'r>,
    /// Invariant: the offset of a field in every instance of `quick`.
    offset: usize,
    /// The address of the class, or zero if its instances vary in size.
    quick: usize,
}

impl<'r> SlotAccessor<'r> {
    /// Finds the slot `name`, or raises `AttributeError`.
    pub fn new(rt: Rt<'r>, class: &Value<'r>, name: impl AttributeName<'r>) -> Result<Self> {
        let plan = |class: &Type<'r>, descriptor: &Value<'r>| {
            Some(descriptor.downcast::<MemberDescriptor>()?.offset_in(class))
        };
        let (found, offset) = Found::new(rt, class, name, "slot", plan)?;
        Ok(SlotAccessor { offset: offset.unwrap_or(0), quick: offset.map_or(0, |_| class.id()), found })
    }

    #[inline(always)]
    fn field<'a>(&self, instance: &'a Value<'r>) -> Option<&'a Field<'r>> {
        let fits = core::ptr::from_ref(instance.heap_class()?).addr() == self.quick;
        // SAFETY: by the invariant; `found` keeps the class alive, so no other has its address.
        fits.then(|| unsafe { &*instance.address().add(self.offset).cast() })
    }

    /// The slot's value.
    #[inline(always)]
    pub fn get(&self, rt: Rt<'r>, instance: &Value<'r>) -> Result<Value<'r>> {
        self.field(instance).and_then(Field::get).map_or_else(|| self.found.get(rt, instance), Ok)
    }

    /// Stores a value in the slot.
    #[inline(always)]
    pub fn set(&self, rt: Rt<'r>, instance: &Value<'r>, value: impl IntoValue<'r>) -> Result<()> {
        let value = value.into_value(rt)?;
        let Some(field) = self.field(instance) else { return self.found.set(rt, instance, value) };
        field.set(value);
        Ok(())
    }
}

/// One field of a ctypes `Structure` or `Union`, found once. An unsigned field or bit field in a 32-bit word in
/// RAM is then read or written in about a dozen instructions; any other goes through its `CField`.
///
/// ```
/// # use tintype_core::{*, ctypes::*};
/// # Runtime::new(&std::alloc::System, Options::default()).unwrap().run(|rt| {
/// let class = Builder::structure(rt, "Control").bits("enable", Scalar::UInt, 1).bits("mode", Scalar::UInt, 3);
/// let class = class.build()?.into();
/// let mode = FieldAccessor::new(rt, &class, "mode")?;
/// let control = class.call(rt, (1,))?;
/// mode.set(rt, &control, 13)?;
/// assert_eq!((mode.get::<u32>(rt, &control)?, control.get::<u32>(rt, "enable")?), (5, 1));
/// # Ok(()) }).unwrap();
/// ```
#[derive(Trace)]
pub struct FieldAccessor<'r> {
    /// Invariant: the class's instances hold a `CData`.
    found: Found<'r>,
    word: Word,
}

impl<'r> FieldAccessor<'r> {
    /// Finds the field `name`, or raises `AttributeError`.
    pub fn new(rt: Rt<'r>, class: &Value<'r>, name: impl AttributeName<'r>) -> Result<Self> {
        let plan = |class: &Type<'r>, descriptor: &Value<'r>| {
            let holds_data = core::ptr::eq(class.layout(), <crate::ctypes::CData as crate::Native>::LAYOUT);
            descriptor.downcast::<CField>().filter(|_| holds_data).map(|field| field.word.if_unsigned_32())
        };
        Found::new(rt, class, name, "field", plan).map(|(found, word)| FieldAccessor { found, word })
    }

    #[inline(always)]
    fn data<'a>(&self, instance: &'a Value<'r>) -> Option<&'a crate::ctypes::CData<'r>> {
        // SAFETY: by the invariant.
        self.found.fits(instance).then(|| unsafe { instance.assume_payload() })
    }

    /// The field's value, converted.
    #[inline(always)]
    pub fn get<T: for<'a> FromValue<'a, 'r>>(&self, rt: Rt<'r>, instance: &Value<'r>) -> Result<T> {
        // SAFETY: the word came from `if_unsigned_32`.
        match self.data(instance).and_then(|data| unsafe { self.word.get_unsigned_32(data, 0) }) {
            Some(bits) => Value::word(bits as usize).extract(rt),
            None => self.found.get(rt, instance)?.extract(rt),
        }
    }

    /// Stores a value in the field, truncating it as ctypes does.
    #[inline(always)]
    pub fn set(&self, rt: Rt<'r>, instance: &Value<'r>, value: impl IntoValue<'r>) -> Result<()> {
        let value = value.into_value(rt)?;
        match (self.data(instance), value.low_word()) {
            // SAFETY: the word came from `if_unsigned_32`.
            (Some(data), Some(bits)) if unsafe { self.word.set_32(data, 0, bits) } => Ok(()),
            _ => self.found.set(rt, instance, value),
        }
    }
}
