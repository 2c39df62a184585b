//! Each note of a report once, with what became of it in the end.

use rustc_hash::FxHashMap;

use super::Entry;
use crate::engine::Group;
use crate::engine::activity::agent_name;
use crate::ops::show::checks::{self, CheckSummary};

pub struct WorkReport<'a> {
    /// What became of it, or that it waits.
    pub last: Entry<'a>,
    /// The approvals and rejections of the period, oldest first.
    pub decisions: Vec<Entry<'a>>,
    pub checks: Option<CheckSummary>,
    /// `None` without approved code, and where git was not asked or cannot say.
    pub is_merged: Option<bool>,
}

impl WorkReport<'_> {
    /// For a person.
    pub fn agent(&self) -> Option<String> {
        Some(agent_name(self.last.agent?, self.last.worktree))
    }
}

/// `entries` are in order, and so is the result, by the last entry of each note.
pub(super) fn each_once<'a>(group: &Group<'a>, entries: &[Entry<'a>]) -> Vec<WorkReport<'a>> {
    let mut of_notes: FxHashMap<_, Vec<_>> = FxHashMap::default();
    entries.iter().for_each(|entry| of_notes.entry(&entry.file.path).or_default().push(entry));
    let mut work = Vec::new();
    for entry in entries.iter().rev() {
        let Some(own) = of_notes.remove(&entry.file.path) else { continue };
        // A change that is approved after the end does not undo the end.
        let ending = own.iter().copied().rfind(|own| own.decided_by.is_none());
        let file = entry.file;
        work.push(WorkReport {
            last: ending.unwrap_or(entry).clone(),
            decisions: own.into_iter().filter(|own| own.decided_by.is_some()).cloned().collect(),
            checks: checks::summary(group, file),
            is_merged: group.is_merged(file),
        });
    }
    work.reverse();
    work
}
