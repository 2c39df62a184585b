//! The looks and the units of Markdown.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::{Source, Starts, UnitKind, html};
use crate::ops::show::review::lines::{BlockKind, TextStyle};

pub fn style(source: &mut Source) -> Starts {
    let text = source.text.clone();
    let mut starts = vec![(0, UnitKind::Other)];
    let mut depth = 0;
    for (event, range) in Parser::new_ext(&text, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Start(tag) => {
                starts.extend(unit_of(&tag, depth).map(|kind| (range.start, kind)));
                style_element(source, &tag, range);
                depth += 1;
            }
            Event::End(tag) => {
                depth -= 1;
                // A link definition has no event, and is no part of the block before it.
                if depth == 0 || matches!(tag, TagEnd::List(_)) {
                    starts.push((end_of_line(&text, range.end), UnitKind::Other));
                }
            }
            Event::Code(_) => source.style(range, TextStyle::Code),
            Event::InlineHtml(_) => html::style_tags(source, range),
            _ => {}
        }
    }
    starts
}

pub fn words(unit: &str) -> String {
    unit[lead_length(unit)..].to_owned()
}

fn unit_of(tag: &Tag, depth: usize) -> Option<UnitKind> {
    match tag {
        Tag::Item => Some(UnitKind::Statement),
        Tag::TableRow if depth == 1 => Some(UnitKind::Statement),
        _ if depth > 0 => None,
        Tag::Heading { .. } => Some(UnitKind::Heading),
        Tag::Table(_) => Some(UnitKind::Other),
        _ => Some(UnitKind::Statement),
    }
}

/// The marks of an emphasis are styled with it and not muted: they may be a glob's, or a name's.
fn style_element(source: &mut Source, tag: &Tag, range: Range<usize>) {
    match tag {
        Tag::Heading { .. } | Tag::Strong | Tag::TableHead => source.style(range, TextStyle::Strong),
        Tag::Emphasis => source.style(range, TextStyle::Emphasis),
        Tag::HtmlBlock => html::style_tags(source, range),
        Tag::CodeBlock(kind) => {
            source.block(range.clone(), BlockKind::Code);
            if matches!(kind, CodeBlockKind::Fenced(_)) {
                mute_fences(source, range);
            }
        }
        Tag::Table(_) => style_table(source, range),
        _ => {}
    }
}

pub fn style_table(source: &mut Source, range: Range<usize>) {
    source.block(range.clone(), BlockKind::Table);
    let bytes = source.text.as_bytes();
    for at in range.filter(|at| bytes[*at] == b'|' && !bytes[..*at].ends_with(b"\\")) {
        source.looks[at].starts_cell = true;
    }
}

fn mute_fences(source: &mut Source, range: Range<usize>) {
    let block = &source.text.as_bytes()[range.clone()];
    let is_fence = |byte: &&u8| matches!(byte, b'`' | b'~');
    let opening = block.iter().take_while(is_fence).count();
    let closing = block.iter().rev().take_while(is_fence).count();
    source.style(range.start..range.start + opening, TextStyle::Muted);
    source.style(range.end - closing..range.end, TextStyle::Muted);
}

/// Of the last line before `end` that is not blank.
fn end_of_line(text: &str, end: usize) -> usize {
    let filled = text.as_bytes()[..end].trim_ascii_end().len();
    memchr::memchr(b'\n', &text.as_bytes()[filled..]).map_or(text.len(), |at| filled + at)
}

/// The indentation, quote marks, bullets, numbers and box at the start of a line.
pub fn lead_length(line: &str) -> usize {
    let mut rest = line;
    loop {
        rest = rest.trim_start_matches([' ', '\t', '>']);
        let after_digits = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let marks: &[&str] = match after_digits.len() < rest.len() {
            true => &[". ", ") "],
            false => &["- ", "* ", "+ ", "[ ] ", "[x] ", "[X] "],
        };
        match marks.iter().find_map(|mark| after_digits.strip_prefix(mark)) {
            Some(after) => rest = after,
            None => return line.len() - rest.len(),
        }
    }
}
