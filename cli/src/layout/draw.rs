//! Draws a record with the offset of each field and the padding between them, as pahole does.

use std::io::{self, Write};

use super::model::Record;

/// Such as `3 bytes and 1 bit`.
fn amount(bits: u128) -> String {
    let part = |count: u128, unit| {
        (count != 0).then(|| format!("{count} {unit}{}", if count == 1 { "" } else { "s" }))
    };
    [part(bits / 8, "byte"), part(bits % 8, "bit")].into_iter().flatten().collect::<Vec<_>>().join(" and ")
}

pub fn draw(record: &Record, out: &mut impl Write) -> io::Result<()> {
    let longest = record.fields.iter().map(|field| field.declaration.len() + 5).max().unwrap_or(0);
    let width = longest.max(record.tag.len() + 2).min(72);
    writeln!(out, "{:width$}  /* offset      size */", format!("{} {{", record.tag))?;
    let (mut end, mut padding) = (0, 0);
    let mut pad = |out: &mut dyn Write, bits: u128| {
        padding += bits;
        if bits == 0 { Ok(()) } else { writeln!(out, "    /* {} of padding */", amount(bits)) }
    };
    for field in &record.fields {
        let bits = field.bits();
        pad(out, bits.start.saturating_sub(end))?;
        end = end.max(bits.end);
        let (bit, size) = match field.place.width {
            0 => (String::new(), field.place.size.to_string()),
            width => (format!(":{}", bits.start % 8), format!(":{width}")),
        };
        let order = field.order.map(|order| format!(" {order}")).unwrap_or_default();
        let declaration = format!("    {};", field.declaration);
        writeln!(out, "{declaration:width$}  /* {:>6}{bit:2} {size:>7}{order} */", bits.start / 8)?;
    }
    pad(out, (record.shape.size as u128 * 8).saturating_sub(end))?;
    let padding = if padding == 0 { "no".to_string() } else { amount(padding) + " of" };
    writeln!(
        out,
        "}};  /* size {}, alignment {}, {padding} padding */",
        record.shape.size, record.shape.align
    )
}
