//! Enters decisions in a workflow's reviews note, and finished runs in its runs note.

use std::path::{Path, PathBuf};

use serde_json::json;

use crate::index::NoteFile;
use crate::model::{EventKind, Gate, Kind, Refusal, Worktrees};
use crate::note::{Change, Event, Form, Key, LogEntry, prose};
use crate::ops::load::Texts;
use crate::ops::write::{Transaction, limits};

const DECISIONS: &str = "decisions";
const TIME: &str = "%Y-%m-%d %H:%M:%S UTC";

/// Enters the last event of the note at `path`, if it belongs in one of those logs.
pub(super) fn enter_last_event(transaction: &mut Transaction, path: &Path) -> Result<(), Refusal> {
    let (group, file) = transaction.find(path)?;
    let Some(last) = file.note.log.last().filter(|_| !transaction.is_in_buffer(path)) else { return Ok(()) };
    // Branches that each append to one file conflict in plain git.
    if file.settings.worktrees == Some(Worktrees::Branch) && !file.note.is(Kind::Workflow) {
        return Ok(());
    }
    let ends_run = file.note.is(Kind::Run)
        && last.is_state_event
        && last.status.is_some_and(|status| Kind::Run.is_final(status));
    let log_of = |kind| -> Option<PathBuf> {
        let has_copy =
            |log: &NoteFile| log.note.log.iter().any(|own| (own.kind, own.at) == (last.kind, last.at));
        group.of_kind(kind).next().filter(|log| !has_copy(log)).map(|log| log.path.to_path_buf())
    };
    let decision = log_of(Kind::Reviews).zip(decision_line(file, last));
    let run = match log_of(Kind::Runs).filter(|_| ends_run) {
        Some(log) => {
            transaction.document(path)?.events().pop().map(|(_, event)| (log, run_entry(file, event)))
        }
        None => None,
    };
    // The note's own log is the record, so a copy that cannot be written holds nothing up.
    if let Some((log, line)) = decision {
        transaction.optionally(&log, |transaction| enter_decision(transaction, &log, &line));
    }
    if let Some((log, entry)) = run {
        transaction.optionally(&log, |transaction| enter(transaction, &log, Change::Log(entry)));
    }
    Ok(())
}

/// For a decision that was made in a buffer, and has now been saved, perhaps not for the first time.
pub(super) fn enter_saved_decision(transaction: &mut Transaction, path: &Path) -> Result<(), Refusal> {
    let (group, file) = transaction.find(path)?;
    let Some((log, at)) =
        group.of_kind(Kind::Reviews).next().zip(file.note.log.last().and_then(|last| last.at))
    else {
        return Ok(());
    };
    let (text, time) = (transaction.text(log).unwrap_or_default(), at.strftime(TIME).to_string());
    if text.contains(&time) {
        return Ok(());
    }
    enter_last_event(transaction, path)
}

/// As plain text. `None` for an event that is no decision.
fn decision_line(file: &NoteFile, event: &LogEntry) -> Option<String> {
    let verb = match event.kind.filter(|kind| event.is_decision || *kind == EventKind::DecisionWithdrawn)? {
        EventKind::DecisionWithdrawn => "took back the decision on",
        EventKind::ApprovalConfirmed => "confirmed the approval of",
        EventKind::ChangeApproved => "approved a change to",
        EventKind::ChangeRejected => "rejected a change to",
        EventKind::GateRejected if event.is_replacement() => return None,
        EventKind::GateRejected => "rejected",
        _ => "approved",
    };
    let details = event.details.rare();
    let subject = match &details.task {
        Some(task) => task.to_string(),
        None => format!("{} {}", file.id(), file.note.node.title),
    };
    let gate = event.details.gate.filter(|gate| event.is_state_event && *gate != Gate::Change);
    let gate = gate.map(|gate| format!(" at the {gate} gate")).unwrap_or_default();
    let time = event.at?.strftime(TIME);
    let mut line = format!("{time}: {} {verb} {}{gate}.", event.actor.name(), subject.trim());
    line.extend(details.reason.iter().map(|reason| format!(" Reason: {reason}")));
    for remark in &details.remarks {
        let about = remark.task.clone().or_else(|| remark.quote()).map(|about| format!(" on {about}"));
        line += &format!(" Remark{}: {}", about.unwrap_or_default(), remark.text);
    }
    Some(line)
}

fn enter_decision(transaction: &mut Transaction, log: &Path, line: &str) -> Result<(), Refusal> {
    let (document, file) = (transaction.document(log)?, transaction.note(log)?);
    let schemas = &file.settings.config.schemas;
    let text = prose::inline(line, Form::Markdown);
    let change = match document.section(DECISIONS, schemas) {
        Some(section) => document.append_to_section(&section, &text, schemas),
        None => document.fill_section(None, DECISIONS, &text, schemas),
    };
    enter(transaction, log, change)
}

fn run_entry(file: &NoteFile, event: Event) -> Event {
    let own = event.details.unwrap_or_default();
    let mut details = json!({ "title": file.note.node.title.as_str() });
    for key in ["gate", "reason", "remarks", "result"].into_iter().filter(|key| !own[*key].is_null()) {
        details[key] = own[key].clone();
    }
    if let Some(command) = &file.note.metadata.command {
        details["command"] = json!(command.0);
    }
    Event { details: Some(details), ..event }
}

fn enter(transaction: &mut Transaction, log: &Path, entry: Change) -> Result<(), Refusal> {
    let (_, file) = transaction.subject(log)?;
    let mut changes = vec![entry, Change::set(Key::UpdatedAt, transaction.stamp(&file.note))];
    if file.note.node.status.as_str() == "empty" {
        changes.push(Change::set(Key::LogStatus, "recorded"));
    }
    transaction.change(log, &changes)?;
    transaction.keep_within(log, limits::NOTE_BYTES_FOR_TEXT)
}
