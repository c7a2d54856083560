//! The cycle collector. It allocates nothing, does not recurse, and takes time linear in the heap.
//!
//! It subtracts from each count the references that tracked objects hold, so what keeps a count is held
//! from outside. All that can be reached from there lives; the counts are then restored. Garbage is only
//! ever cleared, and freed by the counts alone.

use super::header::{ANNOTATED, FINALIZED, GARBAGE, ONE, Object, PINNED, REACHED, TRACKED};
use super::runtime::Rt;
use super::trace::{Pass, Tracer};
use super::value::Value;
use core::cell::Cell;
use core::ptr::{self, NonNull};

/// The least growth of the heap between two automatic collections.
const GROWTH: usize = if cfg!(target_pointer_width = "64") { 512 << 10 } else { 16 << 10 };
/// The flags that an object keeps while its word links it into the work list.
const KEPT: usize = FINALIZED | ANNOTATED;

pub(super) struct Collector {
    /// The heap size past which an allocation collects first.
    threshold: Cell<usize>,
    automatic: Cell<bool>,
    running: Cell<bool>,
    freed_some: Cell<bool>,
}

impl Collector {
    pub fn new() -> Self {
        let (threshold, automatic) = (Cell::new(GROWTH), Cell::new(true));
        Collector { threshold, automatic, running: Cell::new(false), freed_some: Cell::new(false) }
    }

    /// Whether the last collection gave memory back.
    pub fn freed_some(&self) -> bool {
        self.freed_some.get()
    }
}

impl Tracer {
    /// Takes note of one reference to a heap object.
    #[cfg_attr(target_pointer_width = "64", inline)]
    pub(super) fn visit(&self, object: Object<'_>) {
        let word = object.word();
        if word & TRACKED == 0 {
            return;
        }
        let word = match self.pass {
            Pass::Subtract => word.wrapping_sub(ONE),
            Pass::Restore => word.wrapping_add(ONE),
            // With no count left, the word is free to hold a link.
            Pass::Mark if word & !(KEPT | GARBAGE) == TRACKED => {
                self.work.replace(object.address()).expose_provenance() | word & KEPT
            }
            Pass::Mark | Pass::Clear => return,
        };
        // SAFETY: the object is on the heap, and `find_garbage` puts its word right before other code runs.
        unsafe { object.set_word(word) }
    }
}

impl<'r> Rt<'r> {
    /// Frees unreachable cycles, returns empty pages to the allocator, and says how many objects were
    /// unreachable. This happens by itself as the heap grows, and before `MemoryError` is raised.
    pub fn collect(self) -> usize {
        let count = self.collect_cycles();
        self.inner().lookups.flush(self);
        #[cfg(feature = "full")]
        self.inner().side_table.shrink();
        self.inner().heap.trim();
        count
    }

    /// Turns collection on heap growth on or off, and returns the old setting.
    pub fn set_automatic_collection(self, on: bool) -> bool {
        self.inner().collector.automatic.replace(on)
    }

    #[cold]
    #[inline(never)]
    pub(super) fn allocate_slowly(self, size: usize) -> Option<NonNull<u8>> {
        let state = self.inner();
        if state.heap.used.get() > state.collector.threshold.get() && state.collector.automatic.get() {
            self.collect_cycles();
        }
        let block = state.heap.take(size).or_else(|| {
            self.collect();
            state.heap.take(size)
        });
        if block.is_none() {
            let _ = self.out_of_memory();
        }
        block
    }

    fn collect_cycles(self) -> usize {
        let state = self.inner();
        if state.collector.running.replace(true) {
            return 0;
        }
        let before = state.heap.used.get();
        let mut count = self.find_garbage(GARBAGE);
        if count != 0 {
            #[cfg(feature = "full")]
            let mut ran_code = state.side_table.forget_garbage(self);
            #[cfg(not(feature = "full"))]
            let mut ran_code = false;
            self.each_garbage(&mut |value| ran_code |= self.finalize(value));
            if ran_code {
                count = self.find_garbage(0);
            }
            self.each_garbage(&mut Tracer::clear);
        }
        state.heap.trim();
        let used = state.heap.used.get();
        state.collector.freed_some.set(used < before);
        // On a host, a heap that is growing and has no garbage is left alone for longer.
        let growth =
            if cfg!(target_pointer_width = "64") && count == 0 { used.saturating_mul(3) } else { used };
        state.collector.threshold.set(used.saturating_add(growth.max(GROWTH)));
        state.collector.running.set(false);
        count
    }

    /// Takes `GARBAGE` from each reachable object and gives `mark` to the others. Counts the garbage.
    fn find_garbage(self, mark: usize) -> usize {
        let mut count = 0;
        for pass in [Pass::Subtract, Pass::Mark, Pass::Restore] {
            let tracer = Tracer::new(pass);
            // SAFETY: the objects are complete, and none is freed, since tracing runs no other code.
            self.each_with(TRACKED, &mut |mut object| unsafe {
                let word = object.word();
                match pass {
                    Pass::Mark if word & REACHED != 0 || word & (!(ONE - 1) | PINNED) == 0 => return,
                    Pass::Mark => object.set_word(word | REACHED),
                    Pass::Restore if word & REACHED != 0 => object.set_word(word & !(REACHED | GARBAGE)),
                    Pass::Restore => {
                        object.set_word(word | mark);
                        count += usize::from((word | mark) & GARBAGE != 0);
                    }
                    _ => {}
                }
                loop {
                    tracer.trace_object(object);
                    #[cfg(feature = "full")]
                    if object.word() & ANNOTATED != 0 {
                        self.inner().side_table.trace_former_classes(self, object, &tracer);
                    }
                    if tracer.work.get().is_null() {
                        break;
                    }
                    object = Object::at(tracer.work.get());
                    tracer.work.set(ptr::with_exposed_provenance_mut(object.word() & !KEPT));
                    object.set_word(object.word() & KEPT | TRACKED | REACHED);
                }
            });
        }
        count
    }

    /// Calls `visit` with each object that the collector has found unreachable and that still exists.
    pub(super) fn each_garbage(self, visit: &mut dyn FnMut(&Value<'r>)) {
        self.each_with(TRACKED | GARBAGE, &mut |object| visit(&Value::of(self, object)));
    }

    #[cfg_attr(target_pointer_width = "64", inline(always))]
    fn each_with(self, flags: usize, visit: &mut impl FnMut(Object<'r>)) {
        // SAFETY: every block starts with a word, and only in a live object is `TRACKED` set there.
        self.inner().heap.walk(&mut |block| unsafe {
            if block.read() & flags == flags {
                visit(Object::at(block.as_ptr()));
            }
        });
    }
}
