//! From an address back to the object that it lies in.

use super::access::Member;
use super::memory::{CData, Position};
use super::scalar::Encoded;
use super::state::State;
use crate::{Obj, Raised, Result, Rt, raise};

pub(super) fn null_pointer(rt: Rt<'_>) -> Raised {
    raise!(rt, ValueError, "NULL pointer access")
}

/// An address that may be used.
pub(super) struct Address<'r> {
    root: Obj<'r, CData<'r>>,
    offset: usize,
    kept: bool,
}

impl<'r> Address<'r> {
    /// Finds the address in the object that comes with it, which then bounds every access. Any other
    /// address is raw, and needs the grant.
    pub fn resolve(rt: Rt<'r>, pointer: &Encoded<'r>) -> Result<Self> {
        let (address, kept) =
            (pointer.bits as usize, pointer.keep.as_ref().and_then(|kept| kept.downcast::<CData>()));
        Ok(match kept.and_then(|kept| kept.position().at_address(address)) {
            Some(position) => Address { root: position.root().clone(), offset: position.offset, kept: true },
            None => Address { root: State::address_space(rt)?, offset: address, kept: false },
        })
    }

    pub fn position(&self) -> Position<'_, 'r> {
        self.root.position().add(self.offset)
    }

    pub fn is_kept(&self) -> bool {
        self.kept
    }
}

impl<'r> Encoded<'r> {
    /// A pointer to an object in RAM, which keeps it alive.
    pub fn address_of(rt: Rt<'r>, object: &Obj<'r, CData<'r>>) -> Result<Self> {
        object.position().check(rt, 0, false)?;
        Ok(Encoded { bits: object.address() as u64, keep: Some(object.as_value().clone()) })
    }
}

impl<'r> Obj<'r, CData<'r>> {
    /// What a simple object, a pointer or a function pointer holds, with what it keeps alive.
    pub fn load(&self, rt: Rt<'r>) -> Result<Encoded<'r>> {
        Member::whole(rt, self)?.load(rt)
    }

    /// Sets a simple object, a pointer or a function pointer. Copies of a pointer keep its object alive too.
    pub fn store(&self, rt: Rt<'r>, encoded: Encoded<'r>) -> Result<()> {
        Member::whole(rt, self)?.store(rt, encoded)
    }
}
