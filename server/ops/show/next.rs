//! Why nothing is free, in words for an agent.

use crate::engine::require_live;
use crate::index::NoteFile;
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
            "Nothing is free. `{}` was rejected{}. `get_context` gives the remarks: revise it, and submit it again.",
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
