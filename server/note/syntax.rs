//! Defects in the text around the data: broken JSON, open fences, conflict markers and depth.

use super::defect::{DataBlock, Defect, DefectKind};
use super::json::Source;
use super::limits::MAX_DEPTH;
use super::lines::{Span, line_end, lines_from};
use super::outline::{Block, Form, Shape, fence_run};
use crate::note::Outline;
use crate::note::tags::tags;

/// The first line of a block, where a defect of the whole block is shown.
pub fn opening(text: &str, block: &Block) -> Span {
    let start = block.span.start();
    let end = if block.content.start() > start { block.content.start() } else { block.span.end() };
    Span::new(start, line_end(&text[..end], start))
}

/// A fence that is left open runs to the end of the note, or takes the next block's closing fence.
pub fn unclosed(text: &str, block: &Block, form: Form) -> Option<Defect> {
    let is_open = matches!(block.shape, Shape::Code { closed: false, .. }) || holds_next_block(text, block);
    is_open.then(|| DefectKind::UnclosedBlock(form).at(opening(text, block)))
}

fn holds_next_block(text: &str, block: &Block) -> bool {
    let Some(fence) = fence_run(block.span.of(text)) else { return false };
    let content = block.content.of(text);
    let opens_json = |line: &str| line.starts_with(fence) && line.trim_end().ends_with("json");
    memchr::memmem::find(content.as_bytes(), fence.as_bytes()).is_some()
        && lines_from(content, 0).any(|(_, line)| opens_json(line))
}

/// The bytes of some JSON that are not inside a string, each with its offset. A string gives its opening quote.
fn outside_strings(json: &str) -> impl Iterator<Item = (usize, u8)> {
    let bytes = json.as_bytes();
    let mut next = 0;
    std::iter::from_fn(move || {
        let (at, byte) = (next, *bytes.get(next)?);
        next = if byte == b'"' { end_of_string(bytes, at + 1) } else { at + 1 };
        Some((at, byte))
    })
}

/// The offset after the closing quote of the string that `at` is in.
pub fn end_of_string(bytes: &[u8], mut at: usize) -> usize {
    while let Some(found) = bytes.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        if bytes[at + found] == b'"' {
            return at + found + 1;
        }
        at += found + 2;
    }
    bytes.len()
}

pub fn too_deep(source: &Source) -> Option<Defect> {
    memchr::memchr2_iter(b'[', b'{', source.text.as_bytes()).nth(MAX_DEPTH)?;
    let mut depth = 0usize;
    for (at, byte) in outside_strings(&source.text) {
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Some(DefectKind::TooDeep.at(source.locate(at, at + 1)));
        }
    }
    None
}

/// Every comma before a closing bracket, and every comma in a run that ends at one.
pub fn trailing_commas(source: &Source) -> Vec<Span> {
    let mut trailing = Vec::new();
    let mut run = Vec::new();
    for (at, byte) in outside_strings(&source.text) {
        match byte {
            b',' => run.push(source.locate(at, at + 1)),
            b']' | b'}' => trailing.append(&mut run),
            _ if byte.is_ascii_whitespace() => {}
            _ => run.clear(),
        }
    }
    trailing
}

/// Why a block is not a JSON object.
pub fn not_an_object(source: &Source, part: DataBlock, opening: Span) -> Defect {
    let text = source.text.trim_ascii_end();
    let error = match serde_json::from_str::<serde::de::IgnoredAny>(text) {
        Err(error) if !text.is_empty() => error,
        _ => return DefectKind::NotAnObject(part).at(opening),
    };
    let line: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let mut at = text.floor_char_boundary((line + error.column()).saturating_sub(1).min(text.len() - 1));
    let before = text[..at].trim_ascii_end();
    if before.ends_with(',') && text[at..].starts_with(['}', ']']) {
        let comma = source.locate(before.len() - 1, before.len());
        let commas = trailing_commas(source);
        // A string that is cut short may end in the same two characters.
        if commas.contains(&comma) {
            return DefectKind::TrailingCommas { part, commas }.at(comma);
        }
    }
    // A defect at a line break is shown on the character before it, where it can be seen.
    if text[at..].starts_with(['\n', '\r']) {
        at = text.floor_char_boundary(before.len().saturating_sub(1));
    }
    let span = source.locate(at, text.ceil_char_boundary(at + 1));
    DefectKind::BrokenJson { part, reason: reason_of(&error) }.at(span)
}

fn reason_of(error: &serde_json::Error) -> String {
    if error.is_eof() {
        return "it ends too early; a bracket, quote or value is missing".into();
    }
    let reason = error.to_string();
    if reason.starts_with("control character") {
        return "a string is not closed, or holds a raw line break or tab".into();
    }
    reason.split(" at line ").next().unwrap_or_default().into()
}

/// The first git conflict that `is_sample` does not excuse.
pub fn conflict(text: &str, is_sample: impl Fn(Span) -> bool) -> Option<Defect> {
    memchr::memmem::find(text.as_bytes(), b"<<<<<<<")?;
    let mut opened = None;
    for (at, line) in lines_from(text, 0) {
        let marker = Span::new(at, at + line.len());
        if line.starts_with("<<<<<<<") {
            opened = Some(marker);
        } else if line.starts_with(">>>>>>>")
            && let Some(first) = opened.take()
            && !is_sample(Span::new(first.start(), marker.end()))
        {
            return Some(DefectKind::MergeConflict { end: marker }.at(first));
        }
    }
    None
}

/// `outline` has all the blocks of `text`.
pub fn unclosed_end(text: &str, outline: &Outline) -> Option<Defect> {
    let start = outline.blocks.last()?.span.end();
    let tail = &text[start..];
    let opening = start + tail.rfind("<!--").or_else(|| tail.find('<'))?;
    let is_closed = match outline.form {
        Form::Markdown => !Outline::read(&format!("Text\n{tail}\n\n# Next")).blocks.is_empty(),
        Form::Html => tags(&format!("{tail}<h2>"), 0).last().is_some_and(|tag| tag.start == tail.len()),
    };
    (!is_closed).then(|| DefectKind::UnclosedEnd.at(Span::new(opening, opening + 1)))
}
