//! A periodic event, counted in milliseconds by the board's timer interrupt.

use tintype_embedded::{Events, Shared};

/// What handlers have posted for the script.
pub static EVENTS: Events<8> = Events::new();

/// The timer's number among the sources of events.
pub const SOURCE: u8 = 0;

struct Timer {
    period: u32,
    elapsed: u32,
    count: u32,
}

static TIMER: Shared<Timer> = Shared::new(Timer { period: 0, elapsed: 0, count: 0 });

/// Posts an event every `period` milliseconds, or stops doing so if that is 0.
pub fn set_period(period: u32) {
    let _ = TIMER.with_interrupts_masked(|timer| {
        // Until a script asks for the timer, its registers are left alone.
        if (timer.period != 0) != (period != 0) {
            let _ = crate::board::tick_each_millisecond(period != 0);
        }
        *timer = Timer { period, elapsed: 0, count: 0 };
    });
}

/// The interrupt handler's work. It never enters the runtime, which it may have interrupted.
pub(crate) fn tick() {
    let _ = TIMER.with_interrupts_masked(|timer| {
        timer.elapsed = timer.elapsed.wrapping_add(1);
        if timer.elapsed == timer.period {
            timer.elapsed = 0;
            timer.count = timer.count.wrapping_add(1);
            // If the queue is full, the callback sees a gap in the count.
            let _ = EVENTS.post(SOURCE, timer.count);
        }
    });
}
