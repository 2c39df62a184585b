//! How the notes differ from what the user approved.

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::Xxh3;

use crate::engine::Group;
use crate::index::NoteFile;
use crate::model::wording::list;
use crate::model::{DifferenceKind, Kind, Part, Status, Subject};
use crate::note::{Difference, ITSELF};

/// One note's difference from one approval.
pub struct PendingChange<'a> {
    /// The note whose log holds the approval.
    pub decided: &'a NoteFile,
    pub subject: Subject,
    workflow: Option<&'a NoteFile>,
    /// The note that changed; `decided` if that note is gone.
    pub file: &'a NoteFile,
    pub difference: Difference,
    /// The approval's fingerprints cannot be read.
    pub is_unknown: bool,
    /// False while the plan is being drafted or submitted again: its next approval decides.
    pub waits: bool,
    /// It waits, or work was done on it.
    pub is_reported: bool,
    /// A hash of what the differing parts say now.
    content: u64,
}

impl PendingChange<'_> {
    pub fn id(&self) -> &str {
        if self.difference.id == ITSELF { self.decided.id() } else { &self.difference.id }
    }

    pub fn is_of_mode(&self) -> bool {
        self.difference.parts == [Part::Mode]
    }

    /// What an agent's edit logs, to show that this very change is its work.
    pub fn mark(&self) -> String {
        format!("{:016x}", self.content)
    }

    /// Whether the log shows that only agents' edits made it. Raising a mode again takes nothing from anyone.
    pub fn is_by_agent(&self) -> bool {
        let mark = self.mark();
        let mut events =
            self.file.note.log.iter().chain(self.workflow.iter().flat_map(|file| &file.note.log));
        self.is_of_mode() || events.any(|event| event.details.rare().changes.iter().any(|own| **own == mark))
    }

    /// A clause, such as "the goal of `T002` changed".
    pub fn describe(&self) -> String {
        let id = self.id();
        if self.is_unknown {
            return format!(
                "the approval of `{id}` has fingerprints that are damaged, or of a version that this agent-notes does not know"
            );
        }
        let parts = list(self.difference.parts.iter().map(Part::label), "and").replace('`', "");
        match (self.difference.kind, self.subject) {
            _ if self.is_of_mode() => format!("the mode of `{id}` was lowered"),
            (DifferenceKind::Edited, _) => format!("the {parts} of `{id}` changed"),
            (DifferenceKind::Added, Subject::Plan) => format!("`{id}` was added"),
            (DifferenceKind::Removed, Subject::Plan) => format!("`{id}` was dropped"),
            (DifferenceKind::Added, _) => format!("`{id}` was finished"),
            (DifferenceKind::Removed, _) => format!("`{id}` is no longer finished"),
        }
    }
}

impl<'a> Group<'a> {
    pub fn changes(&self) -> &[PendingChange<'a>] {
        self.changes.get_or_init(|| {
            let mut changes = Vec::from_iter(self.lowered_mode());
            changes.extend(
                self.workflow().into_iter().flat_map(|workflow| self.changes_since(workflow, Subject::Plan)),
            );
            for file in self.members.iter().filter(|file| file.approvals().is_some()) {
                changes.extend(self.changes_since(file, Subject::Submission));
            }
            if self.workflow_end() == Some(Status::Cancelled) {
                changes.retain(|change| change.is_reported);
            }
            changes
        })
    }

    /// What approving or rejecting this note would settle: the changes to its own approvals, and its own change
    /// to the plan.
    pub fn changes_to_decide<'g>(
        &'g self,
        file: &'g NoteFile,
    ) -> impl Iterator<Item = &'g PendingChange<'a>> {
        let is_its_own =
            |change: &PendingChange| change.subject == Subject::Plan && change.file.is_same(file);
        self.changes()
            .iter()
            .filter(move |change| change.waits && (change.decided.is_same(file) || is_its_own(change)))
    }

    /// Whether a decision on it would be about a change, of text or of code.
    pub fn has_change(&self, file: &NoteFile) -> bool {
        self.changes_to_decide(file).next().is_some() || self.later_code(file).is_some()
    }

    /// Whether the inbox lists it for a change. A workflow is listed only for what no task is listed for.
    pub fn shows_change(&self, file: &NoteFile) -> bool {
        self.later_code(file).is_some()
            || self
                .changes_to_decide(file)
                .any(|change| change.file.is_same(file) || change.subject == Subject::Submission)
    }

    fn lowered_mode(&self) -> Option<PendingChange<'a>> {
        let workflow = self.workflow()?;
        self.mode_that_was_lowered()?;
        let is_given_up = self.workflow_end() == Some(Status::Cancelled) && !self.was_worked_on(workflow);
        let waits = !is_given_up && workflow.note.status() != Some(Status::AwaitingPlanApproval);
        Some(PendingChange {
            workflow: Some(workflow),
            content: 0,
            is_reported: waits || self.was_worked_on(workflow),
            decided: workflow,
            subject: Subject::Plan,
            file: workflow,
            difference: Difference {
                id: ITSELF.into(),
                kind: DifferenceKind::Edited,
                parts: vec![Part::Mode],
            },
            is_unknown: false,
            waits,
        })
    }

    fn changes_since(&self, decided: &'a NoteFile, subject: Subject) -> Vec<PendingChange<'a>> {
        let Some(approved) = decided.approved(subject) else { return Vec::new() };
        let is_unchanged =
            !approved.is_unknown && self.is_plainly_unchanged(decided, subject, &approved.coverage);
        if is_unchanged || subject == Subject::Submission && !self.rests_on_approval(decided) {
            return Vec::new();
        }
        let is_in_force = subject == Subject::Submission
            || self.plan_passed() && self.workflow_end() != Some(Status::Cancelled);
        let change = |file, difference, content| {
            let is_reported = is_in_force || self.was_worked_on(file);
            PendingChange {
                decided,
                subject,
                workflow: self.workflow(),
                file,
                difference,
                is_unknown: approved.is_unknown,
                waits: is_in_force
                    || is_reported && decided.note.status() != Some(Status::AwaitingPlanApproval),
                is_reported,
                content,
            }
        };
        if approved.is_unknown {
            return vec![change(
                decided,
                Difference { id: ITSELF.into(), kind: DifferenceKind::Edited, parts: Vec::new() },
                0,
            )];
        }
        let now = self.coverage(decided, subject, Some(&approved.coverage));
        let mut changes = Vec::new();
        for difference in self.with_present_ids(approved, &now).differences(&now) {
            let is_of_finished = subject == Subject::Submission && difference.id != ITSELF;
            let file = self.note_with(decided, &difference.id, difference.parts.first());
            if is_of_finished && difference.kind == DifferenceKind::Edited
                || self.is_out_of_reach(&difference.id, file)
            {
                continue;
            }
            let mut content = Xxh3::new();
            (&difference.id, difference.kind, &difference.parts).hash(&mut content);
            difference.parts.iter().for_each(|part| now.value(&difference.id, part).hash(&mut content));
            changes.push(change(
                file.filter(|_| !is_of_finished).unwrap_or(decided),
                difference,
                content.finish(),
            ));
        }
        changes
    }

    /// Whether a task was ever started; for the workflow, whether any of its tasks was.
    fn was_worked_on(&self, file: &NoteFile) -> bool {
        let is_started = |status: Status| status.needs_plan() || status.is_finished();
        let was_started = |task: &NoteFile| {
            let logged = task.note.state_events().filter_map(|(_, event)| event.status);
            logged.chain(task.note.status()).any(is_started)
        };
        if !file.note.is(Kind::Workflow) {
            return was_started(file);
        }
        self.nodes
            .iter()
            .any(|node| node.file.map_or_else(|| node.status().is_some_and(is_started), was_started))
    }

    /// A note that cannot be read has a diagnostic of its own, and cannot be moved.
    fn is_out_of_reach(&self, id: &str, file: Option<&NoteFile>) -> bool {
        if let Some(file) = file {
            return !file.note.is_readable()
                || file.note.is(Kind::Task) && self.node_of(file).is_some_and(|node| node.ambiguous);
        }
        let is_moved = self.node(id).is_some_and(|node| self.moved_task(node.entry).is_some());
        is_moved || id != ITSELF && self.broken_note_for(id).is_some()
    }
}
