//! Text to bytes and back, in UTF-8, ASCII and Latin-1.

use super::points::{Characters, decode as code_point, push_code_point};
use crate::{Exc, Result, Rt, Str, Value, Vec, raise};

/// An encoding, and what to do with what it cannot express.
pub(in crate::values) struct Codec<'a, 'r> {
    name: &'a Str<'r>,
    /// The code points below this take one byte, and are all that there is. Zero for UTF-8.
    limit: u32,
    errors: Option<&'a Str<'r>>,
}

#[cold]
fn unknown<'r>(rt: Rt<'r>, name: &Str<'r>) -> crate::Raised {
    raise!(rt, LookupError, "unknown encoding or error handler: {}", name)
}

impl<'a, 'r> Codec<'a, 'r> {
    /// Reads the arguments `encoding` and `errors`.
    pub fn new(rt: Rt<'r>, encoding: Option<&'a Value<'r>>, errors: Option<&'a Value<'r>>) -> Result<Self> {
        const KNOWN: [(&[u8], u32); 5] =
            [(b"utf8", 0), (b"ascii", 0x80), (b"latin1", 0x100), (b"iso88591", 0x100), (b"usascii", 0x80)];
        let name = encoding.map_or(Ok(crate::name!("utf-8")), |name| name.extract::<&Str>(rt))?;
        for (mut rest, limit) in KNOWN.iter().copied() {
            let mut same = true;
            for byte in name.as_bytes() {
                if !matches!(byte, b'-' | b'_' | b' ') {
                    same &= rest.split_off_first() == Some(&byte.to_ascii_lowercase());
                }
            }
            if same && rest.is_empty() {
                return Ok(Codec {
                    name,
                    limit,
                    errors: errors.map(|errors| errors.extract(rt)).transpose()?,
                });
            }
        }
        Err(unknown(rt, name))
    }

    /// Deals with what cannot be converted at `position`.
    fn recover(&self, rt: Rt<'r>, out: &mut Vec<'r, u8>, kind: Exc, position: usize) -> Result<()> {
        let stand_in = if kind == Exc::UnicodeEncodeError { "?" } else { "\u{FFFD}" };
        let errors = self.errors.unwrap_or(crate::name!("strict"));
        match errors.position_in("strict ignore replace") {
            0 => {
                Err(raise!(rt, class = kind.class(), "'{}' codec fails at position {}", self.name, position))
            }
            1 => Ok(()),
            2 => out.extend_from_slice(rt, stand_in.as_bytes()),
            _ => Err(unknown(rt, errors)),
        }
    }

    pub fn encode(&self, rt: Rt<'r>, text: &Str<'r>) -> Result<Value<'r>> {
        if text.is_ascii() || (crate::values::HOST && self.limit == 0 && text.to_str().is_some()) {
            return rt.new_bytes(text.as_bytes());
        }
        let mut out = Vec::new();
        for (position, character) in Characters(text.as_bytes()).enumerate() {
            match code_point(character) {
                point if point < self.limit => out.push(rt, point as u8),
                ..0xD800 | 0xE000.. if self.limit == 0 => out.extend_from_slice(rt, character),
                _ => self.recover(rt, &mut out, Exc::UnicodeEncodeError, position),
            }?;
        }
        rt.new_bytes(&out)
    }

    pub fn decode(&self, rt: Rt<'r>, bytes: &[u8]) -> Result<Value<'r>> {
        if crate::values::HOST && (bytes.is_ascii() || (self.limit == 0 && str::from_utf8(bytes).is_ok())) {
            return rt.new_str(bytes);
        }
        let (mut out, mut position) = (Vec::new(), 0);
        while let Some(rest @ [first, ..]) = bytes.get(position..) {
            let (good, bad) = match rest.utf8_chunks().take(usize::from(self.limit == 0)).next() {
                Some(chunk) => {
                    out.extend_from_slice(rt, chunk.valid().as_bytes())?;
                    (chunk.valid().len(), chunk.invalid().len())
                }
                None if u32::from(*first) < self.limit => {
                    push_code_point(rt, &mut out, u32::from(*first)).map(|()| (1, 0))?
                }
                None => (0, 1),
            };
            if bad != 0 {
                self.recover(rt, &mut out, Exc::UnicodeDecodeError, position + good)?;
            }
            position += good + bad;
        }
        rt.new_str(&*out)
    }
}
