//! `isinstance` and `issubclass`.

use crate::object::args::Args;
use crate::object::class::{Type, flag};
use crate::object::raise::Result;
use crate::object::runtime::Rt;
use crate::object::value::Value;
use crate::{name, raise};

impl<'r> Rt<'r> {
    /// `isinstance(value, classes)`.
    #[inline]
    pub fn isinstance(self, value: &Value<'r>, classes: &Value<'r>) -> Result<bool> {
        match classes.as_type() {
            Some(class) if !class.metaclass().is_heap() || value.class() == class => {
                self.is_instance_of(value, class)
            }
            _ => self.belongs(value, classes, true),
        }
    }

    /// `issubclass(class, classes)`.
    pub fn issubclass(self, class: &Value<'r>, classes: &Value<'r>) -> Result<bool> {
        self.belongs(class, classes, false)
    }

    /// `type.__instancecheck__`, which believes an object's `__class__`.
    #[inline]
    pub(in crate::object) fn is_instance_of(self, value: &Value<'r>, class: &Type<'r>) -> Result<bool> {
        let actual = value.class();
        if actual.is_subclass(class) {
            return Ok(true);
        }
        if cfg!(feature = "full") && actual.is_heap() && actual.has(flag::CLASS | flag::GETATTRIBUTE) {
            return self.claims_class(value, class);
        }
        Ok(false)
    }

    #[cold]
    fn claims_class(self, value: &Value<'r>, class: &Type<'r>) -> Result<bool> {
        let claimed = self.getattr_if_any(value, name!("__class__"))?;
        Ok(claimed.as_ref().and_then(Value::as_type).is_some_and(|claimed| claimed.is_subclass(class)))
    }

    #[inline(never)]
    fn belongs(self, value: &Value<'r>, classes: &Value<'r>, instance: bool) -> Result<bool> {
        self.check_stack()?;
        if let Some(classes) = classes.as_tuple() {
            for class in classes {
                if if instance { self.isinstance(value, class) } else { self.issubclass(value, class) }? {
                    return Ok(true);
                }
            }
            return Ok(false);
        }
        if cfg!(feature = "full") && classes.class().is_heap() {
            let hook = if instance { name!("__instancecheck__") } else { name!("__subclasscheck__") };
            if let Some(answer) = self.call_special(classes, hook, Args::one(value))? {
                return self.truth(&answer);
            }
        }
        let Some(class) = classes.as_type() else {
            return Err(raise!(
                self,
                TypeError,
                "expected a class or a tuple of classes, not '{t}'",
                classes
            ));
        };
        if instance {
            self.is_instance_of(value, class)
        } else {
            Ok(value.extract::<&Type>(self)?.is_subclass(class))
        }
    }
}
