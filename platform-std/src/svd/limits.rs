//! The limits of the importer. A file past one of them is refused before it costs time or memory.

/// The bytes in an SVD file or a patch.
pub const FILE_BYTES: u64 = 128 << 20;

/// The levels of XML elements inside each other.
pub const XML_DEPTH: usize = 64;

/// The levels of clusters inside each other, with `derivedFrom` followed.
pub const CLUSTER_DEPTH: usize = 16;

/// The elements of one array.
pub const ARRAY_ELEMENTS: u64 = 1 << 20;

/// The steps in a chain of `derivedFrom` attributes, or of patches that include each other.
pub const CHAIN_STEPS: usize = 64;

/// The peripherals, clusters, registers, fields and enumerated values, with `derivedFrom` followed and
/// each `%s` name expanded. Every 128 bytes of names and descriptions count as one more.
pub const DEFINITIONS: u64 = 2_000_000;

/// The registers and fields, with every array expanded.
pub const EXPANDED: u64 = 8_000_000;
