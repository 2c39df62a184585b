//! `agent-notes merge-driver`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::terminal;
use crate::cli::terminal::{CannotRun, Exit};
use crate::git::{
    Failure, {self},
};
use crate::model::paths::name_of;
use crate::note::MAX_BYTES;
use crate::note::merge::{BranchMerge, merge_branches};

#[derive(clap::Args)]
pub struct Arguments {
    /// The common ancestor's file: git's %O
    base: PathBuf,
    /// This branch's file, which gets the result: %A
    ours: PathBuf,
    /// The other branch's file: %B
    theirs: PathBuf,
    /// The note's path in the repository: %P
    #[arg(allow_hyphen_values = true)]
    path: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Exit {
    let Arguments { base, ours, theirs, path } = arguments;
    let path = path.as_ref().unwrap_or(ours);
    let texts = [text_of(base)?, text_of(ours)?, text_of(theirs)?];
    let of_notes = match &texts {
        [Some(base), Some(ours), Some(theirs)] => merge_branches(name_of(path), base, ours, theirs),
        _ => None,
    };
    let Some(BranchMerge { merged, doubt }) = of_notes else { return merge_as_git_does(arguments, path) };
    fs::write(ours, merged.text)
        .map_err(|error| CannotRun(format!("`{}` cannot be written: {error}.", ours.display())))?;
    if let Some(doubt) = doubt {
        terminal::complain("conflict", &format!("{}: {doubt}", path.display()));
    }
    Ok(if merged.has_conflicts { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// `None` when it cannot be a note's.
fn text_of(file: &Path) -> Result<Option<String>, CannotRun> {
    let bytes = fs::read(file)
        .map_err(|error| CannotRun(format!("`{}` cannot be read: {error}.", file.display())))?;
    Ok(String::from_utf8(bytes).ok().filter(|text| text.len() <= MAX_BYTES))
}

fn merge_as_git_does(arguments: &Arguments, path: &Path) -> Exit {
    match git::merge_file(&arguments.base, &arguments.ours, &arguments.theirs) {
        Ok(true) => Ok(ExitCode::SUCCESS),
        Ok(false) => Ok(ExitCode::FAILURE),
        // As for a binary file, which git calls a conflict and leaves as it is.
        Err(failure @ Failure::Refused(_)) => {
            terminal::complain("conflict", &format!("{}: {failure}", path.display()));
            Ok(ExitCode::FAILURE)
        }
        Err(failure) => Err(CannotRun(format!("`{}` was not merged, as {failure}.", path.display()))),
    }
}
