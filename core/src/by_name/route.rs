//! How a host reaches an attribute by name: through caches that the runtime keeps for its Rust callers.

use crate::object::{Brand, NativeRef};
use crate::{Args, AttrCache, Field, Native, Result, Rt, Str, Trace, Type, Value};
use core::cell::Cell;
use core::marker::PhantomData;

/// Where a name is. It has a lifetime so that it is cleared together with the name.
#[derive(Trace, Default, Clone, Copy)]
struct Address<'r>(usize, Brand<'r>);

#[derive(Trace, Default)]
#[repr(align(16))]
struct Site<'r> {
    address: Cell<Address<'r>>,
    cache: AttrCache<'r>,
    /// Keeps the name at `address` alive, so that no other can be there.
    name: Field<'r>,
}

const SITES: usize = 64;

#[derive(Native)]
pub(crate) struct Sites<'r> {
    sites: [Site<'r>; SITES],
    /// Recent Rust strings, by hash.
    names: [Field<'r>; SITES],
    natives: Natives,
    /// The version tag, the size and the alignment of the last class that was found to make a zeroed record and
    /// no more.
    plain_record: Cell<[usize; 3]>,
}

/// Native methods that no instance can hide, each with its class's version tag and the address of its constant name.
struct Natives([Cell<Option<(usize, usize, NativeRef)>>; 32]);

impl Natives {
    #[inline(always)]
    fn entry(&self, class: &Type<'_>, name: &Str<'_>) -> &Cell<Option<(usize, usize, NativeRef)>> {
        let mixed =
            core::ptr::from_ref(class).addr().wrapping_add(core::ptr::from_ref(name).addr().wrapping_mul(8));
        &self.0[mixed / 32 % self.0.len()]
    }

    #[inline(always)]
    fn get(&self, class: &Type<'_>, name: &Str<'_>) -> Option<NativeRef> {
        let (version, address, native) = self.entry(class, name).get()?;
        (version == class.version() && address == core::ptr::from_ref(name).addr()).then_some(native)
    }

    fn add<'r>(&self, class: &Type<'r>, name: &Str<'r>, native: NativeRef) {
        if class.version() != 0 && !class.has_instance_dict() && name.is_constant() {
            self.entry(class, name).set(Some((class.version(), core::ptr::from_ref(name).addr(), native)));
        }
    }
}

impl Default for Sites<'_> {
    fn default() -> Self {
        Sites {
            sites: core::array::from_fn(|_| Site::default()),
            names: [const { Field::empty() }; SITES],
            natives: Natives([const { Cell::new(None) }; _]),
            plain_record: Cell::new([2, 0, 0]),
        }
    }
}

#[inline(always)]
fn sites<'r>(rt: Rt<'r>) -> Result<&'r Sites<'r>> {
    #[cold]
    fn make<'r>(rt: Rt<'r>) -> Result<&'r Sites<'r>> {
        rt.state().inspect(|&sites| rt.sites().set(Some(sites)))
    }
    rt.sites().get().map_or_else(|| make(rt), Ok)
}

#[inline]
pub fn name<'r>(rt: Rt<'r>, text: &str) -> Result<Value<'r>> {
    let recent = &sites(rt)?.names[crate::hash_bytes(text.as_bytes()) as usize % SITES];
    match recent.get() {
        Some(name) if name.as_str().is_some_and(|name| name.as_bytes() == text.as_bytes()) => Ok(name),
        _ => rt.new_str(text).inspect(|name| recent.set(name.clone())),
    }
}

#[inline(always)]
fn site<'a, 'r>(sites: &'a Sites<'r>, this: &Value<'r>, name: &Str<'r>) -> &'a Site<'r> {
    let class = this.heap_class().map_or(0, |class| core::ptr::from_ref(class).addr());
    // Names come in runs, and so do classes, each with its own stride.
    let mixed = class.wrapping_add(core::ptr::from_ref(name).addr().wrapping_mul(12));
    &sites.sites[mixed / 16 % SITES]
}

/// The cache, if the name has one.
#[inline(always)]
fn known<'r>(rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>) -> Option<&'r AttrCache<'r>> {
    let site = site(rt.sites().get().filter(|_| this.is_counted())?, this, name);
    (site.address.get().0 == core::ptr::from_ref(name).addr()).then_some(&site.cache)
}

#[inline(always)]
fn cache<'r>(rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>) -> Result<&'r AttrCache<'r>> {
    let (site, address) = (site(sites(rt)?, this, name), core::ptr::from_ref(name).addr());
    if site.address.get().0 != address {
        // The old name may have a finalizer that claims the site again.
        while site.name.take().is_some() {}
        site.name.set(name.to_value(rt));
        site.address.set(Address(address, PhantomData));
        site.cache.reset();
    }
    Ok(&site.cache)
}

/// Calls a class without arguments.
#[inline(always)]
pub fn create<'r>(rt: Rt<'r>, class: &Type<'r>, this: &Value<'r>) -> Result<Value<'r>> {
    if class.is_bare() { class.new_instance(rt) } else { construct(rt, class, this) }
}

#[cfg_attr(not(feature = "values"), expect(unused_variables))]
#[inline(never)]
fn construct<'r>(rt: Rt<'r>, class: &Type<'r>, this: &Value<'r>) -> Result<Value<'r>> {
    #[cfg(feature = "values")]
    {
        use crate::ctypes::{CData, StgInfo, is_plain_record};
        let known = &sites(rt)?.plain_record;
        let [version, size, align] = known.get();
        if version == class.version() {
            return CData::allocate(rt, class, size, align).map(Value::from);
        } else if is_plain_record(rt, class) {
            // The first instance makes the layout final.
            let (record, info) = (rt.call(this, Args::NONE)?, StgInfo::require(rt, class)?);
            if is_plain_record(rt, class) {
                known.set([class.cache_tag(rt).max(2), info.size(), info.align()]);
            }
            return Ok(record);
        }
    }
    rt.call(this, Args::NONE)
}

#[inline(always)]
pub fn get<'r>(rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>) -> Result<Value<'r>> {
    #[inline(never)]
    fn slowly<'r>(rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>) -> Result<Value<'r>> {
        cache(rt, this, name)?.get(rt, this, name)
    }
    match known(rt, this, name) {
        Some(cache) if let Some(value) = cache.try_load(this) => Ok(value),
        _ => slowly(rt, this, name),
    }
}

#[inline(always)]
pub fn set<'r>(rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>, value: &Value<'r>) -> Result<()> {
    #[inline(never)]
    fn slowly<'r>(rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>, value: &Value<'r>) -> Result<()> {
        cache(rt, this, name)?.set(rt, this, name, value)
    }
    match known(rt, this, name) {
        Some(cache) if cache.try_store(this, value) => Ok(()),
        _ => slowly(rt, this, name, value),
    }
}

#[inline(always)]
pub fn call<'r>(rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>, args: Args<'_, 'r>) -> Result<Value<'r>> {
    #[inline(never)]
    fn slowly<'r>(rt: Rt<'r>, this: &Value<'r>, name: &Str<'r>, args: Args<'_, 'r>) -> Result<Value<'r>> {
        let Some(method) = cache(rt, this, name)?.method(rt, this, name) else {
            return rt.call_method(this, name, args);
        };
        if let (Some(native), Some(class)) = (method.as_native_method(), this.heap_class()) {
            sites(rt)?.natives.add(class, name, native);
        }
        rt.invoke(&method, this, args)
    }
    match (rt.sites().get(), this.heap_class()) {
        (Some(sites), Some(class)) if let Some(native) = sites.natives.get(class, name) => {
            native.call(rt, this, args)
        }
        _ => slowly(rt, this, name, args),
    }
}
