//! Code addresses that C can call, made by libffi's closures.

use super::frame::as_bytes_mut;
use super::gate::Gate;
use super::interface::{Interface, Part};
use super::system::swap_errno;
use libffi::raw::{self, ffi_cif, ffi_closure};
use std::collections::VecDeque;
use std::ffi::c_void;
use std::io::Write;
use std::mem::ManuallyDrop;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

/// How many dropped thunks stay callable, so that C code which still has one gets a refusal.
const KEPT_AFTER_DROP: usize = 16_384;

/// Runs a callback, given the context of its [`Thunk`]. It is called while the thread has the runtime, and
/// must not unwind.
pub type Handler = unsafe fn(NonNull<()>, &mut Invocation<'_>);

/// One call of a thunk.
pub struct Invocation<'a> {
    pub interface: &'a Interface,
    parts: &'a [*const u8],
    /// Zeroed, and at most as long as the result's type, or a register if that is an integer.
    pub result: &'a mut [u8],
    /// Whether the runtime has come over from another thread.
    pub is_guest: bool,
}

impl<'a> Invocation<'a> {
    /// The arguments, if each is a scalar of at most one word.
    #[inline(always)]
    pub fn words(&self) -> Option<impl Iterator<Item = u64> + use<'a>> {
        // SAFETY: libffi points at a value of the part's size, and aligns it.
        let read = |(part, &source): (&Part, &*const u8)| unsafe {
            match part.size {
                8 => source.cast::<u64>().read_unaligned(),
                4 => source.cast::<u32>().read().into(),
                2 => source.cast::<u16>().read().into(),
                _ => source.read().into(),
            }
        };
        self.interface.takes_words.then(|| self.interface.parts.iter().zip(self.parts).map(read))
    }

    /// Copies the arguments into a zeroed frame.
    pub fn read_arguments(&self, frame: &mut [u64]) {
        for (part, &source) in self.interface.parts.iter().zip(self.parts) {
            let bytes = &mut as_bytes_mut(&mut frame[part.word..])[..part.size];
            // SAFETY: libffi points at a value of the part's size.
            unsafe { ptr::copy_nonoverlapping(source, bytes.as_mut_ptr(), bytes.len()) };
        }
    }
}

/// What a closure's user data points to.
struct Shared {
    closure: NonNull<ffi_closure>,
    interface: Arc<Interface>,
    gate: Arc<Gate>,
    handler: Handler,
    /// Null unless the thunk is connected. Only the thread that has the runtime touches it.
    context: AtomicPtr<()>,
    uses_errno: bool,
}

// SAFETY: the closure is written once, before its address is known, and freed by the last owner.
unsafe impl Send for Shared {}
// SAFETY: as above.
unsafe impl Sync for Shared {}

impl Drop for Shared {
    fn drop(&mut self) {
        // SAFETY: it came from `ffi_closure_alloc`.
        unsafe { raw::ffi_closure_free(self.closure.as_ptr().cast()) }
    }
}

/// A C function that enters a runtime through its gate.
pub struct Thunk {
    shared: Arc<Shared>,
    address: usize,
}

impl Thunk {
    /// Makes a thunk that is not yet connected; `None` if there is no executable memory for it.
    pub fn new(
        interface: Arc<Interface>,
        gate: Arc<Gate>,
        handler: Handler,
        uses_errno: bool,
    ) -> Option<Thunk> {
        let mut code = ptr::null_mut();
        // SAFETY: the closure and the code address belong together. The cif and the user data live as long
        // as the closure does.
        unsafe {
            let closure = NonNull::new(raw::ffi_closure_alloc(size_of::<ffi_closure>(), &mut code))?.cast();
            let (cif, context) = (interface.cif(), AtomicPtr::default());
            let shared = Arc::new(Shared { closure, interface, gate, handler, context, uses_errno });
            let data = Arc::as_ptr(&shared).cast_mut().cast();
            let status = raw::ffi_prep_closure_loc(closure.as_ptr(), cif, Some(arrive), data, code);
            (status == raw::ffi_status_FFI_OK).then(|| Thunk { shared, address: code.expose_provenance() })
        }
    }

    /// Starts sending calls to the handler.
    ///
    /// # Safety
    /// The handler is sound to call with `context` until the thunk is dropped, which only the thread that has
    /// the gate's runtime does.
    pub unsafe fn connect(&self, context: NonNull<()>) {
        self.shared.context.store(context.as_ptr(), Relaxed);
    }

    /// The address for C to call.
    pub fn address(&self) -> usize {
        self.address
    }
}

impl Drop for Thunk {
    fn drop(&mut self) {
        static DROPPED: Mutex<VecDeque<Arc<Shared>>> = Mutex::new(VecDeque::new());
        self.shared.context.store(ptr::null_mut(), Relaxed);
        let mut dropped = DROPPED.lock().unwrap_or_else(PoisonError::into_inner);
        if dropped.len() == KEPT_AFTER_DROP {
            dropped.pop_front();
        }
        dropped.push_back(self.shared.clone());
    }
}

/// Where every thunk leads. Being `extern "C"`, it would abort rather than unwind into its caller.
unsafe extern "C" fn arrive(
    _: *mut ffi_cif,
    result: *mut c_void,
    parts: *mut *mut c_void,
    data: *mut c_void,
) {
    // SAFETY: the user data is an `Arc<Shared>` that is alive. The clone outlasts whatever the callback drops.
    let shared = Arc::clone(&ManuallyDrop::new(unsafe { Arc::from_raw(data.cast_const().cast::<Shared>()) }));
    let interface = &*shared.interface;
    // SAFETY: libffi gives room for a result of the cif's type, and a pointer for each of its arguments.
    let (result, parts) = unsafe {
        let result =
            if interface.result_size == 0 { NonNull::dangling().as_ptr() } else { result.cast::<u8>() };
        match interface.result_size {
            8 => result.cast::<u64>().write_unaligned(0),
            size => result.write_bytes(0, size),
        }
        let parts = if interface.parts.is_empty() { NonNull::dangling().as_ptr() } else { parts };
        (
            std::slice::from_raw_parts_mut(result, interface.result_size),
            std::slice::from_raw_parts(parts.cast(), interface.parts.len()),
        )
    };
    if shared.uses_errno {
        swap_errno();
    }
    let outcome = shared.gate.enter().and_then(|visit| {
        let context = NonNull::new(shared.context.load(Relaxed)).ok_or("nothing kept it alive")?;
        // SAFETY: by `connect`'s contract, and this thread has the runtime until `visit` is dropped.
        unsafe {
            (shared.handler)(
                context,
                &mut Invocation { interface, parts, result, is_guest: visit.is_guest() },
            )
        };
        Ok(())
    });
    if let Err(reason) = outcome {
        // There is no runtime to raise an exception in, and nothing more to do if this fails too.
        let _ = writeln!(std::io::stderr(), "tintype: a callback returned zero without running: {reason}");
    }
    if shared.uses_errno {
        swap_errno();
    }
}
