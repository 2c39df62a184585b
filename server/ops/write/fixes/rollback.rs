//! The two ways out of a rollback by git. Each takes the whole workflow, since git took it back as a whole.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::engine::Group;
use crate::index::{NoteFile, Rollback};
use crate::model::paths::name_of;
use crate::model::time::parse_time;
use crate::model::{Kind, Reason, Refusal};
use crate::note::Document;
use crate::note::merge::with_state_of;
use crate::ops::load::Surface;
use crate::ops::write::{Moved, Outcome, Transaction, mirror, transact_in};
use crate::vault::backup::Backups;
use crate::vault::write_failed;

/// The notes that a repair of `file` is about.
pub fn taken_back<'a>(group: &Group<'a>, file: &NoteFile) -> Vec<&'a NoteFile> {
    let members = group.members.iter().copied();
    members.filter(|own| own.rollback.is_some() && (!group.is_of_items() || own.is_same(file))).collect()
}

fn repair(
    surface: &dyn Surface,
    path: &Path,
    work: impl Fn(&mut Transaction, Vec<PathBuf>) -> Result<String, Refusal>,
) -> Outcome<Moved> {
    let folder = path.parent().unwrap_or(path);
    let outcome = transact_in(surface, folder, |transaction| {
        let (group, file) = transaction.find(path)?;
        if taken_back(&group, file).is_empty() {
            return Err(Refusal::new(Reason::Stale, "The notes are whole again, so nothing was written."));
        }
        let members = if group.is_of_items() { vec![file] } else { group.members.clone() };
        let paths = members.iter().map(|own| own.path.to_path_buf()).collect();
        drop(group);
        let change = work(transaction, paths)?;
        Ok(Moved::of(transaction, path)?.with_change(change))
    });
    // It was made only to be locked, if it is still empty.
    let _ = fs::remove_dir(folder);
    outcome
}

/// Brings back the log, the status and the text.
pub fn restore(surface: &dyn Surface, path: &Path) -> Outcome<Moved> {
    repair(surface, path, |transaction, paths| {
        let mut restored = Vec::new();
        for path in paths {
            if restore_note(transaction, &path)? {
                restored.push(path);
            }
        }
        for path in &restored {
            let (group, file) = transaction.find(path)?;
            if file.note.is(Kind::Task) && group.vouches_for(file) {
                drop(group);
                mirror::follow_move(transaction, path)?;
            }
        }
        Ok(format!("restored {}", restored.iter().map(|path| name_of(path)).collect::<Vec<_>>().join(", ")))
    })
}

/// False if the note needs nothing. A revision of a task is logged in its workflow, so only its time tells.
fn restore_note(transaction: &mut Transaction, path: &Path) -> Result<bool, Refusal> {
    let file = transaction.note(path)?;
    let Some(backup) = transaction.loader.backup_of(path) else { return Ok(false) };
    if file.rollback == Some(Rollback::File) {
        return transaction.recreate(path, &backup.text).map(|()| true);
    }
    let Some(earlier) = Document::read(file.name(), &backup.text).map(|document| document.note()) else {
        return Ok(false);
    };
    let is_older = parse_time(&file.note.metadata.updated_at) < parse_time(&earlier.metadata.updated_at);
    if file.rollback.is_none() && !is_older {
        return Ok(false);
    }
    let settings = file.settings.clone();
    transaction.open_file(path, None)?;
    let text = transaction.document(path)?.text.to_owned();
    // The file may have been edited since, and have events of its own from another clone.
    if let Some(backups) = Backups::of(&settings) {
        backups.keep_replaced(path, &text).map_err(|error| write_failed(path, &error))?;
    }
    transaction.replace(path, &with_state_of(name_of(path), &backup.text, &text).unwrap_or(backup.text))?;
    transaction.accept_lengths(path);
    Ok(true)
}

/// Keeps what the files say.
pub fn accept(surface: &dyn Surface, path: &Path) -> Outcome<Moved> {
    repair(surface, path, |transaction, paths| {
        for path in &paths {
            let file = transaction.note(path)?;
            let (Some(backups), Some(rollback)) = (Backups::of(&file.settings), file.rollback) else {
                continue;
            };
            let text = backups.read(path).map(|backup| backup.text).unwrap_or_default();
            backups
                .keep_replaced(path, &text)
                .and_then(|_| backups.remove(path))
                .map_err(|error| write_failed(path, &error))?;
            announce(path, rollback);
        }
        Ok("accepted the notes as they are".to_owned())
    })
}

/// Running servers watch the notes, and not their backups.
fn announce(path: &Path, rollback: Rollback) {
    let _ = match rollback {
        Rollback::File => File::create_new(path).and_then(|_| fs::remove_file(path)),
        Rollback::Events(_) => {
            File::options().append(true).open(path).and_then(|file| file.set_modified(SystemTime::now()))
        }
    };
}
