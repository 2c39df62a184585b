//! The changed lines of a text, and how two such changes combine.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

pub type Lines<'a> = Vec<&'a [u8]>;

/// Some lines of the old text, and what takes their place.
#[derive(Debug, Clone, PartialEq)]
pub struct Hunk<'a> {
    old: Range<usize>,
    new: &'a [&'a [u8]],
}

pub fn lines(text: &[u8]) -> Lines<'_> {
    text.split_inclusive(|byte| *byte == b'\n').collect()
}

/// By the algorithm that git's merges use.
pub fn between<'a>(old: &[&[u8]], new: &'a [&'a [u8]]) -> Vec<Hunk<'a>> {
    let steps = capture_diff_slices(Algorithm::Histogram, old, new);
    let changed = steps.iter().filter(|step| step.tag() != DiffTag::Equal);
    changed.map(|step| Hunk { old: step.old_range(), new: &new[step.new_range()] }).collect()
}

/// How many lines were added, and how many removed.
pub fn count_lines(old: &[u8], new: &[u8]) -> (usize, usize) {
    let new = lines(new);
    let hunks = between(&lines(old), &new);
    (hunks.iter().map(|hunk| hunk.new.len()).sum(), hunks.iter().map(|hunk| hunk.old.len()).sum())
}

/// `old` with all the hunks applied. `None` if two that differ change the same lines, or insert at one place.
pub fn apply<'a>(old: &[&[u8]], hunks: impl Iterator<Item = &'a Hunk<'a>>) -> Option<Vec<u8>> {
    let mut hunks: Vec<_> = hunks.collect();
    hunks.sort_by_key(|hunk| (hunk.old.start, hunk.old.end));
    hunks.dedup();
    if hunks.windows(2).any(|pair| pair[1].old.start < pair[0].old.end || pair[0].old == pair[1].old) {
        return None;
    }
    let mut result = Vec::new();
    let mut copied = 0;
    for hunk in hunks {
        result.extend_from_slice(&old[copied..hunk.old.start]);
        result.extend_from_slice(hunk.new);
        copied = hunk.old.end;
    }
    result.extend_from_slice(&old[copied..]);
    Some(result.concat())
}
