//! Operators, atoms, attributes and subscripts.

use tintype_core::Value;
use tintype_core::values::{float, int};

use super::Compiler;
use super::pending::Expression;
use super::scope::usage;
use crate::HOST;
use crate::bytecode::{Instruction, NOTHING, Op, flag, relation};
use crate::lexer::Token;

/// How tightly operators bind.
pub(super) mod level {
    pub const OR: u8 = 1;
    pub const AND: u8 = 2;
    pub const NOT: u8 = 3;
    pub const COMPARISON: u8 = 4;
    pub const BIT_OR: u8 = 5;
    pub const SIGN: u8 = 11;
    pub const POWER: u8 = 12;
}

/// The level of an operator that follows an operand, or 0 for any other token.
fn level_of(token: Token) -> u8 {
    match token {
        Token::Or => level::OR,
        Token::And => level::AND,
        Token::Bar => level::BIT_OR,
        Token::Caret => 6,
        Token::Ampersand => 7,
        Token::ShiftLeft | Token::ShiftRight => 8,
        Token::Plus | Token::Minus => 9,
        Token::DoubleStar => level::POWER,
        _ if token <= Token::Percent => 10,
        _ if token <= Token::Not => level::COMPARISON,
        _ => 0,
    }
}

impl Compiler<'_, '_> {
    /// An expression that may be `name := value`.
    pub(super) fn named_expression(&mut self) -> Expression {
        if self.token() != Token::Name || self.next_token() != Token::Walrus {
            return self.expression();
        }
        if self.lacks_room("':=' expressions") {
            return self.borrowed(NOTHING);
        }
        let name = self.identifier();
        if self.in_iterable {
            self.fail_on_name(name, "cannot be assigned in a comprehension's iterable");
        }
        self.advance();
        let value = self.expression();
        let register = self.push(value);
        self.store_as(name, self.borrowed(register), usage::WALRUS);
        Self::temporary(register)
    }

    /// An expression without commas.
    pub(super) fn expression(&mut self) -> Expression {
        if self.token() == Token::Lambda {
            return self.lambda();
        }
        if self.at_conditional() { self.conditional() } else { self.operators(level::OR) }
    }

    #[inline(never)]
    fn at_conditional(&mut self) -> bool {
        self.find_if().is_some()
    }

    /// `a if c else b`, where `b` may be another.
    #[inline(never)]
    fn conditional(&mut self) -> Expression {
        let (home, mut done) = (self.unit.top, 0);
        while self.token() != Token::Lambda
            && let Some(test) = self.find_if()
        {
            let start = self.detour(&test);
            self.advance();
            let otherwise = self.disjunction(false, 0);
            self.expect(Token::Else);
            let rest = self.detour(&start);
            let value = self.operators(level::OR);
            self.put(value, home);
            self.expect(Token::If);
            self.seek(&rest);
            done = self.jump(done);
            self.land(otherwise);
        }
        let value = self.expression();
        self.push(value);
        self.land(done);
        Self::temporary(home)
    }

    /// An operand and the operators that bind at least as tightly as `least`.
    pub(super) fn operators(&mut self, least: u8) -> Expression {
        self.check_stack();
        let mut left = match self.token() {
            Token::Not if least <= level::NOT => {
                self.advance();
                let operand = self.operators(level::NOT);
                self.unary(Op::Not, operand)
            }
            Token::Plus | Token::Minus | Token::Tilde => self.signed(),
            _ => self.primary(),
        };
        loop {
            let (operator, line) = (self.token(), self.lexer.line);
            left = match level_of(operator) {
                level if level < least => return left,
                level @ (level::OR | level::AND) => self.short_circuit(left, level),
                level::COMPARISON => self.comparison(left),
                level => {
                    let left = self.operand(left);
                    self.advance();
                    let right = self.operators(if level == level::POWER { level::SIGN } else { level + 1 });
                    let right = self.operand(right);
                    self.line = line;
                    self.arithmetic(operator, left, right)
                }
            };
        }
    }

    #[inline(never)]
    fn signed(&mut self) -> Expression {
        let variant = (self.token() as u8).min(2);
        self.advance();
        let operand = self.operators(level::SIGN);
        let operation = self.unary(Op::Unary, operand).flagged(variant);
        self.fold(operation)
    }

    pub(super) fn arithmetic(&mut self, operator: Token, left: Expression, right: Expression) -> Expression {
        let op = match operator {
            Token::Plus => Op::Add,
            Token::Minus => Op::Subtract,
            _ => Op::Binary,
        };
        let operation = self.binary(op, left, right).flagged(operator as u8);
        if crate::HOST { self.fold(operation) } else { operation }
    }

    /// Works out an operation on constant numbers now, if the result is small and nothing is raised.
    #[inline(never)]
    fn fold(&mut self, operation: Expression) -> Expression {
        let number = |operand| {
            self.constant_value(operand)
                .filter(|value| value.as_parts().is_some() || value.as_exact_float().is_some())
        };
        let variant = operation.flags() & flag::VARIANT;
        let grows = variant == Token::DoubleStar as u8 || variant == Token::ShiftLeft as u8;
        let result = match (number(operation.b()), number(operation.c())) {
            (Some(operand), _) if operation.is(Op::Unary) => crate::vm::unary(self.rt, variant, operand),
            (Some(left), Some(right))
                if crate::HOST && (!grows || right.as_isize().is_some_and(|count| count <= 128)) =>
            {
                crate::vm::binary(self.rt, variant, left, right)
            }
            _ => return operation,
        };
        match result {
            Ok(value) => self.constant(value),
            Err(_) => {
                self.rt.catch(tintype_core::Exc::BaseException);
                operation
            }
        }
    }

    /// `left or ...` or `left and ...`, for its value.
    #[inline(never)]
    fn short_circuit(&mut self, mut left: Expression, level: u8) -> Expression {
        let flags = flag::TEMP_A | flag::KEEP | if level == level::OR { flag::IF_TRUE } else { 0 };
        let mut done = 0;
        loop {
            let home = self.push(left);
            if level_of(self.token()) != level {
                self.land(done);
                return Self::temporary(home);
            }
            self.advance();
            done = self.emit_jump(Op::JumpIf, home, flags, done);
            self.unit.top = home;
            left = self.operators(level + 1);
        }
    }

    /// Takes a comparison operator, and returns its [`relation`].
    fn relation(&mut self) -> u8 {
        let token = self.token();
        self.advance();
        match token {
            Token::Is => relation::IS + u8::from(self.accept(Token::Not)),
            Token::In => relation::IN,
            Token::Not => {
                self.expect(Token::In);
                relation::IN + relation::NEGATED
            }
            _ => token as u8 - Token::Less as u8 + relation::LESS,
        }
    }

    #[inline(never)]
    fn comparison(&mut self, left: Expression) -> Expression {
        let mut left = self.operand(left);
        let (home, mut done, mut shares) = (left.a(), 0, false);
        loop {
            let relation = self.relation();
            let right = self.operators(level::BIT_OR);
            let chained = level_of(self.token()) == level::COMPARISON;
            if !chained && done == 0 {
                return self.binary(Op::Compare, left, right).flagged(relation);
            }
            // In a chain, the outcome is in the home, and a shared temporary in the register after it.
            let right = self.operand(right);
            let test = self.binary(Op::Compare, left, right.unflagged()).flagged(relation);
            if HOST && right.flags() == 0 {
                self.put(test, home);
                left = right.with_a(home);
            } else {
                let spare = self.reserve(3) + 2;
                self.emit(test.with_a(spare));
                self.put(right, home + 1);
                self.put(Self::temporary(spare).with_a(home), home);
                (left, shares) = (Self::temporary(home + 1).with_a(home), true);
            }
            self.reserve(1 + u16::from(!HOST || shares));
            if !chained {
                self.land(done);
                self.release(home + 1);
                return Self::temporary(home);
            }
            // In the first pass, no jump is recorded.
            done = self
                .emit_jump(Op::JumpIf, home, flag::TEMP_A | flag::KEEP, done)
                .max(usize::from(!self.emitting));
        }
    }

    /// An atom and its attributes, subscripts and calls.
    pub(super) fn primary(&mut self) -> Expression {
        let line = self.lexer.line;
        let mut value = self.atom();
        while self.token().is_trailer() {
            value = match self.token() {
                Token::Dot => self.attribute(value),
                Token::OpenParen => self.call(value, line),
                _ => self.subscript(value),
            };
        }
        value
    }

    #[inline(never)]
    fn attribute(&mut self, object: Expression) -> Expression {
        let of_super = crate::HOST && object.is(Op::CallSuper);
        let mut object = if of_super { object } else { self.in_register(object) };
        self.advance();
        let (name, line) = (self.identifier(), self.line);
        let site = self.site(name);
        if self.token() == Token::OpenParen {
            let op = if of_super { Op::LoadSuperMethod } else { Op::LoadMethod };
            return self.call_method(object.with_op(op).with_c(site), name, line);
        }
        object = self.operand(object);
        let access = object.with_op(Op::GetAttr).with_c(site);
        self.mark_chain(object);
        access
    }

    /// Flags the access just emitted, if it only gives the object of the next one.
    fn mark_chain(&mut self, object: Expression) {
        if let [.., previous, Instruction { op: Op::LoadGlobal, .. }] | [.., previous] = self.straight_code()
            && matches!(previous.op, Op::GetAttr | Op::GetItem)
            && object.flags() & flag::TEMP_B != 0
            && previous.a == object.b()
        {
            previous.flags |= flag::CHAIN;
        }
    }

    #[inline(never)]
    fn subscript(&mut self, object: Expression) -> Expression {
        let (object, line) = (self.in_register(object), self.lexer.line);
        self.advance();
        let key = self.comma_separated(Self::slice, true);
        let access = self.binary(Op::GetItem, object, key);
        self.expect(Token::CloseBracket);
        self.line = line;
        self.mark_chain(object);
        access
    }

    fn slice(&mut self) -> Expression {
        let (home, mut count) = (self.unit.top, 0);
        loop {
            let absent = self.token() == Token::Colon || count > 0 && self.token().ends_expression();
            let bound = match count {
                _ if absent => self.constant(Value::NONE),
                0 => self.named_expression(),
                _ => self.expression(),
            };
            if count == 0 && self.token() != Token::Colon {
                return bound;
            }
            self.push(bound);
            count += 1;
            if count == 3 || !self.accept(Token::Colon) {
                return Expression::new(Op::BuildSlice, home, home, count);
            }
        }
    }

    fn atom(&mut self) -> Expression {
        let value = match self.token() {
            Token::Name => return self.name(),
            Token::String => return self.strings(),
            Token::OpenParen => return self.parenthesized(),
            Token::OpenBracket => return self.list_display(),
            Token::OpenBrace => return self.dict_display(),
            Token::Integer | Token::Float => return self.number(),
            Token::True | Token::False => Value::bool(self.token() == Token::True),
            Token::None => Value::NONE,
            _ => return self.no_atom(),
        };
        self.advance();
        self.constant(value)
    }

    #[inline(never)]
    fn no_atom(&mut self) -> Expression {
        self.line = self.lexer.line;
        if self.source.get(self.lexer.start..).is_some_and(|rest| rest.starts_with(b"...")) {
            self.left_out("ellipses ('...')");
        }
        self.fail("invalid syntax");
        self.borrowed(NOTHING)
    }

    #[inline(never)]
    fn number(&mut self) -> Expression {
        let (text, is_float) = (self.token_text(), self.token() == Token::Float);
        self.advance();
        if !self.emitting {
            return self.borrowed(NOTHING);
        }
        let result = match is_float {
            true => float::parse(self.rt, text)
                .and_then(|number| number.map(|number| self.rt.new_float(number)).transpose()),
            false => int::parse_literal(self.rt, text),
        };
        match self.check(result).flatten() {
            Some(value) => self.constant(value),
            None => {
                self.fail("invalid number literal");
                self.borrowed(NOTHING)
            }
        }
    }
}
