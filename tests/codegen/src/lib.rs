//! Pairs of functions that do the same to a register, by type and by hand. They are compiled, never run.

#![no_std]

use tintype_core::registers::map::Map;
use tintype_core::registers::{Error, Window};
use tintype_embedded::Hardware;

tintype_core::registers! {
    block Uart {
        0x00 => CTRL: u32 reset 0x300 {
            0 => EN,
            1..=2 => PARITY { Off = 0, Mark = 1, Even = 2, Odd = 3 },
            4..=6 => STOP,
            8..=15 => DIV,
        }
        0x04 => STATUS: u32 { 0 => IE, 1 => BUSY: read_only, 4 => DONE: one_to_clear, 6 => WOKE: zero_to_clear }
        0x08 => TX: u8 write_only { 0..=7 => DATA }
        0x0a => HALF: u16 { 8..=11 => N }
        0x10 => SLOT: [u32; 4],
    }
}

// The two addresses differ so that the compiler does not merge a pair into one function.
const TYPED: usize = 0x4000_1000;
const BY_HAND: usize = 0x4000_2000;

// SAFETY: nothing here is run.
const BUS: Hardware = unsafe { Hardware::new(Map::EMPTY, &[Window::new(TYPED, 0x100)]) };

#[inline(always)]
fn load<T>(offset: usize) -> T {
    // SAFETY: nothing here is run.
    unsafe { ((BY_HAND + offset) as *const T).read_volatile() }
}

#[inline(always)]
fn store<T>(offset: usize, value: T) {
    // SAFETY: nothing here is run.
    unsafe { ((BY_HAND + offset) as *mut T).write_volatile(value) }
}

/// Defines `typed_NAME` and `by_hand_NAME`. An error path that does not fold away shows as extra instructions.
macro_rules! pairs {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty: |$port:ident| $typed:expr, $by_hand:expr;)*) => {$(
        const _: () = {
            #[unsafe(export_name = concat!("typed_", stringify!($name)))]
            fn typed($($argument: $type),*) -> $result {
                #[inline(always)]
                fn body($port: Uart<Hardware>, $($argument: $type),*) -> Result<$result, Error> {
                    $typed
                }
                let Ok(port) = Uart::at(BUS, TYPED) else { panic!() };
                let Ok(result) = body(port, $($argument),*) else { panic!() };
                result
            }

            #[unsafe(export_name = concat!("by_hand_", stringify!($name)))]
            fn by_hand($($argument: $type),*) -> $result {
                $by_hand
            }
        };
    )*};
}

pairs! {
    read_field() -> u8: |port| Ok(port.ctrl().read()?.div()), (load::<u32>(0) >> 8) as u8;
    read_flag() -> bool: |port| Ok(port.status().read()?.busy()), load::<u32>(4) & 2 != 0;
    read_enum() -> bool: |port| Ok(matches!(port.ctrl().read()?.parity(), uart::ctrl::Parity::Even)),
        load::<u32>(0) & 6 == 4;
    read_element(index: usize) -> u32: |port| port.slot(index & 3)?.read(), load(0x10 + 4 * (index & 3));
    write_constant() -> (): |port| port.ctrl().write(|w| w.en(true)), store(0, 0x301_u32);
    write_variable(div: u8) -> (): |port| port.ctrl().write(|w| w.en(true).div(div)),
        store(0, u32::from(div) << 8 | 1);
    write_byte(data: u8) -> (): |port| port.tx().modify(|w| w.data(data)), store(8, data);
    modify_constant() -> (): |port| port.ctrl().modify(|w| w.en(true).parity(uart::ctrl::Parity::Odd)),
        store(0, load::<u32>(0) | 7);
    modify_variable(div: u8) -> (): |port| port.ctrl().modify(|w| w.div(div)),
        store(0, load::<u32>(0) & !0xff00 | u32::from(div) << 8);
    modify_narrow(stop: u8) -> (): |port| port.ctrl().modify(|w| w.stop(stop & 7)),
        store(0, load::<u32>(0) & !0x70 | u32::from(stop & 7) << 4);
    modify_half() -> (): |port| port.half().modify(|w| w.n(9)), store(0xa, load::<u16>(0xa) & !0xf00 | 0x900);
    modify_beside_flags() -> (): |port| port.status().modify(|w| w.ie(true)), store(4, load::<u32>(4) & !0x10 | 0x41);
}
