//! Follows `derivedFrom`: an element takes from its base whatever it does not give itself. A list of
//! registers, fields or values counts as one thing, so an element that has its own does not get the base's.

use std::collections::HashMap;

use super::names;
use super::tree::{Id, Level, Properties, Tree};
use crate::svd::{Error, Flaw, limits};

pub(super) fn resolve(tree: &mut Tree, flaws: &mut Vec<Flaw>) -> Result<(), Error> {
    let mut bases = HashMap::new();
    let mut derived = Vec::new();
    let mut finder = Finder { tree, names: HashMap::new() };
    for (id, element) in tree.elements.iter().enumerate() {
        let Some(path) = element.derived_from.map(str::trim).filter(|path| !path.is_empty()) else {
            continue;
        };
        // Anything else that names only itself still has a place of its own, and that is merely a flaw.
        let is_empty_loop =
            element.level == Level::Peripheral && path == element.name && element.children.is_none();
        match finder.base(id, path).or(is_empty_loop.then_some(id)) {
            Some(base) => {
                bases.insert(id, base);
                derived.push(id);
            }
            None => {
                let message = format!("derivedFrom `{path}` names nothing else; nothing is inherited");
                flaws.push(tree.flaw(id, message, element.children.is_none()));
            }
        }
    }
    let mut chains = Vec::new();
    for id in derived {
        let chain = std::iter::successors(Some(id), |id| bases.get(id).copied());
        let steps = chain.take(limits::CHAIN_STEPS + 2).count() - 1;
        if steps > limits::CHAIN_STEPS {
            let message =
                format!("derivedFrom goes in a loop, or past the limit of {} steps", limits::CHAIN_STEPS);
            return Err(tree.error(id, message));
        }
        chains.push((steps, id));
    }
    // Shorter chains first, so that each base is complete when it is used.
    chains.sort();
    for (_, id) in chains {
        inherit(tree, id, bases[&id]);
    }
    Ok(())
}

fn inherit(tree: &mut Tree, id: Id, base_id: Id) {
    let base = tree.elements[base_id].clone();
    // A base in another block brings the defaults of the blocks around it that the two do not share.
    let apart = tree
        .ancestors(base_id)
        .take_while(|&block| block == base_id || !(block..tree.elements[block].end).contains(&id));
    let levels = if matches!(base.level, Level::Cluster | Level::Register) { usize::MAX } else { 1 };
    let properties =
        apart.take(levels).map(|id| tree.elements[id].properties).fold(Properties::default(), Properties::or);

    let element = &mut tree.elements[id];
    element.description = element.description.or(base.description);
    element.offset = element.offset.or(base.offset);
    element.properties = element.properties.or(properties);
    element.children = element.children.take().or(base.children);
    if element.name.contains("%s") {
        element.dim = element.dim.or(base.dim);
        element.stride = element.stride.or(base.stride);
    }
    if element.address_blocks.is_empty() {
        element.address_blocks = base.address_blocks;
    }
}

struct Finder<'t, 'a> {
    tree: &'t Tree<'a>,
    /// For each level that has been searched, the elements of each name in ascending order.
    names: HashMap<Level, HashMap<String, Vec<Id>>>,
}

impl Finder<'_, '_> {
    /// The nearest other element of the same level whose path ends in `path`.
    fn base(&mut self, id: Id, path: &str) -> Option<Id> {
        let (tree, level) = (self.tree, self.tree.elements[id].level);
        for level in [level, Level::Peripheral] {
            self.names.entry(level).or_insert_with(|| index(tree, level));
        }
        let mut steps = path.rsplit('.');
        let candidates = self.names[&level].get(steps.next()?)?;
        // Namesakes that all derive from one more of that name must not find each other.
        let is_base =
            |other: Id| other != id && tree.elements[other].derived_from != tree.elements[id].derived_from;
        // A path is relative to a block around the element; failing that, vendors mean the nearest match.
        [true, false].into_iter().find_map(|is_relative| {
            tree.ancestors(id).skip(1).find_map(|scope| {
                let inside = candidates[candidates.partition_point(|&other| other < scope)..].iter().copied();
                inside.take_while(|&other| other < tree.elements[scope].end).find(|&other| {
                    let top = steps.clone().try_fold(other, |inner, step| self.parent_named(inner, step));
                    is_base(other)
                        && top.is_some_and(|top| !is_relative || tree.elements[top].parent == scope)
                })
            })
        })
    }

    /// The parent of `id`, if `name` is its name or that of a peripheral derived from it.
    fn parent_named(&self, id: Id, name: &str) -> Option<Id> {
        let elements = &self.tree.elements;
        let parent = &elements[elements[id].parent];
        let is_expansion = || parent.dim.is_some() && names::could_expand_to(parent.name, name);
        let is_derived = || {
            let mut namesakes = self.names[&Level::Peripheral].get(name).into_iter().flatten();
            parent.level == Level::Peripheral
                && namesakes.any(|&other| {
                    elements[other].children.is_none() && elements[other].derived_from == Some(parent.name)
                })
        };
        (parent.name == name || is_expansion() || is_derived()).then_some(elements[id].parent)
    }
}

/// An array goes by its name as written, by that name without `[%s]`, and by those of its first elements.
fn index(tree: &Tree, level: Level) -> HashMap<String, Vec<Id>> {
    let mut index = HashMap::<_, Vec<_>>::new();
    for (id, element) in tree.elements.iter().enumerate().filter(|(_, element)| element.level == level) {
        let mut add = |name: String| index.entry(name).or_default().push(id);
        add(element.name.into());
        if element.dim.is_some() {
            add(element.name.replace("[%s]", ""));
            element.indexes().take(64).for_each(|index| add(names::expand(element.name, &index)));
        }
    }
    index
}
