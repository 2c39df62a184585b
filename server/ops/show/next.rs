//! Why nothing is free, in words for an agent.

use jiff::Timestamp;

use crate::engine::require_live;
use crate::index::NoteFile;
use crate::model::Actor;
use crate::model::wording::{excerpt, list};
use crate::ops::load::Work;

const MOST_NAMED: usize = 5;

pub fn why_nothing_is_free(work: &Work, is_wanted: impl Fn(&NoteFile) -> bool) -> String {
    if work.index.files().all(|file| file.settings.holds_copies())
        && let Some(copy) = work.index.files().find(|file| is_wanted(file))
        && let Err(refusal) = require_live(&copy.settings, &copy.path)
    {
        return refusal.message;
    }
    if let Some(workflow) = work.lists.rejected_workflows.iter().find(|file| is_wanted(file)) {
        let reason = workflow.note.rejection().and_then(|event| event.details.rare().reason.as_deref());
        return format!(
            "Nothing is free. `{}` was rejected{}. `get_context` gives the remarks: answer them with `revise_plan`, and `submit` it again.",
            workflow.id(),
            reason.map(|reason| format!(" ({})", excerpt(reason))).unwrap_or_default()
        );
    }
    let mut waiting = work.lists.waiting.iter().filter(|file| is_wanted(file)).map(|file| file.name());
    let named: Vec<_> = waiting.by_ref().take(MOST_NAMED).collect();
    if named.is_empty() {
        return "Nothing is free: the work is finished, claimed, blocked, or waits for a dependency, a resource or its plan. `get_context` shows which.".to_owned();
    }
    format!(
        "Nothing is free. Ask the user to decide on {}{}. `wait_for_work` returns when they have.",
        list(named, "and"),
        if waiting.next().is_some() { ", among others" } else { "" }
    )
}

/// As `why_nothing_is_free`, for an agent in `worktree` that would start the work.
pub fn why_nothing_can_start(
    work: &Work,
    actor: &Actor,
    worktree: Option<&str>,
    is_wanted: impl Fn(&NoteFile) -> bool,
) -> String {
    if work.index.files().next().is_none() {
        return "There is no work yet. Give a `title` for a small fix, or plan with `create_agent_workflow`."
            .to_owned();
    }
    let now = Timestamp::now();
    let free = work.free(actor, &is_wanted);
    let kept = free.iter().filter_map(|file| {
        let other = excerpt(file.kept_for_other_than(worktree, now)?);
        Some(format!(
            " The rework of `{}` is kept for the worktree `{other}`; `name` takes it all the same.",
            file.full_id()
        ))
    });
    why_nothing_is_free(work, is_wanted) + &kept.take(MOST_NAMED).collect::<String>()
}
