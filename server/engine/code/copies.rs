//! Finds an approved change in a line of commits, where a rebase or a squash has copied it.

use rustc_hash::FxHashMap;

use super::Versions;
use crate::note::{CodeChange, FileEdit, FileState};

/// How each file changed along a line of commits.
#[derive(Default)]
pub struct FileHistory {
    /// Each commit's distance from the tip.
    places: FxHashMap<String, usize>,
    changes: FxHashMap<String, Vec<(usize, [FileState; 2])>>,
}

impl FileHistory {
    /// The commits are added from the newest to the oldest, each with its files before and after it.
    pub fn add(&mut self, commit: String, files: impl Iterator<Item = (String, [FileState; 2])>) {
        let place = self.places.len();
        self.places.insert(commit, place);
        for (path, states) in files {
            self.changes.entry(path).or_default().push((place, states));
        }
    }

    /// Whether each file of the change had its edit at some time after the change's base.
    pub fn has_copy(&self, change: &CodeChange, versions: &mut Versions) -> bool {
        let end = self.places.get(&change.base).copied().unwrap_or(usize::MAX);
        let since = |edit: &FileEdit| {
            let changes = self.changes.get(&edit.path).into_iter().flatten();
            changes.filter(move |(place, _)| *place < end).map(|(_, states)| states).rev()
        };
        // Comparing ids reads no file, and usually settles it.
        let is_plain = |edit: &FileEdit| {
            edit.before == edit.after && edit.old_path.is_none()
                || since(edit).any(|[_, to]| *to == edit.after)
        };
        let others: Vec<_> = change.files.iter().filter(|edit| !is_plain(edit)).collect();
        if others.iter().any(|edit| since(edit).next().is_none()) {
            return false;
        }
        others.iter().all(|edit| {
            since(edit).any(|[from, to]| {
                versions.rebuild(&edit.after, &edit.before, [from, to], false);
                versions.has(to, edit)
            })
        })
    }
}
