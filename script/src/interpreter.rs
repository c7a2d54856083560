//! What an embedder uses to run scripts.

use tintype_core::{Dict, FromValue, IntoArgs, IntoValue, Obj, Result, Rt, Slot, Str, Trace, Value, name};

use crate::code::{Code, not_defined};
use crate::compiler::{Mode, compile};
use crate::function::Function;
use crate::vm::{Finder, Shared};

/// A set of global variables, and the means to run scripts in it. Modules belong to the whole runtime.
///
/// ```
/// use tintype_core::{Options, Runtime};
/// use tintype_script::Interpreter;
///
/// let mut runtime = Runtime::new(&std::alloc::System, Options::default())?;
/// let divider: u32 = runtime.run(|rt| {
///     let python = Interpreter::new(rt)?;
///     python.set_global("CLOCK", 16_000_000)?;
///     python.run("def divider(baud):\n    return CLOCK // (16 * baud)", "uart.py")?;
///     python.call("divider", (9600,))?.extract(rt)
/// })?;
/// assert_eq!(divider, 104);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// What scripts print goes to the runtime's [`Host`](tintype_core::Host), which can also interrupt them.
/// [`Rt::set_step_budget`] limits how long they run.
#[derive(Clone, Trace)]
pub struct Interpreter<'r> {
    rt: Rt<'r>,
    globals: Obj<'r, Dict<'r>>,
}

impl<'r> Interpreter<'r> {
    /// Makes an interpreter with fresh globals.
    pub fn new(rt: Rt<'r>) -> Result<Self> {
        let globals = rt.new_dict()?;
        globals.insert_str(rt, name!("__name__"), &name!("__main__").to_value(rt))?;
        Ok(Self { rt, globals })
    }

    /// The runtime's own interpreter, whose globals last from one [`enter`](tintype_core::Runtime::enter) to the
    /// next.
    pub fn main(rt: Rt<'r>) -> Result<Self> {
        let kept = &Shared::of(rt)?.main;
        if let Some(Ok(globals)) = kept.get().map(Value::into_obj) {
            return Ok(Self { rt, globals });
        }
        let interpreter = Self::new(rt)?;
        kept.set(interpreter.globals.clone().into());
        Ok(interpreter)
    }

    /// Runs a script. `file` names it in tracebacks.
    pub fn run(&self, source: &(impl AsRef<[u8]> + ?Sized), file: &str) -> Result<()> {
        self.execute(source.as_ref(), file, Mode::File).map(drop)
    }

    /// The value of an expression.
    ///
    /// ```
    /// # use {tintype_core::*, tintype_script::*};
    /// # Runtime::new(&std::alloc::System, Options::default()).unwrap().run(|rt| {
    /// assert_eq!(Interpreter::new(rt)?.evaluate::<u32>("1 << 12 | 5")?, 4101);
    /// # Ok(()) }).unwrap();
    /// ```
    pub fn evaluate<T: for<'a> FromValue<'a, 'r>>(&self, source: &str) -> Result<T> {
        self.execute(source.trim_start().as_bytes(), "<string>", Mode::Expression)?.extract(self.rt)
    }

    fn execute(&self, source: &[u8], file: &str, mode: Mode) -> Result<Value<'r>> {
        self.rt.apply(&self.compile(source, file, mode)?, &[])
    }

    /// Compiles a source into a function without parameters, which is independent of the text.
    pub fn compile(&self, source: &[u8], file: &str, mode: Mode) -> Result<Value<'r>> {
        let code =
            compile(self.rt, source, mode, Code::new(self.rt, &self.globals, &self.rt.new_str(file)?))?;
        Function::make(self.rt, &code, &[])
    }

    /// Calls a global function with a tuple of arguments.
    pub fn call(&self, name: &str, arguments: impl IntoArgs<'r>) -> Result<Value<'r>> {
        self.global::<Value>(name)?.call(self.rt, arguments)
    }

    /// The value of a global variable, or `NameError`.
    pub fn global<T: for<'a> FromValue<'a, 'r>>(&self, name: &str) -> Result<T> {
        let name = self.rt.new_str(name)?;
        self.globals.get(self.rt, &name)?.ok_or_else(|| not_defined(self.rt, &name))?.extract(self.rt)
    }

    /// Sets a global variable.
    pub fn set_global(&self, name: &str, value: impl IntoValue<'r>) -> Result<()> {
        self.globals.insert(self.rt, &self.rt.new_str(name)?, &value.into_value(self.rt)?)
    }

    /// All the global variables.
    pub fn globals(&self) -> &Obj<'r, Dict<'r>> {
        &self.globals
    }

    /// Lets scripts import `module`, which may be any object.
    pub fn add_module(&self, name: &str, module: Value<'r>) -> Result<()> {
        Shared::of(self.rt)?.modules.insert(self.rt, &self.rt.new_str(name)?, &module)
    }

    /// Sets a function that makes modules when they are first imported, so that they cost nothing until then.
    /// It gives `None` for a name that it does not know.
    pub fn set_finder(&self, finder: Finder) -> Result<()> {
        Shared::of(self.rt)?.finder.set(Some(finder));
        Ok(())
    }

    /// What `import name` gives.
    pub fn import(&self, name: &Str<'r>) -> Result<Value<'r>> {
        crate::vm::import(self.rt, name)
    }

    /// Ends a program as CPython does: the global objects that have a `__del__` go in the order of their
    /// definition, while the other globals are still there. Without it, their order is the collector's.
    pub fn finish(self) {
        for position in 0..self.globals.end() {
            let has_finalizer = |value: Value<'r>| value.class().lookup(self.rt, Slot::Del.name()).is_some();
            if self.globals.value_at(position).is_some_and(has_finalizer) {
                drop(self.globals.replace_at(position, Value::NONE));
            }
        }
    }
}
