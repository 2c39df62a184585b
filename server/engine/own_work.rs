//! Which work someone means who names none.

use super::code::work_under_way;
use crate::index::{Index, NoteFile};
use crate::model::wording::list;
use crate::model::{Actor, Reason, Refusal, Status};
use crate::note::CodeState;

/// The work that `actor` holds, else what was started or submitted on the branch of `code`. `None` if there is none.
pub fn own_work<'a>(
    index: &'a Index,
    actor: &Actor,
    code: Option<&CodeState>,
) -> Result<Option<&'a NoteFile>, Refusal> {
    let branch = code.and_then(|code| code.branch.as_ref());
    let live = || index.files().filter(|file| !file.settings.holds_copies());
    // An agent's shell has another name than its MCP server.
    let is_own_move = |file: &NoteFile| {
        let last = file.note.state_events().rfind(|(_, event)| !event.is_decision);
        *actor == Actor::script() || last.is_some_and(|(_, event)| event.actor.name() == actor.name())
    };
    let is_waiting = |file: &NoteFile| file.note.is_work() && file.note.status() == Some(Status::Review);

    let mut work: Vec<_> = live().filter(|file| file.is_owned_by(actor)).collect();
    let on_branch =
        work_under_way(index).filter(|(_, own)| branch.is_some() && own.branch.as_ref() == branch);
    let on_branch: Vec<_> = on_branch.map(|(file, _)| file).collect();
    // One server may serve agents in several worktrees.
    let worktree = code.and_then(|code| code.worktree.as_ref());
    work.retain(|file| {
        let is_elsewhere = file.note.last_code().is_some_and(|own| own.worktree.as_ref() != worktree);
        !is_elsewhere || on_branch.is_empty()
    });
    if work.is_empty() {
        work.extend(on_branch.into_iter().filter(|file| is_own_move(file)));
    }
    if work.is_empty() && branch.is_none() && *actor != Actor::script() {
        work.extend(live().filter(|file| is_waiting(file) && is_own_move(file)));
    }
    // What waits was submitted or asked about before, and the agent has gone on to other work.
    prefer(&mut work, |file| !is_waiting(file));
    prefer(&mut work, |file| file.note.open_question().is_none());
    work.sort_by_key(|file| &file.path);
    if work.len() > 1 {
        let ids = list(work.iter().map(|file| file.full_id()), "and");
        return Err(Refusal::new(Reason::InvalidArgument, format!("{ids} are under way here. Name one.")));
    }
    Ok(work.pop())
}

fn prefer(work: &mut Vec<&NoteFile>, is_preferred: impl Fn(&NoteFile) -> bool) {
    if work.iter().any(|file| is_preferred(file)) {
        work.retain(|file| is_preferred(file));
    }
}
