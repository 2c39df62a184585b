//! Adds one task to a plan.

use std::path::Path;

use crate::model::{Actor, Refusal, Status};
use crate::note::Detail;
use crate::ops::write::approval::{OthersChanges, approving_own_changes};
use crate::ops::write::revise::plan::log_revision;
use crate::ops::write::scaffold::{Created, NewTask, check_links, id_for_task, open_workflow, write_task};
use crate::ops::write::{Request, Transaction};

pub fn add_task(
    transaction: &mut Transaction,
    member: &Path,
    task: &NewTask,
    actor: &Actor,
) -> Result<Created, Refusal> {
    let workflow = open_workflow(transaction, member)?;
    let id = id_for_task(transaction, &workflow, task, &[])?;
    transaction.open_file(&workflow, None)?;
    let path = approving_own_changes(transaction, &workflow, actor, |transaction| {
        let others = OthersChanges::before_edit(transaction, &workflow)?;
        let path = write_task(transaction, &workflow, &id, task, Status::Todo)?;
        check_links(transaction, std::slice::from_ref(&path))?;
        let what = [Detail::Added(vec![id.clone()])].into_iter().chain(others.marks(
            transaction,
            &workflow,
            actor,
        )?);
        log_revision(transaction, &workflow, what, &Request::by(actor.clone()))?;
        Ok(path)
    })?;
    let mut created = Created::of(transaction, path)?;
    let (group, file) = transaction.find(&created.path)?;
    created.note.changed = Vec::from_iter(group.shows_change(file).then_some(id));
    Ok(created)
}
