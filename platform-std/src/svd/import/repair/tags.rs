//! The child elements that the repairs look at, found in one pass.

use std::borrow::Cow;

use roxmltree::Node;

macro_rules! tags {
    ($($tag:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(super) enum Tag { $($tag),* }

        const NAMES: &[&str] = &[$($name),*];

        fn index_of(name: &str) -> Option<usize> {
            match name {
                $($name => Some(Tag::$tag as usize),)*
                "description" | "displayName" => None,
                "modifiedWriteValue" => Some(Tag::ModifiedWriteValues as usize),
                _ => NAMES.iter().position(|known| known.eq_ignore_ascii_case(name)),
            }
        }
    };
}

tags! {
    Name = "name",
    Cpu = "cpu",
    AddressUnitBits = "addressUnitBits",
    Width = "width",
    Peripherals = "peripherals",
    Registers = "registers",
    Register = "register",
    Cluster = "cluster",
    Fields = "fields",
    Field = "field",
    EnumeratedValues = "enumeratedValues",
    EnumeratedValue = "enumeratedValue",
    BaseAddress = "baseAddress",
    AddressOffset = "addressOffset",
    Offset = "offset",
    Size = "size",
    Access = "access",
    Protection = "protection",
    ResetValue = "resetValue",
    ResetMask = "resetMask",
    DataType = "dataType",
    ModifiedWriteValues = "modifiedWriteValues",
    ReadAction = "readAction",
    WriteConstraint = "writeConstraint",
    Dim = "dim",
    DimIncrement = "dimIncrement",
    DimIndex = "dimIndex",
    DimArrayIndex = "dimArrayIndex",
    BitRange = "bitRange",
    BitOffset = "bitOffset",
    BitWidth = "bitWidth",
    Lsb = "lsb",
    Msb = "msb",
    Usage = "usage",
    Value = "value",
}

impl Tag {
    pub(super) fn name(self) -> &'static str {
        NAMES[self as usize]
    }
}

/// An element's first child of each tag, in whatever letter case.
pub(super) struct Children<'a> {
    pub(super) parent: Node<'a, 'a>,
    found: [Option<Node<'a, 'a>>; NAMES.len()],
}

impl<'a> Children<'a> {
    pub(super) fn of(parent: Node<'a, 'a>) -> Self {
        let mut found = [None; NAMES.len()];
        for child in parent.children().filter(Node::is_element) {
            if let Some(index) = index_of(child.tag_name().name()) {
                found[index].get_or_insert(child);
            }
        }
        Self { parent, found }
    }

    pub(super) fn get(&self, tag: Tag) -> Option<Node<'a, 'a>> {
        self.found[tag as usize]
    }

    /// The child, if its tag is spelt as `svd-parser` expects.
    pub(super) fn exact(&self, tag: Tag) -> Option<Node<'a, 'a>> {
        self.get(tag).filter(|node| node.tag_name().name() == tag.name())
    }

    /// The child's text as `svd-parser` sees it, which is only up to a comment.
    pub(super) fn seen(&self, tag: Tag) -> Option<&'a str> {
        self.exact(tag)?.text().map(str::trim)
    }

    /// All of the child's text, unless it is blank.
    pub(super) fn text(&self, tag: Tag) -> Option<Cow<'a, str>> {
        let texts = self.get(tag)?.children().filter(Node::is_text).filter_map(|node| node.text());
        texts.map(str::trim).filter(|text| !text.is_empty()).map(Cow::from).reduce(|all, next| all + next)
    }

    /// Whether any child is, or lists, a definition.
    pub(super) fn has_definitions(&self) -> bool {
        self.found[Tag::Registers as usize..=Tag::EnumeratedValue as usize].iter().any(Option::is_some)
    }

    pub(super) fn is_derived(&self) -> bool {
        self.parent.has_attribute("derivedFrom")
    }
}
