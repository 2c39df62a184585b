//! A new task, with its entry in the mirror.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::Proof;
use super::checks::{check_names, choose_id, ids_in_other_worktrees};
use super::note::write_note;
use crate::model::{Complexity, Kind, Priority, Refusal, Status, Subject};
use crate::note::{Change, Entry, Key, Pointer};
use crate::ops::write::{Transaction, limits, mirror};

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
pub struct NewTask {
    /// Without it, the next free one.
    pub id: Option<String>,
    pub title: String,
    pub goal: Option<String>,
    /// What the reviewer will hold the work against.
    pub acceptance_criteria: Option<String>,
    #[serde(alias = "parentId")]
    pub parent_id: Option<String>,
    /// The tasks that must be verified or done before this one starts.
    #[serde(alias = "dependsOn")]
    pub depends_on: Option<Vec<String>>,
    /// A schema from the config.
    #[serde(alias = "itemType")]
    pub item_type: Option<String>,
    pub priority: Option<Priority>,
    pub complexity: Option<Complexity>,
    #[serde(flatten)]
    pub proof: Proof,
}

impl From<&Entry> for NewTask {
    fn from(entry: &Entry) -> NewTask {
        NewTask {
            id: Some(entry.id.value.to_string()),
            title: if entry.title.is_empty() { &entry.id.value } else { &entry.title }.to_string(),
            parent_id: entry.parent_id().map(str::to_owned),
            depends_on: Some(entry.dependency_ids().map(str::to_owned).collect()),
            ..NewTask::default()
        }
    }
}

pub(super) fn check_task(task: &NewTask) -> Result<(), Refusal> {
    check_names(&task.title, task.id.iter().chain(&task.parent_id).chain(task.depends_on.iter().flatten()))
}

pub(super) fn task_note(
    transaction: &mut Transaction,
    path: &Path,
    workflow_id: &str,
    id: &str,
    task: &NewTask,
    status: Status,
) -> Result<(), Refusal> {
    let mut fields = json!({
        "id": id, "workflowId": workflow_id, "parentId": task.parent_id, "dependsOn": task.depends_on.as_deref().unwrap_or_default(), "status": status,
    });
    if let Some(item_type) = &task.item_type {
        fields["itemType"] = json!(item_type);
    }
    if let Some(priority) = task.priority {
        fields["priority"] = json!(priority);
    }
    if let Some(complexity) = task.complexity {
        fields["complexity"] = json!(complexity);
    }
    task.proof.add_to(&mut fields)?;
    let sections = [
        ("Goal", task.goal.as_deref()),
        ("Acceptance Criteria", task.acceptance_criteria.as_deref()),
        ("Evidence", None),
    ];
    write_note(
        transaction,
        path,
        Kind::Task,
        &format!("{id} {}", task.title),
        &sections.map(|(name, text)| (name, text.unwrap_or_default())),
        fields,
    )
}

/// Writes a task note beside its workflow, which has been opened, and mirrors it.
pub fn write_task(
    transaction: &mut Transaction,
    workflow: &Path,
    id: &str,
    task: &NewTask,
    status: Status,
) -> Result<PathBuf, Refusal> {
    let workflow_id = transaction.subject(workflow)?.1.id().to_owned();
    let path = workflow.with_file_name(Kind::Task.file_name(id, &task.title));
    task_note(transaction, &path, &workflow_id, id, task, status)?;

    let (head, file) = (transaction.note(workflow)?, transaction.note(&path)?);
    let mut changes = mirror::changes(head, file, true);
    let entry = head.note.tasks.iter().find(|entry| entry.id.as_str() == id);
    if entry.and_then(|entry| entry.file.as_ref()).is_some_and(|link| !file.is_named_by(link.as_str())) {
        changes.push(Change::Set(
            Pointer { entry: Some(id.to_owned()), key: Key::File },
            head.settings.link_to(&path).into(),
        ));
    }
    mirror::edit(transaction, workflow, changes)?;
    transaction.keep_within(workflow, limits::NOTE_BYTES_FOR_TEXT)?;
    Ok(path)
}

/// The task's own id, or one that nothing names yet. `chosen` has the ids of other tasks that are being added.
pub fn id_for_task(
    transaction: &Transaction,
    workflow: &Path,
    task: &NewTask,
    chosen: &[&str],
) -> Result<String, Refusal> {
    check_task(task)?;
    let (group, head) = transaction.find(workflow)?;
    let mut taken: Vec<_> = group.nodes.iter().map(|node| node.id()).collect();
    let elsewhere = ids_in_other_worktrees(transaction, &head.settings.folder, Kind::Task, Some(head.id()));
    if task.id.is_none() {
        taken.extend(chosen);
        taken.extend(elsewhere.iter().map(String::as_str));
        taken.extend(group.named_ids());
        taken.extend(
            head.approved(Subject::Plan)
                .into_iter()
                .flat_map(|plan| plan.coverage.notes().iter().map(|(id, _)| id.as_str())),
        );
    }
    choose_id(task.id.as_ref(), Kind::Task, taken.iter().copied())
}
