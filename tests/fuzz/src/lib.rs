//! What the targets share: a runtime that hostile scripts cannot keep busy, and a mutator for text.

mod mutate;

use std::sync::LazyLock;

use tintype_core::registers::{self, map::Map};
use tintype_core::{Exc, Options, Result, Rt, Str, Value, ctypes};
use tintype_script::Interpreter;
use tintype_std::sim::{SIM, Simulator};
use tintype_std::svd::Device;

pub use mutate::mutate;

/// The bytes that a runtime may hold.
pub const HEAP: usize = 256 << 10;
/// The steps that one statement may take.
pub const STEPS: u32 = 2000;
/// Without pages, the sanitizer sees each object.
pub const OPTIONS: Options = Options { stack: 256 << 10, pages: false };

/// Offers every module but the foreign calls. Raw addresses are not granted.
pub fn find_module<'r>(rt: Rt<'r>, name: &Str<'r>) -> Result<Option<Value<'r>>> {
    static MAP: LazyLock<Map<'static>> = LazyLock::new(|| {
        Device::parse(include_str!("../../cases/mmio/effects.svd")).expect("a good file").table().leak()
    });
    let module = match name.as_bytes() {
        b"ctypes" => return ctypes::CTYPES.instantiate(rt).map(Some),
        b"chip" => registers::chip(),
        b"mmio" => registers::MMIO.instantiate(rt)?,
        b"sim" => SIM.instantiate(rt)?,
        _ => return Ok(None),
    };
    match Simulator::new(*MAP).attach(rt) {
        // The first of the three modules has attached it.
        Err(raised) if !rt.catch(Exc::RuntimeError) => Err(raised),
        _ => Ok(Some(module)),
    }
}

/// An interpreter with the modules of [`find_module`].
pub fn interpreter(rt: Rt<'_>) -> Result<Interpreter<'_>> {
    let interpreter = Interpreter::new(rt)?;
    interpreter.set_finder(find_module)?;
    Ok(interpreter)
}
