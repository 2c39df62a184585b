//! One part of a note as a review shows it.

use schemars::JsonSchema;
use serde::Serialize;

use super::difference::{self, Stretch};
use crate::model::Part;
use crate::note::StoredText;
use crate::note::template::title_of_key;

#[derive(Debug, Serialize, JsonSchema)]
pub struct ReviewedPart {
    /// Such as `title`, `dependsOn` or `#acceptance-criteria`.
    pub name: String,
    pub label: String,
    /// Plain text, with a line for each paragraph and list item. Empty when it was taken out.
    pub text: String,
    /// Present when it has changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<Vec<Stretch>>,
}

impl ReviewedPart {
    /// `before` is given when the part has changed since the user's last decision.
    pub fn new(part: &Part, now: &StoredText, before: Option<&StoredText>) -> ReviewedPart {
        ReviewedPart {
            name: part.name().into_owned(),
            label: title_of_key(part.label()),
            text: now.text.clone(),
            difference: before.map(|before| difference::between(&before.text, &now.text)),
        }
    }
}
