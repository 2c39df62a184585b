//! `agent-notes run`: the only command that runs what a note says.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use serde::Serialize;

use super::terminal::{self, ADDED, BOLD, DIM, Exit, RED, YELLOW, count, harmless, styled};
use super::{consent, names};
use crate::engine::checks::nothing_to_run;
use crate::execute::{catch_interruptions, execute};
use crate::model::{Actor, Kind, Reason, Refusal, Status};
use crate::note::{CodeState, CommandResult, Key, text_of_commands};
use crate::ops::load::{LoadedNote, Roots};
use crate::ops::show::code::Caller;
use crate::ops::write::{Request, results, transact};
use crate::vault::receipts::Receipt;

#[derive(clap::Args)]
pub struct Arguments {
    /// The file or id of a task, an item or a run
    note: PathBuf,
    /// Print the results, or {"error": …}, as JSON. The commands' output then goes to stderr
    #[arg(long)]
    json: bool,
}

/// What is to be run, as the note was before anything started.
struct Job {
    id: String,
    is_run_note: bool,
    commands: Vec<String>,
    timeout: Duration,
    /// The commit that waits for review.
    submitted: Option<CodeState>,
}

#[derive(Serialize)]
struct Reply {
    id: String,
    passed: bool,
    checks: Vec<CommandResult>,
    #[serde(flatten)]
    code: Option<CodeState>,
    /// The notes could not be written, so the result waits in the worktree.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    deferred: bool,
}

pub fn run(arguments: &Arguments) -> Exit {
    let show: fn(&str) = if arguments.json { to_stderr } else { to_stdout };
    let reply = match carry_out(&arguments.note, show, arguments.json) {
        Ok(reply) => reply,
        Err(refusal) => return terminal::refuse(&refusal, arguments.json),
    };
    if arguments.json {
        terminal::print_json(&reply)?;
    } else {
        terminal::print(&summary(&reply))?;
    }
    Ok(if reply.passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn to_stdout(line: &str) {
    let _ = std::io::stdout().write_all((harmless(line) + "\n").as_bytes());
}

fn to_stderr(line: &str) {
    let _ = std::io::stderr().write_all((harmless(line) + "\n").as_bytes());
}

fn carry_out(typed: &Path, show: fn(&str), is_json: bool) -> Result<Reply, Refusal> {
    let path = names::note(typed)?;
    let (roots, caller) = (Roots::around(&path), Caller::naming(typed));
    results::collect(&roots, &caller, &path);
    let job = Job::of(&roots, &path)?;
    let top = caller
        .top(&path)
        .ok_or_else(|| Refusal::invalid("This worktree was removed, so nothing was run."))?;
    let code = if job.is_run_note { None } else { code_to_check(&caller, &path)? };
    let actor = job.confirm(&top, code.as_ref())?;
    if job.is_run_note {
        let started =
            transact(&roots, &path, None, |transaction| results::start_run(transaction, &path, &actor));
        is_deferred(started.map(drop))?;
    }
    let announce = |line: String| if is_json { eprint(&line) } else { drop(terminal::print(&line)) };
    let results = job.execute(&top, show, announce)?;
    if code.as_ref().is_some_and(|code| !caller.still_has(&path, code)) {
        let message =
            "The code changed while the checks ran, so nothing was recorded. Commit it, and run them again.";
        return Err(Refusal::new(Reason::Stale, message));
    }
    let receipt = Receipt { note: path, code, results };
    let request = Request::by(actor);
    let recorded =
        transact(&roots, &receipt.note, None, |transaction| results::record(transaction, &receipt, &request));
    let deferred = is_deferred(recorded.map(drop))?;
    if deferred {
        receipt.leave_in(&top).map_err(|error| {
            Refusal::new(
                Reason::WriteFailed,
                format!("The result cannot be written to the notes, nor here: {error}."),
            )
        })?;
    }
    let passed = receipt.results.iter().all(|result| result.end.has_passed());
    Ok(Reply { id: job.id, passed, checks: receipt.results, code: receipt.code, deferred })
}

fn eprint(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

/// A sandbox may let a shell write only in its own worktree.
fn is_deferred(written: Result<(), Refusal>) -> Result<bool, Refusal> {
    match written {
        Err(refusal) if matches!(refusal.code, Reason::WriteFailed | Reason::Busy) => Ok(true),
        other => other.map(|()| false),
    }
}

fn code_to_check(caller: &Caller, path: &Path) -> Result<Option<CodeState>, Refusal> {
    caller.require_committed(path)?;
    let unknown =
        |cause| Refusal::invalid(format!("The commit to check is unknown, as {cause}. Nothing was run."));
    caller.code(path, true).transpose().map_err(unknown)
}

impl Job {
    fn of(roots: &Roots, path: &Path) -> Result<Job, Refusal> {
        let loaded = LoadedNote::at(roots, path)?;
        let (group, file, document) = loaded.note()?;
        let is_run_note = file.note.is(Kind::Run);
        group.require_approved_commands(file)?;
        let own = document.value(Key::Command).filter(|_| is_run_note);
        let own =
            own.as_ref().and_then(|command| command.as_str()).filter(|command| !command.trim().is_empty());
        let commands: Vec<_> = file.check_commands().into_iter().chain(own).map(str::to_owned).collect();
        if commands.is_empty() {
            return Err(nothing_to_run(file));
        }
        Ok(Job {
            id: file.id().to_owned(),
            is_run_note,
            commands,
            timeout: file.settings.config.check_timeout(),
            submitted: file
                .note
                .submitted_code()
                .filter(|_| file.note.status() == Some(Status::Review))
                .cloned(),
        })
    }

    /// A person at a terminal sees the commands first, and the run is then theirs.
    fn confirm(&self, top: &Path, code: Option<&CodeState>) -> Result<Actor, Refusal> {
        if !consent::is_at_terminal() {
            return Ok(Actor::script());
        }
        let mut shown: String = text_of_commands(&self.commands)
            .split('\n')
            .map(|line| format!("  {}\n", harmless(line)))
            .collect();
        if self.submitted.as_ref().zip(code).is_some_and(|(submitted, code)| !code.has_code_of(submitted)) {
            shown += &styled(
                YELLOW,
                "This worktree does not have the submitted code, so the review will not show the result.",
            );
            shown.push('\n');
        }
        let (id, top) = (styled(BOLD, &self.id), harmless(&top.to_string_lossy()));
        consent::require_confirmation(&format!("{id}, in {top}:\n{shown}Run this as you? [y/N] "))?;
        Ok(Actor::User)
    }

    fn execute(
        &self,
        top: &Path,
        show: fn(&str),
        announce: impl Fn(String),
    ) -> Result<Vec<CommandResult>, Refusal> {
        let not_started =
            |error| Refusal::invalid(format!("A command cannot be started: {error}. Nothing was recorded."));
        catch_interruptions().map_err(not_started)?;
        let run = |command: &String| {
            announce(styled(DIM, &format!("$ {command}")) + "\n");
            let result = execute(command, top, self.timeout, show).map_err(not_started)?;
            result.ok_or_else(|| {
                Refusal::new(Reason::Interrupted, "The run was interrupted, so no result was recorded.")
            })
        };
        self.commands.iter().map(run).collect()
    }
}

fn summary(reply: &Reply) -> String {
    let mut text = String::from("\n");
    for result in &reply.checks {
        let mark = if result.end.has_passed() { styled(ADDED, "✓") } else { styled(RED, "✗") };
        text += &format!("{mark} {}  {}\n", harmless(&result.end.command), result.describe());
    }
    let on = reply.code.as_ref().map(|code| format!(" on {:.10}", code.commit)).unwrap_or_default();
    text += &match reply.deferred {
        true => {
            format!("The notes cannot be written from here. Your next call of a tool records this{on}.\n")
        }
        false => format!("Recorded in {}{on}.\n", harmless(&reply.id)),
    };
    if let Some(files @ 1..) = reply.code.as_ref().and_then(|code| code.uncommitted) {
        let files = count(files, "untracked file");
        text += &styled(YELLOW, &format!("The worktree has {files}, which no commit holds."));
        text.push('\n');
    }
    text
}
