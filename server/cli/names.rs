//! From what someone typed to a note: a path, or else an id.

use std::path::{Path, PathBuf};

use super::terminal;
use crate::cli::terminal::CannotRun;
use crate::engine::require_live;
use crate::index::NoteFile;
use crate::model::{Actor, Refusal};
use crate::ops::load::lookup::NoteId;
use crate::ops::load::{Roots, Selection, Surface};
use crate::ops::show::code::branch_states;
use crate::vault::{Loader, locate, walk};

/// The path as it is, unless nothing is there and it is the id of a note in this project.
fn with_id_resolved(typed: &Path) -> Result<PathBuf, Refusal> {
    let Some(id) = typed.to_str().filter(|_| typed.symlink_metadata().is_err()).and_then(NoteId::parse)
    else {
        return Ok(typed.to_owned());
    };
    let loader = Loader::disk();
    let here = live(Path::new("."));
    // The working folder comes first, so that a short id does there.
    for root in
        [Some(here.clone()), notes_dir(), Some(Roots::project_of(&here, &loader))].into_iter().flatten()
    {
        let notes = Roots(vec![root]).project();
        if let Some(path) = id.find(&notes, &Actor::script(), |_| true, terminal::shown)? {
            return Ok(path);
        }
    }
    Ok(typed.to_owned())
}

pub fn note(typed: &Path) -> Result<PathBuf, Refusal> {
    Ok(Loader::disk().live_path(&locate(&with_id_resolved(typed)?)))
}

/// The real path of a folder or note, or of the live one that it is a copy of. It need not exist.
pub fn live(typed: &Path) -> PathBuf {
    let real = if typed.is_dir() { dunce::canonicalize(typed).ok() } else { None };
    Loader::disk().live_path(&real.unwrap_or_else(|| locate(typed)))
}

pub fn notes_dir() -> Option<PathBuf> {
    Loader::disk().notes_dir(&dunce::canonicalize(".").ok()?)
}

/// Where `new` writes.
pub fn folder_for_new(typed: Option<&Path>) -> PathBuf {
    let here = live(Path::new("."));
    match typed {
        Some(typed) if typed.starts_with("..") => live(typed),
        Some(typed) => live(&Loader::disk().joined(&here, typed)),
        None => notes_dir().unwrap_or(here),
    }
}

/// What a command without a path is about: `here`, and the project's notes wherever they are.
pub fn with_notes_dir(here: PathBuf, notes: Option<PathBuf>) -> Vec<PathBuf> {
    match notes.filter(|notes| notes.is_dir()) {
        Some(notes) if here.starts_with(&notes) => vec![notes],
        Some(notes) if !walk::would_reach(&here, &notes.join("note.md")) => vec![here, notes],
        _ => vec![here],
    }
}

fn real_path(path: &Path) -> Result<PathBuf, CannotRun> {
    let real = if path.is_dir() {
        std::fs::read_dir(path).and_then(|_| dunce::canonicalize(path))
    } else {
        path.metadata().map(|_| locate(path))
    };
    real.map_err(|error| CannotRun(format!("`{}` cannot be read: {error}.", path.display())))
}

/// A note or folder that must be there, as it is in this worktree.
pub fn existing(typed: &Path) -> Result<PathBuf, CannotRun> {
    real_path(&with_id_resolved(typed).map_err(|refusal| CannotRun(refusal.message))?)
}

/// The live notes or folders that a command which only reads is about.
pub fn to_read(typed: Option<&Path>) -> Result<Vec<PathBuf>, CannotRun> {
    let named =
        with_id_resolved(typed.unwrap_or(Path::new("."))).map_err(|refusal| CannotRun(refusal.message))?;
    let path = real_path(&Some(live(&named)).filter(|live| live.exists()).unwrap_or(named))?;
    Ok(with_notes_dir(path, notes_dir().filter(|_| typed.is_none())))
}

pub fn live_notes(typed: Option<&Path>, loader: Loader) -> Result<Selection, CannotRun> {
    let selection = Selection::of(loader, &to_read(typed)?, Roots::project_of);
    // Without a main worktree there are only copies, and an empty list would hide that.
    let has_no_live_note = |file: &&NoteFile| {
        file.settings.holds_copies()
            && file.settings.twin_in_main(&file.path).is_none()
            && selection.covers(file)
    };
    if let Some(file) = selection.index.files().filter(has_no_live_note).min_by_key(|file| &file.path) {
        require_live(&file.settings, &file.path).map_err(|refusal| CannotRun(refusal.message))?;
    }
    Ok(selection)
}

/// With what git says of their approved work.
pub fn live_notes_with_branches(typed: Option<&Path>, loader: Loader) -> Result<Selection, CannotRun> {
    let mut selection = live_notes(typed, loader)?;
    let Some(with_code) = selection.index.files().find(|file| file.note.last_code().is_some()) else {
        return Ok(selection);
    };
    // Work elsewhere in the project may have been approved on the same branch, or be under way there.
    let is_whole = typed.is_none() && (notes_dir().is_some() || Path::new(".git").exists());
    let project = (!is_whole).then(|| Roots::around(&with_code.path).project());
    let is_asked = |file: &NoteFile| selection.index.get(&file.path).is_some();
    selection.index.branches = branch_states(project.as_deref().unwrap_or(&selection.index), is_asked);
    Ok(selection)
}
