//! Tests a C driver on the host: its register accesses go to the simulator, whose trace is asserted.
//!
//! `cargo run -p tintype-examples --example c_driver`

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use tintype_core::ctypes::Scalar::{CharP, UInt, ULong};
use tintype_core::ctypes::{Builder, allow_raw_addresses};
use tintype_core::registers::{Bus, Width};
use tintype_core::{Options, Result, Rt, Runtime};
use tintype_std::ffi::{Library, Prototype};
use tintype_std::sim::Simulator;
use tintype_std::svd::Device;

/// Points the driver's `bus` at the simulator. A refused access panics, which fails the test.
fn test_driver(rt: Rt<'_>, library: &Path, sim: &Simulator) -> Result<()> {
    // SAFETY: the declarations below are those of uart.c.
    unsafe { allow_raw_addresses(rt)? };
    let driver = Library::open(rt, library)?;

    let (read, write) = (Prototype::new(rt, UInt, [UInt])?, Prototype::new(rt, (), [UInt, UInt])?);
    let bus = Builder::structure(rt, "bus").field("read", read.class()).field("write", write.class());
    let bus = driver.variable("bus", &bus.build()?)?;
    let (reader, writer) = (sim.clone(), sim.clone());
    bus.set(rt, "read", read.callback(move |_, (at,)| Ok(reader.read(at, Width::W32).unwrap()))?)?;
    bus.set(
        rt,
        "write",
        write.callback(move |_, (at, value)| {
            writer.write(at, Width::W32, value).unwrap();
            Ok(())
        })?,
    )?;

    let config =
        Builder::structure(rt, "uart_config").bits("parity", UInt, 2).bits("divisor", UInt, 8).build()?;
    let init = driver.function("uart_init", (), [&config])?;
    init.call(rt, (config.as_value().call(rt, (3, 26))?,))?;
    sim.expect(["W UART.CTRL EN=1 PARITY=Odd DIV=26"]);

    // The port takes two polls over the first byte, and stalls on the second.
    let send = driver.function("uart_send", ULong, [CharP])?;
    sim.poke("UART.STATUS.LOST", 1);
    sim.queue_reads("UART.STATUS.DONE", [0, 0, 1]);
    assert_eq!(send.call(rt, (&b"Hi"[..],))?.extract::<usize>(rt)?, 1);
    sim.expect([
        "W UART.TX DATA=0x48",
        "R+ UART.STATUS DONE=0",
        "R UART.STATUS DONE=1",
        "W UART.STATUS DONE=1 LOST=0",
        "W UART.TX DATA=0x69",
        "R+ UART.STATUS DONE=0 LOST=1",
    ]);
    Ok(())
}

/// Compiles uart.c into `folder`, and gives the library's path.
fn compile(folder: &Path) -> std::io::Result<PathBuf> {
    let (source, library) = (concat!(env!("CARGO_MANIFEST_DIR"), "/c_driver/uart.c"), folder.join("uart.so"));
    let compiled =
        Command::new("cc").args(["-shared", "-fPIC", "-DHOST_TEST", source, "-o"]).arg(&library).status()?;
    assert!(compiled.success(), "uart.c does not compile");
    Ok(library)
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let (library, sim) = (compile(folder.path())?, Simulator::new(Device::builtin().table().leak()));
    Runtime::new(&std::alloc::System, Options::default())?.run(|rt| test_driver(rt, &library, &sim))?;
    println!("the driver made exactly the expected accesses");
    Ok(())
}

#[test]
fn the_driver_makes_the_expected_accesses() -> Result<(), Box<dyn Error>> {
    main()
}

#[test]
fn any_allocation_can_fail() {
    let folder = tempfile::tempdir().unwrap();
    let (library, map) = (compile(folder.path()).unwrap(), Device::builtin().table().leak());
    let failures =
        tintype_test_support::fail_each_allocation(|rt| test_driver(rt, &library, &Simulator::new(map)));
    assert!(failures > 50, "{failures}");
}
