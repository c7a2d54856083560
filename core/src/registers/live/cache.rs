//! A host's memory of recent lookups in the map, whose lists can only be scanned.

use core::cell::Cell;

use crate::registers::Rules;
use crate::registers::map::Register;
use crate::{Native, Rt, Str};

/// The ids of a record and of one of its children, and the rules of registers by id.
#[derive(Native)]
struct Recent {
    children: [Cell<[u32; 2]>; 64],
    rules: RecentRules,
}

struct RecentRules([Cell<Option<(u32, Rules)>>; 13]);

/// Without room for the tables, lookups only take longer.
#[inline(always)]
fn recent<'r>(rt: Rt<'r>) -> Option<&'r Recent> {
    #[cold]
    fn make<'r>(rt: Rt<'r>) -> Option<&'r Recent> {
        let made = rt.init_state(Recent {
            children: [const { Cell::new([0; 2]) }; _],
            rules: RecentRules([const { Cell::new(None) }; _]),
        });
        made.inspect_err(|_| _ = rt.catch(crate::Exc::MemoryError)).ok()
    }
    rt.existing_state().or_else(|| make(rt))
}

/// The id of the child `name` of the record `parent`, which `search` finds the slow way.
pub(super) fn child<'r>(
    rt: Rt<'r>,
    parent: u32,
    name: &Str<'r>,
    search: impl FnOnce() -> Option<u32>,
) -> Option<u32> {
    let Some(recent) = recent(rt) else { return search() };
    let entry = recent.children.get(name.hash().wrapping_add(parent as usize) % recent.children.len())?;
    match entry.get() {
        [owner, id] if owner == parent && super::map(rt).member(id).name_bytes() == name.as_bytes() => {
            Some(id)
        }
        _ => search().inspect(|&id| entry.set([parent, id])),
    }
}

pub(super) fn rules(rt: Rt<'_>, register: Register<'_>) -> Rules {
    let id = register.id();
    let entry = recent(rt).and_then(|recent| recent.rules.0.get(id as usize % recent.rules.0.len()));
    match entry.and_then(Cell::get) {
        Some((known, rules)) if known == id => rules,
        _ => {
            let rules = register.rules();
            entry.inspect(|entry| entry.set(Some((id, rules))));
            rules
        }
    }
}
