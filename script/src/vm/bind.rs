//! Matches a call's arguments to a function's parameters.

use tintype_core::{Args, Result, Rt, Value, raise};

use super::registers::{clear, span};
use super::{Frame, MAX_DEPTH, Machine};
use crate::function::Function;

impl<'r> Machine<'r> {
    /// Pushes a frame whose arguments are in its first registers. On failure they are released.
    #[inline(never)]
    pub(super) fn enter_slowly(
        &mut self,
        frame: Frame<'r>,
        positional: usize,
        keywords: usize,
    ) -> Result<()> {
        let (rt, code, base) = (self.rt, &*frame.function.code, frame.base);
        let given = positional + 2 * keywords;
        let placed = positional.min(code.signature.positional.into());
        // The arguments that are not yet in their places move past all the variables.
        let aside = given.max(code.locals.into());
        let length = (aside + given - placed).max(code.registers.into());
        let mut result = self.make_room(base + length);
        if result.is_ok() {
            let registers = span(&mut self.stack.registers, base, aside + given - placed);
            let (locals, rest) = registers.split_at_mut_checked(aside).unwrap_or_default();
            for (from, to) in locals.iter_mut().skip(placed).zip(rest.iter_mut()) {
                core::mem::swap(from, to);
            }
            clear(locals.get_mut(placed..).unwrap_or_default());
            if code.signature.exactly != positional || keywords != 0 {
                result = Args::new(rt, rest, keywords)
                    .and_then(|rest| bind(rt, &frame.function, locals, placed, rest));
                clear(rest);
            }
        }
        if result.is_err() {
            let end = (base + length).min(self.stack.registers.len());
            clear(self.stack.registers.get_mut(base..end).unwrap_or_default());
            return result;
        }
        self.shared.depth.set(self.shared.depth.get() + 1);
        self.stack.frames.push(rt, frame)
    }

    #[inline(always)]
    fn make_room(&mut self, length: usize) -> Result<()> {
        if self.shared.depth.get() >= MAX_DEPTH {
            return Err(self.rt.too_deep());
        }
        self.rt.tick()?;
        self.reserve(length)?;
        self.stack.frames.reserve(self.rt, 1).map_err(|raised| self.no_room(raised))
    }
}

/// Fills the parameters from `placed` on, which are empty, from the `rest` of the arguments and the defaults.
fn bind<'r>(
    rt: Rt<'r>,
    function: &Function<'r>,
    locals: &mut [Value<'r>],
    placed: usize,
    rest: Args<'_, 'r>,
) -> Result<()> {
    let (code, signature) = (&*function.code, &function.code.signature);
    let (named, collectors) = locals.split_at_mut_checked(signature.named.into()).unwrap_or_default();
    let mut collectors = collectors.iter_mut();
    if signature.collects_positional
        && let Some(collector) = collectors.next()
    {
        collector.assign(rt.new_tuple(rest.positional())?);
    } else if rest.len() != 0 {
        return Err(raise!(
            rt,
            TypeError,
            "{}() takes {} positional arguments but {} were given",
            code.name,
            placed,
            placed + rest.len()
        ));
    }
    let mut others = None;
    if signature.collects_keywords
        && let Some(collector) = collectors.next()
    {
        collector.assign(rt.new_dict()?.into());
        others = Some(&*collector);
    }
    for [keyword, value] in rest.keywords() {
        let mut parameters =
            named.iter_mut().zip(code.constants.iter()).skip(signature.positional_only.into());
        match (parameters.find(|(_, name)| name.is(keyword) || name.as_str() == keyword.as_str()), others) {
            (Some((place, _)), _) if place.is_unset() => place.assign(value.clone()),
            (Some(_), _) => {
                return Err(raise!(
                    rt,
                    TypeError,
                    "{}() got multiple values for argument {r}",
                    code.name,
                    keyword
                ));
            }
            (None, Some(others)) => rt.setitem(others, keyword, value)?,
            (None, None) => {
                return Err(raise!(
                    rt,
                    TypeError,
                    "{}() got an unexpected keyword argument {r}",
                    code.name,
                    keyword
                ));
            }
        }
    }
    for (index, (place, name)) in named.iter_mut().zip(code.constants.iter()).enumerate().skip(placed) {
        if place.is_unset() {
            let missing = || raise!(rt, TypeError, "{}() missing required argument {r}", code.name, name);
            place.assign(function.default(index).ok_or_else(missing)?.clone());
        }
    }
    Ok(())
}
