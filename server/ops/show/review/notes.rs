//! The texts of a review, each with its difference from the user's last decision.

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::part::ReviewedPart;
use crate::engine::cycles::depths;
use crate::engine::{Group, Node};
use crate::index::{Covered, NoteFile};
use crate::model::{DifferenceKind, Gate, Kind, Part, Refusal, Subject};
use crate::note::{Coverage, Document, ITSELF, LogEntry, PartValue, StoredText, StoredTexts};
use crate::ops::load::LoadedNote;
use crate::ops::load::note::{Texts, not_a_note};
use crate::ops::show::card::Viewer;

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReviewedNote {
    pub id: String,
    pub title: String,
    /// Its URI in an editor, and else its path. Absent when it has no note.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    pub status: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<DifferenceKind>,
    pub depends_on: Vec<String>,
    /// The length of the longest chain of tasks that it waits for.
    pub depth: usize,
    pub parts: Vec<ReviewedPart>,
}

/// What one approval covers now, and what it covered at an earlier decision.
struct Comparison<'a> {
    decided: &'a NoteFile,
    subject: Subject,
    now: Coverage,
    earlier: Option<(&'a Covered, Coverage, StoredTexts)>,
}

pub struct NoteBuilder<'r, 'a> {
    loaded: &'r LoadedNote,
    group: &'r Group<'a>,
    file: &'a NoteFile,
    viewer: &'r Viewer<'r>,
    /// The first is the one that the decision is mainly about.
    comparisons: Vec<Comparison<'a>>,
}

impl<'r, 'a> NoteBuilder<'r, 'a> {
    pub fn new(
        loaded: &'r LoadedNote,
        group: &'r Group<'a>,
        file: &'a NoteFile,
        gate: Option<Gate>,
        viewer: &'r Viewer<'r>,
    ) -> Result<Self, Refusal> {
        let mut builder = NoteBuilder { loaded, group, file, viewer, comparisons: Vec::new() };
        let usual = if file.note.is(Kind::Workflow) && !group.rests_on_approval(file) {
            Subject::Plan
        } else {
            Subject::Submission
        };
        if gate != Some(Gate::Change) {
            let subject = gate.and_then(Gate::subject).unwrap_or(usual);
            let is_at_gate = group.gate_of_status(file).is_some();
            let earlier =
                group.approval_to_confirm(file, subject).filter(|_| !is_at_gate).or(file.seen(subject));
            builder.compare(file, subject, earlier, false)?;
        }
        for subject in [Subject::Submission, Subject::Plan] {
            let change = group.changes_to_decide(file).find(|change| change.subject == subject);
            if let Some(change) = change {
                builder.compare(change.decided, subject, change.decided.approved(subject), true)?;
            }
        }
        Ok(builder)
    }

    /// A decision on a change covers only the sections that `earlier` covers.
    fn compare(
        &mut self,
        decided: &'a NoteFile,
        subject: Subject,
        earlier: Option<&'a Covered>,
        is_of_change: bool,
    ) -> Result<(), Refusal> {
        let earlier = earlier.filter(|earlier| !earlier.is_unknown);
        let now = self.group.coverage(
            decided,
            subject,
            earlier.filter(|_| is_of_change).map(|earlier| &*earlier.coverage),
        );
        let text = self.loaded.text(decided)?;
        let document = Document::read(decided.name(), &text).ok_or_else(|| not_a_note(&decided.path))?;
        let earlier = earlier.map(|earlier| {
            (earlier, self.group.with_present_ids(earlier, &now).into_owned(), StoredTexts::of(&document))
        });
        self.comparisons.push(Comparison { decided, subject, now, earlier });
        Ok(())
    }

    pub fn since(&self) -> Option<&'a LogEntry> {
        self.comparisons
            .iter()
            .find_map(|comparison| Some(&comparison.decided.note.log[comparison.earlier.as_ref()?.0.event]))
    }

    pub fn own_parts(&self) -> Result<Vec<ReviewedPart>, Refusal> {
        let mut parts: Vec<(Part, ReviewedPart)> = Vec::new();
        for comparison in &self.comparisons {
            let id = if comparison.decided.is_same(self.file) { ITSELF } else { self.file.id() };
            for (part, reviewed) in self.parts(comparison, id)? {
                match parts.iter_mut().find(|(own, _)| *own == part) {
                    Some((_, own)) if own.difference.is_none() && reviewed.difference.is_some() => {
                        *own = reviewed
                    }
                    Some(_) => {}
                    None => parts.push((part, reviewed)),
                }
            }
        }
        let is_of_result =
            self.file.note.is(Kind::Workflow) && parts.iter().all(|(part, _)| *part != Part::Goal);
        let goal = self.file.note.parts.get(&Part::Goal).and_then(PartValue::stored).filter(|_| is_of_result);
        parts.extend(goal.map(|goal| (Part::Goal, ReviewedPart::new(&Part::Goal, &goal, None))));
        parts.extend(self.mode());
        parts.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(parts.into_iter().map(|(_, reviewed)| reviewed).collect())
    }

    fn mode(&self) -> Option<(Part, ReviewedPart)> {
        let written = self.file.note.metadata.mode?;
        let approved = self.group.mode_that_was_lowered().map(|mode| StoredText::plain(mode.name()));
        Some((
            Part::Mode,
            ReviewedPart::new(&Part::Mode, &StoredText::plain(written.name()), approved.as_ref()),
        ))
    }

    fn parts(&self, comparison: &Comparison, id: &str) -> Result<Vec<(Part, ReviewedPart)>, Refusal> {
        let earlier = comparison.earlier.as_ref();
        let sides = [comparison.now.get(id), earlier.and_then(|(_, coverage, _)| coverage.get(id))];
        let mut names: Vec<_> = sides
            .into_iter()
            .flatten()
            .flat_map(|parts| parts.iter().map(|(part, _)| part.clone()))
            .collect();
        names.sort();
        names.dedup();
        let part_of = |part: Part| {
            let value = comparison.now.value(id, &part);
            let now = value.and_then(PartValue::stored).unwrap_or_default();
            let before = earlier.filter(|(_, coverage, _)| coverage.value(id, &part) != value).map(
                |(_, coverage, texts)| {
                    let lost = || StoredText::plain("(The earlier text was not kept.)");
                    texts.get(coverage.value(id, &part)).unwrap_or_else(lost)
                },
            );
            let reviewed = ReviewedPart::new(&part, &now, before.as_ref());
            (part, reviewed)
        };
        Ok(names.into_iter().map(part_of).collect())
    }

    pub fn tasks(&self) -> Result<Vec<ReviewedNote>, Refusal> {
        let of_plan = self.comparisons.iter().find(|comparison| comparison.subject == Subject::Plan);
        let Some(comparison) =
            of_plan.or(self.comparisons.first()).filter(|_| self.file.note.is(Kind::Workflow))
        else {
            return Ok(Vec::new());
        };
        let differences = comparison
            .earlier
            .as_ref()
            .map(|(_, earlier, _)| earlier.differences(&comparison.now))
            .unwrap_or_default();
        let change_of: FxHashMap<_, _> =
            differences.iter().map(|difference| (difference.id.as_str(), difference.kind)).collect();
        let listed = self
            .group
            .nodes
            .iter()
            .filter(|node| !node.is_dropped() || change_of.contains_key(node.id()))
            .map(Node::id);
        let gone = differences
            .iter()
            .map(|difference| difference.id.as_str())
            .filter(|id| *id != ITSELF && self.group.node(id).is_none());
        let depths = depths(self.group);
        let mut tasks = Vec::new();
        for id in listed.chain(gone) {
            let node = self.group.node(id);
            let parts =
                if comparison.subject == Subject::Plan { self.parts(comparison, id)? } else { Vec::new() };
            let earlier_title =
                || parts.first()?.1.difference.as_ref()?.first().map(|stretch| stretch.text.clone());
            tasks.push(ReviewedNote {
                id: id.to_owned(),
                title: node
                    .map(|node| node.entry.title.to_string())
                    .or_else(earlier_title)
                    .unwrap_or_default(),
                location: node
                    .and_then(|node| node.file)
                    .map(|file| (self.viewer.locate)(&file.path).as_str().to_owned()),
                status: node.map(|node| node.entry.status.value.to_string()).unwrap_or_default(),
                change: change_of
                    .get(id)
                    .copied()
                    .filter(|kind| comparison.subject == Subject::Plan || *kind != DifferenceKind::Edited),
                depends_on: node
                    .into_iter()
                    .flat_map(|node| node.entry.dependency_ids())
                    .map(str::to_owned)
                    .collect(),
                depth: self.group.position(id).map_or(0, |at| depths[at]),
                parts: parts.into_iter().map(|(_, reviewed)| reviewed).collect(),
            });
        }
        Ok(tasks)
    }
}
