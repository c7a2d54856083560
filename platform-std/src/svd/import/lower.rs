//! From elements to the intermediate form: fills in inherited properties, expands `%s` names, and leaves
//! out what does not fit.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use svd_parser::svd::AddressBlockUsage;
use tintype_core::registers::map::Array;
use tintype_core::registers::{Behavior, Width, field_mask};

use super::names::{self, Namer};
use super::tree::{Id, Level, Properties, ROOT, Tree};
use crate::svd::{EnumValue, Field, Flaw, Kind, Member, Register};

/// The peripherals, and the ranges of their address blocks.
pub(super) fn peripherals(tree: &Tree, flaws: &mut Vec<Flaw>) -> (Vec<Member>, Vec<RangeInclusive<u64>>) {
    let mut lowering = Lowering { tree, flaws, reported: HashSet::new(), address_blocks: Vec::new() };
    (lowering.members(ROOT, tree.elements[ROOT].properties), lowering.address_blocks)
}

struct Lowering<'t> {
    tree: &'t Tree<'t>,
    flaws: &'t mut Vec<Flaw>,
    /// An element is lowered once for each that derives from it, but its flaws are listed once.
    reported: HashSet<(Id, String)>,
    address_blocks: Vec<RangeInclusive<u64>>,
}

/// One of the things that an element stands for.
struct Instance {
    name: String,
    description: String,
    offset: u64,
}

fn behavior(properties: Properties) -> Behavior {
    let Properties { access, write, read, .. } = properties;
    Behavior::new(access.unwrap_or_default(), write.unwrap_or_default(), read.unwrap_or_default())
}

impl Lowering<'_> {
    fn report(&mut self, id: Id, message: String, is_loss: bool) {
        if self.reported.insert((id, message.clone())) {
            self.flaws.push(self.tree.flaw(id, message, is_loss));
        }
    }

    fn note(&mut self, id: Id, message: String) {
        self.report(id, message, false);
    }

    fn leave_out<T>(&mut self, id: Id, reason: &str) -> Option<T> {
        self.report(id, format!("{reason}; left out"), true);
        None
    }

    /// The offset of the first instance, and the distance to the next.
    fn place(&mut self, id: Id) -> Option<(u64, u64)> {
        let element = &self.tree.elements[id];
        match (element.offset, element.stride.or(element.dim.is_none().then_some(0))) {
            _ if element.count() == 0 => self.leave_out(id, "an array of no elements"),
            // Offsets inside a peripheral add up to less than 2^60.
            (Some(offset), Some(_)) if offset >> 60 == 0xf => self.leave_out(id, "the address is too high"),
            (Some(offset), Some(stride)) => Some((offset, stride)),
            _ => self.leave_out(id, "its place is neither given nor inherited"),
        }
    }

    /// The instance with this index; with none, the element as a whole.
    fn instance(&mut self, id: Id, name: &str, index: Option<&str>, offset: u64) -> Instance {
        let mut description = names::one_line(self.tree.elements[id].description.unwrap_or_default());
        let mut name = index.map_or_else(|| name.into(), |index| names::expand(name, index));
        if let Some(index) = index {
            description = description.replace("%s", index);
        }
        if let Some(fit) = names::sanitize(&name) {
            self.note(id, format!("the name `{name}` cannot be part of a path; it is `{fit}` here"));
            name = fit;
        }
        Instance { name, description, offset }
    }

    /// Calls `add` for each name that an element expands to, and says whether it is the last.
    fn expand(
        &mut self,
        id: Id,
        (offset, stride): (u64, u64),
        mut add: impl FnMut(&mut Self, Instance, bool),
    ) {
        let element = &self.tree.elements[id];
        if element.dim.is_none() || element.array_name().is_some() {
            let instance = self.instance(id, element.array_name().unwrap_or(element.name), None, offset);
            return add(self, instance, true);
        }
        for (index, at) in element.indexes().zip(1..) {
            let instance = self.instance(id, element.name, Some(&index), offset + u64::from(at - 1) * stride);
            add(self, instance, at == element.count());
        }
    }

    fn members(&mut self, block: Id, inherited: Properties) -> Vec<Member> {
        let children = self.tree.elements[block].children();
        let (mut members, mut ids) = (Vec::with_capacity(children.len()), Vec::with_capacity(children.len()));
        for &id in children {
            let element = &self.tree.elements[id];
            let properties = element.properties.or(inherited);
            let Some(place @ (_, stride)) = self.place(id) else { continue };
            let mut kind = match element.level {
                Level::Register => self.register(id, properties).map(Kind::Register),
                _ => Some(Kind::Block(self.members(id, properties))),
            };
            let array = element.array_name().map(|_| Array { count: element.count(), stride });
            self.expand(id, place, |this, Instance { name, description, offset }, is_last| {
                let Some(kind) = (if is_last { kind.take() } else { kind.clone() }) else { return };
                let member = Member { name, description, offset, array, kind };
                this.check_placement(id, &member, stride);
                this.add_address_blocks(id, offset);
                members.push(member);
                ids.push(id);
            });
        }
        self.rename_repeats(&mut members, &ids, |member| &mut member.name);
        members
    }

    fn check_placement(&mut self, id: Id, member: &Member, stride: u64) {
        let is_repeated = self.tree.elements[id].count() > 1;
        if is_repeated && member.element_size() > stride {
            let size = member.element_size();
            self.note(id, format!("each element spans {size} bytes, beyond the stride of {stride}"));
        }
        if let Kind::Register(register) = &member.kind
            && !register.width.aligns((member.offset | if is_repeated { stride } else { 0 }) as usize)
        {
            self.note(id, format!("not aligned for {}-bit access", register.width.bits()));
        }
    }

    fn add_address_blocks(&mut self, id: Id, address: u64) {
        for block in self.tree.elements[id].address_blocks {
            if block.size > 0 && block.usage != AddressBlockUsage::Reserved {
                let start = address + u64::from(block.offset);
                self.address_blocks.push(start..=start + u64::from(block.size - 1));
            }
        }
    }

    /// Registers that share a name get their alternate group's name after it; other repeats get a number.
    fn rename_repeats<T>(&mut self, items: &mut [T], ids: &[Id], name: fn(&mut T) -> &mut String) {
        let repeated = names::repeated(items.iter_mut().map(|item| name(item).as_str()));
        if repeated.is_empty() {
            return;
        }
        let mut namer = Namer::reserving(items.iter_mut().map(|item| name(item).as_str()));
        for (item, &id) in items.iter_mut().zip(ids) {
            let name = name(item);
            if let Some(group) = self.tree.elements[id].alternate_group.filter(|_| repeated.contains(name)) {
                let grouped = format!("{name}_{group}");
                *name = names::sanitize(&grouped).unwrap_or(grouped);
            }
            let unique = namer.unique(name);
            if unique != *name && !name.eq_ignore_ascii_case("reserved") {
                self.note(id, format!("the name `{name}` is taken; it is `{unique}` here"));
            }
            *name = unique;
        }
    }

    fn register(&mut self, id: Id, properties: Properties) -> Option<Register> {
        let element = &self.tree.elements[id];
        let bits = properties.size.unwrap_or(32);
        let bytes = bits.div_ceil(8).next_power_of_two() as usize;
        let Some(width) = Width::from_bytes(bytes).filter(|_| bits > 0) else {
            return self.leave_out(id, &format!("no bus has a width for its size of {bits} bits"));
        };
        if width.bits() != bits {
            self.note(id, format!("its size is {bits} bits; it is accessed as {}", width.bits()));
        }
        let given = properties.reset.unwrap_or(0);
        let reset = given & field_mask(0, bits);
        if reset != given && element.properties.reset.is_some() {
            self.note(id, format!("the reset value {given:#x} overflows {bits} bits; masked to {reset:#x}"));
        }

        let children = element.children();
        let (mut fields, mut ids) = (Vec::with_capacity(children.len()), Vec::with_capacity(children.len()));
        for &field in children {
            self.fields(field, Properties { size: Some(bits), ..properties }, &mut fields);
            ids.resize(fields.len(), field);
        }
        self.rename_repeats(&mut fields, &ids, |field| &mut field.name);
        self.check_fields(id, &fields, &ids);
        Some(Register { bits: bits as u8, width, reset, behavior: behavior(properties), fields })
    }

    fn fields(&mut self, id: Id, register: Properties, fields: &mut Vec<Field>) {
        let own = self.tree.elements[id].properties;
        let (bits, width) = (register.size.unwrap_or(0), own.size.unwrap_or(1));
        let Some(place) =
            (if width == 0 { self.leave_out(id, "a field of no bits") } else { self.place(id) })
        else {
            return;
        };
        let (behavior, mut values) = (behavior(own.or(register)), self.values(id, width));
        self.expand(id, place, |this, Instance { name, description, offset }, is_last| {
            let end = offset + u64::from(width);
            if end > bits.into() {
                this.leave_out::<()>(
                    id,
                    &format!("bits {}:{offset} overflow the {bits}-bit register", end - 1),
                );
            } else {
                let values = if is_last { std::mem::take(&mut values) } else { values.clone() };
                fields.push(Field {
                    name,
                    description,
                    lsb: offset as u8,
                    width: width as u8,
                    behavior,
                    values,
                });
            }
        });
    }

    fn check_fields(&mut self, register: Id, fields: &[Field], ids: &[Id]) {
        let declared = self.tree.elements[register].properties.access;
        let (mut read, mut written) = (0, 0);
        for (field, &id) in fields.iter().zip(ids) {
            let (access, mask) = (field.behavior.access, field_mask(field.lsb.into(), field.width.into()));
            if let Some(outer) = declared
                && (access.writable() && !outer.writable() || access.readable() && !outer.readable())
            {
                self.note(id, format!("a {} field in a {} register", access.name(), outer.name()));
            }
            let bits = |applies| if applies { mask } else { 0 };
            if read & bits(access.readable()) | written & bits(access.writable()) != 0 {
                self.note(id, "overlaps an earlier field".into());
            }
            read |= bits(access.readable());
            written |= bits(access.writable());
        }
    }

    fn values(&mut self, field: Id, width: u32) -> Vec<EnumValue> {
        let elements = &self.tree.elements;
        let (mut values, mut ids) = (Vec::new(), Vec::new());
        for &set in elements[field].children() {
            let usage = elements[set].properties.access.unwrap_or_default();
            for &id in elements[set].children() {
                // An entry without a number describes all the values that have no name.
                let Some(value) = elements[id].offset else { continue };
                if value & !field_mask(0, width) != 0 {
                    self.leave_out::<()>(id, &format!("the value {value:#x} does not fit {width} bits"));
                    continue;
                }
                let name = names::one_line(elements[id].name);
                let description = names::one_line(elements[id].description.unwrap_or_default());
                values.push(EnumValue { name, description, value, usage });
                ids.push(id);
            }
        }
        if !names::repeated(values.iter().map(|value| &*value.name)).is_empty() {
            self.rename_ambiguous(&mut values, &ids);
        }
        values
    }

    /// A name to write must mean one number.
    fn rename_ambiguous(&mut self, values: &mut [EnumValue], ids: &[Id]) {
        let mut namer = Namer::reserving(values.iter().map(|value| &*value.name));
        let mut given = HashMap::new();
        for (value, &id) in values.iter_mut().zip(ids).filter(|(value, _)| value.usage.writable()) {
            let name =
                given.entry((value.name.clone(), value.value)).or_insert_with(|| namer.unique(&value.name));
            if *name != value.name {
                self.note(id, format!("the name `{}` is taken; it is `{name}` here", value.name));
                value.name.clone_from(name);
            }
        }
    }
}
