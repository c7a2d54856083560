//! The fast paths for pointers that go to C and come from it.

use super::{CData, Storage};
use crate::Obj;
use crate::object::flag;
use core::ptr;

impl CData<'_> {
    /// Where the first word is, if the object is a root that allows plain loads and stores of it.
    #[inline(always)]
    fn first_word(&self) -> Option<*mut usize> {
        (self.direct.get() >= size_of::<usize>())
            .then(|| ptr::with_exposed_provenance_mut(self.address.get()))
    }

    /// The address that a pointer holds, if it is no view. [`load`](Obj::load) serves all.
    #[inline(always)]
    pub fn pointer_value(&self) -> Option<usize> {
        // SAFETY: `first_word` has checked it.
        self.first_word().map(|word| unsafe { word.read_unaligned() })
    }

    /// Makes a pointer hold an address, if it is no view, and says whether it did.
    #[inline(always)]
    pub fn set_pointer_value(&self, address: usize) -> bool {
        // SAFETY: `first_word` has checked it.
        self.first_word().map(|word| unsafe { word.write_unaligned(address) }).is_some()
    }

    /// The integer `offset` bytes from where this pointer points, unless it is null or keeps an object alive.
    ///
    /// # Safety
    /// Raw addresses are allowed.
    #[cfg(target_pointer_width = "64")]
    #[inline(always)]
    pub(in crate::ctypes) unsafe fn follow<'r>(
        &self,
        word: &super::Word,
        offset: isize,
    ) -> Option<crate::Value<'r>> {
        let address = self.pointer_value().filter(|&address| address != 0 && self.link.get().is_none())?;
        // SAFETY: whoever allowed raw addresses answers for this one.
        unsafe { word.get_raw(address.checked_add_signed(offset).filter(|&address| address != 0)?) }
    }
}

impl<'r> Obj<'r, CData<'r>> {
    /// Whether nothing but its bytes could tell the object from a new pointer, so that it can serve again as one.
    #[inline]
    pub fn is_spare_pointer(&self) -> bool {
        let value = self.as_value();
        value.is_unique()
            && matches!(self.storage.get(), Storage::Owned)
            && self.size() == size_of::<usize>()
            && self.link.get().is_none()
            && !value.class().has(flag::FINALIZER)
            && value.fields().iter().all(crate::Field::is_empty)
    }
}
