//! `agent-notes hook claude`: one event of Claude Code's on stdin, and at most one answer on stdout.

mod edit;
mod session;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::ValueEnum;
use serde::Deserialize;
use serde_json::{Value, json};

use self::edit::ToolCall;
use super::terminal;
use crate::cli::terminal::CannotRun;
use crate::mcp::TOOLS_WITH_WORKTREE;
use crate::ops::show::check::ListedDiagnostic;
use crate::ops::show::code::Caller;
use crate::ops::show::code_edit;
use crate::ops::show::direct_edit::EditedFile;

/// How many lines of one list go into the agent's context.
const MAX_LISTED: usize = 10;

#[derive(Clone, Copy, ValueEnum)]
pub enum Client {
    /// Claude Code's SessionStart, PreToolUse and PostToolUse
    Claude,
}

#[derive(Deserialize)]
struct Event {
    hook_event_name: String,
    #[serde(default)]
    cwd: PathBuf,
    #[serde(flatten)]
    call: ToolCall,
}

/// It always succeeds: a failure here is no reason to hold up the agent's work.
pub fn run() -> ExitCode {
    if let Err(CannotRun(message)) = serve() {
        terminal::complain("error", &message);
    }
    ExitCode::SUCCESS
}

fn serve() -> Result<(), CannotRun> {
    let unreadable = |cause: String| CannotRun(format!("The hook's input cannot be read: {cause}."));
    let input = std::io::read_to_string(std::io::stdin()).map_err(|error| unreadable(error.to_string()))?;
    let event: Event = serde_json::from_str(&input).map_err(|error| unreadable(error.to_string()))?;
    let answer = match event.hook_event_name.as_str() {
        "SessionStart" => session::summary(&event.cwd)?.map(context),
        "PreToolUse" => before_edit(&event).or_else(|| with_worktree(&event)),
        "PostToolUse" => after_edit(&event),
        _ => None,
    };
    let Some(mut answer) = answer else { return Ok(()) };
    answer["hookEventName"] = event.hook_event_name.into();
    terminal::print_json(&json!({ "hookSpecificOutput": answer }))
}

fn context(text: String) -> Value {
    json!({ "additionalContext": text })
}

fn edited_file(event: &Event) -> Option<EditedFile> {
    EditedFile::at(&event.cwd.join(event.call.edited_path()?))
}

/// It never answers `allow`, which would skip the user's own permission prompt.
fn before_edit(event: &Event) -> Option<Value> {
    let file = edited_file(event);
    let after = file.as_ref().and_then(|file| event.call.text_after(&file.text));
    let reason = match file.filter(|file| file.is_ours(after.as_deref())) {
        Some(file) => file.objection(&after?)?,
        None => code_edit::objection(&event.cwd.join(event.call.edited_path()?))?,
    };
    Some(json!({ "permissionDecision": "deny", "permissionDecisionReason": reason }))
}

/// Claude Code keeps its MCP server when it enters a worktree, and shares it with its subagents.
fn with_worktree(event: &Event) -> Option<Value> {
    let mut input = event.call.input_of_own_tool(TOOLS_WITH_WORKTREE)?.clone();
    // A shell that has gone into a submodule or another repository says nothing of where the work is.
    let project = std::env::var_os("CLAUDE_PROJECT_DIR").map_or_else(|| event.cwd.clone(), PathBuf::from);
    Caller::in_worktree(&event.cwd, &project).ok()?;
    if input.get("worktree").and_then(Value::as_str).is_some_and(|given| !given.is_empty()) {
        return None;
    }
    input.insert("worktree".into(), event.cwd.to_str()?.into());
    Some(json!({ "updatedInput": input }))
}

fn after_edit(event: &Event) -> Option<Value> {
    let file = edited_file(event)?;
    let line = |found: &ListedDiagnostic| {
        let (path, line) = (terminal::shown(found.spot.path), found.spot.corners()[0].0 + 1);
        format!("{path}:{line}: {}[{}]: {}", found.severity.name(), found.code, found.message)
    };
    let before = event.call.text_before(&file.text).unwrap_or_default();
    let mut lines = file.new_diagnostics(&before, line);
    if let Some(notes) = file.notes_dir_without_it().filter(|_| before.is_empty()) {
        lines.push(format!(
            "This note is outside {}, so no agent or inbox finds it.",
            terminal::shown(&notes)
        ));
    }
    (!lines.is_empty()).then(|| context(list("agent-notes reports since this edit", &lines)))
}

fn list(heading: &str, lines: &[String]) -> String {
    let mut text = format!("{heading}:\n");
    text.extend(lines.iter().take(MAX_LISTED).map(|line| format!("- {}\n", terminal::harmless(line))));
    if lines.len() > MAX_LISTED {
        text += &format!("- and {} more\n", lines.len() - MAX_LISTED);
    }
    text
}
