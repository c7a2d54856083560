//! The operators and methods of the built-in values.

mod container_classes;
mod number_classes;
