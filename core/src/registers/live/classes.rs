//! The class of each peripheral, from which `mmio.at` knows its registers.

use super::mapped;
use super::views::BLOCK;
use crate::registers::map::Member;
use crate::{Native, Result, Rt, Type, Value};
pub(super) use supply::block_of;

/// The class that a peripheral shares with those that have the same registers.
pub(super) fn class_of<'r>(rt: Rt<'r>, member: Member<'static>) -> Result<Value<'r>> {
    let layout = |member: Member<'_>| member.block().map(|block| block.layout_id());
    let first = super::map(rt).root().members().find(|other| layout(*other) == layout(member));
    supply::of(rt, first.unwrap_or(member))
}

/// The width of the widest register in a block.
pub(super) fn alignment(rt: Rt<'_>, id: u32) -> Result<usize> {
    rt.check_stack()?;
    let member = mapped::member(rt, id);
    match member.register() {
        Some(register) => Ok(register.width().bytes()),
        None => member.children().try_fold(1, |widest, child| Ok(alignment(rt, child.id())?.max(widest))),
    }
}

/// A host makes a class with the peripheral's name and size.
#[cfg(not(target_os = "none"))]
mod supply {
    use super::*;
    use crate::{Dict, name};

    /// The classes, by the id of their block.
    #[derive(Native, Default)]
    struct Made<'r>(Dict<'r>);

    pub fn of<'r>(rt: Rt<'r>, block: Member<'static>) -> Result<Value<'r>> {
        let (classes, key) = (&rt.state::<Made>()?.0, Value::word(block.id() as usize));
        if let Some(class) = classes.get(rt, &key)? {
            return Ok(class);
        }
        let attributes = [
            (name!("_block_"), &key),
            (name!("__slots__"), &rt.new_tuple(&[])?),
            (name!("__module__"), &name!("chip").to_value(rt)),
        ];
        let shape = (block.element_size() as usize, alignment(rt, block.id())?);
        let class = crate::ctypes::foreign_type(
            rt,
            rt.new_str(block.name_bytes())?,
            BLOCK.get(),
            shape,
            &attributes,
        )?;
        classes.insert(rt, &key, &class).map(|()| class)
    }

    /// The id of the block that a class stands for.
    pub fn block_of<'r>(_: Rt<'r>, class: &Type<'r>) -> Option<u32> {
        Some(class.own_attribute(name!("_block_"))?.as_isize()? as u32 & !mapped::ARRAY)
    }
}

/// A class on the heap takes most of a kilobyte, so a board hands out classes that wait in flash. Once they
/// are gone a peripheral is a plain `Block`, which `mmio.at` refuses.
#[cfg(target_os = "none")]
mod supply {
    use super::*;
    use crate::registers::live::views::INFO;
    use crate::{StaticType, class};
    use core::cell::Cell;

    macro_rules! spare_classes {
        ($($holder:ident $class:ident)*) => {
            $(
                #[expect(dead_code, reason = "it only names the table")]
                struct $holder;

                #[class($class, name = "Peripheral", base = BLOCK, data = INFO)]
                impl $holder {}
            )*
            static SPARE: [&StaticType; COUNT] = [$(&$class),*];
        };
    }

    const COUNT: usize = 8;
    spare_classes!(P0 C0 P1 C1 P2 C2 P3 C3 P4 C4 P5 C5 P6 C6 P7 C7);

    /// The id of the block that each class stands for, or 0 while it is free.
    #[derive(Native, Default)]
    struct Taken([Cell<u32>; COUNT]);

    pub fn of<'r>(rt: Rt<'r>, block: Member<'static>) -> Result<Value<'r>> {
        for (class, taken) in SPARE.iter().zip(&rt.state::<Taken>()?.0) {
            if taken.get() == 0 || taken.get() == block.id() {
                taken.set(block.id());
                return Ok(class.value());
            }
        }
        Ok(BLOCK.value())
    }

    /// The id of the block that a class stands for.
    pub fn block_of<'r>(rt: Rt<'r>, class: &Type<'r>) -> Option<u32> {
        let index = SPARE.iter().position(|spare| class.is(spare))?;
        Some(rt.existing_state::<Taken>()?.0.get(index)?.get())
    }
}
