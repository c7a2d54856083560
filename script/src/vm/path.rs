//! Runs `a.b[k].c` over a ctypes object or a register block in one step, without the views in between.

use core::mem::ManuallyDrop;

use tintype_core::ctypes::Cursor;
use tintype_core::{Result, Rt, Value};

use super::registers::{read, release, write};
use crate::bytecode::{Instruction, Op, flag};
use crate::code::Code;

/// Runs the accesses at the start of `path`, and returns how many instructions that took. With 0, it has done
/// nothing, and they must run one by one.
#[inline(never)]
pub(super) fn walk<'r>(
    rt: Rt<'r>,
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    path: &[Instruction],
) -> Result<usize> {
    let mut ahead = path.iter();
    let Some(first) = ahead.next() else { return Ok(0) };
    let Some(mut cursor) = Cursor::new(read(registers, code, first.b)) else { return Ok(0) };
    // A global index is a plain integer, which needs no drop.
    let (mut step, mut global) = (first, ManuallyDrop::new(Value::UNSET));
    let result = loop {
        let (continues, stored) = (step.has(flag::CHAIN), step.a);
        let entered = if step.op < Op::GetItem {
            let Some(site) = code.sites.get(usize::from(step.c)) else { return Ok(0) };
            match step.op {
                Op::GetAttr if continues => cursor.enter(rt, &site.cache, &site.name),
                Op::GetAttr => break cursor.get(rt, &site.cache, &site.name)?,
                _ if cursor.set(rt, &site.cache, &site.name, read(registers, code, stored))? => {
                    break Value::NONE;
                }
                _ => None,
            }
        } else {
            let index = if global.is_unset() { read(registers, code, step.c) } else { &global };
            match step.op {
                Op::GetItem if continues => cursor.enter_item(rt, index),
                Op::GetItem => break cursor.get_item(rt, index)?,
                _ if cursor.set_item(rt, index, read(registers, code, stored))? => break Value::NONE,
                _ => None,
            }
        };
        let (Some(entered), Some(next)) = (entered, ahead.next()) else { return Ok(0) };
        (cursor, step, global) = (entered, next, ManuallyDrop::new(Value::UNSET));
        if step.op == Op::LoadGlobal {
            let (Some(index), Some(access)) = (global_index(code, step), ahead.next()) else { return Ok(0) };
            (step, global) = (access, ManuallyDrop::new(Value::int(index)));
        }
        // The object of an augmented assignment is not released, as it is needed again.
        if !step.op.is_access() || !step.has(flag::TEMP_B) {
            return Ok(0);
        }
    };
    let Some(result) = result.into_option() else { return Ok(0) };
    release(registers, first);
    if matches!(step.op, Op::GetAttr | Op::GetItem) {
        write(registers, step.a, result);
    } else if step.has(flag::TEMP_A) {
        write(registers, step.a, Value::UNSET);
    }
    Ok(path.len() - ahead.len())
}

#[inline(never)]
fn global_index(code: &Code<'_>, load: &Instruction) -> Option<isize> {
    code.globals.get(load.wide())?.try_get(&code.module)?.as_isize()
}
