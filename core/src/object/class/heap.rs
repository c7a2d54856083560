//! Types made at run time, and the weak lists through which a change reaches their subclasses.

use super::record::{Record, Type, flag};
use crate::Native;
use crate::object::QUICK;
use crate::object::base::Plain;
use crate::object::field::Field;
use crate::object::header::TRACKED;
use crate::object::inline::Numbering;
use crate::object::raise::Result;
use crate::object::runtime::Rt;
use crate::object::storage::Dict;
use crate::object::trace::{Trace, Tracer};
use crate::object::value::Value;
use crate::object::vec::Vec;
use core::cell::{Cell, OnceCell, UnsafeCell};
use core::ptr;

/// A class's place in the list of one ancestor's descendants, or in the runtime's list of all heap types.
///
/// Invariant: a link that is in a list is in the vector of a live type, and `place` points to the pointer
/// that points to it.
struct Link {
    next: Cell<*const Link>,
    place: Cell<*const Cell<*const Link>>,
    class: *const u8,
}

impl Link {
    fn join(&self, head: &Cell<*const Link>) {
        self.next.set(head.replace(self));
        self.place.set(head);
        // SAFETY: the list holds live links.
        if let Some(next) = unsafe { self.next.get().as_ref() } {
            next.place.set(&self.next);
        }
    }

    fn leave(&self) {
        // SAFETY: by the invariant; a head outlives its links, since a class keeps its MRO alive.
        unsafe {
            let Some(place) = self.place.replace(ptr::null()).as_ref() else { return };
            place.set(self.next.get());
            if let Some(next) = self.next.get().as_ref() {
                next.place.set(place);
            }
        }
    }
}

/// A runtime's heap types, newest first, and the last version tag that it gave.
pub(in crate::object) struct Registry {
    head: Cell<*const Link>,
    version: Cell<usize>,
    /// Whether the embedder has asked for a version tag, which must then tell of every change.
    #[cfg(target_pointer_width = "64")]
    pub(super) observed: Cell<bool>,
    /// Set by the first watcher, so that a program without one does not link it.
    #[cfg(feature = "full")]
    pub(super) notify: Cell<Option<super::watch::Callback>>,
}

impl Registry {
    pub fn new() -> Self {
        Registry {
            head: Cell::new(ptr::null()),
            version: Cell::new(1),
            #[cfg(target_pointer_width = "64")]
            observed: Cell::new(false),
            #[cfg(feature = "full")]
            notify: Cell::new(None),
        }
    }
}

/// An MRO, with one link for each heap type in it and one for the registry.
#[derive(Default)]
pub(super) struct Order<'r> {
    links: Vec<'r, Link>,
    /// Invariant: a tuple of types.
    classes: Option<Value<'r>>,
}

impl<'r> Order<'r> {
    /// Prepares the MRO of `class`. It leaves out anything that is not a type.
    pub fn new(rt: Rt<'r>, class: &Type<'r>, classes: &[Value<'r>]) -> Result<Self> {
        let mut order = Order::default();
        if classes.iter().all(|entry| entry.as_type().is_some()) {
            order.classes = Some(rt.new_tuple(classes)?);
            let count = 1 + order.ancestors(class).count();
            let class = class.object().address().cast_const();
            order.links.reserve_exact(rt, count)?;
            order.links.resize_with(rt, count, || Link {
                next: Cell::new(ptr::null()),
                place: Cell::new(ptr::null()),
                class,
            })?;
        }
        Ok(order)
    }

    #[inline(always)]
    fn classes(&self) -> &[Value<'r>] {
        let Some(tuple) = &self.classes else { return &[] };
        // SAFETY: by the invariant.
        unsafe { crate::Obj::<crate::Tuple>::assume_ref(tuple) }.items()
    }

    fn ancestors<'a>(&'a self, class: &'a Type<'r>) -> impl Iterator<Item = &'a HeapType<'r>> {
        self.classes()
            .iter()
            .filter_map(Value::as_type)
            .filter(move |entry| *entry != class)
            .filter_map(Type::heap)
    }
}

impl Drop for Order<'_> {
    fn drop(&mut self) {
        self.links.iter().for_each(Link::leave);
    }
}

/// The part of a heap type that unsafe code relies on.
#[repr(C)]
pub(super) struct Lineage<'r> {
    record: UnsafeCell<Record>,
    /// The classes that have this one in their MRO, newest first.
    descendants: Cell<*const Link>,
    order: UnsafeCell<Order<'r>>,
    /// A tuple that holds the record's base. The collector does not clear it: bases form no cycle.
    bases: Field<'r>,
}

// SAFETY: it owns the two tuples, and its pointers are to objects of its own runtime.
unsafe impl Trace for Lineage<'_> {
    fn trace(&self, tracer: &Tracer) {
        // SAFETY: a lineage starts the payload of a type. No borrow of the order lasts across other code.
        unsafe {
            if tracer.is_clearing() {
                // The dictionary is cleared next, so no cache may go on pointing into it, not even one that a
                // finalizer fills as the order goes.
                let class =
                    Type::at(ptr::from_ref(self).byte_sub(size_of::<crate::object::header::Header>()));
                class.invalidate();
                drop(self.order.get().replace(Order::default()));
                return class.invalidate();
            }
            (*self.order.get()).classes.trace(tracer);
        }
        self.bases.trace(tracer);
    }
}

/// A value that is set once, so that it can be borrowed for as long as its owner lives.
#[derive(Default)]
pub(super) struct Data<'r>(OnceCell<Value<'r>>);

impl<'r> core::ops::Deref for Data<'r> {
    type Target = OnceCell<Value<'r>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

// SAFETY: it owns its value.
unsafe impl Trace for Data<'_> {
    fn trace(&self, tracer: &Tracer) {
        if let Some(value) = self.0.get() {
            value.trace(tracer);
        }
    }
}

/// The payload of a type that was made at run time.
#[derive(Native)]
#[repr(C)]
pub(in crate::object) struct HeapType<'r> {
    lineage: Lineage<'r>,
    /// Caches borrow its values, so every change is followed by `Type::invalidate` before other code runs.
    pub(super) dict: Dict<'r>,
    pub(super) name: Field<'r>,
    /// Empty if it is the name.
    pub(super) qualified_name: Field<'r>,
    pub(super) data: Data<'r>,
    pub(super) numbering: Numbering<'r>,
    /// See [`variable`](super::variable).
    #[cfg(target_pointer_width = "64")]
    pub(super) variables: Cell<u64>,
    /// The sorted names of the slots that the class adds.
    #[cfg(feature = "full")]
    pub(super) slot_names: Field<'r>,
}

impl<'r> HeapType<'r> {
    /// A type with no MRO yet, whose instances have the payload of `base`, and `fields` fields.
    ///
    /// # Safety
    /// `bases` is a tuple that holds `base`.
    pub(super) unsafe fn new(
        bases: Value<'r>,
        base: &Type<'r>,
        flags: u32,
        fields: u16,
        dict: Dict<'r>,
    ) -> Self {
        let mut flags = flags | base.record().flags & flag::INHERITED | flag::HEAP | flag::SUBCLASS;
        if QUICK && flags & flag::DICT != 0 && fields == 1 && ptr::eq(base.layout(), Plain::LAYOUT) {
            flags |= flag::INLINE;
        }
        let (layout, base) = (base.record().layout, base.object().address().cast_const());
        let record = UnsafeCell::new(Record { version: ptr::null(), layout, base, flags, fields, own: 0 });
        let descendants = Cell::new(ptr::null());
        HeapType {
            lineage: Lineage { record, descendants, order: UnsafeCell::default(), bases: Field::new(bases) },
            dict,
            name: Field::empty(),
            qualified_name: Field::empty(),
            data: Data::default(),
            numbering: Numbering::new(),
            #[cfg(target_pointer_width = "64")]
            variables: Cell::new(0),
            #[cfg(feature = "full")]
            slot_names: Field::empty(),
        }
    }

    pub(super) fn bases(&self) -> Value<'r> {
        self.lineage.bases.get_or_none()
    }

    /// Returns the old tuple.
    ///
    /// # Safety
    /// `bases` is a tuple that holds `base`.
    #[cfg(feature = "full")]
    pub(super) unsafe fn replace_bases(&self, bases: Value<'r>, base: &Type<'r>) -> Value<'r> {
        self.update(|record| record.base = base.object().address());
        self.lineage.bases.replace(Some(bases)).unwrap_or_default()
    }

    /// The MRO's tuple, or `None` while there is none.
    pub(super) fn mro(&self) -> Option<Value<'r>> {
        // SAFETY: the borrow ends at once.
        unsafe { (*self.lineage.order.get()).classes.clone() }
    }

    /// # Safety
    /// No other code runs while the result is in use.
    #[inline(always)]
    pub(super) unsafe fn peek_mro(&self) -> impl ExactSizeIterator<Item = &Type<'r>> {
        // SAFETY: by the contract, and `Order`'s invariant.
        unsafe { (*self.lineage.order.get()).classes().iter().map(|class| Type::at(class.payload())) }
    }

    /// Changes the record, in a way that keeps the shape of instances.
    #[inline]
    pub(super) fn update(&self, change: impl FnOnce(&mut Record)) {
        // SAFETY: the record is otherwise only copied, and `change` runs no other code.
        change(unsafe { &mut *self.lineage.record.get() });
    }
}

impl<'r> Type<'r> {
    /// Gives a heap type a new MRO, which `Order::new` made for it, and returns the old one.
    pub(super) fn install(&self, rt: Rt<'r>, mut order: Order<'r>) -> Order<'r> {
        let Some(heap) = self.heap() else { return order };
        let heads = order.ancestors(self).map(|ancestor| &ancestor.lineage.descendants);
        order
            .links
            .iter()
            .zip([&rt.inner().classes.head].into_iter().chain(heads))
            .for_each(|(link, head)| link.join(head));
        // SAFETY: no borrow of the order lasts across other code.
        order = unsafe { heap.lineage.order.get().replace(order) };
        order.links.iter().for_each(Link::leave);
        self.invalidate();
        self.inherit_hooks();
        order
    }

    /// Calls `visit`, which runs no other code, with each live heap type that may have this one in its MRO,
    /// newest first. For a static type that is every heap type.
    pub(super) fn each_descendant(&self, registry: Option<&Registry>, visit: &mut dyn FnMut(&Type<'r>)) {
        let head =
            self.heap().map(|heap| &heap.lineage.descendants).or(registry.map(|registry| &registry.head));
        let mut next = head.map_or(ptr::null(), Cell::get);
        // SAFETY: the list holds live links, each inside its type, and nothing changes it meanwhile.
        while let Some((link, class)) = unsafe { next.as_ref().map(|link| (link, Type::at(link.class))) } {
            if class.object().word() & TRACKED != 0 {
                visit(class);
            }
            next = link.next.get();
        }
    }

    /// Takes the version tag from this type and from its descendants.
    ///
    /// A tag is relied on only after `cache_tag` has given one to every class in the MRO, so a class
    /// without one has no descendant to tell.
    pub(in crate::object) fn invalidate(&self) {
        let mut forget = |class: &Type<'r>| {
            let Some(heap) = class.heap() else { return };
            heap.update(|record| {
                if !record.version.is_null() && record.flags >= flag::WATCHER {
                    record.flags |= flag::NOTIFY;
                }
                record.version = ptr::null();
            });
        };
        if self.version() != 0 {
            forget(self);
            self.each_descendant(None, &mut forget);
        }
    }

    /// Recomputes which hooks some class of the MRO defines.
    pub(super) fn inherit_hooks(&self) {
        let Some(heap) = self.heap() else { return };
        let own =
            |class: &Type| if class.is_heap() { u32::from(class.record().own) } else { class.record().flags };
        // SAFETY: no other code runs.
        let hooks = unsafe { heap.peek_mro() }.fold(0, |hooks, class| hooks | own(class)) & flag::HOOKS;
        heap.update(|record| record.flags = record.flags & !flag::HOOKS | hooks);
    }

    /// The version tag, or zero if the class has changed since it last had one.
    #[inline(always)]
    pub(crate) fn version(&self) -> usize {
        self.record().version.addr()
    }

    /// A number that no other class of the runtime ever has, and that this one has only until it, or a class
    /// in its MRO, changes. It is zero in a runtime that has given out two billion of them.
    pub fn version_tag(&self, rt: Rt<'r>) -> usize {
        #[cfg(target_pointer_width = "64")]
        rt.inner().classes.observed.set(true);
        self.cache_tag(rt)
    }

    /// As [`version_tag`](Self::version_tag), but it may outlast an assignment to a class variable.
    pub(crate) fn cache_tag(&self, rt: Rt<'r>) -> usize {
        let (Some(heap), last) = (self.heap(), &rt.inner().classes.version) else { return self.version() };
        // SAFETY: no other code runs.
        for class in unsafe { heap.peek_mro() }.chain([self]) {
            if let (0, Some(heap)) = (class.version(), class.heap()) {
                let Some(version) = last.get().checked_add(2) else { return 0 };
                last.set(version);
                heap.update(|record| record.version = ptr::without_provenance(version));
            }
        }
        self.version()
    }
}

#[cfg(feature = "values")]
impl<'r> Rt<'r> {
    /// A live heap type for which `test` holds. The test runs no other code.
    pub(crate) fn find_class(self, test: &dyn Fn(&Type<'r>) -> bool) -> Option<crate::Obj<'r, Type<'r>>> {
        let mut found = None;
        crate::OBJECT.get().each_descendant(Some(&self.inner().classes), &mut |class| {
            if found.is_none() && test(class) {
                found = Some(class.to_obj(self));
            }
        });
        found
    }
}
