//! The names that every script can use without importing them.

#[cfg(feature = "full")]
mod iterators;
#[cfg(feature = "full")]
mod reduce;

#[cfg(feature = "full")]
pub(crate) use iterators::{next_item, next_pair};
use tintype_core::values::{self, int};
#[cfg(not(feature = "full"))]
pub(crate) use tintype_core::values::{next_entry as next_pair, next_item};
use tintype_core::{Args, Exc, Obj, Result, Rt, Slot, StaticType, Str, Value, module, name, raise};

/// The built-in function, class or exception of this name.
pub fn lookup<'r>(rt: Rt<'r>, name: &Str<'r>) -> Option<Value<'r>> {
    match classes().find(|class| *class.get().name(rt) == *name) {
        Some(class) => Some(class.value()),
        None => BUILTINS.get(rt, name).ok().flatten(),
    }
}

/// Every name that [`lookup`] knows.
pub fn names<'r>(rt: Rt<'r>) -> impl Iterator<Item = Obj<'r, Str<'r>>> {
    BUILTINS.names().map(move |name| name.to_obj(rt)).chain(classes().map(move |class| class.get().name(rt)))
}

fn classes() -> impl Iterator<Item = &'static StaticType> {
    static CLASSES: &[&StaticType] = &[
        &tintype_core::OBJECT,
        &tintype_core::TYPE,
        &tintype_core::SUPER,
        &tintype_core::PROPERTY,
        &tintype_core::CLASSMETHOD,
        &tintype_core::STATICMETHOD,
        &values::INT,
        &values::BOOL,
        &values::FLOAT,
        &values::STR,
        &values::BYTES,
        &values::TUPLE,
        &values::LIST,
        &values::DICT,
        &values::RANGE,
        &values::SLICE,
        #[cfg(feature = "full")]
        &values::BYTEARRAY,
        #[cfg(feature = "full")]
        &iterators::ENUMERATE,
        #[cfg(feature = "full")]
        &iterators::ZIP,
        #[cfg(feature = "full")]
        &iterators::REVERSED,
    ];
    let exception = |index: usize| Exc::ALL.get(index.wrapping_sub(CLASSES.len())).map(|kind| kind.class());
    (0..).map_while(move |index| CLASSES.get(index).copied().or_else(|| exception(index)))
}

/// Whether some item's truth is `wanted`.
#[cfg(feature = "full")]
fn finds<'r>(rt: Rt<'r>, iterable: &Value<'r>, wanted: bool) -> Result<bool> {
    let items = &rt.iter(iterable)?;
    while let Some(item) = &next_item(rt, items)? {
        if rt.truth(item)? == wanted {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Sends text to `file.write`, or to the host.
fn write<'r>(rt: Rt<'r>, file: Option<&Value<'r>>, text: &Str<'r>) -> Result<()> {
    match file {
        Some(file) if !file.is_none() => {
            drop(rt.call_method(file, name!("write"), Args::one(&text.to_value(rt)))?)
        }
        _ if cfg!(target_os = "none") => rt.write(text.as_bytes()),
        _ => rt.write(text.to_value(rt).extract::<&str>(rt)?.as_bytes()),
    }
    Ok(())
}

struct Functions;

/// The built-in functions.
#[module(BUILTINS, name = "builtins")]
impl Functions {
    #[name = "NotImplemented"]
    const NOT_IMPLEMENTED: Value = Value::NOT_IMPLEMENTED;

    #[keywords]
    fn print<'r>(
        rt: Rt<'r>,
        values: Args<'_, 'r>,
        sep: Option<&Str<'r>>,
        end: Option<&Str<'r>>,
        file: Option<&Value<'r>>,
        _flush: Option<&Value<'r>>,
    ) -> Result<()> {
        for (index, value) in values.positional().iter().enumerate() {
            if index != 0 {
                write(rt, file, sep.unwrap_or(name!(" ")))?;
            }
            write(rt, file, &*rt.str(value)?)?;
        }
        write(rt, file, end.unwrap_or(name!("\n")))
    }

    fn len<'r>(rt: Rt<'r>, value: &Value<'r>) -> Result<usize> {
        values::len(rt, value)
    }

    fn repr<'r>(rt: Rt<'r>, value: &Value<'r>) -> Result<Obj<'r, Str<'r>>> {
        rt.repr(value)
    }

    fn isinstance<'r>(rt: Rt<'r>, value: &Value<'r>, classes: &Value<'r>) -> Result<bool> {
        rt.isinstance(value, classes)
    }

    fn issubclass<'r>(rt: Rt<'r>, class: &Value<'r>, classes: &Value<'r>) -> Result<bool> {
        rt.issubclass(class, classes)
    }

    fn getattr<'r>(
        rt: Rt<'r>,
        value: &Value<'r>,
        name: &Str<'r>,
        default: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        match default {
            Some(default) => Ok(rt.getattr_if_any(value, name)?.unwrap_or_else(|| default.clone())),
            None => rt.getattr(value, name),
        }
    }

    fn hasattr<'r>(rt: Rt<'r>, value: &Value<'r>, name: &Str<'r>) -> Result<bool> {
        Ok(rt.getattr_if_any(value, name)?.is_some())
    }

    fn setattr<'r>(rt: Rt<'r>, target: &Value<'r>, name: &Str<'r>, value: &Value<'r>) -> Result<()> {
        rt.setattr(target, name, value)
    }

    #[cfg(feature = "full")]
    fn delattr<'r>(rt: Rt<'r>, target: &Value<'r>, name: &Str<'r>) -> Result<()> {
        rt.delattr(target, name)
    }

    #[cfg(feature = "full")]
    fn vars<'r>(rt: Rt<'r>, value: &Value<'r>) -> Result<Value<'r>> {
        let dict = rt.getattr_if_any(value, name!("__dict__"))?;
        dict.ok_or_else(|| raise!(rt, TypeError, "vars() argument must have __dict__ attribute"))
    }

    #[cfg(feature = "full")]
    fn dir<'r>(rt: Rt<'r>, value: &Value<'r>) -> Result<tintype_core::List<'r>> {
        Self::sorted(
            rt,
            &rt.call_special(value, name!("__dir__"), Args::NONE)?.unwrap_or_default(),
            None,
            None,
        )
    }

    #[cfg(feature = "full")]
    fn callable<'r>(rt: Rt<'r>, value: &Value<'r>) -> bool {
        rt.is_callable(value)
    }

    #[cfg(feature = "full")]
    fn id(value: &Value<'_>) -> usize {
        value.id()
    }

    #[cfg(feature = "full")]
    fn hash<'r>(rt: Rt<'r>, value: &Value<'r>) -> Result<isize> {
        rt.hash(value)
    }

    fn abs<'r>(rt: Rt<'r>, value: &Value<'r>) -> Result<Value<'r>> {
        match value.as_isize() {
            Some(number) if !cfg!(target_os = "none") => Ok(Value::word(number.unsigned_abs())),
            _ => rt.unary(Slot::Abs, value),
        }
    }

    #[cfg(feature = "full")]
    fn divmod<'r>(rt: Rt<'r>, a: &Value<'r>, b: &Value<'r>) -> Result<Value<'r>> {
        rt.binary(Slot::DivMod, a, b)
    }

    #[cfg(feature = "full")]
    #[keywords]
    fn pow<'r>(
        rt: Rt<'r>,
        base: &Value<'r>,
        exp: &Value<'r>,
        r#mod: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        rt.power(base, exp, r#mod.unwrap_or(Value::none()))
    }

    fn bin<'r>(rt: Rt<'r>, value: &Value<'r>) -> Result<Value<'r>> {
        int::to_text(rt, value, int::Base::Binary)
    }

    #[cfg(feature = "full")]
    fn oct<'r>(rt: Rt<'r>, value: &Value<'r>) -> Result<Value<'r>> {
        int::to_text(rt, value, int::Base::Octal)
    }

    fn hex<'r>(rt: Rt<'r>, value: &Value<'r>) -> Result<Value<'r>> {
        int::to_text(rt, value, int::Base::Hexadecimal)
    }

    fn chr<'r>(rt: Rt<'r>, point: &Value<'r>) -> Result<Value<'r>> {
        rt.new_char(rt.index_isize(point, None)?.try_into().unwrap_or(u32::MAX))
    }

    fn ord<'r>(rt: Rt<'r>, character: &Value<'r>) -> Result<usize> {
        let only = match character.as_str() {
            Some(text) => text.code_points().next().filter(|_| text.char_count() == 1),
            None if let [byte] = rt.bytes_like(character)?.items() => Some(u32::from(*byte)),
            None => None,
        };
        Ok(only.ok_or_else(|| raise!(rt, TypeError, "ord() expected a character"))? as usize)
    }

    #[cfg(feature = "full")]
    fn iter<'r>(rt: Rt<'r>, source: &Value<'r>, sentinel: Option<&Value<'r>>) -> Result<Value<'r>> {
        sentinel.map_or_else(|| rt.iter(source), |sentinel| iterators::until(rt, source, sentinel))
    }

    #[cfg(not(feature = "full"))]
    #[name = "iter"]
    fn plain_iter<'r>(rt: Rt<'r>, source: &Value<'r>) -> Result<Value<'r>> {
        rt.iter(source)
    }

    fn next<'r>(rt: Rt<'r>, iterator: &Value<'r>, default: Option<&Value<'r>>) -> Result<Value<'r>> {
        match default {
            Some(default) => Ok(next_item(rt, iterator)?.unwrap_or_else(|| default.clone())),
            None => rt.require_slot(iterator, Slot::Next, Args::NONE),
        }
    }

    #[cfg(feature = "full")]
    fn all<'r>(rt: Rt<'r>, iterable: &Value<'r>) -> Result<bool> {
        Ok(!finds(rt, iterable, false)?)
    }

    #[cfg(feature = "full")]
    fn any<'r>(rt: Rt<'r>, iterable: &Value<'r>) -> Result<bool> {
        finds(rt, iterable, true)
    }

    #[cfg(feature = "full")]
    #[keywords]
    fn min<'r>(
        rt: Rt<'r>,
        values: Args<'_, 'r>,
        key: Option<&Value<'r>>,
        default: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        reduce::extreme(rt, Slot::Lt, values.positional(), [key, default])
    }

    #[cfg(feature = "full")]
    #[keywords]
    fn max<'r>(
        rt: Rt<'r>,
        values: Args<'_, 'r>,
        key: Option<&Value<'r>>,
        default: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        reduce::extreme(rt, Slot::Gt, values.positional(), [key, default])
    }

    #[cfg(feature = "full")]
    #[keywords(positional_only = 1)]
    fn sum<'r>(rt: Rt<'r>, iterable: &Value<'r>, start: Option<&Value<'r>>) -> Result<Value<'r>> {
        reduce::sum(rt, &rt.iter(iterable)?, start.map_or(Value::int(0), Value::clone))
    }

    #[cfg(feature = "full")]
    #[keywords(positional_only = 1, keyword_only = 2)]
    fn sorted<'r>(
        rt: Rt<'r>,
        iterable: &Value<'r>,
        key: Option<&Value<'r>>,
        reverse: Option<bool>,
    ) -> Result<tintype_core::List<'r>> {
        let list = tintype_core::List::default();
        list.extend(rt, iterable)?;
        list.sort(rt, key, reverse).map(|()| list)
    }
}
