//! `mmio.declare`: the access, side effects and reset value of a user's Structure.
//!
//! They are kept in the class, as a dictionary from each declared field's name to its packed [`Behavior`].
//! The class's own behaviour and its reset value have the keys `0` and `1`.

use super::record;
use crate::registers::{Access, Behavior, ReadAction, WriteEffect};
use crate::{Args, Dict, Exc, Result, Rt, Str, Type, Value, name};

/// The words of `registers!`: those of [`Access`], then [`WriteEffect`], then [`ReadAction`], in their order.
const WORDS: &[u8] = b"read_write read_only write_only write_once read_write_once \
    plain_write one_to_clear one_to_set one_to_toggle zero_to_clear zero_to_set zero_to_toggle write_clears write_sets \
    plain_read read_clears read_sets read_modifies read_modifies_external";

const OWN: isize = 0;
const RESET: isize = 1;

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b' ' || byte == b',').filter(|word| !word.is_empty())
}

/// `behavior`, changed as `text` says.
fn parse<'r>(rt: Rt<'r>, mut behavior: Behavior, text: &Str<'r>) -> Result<Behavior> {
    for word in words(text.as_bytes()) {
        let Some(index) = words(WORDS).position(|known| known == word) else {
            let word = rt.new_str(word)?;
            let word = word.extract(rt)?;
            return Err(super::mapped::unknown(
                rt,
                Exc::ValueError,
                b"mmio.declare",
                word,
                &mut words(WORDS),
            ));
        };
        let (write, read) = (
            index.wrapping_sub(Access::ALL.len()),
            index.wrapping_sub(Access::ALL.len() + WriteEffect::ALL.len()),
        );
        behavior.access = *Access::ALL.get(index).unwrap_or(&behavior.access);
        behavior.write = *WriteEffect::ALL.get(write).unwrap_or(&behavior.write);
        behavior.read = *ReadAction::ALL.get(read).unwrap_or(&behavior.read);
    }
    Ok(behavior)
}

pub(super) fn declare<'r>(
    rt: Rt<'r>,
    class: &Type<'r>,
    own: Option<&Str<'r>>,
    reset: Option<u64>,
    fields: Args<'_, 'r>,
) -> Result<()> {
    let own = own.map_or(Ok(Behavior::PLAIN), |text| parse(rt, Behavior::PLAIN, text))?;
    let declared = rt.new_dict()?;
    declared.insert(rt, &Value::int(OWN), &Value::word(own.pack().into()))?;
    declared.insert(rt, &Value::int(RESET), &Value::new(rt, reset.unwrap_or(0))?)?;
    for [name, text] in fields.keywords() {
        let field = record::field(rt, class, name.extract(rt)?)?;
        record::member(rt, class, &field)?;
        declared.insert(rt, name, &Value::word(parse(rt, own, text.extract(rt)?)?.pack().into()))?;
    }
    rt.setattr(&class.to_value(rt), name!("_declared_"), declared.as_value())
}

/// The entry of a field, or else the one at `position`.
fn entry<'r>(rt: Rt<'r>, class: &Type<'r>, field: Option<&Str<'r>>, position: isize) -> Option<Value<'r>> {
    let declared = class.lookup(rt, name!("_declared_"))?.into_obj::<Dict>().ok()?;
    field.and_then(|name| declared.get_str(name)).or_else(|| declared.value_at(position as usize))
}

/// The behaviour of a field, or of the class's registers.
pub(super) fn behavior<'r>(rt: Rt<'r>, class: &Type<'r>, field: Option<&Str<'r>>) -> Behavior {
    Behavior::unpack(entry(rt, class, field, OWN).and_then(|packed| packed.as_isize()).unwrap_or(0) as u16)
}

pub(super) fn reset<'r>(rt: Rt<'r>, class: &Type<'r>) -> Result<u64> {
    entry(rt, class, None, RESET).map_or(Ok(0), |reset| reset.extract(rt))
}
