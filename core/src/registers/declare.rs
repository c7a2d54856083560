//! The macros that declare register blocks and place them on a chip.

/// Declares register blocks as a datasheet lists them.
///
/// ```
/// tintype_core::registers! {
///     /// A serial port.
///     pub block Uart {
///         /// Control.
///         0x00 => CTRL: u32 reset 0x300 {
///             0 => EN,
///             1..=2 => PARITY { Off = 0, Even = 2, Odd = 3 },
///             8..=15 => DIV,
///         }
///         0x04 => STATUS: u32 {
///             1 => BUSY: read_only,
///             4 => DONE: one_to_clear,
///         }
///         0x08 => DATA: u8 read_modifies_external,
///         0x10 => MATCH: [u16; 4] stride 4,
///         0x20 => CH: [Channel; 2],
///     }
///
///     pub block Channel size 0x10 {
///         0x00 => COUNT: u16,
///     }
/// }
///
/// use tintype_core::registers::{Bus, Error};
///
/// fn send(bus: impl Bus + Copy, byte: u8) -> Result<(), Error> {
///     let port = Uart::at(bus, 0x4000_1000)?;
///     port.ctrl().modify(|w| w.en(true).parity(uart::ctrl::Parity::Odd))?;
///     while port.status().read()?.busy() {}
///     port.data().write(byte)?;
///     port.ch(1)?.count().write(1)
/// }
/// ```
///
/// # Syntax
///
/// | Item | Form |
/// |---|---|
/// | Block | `pub block Name { members }`; `size N` after the name sets its size and so its default stride |
/// | Register | `OFFSET => NAME: u32 words { fields }`, for `u8` to `u64`; the fields are optional |
/// | Nested block | `OFFSET => NAME: Other`, where `Other` is a block of the same macro call |
/// | Array | `[u32; 4]` or `[Other; 4]` as the type, then perhaps `stride N` |
/// | Field | `BIT => NAME` or `LOW..=HIGH => NAME`, then perhaps `: words` and `{ values }` |
/// | Enumerated value | `Name = N`, then `read_only` or `write_only` if the name is for one direction |
///
/// | Words | |
/// |---|---|
/// | Access | `read_write`, `read_only`, `write_only`, `write_once`, `read_write_once` |
/// | On a write | `one_to_clear`, `one_to_set`, `one_to_toggle`, `zero_to_clear`, `zero_to_set`, `zero_to_toggle`, `write_clears`, `write_sets`, `plain_write` |
/// | On a read | `read_clears`, `read_sets`, `read_modifies`, `read_modifies_external`, `plain_read` |
/// | Reset value | `reset N`, on a register; 0 unless given |
/// | Overlap | `alternate`: this register, block or field shares its place with others |
///
/// A field inherits the access and side effects of its register. Doc comments go before any item.
///
/// # Names
///
/// Scripts and traces use each name as it is written; put one that is no identifier in quotes. Rust gets
/// it in `snake_case` or `CamelCase`, with an underscore after a keyword or a repeated name, and before a
/// digit. `NAME as other` picks the Rust name, or for a block the name of its module.
///
/// | For `Uart.CTRL.PARITY` | Is |
/// |---|---|
/// | `Uart<B>` | The block on bus `B`, made by `Uart::at(bus, address)` |
/// | `.ctrl()` | A [`Reg`](crate::registers::typed::Reg), or without fields a [`Word`](crate::registers::typed::Word) |
/// | `uart::Ctrl` | A value that was read: `.parity()` is a field, `.0` all the bits |
/// | `uart::ctrl::Parity` | The enum, with `Other(number)` if some number has no name |
///
/// # What does not compile
///
/// Overlaps, and anything that does not fit or is misaligned:
///
/// ```compile_fail
/// // error: field `CTRL.MODE` overlaps `CTRL.DIV`; mark it `alternate` if that is meant
/// tintype_core::registers! { block Timer { 0 => CTRL: u8 { 0..=3 => DIV, 3..=4 => MODE } } }
/// ```
///
/// ```compile_fail
/// // error: field `CTRL.DIV` does not fit its 8-bit register
/// tintype_core::registers! { block Timer { 0 => CTRL: u8 { 4..=8 => DIV } } }
/// ```
///
/// Writing a read-only field or register, and reading a write-only one:
///
/// ```compile_fail,E0599
/// tintype_core::registers! { block Timer { 0 => STATUS: u8 { 0 => BUSY: read_only, 1 => EN } } }
/// fn stop(timer: Timer<&dyn tintype_core::registers::Bus>) {
///     let _ = timer.status().modify(|w| w.busy(false));
/// }
/// ```
///
/// ```compile_fail,E0277
/// tintype_core::registers! { block Timer { 0 => COUNT: u32 read_only } }
/// fn restart(timer: Timer<&dyn tintype_core::registers::Bus>) {
///     let _ = timer.count().write(0);
/// }
/// ```
///
/// ```compile_fail,E0277
/// tintype_core::registers! { block Timer { 0 => START: u32 write_only } }
/// fn started(timer: Timer<&dyn tintype_core::registers::Bus>) {
///     let _ = timer.start().read();
/// }
/// ```
#[macro_export]
macro_rules! registers {
    ($($declarations:tt)*) => {
        $crate::registers::declare_registers! { $crate; $($declarations)* }
    };
}

/// Places declared blocks at their addresses, as a constant [`Map`](crate::registers::map::Map): what a
/// simulator models, and what scripts import from `chip`.
///
/// ```
/// tintype_core::registers! { block Timer { 4 => COUNT: u32 } }
///
/// let map = tintype_core::chip_map! { TIMER0: Timer = 0x4000_0000, TIMER1: Timer = 0x4000_1000 };
/// assert_eq!(map.locate("TIMER1.COUNT").unwrap().address, 0x4000_1004);
/// ```
#[macro_export]
macro_rules! chip_map {
    ($($name:ident: $block:ty = $address:expr),* $(,)?) => {
        $crate::const_map!($crate::registers::map::Spec::block("chip", 0, 0).children(&[$(
            <$block as $crate::registers::typed::Declaration>::SPEC.placed(stringify!($name), $address as u64)
        ),*]))
    };
}
