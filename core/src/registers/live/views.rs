//! The classes of a map's views: blocks, arrays, live registers, and copies of registers.

use super::mapped::{ARRAY, member};
use crate::ctypes::{CData, ConstantInfo, FOREIGN, Spot};
use crate::{Result, Rt, Static, Value, class};
#[cfg(feature = "values")]
use {
    super::mapped::{MAPPED, Placed, Snapshot},
    crate::{Raised, Slot, Vec, raise},
};

pub(super) static INFO: Static<ConstantInfo> = ConstantInfo::foreign(0, 1);

/// The view of what the spot stands for.
#[inline(never)]
pub(super) fn view<'r>(rt: Rt<'r>, spot: Spot<'_, 'r>) -> Result<Value<'r>> {
    let member = member(rt, spot.tag);
    let size = member.element_size() as usize;
    let (class, size) = match member.array().filter(|_| spot.tag & ARRAY != 0) {
        Some(array) => (
            &REGISTER_ARRAY,
            (array.count as usize - 1).wrapping_mul(array.stride as usize).wrapping_add(size),
        ),
        None => (if member.block().is_some() { &BLOCK } else { &REGISTER }, size),
    };
    CData::on_device(rt, class.get(), spot, size)
}

/// Where a view of the map is.
#[cfg(feature = "values")]
pub(super) fn spot<'a, 'r>(value: &'a Value<'r>) -> Option<Spot<'a, 'r>> {
    value.downcast::<CData>()?.spot().filter(|spot| core::ptr::eq(spot.device, &MAPPED))
}

/// Where a view is, if its members are on the bus.
#[cfg(feature = "values")]
pub(super) fn live_spot<'a, 'r>(value: &'a Value<'r>) -> Option<Spot<'a, 'r>> {
    value.downcast::<CData>()?.spot().filter(|spot| spot.context.is_none())
}

#[cfg(feature = "values")]
pub(super) fn not_a_number(rt: Rt<'_>) -> Raised {
    raise!(rt, TypeError, "a live register is not a number; read it with int(...)")
}

/// The register of a live view or of a copy.
#[cfg(feature = "values")]
pub(super) fn placed<'r>(rt: Rt<'r>, view: &Value<'r>) -> Result<Placed> {
    spot(view).and_then(|spot| Placed::of(rt, &spot)).ok_or_else(|| rt.wrong_type(view, REGISTER.get()))
}

/// What a copy holds.
#[cfg(feature = "values")]
fn copied(view: &Value<'_>) -> Option<u64> {
    Some(spot(view)?.context.downcast::<Snapshot>()?.0.get())
}

/// `mmio.read`
#[cfg(feature = "values")]
pub(super) fn copy<'r>(rt: Rt<'r>, placed: &Placed) -> Result<Value<'r>> {
    // A read can empty a register, so nothing that can fail comes after it.
    let snapshot = rt.new_opaque(Snapshot(Default::default()))?;
    let spot = Spot {
        device: &MAPPED,
        context: snapshot.as_value(),
        address: placed.address,
        tag: placed.register.id(),
    };
    let copy = CData::on_device(rt, REGISTER_COPY.get(), spot, placed.register.width().bytes())?;
    snapshot.0.set(placed.load(rt, None)?);
    Ok(copy)
}

/// ` = 0x507: EN=1 PARITY=Odd DIV=5`, for a copy or for a register that may be read unasked.
#[cfg(feature = "full")]
fn contents<'r>(rt: Rt<'r>, view: &Value<'r>, placed: &Placed) -> Result<Vec<'r, u8>> {
    let mut out = Vec::new();
    let word = match copied(view) {
        Some(word) => word,
        None if placed.rules(rt).is_quiet() => placed.load(rt, None)?,
        None => return out.extend_from_slice(rt, b", not read").map(|()| out),
    };
    crate::write_text!(rt, &mut out, " = {x}", word)?;
    for (index, field) in placed.register.fields().filter(|it| it.behavior().access.readable()).enumerate() {
        let number = super::mapped::extract(Some(field), word);
        crate::write_text!(rt, &mut out, "{} {}=", if index == 0 { ":" } else { "" }, field.name_bytes())?;
        match field.value_read(number) {
            Some(named) => out.extend_from_slice(rt, named.name_bytes())?,
            None if number < 10 => crate::write_text!(rt, &mut out, "{}", number)?,
            None => crate::write_text!(rt, &mut out, "{x}", number)?,
        }
    }
    Ok(out)
}

#[cfg_attr(not(feature = "values"), expect(dead_code, reason = "it only names the table"))]
struct View;

#[class(VIEW, module = "mmio", base = FOREIGN)]
impl View {
    #[cfg(feature = "full")]
    fn __repr__<'r>(rt: Rt<'r>, this: &Value<'r>) -> Result<Value<'r>> {
        let spot = spot(this).ok_or_else(|| rt.wrong_type(this, VIEW.get()))?;
        let contents = Placed::of(rt, &spot).map_or(Ok(Vec::new()), |placed| contents(rt, this, &placed))?;
        let kind = if spot.context.is_none() { "" } else { "copy of " };
        crate::text!(rt, "<{}{} at {x}{}>", kind, member(rt, spot.tag).name_bytes(), spot.address, *contents)
    }

    /// The members, with no access.
    #[cfg(feature = "values")]
    fn __dir__<'r>(rt: Rt<'r>, this: &Value<'r>) -> Result<Value<'r>> {
        names(rt, spot(this).filter(|spot| spot.tag & ARRAY == 0).map_or(0, |spot| spot.tag))
    }
}

/// The names of the members or fields of a record.
#[cfg(feature = "values")]
pub(super) fn names(rt: Rt<'_>, id: u32) -> Result<Value<'_>> {
    let mut names = Vec::new();
    for child in member(rt, id).children() {
        names.push(rt, rt.new_str(child.name_bytes())?)?;
    }
    rt.new_list(names)
}

#[expect(dead_code, reason = "it only names the table")]
struct Block;

/// A cluster, and the base of each peripheral's class.
#[class(BLOCK, module = "mmio", base = VIEW, data = INFO, subclass)]
impl Block {}

#[cfg_attr(not(feature = "values"), expect(dead_code, reason = "it only names the table"))]
struct RegisterArray;

#[class(REGISTER_ARRAY, module = "mmio", base = VIEW, data = INFO)]
impl RegisterArray {
    #[cfg(feature = "values")]
    fn __len__<'r>(rt: Rt<'r>, this: &Value<'r>) -> usize {
        spot(this).and_then(|spot| member(rt, spot.tag).array()).map_or(0, |array| array.count as usize)
    }
}

#[cfg_attr(not(feature = "values"), expect(dead_code, reason = "it only names the table"))]
struct Register;

#[class(REGISTER, module = "mmio", base = VIEW, data = INFO)]
impl Register {
    #[cfg(feature = "values")]
    #[slots(Add..=ROr, IAnd..=IOr, Lt..=Int)]
    fn operate<'r>(
        rt: Rt<'r>,
        this: &Value<'r>,
        operand: Option<&Value<'r>>,
        slot: Slot,
    ) -> Result<Value<'r>> {
        let placed = placed(rt, this)?;
        match (slot, operand) {
            (Slot::Int, _) => Value::new(rt, placed.load(rt, None)?),
            (Slot::IAnd | Slot::IXor | Slot::IOr, Some(operand)) => {
                placed.permit(rt, None, true)?.combine(rt, &placed.rules(rt), slot, operand)?;
                Ok(this.clone())
            }
            _ => Err(not_a_number(rt)),
        }
    }
}

#[cfg(feature = "values")]
struct RegisterCopy;

/// What `mmio.read` gives: fields as the register has them, and otherwise the number that was read.
#[cfg(feature = "values")]
#[class(REGISTER_COPY, module = "mmio", base = VIEW, data = INFO)]
impl RegisterCopy {
    #[slots(Add..=ROr, Lt..=Int, Index)]
    fn operate<'r>(
        rt: Rt<'r>,
        this: &Value<'r>,
        operand: Option<&Value<'r>>,
        slot: Slot,
    ) -> Result<Value<'r>> {
        let number = Value::new(rt, copied(this).unwrap_or(0))?;
        match operand {
            Some(operand) if slot >= Slot::Lt => rt.compare(slot, &number, operand),
            Some(operand) if slot.is_reflected() => rt.binary(slot.plain(), operand, &number),
            Some(operand) => rt.binary(slot, &number, operand),
            None if slot == Slot::Bool => rt.truth(&number).map(Value::bool),
            None if slot > Slot::Bool => Ok(number),
            None => rt.unary(slot, &number),
        }
    }

    #[cfg(all(feature = "full", not(target_os = "none")))]
    fn __bytes__<'r>(rt: Rt<'r>, this: &crate::Obj<'r, CData<'r>>) -> Result<Value<'r>> {
        let mut buffer = [0; 8];
        let unit = buffer.get_mut(..this.size()).unwrap_or_default();
        super::structure::native(rt, unit.len()).write(unit, copied(this.as_value()).unwrap_or(0));
        rt.new_bytes(unit)
    }
}
