//! Where an exception has been, and the report that tells a person.

use core::cell::Cell;

use tintype_core::{Exc, Exception, Field, Native, Raised, Rt, Value, Vec, class, text};

use crate::code::{Code, short_name};

/// One frame that an exception passed through. It links to the frame that it called.
#[derive(Native)]
struct Traceback<'r> {
    next: Field<'r>,
    file: Value<'r>,
    /// The function's qualified name, or `None` for a syntax error.
    name: Value<'r>,
    line: u32,
    /// How many more frames at this line follow.
    repeats: Cell<u32>,
    /// The frame's variables, which live as long as the exception does.
    #[cfg(feature = "full")]
    locals: tintype_core::CellVec<'r, Value<'r>>,
}

#[class(TRACEBACK, name = "traceback")]
impl<'r> Traceback<'r> {
    #[cfg(all(feature = "full", not(target_os = "none")))]
    #[getter]
    fn tb_lineno(&self) -> u32 {
        self.line
    }

    #[cfg(all(feature = "full", not(target_os = "none")))]
    #[getter]
    fn tb_next(&self) -> Value<'r> {
        self.next.get_or_none()
    }
}

/// Records that `exception` has reached a line. On a full heap, the report goes without that line.
pub(crate) fn extend<'r>(rt: Rt<'r>, exception: &Value<'r>, file: &Value<'r>, name: &Value<'r>, line: u32) {
    let Some(exception) = exception.downcast::<Exception>() else { return };
    let next = exception.traceback.get();
    if let Some(next) = next.as_ref().and_then(Value::downcast::<Traceback>)
        && next.line == line
        && next.name.is(name)
    {
        return next.repeats.set(next.repeats.get().wrapping_add(1));
    }
    let entry = Traceback {
        next: next.into(),
        file: file.clone(),
        name: name.clone(),
        line,
        repeats: Cell::new(0),
        #[cfg(feature = "full")]
        locals: Default::default(),
    };
    match rt.new_object(entry) {
        Ok(entry) => exception.traceback.set(entry.into()),
        Err(_) => drop(rt.catch(Exc::MemoryError)),
    }
}

/// Lets the exception keep the variables of the frame that it leaves, as CPython does. One that is about
/// a lack of memory or stack keeps nothing.
#[cfg(feature = "full")]
pub(crate) fn keep_locals<'r>(rt: Rt<'r>, exception: &Value<'r>, locals: &[Value<'r>]) {
    let class = exception.class();
    if class.is(Exc::MemoryError.class()) || class.is(Exc::RecursionError.class()) {
        return;
    }
    let entry = exception.downcast::<Exception>().and_then(|exception| exception.traceback.get());
    let Some(entry) = entry.as_ref().and_then(Value::downcast::<Traceback>) else { return };
    for value in locals.iter().filter(|value| value.is_counted()) {
        if entry.locals.push(rt, value.clone()).is_err() {
            rt.catch(Exc::MemoryError);
            return;
        }
    }
}

/// Raises an error of the compiler.
pub(crate) fn raise_at<'r>(
    rt: Rt<'r>,
    kind: Exc,
    message: &Vec<'r, u8>,
    code: &Code<'r>,
    line: u32,
) -> Raised {
    let message = text!(rt, "{} (line {})", message.as_slice(), line as usize);
    match message.and_then(|message| Exception::new(rt, kind.class().get(), &[message])) {
        Ok(exception) => {
            extend(rt, &exception, &code.file, Value::none(), line);
            rt.rethrow(exception)
        }
        Err(raised) => raised,
    }
}

/// Writes an exception as Python reports it: its causes, the files and lines that it passed, its class and its
/// message. Only the message needs the heap, and is left out if there is no room for it.
pub fn write_traceback<'r>(rt: Rt<'r>, exception: &Value<'r>, write: &mut dyn FnMut(&[u8])) {
    #[cfg(all(feature = "full", not(target_os = "none")))]
    write_causes(rt, exception, write);
    write_one(rt, exception, write);
}

/// The exception that led to this one, and whether it is the declared cause.
#[cfg(all(feature = "full", not(target_os = "none")))]
fn predecessor<'r>(exception: &Value<'r>) -> Option<(Value<'r>, bool)> {
    let exception = exception.downcast::<Exception>()?;
    let declared = exception.suppress_context.get();
    let earlier = if declared { &exception.cause } else { &exception.context };
    Some((earlier.get().filter(|earlier| !earlier.is_none())?, declared))
}

#[cfg(all(feature = "full", not(target_os = "none")))]
fn write_causes<'r>(rt: Rt<'r>, exception: &Value<'r>, write: &mut dyn FnMut(&[u8])) {
    // A chain can be a loop.
    const MOST: usize = 16;
    for steps in (0..MOST).rev() {
        let link = (0..steps).fold(predecessor(exception), |link, _| {
            predecessor(&link?.0).filter(|next| !next.0.is(exception))
        });
        if let Some((earlier, declared)) = link {
            write_one(rt, &earlier, write);
            write(match declared {
                true => b"\nThe above exception was the direct cause of the following exception:\n\n",
                false => b"\nDuring handling of the above exception, another exception occurred:\n\n",
            });
        }
    }
}

fn write_number(number: u32, write: &mut dyn FnMut(&[u8])) {
    if number >= 10 {
        write_number(number / 10, write);
    }
    write(&[b'0' + (number % 10) as u8]);
}

fn write_one<'r>(rt: Rt<'r>, exception: &Value<'r>, write: &mut dyn FnMut(&[u8])) {
    let mut next = exception.downcast::<Exception>().and_then(|exception| exception.traceback.get());
    if next.is_some() {
        write(b"Traceback (most recent call last):\n");
    }
    while let Some(entry) = next.as_ref().and_then(Value::downcast::<Traceback>) {
        write(b"  File \"");
        write(entry.file.as_str().map_or(&[], |file| file.as_bytes()));
        write(b"\", line ");
        write_number(entry.line, write);
        if !entry.name.is_none() {
            write(b", in ");
            write(short_name(&entry.name));
        }
        if entry.repeats.get() > 0 {
            write(b"\n  [Previous line repeated ");
            write_number(entry.repeats.get(), write);
            write(b" more times]");
        }
        write(b"\n");
        next = entry.next.get();
    }
    write(exception.class().name(rt).as_bytes());
    match rt.str(exception) {
        Ok(message) if message.is_empty() => {}
        Ok(message) => {
            write(b": ");
            write(message.as_bytes());
        }
        Err(_) => drop(rt.catch(Exc::BaseException)),
    }
    write(b"\n");
}
