//! A call from C to the runtime.

use super::argument::Argument;
use super::call::{away, resume_panic};
use super::form::Form;
use super::raw::{CType, Invocation, Thunk, as_bytes, stack_left, with_words};
use super::signature::Signature;
use super::state::State;
use smallvec::SmallVec;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;
use tintype_core::ctypes::{CData, Encoded, Kind, Scalar, StgInfo};
use tintype_core::{Args, Field, Native, Obj, Result, Rt, Type, Value, raise};

/// What a function pointer keeps alive when it points into the runtime.
#[derive(Native)]
struct Callback<'r> {
    /// First, so that it is disconnected before dropping the rest can run a finalizer.
    thunk: Thunk,
    rt: Rt<'r>,
    signature: Obj<'r, Signature<'r>>,
    callable: Field<'r>,
}

/// The address of a new C function of this prototype that calls `callable`.
pub fn new<'r>(rt: Rt<'r>, prototype: &Type<'r>, callable: &Value<'r>) -> Result<Encoded<'r>> {
    let signature = Signature::of_prototype(rt, prototype)?;
    let has_argtypes = prototype.lookup(rt, tintype_core::name!("_argtypes_")).is_some();
    let Some(interface) = signature.declared.clone().filter(|_| has_argtypes) else {
        return Err(raise!(rt, TypeError, "a callback needs a C type for each of its arguments"));
    };
    let result = signature.result.as_ref().map(|form| StgInfo::require(rt, &form.class)).transpose()?;
    let is_callable_result = signature.after.as_ref().is_some_and(|after| {
        prototype.lookup(rt, tintype_core::name!("_restype_")).is_some_and(|restype| restype.is(after))
    });
    if is_callable_result || result.is_some_and(|info| matches!(info.kind(), Kind::Pointer | Kind::Function))
    {
        return Err(raise!(rt, TypeError, "invalid result type for callback function"));
    }
    let thunk = Thunk::new(interface, signature.gate.clone(), handle, signature.uses_errno);
    let thunk = thunk.ok_or_else(|| rt.out_of_memory())?;
    let callback =
        rt.new_opaque(Callback { thunk, rt, signature, callable: Field::new(callable.clone()) })?;
    // SAFETY: this thread has the runtime. The payload does not move, and its thunk is dropped with it.
    unsafe {
        callback.signature.gate.claim();
        callback.thunk.connect(NonNull::from(&*callback).cast());
    }
    Ok(Encoded { bits: callback.thunk.address() as u64, keep: Some(callback.into()) })
}

/// # Safety
/// `context` is a [`Callback`] whose runtime this thread has.
unsafe fn handle(context: NonNull<()>, invocation: &mut Invocation<'_>) {
    // SAFETY: by the contract. The callback may be dropped while it runs, so only clones are used from here on.
    let (rt, signature, callable) = unsafe {
        let callback = context.cast::<Callback>().as_ref();
        (callback.rt, callback.signature.clone(), callback.callable.get_or_none())
    };
    let guest = invocation.is_guest.then(|| rt.existing_state::<State>()).flatten();
    let mut run = move || {
        if respond(rt, &signature, &callable, invocation).is_err() {
            // A `RecursionError` has used up the allowance, and telling of it needs some more.
            rt.on_this_stack(stack_left() / 2, || rt.report_unraisable());
        }
    };
    let outcome = match guest {
        None => catch_unwind(AssertUnwindSafe(run)),
        Some(state) => {
            state.guests.update(|count| count + 1);
            // Half is left for what runs between two checks, C code included.
            let outcome = catch_unwind(AssertUnwindSafe(|| {
                rt.on_this_stack(stack_left() / 2, move || {
                    run();
                    drop(run);
                })
            }));
            state.guests.update(|count| count - 1);
            outcome
        }
    };
    if let (Err(panic), Some(state)) = (outcome, rt.existing_state::<State>()) {
        state.panic.set(state.panic.take().or(Some(panic)));
    }
}

#[inline(always)]
fn respond<'r>(
    rt: Rt<'r>,
    signature: &Signature<'r>,
    callable: &Value<'r>,
    invocation: &mut Invocation<'_>,
) -> Result<()> {
    let count = signature.parameters.len();
    let Some(words) = invocation.words().filter(|_| count <= 4) else {
        return respond_in_full(rt, signature, callable, invocation);
    };
    let mut values = [const { Value::NONE }; 4];
    for ((form, word), value) in signature.forms().zip(words).zip(&mut values) {
        value.assign(form.read(rt, &[word])?);
    }
    call_with(rt, signature, callable, &mut values[..count], invocation.result)
}

#[inline(never)]
fn respond_in_full<'r>(
    rt: Rt<'r>,
    signature: &Signature<'r>,
    callable: &Value<'r>,
    invocation: &mut Invocation<'_>,
) -> Result<()> {
    let mut values = SmallVec::<Value, 16>::new();
    let read = with_words(invocation.interface.frame_words(), 8, |frame| {
        invocation.read_arguments(frame);
        for (index, form) in signature.forms().enumerate() {
            values.push(form.read(rt, &frame[invocation.interface.place(index)..])?);
        }
        Ok(())
    });
    read.ok_or_else(|| rt.out_of_memory())??;
    call_with(rt, signature, callable, &mut values, invocation.result)
}

#[inline(always)]
fn call_with<'r>(
    rt: Rt<'r>,
    signature: &Signature<'r>,
    callable: &Value<'r>,
    values: &mut [Value<'r>],
    result: &mut [u8],
) -> Result<()> {
    let value = rt.call(callable, Args::new(rt, values, 0)?)?;
    for (form, value) in signature.forms().zip(values) {
        form.give_back(std::mem::take(value));
    }
    let Some(form) = &signature.result else { return Ok(()) };
    match (form.integer_word(&value), result.first_chunk_mut()) {
        (Some(word), Some(result)) => *result = word.to_ne_bytes(),
        _ => write_result(rt, form, &value, result)?,
    }
    Ok(())
}

#[inline(never)]
fn write_result<'r>(rt: Rt<'r>, form: &Form<'r>, value: &Value<'r>, result: &mut [u8]) -> Result<()> {
    if let CType::Record { size, .. } = form.ctype {
        if !value.class().is_subclass(&form.class) {
            return Err(rt.wrong_type(value, &form.class));
        }
        let size = size.min(result.len());
        return value.extract::<&Obj<CData>>(rt)?.read(rt, 0, &mut result[..size]);
    }
    let (scalar, mut words) = (StgInfo::require(rt, &form.class)?.scalar().unwrap_or(Scalar::VoidP), [0; 2]);
    Argument::scalar(rt, scalar, encode_lasting(rt, scalar, value)?)?.write(rt, &mut words)?;
    result.copy_from_slice(&as_bytes(&words)[..result.len()]);
    Ok(())
}

/// Encodes a result so that what it points to outlives the callback. Equal strings share one copy.
fn encode_lasting<'r>(rt: Rt<'r>, scalar: Scalar, value: &Value<'r>) -> Result<Encoded<'r>> {
    let encoded = scalar.encode(rt, value)?;
    let Some(target) = &encoded.keep else { return Ok(encoded) };
    let returned = &rt.state::<State>()?.returned;
    let key = if scalar == Scalar::Object { Value::word(value.id()) } else { value.clone() };
    match returned.get(rt, &key)?.filter(|_| scalar != Scalar::Object) {
        Some(earlier) => Encoded::address_of(rt, earlier.extract(rt)?),
        None => returned.insert(rt, &key, target).map(|()| encoded),
    }
}

/// Runs the callbacks that are waiting on other threads.
///
/// They also run during any foreign call. A [`Host::poll`](tintype_core::Host::poll) that calls this lets them
/// run while a script computes, as the `tintype` command's does.
pub fn run_waiting_callbacks(rt: Rt<'_>) {
    // A callback from another thread is left to finish first: the others might wait for a lock that it holds.
    if let Some(state) = rt.existing_state::<State>().filter(|state| state.guests.get() == 0) {
        // SAFETY: this thread has the runtime.
        unsafe { state.gate.admit_waiting() };
        resume_panic(rt);
    }
}

/// Lets callbacks run, on any thread, while `body` does. This is for Rust code that calls C by itself, or
/// that waits for a thread which calls back.
///
/// `body` is `Send`, so it cannot use the runtime or its objects.
pub fn with_callbacks<R>(rt: Rt<'_>, body: impl FnOnce() -> R + Send) -> R {
    match rt.existing_state::<State>() {
        // SAFETY: the gate is this runtime's, and no handle to the runtime is `Send`.
        Some(state) => unsafe { away(rt, &state.gate, body) },
        None => body(),
    }
}
