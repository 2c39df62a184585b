//! What a path says by its spelling alone.

use std::path::Path;

pub fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// A staged note, a journal or a lock file. Each lasts for one write.
pub fn is_own_temporary_file(path: &Path) -> bool {
    let name = name_of(path);
    name.starts_with(".agent-notes-") && name.ends_with(".tmp")
}

pub fn is_markdown(path: &Path) -> bool {
    let name = name_of(path).as_bytes();
    name.len() > 3 && name[0] != b'.' && name[name.len() - 3..].eq_ignore_ascii_case(b".md")
}
