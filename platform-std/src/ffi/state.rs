//! What foreign calls keep for each runtime.

use super::raw::{CType, Gate, Interface};
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;
use tintype_core::ctypes::{Abi, abi, raw_addresses_allowed};
use tintype_core::{Dict, Native, Result, Rt, Value, raise};

/// A loop over variadic calls can make any number of signatures, so the cache starts afresh at this size.
const MOST_INTERFACES: usize = 4096;

type Key = (CType, Vec<CType>, Option<usize>);

#[derive(Native, Default)]
pub struct State<'r> {
    pub gate: Arc<Gate>,
    interfaces: RefCell<HashMap<Key, Arc<Interface>>>,
    /// A panic in a callback, which goes on once C has returned.
    pub panic: Cell<Option<Box<dyn Any + Send>>>,
    /// How many callbacks are running on other threads than their foreign calls.
    pub guests: Cell<usize>,
    /// What the results of callbacks point to. C may use them at any time, so they stay.
    pub returned: Dict<'r>,
    /// The objects that C has been given as `py_object`, by id.
    lent: Dict<'r>,
    /// How many of those were left when the ones that nothing else holds were last removed.
    lent_in_use: Cell<usize>,
}

/// Checks that this runtime may run foreign code. Neither condition changes back once a C type exists.
pub fn require_permission(rt: Rt<'_>) -> Result<()> {
    if *abi(rt) != Abi::NATIVE {
        return Err(raise!(rt, ValueError, "C code cannot be loaded or called under a foreign ABI"));
    }
    if !raw_addresses_allowed(rt) {
        return Err(raise!(rt, ValueError, "foreign calls need raw addresses, which are not allowed"));
    }
    Ok(())
}

impl<'r> State<'r> {
    /// The interface of a signature, which is prepared on first use.
    pub fn interface(
        rt: Rt<'r>,
        result: CType,
        arguments: &[CType],
        fixed: Option<usize>,
    ) -> Result<Arc<Interface>> {
        let (known, key) = (&rt.state::<State>()?.interfaces, (result, arguments.to_vec(), fixed));
        if let Some(interface) = known.borrow().get(&key) {
            return Ok(interface.clone());
        }
        let interface = Interface::new(result, arguments, fixed);
        let interface = Arc::new(interface.map_err(|why| raise!(rt, TypeError, "the call {}", why))?);
        let mut known = known.borrow_mut();
        if known.len() == MOST_INTERFACES {
            known.clear();
        }
        known.insert(key, interface.clone());
        Ok(interface)
    }

    /// Remembers a `py_object` that C is given, so that it is known if it comes back.
    pub fn lend(rt: Rt<'r>, object: &Value<'r>) -> Result<()> {
        let state = rt.state::<State>()?;
        if state.lent.len() > 2 * state.lent_in_use.get() {
            for position in 0..state.lent.end() {
                // The table's own reference comes out for the test.
                let Ok(held) = state.lent.replace_at(position, Value::NONE) else { continue };
                if held.is_unique() {
                    drop(state.lent.remove_at(position));
                } else {
                    drop(state.lent.replace_at(position, held));
                }
            }
            state.lent_in_use.set(state.lent.len());
        }
        state.lent.insert(rt, &Value::word(object.id()), object)
    }

    /// The object that a `py_object` from C stands for.
    pub fn lent(rt: Rt<'r>, id: u64) -> Result<Option<Value<'r>>> {
        rt.state::<State>()?.lent.get(rt, &Value::word(id as usize))
    }
}

impl Drop for State<'_> {
    fn drop(&mut self) {
        self.gate.shut();
    }
}
