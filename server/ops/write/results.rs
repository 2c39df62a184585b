//! Records what `agent-notes run` has run.

use std::path::Path;

use crate::engine::checks::nothing_to_run;
use crate::model::paths::name_of;
use crate::model::{Actor, EventKind, Kind, Move, Reason, Refusal, Status};
use crate::note::{Change, Detail, Details, RequestKey};
use crate::ops::load::Surface;
use crate::ops::show::code::Caller;
use crate::ops::write::{Moved, Request, Transaction, limits, make_move, transact};
use crate::vault::locate;
use crate::vault::receipts::{self, Receipt};

/// Makes a run note `running`, if it is not yet.
pub fn start_run(transaction: &mut Transaction, path: &Path, actor: &Actor) -> Result<(), Refusal> {
    let (group, file) = transaction.find(path)?;
    group.require_approved_commands(file)?;
    if file.note.status() == Some(Status::Running) {
        return Ok(());
    }
    make_move(transaction, path, &Move::to(Status::Running), &Request::by(actor.clone())).map(drop)
}

pub fn record(transaction: &mut Transaction, receipt: &Receipt, request: &Request) -> Result<Moved, Refusal> {
    let path = &receipt.note;
    let (_, file) = transaction.subject(path)?;
    if request.earlier_run(transaction, &file.note).is_some() {
        return Moved::of(transaction, path);
    }
    if file.note.is(Kind::Run) {
        return end_run(transaction, receipt, request);
    }
    if !file.note.is_work() {
        return Err(nothing_to_run(file));
    }
    let details = Details { code: receipt.code.clone().map(Box::new), ..Details::default() };
    let mut event =
        request.event(EventKind::ChecksRun.name(), file, transaction.stamp(&file.note), None, details);
    event.add(Detail::Checks(receipt.results.clone()));
    let changes: Vec<_> = transaction.new_updated_at(path)?.into_iter().chain([Change::Log(event)]).collect();
    transaction.change(path, &changes)?;
    transaction.keep_within(path, limits::NOTE_BYTES_FOR_TEXT)?;
    Moved::of(transaction, path)
}

fn end_run(transaction: &mut Transaction, receipt: &Receipt, request: &Request) -> Result<Moved, Refusal> {
    let path = &receipt.note;
    let command = transaction.note(path)?.note.metadata.command.as_ref().map(|command| &*command.0);
    let Some(result) = receipt.results.iter().find(|result| Some(&*result.end.command) == command) else {
        let message =
            format!("The command of `{}` changed while it ran, so nothing was recorded.", name_of(path));
        return Err(Refusal::new(Reason::Stale, message));
    };
    start_run(transaction, path, &request.actor)?;
    let request = Request { result: Some(result.clone()), ..request.clone() };
    make_move(transaction, path, &Move::to(result.end.status()), &request)
}

/// Records the results that wait in the caller's worktree. `notes` is a path among the notes.
pub fn collect(surface: &dyn Surface, caller: &Caller, notes: &Path) {
    for (file, mut receipt) in caller.top(notes).map(|top| receipts::left_in(&top)).unwrap_or_default() {
        // Two writers may find it at once.
        let key = RequestKey { request_id: name_of(&file).to_owned(), call: None, connection: None };
        let request = Request { key: Some(key), ..Request::by(Actor::script()) };
        receipt.note = locate(&receipt.note);
        if surface.admit(&receipt.note).is_err() {
            continue;
        }
        match transact(surface, &receipt.note, None, |transaction| record(transaction, &receipt, &request)) {
            Err(refusal) if matches!(refusal.code, Reason::Busy | Reason::WriteFailed) => return,
            Err(refusal) => tracing::warn!(?file, "cannot record a result: {}", refusal.message),
            Ok(_) => {}
        }
        let _ = std::fs::remove_file(file);
    }
}
