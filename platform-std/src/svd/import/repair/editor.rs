//! The list of edits to a text, and of the flaws that they answer.

use std::ops::Range;

use roxmltree::Node;
use svd_parser::{Config, Parse};

use super::tags::{Children, Tag};
use crate::svd::Flaw;
use crate::svd::import::text::count_lines;
use crate::svd::import::{config, names};

/// What the repair pass found.
#[derive(Default)]
pub(in crate::svd::import) struct Repairs {
    /// Ranges that do not overlap, each with its replacement.
    edits: Vec<(Range<usize>, String)>,
    pub flaws: Vec<Flaw>,
    /// The line of each definition that is kept, in the order of the text.
    pub lines: Vec<u32>,
}

impl Repairs {
    /// The text with the edits made, if there are any.
    pub fn apply(&self, text: &str) -> Option<String> {
        self.edits.first()?;
        let (mut repaired, mut copied) = (String::with_capacity(text.len()), 0);
        for (range, replacement) in &self.edits {
            // An element's removal covers any later edit of the same element.
            if let Some(unchanged) = text.get(copied..range.start) {
                repaired.extend([unchanged, replacement]);
                copied = range.end;
            }
        }
        Some(repaired + &text[copied..])
    }
}

pub(super) struct Editor<'t> {
    text: &'t str,
    repairs: Repairs,
    /// The last position whose line was asked for, and that line.
    cursor: (usize, u32),
    /// The entries of every `dimIndex` so far, each of which `svd-parser` will make a string for.
    pub(super) indexes: u64,
}

impl<'t> Editor<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self { text, repairs: Repairs::default(), cursor: (0, 1), indexes: 0 }
    }

    pub(super) fn finish(mut self) -> Repairs {
        self.repairs.edits.sort_by_key(|(range, _)| (range.start, range.end));
        self.repairs
    }

    pub(super) fn line(&mut self, node: Node) -> u32 {
        let ((from, line), to) = (self.cursor, node.range().start);
        let between = count_lines(&self.text[from.min(to)..from.max(to)]);
        self.cursor = (to, if to < from { line - between } else { line + between });
        self.cursor.1
    }

    pub(super) fn keep(&mut self, definition: Node) {
        let line = self.line(definition);
        self.repairs.lines.push(line);
    }

    pub(super) fn flaw(&mut self, node: Node, message: impl AsRef<str>, is_loss: bool) {
        let named = node.ancestors().filter(|node| {
            let kinds = ["peripheral", "cluster", "register", "field", "enumeratedValue"];
            kinds.contains(&node.tag_name().name())
        });
        let name = |node: Node| {
            Some(node.children().find(|child| child.has_tag_name("name"))?.text()?.trim().into())
        };
        let mut steps: Vec<String> = named.filter_map(name).collect();
        steps.reverse();
        let (path, message) = (names::one_line(&steps.join(".")), names::one_line(message.as_ref()));
        let line = Some(self.line(node));
        self.repairs.flaws.push(Flaw { line, path, message, is_loss });
    }

    pub(super) fn mark(&self) -> (usize, usize) {
        (self.repairs.edits.len(), self.repairs.flaws.len())
    }

    pub(super) fn undo(&mut self, (edits, flaws): (usize, usize)) {
        self.repairs.edits.truncate(edits);
        self.repairs.flaws.truncate(flaws);
    }

    /// Replaces an element, or what an earlier edit replaced it with.
    pub(super) fn replace(&mut self, node: Node, markup: String) {
        let recent = self.repairs.edits.iter_mut().rev().take(16).find(|(range, _)| *range == node.range());
        match recent {
            Some((_, replacement)) => *replacement = markup,
            None => self.repairs.edits.push((node.range(), markup)),
        }
    }

    pub(super) fn remove(&mut self, node: Node) {
        self.replace(node, String::new());
    }

    /// Removes every child with this tag, lest a second one take the place of the first.
    pub(super) fn unset(&mut self, children: &Children, tag: Tag) {
        if children.get(tag).is_some() {
            let same = children.parent.children().filter(|child| child.has_tag_name(tag.name()));
            same.for_each(|child| self.remove(child));
        }
    }

    /// Gives an element, which has some child already, a child with this tag and text.
    pub(super) fn set(&mut self, children: &Children, tag: Tag, text: impl ToString) {
        let text = text.to_string().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let markup = format!("<{0}>{text}</{0}>", tag.name());
        if let Some(node) = children.get(tag) {
            self.replace(node, markup);
        } else if let Some(first) = children.parent.first_element_child() {
            self.repairs.edits.push((first.range().start..first.range().start, markup));
        }
    }

    /// Removes an element that has no part in a map, if `svd-parser` cannot read it.
    pub(super) fn keep_if<T: Parse<Config = Config, Error: ToString>>(&mut self, node: Option<Node>) {
        let Some(node) = node else { return };
        // The parser of constraints panics on an empty one.
        if node.has_tag_name("writeConstraint") && node.first_element_child().is_none() {
            self.remove(node);
        } else if let Err(error) = T::parse(&node, &config()) {
            self.flaw(node, format!("<{}> is ignored: {}", node.tag_name().name(), error.to_string()), false);
            self.remove(node);
        }
    }
}
