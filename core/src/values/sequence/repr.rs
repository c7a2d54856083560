//! `repr` of sequences, and of containers that contain themselves.

use super::Sequence;
use crate::values::text::{Literal, quote};
use crate::{CellVec, Native, Result, Rt, Value, Vec, write_text};

/// The identities of the containers whose `repr` is being made, outermost first.
#[derive(Native, Default)]
struct Open<'r>(CellVec<'r, usize>);

/// What `write` writes between two brackets, or `...` between them if that is already under way for `this`.
pub(in crate::values) fn guard_repr<'r>(
    rt: Rt<'r>,
    this: &Value<'r>,
    [opening, closing]: [u8; 2],
    write: &mut dyn FnMut(&mut Vec<'r, u8>) -> Result<()>,
) -> Result<Value<'r>> {
    let open = &rt.state::<Open>()?.0;
    if (0..open.len()).any(|depth| open.copied(depth) == Some(this.id())) {
        return rt.new_str(&[opening, b'.', b'.', b'.', closing]);
    }
    let mut out = Vec::new();
    out.push(rt, opening)?;
    open.push(rt, this.id())?;
    let outcome = write(&mut out);
    open.pop();
    outcome?;
    out.push(rt, closing)?;
    rt.new_str(&*out)
}

#[inline(never)]
pub(super) fn repr<'r>(rt: Rt<'r>, this: &Value<'r>, sequence: &Sequence<'_, 'r>) -> Result<Value<'r>> {
    let brackets = match sequence {
        Sequence::Tuple(_) => *b"()",
        Sequence::List(_) => *b"[]",
        Sequence::Str(text) => return quote(rt, text.as_bytes(), Literal::Str),
        Sequence::Bytes(bytes) => return quote(rt, bytes, Literal::Bytes),
        #[cfg(feature = "full")]
        Sequence::ByteArray(_) => {
            return crate::text!(
                rt,
                "{t}({})",
                this,
                quote(rt, rt.bytes_like(this)?.items(), Literal::ByteArray)?
            );
        }
    };
    guard_repr(rt, this, brackets, &mut |out| {
        let mut index = 0;
        while let Some(item) = sequence.get(index) {
            rt.tick()?;
            if index == 0 { write_text!(rt, out, "{r}", item) } else { write_text!(rt, out, ", {r}", item) }?;
            index += 1;
        }
        if let Sequence::Tuple([_]) = sequence { out.push(rt, b',') } else { Ok(()) }
    })
}
