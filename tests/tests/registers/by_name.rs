//! What access by name costs in heap, and how it behaves when there is none.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use tintype_core::registers::{self, Bus, Error, Width};
use tintype_core::{Exc, Result, Rt};
use tintype_script::Interpreter;
use tintype_test_support::{Ledger, check, fail_each_allocation};

use crate::{UART, Uart, chip};

fn interpreter(rt: Rt<'_>) -> Result<Interpreter<'_>> {
    // A runtime that is used again has its chip already.
    chip().attach(rt).or_else(|raised| if rt.catch(Exc::RuntimeError) { Ok(()) } else { Err(raised) })?;
    let interpreter = Interpreter::new(rt)?;
    interpreter.add_module("chip", registers::chip())?;
    interpreter.add_module("mmio", registers::MMIO.instantiate(rt)?)?;
    Ok(interpreter)
}

#[test]
fn a_nested_path_allocates_nothing_once_warm() {
    let source = "
from chip import UART
def turns(count):
    for _ in range(count):
        UART.CH[1].ADDRESS.ALL = 0x80000001
        UART.CTRL.DIV = UART.CH[1].ADDRESS.ALL >> 24
        UART.CTRL.PARITY = 'Odd'
";
    let ledger = Ledger::default();
    let outcome = ledger.runtime().run(|rt| {
        let interpreter = interpreter(rt)?;
        interpreter.run(source, "warm.py")?;
        let turns: tintype_core::Value = interpreter.global("turns")?;
        let cost = |count: usize| {
            let before = ledger.requests();
            turns.call(rt, (count,))?;
            (0..count).try_for_each(|_| {
                registers::write(rt, "UART.CTRL.EN", registers::read(rt, "UART.STATUS.IE")?)
            })?;
            Ok(ledger.requests() - before)
        };
        Ok([cost(2)?, cost(1)?, cost(100)?])
    });
    let [_, once, often] = outcome.unwrap();
    assert_eq!(often, once);
}

#[test]
fn any_allocation_may_fail() {
    let source = "
import mmio
from chip import UART
from ctypes import Structure, c_uint32
class Status(Structure):
    _fields_ = [('ie', c_uint32, 1), ('done', c_uint32, 4)]
mmio.declare(Status, done='one_to_clear')
mmio.modify(mmio.at(Status, 0x40001004), ie=1)
UART.CTRL |= 1
UART.type = 2**64 - 1
assert repr(mmio.read(UART.CTRL)) and dir(UART)
";
    assert!(fail_each_allocation(|rt| interpreter(rt)?.run(source, "full.py")) > 50);
}

#[test]
fn nothing_can_come_between_the_read_and_the_write() {
    /// Counts the accesses made inside its one uninterrupted section.
    struct Guarded(AtomicBool, AtomicUsize);

    impl Bus for Guarded {
        fn read(&self, _: usize, _: Width) -> Result<u64, Error> {
            Ok(self.1.fetch_add(self.0.load(Relaxed).into(), Relaxed) as u64)
        }

        fn write(&self, address: usize, width: Width, _: u64) -> Result<(), Error> {
            self.read(address, width).map(drop)
        }

        fn uninterrupted(&self, section: &mut dyn FnMut()) {
            self.0.store(self.1.load(Relaxed) == 0, Relaxed);
            section();
            self.0.store(false, Relaxed);
        }
    }

    static BUS: Guarded = Guarded(AtomicBool::new(false), AtomicUsize::new(0));
    check(|rt| {
        registers::attach(rt, &BUS, tintype_core::chip_map! { UART: Uart = UART })?;
        registers::peripheral(rt, "UART")?.attr(rt, "CTRL")?.set(rt, "EN", true)
    });
    assert_eq!(BUS.1.load(Relaxed), 2);
}
