//! `tintype svd`: the commands that look at an SVD file or a patch.

mod show;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use tintype_core::registers::field_mask;
use tintype_std::svd::Device;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List every register and field, separated by tabs
    List {
        /// An SVD file, or an svdtools patch of one
        file: PathBuf,
    },
    /// List the file's flaws, and the write-1-to-clear flags that it does not mark
    Check {
        /// An SVD file, or an svdtools patch of one
        file: PathBuf,
    },
    /// Draw a register's bits with their descriptions, and decode a value
    Show {
        /// An SVD file, or an svdtools patch of one
        file: PathBuf,
        /// A peripheral, cluster, register or field, such as `UART.CTRL` or `DMA.CH[1].MODE`
        path: String,
        /// A value of the whole register to decode, such as 0x305 [default: the reset value]
        #[arg(value_parser = show::parse_value)]
        value: Option<u64>,
    },
    /// Print Rust declarations for typed access
    Rust {
        /// An SVD file, or an svdtools patch of one
        file: PathBuf,
        /// The peripherals to declare [default: all]
        peripherals: Vec<String>,
    },
}

type Failure = Box<dyn std::error::Error>;

pub fn run(command: Command) -> ExitCode {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match execute(&command, &mut out).and_then(|()| Ok(out.flush()?)) {
        // The reader has seen enough, as `head` does.
        Err(error) if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) => {}
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::FAILURE;
        }
        Ok(()) => {}
    }
    ExitCode::SUCCESS
}

fn execute(command: &Command, out: &mut impl Write) -> Result<(), Failure> {
    match command {
        Command::List { file } => {
            let device = open(file)?;
            list(&device, out)?;
            // The process is about to end, which frees it faster.
            std::mem::forget(device);
        }
        Command::Check { file } => check(&Device::open(file)?, file, out)?,
        Command::Show { file, path, value } => show::show(open(file)?.table().map(), path, *value, out)?,
        Command::Rust { file, peripherals } => {
            let peripherals = Vec::from_iter(peripherals.iter().map(String::as_str));
            out.write_all(open(file)?.rust(&peripherals)?.as_bytes())?;
        }
    }
    Ok(())
}

/// Imports a file, with a warning if a flaw left something out.
pub fn open(file: &Path) -> Result<Device, tintype_std::svd::Error> {
    let device = Device::open(file)?;
    if let Some(warning) = device.loss_warning() {
        eprintln!("warning: {warning}");
    }
    Ok(device)
}

fn list(device: &Device, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "path\taddress\tbits\tlsb\twidth\taccess\treset")?;
    device.try_for_each_register(|path, address, register| {
        let place = format!("\t{address:#010x}\t{}\t", register.bits);
        let (access, digits) = (register.behavior.access.name(), 2 * register.width.bytes());
        writeln!(out, "{path}{place}\t\t{access}\t0x{:0digits$x}", register.reset)?;
        register.fields.iter().try_for_each(|field| {
            let (lsb, width, access) = (field.lsb, field.width, field.behavior.access.name());
            let reset = register.reset >> lsb & field_mask(0, width.into());
            writeln!(out, "{path}.{}{place}{lsb}\t{width}\t{access}\t{reset:#x}", field.name)
        })
    })
}

fn check(device: &Device, file: &Path, out: &mut impl Write) -> io::Result<()> {
    let svd_file = device.files.last().map_or(file, PathBuf::as_path);
    for flaw in &device.flaws {
        match flaw.line {
            Some(line) => writeln!(out, "{}:{line}: {flaw}", svd_file.display())?,
            None => writeln!(out, "{}: {flaw}", file.display())?,
        }
    }
    let unmarked = device.unmarked_flags();
    for path in &unmarked {
        writeln!(
            out,
            "{}: {path}: described as write-1-to-clear, but not marked oneToClear",
            file.display()
        )?;
    }
    writeln!(out, "flaws: {}, unmarked flags: {}", device.flaws.len(), unmarked.len())
}
