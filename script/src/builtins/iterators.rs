//! The iterators that built-in functions make of other objects.

use core::cell::Cell;
use tintype_core::values::{self, int};
use tintype_core::{Args, Exc, Field, Native, Obj, Result, Rt, Slot, Type, Value, class, raise};

/// [`values::next_item`], which on a host calls no method for `enumerate` and `zip` either.
#[inline]
pub(crate) fn next_item<'r>(rt: Rt<'r>, iterator: &Value<'r>) -> Result<Option<Value<'r>>> {
    if cfg!(target_os = "none") {
        rt.next(iterator)
    } else if let Some(enumerate) = iterator.downcast_exact::<Enumerate>() {
        enumerate.__next__(rt)
    } else if let Some(zip) = iterator.downcast_exact::<Zip>() {
        Zip::__next__(rt, zip)
    } else {
        values::next_item(rt, iterator)
    }
}

/// The two parts of the next item with no tuple for them, or `None` unless the iterator is one that makes pairs.
#[inline(always)]
pub(crate) fn next_pair<'r>(rt: Rt<'r>, iterator: &Value<'r>) -> Option<Result<Option<[Value<'r>; 2]>>> {
    if let Some(enumerate) = iterator.downcast_exact::<Enumerate>() {
        Some(enumerate.step(rt))
    } else if let Some(zip) = iterator.downcast_exact::<Zip>() {
        let ([first, second], false) = (zip.items(), zip.strict) else { return None };
        Some(values::next_item(rt, first).and_then(|first| {
            let Some(first) = first else { return Ok(None) };
            Ok(values::next_item(rt, second)?.map(|second| [first, second]))
        }))
    } else {
        values::next_entry(rt, iterator)
    }
}

#[derive(Native)]
struct Enumerate<'r> {
    items: Value<'r>,
    count: Field<'r>,
}

impl<'r> Enumerate<'r> {
    #[inline(always)]
    fn step(&self, rt: Rt<'r>) -> Result<Option<[Value<'r>; 2]>> {
        let Some(item) = values::next_item(rt, &self.items)? else { return Ok(None) };
        let count = self.count.get_or_none();
        self.count.set(match count.as_isize() {
            Some(count @ 0..) => Value::word(count as usize + 1),
            _ => int::binary(rt, Slot::Add, &count, &Value::int(1))?,
        });
        Ok(Some([count, item]))
    }
}

#[class(ENUMERATE, name = "enumerate", subclass)]
impl<'r> Enumerate<'r> {
    #[keywords]
    fn __new__(rt: Rt<'r>, iterable: &Value<'r>, start: Option<&Value<'r>>) -> Result<Self> {
        let zero = &Value::int(0);
        let count = Field::new(int::binary(rt, Slot::Add, &rt.index(start.unwrap_or(zero))?, zero)?);
        Ok(Enumerate { items: rt.iter(iterable)?, count })
    }

    fn __iter__(this: Value<'r>) -> Value<'r> {
        this
    }

    fn __next__(&self, rt: Rt<'r>) -> Result<Option<Value<'r>>> {
        let Some(pair) = self.step(rt)? else { return Ok(None) };
        rt.new_pair(pair).map(Some)
    }
}

#[derive(Native)]
#[native(items = Value<'r>)]
struct Zip {
    strict: bool,
}

#[class(ZIP, name = "zip", subclass)]
impl Zip {
    #[keywords]
    fn __new__<'r>(
        rt: Rt<'r>,
        cls: &Type<'r>,
        iterables: Args<'_, 'r>,
        strict: Option<bool>,
    ) -> Result<Obj<'r, Self>> {
        let mut zip = rt.new_with_items(cls, Zip { strict: strict == Some(true) }, iterables.len())?;
        for (place, iterable) in zip.items_mut().iter_mut().zip(iterables.positional()) {
            *place = rt.iter(iterable)?;
        }
        Ok(zip.finish())
    }

    fn __iter__(this: Value<'_>) -> Value<'_> {
        this
    }

    fn __next__<'r>(rt: Rt<'r>, this: &Obj<'r, Self>) -> Result<Option<Value<'r>>> {
        let (mut row, mut ended) = (rt.start_tuple(this.items().len())?, false);
        for (index, (place, items)) in row.items_mut().iter_mut().zip(this.items()).enumerate() {
            match values::next_item(rt, items)? {
                Some(item) if !ended => *place = item,
                None if !this.strict => return Ok(None),
                None if ended || index == 0 => ended = true,
                _ => return Err(raise!(rt, ValueError, "zip() argument {} is of another length", index + 1)),
            }
        }
        Ok((!ended && !this.items().is_empty()).then(|| row.finish().into()))
    }
}

#[derive(Native)]
struct Reversed<'r> {
    /// Empty once the end has been reached.
    sequence: Field<'r>,
    remaining: Cell<usize>,
}

#[class(REVERSED, name = "reversed", subclass)]
impl<'r> Reversed<'r> {
    fn __new__(rt: Rt<'r>, cls: &Type<'r>, sequence: &Value<'r>) -> Result<Value<'r>> {
        if let Some(own) = rt.call_slot(sequence, Slot::Reversed, Args::NONE)?.into_option() {
            return Ok(own);
        }
        if sequence.class().lookup(rt, Slot::GetItem.name()).is_none() {
            return Err(raise!(rt, TypeError, "'{t}' object is not reversible", sequence));
        }
        let remaining = Cell::new(values::len(rt, sequence)?);
        Ok(rt.new_object_of(cls, Reversed { sequence: Field::new(sequence.clone()), remaining })?.into())
    }

    fn __iter__(this: Value<'r>) -> Value<'r> {
        this
    }

    fn __next__(&self, rt: Rt<'r>) -> Result<Option<Value<'r>>> {
        if let (Some(sequence), Some(index)) = (&self.sequence.get(), self.remaining.take().checked_sub(1)) {
            match values::getitem(rt, sequence, &Value::word(index)) {
                Err(_) if rt.catch(Exc::IndexError) => {}
                item => return item.inspect(|_| self.remaining.set(index)).map(Some),
            }
        }
        self.sequence.clear();
        Ok(None)
    }
}

#[derive(Native)]
struct Until<'r> {
    /// Empty once the end has been reached.
    source: Field<'r>,
    sentinel: Value<'r>,
}

/// `iter(source, sentinel)`.
pub(super) fn until<'r>(rt: Rt<'r>, source: &Value<'r>, sentinel: &Value<'r>) -> Result<Value<'r>> {
    if !rt.is_callable(source) {
        return Err(raise!(rt, TypeError, "'{t}' object is not callable", source));
    }
    Value::new(rt, Until { source: Field::new(source.clone()), sentinel: sentinel.clone() })
}

#[class(CALLABLE_ITERATOR, name = "callable_iterator")]
impl<'r> Until<'r> {
    fn __iter__(this: Value<'r>) -> Value<'r> {
        this
    }

    fn __next__(&self, rt: Rt<'r>) -> Result<Option<Value<'r>>> {
        let Some(source) = &self.source.get() else { return Ok(None) };
        match rt.call(source, Args::NONE) {
            Ok(item) if rt.equal(&self.sentinel, &item)? => {}
            Err(_) if rt.catch(Exc::StopIteration) => {}
            item => return item.map(Some),
        }
        self.source.clear();
        Ok(None)
    }
}
