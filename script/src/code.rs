//! A compiled function or script, with the caches of the places where it looks names up.

use core::cell::Cell;

use tintype_core::{AttrCache, Dict, Field, Native, Obj, Result, Rt, Str, Trace, Value, Vec, name, raise};

use crate::HOST;
use crate::bytecode::{CONSTANT, Handler, Instruction, LineStart, NOTHING, Op, Signature, relation};

/// One access to an attribute.
#[derive(Trace)]
pub(crate) struct Site<'r> {
    pub cache: AttrCache<'r>,
    pub name: Obj<'r, Str<'r>>,
}

impl<'r> Site<'r> {
    pub fn new(name: Obj<'r, Str<'r>>) -> Self {
        Self { cache: AttrCache::new(), name }
    }
}

/// A global or built-in name, and where it was when the globals last had this generation.
#[derive(Trace)]
pub(crate) struct Global<'r> {
    generation: Cell<usize>,
    /// Past the end if the globals do not have the name.
    position: Cell<usize>,
    builtin: Field<'r>,
    pub name: Obj<'r, Str<'r>>,
}

impl<'r> Global<'r> {
    pub fn new(name: Obj<'r, Str<'r>>) -> Self {
        Self {
            generation: Cell::new(usize::MAX),
            position: Cell::new(usize::MAX),
            builtin: Field::empty(),
            name,
        }
    }

    #[inline(always)]
    pub fn try_get(&self, globals: &Dict<'r>) -> Option<Value<'r>> {
        if self.generation.get() != globals.generation() {
            return None;
        }
        if self.position.get() == usize::MAX {
            self.builtin.get()
        } else {
            globals.value_at_inline(self.position.get())
        }
    }

    /// Whether the name is known to mean the built-in.
    #[inline(always)]
    pub fn is_builtin(&self, globals: &Dict<'r>) -> bool {
        self.generation.get() == globals.generation() && self.position.get() == usize::MAX
    }

    fn locate(&self, globals: &Dict<'r>) {
        self.position.set(globals.find_str(&self.name).unwrap_or(usize::MAX));
        self.generation.set(globals.generation());
    }

    pub fn get(&self, rt: Rt<'r>, globals: &Dict<'r>) -> Result<Value<'r>> {
        self.locate(globals);
        if self.position.get() == usize::MAX && self.builtin.is_empty() {
            self.builtin.replace(crate::builtins::lookup(rt, &self.name));
        }
        self.try_get(globals).ok_or_else(|| not_defined(rt, self.name.as_value()))
    }

    #[inline]
    pub fn set(&self, rt: Rt<'r>, globals: &Dict<'r>, value: &Value<'r>) -> Result<()> {
        if self.generation.get() != globals.generation() {
            self.locate(globals);
        }
        match globals.replace_at(self.position.get(), value.duplicate()) {
            Ok(old) => {
                old.discard();
                Ok(())
            }
            Err(_) => globals.insert_str(rt, &self.name, value),
        }
    }
}

pub(crate) fn not_defined<'r>(rt: Rt<'r>, name: &Value<'r>) -> tintype_core::Raised {
    raise!(rt, NameError, "name '{}' is not defined", name)
}

#[derive(Native)]
pub(crate) struct Code<'r> {
    pub rt: Rt<'r>,
    pub instructions: Vec<'r, Instruction>,
    /// The names of the parameters come first.
    pub constants: Vec<'r, Value<'r>>,
    pub sites: Vec<'r, Site<'r>>,
    pub globals: Vec<'r, Global<'r>>,
    /// Inner ranges come before the ones around them.
    pub handlers: Vec<'r, Handler>,
    pub lines: Vec<'r, LineStart>,
    /// The dictionary of the globals.
    pub module: Obj<'r, Dict<'r>>,
    pub file: Value<'r>,
    /// The qualified name.
    pub name: Value<'r>,
    #[cfg(feature = "full")]
    pub doc: Value<'r>,
    pub signature: Signature,
    /// How many registers are variables.
    pub locals: u16,
    /// How many registers a frame has. The last one is kept free for calling a property's getter.
    pub registers: u16,
    /// Whether its last variables are cells of an outer function.
    pub has_closure: bool,
    /// Whether it may look at a variable before assigning it, so that a call has to prepare them all.
    /// As a cell, it also keeps the optimizer from copying every table's address each time that a frame runs.
    pub reads_unbound: Cell<bool>,
    /// Whether it calls no script function, so that it cannot recurse through the VM.
    pub is_leaf: bool,
    /// How many positional arguments let it [nest](crate::vm) with nothing to prepare, or `usize::MAX`.
    pub nested_arity: usize,
    /// If all it does is to return an attribute of its one parameter, the site of that; otherwise `NOTHING`.
    pub accessor: u16,
}

impl<'r> Code<'r> {
    pub fn new(rt: Rt<'r>, module: &Obj<'r, Dict<'r>>, file: &Value<'r>) -> Self {
        Self {
            rt,
            instructions: Vec::new(),
            constants: Vec::new(),
            sites: Vec::new(),
            globals: Vec::new(),
            handlers: Vec::new(),
            lines: Vec::new(),
            module: module.clone(),
            file: file.clone(),
            name: const { tintype_core::static_name!("<module>").value() },
            #[cfg(feature = "full")]
            doc: Value::NONE,
            signature: Signature::default(),
            locals: 0,
            registers: 0,
            has_closure: false,
            reads_unbound: Cell::new(false),
            is_leaf: false,
            nested_arity: usize::MAX,
            accessor: NOTHING,
        }
    }

    pub fn finish(mut self, rt: Rt<'r>) -> Result<Value<'r>> {
        self.registers += u16::from(!self.sites.is_empty());
        let mut reads_unbound = self.has_closure;
        self.is_leaf = true;
        for instruction in self.instructions.iter_mut() {
            self.is_leaf &=
                !matches!(instruction.op, Op::Call | Op::CallMethod | Op::CallAppend | Op::CallSpread);
            reads_unbound |= matches!(instruction.op, Op::Check | Op::MakeCell | Op::SetLocal);
            if HOST {
                embed_constant(instruction, &self.constants);
            }
        }
        self.reads_unbound.set(reads_unbound);
        if (HOST || self.is_leaf) && !reads_unbound {
            self.nested_arity = self.signature.exactly;
        }
        if let [get @ Instruction { op: Op::GetAttr, b: 0, .. }, end @ Instruction { op: Op::Return, .. }, ..] =
            &*self.instructions
            && crate::QUICK
            && end.b == get.a
            && self.nested_arity == 1
        {
            self.accessor = get.c;
        }
        if HOST {
            crate::vm::join_accesses(&mut self.instructions);
            crate::vm::fuse(&mut self.instructions);
        }
        self.instructions.shrink_to_fit(rt);
        self.constants.shrink_to_fit(rt);
        self.sites.shrink_to_fit(rt);
        self.globals.shrink_to_fit(rt);
        self.handlers.shrink_to_fit(rt);
        self.lines.shrink_to_fit(rt);
        Ok(rt.new_opaque(self)?.into())
    }

    /// The instructions from `position` on.
    #[inline]
    pub fn from(&self, position: usize) -> core::slice::Iter<'_, Instruction> {
        self.instructions.get(position..).unwrap_or_default().iter()
    }

    /// The line of the instruction before `next`.
    pub fn line(&self, next: usize) -> u32 {
        let after = self.lines.partition_point(|line| (line.start as usize) < next);
        self.lines.get(after.wrapping_sub(1)).map_or(0, |line| line.line as _)
    }
}

/// Moves a right operand that is a small integer or `None` into the instruction.
fn embed_constant(this: &mut Instruction, constants: &[Value<'_>]) {
    let constant = this.c.checked_sub(CONSTANT).and_then(|index| constants.get(usize::from(index)));
    let is_identity = this.flags & relation::MASK & !relation::NEGATED == relation::IS;
    if this.op == Op::Test && is_identity && constant.is_some_and(Value::is_none) {
        this.op = Op::TestNone;
    }
    let Some(Ok(number)) = constant.and_then(Value::as_isize).map(i16::try_from) else { return };
    let (op, field) = match this.op {
        Op::Add => (Op::AddSmall, &mut this.c),
        Op::Subtract => (Op::SubtractSmall, &mut this.c),
        Op::Binary => (Op::BinarySmall, &mut this.c),
        Op::Test if this.flags & relation::IS == 0 => (Op::TestSmall, &mut this.a),
        _ => return,
    };
    (this.op, *field) = (op, number as u16);
}

/// The last part of a qualified name.
pub(crate) fn short_name<'a>(qualified: &'a Value<'_>) -> &'a [u8] {
    let qualified = qualified.as_str().unwrap_or(name!("")).as_bytes();
    qualified.rsplit(|&byte| byte == b'.').next().unwrap_or(qualified)
}
