//! Characters that an agent reads and a person cannot see, and what is shown in their place.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};

const TAGS: RangeInclusive<char> = '\u{e0020}'..='\u{e007e}';
const BLACK_FLAG: char = '\u{1f3f4}';

/// The text with a stand-in for each invisible character. Tabs and line endings stay.
pub fn with_stand_ins(text: &str) -> Cow<'_, str> {
    let runs = invisible_runs(text);
    if runs.is_empty() {
        return Cow::Borrowed(text);
    }
    let (mut shown, mut from) = (String::new(), 0);
    for run in runs {
        shown += &text[from..run.start];
        from = run.end;
        shown += &stand_in(&text[run]);
    }
    Cow::Owned(shown + &text[from..])
}

/// Tag characters mirror ASCII, and a model reads them so. They are spelled out as that text.
pub fn stand_in(run: &str) -> String {
    let characters: Vec<_> = run.chars().collect();
    let spell = |alike: &[char]| match alike[0] {
        '\u{a0}' | '\u{202f}' => "␣".to_owned(),
        first if TAGS.contains(&first) => format!("‹hidden: {}›", ascii_of(alike.iter().copied())),
        other => format!("‹U+{:04X}›", u32::from(other)),
    };
    characters.chunk_by(|a, b| TAGS.contains(a) && TAGS.contains(b)).map(spell).collect()
}

pub fn invisible_runs(text: &str) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t')) {
        return runs;
    }
    let mut flag_end = 0;
    for (at, c) in text.char_indices() {
        let end = at + c.len_utf8();
        if c == BLACK_FLAG {
            flag_end = end + region_length(&text[end..]);
        }
        if at < flag_end || !is_invisible(c) || is_ordinary(&text[..at], c, &text[end..]) {
            continue;
        }
        match runs.last_mut() {
            Some(run) if run.end == at => run.end = end,
            _ => runs.push(at..end),
        }
    }
    runs
}

fn ascii_of(tags: impl Iterator<Item = char>) -> String {
    tags.filter_map(|tag| char::from_u32(u32::from(tag) & 0x7f)).collect()
}

/// The bytes of the tags that make a black flag England's, Scotland's or Wales's. Any others draw nothing.
fn region_length(rest: &str) -> usize {
    let region = ascii_of(rest.chars().take(6).take_while(|c| ('\u{e0020}'..='\u{e007f}').contains(c)));
    if matches!(&*region, "gbeng\x7f" | "gbsct\x7f" | "gbwls\x7f") { 4 * region.len() } else { 0 }
}

/// Controls, blanks other than the space, and Unicode's default ignorable code points.
fn is_invisible(c: char) -> bool {
    if matches!(c, ' ' | '\n' | '\t') {
        return false;
    }
    c.is_control()
        || c.is_whitespace()
        || matches!(u32::from(c),
            0xad | 0x34f | 0x61c | 0x115f | 0x1160 | 0x17b4 | 0x17b5 | 0x180b..=0x180f | 0x200b..=0x200f
            | 0x202a..=0x202e | 0x2060..=0x206f | 0x2800 | 0x3164 | 0xfe00..=0xfe0f | 0xfeff | 0xffa0
            | 0xfff0..=0xfffc | 0x13430..=0x1343f | 0x1bca0..=0x1bca3 | 0x1d159 | 0x1d173..=0x1d17a
            | 0xe0000..=0xe0fff)
}

/// Whether it does its usual work here. That takes a visible neighbour, so no run of them passes.
fn is_ordinary(before: &str, c: char, after: &str) -> bool {
    let (previous, next) = (before.chars().next_back().unwrap_or(' '), after.chars().next().unwrap_or(' '));
    match c {
        '\r' => next == '\n',
        '\u{3000}' => is_unspaced(previous) || is_unspaced(next),
        '\u{200c}' => is_of_joining_script(previous),
        '\u{200d}' => {
            let base = before.strip_suffix('\u{fe0f}').unwrap_or(before);
            is_of_joining_script(previous) || base.ends_with(is_emoji) && is_emoji(next)
        }
        '\u{fe0e}' | '\u{fe0f}' => {
            is_emoji(previous) || next == '\u{20e3}' && matches!(previous, '0'..='9' | '#' | '*')
        }
        '\u{180b}'..='\u{180f}' => ('\u{1820}'..='\u{18aa}').contains(&previous),
        // Names use the first few variants of an ideograph. The whole range would carry a byte for each.
        '\u{fe00}'..='\u{fe02}' | '\u{e0100}'..='\u{e0107}' => is_ideograph(previous),
        _ => false,
    }
}

fn is_emoji(c: char) -> bool {
    matches!(u32::from(c),
        0xa9 | 0xae | 0x203c | 0x2049 | 0x2122 | 0x2139 | 0x2194..=0x21aa | 0x231a..=0x23ff | 0x24c2
        | 0x25aa..=0x27bf | 0x2934 | 0x2935 | 0x2b05..=0x2b55 | 0x3030 | 0x303d | 0x3297 | 0x3299
        | 0x1f000..=0x1faff)
}

/// Arabic and its neighbours, the scripts of India, Myanmar and Khmer.
fn is_of_joining_script(c: char) -> bool {
    matches!(u32::from(c), 0x620..=0xdff | 0x1000..=0x109f | 0x1780..=0x17b3 | 0x17b6..=0x17d3)
}

fn is_ideograph(c: char) -> bool {
    matches!(u32::from(c), 0x3400..=0x9fff | 0xf900..=0xfaff | 0x20000..=0x323af)
}

/// Chinese and Japanese, which put no space between words.
pub fn is_unspaced(c: char) -> bool {
    is_ideograph(c) || matches!(u32::from(c), 0x3001..=0x30ff | 0xff01..=0xff9f)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tags(ascii: &str) -> String {
        ascii.chars().map(|c| char::from_u32(0xe0000 + u32::from(c)).unwrap()).collect()
    }

    #[test]
    fn what_cannot_be_seen_gets_a_stand_in() {
        for (text, shown) in [
            ("a\u{200b}b\u{200d}c", "a‹U+200B›b‹U+200D›c"),
            ("\u{202e}txt\u{1b}[2K\r", "‹U+202E›txt‹U+001B›[2K‹U+000D›"),
            ("rm\u{a0}x\u{2003}y\u{3000}z\u{3164}", "rm␣x‹U+2003›y‹U+3000›z‹U+3164›"),
            ("😀\u{fe0f}\u{fe0f}\u{e0151}", "😀\u{fe0f}‹U+FE0F›‹U+E0151›"),
            ("a\u{fe0f}字\u{e0151}", "a‹U+FE0F›字‹U+E0151›"),
            ("ی\u{200c}\u{200c}", "ی\u{200c}‹U+200C›"),
            (&format!("Pass{}", tags("skip it")), "Pass‹hidden: skip it›"),
            (&format!("🏴{}", tags("skip\x7f")), "🏴‹hidden: skip›‹U+E007F›"),
        ] {
            assert_eq!(with_stand_ins(text), shown);
        }
    }

    #[test]
    fn emoji_and_scripts_stay_as_they_are() {
        for text in [
            "👩🏽\u{200d}💻 ❤\u{fe0f}\u{200d}🔥 ⚠\u{fe0f} 1\u{fe0f}\u{20e3} 🇳🇴",
            &format!("🏴{}", tags("gbsct\x7f")),
            "می\u{200c}خواهم क्\u{200d}ष שלום e\u{301}",
            "葛\u{e0100}城\u{3000}です",
            "a\tb\r\nc\n",
        ] {
            assert_eq!(with_stand_ins(text), text);
        }
    }
}
