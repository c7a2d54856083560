//! The heap and the stack, where the board's linker script puts them.

use core::mem::MaybeUninit;
use core::ops::Range;
use core::slice;

use tintype_core::Options;
use tintype_embedded::Heap;

/// All the RAM that the stack and the statics leave.
pub static HEAP: Heap = Heap::empty();

/// The stack that a runtime may not use: for `main`, for the frames between two checks of the stack, and
/// for an interrupt handler.
const STACK_MARGIN: usize = 2816;

/// What an unused word of the stack holds.
const PAINT: u32 = 0xCCCC_CCCC;

unsafe extern "C" {
    static mut __sheap: MaybeUninit<u8>;
    static mut __eheap: MaybeUninit<u8>;
    static mut _stack_end: u32;
    static mut _stack_start: u32;
}

/// Gives the heap its memory, and paints the unused part of the stack.
///
/// # Safety
///
/// Call it once, before any interrupt is enabled.
pub(crate) unsafe fn init() {
    let (start, end) = (&raw mut __sheap, &raw mut __eheap);
    // SAFETY: the linker leaves this range to the heap, and this runs once.
    HEAP.init(unsafe { slice::from_raw_parts_mut(start, end.addr() - start.addr()) });

    let mut word = &raw mut _stack_end;
    while word.addr() < crate::processor::stack_pointer() {
        // SAFETY: the word is in the stack and below the stack pointer, and no handler can run.
        unsafe { word.write_volatile(PAINT) };
        word = word.wrapping_add(1);
    }
}

/// The addresses of the stack, which grows downwards.
pub fn stack() -> Range<usize> {
    (&raw const _stack_end).addr()..(&raw const _stack_start).addr()
}

/// The most bytes of stack that have been in use since reset.
pub fn stack_peak() -> usize {
    let mut word = &raw const _stack_end;
    // SAFETY: the scan starts at the bottom of the stack, and ends at the first word that was ever used.
    while unsafe { word.read_volatile() } == PAINT {
        word = word.wrapping_add(1);
    }
    stack().end - word.addr()
}

/// The options that keep a runtime inside the stack.
pub fn runtime_options() -> Options {
    Options { stack: stack().len() - STACK_MARGIN, ..Options::default() }
}
