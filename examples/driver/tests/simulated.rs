//! The driver on the simulator. Its registers come from the driver's own declaration.

use std::sync::mpsc;

use tintype_core::registers::Error;
use tintype_example_driver::{NrfUart, UART0, Uart};
use tintype_std::sim::Simulator;

fn chip() -> Simulator {
    Simulator::new(tintype_core::chip_map! { UART0: Uart = UART0 })
}

#[test]
fn init_picks_the_pins_before_it_enables_the_uart() -> Result<(), Error> {
    let sim = chip();
    NrfUart::at(&sim, UART0)?.init(24, 25)?;
    sim.expect([
        "W UART0.PSELTXD 24",
        "W UART0.PSELRXD 25",
        "W UART0.ENABLE ENABLE=Enabled",
        "W UART0.BAUDRATE BAUDRATE=Baud115200",
        "W UART0.INTENSET RXDRDY=1 TXDRDY=0",
        "W UART0.TASKS_STARTTX 1",
        "W UART0.TASKS_STARTRX 1",
    ]);
    Ok(())
}

#[test]
fn send_waits_until_the_byte_has_left() -> Result<(), Error> {
    let sim = chip();
    sim.queue_reads("UART0.EVENTS_TXDRDY", [0, 0, 0, 1]);
    NrfUart::at(&sim, UART0)?.send(b'A')?;
    sim.expect([
        "W UART0.EVENTS_TXDRDY 0",
        "W UART0.TXD 0x41",
        "R+ UART0.EVENTS_TXDRDY 0",
        "R UART0.EVENTS_TXDRDY 1",
    ]);
    Ok(())
}

#[test]
fn bytes_reach_the_line_in_order() -> Result<(), Error> {
    let sim = chip();
    let (line, sent) = mpsc::channel();
    sim.on_write("UART0.TXD", move |sim, byte| {
        line.send(byte as u8).unwrap();
        sim.poke("UART0.EVENTS_TXDRDY", 1);
    });
    let uart = NrfUart::at(&sim, UART0)?;
    b"hello".iter().try_for_each(|&byte| uart.send(byte))?;
    assert_eq!(Vec::from_iter(sent.try_iter()), b"hello");
    Ok(())
}

#[test]
fn receive_reads_the_data_only_when_there_is_some() -> Result<(), Error> {
    let sim = chip();
    let uart = NrfUart::at(&sim, UART0)?;
    assert_eq!(uart.receive()?, None);
    sim.expect(["R UART0.EVENTS_RXDRDY"]);

    sim.poke("UART0.RXD", 0x7a);
    sim.poke("UART0.EVENTS_RXDRDY", 1);
    assert_eq!(uart.receive()?, Some(b'z'));
    sim.expect(["R UART0.EVENTS_RXDRDY", "W UART0.EVENTS_RXDRDY 0", "R UART0.RXD"]);
    Ok(())
}

#[test]
fn a_bus_fault_reaches_the_caller() {
    let sim = chip();
    sim.fail_next_write("UART0.TXD");
    assert_eq!(NrfUart::at(&sim, UART0).and_then(|uart| uart.send(0)), Err(Error::Fault));
}

#[test]
#[should_panic(expected = "UART0.EVENTS_TXDRDY is polled without end")]
fn a_transmitter_that_never_finishes_fails_the_test() {
    let _ = NrfUart::at(&chip(), UART0).and_then(|uart| uart.send(0));
}
