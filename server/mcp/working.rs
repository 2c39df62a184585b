//! The three tools of an agent's loop: start, ask and submit.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Serialize;

use super::arguments::{Among, AskUser, StartWork, SubmitWork};
use super::directory::Directory;
use super::reading;
use super::replies::Written;
use super::writing::{CLAIMABLE, Reply, with_missing_commits, write};
use crate::engine::own_work::own_work;
use crate::index::NoteFile;
use crate::model::{Kind, Reason, Refusal};
use crate::ops::load::Surface;
use crate::ops::show::assignment::Assignment;
use crate::ops::show::code::{self, EarlierWork};
use crate::ops::show::next::why_nothing_can_start;
use crate::ops::write::claim::Claimed;
use crate::ops::write::scaffold::NewItem;
use crate::ops::write::start::{Start, Started};
use crate::ops::write::{Request, questions, submit, transact, transact_in};

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum Outcome {
    Started {
        #[serde(flatten)]
        note: Box<Written<Claimed>>,
        #[serde(flatten)]
        assignment: Box<Assignment>,
        #[serde(skip_serializing_if = "Option::is_none")]
        earlier_work: Option<EarlierWork>,
    },
    NothingFree {
        id: (),
        message: String,
    },
}

#[derive(Serialize)]
pub struct StartReply {
    #[serde(flatten)]
    outcome: Outcome,
    /// The other work that the caller has started, and not submitted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    held: Vec<String>,
}

pub fn start_work(directory: &Directory, request: Request, given: StartWork) -> Result<StartReply, Refusal> {
    directory.served.keep_claims();
    // The folder of a new item need not be there yet.
    let is_new = given.title.as_ref().is_some_and(|title| !title.is_empty());
    let among = Among {
        folder: given.among.folder.clone().filter(|_| !is_new),
        workflow_id: given.among.workflow_id.clone(),
    };
    let (work, is_among) = reading::among(directory, &among)?;
    let request = Request { code: directory.caller().code(&directory.root, false), ..request };
    let notes = given.notes.unwrap_or_default();
    let start = Start { request: &request, server: directory.served.connection, notes: &notes };
    let is_wanted = |file: &NoteFile| is_among(file) && given.filter.admits(file);
    let started = match (given.name, given.title.filter(|_| is_new)) {
        (Some(name), None) => {
            let path = directory.note(&name, given.among.workflow_id.as_deref(), CLAIMABLE)?;
            let started =
                transact(directory, &path, None, |transaction| start.named(transaction, &path))?.result;
            Some((path, started))
        }
        (None, Some(title)) => {
            let folder = directory.folder_to_write(given.among.folder.as_deref().unwrap_or_default())?;
            let filter = given.filter.clone();
            let item = NewItem {
                title,
                tags: filter.tags,
                item_type: filter.item_type,
                priority: filter.priority,
                parent_id: filter.parent_id,
                ..NewItem::default()
            };
            Some(
                transact_in(directory, &folder, |transaction| start.new_item(transaction, &folder, &item))?
                    .result,
            )
        }
        (None, None) if notes.is_empty() => start.next(directory, &work, is_wanted)?,
        (None, None) => return Err(Refusal::invalid("Say whose `notes` these are, with `name`.")),
        (Some(_), Some(_)) => {
            return Err(Refusal::invalid(
                "Give the `name` of a task or item, or the `title` of a new item, but not both.",
            ));
        }
    };
    let is_other = |file: &NoteFile| started.as_ref().is_none_or(|(path, _)| **path != *file.path);
    let held =
        work.held_by(&request.actor, Timestamp::now(), is_other).into_iter().map(NoteFile::full_id).collect();
    let outcome = match started {
        Some((path, started)) => outcome_of(directory, &path, started),
        None => {
            let worktree = request.code_state().and_then(|code| code.worktree.as_deref());
            Outcome::NothingFree {
                id: (),
                message: why_nothing_can_start(&work, &request.actor, worktree, is_wanted),
            }
        }
    };
    Ok(StartReply { outcome, held })
}

fn outcome_of(directory: &Directory, path: &Path, started: Started) -> Outcome {
    Outcome::Started {
        note: Box::new(with_missing_commits(directory, path, started.claimed)),
        assignment: Box::new(started.assignment),
        earlier_work: started
            .earlier_code
            .and_then(|code| code::earlier_work(code, path, directory.caller())),
    }
}

pub fn submit_work(directory: &Directory, request: Request, given: SubmitWork) -> Reply {
    let path = named_or_own(directory, given.name.as_deref(), CLAIMABLE, &request)?;
    let caller = directory.caller();
    caller.require_committed(&path)?;
    let request = Request { code: caller.code(&path, true), summary: given.summary, ..request };
    let notes = given.notes.unwrap_or_default();
    let mut reply = write(directory, &path, |transaction| {
        submit::submit(transaction, &path, given.evidence.as_deref(), &notes, &request)
    })?;
    reply.result.add_advice(code::advice_after(&reply.result.status, directory, &path, caller));
    let left_out = request.code_state().and_then(|code| code.uncommitted).filter(|count| *count > 0);
    reply.result.warnings.extend(left_out.map(|count| {
        format!("Untracked files ({count}) are not a part of it. If `git status` shows one that should be, commit it and submit again.")
    }));
    Ok(reply)
}

pub fn ask_user(directory: &Directory, request: Request, given: AskUser) -> Reply {
    let path =
        named_or_own(directory, given.name.as_deref(), &[Kind::Task, Kind::Item, Kind::Workflow], &request)?;
    let options = given.options.unwrap_or_default();
    write(directory, &path, |transaction| {
        questions::ask(transaction, &path, &given.question, &options, &request)
    })
}

fn named_or_own(
    directory: &Directory,
    name: Option<&str>,
    kinds: &[Kind],
    request: &Request,
) -> Result<PathBuf, Refusal> {
    if let Some(name) = name {
        return directory.note(name, None, kinds);
    }
    let code = directory.caller().code(&directory.root, false).and_then(Result::ok);
    let project = directory.project();
    let own = own_work(&project, &request.actor, code.as_ref())?.filter(|file| directory.shows(file));
    let message = "You hold no work here. Give its `name`, or begin with `start_work`.";
    own.map(|file| file.path.to_path_buf()).ok_or_else(|| Refusal::new(Reason::NotFound, message))
}
