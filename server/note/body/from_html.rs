//! The text of some HTML, ours or an editor's, spelled as an agent would write it.

use html_escape::decode_html_entities;

use super::to_html::closing_of;
use crate::note::body::to_html::usual_opening;
use crate::note::tags::{Tag, tags};

#[derive(Default)]
struct Reader {
    text: String,
    /// How many line breaks the next text is to follow.
    breaks: usize,
    /// Whether white space is text here, and not the layout of the source.
    is_in_line: bool,
    follows_paragraph: bool,
    /// For each open list, the number of its last item if it is numbered.
    lists: Vec<Option<usize>>,
    /// An item or a cell has begun, and holds no text yet.
    is_at_start: bool,
    is_in_row: bool,
    /// Where the open link's text starts, and its target.
    link: Option<(usize, String)>,
    code: Option<Code>,
}

struct Code {
    /// Its fence, if that is not the usual one.
    opening: String,
    language: String,
    text: String,
}

pub fn text(html: &str) -> String {
    let mut reader = Reader::default();
    let mut from = 0;
    for tag in tags(html, 0) {
        reader.read_text(&html[from..tag.start]);
        reader.read_tag(&tag, html);
        from = tag.end;
    }
    reader.read_text(&html[from..]);
    reader.end_code();
    reader.text
}

impl Reader {
    fn read_text(&mut self, html: &str) {
        let text = decode_html_entities(html);
        if let Some(code) = &mut self.code {
            return code.text.push_str(&text);
        }
        if self.is_in_line && !(self.is_at_start && text.trim().is_empty()) {
            return self.write(&text);
        }
        if !text.trim().is_empty() {
            self.is_in_line = true;
            return self.write(text.trim_start());
        }
        if text.contains('\n') && self.lists.is_empty() && !self.is_in_row && self.breaks > 0 {
            self.breaks = 2;
        }
    }

    fn write(&mut self, text: &str) {
        self.text.extend(std::iter::repeat_n('\n', std::mem::take(&mut self.breaks)));
        self.text.push_str(text);
        self.is_at_start &= text.is_empty();
    }

    fn end_line(&mut self) {
        self.is_in_line = false;
        if !self.is_at_start && !self.is_in_row {
            self.breaks = self.breaks.max(1);
        }
    }

    fn start_line(&mut self, marks: &str) {
        self.end_line();
        self.write(marks);
        self.is_in_line = true;
    }

    fn read_tag(&mut self, tag: &Tag, html: &str) {
        let name = tag.name.to_ascii_lowercase();
        if let Some(code) = &mut self.code {
            match (name.as_str(), tag.closing) {
                ("pre", true) => self.end_code(),
                ("code", false) => {
                    code.language =
                        tag.attribute(html, "class").strip_prefix("language-").unwrap_or_default().into()
                }
                ("br", _) => code.text.push('\n'),
                _ => {}
            }
            return;
        }
        let follows_paragraph = std::mem::replace(&mut self.follows_paragraph, name == "p" && tag.closing);
        match (name.as_str(), tag.closing) {
            ("p", false) => {
                if follows_paragraph && self.lists.is_empty() && !self.is_in_row {
                    self.breaks = 2;
                }
                self.start_line("");
            }
            ("pre", false) => {
                let opening = tag.attribute(html, "title");
                self.code = Some(Code { opening, language: String::new(), text: String::new() });
            }
            ("br", _) => self.write("\n"),
            ("code", _) => self.write_inline("`"),
            ("s" | "del" | "strike", _) => self.write_inline("~~"),
            ("a", false) => {
                self.write("");
                self.link = Some((self.text.len(), tag.attribute(html, "href")));
            }
            ("a", true) => self.end_link(),
            ("img", _) => {
                self.write_inline(&format!("{} ({})", tag.attribute(html, "alt"), tag.attribute(html, "src")))
            }
            ("ul" | "ol", false) => self.lists.push((name == "ol").then_some(0)),
            ("ul" | "ol", true) => {
                self.lists.pop();
                self.end_line();
            }
            ("li", false) => self.start_item(&tag.attribute(html, "data-checked")),
            ("li" | "tr", true) => {
                (self.is_at_start, self.is_in_row) = (false, false);
                self.end_line();
            }
            ("td" | "th", false) => {
                self.start_line(if self.is_in_row { " | " } else { "" });
                (self.is_at_start, self.is_in_row) = (true, true);
            }
            ("p" | "div" | "blockquote" | "hr" | "td" | "th", _) => self.end_line(),
            _ => self.read_heading(tag),
        }
    }

    fn write_inline(&mut self, text: &str) {
        self.write(text);
        self.is_in_line = true;
    }

    fn read_heading(&mut self, tag: &Tag) {
        match tag.heading_level() {
            Some(_) if tag.closing => self.end_line(),
            Some(level) => self.start_line(&format!("{} ", "#".repeat(level.into()))),
            None => {}
        }
    }

    fn start_item(&mut self, checked: &str) {
        /// Deeper lists are indented no further, so that the text cannot outgrow its source by much.
        const DEEPEST: usize = 8;
        let indentation = "  ".repeat(self.lists.len().saturating_sub(1).min(DEEPEST));
        let bullet = match self.lists.last_mut() {
            Some(Some(number)) => {
                *number += 1;
                format!("{number}.")
            }
            _ => "-".to_owned(),
        };
        let tick = match checked {
            "true" => "[x] ",
            "false" => "[ ] ",
            _ => "",
        };
        self.is_at_start = false;
        self.start_line(&format!("{indentation}{bullet} {tick}"));
        self.is_at_start = true;
    }

    /// Spelled as an approval counts a link, so that writing the text back keeps its words.
    fn end_link(&mut self) {
        let Some((start, target)) = self.link.take() else { return };
        if !target.ends_with(self.text[start..].trim()) {
            self.write(&format!(" ({target})"));
        }
    }

    fn end_code(&mut self) {
        let Some(Code { mut opening, language, mut text }) = self.code.take() else { return };
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        if closing_of(&opening).is_none() {
            opening = usual_opening(&text, &language);
        }
        self.start_line(&format!("{opening}\n{text}{}", closing_of(&opening).unwrap_or("```")));
        self.end_line();
    }
}
