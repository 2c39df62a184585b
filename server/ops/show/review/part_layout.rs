//! A part among the lines of a review.

use super::difference::StretchKind;
use super::lines::TextStyle::{Added, Muted, Removed, Section};
use super::lines::{BlockKind, Lines, RemarkTarget, ReviewLine, StyledText};
use super::part::ReviewedPart;
use super::tables;

pub fn part(lines: &mut Lines, part: &ReviewedPart, task: Option<&str>) {
    let is_retitled = part.difference.as_ref().is_some_and(|stretches| stretches.len() > 1);
    if part.name == "title" && !is_retitled {
        return;
    }
    let depth = usize::from(task.is_some());
    if !part.has_heading {
        let label = lines.line(depth).styled(if depth == 0 { Section } else { Muted }, &part.label);
        if let ([only], false) = (&part.lines[..], part.name.starts_with('#')) {
            return label.plain(": ").spans.extend(with_marks(&only.spans));
        }
    }
    let first = lines.0.len();
    for (at, own) in part.lines.iter().enumerate() {
        let line = lines.line(if part.has_heading && at == 0 { depth } else { depth + 1 });
        if own.block == Some(BlockKind::Code) {
            line.styled(Muted, "│ ");
        }
        line.spans.extend(with_marks(&own.spans));
        let target =
            own.target.clone().map(|target| RemarkTarget { task: task.map(str::to_owned), ..target });
        *line = ReviewLine { target, block: own.block, ends_target: own.ends_target, ..std::mem::take(line) };
    }
    // The marks have widened some cells.
    tables::align(&mut lines.0[first..]);
}

/// The marks are in the text, so that a difference also shows without colours.
fn with_marks(spans: &[StyledText]) -> Vec<StyledText> {
    let mut marked = Vec::new();
    for run in spans.chunk_by(|a, b| a.change == b.change && !b.starts_cell) {
        let (style, opening, closing) = match run[0].change {
            Some(StretchKind::Removed) => (Removed, "[-", "-]"),
            Some(StretchKind::Added) => (Added, "{+", "+}"),
            _ => {
                marked.extend_from_slice(run);
                continue;
            }
        };
        let first = marked.len();
        marked.extend(run.chunk_by(|a, b| a.link == b.link).map(|alike| StyledText {
            text: alike.iter().map(|span| &*span.text).collect(),
            style: Some(style),
            ..alike[0].clone()
        }));
        marked[first].text.insert_str(0, opening);
        marked.last_mut().into_iter().for_each(|last| last.text += closing);
    }
    marked
}
