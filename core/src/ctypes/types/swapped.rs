//! The other byte order: twins of the simple types, and the records whose fields use them.

use super::array::array_type;
use super::metaclass::Class;
use super::simple::SIMPLE;
use crate::ctypes::base::{STRUCTURE, UNION};
use crate::ctypes::state::State;
use crate::ctypes::{Kind, Scalar, StgInfo, abi};
use crate::{Name, Result, Rt, StaticType, Type, Value, Vec, class, name, raise, static_name, text};

/// The attribute that makes a simple type the twin of the class that it holds.
pub(super) const TWIN: Name = static_name!("_swapped_from_");

macro_rules! swapped_bases {
    ($($holder:ident $item:ident $base:ident)*) => {$(
        #[expect(dead_code, reason = "it only names the table")]
struct $holder;

        #[class($item, module = "ctypes._endian", base = $base, subclass)]
        impl $holder {
            const _swappedbytes_: () = ();
        }
    )*};
}

swapped_bases! {
    BigEndianStructure BIG_STRUCTURE STRUCTURE
    BigEndianUnion BIG_UNION UNION
    LittleEndianStructure LITTLE_STRUCTURE STRUCTURE
    LittleEndianUnion LITTLE_UNION UNION
}

/// The base of the structures or unions that have this byte order.
pub(in crate::ctypes) fn record_base(rt: Rt<'_>, union: bool, big_endian: bool) -> &'static StaticType {
    match (big_endian == abi(rt).big_endian, big_endian, union) {
        (true, _, false) => &STRUCTURE,
        (true, _, true) => &UNION,
        (false, true, false) => &BIG_STRUCTURE,
        (false, true, true) => &BIG_UNION,
        (false, false, false) => &LITTLE_STRUCTURE,
        (false, false, true) => &LITTLE_UNION,
    }
}

/// A simple type in the given byte order, if it can have one. Twins are made on first use.
pub(super) fn in_order<'r>(rt: Rt<'r>, class: &Class<'r>, big_endian: bool) -> Result<Option<Class<'r>>> {
    let Some((info, scalar)) = StgInfo::of(rt, class).and_then(|info| Some((info, info.scalar()?))) else {
        return Ok(None);
    };
    if scalar.is_pointer() || matches!(scalar, Scalar::WChar | Scalar::LongDouble) {
        return Ok(None);
    }
    if info.size() == 1 || info.bits(rt).big_endian == big_endian {
        return Ok(Some(class.clone()));
    }
    let (constants, key) = (&rt.state::<State>()?.derived, Value::word(scalar as usize));
    let known = match info.heap {
        Some(heap) => class.own_attribute(TWIN.get()).or_else(|| heap.details.get()),
        None => constants.get(rt, &key)?,
    };
    if let Some(twin) = known {
        return twin.extract(rt).map(Some);
    }
    let name = text!(rt, "{}_{}", **class, if big_endian { name!("be") } else { name!("le") })?;
    let attributes = [
        (TWIN.get(), class.as_value()),
        (name!("_type_"), &rt.new_str(&[scalar as u8])?),
        (name!("__module__"), &class.module(rt)),
    ];
    // The twin of a subclass inherits its methods; that of a plain type stays plain.
    let twin = super::derive(
        rt,
        name,
        if info.plain_scalar().is_some() { SIMPLE.get() } else { class },
        &attributes,
    )?;
    match info.heap {
        Some(heap) => heap.details.set(twin.as_value().clone()),
        None => constants.insert(rt, &key, twin.as_value())?,
    }
    Ok(Some(twin))
}

/// A field's type in a record of the other byte order. Nested records keep their own.
fn swap<'r>(rt: Rt<'r>, class: &Class<'r>) -> Result<Option<Class<'r>>> {
    rt.check_stack()?;
    let Some(info) = StgInfo::of(rt, class) else { return Ok(None) };
    match (info.kind(), info.proto()) {
        (Kind::Structure | Kind::Union, _) => Ok(Some(class.clone())),
        (Kind::Array, Some(element)) => {
            swap(rt, &element.to_obj(rt))?.map(|element| array_type(rt, &element, info.length())).transpose()
        }
        _ => in_order(rt, class, !abi(rt).big_endian),
    }
}

/// `_fields_`, with each type in the other byte order.
pub(super) fn swap_fields<'r>(rt: Rt<'r>, record: &Type<'r>, fields: &Value<'r>) -> Result<Value<'r>> {
    let mut fields: Vec<Value> = rt.collect_items(fields)?;
    for entry in fields.iter_mut() {
        let mut parts = rt.collect_items(&super::record::unpack(rt, record, entry)?)?;
        if let [name, class, ..] = &mut *parts {
            let swapped = class.clone().into_type().map_or(Ok(None), |class| swap(rt, &class))?;
            *class = swapped
                .ok_or_else(|| {
                    raise!(rt, TypeError, "{}.{}: {r} has no other byte order", record, *name, *class)
                })?
                .into();
        }
        *entry = rt.new_tuple(&parts)?;
    }
    rt.new_list(fields)
}
