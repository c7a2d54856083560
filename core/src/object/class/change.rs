//! Assignment to `__bases__` and `__class__`, and the list of subclasses.

use super::heap::Order;
use super::record::{StaticType, Type, flag};
use crate::object::exception::Exc;
use crate::object::native::{Class, Obj};
use crate::object::raise::Result;
use crate::object::runtime::Rt;
use crate::object::storage::{BigInt, Bool, Bytes, Dict, Float, HasClass, List, StrHead, Tuple};
use crate::object::value::Value;
use crate::object::vec::Vec;
use crate::{name, raise};

impl<'r> Type<'r> {
    /// The heap types that may have this class in their MRO, oldest first.
    pub(super) fn descendants(&self, rt: Rt<'r>) -> Result<Vec<'r, Obj<'r, Self>>> {
        let (registry, mut found) = (Some(&rt.inner().classes), Vec::new());
        let mut count = 1;
        // Making room can run finalizers that make classes, so count again afterwards.
        while count > found.capacity() {
            found.reserve_exact(rt, count)?;
            count = 0;
            self.each_descendant(registry, &mut |_| count += 1);
        }
        self.each_descendant(registry, &mut |class| drop(found.push_within_capacity(class.to_obj(rt))));
        found.reverse();
        Ok(found)
    }

    /// `__subclasses__()`: the direct subclasses that are alive, oldest first. Of the static types it lists
    /// the exceptions and the classes of the basic values.
    pub fn subclasses(&self, rt: Rt<'r>) -> Result<Vec<'r, Value<'r>>> {
        const VALUES: &[*const StaticType] = &[
            &raw const super::TYPE,
            BigInt::CLASS,
            Bool::CLASS,
            Float::CLASS,
            StrHead::CLASS,
            Bytes::CLASS,
            Tuple::CLASS,
            List::CLASS,
            Dict::CLASS,
        ];
        let mut found = Vec::new();
        let mut consider = |class: &Self| {
            let direct = class
                .bases(rt)?
                .as_tuple()
                .unwrap_or_default()
                .iter()
                .any(|base| base.as_type() == Some(self));
            if direct { found.push(rt, class.to_value(rt)) } else { Ok(()) }
        };
        // SAFETY: they are static types.
        VALUES.iter().try_for_each(|&class| consider(unsafe { Type::at(class) }))?;
        Exc::ALL.iter().try_for_each(|kind| consider(kind.class().get()))?;
        self.descendants(rt)?.iter().try_for_each(|class| consider(class))?;
        Ok(found)
    }

    /// Raises `TypeError` unless instances of the two classes have the same shape.
    fn check_interchangeable(&self, rt: Rt<'r>, other: &Self, attribute: &str) -> Result<()> {
        const SHAPE: u32 = flag::DICT | flag::WEAK | flag::HEAP;
        let slots = |class: &Self| class.heap().and_then(|heap| heap.slot_names.get());
        // SAFETY: no other code runs; the tuples that are dropped have other owners.
        let same_slots = unsafe {
            let (ours, theirs) = (self.solid_base(), other.solid_base());
            ours == theirs
                || ours.peek_base().map(|base| base.solid_base())
                    == theirs.peek_base().map(|base| base.solid_base())
                    && slots(ours).zip(slots(theirs)).is_some_and(|(a, b)| {
                        let (a, b) = (a.as_tuple().unwrap_or_default(), b.as_tuple().unwrap_or_default());
                        a.iter().map(Value::as_str).eq(b.iter().map(Value::as_str))
                    })
        };
        let same_size =
            core::ptr::eq(self.layout(), other.layout()) && self.field_count() == other.field_count();
        if same_slots && same_size && (self.record().flags ^ other.record().flags) & SHAPE == 0 {
            return Ok(());
        }
        Err(raise!(
            rt,
            TypeError,
            "{} assignment: '{}' object layout differs from '{}'",
            attribute,
            other,
            self
        ))
    }

    pub(super) fn assign_bases(&self, rt: Rt<'r>, bases: &Value<'r>) -> Result<()> {
        let heap = self.mutable(rt, name!("__bases__"))?;
        let classes = self.descendants(rt)?;
        let mut undo: Vec<(&Self, Order)> = Vec::with_capacity(rt, classes.len() + 1)?;
        let base = Self::best_base(rt, bases.extract(rt)?)?;
        let old_base = self.base(rt).ok_or(crate::Raised::already())?;
        old_base.check_interchangeable(rt, base, "__bases__")?;
        self.check_acyclic(rt, bases)?;
        // SAFETY: `best_base` chose from this tuple.
        let old_bases = unsafe { heap.replace_bases(bases.clone(), base) };
        let result = [self].into_iter().chain(classes.iter().map(|class| &**class)).try_for_each(|class| {
            let order = class.compute_order(rt)?;
            drop(undo.push_within_capacity((class, class.install(rt, order))));
            Ok(())
        });
        if result.is_err() {
            while let Some((class, order)) = undo.pop() {
                class.install(rt, order);
            }
            // A custom `mro` may meanwhile have made this class a base of its old ones.
            if heap.bases().is(bases) && !self.is_among_bases(&old_bases) {
                // SAFETY: the old base came from the old tuple.
                unsafe { heap.replace_bases(old_bases, &old_base) };
            }
        }
        self.notify_watchers(rt);
        result
    }

    fn is_among_bases(&self, bases: &Value<'r>) -> bool {
        bases.as_tuple().unwrap_or_default().iter().filter_map(Value::as_type).any(|base| {
            // SAFETY: no other code runs.
            base.is_subclass(self)
                || core::iter::successors(Some(base), |class| unsafe { class.peek_base() })
                    .any(|class| class == self)
        })
    }

    fn check_acyclic(&self, rt: Rt<'r>, bases: &Value<'r>) -> Result<()> {
        if self.is_among_bases(bases) {
            return Err(raise!(rt, TypeError, "a __bases__ item causes an inheritance cycle"));
        }
        Ok(())
    }

    /// `object.__class__ = self`.
    pub(in crate::object) fn assign_to(&self, rt: Rt<'r>, value: &Value<'r>) -> Result<()> {
        let Some(object) = value.heap_object().filter(|object| object.class().is_heap() && self.is_heap())
        else {
            return Err(raise!(rt, TypeError, "__class__ assignment only supported for mutable types"));
        };
        if self.has_inline_attributes() {
            // The two classes number their attributes differently.
            value.instance_dict(rt)?;
        }
        loop {
            let old = value.class();
            old.check_interchangeable(rt, self, "__class__")?;
            // References to the old class may be borrowed from the object, so it has to live as long.
            rt.inner().side_table.retire(rt, object, old)?;
            if old == value.class() {
                // SAFETY: both classes are on the heap and give instances one shape. The object's reference
                // passes from the old class, which the side table keeps, to the new.
                unsafe {
                    self.object().retain();
                    (*object.address().cast::<crate::object::header::Header>()).class =
                        self.object().address().cast();
                    drop(Value::adopt(rt, old.object()));
                }
                return Ok(());
            }
        }
    }
}
