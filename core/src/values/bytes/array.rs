//! `bytearray`.

use super::byte;
use crate::values::buffer::{Buffer, read_cells};
use crate::values::sequence::{self, index_of, out_of_range};
use crate::values::slice::{Slice, Span, position};
use crate::{Args, Bytes, Field, Native, Obj, Result, Rt, Slot, Value, class, raise};
use core::cell::Cell;

/// The bytes of a `bytearray`, with room to grow. It is an object of its own so that a [`Buffer`] can hold
/// on to it: while another reference exists, the bytes are on loan.
#[derive(Native)]
#[native(items = Cell<u8>)]
struct Storage {
    len: Cell<usize>,
}

#[class(STORAGE, name = "storage")]
impl Storage {}

/// All the room in a storage, and how much of it is used.
#[inline]
fn room<'a>(storage: &'a Value<'_>) -> (&'a [Cell<u8>], usize) {
    storage.downcast::<Storage>().map_or((&[], 0), |storage| (storage.items(), storage.len.get()))
}

#[inline]
fn cells<'a>(storage: &'a Value<'_>) -> &'a [Cell<u8>] {
    let (room, len) = room(storage);
    room.get(..len).unwrap_or_default()
}

/// Copies in order of position, or in the opposite order, so that the two may overlap.
fn shift(from: &[Cell<u8>], to: &[Cell<u8>], backwards: bool) {
    let pairs = from.iter().zip(to);
    if backwards {
        pairs.rev().for_each(|(from, to)| to.set(from.get()))
    } else {
        pairs.for_each(|(from, to)| to.set(from.get()))
    }
}

/// The payload of a `bytearray`. [`Rt::buffer`] lends its bytes, and until they come back it cannot change
/// its length.
#[derive(Native, Default)]
pub struct ByteArray<'r> {
    storage: Field<'r>,
}

impl<'r> ByteArray<'r> {
    /// One that holds a copy of `bytes`.
    pub fn new(rt: Rt<'r>, bytes: &[u8]) -> Result<Self> {
        let array = ByteArray::default();
        array.extend_from_slice(rt, bytes).map(|()| array)
    }

    /// The number of bytes.
    pub fn len(&self) -> usize {
        room(&self.storage.get_or_none()).1
    }

    /// Whether there are no bytes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The byte at `position`.
    pub fn get(&self, position: usize) -> Option<u8> {
        cells(&self.storage.get_or_none()).get(position).map(Cell::get)
    }

    /// Copies the bytes from `offset` on into `out`, for as far as both reach.
    pub fn read(&self, offset: usize, out: &mut [u8]) {
        read_cells(cells(&self.storage.get_or_none()).get(offset..).unwrap_or_default(), out);
    }

    /// Adds bytes at the end.
    pub fn extend_from_slice(&self, rt: Rt<'r>, bytes: &[u8]) -> Result<()> {
        if crate::values::HOST
            && let Some(storage) = self.storage.take()
        {
            let end = storage.downcast::<Storage>().filter(|_| storage.is_unique()).and_then(|storage| {
                let spare = storage.items().get(storage.len.get()..)?.get(..bytes.len())?;
                spare.iter().zip(bytes).for_each(|(cell, &byte)| cell.set(byte));
                Some(storage.len.replace(storage.len.get() + bytes.len()))
            });
            self.storage.set(storage);
            if end.is_some() {
                return Ok(());
            }
        }
        self.splice(rt, &|len| Span { start: len, step: 1, len: 0 }, bytes)
    }

    fn check_not_lent(&self, rt: Rt<'r>) -> Result<()> {
        let storage = self.storage.take();
        let is_lent = storage.as_ref().is_some_and(|storage| !storage.is_unique());
        self.storage.replace(storage);
        if is_lent {
            Err(raise!(rt, BufferError, "Existing exports of data: object cannot be re-sized"))
        } else {
            Ok(())
        }
    }

    /// Moves the bytes to a storage of `capacity`, unless a finalizer has made them more than that.
    fn relocate(&self, rt: Rt<'r>, capacity: usize) -> Result<()> {
        let fresh = rt.new_with_items(STORAGE.get(), Storage { len: Cell::new(0) }, capacity)?.finish();
        self.check_not_lent(rt)?;
        let old = &self.storage.get_or_none();
        if cells(old).len() <= capacity {
            shift(cells(old), fresh.items(), false);
            fresh.len.set(cells(old).len());
            self.storage.set(fresh.into());
        }
        Ok(())
    }

    /// Puts `new` in place of the bytes that `select` picks from a given length. No bytes delete any slice.
    fn splice(&self, rt: Rt<'r>, select: &dyn Fn(usize) -> Span, new: &[u8]) -> Result<()> {
        let (span, len, new_len) = loop {
            let (capacity, len) = {
                let storage = &self.storage.get_or_none();
                (room(storage).0.len(), room(storage).1)
            };
            let span = select(len);
            if !new.is_empty() {
                span.admit(rt, new.len())?;
            }
            let new_len = (len - span.len).saturating_add(new.len());
            if new_len != len {
                self.check_not_lent(rt)?;
            }
            if new_len <= capacity {
                break (span, len, new_len);
            }
            self.relocate(rt, new_len.max(len + len / 2))?;
        };
        let Ok(storage) = self.storage.get_or_none().into_obj::<Storage>() else { return Ok(()) };
        let room = storage.items();
        let from = |start: usize, end: usize| room.get(start..end).unwrap_or_default();
        if new_len != len && span.step == 1 {
            shift(from(span.start + span.len, len), from(span.start + new.len(), new_len), new_len > len);
        } else if new_len != len {
            span.close_gaps(len, &mut |old, new| shift(from(old, len), from(new, new + 1), false));
        }
        storage.len.set(new_len);
        if crate::values::HOST && span.step == 1 {
            from(span.start, new_len).iter().zip(new).for_each(|(cell, &byte)| cell.set(byte));
        } else {
            new.iter().enumerate().for_each(|(index, &byte)| {
                room.get(span.at(index)).into_iter().for_each(|cell| cell.set(byte))
            });
        }
        Ok(())
    }

    fn assign(&self, rt: Rt<'r>, bytes: &[u8]) -> Result<()> {
        self.splice(rt, &Span::first, bytes)
    }
}

#[class(BYTEARRAY, name = "bytearray", subclass, sequence)]
impl<'r> ByteArray<'r> {
    #[keywords]
    fn __new__(_args: Args<'_, 'r>) -> Self {
        ByteArray::default()
    }

    #[keywords]
    fn __init__(
        &self,
        rt: Rt<'r>,
        source: Option<&Value<'r>>,
        encoding: Option<&Value<'r>>,
        errors: Option<&Value<'r>>,
    ) -> Result<()> {
        self.assign(rt, super::encoded(rt, [source, encoding, errors])?.items())
    }

    const __hash__: () = ();

    #[slots(Repr, Len..=Iter)]
    fn inspect(rt: Rt<'r>, this: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
        sequence::inspect(rt, this, slot)
    }

    #[slots(Add, Mul..=RMul, Lt..=Ge, Contains..=GetItem)]
    fn combine(rt: Rt<'r>, this: &Value<'r>, other: &Value<'r>, slot: Slot) -> Result<Value<'r>> {
        sequence::combine(rt, this, other, slot)
    }

    #[slots(SetItem..=DelItem)]
    fn change(rt: Rt<'r>, this: &Obj<'r, Self>, key: &Value<'r>, value: Option<&Value<'r>>) -> Result<()> {
        if let Some(slice) = key.downcast::<Slice>() {
            let bounds = slice.bounds(rt)?;
            let new = value.map(|value| rt.bytes_from(value)).transpose()?;
            return this.splice(rt, &|len| bounds.fit(len), new.as_ref().map_or(&[], Obj::items));
        }
        let (index, byte) = (index_of(rt, key)?, value.map(|value| byte(rt, value)).transpose()?);
        let storage = this.storage.get_or_none();
        let start = position(index, cells(&storage).len());
        let cell = cells(&storage).get(start).ok_or_else(|| out_of_range(rt, this.as_value()))?;
        if let Some(byte) = byte {
            cell.set(byte);
            return Ok(());
        }
        drop(storage);
        this.splice(rt, &|_| Span { start, step: 1, len: 1 }, &[])
    }

    #[slots(IAdd, IMul)]
    fn grow<'a>(rt: Rt<'r>, this: &'a Obj<'r, Self>, other: &Value<'r>, slot: Slot) -> Result<&'a Value<'r>> {
        if slot == Slot::IAdd {
            this.extend_from_slice(rt, rt.bytes_like(other)?.items())?;
        } else {
            let repeated = sequence::combine(rt, this.as_value(), &rt.index(other)?, Slot::Mul)?;
            this.assign(rt, rt.bytes_like(&repeated)?.items())?;
        }
        Ok(this.as_value())
    }

    #[cfg(not(target_os = "none"))]
    fn append(&self, rt: Rt<'r>, item: &Value<'r>) -> Result<()> {
        self.extend_from_slice(rt, &[byte(rt, item)?])
    }

    #[cfg(not(target_os = "none"))]
    fn extend(&self, rt: Rt<'r>, iterable: &Value<'r>) -> Result<()> {
        self.extend_from_slice(rt, rt.bytes_from(iterable)?.items())
    }

    fn __buffer__(rt: Rt<'r>, this: &Obj<'r, Self>, _flags: Option<isize>) -> Result<Buffer<'r>> {
        if this.storage.is_empty() {
            this.relocate(rt, 0)?;
        }
        Ok(Buffer::writable(this.storage.get_or_none(), cells).lent_by(this.as_value().clone()))
    }

    #[keywords]
    fn decode(
        rt: Rt<'r>,
        this: &Value<'r>,
        encoding: Option<&Value<'r>>,
        errors: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        Bytes::decode(rt, this, encoding, errors)
    }

    #[keywords]
    fn hex(
        rt: Rt<'r>,
        this: &Value<'r>,
        sep: Option<&Value<'r>>,
        bytes_per_sep: Option<isize>,
    ) -> Result<Value<'r>> {
        Bytes::hex(rt, this, sep, bytes_per_sep)
    }

    #[cfg(not(target_os = "none"))]
    #[classmethod]
    fn fromhex(rt: Rt<'r>, cls: &Value<'r>, text: &Value<'r>) -> Result<Value<'r>> {
        Bytes::fromhex(rt, cls, text)
    }
}
