//! The live views of a dictionary's keys, values and items.

use super::iterator::{DictIterator, Part};
use crate::values::twins;
use crate::{Dict, Native, Obj, Result, Rt, Slot, Value, class};

#[derive(Native)]
struct View<'r> {
    dict: Obj<'r, Dict<'r>>,
    part: Part,
}

twins! { DICT_KEYS: DICT_VALUES "dict_values", DICT_ITEMS "dict_items", }

pub(super) fn view<'r>(rt: Rt<'r>, dict: &Obj<'r, Dict<'r>>, part: Part) -> Result<Value<'r>> {
    let class = match part {
        Part::Keys => &DICT_KEYS,
        Part::Values => &DICT_VALUES,
        Part::Items => &DICT_ITEMS,
    };
    Ok(rt.new_object_of(class.get(), View { dict: dict.clone(), part })?.into())
}

#[class(DICT_KEYS, name = "dict_keys")]
impl<'r> View<'r> {
    fn __len__(&self) -> usize {
        self.dict.len()
    }

    fn __iter__(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        DictIterator::start(rt, &self.dict, self.part, false)
    }

    fn __reversed__(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        DictIterator::start(rt, &self.dict, self.part, true)
    }

    fn __repr__(rt: Rt<'r>, this: &Value<'r>) -> Result<Value<'r>> {
        let mut is_outermost = false;
        let inside = crate::values::sequence::guard_repr(rt, this, *b"()", &mut |out| {
            is_outermost = true;
            crate::write_text!(rt, out, "{r}", rt.new_list(crate::values::list::items_of(rt, this, false)?)?)
        })?;
        if is_outermost { crate::text!(rt, "{t}{}", this, inside) } else { rt.new_str("...") }
    }

    #[cfg(not(target_os = "none"))]
    fn __contains__(&self, rt: Rt<'r>, item: &Value<'r>) -> Result<bool> {
        match (self.part, item.as_tuple()) {
            (Part::Keys, _) => self.dict.__contains__(rt, item),
            (Part::Values, _) => rt.contains(&self.__iter__(rt)?, item),
            (Part::Items, Some([key, value])) => self.dict.has_entry(rt, key, value),
            (Part::Items, _) => Ok(false),
        }
    }

    /// Keys and items compare as sets do.
    #[cfg(not(target_os = "none"))]
    #[slots(Lt..=Ge)]
    fn compare(&self, rt: Rt<'r>, other: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
        let other =
            other.downcast::<Self>().filter(|other| self.part != Part::Values && other.part != Part::Values);
        let Some(other) = other else { return Ok(Value::NOT_IMPLEMENTED) };
        let order = self.dict.len().cmp(&other.dict.len());
        let (small, large) = if order.is_gt() { (&**other, self) } else { (self, &**other) };
        let mut holds = if slot == Slot::Ne { Slot::Eq } else { slot }.accepts(order);
        let items = &small.__iter__(rt)?;
        while holds && let Some(item) = &rt.next(items)? {
            holds = large.__contains__(rt, item)?;
        }
        Ok(Value::bool(holds != (slot == Slot::Ne)))
    }

    #[cfg(not(target_os = "none"))]
    fn __hash__(rt: Rt<'r>, this: &Obj<'r, Self>) -> Result<usize> {
        match this.part {
            Part::Values => Ok(this.as_value().id() >> 3),
            _ => Err(crate::raise!(rt, TypeError, "unhashable type: '{t}'", this)),
        }
    }

    #[cfg(target_os = "none")]
    #[slots(Lt..=Ge, Hash)]
    fn refuse(rt: Rt<'r>, this: &Value<'r>, _other: crate::Args<'_, 'r>, slot: Slot) -> Result<()> {
        Err(rt.unsupported_slot(this, slot))
    }
}
