//! Finds the parts of string literals. An f-string is one token, whose fields the compiler reads again.

use super::{Fault, Lexer, Token};

/// How deep f-strings and their format specifications can nest.
const MAX_NESTING: u8 = 8;

/// What a literal's prefix and opening quote say.
#[derive(Clone, Copy, Default)]
pub(crate) struct Quoting {
    quote: u8,
    triple: bool,
    pub raw: bool,
    pub bytes: bool,
    pub formatted: bool,
    template: bool,
}

impl Quoting {
    pub(super) fn is_prefix(word: &[u8]) -> bool {
        let is_kind = |letter: u8| matches!(letter | 0x20, b'b' | b'f' | b't');
        match *word {
            [one] => is_kind(one) || matches!(one | 0x20, b'r' | b'u'),
            [b'r' | b'R', kind] | [kind, b'r' | b'R'] => is_kind(kind),
            _ => false,
        }
    }
}

impl Lexer {
    /// Reads the current token's prefix and opening quote.
    pub fn open_string(&mut self, source: &[u8]) -> Quoting {
        self.unread();
        let mut quoting = Quoting::default();
        loop {
            quoting.quote = self.take(source);
            match quoting.quote | 0x20 {
                b'r' => quoting.raw = true,
                b'b' => quoting.bytes = true,
                b'f' => quoting.formatted = true,
                b't' => quoting.template = true,
                b'u' => {}
                _ => break,
            }
        }
        quoting.triple = self.accept_two(source, quoting.quote);
        quoting
    }

    fn accept_two(&mut self, source: &[u8], byte: u8) -> bool {
        let found = self.peek(source) == byte && source.get(self.end + 1) == Some(&byte);
        self.end += 2 * usize::from(found);
        found
    }

    /// Whether `byte`, which was just read, starts the closing quote. If so, reads the rest of it.
    pub fn close_string(&mut self, source: &[u8], quoting: Quoting, byte: u8) -> bool {
        byte == quoting.quote && (!quoting.triple || self.accept_two(source, byte))
    }

    pub(super) fn skip_string(&mut self, source: &[u8]) -> Result<Token, Fault> {
        let quoting = self.open_string(source);
        if quoting.template {
            return Err(Fault::LeftOut("template strings"));
        }
        self.skip_text(source, quoting, false)?;
        Ok(Token::String)
    }

    /// Skips to the closing quote, or to the brace that closes a format specification.
    fn skip_text(&mut self, source: &[u8], quoting: Quoting, in_spec: bool) -> Result<(), Fault> {
        const UNTERMINATED: &str = "unterminated string literal";
        loop {
            match self.take(source) {
                0 if quoting.triple => return Err(Fault::unfinished(UNTERMINATED)),
                0 | b'\n' if !quoting.triple => return Err(Fault::invalid(UNTERMINATED)),
                // Whatever a backslash escapes is skipped, unless it is a brace.
                b'\\'
                    if !matches!(self.peek(source), b'{' | b'}')
                        && self.take(source) == b'N'
                        && !quoting.raw
                        && !quoting.bytes =>
                {
                    return Err(Fault::LeftOut("named escapes (\\N)"));
                }
                b'{' if quoting.formatted && (in_spec || !self.accept(source, b'{')) => {
                    self.skip_field(source, quoting)?
                }
                b'}' if in_spec => return Ok(()),
                b'}' if quoting.formatted && !self.accept(source, b'}') => {
                    return Err(Fault::invalid("f-string: single '}' is not allowed"));
                }
                byte if self.close_string(source, quoting, byte) => {
                    return if in_spec { Err(Fault::invalid("f-string: expecting '}'")) } else { Ok(()) };
                }
                _ => {}
            }
        }
    }

    fn skip_field(&mut self, source: &[u8], quoting: Quoting) -> Result<(), Fault> {
        if self.quotes >= MAX_NESTING {
            return Err(Fault::TooDeep);
        }
        let mut field = Self { depth: 1, quotes: self.quotes + 1, ..*self };
        while field.depth > 0 {
            field.advance(source)?;
            if field.depth == 1 && matches!(field.token, Token::Colon | Token::Walrus) {
                field.skip_text(source, quoting, true)?;
                break;
            }
        }
        (self.end, self.end_line) = (field.end, field.end_line);
        Ok(())
    }
}
