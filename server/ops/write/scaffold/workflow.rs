//! A new workflow, with its tasks and its logs.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::checks::{check_links, check_names, check_place, choose_id};
use super::note::{Created, write_note};
use super::task::{NewTask, check_task, task_note};
use crate::index::{FolderSettings, NoteFile};
use crate::model::names::free_id;
use crate::model::wording::list;
use crate::model::{Kind, Mode, Refusal, Status};
use crate::note::fields::LOGS;
use crate::note::{Entry, template};
use crate::ops::load::{Roots, Surface};
use crate::ops::write::scaffold::create_once;
use crate::ops::write::submit::submit_plan;
use crate::ops::write::{Outcome, Request, Transaction, mirror, transact_in};
use crate::vault::Loader;
use crate::vault::worktrees::twins_of_folder;

#[derive(Debug, Clone, Default)]
pub struct NewWorkflow {
    pub id: Option<String>,
    pub title: String,
    pub goal: String,
    pub mode: Option<Mode>,
    pub tasks: Vec<NewTask>,
    /// Sends the plan to the user at once.
    pub submit: bool,
}

pub fn create_workflow(
    surface: &dyn Surface,
    folder: &Path,
    new: &NewWorkflow,
    request: &Request,
) -> Outcome<Created> {
    let elsewhere = if new.id.is_none() { ids_in_use(surface, folder) } else { Vec::new() };
    transact_in(surface, folder, |transaction| {
        create_once(transaction, request, |transaction| {
            let created = add_workflow(transaction, folder, new, &elsewhere)?;
            if new.submit {
                submit_plan(transaction, &created.path, &request.actor)?;
            }
            Created::of(transaction, created.path)
        })
    })
}

fn add_workflow(
    transaction: &mut Transaction,
    folder: &Path,
    new: &NewWorkflow,
    elsewhere: &[String],
) -> Result<Created, Refusal> {
    check_names(&new.title, &new.id)?;
    new.tasks.iter().try_for_each(check_task)?;
    let beside = transaction.index.files_in(folder).filter_map(NoteFile::workflow_id);
    let taken: Vec<_> = beside.chain(elsewhere.iter().map(String::as_str)).collect();
    let id = choose_id(new.id.as_ref(), Kind::Workflow, taken.iter().copied())?;
    let path = folder.join(Kind::Workflow.file_name(&id, &new.title));
    check_place(transaction, &path)?;

    let settings = transaction.loader.settings_of(folder);
    let mut task_paths = Vec::new();
    let mut entries = Vec::new();
    for (task_id, task) in planned_tasks(new, folder, &id)? {
        let path = folder.join(Kind::Task.file_name(&task_id, &task.title));
        task_note(transaction, &path, &id, &task_id, &task, Status::Todo)?;
        let entry = Entry { title: task.title.into(), ..transaction.note(&path)?.note.node.clone() };
        entries.push(mirror::entry(&entry, settings.link_to(&path)));
        task_paths.push(path);
    }
    let files = write_logs(transaction, &settings, &id)?;

    // The workflow comes last, so that a board never lists one whose notes are not all there.
    let mode = new.mode.unwrap_or(Mode::Plan);
    let fields = json!({ "id": id, "title": new.title, "status": Status::Draft, "approvalMode": mode, "files": files, "tasks": entries });
    write_note(
        transaction,
        &path,
        Kind::Workflow,
        &format!("{id} {}", new.title),
        &[("Goal", &new.goal)],
        fields,
    )?;
    check_links(transaction, &task_paths)?;
    Created::of(transaction, path)
}

/// In the whole project, and in its other worktrees.
fn ids_in_use(surface: &dyn Surface, folder: &Path) -> Vec<String> {
    let loader = Loader::disk();
    let twins = twins_of_folder(&loader.settings_of(folder), &Roots::project_of(folder, &loader));
    let projects = [surface.project(), Roots(twins).project()];
    projects.iter().flat_map(|project| project.workflow_ids()).map(str::to_owned).collect()
}

/// Gives the workflow's `files`.
fn write_logs(transaction: &mut Transaction, settings: &FolderSettings, id: &str) -> Result<Value, Refusal> {
    let mut files = json!({});
    for kind in LOGS {
        files[kind.name()] = json!(settings.link_to(&write_log(transaction, &settings.folder, kind, id)?));
    }
    Ok(files)
}

fn write_log(transaction: &mut Transaction, folder: &Path, kind: Kind, id: &str) -> Result<PathBuf, Refusal> {
    let path = folder.join(kind.file_name(id, ""));
    let fields =
        json!({ "workflowId": id, "status": if kind == Kind::Output { "pending" } else { "empty" } });
    write_note(
        transaction,
        &path,
        kind,
        &format!("{id} {}", template::title_of_key(kind.name())),
        &[],
        fields,
    )?;
    Ok(path)
}

/// For a workflow that has lost its output note.
pub fn write_output(transaction: &mut Transaction, workflow: &Path) -> Result<PathBuf, Refusal> {
    let file = transaction.note(workflow)?;
    let (folder, id) = (file.settings.folder.clone(), file.id().to_owned());
    write_log(transaction, &folder, Kind::Output, &id)
}

fn planned_tasks(
    new: &NewWorkflow,
    folder: &Path,
    workflow_id: &str,
) -> Result<Vec<(String, NewTask)>, Refusal> {
    if new.tasks.is_empty() {
        let id = free_id(Kind::Task, std::iter::empty());
        let usual = "Define plan and acceptance criteria";
        // Two workflows in one folder would both want this file.
        let title = if folder.join(Kind::Task.file_name(&id, usual)).exists() {
            format!("Define the plan of {workflow_id}")
        } else {
            usual.to_owned()
        };
        return Ok(vec![(id, NewTask { title, ..NewTask::default() })]);
    }
    let mut ids: Vec<_> = new.tasks.iter().filter_map(|task| task.id.clone()).collect();
    ids.sort();
    let twice: Vec<_> = ids.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| &pair[0]).collect();
    if !twice.is_empty() {
        return Err(Refusal::invalid(format!(
            "Each task needs its own id, but {} is used twice.",
            list(twice, "and")
        )));
    }
    let named = |task: &NewTask| {
        let id = task.id.clone().unwrap_or_else(|| free_id(Kind::Task, ids.iter().map(String::as_str)));
        ids.push(id.clone());
        (id, task.clone())
    };
    Ok(new.tasks.iter().map(named).collect())
}
