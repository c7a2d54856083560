//! A register's whole path, for an error on a host.

use super::site::Site;
use crate::registers::map::Path;
use crate::{Result, Rt, Value, Vec, write_text};

/// A map limits the nesting that its search enters, and so this recursion.
fn write_path<'r>(rt: Rt<'r>, text: &mut Vec<'r, u8>, path: &Path<'_, '_>) -> Result<()> {
    if let Some(parent) = path.parent {
        write_path(rt, text, parent)?;
        text.push(rt, b'.')?;
    }
    text.extend_from_slice(rt, path.member.name_bytes())?;
    path.index.map_or(Ok(()), |index| write_text!(rt, text, "[{}]", index))
}

/// `DMA.CH[1].MODE.P0`, where the map has that register at the site's address, and else the site's name.
pub(super) fn full_name<'r>(rt: Rt<'r>, site: &Site<'_>) -> Result<Value<'r>> {
    let (mut text, mut written, mut is_register) = (Vec::new(), Ok(()), false);
    super::map(rt).registers_at(site.address as u64, |path, register| {
        if register.id() == site.id && text.is_empty() {
            written = write_path(rt, &mut text, path);
            is_register = register.name_bytes() == site.name;
        }
    });
    written?;
    if !is_register {
        let dot = if text.is_empty() { "" } else { "." };
        write_text!(rt, &mut text, "{}{}", dot, site.name)?;
    }
    rt.new_str(&*text)
}
