//! `paramflags`: parameters that have names and defaults, or that carry results out.

use super::signature::Signature;
use tintype_core::ctypes::{Kind, Scalar, StgInfo};
use tintype_core::{Args, Result, Rt, Value, Vec, name, raise};

const INPUT: usize = 1;
const OUTPUT: usize = 2;
const BOTH: usize = INPUT | OUTPUT;
/// An input that always takes its default, or else zero.
const IMPLIED: usize = INPUT | 4;

/// One item of `paramflags`.
struct Entry<'a, 'r> {
    direction: usize,
    name: Option<&'a Value<'r>>,
    default: Option<&'a Value<'r>>,
}

impl<'a, 'r> Entry<'a, 'r> {
    fn parse(rt: Rt<'r>, item: &'a Value<'r>) -> Result<Self> {
        match item.as_tuple() {
            Some([flags, rest @ ..])
                if rest.len() <= 2
                    && rest.first().is_none_or(|name| name.is_none() || name.as_str().is_some()) =>
            {
                let name = rest.first().filter(|name| !name.is_none());
                Ok(Entry { direction: flags.extract::<isize>(rt)? as usize & 7, name, default: rest.get(1) })
            }
            _ => {
                Err(raise!(rt, TypeError, "paramflags must be a sequence of (int [,string [,value]]) tuples"))
            }
        }
    }
}

/// Checks `paramflags` against the argument types of a prototype.
pub fn check<'r>(rt: Rt<'r>, paramflags: &Value<'r>, argtypes: &[Value<'r>]) -> Result<()> {
    let items =
        paramflags.as_tuple().ok_or_else(|| raise!(rt, TypeError, "paramflags must be a tuple or None"))?;
    if items.len() != argtypes.len() {
        return Err(raise!(rt, ValueError, "paramflags must have the same length as argtypes"));
    }
    for (item, argtype) in items.iter().zip(argtypes) {
        let info = argtype.as_type().and_then(|class| StgInfo::of(rt, class));
        let is_pointer =
            info.is_some_and(|info| info.proto().is_some() || info.scalar().is_some_and(Scalar::is_pointer));
        match Entry::parse(rt, item)?.direction {
            0 | INPUT | BOTH | IMPLIED => {}
            OUTPUT if is_pointer => {}
            OUTPUT => {
                return Err(raise!(
                    rt,
                    TypeError,
                    "'out' parameter must be a pointer type, not {r}",
                    argtype
                ));
            }
            other => return Err(raise!(rt, TypeError, "paramflag value {} not supported", other)),
        }
    }
    Ok(())
}

/// The arguments of one call, with the direction of each.
pub struct Directed<'r> {
    values: Vec<'r, Value<'r>>,
    directions: Vec<'r, usize>,
}

impl<'r> Directed<'r> {
    pub fn bind(
        rt: Rt<'r>,
        signature: &Signature<'r>,
        paramflags: &Value<'r>,
        args: Args<'_, 'r>,
    ) -> Result<Self> {
        let (mut bound, mut taken) = (Directed { values: Vec::new(), directions: Vec::new() }, 0);
        for (item, parameter) in
            paramflags.as_tuple().unwrap_or_default().iter().zip(signature.parameters.iter())
        {
            let Entry { direction, name, default } = Entry::parse(rt, item)?;
            let value = match (direction, default) {
                (OUTPUT | IMPLIED, Some(default)) => default.clone(),
                (IMPLIED, None) => Value::int(0),
                (OUTPUT, None) => {
                    let info = parameter.form.as_ref().and_then(|form| StgInfo::of(rt, &form.class));
                    let target = info.and_then(|info| {
                        if info.kind() == Kind::Array { Some(info.class()) } else { info.proto() }
                    });
                    let target = target.ok_or_else(|| {
                        raise!(rt, TypeError, "this 'out' parameter must be passed as default value")
                    })?;
                    target.to_value(rt).call(rt, ())?
                }
                _ => {
                    let is_named = |[keyword, _]: &&[Value<'r>; 2]| {
                        name.is_some_and(|name| name.as_str() == keyword.as_str())
                    };
                    let given = args
                        .get(taken)
                        .or_else(|| args.keywords().iter().find(is_named).map(|[_, value]| value));
                    taken += usize::from(given.is_some());
                    given.or(default).cloned().ok_or_else(|| match name {
                        Some(name) => raise!(rt, TypeError, "required argument '{}' missing", name),
                        None => raise!(rt, TypeError, "not enough arguments"),
                    })?
                }
            };
            bound.values.push(rt, value)?;
            bound.directions.push(rt, direction)?;
        }
        let given = args.len() + args.keyword_count();
        if given != taken {
            return Err(raise!(rt, TypeError, "call takes exactly {} arguments ({} given)", taken, given));
        }
        Ok(bound)
    }

    pub fn values(&self) -> &[Value<'r>] {
        &self.values
    }

    /// The outputs, which replace the function's own result if there are any.
    pub fn result(&self, rt: Rt<'r>, result: Value<'r>) -> Result<Value<'r>> {
        let mut outputs = Vec::new();
        for (value, &direction) in self.values.iter().zip(self.directions.iter()) {
            let is_plain = StgInfo::of(rt, value.class()).is_some_and(|info| info.plain_scalar().is_some());
            match direction {
                OUTPUT if is_plain => outputs.push(rt, value.attr(rt, name!("value"))?)?,
                OUTPUT | BOTH => outputs.push(rt, value.clone())?,
                _ => {}
            }
        }
        match &*outputs {
            [] => Ok(result),
            [output] => Ok(output.clone()),
            outputs => rt.new_tuple(outputs),
        }
    }
}
