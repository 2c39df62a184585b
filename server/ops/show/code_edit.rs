//! An agent's edit of a file that is no note.

use std::path::Path;

use crate::engine::worktrees::is_under_way_in;
use crate::git::history;
use crate::model::paths::name_of;
use crate::ops::load::{Roots, Surface};
use crate::vault::{Loader, locate, receipts};

/// Why the file may not be edited now, and what to do instead.
pub fn objection(path: &Path) -> Option<String> {
    if path.parent().map(name_of) == Some(receipts::FOLDER) {
        return Some("Only `agent-notes run` writes the results of checks. Run it in your shell.".to_owned());
    }
    let (path, loader) = (locate(path), Loader::disk());
    let settings = loader.settings_of_file(&path);
    let config = &loader.settings_of_file(&loader.live_path(&path)).config;
    // Work can only be started while the config can be read.
    if !config.code_needs_task || !config.is_readable() || settings.config.exempts(&path) {
        return None;
    }
    let top = Roots::project_of(&path, &loader);
    if history::is_ignored(&top, &path) {
        return None;
    }
    let notes = loader.notes_dir(&settings.folder).unwrap_or_else(|| loader.live_path(&top));
    // A submodule is a part of the worktree that holds the notes' folder.
    let around_notes = settings.notes_dir.as_deref().map(|notes| loader.settings_of(notes));
    let repository = around_notes.as_ref().unwrap_or(&settings).repository.as_deref();
    let branch = repository.and_then(|own| history::head(&own.checkout)?.1);
    let worktree = repository.map(|own| own.worktree_name());
    if Roots(vec![notes]).project().files().any(|file| is_under_way_in(file, worktree, branch.as_deref())) {
        return None;
    }
    let place = repository
        .map(|own| format!(", \"worktree\": {}", serde_json::json!(own.checkout.to_string_lossy())))
        .unwrap_or_default();
    Some(format!(
        "No work is under way in this worktree, and the config's `code_needs_task` asks for some. \
         Call start_work with {{\"title\": \"what you are about to do\"{place}}}, then make this edit again. \
         For a planned task, give its `name` in place of `title`."
    ))
}
