//! One frame's view of its registers and constants.
//!
//! An index that is out of range reads as `UNSET` and drops what is written to it. That is how an absent operand
//! and an unwanted result are encoded, and it keeps panics out.

use core::hint::cold_path;

use tintype_core::Value;

use crate::bytecode::{CONSTANT, Instruction, flag};
use crate::code::Code;

/// The operand `index`.
#[inline(always)]
pub(super) fn read<'a, 'r>(registers: &'a [Value<'r>], code: &'a Code<'r>, index: u16) -> &'a Value<'r> {
    match registers.get(usize::from(index)) {
        Some(value) => value,
        None => code.constants.get(usize::from(index ^ CONSTANT)).unwrap_or_else(|| {
            cold_path();
            const { &Value::UNSET }
        }),
    }
}

/// The signed integer in an instruction's field.
#[inline(always)]
pub(super) fn small<'r>(field: u16) -> Value<'r> {
    Value::int((field as i16).into())
}

#[inline(always)]
pub(super) fn write<'r>(registers: &mut [Value<'r>], index: impl Into<usize>, value: Value<'r>) {
    match registers.get_mut(index.into()) {
        Some(register) => register.assign(value),
        None => {
            cold_path();
            drop(value)
        }
    }
}

#[inline(always)]
pub(super) fn take<'r>(registers: &mut [Value<'r>], index: impl Into<usize>) -> Value<'r> {
    match registers.get_mut(index.into()) {
        Some(register) => core::mem::replace(register, Value::UNSET),
        None => Value::UNSET,
    }
}

/// The operand `index` as a value of its own, which is moved out if it is a `temporary`.
#[inline(always)]
pub(super) fn own<'r>(
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    index: u16,
    temporary: bool,
) -> Value<'r> {
    if temporary { take(registers, index) } else { read(registers, code, index).duplicate() }
}

/// The `count` registers from `first` on.
#[inline(always)]
pub(super) fn span<'a, 'r>(
    registers: &'a mut [Value<'r>],
    first: impl Into<usize>,
    count: impl Into<usize>,
) -> &'a mut [Value<'r>] {
    let first = first.into();
    registers.get_mut(first..first.wrapping_add(count.into())).unwrap_or_default()
}

/// Gives up the references in `registers`, last first. Other values stay.
#[inline(always)]
pub(super) fn let_go(registers: &mut [Value<'_>]) {
    for register in registers.iter_mut().rev() {
        if register.is_counted() {
            register.assign(Value::UNSET);
        }
    }
}

/// Empties `registers`, last first.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline)]
pub(super) fn clear(registers: &mut [Value<'_>]) {
    for register in registers.iter_mut().rev() {
        register.assign(Value::UNSET);
    }
}

/// Empties the operands that are temporaries.
#[inline(always)]
pub(super) fn release(registers: &mut [Value<'_>], instruction: &Instruction) {
    if instruction.has(flag::TEMP_A | flag::TEMP_B | flag::TEMP_C) {
        release_temporaries(registers, instruction);
    }
}

#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline(always))]
fn release_temporaries(registers: &mut [Value<'_>], instruction: &Instruction) {
    if instruction.has(flag::TEMP_B) {
        take(registers, instruction.b).discard();
    }
    if instruction.has(flag::TEMP_C) {
        take(registers, instruction.c).discard();
    }
    if instruction.has(flag::TEMP_A) {
        take(registers, instruction.a).discard();
    }
}

/// Ends an instruction: releases its temporaries and stores its result.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn finish<'r>(registers: &mut [Value<'r>], instruction: &Instruction, result: Value<'r>) {
    release(registers, instruction);
    write(registers, instruction.a, result);
}

/// The same operations as calls, for code that is not worth its size in flash.
pub(super) mod compact {
    use super::{Code, Value};

    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    pub fn read<'a, 'r>(registers: &'a [Value<'r>], code: &'a Code<'r>, index: u16) -> &'a Value<'r> {
        super::read(registers, code, index)
    }

    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    pub fn write<'r>(registers: &mut [Value<'r>], index: u16, value: Value<'r>) {
        super::write(registers, index, value);
    }

    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    pub fn take<'r>(registers: &mut [Value<'r>], index: u16) -> Value<'r> {
        super::take(registers, index)
    }

    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    pub fn span<'a, 'r>(registers: &'a mut [Value<'r>], first: u16, count: u16) -> &'a mut [Value<'r>] {
        super::span(registers, first, count)
    }
}
