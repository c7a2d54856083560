//! The RISC-V processor: sleep, restart, and recovery from a bus fault.

use riscv::register::mepc;
pub use riscv_rt::entry;
use tintype_embedded::Hardware;

#[inline(always)]
pub(crate) fn stack_pointer() -> usize {
    let pointer;
    // SAFETY: this only reads a register.
    unsafe { core::arch::asm!("mv {}, sp", out(reg) pointer, options(nomem, nostack)) };
    pointer
}

pub(crate) fn wait_for_interrupt() {
    riscv::asm::wfi();
}

pub(crate) fn restart() -> ! {
    // SAFETY: the start-up code masks interrupts, takes a new stack and initialises every static again.
    unsafe { core::arch::asm!("tail _start", options(noreturn)) }
}

#[unsafe(export_name = "_dispatch_exception")]
extern "C" fn skip_faulting_access(_: &riscv_rt::TrapFrame, _code: usize) {
    if !Hardware::claim_fault() {
        crate::crash();
    }
    let instruction = mepc::read();
    // SAFETY: the fault was on a data access, so `mepc` holds the address of an instruction, and the
    // code that claimed the fault expects to go on after it.
    unsafe {
        let wide = core::ptr::with_exposed_provenance::<u16>(instruction).read() & 3 == 3;
        mepc::write(instruction + if wide { 4 } else { 2 });
    }
}
