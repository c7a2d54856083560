//! The methods of `str` that cut text up, put it together, or change its case.

use super::points::{Characters, decode};
use super::unicode::{is_space, push_case, starts_cased};
use super::{search, substring};
use crate::values::HOST;
use crate::values::buffer::copy;
use crate::{Class, Result, Rt, Str, StrHead, Value, Vec, raise};

/// What is before the first `needle`, and what is after it.
#[inline]
fn split_once<'a>(text: &'a [u8], needle: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let (before, rest) = text.split_at_checked(search(text, needle)?)?;
    Some((before, rest.get(needle.len()..)?))
}

/// The text without the characters at one end for which `skip` holds.
#[cfg_attr(target_pointer_width = "64", inline(always))]
fn trim<'a>(text: &'a [u8], at_end: bool, skip: &dyn Fn(&[u8]) -> bool) -> &'a [u8] {
    let mut characters = Characters(text);
    loop {
        let rest = characters.0;
        if !if at_end { characters.next_back() } else { characters.next() }.is_some_and(skip) {
            return rest;
        }
    }
}

pub(super) fn strip<'a>(text: &'a [u8], characters: Option<&Str<'_>>) -> &'a [u8] {
    let skip = &|character: &[u8]| match characters {
        Some(characters) => search(characters.as_bytes(), character).is_some(),
        None => is_space(decode(character)),
    };
    trim(trim(text, false, skip), true, skip)
}

pub(super) fn split<'r>(
    rt: Rt<'r>,
    mut text: &[u8],
    separator: Option<&[u8]>,
    most: usize,
) -> Result<Value<'r>> {
    if separator.is_some_and(<[u8]>::is_empty) {
        return Err(raise!(rt, ValueError, "empty separator"));
    }
    let mut pieces = Vec::new();
    loop {
        if separator.is_none() {
            text = trim(text, false, &|character| is_space(decode(character)));
            if text.is_empty() {
                break;
            }
        }
        let cut = match separator {
            _ if pieces.len() == most => None,
            Some(separator) => split_once(text, separator),
            None => {
                // No white space starts with one of these bytes.
                let plain =
                    if HOST { text.iter().take_while(|byte| matches!(byte, 0x21..0x80)).count() } else { 0 };
                let rest = trim(text.get(plain..).unwrap_or_default(), false, &|character| {
                    !is_space(decode(character))
                });
                text.split_at_checked(text.len() - rest.len())
            }
        };
        pieces.push(rt, substring(rt, cut.map_or(text, |(piece, _)| piece))?)?;
        let Some((_, rest)) = cut else { break };
        text = rest;
    }
    rt.new_list(pieces)
}

pub(super) fn join<'r>(rt: Rt<'r>, separator: &[u8], pieces: &[Value<'r>]) -> Result<Value<'r>> {
    let mut len = separator.len().saturating_mul(pieces.len().saturating_sub(1));
    for piece in pieces {
        len = len.saturating_add(piece.as_str().map_or_else(|| piece.extract(rt), Ok)?.len());
    }
    Str::build(rt, StrHead::class(), len, &mut |mut out| {
        let mut put = |part: &[u8]| copy(part, out.split_off_mut(..part.len()).unwrap_or_default());
        for piece in pieces {
            put(piece.as_str().map_or(&[], Str::as_bytes));
            put(separator);
        }
    })
}

pub(super) fn replace<'r>(
    rt: Rt<'r>,
    mut text: &[u8],
    old: &[u8],
    new: &[u8],
    most: usize,
) -> Result<Value<'r>> {
    let mut out = Vec::with_capacity(rt, text.len())?;
    for done in 0..most {
        // An empty text is found at the start, and after each character.
        let cut = match Characters(text).next() {
            _ if !old.is_empty() || done == 0 => split_once(text, old),
            first => first.and_then(|first| text.split_at_checked(first.len())),
        };
        let Some((before, rest)) = cut else { break };
        out.extend_from_slice(rt, before)?;
        out.extend_from_slice(rt, new)?;
        text = rest;
    }
    out.extend_from_slice(rt, text)?;
    rt.new_str(&*out)
}

pub(super) fn recase<'r>(rt: Rt<'r>, text: &Str<'r>, upper: bool) -> Result<Value<'r>> {
    const CAPITAL_SIGMA: u32 = 0x3A3;
    const FINAL_SIGMA: u32 = 0x3C2;
    let bytes = text.as_bytes();
    if HOST && text.is_ascii() {
        return Str::build(rt, StrHead::class(), bytes.len(), &mut |out| {
            copy(bytes, out);
            if upper { out.make_ascii_uppercase() } else { out.make_ascii_lowercase() }
        });
    }
    let (mut out, mut rest) = (Vec::with_capacity(rt, bytes.len())?, Characters(bytes));
    while let (before, Some(point)) = (bytes.len() - rest.0.len(), rest.next().map(decode)) {
        let before = Characters(bytes.get(..before).unwrap_or_default());
        let ends_word = || starts_cased(before.rev().map(decode)) && !starts_cased(rest.clone().map(decode));
        let point = if HOST && !upper && point == CAPITAL_SIGMA && ends_word() { FINAL_SIGMA } else { point };
        push_case(rt, &mut out, point, upper)?;
    }
    rt.new_str(&*out)
}
