//! Assignments, deletions and their targets.

use super::Compiler;
use super::pending::Expression;
use crate::bytecode::{Op, flag};
use crate::lexer::Token;

impl Compiler<'_, '_> {
    /// `a = b = value`. The lexer is at the first `=`, and the targets are at `start`.
    pub(super) fn assignment(&mut self, start: &crate::lexer::Lexer) {
        let mut count = 0usize;
        let mut value = *start;
        while self.accept(Token::Assign) {
            count += 1;
            value = self.lexer;
            self.skip_list();
        }
        self.seek(&value);
        let mut value = self.expression_list();
        if count > 1 {
            value = Self::temporary(self.push(value));
        }
        let (line, end) = (self.line, self.detour(start));
        for left in (0..count).rev() {
            self.line = line;
            self.targets(Some(if left == 0 { value } else { self.borrowed(value.b()) }), Token::Assign);
            self.expect(Token::Assign);
        }
        self.seek(&end);
    }

    /// `target += value`.
    pub(super) fn augmented_assignment(&mut self) {
        let start = self.lexer;
        while self.token() == Token::OpenParen && !self.token_after_brackets().is_trailer() {
            self.advance();
        }
        let name = self.at_name_target().then(|| self.identifier());
        let target = match name {
            Some(name) => self.load(name),
            None => {
                self.seek(&start);
                self.access_target()
            }
        };
        while self.accept(Token::CloseParen) {}
        // The object and the key are needed again for the store.
        let current = if name.is_some() { target } else { target.unflagged().with_a(self.unit.top) };
        let current = self.operand(current);
        let (operator, line) = (self.lexer.operator, self.line);
        self.expect(Token::Augmented);
        let operand = self.expression_list();
        let result = self.arithmetic(operator, current, operand).flagged(flag::IN_PLACE);
        match name {
            Some(name) => {
                self.line = line;
                self.store(name, result);
            }
            None => {
                let result = self.operand(result);
                self.store_access(target, result);
            }
        }
    }

    fn at_name_target(&self) -> bool {
        self.token() == Token::Name && !self.next_token().is_trailer()
    }

    /// An attribute or a subscript.
    fn access_target(&mut self) -> Expression {
        let access = self.primary();
        if !access.is(Op::GetAttr) && !access.is(Op::GetItem)
            || self.token() < Token::If && self.token() != Token::In
        {
            self.fail("cannot assign to or delete this expression");
        }
        access
    }

    fn store_access(&mut self, access: Expression, value: Expression) {
        let op = if access.is(Op::GetAttr) { Op::SetAttr } else { Op::SetItem };
        self.emit_store(access.with_op(op), value);
    }

    /// Assigns `value` to the target here, or deletes the target if there is no value.
    pub(super) fn target(&mut self, value: Option<Expression>) {
        self.check_stack();
        if self.at_name_target() {
            let line = self.line;
            let name = self.identifier();
            let Some(value) = value else { return self.delete(name) };
            self.line = line;
            return self.store(name, value);
        }
        let value = value.map(|value| self.operand(value));
        let bracket = self.token();
        if matches!(bracket, Token::OpenParen | Token::OpenBracket)
            && !self.token_after_brackets().is_trailer()
        {
            self.advance();
            let close = if bracket == Token::OpenParen { Token::CloseParen } else { Token::CloseBracket };
            self.targets(value, close);
            return self.expect(close);
        }
        let access = self.access_target();
        match value {
            Some(value) => self.store_access(access, value),
            None => {
                let op = if access.is(Op::GetAttr) { Op::DeleteAttr } else { Op::DeleteItem };
                self.effect(access.with_op(op));
            }
        }
    }

    /// Counts the targets before `end`. Returns `None` for a lone one that is not a sequence of one, or else
    /// the count and the position of the starred one.
    fn count_targets(&mut self, end: Token) -> Option<(usize, Option<usize>)> {
        let (start, line) = (self.lexer, self.line);
        let (mut count, mut starred, mut is_sequence) = (0, None, end == Token::CloseBracket);
        while self.token() != end && !self.token().ends_expression() {
            if self.token() == Token::Star && starred.replace(count).is_some() {
                self.fail("multiple starred expressions in assignment");
            }
            count += 1;
            self.skip(Token::Comma, end);
            is_sequence |= self.accept(Token::Comma);
        }
        self.seek(&start);
        self.line = line;
        (is_sequence || count == 0 && end == Token::CloseParen).then_some((count, starred))
    }

    /// Like [`Compiler::target`], for the targets before `end`.
    pub(super) fn targets(&mut self, value: Option<Expression>, end: Token) {
        let Some((count, starred)) = self.count_targets(end) else { return self.target(value) };
        let base = value.map(|value| self.unpack(value, count, starred));
        for at in 0..count {
            if base.is_some() {
                self.accept(Token::Star);
            }
            let item = base.map(|base| Self::temporary(base.wrapping_add(at as u16)).with_a(self.unit.top));
            self.target(item);
            if !self.accept(Token::Comma) && at + 1 < count {
                self.expect(Token::Comma);
            }
        }
        self.unit.top = base.unwrap_or(self.unit.top);
    }

    /// Puts the items of `value` into `count` registers, and returns the first.
    fn unpack(&mut self, value: Expression, count: usize, starred: Option<usize>) -> u16 {
        let count = self.narrow(count);
        if value.is(Op::BuildPair) && count == 2 && starred.is_none() {
            self.emit(value.with_op(Op::MovePair));
            return value.a();
        } else if value.is(Op::BuildTuple) && value.c() == count && starred.is_none() {
            return value.b();
        }
        let mut unpack = self.unary(Op::Unpack, value).with_c(count);
        if let Some(before) = starred
            && !self.lacks_room("starred targets")
        {
            let after = usize::from(count).wrapping_sub(before + 1);
            if before.max(after) > 0xff {
                self.too_large();
            }
            unpack = unpack.with_op(Op::UnpackStarred).with_c((before | after << 8) as u16);
        }
        self.put(unpack, unpack.a());
        self.reserve(count)
    }
}
