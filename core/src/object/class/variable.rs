//! Class variables: plain attributes of a class that are assigned again and again, such as a count of instances.
//!
//! Such an assignment changes nothing that a cache has worked out, so it need not take the version tags away. The
//! first one marks the name in its class. From then on caches hold where the value is, and not the value.

use super::record::{Type, flag};
use crate::object::runtime::Rt;
use crate::object::storage::Str;
use crate::object::value::Value;

/// Names share the bits of `HeapType::variables`, which costs an unlucky one only its place in the lookup cache.
fn bit(name: &Str<'_>) -> u64 {
    1 << (name.hash() % 64)
}

/// Whether a class gives this attribute as it is, whatever happens to other classes.
fn is_plain(value: &Value<'_>) -> bool {
    !value.is_native() && !value.class().has(flag::GET | flag::SET | flag::HEAP)
}

impl<'r> Type<'r> {
    /// Where the MRO keeps the attribute, if that is a variable. The place lasts as long as the class's cache tag.
    pub(crate) fn variable(&self, name: &Str<'r>) -> Option<*const Value<'r>> {
        let is_marked = |class: &Self| class.heap().is_some_and(|heap| heap.variables.get() & bit(name) != 0);
        if !self.any_in_mro(&mut |class| is_marked(class)) {
            return None;
        }
        let mut place = None;
        self.any_in_mro(&mut |class| match class.heap() {
            Some(heap) => heap.dict.find_str(name).is_some_and(|position| {
                place = heap.dict.place(position, None).filter(|_| is_marked(class));
                true
            }),
            None => class.own_attribute(name).is_some(),
        });
        // SAFETY: no other code has run since the place was found.
        place.map(|place| place.cast_const()).filter(|&place| is_plain(unsafe { &*place }))
    }

    /// Replaces a plain attribute of this class itself with another, and says whether it did.
    pub(super) fn assign_variable(&self, rt: Rt<'r>, name: &Str<'r>, value: &Value<'r>) -> bool {
        // The runtime and ctypes work things out from names such as `__hash__` and `_length_`.
        let is_special = matches!(name.as_bytes(), [b'_', .., b'_']);
        let Some(heap) = self.heap().filter(|_| !is_special && !rt.inner().classes.observed.get()) else {
            return false;
        };
        let Some(position) = heap.dict.find_str(name) else { return false };
        if !is_plain(value) || !heap.dict.value_at(position).is_some_and(|old| is_plain(&old)) {
            return false;
        }
        if heap.variables.get() & bit(name) == 0 {
            heap.variables.set(heap.variables.get() | bit(name));
            self.invalidate();
        }
        heap.dict.replace_at(position, value.duplicate()).is_ok()
    }
}
