//! The normal form of Markdown. The parser drops some of the source, such as a link's definition or a surplus
//! cell, so every byte that no event accounts for is written as it is.

use std::ops::Range;

use pulldown_cmark::{Alignment, CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::writer::Writer;
use crate::note::lines::line_start;
use crate::note::outline::fence_run;

const OPTIONS: Options = Options::ENABLE_STRIKETHROUGH.union(Options::ENABLE_TABLES);
const BLANKS: [char; 3] = [' ', '\t', '\n'];

struct Reader<'a> {
    source: &'a str,
    writer: &'a mut Writer,
    /// The source before this place is accounted for.
    at: usize,
    quote_depth: usize,
    item_depth: usize,
    /// For each depth, the column of the first item's marker.
    item_columns: Vec<usize>,
    /// How each open link ends, if it is written in the usual way.
    link_ends: Vec<String>,
    /// The opening line and the content of the code or HTML block that is open.
    block: Option<(&'a str, String)>,
    table: Option<TablePlace>,
}

#[derive(Clone, Copy, PartialEq)]
enum TablePlace {
    Head,
    Delimiter,
    Body,
}

pub fn write(source: &str, writer: &mut Writer) {
    let mut reader = Reader {
        source,
        writer,
        at: 0,
        quote_depth: 0,
        item_depth: 0,
        item_columns: Vec::new(),
        link_ends: Vec::new(),
        block: None,
        table: None,
    };
    for (event, range) in Parser::new_ext(source, OPTIONS).into_offset_iter() {
        match event {
            Event::Start(tag) => reader.start(tag, range),
            Event::End(tag) => reader.end(tag, range),
            leaf => reader.leaf(leaf, range),
        }
    }
    reader.write_rest_up_to(source.len());
}

impl<'a> Reader<'a> {
    fn leaf(&mut self, event: Event, range: Range<usize>) {
        if let (Some((_, content)), Event::Text(text) | Event::Html(text)) = (&mut self.block, &event) {
            content.push_str(text);
            self.at = self.at.max(range.end);
            return;
        }
        let is_escaped = matches!(event, Event::Text(_))
            && range.start > self.at
            && self.source[..range.start].ends_with('\\');
        self.write_rest_up_to(range.start - usize::from(is_escaped));
        let source = &self.source[range.clone()];
        match event {
            Event::Text(text) => self.writer.text(&text),
            Event::Code(code) if source == format!("`{code}`") => self.writer.mark("code", &code),
            Event::HardBreak if source.starts_with('\\') => self.writer.text("\\\n"),
            Event::SoftBreak | Event::HardBreak => self.writer.text("\n"),
            Event::InlineHtml(_) => self.writer.html(source),
            Event::Rule => self.writer.block("rule", source.trim_matches(BLANKS)),
            _ => self.writer.mark("source", source),
        }
        self.at = self.at.max(range.end);
    }

    fn start(&mut self, tag: Tag, range: Range<usize>) {
        self.write_rest_up_to(range.start);
        match tag {
            Tag::Paragraph | Tag::List(_) => self.writer.end_paragraph(),
            Tag::Heading { level, .. } => {
                self.writer.block(&level.to_string(), "");
                self.pass(&"#".repeat(level as usize));
            }
            Tag::BlockQuote(_) => {
                self.writer.block("blockquote", "");
                self.pass(">");
                self.quote_depth += 1;
            }
            Tag::Item => self.start_item(),
            Tag::CodeBlock(CodeBlockKind::Fenced(_)) => {
                let opening = self.source[range.start..].lines().next().unwrap_or_default();
                self.block = Some((opening.trim_matches(BLANKS), String::new()));
                self.at = range.start + opening.len();
            }
            Tag::CodeBlock(CodeBlockKind::Indented) | Tag::HtmlBlock => {
                self.block = Some(("", String::new()))
            }
            Tag::Emphasis => self.start_emphasis("em", range, 1),
            Tag::Strong => self.start_emphasis("strong", range, 2),
            Tag::Strikethrough => {
                self.writer.mark("del", "");
                self.pass("~~");
            }
            Tag::Link { link_type: LinkType::Autolink | LinkType::Email, dest_url, .. } => {
                self.start_link("a", "<", &dest_url, "");
                self.link_ends.push(">".to_owned());
            }
            Tag::Link { dest_url, title, .. } => self.start_link("a", "[", &dest_url, &title),
            Tag::Image { dest_url, title, .. } => self.start_link("img", "![", &dest_url, &title),
            Tag::Table(columns) => {
                let is_aligned = columns.iter().any(|column| *column != Alignment::None);
                let letter = |column: &Alignment| ['-', 'l', 'c', 'r'][*column as usize];
                self.writer
                    .block("table", &columns.iter().filter(|_| is_aligned).map(letter).collect::<String>());
                self.table = Some(TablePlace::Head);
            }
            Tag::TableHead => self.writer.block("tr", ""),
            Tag::TableRow => {
                self.writer.block("tr", "");
                self.table = Some(TablePlace::Body);
            }
            Tag::TableCell if self.table == Some(TablePlace::Head) => self.writer.block("th", ""),
            Tag::TableCell => self.writer.block("td", ""),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, range: Range<usize>) {
        match tag {
            TagEnd::Emphasis => self.end_inline("/em", range, &["*", "_"]),
            TagEnd::Strong => self.end_inline("/strong", range, &["**", "__"]),
            TagEnd::Strikethrough => self.end_inline("/del", range, &["~~"]),
            TagEnd::Link | TagEnd::Image => {
                let usual = self.link_ends.pop().unwrap_or_default();
                self.end_inline("/a", range, &[&usual]);
            }
            TagEnd::CodeBlock => {
                let (opening, code) = self.block.take().unwrap_or_default();
                self.writer.code_block(opening, &code);
                let rest = self.source.get(self.at..range.end).unwrap_or_default();
                if fence_run(opening) == Some(rest.trim_matches(|c| c == '>' || BLANKS.contains(&c))) {
                    self.at = range.end;
                }
                self.write_rest_up_to(range.end);
            }
            TagEnd::HtmlBlock => {
                self.writer.end_paragraph();
                self.writer.html(&self.block.take().unwrap_or_default().1);
                self.writer.end_paragraph();
            }
            _ => {
                self.write_rest_up_to(range.end);
                self.end_block(tag);
            }
        }
    }

    fn end_block(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Heading(level) => self.writer.block(&format!("/{level}"), ""),
            TagEnd::BlockQuote(_) => {
                self.writer.block("/blockquote", "");
                self.quote_depth -= 1;
            }
            TagEnd::Item => {
                self.writer.block("/item", "");
                self.item_columns.truncate(self.item_depth);
                self.item_depth -= 1;
            }
            TagEnd::TableHead => self.table = Some(TablePlace::Delimiter),
            TagEnd::Table => {
                self.writer.block("/table", "");
                self.table = None;
            }
            _ => self.writer.end_paragraph(),
        }
    }

    /// Markdown nests no item that is indented too little, but a reader does. So that indentation counts.
    fn start_item(&mut self) {
        let marked = self.source[self.at..].trim_start_matches(|c| c == '>' || BLANKS.contains(&c));
        let start = self.source.len() - marked.len();
        let digits = marked.bytes().take_while(u8::is_ascii_digit).count();
        let column = start - line_start(self.source, start);
        if self.item_columns.len() == self.item_depth {
            self.item_columns.push(column);
        }
        let is_outermost = self.item_depth == 0 && self.quote_depth == 0;
        let usual = if is_outermost { 0 } else { self.item_columns[self.item_depth] };
        if column != usual {
            self.writer.block("indent", &(column as isize - usual as isize).to_string());
        }
        self.writer.start_item(if digits == 0 { "" } else { &marked[..=digits] });
        self.item_depth += 1;
        self.at = start + digits + 1;
    }

    /// The underscores of `__init__.py` are a part of a name, so they are not the same as stars.
    fn start_emphasis(&mut self, name: &str, range: Range<usize>, width: usize) {
        let ends_word = |c: char| c.is_whitespace() || !c.is_ascii() || "*_~|\"'()[]<>".contains(c);
        let before = self.source[..range.start].chars().next_back();
        let after =
            self.source[range.end..].trim_start_matches(['.', ',', ';', ':', '!', '?']).chars().next();
        let is_in_name = before.into_iter().chain(after).any(|c| !ends_word(c));
        let has_underscores = self.source[range.start..].starts_with('_');
        self.writer.mark(name, if is_in_name && has_underscores { "_" } else { "" });
        self.at = range.start + width;
    }

    fn start_link(&mut self, name: &str, opening: &str, target: &str, title: &str) {
        self.writer.link(name, target, title);
        self.pass(opening);
        if opening != "<" {
            let title = if title.is_empty() { String::new() } else { format!(" \"{title}\"") };
            self.link_ends.push(format!("]({target}{title})"));
        }
    }

    fn end_inline(&mut self, name: &str, range: Range<usize>, usual_ends: &[&str]) {
        let usual = usual_ends.iter().find(|end| self.source[range.clone()].ends_with(**end));
        self.write_rest_up_to(range.end - usual.map_or(0, |end| end.len()));
        self.writer.mark(name, "");
        self.at = self.at.max(range.end);
    }

    /// Accounts for `marker`, if it comes next.
    fn pass(&mut self, marker: &str) {
        if let Some(rest) = self.source[self.at..].trim_start_matches(BLANKS).strip_prefix(marker) {
            self.at = self.source.len() - rest.len();
        }
    }

    /// Writes what no event has accounted for, less blanks and the marks that only continue a quotation or table.
    fn write_rest_up_to(&mut self, end: usize) {
        let Some(rest) = self.source.get(self.at..end) else { return };
        let mut starts_line = self.source[..self.at].ends_with('\n');
        for mut line in rest.split('\n') {
            if starts_line && self.quote_depth > 0 {
                line = line.trim_start_matches(['>', ' ', '\t']);
            }
            line = line.trim_matches(BLANKS);
            line = match self.table {
                Some(TablePlace::Delimiter) => line.trim_matches(['|', '-', ':', ' ', '\t']),
                Some(_) => line.strip_prefix('|').unwrap_or(line),
                None => line,
            };
            if !line.is_empty() {
                self.writer.mark("source", line);
            }
            starts_line = true;
        }
        self.at = end;
    }
}
