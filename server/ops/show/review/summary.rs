//! Gathers the facts of a review.

use schemars::JsonSchema;
use serde::Serialize;

use super::notes::{NoteBuilder, ReviewedNote};
use super::part::ReviewedPart;
use crate::engine::{Group, decision_to_undo};
use crate::index::NoteFile;
use crate::model::time::{parse_time, spell_time};
use crate::model::{
    Actor, EventKind, Gate, Kind, Mode, PLAN_REVISED, Part, Refusal, SECTION_CHANGED, Subject,
};
use crate::note::Document;
use crate::ops::load::LoadedNote;
use crate::ops::load::Roots;
use crate::ops::load::note::Texts;
use crate::ops::show::card::{Card, CardBuilder, Rejection, Viewer};
use crate::ops::show::checks::{self, ReviewedCheck};
use crate::ops::show::code::{CodeReview, NoteWithCode};
use crate::ops::show::questions::Answer;
use crate::ops::show::review::ReviewLine;
use crate::ops::show::seen::Seen;
use crate::vault::Loader;

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Review {
    /// Its `gate` is the one that approving it would decide.
    #[serde(flatten)]
    pub card: Card,
    /// As the workflow names it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<Mode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub submission: Option<Submission>,
    /// The user's last rejection, unless they approved since.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_rejection: Option<Rejection>,
    /// To the questions that were asked about it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<Answer>,
    /// The decision that the differences are counted from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<Since>,
    /// The results on the code under review.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<ReviewedCheck>,
    /// How the user runs them again. Absent where no worktree has that code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rerun: Option<Rerun>,
    /// Why the evidence says nothing new, as a sentence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence_warning: Option<String>,
    /// What differs from an approval, in sentences.
    pub changes: Vec<String>,
    /// How many more changes a decision on the workflow would settle.
    pub other_changes: usize,
    pub parts: Vec<ReviewedPart>,
    /// A workflow's tasks, in the order of the plan.
    pub tasks: Vec<ReviewedNote>,
    /// The ids of a workflow's approved tasks whose code the target branch lacks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unmerged_tasks: Vec<String>,
    /// For work that was submitted from a git repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<CodeReview>,
    /// It rests on an approval without fingerprints, which binds nothing until it is confirmed.
    pub can_confirm: bool,
    /// That approval lacks a signature, and confirming it signs it.
    pub is_unsigned: bool,
    pub can_undo: bool,
    /// All of the above as lines of text, for an editor that shows a review in a buffer.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<ReviewLine>,
    /// For an editor: the notes that differ from the last decision, where `changes` does not say.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub revised: Vec<super::revised::Revised>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Submission {
    pub actor: String,
    pub at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
}

/// The arguments of `agent-notes`, and the folder to start it in.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Rerun {
    pub folder: String,
    pub arguments: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Since {
    pub approved: bool,
    pub at: String,
}

/// It runs git, so no lock may be held.
pub fn review(note: &NoteWithCode, viewer: &Viewer) -> Result<Review, Refusal> {
    let loaded = &note.loaded;
    let (group, file, document) = loaded.note()?;
    let gate = group.gate_to_decide(file).or_else(|| group.waiting_at(file));
    let can_confirm = group.unconfirmed_gate(file);
    let notes = NoteBuilder::new(loaded, &group, file, gate.or(group.gate_to_confirm(file)), viewer)?;
    let changes: Vec<_> =
        group.changes_to_decide(file).map(|change| change.describe().replace('`', "")).collect();
    let of_workflow =
        group.workflow().filter(|_| !changes.is_empty()).map(|workflow| group.changes_to_decide(workflow));
    let is_other = |change: &&crate::engine::PendingChange| {
        !file.note.is(Kind::Workflow) && !change.file.is_same(file) && change.subject == Subject::Plan
    };
    let since = notes.since().map(|event| Since {
        approved: event.kind.is_some_and(EventKind::is_approval),
        at: event.at.map(spell_time).unwrap_or_default(),
    });
    let last_of_user = file.note.decisions().map(|(_, event)| event).rfind(|event| event.actor.is_user());
    let code = note.summary();
    let reviewed = code.as_ref().and_then(|code| code.reviewed.as_ref());
    let seen = Seen { code: reviewed.map(|own| own.change.revision()), ..Seen::of(&group, file) };
    let checks = checks::reviewed(&group, file, &document);
    let mut parts = notes.own_parts()?;
    // The results name each command already.
    parts.retain(|part| checks.is_empty() || part.name != Part::Checks.name() || part.difference.is_some());
    Ok(Review {
        rerun: rerun(file, code.as_ref()).filter(|_| !checks.is_empty()),
        checks,
        evidence_warning: file.doubt_about_evidence().map(str::to_owned),
        unmerged_tasks: group
            .unmerged()
            .filter(|_| file.note.is(Kind::Workflow))
            .map(|task| task.id().to_owned())
            .collect(),
        card: Card { gate, revision: seen.to_string(), ..CardBuilder::new(&group, viewer).card(file) },
        mode: file.note.metadata.mode,
        submission: submission(loaded, &group, file, &document, gate),
        last_rejection: last_of_user
            .filter(|event| event.kind.is_some_and(EventKind::is_rejection))
            .map(Rejection::from),
        answers: Answer::all_of(&file.note),
        since,
        other_changes: of_workflow.into_iter().flatten().filter(is_other).count(),
        changes,
        parts,
        tasks: notes.tasks()?,
        code,
        can_confirm: can_confirm.is_some() && gate.is_none(),
        lines: Vec::new(),
        revised: Vec::new(),
        is_unsigned: group.gate_to_sign(file).is_some(),
        can_undo: decision_to_undo(&group, file, &Actor::User).is_ok(),
    })
}

fn rerun(file: &NoteFile, code: Option<&CodeReview>) -> Option<Rerun> {
    let folder = match code {
        Some(code) => code.worktree.clone()?,
        None => Roots::project_of(&file.path, &Loader::disk()),
    };
    Some(Rerun {
        folder: folder.to_str()?.to_owned(),
        arguments: vec!["run".into(), file.path.to_str()?.into()],
    })
}

/// For a change, the last revision since the approval; a hand edit has none.
fn submission(
    loaded: &LoadedNote,
    group: &Group,
    file: &NoteFile,
    document: &Document,
    gate: Option<Gate>,
) -> Option<Submission> {
    if matches!(gate, Some(Gate::Question | Gate::Close)) {
        return None;
    }
    let mut events: Vec<_> = document.events().into_iter().map(|(_, event)| event).collect();
    if gate == Some(Gate::Change) {
        let decided = group.changes_to_decide(file).next()?.decided;
        let last_decision = decided.note.decisions().next_back().and_then(|(_, event)| event.at);
        if !decided.is_same(file) {
            let text = loaded.text(decided).ok()?;
            let names_it = |details: &serde_json::Value| {
                ["added", "updated", "dropped"]
                    .iter()
                    .any(|key| details[key].as_array().is_some_and(|ids| ids.contains(&file.id().into())))
            };
            let of_workflow =
                Document::read(decided.name(), &text)?.events().into_iter().map(|(_, event)| event);
            events.extend(of_workflow.filter(|event| event.details.as_ref().is_some_and(names_it)));
        }
        events.retain(|event| {
            [PLAN_REVISED, SECTION_CHANGED].contains(&event.kind.as_str())
                && parse_time(&event.at) >= last_decision
        });
        let last = events.into_iter().max_by_key(|event| parse_time(&event.at))?;
        return Some(Submission { actor: last.actor, at: last.at, summary: last.summary });
    }
    let submitted = file.note.submission()?;
    let at = file.note.log.iter().position(|event| std::ptr::eq(event, submitted))?;
    // Without a summary of its own, the latest evidence since the last decision stands in.
    let from = file.note.decisions().map(|(place, _)| place + 1).rfind(|place| *place <= at).unwrap_or(0);
    let others = events.get(from..)?.iter().rev().filter(|event| event.actor != "user");
    let summary = events.get(at).into_iter().chain(others).find_map(|event| event.summary.clone());
    let event = events.get(at)?;
    Some(Submission { actor: event.actor.clone(), at: event.at.clone(), summary })
}
