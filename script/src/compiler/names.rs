//! The identifiers and string literals of one source, each made once.

use tintype_core::{Obj, Rt, Str, Value, Vec, name};

use super::Compiler;
use crate::bytecode::Index;
use crate::lexer::Token;

/// An entry of [`Names`].
pub(super) type NameId = Index;

pub(super) struct Name<'r> {
    pub string: Value<'r>,
    /// The innermost symbol of this name, counted from 1.
    pub symbol: Index,
    /// Where this name last went in a function's constants, globals and sites. Each is checked before use.
    pub constant: Index,
    pub global: Index,
    pub site: u16,
}

impl<'r> Name<'r> {
    pub fn to_obj(&self, rt: Rt<'r>) -> Obj<'r, Str<'r>> {
        self.string.as_str().unwrap_or(name!("")).to_obj(rt)
    }
}

#[derive(Default)]
pub(super) struct Names<'r> {
    pub entries: Vec<'r, Name<'r>>,
    /// An open hash table of entries, counted from 1.
    table: Vec<'r, Index>,
}

impl<'r> Names<'r> {
    pub fn get(&mut self, id: NameId) -> Option<&mut Name<'r>> {
        self.entries.get_mut(id as usize)
    }

    pub fn string(&self, id: NameId) -> Value<'r> {
        self.entries.get(id as usize).map_or(Value::NONE, |name| name.string.clone())
    }

    pub fn bytes(&self, id: NameId) -> &[u8] {
        bytes_of(&self.entries, id)
    }
}

fn bytes_of<'a>(entries: &'a [Name<'_>], id: NameId) -> &'a [u8] {
    entries.get(id as usize).and_then(|name| name.string.as_str()).map_or(&[], |string| string.as_bytes())
}

/// The table's slot that holds `bytes`, or the empty one where it belongs.
fn slot<'t>(table: &'t mut [Index], entries: &[Name<'_>], bytes: &[u8]) -> Option<&'t mut Index> {
    let hash = bytes.iter().fold(0u32, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x9e37_79b1));
    let mut at = (hash ^ hash >> 16) as usize;
    loop {
        at &= table.len().wrapping_sub(1);
        match *table.get(at)? {
            entry if entry == 0 || bytes_of(entries, entry - 1) == bytes => return table.get_mut(at),
            _ => at += 1,
        }
    }
}

impl Compiler<'_, '_> {
    pub(super) fn intern(&mut self, bytes: &[u8]) -> NameId {
        if self.failure.is_some() {
            return 0;
        }
        let count = self.names.entries.len();
        if count * 3 >= self.names.table.len() * 2 {
            let size = (self.names.table.len() * 2).max(32);
            self.names.table = Vec::new();
            let result = self.names.table.resize_with(self.rt, size, || 0);
            self.check(result);
            let Names { entries, table } = &mut self.names;
            for id in 0..count as Index {
                if let Some(slot) = slot(table, entries, bytes_of(entries, id)) {
                    *slot = id + 1;
                }
            }
        }
        let id = self.index(count);
        match slot(&mut self.names.table, &self.names.entries, bytes) {
            Some(&mut entry) if entry != 0 => return entry - 1,
            Some(slot) => *slot = id.wrapping_add(1),
            None => {}
        }
        let result = self.rt.new_str(bytes).and_then(|string| {
            self.names.entries.push(self.rt, Name { string, symbol: 0, constant: 0, global: 0, site: 0 })
        });
        self.check(result);
        id
    }

    /// Interns `self.text`, and empties it.
    pub(super) fn intern_text(&mut self) -> NameId {
        let text = core::mem::take(&mut self.text);
        let id = self.intern(&text);
        self.text = text;
        self.text.clear();
        id
    }

    /// Takes an identifier as it is written.
    pub(super) fn plain_identifier(&mut self) -> NameId {
        let id = self.intern(self.token_text());
        self.expect(Token::Name);
        id
    }

    /// Takes an identifier. Within a class, `__private` becomes `_Class__private`.
    pub(super) fn identifier(&mut self) -> NameId {
        let written = self.token_text();
        let (start, end) = self.scope.class_name;
        let class = self.source.get(start..end).unwrap_or_default();
        if class.is_empty() || !written.starts_with(b"__") || written.ends_with(b"__") {
            return self.plain_identifier();
        }
        for part in [b"_", class, written] {
            self.add_text(part);
        }
        self.expect(Token::Name);
        self.intern_text()
    }

    /// Fails with a message that starts with a name.
    #[inline(always)]
    pub(super) fn fail_on_name(&mut self, name: NameId, message: &str) {
        if !crate::HOST {
            return self.invalid();
        }
        let name = self.names.string(name);
        self.text.clear();
        for part in [&b"name '"[..], name.as_str().map_or(&[][..], |name| name.as_bytes()), b"' "] {
            self.add_text(part);
        }
        self.fail_about(tintype_core::Exc::SyntaxError, message, b"");
    }
}
