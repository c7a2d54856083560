//! Takes tokens, and looks ahead over them.

use super::Compiler;
use crate::lexer::{Lexer, Token};

impl<'s> Compiler<'s, '_> {
    pub(super) fn token(&self) -> Token {
        self.lexer.token
    }

    pub(super) fn token_text(&self) -> &'s [u8] {
        self.lexer.text(self.source)
    }

    pub(super) fn advance(&mut self) {
        if self.failure.is_some() {
            return;
        }
        self.line = self.lexer.line;
        if self.lexer.depth == 0 {
            self.bracket_line = self.line;
        }
        if let Err(fault) = self.lexer.advance(self.source) {
            self.fail_to_lex(fault);
        } else if self.token() == Token::If
            || self.token() == Token::String && self.token_text().first().is_some_and(u8::is_ascii_alphabetic)
        {
            self.last_if = self.last_if.max(self.lexer.end);
        }
    }

    pub(super) fn accept(&mut self, token: Token) -> bool {
        let found = self.token() == token;
        if found {
            self.advance();
        }
        found
    }

    pub(super) fn expect(&mut self, token: Token) {
        if !self.accept(token) {
            self.unexpected(match token {
                Token::Colon => "expected ':'",
                Token::Else => "expected 'else' after 'if' expression",
                _ => "invalid syntax",
            });
        }
    }

    /// Fails on the line of the token that has not been taken.
    #[inline(always)]
    pub(super) fn unexpected(&mut self, message: &str) {
        self.line = self.lexer.line;
        self.fail(message);
    }

    /// The token after this one.
    pub(super) fn next_token(&self) -> Token {
        let mut ahead = self.lexer;
        ahead.advance(self.source).map_or(Token::End, |()| ahead.token)
    }

    /// Goes to a saved position.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn seek(&mut self, position: &Lexer) {
        if self.failure.is_none() {
            self.lexer = *position;
        }
    }

    /// Goes to a saved position, and returns the one that it leaves.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn detour(&mut self, position: &Lexer) -> Lexer {
        let left = self.lexer;
        self.seek(position);
        left
    }

    /// Skips one token, or a whole pair of brackets.
    pub(super) fn skip_one(&mut self) {
        let outside = self.lexer.depth.wrapping_sub(1);
        if self.token().opens() {
            while self.lexer.depth != outside && self.token() != Token::End {
                self.advance();
            }
        }
        self.advance();
    }

    /// Skips to the first token outside brackets and lambda parameters that is `wanted`, or is `stop` or a later
    /// kind, and returns it.
    pub(super) fn skip(&mut self, stop: Token, wanted: Token) -> Token {
        let mut lambdas = 0usize;
        loop {
            match self.token() {
                Token::Lambda => lambdas += 1,
                Token::Colon if lambdas > 0 => lambdas -= 1,
                token if token >= Token::CloseParen || lambdas == 0 && (token >= stop || token == wanted) => {
                    self.skipped_to = self.skipped_to.max(self.lexer.start);
                    return token;
                }
                _ => {}
            }
            self.skip_one();
        }
    }

    /// Skips an expression, and returns the token after it.
    pub(super) fn skip_expression(&mut self) -> Token {
        self.skip(Token::Comma, Token::End)
    }

    /// Skips expressions and the commas between them, and returns the token after them.
    pub(super) fn skip_list(&mut self) -> Token {
        self.skip(Token::For, Token::End)
    }

    /// The position of the `if`, if a conditional expression starts here.
    pub(super) fn find_if(&mut self) -> Option<Lexer> {
        // An expression that has been skipped without meeting an `if` is not read again at each level of nesting.
        if (self.last_if..self.skipped_to).contains(&self.lexer.start) {
            return None;
        }
        let (start, line) = (self.lexer, self.line);
        let found = self.skip(Token::If, Token::End) == Token::If;
        self.line = line;
        let end = self.detour(&start);
        found.then_some(end)
    }

    /// The token after this token, or after the pair of brackets that it opens.
    pub(super) fn token_after_brackets(&mut self) -> Token {
        let start = self.lexer;
        self.skip_one();
        self.detour(&start).token
    }

    /// The token after the expression that starts here.
    pub(super) fn token_after_expression(&mut self) -> Token {
        let start = self.lexer;
        self.skip_expression();
        self.detour(&start).token
    }
}
