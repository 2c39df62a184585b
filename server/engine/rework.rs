//! Work that was rejected, and what else a decision tells whoever does the work.

use jiff::{SignedDuration, Timestamp};

use crate::engine::Group;
use crate::index::NoteFile;
use crate::model::{Actor, EventKind, Kind, Status};
use crate::note::{LogEntry, Note, Remark};

/// How long rejected work is kept for the worktree that has its code.
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(1);

/// Work of an earlier rank is offered first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    OwnRework,
    Rework,
    New,
}

/// Whether a task or item is still where its rejection put it.
pub(super) fn awaits_rework(note: &Note) -> bool {
    let last = note.state_events().next_back();
    matches!(
        (note.kind, note.status()),
        (Some(Kind::Task), Some(Status::Blocked)) | (Some(Kind::Item), Some(Status::Work))
    ) && last.is_some_and(|(_, event)| event.is(EventKind::GateRejected))
}

impl NoteFile {
    pub fn rank_for(&self, actor: &Actor) -> Rank {
        if !self.note.rejection().is_some_and(|event| event.is(EventKind::GateRejected)) {
            return Rank::New;
        }
        let is_own = self.note.submission().is_some_and(|event| event.actor.name() == actor.name());
        if is_own { Rank::OwnRework } else { Rank::Rework }
    }

    /// Agents without a label share a name, so where the code was is the better guide.
    pub fn rank_in(&self, worktree: Option<&str>, actor: &Actor) -> Rank {
        let submitted_in = self.note.submitted_code().and_then(|code| code.worktree.as_deref());
        match (self.rank_for(actor), submitted_in) {
            (rank @ Rank::New, _) | (rank, None) => rank,
            _ if submitted_in == worktree => Rank::OwnRework,
            _ => Rank::Rework,
        }
    }

    /// The worktree, other than this one, for which its rework is kept.
    pub fn kept_for_other_than(&self, worktree: Option<&str>, now: Timestamp) -> Option<&str> {
        let rejected_at = self.note.rejection().filter(|_| awaits_rework(&self.note))?.at?;
        let submitted_in = self.note.submitted_code()?.worktree.as_deref()?;
        (now.duration_since(rejected_at) < KEPT_FOR && Some(submitted_in) != worktree).then_some(submitted_in)
    }
}

/// The rejection that put a task's approved text back, which its workflow logs. It is old news once the task moves.
pub fn rejected_change_of<'a>(group: &Group<'a>, task: &NoteFile) -> Option<&'a LogEntry> {
    let rejection = group.workflow()?.note.rejection().filter(|event| event.is(EventKind::ChangeRejected))?;
    let is_open = task.note.is(Kind::Task) && !task.note.status().is_some_and(Status::is_finished);
    let is_about_task = rejection.details.rare().task.as_deref().map_or(is_open, |id| id == task.id());
    let has_moved =
        task.note.state_events().any(|(_, event)| event.at > rejection.at && !event.details.dropped);
    (is_about_task && !has_moved).then_some(rejection)
}

/// What the user said about this note in approving it, or the plan that it is a part of.
pub fn remarks_on<'f, 'a: 'f>(group: &Group<'a>, file: &'f NoteFile) -> Vec<&'f Remark> {
    let mut remarks: Vec<_> =
        standing_approvals(&file.note).flat_map(|event| &event.details.rare().remarks).collect();
    let Some(workflow) = group.workflow().filter(|_| file.note.is(Kind::Task)) else { return remarks };
    for approval in standing_approvals(&workflow.note) {
        let details = approval.details.rare();
        let names_it =
            |remark: &&Remark| remark.task.as_deref().or(details.task.as_deref()) == Some(file.id());
        remarks.extend(details.remarks.iter().filter(names_it));
    }
    remarks
}

/// The user's approvals since they last rejected the note.
fn standing_approvals(note: &Note) -> impl Iterator<Item = &LogEntry> {
    let start =
        note.decisions().rfind(|(_, event)| event.is(EventKind::GateRejected)).map_or(0, |(at, _)| at);
    let is_approval = |event: &&LogEntry| event.is_decision && event.kind.is_some_and(EventKind::is_approval);
    note.log[start..].iter().filter(is_approval).filter(|event| event.actor.is_user())
}
