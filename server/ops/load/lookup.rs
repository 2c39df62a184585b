//! Finds a note by its id, or by `WF001/T002`.

use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::note::not_a_note;
use crate::index::{Index, NoteFile};
use crate::model::names::is_id;
use crate::model::wording::list;
use crate::model::{Actor, Kind, Refusal};
use crate::vault::Loader;

pub struct NoteId<'a> {
    pub workflow: Option<&'a str>,
    pub id: &'a str,
}

impl<'a> NoteId<'a> {
    pub fn parse(name: &'a str) -> Option<NoteId<'a>> {
        let (workflow, id) = name.split_once('/').map_or((None, name), |(workflow, id)| (Some(workflow), id));
        (is_id(id) && workflow.is_none_or(is_id)).then_some(NoteId { workflow, id })
    }

    /// `None` when no wanted note has it. Of namesakes it is the one that `actor` holds, else the only one whose
    /// workflow is unfinished. `name_of` spells a path for the refusal when that does not decide.
    pub fn find(
        &self,
        index: &Index,
        actor: &Actor,
        is_wanted: impl Fn(&NoteFile) -> bool,
        name_of: impl Fn(&Path) -> String,
    ) -> Result<Option<PathBuf>, Refusal> {
        let is_in_workflow = |file: &NoteFile| {
            self.workflow.is_none_or(|id| file.workflow_id() == Some(id) && !file.note.is(Kind::Workflow))
        };
        let mut found: Vec<_> = index
            .files()
            .filter(|file| file.id() == self.id && is_in_workflow(file) && is_wanted(file))
            .collect();
        if found.iter().any(|file| !file.settings.holds_copies()) {
            found.retain(|file| !file.settings.holds_copies());
        }
        found.sort_by_key(|file| &file.path);
        let now = Timestamp::now();
        let is_unfinished = |file: &NoteFile| index.group(&index.home_of_file(file)).workflow_end().is_none();
        let only = |is_meant: &dyn Fn(&NoteFile) -> bool| {
            let mut meant = found.iter().filter(|file| is_meant(file));
            meant.next().filter(|_| meant.next().is_none())
        };
        let meant = only(&|_| true)
            .or_else(|| only(&|file| file.is_held_by(actor, now)))
            .or_else(|| only(&is_unfinished));
        if meant.is_some() || found.is_empty() {
            return Ok(meant.map(|file| file.path.to_path_buf()));
        }
        let has_workflows =
            found.iter().all(|file| !file.note.is(Kind::Workflow) && file.workflow_id().is_some());
        let example = found[0].workflow_id().filter(|id| has_workflows && found[1].workflow_id() != Some(id));
        let short = example
            .map(|workflow| format!("the workflow too, as in `{workflow}/{}`, or ", self.id))
            .unwrap_or_default();
        let paths = list(found.iter().map(|file| name_of(&file.path)), "or");
        Err(Refusal::invalid(format!(
            "Several notes have the id `{}`. Give {short}a path: {paths}.",
            self.id
        )))
    }
}

/// The name by which the note at `path` is found from anywhere in the project.
pub fn full_id_at(path: &Path) -> Result<String, Refusal> {
    Loader::disk().note_at(path).map(|file| file.full_id()).ok_or_else(|| not_a_note(path))
}
