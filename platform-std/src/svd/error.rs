//! Why a file could not be imported at all.

use std::fmt;
use std::path::{Path, PathBuf};

/// A missing, malformed or oversized file. It prints as `file:line: cause`.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The file, unless the text came from memory.
    pub file: Option<PathBuf>,
    /// The line, from 1, if the cause has one.
    pub line: Option<u32>,
    /// What is wrong.
    pub cause: String,
}

impl Error {
    pub(super) fn new(line: Option<u32>, cause: impl fmt::Display) -> Self {
        Self { file: None, line, cause: cause.to_string() }
    }

    /// Names the file, unless an inner step has named another.
    pub(super) fn in_file(mut self, file: &Path) -> Self {
        self.file.get_or_insert_with(|| file.into());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{}:{line}: ", file.display())?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.cause)
    }
}

/// The same as `Display`, since this is what `unwrap` and `?` in `main` show.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
