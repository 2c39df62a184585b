//! One note with all that is needed to judge it, as the files were at one reading.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::elsewhere::{add_twins, holders_for};
use super::surface::Surface;
use crate::engine::Group;
use crate::index::{BranchStates, Index, NoteFile, Rollback};
use crate::model::paths::name_of;
use crate::model::{Code, Kind, Reason, Refusal};
use crate::note::{Document, Note, revision};
use crate::vault::{Disk, Files, ListedFile, Loader, unreadable_note};

pub struct LoadedNote {
    index: Index,
    path: PathBuf,
    text: String,
}

/// Whatever can give the text that a note of its index was read from.
pub trait Texts {
    fn text(&self, file: &NoteFile) -> Result<Cow<'_, str>, Refusal>;
}

impl LoadedNote {
    pub fn at(surface: &dyn Surface, path: &Path) -> Result<LoadedNote, Refusal> {
        let loader = Loader::disk();
        let text = read_text(path).or_else(|refusal| text_of_gone_note(path).ok_or(refusal))?;
        let note = document_in(&loader, path, &text)?.note();
        let read = |folders: &[PathBuf]| {
            let mut index = index_of(surface, &loader, folders);
            // The file may have changed again since, and the note's spans must fit this text.
            put(&mut index, &loader, path, note.clone());
            index
        };
        let mut index = read(&[path.parent().unwrap_or(path).to_owned()]);
        if let Some(id) = partial_workflow(&index, path) {
            index = read(&folders_of_workflow(surface, &id, path));
        }
        add_twins(&mut index, &loader, path);
        index.holders = holders_for(&loader, index.get(path).into_iter(), Timestamp::now());
        Ok(LoadedNote { index, path: path.to_owned(), text })
    }

    pub fn set_branches(&mut self, states: BranchStates) {
        self.index.branches = states;
    }

    pub fn note(&self) -> Result<(Group<'_>, &NoteFile, Document<'_>), Refusal> {
        let found = self.index.find(&self.path).zip(Document::read(name_of(&self.path), &self.text));
        found.map(|((group, file), document)| (group, file, document)).ok_or_else(|| not_a_note(&self.path))
    }
}

impl Texts for LoadedNote {
    fn text(&self, file: &NoteFile) -> Result<Cow<'_, str>, Refusal> {
        if *file.path == self.path {
            Ok(Cow::Borrowed(&self.text))
        } else {
            unchanged_text(file).map(Cow::Owned)
        }
    }
}

pub fn index_of(surface: &dyn Surface, loader: &Loader, folders: &[PathBuf]) -> Index {
    if let [folder] = folders {
        return surface.index_of(loader, folder);
    }
    folders.iter().flat_map(|folder| loader.notes_in(folder)).collect()
}

/// The id of the note's workflow, if that workflow, or a task that the note waits for or mirrors, is not in
/// the index. Only then is it worth looking beyond the note's folder.
pub fn partial_workflow(index: &Index, path: &Path) -> Option<String> {
    let (group, file) = index.find(path)?;
    let needed = match group.node_of(file) {
        Some(node) => group.dependencies(node),
        None => file.note.tasks.iter().map(|entry| entry.id.as_str()).collect(),
    };
    let is_elsewhere = |id: &&str| group.node(id).is_some_and(|node| node.file.is_none());
    let is_partial = group.of_kind(Kind::Workflow).next().is_none() || needed.iter().any(is_elsewhere);
    file.workflow_id().filter(|_| is_partial).map(str::to_owned)
}

/// It reads the whole project, so no lock may be held.
pub fn folders_of_workflow(surface: &dyn Surface, id: &str, member: &Path) -> Vec<PathBuf> {
    let mut folders = surface.project().folders_of(id);
    folders.extend(member.parent().map(Path::to_owned));
    folders
}

/// Puts a note's state into the index, also where a symlink and its target are both there.
pub fn put(index: &mut Index, loader: &Loader, path: &Path, note: Note) {
    let link_target = index.get(path).and_then(|file| file.link_target.clone());
    if let Some(target) = link_target.as_deref().filter(|target| index.get(target).is_some()) {
        index.insert(NoteFile::new(target, &loader.settings_of_file(target), note.clone()));
    }
    let rollback = index
        .get(path)
        .and_then(|file| file.rollback)
        .filter(|own| *own == Rollback::File || !loader.is_restored(path, &note));
    index.insert(NoteFile {
        link_target,
        rollback,
        ..NoteFile::new(path, &loader.settings_of_file(path), note)
    });
}

pub fn read_text(path: &Path) -> Result<String, Refusal> {
    Disk.read(path).map_err(|error| {
        match unreadable_note(path, &error).as_ref().and_then(Note::fatal_defect) {
            Some(defect) => Refusal::new(defect.code, defect.message.clone()),
            None => not_a_note(path),
        }
    })
}

/// Its backup, if git has taken it away.
fn text_of_gone_note(path: &Path) -> Option<String> {
    let loader = Loader::disk();
    Some(loader.backup_of(path)?.text).filter(|_| loader.rollback_at(path) == Some(Rollback::File))
}

pub fn unchanged_text(file: &NoteFile) -> Result<String, Refusal> {
    let text = read_text(&file.path).or_else(|refusal| text_of_gone_note(&file.path).ok_or(refusal))?;
    if revision(&text) == file.note.revision { Ok(text) } else { Err(stale(&file.path)) }
}

pub fn document_in<'a>(loader: &Loader, path: &'a Path, text: &'a str) -> Result<Document<'a>, Refusal> {
    if loader.settings_of_file(path).excludes(path) {
        return Err(Refusal::new(Reason::NotFound, format!("The config excludes `{}`.", name_of(path))));
    }
    Document::read(name_of(path), text).ok_or_else(|| not_a_note(path))
}

pub fn not_a_note(path: &Path) -> Refusal {
    let gone =
        (!Disk.exists(path)).then(|| Loader::disk().note(&ListedFile::on_disk(path.to_owned(), false)));
    if let Some(message) = gone.flatten().and_then(|file| file.describe_rollback()) {
        return Refusal::new(Code::EventsRemoved, message);
    }
    let why = if Disk.exists(path) { "is not an agent note" } else { "does not exist" };
    Refusal::new(Reason::NotFound, format!("`{}` {why}.", name_of(path)))
}

pub fn stale(path: &Path) -> Refusal {
    let message = format!(
        "`{}` has changed since you saw it, so nothing was written. Look at it again, then decide.",
        name_of(path)
    );
    Refusal::new(Reason::Stale, message)
}
