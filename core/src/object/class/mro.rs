//! Method resolution order, and which base gives instances their shape.

use super::heap::Order;
use super::record::{Type, flag};
use crate::object::raise::Result;
use crate::object::runtime::Rt;
use crate::object::value::Value;
use crate::object::vec::Vec;
use crate::raise;

impl<'r> Type<'r> {
    /// `__bases__`.
    pub fn bases(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        match self.heap() {
            Some(heap) => Ok(heap.bases()),
            None => rt.new_tuple(self.base(rt).map(Value::from).as_slice()),
        }
    }

    /// `__mro__`: a tuple, or `None` while the class is being made.
    pub fn mro(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        if let Some(heap) = self.heap() {
            return Ok(heap.mro().unwrap_or_default());
        }
        let mut classes = Vec::new();
        self.append_mro(rt, &mut classes)?;
        rt.new_tuple(&classes)
    }

    fn append_mro(&self, rt: Rt<'r>, classes: &mut Vec<'r, Value<'r>>) -> Result<()> {
        if let Some(heap) = self.heap() {
            let mro = heap
                .mro()
                .ok_or_else(|| raise!(rt, TypeError, "cannot extend an incomplete type '{}'", self))?;
            return classes.extend_from_slice(rt, mro.as_tuple().unwrap_or_default());
        }
        let mut class = Some(self.to_obj(rt));
        while let Some(current) = class {
            class = current.base(rt);
            classes.push(rt, current.into())?;
        }
        Ok(())
    }

    /// The C3 linearisation of the bases, after the class itself.
    pub(super) fn linearize(&self, rt: Rt<'r>) -> Result<Vec<'r, Value<'r>>> {
        let bases = self.bases(rt)?;
        let bases = bases.as_tuple().unwrap_or_default();
        let mut order = Vec::new();
        order.push(rt, self.to_value(rt))?;
        if bases.len() == 1 || !cfg!(feature = "full") {
            bases.first().and_then(Value::as_type).map_or(Ok(()), |base| base.append_mro(rt, &mut order))?;
            return Ok(order);
        }
        // The lists to merge lie end to end, each after an `UNSET`. A class that is taken becomes `UNSET`
        // too, so a list's head is whatever follows an `UNSET`.
        let mut lists = Vec::new();
        for base in bases.iter().filter_map(Value::as_type) {
            lists.push(rt, Value::UNSET)?;
            base.append_mro(rt, &mut lists)?;
        }
        lists.push(rt, Value::UNSET)?;
        lists.extend_from_slice(rt, bases)?;
        loop {
            let pairs = || lists.iter().zip(lists.iter().skip(1)).filter(|(_, class)| !class.is_unset());
            let in_a_tail =
                |head: &Value<'r>| pairs().any(|(before, class)| class.is(head) && !before.is_unset());
            let head = match pairs().find(|(before, head)| before.is_unset() && !in_a_tail(head)) {
                Some((_, head)) => head.clone(),
                None if pairs().next().is_none() => return Ok(order),
                None => {
                    return Err(raise!(
                        rt,
                        TypeError,
                        "cannot create a consistent method resolution order (MRO) for '{}'",
                        self
                    ));
                }
            };
            lists.iter_mut().filter(|class| class.is(&head)).for_each(|class| *class = Value::UNSET);
            order.push(rt, head)?;
            rt.tick()?;
        }
    }

    /// The MRO that the metaclass wants for this class.
    pub(super) fn compute_order(&self, rt: Rt<'r>) -> Result<Order<'r>> {
        #[cfg(feature = "full")]
        if let Some(custom) =
            self.metaclass().lookup(rt, crate::name!("mro")).filter(|mro| mro.as_native().is_none())
        {
            let classes = rt.collect_items(&rt.invoke(&custom, &self.to_value(rt), crate::Args::NONE)?)?;
            let fits = |entry: &Value<'r>| entry.as_type().is_some_and(|entry| self.extends(entry));
            if classes.is_empty() || !classes.iter().all(fits) {
                return Err(raise!(rt, TypeError, "mro() must return classes whose layout '{}' has", self));
            }
            return Order::new(rt, self, &classes);
        }
        Order::new(rt, self, &self.linearize(rt)?)
    }

    /// The furthest base whose instances have the same payload and slots.
    ///
    /// # Safety
    /// No other code runs while the result is in use.
    pub(super) unsafe fn solid_base(&self) -> &Self {
        let mut class = self;
        // SAFETY: by the contract.
        while let Some(base) = unsafe { class.peek_base() }
            && core::ptr::eq(base.layout(), class.layout())
            && base.slot_count() == class.slot_count()
        {
            class = base;
        }
        class
    }

    /// Whether instances have the payload and the slots of `other`'s, and perhaps more.
    fn extends(&self, other: &Self) -> bool {
        // SAFETY: no other code runs.
        unsafe { self.solid_base().is_subclass(other.solid_base()) }
    }

    /// The first of `bases` whose shape extends that of all the others.
    pub(super) fn best_base<'a>(rt: Rt<'r>, bases: &'a [Value<'r>]) -> Result<&'a Self> {
        let mut best: Option<&Self> = None;
        for base in bases {
            let Some(base) = base.as_type().filter(|base| base.has(flag::SUBCLASS)) else {
                return Err(raise!(rt, TypeError, "{r} is not an acceptable base type", base));
            };
            match best {
                Some(_) if !cfg!(feature = "full") => return Err(rt.needs_full("multiple inheritance")),
                Some(best) if best.extends(base) => {}
                Some(best) if !base.extends(best) => {
                    return Err(raise!(rt, TypeError, "multiple bases have instance lay-out conflict"));
                }
                _ => best = Some(base),
            }
        }
        best.ok_or_else(|| raise!(rt, TypeError, "a class needs a base"))
    }

    /// The most derived of this metaclass and those of `bases`.
    pub fn winning_metaclass<'a>(&'a self, rt: Rt<'r>, bases: &'a [Value<'r>]) -> Result<&'a Self> {
        bases.iter().map(Value::class).try_fold(self, |winner, other| match () {
            () if winner.is_subclass(other) => Ok(winner),
            () if other.is_subclass(winner) => Ok(other),
            () => Err(raise!(rt, TypeError, "metaclass conflict between '{}' and '{}'", winner, other)),
        })
    }
}
