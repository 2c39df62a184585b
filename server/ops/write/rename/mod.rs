//! The edits that give an id another spelling throughout its group. Nothing is written here.

mod files;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::engine::Group;
use crate::index::{Index, NoteFile, SaveState};
use crate::model::names::{ID_RULE, is_id};
use crate::model::paths::name_of;
use crate::model::portable::check_new_name;
use crate::model::wording::excerpt;
use crate::model::{Code, Kind, Reason, Refusal};
use crate::note::{Document, Edit, LineIndex};
use crate::ops::show::symbols::{Symbol, Uses};
use crate::ops::write::transaction::written_meanwhile;
use crate::vault::Files;
use crate::vault::noted::require_open_to_writes;

pub struct RenamedNote<'a> {
    pub file: &'a NoteFile,
    /// Of the text that the edits apply to.
    pub lines: LineIndex,
    pub edits: Vec<Edit>,
    pub new_path: Option<PathBuf>,
}

pub fn rename<'a>(
    group: &Group<'a>,
    files: &dyn Files,
    symbol: &Symbol,
    new_id: &str,
    renames_files: bool,
) -> Result<Vec<RenamedNote<'a>>, Refusal> {
    check_new_id(group, symbol, new_id)?;
    let mut all_uses = Vec::new();
    for file in &group.members {
        if file.save_state == SaveState::Outdated {
            return Err(written_meanwhile(&file.path));
        }
        // A note that cannot be read may use the id, and would be left behind.
        group.require_writable(file)?;
        require_open_to_writes(&file.path)?;
        let uses = symbol.uses_in(group, file, files).ok_or_else(|| changed_on_disk(file))?;
        if !uses.spans.is_empty() {
            all_uses.push(uses);
        }
    }
    if let Some(workflow) = group.head {
        check_workflows_stay(group.index, &all_uses, workflow.id(), new_id)?;
    }
    let mut new_paths = Vec::new();
    for uses in all_uses.iter().filter(|_| renames_files) {
        new_paths
            .extend(files::new_path(uses.file, files, symbol, new_id).map(|new| (&*uses.file.path, new)));
    }
    new_paths.iter().try_for_each(|(_, new)| check_new_name(new))?;
    let renamed = |Uses { file, text, lines, spans }: Uses<'a>| {
        let mut edits: Vec<_> =
            spans.into_iter().map(|span| Edit { span, text: new_id.to_owned() }).collect();
        edits.extend(files::heading_edit(file, &text, symbol, new_id));
        edits.extend(files::link_edits(group, file, &text, &new_paths));
        edits.extend(files::tree_edits(file, &text, symbol, new_id, &new_paths));
        edits.sort_by_key(|edit| edit.span);
        let new_path = new_paths.iter().find(|(old, _)| **old == *file.path).map(|(_, new)| new.clone());
        RenamedNote { file, lines, edits, new_path }
    };
    Ok(all_uses.into_iter().map(renamed).collect())
}

fn changed_on_disk(file: &NoteFile) -> Refusal {
    Refusal::new(Reason::Stale, format!("`{}` has just changed on disk. Try again.", file.name()))
}

fn check_new_id(group: &Group, symbol: &Symbol, new_id: &str) -> Result<(), Refusal> {
    if !is_id(new_id) {
        return Err(Refusal::invalid(format!("`{}` is not an id. An id is {ID_RULE}.", excerpt(new_id))));
    }
    if new_id == symbol.id {
        return Ok(());
    }
    let renamed = Symbol { kind: symbol.kind, id: new_id.to_owned() };
    let mut beside = group.index.files_in(&group.home.folder);
    let is_taken_beside = symbol.kind == Kind::Workflow
        && beside.any(|file| file.note.is(Kind::Workflow) && file.id() == new_id);
    if is_taken_beside || renamed.declaration(group).is_some() {
        return Err(Refusal::new(Code::DuplicateId, format!("The id `{new_id}` is taken.")));
    }
    Ok(())
}

/// Tries the rename on a copy of the index, which alone knows what ties a note in another folder to a workflow.
fn check_workflows_stay(
    index: &Index,
    all_uses: &[Uses],
    workflow_id: &str,
    new_id: &str,
) -> Result<(), Refusal> {
    let mut renamed = index.clone();
    for uses in all_uses {
        renamed.insert(with_id(uses, new_id).ok_or_else(|| changed_on_disk(uses.file))?);
    }
    let before = workflows_by_note(index, [workflow_id, new_id]);
    let after = workflows_by_note(&renamed, [workflow_id, new_id]);
    let Some(moved) = before.keys().chain(after.keys()).find(|path| before.get(*path) != after.get(*path))
    else {
        return Ok(());
    };
    let message = format!(
        "With the id `{new_id}`, `{}` would leave its workflow or join another. Choose another id.",
        name_of(moved)
    );
    Err(Refusal::new(Code::DuplicateId, message))
}

fn with_id(uses: &Uses, new_id: &str) -> Option<NoteFile> {
    let file = uses.file;
    let mut text = uses.text.clone();
    for span in uses.spans.iter().rev() {
        text.replace_range(span.range(), new_id);
    }
    let note = Document::read(file.name(), &text)?.note();
    Some(NoteFile {
        link_target: file.link_target.clone(),
        ..NoteFile::new(&file.path, &file.settings, note)
    })
}

/// For each note that a workflow with one of these ids governs, that workflow's note.
fn workflows_by_note(index: &Index, ids: [&str; 2]) -> BTreeMap<Arc<Path>, Arc<Path>> {
    let folders: BTreeSet<_> = ids.iter().flat_map(|id| index.folders_of(id)).collect();
    let mut workflows = BTreeMap::new();
    for file in folders.iter().flat_map(|folder| index.files_in(folder)) {
        if !file.note.is(Kind::Workflow) || !ids.contains(&file.id()) {
            continue;
        }
        for member in index.group(&file.group_key()).members {
            workflows.insert(member.path.clone(), file.path.clone());
        }
    }
    workflows
}
