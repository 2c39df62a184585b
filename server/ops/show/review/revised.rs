//! What was revised since the user's last decision, as a short list for the top of a review.

use schemars::JsonSchema;
use serde::Serialize;

use super::part::ReviewedPart;
use super::summary::Review;
use crate::model::DifferenceKind;

#[derive(Debug, Serialize, JsonSchema)]
pub struct Revised {
    /// Absent for the note itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task: Option<String>,
    /// The id and the title.
    pub name: String,
    /// Such as `added` or `goal, dependencies changed`.
    pub what: String,
}

/// Empty where `changes` tells of them already.
pub fn revised(review: &Review) -> Vec<Revised> {
    if !review.changes.is_empty() {
        return Vec::new();
    }
    let name = format!("{} {}", review.card.id, review.card.title);
    let own = changed_parts(&review.parts).map(|what| Revised { task: None, name, what });
    let tasks = review.tasks.iter().filter_map(|task| {
        let kind = task.change?;
        let parts = changed_parts(&task.parts).filter(|_| kind == DifferenceKind::Edited);
        let what = parts.unwrap_or_else(|| kind.to_string());
        Some(Revised { task: Some(task.id.clone()), name: format!("{} {}", task.id, task.title), what })
    });
    own.into_iter().chain(tasks).collect()
}

fn changed_parts(parts: &[ReviewedPart]) -> Option<String> {
    let changed = parts.iter().filter(|part| part.difference.is_some());
    let labels: Vec<_> = changed.map(|part| part.label.to_lowercase()).collect();
    (!labels.is_empty()).then(|| format!("{} changed", labels.join(", ")))
}
