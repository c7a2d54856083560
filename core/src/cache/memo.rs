//! What a place in a program remembers about a member of something on a device.

use super::{AttrCache, Found};

/// Eighty bits that the [`Device`](crate::ctypes::Device) gives their meaning.
#[derive(Clone, Copy)]
pub(crate) struct Memo {
    pub words: [u32; 2],
    pub bits: u16,
}

impl AttrCache<'_> {
    /// The memo with this key. The key is kept inverted, so that a class's version can be one without the cache
    /// knowing that class.
    #[inline(always)]
    pub(crate) fn memo(&self, key: usize) -> Option<Memo> {
        if self.get.get() != Found::Memo || self.version.get() != !key {
            return None;
        }
        // SAFETY: `keep_memo` has written them, and whatever holds a value again also changes `get`.
        let words = unsafe { self.value.as_ptr().cast::<[u32; 2]>().read() };
        Some(Memo { words, bits: self.offset.get() })
    }

    #[inline(always)]
    pub(crate) fn keep_memo(&self, key: usize, memo: Memo) {
        self.version.set(!key);
        self.get.set(Found::Memo);
        self.set.set(Found::Nothing);
        self.offset.set(memo.bits);
        // SAFETY: a value has two words, and nothing reads this one as a value while `get` is `Memo`.
        unsafe { self.value.as_ptr().cast::<[u32; 2]>().write(memo.words) };
    }
}
