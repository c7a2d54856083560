//! Hands the linker the board's memory layout, and puts the chip's map in flash.

use std::path::PathBuf;
use std::{env, fs};

fn main() -> std::io::Result<()> {
    let chosen = |board: &&str| env::var_os(format!("CARGO_FEATURE_{}", board.to_uppercase())).is_some();
    let board = ["microbit", "stm32f405", "hifive1"].into_iter().find(chosen);
    let board = board.expect("pick a board with --features, or build with ./run");

    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    fs::copy(format!("boards/{board}.x"), out.join("memory.x"))?;
    // cortex-m-rt includes this file, but the boards' vector tables need no symbols from it.
    fs::write(out.join("device.x"), "")?;
    println!("cargo::rerun-if-changed=boards/{board}.x");
    println!("cargo::rustc-link-search={}", out.display());
    println!("cargo::rustc-link-arg=-Tlink.x");
    // Merge identical functions, and strings that end alike.
    println!("cargo::rustc-link-arg=--icf=all");
    println!("cargo::rustc-link-arg=-O2");

    println!("cargo::rerun-if-env-changed=TINTYPE_SVD");
    tintype_std::svd::build::map(env::var_os("TINTYPE_SVD").unwrap_or(format!("boards/{board}.svd").into()));
    Ok(())
}
