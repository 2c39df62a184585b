//! The report: what was finished and decided in a period, and what still waits.

mod since;
mod work;

use std::collections::BTreeMap;
use std::path::Path;

use jiff::Timestamp;
use rayon::prelude::*;
use serde::Serialize;
pub use since::parse_since;
pub use work::WorkReport;

use crate::engine::Group;
use crate::engine::activity::{ending, verdicts, wait_of};
use crate::engine::worktrees::is_copy;
use crate::index::{GroupKey, NoteFile};
use crate::model::paths::name_of;
use crate::model::{Actor, EventKind, Gate, Kind, Trigger};
use crate::note::{LogEntry, Remark};
use crate::ops::load::Selection;

named_enum! {
    Outcome {
        Finished = "finished",
        Cancelled = "cancelled",
        Dropped = "dropped",
        Approved = "approved",
        Rejected = "rejected",
        Waiting = "waiting",
    }
}

pub struct Report<'a> {
    /// Each workflow or folder of items that has an entry, in the order of their paths.
    pub boards: Vec<BoardReport<'a>>,
    pub agents: BTreeMap<&'a str, AgentCounts>,
}

pub struct BoardReport<'a> {
    /// The workflow note, or the folder.
    pub path: &'a Path,
    pub is_of_items: bool,
    pub id: &'a str,
    pub title: &'a str,
    pub counts: Counts,
    /// Oldest first, and then what waits.
    pub entries: Vec<Entry<'a>>,
    /// The same, with each note once.
    pub work: Vec<WorkReport<'a>>,
    /// The approved work whose code the target branch lacks.
    pub unmerged: Vec<&'a NoteFile>,
}

#[derive(Clone)]
pub struct Entry<'a> {
    pub outcome: Outcome,
    pub file: &'a NoteFile,
    /// When it happened, or began to wait.
    pub at: Option<Timestamp>,
    /// Whose work it is.
    pub agent: Option<&'a str>,
    pub worktree: Option<&'a str>,
    pub decided_by: Option<&'a str>,
    pub gate: Option<Gate>,
    /// The task whose change to the plan was decided.
    pub task: Option<&'a str>,
    pub reason: Option<&'a str>,
    pub remarks: &'a [Remark],
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Counts {
    pub finished: usize,
    /// With the dropped.
    pub cancelled: usize,
    pub approved: usize,
    pub rejected: usize,
    pub waiting: usize,
}

#[derive(Default, Serialize)]
pub struct AgentCounts {
    /// What became of its work.
    #[serde(flatten)]
    pub work: Counts,
    /// The decisions that it made itself.
    pub decided: usize,
}

impl Counts {
    pub fn add(&mut self, outcome: Outcome) {
        *match outcome {
            Outcome::Finished => &mut self.finished,
            Outcome::Cancelled | Outcome::Dropped => &mut self.cancelled,
            Outcome::Approved => &mut self.approved,
            Outcome::Rejected => &mut self.rejected,
            Outcome::Waiting => &mut self.waiting,
        } += 1;
    }
}

/// What waits is listed however long ago it began to.
pub fn report(selection: &Selection, since: Option<Timestamp>) -> Report<'_> {
    let of_home = |home: &GroupKey| {
        let group = selection.index.group(home);
        let is_asked = !is_copy(&group) && group.members.iter().any(|file| selection.covers(file));
        is_asked.then(|| board_report(&group, since))?
    };
    let boards: Vec<_> = selection.index.homes().into_par_iter().filter_map(of_home).collect();
    let mut agents: BTreeMap<_, AgentCounts> = BTreeMap::new();
    for entry in boards.iter().flat_map(|board| &board.work).map(|work| &work.last) {
        if let Some(agent) = entry.agent {
            agents.entry(agent).or_default().work.add(entry.outcome);
        }
    }
    for entry in boards.iter().flat_map(|board| &board.entries) {
        if let Some(decider) = entry.decided_by {
            agents.entry(decider).or_default().decided += 1;
        }
    }
    Report { boards, agents }
}

fn board_report<'a>(group: &Group<'a>, since: Option<Timestamp>) -> Option<BoardReport<'a>> {
    let is_in_period = |event: &LogEntry| since.is_none() || event.at >= since;
    let mut entries = Vec::new();
    for file in group.members.iter().copied().filter(|file| file.note.log.iter().any(is_in_period)) {
        for (at, event) in verdicts(group, file).filter(|(_, event)| is_in_period(event)) {
            entries.push(Entry::decided(file, at, event));
        }
        let ending = ending(group, file).filter(|at| is_in_period(&file.note.log[*at]));
        entries.extend(ending.map(|at| Entry::ended(file, at)));
    }
    entries.extend(group.waiting().map(|file| Entry::waiting(group, file)));
    entries.sort_by_key(|entry| (entry.outcome == Outcome::Waiting, entry.at));

    let unmerged: Vec<_> = group.unmerged().collect();
    let first = entries.first().map(|entry| entry.file).or(unmerged.first().copied())?;
    let folder = &*first.settings.folder;
    let (path, id, title) = match group.head {
        Some(head) => (&*head.path, head.id(), head.note.node.title.as_str()),
        None if group.is_of_items() => (folder, name_of(folder), "Items"),
        None => (folder, first.workflow_id().unwrap_or_default(), ""),
    };
    let mut counts = Counts::default();
    let work = work::each_once(group, &entries);
    work.iter().for_each(|own| counts.add(own.last.outcome));
    Some(BoardReport { path, is_of_items: group.is_of_items(), id, title, counts, entries, work, unmerged })
}

impl<'a> Entry<'a> {
    pub fn seconds_waited(&self, now: Timestamp) -> Option<i64> {
        let since = self.at.filter(|_| self.outcome == Outcome::Waiting)?;
        Some(now.duration_since(since).as_secs().max(0))
    }

    fn new(outcome: Outcome, file: &'a NoteFile, at: Option<Timestamp>, agent: Option<&'a Actor>) -> Self {
        let agent = agent.map(Actor::name);
        Entry {
            outcome,
            file,
            at,
            agent,
            worktree: file.note.last_code().and_then(|code| code.worktree.as_deref()),
            decided_by: None,
            gate: None,
            task: None,
            reason: None,
            remarks: &[],
        }
    }

    fn decided(file: &'a NoteFile, at: usize, event: &'a LogEntry) -> Self {
        let is_approval = event.kind.is_some_and(EventKind::is_approval);
        let outcome = if is_approval { Outcome::Approved } else { Outcome::Rejected };
        Entry {
            decided_by: Some(event.actor.name()),
            gate: if event.is_state_event { event.details.gate } else { Some(Gate::Change) },
            task: event.details.rare().task.as_deref(),
            reason: event.details.rare().reason.as_deref(),
            remarks: &event.details.rare().remarks,
            ..Entry::new(outcome, file, event.at, file.note.worker_at(at))
        }
    }

    fn ended(file: &'a NoteFile, at: usize) -> Self {
        let event = &file.note.log[at];
        let is_cancelled = match file.note.kind {
            Some(Kind::Item) => event.details.trigger == Some(Trigger::Cancel),
            _ => event.status.is_some_and(|status| !status.is_finished()),
        };
        let outcome = match (event.details.dropped, is_cancelled) {
            (true, _) => Outcome::Dropped,
            (false, true) => Outcome::Cancelled,
            (false, false) => Outcome::Finished,
        };
        let reason = event.details.rare().reason.as_deref();
        Entry { reason, ..Entry::new(outcome, file, event.at, file.note.worker_at(at)) }
    }

    fn waiting(group: &Group<'a>, file: &'a NoteFile) -> Self {
        let (since, agent) = wait_of(group, file);
        Entry { gate: group.waiting_at(file), ..Entry::new(Outcome::Waiting, file, since, agent) }
    }
}
