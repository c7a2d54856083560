//! `BaseException` and the built-in classes below it.

#[cfg(feature = "values")]
use super::args::Args;
use super::class::{StaticType, Type};
use super::field::Field;
use super::native::Obj;
use super::raise::Result;
use super::runtime::Rt;
use super::value::Value;
use crate::{Native, class, static_name};
use core::cell::Cell;

macro_rules! exceptions {
    ($($name:ident($base:ident))*) => {
        /// A built-in exception class.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        #[allow(missing_docs)]
        pub enum Exc {
            $($name,)*
            BaseException,
        }

        impl Exc {
            /// Every one of them.
            pub const ALL: &[Exc] = &[$(Exc::$name,)* Exc::BaseException];
        }

        static DERIVED: [StaticType; Exc::BaseException as usize] = [$(
            // SAFETY: each base is `BaseException` or inherits from it and adds nothing.
            unsafe { BASE_EXCEPTION.descendant(static_name!(stringify!($name)), Exc::$base.address()) }
        ),*];
    };
}

exceptions! {
    Exception(BaseException) KeyboardInterrupt(BaseException) SystemExit(BaseException)
    ArithmeticError(Exception) OverflowError(ArithmeticError) ZeroDivisionError(ArithmeticError)
    AssertionError(Exception) AttributeError(Exception) BufferError(Exception) EOFError(Exception)
    ImportError(Exception) ModuleNotFoundError(ImportError)
    LookupError(Exception) IndexError(LookupError) KeyError(LookupError)
    MemoryError(Exception) NameError(Exception) UnboundLocalError(NameError)
    OSError(Exception) TimeoutError(OSError)
    RuntimeError(Exception) NotImplementedError(RuntimeError) RecursionError(RuntimeError)
    StopIteration(Exception) StopAsyncIteration(Exception)
    SyntaxError(Exception) IndentationError(SyntaxError) TabError(IndentationError)
    SystemError(Exception) TypeError(Exception) ValueError(Exception)
    UnicodeError(ValueError) UnicodeDecodeError(UnicodeError) UnicodeEncodeError(UnicodeError)
}

impl Exc {
    pub(super) const fn address(self) -> *const StaticType {
        match self {
            Exc::BaseException => &raw const BASE_EXCEPTION,
            _ => (&raw const DERIVED).cast::<StaticType>().wrapping_add(self as usize),
        }
    }

    /// The class.
    #[inline]
    pub const fn class(self) -> &'static StaticType {
        // SAFETY: the address is that of a static, or of an element of one.
        unsafe { &*self.address() }
    }

    pub(super) fn from_index(index: u8) -> Exc {
        // SAFETY: the discriminants run from zero to `BaseException`.
        unsafe { core::mem::transmute(index.min(Exc::BaseException as u8)) }
    }
}

/// The payload of every exception, except a `MemoryError` for which there was no room.
#[derive(Native, Default)]
pub struct Exception<'r> {
    /// The tuple `args`.
    pub args: Field<'r>,
    /// `__context__`.
    pub context: Field<'r>,
    /// `__cause__`.
    pub cause: Field<'r>,
    /// `__traceback__`, in whatever form the VM likes.
    pub traceback: Field<'r>,
    /// `__suppress_context__`.
    pub suppress_context: Cell<bool>,
}

impl<'r> Exception<'r> {
    /// Makes an exception without calling its class.
    #[allow(clippy::new_ret_no_self)]
    pub fn new(rt: Rt<'r>, class: &Type<'r>, args: &[Value<'r>]) -> Result<Value<'r>> {
        let exception = rt.new_object_of(class, Exception::default())?;
        if !args.is_empty() {
            exception.args.set(rt.new_tuple(args)?);
        }
        Ok(exception.into())
    }

    /// Makes `handled` the context of `raised`, cutting the chain where it would become a loop.
    pub(super) fn chain(raised: &Value<'r>, handled: Option<Value<'r>>) {
        let (Some(exception), Some(handled)) = (raised.downcast::<Self>(), handled) else { return };
        if handled.is(raised) {
            return;
        }
        // A new exception is in nobody's chain. The bound ends the walk of a loop made by hand.
        let mut link = handled.clone();
        for _ in 0..if raised.is_unique() { 0 } else { 1000 } {
            let Some(current) = link.downcast::<Self>() else { break };
            let Some(next) = current.context.get() else { break };
            if next.is(raised) {
                current.context.clear();
                break;
            }
            link = next;
        }
        exception.context.set(handled);
    }

    fn member(this: &Value<'r>, field: for<'a> fn(&'a Self) -> &'a Field<'r>) -> Value<'r> {
        this.downcast::<Self>().and_then(|exception| field(exception).get()).unwrap_or_default()
    }

    #[cfg(feature = "full")]
    fn link(rt: Rt<'r>, field: &Field<'r>, value: &Value<'r>) -> Result<()> {
        if !value.is_none() && !value.class().is_subclass(BASE_EXCEPTION.get()) {
            return Err(crate::raise!(rt, TypeError, "exceptions must derive from BaseException"));
        }
        field.set(value.clone());
        Ok(())
    }
}

#[class(BASE_EXCEPTION, name = "BaseException", subclass, dict)]
impl<'r> Exception<'r> {
    #[cfg(feature = "values")]
    #[keywords]
    fn __new__(rt: Rt<'r>, cls: &Type<'r>, args: Args<'_, 'r>) -> Result<Value<'r>> {
        Exception::new(rt, cls, args.positional())
    }

    #[cfg(feature = "values")]
    fn __init__(&self, rt: Rt<'r>, args: Args<'_, 'r>) -> Result<()> {
        self.args.set(rt.new_tuple(args.positional())?);
        Ok(())
    }

    fn __str__(rt: Rt<'r>, this: &Value<'r>) -> Result<Obj<'r, super::storage::Str<'r>>> {
        let args = Self::member(this, |exception| &exception.args);
        match args.as_tuple().unwrap_or_default() {
            [] => rt.str(&crate::name!("").to_value(rt)),
            [key] if this.class().is_subclass(Exc::KeyError.class().get()) => rt.repr(key),
            [message] => rt.str(message),
            [number, text]
                if cfg!(feature = "full") && this.class().is_subclass(Exc::OSError.class().get()) =>
            {
                rt.str(&crate::text!(rt, "[Errno {}] {}", number, text)?)
            }
            _ => rt.repr(&args),
        }
    }

    #[cfg(feature = "values")]
    fn __repr__(rt: Rt<'r>, this: &Value<'r>) -> Result<Value<'r>> {
        let args = Self::args(rt, this)?;
        match args.as_tuple() {
            Some([only]) => crate::text!(rt, "{t}({r})", this, only),
            _ => crate::text!(rt, "{t}{r}", this, args),
        }
    }

    #[getter]
    fn args(rt: Rt<'r>, this: &Value<'r>) -> Result<Value<'r>> {
        let args = Self::member(this, |exception| &exception.args);
        if args.is_none() { rt.new_tuple(&[]) } else { Ok(args) }
    }

    #[cfg(feature = "full")]
    #[setter]
    fn set_args(&self, rt: Rt<'r>, args: &Value<'r>) -> Result<()> {
        self.args.set(rt.new_tuple(&rt.collect_items(args)?)?);
        Ok(())
    }

    #[cfg(feature = "full")]
    #[getter]
    fn __context__(this: &Value<'r>) -> Value<'r> {
        Self::member(this, |exception| &exception.context)
    }

    #[cfg(feature = "full")]
    #[setter]
    #[name = "__context__"]
    fn set_context(&self, rt: Rt<'r>, value: &Value<'r>) -> Result<()> {
        Self::link(rt, &self.context, value)
    }

    #[cfg(feature = "full")]
    #[getter]
    fn __cause__(this: &Value<'r>) -> Value<'r> {
        Self::member(this, |exception| &exception.cause)
    }

    #[cfg(feature = "full")]
    #[setter]
    #[name = "__cause__"]
    fn set_cause(&self, rt: Rt<'r>, value: &Value<'r>) -> Result<()> {
        Self::link(rt, &self.cause, value).map(|()| self.suppress_context.set(true))
    }

    #[cfg(feature = "full")]
    #[getter]
    fn __suppress_context__(this: &Value<'r>) -> bool {
        this.downcast::<Self>().is_some_and(|exception| exception.suppress_context.get())
    }

    #[cfg(feature = "full")]
    #[setter]
    #[name = "__suppress_context__"]
    fn set_suppress_context(&self, suppress: bool) {
        self.suppress_context.set(suppress);
    }

    #[cfg(feature = "full")]
    #[getter]
    fn __traceback__(this: &Value<'r>) -> Value<'r> {
        Self::member(this, |exception| &exception.traceback)
    }

    #[cfg(feature = "full")]
    #[setter]
    #[name = "__traceback__"]
    fn set_traceback(&self, traceback: Value<'r>) {
        drop(self.traceback.replace((!traceback.is_none()).then_some(traceback)));
    }

    #[cfg(feature = "full")]
    fn with_traceback(this: &Obj<'r, Self>, traceback: Value<'r>) -> Obj<'r, Self> {
        this.set_traceback(traceback);
        this.clone()
    }

    /// The attributes that single classes take from their arguments.
    #[cfg(feature = "full")]
    fn __getattr__(rt: Rt<'r>, this: &Value<'r>, name: &super::storage::Str<'r>) -> Result<Value<'r>> {
        /// The class, the position, and how many arguments there must be.
        const PLACES: [(Exc, u8, u8); 4] =
            [(Exc::StopIteration, 0, 1), (Exc::SystemExit, 0, 1), (Exc::OSError, 0, 2), (Exc::OSError, 1, 2)];
        let place = PLACES.get(name.position_in("value code errno strerror"));
        let Some(&(_, index, least)) = place.filter(|place| this.class().is_subclass(place.0.class().get()))
        else {
            return Err(rt.no_attribute(this, name));
        };
        let args = Self::args(rt, this)?;
        let args = args.as_tuple().filter(|args| args.len() >= least.into()).unwrap_or_default();
        Ok(args.get(usize::from(index)).cloned().unwrap_or_default())
    }
}
