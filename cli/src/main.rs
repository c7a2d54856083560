//! The `tintype` command.

mod chip;
mod console;
mod layout;
mod output;
mod run;
mod session;
mod svd;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(version, about, args_conflicts_with_subcommands = true)]
#[command(after_help = "Without a command, it opens a console on a simulated chip.")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    console: session::Options,
}

#[derive(Subcommand)]
enum Command {
    /// Run a script against a simulated chip
    Run(run::Command),
    /// Show where a script's structures put their fields, or write them as a C header
    Layout(layout::Command),
    /// Inspect an SVD file, or generate Rust from it
    #[command(subcommand)]
    Svd(svd::Command),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let Some(command) = cli.command else { return console::run(&cli.console) };
    match command {
        Command::Run(command) => run::run(&command),
        Command::Layout(command) => layout::run(&command),
        Command::Svd(command) => svd::run(command),
    }
}
