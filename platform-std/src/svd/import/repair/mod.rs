//! Plans the edits that make a vendor's text acceptable to `svd-parser`, which refuses a whole file for one
//! odd word. What can be understood is respelt, the smallest element around anything else is removed, and
//! either is a flaw. Most files need no edit, and are then parsed only once.

mod editor;
mod tags;
mod values;

use roxmltree::{Document, Node};
use svd_parser::Parse;
use svd_parser::svd::{AddressBlock, AddressBlockUsage, Cpu, Interrupt, Usage};

use super::{config, spelling};
use crate::svd::Error;
use editor::Editor;
pub(super) use editor::Repairs;
use tags::{Children, Tag};
use values::Problem;

/// Stands for an offset, stride or base address that `svd-parser` requires and that is to be inherited.
pub(super) const INHERITED: u64 = u32::MAX as u64;
/// The same for a field's lowest bit or width.
pub(super) const INHERITED_BITS: u64 = u16::MAX as u64;

pub(super) fn plan(document: &Document) -> Result<Repairs, Error> {
    let mut editor = Editor::new(document.input_text());
    let root = document.root_element();
    let children = Children::of(root);
    let (true, Some(peripherals)) = (root.has_tag_name("device"), children.exact(Tag::Peripherals)) else {
        let cause = match root.tag_name().name() {
            "device" => "<device> has no <peripherals>".into(),
            other => format!("not an SVD file: the root element is <{other}>, not <device>"),
        };
        return Err(Error::new(Some(editor.line(root)), cause));
    };
    if editor.name(&children).is_err() {
        editor.flaw(root, "the device has no <name>", false);
        editor.set(&children, Tag::Name, "device");
    }
    editor.keep_if::<Cpu>(children.exact(Tag::Cpu));
    for tag in [Tag::AddressUnitBits, Tag::Width, Tag::Size] {
        editor.optional_number(&children, tag);
    }
    editor.properties(&children);
    editor.list(peripherals, &["peripheral"])?;
    Ok(editor.finish())
}

impl Editor<'_> {
    /// Repairs each child of an element that may hold only these kinds.
    fn list(&mut self, list: Node, kinds: &[&str]) -> Result<(), Error> {
        for node in list.children().filter(Node::is_element) {
            if kinds.contains(&node.tag_name().name()) {
                self.definition(node)?;
            } else {
                let (found, parent) = (node.tag_name().name(), list.tag_name().name());
                self.flaw(node, format!("<{found}> does not belong in <{parent}>; left out"), true);
                self.remove(node);
            }
        }
        Ok(())
    }

    /// Repairs a peripheral, cluster, register, field, set of values or value, or else removes it.
    fn definition(&mut self, node: Node) -> Result<(), Error> {
        let children = Children::of(node);
        let kind = node.tag_name().name();
        let mark = self.mark();
        match self.own_values(kind, &children) {
            Ok(()) => self.keep(node),
            Err(Problem::Limit(error)) => return Err(error),
            Err(Problem::Unusable(reason)) => {
                self.undo(mark);
                self.flaw(node, format!("{reason}; the {kind} is left out"), true);
                self.remove(node);
                return Ok(());
            }
        }
        let (list, direct, listed): (_, &[&str], &[&str]) = match kind {
            "register" | "field" if !children.has_definitions() => return Ok(()),
            "peripheral" => (children.exact(Tag::Registers), &[], &["register", "cluster"]),
            "cluster" => (None, &["register", "cluster"], &[]),
            "register" => (children.exact(Tag::Fields), &[], &["field"]),
            "field" => (None, &["enumeratedValues"], &[]),
            "enumeratedValues" => (None, &["enumeratedValue"], &[]),
            _ => return Ok(()),
        };
        for child in node.children().filter(Node::is_element) {
            match child.tag_name().name() {
                _ if Some(child) == list => self.list(child, listed)?,
                tag if direct.contains(&tag) => self.definition(child)?,
                "addressBlock" if kind == "peripheral" => self.address_block(child),
                "interrupt" if kind == "peripheral" => self.keep_if::<Interrupt>(Some(child)),
                tag @ ("registers" | "register" | "cluster" | "fields" | "field" | "enumeratedValue") => {
                    self.flaw(child, format!("this <{tag}> does not belong in <{kind}>; left out"), true);
                    self.remove(child);
                }
                "name" | "headerEnumName" | "usage" => {}
                _ if kind == "enumeratedValues" && children.get(Tag::Usage) != Some(child) => {
                    self.remove(child)
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn own_values(&mut self, kind: &str, children: &Children) -> Result<(), Problem> {
        if kind == "enumeratedValues" {
            self.word(children, Tag::Usage, |word| Usage::parse_str(word).is_some(), spelling::usage, None);
            return Ok(());
        }
        let name = self.name(children)?;
        if kind == "enumeratedValue" {
            return self.number(children, Tag::Value, u64::MAX).map(drop);
        }
        self.array(children, &name)?;
        match kind {
            "field" => self.bits(children)?,
            "peripheral" => self.place(children, Tag::BaseAddress, u64::MAX)?,
            _ => self.place(children, Tag::AddressOffset, INHERITED)?,
        }
        if kind != "field" {
            // To guess a width would be to guess at a bus access.
            self.number(children, Tag::Size, u32::MAX.into())?;
        }
        self.properties(children);
        Ok(())
    }

    fn address_block(&mut self, node: Node) {
        if AddressBlock::parse(&node, &config()).is_ok() {
            return;
        }
        let children = Children::of(node);
        let number = |tag| spelling::number(&children.text(tag)?).map(|value| value.min(u32::MAX.into()));
        let (Some(offset), Some(size)) = (number(Tag::Offset), number(Tag::Size)) else {
            self.flaw(node, "an address block has no readable <offset> and <size>; left out", true);
            return self.remove(node);
        };
        let given = children.text(Tag::Usage).unwrap_or_default();
        let usage = AddressBlockUsage::parse_str(&given.to_lowercase()).unwrap_or_default().as_str();
        if usage != given {
            self.flaw(node, format!("the address block's usage `{given}` is read as `{usage}`"), false);
        }
        let contents = format!("<offset>{offset}</offset><size>{size}</size><usage>{usage}</usage>");
        self.replace(node, format!("<addressBlock>{contents}</addressBlock>"));
    }
}
