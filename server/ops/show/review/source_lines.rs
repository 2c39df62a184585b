//! A part's source as styled lines, with its difference marked in them.

use std::ops::Range;

use super::difference::{Stretch, StretchKind};
use super::lines::{RemarkTarget, ReviewLine, StyledText, TextStyle};
use super::source::Source;
use super::tables;
use crate::ops::show::invisible::stand_in;

const TAB: &str = "⇥   ";
const CHANGED_SPACE: &str = "·";
const CHANGED_BREAK: &str = "↵";

/// `stretches` lead from `old` to `new`. `targets` has an entry for each unit of `new`, or none at all.
pub fn lines(
    old: &Source,
    new: &Source,
    stretches: &[Stretch],
    targets: &[Option<RemarkTarget>],
) -> Vec<ReviewLine> {
    let mut writer = Writer { lines: Vec::new(), line: ReviewLine::default(), targets };
    let (mut old_at, mut new_at) = (0, 0);
    for Stretch { kind, text } in stretches {
        let (source, at) = if *kind == StretchKind::Removed { (old, old_at) } else { (new, new_at) };
        writer.stretch(source, at..at + text.len(), Some(*kind).filter(|kind| *kind != StretchKind::Same));
        old_at += if *kind == StretchKind::Added { 0 } else { text.len() };
        new_at += if *kind == StretchKind::Removed { 0 } else { text.len() };
    }
    let Writer { mut lines, line, .. } = writer;
    lines.extend((!line.spans.is_empty()).then_some(line));
    let mut below = None;
    for line in lines.iter_mut().rev().filter(|line| line.target.is_some()) {
        line.ends_target = line.target != below;
        below.clone_from(&line.target);
    }
    tables::align(&mut lines);
    lines
}

struct Writer<'a> {
    lines: Vec<ReviewLine>,
    line: ReviewLine,
    targets: &'a [Option<RemarkTarget>],
}

impl Writer<'_> {
    fn stretch(&mut self, source: &Source, range: Range<usize>, change: Option<StretchKind>) {
        let is_blank = source.text[range.clone()].trim_ascii().is_empty();
        let mut at = range.start;
        for piece in source.text[range].split_inclusive('\n') {
            let end = at + piece.trim_end_matches('\n').len();
            self.piece(source, at..end, change);
            at += piece.len();
            if at > end {
                self.line.block = self.line.block.or(source.looks[end].block);
                self.line_break(change, is_blank);
            }
        }
    }

    /// Part of one line.
    fn piece(&mut self, source: &Source, range: Range<usize>, change: Option<StretchKind>) {
        let is_blank = source.text[range.clone()].trim_ascii().is_empty();
        if !is_blank && change != Some(StretchKind::Removed) && self.line.target.is_none() {
            self.line.target = self.targets.get(source.unit_at(range.start)).cloned().flatten();
        }
        let mut at = range.start;
        for looks in source.looks[range].chunk_by(|a, b| a.style == b.style && !b.starts_cell) {
            let (look, written) = (looks[0], &source.text[at..at + looks.len()]);
            let text = match look.style {
                Some(TextStyle::Invisible) => stand_in(written),
                _ if is_blank && change.is_some() => written.replace(' ', CHANGED_SPACE).replace('\t', TAB),
                _ => written.replace('\t', TAB),
            };
            let link = source.link_at(at).map(str::to_owned);
            self.line.block = self.line.block.or(looks[looks.len() - 1].block);
            self.line.spans.push(StyledText {
                text,
                style: look.style,
                change,
                link,
                starts_cell: look.starts_cell,
            });
            at += looks.len();
        }
    }

    /// A line that came or went whole needs no mark for its break.
    fn line_break(&mut self, change: Option<StretchKind>, is_alone: bool) {
        let is_mixed = self.line.spans.iter().any(|span| span.change != change);
        if change.is_some() && (is_mixed || is_alone) {
            self.line.spans.push(StyledText { text: CHANGED_BREAK.into(), change, ..StyledText::default() });
        }
        // What stands on one line now is shown on one line.
        if change != Some(StretchKind::Removed) || !is_mixed {
            self.lines.push(std::mem::take(&mut self.line));
        }
    }
}
