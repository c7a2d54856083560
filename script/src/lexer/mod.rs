//! Splits source text into tokens.
//!
//! A [`Lexer`] is a small `Copy` position that allocates nothing, so the compiler looks ahead and goes back by
//! copying it. There are no indent tokens: the compiler asks for the indentation of a statement's first token.

mod quoted;
mod token;

pub(crate) use quoted::Quoting;
pub(crate) use token::Token;

/// The most brackets that can be open at once, as in CPython.
const MAX_DEPTH: u8 = 200;

/// Why the text is not a token.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fault {
    /// A bracket, a triple-quoted string or a continued line is still open at the end of the source.
    Unfinished(&'static str),
    Invalid(&'static str),
    /// Valid Python that the language leaves out.
    LeftOut(&'static str),
    TooDeep,
}

impl Fault {
    #[inline(always)]
    fn invalid(message: &'static str) -> Self {
        Self::Invalid(if crate::HOST { message } else { "" })
    }

    #[inline(always)]
    fn unfinished(message: &'static str) -> Self {
        Self::Unfinished(if crate::HOST { message } else { "" })
    }
}

/// A token, and the place in the source from which the next one is read.
#[derive(Clone, Copy)]
pub(crate) struct Lexer {
    pub token: Token,
    /// The operator of a [`Token::Augmented`].
    pub operator: Token,
    /// How many brackets are open.
    pub depth: u8,
    /// How many f-strings are being skipped.
    quotes: u8,
    pub start: usize,
    pub end: usize,
    /// The line on which the token starts.
    pub line: u32,
    /// The line on which it ends.
    end_line: u32,
}

impl Lexer {
    /// A lexer that stands before the first line.
    pub const START: Self = Self {
        token: Token::Newline,
        operator: Token::End,
        depth: 0,
        quotes: 0,
        start: 0,
        end: 0,
        line: 1,
        end_line: 1,
    };

    pub fn text<'s>(&self, source: &'s [u8]) -> &'s [u8] {
        source.get(self.start..self.end).unwrap_or_default()
    }

    /// The byte that follows what has been read, or 0 at the end. Sources hold no 0.
    pub fn peek(&self, source: &[u8]) -> u8 {
        source.get(self.end).copied().unwrap_or(0)
    }

    /// Reads one byte, and any kind of line break as `\n`.
    pub fn take(&mut self, source: &[u8]) -> u8 {
        let mut byte = self.peek(source);
        self.end += usize::from(byte != 0);
        if byte == b'\r' {
            self.accept(source, b'\n');
            byte = b'\n';
        }
        self.end_line = self.end_line.wrapping_add(u32::from(byte == b'\n'));
        byte
    }

    pub fn accept(&mut self, source: &[u8], byte: u8) -> bool {
        let found = self.peek(source) == byte;
        self.end += usize::from(found);
        found
    }

    /// Goes back to the start of the token, so that it can be read byte by byte.
    pub fn unread(&mut self) {
        (self.end, self.end_line) = (self.start, self.line);
    }

    /// The column of a token that starts its line: with tabs eight wide, and with tabs one wide.
    pub fn indentation(&self, source: &[u8]) -> (usize, usize) {
        let before = source.get(..self.start).unwrap_or_default();
        let width = before.iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let blanks = before.get(before.len() - width..).unwrap_or_default();
        (
            blanks.iter().fold(0, |column, &byte| if byte == b'\t' { (column | 7) + 1 } else { column + 1 }),
            width,
        )
    }

    /// Moves to the next token.
    pub fn advance(&mut self, source: &[u8]) -> Result<(), Fault> {
        self.token = self.scan(source)?;
        Ok(())
    }

    fn scan(&mut self, source: &[u8]) -> Result<Token, Fault> {
        let line_is_empty = self.token >= Token::Newline;
        loop {
            while matches!(self.peek(source), b' ' | b'\t' | 0x0c) {
                self.end += 1;
            }
            (self.start, self.line) = (self.end, self.end_line);
            let byte = self.peek(source);
            if is_word_start(byte) {
                return self.word(source);
            }
            match self.take(source) {
                0 if self.depth > 0 => return Err(Fault::unfinished("a bracket was never closed")),
                0 if line_is_empty => return Ok(Token::End),
                b'\n' if line_is_empty || self.depth > 0 => {}
                0 | b'\n' => return Ok(Token::Newline),
                b'#' => {
                    while !matches!(self.peek(source), 0 | b'\n' | b'\r') {
                        self.end += 1;
                    }
                }
                b'\\' => match (self.take(source), self.peek(source)) {
                    (0 | b'\n', 0) => return Err(Fault::unfinished("unexpected end of input")),
                    (b'\n', _) => {}
                    _ => {
                        return Err(Fault::invalid("unexpected character after line continuation character"));
                    }
                },
                b'\'' | b'"' => return self.skip_string(source),
                b'0'..=b'9' => return self.number(source),
                b'.' if self.peek(source).is_ascii_digit() => return self.number(source),
                _ => return self.punctuation(source, byte),
            }
        }
    }

    fn word(&mut self, source: &[u8]) -> Result<Token, Fault> {
        let mut all = 0;
        while let byte = self.peek(source)
            && (is_word_start(byte) || byte.is_ascii_digit())
        {
            all |= byte;
            self.end += 1;
        }
        let word = self.text(source);
        if !all.is_ascii() && !is_identifier(word) {
            return Err(Fault::invalid("invalid character in identifier"));
        }
        if matches!(self.peek(source), b'\'' | b'"') && Quoting::is_prefix(word) {
            return self.skip_string(source);
        }
        match Token::from_word(word) {
            Token::Async | Token::Await => Err(Fault::LeftOut("'async' and 'await'")),
            Token::Yield => Err(Fault::LeftOut("generators ('yield')")),
            token => Ok(token),
        }
    }

    /// Finds the extent of a number. Its digits are checked when it is converted.
    fn number(&mut self, source: &[u8]) -> Result<Token, Fault> {
        self.unread();
        let prefixed = self.accept(source, b'0') && matches!(self.peek(source) | 0x20, b'x' | b'o' | b'b');
        self.end += usize::from(prefixed);
        let (mut point, mut exponent) = (false, false);
        loop {
            match self.peek(source) {
                b'0'..=b'9' | b'_' => {}
                byte if prefixed && byte.is_ascii_hexdigit() => {}
                _ if prefixed => break,
                b'j' | b'J' => return Err(Fault::LeftOut("complex numbers")),
                b'.' if !point && !exponent => point = true,
                b'e' | b'E'
                    if !exponent && matches!(source.get(self.end + 1), Some(b'0'..=b'9' | b'+' | b'-')) =>
                {
                    exponent = true;
                    self.end += 1;
                }
                _ => break,
            }
            self.end += 1;
        }
        Ok(if point || exponent { Token::Float } else { Token::Integer })
    }

    fn punctuation(&mut self, source: &[u8], byte: u8) -> Result<Token, Fault> {
        let next = self.peek(source);
        let (token, second_byte) = match (byte, next) {
            (b'*', b'*') => (Token::DoubleStar, true),
            (b'/', b'/') => (Token::DoubleSlash, true),
            (b'<', b'<') => (Token::ShiftLeft, true),
            (b'>', b'>') => (Token::ShiftRight, true),
            (b'<', b'=') => (Token::LessEqual, true),
            (b'>', b'=') => (Token::GreaterEqual, true),
            (b'=', b'=') => (Token::Equal, true),
            (b'!', b'=') => (Token::NotEqual, true),
            (b':', b'=') => (Token::Walrus, true),
            (b'-', b'>') => return Err(Fault::LeftOut("annotations")),
            _ => (single(byte).ok_or(Fault::invalid("invalid character"))?, false),
        };
        self.end += usize::from(second_byte);
        if token <= Token::Bar && self.accept(source, b'=') {
            self.operator = token;
            return Ok(Token::Augmented);
        } else if token.opens() {
            self.depth += 1;
            if self.depth > MAX_DEPTH {
                return Err(Fault::TooDeep);
            }
        } else if token.closes() {
            self.depth = self.depth.checked_sub(1).ok_or(Fault::invalid("unmatched closing bracket"))?;
        }
        Ok(token)
    }
}

fn single(byte: u8) -> Option<Token> {
    Some(match byte {
        b'+' => Token::Plus,
        b'-' => Token::Minus,
        b'*' => Token::Star,
        b'@' => Token::At,
        b'/' => Token::Slash,
        b'%' => Token::Percent,
        b'&' => Token::Ampersand,
        b'^' => Token::Caret,
        b'|' => Token::Bar,
        b'<' => Token::Less,
        b'>' => Token::Greater,
        b'~' => Token::Tilde,
        b'.' => Token::Dot,
        b'(' => Token::OpenParen,
        b'[' => Token::OpenBracket,
        b'{' => Token::OpenBrace,
        b')' => Token::CloseParen,
        b']' => Token::CloseBracket,
        b'}' => Token::CloseBrace,
        b',' => Token::Comma,
        b':' => Token::Colon,
        b';' => Token::Semicolon,
        b'!' => Token::Bang,
        b'=' => Token::Assign,
        _ => return None,
    })
}

fn is_word_start(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_' || !byte.is_ascii()
}

#[cfg(not(target_os = "none"))]
fn is_identifier(word: &[u8]) -> bool {
    let mut chars = core::str::from_utf8(word).unwrap_or_default().chars();
    chars.next().is_some_and(|first| first == '_' || unicode_ident::is_xid_start(first))
        && chars.all(unicode_ident::is_xid_continue)
}

/// Firmware has no room for Unicode's tables. It refuses the UTF-8 lead bytes of the blocks where typographic
/// spaces, quotes and symbols are, and lets the micro sign through.
#[cfg(target_os = "none")]
fn is_identifier(word: &[u8]) -> bool {
    !word.windows(2).any(|pair| matches!(pair, [0xc2, ..=0xb4 | 0xb6..] | [0xe2, _] | [0xf0, 0x9f]))
}
