//! Changes one file of the user's, and keeps its byte order mark, its line ends and its permissions.

use std::fs;
use std::path::Path;

use similar::{ChangeTag, TextDiff};

use crate::note::BOM;
use crate::vault::store::{
    Failure, Write, {self},
};
use crate::vault::{Disk, Files, Lock};

/// `change` sees no byte order mark, and only `\n`.
pub fn edit(
    path: &Path,
    dry_run: bool,
    change: impl FnOnce(&str) -> Result<String, String>,
) -> Result<Outcome, String> {
    let path = path.to_owned();
    if path.is_dir() {
        return Err("it is a folder".to_owned());
    }
    let before = Disk.exists(&path).then(|| Disk.read(&path)).transpose();
    let before = before.map_err(|error| format!("it cannot be read: {error}"))?;
    let whole = before.as_deref().unwrap_or_default();
    let body = whole.trim_start_matches(BOM);
    let plain = body.replace("\r\n", "\n");
    let changed = change(&plain)?;
    if changed == plain {
        return Ok(Outcome::Unchanged);
    }
    let after = whole[..whole.len() - body.len()].to_owned() + &with_line_ends_of(body, &plain, &changed);
    let outcome = if before.is_some() { Outcome::Updated } else { Outcome::Created };
    if !dry_run {
        write(Write { path, before, after })?;
    }
    Ok(outcome)
}

/// A line that stays keeps its own end, and a new one gets that of the first line.
fn with_line_ends_of(original: &str, plain: &str, changed: &str) -> String {
    let lines = |text| str::split_inclusive(text, '\n').collect::<Vec<_>>();
    let (original, plain, changed) = (lines(original), lines(plain), lines(changed));
    let end = if original.first().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" };
    let mut text = String::new();
    for line in TextDiff::from_slices(&plain, &changed).iter_all_changes() {
        match (line.tag(), line.old_index()) {
            (ChangeTag::Equal, Some(at)) => text += original[at],
            (ChangeTag::Insert, _) => text += &line.value().replace('\n', end),
            _ => {}
        }
    }
    text
}

fn write(write: Write) -> Result<(), String> {
    let folder = write.path.parent().unwrap_or(&write.path);
    fs::create_dir_all(folder).map_err(|error| format!("its folder cannot be made: {error}"))?;
    let clause = |sentence: String| sentence.trim_end_matches('.').to_owned();
    let lock = Lock::take(folder).map_err(|refusal| clause(refusal.message))?;
    store::commit(&lock, &[write]).map_err(|failure| match failure {
        Failure::Refused(refusal) => clause(refusal.message),
        Failure::Raced { .. } => "another program changed it meanwhile".to_owned(),
        Failure::Interrupted { error, .. } => format!("it cannot be written: {error}"),
    })
}

/// `addition` on a line of its own at the end.
pub fn with_line(text: &str, addition: &str) -> String {
    let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    format!("{text}{gap}{addition}\n")
}

/// The same, after an empty line.
pub fn with_paragraph(text: &str, addition: &str) -> String {
    let gap = if text.is_empty() || text.ends_with("\n\n") { "" } else { "\n" };
    with_line(text, &format!("{gap}{addition}"))
}

pub enum Outcome {
    Created,
    Updated,
    Unchanged,
    Skipped(&'static str),
}
