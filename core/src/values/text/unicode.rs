//! What text needs to know about a code point: white space, printability and case.
//!
//! A host has the whole of Unicode, from libraries. Their tables are too large for a board's flash, so a board
//! changes case only within Latin-1, and takes what is unassigned for printable.

#[cfg(feature = "full")]
use super::points::push_code_point;
#[cfg(feature = "full")]
use crate::{Result, Rt, Vec, values::HOST};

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
    #[cfg(not(target_os = "none"))]
    if point > 0xFF {
        use unicode_properties::GeneralCategoryGroup::{Other, Separator};
        use unicode_properties::UnicodeGeneralCategory;
        return char::from_u32(point)
            .is_some_and(|c| !matches!(c.general_category_group(), Other | Separator));
    }
    !within(&HIDDEN, point) && !matches!(point, 0xE0000..0xE0100 | 0xE01F0..)
}

/// Appends the one to three code points of the upper or the lower case.
#[cfg(feature = "full")]
pub(super) fn push_case<'r>(rt: Rt<'r>, out: &mut Vec<'r, u8>, point: u32, upper: bool) -> Result<()> {
    if HOST && let Some(c) = char::from_u32(point) {
        let push = |changed: char| push_code_point(rt, out, changed.into());
        return if upper { c.to_uppercase().try_for_each(push) } else { c.to_lowercase().try_for_each(push) };
    }
    let changed = match (point, upper) {
        (0xDF, true) => return out.extend_from_slice(rt, b"SS"),
        (0x61..=0x7A | 0xE0..=0xF6 | 0xF8..=0xFE, true)
        | (0x41..=0x5A | 0xC0..=0xD6 | 0xD8..=0xDE, false) => point ^ 0x20,
        _ => point,
    };
    push_code_point(rt, out, changed)
}

/// Whether the first of `points` that is no accent or word-internal mark is a letter with case. A capital
/// sigma that has one before it and none after it is a final sigma.
#[cfg(feature = "full")]
pub(super) fn starts_cased(mut points: impl Iterator<Item = u32>) -> bool {
    let ignored =
        |point| matches!(point, 0x27 | 0x2E | 0x3A | 0x5E | 0x60 | 0xAD | 0xB7 | 0x2B0..=0x36F | 0x2019);
    points
        .find(|&point| !ignored(point))
        .and_then(char::from_u32)
        .is_some_and(|c| c.to_uppercase().ne(c.to_lowercase()))
}
