//! From the intermediate form to the table that `tintype_core::registers::map` reads.
//!
//! A table's references point towards its end, so it is written backwards: the texts, the most used ones
//! first as theirs are the shortest references, then each list before the record that refers to it. A list
//! that is the same as an earlier one is not written again.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use tintype_core::registers::Behavior;
use tintype_core::registers::map::{Encoded, Map, Spec};

use super::{Device, Field, Kind, Member};

/// A chip's encoded map, owned.
#[derive(Clone, PartialEq, Eq)]
pub struct Table(Vec<u8>);

impl Table {
    /// The map.
    pub fn map(&self) -> Map<'_> {
        Map::new(&self.0)
    }

    /// The map, kept for the rest of the process.
    pub fn leak(self) -> Map<'static> {
        Map::new(self.0.leak())
    }
}

impl Device {
    /// The map with its descriptions, for a host.
    pub fn table(&self) -> Table {
        encode(self, true)
    }

    /// The map without descriptions, for flash.
    pub fn compact_table(&self) -> Table {
        encode(self, false)
    }
}

/// A record, with what it refers to.
struct Node<'a> {
    spec: Spec<'a>,
    name: &'a str,
    description: &'a str,
    children: Vec<Node<'a>>,
}

fn member_node(member: &Member) -> Node<'_> {
    let Member { name, description, offset, array, kind } = member;
    let (spec, children) = match kind {
        Kind::Block(members) => {
            (Spec::block(name, *offset, member.element_size()), members.iter().map(member_node).collect())
        }
        Kind::Register(register) => (
            Spec::register(name, *offset, register.width).reset(register.reset).behavior(register.behavior),
            register.fields.iter().map(field_node).collect(),
        ),
    };
    let spec = array.map_or(spec, |array| spec.array(array.count, array.stride));
    Node { spec, name, description, children }
}

fn field_node(field: &Field) -> Node<'_> {
    let values = field.values.iter().map(|value| Node {
        spec: Spec::value(&value.name, value.value)
            .behavior(Behavior { access: value.usage, ..Behavior::PLAIN }),
        name: &value.name,
        description: &value.description,
        children: Vec::new(),
    });
    let spec = Spec::field(&field.name, field.lsb, field.width).behavior(field.behavior);
    Node { spec, name: &field.name, description: &field.description, children: values.collect() }
}

fn encode(device: &Device, with_descriptions: bool) -> Table {
    let root = Node {
        spec: Spec::block(&device.name, 0, 0),
        name: &device.name,
        description: &device.description,
        children: device.peripherals.iter().map(member_node).collect(),
    };
    let mut writer = Writer { with_descriptions, ..Writer::default() };
    writer.texts(&root);
    let record = writer.record(&root);

    let mut table = (device.windows.len() as u32).to_le_bytes().to_vec();
    for window in &device.windows {
        table.extend([window.start(), window.end()].into_iter().flat_map(|bound| bound.to_le_bytes()));
    }
    table.extend(record.as_bytes());
    table.extend(writer.reversed.iter().rev());
    Table(table)
}

#[derive(Default)]
struct Writer<'a> {
    with_descriptions: bool,
    reversed: Vec<u8>,
    texts: HashMap<&'a str, u64>,
    lists: HashMap<Vec<u8>, u64>,
}

impl<'a> Writer<'a> {
    fn description(&self, node: &Node<'a>) -> &'a str {
        if self.with_descriptions { node.description } else { "" }
    }

    /// Writes a text or a list, and gives its reference.
    fn prepend(&mut self, count: usize, contents: &[u8]) -> u64 {
        if count == 0 {
            return 0;
        }
        self.reversed.extend(contents.iter().rev());
        self.reversed.extend(Encoded::number(count as u64).as_bytes().iter().rev());
        self.reversed.len() as u64
    }

    fn texts(&mut self, root: &Node<'a>) {
        let mut uses = BTreeMap::<&str, usize>::new();
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            for text in [node.name, self.description(node)] {
                *uses.entry(text).or_default() += 1;
            }
            pending.extend(&node.children);
        }
        let mut uses = Vec::from_iter(uses);
        uses.sort_by_key(|&(text, count)| Reverse(count * 256 / (text.len() + 1)));
        for (text, _) in uses {
            let reference = self.prepend(text.len(), text.as_bytes());
            self.texts.insert(text, reference);
        }
    }

    fn record(&mut self, node: &Node<'a>) -> Encoded {
        let mut list = Vec::new();
        for child in &node.children {
            list.extend(self.record(child).as_bytes());
        }
        let children = self.lists.get(&list).copied().unwrap_or_else(|| {
            let reference = self.prepend(node.children.len(), &list);
            self.lists.insert(list, reference);
            reference
        });
        node.spec.record(self.texts[node.name], children, self.texts[self.description(node)])
    }
}
