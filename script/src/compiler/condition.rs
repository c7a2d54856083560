//! Expressions whose truth decides a jump, and whose value is never made.

use super::Compiler;
use super::emit::Jumps;
use super::expression::level;
use super::pending::Expression;
use crate::bytecode::{Op, flag};
use crate::lexer::Token;

impl Compiler<'_, '_> {
    /// Compiles a condition that adds to `jumps` if its truth is `when`, and goes on otherwise.
    pub(super) fn condition(&mut self, when: bool, jumps: Jumps) -> Jumps {
        let start = self.lexer;
        let simple = self.token() != Token::Lambda
            && !matches!(self.skip(Token::If, Token::End), Token::If | Token::Walrus);
        self.seek(&start);
        if simple {
            return self.disjunction(when, jumps);
        }
        let value = self.named_expression();
        self.jump_if(value, when, jumps)
    }

    pub(super) fn disjunction(&mut self, when: bool, jumps: Jumps) -> Jumps {
        self.junction(Token::Or, when, jumps)
    }

    /// Operands joined by `or`, or by `and`.
    fn junction(&mut self, joint: Token, when: bool, mut jumps: Jumps) -> Jumps {
        let (decisive, mut past) = (joint == Token::Or, 0);
        loop {
            let start = self.lexer;
            let last = self.skip_operand(joint) != joint;
            self.seek(&start);
            let (sense, list) =
                if last || when == decisive { (when, &mut jumps) } else { (decisive, &mut past) };
            *list =
                if decisive { self.junction(Token::And, sense, *list) } else { self.negation(sense, *list) };
            if last {
                self.land(past);
                return jumps;
            }
            self.expect(joint);
        }
    }

    fn skip_operand(&mut self, joint: Token) -> Token {
        while !self.token().ends_expression() && self.token() != joint && self.token() != Token::Or {
            self.skip_one();
        }
        self.token()
    }

    fn negation(&mut self, mut when: bool, jumps: Jumps) -> Jumps {
        self.check_stack();
        while self.accept(Token::Not) {
            when = !when;
        }
        if self.token() == Token::OpenParen && self.is_whole_group() {
            self.advance();
            let jumps = self.condition(when, jumps);
            self.expect(Token::CloseParen);
            return jumps;
        }
        let value = self.operators(level::COMPARISON);
        self.jump_if(value, when, jumps)
    }

    /// Whether the parentheses that open here hold one expression, and are a whole operand of the condition.
    #[inline(never)]
    fn is_whole_group(&mut self) -> bool {
        let start = self.lexer;
        self.advance();
        let single = self.token() != Token::CloseParen && self.skip_expression() == Token::CloseParen;
        self.advance();
        let after = self.detour(&start).token;
        single && (after.ends_expression() || matches!(after, Token::And | Token::Or))
    }

    pub(super) fn jump_if(&mut self, value: Expression, when: bool, jumps: Jumps) -> Jumps {
        let sense = if when { flag::IF_TRUE } else { 0 };
        if value.is(Op::Compare) {
            self.effect(value.with_op(Op::Test).flagged(sense));
            return self.jump(jumps);
        }
        let value = self.operand(value);
        self.unit.top = value.a();
        match self.constant_value(value.b()).and_then(|constant| constant.as_bool()) {
            Some(truth) if truth == when => self.jump(jumps),
            Some(_) => jumps,
            None => self.emit_jump(Op::JumpIf, value.b(), value.flags() << 2 | sense, jumps),
        }
    }
}
