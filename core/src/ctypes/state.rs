//! What ctypes keeps for each runtime.

use super::layout::Abi;
use crate::Rt;
#[cfg(feature = "full")]
use {
    super::CData,
    crate::{Dict, Field, Native, Obj, Result, raise},
};

#[cfg(feature = "full")]
#[derive(Native, Default)]
pub(super) struct State<'r> {
    #[cfg(not(target_os = "none"))]
    abi: core::cell::Cell<Option<&'static Abi>>,
    /// A root for every address, once raw addresses are allowed.
    pub address_space: Field<'r>,
    /// The types derived from constant types, which have no room for them, and function prototypes.
    pub derived: Dict<'r>,
    /// Weak references to array types, and how many there may be before the dead are removed.
    #[cfg(target_pointer_width = "64")]
    pub arrays: (Dict<'r>, core::cell::Cell<usize>),
}

#[cfg(feature = "full")]
impl<'r> State<'r> {
    pub fn address_space(rt: Rt<'r>) -> Result<Obj<'r, CData<'r>>> {
        let root = rt.existing_state::<State>().and_then(|state| state.address_space.get()?.into_obj().ok());
        root.ok_or_else(|| raise!(rt, ValueError, "raw addresses are not allowed"))
    }
}

/// The ABI for which the runtime lays types out.
#[inline(always)]
pub fn abi(rt: Rt<'_>) -> &'static Abi {
    #[cfg(all(feature = "full", not(target_os = "none")))]
    if let Some(abi) = rt.existing_state::<State>().and_then(|state| state.abi.get()) {
        return abi;
    }
    let _ = rt;
    &Abi::NATIVE
}

/// Lays types out for another target. It raises `RuntimeError` if a C type has already been defined.
#[cfg(all(feature = "full", not(target_os = "none")))]
pub fn select_abi(rt: Rt<'_>, abi: &'static Abi) -> Result<()> {
    if rt.find_class(&|class| super::StgInfo::of(rt, class).is_some()).is_some() {
        return Err(raise!(rt, RuntimeError, "the ABI must be selected before any C type is defined"));
    }
    rt.state::<State>()?.abi.set((*abi != Abi::NATIVE).then_some(abi));
    Ok(())
}

/// Raises `ValueError` under a foreign ABI, whose pointers cannot hold this machine's addresses.
#[cfg(feature = "full")]
#[inline]
pub fn require_native_abi(rt: Rt<'_>) -> Result<()> {
    if super::HOSTED && abi(rt) != &Abi::NATIVE {
        return Err(raise!(rt, ValueError, "pointers cannot be followed under a foreign ABI"));
    }
    Ok(())
}

/// Whether [`allow_raw_addresses`](super::allow_raw_addresses) has been called.
#[cfg(feature = "full")]
pub fn raw_addresses_allowed(rt: Rt<'_>) -> bool {
    rt.existing_state::<State>().is_some_and(|state| !state.address_space.is_empty())
}
