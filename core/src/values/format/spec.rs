//! Parsing a format spec: `[[fill]align][sign][z][#][0][width][grouping][.[precision][grouping]][type]`.

use crate::values::int::limbs::split;
use crate::{Raised, Result, Rt, Value, raise};

/// Whether digit groups, `z` and the type `c` are built in. Without them, a spec that has one is refused.
pub(super) const EXTRAS: bool = cfg!(feature = "full");

/// The parts of a spec. One that is a character is zero if it is absent.
#[derive(Clone, Copy)]
pub(super) struct Spec<'a> {
    /// One character.
    pub fill: &'a [u8],
    pub align: u8,
    pub sign: u8,
    pub no_negative_zero: bool,
    pub alternate: bool,
    pub width: usize,
    pub grouping: u8,
    pub precision: Option<usize>,
    pub fraction_grouping: u8,
    /// The presentation type, or its first byte.
    pub kind: u8,
    kind_text: &'a [u8],
}

/// Splits UTF-8 after `count` characters; also gives how many were there.
pub(super) fn split_characters(text: &[u8], count: usize) -> (&[u8], &[u8], usize) {
    let (mut end, mut found) = (0, 0);
    for &byte in text {
        if byte & 0xc0 != 0x80 {
            if found == count {
                break;
            }
            found += 1;
        }
        end += 1;
    }
    let (head, tail) = split(text, end);
    (head, tail, found)
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    /// Takes the next byte if it is one of these; else gives zero.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    fn take(&mut self, choices: &[u8]) -> u8 {
        match self.0 {
            [byte, rest @ ..] if choices.iter().any(|choice| choice == byte) => {
                self.0 = rest;
                *byte
            }
            _ => 0,
        }
    }

    fn take_extra(&mut self, choices: &[u8]) -> u8 {
        if EXTRAS { self.take(choices) } else { 0 }
    }

    fn number(&mut self, rt: Rt<'_>) -> Result<Option<usize>> {
        let mut number = None;
        while let [digit @ b'0'..=b'9', rest @ ..] = self.0 {
            let next = number.unwrap_or(0_usize).saturating_mul(10).saturating_add(usize::from(digit & 15));
            if next > isize::MAX as usize {
                return Err(raise!(rt, ValueError, "Too many decimal digits in format string"));
            }
            (number, self.0) = (Some(next), rest);
        }
        Ok(number)
    }
}

impl<'a> Spec<'a> {
    /// The empty spec of a number.
    pub const PLAIN: Spec<'static> = Spec {
        fill: b" ",
        align: b'>',
        sign: 0,
        no_negative_zero: false,
        alternate: false,
        width: 0,
        grouping: 0,
        precision: None,
        fraction_grouping: 0,
        kind: 0,
        kind_text: b"",
    };

    /// Parses a spec for `value`, whose presentation type is `kind` unless the spec says otherwise.
    pub fn parse<'r>(rt: Rt<'r>, text: &'a [u8], value: &Value<'r>, kind: &'static [u8]) -> Result<Self> {
        const ALIGNMENTS: &[u8] = b"<>=^";
        if let (true, [kind @ (b'b' | b'd' | b'o' | b'x' | b'X')], b"d") = (crate::values::HOST, text, kind) {
            return Ok(Spec { kind: *kind, kind_text: text, ..Spec::PLAIN });
        }
        let (first, rest, _) = split_characters(text, 1);
        let mut reader = Reader(rest);
        let (mut fill, mut align) = (Some(first), reader.take(ALIGNMENTS));
        if align == 0 {
            reader = Reader(text);
            (fill, align) = (None, reader.take(ALIGNMENTS));
        }
        let (sign, no_negative_zero, alternate) =
            (reader.take(b"+- "), reader.take_extra(b"z") != 0, reader.take(b"#") != 0);
        let zero = fill.is_none() && reader.take(b"0") != 0;
        if align == 0 {
            align = if let b"s" = kind {
                b'<'
            } else if zero {
                b'='
            } else {
                b'>'
            };
        }
        let (width, grouping) = (reader.number(rt)?.unwrap_or(0), reader.take_extra(b",_"));
        let (mut precision, mut fraction_grouping) = (None, 0);
        if reader.take(b".") != 0 {
            (precision, fraction_grouping) = (reader.number(rt)?, reader.take_extra(b",_"));
            if precision.is_none() && fraction_grouping == 0 {
                return Err(raise!(rt, ValueError, "Format specifier missing precision"));
            }
        }
        let (kind_text, []) =
            (if reader.0.is_empty() { kind } else { reader.0 }, split_characters(reader.0, 1).1)
        else {
            return Err(raise!(
                rt,
                ValueError,
                "Invalid format specifier '{}' for object of type '{t}'",
                text,
                value
            ));
        };
        let kind = kind_text.first().copied().unwrap_or(0);
        let refused = match kind {
            0 | b'd' | b'e'..=b'g' | b'E'..=b'G' | b'%' => 0,
            b'b' | b'o' | b'x' | b'X' if grouping == b'_' => 0,
            b'n' if grouping == 0 => fraction_grouping,
            _ => grouping,
        };
        if refused != 0 {
            return Err(raise!(rt, ValueError, "Cannot specify '{}' with '{}'.", [refused][..], kind_text));
        }
        let fill = fill.unwrap_or(if zero { b"0" } else { b" " });
        Ok(Spec {
            fill,
            align,
            sign,
            no_negative_zero,
            alternate,
            width,
            grouping,
            precision,
            fraction_grouping,
            kind,
            kind_text,
        })
    }

    /// The error for a presentation type that `value` does not have.
    pub fn unknown_kind<'r>(&self, rt: Rt<'r>, value: &Value<'r>) -> Raised {
        raise!(rt, ValueError, "Unknown format code '{}' for object of type '{t}'", self.kind_text, value)
    }
}
