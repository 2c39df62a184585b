//! Taking a task out of the plan, and bringing it back.

use std::path::Path;

use crate::model::Refusal;
use crate::note::{Change, Details, Key, RareDetails};
use crate::ops::write::{Request, Transaction, mirror, record};

/// A task without a note loses its entry in the mirror.
pub fn drop_task(
    transaction: &mut Transaction,
    workflow: &Path,
    id: &str,
    request: &Request,
) -> Result<(), Refusal> {
    let (group, head) = transaction.find(workflow)?;
    let Some(task) = group.node(id).and_then(|node| node.file) else {
        let entry = head.note.tasks.iter().position(|entry| entry.id.as_str() == id);
        let removal = Vec::from_iter(entry.map(|at| Change::Remove(Key::Tasks.into(), at)));
        return mirror::edit(transaction, workflow, removal);
    };
    let path = task.path.to_path_buf();
    transaction.open_unchanged(&path)?;
    let (group, file) = transaction.subject(&path)?;
    if file.note.is_dropped() {
        return Ok(());
    }
    let decision = group.conditions_of(file, transaction.now)?.decide_drop(&request.actor)?;
    let rare = RareDetails { reason: request.reason(), ..RareDetails::default() }.boxed();
    let details = Details { dropped: true, rare, ..Details::default() };
    let mut changes = vec![Change::set(Key::Dropped, true)];
    changes.extend(record::changes_in_group(transaction, &group, file, &decision, request, details)?);
    transaction.change(&path, &changes)?;
    mirror::follow_move(transaction, &path)
}

pub fn bring_back(transaction: &mut Transaction, path: &Path, request: &Request) -> Result<(), Refusal> {
    let (group, file) = transaction.subject(path)?;
    let back = crate::model::Move::to(crate::model::Status::Todo);
    let decision = group.conditions_of(file, transaction.now)?.decide(&back, &request.actor)?;
    let changes =
        record::changes_in_group(transaction, &group, file, &decision, request, Details::default())?;
    transaction.change(path, &changes)?;
    mirror::follow_move(transaction, path)
}
