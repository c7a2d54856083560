//! Defining a structure or a union from Rust.

use super::base::{STRUCTURE, UNION};
use super::{Scalar, array_type};
use crate::{ClassBuilder, Obj, Result, Rt, Type, Value, Vec};

/// The type of a field: a [`Scalar`], a ctypes class, or a pair of one and a length for an array.
pub trait FieldType<'r> {
    /// The ctypes class.
    fn into_class(self, rt: Rt<'r>) -> Result<Obj<'r, Type<'r>>>;
}

impl<'r> FieldType<'r> for Scalar {
    fn into_class(self, rt: Rt<'r>) -> Result<Obj<'r, Type<'r>>> {
        Ok(self.class(rt).to_obj(rt))
    }
}

impl<'r> FieldType<'r> for &Obj<'r, Type<'r>> {
    fn into_class(self, _: Rt<'r>) -> Result<Obj<'r, Type<'r>>> {
        Ok(self.clone())
    }
}

impl<'r, T: FieldType<'r>> FieldType<'r> for (T, usize) {
    fn into_class(self, rt: Rt<'r>) -> Result<Obj<'r, Type<'r>>> {
        array_type(rt, &*self.0.into_class(rt)?, self.1)
    }
}

/// A class statement for a `Structure` or a `Union`. Any error is reported by [`build`](Self::build).
///
/// The [module](super) has an example.
#[must_use]
pub struct Builder<'r> {
    rt: Rt<'r>,
    class: ClassBuilder<'r>,
    union: bool,
    big_endian: Option<bool>,
    /// The entries of `_fields_`, or the first exception.
    fields: Result<Vec<'r, Value<'r>>, Value<'r>>,
}

impl<'r> Builder<'r> {
    /// Starts a structure.
    pub fn structure(rt: Rt<'r>, name: &str) -> Self {
        Builder { rt, class: rt.class(name), union: false, big_endian: None, fields: Ok(Vec::new()) }
    }

    /// Starts a union.
    pub fn union(rt: Rt<'r>, name: &str) -> Self {
        Builder { union: true, ..Self::structure(rt, name) }
    }

    /// Adds a field.
    pub fn field(self, name: &str, class: impl FieldType<'r>) -> Self {
        let rt = self.rt;
        self.add(name, class.into_class(rt), None)
    }

    /// Adds a bit field.
    pub fn bits(self, name: &str, scalar: Scalar, width: u8) -> Self {
        let rt = self.rt;
        self.add(name, scalar.into_class(rt), Some(width))
    }

    fn add(mut self, name: &str, class: Result<Obj<'r, Type<'r>>>, width: Option<u8>) -> Self {
        let rt = self.rt;
        let add = |mut fields: Vec<'r, Value<'r>>| -> Result<_> {
            let entry = [rt.new_str(name)?, class?.into(), Value::new(rt, width)?];
            fields.push(rt, rt.new_tuple(if width.is_some() { &entry } else { &entry[..2] })?)?;
            Ok(fields)
        };
        self.fields = self.fields.and_then(|fields| add(fields).map_err(|_| rt.take_exception()));
        self
    }

    /// Sets `_pack_`.
    pub fn pack(self, pack: usize) -> Self {
        self.with(|class| class.attribute("_pack_", pack))
    }

    /// Sets `_align_`.
    pub fn align(self, align: usize) -> Self {
        self.with(|class| class.attribute("_align_", align))
    }

    /// Puts the most significant byte first, whatever the ABI.
    #[cfg(feature = "full")]
    pub fn big_endian(self) -> Self {
        Builder { big_endian: Some(true), ..self }
    }

    /// Puts the least significant byte first, whatever the ABI.
    #[cfg(feature = "full")]
    pub fn little_endian(self) -> Self {
        Builder { big_endian: Some(false), ..self }
    }

    /// Adds anything else that a class can have, such as methods and properties.
    pub fn with(self, more: impl FnOnce(ClassBuilder<'r>) -> ClassBuilder<'r>) -> Self {
        Builder { class: more(self.class), ..self }
    }

    /// Lays the type out, and returns the class.
    pub fn build(self) -> Result<Obj<'r, Type<'r>>> {
        let (rt, fields) = (self.rt, self.fields.map_err(|error| self.rt.rethrow(error))?);
        let base = match self.big_endian {
            #[cfg(feature = "full")]
            Some(big_endian) => super::types::swapped::record_base(rt, self.union, big_endian),
            _ if self.union => &UNION,
            _ => &STRUCTURE,
        };
        self.class.base(&base.value()).attribute("_fields_", rt.new_list(fields)).build()?.extract(rt)
    }
}
