//! A user's Structure as a whole register: `int()`, assignment, `|=`, and the functions of `mmio`.

use super::declared::behavior;
use super::site::{Edit, Site};
use super::structure::{UNNAMED, Word, fields, native};
use super::views;
use crate::ctypes::{Access, CData, CField, Spot, StgInfo};
use crate::registers::changes::Changes;
use crate::{Args, Exc, Obj, Result, Rt, Slot, Str, Type, Value, raise};

impl<'a, 'r> Word<'a, 'r> {
    /// The word of a record that is one register, if it can be accessed in this direction.
    #[inline(never)]
    pub fn whole(rt: Rt<'r>, class: &'a Type<'r>, address: usize, writing: bool) -> Result<Self> {
        let (size, mut is_one, mut allowed) = (StgInfo::require(rt, class)?.size(), false, false);
        for field in fields(rt, class)? {
            is_one |=
                field.place().size == size && StgInfo::require(rt, field.field_type())?.scalar().is_some();
            allowed |= behavior(rt, class, Some(field.name())).access.allows(writing);
        }
        if !is_one {
            return Err(raise!(rt, TypeError, "'{}' is not one register", class));
        }
        let word = Self::at(rt, class, address, (0, size), UNNAMED)?;
        word.site.permit(rt, allowed, writing).map(|()| word)
    }

    /// The same word, with no hold on the name of a member. `owner` is its own.
    fn unnamed<'b>(&self, owner: &'b Type<'r>) -> Word<'b, 'r> {
        Word { owner, offset: self.offset, site: Site { name: UNNAMED, ..self.site } }
    }

    /// Whether both make the same access.
    fn is(&self, other: &Word<'_, 'r>) -> bool {
        (self.offset, self.site.width) == (other.offset, other.site.width)
    }

    /// `mmio.read`: one read, into an instance in RAM.
    pub fn copy(&self, rt: Rt<'r>) -> Result<Value<'r>> {
        let (copy, mut buffer) = (CData::new(rt, self.owner)?, [0; 8]);
        let bytes = buffer.get_mut(..copy.size()).unwrap_or_default();
        native(rt, bytes.len()).write(bytes, self.site.load(rt)?);
        copy.write(rt, 0, bytes).map(|()| copy.into())
    }
}

/// The field `name` of a record.
pub(super) fn field<'r>(rt: Rt<'r>, class: &Type<'r>, name: &Str<'r>) -> Result<Obj<'r, CField<'r>>> {
    fields(rt, class)?.filter(|field| field.name() == name).last().ok_or_else(|| {
        #[cfg(not(target_os = "none"))]
        if let Ok(known) =
            fields(rt, class).and_then(|fields| rt.tuple_of(fields.map(|it| it.name().to_value(rt))))
        {
            let mut known =
                known.as_tuple().into_iter().flatten().filter_map(|it| Some(it.as_str()?.as_bytes()));
            return super::mapped::unknown(
                rt,
                Exc::AttributeError,
                class.name(rt).as_bytes(),
                name,
                &mut known,
            );
        }
        super::mapped::unknown(
            rt,
            Exc::AttributeError,
            class.name(rt).as_bytes(),
            name,
            &mut core::iter::empty(),
        )
    })
}

/// A field as a member of a word. A nested record or an array is none.
pub(super) fn member<'a, 'r>(
    rt: Rt<'r>,
    owner: &'a Type<'r>,
    field: &'a CField<'r>,
) -> Result<Access<'a, 'r>> {
    let scalar = StgInfo::require(rt, field.field_type())?.scalar();
    let scalar =
        scalar.ok_or_else(|| raise!(rt, TypeError, "'{}' is not a number or a bit field", field.name()))?;
    Ok(Access { owner, name: Some(field.name()), place: field.place(), bits: field.bits(), scalar })
}

/// Adds the keyword arguments to `changes`, and gives the one word that they lie in.
pub(super) fn collect<'a, 'r>(
    rt: Rt<'r>,
    class: &'a Type<'r>,
    address: usize,
    args: Args<'_, 'r>,
    changes: &mut Changes,
) -> Result<Word<'a, 'r>> {
    let mut shared: Option<Word> = None;
    for [name, value] in args.keywords() {
        let field = field(rt, class, name.extract(rt)?)?;
        let member = member(rt, class, &field)?;
        let word = Word::around(rt, address, &member)?;
        word.change(rt, changes, &member, value)?;
        if shared.replace(word.unnamed(class)).is_some_and(|other| !other.is(&word)) {
            return Err(raise!(rt, TypeError, "the fields are not in one register"));
        }
    }
    shared.map_or_else(|| Word::whole(rt, class, address, true), Ok)
}

pub(super) fn operate<'r>(
    rt: Rt<'r>,
    spot: Spot<'_, 'r>,
    class: &Type<'r>,
    slot: Slot,
    operand: &Value<'r>,
) -> Result<Value<'r>> {
    if matches!(slot, Slot::Eq | Slot::Ne | Slot::Bool) {
        return Err(views::not_a_number(rt));
    }
    let word = Word::whole(rt, class, spot.address, slot != Slot::Int)?;
    let record = operand.downcast::<CData>().filter(|_| operand.class().is_subclass(class));
    match (slot, record) {
        (Slot::Int, _) => return Value::new(rt, word.site.load(rt)?),
        // `block.status |= 1` has made its write by the time that Python stores the view back.
        (Slot::Set, Some(record)) if record.spot().is_some_and(|it| it.address == spot.address) => {}
        (Slot::Set, Some(record)) if record.spot().is_none() => {
            let mut buffer = [0; 8];
            let bytes = buffer.get_mut(..word.site.width.bytes()).unwrap_or_default();
            record.read(rt, 0, bytes)?;
            word.site.store(rt, Edit::Exact(native(rt, bytes.len()).read(bytes)))?;
        }
        (Slot::Set, _) => word.site.assign(rt, operand)?,
        _ => word.site.combine(rt, &word.rules(rt)?, slot, operand)?,
    }
    Ok(Value::NONE)
}
