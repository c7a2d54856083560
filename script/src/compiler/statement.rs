//! Blocks of statements, and the statements that fit on a line.

use tintype_core::Exc;

use super::pending::Expression;
use super::scope::{Kind, Place, usage};
use super::{Compiler, Mode};
use crate::bytecode::{NOTHING, Op};
use crate::lexer::Token;

/// A column, with tabs eight wide and with tabs one wide.
pub(super) type Indent = (usize, usize);

impl Compiler<'_, '_> {
    /// Compares the indentation of the line that starts here with `indent`.
    fn compare_indent(&mut self, indent: Indent) -> core::cmp::Ordering {
        let here = self.lexer.indentation(self.source);
        if self.token() == Token::End {
            return core::cmp::Ordering::Less;
        } else if here.0.cmp(&indent.0) != here.1.cmp(&indent.1) {
            self.line = self.lexer.line;
            self.fail_as(Exc::TabError, "inconsistent use of tabs and spaces in indentation");
        }
        here.0.cmp(&indent.0)
    }

    fn bad_indent(&mut self, message: &str) {
        self.line = self.lexer.line;
        self.fail_as(Exc::IndentationError, message);
    }

    /// Compiles the statements at `indent`.
    pub(super) fn statements(&mut self, indent: Indent) {
        self.check_stack();
        loop {
            match self.compare_indent(indent) {
                core::cmp::Ordering::Less => return,
                core::cmp::Ordering::Equal => self.statement(indent),
                core::cmp::Ordering::Greater => self.bad_indent("unexpected indent"),
            }
        }
    }

    /// Takes the keyword of a clause that continues the statement at `indent`.
    pub(super) fn clause(&mut self, keyword: Token, indent: Indent) -> bool {
        self.token() == keyword && self.compare_indent(indent).is_eq() && self.accept(keyword)
    }

    /// Compiles a colon and the block after it, which may not run to its end.
    pub(super) fn suite(&mut self, indent: Indent) {
        let assigned = self.trail.len();
        self.expect(Token::Colon);
        if !self.accept(Token::Newline) {
            self.simple_statements();
        } else if self.compare_indent(indent).is_gt() {
            self.statements(self.lexer.indentation(self.source));
        } else {
            self.bad_indent("expected an indented block");
        }
        self.forget(assigned);
    }

    fn statement(&mut self, indent: Indent) {
        match self.token() {
            Token::If => self.if_statement(indent),
            Token::While => self.while_statement(indent),
            Token::For => self.for_statement(indent),
            Token::Try => self.try_statement(indent),
            Token::With => self.with_statement(indent),
            Token::Def | Token::Class | Token::At => self.definition(indent),
            _ => self.simple_statements(),
        }
    }

    #[inline(never)]
    fn simple_statements(&mut self) {
        loop {
            self.simple_statement();
            if !self.accept(Token::Semicolon) || self.token() == Token::Newline {
                return self.expect(Token::Newline);
            }
        }
    }

    fn simple_statement(&mut self) {
        let keyword = self.token();
        if keyword < Token::Assert {
            return self.expression_statement();
        }
        self.advance();
        match keyword {
            Token::Pass => {}
            Token::Break | Token::Continue => self.leave_loop(keyword),
            Token::Return => self.return_statement(),
            Token::Del => self.targets(None, Token::Newline),
            Token::Raise => self.raise_statement(),
            Token::Assert => self.assert_statement(),
            Token::Global => self.declaration(usage::GLOBAL),
            Token::Nonlocal => self.declaration(usage::NONLOCAL),
            Token::Import => self.import(NOTHING),
            Token::From => self.import_from(),
            _ => self.fail("invalid syntax"),
        }
    }

    fn expression_statement(&mut self) {
        let (start, first_word) = (self.lexer, self.token_text());
        let after = self.skip_list();
        if after == Token::Assign && !(first_word == b"type" && self.follows(&start, Token::Name)) {
            return self.assignment(&start);
        }
        let ends_header = self.next_token() == Token::Newline;
        self.seek(&start);
        self.line = start.line;
        match after {
            Token::Assign => self.left_out("'type' statements"),
            Token::Augmented => self.augmented_assignment(),
            Token::Colon if ends_header && first_word == b"match" => self.left_out("'match' statements"),
            Token::Colon if !ends_header => self.left_out("annotations"),
            _ => {
                let mut value = self.expression_list();
                if self.mode == Mode::Interactive && self.scope.kind == Kind::Module {
                    value = self.unary(Op::Echo, value);
                }
                if !value.is(Op::Move) || value.flags() != 0 {
                    self.effect(value);
                }
            }
        }
    }

    fn follows(&self, position: &crate::lexer::Lexer, token: Token) -> bool {
        let mut ahead = *position;
        ahead.advance(self.source).is_ok() && ahead.token == token
    }

    pub(super) fn at_statement_end(&self) -> bool {
        self.token() >= Token::Semicolon
    }

    fn raise_statement(&mut self) {
        let line = self.line;
        let mut raise = self.operation(Op::Raise, NOTHING, NOTHING);
        if !self.at_statement_end() {
            let exception = self.expression();
            raise = self.unary(Op::Raise, exception);
            if self.accept(Token::From) {
                let cause = self.expression();
                raise = self.binary(Op::Raise, raise, cause);
            }
        }
        self.line = line;
        self.effect(raise);
    }

    fn assert_statement(&mut self) {
        let line = self.line;
        let holds = self.condition(true, 0);
        let message = if self.accept(Token::Comma) { self.expression() } else { self.borrowed(NOTHING) };
        let failure = self.unary(Op::FailAssertion, message);
        self.line = line;
        self.effect(failure);
        self.land(holds);
    }

    /// `global` or `nonlocal`.
    fn declaration(&mut self, kind: u16) {
        loop {
            let name = self.identifier();
            let conflicts = usage::READ | usage::BOUND | usage::GLOBAL | usage::NONLOCAL;
            let before = self.note(name, kind);
            if before & kind == 0 && before & conflicts != 0 {
                self.fail_on_name(name, "is used or declared before this declaration");
            } else if kind == usage::NONLOCAL
                && self.emitting
                && !matches!(self.place(name, 0), Place::Register(_))
            {
                self.fail_on_name(name, "is nonlocal, but no enclosing function binds it");
            }
            if !self.accept(Token::Comma) {
                return;
            }
        }
    }

    /// Takes a module's dotted name, and imports it.
    fn module(&mut self) -> Expression {
        if self.token() == Token::Dot {
            self.left_out("relative imports");
        }
        loop {
            self.add_text(self.token_text());
            self.expect(Token::Name);
            if !self.accept(Token::Dot) {
                break;
            }
            self.add_text(b".");
        }
        let name = self.intern_text();
        let name = self.name_constant(name);
        self.unary(Op::Import, name)
    }

    /// Binds the names after `import`: modules, or the attributes of the one in the register `from`.
    fn import(&mut self, from: u16) {
        let parenthesized = from != NOTHING && self.accept(Token::OpenParen);
        loop {
            let start = self.lexer;
            let mut name = self.identifier();
            let value = if from == NOTHING {
                self.seek(&start);
                self.module()
            } else {
                let attribute = self.name_constant(name);
                self.binary(Op::ImportFrom, self.borrowed(from), attribute)
            };
            if self.accept(Token::As) {
                name = self.identifier();
            }
            self.store(name, value);
            if !self.accept(Token::Comma) || parenthesized && self.token() == Token::CloseParen {
                break;
            }
        }
        if parenthesized {
            self.expect(Token::CloseParen);
        }
    }

    fn import_from(&mut self) {
        let module = self.module();
        let module = self.push(module);
        self.expect(Token::Import);
        if !self.accept(Token::Star) {
            self.import(module);
        } else if self.scope.kind == Kind::Module {
            self.emit_op(Op::ImportAll, NOTHING, module, NOTHING);
        } else {
            self.fail("import * only allowed at module level");
        }
        self.release(module);
    }
}
