//! A task's submission: the commits that its log names, found in the repository.

use std::path::Path;

use super::caller::checkout_around;
use crate::git::Failure;
use crate::git::history::{
    Branch, CommitId, {self},
};
use crate::index::NoteFile;
use crate::model::wording::excerpt;
use crate::model::{EventKind, Kind, Repository, Status};
use crate::note::{CodeState, LogEntry, Note};

/// Why code cannot be shown, in sentences for a person.
pub(super) struct Problem(pub String);

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Problem {
        Problem(format!("The code cannot be shown, as {}.", failure.to_string().trim_end_matches('.')))
    }
}

/// What a task's log says of its code. Anyone may have written it.
pub(super) struct Recorded<'a> {
    /// When it first ran. A restart carries on the same work.
    pub start: Option<&'a CodeState>,
    pub submitted: Option<&'a CodeState>,
    /// The submissions before the last.
    pub earlier: Vec<&'a CodeState>,
    /// The submission that the user last rejected, if another has followed it.
    pub rejected: Option<&'a CodeState>,
}

impl<'a> Recorded<'a> {
    /// `None` unless it is a task that was submitted, and its log names a commit.
    pub fn of(note: &'a Note) -> Option<Recorded<'a>> {
        if !note.is(Kind::Task) || note.state_events().all(|(_, event)| event.details.code.is_none()) {
            return None;
        }
        let code = |(_, event): &(usize, &'a LogEntry)| event.details.code.as_deref();
        let entering = |status| note.state_events().filter(move |(_, event)| event.status == Some(status));
        let mut submissions: Vec<_> = entering(Status::Review).collect();
        let last = submissions.pop()?;
        let decision = note
            .decisions()
            .rfind(|(place, event)| *place < last.0 && event.is_state_event && event.actor.is_user());
        let rejected = decision
            .filter(|(_, event)| event.kind.is_some_and(EventKind::is_rejection))
            .and_then(|(decided, _)| submissions.iter().rfind(|(place, _)| *place < decided));
        Some(Recorded {
            start: entering(Status::Running).next().as_ref().and_then(code),
            submitted: code(&last),
            earlier: submissions.iter().filter_map(code).collect(),
            rejected: rejected.and_then(code),
        })
    }
}

pub(super) struct Submitted<'a> {
    pub recorded: &'a Recorded<'a>,
    pub repository: Repository,
    pub branches: Vec<Branch>,
    pub state: &'a CodeState,
    pub commit: CommitId,
}

impl<'a> Submitted<'a> {
    pub fn find(file: &NoteFile, recorded: &'a Recorded<'a>) -> Result<Submitted<'a>, Problem> {
        let Some(state) = recorded.submitted else {
            return Err(Problem(
                "No commit was recorded with this submission, so its code cannot be shown.".into(),
            ));
        };
        let repository = repository_of(&file.path)?;
        let commit = find_commit(&repository.checkout, state, "submitted")?;
        let branches = history::branches(&repository.checkout)?;
        Ok(Submitted { recorded, repository, branches, state, commit })
    }

    pub fn checkout(&self) -> &Path {
        &self.repository.checkout
    }

    /// The local branch of that name, then the one on `origin`.
    pub fn branches_named(&self, name: &str) -> impl Iterator<Item = &Branch> {
        let names = [format!("refs/heads/{name}"), format!("refs/remotes/origin/{name}")];
        names.into_iter().filter_map(|name| self.branches.iter().find(|branch| branch.name == name))
    }
}

fn repository_of(note: &Path) -> Result<Repository, Problem> {
    let Some(checkout) = checkout_around(note) else {
        return Err(Problem("These notes are not in a git repository, so the code cannot be shown.".into()));
    };
    Repository::at(&checkout).ok_or_else(|| {
        Problem(
            "These notes are in a worktree that was removed from its repository. Open them in another."
                .into(),
        )
    })
}

/// `which` says what commit it is, as in "the submitted commit".
pub(super) fn find_commit(checkout: &Path, state: &CodeState, which: &str) -> Result<CommitId, Problem> {
    let Some(commit) = CommitId::parse(&state.commit) else {
        let written = excerpt(&state.commit);
        return Err(Problem(format!(
            "The log gives `{written}` as the {which} commit, which is not a commit id."
        )));
    };
    if history::has_commit(checkout, &commit)? {
        return Ok(commit);
    }
    let branch = state.branch.as_ref().map_or("it".to_owned(), |branch| format!("`{}`", excerpt(branch)));
    Err(Problem(format!(
        "The {which} commit `{}` is not in this repository. Fetch {branch} from where the work was done.",
        commit.short()
    )))
}
