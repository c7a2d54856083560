//! Finds out where each variable lives, and emits its loads, stores and deletions.
//!
//! Comprehensions and class bodies have scopes of their own, but run inline in the enclosing function's frame.

use super::Compiler;
use super::names::NameId;
use super::pending::Expression;
use crate::bytecode::{Index, NOTHING, Op, flag};

/// What is known about a [`Symbol`].
pub(super) mod usage {
    pub const READ: u16 = 1;
    pub const BOUND: u16 = 1 << 1;
    pub const GLOBAL: u16 = 1 << 2;
    pub const NONLOCAL: u16 = 1 << 3;
    /// An inner scope uses it.
    pub const INNER: u16 = 1 << 4;
    /// An inner function uses it, so its register holds a cell.
    pub const CAPTURED: u16 = 1 << 5;
    /// It can lose its value.
    pub const DELETED: u16 = 1 << 6;
    /// `:=` can change it in the middle of an expression.
    pub const WALRUS: u16 = 1 << 7;
    pub const IN_CLASS: u16 = 1 << 8;
    pub const IN_REGISTER: u16 = 1 << 9;
    /// It has a value on every path to the code being compiled.
    pub const ASSIGNED: u16 = 1 << 10;
    pub const PARAMETER: u16 = 1 << 11;
}
use usage::*;

/// A name as one scope uses it. Symbols are counted from 1, and 0 is none.
#[derive(Clone, Copy, Default)]
pub(super) struct Symbol {
    pub name: NameId,
    /// The next symbol of the same scope.
    pub next: Index,
    /// The symbol of the same name in an outer scope.
    shadowed: Index,
    depth: u16,
    pub usage: u16,
    pub register: u16,
}

impl Symbol {
    pub fn has(&self, usage: u16) -> bool {
        self.usage & usage != 0
    }

    pub fn is_local(&self) -> bool {
        self.usage & (BOUND | GLOBAL | NONLOCAL) == BOUND
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Kind {
    #[default]
    Module,
    Function,
    Class,
    /// A comprehension, or the scope around a class body that holds `__class__`.
    Inline,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Scope {
    pub kind: Kind,
    /// Whether a function is being compiled, however many inline scopes lie between.
    pub in_function: bool,
    depth: u16,
    /// The register of a class body's namespace.
    pub namespace: u16,
    pub first: Index,
    last: Index,
    /// The first symbol of the enclosing function.
    pub parameters: Index,
    /// The fact that holds `first`.
    fact: usize,
    /// Where the innermost class's name is in the source, without its leading underscores.
    pub class_name: (usize, usize),
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    Global,
    /// In the namespace of the class being defined. Reading it falls back to the globals.
    Namespace,
    Register(Index),
}

impl<'r> Compiler<'_, 'r> {
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn symbol(&self, index: Index) -> Symbol {
        self.symbols.get((index as usize).wrapping_sub(1)).copied().unwrap_or_default()
    }

    pub(super) fn symbol_mut(&mut self, index: Index) -> Option<&mut Symbol> {
        self.symbols.get_mut((index as usize).wrapping_sub(1))
    }

    fn innermost(&mut self, name: NameId) -> Index {
        self.names.get(name).map_or(0, |name| name.symbol)
    }

    /// Makes `symbol` the innermost one of its name.
    fn expose(&mut self, name: NameId, symbol: Index) {
        if let Some(name) = self.names.get(name) {
            name.symbol = symbol;
        }
    }

    /// In the first pass, records a use of `name` in this scope. Returns the uses before it.
    pub(super) fn note(&mut self, name: NameId, mut usage: u16) -> u16 {
        // Only an error message needs the symbols of the globals.
        if self.emitting || !crate::HOST && self.scope.depth == 0 {
            return 0;
        }
        if usage & WALRUS != 0 && self.scope.kind != Kind::Inline {
            usage |= BOUND;
        }
        let (shadowed, depth) = (self.innermost(name), self.scope.depth);
        if let Some(symbol) = self.symbol_mut(shadowed)
            && symbol.depth == depth
        {
            let before = symbol.usage;
            symbol.usage |= usage;
            return before;
        }
        if self.scope.kind == Kind::Class {
            usage |= IN_CLASS;
        }
        let result =
            self.symbols.push(self.rt, Symbol { name, next: 0, shadowed, depth, usage, register: 0 });
        if self.check(result).is_some() {
            let index = self.index(self.symbols.len());
            self.expose(name, index);
            match self.symbol_mut(self.scope.last) {
                Some(last) => last.next = index,
                None => self.scope.first = index,
            }
            self.scope.last = index;
        }
        0
    }

    /// Opens a scope, and returns the outer one. In the second pass its variables get their registers.
    pub(super) fn enter(&mut self, kind: Kind) -> Scope {
        let outer = self.scope;
        let (fact, first) = self.next_fact();
        let in_function = outer.in_function || kind == Kind::Function;
        let parameters = if kind == Kind::Function { first } else { outer.parameters };
        let depth = outer.depth.wrapping_add(1);
        self.scope = Scope { kind, in_function, depth, first, last: 0, parameters, fact, ..outer };
        let base = self.unit.top;
        self.each_symbol(first, |compiler, index, symbol| {
            // The first pass may have met the outer symbol after this one.
            let shadowed = compiler.innermost(symbol.name);
            if let Some(symbol) = compiler.symbol_mut(index) {
                symbol.shadowed = shadowed;
            }
            compiler.expose(symbol.name, index);
            if symbol.is_local() && !symbol.has(IN_CLASS) {
                compiler.give_register(index, 0);
            }
        });
        if kind == Kind::Inline && base < self.unit.top {
            self.emit_op(Op::Clear, base, self.unit.top, 0);
        }
        self.each_symbol(first, |compiler, _, symbol| {
            if symbol.has(IN_REGISTER) && symbol.has(CAPTURED) {
                compiler.emit_op(Op::MakeCell, symbol.register, symbol.register, NOTHING);
            }
        });
        outer
    }

    pub(super) fn each_symbol(&mut self, mut index: Index, action: fn(&mut Self, Index, Symbol)) {
        while index != 0 {
            let symbol = self.symbol(index);
            action(self, index, symbol);
            index = symbol.next;
        }
    }

    fn give_register(&mut self, index: Index, usage: u16) {
        let register = self.reserve(1);
        if let Some(symbol) = self.symbol_mut(index) {
            symbol.register = register;
            symbol.usage |= IN_REGISTER | usage;
        }
    }

    /// Gives a register to each variable that the function just entered shares with an outer one.
    /// They come last among its variables, and a call fills them.
    pub(super) fn load_closure(&mut self) {
        let base = self.unit.top;
        self.each_symbol(self.scope.first, |compiler, index, symbol| {
            if compiler.outer_cell(&symbol).is_some() {
                compiler.give_register(index, CAPTURED);
            }
        });
        self.unit.code.locals = self.unit.top;
        self.unit.code.has_closure = base < self.unit.top;
    }

    /// The outer function's register for a variable that a function does not own.
    pub(super) fn outer_cell(&self, symbol: &Symbol) -> Option<u16> {
        match self.resolve(symbol.shadowed, false) {
            Place::Register(outer) if !symbol.is_local() && !symbol.has(GLOBAL) => {
                Some(self.symbol(outer).register)
            }
            _ => None,
        }
    }

    /// Closes the scope. In the first pass, the outer one learns of the names that this one does not own.
    pub(super) fn leave(&mut self, outer: &Scope) {
        let inner = core::mem::replace(&mut self.scope, *outer);
        self.learn(inner.fact, inner.first);
        let mut index = inner.first;
        while index != 0 {
            let symbol = self.symbol(index);
            self.expose(symbol.name, symbol.shadowed);
            let owned = symbol.is_local() || symbol.has(GLOBAL);
            if !self.emitting && (!owned || symbol.has(IN_CLASS) && symbol.has(INNER)) {
                let passed = match inner.kind {
                    Kind::Function => CAPTURED,
                    Kind::Class => symbol.usage & (CAPTURED | DELETED),
                    _ => symbol.usage & (CAPTURED | DELETED | WALRUS),
                };
                if passed & WALRUS != 0 && outer.kind == Kind::Class {
                    self.fail_on_name(symbol.name, "cannot be assigned by a comprehension in a class body");
                }
                self.note(symbol.name, INNER | passed);
            }
            if inner.kind == Kind::Inline && symbol.has(BOUND) && symbol.has(WALRUS) {
                self.fail_on_name(symbol.name, "is a comprehension's variable, which ':=' cannot assign");
            }
            index = symbol.next;
        }
    }

    /// Follows a name outwards from the symbol `index`. Only a class body itself sees the names that it binds.
    fn resolve(&self, mut index: Index, from_here: bool) -> Place {
        let in_class = from_here && self.scope.kind == Kind::Class;
        while self.emitting && index != 0 {
            let symbol = self.symbol(index);
            let own = symbol.depth == self.scope.depth;
            if symbol.has(IN_REGISTER) {
                return Place::Register(index);
            } else if in_class && own && symbol.is_local() {
                break;
            } else if symbol.has(GLOBAL) && (from_here && own || !symbol.has(IN_CLASS)) {
                if own {
                    return Place::Global;
                }
                break;
            }
            index = symbol.shadowed;
        }
        if in_class { Place::Namespace } else { Place::Global }
    }

    pub(super) fn place(&mut self, name: NameId, usage: u16) -> Place {
        self.note(name, usage);
        let symbol = self.innermost(name);
        self.resolve(symbol, true)
    }

    /// The name of a variable, as an operand for an error message.
    fn name_operand(&mut self, name: NameId) -> u16 {
        let name = self.name_constant(name);
        if name.is(Op::Move) { name.b() } else { NOTHING }
    }

    pub(super) fn load(&mut self, name: NameId) -> Expression {
        let symbol = match self.place(name, READ) {
            Place::Global => return Expression::with_wide(Op::LoadGlobal, self.unit.top, self.global(name)),
            Place::Namespace => {
                let global = self.global(name);
                let global = self.narrow(global);
                return self.operation(Op::LoadName, self.scope.namespace, global);
            }
            Place::Register(index) => self.symbol(index),
        };
        let own = flag::OWN * u8::from(symbol.is_local() && self.scope.kind != Kind::Class);
        if symbol.has(CAPTURED) {
            let name = self.name_operand(name);
            return self.operation(Op::LoadCell, symbol.register, name).flagged(own);
        }
        if symbol.has(DELETED) || !symbol.has(ASSIGNED | PARAMETER) {
            let name = self.name_operand(name);
            self.emit(Expression::new(Op::Check, NOTHING, symbol.register, name).flagged(own));
        }
        let value = self.borrowed(symbol.register);
        if symbol.has(WALRUS) { Self::temporary(self.push(value)) } else { value }
    }

    pub(super) fn store(&mut self, name: NameId, value: Expression) {
        self.store_as(name, value, BOUND);
    }

    pub(super) fn store_as(&mut self, name: NameId, value: Expression, usage: u16) {
        if self.names.bytes(name) == b"__debug__" {
            self.fail_on_name(name, "cannot be assigned");
        }
        let place = self.place(name, usage);
        if let Place::Register(index) = place
            && let symbol = self.symbol(index)
            && !symbol.has(CAPTURED)
        {
            self.put(value, symbol.register);
            // `:=` may be in a branch that `and` or `or` skips.
            if usage == BOUND && !symbol.has(ASSIGNED) {
                self.add_to_trail(index);
                if let Some(symbol) = self.symbol_mut(index) {
                    symbol.usage |= ASSIGNED;
                }
            }
            return;
        }
        let value = self.operand(value);
        let store = match place {
            Place::Global => Expression::with_wide(Op::StoreGlobal, self.unit.top, self.global(name)),
            Place::Namespace => self.namespace_access(Op::SetItem, name),
            Place::Register(index) => self.operation(Op::StoreCell, self.symbol(index).register, NOTHING),
        };
        self.emit_store(store, value);
    }

    pub(super) fn namespace_access(&mut self, op: Op, name: NameId) -> Expression {
        let namespace = self.borrowed(self.scope.namespace);
        let name = self.name_constant(name);
        self.binary(op, namespace, name)
    }

    pub(super) fn delete(&mut self, name: NameId) {
        let deletion = match self.place(name, BOUND | DELETED) {
            Place::Global => Expression::with_wide(Op::DeleteGlobal, self.unit.top, self.global(name)),
            Place::Namespace => self.namespace_access(Op::DeleteName, name),
            Place::Register(index) => {
                let (symbol, check) = (self.symbol(index), self.load(name));
                self.effect(check);
                if !symbol.has(CAPTURED) {
                    return self.emit_op(Op::Clear, symbol.register, symbol.register + 1, 0);
                }
                self.operation(Op::StoreCell, symbol.register, NOTHING)
            }
        };
        self.effect(deletion);
    }

    pub(super) fn add_to_trail(&mut self, entry: Index) {
        let result = self.trail.push(self.rt, entry);
        self.check(result);
    }

    /// Ends a stretch of code that may not run: what it assigned since the trail was `length` long is unsure again.
    pub(super) fn forget(&mut self, length: usize) {
        while self.trail.len() > length
            && let Some(index) = self.trail.pop()
        {
            if let Some(symbol) = self.symbol_mut(index) {
                symbol.usage &= !ASSIGNED;
            }
        }
    }
}
