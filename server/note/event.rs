//! One entry of a note's log.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::json::{Member, find, string_after_key};
use crate::model::EventKind;

/// An event in the log at the end of an agent note.
#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    /// What happened, such as `TaskStatusChanged` or `EvidenceAdded`.
    #[serde(rename = "type")]
    pub kind: String,
    /// Who did it: `user`, `cli`, or `mcp:<client>`.
    pub actor: String,
    /// When, as an RFC 3339 time.
    #[schemars(extend("format" = "date-time"))]
    pub at: String,
    /// The status that the note reached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    /// The id of the note that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_id: Option<String>,
    /// One line for whoever reads the log.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    /// Anything else. A state event has `from`, and the `mode` that was in force.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<Value>,
}

pub const REQUIRED: [&str; 3] = ["type", "actor", "at"];

pub fn is_event(members: &[Member]) -> bool {
    REQUIRED.iter().all(|name| find(members, name).is_some_and(|value| value.0.starts_with('"')))
}

/// Whether JSON that may be broken, under the heading `Event <heading_type>`, is meant as an event.
/// Prose has headings such as `Event payload` too.
pub fn is_meant(heading_type: &str, json: &str) -> bool {
    let own_type = string_after_key(json, "type");
    if EventKind::parse(heading_type).is_some() || own_type.and_then(EventKind::parse).is_some() {
        return true;
    }
    let present = REQUIRED.iter().filter(|name| string_after_key(json, name).is_some()).count();
    present == REQUIRED.len() || present == REQUIRED.len() - 1 && own_type == Some(heading_type)
}

pub fn read(members: &[Member]) -> Option<Event> {
    let string = |name| find(members, name)?.string().map(String::from);
    Some(Event {
        kind: string("type")?,
        actor: string("actor")?,
        at: string("at")?,
        status: string("status"),
        node_id: string("nodeId"),
        summary: string("summary"),
        details: find(members, "details").and_then(|details| serde_json::from_str(details.0).ok()),
    })
}

impl Event {
    /// Without the fingerprints, texts and signature of a decision, which can be as long as the plan.
    pub fn without_covers(&self) -> Event {
        let is_decision = EventKind::parse(&self.kind).is_some_and(EventKind::is_decision);
        let mut event = self.clone();
        if let Some(Value::Object(details)) = event.details.as_mut().filter(|_| is_decision) {
            details
                .retain(|key, _| !matches!(key.as_str(), "covers" | "rejected" | "signature" | "codeChange"));
        }
        event
    }
}
