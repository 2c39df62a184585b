//! The difference of the code under review, in the terminal.

use super::terminal::{BOLD, DIM, harmless, styled};
use crate::cli::terminal::{ADDED, REMOVED};
use crate::ops::show::code::{CodeDiff, FileDiff};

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
