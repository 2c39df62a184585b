//! What a signature says. `docs/reference/approvals.md` gives the format, which released signatures depend on.

use serde_json::{Map, Value, json};

use super::{CoverEntry, LogEntry, Note};
use crate::model::time::spell_time;
use crate::model::{EventKind, Kind};
use crate::note::Fingerprint;

impl Note {
    /// The message of each decision, repair and withdrawal, with its place in the log. Each message holds a hash of
    /// the one before, so a signature fits only after the very decisions that it followed.
    pub fn signed_messages(&self) -> impl Iterator<Item = (usize, String)> {
        let is_chained = |kind: EventKind| {
            kind.is_decision() || matches!(kind, EventKind::StateRepaired | EventKind::DecisionWithdrawn)
        };
        let chained = self
            .log
            .iter()
            .enumerate()
            .filter(move |(_, event)| event.is_about_note && event.kind.is_some_and(is_chained));
        let mut earlier = None;
        chained.map(move |(at, event)| {
            let message = self.message(event, earlier);
            earlier = Some(Fingerprint::v1(&message));
            (at, message)
        })
    }

    fn message(&self, event: &LogEntry, earlier: Option<Fingerprint>) -> String {
        let workflow = if self.is(Kind::Workflow) { self.id() } else { self.metadata.workflow_id.as_str() };
        let details = &event.details;
        let covers = details.covers.as_ref().map(|covers| match covers.is_unknown {
            true => json!("unknown"),
            false => covers.entries.iter().map(signed_entry).collect(),
        });
        let mut message = json!({
            "version": 1,
            "workflow": workflow,
            "note": [self.kind, self.id(), self.metadata.created_at.map(spell_time)],
            "earlier": earlier.map(|earlier| earlier.to_string()),
            "type": event.kind,
            "actor": event.actor.name(),
            "at": event.at.map(spell_time),
            "status": event.status,
            "from": details.from,
            "gate": details.gate,
            "mode": details.mode,
            "task": details.rare().task,
            "covers": covers,
        });
        if let Some(change) = &details.rare().code_change {
            message["codeChange"] = Fingerprint::v1(change).to_string().into();
        }
        message.to_string()
    }
}

/// The texts are left out, since each counts only for the fingerprint that it has.
fn signed_entry(entry: &CoverEntry) -> Value {
    let fingerprints = entry.parts.iter().map(|(part, value)| {
        (part.name().into_owned(), json!(value.as_ref().map(|value| value.fingerprint().to_string())))
    });
    json!([entry.id.as_str(), (!entry.is_removed).then(|| fingerprints.collect::<Map<_, _>>())])
}

#[cfg(test)]
mod tests;
