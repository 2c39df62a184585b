//! Lists of globs, as the config gives them.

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

    pub fn new(globs: Vec<Glob>) -> Globs {
        let patterns = globs.iter().map(|glob| glob.glob().to_owned()).collect();
        Globs { patterns, set: GlobSet::new(globs).unwrap_or_default() }
    }

    /// A glob that matches a folder matches all under it.
    pub fn has_match(&self, relative: &Path) -> bool {
        relative.ancestors().any(|part| !part.as_os_str().is_empty() && self.set.is_match(part))
    }
}
