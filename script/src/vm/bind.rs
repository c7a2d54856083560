//! Matches a call's arguments to a function's parameters.

use core::ops::Range;

use tintype_core::{Args, Result, Rt, Value, raise};

use super::HOST;
use super::access::set_item;
use super::registers::{clear, span};
use crate::code::Code;
use crate::function::Function;

/// How many arguments a call has.
#[derive(Clone, Copy, Default)]
pub(super) struct Shape {
    pub positional: usize,
    pub keywords: usize,
}

impl Shape {
    /// How many registers they fill.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.positional + 2 * self.keywords
    }

    /// How many are in their places from the start, and where [`prepare`] puts the others meanwhile: past all the
    /// variables.
    #[inline(always)]
    fn aside(self, code: &Code<'_>) -> (usize, Range<usize>) {
        let (placed, start) =
            (self.positional.min(code.signature.positional.into()), self.len().max(code.locals.into()));
        (placed, start..start + self.len() - placed)
    }

    /// How many registers `code` needs for such a call.
    #[inline(always)]
    pub fn room(self, code: &Code<'_>) -> usize {
        self.aside(code).1.end.max(code.registers.into())
    }
}

/// Turns the arguments at the start of `registers`, which have [room](Shape::room), into the function's variables.
/// On failure, the arguments are released.
#[inline(always)]
pub(super) fn prepare<'r>(function: &Function<'r>, registers: &mut [Value<'r>], shape: Shape) -> Result<()> {
    let code = &*function.code;
    let is_ready = shape.keywords == 0
        && (code.signature.exactly == shape.positional && !code.reads_unbound.get()
            || HOST && complete(function, span(registers, 0u16, code.locals), shape.positional));
    if is_ready { Ok(()) } else { arrange(function, registers, shape) }
}

#[inline(never)]
fn arrange<'r>(function: &Function<'r>, registers: &mut [Value<'r>], shape: Shape) -> Result<()> {
    let code = &*function.code;
    let (placed, aside) = shape.aside(code);
    let registers = span(registers, 0u16, aside.end);
    let (locals, rest) = registers.split_at_mut_checked(aside.start).unwrap_or_default();
    let unfilled = locals.get_mut(placed..).unwrap_or_default();
    unfilled.iter_mut().zip(rest.iter_mut()).for_each(|(from, to)| core::mem::swap(from, to));
    clear(unfilled);
    let variables = locals.get_mut(..code.locals.into()).unwrap_or_default();
    variables
        .iter_mut()
        .rev()
        .zip(function.cells().iter().rev())
        .for_each(|(register, cell)| *register = cell.clone());
    if code.signature.exactly == shape.positional && shape.keywords == 0 {
        return Ok(());
    }
    let result = Args::new(code.rt, rest, shape.keywords)
        .and_then(|rest| bind(code.rt, function, locals, placed, rest));
    clear(if result.is_ok() { rest } else { registers });
    result
}

/// Prepares the variables if `given` positional arguments need only defaults after them, and says whether it did.
#[inline(always)]
fn complete<'r>(function: &Function<'r>, locals: &mut [Value<'r>], given: usize) -> bool {
    let signature = &function.code.signature;
    let (defaults, cells) = function.captured.split_at_checked(signature.defaults.into()).unwrap_or_default();
    let missing =
        signature.exactly.checked_sub(given).and_then(|missing| defaults.len().checked_sub(missing));
    let (Some(first), Some(rest)) = (missing, locals.get_mut(given..)) else { return false };
    let (defaults, first_cell) =
        (defaults.get(first..).unwrap_or_default(), rest.len().wrapping_sub(cells.len()));
    for (index, register) in rest.iter_mut().enumerate() {
        let source = defaults.get(index).or_else(|| cells.get(index.wrapping_sub(first_cell)));
        register.assign(source.map_or(Value::UNSET, Value::duplicate));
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
        // A name is nearly always the very same object, which is far quicker to tell.
        if HOST && let Some(same) = (index..named.len()).find(|&index| name(index).is(keyword)) {
            index = same;
        }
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
