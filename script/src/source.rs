//! Questions about source text that need no compiling.

use crate::lexer::{Fault, Lexer, Token};

/// Whether a console should ask for another line before it runs `source`: a bracket or a string is open, or a
/// block has not yet been ended by an empty line.
///
/// ```
/// use tintype_script::needs_more_lines;
///
/// assert!(needs_more_lines(b"x = [1,\n"));
/// assert!(needs_more_lines(b"for x in y:\n    print(x)\n"));
/// assert!(!needs_more_lines(b"for x in y:\n    print(x)\n\n"));
/// assert!(!needs_more_lines(b"x = 1  # so:\n"));
/// ```
pub fn needs_more_lines(source: &[u8]) -> bool {
    let (mut lexer, mut in_block) = (Lexer::START, false);
    while lexer.token != Token::End {
        let starts_line = lexer.token == Token::Newline;
        if let Err(fault) = lexer.advance(source) {
            return matches!(fault, Fault::Unfinished(_));
        }
        in_block |= starts_line
            && matches!(
                lexer.token,
                Token::If
                    | Token::While
                    | Token::For
                    | Token::Try
                    | Token::With
                    | Token::Def
                    | Token::Class
                    | Token::At
            );
    }
    let last_line = source.strip_suffix(b"\n").unwrap_or(source).rsplit(|&byte| byte == b'\n').next();
    in_block && !last_line.unwrap_or_default().iter().all(u8::is_ascii_whitespace)
}

/// The name of the source's encoding, if it shows one that would be misread as UTF-8.
#[cfg(all(feature = "full", not(target_os = "none")))]
pub(crate) fn foreign_encoding(source: &[u8]) -> Option<&[u8]> {
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = source {
        return Some(b"UTF-16");
    }
    let comments = source.split(|&byte| byte == b'\n').take(2).take_while(|line| line.starts_with(b"#"));
    let declared = comments.filter_map(declared_encoding).next()?;
    let is_utf8 = matches!(declared, [b'u' | b'U', _, _, b'8', ..] | [b'u' | b'U', _, _, _, b'8', ..]);
    (!is_utf8 && !source.is_ascii()).then_some(declared)
}

/// The name after `coding:` or `coding=`.
#[cfg(all(feature = "full", not(target_os = "none")))]
fn declared_encoding(line: &[u8]) -> Option<&[u8]> {
    let at = line.windows(7).position(|window| matches!(window, b"coding:" | b"coding="))?;
    line.get(at + 7..)?
        .trim_ascii_start()
        .split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'-' && byte != b'_')
        .next()
}
