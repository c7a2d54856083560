//! `tintype layout`: runs a script, then shows the structures and unions that it defined.

mod draw;
mod header;
mod model;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use tintype_core::{Host, Result, Rt, ctypes, raise};
use tintype_script::Interpreter;

use crate::session;
use model::{Model, is_record};

#[derive(clap::Args)]
pub struct Command {
    /// A script that defines ctypes structures or unions
    script: PathBuf,
    /// The one to show [default: all]
    name: Option<String>,
    /// Lay them out for this target [default: this machine]
    #[arg(long, value_name = "TRIPLE")]
    abi: Option<String>,
    /// Write a C header that asserts each size and offset
    #[arg(long = "c")]
    header: bool,
}

/// Sends what the script prints to stderr, so that stdout holds only the layouts.
struct Aside;

impl Host for Aside {
    fn write(&self, text: &[u8]) {
        // There is nowhere to report a failure of stderr.
        let _ = io::stderr().write_all(text);
    }
}

pub fn run(command: &Command) -> ExitCode {
    let path = command.script.display();
    let source = match session::read_script(&command.script) {
        Ok(source) => source,
        Err(error) => return session::fail(&format!("{path}: {error}")),
    };
    session::Options { abi: command.abi.clone(), ..Default::default() }.run(|rt, interpreter, _| {
        rt.with_host(&Aside, || interpreter.run(&source, &path.to_string()))?;
        rt.write(&describe(rt, interpreter, command)?);
        Ok(())
    })
}

fn describe<'r>(rt: Rt<'r>, interpreter: &Interpreter<'r>, command: &Command) -> Result<Vec<u8>> {
    let (mut model, mut known, mut chosen) = (Model::default(), Vec::new(), Vec::new());
    for [name, value] in interpreter.globals().entries() {
        let (Some(name), Some(class)) = (name.as_str(), value.as_type().filter(|class| is_record(rt, class)))
        else {
            continue;
        };
        known.push(name.to_string());
        if command.name.as_ref().is_none_or(|wanted| wanted.as_bytes() == name.as_bytes()) {
            chosen.push(model.add(rt, class)?);
        }
    }
    let script = command.script.to_string_lossy();
    match &command.name {
        _ if known.is_empty() => {
            return Err(raise!(rt, LookupError, "{} defines no structure or union", *script));
        }
        Some(name) if chosen.is_empty() => {
            return Err(raise!(
                rt,
                LookupError,
                "{} defines no {}, only {}",
                *script,
                **name,
                *known.join(", ")
            ));
        }
        _ => {}
    }
    let mut out = Vec::new();
    let written = if command.header {
        header::write(&mut model.records, ctypes::abi(rt), &mut out)
    } else {
        let shown =
            model.records.iter().filter(|record| command.name.is_none() || chosen.contains(&record.tag));
        shown.enumerate().try_for_each(|(index, record)| {
            out.extend((index != 0).then_some(b'\n'));
            draw::draw(record, &mut out)
        })
    };
    written.expect("writing to a vector cannot fail");
    Ok(out)
}
