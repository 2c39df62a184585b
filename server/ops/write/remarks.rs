//! Events that an agent appends, short of moving the note.

use std::path::Path;

use serde_json::{Map, Value};

use crate::engine::remarks::move_meant_by;
use crate::model::{Gate, Refusal};
use crate::note::{Change, Details, Key};
use crate::ops::write::{Moved, Request, Transaction, limits, make_move};

pub struct NewEvent {
    pub kind: String,
    pub node_id: Option<String>,
    pub status: Option<String>,
    pub details: Map<String, Value>,
}

pub fn append_event(
    transaction: &mut Transaction,
    path: &Path,
    new: &NewEvent,
    request: &Request,
) -> Result<Moved, Refusal> {
    limits::check_event(&new.details)?;
    let is_of_question = new.details.get("gate").is_some_and(|gate| gate == Gate::Question.name());
    if is_of_question && ["question", "answer"].iter().any(|key| new.details.contains_key(*key)) {
        return Err(Refusal::invalid("Ask a question with `ask_user`. The answer is the user's to give."));
    }
    let (group, file) = transaction.subject(path)?;
    if let Some(advance) =
        move_meant_by(&group, file, &new.kind, new.node_id.as_deref(), new.status.as_deref())?
    {
        return make_move(transaction, path, &advance, request);
    }
    if request.earlier_run(transaction, &file.note).is_some() {
        return Ok(Moved { replayed: true, ..Moved::of(transaction, path)? });
    }
    Refusal::if_stale(request.is_stale(file))?;
    let at = transaction.stamp(&file.note);
    let mut event = request.event(&new.kind, file, at.clone(), None, Details::default());
    let mut details = new.details.clone();
    if let Some(Value::Object(own)) = event.details {
        details.extend(own);
    }
    event.details = (!details.is_empty()).then_some(details.into());
    event.status.clone_from(&new.status);
    event.node_id = new.node_id.clone().or(event.node_id);
    transaction.change(path, &[Change::set(Key::UpdatedAt, at), Change::Log(event)])?;
    transaction.keep_within(path, limits::NOTE_BYTES_FOR_TEXT)?;
    Moved::of(transaction, path)
}
