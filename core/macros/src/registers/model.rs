//! A declaration as plain data.

use proc_macro2::{Span, TokenStream};
use syn::{Attribute, Ident, Visibility};

pub struct Declarations {
    /// The path of `tintype-core`.
    pub krate: TokenStream,
    pub blocks: Vec<Block>,
}

/// The name that scripts and traces use, with what is said about the thing that has it.
pub struct Name {
    pub text: String,
    pub span: Span,
    /// The Rust name, if one is given.
    pub alias: Option<Ident>,
    pub docs: Vec<Attribute>,
}

pub struct Block {
    pub visibility: Visibility,
    pub ident: Ident,
    pub name: Name,
    pub declared_size: Option<u64>,
    pub members: Vec<Member>,
    /// Known once the block is laid out.
    pub extent: Option<Extent>,
}

#[derive(Clone, Copy)]
pub struct Extent {
    pub size: u64,
    pub align: u64,
}

pub struct Member {
    pub name: Name,
    pub offset: u64,
    pub count: Option<u64>,
    /// Given, or filled in when the block is laid out.
    pub stride: Option<u64>,
    pub alternate: bool,
    pub kind: Kind,
}

pub enum Kind {
    Register(Register),
    Block(Ident),
}

pub struct Register {
    pub bits: u32,
    pub reset: u64,
    pub behavior: Behavior,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub name: Name,
    pub lsb: u64,
    pub width: u64,
    pub alternate: bool,
    /// With what it inherits from its register.
    pub behavior: Behavior,
    pub values: Vec<EnumValue>,
}

pub struct EnumValue {
    pub name: Name,
    pub value: u64,
    /// Its access says whether the name is for reads, writes or both.
    pub usage: Behavior,
}

/// The names of variants of `Access`, `WriteEffect` and `ReadAction`.
#[derive(Clone, Copy, PartialEq)]
pub struct Behavior(pub [&'static str; 3]);

impl Behavior {
    pub const PLAIN: Self = Self(["ReadWrite", "Store", "None"]);

    pub fn readable(self) -> bool {
        !matches!(self.0[0], "WriteOnly" | "WriteOnce")
    }

    pub fn writable(self) -> bool {
        self.0[0] != "ReadOnly"
    }
}

impl Field {
    /// Its bits, at their place. The field has been checked to fit its register.
    pub fn mask(&self) -> u64 {
        u64::MAX >> (64 - self.width) << self.lsb
    }
}
