//! Branches, loops, `try` and `with`, and the statements that jump out of them.
//!
//! A `finally` block, like a `with` statement's exit, is compiled once and called as a subroutine. It has three
//! registers: a return value that waits, and the two that [`Op::Leave`] describes.

use tintype_core::Value;

use super::Compiler;
use super::emit::Jumps;
use super::names::NameId;
use super::pending::Expression;
use super::statement::Indent;
use crate::bytecode::{Index, Instruction, NOTHING, Op, relation};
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
    register: u16,
    /// The register that gets a `for` loop's items.
    item: u16,
    repeated: bool,
    /// A loop's `break`s, or the calls of a `finally` block.
    exits: Jumps,
    continues: Jumps,
    start: usize,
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
    fn else_clause(&mut self, indent: Indent, past: Jumps) {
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

    #[inline(never)]
    pub(super) fn try_statement(&mut self, indent: Indent) {
        self.advance();
        let (fact, has_finally) = self.next_fact();
        if has_finally != 0 {
            self.guard();
        }
        let start = self.label();
        self.suite(indent);
        let has_handlers = self.clause(Token::Except, indent);
        if has_handlers {
            self.handlers(indent, start);
        }
        if self.clause(Token::Finally, indent) {
            self.learn(fact, Index::from(true));
            if has_finally == 0 {
                self.guard();
            }
            let register = self.start_finally();
            self.suite(indent);
            self.end_finally(register);
        } else if !has_handlers {
            self.unexpected("expected 'except' or 'finally' block");
        }
    }

    fn guard(&mut self) {
        let register = self.reserve(3);
        self.open(Enclosure::Guarded, register);
    }

    /// Ends the guarded code, and returns the first of the three registers.
    fn start_finally(&mut self) -> u16 {
        let (block, end) = (self.close(), self.label());
        self.emit_op(Op::Clear, block.register + 1, block.register + 3, 0);
        self.land(block.exits);
        self.add_handler(block.start, end, end + 1, block.register + 1);
        self.open(Enclosure::Finally, block.register);
        block.register
    }

    fn end_finally(&mut self, register: u16) {
        let (block, end) = (self.close(), self.label());
        self.add_handler(block.start, end, 0, register + 1);
        self.emit_op(Op::Resume, register + 1, NOTHING, NOTHING);
        self.unit.top = register;
    }

    /// The `except` and `else` clauses for the code from `start` on. The first `except` has been taken.
    fn handlers(&mut self, indent: Indent, start: usize) {
        let (end, no_exception) = (self.label(), self.jump(0));
        let (register, mut done) = (self.reserve(2), 0);
        self.add_handler(start, end, end + 1, register);
        self.open(Enclosure::Handling, register);
        loop {
            let catches_all = self.token() == Token::Colon;
            let other = if catches_all { 0 } else { self.exception_test(register + 1) };
            if self.accept(Token::As) {
                self.bound_handler(indent, register + 1);
            } else {
                self.suite(indent);
            }
            self.emit_op(Op::Leave, register, NOTHING, NOTHING);
            done = self.jump(done);
            self.land(other);
            if !self.clause(Token::Except, indent) {
                break;
            } else if catches_all {
                self.fail("default 'except:' must be last");
            }
        }
        self.close();
        let last = self.label();
        self.add_handler(end + 1, last, 0, register);
        self.emit_op(Op::Resume, register, NOTHING, NOTHING);
        self.unit.top = register;
        self.land(no_exception);
        self.else_clause(indent, done);
    }

    /// Returns the jump that is taken if the clause does not catch the exception.
    fn exception_test(&mut self, exception: u16) -> Jumps {
        if self.token() == Token::Star {
            self.left_out("exception groups ('except*')");
        }
        let (exception, several) = (self.borrowed(exception), self.token_after_expression() == Token::Comma);
        let classes = self.expression_list();
        if several && self.token() == Token::As {
            self.fail("multiple exception types must be parenthesized when using 'as'");
        }
        let test = self.binary(Op::Compare, exception, classes).flagged(relation::CAUGHT_BY);
        self.jump_if(test, false, 0)
    }

    /// The name and body of `except ... as name`. The name is unbound on every way out.
    fn bound_handler(&mut self, indent: Indent, exception: u16) {
        let name = self.identifier();
        self.open(Enclosure::Bound(name), 0);
        self.store(name, self.borrowed(exception));
        self.suite(indent);
        let (block, end) = (self.close(), self.label());
        let register = self.reserve(2);
        self.emit_op(Op::Clear, register, register + 2, 0);
        let cleanup = self.label();
        self.add_handler(block.start, end, cleanup, register);
        self.unbind(name);
        self.emit_op(Op::Resume, register, NOTHING, NOTHING);
        self.unit.top = register;
    }

    fn unbind(&mut self, name: NameId) {
        let (none, assigned) = (self.constant(Value::NONE), self.trail.len());
        self.store(name, none);
        self.delete(name);
        self.forget(assigned);
    }

    #[inline(never)]
    pub(super) fn with_statement(&mut self, indent: Indent) {
        if self.lacks_room("'with' statements") {
            return;
        }
        self.advance();
        let parenthesized = self.token() == Token::OpenParen
            && self.token_after_brackets() == Token::Colon
            && self.next_token() != Token::CloseParen
            && self.accept(Token::OpenParen);
        let (blocks, line) = (self.blocks.len(), self.line);
        loop {
            let exit = self.reserve(4);
            let manager = if parenthesized { self.named_expression() } else { self.expression() };
            let enter = self.unary(Op::Enter, manager).with_c(exit);
            let entered = Self::temporary(self.push(enter));
            self.open(Enclosure::Guarded, exit + 1);
            if self.accept(Token::As) {
                self.target(Some(entered))
            } else {
                self.effect(entered)
            }
            if !self.accept(Token::Comma) || parenthesized && self.token() == Token::CloseParen {
                break;
            }
        }
        if parenthesized {
            self.expect(Token::CloseParen);
        }
        self.suite(indent);
        self.line = line;
        while self.blocks.len() > blocks && self.failure.is_none() {
            let register = self.start_finally();
            self.emit(
                Expression::new(Op::Exit, NOTHING, register - 1, register + 2)
                    .flagged(crate::bytecode::flag::TEMP_B),
            );
            self.end_finally(register);
            self.unit.top = register - 1;
        }
    }
}
