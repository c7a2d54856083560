//! Typed access on the simulator, and what the simulator tells a tester.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tintype_core::registers::{Bus, Error, Width, Window};

use crate::{UART, Uart, chip, uart::ctrl::Parity};

fn panic_of(body: impl FnOnce()) -> String {
    *catch_unwind(AssertUnwindSafe(body)).unwrap_err().downcast::<String>().unwrap()
}

#[test]
fn typed_access_follows_the_rules() -> Result<(), Error> {
    let sim = chip();
    let port = Uart::at(&sim, UART)?;
    sim.poke("UART.STATUS", 0x12);
    port.status().modify(|w| w.ie(true))?;
    port.status().modify_bits(|word| word | 0x10)?;
    port.kick().write(|w| w.a(1))?;
    port.kick().modify(|w| w.a(1).b(2))?;
    port.ch(1)?.address().modify(|w| w.all(7))?;
    port.type_().write(u64::MAX)?;
    assert_eq!(port.ctrl().read()?.parity(), Parity::Off);
    sim.expect([
        "R UART.STATUS 0x12",
        "W UART.STATUS 0x43",
        "R UART.STATUS 0x13",
        "W UART.STATUS 0x53",
        "W UART.KICK 0x31",
        "W UART.KICK 0x21",
        "W UART.CH[1].ADDRESS 7",
        "W UART.type 0xffff_ffff_ffff_ffff",
        "R UART.CTRL 0x300",
    ]);
    Ok(())
}

#[test]
fn a_typed_refusal_makes_no_access() -> Result<(), Error> {
    let sim = chip();
    let port = Uart::at(&sim, UART)?;
    assert_eq!(port.ctrl().modify(|w| w.stop(8).en(true)), Err(Error::DoesNotFit));
    assert_eq!(port.ctrl().write(|w| w.parity(Parity::Broken)), Err(Error::DoesNotFit));
    assert_eq!(port.kick().modify(|w| w.a(1)), Err(Error::NeedsRead));
    assert_eq!(port.ch(2).err(), Some(Error::NoSuchElement));
    assert_eq!(Uart::at(&sim, UART + 4).err(), Some(Error::Misaligned));
    assert_eq!(Uart::at(&sim, 0)?.ctrl().read(), Err(Error::Unmapped));
    sim.expect([]);
    Ok(())
}

#[test]
fn a_difference_shows_what_matched_and_what_did_not() {
    let sim = chip();
    Uart::at(&sim, UART).and_then(|port| port.ctrl().modify(|w| w.parity(Parity::Odd))).unwrap();
    assert_eq!(
        panic_of(|| sim.expect(["R UART.CTRL", "W UART.CTRL PARITY=Even"])),
        "the bus trace differs at access 2 (- expected, + actual):
  R32 0x40001000 0x00000300 UART.CTRL EN=0 PARITY=Off STOP=0 DIV=3
- W UART.CTRL PARITY=Even
+ W32 0x40001000 0x00000306 UART.CTRL EN=0 PARITY=Odd STOP=0 DIV=3"
    );
}

#[test]
fn a_mistake_in_a_test_is_named() {
    let sim = chip();
    assert!(panic_of(|| sim.poke("UART.STATSU", 0)).contains("did you mean `STATUS`"));
    assert!(panic_of(|| sim.poke("UART.CTRL.STOP", 8)).contains("3 bits of STOP"));
    assert!(panic_of(|| sim.expect(["W UART.CTRL ENN=1"])).contains("did you mean `EN`"));
}

#[test]
fn a_read_hook_changes_only_its_field_and_a_fault_happens_once() -> Result<(), Error> {
    let sim = chip();
    sim.on_read("UART.CTRL.STOP", |_, stored| stored + 5);
    sim.fail_next_read("UART.CTRL");
    let ctrl = Uart::at(&sim, UART)?.ctrl();
    assert_eq!(ctrl.modify(|w| w.en(true)), Err(Error::Fault));
    assert_eq!((ctrl.read()?.0, sim.peek("UART.CTRL")), (0x350, 0x300));
    assert_eq!(Vec::from_iter(sim.take_trace().iter().map(|event| event.faulted)), [true, false]);
    Ok(())
}

#[test]
fn polling_two_registers_in_turn_reaches_the_limit() {
    let sim = chip();
    sim.set_poll_limit(50);
    let port = Uart::at(&sim, UART).unwrap();
    let message =
        panic_of(|| while !port.status().read().unwrap().done() && !port.ctrl().read().unwrap().en() {});
    assert!(message.starts_with("UART.CTRL is polled without end"), "{message}");
}

#[test]
fn a_granted_window_is_ram() {
    let sim = chip();
    assert_eq!(sim.write(0x100, Width::W16, 0x1234), Err(Error::Unmapped));
    sim.grant(Window::new(0x100, 2));
    assert_eq!(sim.write(0x100, Width::W16, 0x1234).and_then(|()| sim.read(0x101, Width::W8)), Ok(0x12));
    assert_eq!(sim.read(0x100, Width::W32), Err(Error::Unmapped));
}
