//! What a write answers.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::resources::Lease;
use crate::model::schema::SectionSpecs;
use crate::model::{Kind, Reason, Refusal, Status};
use crate::ops::show::card::Rejection;
use crate::ops::show::code::{MissingCommit, MoveAdvice};
use crate::ops::write::Transaction;

/// How a note stands after a write.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Moved {
    pub id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Status>,
    pub status: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<Status>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status_label: Option<String>,
    pub updated_at: String,
    /// The parents that moved with an item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cascades: Option<Vec<Moved>>,
    /// Why a parent did not follow an item's move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held_back: Option<String>,
    /// The ids that waited for it, and can now be started.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unblocked: Option<Vec<String>>,
    /// The ids of the tasks that a revision added, or of a new tree's children.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub added: Vec<String>,
    /// The ids whose changes now wait for the user.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changed: Vec<String>,
    /// The finished dependencies whose code is not in the caller's checkout.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missing_commits: Vec<MissingCommit>,
    /// The submitted files that its `paths` do not name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outside_paths: Vec<String>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub tree: Option<TreeOutcome>,
    /// The resources that an item took on entering `work`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub leases: Vec<Lease>,
    /// What its type or traits ask of the config in vain, or what is amiss with the code that it submits.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The rejection that an undo took back, so that its words need not be typed again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub withdrawn_rejection: Option<Rejection>,
    /// The log already had this request, so nothing ran.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub replayed: bool,
    /// The required notes that its next move needs; `None` for a note without a schema.
    #[serde(skip)]
    pub needs: Option<SectionSpecs>,
    /// What was done, if that was no move.
    #[serde(skip)]
    pub change: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct TreeOutcome {
    /// The ids that this call ended, in order.
    pub completed: Vec<String>,
    pub skipped: Vec<Skipped>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Skipped {
    pub id: String,
    pub code: Reason,
    pub message: String,
}

impl TreeOutcome {
    fn describe(&self) -> impl Iterator<Item = String> {
        let ended = (!self.completed.is_empty()).then(|| format!("ended {}", self.completed.join(", ")));
        let skipped = |own: &Skipped| format!("skipped {}: {}", own.id, own.message.trim_end_matches('.'));
        ended.into_iter().chain(self.skipped.iter().map(skipped))
    }
}

impl Moved {
    pub(super) fn of(transaction: &Transaction, path: &Path) -> Result<Moved, Refusal> {
        let file = transaction.note(path)?;
        let note = &file.note;
        Ok(Moved {
            id: note.id().to_owned(),
            status: note.node.status.value.to_string(),
            role: note.status().filter(|_| note.is(Kind::Item)),
            status_label: note.metadata.label.as_deref().map(str::to_owned),
            updated_at: note.metadata.updated_at.to_string(),
            needs: note.has_schema().then(|| file.notes_needed()),
            leases: note.leases().cloned().collect(),
            warnings: file.warnings(),
            ..Moved::default()
        })
    }

    /// One line for a person.
    pub fn describe(&self) -> String {
        let own = |moved: &Moved| match moved.from {
            Some(from) => format!("{}: {from} → {}", moved.id, moved.status),
            None => match &moved.change {
                Some(change) => format!("{}: {change}", moved.id),
                None => format!("{} is {}", moved.id, moved.status),
            },
        };
        let mut parts: Vec<_> =
            std::iter::once(self).chain(self.cascades.iter().flatten()).map(own).collect();
        parts.extend(
            self.unblocked
                .as_ref()
                .filter(|ids| !ids.is_empty())
                .map(|ids| format!("{} can start", ids.join(", "))),
        );
        parts.extend(self.held_back.clone());
        parts.extend(self.tree.iter().flat_map(TreeOutcome::describe));
        parts.extend(
            (!self.changed.is_empty()).then(|| format!("waiting for approval: {}", self.changed.join(", "))),
        );
        parts.extend(self.warnings.iter().cloned());
        parts.join("; ")
    }

    pub fn add_advice(&mut self, advice: MoveAdvice) {
        self.missing_commits = advice.missing_commits;
        self.outside_paths = advice.outside_paths;
        self.warnings.extend(advice.warning);
    }

    pub fn with_change(self, change: impl Into<String>) -> Moved {
        Moved { change: Some(change.into()), ..self }
    }
}
