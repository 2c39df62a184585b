//! The words that are searched for, and how well a text matches them.

use memchr::memmem::{
    Finder, {self},
};

use super::fold::{continues_letter, fold};
use crate::model::Refusal;

const MOST_WORDS: usize = 32;

pub struct Query {
    /// Folded, with one space between the words.
    pub phrase: String,
    /// What stood in quotes is one word.
    pub words: Vec<String>,
    /// The runs of letters and digits in the words. No markup escapes those, so the raw file has them too.
    runs: Vec<Finder<'static>>,
    has_word_of_signs: bool,
}

/// Where a word stands in a folded text.
#[derive(Clone, Copy)]
pub struct Occurrence {
    pub offset: usize,
    /// 3 for a whole word, 2 for the start of one, 1 inside one.
    pub closeness: u32,
}

impl Query {
    pub fn parse(text: &str) -> Result<Query, Refusal> {
        let words = words_of(&fold(text));
        if !(1..=MOST_WORDS).contains(&words.len()) {
            return Err(Refusal::invalid(format!(
                "The query has {} words. Give from 1 to {MOST_WORDS} to search for.",
                words.len()
            )));
        }
        let runs = words.iter().flat_map(|word| word.split(|c: char| !c.is_alphanumeric()));
        let runs = runs.flat_map(|run| run.split_inclusive(is_written_without_spaces));
        Ok(Query {
            phrase: words.join(" "),
            runs: runs.filter(|run| !run.is_empty()).map(|run| Finder::new(run).into_owned()).collect(),
            has_word_of_signs: words.iter().any(|word| !word.contains(char::is_alphanumeric)),
            words,
        })
    }

    /// False only if the text of this markup cannot hold every word.
    pub fn may_be_in(&self, markup: &str) -> bool {
        let folded = fold(markup);
        self.runs.iter().all(|run| run.find(folded.as_bytes()).is_some()) || may_escape_letters(markup)
    }

    /// False only if the text of this markup cannot hold any word.
    pub fn may_be_partly_in(&self, markup: &str) -> bool {
        let folded = fold(markup);
        self.has_word_of_signs
            || self.runs.iter().any(|run| run.find(folded.as_bytes()).is_some())
            || may_escape_letters(markup)
    }
}

/// A quote that is never closed is a sign like any other, as in `5"`.
fn words_of(query: &str) -> Vec<String> {
    let (mut words, mut rest) = (Vec::new(), query);
    while let Some((before, (quoted, after))) =
        rest.split_once('"').and_then(|(before, rest)| Some((before, rest.split_once('"')?)))
    {
        words.extend(before.split_whitespace().map(str::to_owned));
        words.extend(Some(on_one_line(quoted)).filter(|phrase| !phrase.is_empty()));
        rest = after;
    }
    words.extend(rest.split_whitespace().map(str::to_owned));
    words
}

/// Chinese, Japanese and Thai, whose lines may be wrapped inside a word.
fn is_written_without_spaces(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{e7f}' | '\u{3001}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{ff61}'..='\u{ff9f}' | '\u{20000}'..='\u{323af}')
}

/// With single spaces, and none where a line was wrapped inside a word.
pub fn on_one_line(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    for line in text.lines() {
        for (at, word) in line.split_whitespace().enumerate() {
            let goes_on = at == 0
                && joined.ends_with(is_written_without_spaces)
                && word.starts_with(is_written_without_spaces);
            if !joined.is_empty() && !goes_on {
                joined.push(' ');
            }
            joined.push_str(word);
        }
    }
    joined
}

/// The first of the closest occurrences.
pub fn occurrence(word: &str, folded: &str) -> Option<Occurrence> {
    let judge = |(offset, _): (usize, &str)| {
        let (before, after) = (&folded[..offset], &folded[offset + word.len()..]);
        let closeness =
            match (before.ends_with(char::is_alphanumeric), after.starts_with(char::is_alphanumeric)) {
                (false, false) => 3,
                (false, true) => 2,
                (true, _) => 1,
            };
        (!after.starts_with(continues_letter)).then_some(Occurrence { offset, closeness })
    };
    folded.match_indices(word).filter_map(judge).min_by_key(|found| std::cmp::Reverse(found.closeness))
}

/// JSON's `\u00e9` and HTML's `&eacute;` are letters that a search of the bytes would miss.
fn may_escape_letters(markup: &str) -> bool {
    let bytes = markup.as_bytes();
    let is_of_no_letter = |at: usize| {
        [" ", "quot;", "amp;", "lt;", "gt;", "#39;"].iter().any(|name| markup[at + 1..].starts_with(name))
    };
    memmem::find(bytes, b"\\u").is_some() || !memchr::memchr_iter(b'&', bytes).all(is_of_no_letter)
}
