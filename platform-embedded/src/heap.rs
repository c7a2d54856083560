//! A fixed heap: `linked_list_allocator` behind a lock, with its use and peak on show.

use core::alloc::{GlobalAlloc, Layout};
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ptr::{self, NonNull};

use crate::Shared;

/// Less memory than this may not hold the allocator's first record, and gives an empty heap.
const SMALLEST: usize = 4 * size_of::<usize>();

/// An allocator over a fixed piece of memory, for a runtime or as the `#[global_allocator]`.
///
/// Each call masks interrupts for one first-fit search, so handlers may allocate too.
///
/// ```
/// use core::alloc::{GlobalAlloc, Layout};
/// use core::mem::MaybeUninit;
/// use tintype_embedded::Heap;
///
/// let mut memory = [MaybeUninit::uninit(); 1024];
/// let heap = Heap::new(&mut memory);
/// let layout = Layout::new::<[u64; 8]>();
/// unsafe { heap.dealloc(heap.alloc(layout), layout) };
/// assert_eq!((heap.usage().used, heap.usage().peak), (0, 64));
/// ```
pub struct Heap<'m> {
    state: Shared<State>,
    /// Invariant, so that `init` cannot be given memory that lives for less than `'m`.
    memory: PhantomData<fn(&'m ()) -> &'m ()>,
}

struct State {
    holes: linked_list_allocator::Heap,
    peak: usize,
}

/// A heap's figures, in bytes, with the allocator's rounding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// What is allocated now.
    pub used: usize,
    /// The most that has been allocated at one time.
    pub peak: usize,
    /// The whole heap.
    pub size: usize,
}

impl<'m> Heap<'m> {
    /// A heap in `memory`.
    pub fn new(memory: &'m mut [MaybeUninit<u8>]) -> Self {
        let heap = Self::empty();
        heap.init(memory);
        heap
    }

    /// A heap for a `static`, in which every allocation fails until [`init`](Self::init).
    pub const fn empty() -> Self {
        let state = State { holes: linked_list_allocator::Heap::empty(), peak: 0 };
        Self { state: Shared::new(state), memory: PhantomData }
    }

    /// Gives an empty heap its memory. Returns false, and changes nothing, if the heap has some already
    /// or if `memory` is too small to use.
    pub fn init(&self, memory: &'m mut [MaybeUninit<u8>]) -> bool {
        let accepted = self.state.with_interrupts_masked(|state| {
            let accept = state.holes.size() == 0 && memory.len() >= SMALLEST;
            if accept {
                // SAFETY: the heap was empty, and `memory` is borrowed exclusively for `'m`, beyond which
                // no method of the heap can be called.
                unsafe { state.holes.init(memory.as_mut_ptr().cast(), memory.len()) };
            }
            accept
        });
        accepted == Ok(true)
    }

    /// The heap's use, peak and size.
    pub fn usage(&self) -> Usage {
        let read = |state: &mut State| Usage {
            used: state.holes.used(),
            peak: state.peak,
            size: state.holes.size(),
        };
        self.state.with_interrupts_masked(read).unwrap_or_default()
    }
}

// SAFETY: the blocks come from `linked_list_allocator`, which hands out each byte of the memory once and
// respects the layout, and the lock gives one caller at a time access to it.
unsafe impl GlobalAlloc for Heap<'_> {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let block = self.state.with_interrupts_masked(|state| {
            let block = state.holes.allocate_first_fit(layout).map_or(ptr::null_mut(), NonNull::as_ptr);
            state.peak = state.peak.max(state.holes.used());
            block
        });
        block.unwrap_or(ptr::null_mut())
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // Only a non-maskable handler can find the heap busy, and its block then stays allocated.
        let _ = self.state.with_interrupts_masked(|state| {
            // SAFETY: the caller got `block`, which is therefore not null, from `alloc` with this layout.
            unsafe { state.holes.deallocate(NonNull::new_unchecked(block), layout) }
        });
    }
}
