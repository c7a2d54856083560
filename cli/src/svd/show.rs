//! `tintype svd show`: draws a register, or lists a block.

use std::io::{self, Write};
use std::num::ParseIntError;

use tintype_core::registers::map::{Block, Field, Map, Place, Register};
use tintype_core::registers::{Access, Behavior, ReadAction, WriteEffect};
use tintype_std::svd;

use super::Failure;

/// Marks the bits of each field in the drawing. There is one for each bit of the widest register.
const LETTERS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz23456789#@%&";

pub fn parse_value(text: &str) -> Result<u64, ParseIntError> {
    let text = text.replace('_', "").to_lowercase();
    let mut radixes = [("0x", 16), ("0b", 2), ("0o", 8)].into_iter();
    let prefixed = radixes.find_map(|(prefix, radix)| Some((text.strip_prefix(prefix)?, radix)));
    let (digits, radix) = prefixed.unwrap_or((&text, 10));
    u64::from_str_radix(digits, radix)
}

pub fn show(map: Map, path: &str, value: Option<u64>, out: &mut impl Write) -> Result<(), Failure> {
    let place = svd::locate(map, path)?;
    match (place.member.register(), place.member.block(), value) {
        (Some(register), _, Some(value)) if value > register.width().mask() => Err(format!(
            "{value:#x} does not fit the {} bits of {}",
            register.width().bits(),
            register.name()
        )
        .into()),
        (Some(register), ..) => Ok(show_register(path, place, register, value, out)?),
        (_, Some(block), None) => Ok(show_block(path, place.address, block, out)?),
        _ => Err(format!("{path} is not a register, so it has no value to decode").into()),
    }
}

fn show_block(path: &str, address: u64, block: Block, out: &mut impl Write) -> io::Result<()> {
    heading(&format!("{path} at {address:#010x}"), block.description(), out)?;
    let rows = block.members().map(|member| {
        let count = member.array().map_or(String::new(), |array| format!("[{}]", array.count));
        let kind = member.register().map_or("cluster".into(), |register| behavior(register.behavior()));
        let address = format!("{:#010x}", address + member.offset());
        [address, format!("{}{count}", member.name()), kind, member.description().into()]
    });
    table(rows.collect(), out)
}

fn show_register(
    path: &str,
    place: Place,
    register: Register,
    value: Option<u64>,
    out: &mut impl Write,
) -> io::Result<()> {
    let (bits, digits) = (register.width().bits(), 2 * register.width().bytes());
    let (access, reset) = (behavior(register.behavior()), register.reset());
    let title =
        format!("{path} at {:#010x}: {bits} bits, {access}, reset 0x{reset:0digits$x}", place.address);
    heading(&title, register.description(), out)?;

    let mut fields = place.field.map_or_else(|| register.fields().collect(), |field| vec![field]);
    fields.sort_by_key(|field| std::cmp::Reverse(field.lsb()));
    let lettered = || fields.iter().copied().zip(LETTERS.iter().cycle().map(|&letter| char::from(letter)));
    let word = value.unwrap_or(reset);
    let bytes = || (0..bits).step_by(8).rev();
    let draw = |symbol: &dyn Fn(u64) -> char| {
        Vec::from_iter(bytes().map(|low| String::from_iter((low..low + 8).rev().map(|bit| symbol(1 << bit)))))
            .join(" ")
    };
    writeln!(out, "{}", Vec::from_iter(bytes().map(|low| format!("{:<4}{low:>4}", low + 7))).join(" "))?;
    if !fields.is_empty() {
        let owner = |bit| lettered().find(|(field, _)| field.mask() & bit != 0);
        writeln!(out, "{}", draw(&|bit| owner(bit).map_or('.', |(_, letter)| letter)))?;
    }
    let source = if value.is_some() { "" } else { " at reset" };
    writeln!(out, "{} = 0x{word:0digits$x}{source}\n", draw(&|bit| if word & bit != 0 { '1' } else { '0' }))?;

    table(lettered().flat_map(|(field, letter)| field_rows(field, letter, word)).collect(), out)?;
    let outside = register.fields().fold(word, |rest, field| rest & !field.mask());
    if outside != 0 && !fields.is_empty() {
        writeln!(out, "\nSet outside any field: 0x{outside:0digits$x}")?;
    }
    Ok(())
}

/// The field's row, then one for each of its enumerated values.
fn field_rows(field: Field, letter: char, word: u64) -> Vec<[String; 5]> {
    let (lsb, msb) = (field.lsb(), field.lsb() + field.width() - 1);
    let bits = if lsb == msb { lsb.to_string() } else { format!("{msb}:{lsb}") };
    let value = (word & field.mask()) >> lsb;
    let mut setting = format!("{} = {value}", field.name());
    if value > 9 {
        setting += &format!(" = {value:#x}");
    }
    if let Some(named) = field.value_read(value) {
        setting += &format!(" ({})", named.name());
    }
    let mut rows =
        vec![[letter.into(), bits, setting, behavior(field.behavior()), field.description().into()]];
    rows.extend(field.values().map(|named| {
        let usage = if named.usage() == Access::ReadWrite { "" } else { named.usage().name() };
        let meaning = format!("  {}: {}", named.value(), named.name());
        [String::new(), String::new(), meaning, usage.into(), named.description().into()]
    }));
    rows
}

fn behavior(Behavior { access, write, read }: Behavior) -> String {
    let mut text = access.name().to_owned();
    if write != WriteEffect::Store {
        text += &format!(", on write: {}", write.name());
    }
    if read != ReadAction::None {
        text += &format!(", on read: {}", read.name());
    }
    text
}

fn heading(title: &str, description: &str, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{}\n", format!("{title}\n{description}").trim_end())
}

fn table<const N: usize>(rows: Vec<[String; N]>, out: &mut impl Write) -> io::Result<()> {
    let widths: [_; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    rows.iter().try_for_each(|row| {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:0$}", width.min(60)));
        writeln!(out, "{}", Vec::from_iter(cells).join("  ").trim_end())
    })
}
