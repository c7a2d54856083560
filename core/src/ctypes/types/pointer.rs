//! Pointer types, and following a pointer.

use super::metaclass::{CTYPE, Class};
use crate::ctypes::access::{Member, incompatible};
use crate::ctypes::address::{Address, null_pointer};
use crate::ctypes::base::CDATA;
use crate::ctypes::info::HeapInfo;
use crate::ctypes::memory::Word;
use crate::ctypes::state::State;
use crate::ctypes::{CData, Encoded, Kind, Scalar, StgInfo, abi, require_native_abi};
use crate::values::Slice;
use crate::{Args, Exc, Obj, Result, Rt, Type, Value, class, name, raise, text};

pub(super) fn known_pointer_type<'r>(rt: Rt<'r>, target: &Type<'r>) -> Result<Option<Value<'r>>> {
    match target.data_as::<HeapInfo>() {
        Some(info) => Ok(info.pointer_type.get()),
        None => rt.state::<State>()?.derived.get(rt, &target.to_value(rt)),
    }
}

/// `POINTER(target)`.
pub fn pointer_type<'r>(rt: Rt<'r>, target: &Type<'r>) -> Result<Obj<'r, Type<'r>>> {
    if let Some(known) = known_pointer_type(rt, target)? {
        return known.extract(rt);
    }
    let attributes =
        [(name!("_type_"), &target.to_value(rt)), (name!("__module__"), &name!("ctypes").to_value(rt))];
    super::derive(rt, text!(rt, "LP_{}", target)?, POINTER.get(), &attributes)
}

struct PointerType;

#[class(POINTER_TYPE, name = "PyCPointerType", module = "_ctypes", base = CTYPE, subclass)]
impl PointerType {
    #[keywords]
    fn __init__<'r>(rt: Rt<'r>, this: &Class<'r>, _args: Args<'_, 'r>) -> Result<()> {
        let Some(target) = this.lookup(rt, name!("_type_")) else { return Ok(()) };
        let info = StgInfo::of_value(rt, &target)?;
        HeapInfo::attach(rt, this, Kind::Pointer, abi(rt).shape(Scalar::VoidP), &|pointer| {
            pointer.stride = info.size();
            pointer.element = Word::new(0, info.size(), info.bits(rt), info.plain_scalar());
            pointer.proto = Some(info.class().to_obj(rt));
        })?;
        match (known_pointer_type(rt, info.class())?, info.heap) {
            (Some(_), _) => {}
            (None, Some(heap)) => heap.pointer_type.set(this.as_value().clone()),
            (None, None) => rt.state::<State>()?.derived.insert(rt, &target, this.as_value())?,
        }
        Ok(())
    }
}

/// A pointer, and what it points into.
struct Followed<'a, 'r> {
    class: &'a Type<'r>,
    target: StgInfo<'a, 'r>,
    address: Address<'r>,
}

fn target_type<'a, 'r>(rt: Rt<'r>, pointer: &Member<'a, 'r>) -> Result<StgInfo<'a, 'r>> {
    let target = pointer.info.proto().filter(|_| pointer.info.kind() == Kind::Pointer);
    StgInfo::require(rt, target.unwrap_or(POINTER.get()))
}

impl<'a, 'r> Followed<'a, 'r> {
    fn new(rt: Rt<'r>, pointer: &'a Obj<'r, CData<'r>>) -> Result<Self> {
        let member = Member::whole(rt, pointer)?;
        let (target, encoded) = (target_type(rt, &member)?, member.load(rt)?);
        if encoded.bits == 0 {
            return Err(null_pointer(rt));
        }
        require_native_abi(rt)?;
        target.finalize();
        let mut address = Address::resolve(rt, &encoded)?;
        // What is stored through a raw address lives as long as the pointer does, or on a board, as the runtime.
        if crate::ctypes::HOSTED && !address.is_kept() && target.plain_scalar().is_none_or(Scalar::is_pointer)
        {
            let root = CData::address_space(rt, encoded.keep.unwrap_or_default())?;
            member.position().keep(rt, root.as_value())?;
            address = Address::resolve(rt, &Encoded { bits: encoded.bits, keep: Some(root.into()) })?;
        }
        Ok(Followed { class: member.owner, target, address })
    }

    fn at(&self, rt: Rt<'r>, index: isize) -> Result<Member<'_, 'r>> {
        if index.checked_mul(self.target.size() as isize).is_none() {
            return Err(raise!(rt, IndexError, "invalid index"));
        }
        let member = Member::element(rt, self.address.position(), self.class, self.target, index as usize);
        member.position().check(rt, self.target.size(), false)?;
        Ok(member)
    }
}

/// The start, step and length of a slice of something that has no length.
fn unbounded_span<'r>(rt: Rt<'r>, slice: &Slice<'r>) -> Result<(isize, isize, usize)> {
    let part = |value: &Value<'r>| {
        (!value.is_none()).then(|| rt.index_isize(value, Some(Exc::ValueError))).transpose()
    };
    let step = part(&slice.step)?.unwrap_or(1);
    let start = part(&slice.start)?.or((step > 0).then_some(0));
    let (Some(start), Some(stop), Some(stride)) =
        (start, part(&slice.stop)?, core::num::NonZero::new(step.unsigned_abs()))
    else {
        return Err(raise!(rt, ValueError, "a pointer's slice needs its bounds, and a step other than 0"));
    };
    let empty = if step > 0 { start >= stop } else { start <= stop };
    Ok((start, step, if empty { 0 } else { (start.abs_diff(stop) - 1) / stride + 1 }))
}

struct Pointer;

/// `_Pointer`.
#[class(POINTER, name = "_Pointer", module = "_ctypes", base = CDATA, metaclass = POINTER_TYPE, subclass)]
impl Pointer {
    fn __init__<'r>(rt: Rt<'r>, this: &Obj<'r, CData<'r>>, target: Option<&Value<'r>>) -> Result<()> {
        target.map_or(Ok(()), |target| Self::set_contents(rt, this, target))
    }

    #[getter]
    fn contents<'r>(rt: Rt<'r>, this: &Obj<'r, CData<'r>>) -> Result<Value<'r>> {
        let followed = Followed::new(rt, this)?;
        followed.at(rt, 0)?.position().view(
            rt,
            followed.target.class(),
            followed.target.size(),
            this.as_value(),
        )
    }

    #[setter]
    fn set_contents<'r>(rt: Rt<'r>, this: &Obj<'r, CData<'r>>, target: &Value<'r>) -> Result<()> {
        let pointer = Member::whole(rt, this)?;
        let wanted = target_type(rt, &pointer)?.class();
        let array = StgInfo::of(rt, target.class()).filter(|info| info.kind() == Kind::Array);
        if !target.class().is_subclass(wanted) && array.and_then(|array| array.proto()) != Some(wanted) {
            return Err(incompatible(rt, target, wanted));
        }
        pointer.store(rt, Encoded::address_of(rt, target.extract(rt)?)?)
    }

    fn __bool__<'r>(rt: Rt<'r>, this: &Obj<'r, CData<'r>>) -> Result<bool> {
        this.is_nonzero(rt)
    }

    fn __getitem__<'r>(rt: Rt<'r>, this: &Obj<'r, CData<'r>>, key: &Value<'r>) -> Result<Value<'r>> {
        let Some(slice) = key.downcast::<Slice>() else {
            let index = rt.index_isize(key, Some(Exc::IndexError))?;
            return Followed::new(rt, this)?.at(rt, index)?.get(rt, this.as_value());
        };
        let (start, step, count) = unbounded_span(rt, slice)?;
        let Some(steps) = count.checked_sub(1) else {
            let pointer = Member::whole(rt, this)?;
            return Member { info: target_type(rt, &pointer)?, ..pointer }.get_slice(
                rt,
                this.as_value(),
                step,
                0,
            );
        };
        let followed = Followed::new(rt, this)?;
        followed.at(rt, start.wrapping_add(step.wrapping_mul(steps as isize)))?;
        followed.at(rt, start)?.get_slice(rt, this.as_value(), step, count)
    }

    #[slots(SetItem..=DelItem)]
    fn assign<'r>(
        rt: Rt<'r>,
        this: &Obj<'r, CData<'r>>,
        key: &Value<'r>,
        value: Option<&Value<'r>>,
    ) -> Result<()> {
        let value = value.ok_or_else(|| rt.unsupported_slot(this.as_value(), crate::Slot::DelItem))?;
        let index = rt.index_isize(key, Some(Exc::IndexError))?;
        Followed::new(rt, this)?.at(rt, index)?.set(rt, value)
    }
}
