//! Refuses a file that would expand past the limits, without expanding it.

use super::tree::{Id, Level, ROOT, Tree};
use crate::svd::{Error, limits};

#[derive(Clone, Copy, Default)]
struct Size {
    definitions: u64,
    expanded: u64,
    /// The levels of clusters in it, itself included.
    depth: usize,
}

pub(super) fn check(tree: &Tree) -> Result<(), Error> {
    measure(tree, ROOT, 0, &mut vec![None; tree.elements.len()]).map(drop)
}

/// `above` counts the clusters around the element, and `known` holds the sizes found so far.
fn measure(tree: &Tree, id: Id, above: usize, known: &mut [Option<Size>]) -> Result<Size, Error> {
    let element = &tree.elements[id];
    let own_depth = usize::from(element.level == Level::Cluster);
    if above + known[id].map_or(own_depth, |size| size.depth) > limits::CLUSTER_DEPTH {
        let limit = limits::CLUSTER_DEPTH;
        return Err(tree.error(id, format!("clusters contain themselves, or nest past the limit of {limit}")));
    }
    if let Some(size) = known[id] {
        return Ok(size);
    }
    let text = element.name.len() + element.description.map_or(0, str::len);
    let mut size = Size {
        definitions: 1 + (text / 128 + element.address_blocks.len()) as u64,
        expanded: u64::from(!matches!(element.level, Level::Values | Level::Value)),
        depth: own_depth,
    };
    for &child in element.children() {
        let child = measure(tree, child, above + own_depth, known)?;
        size.definitions += child.definitions;
        size.expanded += child.expanded;
        size.depth = size.depth.max(own_depth + child.depth);
    }
    size.expanded = size.expanded.saturating_mul(element.count().into());
    if element.array_name().is_none() {
        size.definitions = size.definitions.saturating_mul(element.count().into());
    }
    if size.expanded > limits::EXPANDED {
        return Err(
            tree.error(id, format!("expands past the limit of {} registers and fields", limits::EXPANDED))
        );
    }
    if size.definitions > limits::DEFINITIONS {
        return Err(tree.error(id, format!("expands past the limit of {} definitions", limits::DEFINITIONS)));
    }
    known[id] = Some(size);
    Ok(size)
}
