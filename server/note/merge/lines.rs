//! Merges plain lines, and marks conflicts as git does.

#[derive(Debug, Clone, PartialEq)]
pub struct Merged {
    /// It has git's markers around each conflict.
    pub text: String,
    pub has_conflicts: bool,
}

pub(super) fn merge_lines(base: &str, ours: &str, theirs: &str) -> Merged {
    let mut merged = similar::TextMerge::from_lines(base, ours, theirs);
    merged.conflict_style(similar::ConflictStyle::Merge).labels("base", "ours", "theirs");
    Merged { text: merged.to_string(), has_conflicts: merged.is_conflicted() }
}

/// Without a base nobody can tell which side changed a line, so each difference is a conflict of its own.
pub(super) fn mark_differences(ours: &str, theirs: &str) -> Merged {
    let diff = similar::TextDiff::from_lines(ours, theirs);
    let [ours, theirs] = [ours, theirs].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let mut merged = Merged { text: String::new(), has_conflicts: false };
    for op in diff.ops() {
        let (own, other) = (ours[op.old_range()].concat(), theirs[op.new_range()].concat());
        if own == other {
            merged.text += &own;
        } else {
            merged.text += &format!("<<<<<<< ours\n{own}=======\n{other}>>>>>>> theirs\n");
            merged.has_conflicts = true;
        }
    }
    merged
}

/// Both texts, with markers around the lines from their first difference to their last.
pub(super) fn marked_conflict(ours: &str, theirs: &str) -> String {
    let ours: Vec<_> = ours.lines().collect();
    let theirs: Vec<_> = theirs.lines().collect();
    let head = ours.iter().zip(&theirs).take_while(|(a, b)| a == b).count();
    let from_end = ours[head..].iter().rev().zip(theirs[head..].iter().rev());
    let tail = from_end.take_while(|(a, b)| a == b).count();
    // In HTML the JSON starts and ends within a line, and a marker needs one to itself.
    let mut lines = if head == 0 { vec![""] } else { ours[..head].to_vec() };
    lines.push("<<<<<<< ours");
    lines.extend(&ours[head..ours.len() - tail]);
    lines.push("=======");
    lines.extend(&theirs[head..theirs.len() - tail]);
    lines.push(">>>>>>> theirs");
    lines.extend(if tail == 0 { &[""] } else { &ours[ours.len() - tail..] });
    lines.join("\n")
}
