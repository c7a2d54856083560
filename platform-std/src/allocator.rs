//! The allocator for a runtime on a host.

use std::alloc::{GlobalAlloc, Layout, System};

const HUGE_PAGE: usize = 2 << 20;

/// The system's allocator, but on Linux it asks for large blocks to be in huge pages. A heap of many megabytes then
/// takes far fewer page faults.
///
/// ```
/// use tintype_core::{Options, Runtime};
///
/// let mut runtime = Runtime::new(&tintype_std::HostAllocator, Options::default())?;
/// assert_eq!(runtime.run(|rt| rt.len(&rt.new_bytes(&vec![7; 5 << 20])?))?, 5 << 20);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct HostAllocator;

/// The whole huge pages that a block takes, if it nearly fills one.
fn in_huge_pages(layout: Layout) -> Option<Layout> {
    let is_large = cfg!(target_os = "linux") && layout.size() >= HUGE_PAGE - HUGE_PAGE / 16;
    layout.align_to(HUGE_PAGE).ok().filter(|_| is_large).map(|layout| layout.pad_to_align())
}

// SAFETY: every block is the system's, and goes back with the layout that it was asked for with.
unsafe impl GlobalAlloc for HostAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let huge = in_huge_pages(layout);
        // SAFETY: the layout is no smaller than the caller's.
        let block = unsafe { System.alloc(huge.unwrap_or(layout)) };
        #[cfg(target_os = "linux")]
        if let Some(huge) = huge.filter(|_| !block.is_null()) {
            // SAFETY: the range is the block's, and the advice changes none of its bytes. To refuse it does no harm.
            unsafe { libc::madvise(block.cast(), huge.size(), libc::MADV_HUGEPAGE) };
        }
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, in_huge_pages(layout).unwrap_or(layout)) }
    }
}
