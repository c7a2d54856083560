//! Lays blocks out, and finds every overlap and overflow.

use std::collections::{HashMap, HashSet};

use syn::{Error, Result};

use super::model::{Block, Extent, Kind, Member, Name, Register};

/// Fills in each block's extent and each array's stride, or gives all the flaws.
pub fn lay_out(blocks: &mut [Block]) -> Result<()> {
    let indices = blocks.iter().enumerate().map(|(index, block)| (block.ident.to_string(), index)).collect();
    let mut checker = Checker { indices, entered: vec![false; blocks.len()], flaws: Vec::new() };
    for index in 0..blocks.len() {
        checker.block(blocks, index);
    }
    let combine = |mut all: Error, flaw| {
        all.combine(flaw);
        all
    };
    checker.flaws.into_iter().reduce(combine).map_or(Ok(()), Err)
}

struct Checker {
    indices: HashMap<String, usize>,
    entered: Vec<bool>,
    flaws: Vec<Error>,
}

impl Checker {
    fn flaw(&mut self, at: &Name, message: String) {
        self.flaws.push(Error::new(at.span, message));
    }

    fn distinct<'a>(&mut self, names: impl Iterator<Item = &'a Name>) {
        let mut seen = HashSet::new();
        for name in names.filter(|name| !seen.insert(&name.text)) {
            self.flaw(name, format!("`{}` is declared twice", name.text));
        }
    }

    /// The extent of a block; none while it is being laid out.
    fn block(&mut self, blocks: &mut [Block], index: usize) -> Option<Extent> {
        if std::mem::replace(&mut self.entered[index], true) {
            return blocks[index].extent;
        }
        let mut members = std::mem::take(&mut blocks[index].members);
        let (owner, limit) = (blocks[index].name.text.clone(), blocks[index].declared_size);
        self.distinct(members.iter().map(|member| &member.name));
        let mut extent = Extent { size: limit.unwrap_or(0), align: 1 };
        let mut spans = Vec::new();
        for (position, member) in members.iter_mut().enumerate() {
            let Some(Extent { size, align }) = self.element(blocks, member) else { continue };
            let path = format!("{owner}.{}", member.name.text);
            let stride = *member.stride.get_or_insert(size.next_multiple_of(align));
            let count = member.count.unwrap_or(1);
            if member.offset % align != 0 || stride % align != 0 {
                self.flaw(&member.name, format!("`{path}` is not aligned to {align} bytes"));
            }
            let end = member.offset.saturating_add(stride.saturating_mul(count - 1)).saturating_add(size);
            let limit = limit.unwrap_or(u32::MAX.into());
            if end > limit {
                self.flaw(&member.name, format!("`{path}` ends past the {limit:#x} bytes of its block"));
                continue;
            }
            extent = Extent { size: extent.size.max(end), align: extent.align.max(align) };
            if !member.alternate && size > 0 {
                let starts = (0..count).map(|element| member.offset + element * stride);
                spans.extend(starts.map(|start| (start, position, start + size)));
            }
        }
        self.overlaps(&owner, &members, spans);
        (blocks[index].members, blocks[index].extent) = (members, Some(extent));
        Some(extent)
    }

    /// The extent of a member, or of one of its elements.
    fn element(&mut self, blocks: &mut [Block], member: &Member) -> Option<Extent> {
        let inner = match &member.kind {
            Kind::Block(inner) => inner,
            Kind::Register(register) => {
                self.register(&member.name, register);
                let size = u64::from(register.bits / 8);
                return Some(Extent { size, align: size });
            }
        };
        let index = self.indices.get(&inner.to_string()).copied();
        let extent = index.and_then(|index| self.block(blocks, index));
        if extent.is_none() {
            let problem = match index {
                Some(_) => "contains itself",
                None => "is neither u8, u16, u32, u64 nor a block of this declaration",
            };
            self.flaws.push(Error::new(inner.span(), format!("`{inner}` {problem}")));
        }
        extent
    }

    /// `spans` holds the start, the member's position and the end of each element.
    fn overlaps(&mut self, owner: &str, members: &[Member], mut spans: Vec<(u64, usize, u64)>) {
        spans.sort_unstable();
        let (mut furthest, mut reported) = ((0, 0), HashSet::new());
        for (start, position, end) in spans {
            if start < furthest.0 && reported.insert(position) {
                let (name, other) = (&members[position].name, &members[furthest.1].name.text);
                let overlap = match position == furthest.1 {
                    true => format!("the elements of `{owner}.{other}` overlap"),
                    false => format!("`{owner}.{}` overlaps `{owner}.{other}`", name.text),
                };
                self.flaw(name, format!("{overlap}; mark it `alternate` if that is meant"));
            }
            furthest = furthest.max((end, position));
        }
    }

    fn register(&mut self, name: &Name, register: &Register) {
        let (owner, bits) = (&name.text, register.bits);
        if register.reset.unbounded_shr(bits) != 0 {
            self.flaw(name, format!("the reset value of `{owner}` does not fit in {bits} bits"));
        }
        self.distinct(register.fields.iter().map(|field| &field.name));
        let mut placed: Vec<(u64, &str)> = Vec::new();
        for field in &register.fields {
            let (path, width) = (format!("{owner}.{}", field.name.text), field.width);
            if field.lsb.saturating_add(width) > bits.into() {
                self.flaw(&field.name, format!("field `{path}` does not fit its {bits}-bit register"));
                continue;
            }
            for named in field.values.iter().filter(|named| named.value.unbounded_shr(width as u32) != 0) {
                let value = &named.name.text;
                self.flaw(&named.name, format!("`{value}` does not fit the {width}-bit field `{path}`"));
            }
            if !field.alternate {
                if let Some((_, other)) = placed.iter().find(|(mask, _)| mask & field.mask() != 0) {
                    let advice = "mark it `alternate` if that is meant";
                    self.flaw(&field.name, format!("field `{path}` overlaps `{owner}.{other}`; {advice}"));
                }
                placed.push((field.mask(), &field.name.text));
            }
        }
    }
}
