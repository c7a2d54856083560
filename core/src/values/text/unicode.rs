//! What text needs to know about a code point: white space, printability and case.
//!
//! A host has the whole of Unicode, from `core`'s tables. Those would take 25 KB of a board's flash, so a
//! board knows the case of Latin-1 and of the basic Greek and Cyrillic letters, and takes what is unassigned
//! for printable.

use crate::values::HOST;

fn within(ranges: &[(u16, u16)], point: u32) -> bool {
    ranges.iter().any(|&(first, last)| (u32::from(first)..=u32::from(last)).contains(&point))
}

/// Whether `str.split` and `str.strip` take the code point for white space.
#[cfg(feature = "full")]
#[inline]
pub(super) fn is_space(point: u32) -> bool {
    const SINGLE: [u16; 8] = [0x85, 0xA0, 0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000];
    if point < 0x80 {
        return matches!(point, 0x09..=0x0D | 0x1C..=0x20);
    }
    matches!(point, 0x2000..=0x200A) || SINGLE.iter().any(|&space| u32::from(space) == point)
}

/// Whether `repr` shows the code point as it is.
pub(super) fn is_printable(point: u32) -> bool {
    const HIDDEN: [(u16, u16); 11] = [
        (0x00, 0x1F),
        (0x7F, 0xA0),
        (0xAD, 0xAD),
        (0x1680, 0x1680),
        (0x2000, 0x200F),
        (0x2028, 0x202F),
        (0x205F, 0x206F),
        (0x3000, 0x3000),
        (0xD800, 0xF8FF),
        (0xFEFF, 0xFEFF),
        (0xFFFE, 0xFFFF),
    ];
    if HOST && point > 0xFF {
        // Past the first character of a text, `escape_debug` escapes just the categories that Python does.
        let mut text = [b' '; 5];
        return char::from_u32(point).is_some_and(|c| {
            let len = 1 + c.encode_utf8(&mut text[1..]).len();
            str::from_utf8(&text[..len]).is_ok_and(|text| text.escape_debug().nth(2).is_none())
        });
    }
    !within(&HIDDEN, point) && !matches!(point, 0xE0000..0xE0100 | 0xE01F0..)
}

/// The one to three code points of the upper or the lower case, with `None` after them.
#[cfg(feature = "full")]
pub(super) fn change_case(point: u32, upper: bool) -> [Option<u32>; 3] {
    /// Capitals whose small letters are 0x20 further on.
    const CAPITALS: [(u16, u16); 6] =
        [(0x41, 0x5A), (0xC0, 0xD6), (0xD8, 0xDE), (0x391, 0x3A1), (0x3A3, 0x3AB), (0x410, 0x42F)];
    if HOST && let Some(c) = char::from_u32(point) {
        let (mut capitals, mut smalls) = (c.to_uppercase(), c.to_lowercase());
        return core::array::from_fn(|_| if upper { capitals.next() } else { smalls.next() }.map(u32::from));
    }
    let changed = match (point, upper) {
        (0xDF, true) => return [Some(0x53), Some(0x53), None],
        (0xB5, true) => 0x39C,
        (0xFF, true) => 0x178,
        (0x178, false) => 0xFF,
        (0x3C2, true) => 0x3A3,
        (0x450..0x460, true) => point - 0x50,
        (0x400..0x410, false) => point + 0x50,
        (_, true) if within(&CAPITALS, point.wrapping_sub(0x20)) => point - 0x20,
        (_, false) if within(&CAPITALS, point) => point + 0x20,
        _ => point,
    };
    [Some(changed), None, None]
}

/// Whether the first of `points` that is no accent or word-internal mark is a letter with case. A capital
/// sigma that has one before it and none after it is a final sigma.
#[cfg(feature = "full")]
pub(super) fn starts_cased(mut points: impl Iterator<Item = u32>) -> bool {
    let ignored =
        |point| matches!(point, 0x27 | 0x2E | 0x3A | 0x5E | 0x60 | 0xAD | 0xB7 | 0x2B0..=0x36F | 0x2019);
    points
        .find(|&point| !ignored(point))
        .is_some_and(|point| change_case(point, true) != change_case(point, false))
}
