//! The kinds of C type: for each, how its classes are defined and what their instances do.

#[cfg(feature = "values")]
pub(super) mod array;
#[cfg(feature = "full")]
pub(super) mod function;
pub(super) mod metaclass;
#[cfg(feature = "full")]
pub(super) mod pointer;
#[cfg(feature = "values")]
mod record;
#[cfg(feature = "values")]
pub(super) mod simple;
#[cfg(feature = "full")]
pub(super) mod swapped;

#[cfg(feature = "values")]
use crate::{Obj, Result, Rt, Str, Type, Value};

/// What a class statement with one base and these attributes does.
#[cfg(feature = "values")]
fn derive<'r>(
    rt: Rt<'r>,
    name: Value<'r>,
    base: &Type<'r>,
    attributes: &[(&Str<'r>, &Value<'r>)],
) -> Result<Obj<'r, Type<'r>>> {
    let namespace = rt.new_dict()?;
    attributes.iter().try_for_each(|(name, value)| namespace.insert_str(rt, name, value))?;
    let bases = rt.new_tuple(&[base.to_value(rt)])?;
    rt.apply(&base.metaclass().to_value(rt), &[&name, &bases, namespace.as_value()])?.extract(rt)
}

/// A class of this size and alignment under the foreign class `base`.
#[cfg(all(feature = "values", not(target_os = "none")))]
pub(crate) fn foreign_type<'r>(
    rt: Rt<'r>,
    name: Value<'r>,
    base: &Type<'r>,
    (size, align): (usize, usize),
    attributes: &[(&Str<'r>, &Value<'r>)],
) -> Result<Value<'r>> {
    let class = derive(rt, name, base, attributes)?;
    if let Some(info) = class.data_as::<super::info::HeapInfo>() {
        info.shape.set(super::layout::Shape::new(size, align));
    }
    Ok(class.into())
}
