//! The repairs of a definition's own values: name, numbers, words, bits and array shape.

use std::borrow::Cow;

use svd_parser::Parse;
use svd_parser::svd::{self, DimElement};

use super::editor::Editor;
use super::tags::{Children, Tag};
use super::{INHERITED, INHERITED_BITS};
use crate::svd::import::spelling;
use crate::svd::{Error, limits};

pub(super) enum Problem {
    /// Why the definition cannot be kept.
    Unusable(String),
    /// Why the file is refused.
    Limit(Error),
}

fn missing(tag: Tag) -> Problem {
    Problem::Unusable(format!("no <{}>", tag.name()))
}

impl Editor<'_> {
    pub(super) fn name<'a>(&mut self, children: &Children<'a>) -> Result<Cow<'a, str>, Problem> {
        let name = children.text(Tag::Name).ok_or_else(|| missing(Tag::Name))?;
        if children.seen(Tag::Name) != Some(&name) {
            self.set(children, Tag::Name, &name);
        }
        Ok(name)
    }

    /// A number up to `max`. A blank one counts as absent.
    pub(super) fn number(&mut self, children: &Children, tag: Tag, max: u64) -> Result<Option<u64>, Problem> {
        let Some(node) = children.get(tag) else { return Ok(None) };
        let parsed = children.exact(tag).and_then(|node| u64::parse(&node, &()).ok());
        if let Some(value) = parsed.filter(|&value| value <= max) {
            return Ok(Some(value));
        }
        let Some(text) = children.text(tag) else {
            self.unset(children, tag);
            return Ok(None);
        };
        let unusable = |why| Problem::Unusable(format!("<{}> `{text}` is {why}", tag.name()));
        let value = spelling::number(&text).ok_or_else(|| unusable("not a number"))?;
        let is_reset = matches!(tag, Tag::ResetValue | Tag::ResetMask);
        if value > max.into() && !is_reset {
            return Err(unusable("too large"));
        }
        let value = value as u64;
        self.flaw(node, format!("<{}> `{text}` is read as {value:#x}", node.tag_name().name()), false);
        self.set(children, tag, value);
        Ok(Some(value))
    }

    /// A number that its definition can do without.
    pub(super) fn optional_number(&mut self, children: &Children, tag: Tag) {
        let max = if matches!(tag, Tag::ResetValue | Tag::ResetMask) { u64::MAX } else { u32::MAX.into() };
        if let Err(Problem::Unusable(reason)) = self.number(children, tag, max) {
            self.flaw(children.get(tag).unwrap_or(children.parent), format!("{reason}; left out"), true);
            self.unset(children, tag);
        }
    }

    /// An address or offset, which only a derived definition can do without.
    pub(super) fn place(&mut self, children: &Children, tag: Tag, max: u64) -> Result<(), Problem> {
        match self.number(children, tag, max)? {
            Some(_) => {}
            None if children.is_derived() => self.set(children, tag, INHERITED),
            None => return Err(missing(tag)),
        }
        Ok(())
    }

    /// One of a set of words. An unknown one becomes `cautious`, or is removed.
    pub(super) fn word(
        &mut self,
        children: &Children,
        tag: Tag,
        is_standard: fn(&str) -> bool,
        respell: fn(&str) -> Option<&'static str>,
        cautious: Option<&'static str>,
    ) {
        let Some(node) = children.get(tag).filter(|_| !children.seen(tag).is_some_and(is_standard)) else {
            return;
        };
        let Some(text) = children.text(tag) else { return self.unset(children, tag) };
        let given = format!("<{}> `{text}`", node.tag_name().name());
        let word = respell(&text).or(cautious);
        match word {
            Some(word) => self.flaw(node, format!("{given} is read as `{word}`"), false),
            None => self.flaw(node, format!("{given} is unknown; left out"), true),
        }
        match word.filter(|word| is_standard(word)) {
            Some(word) => self.set(children, tag, word),
            None => self.unset(children, tag),
        }
    }

    /// The access, side effects and reset value, and what a map has no use for.
    pub(super) fn properties(&mut self, children: &Children) {
        let is_access = |word: &str| svd::Access::parse_str(word).is_some();
        // Some files put a side effect where the access belongs.
        let is_odd = !children.seen(Tag::Access).is_none_or(is_access);
        let misplaced = (is_odd && children.get(Tag::ModifiedWriteValues).is_none())
            .then(|| spelling::write_effect(&children.text(Tag::Access)?))
            .flatten()
            .filter(|effect| effect.contains("To"));
        if let Some(effect) = misplaced {
            self.flaw(children.parent, format!("<access> holds a side effect, read as `{effect}`"), false);
            self.set(children, Tag::Access, "read-write");
            self.set(children, Tag::ModifiedWriteValues, effect);
        } else {
            self.word(children, Tag::Access, is_access, spelling::access, None);
        }
        let is_effect = |word: &str| svd::ModifiedWriteValues::parse_str(word).is_some();
        self.word(children, Tag::ModifiedWriteValues, is_effect, spelling::write_effect, None);
        let is_action = |word: &str| svd::ReadAction::parse_str(word).is_some();
        self.word(children, Tag::ReadAction, is_action, spelling::read_action, Some("modify"));
        self.optional_number(children, Tag::ResetValue);
        self.optional_number(children, Tag::ResetMask);
        self.keep_if::<svd::Protection>(children.exact(Tag::Protection));
        self.keep_if::<svd::DataType>(children.exact(Tag::DataType));
        self.keep_if::<svd::WriteConstraint>(children.exact(Tag::WriteConstraint));
    }

    /// A field's bits, in any of the three notations.
    pub(super) fn bits(&mut self, children: &Children) -> Result<(), Problem> {
        let (lsb, width) = if let Some(text) = children.text(Tag::BitRange) {
            let parsed = children.exact(Tag::BitRange).filter(|_| text.len() < 10);
            if parsed.is_some() && svd::BitRange::parse(&children.parent, &super::config()).is_ok() {
                return Ok(());
            }
            let range = spelling::bit_range(&text).filter(|&(_, msb)| msb < INHERITED_BITS);
            let (lsb, msb) =
                range.ok_or_else(|| Problem::Unusable(format!("<bitRange> `{text}` is unreadable")))?;
            if text != format!("[{msb}:{lsb}]") {
                self.flaw(children.parent, format!("<bitRange> `{text}` is read as [{msb}:{lsb}]"), false);
            }
            (lsb, msb - lsb + 1)
        } else {
            let mut number = |tag| self.number(children, tag, INHERITED_BITS);
            let ends = (number(Tag::Lsb)?, number(Tag::Msb)?);
            let span = (number(Tag::BitOffset)?, number(Tag::BitWidth)?);
            let is_alone = children.get(Tag::BitRange).is_none();
            match (ends, span) {
                ((Some(lsb), Some(msb)), _) if lsb <= msb && is_alone => return Ok(()),
                ((Some(lsb), Some(msb)), _) => {
                    if lsb > msb {
                        self.flaw(children.parent, "<lsb> and <msb> are read the other way round", false);
                    }
                    (lsb.min(msb), lsb.abs_diff(msb) + 1)
                }
                (_, (Some(_), Some(_))) if is_alone => return Ok(()),
                ((lsb, _), (offset, width)) if children.is_derived() => {
                    (offset.or(lsb).unwrap_or(INHERITED_BITS), width.unwrap_or(INHERITED_BITS))
                }
                ((lsb, _), (offset, width)) => {
                    (offset.or(lsb).ok_or_else(|| missing(Tag::BitOffset))?, width.unwrap_or(1))
                }
            }
        };
        for tag in [Tag::BitRange, Tag::Lsb, Tag::Msb] {
            self.unset(children, tag);
        }
        self.set(children, Tag::BitOffset, lsb);
        self.set(children, Tag::BitWidth, width);
        Ok(())
    }

    pub(super) fn array(&mut self, children: &Children, name: &str) -> Result<(), Problem> {
        let count = self.number(children, Tag::Dim, u64::MAX)?;
        let stride = self.number(children, Tag::DimIncrement, INHERITED)?;
        let listed = children.text(Tag::DimIndex);
        let indexes = || spelling::indexes(listed.as_deref().unwrap_or_default());
        let most = limits::ARRAY_ELEMENTS as usize + 1;
        let found = if listed.is_some() { indexes().take(most).count() as u64 } else { 0 };
        let has_placeholder = name.contains("%s");
        let count = match count {
            None if found > 0 && has_placeholder => found,
            Some(count) if count != 1 || has_placeholder => count,
            _ => {
                self.unset(children, Tag::DimIncrement);
                return Ok(());
            }
        };
        self.indexes += found;
        if count.max(found) > limits::ARRAY_ELEMENTS || self.indexes > limits::EXPANDED {
            let cause =
                format!("the array `{name}` is past the limit of {} elements", limits::ARRAY_ELEMENTS);
            return Err(Problem::Limit(Error::new(Some(self.line(children.parent)), cause)));
        }

        let kept = if found > 0 { count.min(found) } else { count };
        if found > 0 && found != count {
            let message = format!("<dim> is {count} but <dimIndex> lists {found}; {kept} are kept");
            self.flaw(children.parent, message, true);
        }
        if children.text(Tag::Dim).is_none() || kept != count {
            self.set(children, Tag::Dim, kept);
        }
        let seen =
            children.seen(Tag::DimIndex).filter(|_| found == count).and_then(DimElement::parse_indexes);
        if found == 0 || kept == 0 {
            self.unset(children, Tag::DimIndex);
        } else if !seen.is_some_and(|seen| seen.iter().map(|index| index.trim()).eq(indexes())) {
            self.set(children, Tag::DimIndex, Vec::from_iter(indexes().take(kept as usize)).join(","));
        }
        match stride {
            Some(_) => {}
            None if count <= 1 => self.set(children, Tag::DimIncrement, 0),
            None if children.is_derived() => self.set(children, Tag::DimIncrement, INHERITED),
            None => return Err(missing(Tag::DimIncrement)),
        }
        if !has_placeholder {
            self.flaw(children.parent, "an array's name has no `%s`; read as if it ended in `[%s]`", false);
            self.set(children, Tag::Name, format!("{name}[%s]"));
        }
        self.keep_if::<svd::DimArrayIndex>(children.exact(Tag::DimArrayIndex));
        Ok(())
    }
}
