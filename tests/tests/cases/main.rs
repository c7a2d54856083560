//! Runs each script in `tests/cases` as `tintype run` would, and compares what it prints with the file beside it.
//! Each runs in a runtime of its own, whose allocator must end with nothing outstanding.

mod faults;
mod hostile;

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};

use tintype_core::ctypes::{self, Abi};
use tintype_core::registers::map::Map;
use tintype_core::{Exc, Host, Options, Result, Rt, Runtime, registers};
use tintype_script::{Interpreter, write_traceback};
use tintype_std::ffi;
use tintype_std::sim::{SIM, Simulator};
use tintype_test_support::Ledger;

/// The stack that scripts may use. Their thread has twice as much.
const STACK: usize = 16 << 20;

#[derive(Default)]
struct Capture(RefCell<Vec<u8>>);

impl Host for Capture {
    fn write(&self, text: &[u8]) {
        self.0.borrow_mut().extend_from_slice(text);
    }

    fn poll<'r>(&self, rt: Rt<'r>) -> Result<()> {
        ffi::run_waiting_callbacks(rt);
        Ok(())
    }
}

/// A script, whose first line may be `# args: ...`.
struct Case {
    path: PathBuf,
    source: String,
    /// The chip that `--svd` names.
    map: Option<Map<'static>>,
}

impl Case {
    /// The scripts in a folder of this package.
    fn all(folder: &str) -> Vec<Case> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
        let mut scripts: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        scripts.retain(|path| path.extension().is_some_and(|extension| extension == "py"));
        scripts.sort();
        assert!(!scripts.is_empty(), "no scripts in {}", folder.display());
        let open = |path: PathBuf| {
            let case = Case { source: fs::read_to_string(&path).unwrap(), path, map: None };
            let map = case.argument("--svd").map(|file| Simulator::open(folder.join(file)).unwrap().map());
            Case { map, ..case }
        };
        scripts.into_iter().map(open).collect()
    }

    /// The words from `flag` on, if the script asks for it.
    fn argument(&self, flag: &str) -> Option<&str> {
        let mut words = self.source.lines().next()?.strip_prefix("# args:")?.split_whitespace();
        words.find(|word| *word == flag).map(|_| words.next().unwrap_or_default())
    }

    fn execute(&self, rt: Rt<'_>) -> Result<()> {
        if let Some(triple) = self.argument("--abi") {
            ctypes::select_abi(rt, Abi::from_triple(triple).expect("a known target"))?;
        }
        // SAFETY: the cases are the project's own, and use only addresses that are valid.
        unsafe { ctypes::allow_raw_addresses(rt)? };
        let interpreter = Interpreter::new(rt)?;
        interpreter.add_module("ctypes", ffi::ctypes_module(rt)?)?;
        if let Some(sim) = self.map.map(Simulator::new) {
            let attached =
                if self.argument("--trace").is_some() { sim.attach_tracing(rt) } else { sim.attach(rt) };
            // A second run in one runtime finds the first one's chip.
            if attached.is_err() && !rt.catch(Exc::RuntimeError) {
                return attached;
            }
            interpreter.add_module("chip", registers::chip())?;
            interpreter.add_module("mmio", registers::MMIO.instantiate(rt)?)?;
            interpreter.add_module("sim", SIM.instantiate(rt)?)?;
        }
        interpreter.run(&self.source, &self.path.to_string_lossy())?;
        interpreter.finish();
        Ok(())
    }

    /// What the script prints, followed by its traceback if it raises.
    fn output(&self, pages: bool) -> String {
        let (ledger, capture) = (Ledger::default(), Capture::default());
        let mut runtime = Runtime::new(&ledger, Options { stack: STACK, pages }).unwrap();
        runtime.enter(|rt| {
            if rt.with_host(&capture, || self.execute(rt)).is_err() {
                write_traceback(rt, &rt.take_exception(), &mut |text| capture.write(text));
            }
        });
        runtime.close(&capture);
        assert_eq!(ledger.balance(), 0, "{} leaks", self.path.display());
        String::from_utf8(capture.0.take()).unwrap()
    }

    /// How the output differs from the expected one, with or without the allocator's pages.
    fn difference(&self) -> Option<String> {
        let expected = fs::read_to_string(self.path.with_extension("out")).unwrap();
        [true, false].into_iter().find_map(|pages| {
            let output = self.output(pages);
            let actual: Vec<_> = output.lines().map(without_register_name).collect();
            let same =
                expected.lines().zip(&actual).take_while(|(expected, actual)| expected == *actual).count();
            let (wanted, got) = (expected.lines().nth(same), actual.get(same..).unwrap_or_default());
            (wanted.is_some() || !got.is_empty()).then(|| {
                format!(
                    "{}, line {}: expected {wanted:?}, got {:#?}",
                    self.path.display(),
                    same + 1,
                    &got[..got.len().min(6)]
                )
            })
        })
    }
}

/// The expected files leave out the name that ends a line of a bus trace.
fn without_register_name(line: &str) -> &str {
    let is_trace = line.starts_with(['R', 'W'])
        && line.split(' ').skip(1).take(2).filter(|word| word.starts_with("0x")).count() == 2;
    line.match_indices(' ').nth(2).filter(|_| is_trace).map_or(line, |(end, _)| &line[..end])
}

/// Fails the test if `fault` finds one in any script of the folder.
fn check_each(folder: &str, fault: impl FnMut(&Case) -> Option<String> + Send) {
    let run = || Vec::from_iter(Case::all(folder).iter().filter_map(fault));
    let thread = std::thread::Builder::new().stack_size(2 * STACK);
    let failures = std::thread::scope(|scope| thread.spawn_scoped(scope, run).unwrap().join().unwrap());
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn check(folder: &str) {
    check_each(&format!("cases/{folder}"), Case::difference);
}

#[test]
fn objects() {
    check("objects");
}

#[test]
fn language() {
    check("language");
}

#[test]
fn ctypes() {
    check("ctypes");
}

#[test]
fn layout() {
    check("layout");
}

#[test]
fn mmio() {
    check("mmio");
}

/// These call the GNU C library, and their output was recorded on x86-64.
#[test]
#[cfg_attr(not(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu")), ignore = "needs glibc")]
fn foreign_calls() {
    check("ffi");
}
