//! What `svd-parser` read, as one flat list of one kind of element, so that each later pass is written once
//! for every level.

use std::borrow::Cow;
use std::rc::Rc;

use svd_parser::svd::{self, MaybeArray, RegisterCluster};
use tintype_core::registers::{Access, ReadAction, WriteEffect};

use super::names;
use super::repair::{INHERITED, INHERITED_BITS};
use crate::svd::{Error, Flaw};

/// An element's place in the list. An element comes before all that it holds.
pub(super) type Id = usize;

pub(super) const ROOT: Id = 0;

/// Starts a side effect that a patch has put in a register's `displayName` or `alternateRegister`.
pub(super) const PATCHED_MARK: &str = "patched:";

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) enum Level {
    #[default]
    Device,
    Peripheral,
    Cluster,
    Register,
    Field,
    Values,
    Value,
}

/// What an element passes down to those inside it.
#[derive(Clone, Copy, Default)]
pub(super) struct Properties {
    /// In bits.
    pub size: Option<u32>,
    pub reset: Option<u64>,
    /// For a set of enumerated values, its usage.
    pub access: Option<Access>,
    pub write: Option<WriteEffect>,
    pub read: Option<ReadAction>,
}

impl Properties {
    pub(super) fn or(self, other: Self) -> Self {
        Self {
            size: self.size.or(other.size),
            reset: self.reset.or(other.reset),
            access: self.access.or(other.access),
            write: self.write.or(other.write),
            read: self.read.or(other.read),
        }
    }

    fn of(properties: &svd::RegisterProperties) -> Self {
        let access = properties.access.and_then(|access| Access::from_name(access.as_str()));
        Self { size: properties.size, reset: properties.reset_value, access, ..Self::default() }
    }

    fn with_effects(self, write: Option<svd::ModifiedWriteValues>, read: Option<svd::ReadAction>) -> Self {
        let write = write.and_then(|write| WriteEffect::from_name(write.as_str()));
        Self { write, read: read.and_then(|read| ReadAction::from_name(read.as_str())), ..self }
    }
}

#[derive(Clone, Default)]
pub(super) struct Element<'a> {
    pub level: Level,
    pub line: Option<u32>,
    pub parent: Id,
    /// The element after the last one that the file puts inside this one.
    pub end: Id,
    pub name: &'a str,
    pub description: Option<&'a str>,
    pub derived_from: Option<&'a str>,
    pub alternate_group: Option<&'a str>,
    /// An address, an offset, a field's lowest bit or an enumerated value.
    pub offset: Option<u64>,
    /// A field's width is its size.
    pub properties: Properties,
    pub dim: Option<&'a svd::DimElement>,
    pub stride: Option<u64>,
    pub address_blocks: &'a [svd::AddressBlock],
    /// Shared with the elements that derive from this one.
    pub children: Option<Rc<[Id]>>,
}

impl<'a> Element<'a> {
    pub(super) fn children(&self) -> &[Id] {
        self.children.as_deref().unwrap_or_default()
    }

    /// How many there are of it.
    pub(super) fn count(&self) -> u32 {
        self.dim.map_or(1, |dim| dim.dim)
    }

    /// What stands for `%s` in the name of each one.
    pub(super) fn indexes(&self) -> impl Iterator<Item = Cow<'a, str>> + use<'a> {
        let listed = self.dim.and_then(|dim| dim.dim_index.as_ref());
        (0..self.count() as usize).map(move |at| match listed.and_then(|listed| listed.get(at)) {
            Some(index) => index.trim().into(),
            None => at.to_string().into(),
        })
    }

    /// The name without `[%s]`, if the element stays one array, indexed from 0, rather than many names.
    pub(super) fn array_name(&self) -> Option<&'a str> {
        let name = self.name.strip_suffix("[%s]").filter(|name| !name.contains("%s"))?;
        let is_indexed = matches!(self.level, Level::Cluster | Level::Register)
            && (self.dim?.dim_index.is_none()
                || self.indexes().zip(0..).all(|(index, at)| index.parse() == Ok(at)));
        is_indexed.then_some(name)
    }
}

pub(super) struct Tree<'a> {
    pub elements: Vec<Element<'a>>,
}

impl<'a> Tree<'a> {
    /// `lines` has the line of each definition in order, or is empty.
    pub(super) fn new(device: &'a svd::Device, lines: &[u32]) -> Self {
        let mut tree = Self { elements: Vec::with_capacity(lines.len() + 1) };
        let mut properties = Properties::of(&device.default_register_properties);
        properties.size = properties.size.or(Some(device.width).filter(|bits| [8, 16, 64].contains(bits)));
        tree.add(Element { properties, ..Element::default() }, &device.peripherals, Self::peripheral);
        for (element, &line) in tree.elements[1..].iter_mut().zip(lines) {
            element.line = Some(line);
        }
        tree
    }

    fn add<T>(&mut self, element: Element<'a>, children: &'a [T], add: fn(&mut Self, &'a T) -> Id) -> Id {
        let id = self.elements.len();
        self.elements.push(element);
        if !children.is_empty() {
            let children: Rc<[Id]> = children.iter().map(|child| add(self, child)).collect();
            children.iter().for_each(|&child| self.elements[child].parent = id);
            self.elements[id].children = Some(children);
        }
        self.elements[id].end = self.elements.len();
        id
    }

    fn peripheral(&mut self, peripheral: &'a svd::Peripheral) -> Id {
        let element = Element {
            offset: given(peripheral.base_address, INHERITED),
            properties: Properties::of(&peripheral.default_register_properties),
            address_blocks: peripheral.address_block.as_deref().unwrap_or_default(),
            ..named(Level::Peripheral, peripheral, &peripheral.derived_from)
        };
        self.add(element, peripheral.registers.as_deref().unwrap_or_default(), Self::member)
    }

    fn member(&mut self, member: &'a RegisterCluster) -> Id {
        match member {
            RegisterCluster::Cluster(cluster) => {
                let element = Element {
                    offset: given(cluster.address_offset, INHERITED),
                    properties: Properties::of(&cluster.default_register_properties),
                    ..named(Level::Cluster, cluster, &cluster.derived_from)
                };
                self.add(element, &cluster.children, Self::member)
            }
            RegisterCluster::Register(register) => {
                let mark = |carrier: &'a Option<String>| carrier.as_deref()?.strip_prefix(PATCHED_MARK);
                let patched = Properties {
                    write: mark(&register.display_name).and_then(WriteEffect::from_name),
                    read: mark(&register.alternate_register).and_then(ReadAction::from_name),
                    ..Properties::default()
                };
                let own = Properties::of(&register.properties)
                    .with_effects(register.modified_write_values, register.read_action);
                let element = Element {
                    offset: given(register.address_offset, INHERITED),
                    properties: patched.or(own),
                    alternate_group: register.alternate_group.as_deref(),
                    ..named(Level::Register, register, &register.derived_from)
                };
                self.add(element, register.fields.as_deref().unwrap_or_default(), Self::field)
            }
        }
    }

    fn field(&mut self, field: &'a svd::Field) -> Id {
        let size = given(field.bit_width(), INHERITED_BITS).map(|width| width as u32);
        let own = svd::RegisterProperties::new().size(size).access(field.access);
        let element = Element {
            offset: given(field.bit_offset(), INHERITED_BITS),
            properties: Properties::of(&own).with_effects(field.modified_write_values, field.read_action),
            ..named(Level::Field, field, &field.derived_from)
        };
        self.add(element, &field.enumerated_values, Self::values)
    }

    fn values(&mut self, values: &'a svd::EnumeratedValues) -> Id {
        let access = values.usage.map(|usage| match usage {
            svd::Usage::Read => Access::ReadOnly,
            svd::Usage::Write => Access::WriteOnly,
            svd::Usage::ReadWrite => Access::ReadWrite,
        });
        let element = Element {
            level: Level::Values,
            name: values.name.as_deref().unwrap_or_default(),
            derived_from: values.derived_from.as_deref(),
            properties: Properties { access, ..Properties::default() },
            ..Element::default()
        };
        self.add(element, &values.values, |tree, value| {
            let (name, description) = (&*value.name, value.description.as_deref());
            let element =
                Element { level: Level::Value, name, description, offset: value.value, ..Element::default() };
            tree.add(element, &[], |_, &id| id)
        })
    }

    /// The element, then each one around it in the file, up to the root.
    pub(super) fn ancestors(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(id), |&id| (id != ROOT).then(|| self.elements[id].parent))
    }

    pub(super) fn flaw(&self, id: Id, message: impl AsRef<str>, is_loss: bool) -> Flaw {
        let named = self.ancestors(id).map(|id| &self.elements[id]);
        let named = named.filter(|element| !matches!(element.level, Level::Device | Level::Values));
        let mut steps = Vec::from_iter(named.map(|element| element.name));
        steps.reverse();
        let (path, message) = (names::one_line(&steps.join(".")), names::one_line(message.as_ref()));
        Flaw { line: self.elements[id].line, path, message, is_loss }
    }

    pub(super) fn error(&self, id: Id, message: impl AsRef<str>) -> Error {
        let flaw = self.flaw(id, message, true);
        Error::new(flaw.line, flaw)
    }
}

fn given(value: impl Into<u64>, inherited: u64) -> Option<u64> {
    Some(value.into()).filter(|&value| value != inherited)
}

fn named<'a, T: svd::Name + svd::Description>(
    level: Level,
    source: &'a MaybeArray<T>,
    derived_from: &'a Option<String>,
) -> Element<'a> {
    let dim = match source {
        MaybeArray::Single(_) => None,
        MaybeArray::Array(_, dim) => Some(dim),
    };
    Element {
        level,
        name: T::name(source),
        description: T::description(source),
        derived_from: derived_from.as_deref(),
        dim,
        stride: dim.and_then(|dim| given(dim.dim_increment, INHERITED)),
        ..Element::default()
    }
}
