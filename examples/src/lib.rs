//! Runs the Rust examples in the README and the manual as doctests.

#[cfg(doctest)]
#[doc = include_str!("../../docs/svd.md")]
struct SvdPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/ffi.md")]
struct FfiPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/ctypes.md")]
struct CtypesPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/embedding.md")]
struct EmbeddingPage;

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/firmware.md")]
struct FirmwarePage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/registers.md")]
struct RegistersPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/host-tests.md")]
struct HostTestsPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/language.md")]
struct LanguagePage;
