//! String, bytes and f-string literals.

use tintype_core::{Value, values};

use super::Compiler;
use super::display::MAX_PENDING;
use super::pending::Expression;
use crate::bytecode::{NOTHING, Op};
use crate::lexer::{Quoting, Token};

impl Compiler<'_, '_> {
    /// Adjacent literals, joined.
    #[inline(never)]
    pub(super) fn strings(&mut self) -> Expression {
        let (home, mut bytes) = (self.unit.top, None);
        while self.token() == Token::String {
            let whole = self.lexer;
            self.line = whole.line;
            let quoting = self.lexer.open_string(self.source);
            if bytes.replace(quoting.bytes) == Some(!quoting.bytes) {
                self.fail("cannot mix bytes and nonbytes literals");
            }
            // On a board, the first pass makes all the names, so that their table does not grow later.
            if self.emitting || quoting.formatted || !crate::HOST {
                self.string_body(quoting, home, false);
            }
            self.seek(&whole);
            self.advance();
        }
        let value = if bytes == Some(true) { self.bytes_constant() } else { self.join(home) };
        if self.token() == Token::Percent {
            self.left_out("'%' format strings");
        } else if self.source.get(self.lexer.start..).is_some_and(|rest| rest.starts_with(b".format(")) {
            self.left_out("calls of str.format");
        }
        value
    }

    fn bytes_constant(&mut self) -> Expression {
        let result = self.rt.new_bytes(&self.text);
        self.text.clear();
        let value = self.check(result).unwrap_or(Value::NONE);
        self.constant(value)
    }

    fn text_constant(&mut self) -> Expression {
        if !self.emitting && crate::HOST {
            self.text.clear();
            return self.borrowed(NOTHING);
        }
        let text = self.intern_text();
        self.name_constant(text)
    }

    fn push_text(&mut self) {
        if !self.text.is_empty() {
            let text = self.text_constant();
            self.push(text);
        }
    }

    /// The parts in the registers from `home` on, followed by `self.text`.
    fn join(&mut self, home: u16) -> Expression {
        if self.unit.top == home {
            return self.text_constant();
        }
        self.push_text();
        if self.unit.top == home + 1 { Self::temporary(home) } else { self.build(Op::BuildString, home) }
    }

    /// Reads to the closing quote, or to the brace that closes a format specification.
    fn string_body(&mut self, quoting: Quoting, home: u16, in_spec: bool) {
        while self.failure.is_none() {
            match self.lexer.take(self.source) {
                0 => return,
                b'\\' => self.escape(quoting),
                b'}' if in_spec => return,
                b'{' if quoting.formatted && (in_spec || self.lexer.peek(self.source) != b'{') => {
                    if self.unit.top - home >= MAX_PENDING {
                        self.push(self.build(Op::BuildString, home));
                    }
                    self.field(quoting);
                }
                byte if self.lexer.close_string(self.source, quoting, byte) => return,
                byte => {
                    if quoting.formatted && matches!(byte, b'{' | b'}') {
                        self.lexer.take(self.source);
                    }
                    self.literal_byte(quoting, byte);
                }
            }
        }
    }

    fn literal_byte(&mut self, quoting: Quoting, byte: u8) {
        if quoting.bytes && !byte.is_ascii() {
            self.fail("bytes can only contain ASCII literal characters");
        }
        self.add_text(&[byte]);
    }

    /// Reads what follows a backslash.
    #[inline(never)]
    fn escape(&mut self, quoting: Quoting) {
        if matches!(self.lexer.peek(self.source), b'{' | b'}') {
            return self.add_text(b"\\");
        }
        let letter = self.lexer.take(self.source);
        let code = match letter {
            _ if quoting.raw => None,
            b'\n' => return,
            b'\\' | b'\'' | b'"' => Some(letter.into()),
            b'0'..=b'7' => Some(self.digits(u32::from(letter - b'0'), 8, 2)),
            b'x' => Some(self.digits(0, 16, 2)),
            b'u' | b'U' if !quoting.bytes => Some(self.digits(0, 16, if letter == b'u' { 4 } else { 8 })),
            _ => b"abtnvfr".iter().position(|&known| known == letter).map(|at| at as u32 + 7),
        };
        let Some(code) = code else {
            self.add_text(b"\\");
            return self.literal_byte(quoting, letter);
        };
        if quoting.bytes {
            self.add_text(&[code as u8]);
        } else if code > u32::from(char::MAX) {
            self.fail("illegal Unicode character");
        } else if self.failure.is_none() {
            let result = values::push_code_point(self.rt, &mut self.text, code);
            self.check(result);
        }
    }

    /// Reads `count` hexadecimal digits, or up to `count` octal ones.
    fn digits(&mut self, mut value: u32, radix: u32, count: u32) -> u32 {
        for _ in 0..count {
            match char::from(self.lexer.peek(self.source)).to_digit(16).filter(|&digit| digit < radix) {
                Some(digit) => value = value.wrapping_mul(radix) | digit,
                None if radix == 8 => break,
                None => self.fail("truncated escape sequence"),
            }
            self.lexer.take(self.source);
        }
        value
    }

    /// Compiles a replacement field, from after its opening brace to after its closing one.
    #[inline(never)]
    fn field(&mut self, quoting: Quoting) {
        let (start, depth) = (self.lexer.end, core::mem::replace(&mut self.lexer.depth, 1));
        self.advance();
        let expression = self.lexer;
        if self.token() == Token::Lambda {
            self.fail("f-string: a lambda needs parentheses");
        }
        // `:=` is a colon here.
        while matches!(self.skip(Token::Walrus, Token::End), Token::Comma) {
            self.advance();
        }
        let echoes = self.accept(Token::Assign);
        if echoes {
            self.add_text(self.source.get(start..self.lexer.start).unwrap_or_default());
        }
        self.seek(&expression);
        self.push_text();
        let value = self.expression_list();
        let value = self.operand(value);
        self.accept(Token::Assign);
        let mut conversion = 0;
        if self.token() == Token::Bang {
            let letter = self.lexer.take(self.source);
            match if crate::HOST { &b"sra"[..] } else { b"sr" }.iter().position(|&known| known == letter) {
                Some(at) => conversion = at as u8 + 1,
                None => self.fail("f-string: invalid conversion character"),
            }
            self.advance();
        }
        let spec = if matches!(self.token(), Token::Colon | Token::Walrus) {
            let home = self.unit.top;
            self.lexer.end = self.lexer.start + 1;
            self.string_body(quoting, home, true);
            self.join(home)
        } else {
            if self.token() != Token::CloseBrace {
                self.fail("f-string: expecting '}'");
            } else if echoes && conversion == 0 {
                conversion = 2;
            }
            self.borrowed(NOTHING)
        };
        self.lexer.depth = depth;
        let formatted = self.binary(Op::Format, value, spec).flagged(conversion);
        self.push(formatted);
    }
}
