//! Completes or cancels an item with all that is under it.

use std::path::{Path, PathBuf};

use super::reply::Skipped;
use crate::engine::tree::tree_in_order;
use crate::model::wording::list;
use crate::model::{Code, Kind, Move, Refusal, Trigger};
use crate::note::Details;
use crate::ops::write::reply::TreeOutcome;
use crate::ops::write::{Moved, Request, Transaction, make_move, moves, record};

struct Step {
    id: String,
    path: PathBuf,
    waits_for: Vec<String>,
}

pub fn end_tree(
    transaction: &mut Transaction,
    root: &Path,
    action: &Move,
    request: &Request,
) -> Result<Moved, Refusal> {
    let (group, file) = transaction.subject(root)?;
    if !file.note.is(Kind::Item) || ![Trigger::Complete, Trigger::Cancel].map(Move::by).contains(action) {
        return Err(Refusal::invalid("Only an item has a tree, and it is ended by `complete` or `cancel`."));
    }
    Refusal::if_stale(request.is_stale(file))?;
    if let Some(broken) = group.members.iter().find(|member| !member.note.is_readable()) {
        let message =
            format!("`{}` cannot be read, and may be a part of the tree. Mend it first.", broken.name());
        return Err(Refusal::new(Code::UnreadableNote, message));
    }
    let root_id = file.id().to_owned();
    let request = &Request { expected_updated_at: None, ..request.clone() };
    let mut steps = Vec::new();
    for step in
        tree_in_order(&group, &root_id).into_iter().filter(|step| group.unmet(step.node.id()).is_some())
    {
        let waits_for = step.waits_for.into_iter().map(str::to_owned).collect();
        steps.extend(step.node.file.map(|file| Step {
            id: file.id().to_owned(),
            path: file.path.to_path_buf(),
            waits_for,
        }));
    }

    let mut outcome = TreeOutcome::default();
    let mut moves = Vec::new();
    for step in steps {
        transaction.open_unchanged(&step.path)?;
        let (group, file) = transaction.find(&step.path)?;
        let decide = || {
            group.require_writable(file)?;
            let open: Vec<_> = step.waits_for.iter().filter(|id| group.unmet(id).is_some()).collect();
            if !open.is_empty() {
                return Err(Refusal::new(
                    Code::DependenciesUnmet,
                    format!("It waits for {}.", list(open, "and")),
                ));
            }
            request.conditions(&group, file, transaction.now)?.decide(action, &request.actor)
        };
        match decide() {
            Err(Refusal { code, message, .. }) => {
                outcome.skipped.push(Skipped { id: step.id, code, message });
                continue;
            }
            // Only the root's ancestors follow. Within the tree, a cascade would complete what is to be cancelled.
            Ok(_) if step.id == root_id => moves.push(make_move(transaction, &step.path, action, request)?),
            Ok(decision) => {
                let changes = record::changes_in_group(
                    transaction,
                    &group,
                    file,
                    &decision,
                    request,
                    Details::default(),
                )?;
                transaction.change(&step.path, &changes)?;
                moves.push(Moved { from: Some(decision.from), ..Moved::of(transaction, &step.path)? });
            }
        }
        outcome.completed.push(step.id);
    }
    let group = transaction.find(root)?.0;
    let unblocked = moves::unblocked(&group, &moves, transaction.now);
    let own = moves.pop_if(|moved| moved.id == root_id).map_or_else(|| Moved::of(transaction, root), Ok)?;
    Ok(Moved { unblocked: Some(unblocked), tree: Some(outcome), ..own })
}
