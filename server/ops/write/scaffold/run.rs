//! A new record of a command run.

use std::path::Path;

use serde_json::json;

use super::checks::{check_names, choose_id, ids_in_other_worktrees};
use super::note::{Created, open_workflow, write_note};
use crate::index::NoteFile;
use crate::model::{Kind, Refusal, Status};
use crate::ops::write::Transaction;

pub fn add_run(
    transaction: &mut Transaction,
    member: &Path,
    id: Option<&String>,
    title: &str,
    command: &str,
) -> Result<Created, Refusal> {
    check_names(title, id)?;
    let workflow = open_workflow(transaction, member)?;
    let (group, head) = transaction.find(&workflow)?;
    let mut runs: Vec<_> = group.of_kind(Kind::Run).map(NoteFile::id).collect();
    let elsewhere = ids_in_other_worktrees(transaction, &head.settings.folder, Kind::Run, Some(head.id()));
    runs.extend(elsewhere.iter().map(String::as_str).filter(|_| id.is_none()));
    let id = choose_id(id, Kind::Run, runs.iter().copied())?;
    let path = workflow.with_file_name(Kind::Run.file_name(&id, title));
    let mut fields = json!({ "id": id, "workflowId": head.id(), "status": Status::Queued });
    if !command.is_empty() {
        // The prose is escaped for Markdown; whoever approves the command must be able to see it exactly.
        fields["command"] = json!(command);
    }
    write_note(
        transaction,
        &path,
        Kind::Run,
        &format!("{id} {title}"),
        &[("Command", command), ("Evidence", "")],
        fields,
    )?;
    Created::of(transaction, path)
}
