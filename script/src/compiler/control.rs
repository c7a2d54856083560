//! Branches, loops, and the statements that jump out of blocks.

use tintype_core::Value;

use super::Compiler;
use super::emit::Jumps;
use super::names::NameId;
use super::pending::Expression;
use super::statement::Indent;
use crate::bytecode::{Instruction, NOTHING, Op};
use crate::lexer::{Lexer, Token};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Enclosure {
    Function,
    Class,
    While,
    For,
    /// Code that a `finally` block or an `__exit__` must follow.
    Guarded,
    /// A `finally` block.
    Finally,
    /// The `except` clauses of a statement.
    Handling,
    /// The body of an `except` clause that binds a name.
    Bound(NameId),
}

/// A construct that `break`, `continue` and `return` have to know about.
#[derive(Clone, Copy)]
pub(super) struct Block {
    kind: Enclosure,
    pub register: u16,
    /// The register that gets a `for` loop's items.
    item: u16,
    repeated: bool,
    /// A loop's `break`s, or the calls of a `finally` block.
    pub exits: Jumps,
    continues: Jumps,
    pub start: usize,
    line: u32,
    assigned: usize,
}

/// A `for` clause whose iterable has been compiled.
pub(super) struct LoopHeader {
    register: u16,
    targets: Lexer,
}

impl Compiler<'_, '_> {
    pub(super) fn open(&mut self, kind: Enclosure, register: u16) {
        let (start, assigned, repeated, line) =
            (self.label(), self.trail.len(), self.unit.repeats, self.line);
        let block =
            Block { kind, register, item: 0, repeated, exits: 0, continues: 0, start, line, assigned };
        self.unit.repeats |= matches!(kind, Enclosure::Function | Enclosure::While | Enclosure::For);
        let result = self.blocks.push(self.rt, block);
        self.check(result);
    }

    pub(super) fn close(&mut self) -> Block {
        let Some(block) = self.blocks.pop() else {
            // Opening it failed.
            let kind = Enclosure::Class;
            return Block {
                kind,
                register: 0,
                item: 0,
                repeated: false,
                exits: 0,
                continues: 0,
                start: 0,
                line: 0,
                assigned: 0,
            };
        };
        self.forget(block.assigned);
        self.unit.repeats = block.repeated;
        block
    }

    pub(super) fn continues(&self) -> Jumps {
        self.blocks.last().map_or(0, |block| block.continues)
    }

    pub(super) fn set_continues(&mut self, jumps: Jumps) {
        if let Some(block) = self.blocks.last_mut() {
            block.continues = jumps;
        }
    }

    #[inline(never)]
    pub(super) fn if_statement(&mut self, indent: Indent) {
        self.advance();
        let mut done = 0;
        loop {
            let otherwise = self.condition(false, 0);
            self.suite(indent);
            if matches!(self.token(), Token::Elif | Token::Else) {
                done = self.jump(done);
            }
            self.land(otherwise);
            if !self.clause(Token::Elif, indent) {
                return self.else_clause(indent, done);
            }
        }
    }

    /// Compiles the `else` clause if there is one, and lands the jumps that skip it.
    pub(super) fn else_clause(&mut self, indent: Indent, past: Jumps) {
        if self.clause(Token::Else, indent) {
            self.suite(indent);
        }
        self.land(past);
    }

    /// The test comes after the body, so that each turn takes one jump.
    #[inline(never)]
    pub(super) fn while_statement(&mut self, indent: Indent) {
        self.advance();
        let test = self.lexer;
        self.skip_expression();
        let entry = self.jump(0);
        self.open(Enclosure::While, 0);
        self.set_continues(entry);
        self.suite(indent);
        let continues = self.continues();
        self.land(continues);
        let end = self.detour(&test);
        let again = self.condition(true, 0);
        self.expect(Token::Colon);
        self.seek(&end);
        let block = self.close();
        self.patch(again, block.start);
        self.else_clause(indent, block.exits);
    }

    #[inline(never)]
    pub(super) fn for_statement(&mut self, indent: Indent) {
        let header = self.loop_header(Self::expression_list);
        self.start_loop(&header);
        self.suite(indent);
        let breaks = self.end_loop();
        self.unit.top = header.register;
        self.else_clause(indent, breaks);
    }

    /// Compiles the iterable of `for targets in iterable`.
    pub(super) fn loop_header(&mut self, iterable: fn(&mut Self) -> Expression) -> LoopHeader {
        self.advance();
        let targets = self.lexer;
        self.skip(Token::For, Token::In);
        self.expect(Token::In);
        let iterable = iterable(self);
        let start = self.unary(Op::ForPrepare, iterable);
        self.put(start, start.a());
        LoopHeader { register: self.reserve(3), targets }
    }

    pub(super) fn start_loop(&mut self, header: &LoopHeader) {
        let entry = self.jump(0);
        self.open(Enclosure::For, header.register);
        let (body, end) = (self.label(), self.detour(&header.targets));
        let mut item = self.reserve(1);
        self.targets(Some(Self::temporary(item)), Token::In);
        self.expect(Token::In);
        self.seek(&end);
        // A local variable gets each item directly.
        if let Some(&[Instruction { op: Op::Move, a, .. }]) = self.unit.code.instructions.get(body..) {
            self.rewind(body);
            item = a;
        }
        if let Some(block) = self.blocks.last_mut() {
            (block.item, block.continues) = (item, entry);
        }
    }

    /// Returns the loop's `break`s.
    pub(super) fn end_loop(&mut self) -> Jumps {
        let block = self.close();
        self.land(block.continues);
        self.line = block.line;
        self.emit_op(Op::ForNext, block.item, block.register, 0);
        self.emit(Expression::with_wide(Op::Jump, 0, block.start));
        block.exits
    }

    /// Emits what leaves the block at `depth` early. A `value` to return is kept safe.
    fn unwind(&mut self, depth: usize, value: &mut Option<Expression>) {
        let Some(&Block { kind, register, exits, .. }) = self.blocks.get(depth) else { return };
        match kind {
            Enclosure::For => self.emit_op(Op::Clear, register, register + 1, 0),
            Enclosure::Bound(name) => self.unbind(name),
            Enclosure::Handling => self.emit_op(Op::Leave, register, NOTHING, NOTHING),
            Enclosure::Finally => {
                self.emit_op(Op::Leave, register + 1, NOTHING, NOTHING);
                self.emit_op(Op::Clear, register, register + 1, 0);
            }
            Enclosure::Guarded => {
                if let Some(value) = value {
                    self.emit(value.with_a(register));
                    *value = Self::temporary(register).with_a(value.a());
                }
                let exits = self.emit_jump(Op::CallFinally, register + 1, 0, exits);
                if let Some(block) = self.blocks.get_mut(depth) {
                    block.exits = exits;
                }
            }
            _ => {}
        }
    }

    /// The depth of the innermost function or class, or also loop.
    fn innermost_block(&self, or_loop: bool) -> Option<(usize, Enclosure)> {
        self.blocks.iter().map(|block| block.kind).enumerate().rfind(|(_, kind)| match kind {
            Enclosure::Function | Enclosure::Class => true,
            Enclosure::While | Enclosure::For => or_loop,
            _ => false,
        })
    }

    /// `break` or `continue`.
    pub(super) fn leave_loop(&mut self, keyword: Token) {
        let Some((depth, Enclosure::While | Enclosure::For)) = self.innermost_block(true) else {
            return self.fail("'break' or 'continue' outside loop");
        };
        for inner in (depth + usize::from(keyword == Token::Continue)..self.blocks.len()).rev() {
            self.unwind(inner, &mut None);
        }
        let position = self.unit.code.instructions.len() + 1;
        if let Some(block) = self.blocks.get_mut(depth) {
            let jumps = if keyword == Token::Break { &mut block.exits } else { &mut block.continues };
            let earlier = core::mem::replace(jumps, position);
            self.jump(earlier);
        }
    }

    pub(super) fn return_statement(&mut self) {
        let Some((depth, Enclosure::Function)) = self.innermost_block(false) else {
            return self.fail("'return' outside function");
        };
        let result =
            if self.at_statement_end() { self.constant(Value::NONE) } else { self.expression_list() };
        let inner = self.blocks.get(depth + 1..).unwrap_or_default();
        if inner.iter().all(|block| matches!(block.kind, Enclosure::While | Enclosure::For)) {
            return self.emit_return(result);
        }
        let mut result = Some(Self::temporary(self.push(result)));
        for inner in (depth..self.blocks.len()).rev() {
            self.unwind(inner, &mut result);
        }
        if let Some(result) = result {
            self.emit_return(result);
        }
    }
}
