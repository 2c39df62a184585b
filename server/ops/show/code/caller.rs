//! The worktree of whoever asks for a move. It need not be the one that holds the notes.

use std::path::{Path, PathBuf};

use super::files;
use crate::git::history;
use crate::model::{Move, Repository, Status, Target};
use crate::note::CodeState;

pub struct Caller {
    /// Where the caller may be, the likeliest first.
    places: Vec<Repository>,
}

/// The nearest folder at or above `path` that has a `.git`.
pub(super) fn checkout_around(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    dunce::canonicalize(path.ancestors().find(|folder| folder.join(".git").exists())?).ok()
}

fn repository_around(path: &Path) -> Option<Repository> {
    Repository::at(&checkout_around(path)?)
}

/// Agents name the notes there from wherever they work. In a bare repository all worktrees are linked, and the
/// one on the default branch has that part.
fn is_main_worktree(repository: &Repository) -> bool {
    if repository.main.is_some() {
        return !repository.is_linked();
    }
    let branch = history::head(&repository.checkout).and_then(|(_, branch)| branch);
    branch.is_some() && branch == history::main_head(repository)
}

impl Caller {
    /// `given` is the note or the notes directory as the caller named it, before anything led elsewhere.
    pub fn naming(given: &Path) -> Caller {
        let named = repository_around(given).filter(|named| !is_main_worktree(named));
        let working = std::env::current_dir().ok().and_then(|folder| repository_around(&folder));
        Caller { places: named.into_iter().chain(working).collect() }
    }

    /// The top of the caller's worktree in the repository of `note`.
    pub(super) fn checkout(&self, note: &Path) -> Option<PathBuf> {
        let of_note = repository_around(note)?;
        let own = self.places.iter().find(|place| place.common == of_note.common).unwrap_or(&of_note);
        // Once that worktree is removed, no other's commit may be taken for the caller's.
        Repository::at(&own.checkout).map(|repository| repository.checkout)
    }

    /// Where the caller's code stands, if one of these moves of `note` would record that.
    pub fn code_for<'m>(&self, note: &Path, moves: impl IntoIterator<Item = &'m Move>) -> Option<CodeState> {
        let mut targets = Vec::new();
        for action in moves {
            if let Move::Advance(Target::Status(status)) = action {
                targets.push(*status);
            }
        }
        let hands_in = targets.contains(&Status::Review) || targets.contains(&Status::Verified);
        if !hands_in && !targets.contains(&Status::Running) {
            return None;
        }
        let checkout = self.checkout(note)?;
        let (commit, branch) = history::head(&checkout)?;
        let uncommitted = if hands_in { files::count_uncommitted(&checkout).ok() } else { None };
        Some(CodeState { branch, commit: commit.to_string(), uncommitted })
    }
}
