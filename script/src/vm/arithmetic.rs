//! Operators and comparisons, with short cuts for numbers that need no heap.

use tintype_core::values::{float, int, plain_order};
use tintype_core::{BigInt, Exc, Result, Rt, Slot, Value, raise};

use super::HOST;
use super::registers::{compact, finish, read, release};
use crate::bytecode::{Instruction, flag, relation};
use crate::code::Code;

/// The binary operators, in the order of their tokens.
const OPERATORS: [Slot; 13] = [
    Slot::Add,
    Slot::Sub,
    Slot::Mul,
    Slot::MatMul,
    Slot::TrueDiv,
    Slot::FloorDiv,
    Slot::Mod,
    Slot::Pow,
    Slot::LShift,
    Slot::RShift,
    Slot::And,
    Slot::Xor,
    Slot::Or,
];

#[inline(always)]
fn operator(flags: u8) -> Slot {
    OPERATORS.get(usize::from(flags & 0xf)).copied().unwrap_or(Slot::Add)
}

/// Two operands of which one is a float, and the other a float or a small integer that is exact as one.
#[inline(always)]
fn floats(left: &Value<'_>, right: &Value<'_>) -> Option<(f64, f64)> {
    let exact = |value: &Value| value.as_isize().and_then(|number| i32::try_from(number).ok()).map(f64::from);
    match (left.as_exact_float(), right.as_exact_float()) {
        _ if size_of::<usize>() < 8 => None,
        (Some(left), Some(right)) => Some((left, right)),
        (Some(left), None) => Some((left, exact(right)?)),
        (None, right) => Some((exact(left)?, right?)),
    }
}

/// A float, where that needs no heap.
#[inline(always)]
fn float<'r>(_number: f64) -> Option<Value<'r>> {
    #[cfg(target_pointer_width = "64")]
    return Some(Value::float(_number));
    #[cfg(not(target_pointer_width = "64"))]
    None
}

#[inline(always)]
pub(super) fn add<'r>(left: &Value<'r>, right: &Value<'r>) -> Option<Value<'r>> {
    match (left.as_isize(), right.as_isize()) {
        (Some(left), Some(right)) => left.checked_add(right).map(Value::int),
        _ => floats(left, right).and_then(|(left, right)| float(left + right)),
    }
}

#[inline(always)]
pub(super) fn subtract<'r>(left: &Value<'r>, right: &Value<'r>) -> Option<Value<'r>> {
    match (left.as_isize(), right.as_isize()) {
        (Some(left), Some(right)) => left.checked_sub(right).map(Value::int),
        _ => floats(left, right).and_then(|(left, right)| float(left - right)),
    }
}

/// The result of an operator, if neither it nor the operands need the heap and nothing is raised.
#[cfg_attr(not(target_os = "none"), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
pub(super) fn small_binary<'r>(flags: u8, left: &Value<'r>, right: &Value<'r>) -> Option<Value<'r>> {
    let slot = operator(flags);
    let (Some(left), Some(right)) = (left.as_isize(), right.as_isize()) else {
        let (left, right) = floats(left, right)?;
        return match slot {
            Slot::Mul => float(left * right),
            Slot::TrueDiv if right != 0.0 => float(left / right),
            _ => None,
        };
    };
    if let (true, Slot::TrueDiv, Ok(left), Ok(right @ (..=-1 | 1..))) =
        (HOST, slot, i32::try_from(left), i32::try_from(right))
    {
        return float(f64::from(left) / f64::from(right));
    }
    let can_shift = (right as usize) < isize::BITS as usize;
    Some(Value::int(match slot {
        Slot::Sub => left.checked_sub(right)?,
        Slot::Mul if HOST => left.checked_mul(right)?,
        Slot::FloorDiv if HOST && right > 0 => left.div_euclid(right),
        Slot::Mod if HOST && right > 0 => left.rem_euclid(right),
        Slot::LShift if can_shift && left << right >> right == left => left << right,
        Slot::RShift if can_shift => left >> right,
        Slot::And => left & right,
        Slot::Xor => left ^ right,
        Slot::Or => left | right,
        _ => return None,
    }))
}

fn is_int(value: &Value<'_>) -> bool {
    value.as_parts().is_some() || value.downcast_exact::<BigInt>().is_some()
}

pub(crate) fn binary<'r>(rt: Rt<'r>, flags: u8, left: &Value<'r>, right: &Value<'r>) -> Result<Value<'r>> {
    let slot = operator(flags);
    if is_int(left) && is_int(right) && slot != Slot::MatMul {
        return int::binary(rt, slot, left, right);
    }
    let is_number = |value: &Value<'r>| value.as_exact_float().is_some() || is_int(value);
    if HOST && slot <= Slot::DivMod && is_number(left) && is_number(right) {
        return float::binary(rt, slot, left, right);
    }
    let slot = slot.in_place().filter(|_| flags & flag::IN_PLACE != 0).unwrap_or(slot);
    if HOST && left.class().is_heap() {
        of_script_class(rt, slot, left, right)
    } else {
        rt.binary(slot, left, right)
    }
}

/// [`Rt::binary`] or [`Rt::compare`], which are alike, with a direct call of the method that is asked first.
#[inline(never)]
fn of_script_class<'r>(rt: Rt<'r>, slot: Slot, left: &Value<'r>, right: &Value<'r>) -> Result<Value<'r>> {
    let class = left.class();
    if (class == right.class() || !right.class().is_heap())
        && let Some(method) = class.lookup(rt, slot.name())
    {
        let result = super::call::invoke(rt, &method, [left, right])?;
        return if result.is_not_implemented() { rt.ask_further(slot, left, right) } else { Ok(result) };
    }
    rt.binary(slot, left, right)
}

pub(crate) fn unary<'r>(rt: Rt<'r>, flags: u8, operand: &Value<'r>) -> Result<Value<'r>> {
    let slot = match flags & flag::VARIANT {
        0 => Slot::Pos,
        1 => Slot::Neg,
        _ => Slot::Invert,
    };
    rt.unary(slot, operand)
}

#[inline(always)]
pub(super) fn small_unary<'r>(flags: u8, operand: &Value<'r>) -> Option<Value<'r>> {
    let operand = operand.as_isize()?;
    Some(Value::int(match flags & flag::VARIANT {
        0 => operand,
        1 => operand.checked_neg()?,
        _ => !operand,
    }))
}

/// Whether an ordering holds between two numbers that need no heap.
#[inline(always)]
pub(super) fn small_test<'r>(flags: u8, left: &Value<'r>, right: &Value<'r>) -> Option<bool> {
    if flags & relation::IS != 0 {
        return None;
    }
    let order = match (left.as_isize(), right.as_isize()) {
        (Some(left), Some(right)) => left.cmp(&right),
        _ => floats(left, right).and_then(|(left, right)| left.partial_cmp(&right))?,
    };
    Some(flags >> (order as i32 + 1) & 1 != 0)
}

/// The outcome of `is` or `is not`, or of `except` with the exception's very class.
#[inline(always)]
pub(super) fn identity_test<'r>(flags: u8, left: &Value<'r>, right: &Value<'r>) -> Option<bool> {
    match flags & relation::MASK & !relation::NEGATED {
        relation::IS => Some(left.is(right) != (flags & relation::NEGATED != 0)),
        relation::CAUGHT_BY => (right.as_type() == Some(left.class())).then_some(true),
        _ => None,
    }
}

/// Runs an [`Op::Compare`](crate::bytecode::Op::Compare).
#[inline(never)]
pub(super) fn store_comparison<'r>(
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    this: &Instruction,
) -> Result<()> {
    let outcome = compare(code.rt, this.flags, read(registers, code, this.b), read(registers, code, this.c))?;
    finish(registers, this, outcome);
    Ok(())
}

/// Whether the relation of an [`Op::Test`](crate::bytecode::Op::Test) holds. It releases the operands.
#[inline(never)]
pub(super) fn test<'r>(registers: &mut [Value<'r>], code: &Code<'r>, test: &Instruction) -> Result<bool> {
    let rt = code.rt;
    let outcome = compare(
        rt,
        test.flags,
        compact::read(registers, code, test.b),
        compact::read(registers, code, test.c),
    )?;
    release(registers, test);
    outcome.as_bool().map_or_else(|| rt.truth(&outcome), Ok)
}

#[cfg_attr(not(target_os = "none"), inline(always))]
pub(super) fn compare<'r>(rt: Rt<'r>, flags: u8, left: &Value<'r>, right: &Value<'r>) -> Result<Value<'r>> {
    const ORDERINGS: [Slot; 7] = [Slot::Eq, Slot::Lt, Slot::Eq, Slot::Le, Slot::Gt, Slot::Ne, Slot::Ge];
    let kind = flags & relation::MASK;
    let holds = match ORDERINGS.get(usize::from(kind)) {
        Some(&slot) => {
            if HOST {
                if left.class().is_heap() {
                    return of_script_class(rt, slot, left, right);
                } else if let (Slot::Eq | Slot::Ne, Some(left), Some(right)) =
                    (slot, left.as_exact_str(), right.as_exact_str())
                {
                    return Ok(Value::bool((left == right) == (slot == Slot::Eq)));
                } else if let Some(order) = plain_order(left, right) {
                    return Ok(Value::bool(slot.accepts(order)));
                } else if is_int(left) && is_int(right) {
                    return int::binary(rt, slot, left, right);
                }
            }
            return rt.compare(slot, left, right);
        }
        None if kind < relation::IN => left.is(right),
        None if kind < relation::CAUGHT_BY => tintype_core::values::contains(rt, right, left)?,
        None => is_caught(rt, left, right)?,
    };
    Ok(Value::bool(holds != (kind & relation::NEGATED != 0)))
}

fn is_caught<'r>(rt: Rt<'r>, exception: &Value<'r>, classes: &Value<'r>) -> Result<bool> {
    let mut caught = false;
    for class in classes.as_tuple().unwrap_or(core::slice::from_ref(classes)) {
        match class.as_type() {
            Some(class) if class.is_subclass(Exc::BaseException.class().get()) => {
                caught |= exception.class().is_subclass(class)
            }
            _ => {
                return Err(raise!(
                    rt,
                    TypeError,
                    "catching classes that do not inherit from BaseException is not allowed"
                ));
            }
        }
    }
    Ok(caught)
}
