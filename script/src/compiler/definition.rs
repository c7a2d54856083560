//! `def`, `lambda` and `class`.

use tintype_core::Value;

use super::Compiler;
use super::control::Enclosure;
use super::emit::Unit;
use super::names::NameId;
use super::pending::Expression;
use super::scope::{Kind, Place, usage};
use super::statement::Indent;
use crate::bytecode::{NOTHING, Op, Signature, flag};
use crate::code::Code;
use crate::lexer::Token;

impl<'r> Compiler<'_, 'r> {
    /// A function or class with its decorators.
    #[inline(never)]
    pub(super) fn definition(&mut self, indent: Indent) {
        let base = self.unit.top;
        while self.clause(Token::At, indent) {
            let decorator = self.named_expression();
            self.callee(decorator);
            self.expect(Token::Newline);
        }
        let is_class = self.clause(Token::Class, indent);
        if !is_class && !self.clause(Token::Def, indent) {
            self.unexpected("invalid syntax");
        }
        let (line, written, path) = (self.line, self.lexer, self.path.len());
        let name = self.identifier();
        if self.token() == Token::OpenBracket {
            self.left_out("type parameters");
        }
        let is_global = self.scope.kind != Kind::Module && matches!(self.place(name, 0), Place::Global);
        let start = self.extend_path(written.text(self.source), is_global);
        let mut value =
            if is_class { self.class(&written, start, indent) } else { self.function(start, Some(indent)) };
        self.path.truncate(path);
        self.line = line;
        while value.a() > base && self.failure.is_none() {
            let home = self.push(value) - 2;
            value = Expression::new(Op::Call, home, home, 1);
        }
        self.store(name, value);
    }

    /// Adds to the qualified name, or starts a new one after a null byte. Returns where it starts.
    fn extend_path(&mut self, part: &[u8], afresh: bool) -> usize {
        let result = self.path.extend_from_slice(self.rt, if afresh { b"\0" } else { b"" });
        let result = result.and_then(|()| self.path.extend_from_slice(self.rt, part));
        self.check(result);
        self.path.iter().rposition(|&byte| byte == 0).map_or(0, |at| at + 1)
    }

    fn intern_path(&mut self, start: usize) -> NameId {
        let path = core::mem::take(&mut self.path);
        let name = self.intern(path.get(start..).unwrap_or_default());
        self.path = path;
        name
    }

    #[inline(never)]
    pub(super) fn lambda(&mut self) -> Expression {
        self.check_stack();
        self.advance();
        let path = self.path.len();
        let start = self.extend_path(b"<lambda>", false);
        let value = self.function(start, None);
        self.path.truncate(path);
        value
    }

    /// Compiles the parameters and the body: a block at `indent`, or a lambda's expression.
    #[inline(never)]
    fn function(&mut self, path: usize, indent: Option<Indent>) -> Expression {
        let end = if indent.is_some() { Token::CloseParen } else { Token::Colon };
        if indent.is_some() {
            self.expect(Token::OpenParen);
        }
        let (home, parameters, line) = (self.unit.top, self.lexer, self.line);
        let signature = self.defaults(end);
        self.seek(&parameters);

        let name = self.intern_path(path);
        let mut code = Code::new(self.rt, &self.unit.code.module, &self.unit.code.file);
        (code.name, code.signature) = (self.names.string(name), signature);
        let outer_unit = core::mem::replace(&mut self.unit, Unit::new(code));
        self.extend_path(b".<locals>.", false);
        let outer = self.enter(Kind::Function);
        self.open(Enclosure::Function, 0);
        self.parameters(end);
        self.load_closure();
        let result = match indent {
            None => self.expression(),
            Some(indent) => {
                #[cfg(feature = "full")]
                {
                    self.unit.code.doc = self.docstring();
                }
                self.suite(indent);
                self.constant(Value::NONE)
            }
        };
        self.emit_return(result);
        self.close();
        let first = self.scope.first;
        self.leave(&outer);
        self.finish_function(outer_unit, first);
        self.line = line;
        self.build(Op::MakeFunction, home)
    }

    /// Goes back to the outer function, and loads the cells and the code of the inner one.
    fn finish_function(&mut self, outer: Unit<'r>, symbols: crate::bytecode::Index) {
        let inner = core::mem::replace(&mut self.unit, outer);
        if !self.emitting {
            return;
        }
        self.each_symbol(symbols, |compiler, _, symbol| {
            if let Some(register) = compiler.outer_cell(&symbol) {
                compiler.push(compiler.borrowed(register));
            }
        });
        let result = inner.code.finish(self.rt);
        if let Some(code) = self.check(result) {
            let code = self.constant(code);
            self.push(code);
        }
    }

    /// Checks the parameters and evaluates the defaults, with a gap for each later parameter that has none.
    fn defaults(&mut self, end: Token) -> Signature {
        let (mut signature, mut starred, mut count) = (Signature::default(), false, 0);
        while self.token() != end && !signature.collects_keywords {
            if self.accept(Token::DoubleStar) {
                self.expect(Token::Name);
                signature.collects_keywords = true;
            } else if !starred && self.accept(Token::Star) {
                starred = true;
                signature.collects_positional = self.accept(Token::Name);
            } else if !starred && count > 0 && signature.positional_only == 0 && self.accept(Token::Slash) {
                signature.positional_only = signature.named;
            } else {
                self.expect(Token::Name);
                count += 1;
                signature.named = self.narrow(count);
                if !starred {
                    signature.positional = signature.named;
                }
                self.default(&mut signature, starred);
            }
            if self.token() == Token::Colon && end != Token::Colon {
                self.left_out("annotations");
            }
            if !self.accept(Token::Comma) {
                break;
            }
        }
        if starred && !signature.collects_positional && signature.named == signature.positional {
            self.fail("named arguments must follow bare *");
        }
        self.expect(end);
        signature.exactly = if starred || signature.collects_keywords { usize::MAX } else { count };
        signature
    }

    fn default(&mut self, signature: &mut Signature, keyword_only: bool) {
        let value = if self.accept(Token::Assign) {
            self.expression()
        } else if signature.defaults == 0 {
            return;
        } else if keyword_only {
            self.borrowed(NOTHING)
        } else {
            return self.fail("parameter without a default follows parameter with a default");
        };
        self.push(value);
        signature.defaults = signature.defaults.wrapping_add(1);
    }

    /// Declares the parameters in the order of their registers. The named ones are also the first constants.
    fn parameters(&mut self, end: Token) {
        let mut collectors = [None; 2];
        while self.token() != end && self.token() != Token::End {
            let kind = self.token();
            if kind != Token::Name {
                self.advance();
            }
            if self.token() == Token::Name {
                let name = self.identifier();
                match kind {
                    Token::Star => collectors[0] = Some(name),
                    Token::DoubleStar => collectors[1] = Some(name),
                    _ => {
                        self.add_constant(self.names.string(name));
                        self.parameter(name);
                    }
                }
            }
            if self.accept(Token::Assign) {
                self.skip_expression();
            }
            self.accept(Token::Comma);
        }
        for name in collectors.into_iter().flatten() {
            self.parameter(name);
        }
        self.advance();
    }

    fn parameter(&mut self, name: NameId) {
        if self.note(name, usage::BOUND | usage::PARAMETER) != 0 {
            self.fail_on_name(name, "is a duplicate parameter");
        }
    }

    /// The body runs inline, with its namespace in a register.
    #[inline(never)]
    fn class(&mut self, written: &crate::lexer::Lexer, path: usize, indent: Indent) -> Expression {
        let (name, line) = (written.text(self.source), self.line);
        let interned = self.intern(name);
        let constant = self.name_constant(interned);
        let home = self.push(constant);
        if self.token() == Token::OpenParen {
            self.arguments(true);
        } else {
            self.emit_op(Op::Clear, home + 1, home + 3, 0);
            self.reserve(2);
        }
        self.reserve(2);
        let qualified = self.intern_path(path);
        let qualified = self.name_constant(qualified);
        let prepare = self.unary(Op::PrepareClass, qualified);
        self.line = line;
        self.put(prepare, home);
        self.extend_path(b".", false);

        let outside = self.enter(Kind::Inline);
        let cell = self.class_cell(usage::BOUND);
        let around = self.enter(Kind::Class);
        let underscores = name.iter().take_while(|&&byte| byte == b'_').count();
        (self.scope.namespace, self.scope.class_name) =
            (home + 4, (written.start + underscores, written.end));
        self.open(Enclosure::Class, 0);
        #[cfg(feature = "full")]
        self.store_docstring();
        self.suite(indent);
        self.close();
        self.leave(&around);
        self.leave(&outside);
        self.line = line;
        Expression::new(Op::BuildClass, home, cell, home).flagged(flag::TEMP_B)
    }

    /// The register of the `__class__` cell, if there is one.
    fn class_cell(&mut self, usage: u16) -> u16 {
        let name = self.intern(b"__class__");
        match self.place(name, usage) {
            Place::Register(index) if self.symbol(index).has(usage::CAPTURED) => self.symbol(index).register,
            _ => NOTHING,
        }
    }

    /// Loads what `super()` stands for: the class's cell and the function's first argument, or nothing for either.
    pub(super) fn push_class_and_self(&mut self) {
        let cell = self.class_cell(usage::READ);
        self.push(self.borrowed(cell));
        let first = match self.unit.code.signature.positional {
            0 => self.borrowed(NOTHING),
            _ if self.symbol(self.scope.parameters).has(usage::CAPTURED) => {
                self.operation(Op::LoadCell, 0, NOTHING)
            }
            _ => self.borrowed(0),
        };
        self.push(first);
    }

    /// Loads what `vars()` stands for: a class's namespace, a dictionary of the locals, or nothing for the globals.
    pub(super) fn push_namespace(&mut self) {
        if !crate::HOST || self.scope.kind == Kind::Class || !self.scope.in_function {
            let namespace = if self.scope.kind == Kind::Class { self.scope.namespace } else { NOTHING };
            self.push(self.borrowed(namespace));
            return;
        }
        self.push(self.build(Op::BuildDict, self.unit.top));
        self.each_symbol(self.scope.parameters, |compiler, _, symbol| {
            if symbol.has(usage::IN_REGISTER) {
                let dict = compiler.borrowed(compiler.unit.top - 1);
                let name = compiler.name_constant(symbol.name);
                let entry =
                    compiler.binary(Op::SetLocal, dict, name).flagged(symbol.has(usage::CAPTURED).into());
                compiler.put(entry, symbol.register);
            }
        });
    }
}
