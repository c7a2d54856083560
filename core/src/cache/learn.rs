//! How a cache finds out what an attribute is.

#[cfg(feature = "values")]
use super::members::is_member;
use super::{AttrCache, Found, WIDE};
use crate::object::{MemberDescriptor, QUICK, Wrapper, flag};
use crate::{Field, Rt, Str, Type, Value};
use core::borrow::Borrow;

/// What the runtime's lookup cache keeps for a place that sees many classes.
#[cfg(target_pointer_width = "64")]
type Note = (Found, Found, u16);

impl<'r> AttrCache<'r> {
    /// Makes the cache know the class of `this`, and says whether it does.
    #[inline(always)]
    pub(super) fn learn(&self, rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>) -> bool {
        let class = this.class();
        class.version() == self.version.get() || self.recall(rt, class, name) || self.work_out(rt, this, name)
    }

    /// Turns to the class of `this`, if that is another than the last and the runtime still has what this or another
    /// cache worked out for it, and says whether it did. It calls nothing, and serves a place that sees many classes.
    #[inline(always)]
    pub fn try_switch(&self, rt: Rt<'r>, this: &Value<'r>, name: &impl Borrow<Str<'r>>) -> bool {
        matches!(this.heap_class(), Some(class) if class.version() != self.version.get() && self.recall(rt, class, name.borrow()))
    }

    /// Takes what was worked out before from the runtime's lookup cache, if that has it.
    #[inline(always)]
    fn recall(&self, _rt: Rt<'r>, _class: &Type<'r>, _name: &Str<'r>) -> bool {
        // SAFETY: no other code runs. A note is made only by `work_out`, for this tag, which guards the alias.
        #[cfg(target_pointer_width = "64")]
        unsafe {
            if let Some((attribute, note)) = _class.noted(_rt, _name).filter(|(_, note)| note.get() != 0) {
                let (get, set, offset) = core::mem::transmute::<u32, Note>(note.get());
                self.get.set(get);
                self.set.set(set);
                self.offset.set(offset);
                self.hold(attribute.alias());
                self.version.set(_class.version());
                return true;
            }
        }
        false
    }

    #[inline(never)]
    fn work_out(&self, rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>) -> bool {
        let class = this.class();
        let attribute = class.lookup(rt, name).unwrap_or(Value::UNSET);
        let (found, offset) = classify(rt, this, name, &attribute);
        if !self.remember(rt, class, &attribute, found, offset) {
            return false;
        }
        #[cfg(target_pointer_width = "64")]
        if self.get.get() == Found::Constant && self.point_to_variable(class, name) {
            self.get.set(Found::Variable);
            return true;
        }
        // SAFETY: no other code runs, and the parts of a note fill its bytes.
        #[cfg(target_pointer_width = "64")]
        unsafe {
            if let Some((_, note)) = class.noted(rt, name) {
                note.set(core::mem::transmute::<Note, u32>((self.get.get(), self.set.get(), offset)));
            }
        }
        true
    }

    /// Makes the cache hold an attribute of `class` itself, if its metaclass has no say, and says whether it does.
    #[inline(always)]
    pub(super) fn learn_class(&self, rt: Rt<'r>, class: &Type<'r>, name: &Str<'r>) -> bool {
        WIDE && (class.version() == self.version.get()
            && matches!(self.get.get(), Found::OfClass | Found::VariableOfClass)
            || self.work_out_class(rt, class, name))
    }

    #[inline(never)]
    fn work_out_class(&self, rt: Rt<'r>, class: &Type<'r>, name: &Str<'r>) -> bool {
        let metaclass = class.metaclass();
        let known = class.is_heap()
            && metaclass.is(&crate::TYPE)
            && metaclass.lookup(rt, name).is_none()
            && class
                .lookup(rt, name)
                .is_some_and(|found| self.remember(rt, class, &found, Found::Nothing, 0));
        if known {
            self.get.set(if self.point_to_variable(class, name) {
                Found::VariableOfClass
            } else {
                Found::OfClass
            });
        }
        known
    }

    /// Makes `value` the address of the attribute, if that is a class variable, and says whether it is.
    fn point_to_variable(&self, _class: &Type<'r>, _name: &Str<'r>) -> bool {
        #[cfg(target_pointer_width = "64")]
        if let Some(place) = _class.variable(_name) {
            self.hold(core::mem::ManuallyDrop::new(Value::word(place.expose_provenance())));
            return true;
        }
        false
    }

    pub(super) fn remember(
        &self,
        rt: Rt<'r>,
        class: &Type<'r>,
        attribute: &Value<'r>,
        found: Found,
        offset: u16,
    ) -> bool {
        #[cfg_attr(not(feature = "values"), expect(unused_mut))]
        let (mut get, mut set) = (found, found);
        #[cfg(feature = "values")]
        if crate::ctypes::FAST_PATHS
            && found == Found::Member
            && let Some(field) = attribute.downcast::<crate::ctypes::CField>()
        {
            if field.word.is_unsigned_32() {
                (get, set) = (Found::Unsigned, Found::Unsigned);
            } else if field.is_nested_in(class) {
                get = Found::Nested;
            }
        }
        self.get.set(if class.has(flag::GETATTRIBUTE) { Found::Nothing } else { get });
        self.set.set(if class.has(flag::SETATTR) { Found::Nothing } else { set });
        self.offset.set(offset);
        // SAFETY: the version tag guards the alias.
        self.hold(unsafe { attribute.alias() });
        let version = class.cache_tag(rt);
        self.version.set(if version == 0 { 2 } else { version });
        version != 0
    }
}

/// What `name` is for every instance of the class of `this`, where that class gives `attribute`.
#[inline(always)]
fn classify<'r>(_rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>, attribute: &Value<'r>) -> (Found, u16) {
    let (class, kind) = (this.class(), attribute.class());
    let offset_of = |field: Option<&Field>| {
        let field = field.filter(|_| class.item_size() == 0)?;
        u16::try_from(core::ptr::from_ref(field).addr() - this.address().addr()).ok()
    };
    let slot = attribute.downcast::<MemberDescriptor>().and_then(|member| offset_of(member.field(this)));
    match (slot, offset_of(this.dict_field())) {
        // An attribute's own class can change too, if it is on the heap, and no tag here guards that.
        _ if kind.is_heap() => (Found::Nothing, 0),
        (Some(offset), _) => (Found::Slot, offset),
        #[cfg(feature = "values")]
        _ if is_member(_rt, class, attribute) => (Found::Member, 0),
        _ if attribute.is_data_descriptor() => (Found::Descriptor, 0),
        _ if kind.has(flag::SET) => (Found::Nothing, 0),
        _ if class.has_inline_attributes()
            && let Some(place) = class.place_of(name) =>
        {
            (Found::Inline, place as u16)
        }
        (_, dict) if attribute.binds_as_method() => match dict {
            Some(offset) if QUICK => (Found::Method, offset),
            _ => (Found::Method, u16::from(class.has_instance_dict())),
        },
        (_, Some(offset)) if attribute.is_unset() || this.shadows(name) => (Found::Entry, offset),
        (_, dict) if WIDE && Wrapper::open(attribute).is_some() => {
            (Found::Wrapped, dict.unwrap_or(class.has_instance_dict().into()))
        }
        _ if attribute.is_unset() || kind.has(flag::GET) || attribute.is_native() => (Found::Nothing, 0),
        (_, dict) => (Found::Constant, dict.unwrap_or(class.has_instance_dict().into())),
    }
}
