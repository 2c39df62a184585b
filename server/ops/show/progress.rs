//! Who is working on a task or an item, where, and since when.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use crate::engine::activity::agent_name;
use crate::index::NoteFile;
use crate::model::time::spell_time;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Progress {
    /// For a person: the agent's label, or else its worktree.
    pub agent: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worktree: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    pub since: String,
}

impl Progress {
    /// `None` unless someone has begun the work, and has not lost it again.
    pub fn of(file: &NoteFile, now: Timestamp) -> Option<Progress> {
        let is_going_on = file.is_in_progress(now) && !file.has_expired_claim(now);
        let start = file.note.start_of_work().filter(|event| is_going_on && !event.is_decision)?;
        let code = start.details.code.as_deref();
        let worktree = code.and_then(|code| code.worktree.clone());
        // The user, or Noted, can start work that has another owner.
        let other_owner =
            file.note.metadata.owner.as_deref().filter(|owner| !owner.starts_with(start.actor.name()));
        Some(Progress {
            agent: other_owner
                .map_or_else(|| agent_name(start.actor.name(), worktree.as_deref()), str::to_owned),
            branch: code.and_then(|code| code.branch.clone()),
            worktree,
            since: spell_time(start.at?),
        })
    }
}
