//! Taking, renewing and releasing a claim.

use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use crate::engine::claims::SECONDS;
use crate::engine::free_work::is_free_work;
use crate::engine::rework::remarks_on;
use crate::index::NoteFile;
use crate::model::time::spell_time;
use crate::model::{Connection, EventKind, Reason, Refusal};
use crate::note::{Change, Details, Key, RareDetails, Remark};
use crate::ops::load::{Surface, Work};
use crate::ops::show::card::Rejection;
use crate::ops::show::next;
use crate::ops::write::{Done, Moved, Request, Transaction, limits, make_move, transact};

#[derive(Debug, Clone, Copy)]
pub enum ClaimAction {
    Hold { seconds: i64 },
    Release,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Claimed {
    #[serde(flatten)]
    pub note: Moved,
    pub owner: Option<String>,
    pub claim_expires_at: Option<String>,
    /// Why the work has come back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rejection: Option<Rejection>,
    /// What the user said about it in an approval.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<Remark>,
}

impl Claimed {
    pub fn of(transaction: &Transaction, path: &Path, replayed: bool) -> Result<Claimed, Refusal> {
        let (group, file) = transaction.find(path)?;
        let note = &file.note;
        let metadata = &note.metadata;
        Ok(Claimed {
            note: Moved { replayed, ..Moved::of(transaction, path)? },
            owner: metadata.owner.as_deref().map(str::to_owned),
            claim_expires_at: metadata.claim_expires.map(spell_time),
            rejection: note.rejection().map(Rejection::from),
            remarks: remarks_on(&group, file).into_iter().cloned().collect(),
        })
    }
}

impl ClaimAction {
    pub fn hold(seconds: i64) -> Result<ClaimAction, Refusal> {
        if !SECONDS.contains(&seconds) {
            return Err(Refusal::invalid(format!(
                "A claim lasts {} to {} seconds.",
                SECONDS.start(),
                SECONDS.end()
            )));
        }
        Ok(ClaimAction::Hold { seconds })
    }
}

pub fn claim(
    transaction: &mut Transaction,
    path: &Path,
    action: ClaimAction,
    request: &Request,
) -> Result<Claimed, Refusal> {
    let (group, file) = transaction.subject(path)?;
    let now = transaction.now;
    let replayed = was_run_before(transaction, file, request);
    let conditions = || group.conditions_of(file, now);
    match action {
        _ if replayed => {}
        ClaimAction::Release => {
            if conditions()?.can_release(&request.actor)? {
                write(transaction, path, None, None, Some(EventKind::ClaimReleased), request)?;
            }
        }
        ClaimAction::Hold { seconds } => {
            // A renewal has no event, or a long job would fill its log with them.
            let event = file.claim(now).is_none().then_some(EventKind::ClaimTaken);
            for step in conditions()?.way_to_claim(&file.note, &request.actor)? {
                make_move(transaction, path, &step, &Request::by(request.actor.clone()))?;
            }
            write(transaction, path, Some(now + SignedDuration::from_secs(seconds)), None, event, request)?;
        }
    }
    Claimed::of(transaction, path, replayed)
}

/// A claim belongs to its connection, so only its owner finds it again.
fn was_run_before(transaction: &Transaction, file: &NoteFile, request: &Request) -> bool {
    let earlier = request.earlier_run(transaction, &file.note);
    earlier.is_some_and(|event| event.details.rare().owner.as_deref() == Some(&request.actor.owner_name()))
}

/// `server` renews the claim for as long as it runs.
pub(super) fn write(
    transaction: &mut Transaction,
    path: &Path,
    until: Option<Timestamp>,
    server: Option<Connection>,
    event: Option<EventKind>,
    request: &Request,
) -> Result<(), Refusal> {
    let file = transaction.note(path)?;
    let owner = request.actor.owner_name();
    let at = transaction.stamp(&file.note);
    let until = until.map(spell_time);
    let mut changes = vec![
        Change::set(Key::Owner, until.as_ref().map(|_| owner.as_str())),
        Change::set(Key::ClaimExpiresAt, until.as_deref()),
        Change::set(Key::UpdatedAt, at.as_str()),
    ];
    if server.is_some() || file.note.metadata.claim_server.is_some() {
        changes.push(Change::set(Key::ClaimServer, server.map(|server| server.to_string())));
    }
    if let Some(kind) = event {
        let claim =
            RareDetails { owner: Some(owner.into()), until: until.map(Into::into), ..RareDetails::default() };
        let details = Details { code: request.code_state().cloned().map(Box::new), ..claim.into() };
        changes.push(Change::Log(request.event(kind.name(), file, at, None, details)));
    }
    transaction.change(path, &changes)?;
    transaction.keep_within(path, limits::NOTE_BYTES_FOR_AGENTS)
}

/// Claims the first free note of `work`. Each is judged again under its lock, so whoever loses a race
/// goes on to the next.
pub fn claim_next(
    surface: &dyn Surface,
    work: &Work,
    is_wanted: impl Fn(&NoteFile) -> bool,
    action: ClaimAction,
    request: &Request,
) -> Result<(PathBuf, Claimed), Refusal> {
    let now = Timestamp::now();
    // A request that is sent again may hold one already.
    let held = work.held_by(&request.actor, now, &is_wanted);
    let candidates = held.into_iter().chain(work.free(&request.actor, &is_wanted));
    let claimed = take_first(surface, candidates, |transaction, path| {
        claim_if_free(transaction, path, action, request)
    })?;
    claimed.ok_or_else(|| Refusal::new(Reason::NotFound, next::why_nothing_is_free(work, &is_wanted)))
}

/// The first of the notes for which `take` gives something.
pub(super) fn take_first<'a, T>(
    surface: &dyn Surface,
    candidates: impl Iterator<Item = &'a NoteFile>,
    take: impl Fn(&mut Transaction, &Path) -> Result<Option<T>, Refusal>,
) -> Result<Option<(PathBuf, T)>, Refusal> {
    for file in candidates {
        match transact(surface, &file.path, None, |transaction| take(transaction, &file.path)) {
            Ok(Done { result: Some(taken), .. }) => return Ok(Some((file.path.to_path_buf(), taken))),
            Err(refusal) if matches!(refusal.code, Reason::Busy | Reason::WriteFailed) => {
                return Err(refusal);
            }
            _ => {}
        }
    }
    Ok(None)
}

fn claim_if_free(
    transaction: &mut Transaction,
    path: &Path,
    action: ClaimAction,
    request: &Request,
) -> Result<Option<Claimed>, Refusal> {
    let (group, file) = transaction.subject(path)?;
    if !is_free_work(&group, file, transaction.now) && !was_run_before(transaction, file, request) {
        return Ok(None);
    }
    claim(transaction, path, action, request).map(Some)
}
