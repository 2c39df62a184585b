//! What a write adds to an event, and the index does not keep.

use serde::Serialize;
use serde_json::{Value, json};

use crate::note::{CodeChange, CommandResult, CoverRecord, Event};

/// What we write into an event's `details` beside `Details`. The index keeps none of these as they are.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Detail {
    Covers(Vec<CoverRecord>),
    /// What a rejection took out of the notes.
    Rejected(Vec<CoverRecord>),
    /// The time of the decision that is taken back.
    Withdraws(Option<String>),
    Signature(String),
    CodeChange(CodeChange),
    Checks(Vec<CommandResult>),
    /// What came of a run note's command.
    Result(CommandResult),
    /// The section that was written.
    Key(String),
    Append(bool),
    /// What a write replaced: one text, or one value for each name.
    Replaced(Value),
    /// The names of a revised note's own parts and fields.
    Changed(Vec<String>),
    /// The marks of the changes to an approval that an agent made.
    Changes(Vec<String>),
    Added(Vec<String>),
    Updated(Vec<String>),
    Dropped(Vec<String>),
    Order(Vec<String>),
}

impl Event {
    pub fn add(&mut self, detail: Detail) {
        let Value::Object(member) = json!(detail) else { return };
        if let Value::Object(details) = self.details.get_or_insert_with(|| json!({})) {
            details.extend(member);
        }
    }
}
