//! Runs `a.b[k].c` over a ctypes object or a register block in one step, without the views in between.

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
    let Some(mut cursor) = Cursor::new(rt, read(registers, code, first.b)) else { return Ok(0) };
    let (mut step, mut global) = (first, None);
    let result = loop {
        let (continues, value) = (step.has(flag::CHAIN), || read(registers, code, step.a));
        let done = if step.op < Op::GetItem {
            let Some(site) = code.sites.get(usize::from(step.c)) else { return Ok(0) };
            match step.op {
                Op::GetAttr if continues => cursor.enter(rt, &site.cache, &site.name),
                Op::GetAttr => break cursor.get(rt, &site.cache, &site.name)?,
                _ => cursor.set(rt, &site.cache, &site.name, value())?,
            }
        } else {
            let number = global.take().map(Value::int);
            let index = number.as_ref().unwrap_or_else(|| read(registers, code, step.c));
            match step.op {
                Op::GetItem if continues => cursor.enter_item(rt, index),
                Op::GetItem => break cursor.get_item(rt, index)?,
                _ => cursor.set_item(rt, index, value())?,
            }
        };
        if !done {
            return Ok(0);
        } else if !continues {
            break Value::NONE;
        }
        let Some(mut next) = ahead.next() else { return Ok(0) };
        if next.op == Op::LoadGlobal {
            global =
                code.globals.get(next.wide()).and_then(|global| global.try_get(&code.module)?.as_isize());
            let (Some(_), Some(access)) = (global, ahead.next()) else { return Ok(0) };
            next = access;
        }
        // The object of an augmented assignment is not released, as it is needed again.
        if !next.op.is_access() || !next.has(flag::TEMP_B) {
            return Ok(0);
        }
        step = next;
    };
    drop(cursor);
    let Some(result) = result.into_option() else { return Ok(0) };
    release(registers, first);
    if matches!(step.op, Op::GetAttr | Op::GetItem) {
        write(registers, step.a, result);
    } else if step.has(flag::TEMP_A) {
        write(registers, step.a, Value::UNSET);
    }
    Ok(path.len() - ahead.len())
}
