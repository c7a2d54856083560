//! Eight aligned bytes of a simulated chip: their value, and what reads and writes do to each bit.

use tintype_core::registers::map::{Map, Register};
use tintype_core::registers::{Access, Behavior, ReadAction, WriteEffect};

/// The bytes in a cell. No aligned access spans two.
pub const CELL: usize = 8;

/// Every member is a mask over the cell's 64 bits, with the lowest address in the lowest byte.
#[derive(Clone, Default)]
pub struct Cell {
    value: u64,
    /// What was written to the `split` bits.
    latch: u64,
    /// The bits where a read-only register and a write-only one share an address, as a UART's two data
    /// registers do. Each has storage of its own.
    split: u64,
    /// The bits that belong to a register.
    pub described: u64,
    /// The bits that writes do not reach: the read-only ones, and the write-once ones that are spent.
    frozen: u64,
    once: u64,
    /// The bits that have each [`WriteEffect`].
    effects: [u64; WriteEffect::ALL.len()],
    read_clears: u64,
    read_sets: u64,
}

impl Cell {
    /// The cell at `base` after a reset. Bits that no field describes store what is written.
    pub fn new(map: Map, base: usize) -> Self {
        let mut registers: Vec<(u32, Register)> = Vec::new();
        for byte in 0..CELL as u32 {
            let address = base as u64 + u64::from(byte);
            map.registers_at(address, |path, register| {
                if path.address == address {
                    registers.push((byte * 8, register));
                }
            });
        }
        let mut cell = Self::default();
        let (mut read_only, mut write_only, mut read_write) = (0, 0, 0);
        // Among alternates, the first readable register gives the reset value.
        registers.sort_by_key(|(_, register)| !register.behavior().access.readable());
        for (shift, register) in registers {
            let whole = register.width().mask() << shift;
            let reset = register.reset() << shift & whole;
            cell.value |= reset & !cell.described;
            cell.described |= whole;
            if !register.behavior().access.readable() {
                cell.latch |= reset;
            }
            let fields = register.fields().map(|field| (field.mask() << shift, field.behavior()));
            let mut parts = Vec::from_iter(fields);
            let rest = parts.iter().fold(whole, |rest, (mask, _)| rest & !mask);
            if parts.is_empty() || !register.behavior().access.writable() {
                parts.push((rest, register.behavior()));
            }
            for (mask, behavior) in parts {
                cell.describe(mask, behavior);
                match (behavior.access.readable(), behavior.access.writable()) {
                    (true, true) => read_write |= mask,
                    (true, false) => read_only |= mask,
                    (false, _) => write_only |= mask,
                }
            }
        }
        cell.split = read_only & write_only & !read_write;
        cell.frozen = read_only & !write_only & !read_write;
        cell.effects[WriteEffect::Store as usize] = !cell.special();
        cell
    }

    /// The bits that a write does not simply store.
    fn special(&self) -> u64 {
        self.effects.iter().skip(WriteEffect::Store as usize + 1).fold(0, |all, mask| all | mask)
    }

    fn describe(&mut self, mask: u64, behavior: Behavior) {
        if behavior.access.writable() {
            self.effects[behavior.write as usize] |= mask & !self.special();
        }
        if matches!(behavior.access, Access::WriteOnce | Access::ReadWriteOnce) {
            self.once |= mask;
        }
        match behavior.read {
            ReadAction::Clear => self.read_clears |= mask,
            ReadAction::Set => self.read_sets |= mask,
            // The file does not say what these do: that is for a hook or a queue to supply.
            ReadAction::None | ReadAction::Modify | ReadAction::ModifyExternal => {}
        }
    }

    /// A bus read of the bits under `mask`.
    pub fn read(&mut self, mask: u64) -> u64 {
        let value = self.value & mask;
        self.value = self.value & !(self.read_clears & mask) | self.read_sets & mask;
        value
    }

    /// A bus write of the bits under `mask`.
    pub fn write(&mut self, mask: u64, bits: u64) {
        let reached = mask & !self.frozen;
        self.latch = self.latch & !reached | bits & reached;
        self.frozen |= self.once & mask;
        let old = self.value;
        if reached & (self.split | !self.effects[WriteEffect::Store as usize]) == 0 {
            self.value = old & !reached | bits & reached;
            return;
        }
        for (effect, affected) in WriteEffect::ALL.iter().zip(self.effects) {
            let new = match effect {
                WriteEffect::Store => bits,
                WriteEffect::OneToClear => old & !bits,
                WriteEffect::OneToSet => old | bits,
                WriteEffect::OneToToggle => old ^ bits,
                WriteEffect::ZeroToClear => old & bits,
                WriteEffect::ZeroToSet => old | !bits,
                WriteEffect::ZeroToToggle => old ^ !bits,
                WriteEffect::Clear => 0,
                WriteEffect::Set => u64::MAX,
            };
            // A write-only "clear" register acts on the status register that shares its address.
            let hidden = if *effect == WriteEffect::Store { self.split } else { 0 };
            let changed = affected & reached & !hidden;
            self.value = self.value & !changed | new & changed;
        }
    }

    /// The stored bits, as a readable register or as a write-only one holds them.
    pub fn peek(&self, readable: bool) -> u64 {
        if readable { self.value } else { self.value & !self.split | self.latch & self.split }
    }

    /// Stores the bits under `mask` where [`peek`](Self::peek) finds them.
    pub fn poke(&mut self, readable: bool, mask: u64, bits: u64) {
        let latched = if readable { 0 } else { mask & self.split };
        self.latch = self.latch & !latched | bits & latched;
        self.value = self.value & !(mask ^ latched) | bits & (mask ^ latched);
    }
}
