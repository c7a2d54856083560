//! The characters of a `str`, which is stored as UTF-8 in which surrogates are allowed.

use crate::{Result, Rt, Str, Vec};

/// Whether a byte is the first of a character.
#[inline(always)]
pub(super) fn is_first(byte: u8) -> bool {
    byte as i8 >= -0x40
}

/// The number of characters.
pub(super) fn count(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| is_first(byte)).count()
}

/// The bytes of each character.
#[derive(Clone)]
pub(super) struct Characters<'a>(pub &'a [u8]);

impl<'a> Iterator for Characters<'a> {
    type Item = &'a [u8];

    #[cfg_attr(target_pointer_width = "64", inline)]
    fn next(&mut self) -> Option<&'a [u8]> {
        let len = 1 + self.0.iter().skip(1).take_while(|&&byte| !is_first(byte)).count();
        self.0.split_off(..len)
    }
}

impl DoubleEndedIterator for Characters<'_> {
    #[cfg_attr(target_pointer_width = "64", inline)]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.0.split_off(self.0.iter().rposition(|&byte| is_first(byte))?..)
    }
}

/// The code point of one character.
#[cfg_attr(target_pointer_width = "64", inline)]
pub(super) fn decode(character: &[u8]) -> u32 {
    match character {
        [only] => u32::from(*only),
        [first, rest @ ..] => {
            let high = u32::from(*first) & 0x3F >> (rest.len() & 3);
            rest.iter().fold(high, |point, byte| point << 6 | u32::from(byte & 0x3F))
        }
        [] => 0,
    }
}

/// Writes a code point into `buffer`, and returns the bytes that it takes.
pub(crate) fn encode_code_point(mut point: u32, buffer: &mut [u8; 4]) -> &[u8] {
    let following = [0x80, 0x800, 0x1_0000].iter().filter(|&&least| point >= least).count();
    for byte in buffer.iter_mut().skip(1).take(following).rev() {
        (*byte, point) = (0x80 | point as u8 & 0x3F, point >> 6);
    }
    buffer[0] = point as u8 | if following == 0 { 0 } else { (0xFF80_u32 >> following) as u8 };
    buffer.get(..=following).unwrap_or_default()
}

/// Appends a code point below 0x110000, which may be a surrogate, to text for [`Rt::new_str`].
pub fn push_code_point<'r>(rt: Rt<'r>, out: &mut Vec<'r, u8>, point: u32) -> Result<()> {
    out.extend_from_slice(rt, encode_code_point(point, &mut [0; 4]))
}

impl Str<'_> {
    /// The code points.
    pub fn code_points(&self) -> impl DoubleEndedIterator<Item = u32> + Clone {
        Characters(self.as_bytes()).map(decode)
    }

    /// The number of code points, which is Python's `len`.
    #[inline]
    pub fn char_count(&self) -> usize {
        if self.is_ascii() { self.len() } else { count(self.as_bytes()) }
    }
}
