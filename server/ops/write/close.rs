//! Takes a workflow and its finished tasks to `done`, in one write.

use std::path::Path;

use super::{Moved, Request, Transaction, make_move};
use crate::model::{Move, Reason, Refusal, Status};

pub fn close(transaction: &mut Transaction, path: &Path, request: &Request) -> Result<Moved, Refusal> {
    let (group, file) = transaction.subject(path)?;
    group.require_closable(file)?;
    Refusal::if_stale(request.is_stale_in(&group, file))?;
    let from = file.note.status();
    let tasks = group.planned().filter_map(|node| node.file);
    let verified: Vec<_> = tasks
        .filter(|task| task.note.status() == Some(Status::Verified))
        .map(|task| task.path.clone())
        .collect();
    let on_the_way = Request::by(request.actor.clone());
    for task in &verified {
        transaction.open_unchanged(task)?;
        make_move(transaction, task, &Move::to(Status::Done), &on_the_way)?;
    }
    let decision = Request { expected_updated_at: None, expected_coverage: None, ..request.clone() };
    while let Some(step) = next_step(transaction, path)? {
        make_move(transaction, path, &step, if step == Move::Approve { &decision } else { &on_the_way })?;
    }
    let moved = Moved { from, ..Moved::of(transaction, path)? };
    if moved.status != Status::Done.name() {
        let message = format!("`{}` is `{}`. It can be closed once it is `running`.", moved.id, moved.status);
        return Err(Refusal::new(Reason::InvalidTransition, message));
    }
    Ok(moved)
}

fn next_step(transaction: &Transaction, path: &Path) -> Result<Option<Move>, Refusal> {
    transaction.find(path).map(|(group, file)| group.step_to_close(file))
}
