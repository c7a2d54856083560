//! Containers from Rust's tuples and iterators, and back.

use crate::{Class, Dict, FromValue, IntoValue, Obj, Result, Rt, Tuple, Type, Value, Vec, raise};

#[cfg_attr(target_pointer_width = "64", inline)]
pub(super) fn build_tuple<'r>(
    rt: Rt<'r>,
    class: &Type<'r>,
    mut items: Vec<'r, Value<'r>>,
) -> Result<Value<'r>> {
    let mut tuple = rt.new_with_items(class, Tuple, items.len())?;
    tuple.items_mut().iter_mut().zip(items.iter_mut()).for_each(|(to, from)| core::mem::swap(to, from));
    Ok(tuple.finish().into())
}

impl<'r> Rt<'r> {
    /// Makes a `tuple` by moving the items out of a vector.
    pub fn tuple_from(self, items: Vec<'r, Value<'r>>) -> Result<Value<'r>> {
        build_tuple(self, Tuple::class(), items)
    }
}

fn convert<'r>(rt: Rt<'r>, items: impl IntoIterator<Item: IntoValue<'r>>) -> Result<Vec<'r, Value<'r>>> {
    let items = items.into_iter();
    let mut values = Vec::with_capacity(rt, items.size_hint().0)?;
    for item in items {
        values.push(rt, item.into_value(rt)?)?;
    }
    Ok(values)
}

impl<'r> Rt<'r> {
    /// Makes a `list` of converted items. Extracting a [`Vec`] goes the other way, from any iterable.
    ///
    /// ```
    /// # use tintype_core::*;
    /// # Runtime::new(&std::alloc::System, Options::default()).unwrap().run(|rt| {
    /// let pins = rt.list_of([(13, true), (2, false)])?;
    /// pins.call_method(rt, "sort", ())?;
    /// assert_eq!(*pins.extract::<Vec<(u8, bool)>>(rt)?, [(2, false), (13, true)]);
    /// # Ok(()) }).unwrap();
    /// ```
    pub fn list_of(self, items: impl IntoIterator<Item: IntoValue<'r>>) -> Result<Value<'r>> {
        self.new_list(convert(self, items)?)
    }

    /// Makes a `tuple` of converted items. A Rust tuple of up to six converts by itself.
    pub fn tuple_of(self, items: impl IntoIterator<Item: IntoValue<'r>>) -> Result<Value<'r>> {
        self.tuple_from(convert(self, items)?)
    }

    /// Makes a `dict` of converted keys and values.
    ///
    /// ```
    /// # use tintype_core::*;
    /// # Runtime::new(&std::alloc::System, Options::default()).unwrap().run(|rt| {
    /// let rates = rt.dict_of([("slow", 9600), ("fast", 115_200)])?;
    /// assert_eq!(rates.get_str(name!("fast")).and_then(|rate| rate.as_isize()), Some(115_200));
    /// # Ok(()) }).unwrap();
    /// ```
    pub fn dict_of<K: IntoValue<'r>, V: IntoValue<'r>>(
        self,
        entries: impl IntoIterator<Item = (K, V)>,
    ) -> Result<Obj<'r, Dict<'r>>> {
        let dict = self.new_dict()?;
        for (key, value) in entries {
            dict.insert(self, &key.into_value(self)?, &value.into_value(self)?)?;
        }
        Ok(dict)
    }
}

impl<'r, T: for<'a> FromValue<'a, 'r>> FromValue<'_, 'r> for Vec<'r, T> {
    fn from_value(rt: Rt<'r>, iterable: &Value<'r>) -> Result<Self> {
        let mut items = Vec::new();
        rt.for_each(iterable, &mut |item| items.push(rt, item.extract(rt)?))?;
        Ok(items)
    }
}

impl<'r, T: IntoValue<'r> + Clone> IntoValue<'r> for Vec<'r, T> {
    fn into_value(self, rt: Rt<'r>) -> Result<Value<'r>> {
        rt.list_of(self.iter().cloned())
    }
}

impl<'r, const N: usize> IntoValue<'r> for &[u8; N] {
    #[inline]
    fn into_value(self, rt: Rt<'r>) -> Result<Value<'r>> {
        rt.new_bytes(self)
    }
}

macro_rules! tuples {
    ($($len:literal ($($type:ident $item:ident),*))*) => {$(
        impl<'r, $($type: IntoValue<'r>),*> IntoValue<'r> for ($($type,)*) {
            #[inline]
            fn into_value(self, rt: Rt<'r>) -> Result<Value<'r>> {
                let ($($item,)*) = self;
                rt.new_tuple(&[$($item.into_value(rt)?),*])
            }
        }

        impl<'a, 'r, $($type: FromValue<'a, 'r>),*> FromValue<'a, 'r> for ($($type,)*) {
            fn from_value(rt: Rt<'r>, tuple: &'a Value<'r>) -> Result<Self> {
                match tuple.extract::<&[Value]>(rt)? {
                    [$($item),*] => Ok(($($item.extract::<$type>(rt)?,)*)),
                    items => Err(raise!(rt, ValueError, "expected {} values, got {}", $len, items.len())),
                }
            }
        }
    )*};
}

tuples! {
    1_u8 (A a) 2_u8 (A a, B b) 3_u8 (A a, B b, C c) 4_u8 (A a, B b, C c, D d) 5_u8 (A a, B b, C c, D d, E e)
    6_u8 (A a, B b, C c, D d, E e, F f)
}
