//! The `board` module: the timer, and what the firmware knows of its own memory.

use core::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use tintype_core::{Result, Rt, Value, module};
use tintype_firmware::{memory, timer};

static HEAP_AFTER_BOOT: AtomicUsize = AtomicUsize::new(0);
static STEP_BUDGET: AtomicU32 = AtomicU32::new(0);

/// Undoes what scripts set before a soft reset. It is the last step of booting.
pub fn reset() {
    timer::set_period(0);
    STEP_BUDGET.store(0, Relaxed);
    HEAP_AFTER_BOOT.store(memory::HEAP.usage().used, Relaxed);
}

pub fn step_budget() -> Option<u32> {
    Some(STEP_BUDGET.load(Relaxed)).filter(|&steps| steps != 0)
}

struct Functions;

#[module(BOARD, name = "board")]
impl Functions {
    /// Calls `callback(count)` every so many milliseconds. A period of 0 stops the timer.
    fn every<'r>(rt: Rt<'r>, milliseconds: u32, callback: &Value<'r>) -> Result<()> {
        timer::EVENTS.connect(rt, timer::SOURCE, callback)?;
        timer::set_period(milliseconds);
        Ok(())
    }

    /// The heap's bytes: in use, at the peak, in all, and in use after boot.
    fn heap(rt: Rt<'_>) -> Result<Value<'_>> {
        let usage = memory::HEAP.usage();
        numbers(rt, &[usage.used, usage.peak, usage.size, HEAP_AFTER_BOOT.load(Relaxed)])
    }

    /// The stack's bytes: at the peak, and in all.
    fn stack(rt: Rt<'_>) -> Result<Value<'_>> {
        numbers(rt, &[memory::stack_peak(), memory::stack().len()])
    }

    /// Gives each later statement or script this many steps. 0 lifts the limit.
    #[cfg(feature = "full")]
    fn limit_steps(steps: u32) {
        STEP_BUDGET.store(steps, Relaxed);
    }

    /// The latest bus accesses, oldest first, each as `(is_write, bits, address, value)`.
    #[cfg(feature = "recorder")]
    fn accesses(rt: Rt<'_>) -> Result<Value<'_>> {
        let mut list = tintype_core::Vec::new();
        for record in crate::BUS.records() {
            let row = (record.write, record.width.bits(), record.address, record.value);
            list.push(rt, tintype_core::IntoValue::into_value(row, rt)?)?;
        }
        rt.new_list(list)
    }
}

fn numbers<'r>(rt: Rt<'r>, numbers: &[usize]) -> Result<Value<'r>> {
    let mut tuple = rt.start_tuple(numbers.len())?;
    for (item, &number) in tuple.items_mut().iter_mut().zip(numbers) {
        *item = tintype_core::IntoValue::into_value(number, rt)?;
    }
    Ok(tuple.finish().into())
}
