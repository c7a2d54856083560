//! Tuple, list and dictionary displays, and list comprehensions.

use tintype_core::Vec;

use super::Compiler;
use super::expression::level;
use super::pending::Expression;
use super::scope::Kind;
use crate::QUICK;
use crate::bytecode::{CONSTANT, Instruction, Op};
use crate::lexer::Token;

/// The most values that wait in registers for a display or a call. More are gathered in a list.
pub(super) const MAX_PENDING: u16 = 24;

/// The items of a display or the positional arguments of a call, so far.
pub(super) struct Items {
    pub base: u16,
    /// Whether they are in a list in `base`, rather than in the registers from there on.
    pub gathered: bool,
    /// Whether they are arguments, where `*` can precede any expression.
    pub arguments: bool,
}

impl Compiler<'_, '_> {
    pub(super) fn items(&self) -> Items {
        Items { base: self.unit.top, gathered: false, arguments: false }
    }

    /// An operation on the registers from `base` on.
    pub(super) fn build(&self, op: Op, base: u16) -> Expression {
        Expression::new(op, base, base, self.unit.top.wrapping_sub(base))
    }

    pub(super) fn gather(&mut self, items: &mut Items) {
        if !core::mem::replace(&mut items.gathered, true) {
            self.push(self.build(Op::BuildList, items.base));
        }
    }

    /// Compiles `*iterable`, or what `element` does.
    pub(super) fn item(&mut self, items: &mut Items, element: fn(&mut Self) -> Expression) {
        let starred = self.accept(Token::Star);
        if starred || self.unit.top.wrapping_sub(items.base) >= MAX_PENDING {
            self.gather(items);
        }
        let value = match (starred, items.arguments) {
            (true, true) => self.expression(),
            (true, false) => self.operators(level::BIT_OR),
            (false, _) => element(self),
        };
        if items.gathered {
            self.add_to(if starred { Op::Extend } else { Op::Append }, items.base, value);
        } else {
            self.push(value);
        }
    }

    /// Emits an operation that adds `value` to the container in `register`.
    pub(super) fn add_to(&mut self, op: Op, register: u16, value: Expression) {
        let addition = self.binary(op, Expression::new(Op::Move, value.a(), register, 0), value);
        self.effect(addition);
    }

    fn more_items(&mut self, items: &mut Items, element: fn(&mut Self) -> Expression, slices: bool) {
        while self.accept(Token::Comma)
            && (!self.token().ends_expression() || slices && self.token() == Token::Colon)
        {
            self.item(items, element);
        }
    }

    /// One expression, or a tuple without parentheses.
    pub(super) fn expression_list(&mut self) -> Expression {
        self.comma_separated(Self::expression, false)
    }

    pub(super) fn comma_separated(
        &mut self,
        element: fn(&mut Self) -> Expression,
        slices: bool,
    ) -> Expression {
        let mut items = self.items();
        let marks = (self.unit.code.instructions.len(), self.unit.code.constants.len());
        if self.token() == Token::Star {
            self.item(&mut items, element);
            if self.token() != Token::Comma && !slices {
                self.fail("a starred expression must be in a list or tuple");
            }
        } else {
            let first = element(self);
            if self.token() != Token::Comma {
                return first;
            }
            self.unit.label = self.unit.label.max(marks.0);
            self.push(first);
        }
        self.more_items(&mut items, element, slices);
        if items.gathered {
            return Self::temporary(items.base).with_op(Op::ToTuple);
        }
        self.tuple(items.base, marks)
    }

    /// A tuple of the registers from `base` on. It is a constant if the code since `marks` only loads constants.
    #[inline(never)]
    fn tuple(&mut self, base: u16, (instructions, constants): (usize, usize)) -> Expression {
        let tuple = self.build(Op::BuildTuple, base);
        if let Some(&[pair @ Instruction { op: Op::MovePair, .. }]) =
            self.unit.code.instructions.get(instructions..)
            && QUICK
            && pair.b.min(pair.c) < CONSTANT
            && tuple.c() == 2
        {
            self.rewind(instructions);
            return Expression::new(Op::BuildPair, base, pair.b, pair.c);
        }
        let mut values = Vec::new();
        for instruction in self.unit.code.instructions.get(instructions..).unwrap_or_default() {
            let count = match instruction.op {
                Op::Move => 1,
                Op::MovePair => 2,
                _ => return tuple,
            };
            for &operand in [instruction.b, instruction.c].iter().take(count) {
                let Some(value) = self.constant_value(operand) else { return tuple };
                if let Err(raised) = values.push(self.rt, value.clone()) {
                    self.stop(raised);
                    return tuple;
                }
            }
        }
        if !self.emitting {
            return tuple;
        }
        self.rewind(instructions);
        self.unit.code.constants.truncate(constants);
        self.unit.top = base;
        let result = self.rt.new_tuple(&values);
        self.check(result).map_or(tuple, |value| self.constant(value))
    }

    #[inline(never)]
    pub(super) fn parenthesized(&mut self) -> Expression {
        self.advance();
        let value = if self.token() == Token::CloseParen {
            self.build(Op::BuildTuple, self.unit.top)
        } else {
            self.comma_separated(Self::named_expression, false)
        };
        self.close_parenthesis();
        value
    }

    pub(super) fn close_parenthesis(&mut self) {
        if self.token() == Token::For {
            self.left_out("generator expressions");
        }
        self.expect(Token::CloseParen);
    }

    #[inline(never)]
    pub(super) fn list_display(&mut self) -> Expression {
        self.advance();
        if self.token_after_expression() == Token::For {
            return self.comprehension();
        }
        let mut items = self.items();
        if self.token() != Token::CloseBracket {
            self.item(&mut items, Self::named_expression);
            self.more_items(&mut items, Self::named_expression, false);
        }
        self.expect(Token::CloseBracket);
        if items.gathered { Self::temporary(items.base) } else { self.build(Op::BuildList, items.base) }
    }

    #[inline(never)]
    fn comprehension(&mut self) -> Expression {
        let element = self.lexer;
        self.skip_expression();
        let list = self.push(self.build(Op::BuildList, self.unit.top));
        // The first iterable belongs to the enclosing scope.
        let mut header = self.loop_header(Self::comprehension_iterable);
        let outer = self.enter(Kind::Inline);
        let blocks = self.blocks.len();
        loop {
            self.start_loop(&header);
            while self.accept(Token::If) {
                let rejected = self.continues();
                let rejected = self.disjunction(false, rejected);
                self.set_continues(rejected);
            }
            if self.token() != Token::For {
                break;
            }
            header = self.loop_header(Self::comprehension_iterable);
        }
        let end = self.detour(&element);
        let value = self.named_expression();
        self.add_to(Op::Append, list, value);
        self.expect(Token::For);
        self.seek(&end);
        while self.blocks.len() > blocks {
            self.end_loop();
        }
        self.leave(&outer);
        self.release(list + 1);
        self.expect(Token::CloseBracket);
        Self::temporary(list)
    }

    fn comprehension_iterable(&mut self) -> Expression {
        let outer = core::mem::replace(&mut self.in_iterable, true);
        let iterable = self.operators(level::OR);
        self.in_iterable = outer;
        iterable
    }

    #[inline(never)]
    pub(super) fn dict_display(&mut self) -> Expression {
        self.advance();
        let dict = self.push(self.build(Op::BuildDict, self.unit.top));
        while self.token() != Token::CloseBrace {
            if self.accept(Token::DoubleStar) && !self.lacks_room("'**' entries") {
                let mapping = self.operators(level::BIT_OR);
                self.add_to(Op::Update, dict, mapping);
            } else if self.token_after_expression() == Token::Colon {
                let key = self.expression();
                let entry = self.binary(Op::SetItem, Expression::new(Op::Move, key.a(), dict, 0), key);
                self.expect(Token::Colon);
                let value = self.expression();
                let value = self.operand(value);
                self.emit_store(entry, value);
            } else {
                self.left_out("sets");
            }
            if self.token() == Token::For {
                self.left_out("dict comprehensions");
            }
            if !self.accept(Token::Comma) {
                break;
            }
        }
        self.expect(Token::CloseBrace);
        Self::temporary(dict)
    }
}
