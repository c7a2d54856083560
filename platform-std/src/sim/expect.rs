//! An expected sequence of accesses, and its difference from a trace.

use std::fmt::Write;

use tintype_core::registers::map::{Field, Map};

use super::target::{Target, unknown};
use super::trace::{Direction, Record};

/// How many accesses a difference shows before the first mismatch, and from there on.
const CONTEXT: usize = 8;

/// One line of an expectation.
pub struct Step<'a> {
    text: &'a str,
    direction: Direction,
    repeats: bool,
    target: Target,
    /// The bits that the line gives a value for, and that value.
    mask: u64,
    bits: u64,
}

impl<'a> Step<'a> {
    /// Parses `R PATH`, `W PATH`, `R+ PATH` or `W+ PATH`, then a value or any number of `FIELD=value`.
    pub fn parse(map: Map<'static>, text: &'a str) -> Result<Self, String> {
        let malformed = || format!("`{text}` is not a step such as `R UART.STATUS` or `W UART.CTRL EN=1`");
        let mut words = text.split_whitespace();
        let verb = words.next().ok_or_else(malformed)?;
        let direction = match verb {
            "R" | "R+" => Direction::Read,
            "W" | "W+" => Direction::Write,
            _ => return Err(malformed()),
        };
        let path = words.next().ok_or_else(malformed)?;
        let target = Target::find(map, path)?;
        let mut step =
            Self { text: text.trim(), direction, repeats: verb.ends_with('+'), target, mask: 0, bits: 0 };
        for word in words {
            let (part, value) = match word.split_once('=') {
                Some((name, value)) if !name.is_empty() && !value.is_empty() => {
                    let fields = || target.register.iter().flat_map(|register| register.fields());
                    let field = fields().find(|field| field.name() == name);
                    let field = field.ok_or_else(|| unknown(path, name, fields().map(Field::name)))?;
                    (Target { field: Some(field), ..target }, value)
                }
                Some(_) => return Err(malformed()),
                None => (target, word),
            };
            step.bits = step.bits & !part.mask() | part.insert(part.parse(value)?)?;
            step.mask |= part.mask();
        }
        Ok(step)
    }

    fn matches(&self, record: &Record) -> bool {
        let Target { address, width, register, .. } = self.target;
        (record.direction, record.address) == (self.direction, address)
            && (record.width == width || register.is_none())
            && record.value & self.mask == self.bits
    }
}

/// How the trace differs from the steps, if it does.
pub fn difference(map: Map, steps: &[Step], trace: &[Record]) -> Option<String> {
    // Each way to match the trace so far, as the number of steps that it has used, in ascending order.
    let (mut used, mut matched) = (vec![0], 0);
    for record in trace {
        let matches = |count: &usize| {
            count.checked_sub(1).and_then(|last| steps.get(last)).is_some_and(|step| step.matches(record))
        };
        let stay =
            |count: usize| count.checked_sub(1).is_some_and(|last| steps[last].repeats).then_some(count);
        let ways = used.iter().flat_map(|&count| stay(count).into_iter().chain([count + 1]));
        let mut next = Vec::from_iter(ways.filter(matches));
        next.dedup();
        if next.is_empty() {
            break;
        }
        (used, matched) = (next, matched + 1);
    }
    let used = used.last().copied().unwrap_or(0);
    if (matched, used) == (trace.len(), steps.len()) {
        return None;
    }
    let mut text = format!("the bus trace differs at access {} (- expected, + actual):", matched + 1);
    let line = |record: &Record| format!("{:#}", record.event(map));
    let start = matched.saturating_sub(CONTEXT);
    if start > 0 {
        let _ = write!(text, "\n  ... {start} earlier");
    }
    section(&mut text, ' ', trace[start..matched].iter().map(line));
    section(&mut text, '-', steps[used..].iter().map(|step| step.text.to_string()));
    section(&mut text, '+', trace[matched..].iter().map(line));
    Some(text)
}

fn section(text: &mut String, mark: char, lines: impl ExactSizeIterator<Item = String>) {
    let more = lines.len().saturating_sub(CONTEXT);
    for line in lines.take(CONTEXT).chain((more > 0).then(|| format!("... {more} more"))) {
        let _ = write!(text, "\n{mark} {line}");
    }
}
