//! Runs `a.b[k].c` over a ctypes object or a register block in one step, without the views in between.

use tintype_core::ctypes::{Cursor, Key};
use tintype_core::{Result, Rt, Value};

use super::registers::{read, release, write};
use crate::bytecode::{Instruction, Op, flag};
use crate::code::Code;

/// Runs the accesses at the start of `path`, and returns how many instructions that took. With 0, it has done
/// nothing, and they must run one by one.
///
/// This loop serves warm paths to an integer in RAM. It makes no calls, so the cursor stays in registers.
#[inline(never)]
pub(super) fn walk<'r>(
    rt: Rt<'r>,
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    path: &[Instruction],
) -> Result<usize> {
    'declined: {
        let [first, ..] = path else { break 'declined };
        let Some(mut cursor) = Cursor::new(read(registers, code, first.b)) else { break 'declined };
        let (mut step, mut taken) = (first, 1);
        while step.has(flag::CHAIN) {
            let entered = match step.op {
                Op::GetAttr if let Some(site) = code.sites.get(step.c as usize) => {
                    cursor.try_enter(&site.cache)
                }
                Op::GetItem => cursor.try_enter_item(read(registers, code, step.c)),
                _ => None,
            };
            match (entered, path.get(taken)) {
                (Some(entered), Some(next)) if next.has(flag::TEMP_B) => {
                    (cursor, step, taken) = (entered, next, taken + 1)
                }
                _ => break 'declined,
            }
        }
        let Some(site) = code.sites.get(step.c as usize) else { break 'declined };
        if step.op == Op::GetAttr
            && let Some(value) = cursor.try_get(&site.cache)
        {
            release(registers, first);
            write(registers, step.a, value);
            return Ok(taken);
        } else if step.op == Op::SetAttr && cursor.try_set(&site.cache, read(registers, code, step.a)) {
            // The value is a plain integer, so it needs no release.
            release(registers, first);
            return Ok(taken);
        }
    }
    walk_slowly(rt, registers, code, path)
}

#[inline(never)]
fn walk_slowly<'r>(
    rt: Rt<'r>,
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    path: &[Instruction],
) -> Result<usize> {
    let mut ahead = path.iter();
    let Some(first) = ahead.next() else { return Ok(0) };
    let Some(mut cursor) = Cursor::new(read(registers, code, first.b)) else { return Ok(0) };
    let (mut step, mut global) = (first, Value::UNSET);
    let result = loop {
        let (cache, key) = match code.sites.get(usize::from(step.c)) {
            Some(site) if step.op < Op::GetItem => (Some(&site.cache), Key::Name(&site.name)),
            _ => (None, Key::Index(if global.is_unset() { read(registers, code, step.c) } else { &global })),
        };
        let stored = matches!(step.op, Op::SetAttr | Op::SetItem).then(|| read(registers, code, step.a));
        if stored.is_some() || !step.has(flag::CHAIN) {
            break cursor.finish(rt, cache, key, stored)?;
        }
        let (Some(entered), Some(next)) = (cursor.enter(rt, cache, key), ahead.next()) else { return Ok(0) };
        (cursor, step, global) = (entered, next, Value::UNSET);
        if step.op == Op::LoadGlobal {
            let (Some(index), Some(access)) = (global_index(code, step), ahead.next()) else { return Ok(0) };
            (step, global) = (access, Value::int(index));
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

fn global_index(code: &Code<'_>, load: &Instruction) -> Option<isize> {
    code.globals.get(load.wide())?.try_get(&code.module)?.as_isize()
}
