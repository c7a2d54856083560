//! Keeps `svdtools` from losing a patch's marks of access and side effects, since a lost mark means stray writes.

use std::collections::HashSet;

use globset::{GlobBuilder, GlobMatcher};
use roxmltree::Document;
use yaml_rust2::Yaml;
use yaml_rust2::yaml::Hash;

use super::patch::key;
use super::spelling;
use super::tree::PATCHED_MARK;
use crate::svd::Error;

/// svdtools ignores a word that it does not know, a misspelt property, and any side effect that is put on a
/// register. So properties and words are respelt or refused, and each side effect also travels in a property
/// that svdtools does set on registers and that a map has no use for.
pub(super) fn protect_marks(rules: &mut Hash) -> Result<(), Error> {
    type Respell = fn(&str) -> Option<&'static str>;
    let properties: [(_, Respell, _); 3] = [
        ("access", spelling::access, None),
        ("modifiedWriteValues", spelling::write_effect, Some("displayName")),
        ("readAction", spelling::read_action, Some("alternateRegister")),
    ];
    for (property, respell, carrier) in properties {
        let resembles = |name: &&str| {
            *name != property
                && strsim::normalized_damerau_levenshtein(&name.to_lowercase(), &property.to_lowercase())
                    >= 0.8
        };
        let given =
            rules.iter().filter(|(_, value)| value.as_str().is_some_and(|word| respell(word).is_some()));
        if let Some(name) = given.filter_map(|(name, _)| name.as_str()).find(resembles) {
            return Err(Error::new(None, format!("`{name}` is not a property: write `{property}`")));
        }
        let Some(Yaml::String(word)) = rules.get_mut(&key(property)) else { continue };
        let standard =
            respell(word).ok_or_else(|| Error::new(None, format!("{property} `{word}` is unknown")))?;
        *word = standard.into();
        rules.extend(carrier.map(|carrier| (key(carrier), key(&format!("{PATCHED_MARK}{standard}")))));
    }
    rules.values_mut().filter_map(Yaml::as_mut_hash).try_for_each(protect_marks)
}

fn is_mark(rule: &str) -> bool {
    matches!(rule, "modifiedWriteValues" | "readAction") || rule.starts_with("_W") || rule.starts_with("_R")
}

pub(super) fn names_in<'a>(documents: &'a [Document]) -> HashSet<&'a str> {
    let nodes = documents.iter().flat_map(Document::descendants);
    nodes.filter(|node| node.has_tag_name("name")).filter_map(|node| node.text()).map(str::trim).collect()
}

/// svdtools also ignores `NAME: {_W1C: {}}`, or one part of a list, that matches nothing. This catches a name or a
/// pattern that matches nowhere in the file, before or after the patch.
pub(super) fn refuse_marks_on_nothing(rules: &Yaml, known: &HashSet<&str>) -> Result<(), Error> {
    for (name, inner) in rules.as_hash().into_iter().flatten() {
        let is_marked =
            inner.as_hash().into_iter().flat_map(Hash::keys).filter_map(Yaml::as_str).any(is_mark);
        if let Some(names) = name.as_str().filter(|name| is_marked && !name.starts_with('_')) {
            let is_found = |pattern: &GlobMatcher| {
                known.contains(pattern.glob().glob()) || known.iter().any(|name| pattern.is_match(name))
            };
            if let Some(pattern) = patterns(names)?.iter().find(|pattern| !is_found(pattern)) {
                return Err(Error::new(
                    None,
                    format!("`{}` is marked, but nothing has that name", pattern.glob()),
                ));
            }
        }
        refuse_marks_on_nothing(inner, known)?;
    }
    Ok(())
}

/// svdtools also ignores the rules for a peripheral that only has its base's registers.
pub(super) fn refuse_marks_on_derived(patch: &Hash, document: &Document) -> Result<(), Error> {
    fn has_mark(rules: &Yaml) -> bool {
        rules
            .as_hash()
            .into_iter()
            .flatten()
            .any(|(name, inner)| name.as_str().is_some_and(is_mark) || has_mark(inner))
    }
    if ["_copy", "_rebase"].into_iter().any(|rule| patch.contains_key(&key(rule))) {
        return Ok(());
    }
    for peripheral in document.descendants().filter(|node| node.has_tag_name("peripheral")) {
        let child = |tag| peripheral.children().find(|child| child.has_tag_name(tag));
        if let Some(base) = peripheral.attribute("derivedFrom")
            && let Some(name) = child("name").and_then(|name| name.text())
            && child("registers").is_none()
            && patch.get(&key(name)).is_some_and(has_mark)
        {
            return Err(Error::new(None, format!("{name} is derived from {base}: put its marks on {base}")));
        }
    }
    Ok(())
}

/// The patterns in the key of a rule. One that may match nothing has none.
fn patterns(name: &str) -> Result<Vec<GlobMatcher>, Error> {
    let bare = name.trim_start_matches("?~");
    let parts = if bare.contains('{') { vec![bare] } else { bare.split(',').collect() };
    let compile =
        |part| GlobBuilder::new(part).backslash_escape(true).build().map(|glob| glob.compile_matcher());
    let compiled: Result<Vec<_>, _> = parts.into_iter().map(compile).collect();
    let compiled =
        compiled.map_err(|error| Error::new(None, format!("pattern `{name}`: {}", error.kind())))?;
    Ok(if bare == name { compiled } else { Vec::new() })
}

/// Refuses a malformed pattern, on which svdtools would panic.
pub(super) fn check_patterns(rules: &Hash) -> Result<(), Error> {
    for (name, inner) in rules {
        if let Some(name) = name.as_str().filter(|name| name.contains(['[', '{', '\\'])) {
            patterns(name)?;
        }
        inner.as_hash().map_or(Ok(()), check_patterns)?;
    }
    Ok(())
}
