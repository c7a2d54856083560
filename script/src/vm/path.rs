//! Runs `a.b[k].c` over a ctypes object or a register block in one step, without the views in between.

use core::slice::Iter;

use tintype_core::ctypes::{Cursor, Key};
use tintype_core::{Result, Value};

use super::registers::{compact, read, release, write};
use crate::bytecode::{Instruction, Op, flag};
use crate::code::Code;

/// Takes a warm path to an integer in RAM off `ahead`, and gives its last access and what that has read. With
/// `None`, it has had no effect.
#[inline(always)]
pub(super) fn walk<'a, 'c, 'r>(
    registers: &'c [Value<'r>],
    code: &'c Code<'r>,
    mut cursor: Cursor<'c, 'r>,
    ahead: &mut Iter<'a, Instruction>,
) -> Option<(&'a Instruction, Value<'r>)> {
    let mut step = ahead.next()?;
    while step.has(flag::CHAIN) {
        cursor = match step.op {
            Op::GetItem => cursor.try_enter_item(read(registers, code, step.c)),
            Op::GetAttr => cursor.try_enter(&code.sites.get(usize::from(step.c))?.cache),
            _ => None,
        }?;
        step = ahead.next()?;
        if !step.has(flag::TEMP_B) {
            return None;
        }
    }
    let cache = &code.sites.get(usize::from(step.c))?.cache;
    match step.op {
        Op::GetAttr => Some((step, cursor.try_get(cache)?)),
        Op::SetAttr if cursor.try_set(cache, read(registers, code, step.a)) => Some((step, Value::UNSET)),
        _ => None,
    }
}

/// Ends what [`walk`] has run. The value and the indices are plain integers, so they need no release.
#[inline(always)]
pub(super) fn finish<'r>(
    registers: &mut [Value<'r>],
    first: &Instruction,
    last: &Instruction,
    value: Value<'r>,
) {
    if first.has(flag::TEMP_B) {
        compact::write(registers, first.b, Value::UNSET);
    }
    if let Some(value) = value.into_option() {
        write(registers, last.a, value);
    }
}

/// Runs any path that starts before the instruction `next`, and gives the position after it. With 0, it has done
/// nothing, and the accesses must run one by one.
#[inline(never)]
pub(super) fn walk_slowly<'r>(registers: &mut [Value<'r>], code: &Code<'r>, next: usize) -> Result<usize> {
    let (rt, mut ahead) = (code.rt, code.from(next.wrapping_sub(1)));
    let Some(first) = ahead.next() else { return Ok(0) };
    let Some(mut cursor) = registers.get(usize::from(first.b)).and_then(Cursor::new) else { return Ok(0) };
    let (mut step, mut global) = (first, Value::UNSET);
    let result = loop {
        let (cache, key) = match code.sites.get(usize::from(step.c)) {
            Some(site) if step.op < Op::GetItem => (Some(&site.cache), Key::Name(&site.name)),
            _ => (
                None,
                Key::Index(if global.is_unset() { compact::read(registers, code, step.c) } else { &global }),
            ),
        };
        let stored =
            matches!(step.op, Op::SetAttr | Op::SetItem).then(|| compact::read(registers, code, step.a));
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
        compact::write(registers, step.a, result);
    } else if step.has(flag::TEMP_A) {
        compact::write(registers, step.a, Value::UNSET);
    }
    Ok(code.instructions.len() - ahead.len())
}

fn global_index(code: &Code<'_>, load: &Instruction) -> Option<isize> {
    code.globals.get(load.wide())?.try_get(&code.module)?.as_isize()
}
