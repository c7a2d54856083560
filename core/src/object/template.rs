//! Message templates as they lie in flash: encoded at compile time, with one byte for each placeholder and,
//! on bare metal, for each common fragment of English.

use super::exception::Exc;

// The codes of the placeholders.
pub(super) const STR: u8 = 1;
pub(super) const REPR: u8 = 2;
pub(super) const CLASS: u8 = 3;
pub(super) const HEX: u8 = 4;
/// Precedes a byte of the text that would otherwise be read as a code.
const ESCAPE: u8 = 5;
/// The code of the first fragment.
const FRAGMENT: u8 = 128;

/// At most 128 fragments, each followed by a bar, grouped by their first byte with the longest first. Any such
/// list works; this one saves the most on Tintype's messages.
const FRAGMENTS: &[u8] = if cfg!(any(target_os = "none", test)) {
    b" argumen| objec| no| '| (| a| b| c| d| f| i| r| t|' |() |()|, |._|: |>= |C |_ |__|attribut|a |ab|\
    ac|ad|ak|al|am|an|ar|as|at|built-|be|by|canno|clas|ce|ch|co|d |de|do|ds|expected |e |e,|ed|en|er|\
    es|ex|fiel|ff|g |ge|go|h |ha|ho|ic|if|ig|im|in|is|it|iv|keyw|lay|le|lo|mos|mus|m |ma|me|mp|negativ|\
    need|numb|n |ng|no|of |o |od|on|or|ou|pair|pl|po|pp|qui|ra|re|ro|specif|size|str|sup|s |se|si|st|\
    su|turn|typ|t |te|th|ti|to|ts|ue|ul|un|ur|we|wr|xce|y |"
} else {
    b""
};

/// For each ASCII byte, the fragments from its group on, and the code of the first. It keeps compilation quick.
const GROUPS: &[(&[u8], u8); 128] = &{
    let (mut groups, mut fragments, mut code) = ([(b"".as_slice(), 0); 128], FRAGMENTS, FRAGMENT);
    while let [first, ..] = *fragments {
        if groups[first as usize].0.is_empty() {
            groups[first as usize] = (fragments, code);
        }
        while fragments[0] != b'|' {
            fragments = fragments.split_at(1).1;
        }
        (fragments, code) = (fragments.split_at(1).1, code.wrapping_add(1));
    }
    groups
};

/// The code for the start of `text`, and how many bytes it stands for.
const fn token(text: &[u8]) -> (u8, usize) {
    match text {
        [b'{', b'}', ..] => return (STR, 2),
        [b'{', b'r', b'}', ..] => return (REPR, 3),
        [b'{', b't', b'}', ..] => return (CLASS, 3),
        [b'{', b'x', b'}', ..] => return (HEX, 3),
        [..=ESCAPE | FRAGMENT.., ..] => return (ESCAPE, 1),
        _ => {}
    }
    let ((mut fragments, mut code), mut rest) = (GROUPS[text[0] as usize], Some(text));
    while let [byte, tail @ ..] = fragments {
        rest = match (*byte, rest, tail) {
            (b'|', Some(rest), _) => return (code, text.len() - rest.len()),
            (b'|', None, [next, ..]) if *next != text[0] => break,
            (b'|', None, _) => {
                code += 1;
                Some(text)
            }
            (byte, Some([first, more @ ..]), _) if byte == *first => Some(more),
            _ => None,
        };
        fragments = tail;
    }
    (text[0], 1)
}

/// A template as it is stored: the kind of exception, the codes, and a NUL.
pub struct Encoded<const N: usize>([u8; N]);

/// Encodes as much as fits, and counts the bytes of the whole.
pub const fn encode<const N: usize>(kind: u8, text: &str) -> (Encoded<N>, usize) {
    let (mut bytes, mut text, mut len) = ([0; N], text.as_bytes(), 1);
    bytes[0] = kind;
    while let [first, ..] = text {
        let (code, width) = token(text);
        let end = len + 1 + (code == ESCAPE) as usize;
        if end < N {
            (bytes[end - 1], bytes[len]) = (*first, code);
        }
        (text, len) = (text.split_at(width).1, end);
    }
    (Encoded(bytes), len + 1)
}

/// Invariant: it points to an `Encoded` that ends in a NUL after its first byte.
#[derive(Clone, Copy)]
pub struct Message(*const u8);

/// A part of a message.
pub(super) enum Piece {
    Text(&'static [u8]),
    Placeholder(u8),
}

impl Message {
    #[inline(always)]
    pub const fn new<const N: usize>(encoded: &'static Encoded<N>) -> Self {
        const { assert!(N >= 2) };
        Message(encoded.0.as_ptr())
    }

    pub(super) fn kind(self) -> Exc {
        // SAFETY: by the invariant.
        Exc::from_index(unsafe { *self.0 })
    }

    pub(super) fn pieces(self) -> impl Iterator<Item = Piece> {
        // SAFETY: by the invariant.
        let mut codes = unsafe { core::ffi::CStr::from_ptr(self.0.add(1).cast()) }.to_bytes();
        core::iter::from_fn(move || {
            let (&code, rest) = codes.split_first()?;
            let (piece, len) = match code {
                ..=HEX => (Piece::Placeholder(code), 1),
                ESCAPE => (Piece::Text(rest.get(..1)?), 2),
                FRAGMENT.. => {
                    (Piece::Text(FRAGMENTS.split(|&byte| byte == b'|').nth(usize::from(code - FRAGMENT))?), 1)
                }
                _ => {
                    let len = codes.iter().take_while(|&&code| code > ESCAPE && code < FRAGMENT).count();
                    (Piece::Text(codes.get(..len)?), len)
                }
            };
            codes = codes.get(len..)?;
            Some(piece)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_template_is_shorter_and_decodes_to_itself() {
        const TEXT: &str = "'{t}' object has no attribute {r} | größe \u{2} {y}";
        const LEN: usize = encode::<1>(0, TEXT).1;
        let mut decoded = heapless::Vec::<u8, 64>::new();
        for piece in Message::new(const { &encode::<LEN>(0, TEXT).0 }).pieces() {
            let text = match piece {
                Piece::Text(text) => text,
                Piece::Placeholder(code) => [&b"{}"[..], b"{r}", b"{t}", b"{x}"][usize::from(code - STR)],
            };
            decoded.extend_from_slice(text).unwrap();
        }
        assert_eq!((decoded.as_slice(), LEN < TEXT.len()), (TEXT.as_bytes(), true));
    }
}
