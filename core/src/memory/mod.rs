//! Blocks of memory, taken from the embedder's allocator in pages.
//!
//! A first-fit allocator is too slow to ask once per object, so small blocks are cut from pages of one
//! size each and return to a free list. A large block is a page of its own. The pages also let the cycle
//! collector list every object without a link in each.
//!
//! The first word of a block is zero exactly while the block is free. Its owner keeps that word non-zero.

use core::alloc::{GlobalAlloc, Layout};
use core::cell::Cell;
use core::ptr::{self, NonNull};

/// The alignment of every block, and the step between block sizes.
pub(crate) const GRANULE: usize = 2 * size_of::<usize>();

const WIDE: bool = cfg!(target_pointer_width = "64");
/// Free lists, indexed by size in granules.
const LISTS: usize = if WIDE { 33 } else { 9 };
/// A block of more bytes than this can be given back with any other size that is more than this.
pub(crate) const LARGEST_SMALL: usize = (LISTS - 1) * GRANULE;
/// A new page holds this fraction of the heap in use, within `PAGE_BYTES`, so a small heap wastes little.
const PAGE_SHARE: usize = if WIDE { 16 } else { 48 };
const PAGE_BYTES: (usize, usize) = if WIDE { (512, 32768) } else { (64, 1024) };

/// The head of one allocation. Its blocks follow it.
#[repr(C)]
struct Page {
    next: *mut Page,
    /// The pointer that points to this page.
    link: *mut *mut Page,
    block_size: usize,
    blocks: usize,
}

#[repr(C)]
struct FreeBlock {
    zero: usize,
    next: *mut FreeBlock,
}

/// The pages of one runtime.
///
/// Invariant: `pages` lists live allocations that this heap owns, and `free[n]` lists free blocks of `n`
/// granules within them. A heap does not move once it has a page.
pub(crate) struct Heap {
    free: [Cell<*mut FreeBlock>; LISTS],
    /// The largest size that goes through the free lists.
    small: usize,
    pages: Cell<*mut Page>,
    /// While set, no page is given back.
    walking: Cell<bool>,
    /// How much would have been in use with the last page that the allocator refused.
    ceiling: Cell<usize>,
    pub(crate) used: Cell<usize>,
    pub(crate) peak: Cell<usize>,
    pub(crate) allocator: &'static (dyn GlobalAlloc + Sync),
}

impl Heap {
    pub(crate) fn new(allocator: &'static (dyn GlobalAlloc + Sync), paged: bool, used: usize) -> Self {
        Heap {
            free: [const { Cell::new(ptr::null_mut()) }; LISTS],
            small: if paged { LARGEST_SMALL } else { 0 },
            pages: Cell::new(ptr::null_mut()),
            walking: Cell::new(false),
            ceiling: Cell::new(0),
            used: Cell::new(used),
            peak: Cell::new(used),
            allocator,
        }
    }

    #[inline(always)]
    fn list(&self, size: usize) -> Option<&Cell<*mut FreeBlock>> {
        // SAFETY: `small` is at most the size of the last list.
        (size <= self.small)
            .then(|| unsafe { self.free.get_unchecked(size.wrapping_add(GRANULE - 1) / GRANULE) })
    }

    /// Takes a block of `size` bytes, which is not zero, from its free list.
    #[inline(always)]
    pub(crate) fn reuse(&self, size: usize) -> Option<NonNull<u8>> {
        let list = self.list(size)?;
        let block = NonNull::new(list.get())?;
        // SAFETY: the list holds free blocks of live pages.
        list.set(unsafe { block.as_ref().next });
        Some(block.cast())
    }

    /// Takes a block of `size` bytes, which is not zero, from its free list or from a new page.
    pub(crate) fn take(&self, size: usize) -> Option<NonNull<u8>> {
        if let Some(block) = self.reuse(size) {
            return Some(block);
        }
        let size = size.checked_next_multiple_of(GRANULE)?;
        if size <= self.small {
            // Near the ceiling pages shrink, so that one size does not take all the room that is left.
            let used = self.used.get();
            let room = self.ceiling.get().wrapping_sub(used);
            let bytes = (used.min(room) / PAGE_SHARE).clamp(PAGE_BYTES.0, PAGE_BYTES.1);
            let page = self.add_page(size, bytes.checked_div(size)?).or_else(|| {
                self.ceiling.set(used.wrapping_add(bytes));
                self.add_page(size, 1)
            })?;
            // SAFETY: the page is live, and none of its blocks is on a list yet.
            unsafe { self.offer(page.as_ptr()) };
            return self.reuse(size);
        }
        // SAFETY: a page's first block follows its head.
        Some(unsafe { self.add_page(size, 1)?.add(1).cast() })
    }

    /// Gives a block back.
    ///
    /// # Safety
    /// `block` was taken from this heap with the same size, rounded up to granules, and is not used again.
    #[inline(always)]
    pub(crate) unsafe fn give(&self, block: NonNull<u8>, size: usize) {
        let block = block.cast::<FreeBlock>().as_ptr();
        // SAFETY: a block has room for a `FreeBlock`, and one that has no list is alone in its page.
        unsafe {
            (*block).zero = 0;
            match self.list(size) {
                Some(list) => (*block).next = list.replace(block),
                None => self.remove_page(block.cast::<Page>().sub(1)),
            }
        }
    }

    /// The size that a block can grow to where it is, and then be given back with.
    ///
    /// # Safety
    /// `block` is taken, and could be given back with `size`.
    #[cfg(target_pointer_width = "64")]
    #[inline]
    pub(crate) unsafe fn room(&self, block: NonNull<u8>, size: usize) -> usize {
        match self.list(size) {
            Some(_) => size.next_multiple_of(GRANULE),
            // SAFETY: a block that has no list is alone in its page.
            None => unsafe { block.cast::<Page>().sub(1).as_ref().block_size },
        }
    }

    /// Calls `visit` with each block. It may take and give blocks; those of new pages are not visited.
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub(crate) fn walk(&self, visit: &mut dyn FnMut(NonNull<usize>)) {
        let was_walking = self.walking.replace(true);
        let mut page = self.pages.get();
        while !page.is_null() {
            // SAFETY: no page is freed while `walking` is set, and `trim` does nothing then.
            unsafe {
                blocks(page).for_each(|block| visit(NonNull::new_unchecked(block.cast())));
                page = (*page).next;
            }
        }
        self.walking.set(was_walking);
    }

    /// Returns every empty page to the allocator.
    pub(crate) fn trim(&self) {
        if self.walking.get() {
            return;
        }
        self.free.iter().for_each(|list| list.set(ptr::null_mut()));
        let mut next = self.pages.get();
        while !next.is_null() {
            let page = next;
            // SAFETY: the page is live, and the lists were emptied, so none of its blocks is on one.
            unsafe {
                next = (*page).next;
                if blocks(page).all(|block| (*block).zero == 0) {
                    self.remove_page(page);
                } else {
                    self.offer(page);
                }
            }
        }
    }

    /// Puts a page's free blocks on their list.
    ///
    /// # Safety
    /// The page is live, and none of its blocks is on a list.
    unsafe fn offer(&self, page: *mut Page) {
        // SAFETY: by the contract; the first word of every block is initialised.
        unsafe {
            let Some(list) = self.list((*page).block_size) else { return };
            for block in blocks(page).rev().filter(|&block| (*block).zero == 0) {
                (*block).next = list.replace(block);
            }
        }
    }

    fn add_page(&self, block_size: usize, count: usize) -> Option<NonNull<Page>> {
        let bytes = block_size.checked_mul(count)?.checked_add(size_of::<Page>())?;
        let layout = Layout::from_size_align(bytes, GRANULE).ok()?;
        // SAFETY: the layout is not empty. The page is initialised before it joins the list.
        unsafe {
            let page = NonNull::new(self.allocator.alloc(layout))?.cast::<Page>();
            let (head, next) = (page.as_ptr(), self.pages.replace(page.as_ptr()));
            head.write(Page { next, link: self.pages.as_ptr(), block_size, blocks: count });
            if !next.is_null() {
                (*next).link = &raw mut (*head).next;
            }
            blocks(head).for_each(|block| (*block).zero = 0);
            self.used.set(self.used.get() + bytes);
            self.peak.set(self.peak.get().max(self.used.get()));
            Some(page)
        }
    }

    /// Frees a page, or leaves it for `trim` during a walk.
    ///
    /// # Safety
    /// The page is live, and all its blocks are free and on no list.
    #[inline(never)]
    unsafe fn remove_page(&self, page: *mut Page) {
        if self.walking.get() {
            return;
        }
        // SAFETY: by the contract and the list's invariant; the layout is the one that `add_page` used.
        unsafe {
            let Page { next, link, block_size, blocks } = page.read();
            *link = next;
            if !next.is_null() {
                (*next).link = link;
            }
            let bytes = block_size * blocks + size_of::<Page>();
            self.used.set(self.used.get() - bytes);
            self.allocator.dealloc(page.cast(), Layout::from_size_align_unchecked(bytes, GRANULE));
        }
    }
}

/// The blocks of a page.
///
/// # Safety
/// The page is live.
unsafe fn blocks(page: *mut Page) -> impl DoubleEndedIterator<Item = *mut FreeBlock> {
    // SAFETY: by the contract.
    let (size, count) = unsafe { ((*page).block_size, (*page).blocks) };
    (0..count).map(move |index| page.wrapping_add(1).wrapping_byte_add(index * size).cast())
}
