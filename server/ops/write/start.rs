//! Claims work and starts it, from wherever it stands, in one write.

use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};

use super::claim::{self, Claimed};
use super::scaffold::{self, NewItem};
use super::sections::{Sections, write_sections};
use super::{Request, Transaction, make_move};
use crate::engine::claims::DEFAULT_SECONDS;
use crate::engine::free_work::is_free_work;
use crate::index::NoteFile;
use crate::model::{Connection, EventKind, Kind, Move, Reason, Refusal, Status, Trigger};
use crate::note::CodeState;
use crate::ops::load::{Surface, Work};
use crate::ops::show::assignment::Assignment;

pub struct Start<'a> {
    pub request: &'a Request,
    /// It renews the claim for as long as it runs.
    pub server: Connection,
    /// The required notes that the agent brings.
    pub notes: &'a Sections,
}

pub struct Started {
    pub claimed: Claimed,
    pub assignment: Assignment,
    /// Where the code stood when the work was last started or handed in, if it was.
    pub earlier_code: Option<CodeState>,
}

impl Start<'_> {
    /// Work that the caller has started already only has its claim renewed.
    pub fn named(&self, transaction: &mut Transaction, path: &Path) -> Result<Started, Refusal> {
        let (group, file) = transaction.subject(path)?;
        let actor = &self.request.actor;
        let is_own = file.is_owned_by(actor);
        let earlier_code = file.note.last_code().filter(|_| !is_own).cloned();
        let replayed = self.request.earlier_run(transaction, &file.note).is_some();
        let way = group.conditions_of(file, transaction.now)?.way_to_start(&file.note, actor)?;
        let ready = group.workflow().filter(|workflow| workflow.note.status() == Some(Status::Ready));
        let (ready, events_before) = (ready.map(|workflow| workflow.path.to_path_buf()), file.note.log.len());

        let on_the_way = Request::by(actor.clone());
        write_sections(transaction, path, self.notes, &on_the_way)?;
        if let Some(workflow) = ready {
            transaction.open_file(&workflow, None)?;
            make_move(transaction, &workflow, &Move::to(Status::Running), &on_the_way)?;
        }
        for step in &way {
            make_move(transaction, path, step, &on_the_way)?;
        }
        // The key belongs to one event, the last.
        let request = Request { key: self.request.key.clone().filter(|_| !replayed), ..self.request.clone() };
        let has_begun = begin(transaction, path, &request)?;
        let is_logged = has_begun || is_own && transaction.note(path)?.note.log.len() == events_before;
        let until = transaction.now + SignedDuration::from_secs(DEFAULT_SECONDS);
        let event = (!is_logged).then_some(EventKind::ClaimTaken);
        claim::write(transaction, path, Some(until), Some(self.server), event, &request)?;

        let (group, file) = transaction.find(path)?;
        Ok(Started {
            claimed: Claimed::of(transaction, path, replayed)?,
            assignment: Assignment::of(&group, file, transaction)?,
            earlier_code,
        })
    }

    pub fn new_item(
        &self,
        transaction: &mut Transaction,
        folder: &Path,
        item: &NewItem,
    ) -> Result<(PathBuf, Started), Refusal> {
        let earlier = transaction
            .index
            .files()
            .find(|file| self.request.earlier_run(transaction, &file.note).is_some());
        let path = match earlier {
            Some(file) => file.path.to_path_buf(),
            None => scaffold::add_item(transaction, folder, item, &self.request.actor)?.path,
        };
        transaction.open_file(&path, None)?;
        Ok((path.clone(), self.named(transaction, &path)?))
    }

    /// Each candidate is judged again under its lock, so whoever loses a race goes on to the next.
    pub fn next(
        &self,
        surface: &dyn Surface,
        work: &Work,
        is_wanted: impl Fn(&NoteFile) -> bool,
    ) -> Result<Option<(PathBuf, Started)>, Refusal> {
        let worktree = self.request.code_state().and_then(|code| code.worktree.as_deref());
        // A request that is sent again has started something already, perhaps through a server that has ended since.
        let has_key = |file: &&NoteFile| {
            let mut keys = file.note.log.iter().filter_map(|event| event.details.request.as_deref());
            self.request.key.as_ref().is_some_and(|key| keys.any(|own| own.request_id == key.request_id))
        };
        let started_before = work.lists.with_server.iter().map(AsRef::as_ref).filter(has_key);
        let free = work.to_start(&self.request.actor, worktree, Timestamp::now(), is_wanted);
        claim::take_first(surface, started_before.chain(free), |transaction, path| {
            let (group, file) = transaction.subject(path)?;
            let is_free = is_free_work(&group, file, transaction.now)
                && file.kept_for_other_than(worktree, transaction.now).is_none();
            if !is_free && self.request.earlier_run(transaction, &file.note).is_none() {
                return Ok(None);
            }
            self.named(transaction, path).map(Some)
        })
    }
}

/// Makes the last move into work, if there is one to make. Work whose schema asks for notes first stays where it
/// is, since the agent learns of those only from the reply.
fn begin(transaction: &mut Transaction, path: &Path, request: &Request) -> Result<bool, Refusal> {
    let file = transaction.note(path)?;
    let Some(step) = step_to_work(file) else {
        if matches!(file.note.status(), Some(Status::Running | Status::Work)) {
            return Ok(false);
        }
        let message = format!("`{}` has been handed in. `submit_work` replaces that submission.", file.id());
        return Err(Refusal::new(Reason::InvalidTransition, message));
    };
    match make_move(transaction, path, &step, request) {
        Err(refusal) if refusal.code == Reason::MissingNotes => Ok(false),
        outcome => outcome.map(|_| true),
    }
}

pub(super) fn advance_to_work(
    transaction: &mut Transaction,
    path: &Path,
    request: &Request,
) -> Result<(), Refusal> {
    while let Some(step) = step_to_work(transaction.note(path)?) {
        make_move(transaction, path, &step, request)?;
    }
    Ok(())
}

/// `None` once work on it is under way, and where no move leads there.
fn step_to_work(file: &NoteFile) -> Option<Move> {
    Some(match (file.note.kind?, file.note.status()?) {
        (Kind::Item, Status::Queue) => Move::by(Trigger::Start),
        (Kind::Task, Status::Todo | Status::Failed) => Move::to(Status::Ready),
        (Kind::Task, Status::Ready) => Move::to(Status::Claimed),
        (Kind::Task, Status::Claimed | Status::Blocked) => Move::to(Status::Running),
        _ => return None,
    })
}
