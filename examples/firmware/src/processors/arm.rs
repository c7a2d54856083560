//! What the Cortex-M boards share: interrupt lines, sleep, reset, and recovery from a bus fault.

use core::arch::{global_asm, naked_asm};

use cortex_m::interrupt::InterruptNumber;
use cortex_m::peripheral::{NVIC, SCB};
pub use cortex_m_rt::entry;
use tintype_embedded::Hardware;

global_asm!(include_str!("copy.s"));

/// One of the chip's interrupt lines.
#[derive(Clone, Copy)]
pub(crate) struct Line(pub u16);

// SAFETY: a line's number never changes.
unsafe impl InterruptNumber for Line {
    fn number(self) -> u16 {
        self.0
    }
}

impl Line {
    pub fn enable(self, enabled: bool) {
        if enabled {
            // SAFETY: critical sections here mask all interrupts at once, never a single line.
            unsafe { NVIC::unmask(self) }
        } else {
            NVIC::mask(self)
        }
    }
}

/// A vector table of `N` lines, in which those not in `handlers` do nothing.
pub(crate) const fn vectors<const N: usize>(
    mut handlers: &[(Line, extern "C" fn())],
) -> [extern "C" fn(); N] {
    let mut table = [unexpected as extern "C" fn(); N];
    while let [(line, handler), rest @ ..] = handlers {
        table[line.0 as usize] = *handler;
        handlers = rest;
    }
    table
}

/// Masks a line that a script enabled, which would otherwise interrupt without end.
extern "C" fn unexpected() {
    if let cortex_m::peripheral::scb::VectActive::Interrupt { irqn } = SCB::vect_active() {
        Line(irqn.into()).enable(false);
    }
}

#[inline(always)]
pub(crate) fn stack_pointer() -> usize {
    cortex_m::register::msp::read() as usize
}

pub(crate) fn wait_for_interrupt() {
    cortex_m::asm::wfi();
}

pub(crate) fn restart() -> ! {
    SCB::sys_reset()
}

/// The registers that the processor stacks when it takes an exception.
#[repr(C)]
struct Frame {
    general: [u32; 6],
    next: *const u16,
}

// cortex-m-rt's `#[exception]` form of this handler may not return.
#[unsafe(naked)]
#[unsafe(export_name = "HardFault")]
#[unsafe(link_section = ".HardFault.user")]
extern "C" fn hard_fault() {
    naked_asm!("mov r0, sp", "ldr r1, ={}", "bx r1", ".ltorg", sym skip_faulting_access)
}

extern "C" fn skip_faulting_access(frame: &mut Frame) {
    if !Hardware::claim_fault() {
        crate::crash();
    }
    // SAFETY: the fault was on a data access, so the stacked address is that of an instruction.
    let wide = unsafe { frame.next.read() } >= 0xE800;
    frame.next = frame.next.wrapping_add(1 + usize::from(wide));
}
