//! Times `tintype svd list` against `svd-parser` alone, each as a process that reads the same file:
//!
//! `cargo build --release && cargo run --release --example svd_speed -- FILE.svd...`

use std::error::Error;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use svd_parser::{Config, ValidateLevel};

const RUNS: usize = 21;

/// How long the command takes; none if it fails.
fn time(command: &mut Command) -> Option<Duration> {
    let start = Instant::now();
    command.stdout(Stdio::null()).stderr(Stdio::null()).status().ok()?.success().then(|| start.elapsed())
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(env::args().skip(1));
    if let [flag, file] = &arguments[..]
        && flag == "--parse"
    {
        let config = Config::default().validate_level(ValidateLevel::Disabled);
        std::mem::forget(svd_parser::parse_with_config(&fs::read_to_string(file)?, &config)?);
        return Ok(());
    }
    let this = env::current_exe()?;
    let tintype = this.ancestors().nth(2).ok_or("not in a target directory")?.join("tintype");
    println!("file\tsvd list\tsvd-parser\tratio");
    for file in &arguments {
        // The runs alternate, so that both see the same load, and the fastest of each counts.
        let runs = (0..RUNS).map(|_| {
            let ours = time(Command::new(&tintype).args(["svd", "list", file]));
            (ours, time(Command::new(&this).args(["--parse", file])))
        });
        match runs.reduce(|best, run| (best.0.min(run.0), best.1.min(run.1))).unwrap_or_default() {
            (Some(ours), Some(theirs)) => {
                println!("{file}\t{ours:.1?}\t{theirs:.1?}\t{:.2}", ours.div_duration_f64(theirs));
            }
            (Some(ours), None) => println!("{file}\t{ours:.1?}\trefused"),
            (None, _) => return Err(format!("`{} svd list {file}` failed", tintype.display()).into()),
        }
    }
    Ok(())
}
