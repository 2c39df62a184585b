//! Approving or rejecting what has changed since an approval.

use std::path::{Path, PathBuf};

use super::covers::{attach_covers, entries};
use super::event::log;
use super::put_back::put_back;
use crate::engine::Group;
use crate::index::NoteFile;
use crate::model::wording::list;
use crate::model::{EventKind, Gate, Part, Reason, Refusal, Subject};
use crate::note::{
    Change, Coverage, Detail, Details, Difference, Event, ITSELF, Key, PartValue, RareDetails,
};
use crate::ops::write::approval::event::{gate_of, mode_in_force};
use crate::ops::write::{Moved, Request, Transaction};

/// The changes to one approval that a decision settles.
struct Settlement {
    decided: PathBuf,
    subject: Subject,
    /// Under the present ids. `None` when only the mode was lowered.
    approved: Option<Coverage>,
    now: Coverage,
    differences: Vec<Difference>,
    is_unknown: bool,
    settles_mode: bool,
    /// The one task whose change to the plan it is.
    task: Option<String>,
}

pub fn decide_change(
    transaction: &mut Transaction,
    path: &Path,
    kind: EventKind,
    request: &Request,
) -> Result<Moved, Refusal> {
    let (group, file) = transaction.find(path)?;
    if let Some(code) = group.later_code(file) {
        let details = Details {
            gate: Some(Gate::Change),
            code: Some(Box::new(code.clone())),
            ..request.verdict(kind).into()
        };
        let mut event = request.event(kind.name(), file, transaction.stamp(&file.note), None, details);
        let approves = kind == EventKind::ChangeApproved;
        request.attach_code_change(&mut event, approves.then_some(code));
        drop(group);
        log(transaction, path, event)?;
        let verb = if approves { "approved" } else { "rejected" };
        return Ok(Moved::of(transaction, path)?.with_change(format!("{verb} the later code")));
    }
    let settlements =
        [Subject::Submission, Subject::Plan].map(|subject| Settlement::of(&group, file, subject));
    let described: Vec<_> = group.changes_to_decide(file).map(|change| change.id().to_owned()).collect();
    let count = described.len();
    let differed_from_plan = settlements[1].is_some();
    for settlement in settlements.into_iter().flatten() {
        transaction.open_file(&settlement.decided, None)?;
        match kind {
            EventKind::ChangeApproved => settlement.approve(transaction, request)?,
            _ => settlement.reject(transaction, request)?,
        }
    }
    let (group, file) = transaction.find(path)?;
    if !differed_from_plan && group.changes_to_decide(file).any(|change| change.subject == Subject::Plan) {
        let message = format!(
            "The text that you reviewed is not that of the approved plan, so putting it back would change the plan. Approve `{}` as it is, or take the task up again.",
            file.id()
        );
        return Err(Refusal::new(Reason::InvalidTransition, message));
    }
    let what = if count == 1 { "the change".to_owned() } else { format!("{count} changes") };
    let verb = if kind == EventKind::ChangeApproved { "approved" } else { "rejected and took back" };
    Ok(Moved::of(transaction, path)?.with_change(format!("{verb} {what}")))
}

impl Settlement {
    fn of(group: &Group, file: &NoteFile, subject: Subject) -> Option<Settlement> {
        let changes: Vec<_> =
            group.changes_to_decide(file).filter(|change| change.subject == subject).collect();
        let decided = changes.first()?.decided;
        let approved =
            decided.approved(subject).filter(|_| changes.iter().any(|change| !change.is_of_mode()));
        let earlier = approved.filter(|approved| !approved.is_unknown).map(|approved| &*approved.coverage);
        let now = group.coverage(decided, subject, earlier);
        let of_content = changes.iter().filter(|change| !change.is_of_mode());
        Some(Settlement {
            decided: decided.path.to_path_buf(),
            subject,
            approved: approved.map(|approved| group.with_present_ids(approved, &now).into_owned()),
            now,
            differences: of_content.map(|change| change.difference.clone()).collect(),
            is_unknown: changes.iter().any(|change| change.is_unknown),
            settles_mode: changes.iter().any(|change| change.is_of_mode()),
            task: (!decided.is_same(file)).then(|| file.id().to_owned()),
        })
    }

    /// The approved state with these changes in it.
    fn accepted(&self) -> Option<Coverage> {
        if self.is_unknown {
            return Some(self.now.clone());
        }
        let mut accepted = self.approved.clone()?;
        self.differences.iter().for_each(|difference| accepted.accept(difference, &self.now));
        Some(accepted)
    }

    fn event(&self, transaction: &Transaction, kind: EventKind, request: &Request) -> Result<Event, Refusal> {
        let (group, decided) = transaction.subject(&self.decided)?;
        let gate = if self.approved.is_some() { gate_of(decided, self.subject) } else { Gate::Change };
        let accepts_mode = self.settles_mode && kind == EventKind::ChangeApproved;
        let mode = if accepts_mode { decided.note.metadata.mode } else { mode_in_force(&group, decided) };
        let details = Details {
            gate: Some(gate),
            mode,
            rare: RareDetails { task: self.task.as_deref().map(Into::into), ..request.verdict(kind) }.boxed(),
            ..Details::default()
        };
        let at = transaction.stamp_after(group.members.iter().map(|member| &member.note));
        Ok(request.event(kind.name(), decided, at, None, details))
    }

    fn approve(&self, transaction: &mut Transaction, request: &Request) -> Result<(), Refusal> {
        let mut event = self.event(transaction, EventKind::ChangeApproved, request)?;
        let decided = transaction.note(&self.decided)?;
        match self.accepted() {
            Some(accepted) => {
                self.require_whole(&accepted)?;
                attach_covers(&mut event, transaction, decided, self.subject, &accepted)?;
            }
            None => event.add(Detail::Covers(Vec::new())),
        }
        log(transaction, &self.decided, event)
    }

    fn reject(&self, transaction: &mut Transaction, request: &Request) -> Result<(), Refusal> {
        if self.is_unknown {
            let message = "The approved text cannot be read, so it cannot be put back. Upgrade agent-notes, or review the note and approve it as it is.";
            return Err(Refusal::new(Reason::InvalidTransition, message));
        }
        let mut event = self.event(transaction, EventKind::ChangeRejected, request)?;
        let (group, decided) = transaction.find(&self.decided)?;
        let mode = group.mode_that_was_lowered().filter(|_| self.settles_mode);
        if let Some((approved, rejected)) = self.approved.as_ref().zip(self.accepted()) {
            let mut restored = self.now.clone();
            self.now
                .differences(approved)
                .iter()
                .filter(|back| self.is_about(&back.id))
                .for_each(|back| restored.accept(back, approved));
            self.require_whole(&restored)?;
            event.add(Detail::Rejected(entries(transaction, decided, approved, &rejected)?));
            put_back(transaction, &self.decided, self.subject, &restored, request)?;
        }
        if let Some(mode) = mode {
            transaction.change(&self.decided, &[Change::set(Key::ApprovalMode, mode.name())])?;
        }
        event.at = transaction.stamp(&transaction.note(&self.decided)?.note);
        log(transaction, &self.decided, event)
    }

    fn is_about(&self, id: &str) -> bool {
        self.differences.iter().any(|difference| difference.id == id)
    }

    /// Deciding one task alone must not leave a link to a task that the plan then lacks.
    fn require_whole(&self, plan: &Coverage) -> Result<(), Refusal> {
        let Some(task) = &self.task else { return Ok(()) };
        let mut others = Vec::new();
        for (id, parts) in plan.notes().iter().filter(|(id, _)| *id != ITSELF) {
            for part in [Part::ParentId, Part::DependsOn] {
                let Some(PartValue::Ids { ids: linked, .. }) = parts.get(&part) else { continue };
                let lacking = linked
                    .split(' ')
                    .filter(|linked| plan.get(linked).is_none() && (id == task || linked == task));
                others.extend(lacking.map(|linked| if id == task { linked } else { id.as_str() }));
            }
        }
        if others.is_empty() {
            return Ok(());
        }
        let message = format!(
            "This change goes together with that of {}. Decide on the workflow, which takes them all.",
            list(others, "and")
        );
        Err(Refusal::new(Reason::InvalidTransition, message))
    }
}
