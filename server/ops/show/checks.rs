//! The results of a work's checks, as a card and a review give them.

use schemars::JsonSchema;
use serde::Serialize;

use crate::engine::Group;
use crate::engine::checks::Check;
use crate::index::NoteFile;
use crate::model::Status;
use crate::note::{CommandResult, Document, Event};

named_enum! {
    CheckState {
        Passed = "passed",
        Failed = "failed",
        NotRun = "notRun",
    }
}

/// All of a work's checks in a few words.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct CheckSummary {
    /// That of the worst.
    pub state: CheckState,
    /// Such as "1 of 3 checks failed".
    pub text: String,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReviewedCheck {
    pub command: String,
    pub state: CheckState,
    /// Such as "passed in 1.5 s, run by you".
    pub text: String,
    /// Absent also when it timed out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<i32>,
    /// Who ran it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actor: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// Its last lines.
    pub output: String,
}

fn state_of(check: &Check) -> CheckState {
    match check.run {
        None => CheckState::NotRun,
        Some(_) if check.has_passed() => CheckState::Passed,
        Some(_) => CheckState::Failed,
    }
}

/// None before the work has been checked or handed in, and none for finished work that never ran any.
fn checks_to_show<'f>(group: &Group, file: &'f NoteFile) -> Vec<Check<'f>> {
    let waits = file.note.status() == Some(Status::Review) || group.later_code(file).is_some();
    if !waits && file.check_runs().next().is_none() {
        return Vec::new();
    }
    file.checks_on(group.code_to_judge(file))
}

pub fn summary(group: &Group, file: &NoteFile) -> Option<CheckSummary> {
    let checks = checks_to_show(group, file);
    let worst =
        [(CheckState::Failed, "failed"), (CheckState::NotRun, "not run"), (CheckState::Passed, "passed")];
    worst.into_iter().find_map(|(state, word)| {
        let (count, total) = (checks.iter().filter(|check| state_of(check) == state).count(), checks.len());
        let text = match count {
            0 => return None,
            1 if total == 1 => format!("1 check {word}"),
            _ if count == total => format!("{count} checks {word}"),
            _ => format!("{count} of {total} checks {word}"),
        };
        Some(CheckSummary { state, text })
    })
}

/// What has not passed comes first.
pub fn reviewed(group: &Group, file: &NoteFile, document: &Document) -> Vec<ReviewedCheck> {
    let mut checks = checks_to_show(group, file);
    checks.sort_by_key(Check::has_passed);
    let events = if checks.is_empty() { Vec::new() } else { document.events() };
    let reviewed = |check: &Check| {
        let event = check.run.and_then(|(at, _)| events.get(at)).map(|(_, event)| event);
        let result = event.and_then(|event| result_in(event, check.command));
        let text = event.zip(result.as_ref()).map(|(event, result)| {
            format!(
                "{}, run by {}",
                result.describe(),
                if event.actor == "user" { "you" } else { "an agent" }
            )
        });
        ReviewedCheck {
            command: check.command.to_owned(),
            state: state_of(check),
            text: text.unwrap_or_else(|| "not run on this code".to_owned()),
            exit_code: check.run.and_then(|(_, end)| end.exit_code),
            actor: event.map(|event| event.actor.clone()),
            at: event.map(|event| event.at.clone()),
            output: result.map(|result| result.output).unwrap_or_default(),
        }
    };
    checks.iter().map(reviewed).collect()
}

fn result_in(event: &Event, command: &str) -> Option<CommandResult> {
    let result =
        event.details.as_ref()?["checks"].as_array()?.iter().find(|result| result["command"] == command)?;
    serde_json::from_value(result.clone()).ok()
}
