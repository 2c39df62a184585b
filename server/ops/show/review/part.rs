//! One part of a note as a review shows it.

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::difference::{self, Stretch, StretchKind};
use super::lines::{RemarkTarget, ReviewLine, TextStyle};
use super::source::{Source, UnitKind};
use super::source_lines;
use crate::model::Part;
use crate::note::StoredText;
use crate::note::template::title_of_key;
use crate::ops::show::context::shortened;

/// How many characters of a criterion a remark quotes.
const LONGEST_QUOTE: usize = 300;

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReviewedPart {
    /// Such as `title`, `dependsOn` or `#acceptance-criteria`.
    pub name: String,
    pub label: String,
    /// Its text begins with a heading that says what the label does.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_heading: bool,
    /// Its source. Empty when it was taken out.
    pub text: String,
    /// Present when it has changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<Vec<Stretch>>,
    /// The source and its difference, ready to draw. A `target` here lacks its `task`.
    pub lines: Vec<ReviewLine>,
}

impl ReviewedPart {
    /// `before` is given when the part has changed since the user's last decision.
    pub fn new(part: &Part, now: &StoredText, before: Option<&StoredText>) -> ReviewedPart {
        let source_of = |stored: &StoredText| match part.is_prose() {
            true => Source::of_prose(stored),
            false => Source::of_field(
                &stored.text,
                matches!(part, Part::Command | Part::Checks | Part::Paths).then_some(TextStyle::Code),
            ),
        };
        let (old, new) = (before.map(source_of), source_of(now));
        let difference = old.as_ref().map(|old| difference::between(old, &new));
        let whole = [Stretch { kind: StretchKind::Same, text: new.text.clone() }];
        let targets = if *part == Part::Criteria { criteria(&new) } else { Vec::new() };
        let stretches = difference.as_deref().unwrap_or(&whole);
        let label = title_of_key(part.label());
        ReviewedPart {
            name: part.name().into_owned(),
            has_heading: begins_with_heading(&new, &label),
            label,
            text: now.text.clone(),
            lines: source_lines::lines(old.as_ref().unwrap_or(&new), &new, stretches, &targets),
            difference,
        }
    }
}

/// Under a heading with other words, the label is still needed to say which part this is.
fn begins_with_heading(source: &Source, label: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let heading = source.units.first().filter(|unit| unit.kind == UnitKind::Heading);
    heading.is_some_and(|heading| letters(&heading.words).contains(&letters(label)))
}

/// For each unit, what a remark on it is about.
fn criteria(source: &Source) -> Vec<Option<RemarkTarget>> {
    let quotes: Vec<_> = source
        .units
        .iter()
        .map(|unit| {
            let is_criterion = unit.kind == UnitKind::Statement && !unit.words.is_empty();
            is_criterion.then(|| shortened(unit.words.clone(), LONGEST_QUOTE))
        })
        .collect();
    let mut places: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (at, quote) in quotes.iter().enumerate() {
        quote.iter().for_each(|quote| places.entry(quote).or_default().push(at));
    }
    let target = |(at, quote): (usize, &Option<String>)| {
        let alike = &places[quote.as_deref()?];
        let occurrence = (alike.len() > 1).then(|| alike.partition_point(|place| *place <= at));
        Some(RemarkTarget { task: None, criterion: quote.clone(), occurrence })
    };
    quotes.iter().enumerate().map(target).collect()
}
