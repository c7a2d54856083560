//! The `tintype` command.

mod layout;
mod output;
mod run;
mod session;
mod svd;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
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
    match Cli::parse().command {
        Command::Run(command) => run::run(&command),
        Command::Layout(command) => layout::run(&command),
        Command::Svd(command) => svd::run(command),
    }
}
