//! One entry of a static type's table: a native method, a getter and setter, or a constant.

use super::args::Args;
use super::class::{StaticType, Type};
use super::raise::{Raised, Result};
use super::runtime::Rt;
use super::slot::{NAMES, Slot};
use super::storage::{Name, Str};
use super::value::{Value, tag};
use crate::raise;

/// A native method, called with its receiver and its other arguments.
///
/// # Safety
/// The number of positional arguments is within the bounds of its [`Member`].
pub type NativeFn = for<'r> unsafe fn(Rt<'r>, &Value<'r>, Args<'_, 'r>) -> Result<Value<'r>>;

/// How a native function gets its receiver.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Kind {
    /// From the instance.
    Method = tag::METHOD as u8,
    /// From the instance, as a special method.
    Slot = tag::SLOT_WRAPPER as u8,
    /// From the class.
    ClassMethod = tag::CLASS_METHOD as u8,
    /// From the instance, with no argument to get or delete, and one to set.
    GetSet = tag::GETSET as u8,
    /// It has none.
    Function = tag::FUNCTION as u8,
    /// It is `__new__`, and takes the class as its first argument.
    Constructor = tag::CONSTRUCTOR as u8,
}

/// The upper bound of a function that takes any number of arguments.
pub const ANY: u8 = 255;
/// Added to the lower bound of a function that takes keywords.
pub const KEYWORDS: u8 = 128;

#[derive(Clone, Copy)]
union Target {
    function: NativeFn,
    payload: *const u8,
}

#[derive(Clone, Copy)]
union Names {
    one: Name,
    /// The index of the first slot of a suite.
    first: usize,
}

/// Invariant: `target` is a function if the tag is a member's, and else the payload of an uncounted value.
/// `names` is `first` exactly if `suite` is not zero. `owner` points to a static type.
pub struct Member {
    names: Names,
    target: Target,
    owner: *const StaticType,
    tag: u8,
    least: u8,
    most: u8,
    /// How many slots the function serves.
    suite: u8,
}

// SAFETY: a member and all that it points to are immutable.
unsafe impl Sync for Member {}

impl Member {
    /// # Safety
    /// `owner` points to a static type, and `function` may be called with `least` to `most` arguments.
    pub const unsafe fn function(
        owner: *const StaticType,
        name: Name,
        kind: Kind,
        (least, most): (u8, u8),
        function: NativeFn,
    ) -> Self {
        Member {
            names: Names { one: name },
            target: Target { function },
            owner,
            tag: kind as u8,
            least,
            most,
            suite: 0,
        }
    }

    /// Makes a function serve the slots from `first` to `last` instead of its name.
    pub const fn suite(self, first: Slot, last: Slot) -> Self {
        assert!(self.tag as usize == tag::SLOT_WRAPPER);
        Member { names: Names { first: first as usize }, suite: last as u8 - first as u8 + 1, ..self }
    }

    /// # Safety
    /// `owner` points to a static type.
    pub const unsafe fn constant(owner: *const StaticType, name: Name, value: Value<'static>) -> Self {
        assert!(!value.is_counted() && value.tag() < tag::METHOD);
        let (tag, target) = (value.tag() as u8, Target { payload: value.payload() });
        core::mem::forget(value);
        Member { names: Names { one: name }, target, owner, tag, least: 0, most: 0, suite: 0 }
    }

    /// # Safety
    /// `owner` points to a static type.
    pub(super) const unsafe fn for_owner(&self, owner: *const StaticType) -> Self {
        Member { owner, ..*self }
    }

    /// The names under which the member is found.
    #[inline(always)]
    pub(super) const fn names(&self) -> &[Name] {
        // SAFETY: by the invariant; a suite lies within the table of slots.
        unsafe {
            match self.suite {
                0 => core::slice::from_ref(&self.names.one),
                count => core::slice::from_raw_parts(NAMES.as_ptr().add(self.names.first), count as usize),
            }
        }
    }

    /// The value that the name at `index` stands for.
    pub(super) fn value<'r>(&'static self, index: usize) -> Value<'r> {
        let tag = usize::from(self.tag);
        // SAFETY: by the invariant.
        unsafe {
            if tag < tag::METHOD {
                return Value::from_raw(tag, self.target.payload);
            }
            let slot = if index < usize::from(self.suite) { self.names.first + index } else { 0 };
            Value::from_raw(tag | slot << 8, core::ptr::from_ref(self).cast())
        }
    }
}

/// A value that is a native function.
#[derive(Clone, Copy)]
pub(crate) struct NativeRef {
    member: &'static Member,
    tag: usize,
}

impl<'r> Value<'r> {
    #[inline(always)]
    pub(super) fn as_native(&self) -> Option<NativeRef> {
        let tag = self.tag();
        if tag & 3 != 0 || tag < tag::METHOD {
            return None;
        }
        // SAFETY: the payload of such a tag is a member.
        Some(NativeRef { member: unsafe { &*self.payload().cast() }, tag })
    }

    /// The value as a native function that takes an instance as its receiver.
    #[inline(always)]
    pub(crate) fn as_native_method(&self) -> Option<NativeRef> {
        let tag = self.tag();
        let is_method = tag as u8 | (tag::METHOD ^ tag::SLOT_WRAPPER) as u8 == tag::SLOT_WRAPPER as u8;
        // SAFETY: as in `as_native`.
        is_method.then(|| NativeRef { member: unsafe { &*self.payload().cast() }, tag })
    }
}

impl NativeRef {
    #[inline(always)]
    pub fn kind(self) -> usize {
        self.tag & 0xff
    }

    #[cfg_attr(not(target_pointer_width = "64"), inline(never))]
    pub fn name<'r>(self) -> &'r Str<'r> {
        match (self.member.suite, self.member.names()) {
            (0, [name]) => name.get(),
            _ => Slot::from_index((self.tag >> 8) as u8).name(),
        }
    }

    #[inline(always)]
    pub fn owner<'r>(self) -> &'r Type<'r> {
        // SAFETY: by the member's invariant.
        unsafe { Type::at(self.member.owner) }
    }

    /// Whether the receiver is one that the function is meant for.
    pub fn check_receiver<'r>(self, rt: Rt<'r>, class: &Type<'r>) -> Result<()> {
        if class.is_subclass(self.owner()) || class.shares_members(self.owner()) {
            return Ok(());
        }
        Err(rt.wrong_receiver(self.name(), self.owner(), class))
    }

    #[cfg_attr(target_pointer_width = "64", inline(always))]
    pub fn call<'r>(self, rt: Rt<'r>, this: &Value<'r>, args: Args<'_, 'r>) -> Result<Value<'r>> {
        let Member { least, most, .. } = *self.member;
        let keywords_refused = least < KEYWORDS && args.keyword_count() != 0;
        if args.len() < usize::from(least % KEYWORDS)
            || (args.len() > usize::from(most) && most != ANY)
            || keywords_refused
        {
            return Err(self.refuse(rt, args));
        }
        rt.check_stack()?;
        // SAFETY: the target is a function, and the count is within its bounds.
        unsafe { (self.member.target.function)(rt, this, args.for_slot(self.tag >> 8)) }
    }

    #[cold]
    fn refuse<'r>(self, rt: Rt<'r>, args: Args<'_, 'r>) -> Raised {
        let (name, least) = (self.name(), usize::from(self.member.least % KEYWORDS));
        if self.member.least < KEYWORDS && args.keyword_count() != 0 {
            raise!(rt, TypeError, "{}() takes no keyword arguments", name)
        } else if args.len() < least {
            raise!(rt, TypeError, "{}() expected at least {} arguments, got {}", name, least, args.len())
        } else {
            raise!(
                rt,
                TypeError,
                "{}() expected at most {} arguments, got {}",
                name,
                self.member.most,
                args.len()
            )
        }
    }

    /// Gets, sets or deletes through a getset. Its upper bound says whether it can be set, and its lower
    /// bound whether it needs a value then.
    pub fn access<'r>(
        self,
        rt: Rt<'r>,
        this: &Value<'r>,
        slot: Slot,
        value: Option<&Value<'r>>,
    ) -> Result<Value<'r>> {
        if slot != Slot::Get {
            if self.member.most == 0 {
                return Err(raise!(
                    rt,
                    AttributeError,
                    "attribute '{}' of '{}' objects is not writable",
                    self.name(),
                    self.owner()
                ));
            }
            if value.is_none() && self.member.least != 0 {
                return Err(raise!(rt, TypeError, "cannot delete attribute '{}'", self.name()));
            }
        }
        rt.check_stack()?;
        // SAFETY: the target is a function. A getset's takes no argument as `Get`, and else is in bounds.
        unsafe {
            (self.member.target.function)(
                rt,
                this,
                value.map_or(Args::NONE, Args::one).for_slot(slot as usize),
            )
        }
    }
}
