//! The code that someone else left on work which an agent takes over.

use std::path::Path;

use serde::Serialize;

use super::caller::Caller;
use super::codebase::Codebase;
use crate::git::history::{self, CommitId};
use crate::model::Repository;
use crate::note::CodeState;

#[derive(Serialize)]
pub struct EarlierWork {
    #[serde(skip_serializing_if = "Option::is_none")]
    branch: Option<String>,
    commit: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    worktree: Option<String>,
    /// What to do about it.
    message: String,
}

/// `recorded` is from the note's log. An agent that was stopped has committed since, so its branch is asked.
pub fn earlier_work(recorded: CodeState, note: &Path, caller: &Caller) -> Option<EarlierWork> {
    let checkout = caller.checkout(note)?;
    let codebase = Codebase::open(Repository::at(&checkout)?, None).ok();
    let tip = || Some(codebase.as_ref()?.branches_named(recorded.branch.as_ref()?).next()?.tip.clone());
    let commit = tip().or_else(|| CommitId::parse(&recorded.commit))?;
    let is_here = history::head(&checkout)
        .is_some_and(|(head, _)| history::contains(&checkout, &head, &commit).unwrap_or(false));
    let message = match is_here {
        true => "Your checkout has all that was committed for it.".to_owned(),
        false => format!("It was begun elsewhere. Run `git merge {commit}` to go on from there."),
    };
    Some(EarlierWork {
        branch: recorded.branch,
        commit: commit.to_string(),
        worktree: recorded.worktree,
        message,
    })
}
