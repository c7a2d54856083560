//! `svdtools` patches. The files are loaded here, so that they are decoded and bounded as SVD files are and
//! an error names its file and line; `svdtools` then applies the merged patch to the repaired SVD text.

use std::io::read_to_string;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use svdtools::patch::{Config, EncoderConfig, process_reader};
use yaml_rust2::yaml::Hash;
use yaml_rust2::{Yaml, YamlLoader};

use super::marks::{
    check_patterns, names_in, protect_marks, refuse_marks_on_derived, refuse_marks_on_nothing,
};
use super::{import, repair, text, xml};
use crate::svd::{Device, Error, limits};

pub(super) fn open(file: &Path) -> Result<Device, Error> {
    let mut loader = Loader::default();
    let mut patch = loader.load(file)?;
    let Some(svd_file) = patch.get(&key("_svd")).and_then(Yaml::as_str).map(|name| beside(file, name)) else {
        return Err(Error::new(None, "a patch needs an `_svd:` line that names its SVD file"));
    };
    protect_marks(&mut patch)?;
    check_patterns(&patch)?;
    // `_copy` finds other SVD files from here.
    let own_path = std::path::absolute(file).map_err(|error| Error::new(None, error))?;
    patch.insert(key("_path"), key(&own_path.to_string_lossy()));

    let repaired = text::read(&svd_file).and_then(|(xml, flaw)| {
        let xml = xml::compact(&xml)?;
        let document = xml::parse(&xml)?;
        refuse_marks_on_derived(&patch, &document).map_err(|error| error.in_file(file))?;
        let mut repairs = repair::plan(&document)?;
        repairs.flaws.extend(flaw);
        Ok((repairs.apply(&xml).unwrap_or(xml), repairs.flaws))
    });
    let (xml, flaws) = repaired.map_err(|error| error.in_file(&svd_file))?;
    let patch = Yaml::Hash(patch);
    let patched = apply(&xml, &patch).map_err(|cause| Error::new(None, cause))?;
    refuse_marks_on_nothing(&patch, &names_in(&[xml::parse(&xml)?, xml::parse(&patched)?]))?;
    let device = import(patched.into(), flaws, false).map_err(|error| Error::new(None, error.cause))?;
    loader.files.push(svd_file);
    Ok(Device { files: loader.files, ..device })
}

fn apply(xml: &str, patch: &Yaml) -> Result<String, String> {
    let process = || {
        let patched = process_reader(xml.as_bytes(), patch, &EncoderConfig::default(), &Config::default());
        read_to_string(patched.map_err(|error| format!("{error:#}"))?).map_err(|error| error.to_string())
    };
    // svdtools panics on some mistakes.
    catch_unwind(AssertUnwindSafe(process)).unwrap_or_else(|_| Err("svdtools cannot apply this patch".into()))
}

pub(super) fn key(name: &str) -> Yaml {
    Yaml::String(name.into())
}

fn beside(file: &Path, name: &str) -> PathBuf {
    file.parent().unwrap_or(file).join(name)
}

#[derive(Default)]
struct Loader {
    files: Vec<PathBuf>,
    depth: usize,
    bytes: u64,
}

impl Loader {
    /// A patch file, with what it includes merged in.
    fn load(&mut self, file: &Path) -> Result<Hash, Error> {
        self.depth += 1;
        let patch = self.parse(file).and_then(|mut patch| {
            for (name, rules) in patch.iter_mut() {
                if let (Some(name), Yaml::Hash(rules)) = (name.as_str(), rules)
                    && !name.starts_with('_')
                {
                    self.include(rules, file)?;
                }
            }
            self.include(&mut patch, file).map(|()| patch)
        });
        self.depth -= 1;
        patch.map_err(|error| error.in_file(file))
    }

    fn parse(&mut self, file: &Path) -> Result<Hash, Error> {
        let (source, flaw) = text::read(file)?;
        if let Some(flaw) = flaw {
            return Err(Error::new(
                flaw.line,
                "a patch's encoding must be UTF-8, or UTF-16 with a byte order mark",
            ));
        }
        self.bytes += source.len().max(4096) as u64;
        if self.depth > limits::CHAIN_STEPS || self.bytes > limits::FILE_BYTES {
            return Err(Error::new(None, "`_include` goes in a loop, or past the limits of depth and size"));
        }
        if !self.files.iter().any(|known| known == file) {
            self.files.push(file.into());
        }
        let documents = YamlLoader::load_from_str(&source).map_err(|error| {
            Error::new(Some(error.marker().line() as u32), format!("malformed YAML: {}", error.info()))
        })?;
        match documents.into_iter().next() {
            Some(Yaml::Hash(patch)) => Ok(patch),
            None | Some(Yaml::Null) => Ok(Hash::new()),
            Some(_) => Err(Error::new(Some(1), "a patch is a YAML mapping")),
        }
    }

    fn include(&mut self, rules: &mut Hash, file: &Path) -> Result<(), Error> {
        for name in rules.remove(&key("_include")).into_iter().flat_map(as_list) {
            let name = name.as_str().ok_or_else(|| Error::new(None, "`_include` takes file names"))?;
            merge(rules, self.load(&beside(file, name))?);
        }
        Ok(())
    }
}

fn as_list(value: Yaml) -> Vec<Yaml> {
    match value {
        Yaml::Array(items) => items,
        Yaml::Null => Vec::new(),
        item => vec![item],
    }
}

/// Mappings merge, lists join, and otherwise the including file wins.
fn merge(rules: &mut Hash, included: Hash) {
    for (name, theirs) in included {
        match (rules.get_mut(&name), theirs) {
            (None, theirs) => drop(rules.insert(name, theirs)),
            (Some(ours), theirs) if *ours == theirs => {}
            (Some(Yaml::Hash(ours)), Yaml::Hash(theirs)) => merge(ours, theirs),
            (Some(ours), theirs) if ours.is_array() || theirs.is_array() => {
                let mut items = as_list(ours.clone());
                let new = Vec::from_iter(as_list(theirs).into_iter().filter(|item| !items.contains(item)));
                items.extend(new);
                *ours = Yaml::Array(items);
            }
            _ => {}
        }
    }
}
