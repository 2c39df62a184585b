//! What a person is offered to archive, or to take out of the archive.

use schemars::JsonSchema;
use serde::Serialize;

use crate::engine::worktrees::is_copy;
use crate::index::Index;
use crate::model::Kind;
use crate::ops::show::card::{Archiving, BoardName, Location, Viewer};

/// The result of `agentNotes/archiveChoices`.
#[derive(Serialize, JsonSchema)]
pub struct ArchiveChoices {
    pub notes: Vec<ArchiveChoice>,
}

#[derive(Serialize, JsonSchema)]
pub struct ArchiveChoice {
    #[serde(flatten)]
    pub location: Location,
    pub kind: Kind,
    pub id: String,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board: Option<BoardName>,
}

pub fn archive_choices(index: &Index, wanted: Archiving, viewer: &Viewer) -> ArchiveChoices {
    let mut notes = Vec::new();
    for group in index.groups().filter(|group| !is_copy(group)) {
        let board = BoardName::of(&group, viewer);
        for file in group.members.iter().filter(|file| Archiving::offered(&group, file) == Some(wanted)) {
            notes.extend(file.note.kind.map(|kind| ArchiveChoice {
                location: (viewer.locate)(&file.path),
                kind,
                id: file.id().to_owned(),
                title: file.note.node.title.to_string(),
                board: board.clone(),
            }));
        }
    }
    ArchiveChoices { notes }
}
