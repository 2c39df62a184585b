//! The words of some HTML.

use html_escape::decode_html_entities;

use super::writer::Writer;
use crate::note::tags::{Tag, tags};

const INLINE: &[&str] = &["b", "code", "em", "i", "input", "kbd", "label", "mark", "span", "strong", "u"];
const BLOCKS: &[&str] = &[
    "blockquote",
    "br",
    "col",
    "colgroup",
    "div",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "hr",
    "ol",
    "p",
    "table",
    "tbody",
    "thead",
    "tr",
    "ul",
];
/// Attributes that say nothing, or that are read with their tag.
const SILENT: &[&str] = &[
    "align",
    "alt",
    "checked",
    "class",
    "colspan",
    "data-checked",
    "data-type",
    "dir",
    "disabled",
    "href",
    "id",
    "rel",
    "rowspan",
    "src",
    "start",
    "target",
    "title",
    "type",
];

pub fn write(html: &str, writer: &mut Writer) {
    let mut from = 0;
    for tag in tags(html, 0) {
        writer.text(&decode_html_entities(&html[from..tag.start]));
        write_tag(&tag, html, writer);
        from = tag.end;
    }
    writer.text(&decode_html_entities(&html[from..]));
}

fn write_tag(tag: &Tag, html: &str, writer: &mut Writer) {
    let source = &html[tag.start..tag.end];
    if let Some(comment) = source.strip_prefix("<!--") {
        let words = comment.trim_end_matches("-->").trim();
        if !words.is_empty() {
            writer.text(&format!(" <!-- {words} --> "));
        }
        return;
    }
    let attributes = tag.attributes(html);
    let value = |name| attributes.iter().find(|(own, _)| own == name).map_or("", |(_, value)| value.as_str());
    match (tag.name.to_ascii_lowercase().as_str(), tag.closing) {
        ("s" | "del" | "strike", _) => writer.strike(),
        ("a", false) => writer.start_link(value("href"), value("title")),
        ("a", true) => writer.end_link(),
        ("img", _) => {
            writer.start_link(value("src"), value("title"));
            writer.text(value("alt"));
            writer.end_link();
        }
        ("pre", false) => writer.start_code(),
        ("pre", true) => writer.end_code(),
        ("code", false) => writer.set_language(value("class").trim_start_matches("language-")),
        ("li", false) => writer.end_line(),
        ("li", true) => writer.end_line(),
        ("td" | "th", false) => writer.end_line(),
        ("td" | "th", true) => {}
        (name, _) if BLOCKS.contains(&name) => writer.end_line(),
        (name, _) if INLINE.contains(&name) => {}
        // Such as the `<u8>` of `Vec<u8>`.
        _ => return writer.text(source),
    }
    for (name, value) in &attributes {
        let is_layout =
            name == "style" && !["line-through", "none", "hidden"].iter().any(|word| value.contains(word));
        if !is_layout && !SILENT.contains(&name.as_str()) {
            writer.text(&format!(" [{name}={value}] "));
        }
    }
}
