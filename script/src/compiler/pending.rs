//! An instruction on its way through the compiler.

use crate::bytecode::{Instruction, Op};

/// An expression whose last instruction has not been emitted, so that its user can choose the result's register
/// or turn it into a store or a jump. A [`Op::Move`] stands for its operand and may need no code at all.
///
/// Field `a` is the *home*: the first temporary that the expression may occupy. The fields are packed into two
/// words, which travel in the processor's registers: that makes the parser's code and frames smaller.
#[derive(Clone, Copy)]
pub(super) struct Expression {
    /// From the low end: the operation, the flags and `a`.
    head: u32,
    operands: u32,
}

impl Expression {
    #[inline(always)]
    pub fn new(op: Op, a: u16, b: u16, c: u16) -> Self {
        Self::with_wide(op, a, usize::from(b) | usize::from(c) << 16)
    }

    #[inline(always)]
    pub fn with_wide(op: Op, a: u16, wide: usize) -> Self {
        Self { head: op as u32 | u32::from(a) << 16, operands: wide as u32 }
    }

    #[inline(always)]
    pub fn is(self, op: Op) -> bool {
        self.head as u8 == op as u8
    }

    #[inline(always)]
    pub fn flags(self) -> u8 {
        (self.head >> 8) as u8
    }

    #[inline(always)]
    pub fn a(self) -> u16 {
        (self.head >> 16) as u16
    }

    #[inline(always)]
    pub fn b(self) -> u16 {
        self.operands as u16
    }

    #[inline(always)]
    pub fn c(self) -> u16 {
        (self.operands >> 16) as u16
    }

    #[inline(always)]
    pub fn with_op(self, op: Op) -> Self {
        Self { head: self.head & !0xff | op as u32, ..self }
    }

    #[inline(always)]
    pub fn with_a(self, a: u16) -> Self {
        Self { head: self.head & 0xffff | u32::from(a) << 16, ..self }
    }

    #[inline(always)]
    pub fn with_c(self, c: u16) -> Self {
        Self { operands: self.operands & 0xffff | u32::from(c) << 16, ..self }
    }

    #[inline(always)]
    pub fn flagged(self, flags: u8) -> Self {
        Self { head: self.head | u32::from(flags) << 8, ..self }
    }

    #[inline(always)]
    pub fn unflagged(self) -> Self {
        Self { head: self.head & !0xff00, ..self }
    }

    pub fn instruction(self) -> Instruction {
        let op = Op::ALL.get(usize::from(self.head as u8)).copied().unwrap_or(Op::Move);
        Instruction { op, flags: self.flags(), a: self.a(), b: self.b(), c: self.c() }
    }
}
