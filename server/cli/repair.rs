//! `agent-notes repair`.

use std::path::{Path, PathBuf};

use super::consent::{self, Preview};
use super::moves::{self, Options};
use super::names;
use super::terminal::{Exit, harmless};
use crate::model::{Reason, Refusal};
use crate::ops::load::{LoadedNote, Roots};
use crate::ops::write::Moved;
use crate::ops::write::fixes::{repair, rollback};

pub fn run(notes: &[PathBuf], restores: bool, options: &Options) -> Exit {
    let of_status = if restores { repair::restore } else { repair::accept };
    moves::run_on_each(notes, options, |note| {
        let path = names::note(note)?;
        match names_taken_back(&path) {
            names if names.is_empty() => options.carry_out(note, &Preview::Review(None), None, &of_status),
            names => Ok((path.clone(), repair_rollback(&path, &names, restores)?)),
        }
    })
}

fn names_taken_back(path: &Path) -> Vec<String> {
    let Ok(loaded) = LoadedNote::at(&Roots::around(path), path) else { return Vec::new() };
    let files = loaded.note().map(|(group, file, _)| rollback::taken_back(&group, file));
    files.unwrap_or_default().iter().map(|file| harmless(file.name())).collect()
}

fn repair_rollback(path: &Path, names: &[String], restores: bool) -> Result<Moved, Refusal> {
    if !consent::is_at_terminal() {
        let message =
            "Only the user can repair a note, in their editor or with `agent-notes repair` at a terminal.";
        return Err(Refusal::new(Reason::UserApprovalRequired, message));
    }
    let question = if restores { "Put back what was last written?" } else { "Give up what they lack?" };
    consent::require_confirmation(&format!(
        "These notes were taken back in time:\n  {}\n{question} [y/N] ",
        names.join("\n  ")
    ))?;
    let work = if restores { rollback::restore } else { rollback::accept };
    Ok(work(&Roots::around(path), path)?.result)
}
