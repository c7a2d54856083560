//! Names, calls and their arguments.

use super::Compiler;
use super::display::{Items, MAX_PENDING};
use super::names::NameId;
use super::pending::Expression;
use super::scope::Kind;
use crate::bytecode::{NOTHING, Op, flag};
use crate::lexer::Token;
use crate::{FULL, HOST, QUICK};

/// What an argument list left in the registers.
pub(super) struct Arguments {
    positional: u16,
    /// The number of pairs of name and value, or of dictionaries if `spread`.
    keywords: u8,
    /// Whether they are in a list and a dictionary.
    spread: bool,
}

impl Compiler<'_, '_> {
    /// A name, or a call of one of the built-ins that look at their caller when they have no arguments.
    #[inline(never)]
    pub(super) fn name(&mut self) -> Expression {
        let written = self.token_text();
        let name = self.identifier();
        let value = self.load(name);
        if self.token() != Token::OpenParen {
            return value;
        }
        let op = match written {
            b"isinstance" | b"len" if QUICK && value.is(Op::LoadGlobal) => {
                return self.call_builtin(value, written.len() == 3);
            }
            b"super" if self.scope.in_function && self.scope.kind != Kind::Class => Op::CallSuper,
            b"vars" | b"dir" if HOST || FULL && !self.scope.in_function => Op::CallOnScope,
            _ => return value,
        };
        if self.next_token() != Token::CloseParen {
            return value;
        }
        self.skip_one();
        let home = self.callee(value);
        if op == Op::CallSuper {
            self.push_class_and_self()
        } else {
            self.push_namespace()
        }
        self.build(op, home)
    }

    /// A call of `len` or `isinstance`. If its arguments are variables or constants, the VM can take a short cut.
    fn call_builtin(&mut self, callee: Expression, is_len: bool) -> Expression {
        let start = self.label();
        let call = self.call(callee, self.line);
        let (wanted, shortcut) =
            if is_len { (Op::Move, flag::LENGTH) } else { (Op::MovePair, flag::IS_INSTANCE) };
        if let Some([load, arguments]) = self.unit.code.instructions.get_mut(start..)
            && (arguments.op, arguments.flags, call.flags()) == (wanted, 0, 0)
            && call.is(Op::Call)
        {
            load.flags = shortcut;
        }
        call
    }

    /// Puts what is called after a spare register, and returns that one.
    pub(super) fn callee(&mut self, value: Expression) -> u16 {
        self.put(value, value.a() + 1);
        self.reserve(2)
    }

    #[inline(never)]
    pub(super) fn call(&mut self, callee: Expression, line: u32) -> Expression {
        let home = self.callee(callee);
        self.finish_call(Op::Call, home, line)
    }

    pub(super) fn call_method(&mut self, lookup: Expression, name: NameId, line: u32) -> Expression {
        let position = self.label();
        self.put(lookup, lookup.a());
        let home = self.reserve(2);
        let mut call = self.finish_call(Op::CallMethod, home, line);
        if QUICK
            && lookup.is(Op::LoadMethod)
            && call.is(Op::CallMethod)
            && (call.c(), call.flags()) == (1, 0)
            && self.names.bytes(name) == b"append"
            && let Some(lookup) = self.unit.code.instructions.get_mut(position)
        {
            lookup.flags |= flag::APPEND;
            call = call.with_op(Op::CallAppend);
        }
        call
    }

    fn finish_call(&mut self, op: Op, home: u16, line: u32) -> Expression {
        let arguments = self.arguments(false);
        self.line = line;
        if !arguments.spread {
            return Expression::new(op, home, home, arguments.positional).flagged(arguments.keywords);
        }
        if op == Op::Call {
            self.emit_op(Op::Clear, home, home + 1, 0);
        }
        self.build(Op::CallSpread, home)
    }

    fn at_keyword(&self) -> bool {
        self.token() == Token::DoubleStar || self.token() == Token::Name && self.next_token() == Token::Assign
    }

    /// Compiles a parenthesized argument list. With `spread`, always into a list and a dictionary.
    pub(super) fn arguments(&mut self, spread: bool) -> Arguments {
        self.advance();
        let mut items = Items { arguments: true, ..self.items() };
        while self.token() != Token::CloseParen && !self.at_keyword() {
            self.item(&mut items, Self::named_expression);
            if !self.accept(Token::Comma) && self.token() != Token::CloseParen {
                self.close_parenthesis();
                break;
            }
        }
        let positional = self.unit.top.wrapping_sub(items.base);
        if spread {
            self.gather(&mut items);
        }
        let keywords = if self.at_keyword() || spread { self.keywords(&mut items) } else { 0 };
        self.close_parenthesis();
        Arguments { positional, keywords, spread: items.gathered }
    }

    /// Python evaluates every `*iterable` before the first keyword argument, wherever it is written.
    fn late_iterables(&mut self, items: &mut Items) {
        let (start, mut count, mut after_mapping) = (self.lexer, 0, false);
        while self.token() < Token::CloseParen {
            after_mapping |= self.token() == Token::DoubleStar;
            if after_mapping || count >= MAX_PENDING / 2 {
                self.gather(items);
            }
            if self.at_keyword() {
                count = count.saturating_add(1);
                self.skip(Token::CloseParen, Token::Comma);
            } else if self.token() == Token::Star && !after_mapping {
                self.item(items, Self::expression);
            } else {
                self.unexpected("positional argument follows keyword argument");
            }
            if !self.accept(Token::Comma) {
                break;
            }
        }
        self.seek(&start);
    }

    #[inline(never)]
    fn keywords(&mut self, items: &mut Items) -> u8 {
        self.late_iterables(items);
        let (dict, names) = (self.unit.top, self.trail.len());
        if items.gathered {
            self.push(self.build(Op::BuildDict, dict));
        }
        while self.token() < Token::CloseParen {
            if self.token() == Token::Star {
                self.skip_expression();
            } else if self.accept(Token::DoubleStar) && !self.lacks_room("'**' arguments") {
                let mapping = self.expression();
                let update =
                    self.binary(Op::Update, Expression::new(Op::Move, mapping.a(), dict, 0), mapping);
                self.effect(update.flagged(flag::KEYWORDS));
            } else {
                self.keyword(if items.gathered { dict } else { NOTHING }, names);
            }
            if !self.accept(Token::Comma) {
                break;
            }
        }
        let count = self.trail.len().saturating_sub(names);
        self.trail.truncate(names);
        if items.gathered { 1 } else { count as u8 }
    }

    /// Compiles `name=value`. The trail holds the call's other keywords from `names` on.
    fn keyword(&mut self, dict: u16, names: usize) {
        let name = self.plain_identifier();
        if self.trail.get(names..).is_some_and(|names| names.contains(&name)) {
            self.fail_on_name(name, "is a repeated keyword argument");
        }
        self.add_to_trail(name);
        self.expect(Token::Assign);
        let key = self.name_constant(name);
        if dict == NOTHING {
            self.push(key);
            let value = self.expression();
            self.push(value);
        } else {
            let entry = self.binary(Op::SetKeyword, Expression::new(Op::Move, key.a(), dict, 0), key);
            let value = self.expression();
            let value = self.operand(value);
            self.emit_store(entry, value);
        }
    }
}
