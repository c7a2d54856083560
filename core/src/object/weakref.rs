//! `weakref.ref`, and the `weakref` module.

use super::args::Args;
use super::class::{StaticType, Type, flag};
use super::field::Field;
use super::header::{Object, TRACKED};
use super::native::{Class, Obj};
use super::raise::Result;
use super::runtime::Rt;
use super::side_table::Entry;
use super::slot::Slot;
use super::value::Value;
use super::vec::Vec;
use crate::{Native, class, module, raise};
use core::cell::Cell;
use core::ptr::with_exposed_provenance;

/// The payload of a weak reference.
///
/// Invariant: `target` is zero or the address of a live object, and then the reference is in that object's
/// list, which the side table heads and `previous` and `next` link by the addresses of the references.
#[derive(Native)]
pub struct WeakRef<'r> {
    rt: Rt<'r>,
    target: Cell<usize>,
    previous: Cell<usize>,
    next: Cell<usize>,
    callback: Field<'r>,
    hash: Cell<Option<isize>>,
}

/// # Safety
/// `address` is zero or that of a live object.
unsafe fn object_at<'r>(address: usize) -> Option<Object<'r>> {
    // SAFETY: by the contract.
    (address != 0).then(|| unsafe { Object::at(with_exposed_provenance::<u8>(address)) })
}

/// # Safety
/// `address` is zero or that of a weak reference which outlives `'a`.
unsafe fn reference_at<'a, 'r>(address: usize) -> Option<&'a WeakRef<'r>> {
    // SAFETY: by the contract.
    unsafe { object_at(address).map(|object| object.payload()) }
}

fn first<'r>(rt: Rt<'r>, target: Object<'r>) -> usize {
    rt.inner()
        .side_table
        .get(rt, target, Entry::References)
        .and_then(|first| first.as_parts())
        .map_or(0, |parts| parts.1)
}

fn set_first<'r>(rt: Rt<'r>, target: Object<'r>, address: usize) {
    rt.inner().side_table.replace(
        rt,
        target,
        Entry::References,
        (address != 0).then_some(Value::word(address)),
    );
}

/// A new reference to a weak reference, unless that is itself being released.
fn revive<'r>(rt: Rt<'r>, reference: Object<'r>) -> Option<Value<'r>> {
    (reference.word() & TRACKED != 0).then(|| Value::of(rt, reference))
}

/// Weak references whose callbacks are due, each counted once more, linked by `next`.
#[derive(Default)]
pub(super) struct Callbacks {
    first: usize,
    last: usize,
}

impl Callbacks {
    /// Calls them, and says whether there were any.
    pub fn run(self, rt: Rt<'_>) -> bool {
        let mut next = self.first;
        while next != 0 {
            // SAFETY: the list owns a reference to each.
            let reference = unsafe {
                Obj::<WeakRef>::assume(Value::adopt(rt, Object::at(with_exposed_provenance::<u8>(next))))
            };
            next = reference.next.take();
            if let Some(callback) = reference.callback.take() {
                rt.aside(&|| rt.apply(&callback, &[reference.as_value()]));
            }
        }
        self.first != 0
    }
}

impl<'r> WeakRef<'r> {
    /// `weakref.ref(target, callback)`. It raises `TypeError` unless the target's class allows it.
    pub fn new(rt: Rt<'r>, target: &Value<'r>, callback: Option<&Value<'r>>) -> Result<Obj<'r, Self>> {
        Self::of_class(rt, Self::class(), target, callback)
    }

    fn of_class(
        rt: Rt<'r>,
        class: &Type<'r>,
        target: &Value<'r>,
        callback: Option<&Value<'r>>,
    ) -> Result<Obj<'r, Self>> {
        let Some(object) = target.object().filter(|object| object.class().has(flag::WEAK)) else {
            return Err(raise!(rt, TypeError, "cannot create weak reference to '{t}' object", target));
        };
        // The one plain reference to an object is shared, and comes first in its list.
        let plain = || {
            Self::all(rt, target)
                .next()?
                .downcast_exact::<Self>()
                .filter(|first| first.callback.is_empty())
                .cloned()
        };
        if let Some(shared) = plain().filter(|_| callback.is_none() && class == Self::class()) {
            return Ok(shared);
        }
        let [target, previous, next] = Default::default();
        let payload =
            WeakRef { rt, target, previous, next, callback: callback.cloned().into(), hash: Cell::new(None) };
        let reference = rt.new_object_of(class, payload)?;
        rt.inner().side_table.ensure(rt, object, Entry::References, || Ok(Value::int(0)))?;
        let address = reference.as_value().payload().expose_provenance();
        reference.target.set(object.address().expose_provenance());
        match plain() {
            Some(plain) => {
                reference.previous.set(plain.as_value().payload().expose_provenance());
                reference.next.set(plain.next.replace(address));
            }
            None => {
                reference.next.set(first(rt, object));
                set_first(rt, object, address);
            }
        }
        // SAFETY: the list holds live references.
        unsafe { reference_at(reference.next.get()) }.inspect(|next| next.previous.set(address));
        Ok(reference)
    }

    /// The target, if it is alive.
    pub fn get(&self) -> Option<Value<'r>> {
        // SAFETY: by the invariant.
        unsafe { object_at(self.target.get()) }.map(|object| Value::of(self.rt, object))
    }

    /// The weak references to `target`.
    pub(super) fn all(rt: Rt<'r>, target: &Value<'r>) -> impl Iterator<Item = Value<'r>> {
        let after = move |mut address| {
            // SAFETY: the list holds references whose payloads are intact, and nothing changes it here.
            while let Some(object) = unsafe { object_at(address) } {
                if let Some(reference) = revive(rt, object) {
                    return Some(reference);
                }
                // SAFETY: as above.
                address = unsafe { object.payload::<Self>() }.next.get();
            }
            None
        };
        let start = target.object().and_then(|object| after(first(rt, object)));
        core::iter::successors(start, move |current| {
            after(current.downcast::<Self>().filter(|current| current.target.get() != 0)?.next.get())
        })
    }

    /// Leaves the target's list, and forgets the target.
    pub(super) fn detach(&self) {
        // SAFETY: by the invariant.
        unsafe {
            let Some(target) = object_at(self.target.take()) else { return };
            let (previous, next) = (self.previous.take(), self.next.take());
            match reference_at(previous) {
                Some(previous) => previous.next.set(next),
                None => set_first(self.rt, target, next),
            }
            reference_at(next).inspect(|next| next.previous.set(previous));
        }
    }

    /// Clears every weak reference to `target`, and notes those that have callbacks.
    pub(super) fn clear_all(rt: Rt<'r>, target: Object<'r>, due: &mut Callbacks) {
        // SAFETY: the list holds references whose payloads are intact, and `due` counted ones.
        unsafe {
            while let Some(object) = object_at(first(rt, target)) {
                let reference = object.payload::<Self>();
                reference.detach();
                if !reference.callback.is_empty()
                    && let Some(counted) = revive(rt, object)
                {
                    let address = core::mem::ManuallyDrop::new(counted).payload().expose_provenance();
                    match reference_at(core::mem::replace(&mut due.last, address)) {
                        Some(last) => last.next.set(address),
                        None => due.first = address,
                    }
                }
            }
        }
    }
}

impl Drop for WeakRef<'_> {
    fn drop(&mut self) {
        self.detach();
    }
}

#[class(REFERENCE, name = "ReferenceType", module = "weakref", subclass)]
impl<'r> WeakRef<'r> {
    #[keywords]
    fn __new__(rt: Rt<'r>, cls: &Type<'r>, args: Args<'_, 'r>) -> Result<Obj<'r, Self>> {
        match args.positional() {
            [target] => Self::of_class(rt, cls, target, None),
            [target, callback] => {
                Self::of_class(rt, cls, target, Some(callback).filter(|callback| !callback.is_none()))
            }
            _ => Err(super::convert::wrong_count(rt, 2, args)),
        }
    }

    fn __init__(_target: &Value<'r>, _callback: Option<&Value<'r>>) {}

    fn __call__(&self) -> Option<Value<'r>> {
        self.get()
    }

    fn __hash__(&self, rt: Rt<'r>) -> Result<isize> {
        if self.hash.get().is_none() {
            let target = self.get().ok_or_else(|| raise!(rt, TypeError, "weak object has gone away"))?;
            self.hash.set(Some(rt.hash(&target)?));
        }
        Ok(self.hash.get().unwrap_or_default())
    }

    #[slots(Eq..=Ne)]
    fn compare(&self, rt: Rt<'r>, other: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
        let Some(other) = other.downcast::<Self>() else { return Ok(Value::NOT_IMPLEMENTED) };
        match self.get().zip(other.get()) {
            Some((left, right)) => rt.compare(slot, &left, &right),
            None => Ok(Value::bool(core::ptr::eq(self, &**other) == (slot == Slot::Eq))),
        }
    }

    fn __repr__(rt: Rt<'r>, this: &Obj<'r, Self>) -> Result<Value<'r>> {
        match this.get() {
            Some(target) => crate::text!(
                rt,
                "<weakref at {x}; to '{t}' at {x}>",
                this.as_value().id(),
                target,
                target.id()
            ),
            None => crate::text!(rt, "<weakref at {x}; dead>", this.as_value().id()),
        }
    }

    #[getter]
    fn __callback__(&self) -> Option<Value<'r>> {
        self.callback.get()
    }
}

struct Functions;

/// The `weakref` module.
#[module(WEAKREF, name = "weakref")]
impl Functions {
    const r#ref: &StaticType = &REFERENCE;
    const ReferenceType: &StaticType = &REFERENCE;

    fn getweakrefcount<'r>(rt: Rt<'r>, target: &Value<'r>) -> usize {
        WeakRef::all(rt, target).count()
    }

    fn getweakrefs<'r>(rt: Rt<'r>, target: &Value<'r>) -> Result<Value<'r>> {
        let mut references = Vec::new();
        WeakRef::all(rt, target).try_for_each(|reference| references.push(rt, reference))?;
        rt.new_list(references)
    }
}
