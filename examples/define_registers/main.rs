//! One declaration of a register block, used from compiled Rust and from a script.

use std::error::Error;

use tintype_core::{Options, Runtime, registers};
use tintype_script::Interpreter;
use tintype_std::sim::Simulator;

tintype_core::registers! {
    /// A timer.
    block Timer {
        0x0 => CTRL: u32 reset 0x100 {
            0 => EN,
            1..=2 => MODE { OneShot = 0, Periodic = 1 },
            /// The timer has wrapped. Setting another field does not clear it.
            4 => WRAPPED: one_to_clear,
            8..=15 => PRESCALE,
        }
        0x4 => COMPARE: [u16; 2],
    }
}

const TIMER: usize = 0x4000_8000;

fn main() -> Result<(), Box<dyn Error>> {
    let sim = Simulator::new(tintype_core::chip_map! { TIMER: Timer = TIMER });
    sim.poke("TIMER.CTRL.WRAPPED", 1);

    let timer = Timer::at(&sim, TIMER)?;
    timer.compare(1)?.write(1000)?;
    timer.ctrl().modify(|w| w.mode(timer::ctrl::Mode::Periodic))?;

    Runtime::new(&std::alloc::System, Options::default())?.run(|rt| {
        sim.attach(rt)?;
        let interpreter = Interpreter::new(rt)?;
        interpreter.add_module("chip", registers::chip())?;
        interpreter.run("from chip import TIMER\nTIMER.CTRL.EN = 1", "start.py")
    })?;

    sim.take_trace().iter().for_each(|event| println!("{event:#}"));
    assert_eq!(sim.peek("TIMER.CTRL"), 0x113);
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
