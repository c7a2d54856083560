//! Makes names fit for paths and unique among siblings, and descriptions one line.

use std::collections::{HashMap, HashSet};

/// The text with each run of white space, or a written `\n`, as one space.
pub(super) fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len() + 1);
    let mut add = |words: &str| {
        if !words.is_empty() {
            line.push_str(words);
            line.push(' ');
        }
    };
    // Most of a file is descriptions, so they are copied a line at a time rather than word by word.
    let breaks = memchr::memchr3_iter(b'\n', b'\t', b'\\', text.as_bytes()).filter_map(|at| {
        match text.as_bytes()[at..] {
            [b'\\', b'n', ..] => Some(at..at + 2),
            [b'\\', ..] => None,
            _ => Some(at..at + 1),
        }
    });
    let mut start = 0;
    for gap in breaks.chain(std::iter::once(text.len()..text.len())) {
        match text[start..gap.start].trim_ascii() {
            words if words.contains("  ") => words.split(' ').for_each(&mut add),
            words => add(words),
        }
        start = gap.end;
    }
    line.pop();
    line
}

/// The name of one element of an array.
pub(super) fn expand(name: &str, index: &str) -> String {
    name.replace("[%s]", index).replace("%s", index)
}

/// Whether `name` has what comes before and after the placeholder in `pattern`.
pub(super) fn could_expand_to(pattern: &str, name: &str) -> bool {
    let parts = pattern.split_once("[%s]").or(pattern.split_once("%s"));
    parts.is_some_and(|(before, after)| name.strip_prefix(before).is_some_and(|rest| rest.ends_with(after)))
}

/// The name with `_` for all but letters and digits, if it has anything else.
pub(super) fn sanitize(name: &str) -> Option<String> {
    let is_fit = |c: char| c.is_alphanumeric() || c == '_';
    (name.is_empty() || !name.chars().all(is_fit)).then(|| {
        let name = expand(name, "");
        let words = Vec::from_iter(name.split(|c| !is_fit(c)).filter(|word| !word.is_empty()));
        if words.is_empty() { "_".into() } else { words.join("_") }
    })
}

/// The names that occur more than once.
pub(super) fn repeated<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> HashSet<String> {
    if names.len() < 2 {
        return HashSet::new();
    }
    let mut names = Vec::from_iter(names);
    names.sort_unstable_by_key(|name| (name.len(), *name));
    names.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0].into()).collect()
}

/// Hands out names that differ from each other: a name that is taken gets `_2`, `_3` and so on.
#[derive(Default)]
pub(in crate::svd) struct Namer {
    /// Each name that is taken, with the last number tried after it.
    taken: HashMap<String, u32>,
    reserved: HashSet<String>,
}

impl Namer {
    /// A namer that never makes up one of `names`, since it will be asked for them.
    pub fn reserving<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        Self { taken: HashMap::new(), reserved: names.map(String::from).collect() }
    }

    pub fn unique(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.taken.contains_key(&name) || name != wanted && self.reserved.contains(&name) {
            let number = self.taken.entry(wanted.into()).or_insert(1);
            *number += 1;
            name = format!("{wanted}_{number}");
        }
        self.taken.insert(name.clone(), 1);
        name
    }
}
