//! Finds the string that documents a script, a function or a class.

use tintype_core::Value;

use super::Compiler;
use crate::bytecode::Op;
use crate::lexer::Token;

impl<'r> Compiler<'_, 'r> {
    /// The docstring of the block after the colon here, or `None`. It takes no tokens.
    #[inline(never)]
    pub(super) fn docstring(&mut self) -> Value<'r> {
        let start = self.lexer;
        self.advance();
        self.accept(Token::Newline);
        let first = self.lexer;
        while self.token() == Token::String
            && let quoting = { self.lexer }.open_string(self.source)
            && !quoting.bytes
            && !quoting.formatted
        {
            self.advance();
        }
        let mut doc = Value::NONE;
        if self.emitting && first.token == Token::String && self.at_statement_end() {
            self.seek(&first);
            let literal = self.strings();
            if let Some(text) = self.constant_value(literal.b()).filter(|_| literal.is(Op::Move)) {
                doc = text.clone();
                if crate::HOST {
                    doc = self.dedent(&doc);
                }
            }
        }
        self.seek(&start);
        doc
    }

    /// Binds `__doc__` in a class or a script that has a docstring.
    pub(super) fn store_docstring(&mut self) {
        let doc = self.docstring();
        if !doc.is_none() {
            let (name, doc) = (self.intern(b"__doc__"), self.constant(doc));
            self.store(name, doc);
        }
    }

    /// Takes out the first line's indentation and what the others have in common, as CPython does.
    fn dedent(&mut self, doc: &Value<'r>) -> Value<'r> {
        let lines = doc.as_str().map_or(&[][..], |doc| doc.as_bytes()).split_inclusive(|&byte| byte == b'\n');
        let blanks = |line: &[u8]| line.iter().take_while(|&&byte| byte == b' ').count();
        let filled =
            lines.clone().skip(1).filter(|line| line.get(blanks(line)).is_some_and(|&byte| byte != b'\n'));
        let (common, mut margin) = (filled.map(blanks).min().unwrap_or(0), usize::MAX);
        for line in lines {
            self.add_text(line.get(blanks(line).min(margin)..).unwrap_or_default());
            margin = common;
        }
        let text = self.intern_text();
        self.names.string(text)
    }
}
