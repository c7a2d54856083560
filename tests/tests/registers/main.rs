//! Registers across the crates: the rules on random registers, typed access, and the simulator.

mod by_name;
mod neighbours;
mod simulator;

tintype_core::registers! {
    block Uart {
        0x00 => CTRL: u32 reset 0x300 {
            0 => EN,
            1..=2 => PARITY { Off = 0, Even = 2, Odd = 3, Broken = 1 read_only },
            4..=6 => STOP,
            8..=15 => DIV,
        }
        0x04 => STATUS: u32 { 0 => IE, 1 => BUSY: read_only, 4 => DONE: one_to_clear, 6 => WOKE: zero_to_clear }
        0x08 => KICK: u8 write_only reset 0x30 { 0..=3 => A, 4..=7 => B }
        0x10 => CH: [Channel; 2],
        0x30 => "type": u64,
    }

    block Channel size 0x10 {
        0x04 => ADDRESS: u32 { 0..=31 => ALL }
    }
}

const UART: usize = 0x4000_1000;

fn chip() -> tintype_std::sim::Simulator {
    tintype_std::sim::Simulator::new(tintype_core::chip_map! { UART: Uart = UART })
}
