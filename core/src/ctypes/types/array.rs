//! Array types, and the elements and slices of arrays.

use super::metaclass::{CTYPE, Class, array_length};
use crate::ctypes::access::Member;
use crate::ctypes::base::CDATA;
use crate::ctypes::info::HeapInfo;
use crate::ctypes::memory::Word;
use crate::ctypes::{CData, Kind, StgInfo, abi};
#[cfg(feature = "full")]
use crate::values::Slice;
use crate::{Args, Exc, Obj, Result, Rt, Type, Value, class, name, raise, text};

/// `element * length`. While such a type is alive, asking again gives the same one.
pub fn array_type<'r>(rt: Rt<'r>, element: &Type<'r>, length: usize) -> Result<Obj<'r, Type<'r>>> {
    let is_wanted = |class: &Type<'r>| {
        class.data_as::<HeapInfo>().is_some_and(|info| {
            info.plain.get() && info.length == length && info.proto.as_deref() == Some(element)
        })
    };
    find_or_make(rt, element, length, &is_wanted, &|| {
        let attributes =
            [(name!("_length_"), &Value::word(length)), (name!("_type_"), &element.to_value(rt))];
        let class = super::derive(rt, text!(rt, "{}_Array_{}", element, length)?, ARRAY.get(), &attributes)?;
        if let Some(info) = class.data_as::<HeapInfo>() {
            info.plain.set(true);
        }
        Ok(class)
    })
}

/// A microcontroller has room for few classes, so it searches them all and keeps no table.
#[cfg(not(all(feature = "full", target_pointer_width = "64")))]
fn find_or_make<'r>(
    rt: Rt<'r>,
    _: &Type<'r>,
    _: usize,
    is_wanted: &dyn Fn(&Type<'r>) -> bool,
    make: &dyn Fn() -> Result<Class<'r>>,
) -> Result<Class<'r>> {
    rt.find_class(is_wanted).map_or_else(make, Ok)
}

#[cfg(all(feature = "full", target_pointer_width = "64"))]
fn find_or_make<'r>(
    rt: Rt<'r>,
    element: &Type<'r>,
    length: usize,
    is_wanted: &dyn Fn(&Type<'r>) -> bool,
    make: &dyn Fn() -> Result<Class<'r>>,
) -> Result<Class<'r>> {
    use crate::WeakRef;
    let target = |reference: Value<'r>| reference.downcast::<WeakRef>()?.get()?.into_type().ok();
    let (table, limit) = &rt.state::<crate::ctypes::state::State>()?.arrays;
    let key = Value::word(core::ptr::from_ref(element).addr() ^ length.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    if let Some(class) = table.get(rt, &key)?.and_then(target).filter(|class| is_wanted(class)) {
        return Ok(class);
    }
    let class = make()?;
    if table.len() >= limit.get() {
        for position in 0..table.end() {
            if table.value_at(position).and_then(target).is_none() {
                table.remove_at(position);
            }
        }
        limit.set(table.len() * 2 + 16);
    }
    table.insert(rt, &key, WeakRef::new(rt, class.as_value(), None)?.as_value())?;
    Ok(class)
}

struct ArrayType;

#[class(ARRAY_TYPE, name = "PyCArrayType", module = "_ctypes", base = CTYPE, subclass)]
impl ArrayType {
    #[keywords]
    fn __init__<'r>(rt: Rt<'r>, this: &Class<'r>, _args: Args<'_, 'r>) -> Result<()> {
        let length = array_length(rt, &rt.getattr(this.as_value(), name!("_length_"))?)?;
        let element = rt.getattr(this.as_value(), name!("_type_"))?;
        let element = StgInfo::of_value(rt, &element)?;
        let shape = element.shape().array(length, abi(rt));
        let shape = shape.ok_or_else(|| raise!(rt, OverflowError, "{} is too large", this))?;
        element.finalize();
        HeapInfo::attach(rt, this, Kind::Array, shape, &|array| {
            (array.length, array.stride, array.nests) = (length, element.size(), element.has_members());
            array.element = Word::new(0, element.size(), element.bits(rt), element.plain_scalar());
            array.proto = Some(element.class().to_obj(rt));
        })?;
        #[cfg(feature = "full")]
        crate::ctypes::text::add_string_attributes(rt, this)?;
        Ok(())
    }
}

/// An array and the type of its elements.
struct Elements<'a, 'r> {
    array: &'a Obj<'r, CData<'r>>,
    element: StgInfo<'a, 'r>,
    length: usize,
}

impl<'a, 'r> Elements<'a, 'r> {
    fn of(rt: Rt<'r>, array: &'a Obj<'r, CData<'r>>) -> Result<Self> {
        let info = array.as_value().class().data_as::<HeapInfo>().filter(|info| info.kind == Kind::Array);
        match info.and_then(|info| Some((StgInfo::of(rt, info.proto.as_ref()?)?, info.length))) {
            Some((element, length)) => Ok(Elements { array, element, length }),
            None => Err(rt.wrong_type(array.as_value(), ARRAY.get())),
        }
    }

    fn at(&self, rt: Rt<'r>, index: usize) -> Result<Member<'a, 'r>> {
        if index >= self.length {
            return Err(raise!(rt, IndexError, "invalid index"));
        }
        Ok(Member::element(rt, self.array.position(), self.array.as_value().class(), self.element, index))
    }

    fn index(&self, rt: Rt<'r>, key: &Value<'r>) -> Result<Member<'a, 'r>> {
        self.at(rt, wrap_index(rt.index_isize(key, Some(Exc::IndexError))?, self.length))
    }
}

/// Counts a negative index from the end. One that is out of range stays so.
#[inline(always)]
pub(in crate::ctypes) fn wrap_index(index: isize, length: usize) -> usize {
    if index < 0 { length.wrapping_add_signed(index) } else { index as usize }
}

struct Array;

/// `ctypes.Array`.
#[class(ARRAY, module = "_ctypes", base = CDATA, metaclass = ARRAY_TYPE, subclass)]
impl Array {
    #[keywords]
    fn __init__<'r>(rt: Rt<'r>, this: &Obj<'r, CData<'r>>, args: Args<'_, 'r>) -> Result<()> {
        let mut items = args.positional().iter().enumerate();
        items.try_for_each(|(index, item)| rt.setitem(this.as_value(), &Value::word(index), item))
    }

    fn __len__<'r>(rt: Rt<'r>, this: &Obj<'r, CData<'r>>) -> Result<usize> {
        Ok(Elements::of(rt, this)?.length)
    }

    fn __getitem__<'r>(rt: Rt<'r>, this: &Obj<'r, CData<'r>>, key: &Value<'r>) -> Result<Value<'r>> {
        let elements = Elements::of(rt, this)?;
        #[cfg(feature = "full")]
        if let Some(slice) = key.downcast::<Slice>() {
            let span = slice.bounds(rt)?.fit(elements.length);
            let first =
                Member::element(rt, this.position(), this.as_value().class(), elements.element, span.start);
            return first.get_slice(rt, this.as_value(), span.step, span.len);
        }
        elements.index(rt, key)?.get(rt, this.as_value())
    }

    #[slots(SetItem..=DelItem)]
    fn assign<'r>(
        rt: Rt<'r>,
        this: &Obj<'r, CData<'r>>,
        key: &Value<'r>,
        value: Option<&Value<'r>>,
    ) -> Result<()> {
        let elements = Elements::of(rt, this)?;
        let value = value.ok_or_else(|| rt.unsupported_slot(this.as_value(), crate::Slot::DelItem))?;
        #[cfg(feature = "full")]
        if let Some(slice) = key.downcast::<Slice>() {
            let span = slice.bounds(rt)?.fit(elements.length);
            if value.class().lookup(rt, crate::Slot::Len.name()).is_none() || rt.len(value)? != span.len {
                return Err(raise!(rt, ValueError, "Can only assign sequence of same size"));
            }
            // Mapped memory gets a string of bytes in one store.
            if crate::ctypes::HOSTED
                && let Some(bytes) =
                    value.as_bytes().filter(|bytes| span.step == 1 && bytes.len() == span.len)
                && elements.element.size() == 1
                && elements.element.scalar().is_some_and(|scalar| scalar != crate::ctypes::Scalar::Bool)
                && this.spot().is_none()
            {
                return this.write(rt, span.start, bytes);
            }
            return span.indices().enumerate().try_for_each(|(from, to)| {
                rt.tick()?;
                elements.at(rt, to)?.set(rt, &rt.getitem(value, &Value::word(from))?)
            });
        }
        elements.index(rt, key)?.set(rt, value)
    }
}

#[cfg(feature = "full")]
impl<'r> Member<'_, 'r> {
    /// `count` elements from this one on, `step` apart: a string for characters, and else a list.
    pub fn get_slice(
        mut self,
        rt: Rt<'r>,
        parent: &Value<'r>,
        step: isize,
        count: usize,
    ) -> Result<Value<'r>> {
        let stride = self.place.size.wrapping_mul(step as usize);
        if let Some(wide) = self.info.scalar().and_then(crate::ctypes::text::is_wide) {
            return crate::ctypes::text::read(rt, self.position(), wide, stride, count);
        }
        let mut items = crate::Vec::with_capacity(rt, count)?;
        for _ in 0..count {
            items.push(rt, self.get(rt, parent)?)?;
            self.place.offset = self.place.offset.wrapping_add(stride);
        }
        rt.new_list(items)
    }
}
