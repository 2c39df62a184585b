//! A part's source, with the look of each byte and the units that it falls into. No character is left out.

mod html;
mod links;
mod markdown;

use std::collections::BTreeMap;
use std::ops::Range;

use super::lines::{BlockKind, TextStyle};
use crate::note::{Form, StoredText};
use crate::ops::show::invisible::invisible_runs;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Look {
    pub style: Option<TextStyle>,
    pub block: Option<BlockKind>,
    pub starts_cell: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum UnitKind {
    Heading,
    /// What can be a criterion.
    Statement,
    /// Such as a link definition, or a table's head.
    Other,
}

/// Whole lines that belong together, with the blank ones after them: a list item, a paragraph, a table's row.
pub struct Unit {
    pub range: Range<usize>,
    pub kind: UnitKind,
    /// On one line, without its bullet, its box or its tags.
    pub words: String,
}

#[derive(Default)]
pub struct Source {
    pub text: String,
    /// One for each byte.
    pub looks: Vec<Look>,
    /// They cover the text. A field has none.
    pub units: Vec<Unit>,
    links: Vec<(Range<usize>, String)>,
}

/// Where each unit begins. Of two in one place the later counts.
type Starts = Vec<(usize, UnitKind)>;

impl Source {
    fn unstyled(text: String) -> Source {
        Source { looks: vec![Look::default(); text.len()], text, ..Source::default() }
    }

    pub fn of_field(text: &str, style: Option<TextStyle>) -> Source {
        let mut source = Source::unstyled(text.to_owned());
        source.style(0..text.len(), style);
        source.mark_invisible();
        source
    }

    /// Its last line gets a line break too, so that a unit is the same wherever it stands.
    pub fn of_prose(stored: &StoredText) -> Source {
        if stored.text.is_empty() {
            return Source::default();
        }
        let is_html = stored.form == Form::Html;
        let text = if is_html { html::with_a_line_for_each_block(&stored.text) } else { stored.text.clone() };
        let mut source = Source::unstyled(text + "\n");
        if is_html {
            let starts = html::style(&mut source);
            source.divide(starts, html::words);
        } else {
            let starts = markdown::style(&mut source);
            source.divide(starts, markdown::words);
        }
        source.mark_leads();
        source.links = links::find(&source.text);
        for (range, _) in source.links.clone() {
            source.style(range, TextStyle::Link);
        }
        source.mark_invisible();
        source
    }

    pub fn link_at(&self, at: usize) -> Option<&str> {
        let (range, address) = self.links.get(self.links.partition_point(|(range, _)| range.end <= at))?;
        range.contains(&at).then_some(address)
    }

    /// Its place in `units`.
    pub fn unit_at(&self, at: usize) -> usize {
        self.units.partition_point(|unit| unit.range.end <= at)
    }

    fn style(&mut self, range: Range<usize>, style: impl Into<Option<TextStyle>>) {
        let style = style.into();
        self.looks[range].iter_mut().for_each(|look| look.style = style);
    }

    fn block(&mut self, range: Range<usize>, block: BlockKind) {
        self.looks[range].iter_mut().for_each(|look| look.block = Some(block));
    }

    fn mark_invisible(&mut self) {
        for run in invisible_runs(&self.text) {
            self.style(run, TextStyle::Invisible);
        }
    }

    /// Each with its line break.
    fn lines(&self) -> Vec<Range<usize>> {
        let range = |at: &mut usize, line: &str| Some(std::mem::replace(at, *at + line.len())..*at);
        self.text.split_inclusive('\n').scan(0, range).collect()
    }

    fn mark_leads(&mut self) {
        for line in self.lines() {
            let lead = line.start..line.start + markdown::lead_length(&self.text[line]);
            if self.looks[lead.end].block.is_none() {
                self.style(lead, TextStyle::Marker);
            }
        }
    }

    /// A unit begins with the line that its start is on, or with the next one if only blanks are left of that.
    fn divide(&mut self, starts: Starts, words_of: fn(&str) -> String) {
        let trimmed = |line: Range<usize>| line.start..line.start + self.text[line].trim_ascii_end().len();
        let filled_lines: Vec<_> =
            self.lines().into_iter().map(trimmed).filter(|line| !line.is_empty()).collect();
        let mut kinds = BTreeMap::from([(0, UnitKind::Statement)]);
        for (start, kind) in starts {
            let line = filled_lines.get(filled_lines.partition_point(|line| line.end <= start));
            kinds.extend(line.map(|line| (line.start, kind)));
        }
        let ends = kinds.keys().skip(1).copied().chain([self.text.len()]);
        let unit = |((&start, &kind), end)| {
            let words =
                words_of(&self.text[start..end]).split_ascii_whitespace().collect::<Vec<_>>().join(" ");
            Unit { range: start..end, kind, words }
        };
        self.units = kinds.iter().zip(ends).map(unit).collect();
    }
}
