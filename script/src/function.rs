//! The `function` class.

use tintype_core::{Args, BoundMethod, Native, Obj, Result, Rt, Value, Vec, class, raise};
#[cfg(feature = "full")]
use tintype_core::{Dict, Field, Str, name};

use crate::code::{Code, short_name};

/// What `def` and `lambda` make.
#[derive(Native)]
pub(crate) struct Function<'r> {
    pub code: Obj<'r, Code<'r>>,
    /// The defaults, with `UNSET` for a parameter that has none, and then the cells.
    pub captured: Vec<'r, Value<'r>>,
    /// A dictionary of what has been assigned to `__name__` and the like, which `__dict__` does not show.
    #[cfg(feature = "full")]
    assigned: Field<'r>,
}

impl<'r> Function<'r> {
    pub fn make(rt: Rt<'r>, code: &Value<'r>, captured: &[Value<'r>]) -> Result<Value<'r>> {
        let code = code.downcast::<Code>().ok_or_else(|| raise!(rt, SystemError))?;
        let mut function = Self {
            code: code.clone(),
            captured: Vec::new(),
            #[cfg(feature = "full")]
            assigned: Field::empty(),
        };
        function.captured.reserve_exact(rt, captured.len())?;
        function.captured.extend_from_slice(rt, captured)?;
        Ok(rt.new_object(function)?.into())
    }

    /// The default of the parameter at `index`.
    #[inline]
    pub fn default(&self, index: usize) -> Option<&Value<'r>> {
        let signature = &self.code.signature;
        let first = usize::from(signature.named.wrapping_sub(signature.defaults));
        self.captured.get(index.wrapping_sub(first)).filter(|value| !value.is_unset())
    }

    pub fn cells(&self) -> &[Value<'r>] {
        self.captured.get(usize::from(self.code.signature.defaults)..).unwrap_or_default()
    }

    #[cfg(feature = "full")]
    fn assigned(&self, name: &Str<'r>) -> Option<Value<'r>> {
        self.assigned.get()?.downcast::<Dict>()?.get_str(name)
    }

    #[cfg(feature = "full")]
    fn assign(&self, rt: Rt<'r>, name: &Str<'r>, value: &Value<'r>) -> Result<()> {
        if self.assigned.is_empty() {
            self.assigned.set(rt.new_dict()?.into());
        }
        rt.setitem(&self.assigned.get_or_none(), &name.to_value(rt), value)
    }
}

#[class(FUNCTION, name = "function", dict, weakref, binds)]
impl<'r> Function<'r> {
    #[keywords]
    fn __call__(this: &Obj<'r, Self>, args: Args<'_, 'r>) -> Result<Value<'r>> {
        crate::vm::call(this, args)
    }

    fn __get__(
        rt: Rt<'r>,
        this: &Value<'r>,
        instance: &Value<'r>,
        _owner: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        if instance.is_none() {
            Ok(this.clone())
        } else {
            BoundMethod::new(rt, this.clone(), instance.clone())
        }
    }

    #[getter]
    fn __name__(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        #[cfg(feature = "full")]
        if let Some(name) = self.assigned(name!("__name__")) {
            return Ok(name);
        }
        rt.new_str(short_name(&self.code.name))
    }

    #[cfg(feature = "full")]
    #[setter]
    #[name = "__name__"]
    fn set_name(&self, rt: Rt<'r>, name: &Str<'r>) -> Result<()> {
        self.assign(rt, name!("__name__"), &name.to_value(rt))
    }

    #[cfg(feature = "full")]
    #[getter]
    fn __qualname__(&self) -> Value<'r> {
        self.assigned(name!("__qualname__")).unwrap_or_else(|| self.code.name.clone())
    }

    #[cfg(feature = "full")]
    #[setter]
    #[name = "__qualname__"]
    fn set_qualified_name(&self, rt: Rt<'r>, name: &Str<'r>) -> Result<()> {
        self.assign(rt, name!("__qualname__"), &name.to_value(rt))
    }

    #[cfg(feature = "full")]
    #[getter]
    fn __doc__(&self) -> Value<'r> {
        self.assigned(name!("__doc__")).unwrap_or_else(|| self.code.doc.clone())
    }

    #[cfg(feature = "full")]
    #[setter]
    #[name = "__doc__"]
    fn set_doc(&self, rt: Rt<'r>, doc: Option<&Value<'r>>) -> Result<()> {
        self.assign(rt, name!("__doc__"), doc.unwrap_or(Value::none()))
    }

    #[cfg(feature = "full")]
    #[getter]
    fn __module__(&self) -> Option<Value<'r>> {
        self.assigned(name!("__module__")).or_else(|| self.code.module.get_str(name!("__name__")))
    }

    #[cfg(all(feature = "full", not(target_os = "none")))]
    #[setter]
    #[name = "__module__"]
    fn set_module(&self, rt: Rt<'r>, module: Option<&Value<'r>>) -> Result<()> {
        self.assign(rt, name!("__module__"), module.unwrap_or(Value::none()))
    }

    #[cfg(all(feature = "full", not(target_os = "none")))]
    #[getter]
    fn __globals__(&self) -> Obj<'r, Dict<'r>> {
        self.code.module.clone()
    }

    #[cfg(all(feature = "full", not(target_os = "none")))]
    #[getter]
    fn __defaults__(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        let signature = &self.code.signature;
        let count = signature.defaults.saturating_sub(signature.named - signature.positional);
        match self.captured.get(..usize::from(count)) {
            None | Some([]) => Ok(Value::NONE),
            Some(defaults) => rt.new_tuple(defaults),
        }
    }

    #[cfg(feature = "full")]
    fn __repr__(rt: Rt<'r>, this: &Obj<'r, Self>) -> Result<Value<'r>> {
        tintype_core::text!(rt, "<function {} at {x}>", this.__qualname__(), this.as_value().id())
    }
}
