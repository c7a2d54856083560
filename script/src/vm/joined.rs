//! Runs of accesses to the attributes of one variable, which a host makes in a loop of their own.

use core::slice::Iter;

use tintype_core::Value;

use crate::bytecode::{Instruction, Op, flag};
use crate::code::Code;

/// Marks each such run.
pub(crate) fn mark(instructions: &mut [Instruction]) {
    let (mut length, mut later) = (0usize, None::<&Instruction>);
    for this in instructions.iter_mut().rev() {
        let joins = matches!(this.op, Op::GetAttr | Op::SetAttr)
            && this.a != this.b
            && !this.has(flag::TEMP_B | flag::CHAIN);
        match later {
            Some(next) if joins && next.b == this.b => {
                length += 1;
                // Fewer than three accesses do not repay the start of a loop.
                this.flags |= flag::JOINED | if length > 2 { flag::LEADS } else { 0 };
            }
            _ => length = 0,
        }
        later = if joins { Some(&*this) } else { None };
    }
}

/// Runs the accesses that follow the first instruction and are joined to it, for as long as their caches serve
/// them, and gives the instructions that are left.
#[inline(never)]
pub(super) fn run<'a, 'r>(
    registers: &mut [Value<'r>],
    code: &Code<'r>,
    mut ahead: Iter<'a, Instruction>,
) -> Iter<'a, Instruction> {
    let Some(object) = ahead.next().and_then(|first| registers.get(usize::from(first.b))) else {
        return ahead;
    };
    let (object, sites) = (object.duplicate(), &*code.sites);
    while object.is_counted()
        && let [this, ..] = ahead.as_slice()
        && let Some(site) = sites.get(usize::from(this.c))
        && let Some(register) = registers.get_mut(usize::from(this.a))
    {
        if this.op == Op::GetAttr {
            let Some(value) = site.cache.try_load(&object) else { break };
            register.assign(value);
        } else if !site.cache.try_store(&object, register) {
            break;
        } else if register.is_counted() && this.has(flag::TEMP_A) {
            register.assign(Value::UNSET);
        }
        ahead.next();
        if !this.has(flag::JOINED) {
            break;
        }
    }
    ahead
}
