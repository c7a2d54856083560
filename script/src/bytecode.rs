//! The instruction set.
//!
//! An instruction has three 16-bit fields. `a` is usually the register that gets the result. An *operand* is a
//! register, or a constant if it has the [`CONSTANT`] bit. A flag marks an operand that is a temporary, which the
//! instruction releases: no value outlives its last use. Below, `bc` is the 32-bit number in `b` and `c`.

use tintype_core::Trace;

/// Added to an operand that names a constant.
pub(crate) const CONSTANT: u16 = 0x8000;
/// An operand that is absent, or a result that is dropped.
pub(crate) const NOTHING: u16 = 0xffff;

/// The bits of [`Instruction::flags`].
pub(crate) mod flag {
    pub const TEMP_A: u8 = 0x80;
    pub const TEMP_B: u8 = 0x20;
    pub const TEMP_C: u8 = 0x40;
    /// The bits that choose among an operation's variants.
    pub const VARIANT: u8 = 0x1f;
    /// On an arithmetic operation: the in-place form.
    pub const IN_PLACE: u8 = 0x10;
    /// On a conditional jump or a test: jump if the condition is true, rather than false.
    pub const IF_TRUE: u8 = 0x10;
    /// On a conditional jump: the operand stays in its register if the jump is taken.
    pub const KEEP: u8 = 1;
    /// On a jump: it may close a loop, so it counts as a step.
    pub const BACKWARD: u8 = 2;
    /// On a check or an access to a cell: the variable is the running scope's own.
    pub const OWN: u8 = 1;
    /// On an attribute or item read: the result is only the object of the next access. At most the
    /// load of a global index lies between them.
    pub const CHAIN: u8 = 1;
    /// On an access to an attribute of a variable: so is the next instruction, and the variable is the same.
    pub const JOINED: u8 = 2;
    /// On an access to an attribute: enough joined ones follow to run them in a loop of their own.
    pub const LEADS: u8 = 4;
    /// On the load of a global: it is `isinstance` or `len`, and the next two instructions load the arguments,
    /// which are not temporaries, and call it.
    pub const IS_INSTANCE: u8 = 1;
    pub const LENGTH: u8 = 2;
    /// On the lookup of a method: [`Op::CallAppend`] will call it, so a plain list needs no lookup.
    pub const APPEND: u8 = 1;
    /// On the step of a loop, a slice or a list: it starts a sequence that a host can run as one.
    pub const FUSED: u8 = 1;
    /// On a dictionary update: the keys are keyword arguments, which must not repeat.
    pub const KEYWORDS: u8 = 1;
}

/// The variants of [`Op::Compare`] and [`Op::Test`]. An ordering has a bit for each outcome for which it holds:
/// less, equal and greater.
pub(crate) mod relation {
    pub const LESS: u8 = 1;
    pub const IS: u8 = 8;
    pub const IN: u8 = 10;
    /// Added to `IS` and `IN`.
    pub const NEGATED: u8 = 1;
    /// The exception `b` is caught by `except c`.
    pub const CAUGHT_BY: u8 = 12;
    pub const MASK: u8 = 0xf;
}

macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// The VM relies on the order of the groups.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Op {
            $($(#[$doc])* $name,)*
        }

        impl Op {
            pub const ALL: &[Op] = &[$(Op::$name),*];
        }
    };
}

operations! {
    /// `a = b`.
    Move,
    /// `a = b` and `a + 1 = c`; neither is a temporary.
    MovePair,
    /// Empties the registers from `a` up to `b`.
    Clear,
    /// Raises unless the local `b`, whose name is the constant `c`, has a value.
    Check,
    /// `a` = the global `bc`, or the built-in of that name.
    LoadGlobal,
    /// The global `bc` = `a`.
    StoreGlobal,
    /// `a` = what the cell `b` holds. The constant `c` is its name.
    LoadCell,
    /// `a = b.name`, through the site `c`.
    GetAttr,
    /// `b.name = a`, through the site `c`.
    SetAttr,
    /// `a = b[c]`.
    GetItem,
    /// `b[c] = a`.
    SetItem,
    /// `a = b + c`, with the flags of [`Op::Binary`].
    Add,
    /// `a = b - c`, with the flags of [`Op::Binary`].
    Subtract,
    /// `a = b ∘ c`. The variant is the position of the operator's token.
    Binary,
    /// [`Op::Add`] with the integer `c` itself, which is signed.
    AddSmall,
    /// [`Op::Subtract`] likewise.
    SubtractSmall,
    /// [`Op::Binary`] likewise.
    BinarySmall,
    /// `a` = whether the [`relation`] holds between `b` and `c`.
    Compare,
    /// Compares likewise, and takes or skips the [`Op::Jump`] that follows.
    Test,
    /// [`Op::Test`] for an ordering, where the constant `c` equals the signed integer `a`.
    TestSmall,
    /// [`Op::Test`] for `is None` or `is not None`.
    TestNone,
    /// Goes to `bc`.
    Jump,
    /// Goes to `bc` depending on the truth of `a`.
    JumpIf,
    /// Puts the next item of the loop in registers `b` to `b + 2` into `a` and takes the [`Op::Jump`] that
    /// follows, or skips it at the end.
    ForNext,
    /// Looks up a method of `b` through the site `c`. Sets `a` and `a + 1` to the function and `b`, or to nothing
    /// and the attribute.
    LoadMethod,
    /// `a` = a call of register `b + 1`. `c` positional arguments follow it, then `flags` pairs of name and value.
    /// Register `b` is spare.
    Call,
    /// Likewise for the two registers that [`Op::LoadMethod`] set.
    CallMethod,
    /// Likewise for `append` with one argument. If register `b` holds `None`, the next is a plain list.
    CallAppend,
    /// `a = (b, c)`; neither is a temporary.
    BuildPair,
    /// Returns `b`. The first `c` registers are in use.
    Return,
    /// `a` = a tuple of the `c` registers from `b`.
    BuildTuple,
    /// Appends `c` to the list `b`.
    Append,

    // Operations that compute a result from their operands.
    /// `a` = the constant `bc`.
    LoadConstant,
    /// `a` = the name of the global `c`, from the class namespace `b` if it is there.
    LoadName,
    /// `a` = a new cell that holds `b`, or nothing.
    MakeCell,
    /// `a = not b`.
    Not,
    /// `a = +b`, `-b` or `~b`, for the variants 0, 1 and 2.
    Unary,
    /// `a` = an empty dictionary.
    BuildDict,
    /// `a` = a tuple of the items of the list `b`.
    ToTuple,
    /// `a` = `b` formatted by the specification `c`, after the conversion none, `!s`, `!r` or `!a` (0 to 3).
    Format,
    /// `a` = the module named `b`.
    Import,
    /// `a` = the attribute named `c` of the module `b`.
    ImportFrom,
    /// Raises `b` from `c`, or the exception that is being handled.
    Raise,
    /// Raises `AssertionError(b)`.
    FailAssertion,

    // Operations that change no register.
    /// Deletes the name `c` from the class namespace `b`.
    DeleteName,
    /// Deletes the global `bc`.
    DeleteGlobal,
    /// Deletes `b.name`, through the site `c`.
    DeleteAttr,
    /// Deletes `b[c]`.
    DeleteItem,
    /// The cell `b` gets `a`, or nothing.
    StoreCell,
    /// Appends the items of `c` to the list `b`.
    Extend,
    /// Adds the items of the mapping `c` to the dictionary `b`.
    Update,
    /// `b[c] = a`, unless that keyword is already there.
    SetKeyword,
    /// `b[c] = a` if the local `a` has a value. With [`flag::OWN`], the local is in a cell.
    SetLocal,
    /// Copies the public names of the module `b` into the globals.
    ImportAll,
    /// Prints `b` as the console does.
    Echo,

    // Operations that change several registers.
    /// Like [`Op::LoadMethod`] on the result of the [`Op::CallSuper`] whose registers start at `a`.
    LoadSuperMethod,
    /// Puts the `c` items of `b` into the registers from `a`.
    Unpack,
    /// Likewise with a starred target: the low byte of `c` counts the targets before it, the high byte those after.
    UnpackStarred,
    /// Starts a loop over `b` in the registers `a` to `a + 2`.
    ForPrepare,
    /// Starts a class statement. Registers `a` to `a + 2` hold its name, bases and keywords; sets the next two to
    /// its metaclass and namespace. `b` is its qualified name.
    PrepareClass,
    /// `a` = the class that the five registers from `c` describe. `b` is its `__class__` cell, if it needs one.
    BuildClass,
    /// `a = b.__enter__()`, and register `c` gets `b.__exit__`.
    Enter,
    /// Calls the `__exit__` in register `b` for the state in register `c`, and empties a suppressed exception.
    Exit,
    /// Ends the handling of an exception. Register `a` holds the one handled before, or nothing, and `a + 1` the
    /// *state*: the exception, the address to go back to after a `finally` block, or nothing.
    Leave,
    /// Likewise, and acts on the state: raises it, jumps to it or goes on.
    Resume,
    /// Runs the `finally` block at `bc`, whose registers are `a` and `a + 1`.
    CallFinally,

    // Operations that use up the `c` registers from `b`.
    /// `a` = a function made from the `c` registers from `b`: defaults, cells, and last the code.
    MakeFunction,
    /// Like [`Op::CallMethod`], with a list of arguments in `b + 2`, and perhaps a dictionary in `b + 3`.
    CallSpread,
    /// `a` = a list of the `c` registers from `b`.
    BuildList,
    /// `a` = a slice of the `c` registers from `b`.
    BuildSlice,
    /// `a` = the concatenation of the strings in the `c` registers from `b`.
    BuildString,
    /// `a` = a call without arguments of register `b + 1`, a name for `super`. The next two registers hold the
    /// class and the instance.
    CallSuper,
    /// `a` = a call without arguments of register `b + 1`, a name for `vars` or `dir`. The next register holds
    /// the local namespace, or nothing for the global one.
    CallOnScope,
}

impl Op {
    /// Whether it reads or writes an attribute or an item.
    #[inline(always)]
    pub fn is_access(self) -> bool {
        matches!(self, Self::GetAttr | Self::SetAttr | Self::GetItem | Self::SetItem)
    }
}

#[derive(Clone, Copy, Trace)]
#[repr(C, align(4))]
pub(crate) struct Instruction {
    pub op: Op,
    pub flags: u8,
    pub a: u16,
    pub b: u16,
    pub c: u16,
}

impl Instruction {
    #[inline(always)]
    pub const fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    #[inline(always)]
    pub const fn wide(&self) -> usize {
        self.b as usize | (self.c as usize) << 16
    }
}

/// An index into one of a script's tables. A microcontroller has no room for more than 65,535 of anything.
#[cfg(target_os = "none")]
pub(crate) type Index = u16;
/// An index into one of a script's tables.
#[cfg(not(target_os = "none"))]
pub(crate) type Index = u32;

/// What happens when an instruction from `start` up to `end` raises.
#[derive(Clone, Copy, Trace)]
pub(crate) struct Handler {
    pub start: Index,
    pub end: Index,
    /// Where to go on. If 0, the range is itself a handler: it is left as by [`Op::Leave`], and the search goes on.
    pub target: Index,
    /// The first of the two registers of [`Op::Leave`]. All the later ones are emptied.
    pub register: u16,
}

/// The instructions from `start` on belong to `line`.
#[derive(Clone, Copy, Trace)]
pub(crate) struct LineStart {
    pub start: Index,
    pub line: Index,
}

/// A function's parameters. Their registers come first, in this order.
#[derive(Clone, Copy, Default)]
pub(crate) struct Signature {
    /// How many parameters cannot be passed by name.
    pub positional_only: u16,
    /// How many can be passed by position.
    pub positional: u16,
    /// How many there are with the keyword-only ones.
    pub named: u16,
    /// How many, at the end of the named ones, have an entry among the function's defaults.
    pub defaults: u16,
    pub collects_positional: bool,
    pub collects_keywords: bool,
    /// How many positional arguments fill all the parameters as they are, or `usize::MAX`.
    pub exactly: usize,
}
