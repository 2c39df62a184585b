//! `agent-notes submit`. It decides nothing, so it asks no question at a terminal.

use std::path::{Path, PathBuf};

use super::moves::Options;
use super::names;
use super::terminal::Exit;
use crate::engine::code::work_under_way;
use crate::model::wording::list;
use crate::model::{Move, Reason, Refusal, Status};
use crate::ops::load::{Roots, Surface};
use crate::ops::show::code::{self, Caller};
use crate::ops::write::scaffold::{self, NewItem};
use crate::ops::write::submit::submit;
use crate::ops::write::{self, Moved, Request};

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
    let request = Request {
        code: caller.code_for(among_notes, [&Move::to(Status::Review)]),
        ..arguments.options.request()
    };
    let roots = Roots::around(among_notes);
    let evidence = arguments.evidence.as_deref();
    let done = match &arguments.title {
        Some(title) => write::transact_in(&roots, &folder, |transaction| {
            let item = NewItem { title: title.clone(), ..NewItem::default() };
            let path = scaffold::add_item(transaction, &folder, &item, &request.actor)?.path;
            Ok((path.clone(), submit(transaction, &path, evidence, &request)?))
        })?,
        None => {
            let path = named.map_or_else(|| work_on_branch(&roots, &request), Ok)?;
            write::transact(&roots, &path, None, |transaction| {
                Ok((path.clone(), submit(transaction, &path, evidence, &request)?))
            })?
        }
    };
    let (path, mut moved) = done.result;
    moved.add_advice(code::advice_after(&moved.status, &roots, &path, &caller));
    Ok((path, moved))
}

fn work_on_branch(roots: &Roots, request: &Request) -> Result<PathBuf, Refusal> {
    let branch = request.code.as_ref().and_then(|code| code.as_ref().ok()?.branch.as_ref());
    let project = roots.project();
    let on_branch =
        work_under_way(&project).filter(|(_, code)| branch.is_some() && code.branch.as_ref() == branch);
    let mut work: Vec<_> = on_branch.map(|(file, _)| file).collect();
    // What waits was submitted before, and the branch has gone on to other work.
    if work.iter().any(|file| file.note.status() != Some(Status::Review)) {
        work.retain(|file| file.note.status() != Some(Status::Review));
    }
    work.sort_by_key(|file| &file.path);
    match work[..] {
        [only] => Ok(only.path.to_path_buf()),
        [] => Err(Refusal::new(
            Reason::NotFound,
            "No work is under way on this branch. Name a task or an item, or give `--title` to make one.",
        )),
        _ => Err(Refusal::invalid(format!(
            "{} are under way on this branch. Name one.",
            list(work.iter().map(|file| file.id()), "and")
        ))),
    }
}
