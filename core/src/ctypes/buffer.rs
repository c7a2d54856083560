//! Instances over the bytes of other objects: `from_buffer` and `from_buffer_copy`.

use super::{CData, StgInfo};
use crate::{Result, Rt, Value, raise};

pub(super) fn offset<'r>(rt: Rt<'r>, offset: Option<&Value<'r>>) -> Result<usize> {
    let offset: isize = offset.map_or(Ok(0), |offset| offset.extract(rt))?;
    offset.try_into().map_err(|_| raise!(rt, ValueError, "offset cannot be negative"))
}

pub(super) fn share<'r>(
    rt: Rt<'r>,
    info: StgInfo<'_, 'r>,
    source: &Value<'r>,
    offset: usize,
) -> Result<Value<'r>> {
    match source.downcast::<CData>() {
        Some(source) => info.view_of(rt, source, offset),
        None => info.view_of(rt, &CData::over_buffer(rt, rt.buffer(source)?)?, offset),
    }
}

pub(super) fn copy<'r>(
    rt: Rt<'r>,
    info: StgInfo<'_, 'r>,
    source: &Value<'r>,
    offset: usize,
) -> Result<Value<'r>> {
    let root = match (source.downcast::<CData>(), source.downcast()) {
        (Some(source), _) => source.clone(),
        (_, Some(bytes)) => CData::over_bytes(rt, bytes)?,
        _ => match rt.buffer(source)? {
            buffer if buffer.cells().is_some() => CData::over_buffer(rt, buffer)?,
            _ => return copy(rt, info, rt.bytes_like(source)?.as_value(), offset),
        },
    };
    // The root of a `bytes` object also covers its NUL.
    info.check_buffer(rt, source.as_bytes().map_or(root.size(), <[u8]>::len), offset)?;
    let copy = CData::new(rt, info.class())?;
    copy.position().copy_keeping(rt, root.position().add(offset), info.size())?;
    Ok(copy.into())
}
