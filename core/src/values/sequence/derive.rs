//! New sequences from old ones: slices, concatenation and repetition.

use super::Sequence;
use crate::values::buffer::{build_bytes, copy};
use crate::values::{HOST, Span, text};
use crate::{Bytes, Class, Result, Rt, Slot, Str, StrHead, Value, Vec, raise};

/// A tuple or a list, as `like` is.
#[inline]
fn of_values<'r>(rt: Rt<'r>, like: &Sequence<'_, 'r>, items: Vec<'r, Value<'r>>) -> Result<Value<'r>> {
    if let Sequence::List(_) = like { rt.new_list(items) } else { rt.tuple_from(items) }
}

/// A `str`, `bytes` or a `bytearray`, as `like` is, of the `len` bytes that `fill` writes.
#[cfg_attr(target_pointer_width = "64", inline(always))]
fn of_bytes<'r>(
    rt: Rt<'r>,
    like: &Sequence<'_, 'r>,
    len: usize,
    fill: &mut dyn FnMut(&mut [u8]),
) -> Result<Value<'r>> {
    if let Sequence::Str(_) = like {
        return Str::build(rt, StrHead::class(), len, fill);
    }
    let bytes = build_bytes(rt, Bytes::class(), len, fill)?;
    #[cfg(feature = "full")]
    if let Sequence::ByteArray(_) = like {
        return Value::new(rt, crate::values::ByteArray::new(rt, bytes.items())?);
    }
    Ok(bytes.into())
}

impl<'r> Sequence<'_, 'r> {
    /// Appends the selected items to `out`, which has room for them. Making that room may have run a
    /// finalizer, so some of them may be gone.
    #[cfg_attr(target_pointer_width = "64", inline)]
    pub(in crate::values) fn copy_items(
        &self,
        rt: Rt<'r>,
        span: Span,
        out: &mut Vec<'r, Value<'r>>,
    ) -> Result<()> {
        if HOST && span.step == 1 {
            let stretch = span.start..span.start + span.len;
            return self
                .with_values(|items| out.extend_from_slice(rt, items.get(stretch).unwrap_or_default()));
        }
        if HOST {
            self.with_values(|items| {
                let selected = span.indices().filter_map(|at| items.get(at));
                selected.for_each(|item| core::mem::forget(out.push_within_capacity(item.duplicate())))
            });
            return Ok(());
        }
        for index in 0..span.len {
            if let Some(item) = self.get(span.at(index)) {
                out.push(rt, item)?;
            }
        }
        Ok(())
    }

    /// Copies the bytes from `start` on into `out`.
    #[inline]
    fn read(&self, start: usize, out: &mut [u8]) {
        #[cfg(feature = "full")]
        if let Sequence::ByteArray(array) = self {
            return array.read(start, out);
        }
        copy(self.bytes().get(start..).unwrap_or_default(), out);
    }
}

#[inline(never)]
pub(super) fn select<'r>(
    rt: Rt<'r>,
    this: &Value<'r>,
    sequence: &Sequence<'_, 'r>,
    span: Span,
) -> Result<Value<'r>> {
    match sequence {
        Sequence::Tuple(_) | Sequence::Str(_) | Sequence::Bytes(_)
            if HOST && span.step == 1 && span.len == sequence.size() && !this.class().is_heap() =>
        {
            Ok(this.clone())
        }
        Sequence::Tuple(_) | Sequence::List(_) => {
            let mut items = Vec::with_capacity(rt, span.len)?;
            sequence.copy_items(rt, span, &mut items)?;
            of_values(rt, sequence, items)
        }
        Sequence::Str(string) if !string.is_ascii() => text::select(rt, string, span),
        Sequence::Str(string) if HOST && span.step == 1 => {
            text::substring(rt, string.as_bytes().get(span.start..span.start + span.len).unwrap_or_default())
        }
        _ => of_bytes(rt, sequence, span.len, &mut |out| match sequence.bytes() {
            _ if span.step == 1 => sequence.read(span.start, out),
            bytes @ [_, ..] if HOST => {
                out.iter_mut()
                    .zip(span.indices())
                    .for_each(|(to, at)| *to = bytes.get(at).map_or(0, |byte| *byte));
            }
            _ => {
                for (index, to) in out.iter_mut().enumerate() {
                    sequence.read(span.at(index), core::slice::from_mut(to));
                }
            }
        }),
    }
}

/// Leaves an operand that does not suit to its own reflected method, if it has one.
#[cold]
fn decline<'r>(rt: Rt<'r>, this: &Value<'r>, other: &Value<'r>, reflected: Slot) -> Result<Value<'r>> {
    if HOST && (Sequence::of(other).is_some() || other.class().lookup(rt, reflected.name()).is_none()) {
        let verb = if reflected == Slot::RAdd { "concatenate" } else { "multiply" };
        return Err(raise!(rt, TypeError, "can't {} '{t}' with '{t}'", verb, this, other));
    }
    Ok(Value::NOT_IMPLEMENTED)
}

#[inline(never)]
pub(super) fn concatenate<'r>(
    rt: Rt<'r>,
    this: &Value<'r>,
    left: &Sequence<'_, 'r>,
    other: &Value<'r>,
) -> Result<Value<'r>> {
    #[cfg(target_pointer_width = "64")]
    if let (Sequence::Str(left), Some(right)) = (left, other.as_str()) {
        return left.plus(rt, right);
    }
    let lent;
    let right = match Sequence::of(other) {
        Some(right) if core::mem::discriminant(left) == core::mem::discriminant(&right) => right,
        _ if left.holds_values() || matches!(left, Sequence::Str(_)) => {
            return decline(rt, this, other, Slot::RAdd);
        }
        _ => {
            lent = rt.bytes_like_if_any(other)?;
            let Some(bytes) = &lent else { return decline(rt, this, other, Slot::RAdd) };
            Sequence::Bytes(bytes.items())
        }
    };
    let middle = left.size();
    let len = middle.saturating_add(right.size());
    if left.holds_values() {
        let mut items = Vec::with_capacity(rt, len)?;
        left.copy_items(rt, Span::first(middle), &mut items)?;
        right.copy_items(rt, Span::first(len - middle), &mut items)?;
        return of_values(rt, left, items);
    }
    of_bytes(rt, left, len, &mut |out| {
        left.read(0, out);
        right.read(0, out.get_mut(middle..).unwrap_or_default());
    })
}

/// The size of a sequence that is repeated `count` times. One that is too large for a word is too large for
/// the heap.
#[inline]
pub(in crate::values) fn repeated_len(size: usize, count: isize) -> usize {
    size.saturating_mul(count.max(0) as usize)
}

#[inline(never)]
pub(super) fn repeat<'r>(
    rt: Rt<'r>,
    this: &Value<'r>,
    sequence: &Sequence<'_, 'r>,
    count: &Value<'r>,
) -> Result<Value<'r>> {
    if !rt.has_index(count) {
        return decline(rt, this, count, Slot::RMul);
    }
    let count = count.extract(rt)?;
    let size = sequence.size();
    let len = repeated_len(size, count);
    if sequence.holds_values() {
        let mut items = Vec::with_capacity(rt, len)?;
        match sequence.get(0).filter(|_| HOST && size == 1) {
            Some(only) => items.resize_with(rt, len, || only.duplicate())?,
            None => {
                for _ in 0..len.checked_div(size).unwrap_or(0) {
                    sequence.copy_items(rt, Span::first(size), &mut items)?;
                }
            }
        }
        return of_values(rt, sequence, items);
    }
    if HOST && len > isize::MAX as usize && !sequence.bytes().is_empty() {
        return Err(raise!(rt, OverflowError, "repeated {t} is too long", this));
    }
    of_bytes(rt, sequence, len, &mut |out| {
        sequence.read(0, out);
        let mut done = size;
        while let Some((head, tail @ [_, ..])) = out.split_at_mut_checked(done) {
            copy(head, tail);
            done = done.saturating_mul(2);
        }
    })
}
