//! A change that the user makes through a command is approved by that act.

use std::path::{Path, PathBuf};

use super::covers::attach_covers;
use super::event::log;
use crate::engine::Group;
use crate::index::NoteFile;
use crate::model::{Actor, EventKind, Kind, Refusal, Subject};
use crate::note::{Coverage, Details};
use crate::ops::write::approval::event::{gate_of, mode_in_force};
use crate::ops::write::{Request, Transaction};

/// Runs `work` on the note at `path`. Only the parts that it changes are approved, not what an agent changed before.
pub fn approving_own_changes<T>(
    transaction: &mut Transaction,
    path: &Path,
    actor: &Actor,
    work: impl FnOnce(&mut Transaction) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    if !actor.is_user() {
        return work(transaction);
    }
    let (group, file) = transaction.find(path)?;
    let own = Some(file).filter(|file| !file.note.is(Kind::Workflow) && group.rests_on_approval(file));
    let plan = group.workflow().filter(|_| group.plan_passed());
    let state = |decided: Option<&NoteFile>, subject| {
        Some((decided?.path.to_path_buf(), subject, covered_now(&group, decided?, subject)?))
    };
    let before: Vec<(PathBuf, _, _)> =
        [state(own, Subject::Submission), state(plan, Subject::Plan)].into_iter().flatten().collect();
    let result = work(transaction)?;
    for (decided, subject, before) in before {
        approve_since(transaction, &decided, subject, &before)?;
    }
    Ok(result)
}

/// `None` when there is no approval to amend.
fn covered_now(group: &Group, decided: &NoteFile, subject: Subject) -> Option<Coverage> {
    let approved = decided.approved(subject).filter(|approved| !approved.is_unknown)?;
    Some(group.coverage(decided, subject, Some(&approved.coverage)))
}

fn approve_since(
    transaction: &mut Transaction,
    path: &Path,
    subject: Subject,
    before: &Coverage,
) -> Result<(), Refusal> {
    let (group, decided) = transaction.find(path)?;
    let Some((approved, now)) = decided.approved(subject).zip(covered_now(&group, decided, subject)) else {
        return Ok(());
    };
    let approved = group.with_present_ids(approved, &now);
    let mut target = approved.clone().into_owned();
    before.differences(&now).iter().for_each(|difference| target.accept(difference, &now));
    if target == *approved {
        return Ok(());
    }
    let details = Details {
        gate: Some(gate_of(decided, subject)),
        mode: mode_in_force(&group, decided),
        ..Details::default()
    };
    let at = transaction.stamp_after(group.members.iter().map(|member| &member.note));
    let mut event =
        Request::by(Actor::User).event(EventKind::ChangeApproved.name(), decided, at, None, details);
    attach_covers(&mut event, transaction, decided, subject, &target)?;
    transaction.open_file(path, None)?;
    log(transaction, path, event)
}
