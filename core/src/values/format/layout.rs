//! Laying text and numbers out as a spec says: padding, signs and digit groups.

use super::spec::{EXTRAS, Spec};
use crate::values::int::limbs::split_mut;
use crate::{Class, Result, Rt, Str, StrHead, Value};

/// The part of a new string that is still to be written.
pub(super) struct Cursor<'a>(&'a mut [u8]);

impl<'a> Cursor<'a> {
    fn advance(&mut self, len: usize) -> &'a mut [u8] {
        let taken;
        (taken, self.0) = split_mut(core::mem::take(&mut self.0), len);
        taken
    }

    pub fn put(&mut self, text: &[u8]) {
        self.advance(text.len()).iter_mut().zip(text).for_each(|(to, from)| *to = *from);
    }

    fn repeat(&mut self, text: &[u8], count: usize) {
        (0..count).for_each(|_| self.put(text));
    }
}

/// Makes a string of `sign`, then the `bytes` that `body` writes, which are `characters`, with padding.
pub(super) fn pad<'r>(
    rt: Rt<'r>,
    spec: &Spec<'_>,
    sign: &[u8],
    (bytes, characters): (usize, usize),
    body: &dyn Fn(&mut Cursor<'_>),
) -> Result<Value<'r>> {
    let gap = spec.width.saturating_sub(characters).saturating_sub(sign.len());
    let (before, between) = match spec.align {
        b'<' => (0, 0),
        b'^' => (gap / 2, 0),
        b'=' => (0, gap),
        _ => (gap, 0),
    };
    let len = gap.saturating_mul(spec.fill.len()).saturating_add(bytes).saturating_add(sign.len());
    Str::build(rt, StrHead::class(), len, &mut |out| {
        let mut out = Cursor(out);
        out.repeat(spec.fill, before);
        out.put(sign);
        out.repeat(spec.fill, between);
        body(&mut out);
        out.repeat(spec.fill, gap - before - between);
    })
}

/// A number, ready but for its sign and padding.
pub(super) struct Number<'a> {
    pub negative: bool,
    /// Whether `0` and the presentation type follow the sign.
    pub prefixed: bool,
    /// Zeros are implied on both sides.
    pub digits: &'a [u8],
    /// The position of the point among the digits, or `None` for `inf` and `nan`.
    pub point: Option<isize>,
    /// The number of digits after the point, or `None` if there is no point.
    pub places: Option<usize>,
    pub suffix: &'a [u8],
}

/// A stretch of digits, in groups of `group` if there is a separator.
struct Run {
    len: usize,
    separator: u8,
    group: usize,
}

impl Run {
    fn is_grouped(&self) -> bool {
        EXTRAS && self.separator != 0
    }

    fn width(&self) -> usize {
        let separators =
            if self.is_grouped() { self.len.saturating_sub(1).checked_div(self.group) } else { None };
        self.len.saturating_add(separators.unwrap_or(0))
    }

    /// Writes the digits from position `start` on. The first group has `first` of them.
    fn write(&self, out: &mut Cursor<'_>, digits: &[u8], start: isize, first: usize) {
        let (mut position, mut left) = (start as usize, first);
        for byte in out.advance(self.width()) {
            if self.is_grouped() && left == 0 {
                (*byte, left) = (self.separator, self.group);
            } else {
                *byte = digits.get(position).copied().unwrap_or(b'0');
                (position, left) = (position.wrapping_add(1), left.wrapping_sub(1));
            }
        }
    }
}

impl Number<'_> {
    pub fn finish<'r>(&self, rt: Rt<'r>, spec: &Spec<'_>) -> Result<Value<'r>> {
        let mut head = [if self.negative { b'-' } else { spec.sign }, b'0', spec.kind];
        let head = split_mut(&mut head, if self.prefixed { 3 } else { 1 }).0;
        let head = split_mut(head, usize::from(!self.negative && matches!(spec.sign, 0 | b'-'))).1;

        let fraction = Run { len: self.places.unwrap_or(0), separator: spec.fraction_grouping, group: 3 };
        let tail = fraction.width().saturating_add(usize::from(self.places.is_some()) + self.suffix.len());
        let group = if matches!(spec.kind, b'b' | b'o' | b'x' | b'X') { 4 } else { 3 };
        let mut whole =
            Run { len: self.point.map_or(0, |point| point.max(1) as usize), separator: spec.grouping, group };
        if whole.is_grouped()
            && let (b"0", b'=', Some(_)) = (spec.fill, spec.align, self.point)
        {
            // Padding zeros are grouped like digits, and a separator never comes first.
            let room = spec.width.saturating_sub(tail).saturating_sub(head.len());
            whole.len = whole.len.max(room - room.saturating_sub(1) / (group + 1));
        }

        let (len, point) = (whole.width().saturating_add(tail), self.point.unwrap_or(0));
        let first_group = whole.len.wrapping_sub(1) % group + 1;
        pad(rt, spec, head, (len, len), &|out| {
            let text = out.advance(len);
            let mut out = Cursor(text);
            whole.write(&mut out, self.digits, point.wrapping_sub_unsigned(whole.len), first_group);
            if self.places.is_some() {
                out.put(b".");
                fraction.write(&mut out, self.digits, point, 3);
            }
            out.put(self.suffix);
            if spec.kind.is_ascii_uppercase() {
                text.make_ascii_uppercase();
            }
        })
    }
}
