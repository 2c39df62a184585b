//! The report as JSON.

use jiff::Timestamp;
use serde::Serialize;

use crate::cli::terminal::shown;
use crate::model::time::spell_time;
use crate::model::{Gate, Kind};
use crate::note::Remark;
use crate::ops::show::checks::CheckSummary;
use crate::ops::show::report::{
    AgentCounts, BoardReport, Counts, Outcome, WorkReport, {self},
};

#[derive(Serialize)]
pub struct JsonReport<'a> {
    since: Option<String>,
    /// Each note once. The lists below hold what happened, so a task is in `approved` and in `finished`.
    work: Vec<Work<'a>>,
    finished: Vec<Entry<'a>>,
    cancelled: Vec<Entry<'a>>,
    approved: Vec<Entry<'a>>,
    rejected: Vec<Entry<'a>>,
    waiting: Vec<Entry<'a>>,
    unmerged: Vec<Unmerged<'a>>,
    workflows: Vec<Workflow<'a>>,
    agents: Vec<Agent<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry<'a> {
    path: String,
    kind: Option<Kind>,
    id: &'a str,
    title: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    workflow_id: Option<&'a str>,
    at: Option<String>,
    agent: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    worktree: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    decided_by: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gate: Option<Gate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    task: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    remarks: &'a [Remark],
    #[serde(skip_serializing_if = "Option::is_none")]
    waiting_seconds: Option<i64>,
}

#[derive(Serialize)]
struct Work<'a> {
    #[serde(flatten)]
    entry: Entry<'a>,
    outcome: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    checks: Option<&'a CheckSummary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    merged: Option<bool>,
}

#[derive(Serialize)]
struct Unmerged<'a> {
    path: String,
    id: &'a str,
    title: &'a str,
}

#[derive(Serialize)]
struct Workflow<'a> {
    path: String,
    id: &'a str,
    title: &'a str,
    #[serde(flatten)]
    counts: Counts,
}

#[derive(Serialize)]
struct Agent<'a> {
    name: &'a str,
    #[serde(flatten)]
    counts: &'a AgentCounts,
}

impl<'a> JsonReport<'a> {
    pub fn new(report: &'a report::Report, since: Option<Timestamp>, now: Timestamp) -> Self {
        let list = |outcomes: &[Outcome]| {
            let entries = report.boards.iter().flat_map(|board| &board.entries);
            let wanted = entries.filter(|entry| outcomes.contains(&entry.outcome));
            wanted.map(|entry| Entry::new(entry, now)).collect()
        };
        let workflow = |board: &'a BoardReport| Workflow {
            path: shown(board.path),
            id: board.id,
            title: board.title,
            counts: board.counts,
        };
        let unmerged = report.boards.iter().flat_map(|board| &board.unmerged);
        let work = |own: &'a WorkReport| Work {
            entry: Entry::new(&own.last, now),
            outcome: own.last.outcome,
            checks: own.checks.as_ref(),
            merged: own.is_merged,
        };
        JsonReport {
            since: since.map(spell_time),
            work: report.boards.iter().flat_map(|board| &board.work).map(work).collect(),
            finished: list(&[Outcome::Finished]),
            cancelled: list(&[Outcome::Cancelled, Outcome::Dropped]),
            approved: list(&[Outcome::Approved]),
            rejected: list(&[Outcome::Rejected]),
            waiting: list(&[Outcome::Waiting]),
            unmerged: unmerged
                .map(|file| Unmerged { path: shown(&file.path), id: file.id(), title: &file.note.node.title })
                .collect(),
            workflows: report.boards.iter().map(workflow).collect(),
            agents: report.agents.iter().map(|(name, counts)| Agent { name, counts }).collect(),
        }
    }
}

impl<'a> Entry<'a> {
    fn new(entry: &report::Entry<'a>, now: Timestamp) -> Self {
        let file = entry.file;
        Entry {
            path: shown(&file.path),
            kind: file.note.kind,
            id: file.id(),
            title: &file.note.node.title,
            workflow_id: file.workflow_id(),
            at: entry.at.map(spell_time),
            agent: entry.agent,
            worktree: entry.worktree,
            decided_by: entry.decided_by,
            gate: entry.gate,
            task: entry.task,
            reason: entry.reason,
            remarks: entry.remarks,
            waiting_seconds: entry.seconds_waited(now),
        }
    }
}
