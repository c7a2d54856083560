//! What the operating system provides: shared libraries, `errno`, and the bounds of a thread's stack.

use std::cell::Cell;
use std::error::Error;
use std::ffi::{OsStr, c_int, c_void};
use std::mem::ManuallyDrop;
use std::ops::Range;

#[cfg(unix)]
use libloading::os::unix::Library as Loaded;
#[cfg(windows)]
use libloading::os::windows::Library as Loaded;

/// A shared library. It is never unloaded, since addresses inside it may be anywhere.
pub struct Library {
    loaded: ManuallyDrop<Loaded>,
    handle: usize,
}

impl Library {
    /// `RTLD_LOCAL` and `RTLD_GLOBAL`.
    pub const MODES: [c_int; 2] = std::cfg_select! {
        unix => [libc::RTLD_LOCAL, libc::RTLD_GLOBAL],
        _ => [0, 0],
    };

    /// Loads a library and resolves all that it needs; `None` is the program itself.
    ///
    /// # Safety
    /// The library's initialisers are sound to run.
    pub unsafe fn open(name: Option<&OsStr>, mode: c_int) -> Result<Library, String> {
        // SAFETY: by the contract, and the handle is that of a loaded library.
        unsafe {
            let loaded = std::cfg_select! {
                unix => Loaded::open(name, mode | libc::RTLD_NOW),
                _ => name.map_or_else(Loaded::this, |name| Loaded::new(name)),
            };
            Ok(Library::from_handle(loaded.map_err(explain)?.into_raw() as usize))
        }
    }

    /// # Safety
    /// `handle` is the system's handle of a library that stays loaded.
    pub unsafe fn from_handle(handle: usize) -> Library {
        // SAFETY: by the contract.
        Library { loaded: ManuallyDrop::new(unsafe { Loaded::from_raw(handle as _) }), handle }
    }

    pub fn handle(&self) -> usize {
        self.handle
    }

    /// The address of a function or a variable.
    pub fn symbol(&self, name: &[u8]) -> Result<usize, String> {
        // SAFETY: any symbol's address can be read as a pointer, and this one is not followed.
        let symbol = unsafe { self.loaded.get::<*mut c_void>(name) }.map_err(explain)?;
        Ok(symbol.expose_provenance())
    }
}

/// The loader's own words, which name the file and the cause.
fn explain(error: libloading::Error) -> String {
    error.source().map_or_else(|| error.to_string(), ToString::to_string)
}

thread_local! {
    /// The copy of `errno` that `get_errno` and `set_errno` work on.
    pub static SAVED_ERRNO: Cell<c_int> = const { Cell::new(0) };
}

/// Exchanges `errno` with its saved copy.
pub fn swap_errno() {
    errno::set_errno(errno::Errno(SAVED_ERRNO.replace(errno::errno().0)));
}

/// How many bytes of this thread's stack are free, or else a size that threads have at the least.
pub fn stack_left() -> usize {
    thread_local!(static STACK: Range<usize> = stack_bounds());
    let here = 0u8;
    let here = std::hint::black_box(&raw const here).addr();
    STACK.with(|stack| if stack.contains(&here) { here - stack.start } else { 128 * 1024 })
}

/// The addresses of this thread's stack; none if the system does not tell.
fn stack_bounds() -> Range<usize> {
    #[cfg(target_os = "linux")]
    {
        let mut attributes = std::mem::MaybeUninit::uninit();
        let (mut lowest, mut size) = (std::ptr::null_mut(), 0);
        // SAFETY: the attributes are read and destroyed only if they have been initialised.
        unsafe {
            if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0 {
                libc::pthread_attr_getstack(attributes.as_ptr(), &mut lowest, &mut size);
                libc::pthread_attr_destroy(attributes.as_mut_ptr());
                return lowest.addr()..lowest.addr() + size;
            }
        }
    }
    0..0
}
