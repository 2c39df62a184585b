//! The commands that change one note: its moves, decisions and edits.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde::Serialize;
use serde_json::json;

use super::consent::{
    Preview, {self},
};
use super::names;
use super::terminal::{
    YELLOW, harmless, styled, {self},
};
use crate::cli::terminal::Exit;
use crate::model::{Actor, Move, Refusal};
use crate::note::Remark;
use crate::ops::load::Roots;
use crate::ops::show::code::{
    Caller, {self},
};
use crate::ops::write;
use crate::ops::write::{Moved, Request, Transaction};

#[derive(clap::Args)]
pub struct Arguments {
    /// The note's file or id, such as T002 or WF001/T002
    note: PathBuf,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
pub struct Options {
    /// One line for the log
    #[arg(long, value_name = "TEXT")]
    summary: Option<String>,
    /// Refuse as stale unless the note's `updatedAt` is still this
    #[arg(long, value_name = "TIME")]
    expected_updated_at: Option<String>,
    /// Print the result, or {"error": …}, as JSON
    #[arg(long)]
    json: bool,
}

/// What `--json` prints after a write.
#[derive(Serialize)]
pub struct Reply<'a> {
    #[serde(flatten)]
    pub note: &'a Moved,
    pub path: String,
    /// The files that `new` wrote.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub written: Option<Vec<String>>,
}

pub type Write<'a> = &'a dyn Fn(&mut Transaction, &Path, &Request) -> Result<Moved, Refusal>;

impl Options {
    pub fn request(&self) -> Request {
        Request {
            summary: self.summary.clone(),
            expected_updated_at: self.expected_updated_at.clone(),
            ..Request::by(Actor::script())
        }
    }

    pub fn carry_out(
        &self,
        note: &Path,
        preview: &Preview,
        reason: Option<String>,
        work: Write,
    ) -> Result<(PathBuf, Moved), Refusal> {
        let path = names::note(note)?;
        let caller = Caller::naming(note);
        write::results::collect(&Roots::around(&path), &caller, &path);
        let request = Request { code: caller.code_for(&path, preview.action()), reason, ..self.request() };
        let done = consent::write(&path, preview, request, |transaction, request| {
            work(transaction, &path, request)
        })?;
        let mut moved = done.result;
        if preview.action().is_some() {
            moved.add_advice(code::advice_after(&moved.status, &Roots::around(&path), &path, &caller));
        }
        Ok((path, moved))
    }

    pub fn report(&self, outcome: &Result<(PathBuf, Moved), Refusal>) -> Exit {
        match outcome {
            Err(refusal) => return terminal::refuse(refusal, self.json),
            Ok((path, moved)) if self.json => {
                terminal::print_json(&Reply { note: moved, path: terminal::shown(path), written: None })?
            }
            Ok((_, moved)) => {
                terminal::print(&format!("{}\n", harmless(&moved.describe())))?;
                for missing in &moved.missing_commits {
                    terminal::print(&format!("{}\n", styled(YELLOW, &missing.message)))?;
                }
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

pub fn run(arguments: &Arguments, preview: &Preview, reason: Option<String>, work: Write) -> Exit {
    arguments.options.report(&arguments.options.carry_out(&arguments.note, preview, reason, work))
}

pub fn advance(arguments: &Arguments, action: &Move) -> Exit {
    run(arguments, &Preview::Title(Some(action)), None, &|transaction, path, request| {
        write::make_move(transaction, path, action, request)
    })
}

pub fn reject(arguments: &Arguments, reason: Option<String>, remarks: &[String]) -> Exit {
    run(arguments, &Preview::Review(None), reason, &|transaction, path, request| {
        decide(transaction, path, &Move::Reject, remarks, request)
    })
}

pub fn approve(notes: &[PathBuf], remarks: &[String], options: &Options) -> Exit {
    run_on_each(notes, options, |note| {
        options.carry_out(
            note,
            &Preview::Review(Some(&Move::Approve)),
            None,
            &|transaction, path, request| decide(transaction, path, &Move::Approve, remarks, request),
        )
    })
}

/// Each remark is `WHAT: TEXT`, where WHAT is a task's id, `PATH:LINE`, or a criterion's words.
fn decide(
    transaction: &mut Transaction,
    path: &Path,
    decision: &Move,
    remarks: &[String],
    request: &Request,
) -> Result<Moved, Refusal> {
    let group = transaction.find(path)?.0;
    let remark = |typed: &String| {
        let Some((what, text)) = typed.split_once(": ") else {
            return Remark { text: typed.clone(), ..Remark::default() };
        };
        let remark = Remark { text: text.into(), ..Remark::default() };
        match what.rsplit_once(':').and_then(|(path, line)| Some((path, line.parse().ok()?))) {
            _ if group.node(what).is_some() => Remark { task: Some(what.into()), ..remark },
            Some((path, line)) => Remark { path: Some(path.into()), line: Some(line), ..remark },
            None => Remark { criterion: Some(what.into()), ..remark },
        }
    };
    let request = Request { remarks: remarks.iter().map(remark).collect(), ..request.clone() };
    write::make_move(transaction, path, decision, &request)
}

/// Each note is a decision of its own, so one that is refused does not stop the rest.
pub fn run_on_each(
    notes: &[PathBuf],
    options: &Options,
    work: impl Fn(&Path) -> Result<(PathBuf, Moved), Refusal>,
) -> Exit {
    let mut code = ExitCode::SUCCESS;
    let mut replies = Vec::new();
    for note in notes {
        let outcome = work(note);
        if outcome.is_err() {
            code = ExitCode::FAILURE;
        }
        match &outcome {
            _ if !options.json || notes.len() == 1 => drop(options.report(&outcome)?),
            Ok((path, moved)) => {
                replies.push(json!(Reply { note: moved, path: terminal::shown(path), written: None }))
            }
            Err(refusal) => replies.push(json!({ "error": refusal, "path": note.to_string_lossy() })),
        }
    }
    if !replies.is_empty() {
        terminal::print_json(&replies)?;
    }
    Ok(code)
}
