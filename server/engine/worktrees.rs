//! What the other worktrees mean for a note: that it is only a copy, or that its work is taken there.

use std::path::Path;

use jiff::Timestamp;

use super::Group;
use super::claims::{Claim, is_open_to_claims};
use super::rework::awaits_rework;
use crate::index::{FolderSettings, NoteFile, Twin};
use crate::model::Status;
use crate::model::paths::name_of;
use crate::model::wording::excerpt;
use crate::model::{EventKind, Reason, Refusal};
use crate::note::CodeState;
use crate::note::{LogEntry, Note};

/// Refuses to write a copy: nobody who follows the live notes would see it.
pub fn require_live(settings: &FolderSettings, path: &Path) -> Result<(), Refusal> {
    if !settings.holds_copies() {
        return Ok(());
    }
    let message = match settings.live_twin(path) {
        Some(live) => format!(
            "This worktree has only a copy of `{}`. With `worktrees: shared`, the live note is `{}`.",
            name_of(path),
            live.display()
        ),
        None => "`worktrees: shared` keeps the live notes in the main worktree, and this repository is bare, so it \
                 has none. Use `worktrees: branch`."
            .to_owned(),
    };
    Err(Refusal::new(Reason::Diagnostic(crate::model::Code::WorktreeCopy), message))
}

/// Whether `note` has a move or a claim that `other` lacks.
pub(super) fn is_ahead_of(note: &Note, other: &Note) -> bool {
    let is_step = |event: &&LogEntry| {
        event.is_state_event || event.is(EventKind::ClaimTaken) || event.is(EventKind::ClaimReleased)
    };
    note.log
        .iter()
        .rev()
        .filter(is_step)
        .any(|step| !other.log.iter().rev().any(|own| own.is_same_event(step)))
}

pub fn is_copy(group: &Group) -> bool {
    group.members.first().is_some_and(|member| member.settings.holds_copies())
}

/// The twins, other than those that only lag behind this note or another twin.
fn current_twins<'a>(group: &Group<'a>, file: &NoteFile) -> Vec<&'a Twin> {
    let twins = group.index.twins.get(&*file.path).map_or(&[][..], |twins| twins);
    let lags = |twin: &Twin| {
        let mut all = twins.iter().map(|other| &other.note).chain([&file.note]);
        all.any(|other| is_ahead_of(other, &twin.note) && !is_ahead_of(&twin.note, other))
    };
    twins.iter().filter(|twin| !lags(twin)).collect()
}

/// The claim that holds on a note, in this worktree or another.
pub fn claim_on(group: &Group, file: &NoteFile, now: Timestamp) -> Option<Claim> {
    let claim_of = |twin: &Twin| {
        // A twin with this note's log may have renewed the same claim, which leaves no event.
        let worktree = is_ahead_of(&twin.note, &file.note).then(|| excerpt(name_of(&twin.checkout)));
        Some(Claim { worktree, ..Claim::of(&twin.note, now)? })
    };
    let claims = current_twins(group, file).into_iter().filter_map(claim_of).chain(file.claim(now));
    claims.max_by_key(|claim| (claim.worktree.is_some(), claim.left_ms))
}

/// Why an agent must not take up here what another worktree has gone on with.
pub(super) fn taken_elsewhere<'a>(group: &Group<'a>, file: &NoteFile) -> Option<Refusal> {
    // Rework belongs where the rejected work is.
    let is_given_up = |note| is_open_to_claims(note) && !awaits_rework(note);
    let has_taken = |twin: &&'a Twin| is_ahead_of(&twin.note, &file.note) && !is_given_up(&twin.note);
    let twin = current_twins(group, file).into_iter().find(has_taken)?;
    let message = format!(
        "`{}` is `{}` in the worktree `{}`. Take other work. If that worktree is given up, remove it.",
        file.id(),
        excerpt(twin.note.node.status.as_str()),
        excerpt(name_of(&twin.checkout))
    );
    Some(Refusal {
        contended_item_id: Some(file.id().to_owned()),
        ..Refusal::new(Reason::ClaimContention, message)
    })
}

/// Whether this work has been started in that worktree or on that branch. Work that recorded no code may be anywhere.
pub fn is_under_way_in(file: &NoteFile, worktree: Option<&str>, branch: Option<&str>) -> bool {
    let is_here = |code: &CodeState| {
        code.worktree.is_some() && code.worktree.as_deref() == worktree
            || code.branch.is_some() && code.branch.as_deref() == branch
    };
    file.note.is_work()
        && matches!(file.note.status(), Some(Status::Running | Status::Work))
        && file.note.last_code().is_none_or(is_here)
}
