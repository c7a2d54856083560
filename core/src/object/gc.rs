//! The `gc` module.

use super::runtime::Rt;
use crate::module;

struct Functions;

/// The `gc` module.
#[module(GC, name = "gc")]
impl Functions {
    /// There are no generations, so every collection is a full one.
    fn collect(rt: Rt<'_>, _generation: Option<isize>) -> usize {
        rt.collect()
    }

    #[cfg(feature = "full")]
    fn enable(rt: Rt<'_>) {
        rt.set_automatic_collection(true);
    }

    #[cfg(feature = "full")]
    fn disable(rt: Rt<'_>) {
        rt.set_automatic_collection(false);
    }

    #[cfg(feature = "full")]
    fn isenabled(rt: Rt<'_>) -> bool {
        let enabled = rt.set_automatic_collection(true);
        rt.set_automatic_collection(enabled);
        enabled
    }

    #[cfg(feature = "full")]
    fn is_finalized(value: &super::Value<'_>) -> bool {
        value.object().is_some_and(|object| object.word() & super::header::FINALIZED != 0)
    }

    /// The bytes that the runtime holds, under MicroPython's name.
    fn mem_alloc(rt: Rt<'_>) -> usize {
        rt.heap_use().current
    }

    /// The most bytes that the runtime has held.
    fn mem_peak(rt: Rt<'_>) -> usize {
        rt.heap_use().peak
    }
}
