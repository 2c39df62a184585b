//! The difference itself: each changed file's text before and after, and as a patch.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use similar::TextDiff;

use super::files::CodeFiles;
use super::submitted::{Problem, Recorded, Submitted};
use super::summary::ChangedFile;
use crate::git::changes::{FileChange, LARGEST_TEXT, Version};
use crate::git::{Blob, Blobs};
use crate::index::NoteFile;
use crate::model::wording::excerpt;
use crate::model::{Reason, Refusal};

/// How many bytes of text one difference holds. Each further file gets a line.
const MOST_TEXT: usize = 16 << 20;

#[derive(Debug, Serialize, JsonSchema)]
pub struct CodeDiff {
    /// Names the task and the range.
    pub title: String,
    /// The commits that are compared.
    pub from: String,
    pub to: String,
    pub files: Vec<FileDiff>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct FileDiff {
    #[serde(flatten)]
    pub file: ChangedFile,
    /// Absent for an added file. For a binary or a large file, or a submodule, one line that says so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    /// Absent for a deleted file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// The two as a unified diff, with its heading.
    pub patch: String,
}

pub fn diff(file: &NoteFile, since_rejection: bool) -> Result<CodeDiff, Refusal> {
    read(file, since_rejection).map_err(|Problem(message)| Refusal::new(Reason::NotFound, message))
}

fn read(file: &NoteFile, since_rejection: bool) -> Result<CodeDiff, Problem> {
    let id = excerpt(file.id());
    let Some(recorded) = Recorded::of(&file.note) else {
        return Err(Problem(format!(
            "`{id}` has no code to show. A task has, once it is submitted for review from a git repository."
        )));
    };
    let submitted = Submitted::find(file, &recorded)?;
    let files = &mut CodeFiles::open(submitted.checkout())?;
    let fork = submitted.fork()?;
    let (range, name) = if since_rejection {
        let unrejected = || Problem(format!("`{id}` has no earlier commit that you rejected."));
        (submitted.since_rejection(fork.as_ref(), files)?.ok_or_else(unrejected)?, "since your rejection")
    } else {
        (submitted.whole_task(fork.as_ref(), files)?, "whole task")
    };
    let mut texts = Texts { blobs: Blobs::open(submitted.checkout())?, room: MOST_TEXT };
    Ok(CodeDiff {
        title: format!("{id}: {name}, {}..{}", range.from.short(), submitted.commit.short()),
        from: range.from.to_string(),
        to: submitted.commit.to_string(),
        files: range.changes.iter().map(|change| texts.compare(change)).collect::<Result<_, _>>()?,
    })
}

struct Texts {
    blobs: Blobs,
    /// What is left of `MOST_TEXT`.
    room: usize,
}

impl Texts {
    fn compare(&mut self, change: &FileChange) -> Result<FileDiff, Problem> {
        let before = change.before.as_ref().map(|version| self.text(version)).transpose()?;
        let after = change.after.as_ref().map(|version| self.text(version)).transpose()?;
        let patch = heading(change) + &hunks(before.as_deref().unwrap_or(""), after.as_deref().unwrap_or(""));
        Ok(FileDiff { file: change.into(), before, after, patch })
    }

    /// A line in place of a file names its object, so that two such lines differ as the files do.
    fn text(&mut self, version: &Version) -> Result<String, Problem> {
        let object = &version.object;
        if version.is_submodule() {
            return Ok(format!("(Submodule at commit {object})\n"));
        }
        Ok(match self.blobs.find(object, LARGEST_TEXT)? {
            Blob::Missing => format!("(Not in this repository: object {object})\n"),
            Blob::TooLarge(size) => format!("(Too large to show: {size} bytes, object {object})\n"),
            Blob::Bytes(bytes) if bytes.contains(&0) => {
                format!("(Binary file: {} bytes, object {object})\n", bytes.len())
            }
            Blob::Bytes(bytes) if bytes.len() > self.room => {
                format!("(Left out, as the whole difference is too large: object {object})\n")
            }
            Blob::Bytes(bytes) => {
                self.room -= bytes.len();
                with_stray_bytes_spelled(&bytes)
            }
        })
    }
}

/// A byte that is not UTF-8 becomes `\xe9`. One stand-in for them all would hide a change from one to another.
fn with_stray_bytes_spelled(bytes: &[u8]) -> String {
    bytes.utf8_chunks().map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
}

fn heading(change: &FileChange) -> String {
    // A line break in a name must not start what looks like another line of the patch.
    let name = |side: &str, path: &str| match path.contains(char::is_control) {
        true => format!("\"{side}/{}\"", path.escape_debug()),
        false => format!("{side}/{path}"),
    };
    let old_path = change.before.as_ref().map_or(change.path(), |version| &version.path);
    let (old, new) = (name("a", old_path), name("b", change.path()));
    let mode = match (&change.before, &change.after) {
        (None, Some(after)) => format!("new file mode {}\n", after.mode),
        (Some(before), None) => format!("deleted file mode {}\n", before.mode),
        (Some(before), Some(after)) if before.mode != after.mode => {
            format!("old mode {}\nnew mode {}\n", before.mode, after.mode)
        }
        _ => String::new(),
    };
    let from = if change.before.is_some() { &old } else { "/dev/null" };
    let to = if change.after.is_some() { &new } else { "/dev/null" };
    format!("diff --git {old} {new}\n{mode}--- {from}\n+++ {to}\n")
}

fn hunks(before: &str, after: &str) -> String {
    // As for git, only a line feed ends a line.
    let [old, new] = [before, after].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    // Past the time limit the difference is coarser, but still right.
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_slices(&old, &new);
    let mut patch = String::new();
    for hunk in diff.unified_diff().iter_hunks() {
        patch += &format!("{}\n", hunk.header());
        for change in hunk.iter_changes() {
            patch += &format!("{}{}", change.tag(), change.value());
            if !patch.ends_with('\n') {
                patch += "\n\\ No newline at end of file\n";
            }
        }
    }
    patch
}
