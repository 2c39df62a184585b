//! Lists of globs, as the config and the `paths` of work give them.

use std::path::Path;

use globset::{Glob, GlobSet};

#[derive(Default, Clone)]
pub struct Globs {
    pub patterns: Vec<String>,
    set: GlobSet,
}

impl Globs {
    /// The error is a sentence.
    pub fn parse(pattern: &str) -> Result<Glob, String> {
        Glob::new(pattern.trim_start_matches("./").trim_matches('/'))
            .map_err(|error| format!("This is not a valid glob: {}.", error.kind()))
    }

    /// Those of `patterns` that are valid.
    pub fn of(patterns: &[impl AsRef<str>]) -> Globs {
        Globs::new(patterns.iter().filter_map(|pattern| Globs::parse(pattern.as_ref()).ok()).collect())
    }

    /// Whether it can be one of a work's `paths`, which are shown one to a line.
    pub fn is_path(pattern: &str) -> bool {
        !pattern.contains(char::is_control) && Globs::parse(pattern).is_ok_and(|glob| !glob.glob().is_empty())
    }

    pub fn new(globs: Vec<Glob>) -> Globs {
        let patterns = globs.iter().map(|glob| glob.glob().to_owned()).collect();
        Globs { patterns, set: GlobSet::new(globs).unwrap_or_default() }
    }

    /// A glob that matches a folder matches all under it.
    pub fn has_match(&self, relative: &Path) -> bool {
        relative.ancestors().any(|part| !part.as_os_str().is_empty() && self.set.is_match(part))
    }
}
