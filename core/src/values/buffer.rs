//! The buffer suite: how one object lends its bytes to another.

use crate::{Args, Bytes, Class, Native, Obj, Result, Rt, Slot, Value, class, raise};
use core::cell::Cell;

/// Finds the bytes in the object that holds them.
type View = for<'a, 'r> fn(&'a Value<'r>) -> &'a [Cell<u8>];

/// Bytes on loan from an object, which it keeps alive and in place. A class lends its bytes by returning
/// one from `__buffer__`, and [`Rt::buffer`] asks for it.
///
/// ```
/// # use tintype_core::{*, values::Buffer};
/// use core::cell::Cell;
///
/// #[derive(Native, Default)]
/// struct Frame([Cell<u8>; 4]);
///
/// #[class(FRAME)]
/// impl Frame {
///     fn __buffer__(this: Value<'_>, _flags: Option<isize>) -> Buffer<'_> {
///         Buffer::writable(this, |this| this.downcast::<Frame>().map_or(&[], |frame| &frame.0))
///     }
/// }
///
/// # Runtime::new(&std::alloc::System, Options::default()).unwrap().run(|rt| {
/// let frame = Value::new(rt, Frame::default())?;
/// rt.buffer(&frame)?.cells().unwrap()[1].set(7);
/// assert_eq!(rt.bytes_like(&frame)?.items(), [0, 7, 0, 0]);
/// # Ok(()) }).unwrap();
/// ```
#[derive(Native)]
pub struct Buffer<'r> {
    holder: Value<'r>,
    /// Without one, the holder is `bytes`.
    view: Option<View>,
    /// The object that lent the bytes, if it is not their holder.
    lender: Value<'r>,
}

#[class(BUFFER, name = "buffer")]
impl Buffer<'_> {}

impl<'r> Buffer<'r> {
    /// Lends the bytes that `view` finds in `owner`. They should be the same ones each time.
    #[inline]
    pub fn writable(owner: Value<'r>, view: View) -> Self {
        Buffer { holder: owner, view: Some(view), lender: Value::NONE }
    }

    /// Lends `bytes`, which cannot be written.
    #[inline]
    pub fn read_only(bytes: Obj<'r, Bytes>) -> Self {
        Buffer { holder: bytes.into(), view: None, lender: Value::NONE }
    }

    /// Keeps one more object alive.
    #[cfg(feature = "full")]
    pub(super) fn lent_by(self, lender: Value<'r>) -> Self {
        Buffer { lender, ..self }
    }

    /// The bytes, unless they are read-only.
    #[inline]
    pub fn cells(&self) -> Option<&[Cell<u8>]> {
        self.view.map(|view| view(&self.holder))
    }

    /// The number of bytes.
    pub fn len(&self) -> usize {
        self.cells().map_or_else(|| self.holder.as_bytes().map_or(0, <[u8]>::len), <[_]>::len)
    }

    /// Whether there are no bytes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Copies the bytes from `offset` on into `out`, for as far as both reach.
    pub fn read(&self, offset: usize, out: &mut [u8]) {
        match self.cells() {
            Some(cells) => read_cells(cells.get(offset..).unwrap_or_default(), out),
            None => {
                copy(self.holder.as_bytes().and_then(|bytes| bytes.get(offset..)).unwrap_or_default(), out)
            }
        }
    }
}

pub(super) fn read_cells(cells: &[Cell<u8>], out: &mut [u8]) {
    out.iter_mut().zip(cells).for_each(|(to, from)| *to = from.get());
}

/// Copies for as far as both reach.
#[inline]
pub(super) fn copy(bytes: &[u8], out: &mut [u8]) {
    out.iter_mut().zip(bytes).for_each(|(to, from)| *to = *from);
}

/// Makes an instance of `bytes` or a subclass, whose `len` bytes `fill` writes.
pub(super) fn build_bytes<'r>(
    rt: Rt<'r>,
    class: &crate::Type<'r>,
    len: usize,
    fill: &mut dyn FnMut(&mut [u8]),
) -> Result<Obj<'r, Bytes>> {
    let mut bytes = rt.new_with_items(class, Bytes, len)?;
    fill(bytes.items_mut());
    Ok(bytes.finish())
}

impl<'r> Rt<'r> {
    /// Borrows the bytes of `value`, or raises `TypeError` if it lends none.
    pub fn buffer(self, value: &Value<'r>) -> Result<Obj<'r, Buffer<'r>>> {
        self.buffer_if_any(value)?.ok_or_else(|| not_bytes(self, value))
    }

    /// As [`buffer`](Self::buffer), with `None` for a value that lends no bytes.
    pub fn buffer_if_any(self, value: &Value<'r>) -> Result<Option<Obj<'r, Buffer<'r>>>> {
        if let Some(bytes) = value.downcast::<Bytes>() {
            return self.new_object(Buffer::read_only(bytes.clone())).map(Some);
        }
        let lent = self.call_slot(value, Slot::Buffer, Args::one(&Value::int(0)))?.into_option();
        lent.map(|lent| lent.into_obj().map_err(|other| self.wrong_result(Slot::Buffer, &other))).transpose()
    }

    /// What a bytes-like value holds now: the value itself if it is `bytes`, and otherwise a copy.
    pub fn bytes_like(self, value: &Value<'r>) -> Result<Obj<'r, Bytes>> {
        self.bytes_like_if_any(value)?.ok_or_else(|| not_bytes(self, value))
    }

    /// As [`bytes_like`](Self::bytes_like), with `None` for a value that lends no bytes.
    pub fn bytes_like_if_any(self, value: &Value<'r>) -> Result<Option<Obj<'r, Bytes>>> {
        if let Some(bytes) = value.downcast::<Bytes>() {
            return Ok(Some(bytes.clone()));
        }
        let Some(buffer) = self.buffer_if_any(value)? else { return Ok(None) };
        build_bytes(self, Bytes::class(), buffer.len(), &mut |out| buffer.read(0, out)).map(Some)
    }
}

#[cold]
fn not_bytes<'r>(rt: Rt<'r>, value: &Value<'r>) -> crate::Raised {
    raise!(rt, TypeError, "a bytes-like object is required, not '{t}'", value)
}
