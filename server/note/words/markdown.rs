//! The words of some Markdown.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::html;
use super::writer::Writer;

const OPTIONS: Options = Options::ENABLE_STRIKETHROUGH.union(Options::ENABLE_TABLES);

pub fn write(markup: &str, writer: &mut Writer) {
    // A block of HTML comes line by line, and a comment may span several.
    let mut block = String::new();
    for event in Parser::new_ext(markup, OPTIONS) {
        match event {
            Event::Text(text) | Event::Code(text) => writer.text(&text),
            Event::SoftBreak => writer.text(" "),
            Event::Html(line) => block.push_str(&line),
            Event::InlineHtml(tag) => html::write(&without_quote_marks(&tag), writer),
            Event::Start(Tag::TableCell) => writer.end_line(),
            Event::End(TagEnd::TableCell) => {}
            Event::End(TagEnd::HtmlBlock) => {
                html::write(&std::mem::take(&mut block), writer);
                writer.end_line();
            }
            Event::Start(Tag::Emphasis | Tag::Strong) | Event::End(TagEnd::Emphasis | TagEnd::Strong) => {}
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => writer.strike(),
            Event::Start(Tag::Link { dest_url, title, .. } | Tag::Image { dest_url, title, .. }) => {
                writer.start_link(&dest_url, &title)
            }
            Event::End(TagEnd::Link | TagEnd::Image) => writer.end_link(),
            Event::Start(Tag::CodeBlock(kind)) => {
                writer.start_code();
                if let CodeBlockKind::Fenced(info) = kind {
                    writer.set_language(info.split_whitespace().next().unwrap_or_default());
                }
            }
            Event::End(TagEnd::CodeBlock) => writer.end_code(),
            Event::Start(Tag::Item) => writer.end_line(),
            _ => writer.end_line(),
        }
    }
}

/// A comment that runs over several lines of a quotation comes with the `>` of each.
fn without_quote_marks(tag: &str) -> String {
    let (inner, closing) = tag.split_at(tag.len() - usize::from(tag.ends_with('>')));
    let lines: Vec<_> = inner.lines().map(|line| line.trim_start_matches(['>', ' '])).collect();
    lines.join("\n") + closing
}

/// The lines elsewhere in `note` that define the targets of the links in `markup`.
pub fn definitions_for(markup: &str, note: &str) -> Option<String> {
    if !markup.contains('[') || memchr::memmem::find(note.as_bytes(), b"]:").is_none() {
        return None;
    }
    let of_note = Parser::new_ext(note, OPTIONS);
    let of_markup = Parser::new_ext(markup, OPTIONS);
    let lower = markup.to_lowercase();
    let mut lines = Vec::new();
    for (label, definition) in of_note.reference_definitions().iter() {
        let own = of_markup.reference_definitions().get(label);
        if own.is_none_or(|own| own.dest != definition.dest)
            && lower.contains(&format!("[{}]", label.to_lowercase()))
        {
            lines.push(note[definition.span.clone()].trim());
        }
    }
    lines.sort_unstable();
    (!lines.is_empty()).then(|| lines.join("\n"))
}
