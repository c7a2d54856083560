//! The passes from a file to a [`Device`], in the order that they run:
//!
//! 1. `text` decodes the bytes, and `xml` parses them.
//! 2. `repair` rewrites what `svd-parser` would refuse, with `spelling` for vendors' words and numbers.
//! 3. `patch`, if the file is one, has `svdtools` change the repaired text.
//! 4. `svd-parser` reads it, and `tree` flattens the result into one kind of element.
//! 5. `derive` follows `derivedFrom`, and `measure` refuses what would expand too far.
//! 6. `lower` fills in inherited properties, expands arrays and drops what does not fit, with `names`.
//! 7. `windows` collects the addresses.

mod derive;
mod lower;
#[cfg(feature = "patch")]
mod marks;
mod measure;
mod names;
#[cfg(feature = "patch")]
mod patch;
mod repair;
mod spelling;
mod text;
mod tree;
mod windows;
mod xml;

use std::borrow::Cow;
use std::path::Path;

use roxmltree::Document;
use svd_parser::{Config, Parse, ValidateLevel, svd};

use super::{Device, Error, Flaw};
pub(super) use names::Namer;
use tree::Tree;

impl Device {
    /// Imports an SVD file or, if the name ends in `.yaml` or `.yml`, an `svdtools` patch of one.
    pub fn open(file: impl AsRef<Path>) -> Result<Self, Error> {
        let file = file.as_ref();
        let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
        let result =
            if extension == "yaml" || extension == "yml" { open_patch(file) } else { open_svd(file) };
        result.map_err(|error| error.in_file(file))
    }

    /// Imports the text of an SVD file.
    pub fn parse(xml: &str) -> Result<Self, Error> {
        import(xml.into(), Vec::new(), true)
    }

    /// A small made-up chip with two UARTs, pins and a timer.
    pub fn builtin() -> Self {
        Self::parse(include_str!("../demo.svd")).expect("the built-in chip is well formed")
    }

    /// One line for a user who has not asked for the flaws, if any of them left something out.
    pub fn loss_warning(&self) -> Option<String> {
        let mut losses = self.flaws.iter().filter(|flaw| flaw.is_loss);
        let first = losses.next()?;
        let place = Error { file: self.files.last().cloned(), line: first.line, cause: first.to_string() };
        Some(match losses.count() {
            0 => place.to_string(),
            others => format!("{place} (and {others} more: see `tintype svd check`)"),
        })
    }
}

fn open_svd(file: &Path) -> Result<Device, Error> {
    let (xml, flaw) = text::read(file)?;
    Ok(Device { files: vec![file.into()], ..import(xml.into(), Vec::from_iter(flaw), true)? })
}

#[cfg(feature = "patch")]
use patch::open as open_patch;

#[cfg(not(feature = "patch"))]
fn open_patch(_: &Path) -> Result<Device, Error> {
    Err(Error::new(None, "patches need the `patch` feature of tintype-std"))
}

fn config() -> Config {
    let mut config = Config::default().validate_level(ValidateLevel::Disabled);
    config.target = svd_parser::Target::None;
    config
}

/// `has_lines` says whether the lines of `source` are those of a file that the user has.
fn import(source: Cow<str>, mut flaws: Vec<Flaw>, has_lines: bool) -> Result<Device, Error> {
    let compact = xml::compact(&source)?;
    drop(source);
    let document = xml::parse(&compact)?;
    let repairs = repair::plan(&document)?;
    let parsed = match repairs.apply(&compact) {
        None => parse(document)?,
        Some(repaired) => {
            drop(document);
            parse(xml::parse(&repaired)?)?
        }
    };
    flaws
        .extend(repairs.flaws.into_iter().map(|flaw| Flaw { line: flaw.line.filter(|_| has_lines), ..flaw }));

    let mut tree = Tree::new(&parsed, if has_lines { &repairs.lines } else { &[] });
    derive::resolve(&mut tree, &mut flaws)?;
    measure::check(&tree)?;
    let (peripherals, address_blocks) = lower::peripherals(&tree, &mut flaws);
    flaws.sort();
    flaws.dedup();
    Ok(Device {
        name: names::one_line(&parsed.name),
        description: names::one_line(&parsed.description),
        windows: windows::collect(&peripherals, address_blocks),
        peripherals,
        flaws,
        files: Vec::new(),
    })
}

fn parse(document: Document) -> Result<svd::Device, Error> {
    svd::Device::parse(&document.root_element(), &config()).map_err(|error| Error::new(None, error))
}
