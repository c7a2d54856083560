//! From a file to text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use crate::svd::{Error, Flaw, limits};

/// Reads a file in the encoding that its byte order mark or XML declaration names, or else in UTF-8.
/// Stray bytes, which vendors leave in descriptions, are a flaw.
pub(super) fn read(file: &Path) -> Result<(String, Option<Flaw>), Error> {
    let bytes = read_bytes(file)?;
    let label = declared_encoding(&bytes).unwrap_or("utf-8");
    let encoding = Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or_else(|| Error::new(Some(1), format!("the encoding `{label}` is not supported")))?;
    // A declaration that could be read byte by byte is not in UTF-16, whatever it says.
    let (text, encoding, has_stray_bytes) = encoding.output_encoding().decode(&bytes);
    if let Some(at) = text.find('\0') {
        let cause =
            "NUL bytes: this is not text, or its encoding is UTF-32, or UTF-16 without a byte order mark";
        return Err(Error::new(Some(line_at(&text, at)), cause));
    }
    let flaw = has_stray_bytes.then(|| Flaw {
        line: text.find('\u{fffd}').map(|at| line_at(&text, at)),
        path: String::new(),
        message: format!("bytes that are not in the file's encoding, {}, are left out", encoding.name()),
        is_loss: true,
    });
    let is_unchanged = encoding == UTF_8 && !has_stray_bytes && text.len() == bytes.len();
    let text = if is_unchanged { String::from_utf8(bytes).unwrap_or_default() } else { text.into_owned() };
    Ok((text, flaw))
}

fn read_bytes(file: &Path) -> Result<Vec<u8>, Error> {
    let failed = |error| Error::new(None, error);
    let file = File::open(file).map_err(failed)?;
    let size = file.metadata().map_err(failed)?.len();
    let mut bytes = Vec::new();
    if size <= limits::FILE_BYTES {
        bytes.reserve(size as usize);
        // A pipe has no size, so the limit applies to the reading too.
        file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(failed)?;
    }
    if size.max(bytes.len() as u64) > limits::FILE_BYTES {
        return Err(Error::new(None, format!("larger than the limit of {} MiB", limits::FILE_BYTES >> 20)));
    }
    Ok(bytes)
}

fn declared_encoding(bytes: &[u8]) -> Option<&str> {
    let declaration = bytes.trim_ascii_start().strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    str::from_utf8(declaration).ok()?.split_once("encoding")?.1.split(['"', '\'']).nth(1)
}

pub(super) fn count_lines(text: &str) -> u32 {
    // Summing bytes in chunks that cannot overflow lets the loop use vector instructions.
    let in_chunk = |chunk: &[u8]| u32::from(chunk.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>());
    text.as_bytes().chunks(255).map(in_chunk).sum()
}

pub(super) fn line_at(text: &str, at: usize) -> u32 {
    count_lines(&text[..at]) + 1
}
