//! Words and numbers as vendors spell them. Each function is only asked about what `svd-parser` refuses.

use tintype_core::registers::{Access, ReadAction, WriteEffect};

/// The word without case or punctuation, and with digits spelt out: `write-1-to-clear` is `writeonetoclear`.
fn fold(word: &str) -> String {
    let letters = word.chars().filter(char::is_ascii_alphanumeric).collect::<String>();
    letters.to_ascii_lowercase().replace('1', "one").replace('0', "zero")
}

/// The one standard word that `word` is, or is a slip of the finger away from.
fn standard(word: &str, words: impl Iterator<Item = &'static str>) -> Option<&'static str> {
    let mut near = Vec::from_iter(words.map(|known| (strsim::osa_distance(word, &fold(known)), known)));
    near.sort();
    let (distance, known) = *near.first()?;
    let is_clear = near.get(1).is_none_or(|&(next, _)| next > distance);
    (is_clear && distance <= usize::from(word.len() > 6)).then_some(known)
}

pub(super) fn access(word: &str) -> Option<&'static str> {
    let access = match &*fold(word) {
        "r" | "ro" | "read" => Access::ReadOnly,
        "w" | "wo" | "write" => Access::WriteOnly,
        "rw" | "wr" | "writeread" => Access::ReadWrite,
        "rwonce" => Access::ReadWriteOnce,
        "wonce" => Access::WriteOnce,
        word => return standard(word, Access::ALL.iter().map(|access| access.name())),
    };
    Some(access.name())
}

pub(super) fn write_effect(word: &str) -> Option<&'static str> {
    let word = fold(word);
    let effect = match word.trim_start_matches("read").trim_start_matches("write") {
        "wonec" | "rwonec" | "rcwone" | "oneclear" => WriteEffect::OneToClear,
        "wones" | "rwones" | "oneset" => WriteEffect::OneToSet,
        "wonet" | "rwonet" | "onetoggle" => WriteEffect::OneToToggle,
        "wzeroc" | "rwzeroc" | "rcwzero" | "zeroclear" => WriteEffect::ZeroToClear,
        word => return standard(word, WriteEffect::ALL.iter().map(|effect| effect.name())),
    };
    Some(effect.name())
}

pub(super) fn read_action(word: &str) -> Option<&'static str> {
    standard(&fold(word), ReadAction::ALL.iter().map(|action| action.name()))
}

/// Whom a set of enumerated values is for.
pub(super) fn usage(word: &str) -> Option<&'static str> {
    Some(match Access::from_name(access(word)?)? {
        access if !access.writable() => "read",
        access if !access.readable() => "write",
        _ => "read-write",
    })
}

/// A number in any radix's notation, with separators, a C suffix, or the specification's `k`, `M`, `G` or `T`.
/// Bits that do not matter (`0b01XX`) are 0.
pub(super) fn number(text: &str) -> Option<u128> {
    let text = text.to_ascii_lowercase().replace([' ', '_'], "");
    let text = text.trim_start_matches('+').trim_end_matches(['u', 'l']);
    let scale = ['k', 'm', 'g', 't'].iter().position(|&suffix| text.ends_with(suffix));
    let text = &text[..text.len() - usize::from(scale.is_some())];
    let value = if text.starts_with("0x") {
        u128::from_str_radix(text.trim_start_matches("0x"), 16)
    } else if let Some(digits) = text.strip_suffix('h') {
        u128::from_str_radix(digits, 16)
    } else if let Some(digits) = text.strip_prefix("0b").or(text.strip_prefix('#')) {
        u128::from_str_radix(&digits.replace('x', "0"), 2)
    } else {
        text.parse()
    };
    value.ok()?.checked_mul(scale.map_or(1, |index| 1024 << (10 * index)))
}

/// The lowest and highest bit of `[7:4]`, `7:4`, `[4:7]`, `[7..4]` or `[4]`.
pub(super) fn bit_range(text: &str) -> Option<(u64, u64)> {
    let text = text.trim().trim_start_matches('[').trim_end_matches(']');
    let (a, b) = text.split_once([':', '-']).or(text.split_once("..")).unwrap_or((text, text));
    let (a, b) = (u64::try_from(number(a)?).ok()?, u64::try_from(number(b)?).ok()?);
    Some((a.min(b), a.max(b)))
}

/// The indexes of a `dimIndex`: a list of names and ranges (`3-6`, `A-D`), lazily, as a range can be vast.
pub(super) fn indexes(text: &str) -> impl Iterator<Item = String> {
    let parts = text.trim_matches(['[', ']']).split(',').map(str::trim).filter(|part| !part.is_empty());
    parts.flat_map(|part| -> Box<dyn Iterator<Item = String>> {
        let (first, last) = part.split_once('-').or(part.split_once("..")).unwrap_or_default();
        let (first, last) = (first.trim(), last.trim());
        if let (Ok(first), Ok(last)) = (first.parse::<u64>(), last.parse()) {
            Box::new((first..=last).map(|index| index.to_string()))
        } else if let (Ok(first), Ok(last)) = (first.parse::<char>(), last.parse()) {
            Box::new((first..=last).filter(char::is_ascii_alphanumeric).map(String::from))
        } else {
            Box::new([part.replace('-', "_")].into_iter())
        }
    })
}
