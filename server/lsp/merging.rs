//! Brings a buffer with unsaved typing together with its file, which someone else has written.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::protocol::{MergeArgument, MergeResult};
use super::save_locks::LONGEST_SAVE;
use super::tasks::blocking;
use super::workspace::Workspace;
use crate::model::paths::name_of;
use crate::note::merge::{ForeignWrite, Merged, merge, with_writes};
use crate::note::{BOM, Edit, revision};
use crate::ops::write::BufferEdit;

/// Answers `agentNotes/merge`.
pub async fn answer(
    workspace: Arc<Workspace>,
    path: PathBuf,
    argument: MergeArgument,
) -> Option<MergeResult> {
    // A command that saves this buffer changes what it descends from. None can while the folder is locked.
    let is_locked = workspace.save_locks.holds(&path);
    let own = workspace.clone();
    let _turn = if is_locked { None } else { Some(own.turn.lock().await) };
    blocking(move || {
        if argument.before_save != Some(true) {
            return merged(&workspace, &path, &argument);
        }
        let folder = workspace.look_up(|index| Some(index.find(&path)?.0.home.folder))?;
        if !is_locked {
            lock_until_saved(&workspace, &path, &folder);
        }
        let merged = merged(&workspace, &path, &argument);
        if merged.as_ref().is_none_or(|merged| merged.has_conflicts) {
            workspace.save_locks.release(&path);
        }
        merged
    })
    .await
}

fn lock_until_saved(workspace: &Arc<Workspace>, path: &Path, folder: &Path) {
    let Some(ticket) = workspace.save_locks.take(path, folder) else { return };
    let workspace = workspace.clone();
    tokio::spawn(async move {
        tokio::time::sleep(LONGEST_SAVE).await;
        workspace.save_locks.expire(&ticket);
    });
}

/// `None` when the note is not open, or has no file.
pub fn merged(workspace: &Workspace, path: &Path, argument: &MergeArgument) -> Option<MergeResult> {
    workspace.compare_with_disk(path);
    let mut buffer = workspace.buffers.get_mut(path)?;
    let (name, content) = (name_of(path), buffer.content.clone());
    let (own_base, file) = (buffer.history.base(), buffer.history.file()?);
    let base = argument.base.as_deref().unwrap_or(&own_base);

    let typed = argument.text.as_deref().unwrap_or(&content.text);
    let merged_with = |writes: &[ForeignWrite]| {
        let restored = with_writes(name, typed, writes);
        if revision(base) == revision(&file) {
            return restored;
        }
        let merged = merge(name, base, &restored.text, &file);
        Merged { has_conflicts: merged.has_conflicts || restored.has_conflicts, ..merged }
    };
    let (undone, lost) = (buffer.history.undone(), buffer.history.lost());
    let (mut merged, mut left_out) = (merged_with(undone), Vec::new());
    // A write that the file has lost already may conflict with a later one. That is reported, and holds back no save.
    if merged.has_conflicts && argument.before_save == Some(true) {
        let is_lost = |write: &ForeignWrite| lost.iter().any(|own| Arc::ptr_eq(&own.after, &write.after));
        let (lost, in_file): (Vec<_>, Vec<_>) = undone.iter().cloned().partition(is_lost);
        let without_lost = merged_with(&in_file);
        if !without_lost.has_conflicts {
            (merged, left_out) = (without_lost, lost);
        }
    }
    let Merged { text, has_conflicts } = merged;
    if argument.text.is_none() {
        buffer.history.expect_merge(&text, left_out.into());
    }
    // Editors do not count a BOM as text.
    let [file_text, base] = [&*file, base].map(|text| text.trim_start_matches(BOM).to_owned());
    Some(MergeResult { text, file_text, base, has_conflicts, version: content.version })
}

/// For an editor whose plugin does not merge. `None` if the buffer was edited since.
pub fn edit_to(workspace: &Workspace, path: &Path, merged: &MergeResult) -> Option<BufferEdit> {
    let content = workspace.buffers.get(path)?.content.clone();
    let before = content.text.clone();
    let edits = vec![Edit::between(&before, &merged.text)];
    (content.version == merged.version).then(|| BufferEdit { path: path.to_owned(), before, edits })
}
