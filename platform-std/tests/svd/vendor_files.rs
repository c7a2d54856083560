//! Real files, from the folder that `TINTYPE_SVD_DIR` names.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use crate::*;

fn folder() -> PathBuf {
    std::env::var_os("TINTYPE_SVD_DIR").expect("TINTYPE_SVD_DIR names a folder of SVD files").into()
}

fn files() -> Vec<PathBuf> {
    let files = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
    let files =
        Vec::from_iter(files.filter(|file| file.extension().is_some_and(|extension| extension == "svd")));
    assert!(!files.is_empty());
    files
}

#[test]
#[ignore = "needs vendor files in TINTYPE_SVD_DIR"]
fn every_file_opens_and_encodes() {
    for file in files() {
        let device = Device::open(&file).unwrap();
        crate::map::assert_map_matches(&device);
        println!("{}: {} bytes", file.display(), device.compact_table().map().as_bytes().len());
    }
}

#[test]
#[ignore = "needs vendor files in TINTYPE_SVD_DIR"]
fn maps_fit_their_boards() {
    for (file, budget) in [("STM32F405.svd", 60_000), ("nrf51.svd", 20_000)] {
        let bytes = Device::open(folder().join(file)).unwrap().compact_table().map().as_bytes().len();
        assert!(bytes <= budget, "{file}: {bytes} bytes");
    }
}

#[cfg(feature = "patch")]
#[test]
#[ignore = "needs vendor files in TINTYPE_SVD_DIR"]
fn an_empty_patch_changes_nothing() {
    for file in files() {
        let patch = format!("_svd: {:?}", file.canonicalize().unwrap());
        let (plain, patched) =
            (Device::open(&file).unwrap(), open(&[("empty.yaml", patch.as_bytes())]).unwrap());
        assert!(plain.peripherals == patched.peripherals && plain.windows == patched.windows, "{file:?}");
    }
}

#[test]
#[ignore = "needs vendor files in TINTYPE_SVD_DIR"]
fn generated_rust_compiles_without_warnings() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).join("vendor-rust");
    fs::create_dir_all(&package).unwrap();
    let manifest = format!(
        "package = {{ name = 'chip', edition = '2024' }}\nlib.path = 'lib.rs'\nworkspace = {{}}\n\
         dependencies.tintype-core = {{ path = {:?}, default-features = false }}",
        workspace.join("core")
    );
    fs::write(package.join("Cargo.toml"), manifest).unwrap();
    fs::copy(workspace.join("Cargo.lock"), package.join("Cargo.lock")).unwrap();
    for file in files() {
        let declarations = Device::open(&file).unwrap().rust(&[]).unwrap();
        let head = "//! A chip.\n#![no_std]\n#![deny(warnings, missing_docs)]\n";
        fs::write(package.join("lib.rs"), head.to_owned() + &declarations).unwrap();
        let start = Instant::now();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["check", "--quiet", "--offline", "--target-dir", "target"]).env("CARGO_INCREMENTAL", "0");
        assert!(cargo.current_dir(&package).status().unwrap().success(), "{file:?}");
        println!("{}: {:.1?}", file.display(), start.elapsed());
    }
}
