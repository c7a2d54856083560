//! Matches a call's arguments to a function's parameters.

use tintype_core::{Args, Obj, Result, Rt, Value, raise};

use super::access::set_item;
use super::call::Call;
use super::registers::{clear, span};
use super::{Frame, HOST, MAX_DEPTH, Machine};
use crate::function::Function;

impl<'r> Machine<'r> {
    /// Pushes a frame for a call from the one whose registers start at `caller`. On failure, the arguments are released.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn enter(
        &mut self,
        function: Obj<'r, Function<'r>>,
        caller: usize,
        call: &Call,
    ) -> Result<()> {
        let (code, base) = (&*function.code, caller + call.first);
        let mut ready = self.make_room(base + usize::from(code.registers));
        if ready.is_ok()
            && (code.signature.exactly != call.positional || call.keywords != 0 || code.reads_unbound.get())
        {
            let registers = span(&mut self.stack.registers, base, code.locals);
            if !(HOST && call.keywords == 0 && complete(&function, registers, call.positional)) {
                ready = self.arrange(&function, base, call.positional, call.keywords);
            }
        }
        if ready.is_err() {
            clear(span(&mut self.stack.registers, base, call.positional + 2 * call.keywords));
            return ready;
        }
        self.shared.depth.set(self.shared.depth.get() + 1);
        self.stack.frames.push(
            self.rt,
            Frame { function, next: 0, base, result: call.result, initializes: call.initializes },
        )
    }

    /// Turns the arguments in the registers from `base` on into the function's variables.
    #[inline(never)]
    fn arrange(
        &mut self,
        function: &Function<'r>,
        base: usize,
        positional: usize,
        keywords: usize,
    ) -> Result<()> {
        let (rt, code) = (self.rt, &*function.code);
        let given = positional + 2 * keywords;
        let placed = positional.min(code.signature.positional.into());
        // The arguments that are not yet in their places move past all the variables.
        let aside = given.max(code.locals.into());
        self.reserve(base + aside + given - placed)?;
        let registers = span(&mut self.stack.registers, base, aside + given - placed);
        let (locals, rest) = registers.split_at_mut_checked(aside).unwrap_or_default();
        let unfilled = locals.get_mut(placed..).unwrap_or_default();
        unfilled.iter_mut().zip(rest.iter_mut()).for_each(|(from, to)| core::mem::swap(from, to));
        clear(unfilled);
        let variables = locals.get_mut(..code.locals.into()).unwrap_or_default();
        variables
            .iter_mut()
            .rev()
            .zip(function.cells().iter().rev())
            .for_each(|(register, cell)| register.assign(cell.duplicate()));
        if code.signature.exactly == positional && keywords == 0 {
            return Ok(());
        }
        let result = Args::new(rt, rest, keywords).and_then(|rest| bind(rt, function, locals, placed, rest));
        clear(if result.is_ok() { rest } else { registers });
        result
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

/// Prepares the variables if `given` positional arguments need only defaults after them, and says whether it did.
#[inline(always)]
fn complete<'r>(function: &Function<'r>, locals: &mut [Value<'r>], given: usize) -> bool {
    let signature = &function.code.signature;
    let (missing, defaults) = (signature.exactly.wrapping_sub(given), usize::from(signature.defaults));
    if missing > defaults || given > signature.exactly {
        return false;
    }
    let first_cell = locals.len().wrapping_sub(function.captured.len().wrapping_sub(defaults));
    for (index, register) in locals.iter_mut().enumerate().skip(given) {
        let source = if index < signature.exactly {
            defaults - (signature.exactly - index)
        } else if index >= first_cell {
            defaults + (index - first_cell)
        } else {
            usize::MAX
        };
        register.assign(function.captured.get(source).map_or(Value::UNSET, Value::duplicate));
    }
    true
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
        *collector = rt.new_tuple(rest.positional())?;
    } else if !rest.positional().is_empty() {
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
        *collector = rt.new_dict()?.into();
        others = Some(&*collector);
    }
    let name = |index: usize| code.constants.get(index).unwrap_or(Value::none());
    for [keyword, value] in rest.keywords() {
        let mut index = usize::from(signature.positional_only);
        while index < named.len() && !name(index).is(keyword) && name(index).as_str() != keyword.as_str() {
            index += 1;
        }
        match (named.get_mut(index), others) {
            (Some(place), _) if place.is_unset() => *place = value.clone(),
            (None, Some(others)) => set_item(rt, others, keyword, value)?,
            _ => {
                return Err(raise!(
                    rt,
                    TypeError,
                    "{}() got an unexpected or repeated argument {r}",
                    code.name,
                    keyword
                ));
            }
        }
    }
    let mut index = placed;
    while let Some(place) = named.get_mut(index) {
        if place.is_unset() {
            let missing =
                || raise!(rt, TypeError, "{}() missing required argument {r}", code.name, name(index));
            *place = function.default(index).ok_or_else(missing)?.clone();
        }
        index += 1;
    }
    Ok(())
}
