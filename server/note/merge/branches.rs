//! The merge of a note between two git branches. Nobody watches it, so it leaves more to a person than an
//! editor's merge does.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::restore::with_state_of;
use crate::model::{EventKind, Kind};
use crate::note::merge::Merged;
use crate::note::merge::lines::marked_conflict;
use crate::note::merge::restore::sound_document;
use crate::note::merge::three_way::{merge_notes, styled_like, with_plain_lines};
use crate::note::{Change, Document, Draft, Entry, Key, LogEntry, Note, Pointer, parts_of_entry};

pub struct BranchMerge {
    pub merged: Merged,
    /// Why it is a conflict, where the markers do not show that.
    pub doubt: Option<&'static str>,
}

const APPROVED_OTHER_CONTENT: &str =
    "One side has an approval without fingerprints, and the other changed what was approved.";
const RENAMED_UNDER_EVENTS: &str =
    "One side changed the note's id, and the other logged events under the old one.";
const MOVE_REVERTED: &str = "One side takes back a move that the log keeps, as a revert does. Keep the status that the log ends with.";
const NOT_BY_PARTS: &str = "The two sides do not fit together into a sound note with all their events.";

/// `None` unless all three texts are sound notes.
pub fn merge_branches(name: &str, base: &str, ours: &str, theirs: &str) -> Option<BranchMerge> {
    let [base_text, our_text, their_text] = [base, ours, theirs].map(with_plain_lines);
    let documents = [
        sound_document(name, &base_text)?,
        sound_document(name, &our_text)?,
        sound_document(name, &their_text)?,
    ];
    let [base_note, our_note, their_note] = documents.each_ref().map(Document::note);
    let doubt = doubt_about(&base_note, &our_note, &their_note)
        .or_else(|| doubt_about(&base_note, &their_note, &our_note));

    let base_text = newest_shared_state(name, &documents).unwrap_or_else(|| base_text.clone());
    let merged = merge_notes(name, &base_text, &our_text, &their_text, doubt.is_some());
    let is_usable = |merged: &Merged| merged.has_conflicts || keeps_events(name, &merged.text, &documents);
    let Some(merged) = merged.filter(is_usable) else {
        let text = format!("{}\n", marked_conflict(&our_text, &their_text).trim_matches('\n'));
        let merged = styled_like(ours, Merged { text, has_conflicts: true });
        return Some(BranchMerge { merged, doubt: Some(NOT_BY_PARTS) });
    };
    Some(BranchMerge { doubt: doubt.filter(|_| merged.has_conflicts), merged: styled_like(ours, merged) })
}

/// The base with the moves that both sides have. After a squash or a cherry-pick, git's base lacks them.
fn newest_shared_state(name: &str, sides: &[Document; 3]) -> Option<String> {
    let [base, ours, theirs] = sides.each_ref().map(Document::note);
    let is_step = |event: &&LogEntry| {
        event.is_state_event || event.is_decision || event.is(EventKind::DecisionWithdrawn)
    };
    let has_steps_of = |note: &Note, other: &Note| {
        note.count_missing(&other.log.iter().filter(is_step).cloned().collect::<Vec<_>>()) == 0
    };
    let lagging =
        [(&ours, &theirs, &sides[1]), (&theirs, &ours, &sides[2])].into_iter().find(|(own, other, _)| {
            !has_steps_of(&base, own) && has_steps_of(other, own) && !has_steps_of(own, other)
        });
    let text = match lagging {
        Some((_, _, document)) => with_state_of(name, sides[0].text, document.text)?,
        None => sides[0].text.to_owned(),
    };
    let changes: Vec<_> =
        base.tasks.iter().filter_map(|entry| earlier_mirror_status(entry, [&ours, &theirs])).collect();
    Some(Draft::new(&sound_document(name, &text)?, &changes)?.text)
}

/// Where both sides changed a task's status in the mirror, the later status wins. A real conflict shows in the task.
fn earlier_mirror_status(entry: &Entry, sides: [&Note; 2]) -> Option<Change> {
    let status_in = |note: &Note| {
        Kind::Task.status(note.tasks.iter().find(|own| own.id.value == entry.id.value)?.status.as_str())
    };
    let [ours, theirs] = [status_in(sides[0])?, status_in(sides[1])?];
    let earlier = Kind::Task.statuses().find(|status| [ours, theirs].contains(status))?;
    let both_changed = ours != theirs && [ours, theirs].iter().all(|own| own.name() != entry.status.as_str());
    both_changed.then(|| {
        Change::Set(
            Pointer { entry: Some(entry.id.value.to_string()), key: Key::Status },
            earlier.name().into(),
        )
    })
}

/// Whether the events that only `own` has would mean something else beside the changes of `other`.
fn doubt_about(base: &Note, own: &Note, other: &Note) -> Option<&'static str> {
    let has = |note: &Note, event: &LogEntry| note.log.iter().any(|known| known.is_same_event(event));
    let has_gone_back =
        own.status() != base.status() && own.state_events().all(|(_, event)| has(base, event));
    if has_gone_back && base.state_events().any(|(_, event)| !has(own, event) && has(other, event)) {
        return Some(MOVE_REVERTED);
    }
    let added: Vec<_> = own.log.iter().filter(|event| !has(base, event) && !has(other, event)).collect();

    let has_other_content = !has_same_content(other, base) && !has_same_content(other, own);
    if has_other_content && added.iter().any(|event| approves_without_fingerprints(event)) {
        return Some(APPROVED_OTHER_CONTENT);
    }
    let has_other_id = other.id() != base.id() && other.id() != own.id();
    let counts = |event: &&LogEntry| event.is_state_event || event.is_decision;
    (has_other_id && added.iter().any(counts)).then_some(RENAMED_UNDER_EVENTS)
}

/// An approval that has fingerprints needs no help: `changed_since_approval` shows what the other side did.
fn approves_without_fingerprints(event: &LogEntry) -> bool {
    let approves =
        event.is_decision && event.actor.is_user() && event.kind.is_some_and(EventKind::is_approval);
    approves && event.details.covers.is_none() || event.is_repair()
}

/// All that an approval can cover and that this one file shows.
fn has_same_content(a: &Note, b: &Note) -> bool {
    let tasks = |note: &Note| -> Vec<_> {
        note.tasks.iter().map(|entry| (entry.id.value.clone(), parts_of_entry(entry))).collect()
    };
    a.parts == b.parts && a.metadata.mode == b.metadata.mode && tasks(a) == tasks(b)
}

/// Whether `merged` is a sound note that has each side's new events, and none that no side had.
fn keeps_events(name: &str, merged: &str, sides: &[Document; 3]) -> bool {
    let Some(merged) = sound_document(name, merged) else { return false };
    let values = |document: &Document| -> FxHashSet<Value> { document.event_values().into_iter().collect() };
    let merged = values(&merged);
    let [base, ours, theirs] = sides.each_ref().map(values);
    let is_known = |event| base.contains(event) || ours.contains(event) || theirs.contains(event);
    merged.iter().all(is_known)
        && ours.union(&theirs).all(|event| base.contains(event) || merged.contains(event))
}
