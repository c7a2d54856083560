//! Attributes that live in the instance itself, so that most instances never need a dictionary.
//!
//! ```text
//! header | Occupancy | __dict__ | values
//! ```
//! A class with `flag::INLINE` numbers the names that its instances assign, and an instance holds the value of
//! name *n* in place *n*. Places are filled in rising order, which is therefore the order of insertion. An instance
//! that needs another order, more places or a `__dict__` *spills*: its values move to a dictionary, for good.

use super::QUICK;
use super::class::{Type, flag};
use super::field::Field;
use super::header::{Header, Object};
use super::native::Obj;
use super::raise::Result;
use super::runtime::Rt;
use super::storage::{Dict, Str};
use super::value::Value;
use crate::Trace;
use core::cell::Cell;

/// The most places that an instance has. They fit the largest block that shares a page.
const MOST_PLACES: u8 = if cfg!(target_pointer_width = "64") { 29 } else { 5 };

/// Invariant: the first `len` places are initialised, and `len <= limit <= places`. While the `__dict__` field
/// holds anything, `limit` is zero.
#[repr(C)]
struct Occupancy {
    len: Cell<u16>,
    limit: Cell<u16>,
    places: u16,
}

/// Where the `__dict__` field is.
pub(super) const DICT_OFFSET: usize = size_of::<Header>() + size_of::<Field>();
const VALUES_OFFSET: usize = DICT_OFFSET + size_of::<Field>();

/// A class's numbering of its instances' attributes.
#[derive(Trace)]
pub(super) struct Numbering<'r> {
    /// A dictionary from which nothing is removed, so that a name's position is its number.
    names: Field<'r>,
    count: Cell<u8>,
    /// The places that the next instance gets beyond `count`. They halve with each instance.
    spare: Cell<u8>,
}

impl<'r> Numbering<'r> {
    pub fn new() -> Self {
        Numbering { names: Field::empty(), count: Cell::new(0), spare: Cell::new(MOST_PLACES) }
    }

    fn names(&self) -> Option<Obj<'r, Dict<'r>>> {
        self.names.get()?.into_obj().ok()
    }

    /// How many places to give a new instance.
    #[inline(always)]
    pub fn places(&self) -> usize {
        self.count.get().wrapping_add(self.spare.replace(self.spare.get() / 2)).min(MOST_PLACES).into()
    }
}

impl<'r> Type<'r> {
    #[inline(always)]
    pub(crate) fn has_inline_attributes(&self) -> bool {
        QUICK && self.has(flag::INLINE)
    }

    /// The place in which instances keep `name`.
    #[inline(never)]
    pub(crate) fn place_of(&self, name: &Str<'r>) -> Option<usize> {
        self.numbering()?.names()?.find_str(name)
    }

    /// Gives `name` the next place, if one is left.
    fn add_place(&self, rt: Rt<'r>, name: &Str<'r>) -> Result<()> {
        let Some(numbering) = self.numbering().filter(|numbering| numbering.count.get() < MOST_PLACES) else {
            return Ok(());
        };
        // A subclass of `str` has to stay the key that it is.
        if name.to_value(rt).as_exact_str().is_some()
            && let Some(names) = numbering.names.dict_or_new(rt)?
        {
            names.insert_str(rt, name, Value::none())?;
            numbering.count.set(names.len() as u8);
            // Caches may hold that no instance has the name.
            self.invalidate();
        }
        Ok(())
    }
}

impl<'r> Object<'r> {
    /// The bytes of an instance with this many places.
    #[inline(always)]
    pub fn inline_size(places: usize) -> usize {
        VALUES_OFFSET + places * size_of::<Field>()
    }

    /// Initialises what follows the header.
    ///
    /// # Safety
    /// The block has [`inline_size`](Self::inline_size) bytes, and `places` came from [`Numbering::places`].
    #[inline(always)]
    pub unsafe fn start_inline(self, places: usize) {
        let places = places as u16;
        // SAFETY: by the contract.
        unsafe {
            let occupancy = Occupancy { len: Cell::new(0), limit: Cell::new(places), places };
            self.address().add(size_of::<Header>()).cast::<Occupancy>().write(occupancy);
            self.address().add(DICT_OFFSET).cast::<Field>().write(Field::empty());
        }
    }

    /// How many places are initialised, and how many there are.
    ///
    /// # Safety
    /// The class has `flag::INLINE`.
    #[inline(always)]
    pub unsafe fn inline_places(self) -> (usize, usize) {
        // SAFETY: by the contract.
        let occupancy = unsafe { &*self.address().add(size_of::<Header>()).cast::<Occupancy>() };
        (occupancy.len.get().into(), occupancy.places.into())
    }
}

/// The places of one instance.
#[derive(Clone, Copy)]
pub(crate) struct Places<'a, 'r>(&'a Value<'r>);

impl<'a, 'r> Places<'a, 'r> {
    #[inline(always)]
    pub fn of(this: &'a Value<'r>) -> Option<Self> {
        this.heap_class()?.has_inline_attributes().then_some(Places(this))
    }

    /// # Safety
    /// The value is a heap object whose class has `flag::INLINE`.
    #[inline(always)]
    pub unsafe fn assume(this: &'a Value<'r>) -> Self {
        Places(this)
    }

    #[inline(always)]
    fn occupancy(self) -> &'a Occupancy {
        // SAFETY: every instance of such a class has one, and a class that replaces it has the flag too.
        unsafe { &*self.0.address().add(size_of::<Header>()).cast() }
    }

    /// # Safety
    /// The instance has the place.
    #[inline(always)]
    unsafe fn address(self, place: usize) -> *mut Field<'r> {
        // SAFETY: by the contract.
        unsafe { self.0.address().add(VALUES_OFFSET).cast::<Field>().add(place).cast_mut() }
    }

    /// The `__dict__` field.
    #[inline(always)]
    pub fn dict(self) -> &'a Field<'r> {
        // SAFETY: every instance of such a class has it there.
        unsafe { &*self.0.address().add(DICT_OFFSET).cast() }
    }

    /// A place that is in use. It is empty if its attribute was deleted or passed over.
    #[inline(always)]
    pub fn field(self, place: usize) -> Option<&'a Field<'r>> {
        if place >= usize::from(self.occupancy().len.get()) {
            return None;
        }
        // SAFETY: the place is initialised, and stays so for as long as the object lives.
        Some(unsafe { &*self.address(place) })
    }

    /// The place after those in use, newly emptied, if that is `place`.
    #[inline(always)]
    pub fn next(self, place: usize) -> Option<&'a Field<'r>> {
        let occupancy = self.occupancy();
        if place != usize::from(occupancy.len.get()) || place >= usize::from(occupancy.limit.get()) {
            return None;
        }
        occupancy.len.set(place as u16 + 1);
        // SAFETY: the place is below the limit, so inside the object, and nothing refers to it yet.
        unsafe {
            self.address(place).write(Field::empty());
            Some(&*self.address(place))
        }
    }

    /// The field that holds `name`, if the instance has that attribute in a place.
    pub fn find(self, name: &Str<'r>) -> Option<&'a Field<'r>> {
        self.field(self.0.class().place_of(name)?).filter(|field| !field.is_empty())
    }

    /// The field to which `name` can be assigned without upsetting the order.
    pub fn claim(self, rt: Rt<'r>, name: &Str<'r>) -> Result<Option<&'a Field<'r>>> {
        // An instance that has spilled still teaches its class, for the sake of later ones.
        if self.0.class().place_of(name).is_none() {
            self.0.class().add_place(rt, name)?;
        }
        let Some(place) = self.0.class().place_of(name) else { return Ok(None) };
        let len = usize::from(self.occupancy().len.get());
        Ok((len..place + 1).fold(self.find(name), |_, passed| self.next(passed)))
    }

    /// Moves the values to a new `__dict__`.
    pub fn spill(self, rt: Rt<'r>) -> Result<()> {
        let (occupancy, dict) = (self.occupancy(), rt.new_dict()?);
        // A finalizer may add attributes while this allocates.
        let mut reserved = 0;
        while reserved < occupancy.len.get() {
            reserved = occupancy.len.get();
            dict.reserve(rt, reserved.into())?;
        }
        let names = self.0.class().numbering().and_then(Numbering::names);
        for place in 0..usize::from(occupancy.len.get()) {
            // With room and plain strings, this neither fails nor runs other code.
            if let Some(name) = names.as_ref().and_then(|names| names.key_at(place))
                && let Some(value) = self.field(place).and_then(Field::take)
            {
                dict.insert_str(rt, name.extract(rt)?, &value)?;
            }
        }
        occupancy.len.set(0);
        occupancy.limit.set(0);
        if self.dict().is_empty() {
            self.dict().set(dict.into());
        }
        Ok(())
    }

    /// Spills if any place is in use and the heap allows.
    #[cold]
    pub fn spill_quietly(self) {
        if let Some(rt) = self.0.runtime().filter(|_| self.occupancy().len.get() != 0) {
            let pending = rt.inner().pending.take();
            // This can only be a `MemoryError`, which the pending exception replaces.
            _ = self.0.instance_dict(rt);
            rt.inner().pending.replace(pending);
        }
    }
}
