//! What git's index says of files.

use std::path::{Path, PathBuf};

use super::output;

/// The Markdown at and under `folder`. Without git or a repository there is none.
pub fn tracked_but_ignored(folder: &Path) -> Vec<PathBuf> {
    if !folder.ancestors().any(|above| above.join(".git").exists()) {
        return Vec::new();
    }
    let arguments = ["ls-files", "--cached", "--ignored", "--exclude-standard", "-z", "--", ":(icase)*.md"];
    let listed = output(folder, &arguments).unwrap_or_default();
    String::from_utf8_lossy(&listed).split_terminator('\0').map(|name| folder.join(name)).collect()
}

/// Whether git tracks this file as a symlink, whatever it is on disk.
pub fn is_link(file: &Path) -> bool {
    let (Some(folder), Some(name)) = (file.parent(), file.file_name().and_then(|name| name.to_str())) else {
        return false;
    };
    let listed = || output(folder, &["ls-files", "--stage", "--", &format!(":(literal){name}")]);
    file.is_file() && listed().is_ok_and(|listed| listed.starts_with(b"120000 "))
}
