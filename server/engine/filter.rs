//! Narrowing a list of notes.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::index::NoteFile;
use crate::model::{Kind, Priority};

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Filter {
    /// Any of these.
    pub tags: Option<Vec<String>>,
    pub item_type: Option<String>,
    pub priority: Option<Priority>,
    /// Only its children.
    pub parent_id: Option<String>,
}

impl NoteFile {
    /// `None` for a note that is no task or item.
    pub fn priority(&self) -> Option<Priority> {
        let is_work = self.note.is(Kind::Task) || self.note.is(Kind::Item);
        is_work.then(|| self.note.metadata.priority.unwrap_or(Priority::Medium))
    }
}

impl Filter {
    pub fn admits(&self, file: &NoteFile) -> bool {
        let metadata = &file.note.metadata;
        let has_tag = |tag: &String| metadata.tags.iter().any(|own| own.eq_ignore_ascii_case(tag));
        self.tags.as_ref().is_none_or(|tags| tags.is_empty() || tags.iter().any(has_tag))
            && self.item_type.as_deref().is_none_or(|name| metadata.item_type.as_deref() == Some(name))
            && self.priority.is_none_or(|priority| file.priority() == Some(priority))
            && self.parent_id.as_deref().is_none_or(|id| file.note.node.parent_id() == Some(id))
    }
}
