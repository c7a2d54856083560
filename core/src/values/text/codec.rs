//! Text to bytes and back, in UTF-8, ASCII and Latin-1.

use super::points::{Characters, decode as code_point, push_code_point};
use crate::{Exc, Result, Rt, Str, Value, Vec, raise};

/// An encoding, and what to do with what it cannot express.
pub(in crate::values) struct Codec<'a, 'r> {
    name: &'static str,
    /// The code points below this take one byte, and are all that there is. Zero for UTF-8.
    limit: u32,
    errors: Option<&'a Str<'r>>,
}

impl<'a, 'r> Codec<'a, 'r> {
    /// Reads the arguments `encoding` and `errors`.
    pub fn new(rt: Rt<'r>, encoding: Option<&Value<'r>>, errors: Option<&'a Value<'r>>) -> Result<Self> {
        let given = encoding.map_or(Ok(crate::name!("utf8")), |name| name.extract::<&Str>(rt))?;
        let letters =
            given.as_bytes().iter().filter(|byte| !b"-_ ".contains(byte)).map(u8::to_ascii_lowercase);
        let is_any = |names: &[u8]| {
            names.split(|&byte| byte == b' ').any(|name| letters.clone().eq(name.iter().copied()))
        };
        let (name, limit) = match () {
            () if encoding.is_none() || is_any(b"utf8 u8") => ("utf-8", 0),
            () if is_any(b"ascii usascii") => ("ascii", 0x80),
            () if is_any(b"latin1 latin l1 iso88591") => ("latin-1", 0x100),
            () => return Err(raise!(rt, LookupError, "unknown encoding: {}", given)),
        };
        Ok(Codec { name, limit, errors: errors.map(|errors| errors.extract(rt)).transpose()? })
    }

    /// Deals with what cannot be converted at `position`.
    fn recover(&self, rt: Rt<'r>, out: &mut Vec<'r, u8>, kind: Exc, position: usize) -> Result<()> {
        let (verb, stand_in) =
            if kind == Exc::UnicodeEncodeError { ("encode", "?") } else { ("decode", "\u{FFFD}") };
        match self.errors.map_or(&b"strict"[..], Str::as_bytes) {
            b"ignore" => Ok(()),
            b"replace" => out.extend_from_slice(rt, stand_in.as_bytes()),
            b"strict" => Err(raise!(
                rt,
                class = kind.class(),
                "'{}' codec can't {} position {}",
                self.name,
                verb,
                position
            )),
            name => Err(raise!(rt, LookupError, "unknown error handler name '{}'", name)),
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
