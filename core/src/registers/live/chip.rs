//! The `chip` module: a Structure instance for each peripheral, made when it is first used.

use super::mapped::{self, ARRAY, MAPPED};
use super::views;
use crate::ctypes::Spot;
#[cfg(feature = "values")]
use crate::{Dict, ctypes::CData};
use crate::{Native, Result, Rt, Static, Str, Value, class};

#[derive(Native)]
struct Chip;

static CHIP_MODULE: Static<Chip> = Static::new(Chip);

/// The module that scripts know as `chip`: the peripherals of the runtime's map. It takes no RAM.
pub fn chip<'r>() -> Value<'r> {
    CHIP_MODULE.value()
}

/// The peripheral of this name, as a script would import it.
pub fn peripheral<'r>(rt: Rt<'r>, name: &str) -> Result<Value<'r>> {
    Chip::__getattr__(rt, rt.new_str(name)?.extract(rt)?)
}

/// The peripherals that have been used, by name.
#[cfg(feature = "values")]
#[derive(Native, Default)]
struct Used<'r>(Dict<'r>);

#[class(CHIP, name = "chip")]
impl Chip {
    #[cfg(feature = "values")]
    const __name__: &str = "chip";

    fn __getattr__<'r>(rt: Rt<'r>, name: &Str<'r>) -> Result<Value<'r>> {
        #[cfg(feature = "values")]
        if let Some(known) = rt.existing_state::<Used>().and_then(|used| used.0.get_str(name)) {
            return Ok(known);
        }
        let root = mapped::member(rt, super::map(rt).root().id());
        let id = mapped::child(rt, root.id(), name).ok_or_else(|| mapped::no_child(rt, root, name))?;
        let member = mapped::member(rt, id);
        let tag = if member.array().is_some() { id | ARRAY } else { id };
        let spot = Spot { device: &MAPPED, context: Value::none(), address: member.offset() as usize, tag };
        #[cfg(feature = "values")]
        if tag == id {
            let class = super::classes::class_of(rt, member)?;
            let peripheral = CData::on_device(rt, class.extract(rt)?, spot, member.element_size() as usize)?;
            return rt.state::<Used>()?.0.insert_str(rt, name, &peripheral).map(|()| peripheral);
        }
        views::view(rt, spot)
    }

    #[cfg(feature = "values")]
    fn __dir__(rt: Rt<'_>) -> Result<Value<'_>> {
        views::names(rt, super::map(rt).root().id())
    }
}

/// The Structure type of a peripheral, for `mmio.at` to place elsewhere. Peripherals that have the same
/// registers share one. Its layout stays in the map.
#[cfg(feature = "values")]
pub fn structure_type<'r>(rt: Rt<'r>, name: &str) -> Result<Value<'r>> {
    Ok(peripheral(rt, name)?.class().to_value(rt))
}
