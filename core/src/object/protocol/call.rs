//! Calls. Arguments stay in the caller's vector: no tuple is built, and no bound method.

use crate::object::args::Args;
use crate::object::class::{TYPE, Type, flag};
use crate::object::raise::{Raised, Result};
use crate::object::runtime::Rt;
use crate::object::slot::Slot;
use crate::object::storage::Str;
use crate::object::value::{Value, tag};
use crate::object::vec::Vec;
use crate::raise;
use core::mem::{ManuallyDrop, MaybeUninit};

impl<'r> Rt<'r> {
    /// `callee(*args)`. [`Value::call`] converts Rust arguments first.
    pub fn call(self, callee: &Value<'r>, args: Args<'_, 'r>) -> Result<Value<'r>> {
        self.call_inline(callee, args)
    }

    /// [`call`](Self::call), inlined, for an interpreter's call instruction.
    #[inline(always)]
    pub fn call_inline(self, callee: &Value<'r>, args: Args<'_, 'r>) -> Result<Value<'r>> {
        if cfg!(target_pointer_width = "64") {
            match callee.object().map(|object| object.class()) {
                Some(class)
                    if class.is(&TYPE)
                        && let Some(class) = callee.as_type() =>
                {
                    return class.instantiate(self, callee, args);
                }
                // Script functions, closures and foreign functions all have a native `__call__`.
                Some(class) if let Some(native) = class.cached_native_method(self, Slot::Call.name()) => {
                    return native.call(self, callee, args);
                }
                None if let Some(native) =
                    callee.as_native().filter(|native| native.kind() == tag::FUNCTION) =>
                {
                    return native.call(self, Value::none(), args);
                }
                _ => {}
            }
        }
        self.call_anything(callee, args)
    }

    #[cfg_attr(target_pointer_width = "64", inline(never))]
    #[cfg_attr(not(target_pointer_width = "64"), inline(always))]
    fn call_anything(self, callee: &Value<'r>, args: Args<'_, 'r>) -> Result<Value<'r>> {
        if let Some(native) = callee.as_native() {
            let this = match (native.kind(), args.get(0)) {
                (tag::FUNCTION, _) => return native.call(self, Value::none(), args),
                (tag::GETSET, _) => return Err(self.not_callable(callee)),
                (_, None) => return Err(raise!(self, TypeError, "{}() needs an argument", native.name())),
                (_, Some(this)) => this,
            };
            match native.kind() {
                tag::CONSTRUCTOR => this.extract::<&Type>(self)?.check_constructor(self, native.owner())?,
                tag::CLASS_METHOD => native.check_receiver(self, this.extract(self)?)?,
                _ => native.check_receiver(self, this.class())?,
            }
            return native.call(self, this, args.skip(1));
        }
        if let Some(class) = callee.as_type().filter(|class| class.metaclass().is(&TYPE)) {
            return class.instantiate(self, callee, args);
        }
        self.call_slot(callee, Slot::Call, args)?.into_option().ok_or_else(|| self.not_callable(callee))
    }

    #[cold]
    fn not_callable(self, callee: &Value<'r>) -> Raised {
        raise!(self, TypeError, "'{t}' object is not callable", callee)
    }

    /// `callee(*arguments)`, for arguments that are not side by side.
    #[inline]
    pub fn apply(self, callee: &Value<'r>, arguments: &[&Value<'r>]) -> Result<Value<'r>> {
        self.call_prepending(callee, arguments, Args::NONE)
    }

    /// `callee(*front, *args)`.
    #[inline(never)]
    pub fn call_prepending(
        self,
        callee: &Value<'r>,
        front: &[&Value<'r>],
        args: Args<'_, 'r>,
    ) -> Result<Value<'r>> {
        const ON_STACK: usize = if size_of::<usize>() == 8 { 8 } else { 4 };
        let count = front.len() + args.all().len();
        let mut on_stack = [const { MaybeUninit::<ManuallyDrop<Value>>::uninit() }; ON_STACK];
        let mut on_heap = Vec::new();
        let places = match on_stack.get_mut(..count) {
            Some(places) => places,
            None => {
                on_heap.resize_with(self, count, MaybeUninit::uninit)?;
                &mut *on_heap
            }
        };
        // SAFETY: every place is written, with an alias of a value that is borrowed for the whole call.
        let values = unsafe {
            let first = places.as_mut_ptr();
            front.iter().enumerate().for_each(|(index, value)| _ = (*first.add(index)).write(value.alias()));
            args.all()
                .iter()
                .enumerate()
                .for_each(|(index, value)| _ = (*first.add(front.len() + index)).write(value.alias()));
            core::slice::from_raw_parts(first.cast::<Value>(), count)
        };
        self.check_stack()?;
        self.call(callee, Args::new(self, values, args.keyword_count())?)
    }

    /// Calls `method`, which was found in the class of `this`, as a method of `this`.
    #[cfg_attr(target_pointer_width = "64", inline)]
    pub fn invoke(self, method: &Value<'r>, this: &Value<'r>, args: Args<'_, 'r>) -> Result<Value<'r>> {
        match method.as_native_method() {
            Some(native) => native.call(self, this, args),
            None => self.invoke_object(method, this, args),
        }
    }

    #[inline(never)]
    fn invoke_object(self, method: &Value<'r>, this: &Value<'r>, args: Args<'_, 'r>) -> Result<Value<'r>> {
        if method.class().has(flag::BINDS) {
            if cfg!(target_pointer_width = "64")
                && let ([] | [_], 0) = (args.positional(), args.keyword_count())
                && let Some(native) = method.class().cached_native_method(self, Slot::Call.name())
            {
                return with_pair(this, args.get(0), |args| native.call(self, method, args));
            }
            return self.call_prepending(method, &[this], args);
        }
        self.check_stack()?;
        self.call(&self.bind(method.clone(), Some(this), this.class())?, args)
    }

    /// Calls a special method, which only the class of `this` can provide. It gives `None` if there is none.
    #[inline]
    pub fn call_special(
        self,
        this: &Value<'r>,
        name: &Str<'r>,
        args: Args<'_, 'r>,
    ) -> Result<Option<Value<'r>>> {
        self.call_found(name, this, args).map(Value::into_option)
    }

    /// As [`call_special`](Self::call_special), with [`Value::UNSET`] if there is none.
    #[cfg_attr(target_pointer_width = "64", inline)]
    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn call_slot(self, this: &Value<'r>, slot: Slot, args: Args<'_, 'r>) -> Result<Value<'r>> {
        self.call_found(slot.name(), this, args)
    }

    #[cfg_attr(target_pointer_width = "64", inline(never))]
    fn call_found(self, name: &Str<'r>, this: &Value<'r>, args: Args<'_, 'r>) -> Result<Value<'r>> {
        let method = this.class().find(self, name);
        if method.is_unset() { Ok(method) } else { self.invoke(&method, this, args) }
    }

    /// As [`call_slot`](Self::call_slot), with one argument or two.
    #[inline(never)]
    pub(in crate::object) fn call_slot_with(
        self,
        this: &Value<'r>,
        slot: Slot,
        first: &Value<'r>,
        second: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        with_pair(first, second, |args| self.call_slot(this, slot, args))
    }

    /// `this.name(*args)`. [`Value::call_method`] converts Rust arguments first.
    pub fn call_method(self, this: &Value<'r>, name: &Str<'r>, args: Args<'_, 'r>) -> Result<Value<'r>> {
        if !this.class().has(flag::GETATTRIBUTE) {
            let method = this.class().find(self, name);
            if method.binds_as_method() && !this.shadows(name) {
                return self.invoke(&method, this, args);
            }
        }
        self.call(&self.getattr(this, name)?, args)
    }

    /// Python's `callable(value)`.
    pub fn is_callable(self, value: &Value<'r>) -> bool {
        value.class().lookup(self, Slot::Call.name()).is_some()
    }
}

/// Lends one value or two as arguments.
#[inline(always)]
pub(in crate::object) fn with_pair<'r, R>(
    first: &Value<'r>,
    second: Option<&Value<'r>>,
    body: impl FnOnce(Args<'_, 'r>) -> R,
) -> R {
    // SAFETY: the aliases are of values that are borrowed for longer, and are not dropped.
    let pair = ManuallyDrop::new(unsafe {
        [first, second.unwrap_or(first)].map(|value| ManuallyDrop::into_inner(value.alias()))
    });
    body(if second.is_some() { Args::from(&*pair) } else { Args::one(first) })
}

impl Value<'_> {
    /// Whether, as a class's attribute, this binds as a function does, so that [`Rt::invoke`] can call it
    /// with no bound method.
    #[inline(always)]
    pub fn binds_as_method(&self) -> bool {
        self.as_native_method().is_some()
            || self.object().is_some_and(|object| object.class().has(flag::BINDS))
    }
}
