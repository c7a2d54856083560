//! One-line helpers for a build script.
//!
//! ```no_run
//! // In build.rs. The firmware then has `static CHIP: Map = tintype_core::include_map!();`
//! tintype_std::svd::build::map("STM32F405.svd");
//! ```
//!
//! Each takes an SVD file or a patch, has Cargo run the script again when a file that it read changes, and
//! warns if a flaw left something out. On an error it prints one message and ends the script with status 1.

use std::path::{Path, PathBuf};
use std::{env, fs, process};

use super::{Device, Error};

/// Encodes the chip's map, without descriptions, for `tintype_core::include_map!` to put in flash.
pub fn map(file: impl AsRef<Path>) {
    generate(file.as_ref(), "chip.map", |device| Ok(device.compact_table().map().as_bytes().into()));
}

/// Declares these peripherals, or all if none is named, as [`Device::rust`] does. The crate includes them
/// with `include!(concat!(env!("OUT_DIR"), "/chip.rs"));`.
pub fn rust(file: impl AsRef<Path>, peripherals: &[&str]) {
    generate(file.as_ref(), "chip.rs", |device| Ok(device.rust(peripherals)?.into()));
}

fn generate(file: &Path, output: &str, make: impl FnOnce(&Device) -> Result<Vec<u8>, Error>) {
    let result = Device::open(file).and_then(|device| {
        for file in &device.files {
            println!("cargo::rerun-if-changed={}", file.display());
        }
        if let Some(warning) = device.loss_warning() {
            println!("cargo::warning={warning}");
        }
        let directory = env::var_os("OUT_DIR").ok_or_else(|| Error::new(None, "OUT_DIR is not set"))?;
        let output = PathBuf::from(directory).join(output);
        fs::write(&output, make(&device)?).map_err(|error| Error::new(None, error).in_file(&output))
    });
    if let Err(error) = result {
        eprintln!("error: {}", error.in_file(file));
        process::exit(1);
    }
}
