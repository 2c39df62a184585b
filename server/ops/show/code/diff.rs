//! The difference itself: each changed file's text before and after, and as a patch.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use similar::TextDiff;

use super::codebase::{Codebase, Problem};
use super::note::NoteWithCode;
use super::summary::ChangedFile;
use crate::git::Blob;
use crate::git::changes::{LARGEST_TEXT, with_stray_bytes_spelled};
use crate::model::wording::excerpt;
use crate::model::{Reason, Refusal};
use crate::note::{FileEdit, FileVersion};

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

impl NoteWithCode {
    pub fn diff(&self, since_rejection: bool) -> Result<CodeDiff, Refusal> {
        let id = excerpt(self.loaded.note()?.1.id());
        self.read_diff(&id, since_rejection)
            .map_err(|Problem(message)| Refusal::new(Reason::NotFound, message))
    }

    fn read_diff(&self, id: &str, since_rejection: bool) -> Result<CodeDiff, Problem> {
        let no_code = || {
            format!(
                "`{id}` has no code to show. A task or an item has, once it is submitted for review from a git repository."
            )
        };
        let mut submitted = self.submitted().ok_or_else(|| Problem(no_code()))?.1?;
        let (from, difference, name) = if since_rejection {
            let unrejected = || Problem(format!("`{id}` has no earlier commit that you rejected."));
            let (rejected, difference) = submitted.since_rejection()?.ok_or_else(unrejected)?;
            (rejected.to_string(), difference, "since your rejection")
        } else {
            let whole = submitted.whole()?;
            (
                whole.change.base.clone(),
                whole,
                if submitted.is_later_code { "since your approval" } else { "whole task" },
            )
        };
        let mut texts = Texts { codebase: &submitted.codebase, room: MOST_TEXT };
        Ok(CodeDiff {
            title: format!("{id}: {name}, {from:.10}..{}", submitted.commit.short()),
            from,
            to: submitted.commit.to_string(),
            files: difference
                .change
                .files
                .iter()
                .map(|edit| texts.compare(edit))
                .collect::<Result<_, _>>()?,
        })
    }
}

struct Texts<'a> {
    codebase: &'a Codebase,
    /// What is left of `MOST_TEXT`.
    room: usize,
}

impl Texts<'_> {
    fn compare(&mut self, edit: &FileEdit) -> Result<FileDiff, Problem> {
        let before = edit.before.as_ref().map(|version| self.text(version)).transpose()?;
        let after = edit.after.as_ref().map(|version| self.text(version)).transpose()?;
        let patch = heading(edit) + &hunks(before.as_deref().unwrap_or(""), after.as_deref().unwrap_or(""));
        Ok(FileDiff { file: self.codebase.changed_file(edit)?, before, after, patch })
    }

    /// A line in place of a file names its object, so that two such lines differ as the files do.
    fn text(&mut self, version: &FileVersion) -> Result<String, Problem> {
        let object = &version.object;
        if version.is_submodule() {
            return Ok(format!("(Submodule at commit {object})\n"));
        }
        Ok(match self.codebase.blob(object, LARGEST_TEXT)? {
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

fn heading(change: &FileEdit) -> String {
    // A line break in a name must not start what looks like another line of the patch.
    let name = |side: &str, path: &str| match path.contains(char::is_control) {
        true => format!("\"{side}/{}\"", path.escape_debug()),
        false => format!("{side}/{path}"),
    };
    let old_path = change.old_path.as_ref().unwrap_or(&change.path);
    let (old, new) = (name("a", old_path), name("b", &change.path));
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
