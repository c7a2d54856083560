//! `tintype run`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use crate::session;

#[derive(Args)]
pub struct Command {
    /// The script
    script: PathBuf,
    #[command(flatten)]
    options: session::Options,
}

pub fn run(command: &Command) -> ExitCode {
    command.options.run_script(&command.script, |_, _| Ok(()))
}
