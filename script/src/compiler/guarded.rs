//! `try` and `with`.
//!
//! A `finally` block, like a `with` statement's exit, is compiled once and called as a subroutine. It has three
//! registers: a return value that waits, and the two that [`Op::Leave`] describes.

use tintype_core::Value;

use super::Compiler;
use super::control::Enclosure;
use super::emit::Jumps;
use super::names::NameId;
use super::pending::Expression;
use super::statement::Indent;
use crate::bytecode::{Index, NOTHING, Op, flag, relation};
use crate::lexer::Token;

impl Compiler<'_, '_> {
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

    pub(super) fn unbind(&mut self, name: NameId) {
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
            self.emit(Expression::new(Op::Exit, NOTHING, register - 1, register + 2).flagged(flag::TEMP_B));
            self.end_finally(register);
            self.unit.top = register - 1;
        }
    }
}
