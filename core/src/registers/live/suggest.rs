//! The name that was probably meant.

/// The longest name that is compared.
const LONGEST: usize = 63;

/// How many letters must be added, dropped, changed or swapped to make one name the other, in any case.
fn distance(one: &[u8], other: &[u8]) -> Option<u8> {
    if one.len() > LONGEST {
        return None;
    }
    // Three rows of the table: for the prefixes of `one` that end two letters back, one back, and here.
    let first: [u8; LONGEST + 1] = core::array::from_fn(|length| length as u8);
    let (mut older, mut old, mut previous) = (first, first, 0);
    for (row, letter) in (1..).zip(one.iter().map(u8::to_ascii_lowercase)) {
        let (mut new, mut before) = ([row; LONGEST + 1], 0);
        for (column, theirs) in other.iter().map(u8::to_ascii_lowercase).enumerate() {
            let changed = old.get(column)? + u8::from(letter != theirs);
            let mut best = changed.min(old.get(column + 1)?.min(new.get(column)?) + 1);
            if (letter, previous) == (before, theirs) {
                best = best.min(older.get(column.wrapping_sub(1))? + 1);
            }
            (*new.get_mut(column + 1)?, before) = (best, theirs);
        }
        (older, old, previous) = (old, new, letter);
    }
    old.get(other.len()).copied()
}

/// The known name that is nearest to `name`, if any is near.
pub(super) fn nearest<'a>(name: &[u8], known: &mut dyn Iterator<Item = &'a [u8]>) -> Option<&'a [u8]> {
    let (mut limit, mut found) = (name.len().div_ceil(3), None);
    for candidate in known {
        if let Some(distance) = distance(name, candidate).map(usize::from).filter(|&it| it <= limit) {
            found = Some(candidate);
            let Some(nearer) = distance.checked_sub(1) else { break };
            limit = nearer;
        }
    }
    found
}

#[cfg(test)]
mod tests {
    #[test]
    fn distances_count_edits_and_ignore_case() {
        for (one, other, edits) in
            [("EN", "en", 0), ("ENN", "EN", 1), ("CRTL", "CTRL", 1), ("kitten", "sitting", 3)]
        {
            assert_eq!(super::distance(one.as_bytes(), other.as_bytes()), Some(edits), "{one} {other}");
        }
    }
}
