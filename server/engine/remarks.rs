//! What an agent may append to a log.

use crate::engine::Group;
use crate::index::NoteFile;
use crate::model::names::{ID_RULE, is_id};
use crate::model::wording::excerpt;
use crate::model::{EventKind, Kind, Move, Refusal};

/// Judges an event that an agent wants to append to `file`. A note's own `…StatusChanged` with a new
/// status stands for that advance, which is returned. No other event may change the note's state.
pub fn move_meant_by(
    group: &Group,
    file: &NoteFile,
    event_type: &str,
    node_id: Option<&str>,
    status: Option<&str>,
) -> Result<Option<Move>, Refusal> {
    if !is_id(event_type) {
        return Err(Refusal::invalid(format!(
            "`{}` is not an event type. Use one word such as `EvidenceAdded`: {ID_RULE}.",
            excerpt(event_type)
        )));
    }
    if EventKind::ChecksRun.name().eq_ignore_ascii_case(event_type) {
        let id = file.full_id();
        return Err(Refusal::invalid(format!(
            "Only `agent-notes run {id}` records checks. Run it in your shell."
        )));
    }
    if !EventKind::ALL.iter().any(|kind| kind.name().eq_ignore_ascii_case(event_type)) {
        return Ok(None);
    }
    let kind = file.note.kind.filter(|kind| kind.first().is_some() && *kind != Kind::Item);
    let is_own = kind.is_some_and(|kind| EventKind::advance_of(kind).name() == event_type)
        && node_id.is_none_or(|id| id == file.id());
    match status.filter(|_| is_own) {
        Some(to) if to != file.note.node.status.as_str() => Ok(Some(Move::parse_advance(to))),
        // Repeating a status that was typed by hand would record it.
        Some(_) if group.vouches_for(file) => Ok(None),
        _ => Err(Refusal::invalid(format!(
            "`{event_type}` would change this note's state without a move. Advance, approve, reject or claim the note that it is about."
        ))),
    }
}
