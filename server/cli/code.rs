//! The code under review in the terminal: its summary, and its difference.

use super::review::{ADDED, REMOVED};
use super::terminal::{BOLD, DIM, RED, YELLOW, harmless, styled};
use crate::ops::show::code::{ChangedFile, CodeChanges, CodeDiff, CodeReview, FileDiff};

/// A prompt must stay short enough to read.
const FILES_SHOWN: usize = 20;

pub fn summary(code: &CodeReview) -> Vec<String> {
    let mut heading = styled(BOLD, "Code");
    if let Some(commit) = &code.commit {
        let commit: String = commit.chars().take(10).collect();
        heading +=
            &harmless(&format!(": {commit} on {}", code.branch.as_deref().unwrap_or("a detached head")));
    }
    let mut lines = vec![String::new(), heading];
    lines.extend(cautions(code).iter().map(|caution| format!("  {caution}")));
    if let Some(whole) = &code.whole {
        lines.extend(changes("Whole task", whole, "review --diff"));
    }
    if let Some(since) = &code.since_rejection {
        lines.extend(changes("Since your rejection", since, "review --diff --since-rejection"));
    }
    lines
}

pub fn cautions(code: &CodeReview) -> Vec<String> {
    let problem = code.problem.iter().map(|problem| styled(RED, problem));
    problem.chain(code.warnings.iter().map(|warning| styled(YELLOW, warning))).collect()
}

fn changes(label: &str, changes: &CodeChanges, command: &str) -> Vec<String> {
    let hint = if changes.total > 0 { styled(DIM, &format!("  ({command})")) } else { String::new() };
    let mut lines = vec![format!("  {label}: {}{hint}", harmless(&changes.summary))];
    lines.extend(changes.files.iter().take(FILES_SHOWN).map(file));
    if changes.total > FILES_SHOWN {
        lines.push(styled(DIM, &format!("    and {} more", changes.total - FILES_SHOWN)));
    }
    lines
}

fn file(file: &ChangedFile) -> String {
    let origin = file.old_path.as_ref().map(|path| format!("{path} → ")).unwrap_or_default();
    let counts = match file.added.zip(file.removed) {
        Some((added, removed)) => {
            format!("{} {}", styled(ADDED, &format!("+{added}")), styled(REMOVED, &format!("-{removed}")))
        }
        None => styled(DIM, "binary or large"),
    };
    let change = styled(DIM, &format!("{:8}", file.change.name()));
    format!("    {change}  {}  {counts}", harmless(&format!("{origin}{}", file.path)))
}

pub fn patch(diff: &CodeDiff) -> String {
    let mut lines = vec![styled(BOLD, &diff.title)];
    lines.extend(diff.files.is_empty().then(|| "No code changed.".to_owned()));
    lines.extend(diff.files.iter().flat_map(patch_of_file));
    lines.join("\n") + "\n"
}

fn patch_of_file(file: &FileDiff) -> Vec<String> {
    let mut lines = Vec::new();
    let mut is_in_heading = true;
    for line in file.patch.lines() {
        is_in_heading &= !line.starts_with('@');
        lines.push(match line.chars().next() {
            _ if is_in_heading => styled(BOLD, line),
            Some('@' | '\\') => styled(DIM, line),
            Some('+') => styled(ADDED, line),
            Some('-') => styled(REMOVED, line),
            _ => harmless(line),
        });
    }
    lines
}
