//! Defining a structure or a union: from `_fields_` to a layout and descriptors.
//!
//! Everything is checked before the class is changed, so a definition that fails leaves it as it was.

use super::metaclass::Class;
use crate::ctypes::info::HeapInfo;
use crate::ctypes::layout::{Place, Record, Scalar, Shape};
use crate::ctypes::{CField, Kind, StgInfo, abi};
use crate::{Obj, Raised, Result, Rt, Str, Type, Value, Vec, name, raise};

/// The metaclass's `__init__`.
pub(super) fn initialize<'r>(rt: Rt<'r>, class: &Class<'r>, kind: Kind) -> Result<()> {
    if cfg!(feature = "full") && class.own_attribute(name!("_abstract_")).is_some() {
        return Ok(());
    }
    let swapped = cfg!(feature = "full") && class.lookup(rt, name!("_swappedbytes_")).is_some();
    let base = class.base(rt);
    let base = base.as_ref().and_then(|base| StgInfo::of(rt, base));
    let foreign = base.filter(|base| base.kind() == Kind::Foreign);
    // Its device alone decides what a name means, so a subclass's methods would never be found.
    if let Some(base) = foreign.filter(|base| base.heap.is_some()) {
        return Err(raise!(rt, TypeError, "type '{}' is not an acceptable base type", base.class()));
    }
    HeapInfo::attach(
        rt,
        class,
        if foreign.is_some() { Kind::Foreign } else { kind },
        Shape::new(0, 1),
        &|info| {
            info.swapped = swapped;
            if let Some(base) = base {
                base.finalize();
                info.shape.set(base.shape());
                info.details = base.heap.and_then(|heap| heap.details.get()).into();
            }
        },
    )?;
    match class.own_attribute(name!("_fields_")) {
        Some(fields) => assign(rt, class, name!("_fields_"), &fields, define),
        None => Ok(()),
    }
}

/// Sets a class attribute through the metaclass, or by `directly` if no script can have changed that.
fn assign<'r>(
    rt: Rt<'r>,
    class: &Class<'r>,
    name: &Str<'r>,
    value: &Value<'r>,
    directly: impl FnOnce(Rt<'r>, &Class<'r>, &Value<'r>) -> Result<()>,
) -> Result<()> {
    if class.metaclass().is_heap() {
        rt.setattr(class.as_value(), name, value)
    } else {
        directly(rt, class, value)
    }
}

/// One entry of `_fields_`, placed.
struct Declared<'r> {
    name: Obj<'r, Str<'r>>,
    class: Class<'r>,
    place: Place,
}

fn too_large<'r>(rt: Rt<'r>, class: &Type<'r>) -> Raised {
    raise!(rt, OverflowError, "{} is too large", class)
}

/// `class._fields_ = fields`.
pub(super) fn define<'r>(rt: Rt<'r>, class: &Class<'r>, fields: &Value<'r>) -> Result<()> {
    let info = StgInfo::require(rt, class)?;
    let open = || {
        let heap = info
            .heap
            .filter(|heap| !heap.is_final.get() && matches!(heap.kind, Kind::Structure | Kind::Union));
        heap.ok_or_else(|| raise!(rt, AttributeError, "_fields_ is final"))
    };
    open()?;
    #[cfg(feature = "full")]
    let fields =
        &if info.is_swapped() { super::swapped::swap_fields(rt, class, fields)? } else { fields.clone() };

    let mut record = start_record(rt, class, info.kind())?.extend(info.shape());
    let entries = rt.collect_items(fields)?;
    let mut declared = Vec::with_capacity(rt, entries.len())?;
    for entry in entries.iter() {
        declared.push(rt, declare(rt, class, &mut record, entry)?)?;
    }
    let shape = record.finish().ok_or_else(|| too_large(rt, class))?;

    #[cfg(feature = "full")]
    let anonymous =
        option(rt, class, name!("_anonymous_"))?.map_or(Ok(Vec::new()), |names| rt.collect_items(&names))?;
    let (inherited, big_endian) = (info.length(), abi(rt).big_endian != info.is_swapped());
    let mut all = Vec::with_capacity(rt, inherited + declared.len())?;
    all.extend_from_slice(rt, open()?.details.get_or_none().as_tuple().unwrap_or_default())?;
    for Declared { name, class, place } in declared.iter() {
        let info = StgInfo::require(rt, class)?;
        #[cfg_attr(not(feature = "full"), allow(unused_mut))]
        let mut field = CField::new(rt, name, &info, place.within(shape.size), big_endian);
        #[cfg(feature = "full")]
        {
            field.nested_index =
                u32::try_from(all.len()).ok().filter(|_| info.has_members() && !field.is_text);
            field.anonymous = anonymous.iter().any(|listed| listed.as_str() == Some(name));
        }
        all.push(rt, rt.new_object(field)?.into())?;
    }
    let tuple = rt.new_tuple(&all)?;
    #[cfg(feature = "full")]
    anonymous.iter().try_for_each(|name| lift_named(rt, class, name, &tuple, &mut all))?;

    let heap = open()?;
    heap.is_final.set(true);
    heap.shape.set(shape);
    heap.details.set(tuple);
    for field in all.iter().skip(inherited) {
        let name = field.extract::<&CField>(rt)?.name();
        assign(rt, class, name, field, |rt, class, field| class.set_own_attribute(rt, name, Some(field)))?;
    }
    class.set_own_attribute(rt, name!("_fields_"), Some(fields))
}

/// A class attribute that steers the layout, unless it is missing or `None`.
fn option<'r>(rt: Rt<'r>, class: &Class<'r>, name: &Str<'r>) -> Result<Option<Value<'r>>> {
    let value = match class.metaclass().is_heap() || !crate::ctypes::HOSTED {
        true => rt.getattr_if_any(class.as_value(), name)?,
        false => class.lookup_after(None, name).map(|value| rt.bind(value, None, class)).transpose()?,
    };
    Ok(value.filter(|value| !value.is_none()))
}

fn power_of_two<'r>(rt: Rt<'r>, class: &Class<'r>, name: &Str<'r>) -> Result<usize> {
    let Some(value) = option(rt, class, name)? else { return Ok(0) };
    match rt.index_isize(&value, None)? {
        number @ 0..=0x1000_0000 if number & (number - 1) == 0 => Ok(number as usize),
        _ => Err(raise!(rt, ValueError, "{}.{} must be 0 or a power of two up to 2**28", class, name)),
    }
}

fn start_record<'r>(rt: Rt<'r>, class: &Class<'r>, kind: Kind) -> Result<Record> {
    let (abi, pack) = (abi(rt), power_of_two(rt, class, name!("_pack_"))?);
    let record = if kind == Kind::Union { Record::union(abi) } else { Record::structure(abi) };
    let record = record.pack(pack).align(power_of_two(rt, class, name!("_align_"))?);
    let Some(layout) = option(rt, class, name!("_layout_"))? else { return Ok(record) };
    use crate::ctypes::layout::Rules;
    match layout.as_str().map(|layout| layout.position_in("ms gcc-sysv")) {
        Some(0) => Ok(record.rules(if abi.rules == Rules::Msvc { Rules::Msvc } else { Rules::Ms })),
        Some(1) if pack == 0 => Ok(record.rules(Rules::Gcc)),
        _ => Err(raise!(
            rt,
            ValueError,
            "{}._layout_ must be 'ms', or 'gcc-sysv' without _pack_, not {r}",
            class,
            layout
        )),
    }
}

/// The name, the type and the width of an entry of `_fields_`.
pub(super) fn unpack<'r>(rt: Rt<'r>, class: &Type<'r>, entry: &Value<'r>) -> Result<Value<'r>> {
    let entry =
        if entry.as_tuple().is_some() { entry.clone() } else { rt.new_tuple(&rt.collect_items(entry)?)? };
    match entry.as_tuple() {
        Some([_, _] | [_, _, _]) => Ok(entry),
        _ => {
            Err(raise!(rt, ValueError, "{}._fields_ must hold (name, C type[, bits]), not {r}", class, entry))
        }
    }
}

fn declare<'r>(rt: Rt<'r>, class: &Type<'r>, record: &mut Record, entry: &Value<'r>) -> Result<Declared<'r>> {
    let entry = unpack(rt, class, entry)?;
    let part = |index: usize| entry.as_tuple().and_then(|parts| parts.get(index));
    let info = part(1)
        .and_then(|member| StgInfo::of(rt, member.as_type()?))
        .filter(|info| info.kind() != Kind::Foreign);
    let (Some(name), Some(info)) = (part(0).and_then(Value::as_str), info) else {
        return Err(raise!(
            rt,
            TypeError,
            "a field of {} needs a name and a concrete C type, not {r}",
            class,
            entry
        ));
    };
    if info.class() == class {
        return Err(raise!(rt, AttributeError, "{}.{}: a record cannot contain itself", class, name));
    }
    let width = match part(2) {
        None => 0,
        Some(width) => {
            let allowed = info.scalar().is_some_and(|scalar| scalar.is_integer() || scalar == Scalar::Bool);
            if !allowed || !rt.has_index(width) {
                return Err(raise!(
                    rt,
                    TypeError,
                    "{}.{}: a bit field needs an integer type and width",
                    class,
                    name
                ));
            }
            match rt.index_isize(width, None)? {
                width @ 1.. if width as usize <= info.size() * 8 => width as u8,
                _ => {
                    return Err(raise!(
                        rt,
                        ValueError,
                        "{}.{}: number of bits invalid for bit field",
                        class,
                        name
                    ));
                }
            }
        }
    };
    info.finalize();
    let place = record.place(info.shape(), width).ok_or_else(|| too_large(rt, class))?;
    Ok(Declared { name: name.to_obj(rt), class: info.class().to_obj(rt), place })
}

/// Adds to `out` the fields that the entry `name` of `_anonymous_` lifts.
#[cfg(feature = "full")]
fn lift_named<'r>(
    rt: Rt<'r>,
    class: &Type<'r>,
    name: &Value<'r>,
    fields: &Value<'r>,
    out: &mut Vec<'r, Value<'r>>,
) -> Result<()> {
    let name: &Str = name.extract(rt)?;
    let mut fields = fields.as_tuple().unwrap_or_default().iter().filter_map(Value::downcast::<CField>);
    let is_record = |field: &CField<'r>| {
        StgInfo::of(rt, field.field_type())
            .is_some_and(|info| matches!(info.kind(), Kind::Structure | Kind::Union))
    };
    match fields.rfind(|field| field.name() == name) {
        Some(field) if is_record(field) => lift(rt, field.field_type(), field.place().offset, out),
        _ => Err(raise!(
            rt,
            AttributeError,
            "{}.{} is no structure or union, so cannot be anonymous",
            class,
            name
        )),
    }
}

#[cfg(feature = "full")]
fn lift<'r>(rt: Rt<'r>, record: &Type<'r>, offset: usize, out: &mut Vec<'r, Value<'r>>) -> Result<()> {
    rt.check_stack()?;
    StgInfo::require(rt, record)?.fields().try_for_each(|field| {
        rt.tick()?;
        match field.anonymous {
            true => lift(rt, field.field_type(), offset + field.place().offset, out),
            false => out.push(rt, rt.new_object(field.lifted(rt, record, offset)?)?.into()),
        }
    })
}
