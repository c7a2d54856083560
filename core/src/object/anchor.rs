//! Where a runtime's state lives, and what a context needs to find it.
//!
//! Normally the state is on the heap and a context is its address. With the `single-runtime` feature, on bare
//! metal, the state is a static and a context is nothing, which spares nearly every call an argument.

use super::runtime::State;
use core::alloc::GlobalAlloc;
use core::ptr::NonNull;

core::cfg_select! {
    all(feature = "single-runtime", target_os = "none") => {
        use core::cell::{Cell, UnsafeCell};
        use core::mem::MaybeUninit;

        struct Place(UnsafeCell<MaybeUninit<State<'static>>>);
        // SAFETY: only the one runtime that has set `TAKEN` touches it.
        unsafe impl Sync for Place {}

        static PLACE: Place = Place(UnsafeCell::new(MaybeUninit::uninit()));
        static TAKEN: critical_section::Mutex<Cell<bool>> = critical_section::Mutex::new(Cell::new(false));

        #[derive(Clone, Copy)]
        pub(super) struct Anchor(());

        impl Anchor {
            pub fn claim(_: &dyn GlobalAlloc) -> Option<Self> {
                critical_section::with(|section| (!TAKEN.borrow(section).replace(true)).then_some(Anchor(())))
            }

            pub unsafe fn give_back(self, _: &dyn GlobalAlloc) {
                critical_section::with(|section| TAKEN.borrow(section).set(false));
            }

            #[inline(always)]
            pub unsafe fn at(_: usize) -> Self {
                Anchor(())
            }

            #[inline(always)]
            pub fn address(self) -> usize {
                0
            }

            #[inline(always)]
            pub fn state<'r>(self) -> NonNull<State<'r>> {
                NonNull::from_ref(&PLACE.0).cast()
            }
        }
    }
    _ => {
        use core::alloc::Layout;

        #[derive(Clone, Copy)]
        pub(super) struct Anchor(NonNull<u8>);

        impl Anchor {
            /// Finds room for a state, which the caller then writes.
            pub fn claim(allocator: &dyn GlobalAlloc) -> Option<Self> {
                // SAFETY: the layout is not empty.
                NonNull::new(unsafe { allocator.alloc(Layout::new::<State>()) }).map(Anchor)
            }

            /// # Safety
            /// It was claimed from this allocator, and is not used again.
            pub unsafe fn give_back(self, allocator: &dyn GlobalAlloc) {
                // SAFETY: by the contract.
                unsafe { allocator.dealloc(self.0.as_ptr(), Layout::new::<State>()) }
            }

            /// # Safety
            /// `address` is what [`Anchor::address`] gave for a live runtime.
            #[inline(always)]
            pub unsafe fn at(address: usize) -> Self {
                // SAFETY: by the contract.
                Anchor(unsafe { NonNull::new_unchecked(core::ptr::with_exposed_provenance_mut(address)) })
            }

            /// A number whose two low bits are clear.
            #[inline(always)]
            pub fn address(self) -> usize {
                self.0.as_ptr().expose_provenance()
            }

            #[inline(always)]
            pub fn state<'r>(self) -> NonNull<State<'r>> {
                self.0.cast()
            }
        }
    }
}
