//! Work that is finished, but was done before its plan or one of its dependencies allowed it.

use crate::engine::Group;
use crate::index::NoteFile;
use crate::model::{Gate, Kind, Status, Trigger};
use crate::note::{LogEntry, Note};

/// Each holds the place in the log of the event that came too early.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EarlyWork<'a> {
    BeforePlan { event: usize },
    BeforeDependency { event: usize, id: &'a str },
}

pub fn early_work<'a>(group: &Group<'a>, file: &NoteFile) -> Vec<EarlyWork<'a>> {
    let Some((event, start)) = start_of_finished_work(&file.note) else { return Vec::new() };
    let Some(node) = group.node_of(file) else { return Vec::new() };
    let mut early = Vec::new();
    if began_before_plan(group, file, start) {
        early.push(EarlyWork::BeforePlan { event });
    }
    for id in group.dependencies(node).into_iter().filter(|id| node.threshold_for(id).is_none()) {
        let Some(dependency) = group.node(id).filter(|node| !node.ambiguous) else { continue };
        let Some(status) = dependency.status() else { continue };
        let log = dependency.file.map_or(&[][..], |file| &file.note.log);
        if came_before(start, log, Status::is_finished).unwrap_or(!status.is_finished()) {
            early.push(EarlyWork::BeforeDependency { event, id });
        }
    }
    early
}

fn began_before_plan(group: &Group, task: &NoteFile, start: &LogEntry) -> bool {
    let Some(workflow) = group.workflow().filter(|workflow| workflow.note.status().is_some()) else {
        return false;
    };
    // The user may start work whenever they like, but a start is not signed, so anyone can say it was theirs.
    let is_believed = group.approvers(task).is_none();
    let policy = if is_believed { group.policy(task).at_the_time_of(start) } else { group.policy(task) };
    if start.actor.is_user() && is_believed
        || !group.knows_policy(task)
        || !policy.required().contains(Gate::Plan)
    {
        return false;
    }
    let is_past_plan = |status| matches!(status, Status::Ready | Status::Running);
    came_before(start, &workflow.note.log, is_past_plan).unwrap_or(!group.plan_passed())
}

/// The last event that needed the plan and the dependencies: a task's start, or an item's completion.
/// `None` once the user has accepted the status as a repair.
fn start_of_finished_work(note: &Note) -> Option<(usize, &LogEntry)> {
    note.status().filter(|status| status.is_finished())?;
    let mut since_repair = note.state_events().rev().take_while(|(_, event)| !event.is_repair());
    if note.is(Kind::Task) {
        return since_repair.find(|(_, event)| event.status == Some(Status::Running));
    }
    let (index, last) = since_repair.next()?;
    let is_completion =
        last.status == Some(Status::Terminal) && last.details.trigger != Some(Trigger::Cancel);
    (is_completion && !last.details.cascade).then_some((index, last))
}

/// Whether `start` is older than the first time that another log reached a wanted status. `None` if it
/// never did. Later times do not count: a plan may be drafted again, and a dependency reopened.
fn came_before(start: &LogEntry, other: &[LogEntry], is_wanted: fn(Status) -> bool) -> Option<bool> {
    let first = other.iter().find(|event| event.is_state_event && event.status.is_some_and(is_wanted))?;
    // A repair or a gap in the log tells when the status was recorded, not when it was reached.
    let is_dated = !first.is_repair() && !first.details.from.is_some_and(is_wanted);
    Some(is_dated && start.at.zip(first.at).is_some_and(|(start, first)| start < first))
}
