//! Paths such as `DMA.CH[1].MODE`: from a path to a place in a map, and from an address back to paths.

use core::fmt;

use super::{Block, Field, Map, Member, Register};

/// The deepest nesting of blocks that a search by address enters.
const MAX_DEPTH: u8 = 32;

/// What a path names.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// The address of the member; of its first element, if it is an array named without an index.
    pub address: u64,
    /// The peripheral, block or register.
    pub member: Member<'a>,
    /// The field, if the path goes on to one.
    pub field: Option<Field<'a>>,
}

/// A member and the members that lead to it. It prints as `DMA.CH[1].MODE`.
#[derive(Clone, Copy)]
pub struct Path<'p, 'a> {
    /// The path of the block that holds the member.
    pub parent: Option<&'p Path<'p, 'a>>,
    /// The last member.
    pub member: Member<'a>,
    /// Which element, if the member is an array.
    pub index: Option<u32>,
    /// The address of that member or element.
    pub address: u64,
}

impl fmt::Display for Path<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(parent) = self.parent {
            write!(f, "{parent}.")?;
        }
        f.write_str(self.member.name())?;
        self.index.map_or(Ok(()), |index| write!(f, "[{index}]"))
    }
}

impl<'a> Map<'a> {
    /// Finds a peripheral, block, register or field by its path. Only the last step may name an array
    /// without an index.
    pub fn locate(self, path: &str) -> Option<Place<'a>> {
        let (mut block, mut address) = (self.root(), 0u64);
        let mut steps = path.as_bytes().split(|&byte| byte == b'.').peekable();
        loop {
            let (name, index) = split_index(steps.next()?)?;
            let member = block.member(name)?;
            let is_last = steps.peek().is_none();
            address = address.wrapping_add(match index {
                Some(index) => member.element_offset(index)?,
                None if is_last || member.array().is_none() => member.offset(),
                None => return None,
            });
            if is_last {
                return Some(Place { address, member, field: None });
            }
            if let Some(register) = member.register() {
                let field = Some(register.field(steps.next()?)?);
                return steps.next().is_none().then_some(Place { address, member, field });
            }
            block = member.block()?;
        }
    }

    /// Calls `visit` for each register that holds the byte at `address`, in the map's order. There are
    /// several where registers or peripherals are alternates of each other.
    pub fn registers_at(self, address: u64, mut visit: impl FnMut(&Path<'_, 'a>, Register<'a>)) {
        search(self.root(), None, address, MAX_DEPTH, &mut visit);
    }
}

/// Splits `CH[1]` into `CH` and 1. It works on bytes, as searching a `str` links in a panic path.
fn split_index(step: &[u8]) -> Option<(&[u8], Option<u32>)> {
    let Some(open) = step.iter().position(|&byte| byte == b'[') else { return Some((step, None)) };
    let (name, [_, digits @ .., b']']) = step.split_at_checked(open)? else { return None };
    digits.first()?;
    let append =
        |index: u32, &digit: &u8| index.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?);
    Some((name, Some(digits.iter().try_fold(0, append)?)))
}

fn search<'a>(
    block: Block<'a>,
    parent: Option<&Path<'_, 'a>>,
    target: u64,
    depth: u8,
    visit: &mut dyn FnMut(&Path<'_, 'a>, Register<'a>),
) {
    let Some(depth) = depth.checked_sub(1) else { return };
    let base = parent.map_or(0, |parent| parent.address);
    for member in block.members() {
        let start = base.wrapping_add(member.offset());
        let Some(distance) = target.checked_sub(start) else { continue };
        let (array, size) = (member.array(), member.element_size());
        let (count, stride) = array.map_or((1, 0), |array| (array.count, array.stride));
        // Elements may interleave, so more than one can span the target.
        let first = distance.checked_sub(size).map_or(0, |gap| gap.checked_div(stride).unwrap_or(u64::MAX));
        for index in first..count.into() {
            let address = start.wrapping_add(index.wrapping_mul(stride));
            let Some(inside) = target.checked_sub(address) else { break };
            if inside < size {
                let path = Path { parent, member, index: array.map(|_| index as u32), address };
                if let Some(register) = member.register() {
                    visit(&path, register);
                } else if let Some(block) = member.block() {
                    search(block, Some(&path), target, depth, visit);
                }
            }
        }
    }
}
