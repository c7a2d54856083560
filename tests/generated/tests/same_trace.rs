//! Typed access and access by name, generated from one SVD file, do the same on the bus.

use std::sync::Mutex;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tintype_core::registers::{self, Bus, Error, MMIO, Width};
use tintype_core::{Args, IntoValue, Result, Rt, Runtime, Value};
use tintype_generated_tests::port::ctrl::Parity;
use tintype_generated_tests::{MAP, PORT2_ADDRESS, Port2};

/// Answers each read with the word that it has been given, and records every access.
#[derive(Default)]
struct Recorder(Mutex<(u64, Vec<String>)>);

impl Recorder {
    /// The accesses of `operation`, and what it gave unless it was refused.
    fn observe(&self, word: u64, operation: impl FnOnce() -> Option<u64>) -> (Option<u64>, Vec<String>) {
        self.0.lock().unwrap().0 = word;
        (operation(), std::mem::take(&mut self.0.lock().unwrap().1))
    }
}

impl Bus for Recorder {
    fn read(&self, address: usize, width: Width) -> core::result::Result<u64, Error> {
        let (word, trace) = &mut *self.0.lock().unwrap();
        trace.push(format!("R{} {address:#x}", width.bits()));
        Ok(*word & width.mask())
    }

    fn write(&self, address: usize, width: Width, value: u64) -> core::result::Result<(), Error> {
        self.0.lock().unwrap().1.push(format!("W{} {address:#x} {value:#x}", width.bits()));
        Ok(())
    }
}

#[derive(Clone, Copy, Debug)]
enum Verb {
    /// `PORT.CTRL.DIV`
    Read,
    /// `PORT.CTRL.DIV = value`
    Assign,
    /// `mmio.write(PORT.CTRL, DIV=value)`
    Write,
}

/// One operation in both forms.
#[derive(Clone, Copy, Debug)]
struct Operation {
    verb: Verb,
    path: &'static str,
    /// The bits of the value that the typed form takes, which can be more than fit the field.
    bits: u32,
    typed: fn(Port2<&Recorder>, u64) -> core::result::Result<u64, Error>,
}

/// The type in which a setter takes its value.
trait Argument {
    fn from_bits(bits: u64) -> Self;
}

macro_rules! arguments {
    ($($type:ty => $convert:expr),*) => {$(
        impl Argument for $type {
            fn from_bits(bits: u64) -> Self {
                $convert(bits)
            }
        }
    )*};
}

arguments!(bool => |bits| bits != 0, u8 => |bits| bits as u8, u16 => |bits| bits as u16, u64 => |bits| bits);
arguments!(Parity => |bits| [Parity::Off, Parity::Other(1), Parity::Even, Parity::Odd][bits as usize]);

fn operations() -> Vec<Operation> {
    let mut operations = Vec::new();
    let mut add = |verb, path, bits, typed| operations.push(Operation { verb, path, bits, typed });
    macro_rules! fields {
        ($($path:literal: $port:ident => $register:expr, $field:ident, $bits:literal $(, $read:ident)?;)*) => {$(
            add(Verb::Assign, $path, $bits, |$port, value| {
                $register.modify(|w| w.$field(Argument::from_bits(value))).map(|()| 0)
            });
            add(Verb::Write, $path, $bits, |$port, value| {
                $register.write(|w| w.$field(Argument::from_bits(value))).map(|()| 0)
            });
            add_reads!($($read)? $path, $port, $register, $field);
        )*};
    }
    macro_rules! add_reads {
        (readable $path:literal, $port:ident, $register:expr, $field:ident) => {
            add(Verb::Read, $path, 0, |$port, _| Ok($register.read()?.$field().into()))
        };
        ($($not_readable:tt)*) => {};
    }
    fields! {
        "CTRL.EN": port => port.ctrl(), en, 1, readable;
        "CTRL.PARITY": port => port.ctrl(), parity, 2;
        "CTRL.DIV": port => port.ctrl(), div, 7, readable;
        "CTRL.FLUSH": port => port.ctrl(), flush, 1;
        "STATUS.IE": port => port.status(), ie, 1, readable;
        "STATUS.DONE": port => port.status(), done, 1, readable;
        "STATUS.WOKE": port => port.status(), woke, 1, readable;
        "STATUS.PHASE": port => port.status(), phase, 1, readable;
        "STATUS.WIPE": port => port.status(), wipe, 3, readable;
        "RX.MARK": port => port.rx(), mark, 1, readable;
        "KICK.A": port => port.kick(), a, 5;
        "FLAGS.F1": port => port.flags(), f1, 1, readable;
        "FLAGS.KEEP": port => port.flags(), keep, 1, readable;
        "HALF.ALL": port => port.half(), all, 16, readable;
        "HALF.TOP": port => port.half(), top, 5, readable;
        "WIDE.HIGH": port => port.wide(), high, 35, readable;
        "CH[1].MODE[1].SPEED": port => port.ch(1)?.mode(1)?, speed, 4, readable;
    }
    add(Verb::Read, "RX.DATA", 0, |port, _| Ok(port.rx().read()?.data().into()));
    add(Verb::Read, "WIDE", 0, |port, _| Ok(port.wide().read()?.0));
    add(Verb::Read, "CH[0].COUNT", 0, |port, _| Ok(port.ch(0)?.count().read()?.into()));
    add(Verb::Assign, "STATUS", 32, |port, value| port.status().write_bits(value as u32).map(|()| 0));
    add(Verb::Assign, "CH[1].COUNT", 32, |port, value| port.ch(1)?.count().write(value as u32).map(|()| 0));
    operations
}

fn by_name(rt: Rt<'_>, Operation { verb, path, .. }: Operation, value: u64) -> Result<u64> {
    match verb {
        Verb::Read => return registers::read(rt, &format!("PORT2.{path}")),
        Verb::Assign => registers::write(rt, &format!("PORT2.{path}"), value)?,
        Verb::Write => {
            let (register, field) = path.rsplit_once('.').unwrap();
            let mut view = registers::peripheral(rt, "PORT2")?;
            for step in register.split(['.', '[', ']']).filter(|step| !step.is_empty()) {
                view = match step.parse::<u8>() {
                    Ok(index) => rt.getitem(&view, &index.into_value(rt)?)?,
                    Err(_) => attribute(rt, &view, step)?,
                };
            }
            let arguments = [view, rt.new_str(field)?, value.into_value(rt)?];
            rt.call(&attribute(rt, &MMIO.instantiate(rt)?, "write")?, Args::new(rt, &arguments, 1)?)?;
        }
    }
    Ok(0)
}

fn attribute<'r>(rt: Rt<'r>, owner: &Value<'r>, name: &str) -> Result<Value<'r>> {
    rt.getattr(owner, rt.new_str(name)?.as_str().unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn both_forms_make_the_same_trace(
        steps in prop::collection::vec((prop::sample::select(operations()), any::<u64>(), any::<u64>()), 1..40)
    ) {
        let bus: &'static Recorder = Box::leak(Box::default());
        let port = Port2::at(bus, PORT2_ADDRESS).unwrap();
        let mut runtime = Runtime::new(&std::alloc::System, Default::default()).unwrap();
        runtime.run(|rt| registers::attach(rt, bus, MAP)).unwrap();
        for (operation, value, word) in steps {
            let value = value & registers::field_mask(0, operation.bits);
            let typed = bus.observe(word, || (operation.typed)(port, value).ok());
            let named = bus.observe(word, || runtime.run(|rt| by_name(rt, operation, value)).ok());
            prop_assert_eq!(typed.0.is_none(), typed.1.is_empty(), "only a refusal makes no access");
            prop_assert_eq!(typed, named, "{:?} {} {:#x}", operation.verb, operation.path, value);
        }
    }
}
