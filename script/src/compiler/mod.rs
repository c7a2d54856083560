//! Compiles source text to bytecode, with no syntax tree in between.
//!
//! The same parser runs twice. The first pass emits nothing and learns what each scope binds; the second emits
//! code. Where Python evaluates out of order (assignments, conditional expressions, comprehensions), the parser
//! skips ahead over tokens and comes back.
//!
//! Failure is sticky: the first fault raises its exception and turns the rest of the source into [`Token::End`],
//! so no parsing function returns a `Result`.

mod assignment;
mod call;
mod condition;
mod control;
mod definition;
mod display;
#[cfg(feature = "full")]
mod docstring;
mod emit;
mod expression;
mod guarded;
mod names;
mod pending;
mod scope;
mod statement;
mod string;
mod tokens;

use tintype_core::{Exc, Raised, Result, Rt, Value, Vec};

use crate::bytecode::Index;
use crate::code::Code;
use crate::lexer::{Fault, Lexer, Token};
use crate::{FULL, HOST};
use control::Block;
use emit::{Counts, Unit};
use names::Names;
use scope::{Scope, Symbol};

/// How a source is meant to be run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// As a script.
    File,
    /// As an entry at the console: each expression statement prints its value, unless that is `None`.
    Interactive,
    /// As one expression, whose value is the result.
    Expression,
}

/// The most used members come first, where Thumb's short instructions reach them.
#[repr(C)]
struct Compiler<'s, 'r> {
    lexer: Lexer,
    mode: Mode,
    /// Whether this is the second pass.
    emitting: bool,
    /// Whether a comprehension's iterable is being read.
    in_iterable: bool,
    failure: Option<Raised>,
    rt: Rt<'r>,
    source: &'s [u8],
    /// The line that new instructions and errors belong to: that of the last token taken.
    line: u32,
    unit: Unit<'r>,
    /// The line of the outermost open bracket.
    bracket_line: u32,
    /// How far [`Compiler::skip`] has read, and where the last token that may hold an `if` ends.
    skipped_to: usize,
    last_if: usize,
    names: Names<'r>,
    symbols: Vec<'r, Symbol>,
    /// What the first pass learned about each scope and `try` statement, in the order of their starts.
    facts: Vec<'r, Index>,
    facts_used: usize,
    /// The symbols that surely have a value here, or the keywords of the calls being read.
    trail: Vec<'r, Index>,
    blocks: Vec<'r, Block>,
    /// The start of the qualified name of what is defined here.
    path: Vec<'r, u8>,
    /// The string being built.
    text: Vec<'r, u8>,
    scope: Scope,
    counts: Counts,
}

/// Compiles `source` into `module`, which says where it came from and which globals it uses.
pub(crate) fn compile<'r>(rt: Rt<'r>, source: &[u8], mode: Mode, module: Code<'r>) -> Result<Value<'r>> {
    let mut compiler = Compiler {
        rt,
        lexer: Lexer::START,
        source: source.strip_prefix(b"\xef\xbb\xbf").unwrap_or(source),
        mode,
        emitting: false,
        in_iterable: false,
        failure: None,
        line: 1,
        bracket_line: 1,
        skipped_to: 0,
        last_if: 0,
        unit: Unit::new(module),
        scope: Scope::default(),
        counts: Counts::default(),
        names: Names::default(),
        symbols: Vec::new(),
        facts: Vec::new(),
        facts_used: 0,
        trail: Vec::new(),
        blocks: Vec::new(),
        path: Vec::new(),
        text: Vec::new(),
    };
    compiler.check_encoding();
    compiler.pass();
    compiler.make_room();
    compiler.emitting = compiler.failure.is_none();
    compiler.pass();
    // The rest of the compiler goes before the tables are trimmed.
    let Compiler { failure, unit, .. } = { compiler };
    match failure {
        Some(raised) => Err(raised),
        None => unit.code.finish(rt),
    }
}

impl<'r> Compiler<'_, 'r> {
    fn pass(&mut self) {
        (self.skipped_to, self.last_if, self.facts_used) = (0, 0, 0);
        self.seek(&Lexer::START);
        #[cfg(all(feature = "full", not(target_os = "none")))]
        if self.mode == Mode::File {
            self.store_docstring();
        }
        self.advance();
        let result = if self.mode == Mode::Expression {
            let value = self.expression_list();
            self.expect(Token::Newline);
            value
        } else {
            self.statements((0, 0));
            self.constant(Value::NONE)
        };
        self.emit_return(result);
        self.expect(Token::End);
    }

    /// Sizes the tables from what the first pass has counted, as one that grows needs room for two copies.
    fn make_room(&mut self) {
        if !HOST && self.failure.is_none() {
            let (rt, code, counts) = (self.rt, &mut self.unit.code, &self.counts);
            self.names.entries.shrink_to_fit(rt);
            self.symbols.shrink_to_fit(rt);
            let result = code
                .instructions
                .reserve_exact(rt, counts.instructions)
                .and_then(|()| code.sites.reserve_exact(rt, counts.sites))
                .and_then(|()| code.globals.reserve_exact(rt, counts.globals));
            self.check(result);
        }
    }

    fn check_encoding(&mut self) {
        let source = self.source;
        let valid = core::str::from_utf8(source).map_or_else(|error| error.valid_up_to(), str::len);
        let readable = source.iter().take(valid).take_while(|&&byte| byte != 0).count();
        #[cfg(all(feature = "full", not(target_os = "none")))]
        if let Some(encoding) = crate::source::foreign_encoding(source) {
            self.fail_about(Exc::SyntaxError, "the source must be UTF-8, not ", encoding);
        }
        if readable < source.len() {
            self.line += source.iter().take(readable).filter(|&&byte| byte == b'\n').count() as u32;
            self.fail_as(Exc::SyntaxError, "the source must be UTF-8, without null bytes");
        }
    }

    /// Records the failure of a runtime operation.
    fn check<T>(&mut self, result: Result<T>) -> Option<T> {
        if let Err(raised) = result {
            self.stop(raised);
        }
        result.ok()
    }

    #[inline(never)]
    fn stop(&mut self, raised: Raised) {
        self.failure = Some(raised);
        self.emitting = false;
        self.lexer.token = Token::End;
    }

    /// Call before recursing. After a failure, nothing recurses.
    fn check_stack(&mut self) {
        if self.failure.is_none() {
            self.check(self.rt.check_stack());
        }
    }

    /// Refuses invalid Python. Firmware has no room for the reasons.
    #[inline(always)]
    fn fail(&mut self, message: &str) {
        if HOST { self.fail_as(Exc::SyntaxError, message) } else { self.invalid() }
    }

    #[inline(never)]
    fn invalid(&mut self) {
        self.fail_as(Exc::SyntaxError, "invalid syntax");
    }

    fn fail_as(&mut self, kind: Exc, message: &str) {
        self.text.clear();
        self.fail_about(kind, message, b"");
    }

    /// Refuses valid Python that the language leaves out.
    fn left_out(&mut self, construct: &str) {
        self.text.clear();
        self.add_text(construct.as_bytes());
        self.fail_about(Exc::SyntaxError, " are not supported", b"");
    }

    /// Refuses a construct that the lean console has no room for, and says whether it did.
    #[inline(always)]
    fn lacks_room(&mut self, construct: &str) -> bool {
        if !FULL {
            self.left_out(construct);
        }
        !FULL
    }

    /// Raises with a message of three parts: `self.text`, `message` and `subject`.
    fn fail_about(&mut self, kind: Exc, message: &str, subject: &[u8]) {
        self.add_text(message.as_bytes());
        self.add_text(subject);
        if self.failure.is_none() {
            let raised = crate::traceback::raise_at(self.rt, kind, &self.text, &self.unit.code, self.line);
            self.stop(raised);
        }
    }

    fn fail_to_lex(&mut self, fault: Fault) {
        self.line = self.lexer.line;
        match fault {
            Fault::Unfinished(message) if self.lexer.depth > 0 => {
                self.line = self.bracket_line;
                self.fail(message);
            }
            Fault::Unfinished(message) | Fault::Invalid(message) => self.fail(message),
            Fault::LeftOut(construct) => self.left_out(construct),
            Fault::TooDeep => self.fail_as(Exc::RecursionError, "too many nested brackets or f-strings"),
        }
    }

    /// Narrows a table's length, and fails if it has grown too long.
    fn index(&mut self, length: usize) -> Index {
        if length >= Index::MAX as usize {
            self.too_large();
        }
        length as Index
    }

    fn too_large(&mut self) {
        self.fail_as(Exc::SyntaxError, "too many variables, names or instructions");
    }

    fn add_text(&mut self, bytes: &[u8]) {
        if self.failure.is_none() {
            let result = self.text.extend_from_slice(self.rt, bytes);
            self.check(result);
        }
    }

    /// Starts a fact, which the first pass sets with [`Compiler::learn`] and the second one gets here.
    fn next_fact(&mut self) -> (usize, Index) {
        let at = self.facts_used;
        self.facts_used += 1;
        if at == self.facts.len() {
            let result = self.facts.push(self.rt, 0);
            self.check(result);
        }
        (at, self.facts.get(at).copied().unwrap_or(0))
    }

    fn learn(&mut self, at: usize, value: Index) {
        if let Some(fact) = self.facts.get_mut(at) {
            *fact = value;
        }
    }
}
