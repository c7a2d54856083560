//! From the intermediate form to declarations for `tintype_core::registers!`.
//!
//! The macro picks the Rust names of registers, fields and values, so those are passed as the file has
//! them. Blocks with the same members become one type.

use std::collections::{BTreeMap, HashMap};

use heck::{ToShoutySnakeCase, ToUpperCamelCase};
use tintype_core::registers::{Access, Behavior, ReadAction, WriteEffect, field_mask};

use super::import::Namer;
use super::{Device, Error, Field, Kind, Member, Register};

/// The longest array that the macro takes.
const MAX_ELEMENTS: u32 = 65536;

/// Type names that would not compile, or would hide what the including module expects of the prelude.
const RESERVED_TYPES: [&str; 10] =
    ["Self", "Option", "Some", "None", "Result", "Ok", "Err", "Box", "String", "Vec"];

impl Device {
    /// Rust declarations of these peripherals, or of all if none is named.
    ///
    /// A peripheral `UART0` gives the type `Uart0` and the constant `UART0_ADDRESS`.
    ///
    /// ```
    /// let source = tintype_std::svd::Device::builtin().rust(&["UART"])?;
    /// assert!(source.contains("pub block Uart {") && source.contains("8..=15 => DIV,"));
    /// # Ok::<(), tintype_std::svd::Error>(())
    /// ```
    pub fn rust(&self, peripherals: &[&str]) -> Result<String, Error> {
        let names = || self.peripherals.iter().map(|peripheral| &*peripheral.name);
        if let Some(unknown) = peripherals.iter().find(|wanted| !names().any(|name| name == **wanted)) {
            return Err(Error::unknown_name("the chip has no peripheral", unknown, names()));
        }
        let mut generator = Generator::default();
        RESERVED_TYPES.iter().for_each(|name| drop(generator.types.unique(name)));
        // Every peripheral claims its names first, so that they do not depend on which are chosen.
        let mut constants = Namer::default();
        let claimed = Vec::from_iter(names().map(|name| {
            let constant = constants.unique(&identifier(&name.to_shouty_snake_case()));
            (generator.type_name(name), constant)
        }));

        let mut places = String::new();
        for (peripheral, (name, constant)) in self.peripherals.iter().zip(claimed) {
            let Kind::Block(members) = &peripheral.kind else { continue };
            if !peripherals.is_empty() && !peripherals.contains(&&*peripheral.name) {
                continue;
            }
            let block = generator.block(&name, &peripheral.description, members);
            places += &format!("\n/// The address of a `{name}`.\n#[allow(dead_code)]\n");
            places += &format!("pub const {constant}_ADDRESS: usize = {:#010x};\n", peripheral.offset);
            if block != name {
                places += &format!(
                    "/// Has the registers of `{block}`.\n#[allow(dead_code, non_camel_case_types)]\n"
                );
                places += &format!("pub type {name}<B = ()> = {block}<B>;\n");
            }
        }
        let (chip, blocks) = (printable(&self.name), generator.source.trim_start_matches('\n'));
        Ok(format!(
            "// The registers of {chip}, from `tintype svd rust`.\n\ntintype_core::registers! {{\n{blocks}}}\n{places}"
        ))
    }
}

#[derive(Default)]
struct Generator<'a> {
    source: String,
    types: Namer,
    declared: HashMap<&'a [Member], String>,
}

impl<'a> Generator<'a> {
    fn type_name(&mut self, name: &str) -> String {
        self.types.unique(&identifier(&name.to_upper_camel_case()))
    }

    /// Declares a block under `name`, unless one has these members already. Gives the type's name.
    fn block(&mut self, name: &str, description: &str, members: &'a [Member]) -> String {
        if let Some(earlier) = self.declared.get(members) {
            return earlier.clone();
        }
        self.declared.insert(members, name.into());
        let mut text = format!("\n{}    pub block {name} {{\n", doc(1, description));
        let mut taken = BTreeMap::new();
        for member in members {
            match obstacle(member) {
                Some(why) => text += &format!("        // {} is left out: {why}.\n", printable(&member.name)),
                None => text += &self.member(name, member, !claim(&mut taken, member)),
            }
        }
        self.source += &(text + "    }\n");
        name.into()
    }

    fn member(&mut self, owner: &str, member: &'a Member, is_alternate: bool) -> String {
        let (element, mut words, fields) = match &member.kind {
            Kind::Block(members) => {
                let block = self.declared.get(&members[..]).cloned().unwrap_or_else(|| {
                    let name = self.type_name(&format!("{owner}_{}", member.name));
                    self.block(&name, &member.description, members)
                });
                (block, String::new(), String::new())
            }
            Kind::Register(register) => {
                let mut words = behavior_words(register.behavior, Behavior::PLAIN);
                if register.reset != 0 {
                    words += &format!(" reset {:#x}", register.reset);
                }
                (format!("u{}", register.width.bits()), words, fields(register))
            }
        };
        let shape = member.array.map_or(element.clone(), |array| format!("[{element}; {}]", array.count));
        if let Some(array) = member.array.filter(|array| array.count > 1) {
            words = format!(" stride {:#x}{words}", array.stride);
        }
        if is_alternate {
            words += " alternate";
        }
        item(
            2,
            &member.description,
            &format!("{:#04x} => {}: {shape}{words}", member.offset, name(&member.name)),
            &fields,
        )
    }
}

fn fields(register: &Register) -> String {
    let mut taken = 0;
    let declare = |field: &Field| {
        let mask = field_mask(field.lsb.into(), field.width.into());
        let mut words = behavior_words(field.behavior, register.behavior);
        if taken & mask != 0 {
            words += " alternate";
        }
        taken |= mask;
        let (lsb, msb) = (field.lsb, field.lsb + field.width - 1);
        let bits = if lsb == msb { lsb.to_string() } else { format!("{lsb}..={msb}") };
        let values = String::from_iter(field.values.iter().map(|value| {
            let usage = behavior_words(Behavior { access: value.usage, ..Behavior::PLAIN }, Behavior::PLAIN);
            item(4, &value.description, &format!("{} = {}{usage}", name(&value.name), value.value), "")
        }));
        let colon = if words.is_empty() { "" } else { ":" };
        item(3, &field.description, &format!("{bits} => {}{colon}{words}", name(&field.name)), &values)
    };
    register.fields.iter().map(declare).collect()
}

fn item(depth: usize, description: &str, head: &str, body: &str) -> String {
    let (doc, indent) = (doc(depth, description), "    ".repeat(depth));
    if body.is_empty() {
        format!("{doc}{indent}{head},\n")
    } else {
        format!("{doc}{indent}{head} {{\n{body}{indent}}}\n")
    }
}

/// Why the macro would refuse a member, if it would.
fn obstacle(member: &Member) -> Option<&'static str> {
    let align = alignment(member);
    if member.element_offsets().take(2).any(|offset| offset % align != 0) {
        Some("it is misaligned")
    } else if member.array.is_some_and(|array| array.count > MAX_ELEMENTS) || member.end() > u32::MAX.into() {
        Some("it is too large")
    } else {
        None
    }
}

fn alignment(member: &Member) -> u64 {
    match &member.kind {
        Kind::Register(_) => member.element_size(),
        Kind::Block(members) => members.iter().map(alignment).max().unwrap_or(1),
    }
}

/// Adds a member's bytes to `taken`, which maps starts to ends. False if it overlaps another or itself.
fn claim(taken: &mut BTreeMap<u64, u64>, member: &Member) -> bool {
    let size = member.element_size();
    let mut is_alone = true;
    for start in member.element_offsets().filter(|_| size > 0) {
        let is_free = taken.range(..start + size).next_back().is_none_or(|(_, &end)| end <= start);
        if is_free {
            taken.insert(start, start + size);
        }
        is_alone &= is_free;
    }
    is_alone
}

/// The macro's words for what `own` does not inherit, each after a space.
fn behavior_words(own: Behavior, inherited: Behavior) -> String {
    let access = match own.access {
        Access::ReadWrite => " read_write",
        Access::ReadOnly => " read_only",
        Access::WriteOnly => " write_only",
        Access::WriteOnce => " write_once",
        Access::ReadWriteOnce => " read_write_once",
    };
    let write = match own.write {
        WriteEffect::Store => " plain_write",
        WriteEffect::OneToClear => " one_to_clear",
        WriteEffect::OneToSet => " one_to_set",
        WriteEffect::OneToToggle => " one_to_toggle",
        WriteEffect::ZeroToClear => " zero_to_clear",
        WriteEffect::ZeroToSet => " zero_to_set",
        WriteEffect::ZeroToToggle => " zero_to_toggle",
        WriteEffect::Clear => " write_clears",
        WriteEffect::Set => " write_sets",
    };
    let read = match own.read {
        ReadAction::None => " plain_read",
        ReadAction::Clear => " read_clears",
        ReadAction::Set => " read_sets",
        ReadAction::Modify => " read_modifies",
        ReadAction::ModifyExternal => " read_modifies_external",
    };
    let differs = [own.access != inherited.access, own.write != inherited.write, own.read != inherited.read];
    [access, write, read]
        .into_iter()
        .zip(differs)
        .filter_map(|(word, differs)| differs.then_some(word))
        .collect()
}

/// The text as an identifier: only its ASCII letters, digits and underscores, after a letter.
fn identifier(text: &str) -> String {
    let kept = text.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "");
    if kept.starts_with(|c: char| c.is_ascii_alphabetic()) { kept } else { format!("P{kept}") }
}

/// A name as the macro takes it: bare if it can be, else as a string literal.
fn name(text: &str) -> String {
    if identifier(text) == text { text.into() } else { format!("{text:?}") }
}

/// The text without what would end a comment's line, or is invisible in it.
fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'),
        " ",
    )
}

/// A doc comment that rustdoc shows as plain text: no link, HTML or code block, and so no doctest.
fn doc(depth: usize, description: &str) -> String {
    let mut escaped = String::new();
    for c in printable(description).trim().chars() {
        if "\\`~*[]<>#&".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    if escaped.is_empty() { escaped } else { format!("{}/// {escaped}\n", "    ".repeat(depth)) }
}
