//! The tools that write.

use std::path::{Path, PathBuf};

use super::arguments::{
    AddRun, AddTask, Advance, AdvanceItem, AppendEvent, Approve, Claim, CompleteTree, CreateItem, CreateTree,
    CreateWorkflow, NamedNote, Reject, RevisePlan, UpdateItem, UpsertNote, WriteOptions,
};
use super::reading;
use crate::engine::claims::DEFAULT_SECONDS;
use crate::index::NoteFile;
use crate::mcp::Refusal;
use crate::mcp::directory::Directory;
use crate::mcp::replies::Written;
use crate::model::names::slug;
use crate::model::schema::{SectionSpec, SectionSpecs};
use crate::model::{Kind, Move, Status, Trigger};
use crate::ops::load::lookup::full_id_at;
use crate::ops::show::code;
use crate::ops::write;
use crate::ops::write::claim::{ClaimAction, Claimed};
use crate::ops::write::remarks::NewEvent;
use crate::ops::write::scaffold::{Created, NewItem, NewWorkflow};
use crate::ops::write::sections::Placement;
use crate::ops::write::{
    Done, Moved, Request, Transaction, claim, remarks, revise, scaffold, sections, submit,
};
use crate::vault::Loader;

pub(super) type Reply<T = Moved> = Result<Written<T>, Refusal>;

pub(super) const CLAIMABLE: &[Kind] = &[Kind::Task, Kind::Item];
const MOST_NAMES: usize = 100;

impl NamedNote {
    fn path(&self, directory: &Directory) -> Result<PathBuf, Refusal> {
        directory.note(&self.name, self.within.workflow_id.as_deref(), Kind::ALL)
    }
}

impl WriteOptions {
    fn onto(self, request: Request) -> Request {
        Request { summary: self.summary, expected_updated_at: self.expected_updated_at, ..request }
    }
}

pub(super) fn written<T>(
    directory: &Directory,
    path: &Path,
    needs: Option<SectionSpecs>,
    result: T,
) -> Written<T> {
    let missing_notes = needs.map(|needs| needs.iter().map(|spec| SectionSpec::clone(spec)).collect());
    Written { result, name: directory.name_of(path), written: None, missing_notes }
}

pub(super) fn write(
    directory: &Directory,
    path: &Path,
    work: impl Fn(&mut Transaction) -> Result<Moved, Refusal>,
) -> Reply {
    let moved = write::transact(directory, path, None, work)?.result;
    Ok(written(directory, path, moved.needs.clone(), moved))
}

fn make_move(directory: &Directory, path: &Path, action: &Move, request: &Request) -> Reply {
    write_move(directory, path, action, request, |transaction, request| {
        write::make_move(transaction, path, action, request)
    })
}

/// Git is asked before and after the write, so that nobody waits for it at the folder's lock.
fn write_move(
    directory: &Directory,
    path: &Path,
    action: &Move,
    request: &Request,
    work: impl Fn(&mut Transaction, &Request) -> Result<Moved, Refusal>,
) -> Reply {
    let request = Request { code: directory.caller().code_for(path, [action]), ..request.clone() };
    let mut reply = write(directory, path, |transaction| work(transaction, &request))?;
    reply.result.add_advice(code::advice_after(&reply.result.status, directory, path, directory.caller()));
    Ok(reply)
}

fn created(directory: &Directory, done: Done<Created>) -> Written<Moved> {
    let Created { path, note, .. } = done.result;
    let names = done.written.iter().take(MOST_NAMES).map(|path| directory.name_of(path));
    let needs = note.needs.clone().filter(|needs| !needs.is_empty());
    Written { written: Some(names.collect()), ..written(directory, &path, needs, note) }
}

fn create_in_folder(
    directory: &Directory,
    folder: &Path,
    request: &Request,
    create: impl Fn(&mut Transaction) -> Result<Created, Refusal>,
) -> Reply {
    let done = write::transact_in(directory, folder, |transaction| {
        scaffold::create_once(transaction, request, &create)
    })?;
    Ok(created(directory, done))
}

fn create_in_workflow(
    directory: &Directory,
    workflow: &Path,
    request: &Request,
    create: impl Fn(&mut Transaction) -> Result<Created, Refusal>,
) -> Reply {
    let done = write::transact(directory, workflow, None, |transaction| {
        scaffold::create_once(transaction, request, &create)
    })?;
    Ok(created(directory, done))
}

pub fn advance_agent_state(directory: &Directory, request: Request, given: Advance) -> Reply {
    let path = given.note.path(directory)?;
    // With the core tools, this one stops items too.
    let blocks_item = given.to == Status::Blocked.name()
        && Loader::disk().note_at(&path).is_some_and(|file| file.note.is(Kind::Item));
    let action = if blocks_item { Move::by(Trigger::Block) } else { Move::parse_advance(&given.to) };
    make_move(directory, &path, &action, &given.options.onto(request))
}

pub fn approve_agent_gate(directory: &Directory, request: Request, given: Approve) -> Reply {
    let path = given.note.path(directory)?;
    make_move(directory, &path, &Move::Approve, &given.options.onto(request))
}

pub fn reject_agent_gate(directory: &Directory, request: Request, given: Reject) -> Reply {
    let path = given.note.path(directory)?;
    let request = Request { reason: given.reason, ..given.options.onto(request) };
    make_move(directory, &path, &Move::Reject, &request)
}

pub fn advance_item(directory: &Directory, request: Request, given: AdvanceItem) -> Reply {
    let path = directory.note(&given.item_id, None, &[Kind::Item])?;
    make_move(directory, &path, &Move::parse_advance(&given.trigger), &given.options.onto(request))
}

pub fn append_agent_event(directory: &Directory, request: Request, given: AppendEvent) -> Reply {
    let path = given.note.path(directory)?;
    let request = given.options.onto(request);
    let event = NewEvent {
        kind: given.event_type,
        node_id: given.node_id,
        status: given.status,
        details: given.details.unwrap_or_default(),
    };
    let append = |transaction: &mut Transaction, request: &Request| {
        remarks::append_event(transaction, &path, &event, request)
    };
    match &event.status {
        // An event with a status may stand for a move.
        Some(status) => write_move(directory, &path, &Move::parse_advance(status), &request, append),
        None => write(directory, &path, |transaction| append(transaction, &request)),
    }
}

pub fn upsert_note(directory: &Directory, request: Request, given: UpsertNote) -> Reply {
    let path = directory.note(&given.item_id, given.within.workflow_id.as_deref(), CLAIMABLE)?;
    let request = Request { expected_updated_at: given.expected_updated_at, ..request };
    let placement = if given.append == Some(true) { Placement::Append } else { Placement::Replace };
    write(directory, &path, |transaction| {
        require_task_or_item(transaction.subject(&path)?.1)?;
        sections::write_section(transaction, &path, &given.key, &given.body, placement, &request)
    })
}

fn require_task_or_item(file: &NoteFile) -> Result<(), Refusal> {
    if CLAIMABLE.iter().any(|kind| file.note.is(*kind)) {
        return Ok(());
    }
    Err(Refusal::invalid(format!(
        "`{}` is not a task or an item. Change a workflow with `revise_plan`, or add to any note's log with `append_agent_event`.",
        file.name()
    )))
}

pub fn create_agent_workflow(directory: &Directory, request: Request, given: CreateWorkflow) -> Reply {
    let CreateWorkflow { folder, workflow_id: id, title, goal, approval_mode: mode, tasks, submit } = given;
    // The tasks of two workflows have the same ids, and so may want the same file.
    let folder = directory.folder_to_write(&folder.unwrap_or_else(|| slug(&title)))?;
    let new =
        NewWorkflow { id, title, goal, mode, tasks: tasks.unwrap_or_default(), submit: submit == Some(true) };
    Ok(created(directory, scaffold::create_workflow(directory, &folder, &new, &request)?))
}

pub fn add_agent_task(directory: &Directory, request: Request, given: AddTask) -> Reply {
    let path = directory.note(&given.name, None, &[Kind::Workflow])?;
    create_in_workflow(directory, &path, &request, |transaction| {
        revise::add_task(transaction, &path, &given.task, &request.actor)
    })
}

pub fn revise_plan(directory: &Directory, request: Request, given: RevisePlan) -> Reply {
    let path = directory.note(&given.name, None, &[Kind::Workflow])?;
    let request = given.options.onto(request);
    write(directory, &path, |transaction| {
        if given.submit != Some(true) {
            return revise::revise_plan(transaction, &path, &given.revision, &request);
        }
        let mut revised = Moved::default();
        if !given.revision.is_empty() {
            revised = revise::revise_plan(transaction, &path, &given.revision, &request)?;
        }
        if revised.replayed {
            return Ok(revised);
        }
        let submitted = submit::submit_plan(transaction, &path, &request.actor)?;
        Ok(Moved { added: revised.added, changed: revised.changed, ..submitted })
    })
}

pub fn update_item(directory: &Directory, request: Request, given: UpdateItem) -> Reply {
    let path = directory.note(&given.item_id, None, &[Kind::Item])?;
    let request = given.options.onto(request);
    write(directory, &path, |transaction| revise::update_item(transaction, &path, &given.update, &request))
}

pub fn add_agent_run(directory: &Directory, request: Request, given: AddRun) -> Reply {
    let path = directory.note(&given.name, None, &[Kind::Workflow])?;
    let command = given.command.unwrap_or_default();
    create_in_workflow(directory, &path, &request, |transaction| {
        scaffold::add_run(transaction, &path, given.id.as_ref(), &given.title, &command)
    })
}

pub fn create_item(directory: &Directory, request: Request, given: CreateItem) -> Reply {
    let folder = directory.folder_to_write(&given.folder.unwrap_or_default())?;
    let found_in =
        given.item.found_in.as_deref().map(|name| full_id_at(&directory.note(name, None, CLAIMABLE)?));
    let item = NewItem { found_in: found_in.transpose()?, ..given.item };
    create_in_folder(directory, &folder, &request, |transaction| {
        scaffold::add_item(transaction, &folder, &item, &request.actor)
    })
}

pub fn create_work_tree(directory: &Directory, request: Request, given: CreateTree) -> Reply {
    let folder = directory.folder_to_write(&given.folder.unwrap_or_default())?;
    create_in_folder(directory, &folder, &request, |transaction| {
        scaffold::add_tree(transaction, &folder, &given.tree, &request.actor)
    })
}

pub fn complete_tree(directory: &Directory, request: Request, given: CompleteTree) -> Reply {
    let path = directory.note(&given.item_id, None, &[Kind::Item])?;
    let action = given.trigger.as_deref().map_or(Move::by(Trigger::Complete), Move::parse_advance);
    let request = given.options.onto(request);
    write_move(directory, &path, &action, &request, |transaction, request| {
        write::tree::end_tree(transaction, &path, &action, request)
    })
}

pub fn claim_item(directory: &Directory, request: Request, given: Claim) -> Reply<Claimed> {
    let action = match given.release {
        Some(true) => ClaimAction::Release,
        _ => ClaimAction::hold(given.ttl_seconds.unwrap_or(DEFAULT_SECONDS))?,
    };
    let (path, claimed) = match (given.item_id, action) {
        (Some(name), _) => {
            let path = directory.note(&name, given.among.workflow_id.as_deref(), CLAIMABLE)?;
            let done = write::transact(directory, &path, None, |transaction| {
                claim::claim(transaction, &path, action, &request)
            })?;
            (path, done.result)
        }
        (None, ClaimAction::Release) => {
            return Err(Refusal::invalid("Say which claim to release, with `itemId`."));
        }
        (None, ClaimAction::Hold { .. }) => {
            let (work, is_wanted) = reading::among(directory, &given.among)?;
            claim::claim_next(
                directory,
                &work,
                |file| is_wanted(file) && given.filter.admits(file),
                action,
                &request,
            )?
        }
    };
    Ok(with_missing_commits(directory, &path, claimed))
}

pub(super) fn with_missing_commits(
    directory: &Directory,
    path: &Path,
    mut claimed: Claimed,
) -> Written<Claimed> {
    if claimed.owner.is_some() {
        claimed.note.missing_commits =
            code::advice_after(&claimed.note.status, directory, path, directory.caller()).missing_commits;
    }
    written(directory, path, claimed.note.needs.clone(), claimed)
}
