//! `tuple`.

use super::collect::build_tuple;
use super::sequence;
use crate::{Args, Result, Rt, Slot, Tuple, Type, Value, Vec, class};

#[class(TUPLE, name = "tuple", subclass, sequence)]
impl Tuple {
    #[keywords]
    fn __new__<'r>(
        rt: Rt<'r>,
        cls: &Type<'r>,
        iterable: Option<&Value<'r>>,
        rest: Args<'_, 'r>,
    ) -> Result<Value<'r>> {
        // Keywords are for a subclass's `__init__`.
        if !if super::HOST && cls.has(crate::object::flag::INIT) { rest.without_keywords() } else { rest }
            .is_empty()
        {
            return Err(crate::raise!(rt, TypeError, "{}() takes at most 1 positional argument", cls));
        }
        match iterable {
            Some(tuple) if cls.is(&TUPLE) && tuple.class().is(&TUPLE) => Ok(tuple.clone()),
            Some(iterable) => build_tuple(rt, cls, super::list::items_of(rt, iterable, false)?),
            None => build_tuple(rt, cls, Vec::new()),
        }
    }

    #[slots(Repr, Len..=Iter)]
    fn inspect<'r>(rt: Rt<'r>, this: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
        sequence::inspect(rt, this, slot)
    }

    #[slots(Add, Mul..=RMul, Lt..=Ge, Contains..=GetItem)]
    fn combine<'r>(rt: Rt<'r>, this: &Value<'r>, other: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
        sequence::combine(rt, this, other, slot)
    }

    /// A lane of xxHash over the items' hashes, which gives CPython's values.
    fn __hash__<'r>(rt: Rt<'r>, this: &[Value<'r>]) -> Result<isize> {
        let (primes, turn): ([u64; 3], _) = match usize::BITS {
            64 => ([11_400_714_785_074_694_791, 14_029_467_366_897_019_727, 2_870_177_450_012_600_261], 31),
            _ => ([2_654_435_761, 2_246_822_519, 374_761_393], 13),
        };
        let (outer, inner, seed) = (primes[0] as usize, primes[1] as usize, primes[2] as usize);
        let mut state = seed;
        for item in this {
            if item.is_counted() {
                rt.tick()?;
            }
            let lane = (rt.hash(item)? as usize).wrapping_mul(inner);
            state = state.wrapping_add(lane).rotate_left(turn).wrapping_mul(outer);
        }
        let hash = state.wrapping_add(this.len() ^ seed ^ 3_527_539) as isize;
        Ok(if hash == -1 { 1_546_275_796 } else { hash })
    }

    #[cfg(feature = "full")]
    fn index<'r>(
        rt: Rt<'r>,
        this: &[Value<'r>],
        item: &Value<'r>,
        start: Option<&Value<'r>>,
        stop: Option<&Value<'r>>,
    ) -> Result<usize> {
        sequence::index(rt, &sequence::Sequence::Tuple(this), item, [start, stop])
    }

    #[cfg(feature = "full")]
    fn count<'r>(rt: Rt<'r>, this: &[Value<'r>], item: &Value<'r>) -> Result<usize> {
        sequence::count(rt, &sequence::Sequence::Tuple(this), item)
    }
}
