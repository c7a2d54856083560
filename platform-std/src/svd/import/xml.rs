//! From text to XML.

use roxmltree::{Document, ParsingOptions};

use super::text::line_at;
use crate::svd::{Error, limits};

/// The same XML without its declaration and the space between tags, which is a third of the work of
/// parsing. Each line break there moves inside the tag before it, so every element keeps its line.
///
/// The parser recurses into elements and expands entities, so this also bounds both.
pub(super) fn compact(xml: &str) -> Result<String, Error> {
    let xml = xml.trim_start_matches('\u{feff}');
    let bytes = xml.as_bytes();
    let refuse = |at, cause: &str| Err(Error::new(Some(line_at(xml, at)), cause));
    let mut compact = String::with_capacity(xml.len());
    let (mut depth, mut copied, mut next) = (0usize, 0, 0);
    let find_markup = |from: usize| match bytes.get(from)? {
        b'<' => Some(from),
        _ => Some(from + memchr::memchr(b'<', &bytes[from..])?),
    };
    while let Some(start) = find_markup(next) {
        let past =
            |end: &str| xml[start..].find(end).map_or(xml.len(), |distance| start + distance + end.len());
        next = match &bytes[start + 1..] {
            [b'?', ..] => {
                let end = past("?>");
                compact.push_str(&xml[copied..start]);
                compact.extend(xml[start..end].matches('\n'));
                copied = end;
                end
            }
            [b'!', b'-', ..] => past("-->"),
            [b'!', b'[', ..] => past("]]>"),
            [b'!', b'E', b'N', ..] => return refuse(start, "XML entity declarations are not supported"),
            [b'!', ..] => start + 1,
            tag => {
                let Some(end) = tag_end(bytes, start) else { break };
                let is_empty = bytes[end - 1] == b'/';
                depth = if tag[0] == b'/' { depth.saturating_sub(1) } else { depth + usize::from(!is_empty) };
                if depth > limits::XML_DEPTH {
                    return refuse(start, &format!("elements nest past the limit of {}", limits::XML_DEPTH));
                }
                let gap = &bytes[end + 1..];
                let gap = &gap[..gap.len() - gap.trim_ascii_start().len()];
                let after = end + 1 + gap.len();
                if !gap.is_empty() && bytes.get(after) == Some(&b'<') {
                    compact.push_str(&xml[copied..end - usize::from(is_empty)]);
                    gap.iter().filter(|&&byte| byte == b'\n').for_each(|_| compact.push('\n'));
                    compact.push_str(if is_empty { "/>" } else { ">" });
                    copied = after;
                }
                after
            }
        };
    }
    Ok(compact + &xml[copied..])
}

/// Where the `>` of the tag at `start` is.
fn tag_end(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = start;
    loop {
        at += memchr::memchr3(b'>', b'"', b'\'', &bytes[at..])?;
        if bytes[at] == b'>' {
            return Some(at);
        }
        at += memchr::memchr(bytes[at], &bytes[at + 1..])? + 2;
    }
}

/// Parses text that has been through [`compact`].
pub(super) fn parse(xml: &str) -> Result<Document<'_>, Error> {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Document::parse_with_options(xml, options).map_err(|error| match error {
        roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream => {
            Error::new(Some(line_at(xml, xml.trim_end().len())), "malformed XML: the file ends too early")
        }
        _ => {
            // The column is not the one in the user's file.
            let cause = error.to_string().replace(&format!(" at {}", error.pos()), "");
            Error::new(Some(error.pos().row), format!("malformed XML: {cause}"))
        }
    })
}
