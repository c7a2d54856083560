//! The payloads of `tuple`, `list` and `bytes`.

use crate::Native;
use crate::object::header::{Header, Layout, ONE, Object, TRACKED};
use crate::object::native::{Class, Fresh, Obj};
use crate::object::raise::{Raised, Result};
use crate::object::runtime::Rt;
use crate::object::value::Value;
use crate::object::vec::{CellVec, Vec};

/// The payload of a `tuple`: nothing but its items.
#[derive(Native)]
#[native(items = Value<'r>)]
pub struct Tuple;

/// The payload of `bytes`: nothing but its items, which a NUL follows in memory.
#[derive(Native)]
#[native(items = u8)]
pub struct Bytes;

/// The payload of a `list`.
#[derive(Native, Default)]
pub struct List<'r> {
    /// The elements.
    pub items: CellVec<'r, Value<'r>>,
}

impl<'r> Value<'r> {
    /// The items of a `tuple` or an instance of a subclass.
    #[inline]
    pub fn as_tuple(&self) -> Option<&[Value<'r>]> {
        self.downcast::<Tuple>().map(Obj::items)
    }

    /// The contents of `bytes` or an instance of a subclass.
    #[inline]
    pub fn as_bytes(&self) -> Option<&[u8]> {
        self.downcast::<Bytes>().map(Obj::items)
    }
}

impl<'r> Rt<'r> {
    /// Starts a `tuple` of `len` times `None`.
    #[cfg_attr(target_pointer_width = "64", inline)]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn start_tuple(self, len: usize) -> Result<Fresh<'r, Tuple>> {
        self.new_with_items(Tuple::class(), Tuple, len)
    }

    /// Makes a `tuple`.
    pub fn new_tuple(self, items: &[Value<'r>]) -> Result<Value<'r>> {
        let mut tuple = self.start_tuple(items.len())?;
        for (place, item) in tuple.items_mut().iter_mut().zip(items) {
            core::mem::forget(core::mem::replace(place, item.duplicate()));
        }
        Ok(tuple.finish().into())
    }

    /// Makes a `tuple` of two, in far fewer instructions than [`new_tuple`](Self::new_tuple).
    #[cfg_attr(target_pointer_width = "64", inline(always))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn new_pair(self, pair: [Value<'r>; 2]) -> Result<Value<'r>> {
        let items = Layout::items_offset::<Tuple>();
        let Some(block) = self.allocate(items + 2 * size_of::<Value>()) else {
            return Err(Raised::already());
        };
        // SAFETY: the block has the size of a tuple of two, and all of it is written before any other code runs.
        unsafe {
            block.cast().write(Header { word: ONE | TRACKED, class: Tuple::CLASS.cast() });
            block.add(size_of::<Header>()).cast().write(2usize);
            block.add(items).cast().write(pair);
            Ok(Value::adopt(self, Object::at(block.as_ptr())))
        }
    }

    /// Makes a `list`.
    pub fn new_list(self, items: Vec<'r, Value<'r>>) -> Result<Value<'r>> {
        Ok(self.new_object(List { items: items.into() })?.into())
    }

    /// Makes `bytes`.
    pub fn new_bytes(self, contents: &[u8]) -> Result<Value<'r>> {
        let mut bytes = self.new_with_items(Bytes::class(), Bytes, contents.len())?;
        bytes.items_mut().iter_mut().zip(contents).for_each(|(to, from)| *to = *from);
        Ok(bytes.finish().into())
    }
}
