//! Raising and catching exceptions.

use super::class::{StaticType, Type};
use super::exception::{Exc, Exception};
use super::message::Arg;
use super::runtime::Rt;
use super::template::Message;
use super::value::Value;

/// The proof that an exception has been raised. The exception itself waits in the runtime, for
/// [`Rt::catch`] or [`Rt::take_exception`], so that a [`Result`] of a value fits in two registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Raised(());

impl Raised {
    /// The token for an exception that is pending already. Without one, it stands for `SystemError`.
    #[inline(always)]
    pub const fn already() -> Self {
        Raised(())
    }
}

/// The result of anything that can raise.
pub type Result<T, E = Raised> = core::result::Result<T, E>;

/// Raises an exception and gives its [`Raised`].
///
/// The class is a variant of [`Exc`], or `class = &STATIC_TYPE`. The message takes the placeholders of
/// [`text!`](crate::text).
///
/// ```
/// # use tintype_core::*;
/// # let mut runtime = Runtime::new(&std::alloc::System, Options::default()).unwrap();
/// let result: Result<(), _> = runtime.run(|rt| Err(raise!(rt, ValueError, "no pin {} on a {t}", 40, Value::NONE)));
/// assert_eq!(result.unwrap_err().to_string(), "ValueError: no pin 40 on a NoneType");
/// ```
#[macro_export]
macro_rules! raise {
    ($rt:expr, class = $class:expr, $text:literal $(, $argument:expr)* $(,)?) => {
        $rt.raise_message($class, $crate::__private::message!(0, $text), &[$($crate::__private::arg!($argument)),*])
    };
    ($rt:expr, $kind:ident) => {
        $rt.raise_class($crate::Exc::$kind)
    };
    ($rt:expr, $kind:ident, $text:literal $(,)?) => {
        $rt.raise0($crate::__private::message!($crate::Exc::$kind as u8, $text))
    };
    ($rt:expr, $kind:ident, $text:literal, $a:expr $(,)?) => {
        $rt.raise1($crate::__private::message!($crate::Exc::$kind as u8, $text), $crate::__private::arg!($a))
    };
    ($rt:expr, $kind:ident, $text:literal, $a:expr, $b:expr $(,)?) => {
        $rt.raise2(
            $crate::__private::message!($crate::Exc::$kind as u8, $text),
            $crate::__private::arg!($a),
            $crate::__private::arg!($b),
        )
    };
    ($rt:expr, $kind:ident, $text:literal $(, $argument:expr)* $(,)?) => {
        $rt.raise_all(
            $crate::__private::message!($crate::Exc::$kind as u8, $text),
            &[$($crate::__private::arg!($argument)),*],
        )
    };
}

#[doc(hidden)]
impl<'r> Rt<'r> {
    #[cold]
    #[inline(never)]
    pub fn raise0(self, message: Message) -> Raised {
        self.raise_all(message, &[])
    }

    #[cold]
    #[inline(never)]
    pub fn raise1(self, message: Message, a: Arg<'_, 'r>) -> Raised {
        self.raise_all(message, &[a])
    }

    #[cold]
    #[inline(never)]
    pub fn raise2(self, message: Message, a: Arg<'_, 'r>, b: Arg<'_, 'r>) -> Raised {
        self.raise_all(message, &[a, b])
    }

    #[cold]
    #[inline(never)]
    pub fn raise_all(self, message: Message, arguments: &[Arg<'_, 'r>]) -> Raised {
        self.raise_message(message.kind().class(), message, arguments)
    }

    #[cold]
    #[inline(never)]
    pub fn raise_message(
        self,
        class: &'static StaticType,
        message: Message,
        arguments: &[Arg<'_, 'r>],
    ) -> Raised {
        match self.format_message(message, arguments) {
            Ok(text) => self.raise_with(class, &text),
            Err(raised) => raised,
        }
    }
}

impl<'r> Rt<'r> {
    /// Raises `class(argument)`, as `KeyError` needs.
    #[cold]
    pub fn raise_with(self, class: &'static StaticType, argument: &Value<'r>) -> Raised {
        match Exception::new(self, class.get(), core::slice::from_ref(argument)) {
            Ok(exception) => self.throw_instance(exception),
            Err(raised) => raised,
        }
    }

    /// Raises an exception with no arguments. It allocates only if something asks for the instance.
    #[inline(never)]
    pub fn raise_class(self, kind: Exc) -> Raised {
        self.rethrow(kind.class().value())
    }

    /// Raises `NotImplementedError` for something that a build without the `full` feature leaves out.
    #[cold]
    pub fn needs_full(self, what: &str) -> Raised {
        crate::raise!(self, NotImplementedError, "{} needs the `full` feature", what)
    }

    /// Raises `MemoryError`, without allocating.
    #[cold]
    pub fn out_of_memory(self) -> Raised {
        self.raise_class(Exc::MemoryError)
    }

    /// Python's `raise value`, for an exception or its class.
    pub fn throw(self, value: &Value<'r>) -> Raised {
        match self.to_exception(value) {
            Ok(exception) => self.throw_instance(exception),
            Err(raised) => raised,
        }
    }

    /// The exception that `raise value` means: an instance as it is, and a class called with no arguments.
    pub fn to_exception(self, value: &Value<'r>) -> Result<Value<'r>> {
        if cfg!(target_pointer_width = "64") && value.downcast::<Exception>().is_some() {
            return Ok(value.clone());
        }
        let base = Exc::BaseException.class().get();
        let instance = match value.as_type() {
            Some(class) if class.is_subclass(base) => self.apply(value, &[])?,
            _ => value.clone(),
        };
        if !instance.class().is_subclass(base) {
            return Err(crate::raise!(self, TypeError, "exceptions must derive from BaseException"));
        }
        Ok(instance)
    }

    fn chain(self, exception: &Value<'r>) {
        if cfg!(feature = "full") && !self.handled().is_empty() {
            Exception::chain(exception, self.handled().get());
        }
    }

    fn throw_instance(self, exception: Value<'r>) -> Raised {
        self.chain(&exception);
        self.rethrow(exception)
    }

    /// Makes what [`take_exception`](Self::take_exception) gave pending again, unchanged.
    #[inline(never)]
    pub fn rethrow(self, exception: Value<'r>) -> Raised {
        // The old one goes first, since dropping it can raise and catch.
        if !self.inner().pending.is_empty() {
            self.inner().pending.clear();
        }
        self.inner().pending.set(exception);
        Raised::already()
    }

    /// Whether the pending exception is an instance of `class`.
    pub fn is_pending(self, class: &Type<'r>) -> bool {
        // SAFETY: the test runs no other code.
        let pending = unsafe { self.inner().pending.peek() };
        pending.is_some_and(|pending| pending.as_type().unwrap_or(pending.class()).is_subclass(class))
    }

    /// Discards the pending exception if it is of that kind, and says whether it was.
    #[inline(never)]
    pub fn catch(self, kind: Exc) -> bool {
        let caught = self.is_pending(kind.class().get());
        if caught {
            self.inner().pending.clear();
        }
        caught
    }

    /// Takes the pending exception, as an instance.
    pub fn take_exception(self) -> Value<'r> {
        let pending = self.inner().pending.take().unwrap_or(Exc::SystemError.class().value());
        let Some(class) = pending.as_type() else { return pending };
        match Exception::new(self, class, &[]) {
            Ok(exception) => {
                self.chain(&exception);
                exception
            }
            Err(_) => {
                self.inner().pending.clear();
                Value::OUT_OF_MEMORY
            }
        }
    }

    /// The exception that is being handled, which a VM keeps up to date. It becomes the `__context__` of
    /// whatever is raised.
    #[inline]
    pub fn handled(self) -> &'r super::field::Field<'r> {
        &self.inner().handled
    }

    /// Takes the pending exception as text that can leave the runtime.
    pub fn take_error(self) -> Error {
        let exception = self.take_exception();
        let mut error = Error(heapless::String::new());
        error.append(exception.class().name(self).as_bytes());
        match self.str(&exception) {
            Ok(text) if text.is_empty() => {}
            Ok(text) => [b": ", text.as_bytes()].into_iter().for_each(|part| error.append(part)),
            Err(_) => self.inner().pending.clear(),
        }
        error
    }
}

/// An exception that has left its runtime: `Class: message`, cut to 120 bytes.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(heapless::String<120, u8>);

impl Error {
    fn append(&mut self, text: &[u8]) {
        let _ = text.utf8_chunks().flat_map(|chunk| chunk.valid().chars()).try_for_each(|c| self.0.push(c));
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl core::fmt::Display for Error {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::fmt::Debug for Error {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for Error {}
