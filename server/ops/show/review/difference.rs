//! What differs between two texts, to the last blank.

use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::Serialize;
use similar::{ChangeTag, DiffTag, TextDiff};

use super::pairing::pairs;
use super::source::Source;
use crate::ops::show::invisible::is_unspaced;

named_enum! {
    StretchKind {
        Same = "same",
        Removed = "removed",
        Added = "added",
    }
}

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub struct Stretch {
    pub kind: StretchKind,
    pub text: String,
}

/// Without the added stretches it is `old`, and without the removed ones `new`.
pub fn between(old: &Source, new: &Source) -> Vec<Stretch> {
    // Past the time limit the difference is coarser, but still right.
    let deadline = Instant::now() + Duration::from_millis(500);
    let mut difference = Difference { stretches: Vec::new(), deadline };
    if old.units.is_empty() && new.units.is_empty() {
        difference.add_lines(&old.text, &new.text);
        return difference.stretches;
    }
    let (mut old_end, mut new_end) = (0, 0);
    for (a, b) in pairs(old, new) {
        let (earlier, present) = (old.units[a].range.clone(), new.units[b].range.clone());
        difference.replace(&old.text[old_end..earlier.start], &new.text[new_end..present.start]);
        (old_end, new_end) = (earlier.end, present.end);
        difference.add_lines(&old.text[earlier], &new.text[present]);
    }
    difference.replace(&old.text[old_end..], &new.text[new_end..]);
    difference.stretches
}

struct Difference {
    stretches: Vec<Stretch>,
    deadline: Instant,
}

impl Difference {
    /// Lines come first, so that one that was added or removed stays whole.
    fn add_lines(&mut self, old: &str, new: &str) {
        let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        for op in TextDiff::configure().deadline(self.deadline).diff_slices(&old, &new).ops() {
            let (old, new) = (old[op.old_range()].concat(), new[op.new_range()].concat());
            match op.tag() {
                DiffTag::Equal => self.push(StretchKind::Same, &new),
                _ => self.add_words(&old, &new),
            }
        }
    }

    fn add_words(&mut self, old: &str, new: &str) {
        let (old, new) = (tokens(old), tokens(new));
        let diff = TextDiff::configure().deadline(self.deadline).diff_slices(&old, &new);
        let changes: Vec<_> = diff.iter_all_changes().map(|change| (change.tag(), change.value())).collect();
        let (mut removed, mut added) = (String::new(), String::new());
        for (at, (tag, word)) in changes.iter().enumerate() {
            // A lone space between two changes would cut a phrase into single words.
            let is_within_change = *word == " "
                && !(removed.is_empty() && added.is_empty())
                && changes.get(at + 1).is_some_and(|(next, _)| *next != ChangeTag::Equal);
            if *tag == ChangeTag::Equal && !is_within_change {
                self.replace(&std::mem::take(&mut removed), &std::mem::take(&mut added));
                self.push(StretchKind::Same, word);
                continue;
            }
            if *tag != ChangeTag::Insert {
                removed.push_str(word);
            }
            if *tag != ChangeTag::Delete {
                added.push_str(word);
            }
        }
        self.replace(&removed, &added);
    }

    fn replace(&mut self, old: &str, new: &str) {
        self.push(StretchKind::Removed, old);
        self.push(StretchKind::Added, new);
    }

    fn push(&mut self, kind: StretchKind, text: &str) {
        match self.stretches.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.kind == kind => last.text.push_str(text),
            _ => self.stretches.push(Stretch { kind, text: text.to_owned() }),
        }
    }
}

/// Words, runs of blanks and line breaks. A tag and a table's bar end a word, as a space does.
fn tokens(text: &str) -> Vec<&str> {
    let is_blank = |c| matches!(c, ' ' | '\t');
    let (mut tokens, mut from, mut previous) = (Vec::new(), 0, '\n');
    for (at, c) in text.char_indices() {
        let is_boundary = is_blank(previous) != is_blank(c)
            || matches!(previous, '\n' | '>' | '|')
            || matches!(c, '\n' | '<' | '|')
            || is_unspaced(c);
        if is_boundary && at > from {
            tokens.push(&text[from..at]);
            from = at;
        }
        previous = c;
    }
    tokens.extend((from < text.len()).then(|| &text[from..]));
    tokens
}
