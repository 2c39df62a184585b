//! The worktree of whoever asks for a move. It need not be the one that holds the notes.

use std::path::{Path, PathBuf};

use super::files;
use crate::git::history;
use crate::model::wording::{excerpt, list};
use crate::model::{Move, Reason, Refusal, Repository, Status, Trigger};
use crate::note::CodeState;

/// Where the code stands, or why git cannot say.
pub type CodeReading = Result<CodeState, String>;

#[derive(Clone)]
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

    /// A caller who says where they work. `notes` is a path in the repository of the notes.
    pub fn in_worktree(worktree: &Path, notes: &Path) -> Result<Caller, Refusal> {
        let is_of_notes =
            |own: &Repository| repository_around(notes).is_some_and(|other| other.common == own.common);
        let Some(place) = repository_around(worktree).filter(|own| worktree.exists() && is_of_notes(own))
        else {
            let message = format!(
                "`{}` is not in a worktree of the notes' repository. Give your working folder as `worktree`, or leave it out.",
                excerpt(&worktree.to_string_lossy())
            );
            return Err(Refusal::invalid(message));
        };
        Ok(Caller { places: vec![place] })
    }

    /// The top of the caller's worktree in the repository of `note`.
    pub(super) fn checkout(&self, note: &Path) -> Option<PathBuf> {
        let of_note = repository_around(note)?;
        let own = self.places.iter().find(|place| place.common == of_note.common).unwrap_or(&of_note);
        // Once that worktree is removed, no other's commit may be taken for the caller's.
        Repository::at(&own.checkout).map(|repository| repository.checkout)
    }

    /// Where the caller's code stands, if one of these moves of `note` could record that.
    pub fn code_for<'m>(
        &self,
        note: &Path,
        moves: impl IntoIterator<Item = &'m Move>,
    ) -> Option<CodeReading> {
        let moves: Vec<_> = moves.into_iter().collect();
        let ends = [
            Move::to(Status::Review),
            Move::to(Status::Verified),
            Move::by(Trigger::Start),
            Move::by(Trigger::Complete),
        ];
        let may_hand_in = ends.iter().any(|end| moves.contains(&end));
        if !may_hand_in && !moves.contains(&&Move::to(Status::Running)) {
            return None;
        }
        let checkout = self.checkout(note)?;
        let Some((commit, branch)) = history::head(&checkout) else {
            return history::obstacle(&checkout).map(|failure| Err(failure.to_string()));
        };
        let uncommitted = may_hand_in
            .then(|| files::uncommitted_code(&checkout, true).ok())
            .flatten()
            .map(|files| files.len());
        Some(Ok(CodeState { branch, commit: commit.to_string(), uncommitted }))
    }

    /// Refuses while the caller's worktree has changes to tracked code that no commit holds.
    pub fn require_committed(&self, note: &Path) -> Result<(), Refusal> {
        let changed = self.checkout(note).and_then(|checkout| files::uncommitted_code(&checkout, false).ok());
        let Some(changed) = changed.filter(|files| !files.is_empty()) else { return Ok(()) };
        let files = list(changed.iter().map(|path| excerpt(path)), "and");
        Err(Refusal::new(
            Reason::UncommittedChanges,
            format!(
                "The changes to {files} are not committed, so nobody could review them. Commit them, and try again."
            ),
        ))
    }
}
