//! Why a file could not be imported at all, or lacks what was asked of it.

use std::fmt;
use std::path::{Path, PathBuf};

/// A missing, malformed or oversized file, or an unknown name. It prints as `file:line: cause`.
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

    /// Says "`context` `name`", and suggests the nearest of the `known` names if one is near.
    pub fn unknown_name<'a>(context: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let distance = |known: &str| strsim::osa_distance(&name.to_lowercase(), &known.to_lowercase());
        let nearest = known.into_iter().min_by_key(|known| distance(known));
        let suggestion = nearest.filter(|known| distance(known) <= name.len().div_ceil(3));
        let hint = suggestion.map_or(String::new(), |known| format!("; did you mean `{known}`?"));
        Self::new(None, format!("{context} `{name}`{hint}"))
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
