//! `CType_Type`, which gives every ctypes class its class methods, and the metaclasses of records.

use crate::{TYPE, class};
#[cfg(feature = "values")]
use {
    super::{array::array_type, record},
    crate::ctypes::Kind,
    crate::{Args, Exc, Obj, Result, Rt, Slot, Str, Type, Value, raise},
};
#[cfg(feature = "full")]
use {
    crate::ctypes::{CData, StgInfo, buffer},
    crate::{Native, name},
};

#[cfg(feature = "values")]
pub(super) type Class<'r> = Obj<'r, Type<'r>>;

#[cfg_attr(not(feature = "values"), expect(dead_code, reason = "it only names the table"))]
struct CType;

#[class(CTYPE, name = "CType_Type", module = "_ctypes", base = TYPE, subclass)]
impl CType {
    /// `type.__call__`, which for no arguments and no constructor of the class's own only has to allocate.
    #[cfg(all(feature = "full", target_pointer_width = "64"))]
    #[keywords]
    fn __call__<'r>(rt: Rt<'r>, this: &Class<'r>, args: Args<'_, 'r>) -> Result<Value<'r>> {
        match this.data_as::<crate::ctypes::info::HeapInfo>() {
            Some(info) if args.is_empty() && only_allocates(rt, this, &info.plainly_made) => {
                Ok(CData::new(rt, this)?.into())
            }
            _ => {
                // A derived metaclass may have another `__call__` between this one and `type`'s.
                let next = this
                    .metaclass()
                    .is_heap()
                    .then(|| this.metaclass().lookup_after(Some(CTYPE.get()), Slot::Call.name()));
                rt.invoke(
                    &next.unwrap_or_else(|| TYPE.get().lookup(rt, Slot::Call.name())).unwrap_or_default(),
                    this.as_value(),
                    args,
                )
            }
        }
    }

    #[cfg(feature = "values")]
    #[slots(Mul..=RMul)]
    fn repeat<'r>(rt: Rt<'r>, this: &Type<'r>, length: &Value<'r>) -> Result<Value<'r>> {
        if !rt.has_index(length) {
            return Ok(Value::NOT_IMPLEMENTED);
        }
        Ok(array_type(rt, this, array_length(rt, length)?)?.into())
    }

    #[cfg(feature = "full")]
    #[getter]
    fn _stginfo_<'r>(rt: Rt<'r>, this: Class<'r>) -> Result<Info<'r>> {
        match StgInfo::of(rt, &this) {
            Some(_) => Ok(Info(this)),
            None => Err(rt.no_attribute(this.as_value(), name!("_stginfo_"))),
        }
    }

    #[cfg(feature = "full")]
    #[getter]
    fn __pointer_type__<'r>(rt: Rt<'r>, this: &Class<'r>) -> Result<Value<'r>> {
        let known = super::pointer::known_pointer_type(rt, this)?;
        known.ok_or_else(|| rt.no_attribute(this.as_value(), name!("__pointer_type__")))
    }

    #[cfg(all(feature = "full", not(target_os = "none")))]
    #[setter]
    #[name = "__pointer_type__"]
    fn set_pointer_type<'r>(rt: Rt<'r>, this: &Type<'r>, pointer: Option<Value<'r>>) -> Result<()> {
        if let Some(heap) = StgInfo::require(rt, this)?.heap {
            drop(heap.pointer_type.replace(pointer));
        }
        Ok(())
    }

    #[cfg(feature = "full")]
    fn from_buffer<'r>(
        rt: Rt<'r>,
        this: &Type<'r>,
        source: &Value<'r>,
        offset: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        buffer::share(rt, StgInfo::require(rt, this)?, source, buffer::offset(rt, offset)?)
    }

    #[cfg(feature = "full")]
    fn from_buffer_copy<'r>(
        rt: Rt<'r>,
        this: &Type<'r>,
        source: &Value<'r>,
        offset: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        buffer::copy(rt, StgInfo::require(rt, this)?, source, buffer::offset(rt, offset)?)
    }

    #[cfg(feature = "full")]
    fn from_address<'r>(rt: Rt<'r>, this: &Type<'r>, address: &Value<'r>) -> Result<Value<'r>> {
        let (info, address) = (StgInfo::require(rt, this)?, crate::values::int::wrapping_u64(rt, address)?);
        info.finalize();
        let root = CData::address_space(rt, Value::NONE)?;
        root.position().add(address as usize).view(rt, this, info.size(), Value::none())
    }

    /// A library is any object whose `_symbol_address` method gives the address of a name.
    #[cfg(all(feature = "full", not(target_os = "none")))]
    fn in_dll<'r>(rt: Rt<'r>, this: &Type<'r>, library: &Value<'r>, name: &Str<'r>) -> Result<Value<'r>> {
        Self::from_address(rt, this, &library.call_method(rt, name!("_symbol_address"), (name,))?)
    }

    #[cfg(all(feature = "full", not(target_os = "none")))]
    fn from_param<'r>(rt: Rt<'r>, this: &Type<'r>, value: &Value<'r>) -> Result<Value<'r>> {
        crate::ctypes::from_param(rt, &StgInfo::require(rt, this)?, value)
    }
}

/// Whether a record or an array has the built-in constructor. `known` remembers the version tag that does.
#[cfg(all(feature = "full", target_pointer_width = "64"))]
#[inline(always)]
fn only_allocates<'r>(rt: Rt<'r>, class: &Type<'r>, known: &core::cell::Cell<usize>) -> bool {
    use crate::ctypes::{STRUCTURE, UNION};
    let like = |base: &&'static crate::StaticType| {
        let find = |class: &Type<'r>, slot: Slot| class.lookup(rt, slot.name()).unwrap_or_default();
        [Slot::New, Slot::Init].into_iter().all(|slot| find(class, slot).is(&find(base.get(), slot)))
    };
    if known.get() != class.version()
        && !class.metaclass().is_heap()
        && class.cache_tag(rt) != 0
        && [&STRUCTURE, &UNION, &super::array::ARRAY].iter().any(like)
    {
        known.set(class.version());
    }
    known.get() == class.version()
}

#[cfg(feature = "values")]
pub(in crate::ctypes) fn array_length<'r>(rt: Rt<'r>, length: &Value<'r>) -> Result<usize> {
    let number = rt.index_isize(length, Some(Exc::OverflowError))?;
    number.try_into().map_err(|_| raise!(rt, ValueError, "Array length must be >= 0"))
}

/// `_stginfo_`, for scripts.
#[cfg(feature = "full")]
#[derive(Native)]
struct Info<'r>(Class<'r>);

#[cfg(feature = "full")]
#[class(INFO, name = "StgInfo", module = "_ctypes")]
impl<'r> Info<'r> {
    fn __getattr__(rt: Rt<'r>, this: &Obj<'r, Self>, name: &Str<'r>) -> Result<Value<'r>> {
        let info = StgInfo::require(rt, &this.0)?;
        match (name.position_in("size align length proto fields"), info.kind(), info.heap) {
            (0, ..) => Ok(Value::word(info.size())),
            (1, ..) => Ok(Value::word(info.align())),
            (2, ..) => Ok(Value::word(info.length())),
            (3, Kind::Simple(scalar), _) => rt.new_str(&[scalar as u8][..]),
            (3, ..) => Value::new(rt, info.proto()),
            (4, Kind::Structure | Kind::Union, Some(heap)) if info.length() != 0 => {
                Ok(heap.details.get_or_none())
            }
            (4, ..) => rt.new_tuple(&[]),
            _ => Err(rt.no_attribute(this.as_value(), name)),
        }
    }

    #[cfg(not(target_os = "none"))]
    fn __repr__(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        let info = StgInfo::require(rt, &self.0)?;
        crate::text!(rt, "<StgInfo size={} align={} length={}>", info.size(), info.align(), info.length())
    }
}

macro_rules! record_metaclass {
    ($(#[$condition:meta])* $holder:ident, $item:ident, $name:literal, $kind:ident) => {
        $(#[$condition])*
        #[cfg_attr(not(feature = "values"), expect(dead_code, reason = "it only names the table"))]
        struct $holder;

        $(#[$condition])*
        #[class($item, name = $name, module = "_ctypes", base = CTYPE, subclass)]
        impl $holder {
            #[cfg(feature = "values")]
            #[keywords]
            fn __init__<'r>(rt: Rt<'r>, this: &Class<'r>, _args: Args<'_, 'r>) -> Result<()> {
                record::initialize(rt, this, Kind::$kind)
            }

            #[cfg(feature = "values")]
            fn __setattr__<'r>(rt: Rt<'r>, this: &Class<'r>, name: &Str<'r>, value: &Value<'r>) -> Result<()> {
                set_attribute(rt, this, name, value)
            }
        }
    };
}

record_metaclass!(StructType, STRUCT_TYPE, "PyCStructType", Structure);
record_metaclass!(
    #[cfg(feature = "values")]
    UnionType,
    UNION_TYPE,
    "UnionType",
    Union
);

#[cfg(feature = "values")]
fn set_attribute<'r>(rt: Rt<'r>, class: &Class<'r>, name: &Str<'r>, value: &Value<'r>) -> Result<()> {
    if name == crate::name!("_fields_") {
        return record::define(rt, class, value);
    }
    let inherited = TYPE.get().lookup(rt, Slot::SetAttr.name()).unwrap_or_default();
    rt.apply(&inherited, &[class.as_value(), &name.to_value(rt), value]).map(drop)
}
