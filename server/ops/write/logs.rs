//! Enters decisions in a workflow's reviews note, and finished runs in its runs note.

use std::path::Path;

use serde_json::json;

use crate::index::NoteFile;
use crate::model::{EventKind, Kind, Refusal, Worktrees};
use crate::note::{Change, Event, Key};
use crate::ops::write::{Transaction, limits};

/// Enters the last event of the note at `path`, if it belongs in one of those logs.
pub(super) fn enter_last_event(transaction: &mut Transaction, path: &Path) -> Result<(), Refusal> {
    let (group, file) = transaction.find(path)?;
    let Some(last) = file.note.log.last().filter(|_| !transaction.is_in_buffer(path)) else { return Ok(()) };
    // Branches that each append to one file conflict in plain git.
    if file.settings.worktrees == Some(Worktrees::Branch) && !file.note.is(Kind::Workflow) {
        return Ok(());
    }
    let is_decision = last.is_decision || last.is(EventKind::DecisionWithdrawn);
    let ends_run = file.note.is(Kind::Run)
        && last.is_state_event
        && last.status.is_some_and(|status| Kind::Run.is_final(status));
    let wanted = [(Kind::Reviews, is_decision), (Kind::Runs, ends_run)]
        .into_iter()
        .filter(|(_, is_wanted)| *is_wanted);
    let lacks_it =
        |log: &&NoteFile| !log.note.log.iter().any(|own| (own.kind, own.at) == (last.kind, last.at));
    let logs = wanted.filter_map(|(kind, _)| group.of_kind(kind).next()).filter(lacks_it);
    let logs: Vec<_> = logs.map(|log| log.path.to_path_buf()).collect();
    if logs.is_empty() {
        return Ok(());
    }
    let Some((_, event)) = transaction.document(path)?.events().pop() else { return Ok(()) };
    let entry = entry(file, event);
    for log in logs {
        // The note's own log is the record, so a copy that cannot be written holds nothing up.
        transaction.optionally(&log, |transaction| enter(transaction, &log, &entry));
    }
    Ok(())
}

fn entry(file: &NoteFile, event: Event) -> Event {
    let own = event.details.unwrap_or_default();
    let mut details = json!({ "title": file.note.node.title.as_str() });
    for key in ["gate", "task", "reason", "remarks", "result"].into_iter().filter(|key| !own[*key].is_null())
    {
        details[key] = own[key].clone();
    }
    if let Some(command) = &file.note.metadata.command {
        details["command"] = json!(command.0);
    }
    Event { details: Some(details), ..event }
}

fn enter(transaction: &mut Transaction, log: &Path, entry: &Event) -> Result<(), Refusal> {
    let (_, file) = transaction.subject(log)?;
    let mut changes = vec![Change::set(Key::UpdatedAt, transaction.stamp(&file.note))];
    if file.note.node.status.as_str() == "empty" {
        changes.push(Change::set(Key::LogStatus, "recorded"));
    }
    changes.push(Change::Log(entry.clone()));
    transaction.change(log, &changes)?;
    transaction.keep_within(log, limits::NOTE_BYTES_FOR_TEXT)
}
