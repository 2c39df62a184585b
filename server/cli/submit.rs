//! `agent-notes submit`. It decides nothing, so it asks no question at a terminal.

use std::path::{Path, PathBuf};

use super::moves::Options;
use super::names;
use super::terminal::Exit;
use crate::engine::own_work::own_work;
use crate::model::{Reason, Refusal};
use crate::ops::load::{Roots, Surface};
use crate::ops::show::code::{self, Caller};
use crate::ops::write::scaffold::{self, NewItem};
use crate::ops::write::sections::Sections;
use crate::ops::write::submit::submit;
use crate::ops::write::{self, Moved, Request, Transaction};

#[derive(clap::Args)]
pub struct Arguments {
    /// A task's or an item's file or id [default: the work under way on this branch]
    note: Option<PathBuf>,
    /// Make a new item for this branch's code
    #[arg(long, value_name = "TEXT", conflicts_with = "note")]
    title: Option<String>,
    /// What was run and seen, for the reviewer
    #[arg(long, value_name = "TEXT")]
    evidence: Option<String>,
    #[command(flatten)]
    options: Options,
}

pub fn run(arguments: &Arguments) -> Exit {
    arguments.options.report(&carry_out(arguments))
}

fn carry_out(arguments: &Arguments) -> Result<(PathBuf, Moved), Refusal> {
    let caller = Caller::naming(arguments.note.as_deref().unwrap_or(Path::new(".")));
    let named = arguments.note.as_deref().map(names::note).transpose()?;
    let folder = names::folder_for_new(None);
    let among_notes = named.as_deref().unwrap_or(&folder);
    caller.require_committed(among_notes)?;
    let roots = Roots::around(among_notes);
    write::results::collect(&roots, &caller, among_notes);
    let request = Request { code: caller.code(among_notes, true), ..arguments.options.request() };
    let evidence = arguments.evidence.as_deref();
    let path = match &arguments.title {
        Some(title) => {
            let item = NewItem { title: title.clone(), ..NewItem::default() };
            let done = write::transact_in(&roots, &folder, |transaction| {
                let path = scaffold::add_item(transaction, &folder, &item, &request.actor)?.path;
                Ok((path.clone(), submit_new(transaction, &path, evidence, &request)?))
            })?;
            let (path, submitted) = done.result;
            return submitted.map(|moved| with_advice(path, moved, &roots, &caller));
        }
        None => named.map_or_else(|| work_on_branch(&roots, &request), Ok)?,
    };
    // Which commits have the same code depends on the note.
    let request = Request { code: caller.code(&path, true), ..request };
    let done = write::transact(&roots, &path, None, |transaction| {
        submit(transaction, &path, evidence, &Sections::new(), &request)
    })?;
    Ok(with_advice(path, done.result, &roots, &caller))
}

/// The item stays where only its checks hold it back, since they cannot be run before it exists.
fn submit_new(
    transaction: &mut Transaction,
    path: &Path,
    evidence: Option<&str>,
    request: &Request,
) -> Result<Result<Moved, Refusal>, Refusal> {
    match submit(transaction, path, evidence, &Sections::new(), request) {
        Err(refusal) if refusal.code == Reason::ChecksNotPassed => {
            let id = transaction.note(path)?.id();
            let message = format!(
                "`{id}` was made, but its checks have not run. Run `agent-notes run {id}`, then `agent-notes submit {id}`."
            );
            Ok(Err(Refusal { message, ..refusal }))
        }
        outcome => outcome.map(Ok),
    }
}

fn with_advice(path: PathBuf, mut moved: Moved, roots: &Roots, caller: &Caller) -> (PathBuf, Moved) {
    moved.add_advice(code::advice_after(&moved.status, roots, &path, caller));
    (path, moved)
}

fn work_on_branch(roots: &Roots, request: &Request) -> Result<PathBuf, Refusal> {
    let message =
        "No work is under way on this branch. Name a task or an item, or give `--title` to make one.";
    let project = roots.project();
    let work = own_work(&project, &request.actor, request.code_state())?;
    work.map(|file| file.path.to_path_buf()).ok_or_else(|| Refusal::new(Reason::NotFound, message))
}
