//! Scratch words for arguments and results.

use smallvec::SmallVec;

/// Lends `count` zeroed words that are aligned to `align` bytes; `None` if there is no memory for them.
/// The few that most calls need are on the stack.
#[inline]
pub fn with_words<R>(count: usize, align: usize, body: impl FnOnce(&mut [u64]) -> R) -> Option<R> {
    let mut words = SmallVec::<u64, 32>::new();
    let padded = count + align.max(8) / 8 - 1;
    words.try_reserve_exact(padded).ok()?;
    words.resize(padded, 0);
    let start = (words.as_ptr().addr().wrapping_neg() & (align - 1)) / 8;
    Some(body(&mut words[start..][..count]))
}

pub fn as_bytes(words: &[u64]) -> &[u8] {
    // SAFETY: words have no padding, and bytes need no alignment.
    unsafe { std::slice::from_raw_parts(words.as_ptr().cast(), size_of_val(words)) }
}

pub fn as_bytes_mut(words: &mut [u64]) -> &mut [u8] {
    // SAFETY: as above, and any bytes make a word.
    unsafe { std::slice::from_raw_parts_mut(words.as_mut_ptr().cast(), size_of_val(words)) }
}
