//! `dict`.

mod iterator;
#[cfg(feature = "full")]
mod views;

pub(super) use self::iterator::DictIterator;
use self::iterator::Part;
use super::next_item;
use super::sequence::guard_repr;
use crate::{Args, Dict, Exc, Obj, Raised, Result, Rt, Slot, Value, class, name, raise, write_text};

#[cold]
fn missing<'r>(rt: Rt<'r>, key: &Value<'r>) -> Raised {
    rt.raise_with(Exc::KeyError.class(), key)
}

impl<'r> Dict<'r> {
    /// Adds the entries of a mapping, as `{**mapping}` does. Anything else raises `TypeError`.
    pub fn merge(&self, rt: Rt<'r>, mapping: &Value<'r>) -> Result<()> {
        if self.merge_if_mapping(rt, mapping)? {
            return Ok(());
        }
        Err(raise!(rt, TypeError, "'{t}' object is not a mapping", mapping))
    }

    /// Adds the entries of a mapping, or of an iterable of pairs.
    pub fn update(&self, rt: Rt<'r>, source: &Value<'r>) -> Result<()> {
        if self.merge_if_mapping(rt, source)? {
            return Ok(());
        }
        let pairs = &rt.iter(source)?;
        while let Some(pair) = &next_item(rt, pairs)? {
            if super::HOST
                && let Some([key, value]) = pair.downcast_exact::<crate::Tuple>().map(Obj::items)
            {
                self.insert(rt, key, value)?;
                continue;
            }
            let [key, value] = &*super::list::items_of(rt, pair, false)? else {
                return Err(raise!(rt, ValueError, "dictionary update needs pairs"));
            };
            self.insert(rt, key, value)?;
        }
        Ok(())
    }

    fn merge_if_mapping(&self, rt: Rt<'r>, source: &Value<'r>) -> Result<bool> {
        let class = source.class();
        let iterates_plainly = || class.lookup(rt, Slot::Iter.name()).is_some_and(|iter| !iter.is_counted());
        if let Some(other) = source.downcast::<Dict>().filter(|_| !class.is_heap() || iterates_plainly()) {
            if super::HOST && self.is_empty() {
                let copy = &other.copy(rt, 0)?;
                // A finalizer may have added to it meanwhile.
                if self.is_empty() {
                    self.adopt(copy);
                    return Ok(true);
                }
            }
            let len = other.len();
            for [key, value] in other.entries() {
                self.insert(rt, &key, &value)?;
                iterator::check_size(rt, other, len)?;
            }
            return Ok(true);
        }
        let Some(keys) = &rt.getattr_if_any(source, name!("keys"))? else { return Ok(false) };
        for key in super::list::items_of(rt, &rt.call(keys, Args::NONE)?, false)?.iter() {
            self.insert(rt, key, &rt.getitem(source, key)?)?;
        }
        Ok(true)
    }

    /// Whether `key` is there with a value equal to `value`.
    fn has_entry(&self, rt: Rt<'r>, key: &Value<'r>, value: &Value<'r>) -> Result<bool> {
        rt.tick()?;
        self.get(rt, key)?.map_or(Ok(false), |own| rt.equal(value, &own))
    }
}

#[class(DICT, name = "dict", subclass)]
impl<'r> Dict<'r> {
    #[keywords]
    fn __new__(_args: Args<'_, 'r>) -> Self {
        Dict::default()
    }

    #[keywords]
    fn __init__(&self, rt: Rt<'r>, args: Args<'_, 'r>) -> Result<()> {
        match args.positional() {
            [] => {}
            [source] => self.update(rt, source)?,
            _ => return Err(raise!(rt, TypeError, "{}() takes at most 1 positional argument", DICT.get())),
        }
        args.keywords().iter().try_for_each(|[name, value]| self.insert(rt, name, value))
    }

    #[name = "update"]
    #[keywords]
    fn update_with_keywords(&self, rt: Rt<'r>, args: Args<'_, 'r>) -> Result<()> {
        self.__init__(rt, args)
    }

    const __hash__: () = ();

    fn __len__(&self) -> usize {
        self.len()
    }

    fn __getitem__(rt: Rt<'r>, this: &Obj<'r, Self>, key: &Value<'r>) -> Result<Value<'r>> {
        if let Some(value) = this.get(rt, key)? {
            return Ok(value);
        }
        rt.call_special(this.as_value(), name!("__missing__"), Args::one(key))?
            .ok_or_else(|| missing(rt, key))
    }

    #[slots(SetItem..=DelItem)]
    fn change(&self, rt: Rt<'r>, key: &Value<'r>, value: Option<&Value<'r>>) -> Result<()> {
        match value {
            Some(value) => self.insert(rt, key, value),
            None => self.pop(rt, key, None).map(drop),
        }
    }

    #[inline]
    pub(super) fn __contains__(&self, rt: Rt<'r>, key: &Value<'r>) -> Result<bool> {
        Ok(self.find(rt, key, rt.hash(key)? as usize)?.is_some())
    }

    fn __iter__(rt: Rt<'r>, this: &Obj<'r, Self>) -> Result<Value<'r>> {
        DictIterator::start(rt, this, Part::Keys, false)
    }

    #[cfg(feature = "full")]
    fn __reversed__(rt: Rt<'r>, this: &Obj<'r, Self>) -> Result<Value<'r>> {
        DictIterator::start(rt, this, Part::Keys, true)
    }

    fn __repr__(rt: Rt<'r>, this: &Obj<'r, Self>) -> Result<Value<'r>> {
        guard_repr(rt, this.as_value(), *b"{}", &mut |out| {
            let mut separator = "";
            for [key, value] in this.entries() {
                rt.tick()?;
                write_text!(rt, out, "{}{r}: {r}", separator, key, value)?;
                separator = ", ";
            }
            Ok(())
        })
    }

    #[slots(Eq..=Ne)]
    fn compare(&self, rt: Rt<'r>, other: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
        let Some(other) = other.downcast::<Self>() else { return Ok(Value::NOT_IMPLEMENTED) };
        let (mut equal, mut position) = (self.len() == other.len(), 0);
        while equal && let Some([key, value]) = &self.next_entry(&mut position) {
            equal = other.has_entry(rt, key, value)?;
        }
        Ok(Value::bool(equal == (slot == Slot::Eq)))
    }

    #[cfg(feature = "full")]
    #[slots(Or..=ROr)]
    fn union(rt: Rt<'r>, this: &Value<'r>, other: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
        if other.downcast::<Self>().is_none() {
            return Ok(Value::NOT_IMPLEMENTED);
        }
        let (left, right) = if slot == Slot::Or { (this, other) } else { (other, this) };
        let union = left.extract::<&Self>(rt)?.copy(rt, 0)?;
        union.merge(rt, right)?;
        Value::new(rt, union)
    }

    #[cfg(feature = "full")]
    fn __ior__<'a>(rt: Rt<'r>, this: &'a Obj<'r, Self>, source: &Value<'r>) -> Result<&'a Value<'r>> {
        this.update(rt, source).map(|()| this.as_value())
    }

    #[name = "get"]
    fn get_or(&self, rt: Rt<'r>, key: &Value<'r>, default: Option<&Value<'r>>) -> Result<Value<'r>> {
        Ok(self.get(rt, key)?.unwrap_or_else(|| default.unwrap_or(Value::none()).clone()))
    }

    fn pop(&self, rt: Rt<'r>, key: &Value<'r>, default: Option<&Value<'r>>) -> Result<Value<'r>> {
        self.remove(rt, key)?.or_else(|| default.cloned()).ok_or_else(|| missing(rt, key))
    }

    #[cfg(feature = "full")]
    fn setdefault(&self, rt: Rt<'r>, key: &Value<'r>, default: Option<&Value<'r>>) -> Result<Value<'r>> {
        let default = default.unwrap_or(Value::none());
        self.get(rt, key)?.map_or_else(|| self.insert(rt, key, default).map(|()| default.clone()), Ok)
    }

    #[cfg(feature = "full")]
    fn keys(rt: Rt<'r>, this: &Obj<'r, Self>) -> Result<Value<'r>> {
        views::view(rt, this, Part::Keys)
    }

    #[cfg(feature = "full")]
    fn values(rt: Rt<'r>, this: &Obj<'r, Self>) -> Result<Value<'r>> {
        views::view(rt, this, Part::Values)
    }

    #[cfg(feature = "full")]
    fn items(rt: Rt<'r>, this: &Obj<'r, Self>) -> Result<Value<'r>> {
        views::view(rt, this, Part::Items)
    }

    #[cfg(all(feature = "full", not(target_os = "none")))]
    #[name = "clear"]
    fn remove_all(&self) {
        self.clear();
    }

    #[cfg(all(feature = "full", not(target_os = "none")))]
    #[name = "copy"]
    fn duplicate(&self, rt: Rt<'r>) -> Result<Self> {
        self.copy(rt, 0)
    }
}
