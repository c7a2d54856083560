//! The operators and methods of the built-in values.
