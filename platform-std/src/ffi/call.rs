//! A call from the runtime to C.

use super::argument::{Argument, Parameter};
use super::paramflags::Directed;
use super::raw::{CType, Gate, Registers, swap_errno, with_words};
use super::signature::Signature;
use super::state::State;
use smallvec::SmallVec;
use tintype_core::ctypes::ARGUMENT_ERROR;
use tintype_core::{Args, Exc, Raised, Result, Rt, Value, raise};

/// CPython's limit.
const MOST_ARGUMENTS: usize = 1024;

impl<'r> Signature<'r> {
    /// Calls `function`, whose code is at `address`.
    #[inline(always)]
    pub fn call(
        &self,
        rt: Rt<'r>,
        function: &Value<'r>,
        address: usize,
        args: Args<'_, 'r>,
    ) -> Result<Value<'r>> {
        if let Some(registers) = self.simple
            && args.len() == self.parameters.len()
        {
            let mut file = Registers::FILE;
            let load = |(parameter, value): (&Parameter<'r>, _)| {
                parameter.word(value).map(|word| file[usize::from(parameter.register & 15)] = word)
            };
            if self.parameters.iter().zip(args.positional()).try_for_each(load).is_some() {
                // SAFETY: a signature exists only where raw addresses are allowed, and whoever allowed them
                // answers for the declaration and the arguments.
                let words = unsafe {
                    let file = &file;
                    if self.is_surrounded() {
                        self.surround(rt, move || registers.call(address, file))
                    } else {
                        registers.call(address, file)
                    }
                };
                return self.read_result(rt, &words);
            }
        }
        self.call_in_full(rt, function, address, args)
    }

    #[inline(never)]
    fn call_in_full(
        &self,
        rt: Rt<'r>,
        function: &Value<'r>,
        address: usize,
        args: Args<'_, 'r>,
    ) -> Result<Value<'r>> {
        let directed =
            self.paramflags.as_ref().map(|flags| Directed::bind(rt, self, flags, args)).transpose()?;
        let values = directed.as_ref().map_or(args.positional(), Directed::values);
        let mut result = self.convert_and_run(rt, address, values)?;
        if let Some(after) = &self.after {
            result = rt.apply(after, &[&result])?;
        }
        if let Some(errcheck) = &self.errcheck {
            let values = rt.new_tuple(values)?;
            let checked = rt.apply(errcheck, &[&result, function, &values])?;
            if !checked.is(&values) {
                return Ok(checked);
            }
        }
        match directed {
            Some(directed) => directed.result(rt, result),
            None => Ok(result),
        }
    }

    fn convert_and_run(&self, rt: Rt<'r>, address: usize, values: &[Value<'r>]) -> Result<Value<'r>> {
        let declared = self.parameters.len();
        if values.len() < declared {
            let plural = if declared == 1 { "" } else { "s" };
            return Err(raise!(
                rt,
                TypeError,
                "this function takes at least {} argument{} ({} given)",
                declared,
                plural,
                values.len()
            ));
        } else if values.len() > MOST_ARGUMENTS {
            return Err(raise!(
                rt,
                class = &ARGUMENT_ERROR,
                "too many arguments ({}), maximum is {}",
                values.len(),
                MOST_ARGUMENTS
            ));
        }
        let fixed = (declared != 0 && values.len() > declared).then_some(declared);
        let mut arguments = SmallVec::<Argument, 24>::new();
        let mut types = SmallVec::<CType, 24>::new();
        for (index, value) in values.iter().enumerate() {
            let converted = match self.parameters.get(index) {
                Some(parameter) => parameter.convert(rt, value),
                None => Argument::undeclared(rt, value),
            };
            let mut argument = converted.map_err(|raised| blame(rt, raised, index + 1))?;
            if index >= declared && (fixed.is_some() || self.is_variadic) {
                argument.promote();
            }
            types.push(argument.ctype);
            arguments.push(argument);
        }

        let interface = self.interface(rt, &types, fixed)?;
        let outcome = with_words(interface.frame_words(), 16, |frame| {
            for (index, argument) in arguments.iter().enumerate() {
                argument.write(rt, &mut frame[interface.place(index)..])?;
            }
            let run = |result: &mut [u64]| {
                // SAFETY: as in `call`, and both buffers are aligned for their types.
                self.surround(rt, || unsafe { interface.call(address, frame, result) });
                self.read_result(rt, result)
            };
            with_words(interface.result_words(), self.result_type().align(), run)
                .ok_or_else(|| rt.out_of_memory())?
        });
        outcome.ok_or_else(|| rt.out_of_memory())?
    }

    #[inline(always)]
    fn read_result(&self, rt: Rt<'r>, words: &[u64]) -> Result<Value<'r>> {
        match &self.result {
            Some(form) => form.read(rt, words),
            None => Ok(Value::NONE),
        }
    }

    #[inline(always)]
    fn is_surrounded(&self) -> bool {
        self.uses_errno || self.gate.is_in_use()
    }

    /// Makes a call with `errno` exchanged and the gate open, as far as those are needed.
    #[inline(never)]
    fn surround<R>(&self, rt: Rt<'r>, call: impl FnOnce() -> R + Send) -> R {
        let uses_errno = self.uses_errno;
        let call = || {
            if uses_errno {
                swap_errno();
            }
            let result = call();
            if uses_errno {
                swap_errno();
            }
            result
        };
        // SAFETY: the gate is this runtime's, and no handle to the runtime is `Send`.
        if self.gate.is_in_use() { unsafe { away(rt, &self.gate, call) } } else { call() }
    }
}

/// Runs `body` with the gate open.
///
/// # Safety
/// `gate` is that of `rt`, which `body` does not use.
pub unsafe fn away<R>(rt: Rt<'_>, gate: &Gate, body: impl FnOnce() -> R) -> R {
    // SAFETY: by the contract.
    let opening = unsafe { gate.open() };
    let result = body();
    drop(opening);
    resume_panic(rt);
    result
}

/// Lets a panic go on that a callback has had to hold back.
pub fn resume_panic(rt: Rt<'_>) {
    if let Some(panic) = rt.existing_state::<State>().and_then(|state| state.panic.take()) {
        std::panic::resume_unwind(panic);
    }
}

/// Turns a failed conversion into `ArgumentError`.
#[cold]
fn blame(rt: Rt<'_>, raised: Raised, position: usize) -> Raised {
    if !rt.is_pending(Exc::Exception.class().get()) || rt.is_pending(Exc::MemoryError.class().get()) {
        return raised;
    }
    let error = rt.take_exception();
    raise!(rt, class = &ARGUMENT_ERROR, "argument {}: {t}: {}", position, error, error)
}
