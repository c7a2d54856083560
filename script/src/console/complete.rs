//! Tab completion, which calls no property and reads no register.

use tintype_core::ctypes::{CData, Key};
use tintype_core::{Args, Module, Result, Rt, Str, Value, name};

use super::editor::Editor;
use crate::{Interpreter, builtins};

/// Calls `found` with each name that completes the word at the end of `line`, and returns that word's length.
///
/// It knows globals, built-ins, the attributes at the end of a path such as `GPIO.PIN_CNF[4].`, and the
/// names after `from module import`. Names that start with an underscore appear once one is typed.
pub fn completions<'r>(
    rt: Rt<'r>,
    interpreter: &Interpreter<'r>,
    line: &[u8],
    found: &mut dyn FnMut(&[u8]),
) -> usize {
    let (before, word) = split_word(line);
    let mut offer = |name: &Str<'r>| {
        let name = name.as_bytes();
        if name.starts_with(word) && !(word.is_empty() && name.starts_with(b"_")) {
            found(name);
        }
    };
    if names(rt, interpreter, before, &mut offer).is_err() {
        drop(rt.take_exception());
    }
    word.len()
}

/// Splits off the name or number that `text` ends with.
fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    let start = text.iter().rposition(|&byte| byte < 0x80 && byte != b'_' && !byte.is_ascii_alphanumeric());
    text.split_at_checked(start.map_or(0, |start| start + 1)).unwrap_or_default()
}

/// Offers each name that may follow `before`.
fn names<'r>(
    rt: Rt<'r>,
    interpreter: &Interpreter<'r>,
    before: &[u8],
    offer: &mut dyn FnMut(&Str<'r>),
) -> Result<()> {
    let names = if let Some(path) = before.strip_suffix(b".") {
        members(rt, &resolve(rt, interpreter, path)?)?
    } else if let Some(rest) = before.strip_prefix(b"from ") {
        let module = rt.str(&rt.new_str(rest.split(|&byte| byte == b' ').next().unwrap_or_default())?)?;
        members(rt, &interpreter.import(&module)?)?
    } else {
        builtins::names(rt)
            .filter(|name| interpreter.globals().find_str(name).is_none())
            .for_each(|name| offer(&name));
        interpreter.globals().keys_as_list(rt)?
    };
    let names = rt.iter(&names)?;
    while let Some(name) = rt.next(&names)? {
        name.as_str().map(&mut *offer);
    }
    Ok(())
}

fn members<'r>(rt: Rt<'r>, value: &Value<'r>) -> Result<Value<'r>> {
    Ok(rt.call_special(value, name!("__dir__"), Args::NONE)?.unwrap_or_default())
}

/// The object at the end of the path that `text` ends with. It raises if only running code could tell.
fn resolve<'r>(rt: Rt<'r>, interpreter: &Interpreter<'r>, text: &[u8]) -> Result<Value<'r>> {
    rt.check_stack()?;
    let (before, word) = split_word(text.strip_suffix(b"]").unwrap_or(text));
    let name = rt.str(&rt.new_str(word)?)?;
    let found = match before.split_last() {
        Some((b'[', path)) if text.ends_with(b"]") => {
            let index = tintype_core::values::int::parse_literal(rt, word)?.unwrap_or_default();
            nested_view(rt, &resolve(rt, interpreter, path)?, Key::Index(&index))
        }
        Some((b'.', path)) => {
            let owner = resolve(rt, interpreter, path)?;
            if owner.downcast::<Module>().is_some() {
                return rt.getattr(&owner, &name);
            }
            let own = owner.own_attribute(&name);
            own.or_else(|| nested_view(rt, &owner, Key::Name(&name)))
        }
        _ => interpreter.globals().get_str(&name).or_else(|| builtins::lookup(rt, &name)),
    };
    found.ok_or_else(|| tintype_core::raise!(rt, AttributeError))
}

/// A member of a register block, if it is a view. Getting any other member would be a bus access.
fn nested_view<'r>(rt: Rt<'r>, owner: &Value<'r>, key: Key<'_, 'r>) -> Option<Value<'r>> {
    let spot = owner.downcast::<CData>()?.spot()?;
    let is_view = (spot.device.step)(rt, &mut spot.clone(), key);
    is_view.then(|| (spot.device.get)(rt, spot, key).map_err(|_| rt.take_exception()).ok())?
}

/// What the Tab key does: it adds what all the completions share, or else lists them. Where there is no
/// word, as in pasted indentation, it is a tab character.
pub fn at_cursor<'r>(rt: Rt<'r>, interpreter: &Interpreter<'r>, editor: &mut Editor<'_, 'r>) {
    let mut shared = heapless::Vec::<u8, 48>::new();
    let (mut count, mut typed) = (0_usize, 0);
    let line = editor.before_cursor();
    if line.ends_with(b".") || !split_word(line).1.is_empty() {
        typed = completions(rt, interpreter, line, &mut |name| {
            if count == 0 {
                let _ = name.iter().try_for_each(|&byte| shared.push(byte));
            }
            shared.truncate(shared.iter().zip(name).take_while(|(a, b)| a == b).count());
            count += 1;
        });
    }
    match shared.get(typed..) {
        _ if count == 0 => editor.insert(b'\t'),
        Some(more @ [_, ..]) => more.iter().for_each(|&byte| editor.insert(byte)),
        _ if count == 1 => {}
        _ => {
            rt.write(b"\n");
            completions(rt, interpreter, line, &mut |name| {
                rt.write(name);
                rt.write(b"  ");
            });
            rt.write(b"\n");
            editor.redraw();
        }
    }
}
