//! The console on a simulated chip: a line editor on a terminal, and plain lines from a pipe.

use std::io::{self, BufRead, IsTerminal};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Context, Editor};
use tintype_core::{Exc, Host, Result, Rt, Value, raise};
use tintype_script::console::completions;
use tintype_script::{Interpreter, Mode, needs_more_lines};

use crate::output::Output;
use crate::session::Options;

const BANNER: &str = concat!(
    "Tintype ",
    env!("CARGO_PKG_VERSION"),
    " on a simulated chip. Tab completes, and Ctrl-D leaves.\nStart with `from chip import ` and Tab."
);

enum Input {
    Line(Vec<u8>),
    Cancel,
    End,
}

pub fn run(options: &Options) -> ExitCode {
    options.run(|rt, interpreter, output| {
        let console = Console { rt, interpreter, output, interrupted: Arc::default() };
        if io::stdin().is_terminal() { console.on_terminal() } else { console.on_pipe() }
    })
}

struct Console<'a, 'r> {
    rt: Rt<'r>,
    interpreter: &'a Interpreter<'r>,
    output: &'a Output,
    interrupted: Arc<AtomicBool>,
}

impl<'r> Console<'_, 'r> {
    fn on_pipe(&self) -> Result<()> {
        let mut lines = io::stdin().lock().split(b'\n');
        self.serve(|_| {
            Ok(lines.next().transpose().map_err(|error| self.failed(error))?.map_or(Input::End, Input::Line))
        })
    }

    fn on_terminal(&self) -> Result<()> {
        let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List).build();
        let mut editor = Editor::<_, FileHistory>::with_config(config).map_err(|error| self.failed(error))?;
        editor.set_helper(Some(Completer(self.rt, self.interpreter)));
        signal_hook::flag::register(signal_hook::consts::SIGINT, self.interrupted.clone())
            .map_err(|error| self.failed(error))?;

        // The console works without its history, which a first run or a read-only home does not have.
        let history = std::env::home_dir().map(|home| home.join(".tintype_history"));
        history.iter().for_each(|file| drop(editor.load_history(file)));
        println!("{BANNER}");
        let served = self.serve(|prompt| match editor.readline(prompt) {
            Ok(line) => Ok(Input::Line(line.into())),
            Err(ReadlineError::Interrupted) => Ok(Input::Cancel),
            Err(ReadlineError::Eof) => Ok(Input::End),
            Err(error) => Err(self.failed(error)),
        });
        history.iter().for_each(|file| drop(editor.append_history(file)));
        served
    }

    fn failed(&self, error: impl ToString) -> tintype_core::Raised {
        raise!(self.rt, OSError, "cannot read the input: {}", error.to_string().as_str())
    }

    /// Runs statements until the input ends, or one raises `SystemExit`.
    fn serve(&self, mut read: impl FnMut(&str) -> Result<Input>) -> Result<()> {
        let mut source = Vec::new();
        loop {
            match read(if source.is_empty() { ">>> " } else { "... " })? {
                Input::Line(line) => {
                    source.extend(line);
                    source.push(b'\n');
                    if needs_more_lines(&source) {
                        continue;
                    }
                    self.execute(&source)?;
                }
                Input::Cancel => {}
                Input::End => return self.execute(&source),
            }
            source.clear();
        }
    }

    fn execute(&self, source: &[u8]) -> Result<()> {
        let rt = self.rt;
        self.interrupted.store(false, Ordering::Relaxed);
        let code = self.interpreter.compile(source, "<stdin>", Mode::Interactive);
        let outcome = code.and_then(|code| rt.with_host(self, || rt.apply(&code, &[])));
        if let Err(raised) = outcome {
            if rt.is_pending(Exc::SystemExit.class().get()) {
                return Err(raised);
            }
            self.output.report(rt, "", &rt.take_exception());
        }
        self.output.flush();
        // This ends the console once its output is closed.
        self.output.poll(rt)
    }
}

impl Host for Console<'_, '_> {
    fn write(&self, text: &[u8]) {
        self.output.write(text);
    }

    fn poll<'r>(&self, rt: Rt<'r>) -> Result<()> {
        if self.interrupted.swap(false, Ordering::Relaxed) {
            return Err(raise!(rt, KeyboardInterrupt));
        }
        self.output.poll(rt)
    }

    fn unraisable<'r>(&self, rt: Rt<'r>, exception: &Value<'r>) {
        self.output.unraisable(rt, exception);
    }
}

struct Completer<'a, 'r>(Rt<'r>, &'a Interpreter<'r>);

impl rustyline::completion::Completer for Completer<'_, '_> {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let line = &line[..cursor];
        if line.trim().is_empty() {
            return Ok((cursor, vec!["    ".into()]));
        }
        let mut names = Vec::new();
        let typed = completions(self.0, self.1, line.as_bytes(), &mut |name| {
            names.push(String::from_utf8_lossy(name).into_owned());
        });
        names.sort();
        Ok((cursor - typed, names))
    }
}

impl rustyline::hint::Hinter for Completer<'_, '_> {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Completer<'_, '_> {}
impl rustyline::validate::Validator for Completer<'_, '_> {}
impl rustyline::Helper for Completer<'_, '_> {}
