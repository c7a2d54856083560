//! The addresses that a chip's address blocks and registers cover.

use std::ops::RangeInclusive;

use crate::svd::{Kind, Member};

type Ranges = Vec<RangeInclusive<u64>>;

pub(super) fn collect(peripherals: &[Member], mut ranges: Ranges) -> Ranges {
    add_registers(peripherals, 0, &mut ranges);
    ranges.sort_unstable_by_key(|range| *range.start());
    let mut windows = Ranges::new();
    ranges.into_iter().for_each(|range| push(&mut windows, range));
    windows
}

/// Adds a range, as part of the last one if it starts inside it or right after it.
fn push(ranges: &mut Ranges, range: RangeInclusive<u64>) {
    match ranges.last_mut() {
        Some(last) if (*last.start()..=last.end() + 1).contains(range.start()) => {
            *last = *last.start()..=*last.end().max(range.end());
        }
        _ => ranges.push(range),
    }
}

fn add_registers(members: &[Member], base: u64, ranges: &mut Ranges) {
    for member in members {
        for address in member.element_offsets().map(|offset| base + offset) {
            match &member.kind {
                Kind::Register(_) => push(ranges, address..=address + member.element_size() - 1),
                Kind::Block(members) => add_registers(members, address, ranges),
            }
        }
    }
}
