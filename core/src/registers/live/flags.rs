//! `|=`, `&=` and `^=` on a register of flags that has no fields.
//!
//! Such a register reads as an integer, and Python would write every pending flag back. So the integer also
//! carries the harmless word. Those three operators change both, and an assignment writes the changed word.

use super::mapped::Placed;
use crate::registers::WriteEffect;
use crate::{Result, Rt, Slot, Str, Value, class, name};

struct Flags;

#[class(FLAGS, module = "mmio", base = crate::values::int::INT, dict)]
impl Flags {
    #[slots(IAnd..=IOr)]
    fn combine<'r>(rt: Rt<'r>, this: &Value<'r>, operand: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
        let number = rt.binary(slot.plain(), this, operand)?;
        match note(this, name!("_changed_")).or_else(|| note(this, name!("_harmless_"))) {
            Some(word) => flags(rt, &number, name!("_changed_"), &rt.binary(slot.plain(), &word, operand)?),
            None => Ok(number),
        }
    }
}

fn flags<'r>(rt: Rt<'r>, number: &Value<'r>, name: &Str<'r>, word: &Value<'r>) -> Result<Value<'r>> {
    let flags = rt.apply(&FLAGS.value(), &[number])?;
    rt.setattr(&flags, name, word).map(|()| flags)
}

fn note<'r>(value: &Value<'r>, name: &Str<'r>) -> Option<Value<'r>> {
    value.class().is(&FLAGS).then(|| value.own_attribute(name))?
}

/// What a script gets for the `number` that a register without fields has given.
pub(super) fn of_word<'r>(rt: Rt<'r>, placed: &Placed, number: Value<'r>) -> Result<Value<'r>> {
    let behavior = placed.register.behavior();
    if behavior.write == WriteEffect::Store || !behavior.access.writable() {
        return Ok(number);
    }
    flags(rt, &number, name!("_harmless_"), &Value::new(rt, placed.rules(rt).harmless(0))?)
}

/// What an assignment of `value` to a whole register writes.
pub(super) fn to_write<'r>(value: &Value<'r>) -> Value<'r> {
    note(value, name!("_changed_")).unwrap_or_else(|| value.clone())
}
