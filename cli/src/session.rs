//! Sets up the runtime in which a script or the console runs: its heap, its ABI, its chip and its modules.

use std::alloc::GlobalAlloc;
use std::error::Error;
use std::fs::File;
use std::io::{self, Read};
use std::mem::MaybeUninit;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use tintype_core::ctypes::{self, Abi};
use tintype_core::{Exc, Exception, Result, Rt, Runtime, Value};
use tintype_embedded::Heap;
use tintype_script::Interpreter;

use crate::output::Output;

/// Half of what Linux and macOS give the main thread.
const STACK: usize = 4 << 20;
/// The size of the largest script that is read.
const SCRIPT_BYTES: u64 = 64 << 20;

#[derive(Args, Default)]
pub struct Options {
    /// Simulate this chip instead of the small built-in one
    #[arg(long, value_name = "FILE")]
    pub svd: Option<PathBuf>,
    /// Lay types out for this target: sizes, alignment, pointer width and byte order
    #[arg(long, value_name = "TRIPLE")]
    pub abi: Option<String>,
    /// Run in a fixed heap of this size
    #[arg(long, value_name = "BYTES")]
    pub heap: Option<usize>,
    /// Print each bus access
    #[arg(long)]
    pub trace: bool,
}

impl Options {
    /// Runs the script at `path`, and then `after` in its interpreter.
    pub fn run_script(
        &self,
        path: &Path,
        after: impl for<'r> FnOnce(Rt<'r>, &Interpreter<'r>) -> Result<()>,
    ) -> ExitCode {
        match read_script(path) {
            Ok(source) => self.run(|rt, interpreter, _| {
                interpreter.run(&source, &path.to_string_lossy())?;
                after(rt, interpreter)
            }),
            Err(error) => fail(&format!("{}: {error}", path.display())),
        }
    }

    /// Runs `body` in a new interpreter. An exception that it lets out is reported, and makes the status 1.
    pub fn run(
        &self,
        body: impl for<'r> FnOnce(Rt<'r>, &Interpreter<'r>, &Output) -> Result<()>,
    ) -> ExitCode {
        self.try_run(body).unwrap_or_else(|error| fail(&error.to_string()))
    }

    fn try_run(
        &self,
        body: impl for<'r> FnOnce(Rt<'r>, &Interpreter<'r>, &Output) -> Result<()>,
    ) -> Result<ExitCode, Box<dyn Error>> {
        let abi = self.abi.as_deref().map(find_abi).transpose()?;
        let map = self.svd.as_deref().map(crate::svd::open).transpose()?.map(|device| device.table().leak());
        let mut memory = Vec::<u8>::new();
        let fixed = self.heap.map(|size| reserve(&mut memory, size).map(Heap::new)).transpose()?;
        let allocator: &(dyn GlobalAlloc + Sync) = match &fixed {
            Some(heap) => heap,
            None => &tintype_std::HostAllocator,
        };
        let mut runtime =
            Runtime::new(allocator, tintype_core::Options { stack: STACK, ..Default::default() })?;
        let output = Output::new();
        let status = runtime.enter(|rt| {
            rt.with_host(&output, || {
                let interpreter = match start(rt, abi, map, self.trace) {
                    Ok(interpreter) => interpreter,
                    Err(_) => return conclude(rt, &output),
                };
                let status = body(rt, &interpreter, &output)
                    .map_or_else(|_| conclude(rt, &output), |()| ExitCode::SUCCESS);
                interpreter.finish();
                status
            })
        });
        runtime.close(&output);
        output.finish().map_err(|error| format!("cannot write to stdout: {error}"))?;
        Ok(status)
    }
}

/// The bytes of a script, unless there are too many. A pipe has no size to ask for.
pub fn read_script(path: &Path) -> io::Result<Vec<u8>> {
    let mut source = Vec::new();
    File::open(path)?.take(SCRIPT_BYTES + 1).read_to_end(&mut source)?;
    if source.len() as u64 > SCRIPT_BYTES {
        return Err(io::Error::other(format!("larger than the limit of {} MiB", SCRIPT_BYTES >> 20)));
    }
    Ok(source)
}

/// Reports an error that is not the script's, and gives the exit status.
pub fn fail(message: &str) -> ExitCode {
    eprintln!("error: {message}");
    ExitCode::FAILURE
}

fn find_abi(triple: &str) -> Result<&'static Abi, String> {
    Abi::from_triple(triple)
        .ok_or_else(|| format!("unknown target '{triple}'; the known ones are {}", Abi::TRIPLES.join(", ")))
}

fn reserve(memory: &mut Vec<u8>, size: usize) -> Result<&mut [MaybeUninit<u8>], String> {
    memory.try_reserve_exact(size).map_err(|_| format!("no room for a heap of {size} bytes"))?;
    Ok(&mut memory.spare_capacity_mut()[..size])
}

fn start<'r>(
    rt: Rt<'r>,
    abi: Option<&'static Abi>,
    map: Option<tintype_core::registers::map::Map<'static>>,
    trace: bool,
) -> Result<Interpreter<'r>> {
    if let Some(abi) = abi {
        ctypes::select_abi(rt, abi)?;
    }
    // SAFETY: the user's script is trusted with raw addresses, as it is in CPython.
    unsafe { ctypes::allow_raw_addresses(rt)? };
    let interpreter = Interpreter::new(rt)?;
    interpreter.add_module("ctypes", tintype_std::ffi::ctypes_module(rt)?)?;
    crate::chip::offer(rt, &interpreter, map, trace)?;
    Ok(interpreter)
}

/// Reports the pending exception, and gives the exit status that it means.
fn conclude(rt: Rt<'_>, output: &Output) -> ExitCode {
    let exception = rt.take_exception();
    if exception.class().is_subclass(Exc::SystemExit.class().get()) {
        let arguments =
            exception.downcast::<Exception>().map(|exit| exit.args.get_or_none()).unwrap_or_default();
        let code = arguments.as_tuple().and_then(<[_]>::first).unwrap_or(Value::none());
        if let Some(code) = if code.is_none() { Some(0) } else { code.as_isize() } {
            return ExitCode::from(code as u8);
        }
    }
    output.report(rt, "", &exception);
    ExitCode::FAILURE
}
