//! Looks up a path that a person has typed.

use tintype_core::registers::map::{Block, Field, Map, Place, Register};

use super::Error;

/// As [`Map::locate`], but says which step is wrong and suggests the name that was probably meant.
pub fn locate<'a>(map: Map<'a>, path: &str) -> Result<Place<'a>, Error> {
    map.locate(path).ok_or_else(|| Error::new(None, explain(map, path)))
}

/// Why `path` names nothing: the first of its steps that fails.
fn explain(map: Map, path: &str) -> String {
    let (parent, step) = path.rsplit_once('.').map_or((None, path), |(parent, step)| (Some(parent), step));
    let name = step.split('[').next().unwrap_or(step);
    let (what, names): (_, Vec<_>) = match parent.map(|parent| (parent, map.locate(parent))) {
        None => {
            ("the chip has no peripheral".into(), map.root().members().map(|member| member.name()).collect())
        }
        Some((parent, None)) => return explain(map, parent),
        Some((parent, Some(Place { field: Some(_), .. }))) => return format!("{parent} is a field"),
        Some((parent, Some(Place { member, .. }))) if member.array().is_some() && !parent.ends_with(']') => {
            return format!("{parent} is an array: name an element, such as {parent}[0]");
        }
        Some((parent, Some(Place { member, .. }))) => {
            let members = member.block().into_iter().flat_map(Block::members).map(|member| member.name());
            let fields = member.register().into_iter().flat_map(Register::fields).map(Field::name);
            (format!("{parent} has no"), members.chain(fields).collect())
        }
    };
    if !names.contains(&name) {
        return Error::unknown_name(&what, name, names).cause;
    }
    let whole = &path[..path.len() - step.len() + name.len()];
    match map.locate(whole).filter(|place| place.field.is_none()).and_then(|place| place.member.array()) {
        Some(array) => format!("{path} is no element: the indexes are 0 to {}", array.count - 1),
        None => format!("{whole} is not an array"),
    }
}
