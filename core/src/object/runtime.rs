//! The runtime: its state, its lifetime, and the context through which it is used.

use super::anchor::Anchor;
use super::class::{LookupCache, Registry};
use super::field::Field;
use super::native::Native;
use super::raise::Result;
use super::trace::Tracer;
use super::value::Value;
use super::vec::CellVec;
use crate::memory::Heap;
use core::alloc::GlobalAlloc;
use core::cell::Cell;
use core::marker::PhantomData;
use core::ptr::{self, NonNull};

/// Makes a type invariant in `'r`, and neither `Send` nor `Sync`.
pub(crate) type Brand<'r> = PhantomData<*mut &'r ()>;

/// How a [`Runtime`] uses memory.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The bytes of native stack, counted from [`Runtime::enter`], past which calls raise `RecursionError`.
    /// Leave 1 KiB more on a microcontroller. The default is 4 KiB on bare metal and 1 MiB elsewhere.
    pub stack: usize,
    /// Whether small objects share pages, as they do by default. Without pages the allocator sees each
    /// object, which is what sanitizers and fault injection need.
    pub pages: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options { stack: if cfg!(target_os = "none") { 4096 } else { 1 << 20 }, pages: true }
    }
}

/// There was no room for a [`Runtime`]: the heap is full, or with `single-runtime` one exists already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfMemory;

impl core::fmt::Display for OutOfMemory {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("the heap is too small for a runtime")
    }
}

impl core::error::Error for OutOfMemory {}

/// What a runtime holds of its allocator's memory, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeapUse {
    /// Now, including the free blocks of its pages.
    pub current: usize,
    /// The most since the runtime was made.
    pub peak: usize,
}

#[repr(C)]
pub(super) struct State<'r> {
    pub stack_limit: Cell<usize>,
    pub lookups: LookupCache<'r>,
    pub releases: super::release::Releases,
    /// The exception being raised: an instance, or a built-in class that is yet to be instantiated.
    pub pending: Field<'r>,
    pub heap: Heap,
    pub collector: super::collector::Collector,
    pub handled: Field<'r>,
    depth: Cell<usize>,
    pub host: super::host::HostLink,
    pub classes: Registry,
    singletons: CellVec<'r, Value<'r>>,
    #[cfg(feature = "full")]
    pub side_table: super::side_table::SideTable<'r>,
    #[cfg(target_pointer_width = "64")]
    recent_singletons: [RecentSingleton; 32],
    /// The singleton that every access by name needs, once it has been made.
    #[cfg(target_pointer_width = "64")]
    sites: Cell<Option<&'r crate::by_name::Sites<'r>>>,
    pub stack: usize,
}

/// The layout and the payload of a singleton, or null.
#[cfg(target_pointer_width = "64")]
type RecentSingleton = Cell<(*const super::header::Layout, *const ())>;

/// One Python world: a heap of objects, with the classes and exceptions among them.
///
/// All its memory comes from the allocator that it is given, and goes back when it is dropped. Any number
/// of runtimes can exist. One can move to another thread, but only a lock lets threads share it.
///
/// ```
/// use tintype_core::{Options, Runtime};
///
/// let mut runtime = Runtime::new(&std::alloc::System, Options::default())?;
/// let length = runtime.run(|rt| rt.len(&rt.new_str("four")?))?;
/// assert_eq!(length, 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// An object cannot outlive its runtime:
///
/// ```compile_fail
/// # use tintype_core::{Options, Runtime};
/// let mut runtime = Runtime::new(&std::alloc::System, Options::default()).unwrap();
/// let text = runtime.enter(|rt| rt.new_str("escapes").unwrap());
/// ```
///
/// Nor can it enter another:
///
/// ```compile_fail,E0521
/// # use tintype_core::{Options, Runtime};
/// let mut one = Runtime::new(&std::alloc::System, Options::default()).unwrap();
/// let mut other = Runtime::new(&std::alloc::System, Options::default()).unwrap();
/// one.enter(|a| other.enter(|b| drop(b.len(&a.new_str("foreign").unwrap()))));
/// ```
///
/// Nor another thread:
///
/// ```compile_fail,E0277
/// # use tintype_core::{Options, Runtime};
/// let mut runtime = Runtime::new(&std::alloc::System, Options::default()).unwrap();
/// runtime.enter(|rt| {
///     let text = rt.new_str("shared").unwrap();
///     std::thread::scope(|scope| drop(scope.spawn(move || drop(text))));
/// });
/// ```
pub struct Runtime<'a> {
    anchor: Anchor,
    allocator: PhantomData<&'a (dyn GlobalAlloc + Sync)>,
}

// SAFETY: no handle exists outside `enter`, the allocator is `Sync`, and `Trace` promises that a payload
// is `Send` apart from its handles.
unsafe impl Send for Runtime<'_> {}

impl<'a> Runtime<'a> {
    /// Makes a runtime whose memory comes from `allocator`.
    pub fn new(allocator: &'a (dyn GlobalAlloc + Sync), options: Options) -> Result<Self, OutOfMemory> {
        // SAFETY: the runtime borrows the allocator for `'a` and is the only way to its state. The
        // state is written before it is used.
        unsafe {
            let allocator: &'static (dyn GlobalAlloc + Sync) = core::mem::transmute(allocator);
            let anchor = Anchor::claim(allocator).ok_or(OutOfMemory)?;
            anchor.state().write(State {
                stack_limit: Cell::new(0),
                lookups: LookupCache::new(),
                releases: super::release::Releases::new(options.stack),
                pending: Field::empty(),
                heap: Heap::new(allocator, options.pages, size_of::<State>()),
                collector: super::collector::Collector::new(),
                handled: Field::empty(),
                depth: Cell::new(0),
                host: super::host::HostLink::new(),
                classes: Registry::new(),
                singletons: CellVec::new(),
                #[cfg(feature = "full")]
                side_table: Default::default(),
                #[cfg(target_pointer_width = "64")]
                recent_singletons: Default::default(),
                #[cfg(target_pointer_width = "64")]
                sites: Cell::new(None),
                stack: options.stack,
            });
            Ok(Runtime { anchor, allocator: PhantomData })
        }
    }

    /// Connects the runtime to its embedder for the rest of its life. See also [`Rt::with_host`].
    pub fn set_host(&mut self, host: &'a (dyn super::host::Host + Sync)) {
        // SAFETY: the runtime borrows the host for `'a`, and it may be used from any thread.
        unsafe { self.anchor.state().as_ref().host.connect(host) };
    }

    /// Drops the runtime with `host` connected, so that the last finalizers can print and be interrupted.
    pub fn close(self, host: &dyn super::host::Host) {
        // SAFETY: the runtime ends here, on this thread, while `host` is still borrowed.
        unsafe { self.anchor.state().as_ref().host.connect(host) };
    }

    /// Calls `body` with the context. Objects that must last until the next call go in [`Rt::state`].
    #[inline]
    pub fn enter<R>(&mut self, body: impl for<'r> FnOnce(Rt<'r>) -> R) -> R {
        let rt = Rt(self.anchor, PhantomData);
        rt.inner().stack_limit.set(stack_pointer().saturating_sub(rt.inner().stack));
        body(rt)
    }

    /// As [`enter`](Self::enter), with an exception that `body` lets out turned into a Rust error.
    pub fn run<R>(
        &mut self,
        body: impl for<'r> FnOnce(Rt<'r>) -> Result<R>,
    ) -> Result<R, super::raise::Error> {
        self.enter(|rt| body(rt).map_err(|_| rt.take_error()))
    }
}

impl Drop for Runtime<'_> {
    fn drop(&mut self) {
        self.enter(|rt| {
            let state = rt.inner();
            // Finalizers run while the singletons still exist, since they may need one to print.
            let mut index = 0;
            while let Some(singleton) = state.singletons.get(index) {
                Tracer::clear(&singleton);
                index += 1;
            }
            state.pending.clear();
            state.handled.clear();
            rt.collect();
            state.releases.stop_finalizers();
            #[cfg(target_pointer_width = "64")]
            {
                state.recent_singletons.iter().for_each(|recent| _ = recent.take());
                state.sites.take();
            }
            drop(state.singletons.take());
            state.pending.clear();
            state.handled.clear();
            while rt.collect() != 0 && state.collector.freed_some() {}
            state.heap.trim();
        });
        // SAFETY: no handle is left, and the state came from this allocator with this layout. Its members
        // have been emptied, so they need no drop.
        unsafe {
            let allocator = self.anchor.state().as_ref().heap.allocator;
            self.anchor.give_back(allocator);
        }
    }
}

/// The context of a [`Runtime`]: one word, passed by value to whatever makes or uses objects.
#[derive(Clone, Copy)]
pub struct Rt<'r>(Anchor, Brand<'r>);

impl<'r> Rt<'r> {
    /// # Safety
    /// `address` is what [`Rt::address`] gave for this runtime.
    #[inline(always)]
    pub(super) unsafe fn at(address: usize) -> Self {
        // SAFETY: by the contract.
        Rt(unsafe { Anchor::at(address) }, PhantomData)
    }

    #[inline(always)]
    pub(super) fn address(self) -> usize {
        self.0.address()
    }

    #[inline(always)]
    pub(super) fn inner(self) -> &'r State<'r> {
        // SAFETY: the runtime is borrowed for as long as any context exists.
        unsafe { self.0.state().as_ref() }
    }

    /// A block of `size` bytes whose first word the caller makes non-zero at once. `None` has raised
    /// `MemoryError`. This may run the collector, and so any finalizer.
    #[inline(always)]
    pub(super) fn allocate(self, size: usize) -> Option<NonNull<u8>> {
        match self.inner().heap.reuse(size) {
            None => self.allocate_slowly(size),
            block => block,
        }
    }

    /// The runtime's one `T`, made on first use and kept until the runtime is dropped. This is where an
    /// embedder keeps objects between calls of [`Runtime::enter`].
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline)]
    pub fn state<T: Native<'r> + Default>(self) -> Result<&'r T> {
        match self.existing_state() {
            Some(state) => Ok(state),
            None => self.init_state(T::default()),
        }
    }

    /// The runtime's one `T`, if it has been made.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline)]
    pub fn existing_state<T: Native<'r>>(self) -> Option<&'r T> {
        #[cfg(target_pointer_width = "64")]
        if let Some(state) = self.recent_state() {
            return Some(state);
        }
        self.search_state()
    }

    /// Makes `state` the runtime's one `T`, unless there is one, and returns that one.
    #[inline(never)]
    pub fn init_state<T: Native<'r>>(self, state: T) -> Result<&'r T> {
        let object = self.add_singleton(self.new_opaque(state).map(Value::from), T::LAYOUT)?;
        // SAFETY: as in `search_state`.
        Ok(unsafe { object.payload() })
    }

    /// Gives the first singleton with this layout.
    #[inline(never)]
    fn add_singleton(
        self,
        made: Result<Value<'r>>,
        layout: *const super::header::Layout,
    ) -> Result<super::header::Object<'r>> {
        self.inner().singletons.push(self, made?)?;
        self.singleton(layout).ok_or_else(|| self.out_of_memory())
    }

    #[cfg(target_pointer_width = "64")]
    #[inline(always)]
    pub(crate) fn sites(self) -> &'r Cell<Option<&'r crate::by_name::Sites<'r>>> {
        &self.inner().sites
    }

    /// What [`existing_state`](Self::existing_state) gives, if that takes no search.
    #[cfg(target_pointer_width = "64")]
    #[inline(always)]
    fn recent_state<T: Native<'r>>(self) -> Option<&'r T> {
        let (layout, payload) = self.recent_singleton(T::LAYOUT).get();
        // SAFETY: the layout is `T`'s, so the payload is a singleton's, which lives until the runtime is dropped.
        (layout == T::LAYOUT).then(|| unsafe { NonNull::new_unchecked(payload.cast_mut()).cast().as_ref() })
    }

    #[cfg(target_pointer_width = "64")]
    #[inline(always)]
    fn recent_singleton(self, layout: *const super::header::Layout) -> &'r RecentSingleton {
        let recent = &self.inner().recent_singletons;
        &recent[layout.addr() / size_of::<super::header::Layout>() % recent.len()]
    }

    #[cfg_attr(target_pointer_width = "64", cold, inline(never))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(always))]
    fn search_state<T: Native<'r>>(self) -> Option<&'r T> {
        // SAFETY: the layout is `T`'s, and a singleton lives until the runtime is dropped.
        let state = self.singleton(T::LAYOUT).map(|object| unsafe { object.payload::<T>() });
        #[cfg(target_pointer_width = "64")]
        if let Some(state) = state {
            self.recent_singleton(T::LAYOUT).set((T::LAYOUT, ptr::from_ref(state).cast()));
        }
        state
    }

    fn singleton(self, layout: *const super::header::Layout) -> Option<super::header::Object<'r>> {
        // SAFETY: the search neither allocates nor drops.
        let singletons = unsafe { self.inner().singletons.peek() };
        singletons.iter().filter_map(Value::object).find(|object| ptr::eq(object.class().layout(), layout))
    }

    /// Raises `RecursionError` if the native stack is used up. Every call of a native method checks this;
    /// other code that recurses must too.
    #[inline(always)]
    pub fn check_stack(self) -> Result<()> {
        if self.stack_is_spent() { Err(self.too_deep()) } else { Ok(()) }
    }

    /// The bytes of native stack that are left before [`check_stack`](Self::check_stack) raises.
    #[inline(always)]
    pub fn stack_left(self) -> isize {
        stack_pointer().wrapping_sub(self.inner().stack_limit.get()) as isize
    }

    /// How many script functions are running, which a VM keeps up to date.
    #[inline(always)]
    pub fn depth(self) -> &'r Cell<usize> {
        &self.inner().depth
    }

    #[inline(always)]
    pub(super) fn stack_is_spent(self) -> bool {
        stack_pointer() < self.inner().stack_limit.get()
    }

    /// Runs `body` with the limit of the native stack counted from here, and no further than `bytes`. It
    /// serves a callback that has the runtime on another thread than the one that entered it.
    pub fn on_this_stack<R>(self, bytes: usize, body: impl FnOnce() -> R) -> R {
        struct Restore<'a>(&'a Cell<usize>, usize);
        impl Drop for Restore<'_> {
            fn drop(&mut self) {
                self.0.set(self.1);
            }
        }
        let State { stack_limit, stack, .. } = self.inner();
        let _restore =
            Restore(stack_limit, stack_limit.replace(stack_pointer().saturating_sub(bytes.min(*stack))));
        body()
    }

    /// Raises `RecursionError`.
    #[cold]
    pub fn too_deep(self) -> super::raise::Raised {
        crate::raise!(self, RecursionError, "maximum recursion depth exceeded")
    }

    /// How much of the allocator's memory the runtime holds.
    pub fn heap_use(self) -> HeapUse {
        HeapUse { current: self.inner().heap.used.get(), peak: self.inner().heap.peak.get() }
    }
}

/// An address in the current frame. Stacks grow downwards on every target that Rust supports.
#[inline(always)]
fn stack_pointer() -> usize {
    let pointer: usize;
    // SAFETY: each instruction only copies the stack pointer. Reading the register, and not a local's
    // address, stays right under a sanitizer that moves locals off the stack.
    unsafe {
        core::cfg_select! {
            target_arch = "x86_64" => core::arch::asm!("mov {}, rsp", out(reg) pointer, options(nomem, nostack, preserves_flags)),
            any(target_arch = "arm", target_arch = "aarch64") => core::arch::asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack, preserves_flags)),
            any(target_arch = "riscv32", target_arch = "riscv64") => core::arch::asm!("mv {}, sp", out(reg) pointer, options(nomem, nostack, preserves_flags)),
            _ => {
                let local = 0u8;
                pointer = ptr::read_volatile(&&raw const local).addr();
            }
        }
    }
    pointer
}
