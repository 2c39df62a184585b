//! The worktree of whoever asks for a move. It need not be the one that holds the notes.

use std::path::{Path, PathBuf};

use super::codebase::Codebase;
use super::files;
use crate::git::history::{self, CommitId};
use crate::model::wording::{excerpt, list};
use crate::model::{Move, Reason, Refusal, Repository, Status, Trigger};
use crate::note::CodeState;
use crate::ops::load::Roots;
use crate::vault::Loader;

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

    /// Where commands run: the top of the caller's worktree, and without git that of the project.
    pub fn top(&self, note: &Path) -> Option<PathBuf> {
        match checkout_around(note) {
            Some(_) => self.checkout(note),
            None => Some(Roots::project_of(note, &Loader::disk())),
        }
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
        self.code(note, may_hand_in)
    }

    /// `None` outside a repository, and before its first commit. `is_judged` asks for what a check or a review needs.
    pub fn code(&self, note: &Path, is_judged: bool) -> Option<CodeReading> {
        let repository = Repository::at(&self.checkout(note)?)?;
        let checkout = repository.checkout.clone();
        let Some((commit, branch)) = history::head(&checkout) else {
            return history::obstacle(&checkout).map(|failure| Err(failure.to_string()));
        };
        let worktree = Some(repository.worktree_name().to_owned());
        let mut code = CodeState { branch, commit: commit.to_string(), worktree, ..CodeState::default() };
        if is_judged {
            code.uncommitted = files::uncommitted_code(&checkout, true).ok().map(|files| files.len());
            code.same_code_as = with_same_code(repository, &commit, commits_judged_before(note));
        }
        Some(Ok(code))
    }

    /// Whether the caller's worktree still has this code and nothing else.
    pub fn still_has(&self, note: &Path, code: &CodeState) -> bool {
        let has_commit = || {
            let repository = Repository::at(&self.checkout(note)?)?;
            let (head, _) = history::head(&repository.checkout)?;
            Some(
                head.as_str() == code.commit
                    || !with_same_code(repository, &head, vec![code.commit.clone()]).is_empty(),
            )
        };
        has_commit() == Some(true) && self.require_committed(note).is_ok()
    }

    /// Refuses while the caller's worktree has changes to tracked code that no commit holds.
    pub fn require_committed(&self, note: &Path) -> Result<(), Refusal> {
        let changed = self.checkout(note).and_then(|checkout| files::uncommitted_code(&checkout, false).ok());
        let Some(changed) = changed.filter(|files| !files.is_empty()) else { return Ok(()) };
        let files = list(changed.iter().map(|path| excerpt(path)), "and");
        Err(Refusal::new(
            Reason::UncommittedChanges,
            format!(
                "The changes to {files} are not committed, so nobody could review or check them. Commit them, and try again."
            ),
        ))
    }
}

/// The commits of the note's latest checks and of its submission. There are none for work without checks.
fn commits_judged_before(note: &Path) -> Vec<String> {
    const MOST_RUNS: usize = 5;
    let Some(file) = Loader::disk().note_at(note).filter(|file| !file.check_commands().is_empty()) else {
        return Vec::new();
    };
    let checked =
        file.check_runs().rev().filter_map(|(_, event)| event.details.code.as_deref()).take(MOST_RUNS);
    let mut commits: Vec<_> =
        checked.chain(file.note.submitted_code()).map(|code| code.commit.clone()).collect();
    commits.sort();
    commits.dedup();
    commits
}

/// Those of `commits`, other than `head` itself, that differ from it only in notes.
fn with_same_code(repository: Repository, head: &CommitId, mut commits: Vec<String>) -> Vec<String> {
    commits.retain(|commit| commit != head.as_str());
    if commits.is_empty() {
        return commits;
    }
    let Ok(codebase) = Codebase::open(repository, None) else { return Vec::new() };
    let is_same = |commit: CommitId| codebase.code_between(&commit, head).is_ok_and(|edits| edits.is_empty());
    commits.retain(|commit| CommitId::parse(commit).is_some_and(is_same));
    commits
}
