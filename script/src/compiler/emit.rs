//! Appends instructions, allocates registers, and fills a function's tables.

use tintype_core::Value;

use super::Compiler;
use super::names::NameId;
use super::pending::Expression;
use crate::HOST;
use crate::bytecode::{CONSTANT, Handler, Index, Instruction, LineStart, NOTHING, Op, flag};
use crate::code::{Code, Global, Site};

/// Jumps that wait for their target: the position after the latest, which links to the one before. 0 is empty.
pub(super) type Jumps = usize;

/// About how much the code outside functions needs.
#[derive(Default)]
pub(super) struct Counts {
    pub instructions: usize,
    pub sites: usize,
    pub globals: usize,
}

/// The function being compiled.
#[repr(C)]
pub(super) struct Unit<'r> {
    /// The first free register.
    pub top: u16,
    /// The latest jump target. Instructions on either side of it cannot be merged.
    pub label: usize,
    /// Whether the code being compiled can run more than once.
    pub repeats: bool,
    pub code: Code<'r>,
}

impl<'r> Unit<'r> {
    pub fn new(code: Code<'r>) -> Self {
        Self { code, top: 0, label: 0, repeats: false }
    }
}

impl<'r> Compiler<'_, 'r> {
    pub(super) fn emit(&mut self, instruction: Expression) {
        if !self.emitting {
            self.counts.instructions += usize::from(!self.scope.in_function);
            return;
        }
        let instruction = instruction.instruction();
        let start = self.index(self.unit.code.instructions.len());
        let (code, line) = (&mut self.unit.code, self.line as Index);
        if let Some(last) = code.instructions.last_mut()
            && start as usize > self.unit.label
            && (last.op, last.flags, instruction.op, instruction.flags) == (Op::Move, 0, Op::Move, 0)
            && last.a.wrapping_add(1) == instruction.a
        {
            (last.op, last.c) = (Op::MovePair, instruction.b);
            return;
        }
        let mut result = code.instructions.push(self.rt, instruction);
        if result.is_ok() && code.lines.last().is_none_or(|last| last.line != line) {
            result = code.lines.push(self.rt, LineStart { start, line });
        }
        self.check(result);
    }

    pub(super) fn emit_op(&mut self, op: Op, a: u16, b: u16, c: u16) {
        self.emit(Expression::new(op, a, b, c));
    }

    /// The instructions since the last jump target.
    pub(super) fn straight_code(&mut self) -> &mut [Instruction] {
        self.unit.code.instructions.get_mut(self.unit.label..).unwrap_or_default()
    }

    /// Takes back the instructions from `position` on.
    pub(super) fn rewind(&mut self, position: usize) {
        let code = &mut self.unit.code;
        code.instructions.truncate(position);
        while code.lines.last().is_some_and(|last| last.start as usize >= position) {
            code.lines.pop();
        }
    }

    /// Takes `count` registers, and returns the first.
    pub(super) fn reserve(&mut self, count: u16) -> u16 {
        let first = self.unit.top;
        if count >= CONSTANT - 16 - first {
            self.too_large();
        } else {
            self.unit.top += count;
            self.unit.code.registers = self.unit.code.registers.max(self.unit.top);
        }
        first
    }

    /// Empties and frees the registers from `first` on.
    pub(super) fn release(&mut self, first: u16) {
        if first < self.unit.top {
            self.emit_op(Op::Clear, first, self.unit.top, 0);
        }
        self.unit.top = first;
    }

    /// An operation that has no operands in temporaries.
    pub(super) fn operation(&self, op: Op, b: u16, c: u16) -> Expression {
        Expression::new(op, self.unit.top, b, c)
    }

    /// A register or constant that keeps its value when it is used.
    pub(super) fn borrowed(&self, operand: u16) -> Expression {
        self.operation(Op::Move, operand, 0)
    }

    /// The value in the last register in use.
    pub(super) fn temporary(register: u16) -> Expression {
        Expression::new(Op::Move, register, register, 0).flagged(flag::TEMP_B)
    }

    /// Emits an expression with its result in `register`, and frees its temporaries.
    pub(super) fn put(&mut self, expression: Expression, register: u16) {
        if !expression.is(Op::Move) || expression.b() != register {
            self.emit(expression.with_a(register));
        }
        self.unit.top = expression.a();
    }

    /// Emits an expression with its result in its home, which stays in use.
    pub(super) fn push(&mut self, expression: Expression) -> u16 {
        self.put(expression, expression.a());
        self.reserve(1)
    }

    /// Emits what is needed for an expression to be an operand.
    pub(super) fn operand(&mut self, expression: Expression) -> Expression {
        if expression.is(Op::Move) { expression } else { Self::temporary(self.push(expression)) }
    }

    /// Like [`Compiler::operand`], but not a constant.
    pub(super) fn in_register(&mut self, expression: Expression) -> Expression {
        if expression.is(Op::Move) && expression.b() < CONSTANT {
            expression
        } else {
            Self::temporary(self.push(expression))
        }
    }

    pub(super) fn unary(&mut self, op: Op, b: Expression) -> Expression {
        self.operand(b).with_op(op).with_c(NOTHING)
    }

    /// `b` must already be an operand, as it is evaluated before `c`.
    pub(super) fn binary(&mut self, op: Op, b: Expression, c: Expression) -> Expression {
        let c = self.operand(c);
        b.with_op(op).with_c(c.b()).flagged(c.flags() << 1)
    }

    /// Emits an operation that has no result.
    pub(super) fn effect(&mut self, operation: Expression) {
        self.put(operation, NOTHING);
    }

    /// Emits an operation whose field `a` is the operand `value`.
    pub(super) fn emit_store(&mut self, operation: Expression, value: Expression) {
        self.emit(operation.with_a(value.b()).flagged(value.flags() << 2));
        self.unit.top = value.a().min(operation.a());
    }

    pub(super) fn emit_return(&mut self, value: Expression) {
        let instruction = self.unary(Op::Return, value);
        self.effect(instruction.with_c(self.unit.top));
    }

    fn constant_at(&self, index: usize) -> Expression {
        if index < usize::from(CONSTANT - 1) {
            self.borrowed(CONSTANT + index as u16)
        } else {
            Expression::with_wide(Op::LoadConstant, self.unit.top, index)
        }
    }

    pub(super) fn add_constant(&mut self, value: Value<'r>) -> usize {
        let index = self.unit.code.constants.len();
        if index == usize::from(NOTHING - CONSTANT) && !value.is_unset() && self.emitting {
            // The absent operand names this entry.
            self.add_constant(Value::UNSET);
            return self.add_constant(value);
        } else if self.emitting {
            let result = self.unit.code.constants.push(self.rt, value);
            self.check(result);
        }
        index
    }

    pub(super) fn constant(&mut self, value: Value<'r>) -> Expression {
        let mut recent = self.unit.code.constants.iter().enumerate().rev().take(32);
        let found = recent.find(|(_, known)| known.is(&value)).map(|(index, _)| index);
        let index = found.unwrap_or_else(|| self.add_constant(value));
        self.constant_at(index)
    }

    /// The value of a constant operand.
    pub(super) fn constant_value(&self, operand: u16) -> Option<&Value<'r>> {
        self.unit.code.constants.get(usize::from(operand.checked_sub(CONSTANT)?))
    }

    pub(super) fn name_constant(&mut self, id: NameId) -> Expression {
        let Some(name) = self.names.get(id) else { return self.borrowed(NOTHING) };
        let (mut index, constants) = (name.constant as usize, &self.unit.code.constants);
        if !constants.get(index).is_some_and(|known| known.is(&name.string)) {
            name.constant = constants.len() as Index;
            let string = name.string.clone();
            index = self.add_constant(string);
        }
        self.constant_at(index)
    }

    /// The function's one entry for a global.
    pub(super) fn global(&mut self, id: NameId) -> usize {
        let Some(name) = self.names.get(id) else { return 0 };
        if !self.emitting {
            self.counts.globals +=
                usize::from(!self.scope.in_function && core::mem::replace(&mut name.global, 1) == 0);
            return 0;
        }
        let (mut index, globals) = (name.global as usize, &mut self.unit.code.globals);
        // An inner function may have changed the hint. A host has the memory for a second entry instead.
        let is_known = |known: &Global<'r>| known.name.is(&name.string);
        if !HOST {
            index = globals.iter().position(is_known).unwrap_or(usize::MAX);
        }
        if !globals.get(index).is_some_and(is_known) {
            index = globals.len();
            name.global = index as Index;
            let result = globals.push(self.rt, Global::new(name.to_obj(self.rt)));
            self.check(result);
        }
        index
    }

    /// A site for an attribute access. Code that runs once shares a site for each name, to save memory.
    pub(super) fn site(&mut self, id: NameId) -> u16 {
        let Some(name) = self.names.get(id) else { return 0 };
        if !self.emitting {
            self.counts.sites += usize::from(
                !self.scope.in_function && (self.unit.repeats || core::mem::replace(&mut name.site, 1) == 0),
            );
            return 0;
        }
        let sites = &mut self.unit.code.sites;
        let shared = !self.unit.repeats || sites.len() >= usize::from(CONSTANT);
        let is_known = |known: &Site<'r>| known.name.is(&name.string);
        if !HOST {
            name.site = sites.iter().position(is_known).unwrap_or(0) as u16;
        }
        if shared && sites.get(usize::from(name.site)).is_some_and(is_known) {
            return name.site;
        }
        let index = sites.len();
        name.site = index as u16;
        let result = sites.push(self.rt, Site::new(name.to_obj(self.rt)));
        self.check(result);
        self.narrow(index)
    }

    pub(super) fn narrow(&mut self, index: usize) -> u16 {
        if index >= usize::from(NOTHING) {
            self.too_large();
        }
        index as u16
    }

    /// Makes this point a jump target.
    pub(super) fn label(&mut self) -> usize {
        self.unit.label = self.unit.code.instructions.len();
        self.unit.label
    }

    /// Emits a jump of any kind, and adds it to `jumps`.
    pub(super) fn emit_jump(&mut self, op: Op, a: u16, flags: u8, jumps: Jumps) -> Jumps {
        self.emit(Expression::with_wide(op, a, jumps).flagged(flags));
        self.label()
    }

    pub(super) fn jump(&mut self, jumps: Jumps) -> Jumps {
        self.emit_jump(Op::Jump, 0, 0, jumps)
    }

    pub(super) fn patch(&mut self, mut jumps: Jumps, target: usize) {
        while self.emitting
            && let Some(jump) = self.unit.code.instructions.get_mut(jumps.wrapping_sub(1))
        {
            jump.flags |= if target < jumps { flag::BACKWARD } else { 0 };
            jumps = jump.wide();
            (jump.b, jump.c) = (target as u16, (target >> 16) as u16);
        }
    }

    /// Makes `jumps` come here.
    pub(super) fn land(&mut self, jumps: Jumps) {
        let here = self.label();
        self.patch(jumps, here);
    }

    pub(super) fn add_handler(&mut self, start: usize, end: usize, target: usize, register: u16) {
        if self.emitting {
            let handler =
                Handler { start: start as Index, end: end as Index, target: target as Index, register };
            let result = self.unit.code.handlers.push(self.rt, handler);
            self.check(result);
        }
    }
}
