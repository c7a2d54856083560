//! The macros of `tintype-core`, which re-exports and documents them.
