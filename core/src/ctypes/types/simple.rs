//! The simple types: `_SimpleCData`, its metaclass, and the classes in flash.

use super::metaclass::{CTYPE, Class};
use crate::ctypes::access::Member;
use crate::ctypes::base::CDATA;
use crate::ctypes::info::{ConstantInfo, HeapInfo};
use crate::ctypes::{CData, Kind, Scalar, StgInfo, abi};
use crate::{Args, Obj, Result, Rt, Static, Type, Value, class, raise};

struct SimpleType;

#[class(SIMPLE_TYPE, name = "PyCSimpleType", module = "_ctypes", base = CTYPE, subclass)]
impl SimpleType {
    #[keywords]
    fn __init__<'r>(rt: Rt<'r>, this: &Class<'r>, _args: Args<'_, 'r>) -> Result<()> {
        let base = this.base(rt);
        let base = base.as_ref().and_then(|base| StgInfo::of(rt, base));
        #[cfg(feature = "full")]
        let scalar = declared_scalar(rt, this)?;
        #[cfg(not(feature = "full"))]
        let scalar = base.and_then(|base| base.scalar()).ok_or_else(|| raise!(rt, TypeError))?;
        #[cfg(feature = "full")]
        let is_twin = this.own_attribute(super::swapped::TWIN.get()).is_some();
        #[cfg(not(feature = "full"))]
        let is_twin = false;
        HeapInfo::attach(rt, this, Kind::Simple(scalar), abi(rt).shape(scalar), &|info| {
            info.plain.set(base.is_none());
            info.swapped = base.is_some_and(|base| base.is_swapped()) != is_twin;
        })
    }

    #[cfg(feature = "full")]
    #[getter]
    fn __ctype_be__<'r>(rt: Rt<'r>, this: &Class<'r>) -> Result<Class<'r>> {
        super::swapped::in_order(rt, this, true)?
            .ok_or_else(|| rt.no_attribute(this.as_value(), crate::name!("__ctype_be__")))
    }

    #[cfg(feature = "full")]
    #[getter]
    fn __ctype_le__<'r>(rt: Rt<'r>, this: &Class<'r>) -> Result<Class<'r>> {
        super::swapped::in_order(rt, this, false)?
            .ok_or_else(|| rt.no_attribute(this.as_value(), crate::name!("__ctype_le__")))
    }
}

#[cfg(feature = "full")]
fn declared_scalar<'r>(rt: Rt<'r>, class: &Class<'r>) -> Result<Scalar> {
    let code = rt.getattr(class.as_value(), crate::name!("_type_"))?;
    let &[letter] = code.extract::<&crate::Str>(rt)?.as_bytes() else {
        return Err(raise!(rt, ValueError, "{}._type_ must be a string of length 1", class));
    };
    let scalar = Scalar::ALL.into_iter().find(|&scalar| scalar as u8 == letter);
    scalar.ok_or_else(|| raise!(rt, AttributeError, "{}._type_ is no type code: {r}", class, code))
}

struct Simple;

/// `_SimpleCData`.
#[class(SIMPLE, name = "_SimpleCData", module = "_ctypes", base = CDATA, metaclass = SIMPLE_TYPE, subclass)]
impl Simple {
    #[keywords]
    fn __init__<'r>(rt: Rt<'r>, this: &Obj<'r, CData<'r>>, args: Args<'_, 'r>) -> Result<()> {
        match args.positional() {
            [] => Ok(()),
            [value] => Self::set_value(rt, this, value),
            _ => Err(raise!(rt, TypeError, "too many initializers")),
        }
    }

    #[getter]
    fn value<'r>(rt: Rt<'r>, this: &Obj<'r, CData<'r>>) -> Result<Value<'r>> {
        Member::whole(rt, this)?.value(rt)
    }

    #[setter]
    fn set_value<'r>(rt: Rt<'r>, this: &Obj<'r, CData<'r>>, value: &Value<'r>) -> Result<()> {
        Member::whole(rt, this)?.set_value(rt, value)
    }

    /// The metaclass has it too, but `super()` in a subclass's own `from_param` looks only here.
    #[cfg(all(feature = "full", not(target_os = "none")))]
    #[classmethod]
    fn from_param<'r>(rt: Rt<'r>, cls: &Type<'r>, value: &Value<'r>) -> Result<Value<'r>> {
        crate::ctypes::from_param(rt, &StgInfo::require(rt, cls)?, value)
    }

    fn __bool__<'r>(rt: Rt<'r>, this: &Obj<'r, CData<'r>>) -> Result<bool> {
        this.is_nonzero(rt)
    }

    #[cfg(feature = "full")]
    fn __repr__<'r>(rt: Rt<'r>, this: &Obj<'r, CData<'r>>) -> Result<Value<'r>> {
        let member = Member::whole(rt, this)?;
        let shown = match member.plain_scalar().filter(|_| this.spot().is_none()) {
            None => return crate::text!(rt, "<{t} object at {x}>", this, this.as_value().id()),
            Some(Scalar::Object) if !this.is_nonzero(rt)? => return crate::text!(rt, "{t}(<NULL>)", this),
            Some(Scalar::CharP | Scalar::WCharP) => Scalar::VoidP.decode(rt, member.load(rt)?)?,
            Some(_) => member.value(rt)?,
        };
        crate::text!(rt, "{t}({r})", this, shown)
    }
}

impl<'r> Obj<'r, CData<'r>> {
    /// Whether a simple object or a pointer has any bit set.
    pub(super) fn is_nonzero(&self, rt: Rt<'r>) -> Result<bool> {
        Ok(Member::whole(rt, self)?.load(rt)?.bits != 0)
    }
}

macro_rules! simple_types {
    ($($(#[$condition:meta])* $scalar:ident $item:ident $name:literal $code:literal;)*) => {
        $(
            $(#[$condition])*
            #[allow(non_snake_case)]
            mod $scalar {
                use super::*;

                static INFO: Static<ConstantInfo> = ConstantInfo::simple(Scalar::$scalar);

                #[expect(dead_code, reason = "it only names the table")]
struct Holder;

                #[class($item, name = $name, module = "ctypes", base = SIMPLE, data = INFO, subclass, dict, weakref)]
                impl Holder {
                    #[cfg(feature = "full")]
                    const _type_: &str = $code;
                }
            }
            $(#[$condition])*
            pub use $scalar::$item;
        )*

        fn declared_class(scalar: Scalar) -> &'static crate::StaticType {
            match scalar {
                $($(#[$condition])* Scalar::$scalar => &$item,)*
                #[cfg(not(feature = "full"))]
                _ => &SIMPLE,
            }
        }
    };
}

simple_types! {
    Byte C_BYTE "c_byte" "b";
    UByte C_UBYTE "c_ubyte" "B";
    Short C_SHORT "c_short" "h";
    UShort C_USHORT "c_ushort" "H";
    Int C_INT "c_int" "i";
    UInt C_UINT "c_uint" "I";
    Long C_LONG "c_long" "l";
    ULong C_ULONG "c_ulong" "L";
    LongLong C_LONGLONG "c_longlong" "q";
    ULongLong C_ULONGLONG "c_ulonglong" "Q";
    #[cfg(feature = "full")] Bool C_BOOL "c_bool" "?";
    #[cfg(feature = "full")] Char C_CHAR "c_char" "c";
    #[cfg(feature = "full")] WChar C_WCHAR "c_wchar" "u";
    #[cfg(feature = "full")] Float C_FLOAT "c_float" "f";
    #[cfg(feature = "full")] Double C_DOUBLE "c_double" "d";
    #[cfg(feature = "full")] LongDouble C_LONGDOUBLE "c_longdouble" "g";
    #[cfg(feature = "full")] CharP C_CHAR_P "c_char_p" "z";
    #[cfg(feature = "full")] WCharP C_WCHAR_P "c_wchar_p" "Z";
    #[cfg(feature = "full")] VoidP C_VOID_P "c_void_p" "P";
    #[cfg(feature = "full")] Object PY_OBJECT "py_object" "O";
}

impl Scalar {
    /// The ctypes class. As in CPython, `c_longlong` is `c_long` where they have one size.
    ///
    /// Without the `full` feature only the integers have a class, and the rest give the abstract base.
    pub fn class<'r>(self, rt: Rt<'r>) -> &'r Type<'r> {
        let scalar = match self {
            Scalar::LongLong if abi(rt).long_size == 8 => Scalar::Long,
            Scalar::ULongLong if abi(rt).long_size == 8 => Scalar::ULong,
            other => other,
        };
        declared_class(scalar).get()
    }
}
