//! The notes that a sparse checkout leaves out.

use std::path::{Path, PathBuf};

use super::{Loader, is_walked};
use crate::config::{governed_by, is_config};
use crate::git::changes::not_checked_out;
use crate::model::Kind;
use crate::model::paths::name_of;

/// A note at or under `path`, or a config that would govern it. Copies of live notes are not missed.
pub fn first_absent_note(path: &Path) -> Option<PathBuf> {
    let settings = Loader::disk().settings_of(path);
    let is_sparse = |folder: &Path| folder.join("info/sparse-checkout").exists();
    let repository =
        settings.repository.as_ref().filter(|own| is_sparse(&own.git_folder) && !settings.holds_copies())?;
    let is_missed = |file: &PathBuf| {
        let is_note =
            Kind::of_file_name(name_of(file)).is_some() && is_walked(path, file) && !settings.excludes(file);
        let is_among_notes = settings.notes_dir.as_ref().is_none_or(|notes| file.starts_with(notes));
        is_note && is_among_notes || is_config(file) && path.starts_with(governed_by(file))
    };
    let absent = not_checked_out(&repository.checkout).ok()?;
    absent.iter().map(|name| repository.checkout.join(name)).find(|file| is_missed(file) && !file.exists())
}
