//! The words that differ between two texts.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use similar::{ChangeTag, TextDiff};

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
pub fn between(old: &str, new: &str) -> Vec<Stretch> {
    // Past the time limit the difference is coarser, but still right.
    let diff = TextDiff::configure().timeout(Duration::from_millis(200)).diff_words(old, new);
    let changes: Vec<_> = diff.iter_all_changes().map(|change| (change.tag(), change.value())).collect();
    let mut stretches = Vec::new();
    let (mut removed, mut added) = (String::new(), String::new());
    for (at, (tag, word)) in changes.iter().enumerate() {
        // A lone space between two changes would cut a phrase into single words.
        let is_within_change = *word == " "
            && !(removed.is_empty() && added.is_empty())
            && changes.get(at + 1).is_some_and(|(next, _)| *next != ChangeTag::Equal);
        if *tag == ChangeTag::Equal && !is_within_change {
            push(&mut stretches, StretchKind::Removed, &std::mem::take(&mut removed));
            push(&mut stretches, StretchKind::Added, &std::mem::take(&mut added));
            push(&mut stretches, StretchKind::Same, word);
            continue;
        }
        if *tag != ChangeTag::Insert {
            removed.push_str(word);
        }
        if *tag != ChangeTag::Delete {
            added.push_str(word);
        }
    }
    push(&mut stretches, StretchKind::Removed, &removed);
    push(&mut stretches, StretchKind::Added, &added);
    stretches
}

fn push(stretches: &mut Vec<Stretch>, kind: StretchKind, text: &str) {
    match stretches.last_mut() {
        _ if text.is_empty() => {}
        Some(last) if last.kind == kind => last.text.push_str(text),
        _ => stretches.push(Stretch { kind, text: text.to_owned() }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_phrase_is_one_stretch() {
        let stretches = between("- It is very fast\n- It works", "- It is quite slow\n- It works");
        let texts: Vec<_> =
            stretches.iter().map(|stretch| (stretch.kind.name(), stretch.text.as_str())).collect();
        assert_eq!(
            texts,
            [
                ("same", "- It is "),
                ("removed", "very fast"),
                ("added", "quite slow"),
                ("same", "\n- It works")
            ]
        );
    }
}
