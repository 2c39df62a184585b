//! The lines, the looks and the units of HTML.

use std::ops::Range;

use html_escape::decode_html_entities;

use super::{Source, Starts, UnitKind, markdown};
use crate::note::tags::{Tag, tags};
use crate::ops::show::review::lines::{BlockKind, TextStyle};

const LISTS: &[&str] = &["ul", "ol", "dl"];
const CONTAINERS: &[&str] = &["blockquote", "table", "thead", "tbody", "tfoot", "div", "section", "details"];
const BLOCKS: &[&str] = &["p", "li", "dt", "dd", "tr", "pre", "hr", "summary"];
/// Blanks count in these.
const VERBATIM: &[&str] = &["pre", "code", "script", "style", "textarea"];
/// Deeper lists stand at this depth, or the indentation would grow with the square of the text.
const DEEPEST: usize = 20;

/// How many elements of some kind are open.
#[derive(Default)]
struct Depth(usize);

impl Depth {
    fn follow(&mut self, tag: &Tag, names: &[&str]) {
        if is_any(tag, names) {
            self.0 = if tag.closing { self.0.saturating_sub(1) } else { self.0 + 1 };
        }
    }
}

fn is_any(tag: &Tag, names: &[&str]) -> bool {
    names.iter().any(|name| tag.is(name))
}

fn starts_line(tag: &Tag) -> bool {
    is_any(tag, LISTS)
        || is_any(tag, CONTAINERS)
        || !tag.closing && (is_any(tag, BLOCKS) || tag.heading_level().is_some())
}

/// Only the blanks beside a block's tag or a `<br>` change.
pub fn with_a_line_for_each_block(html: &str) -> String {
    let all: Vec<_> = tags(html, 0).collect();
    let (mut laid_out, mut from) = (String::new(), 0);
    let [mut lists, mut verbatim, mut rows] = <[Depth; 3]>::default();
    let mut is_in_lines = false;
    for (at, tag) in all.iter().enumerate() {
        let opens_item = tag.is("p") && from == tag.start && at > 0 && all[at - 1].is("li");
        laid_out += &html[from..tag.start];
        from = tag.end;
        let outer_depth = lists.0;
        lists.follow(tag, LISTS);
        let ends_lines = is_in_lines && tag.is("p");
        if verbatim.0 == 0 && (starts_line(tag) && !opens_item || ends_lines) {
            laid_out.truncate(laid_out.trim_end_matches([' ', '\t']).len());
            if !laid_out.is_empty() && !laid_out.ends_with('\n') {
                laid_out.push('\n');
            }
            // Code stands at the margin, as its later lines do.
            let depth = if tag.is("pre") { 0 } else { outer_depth.min(lists.0).min(DEEPEST) };
            laid_out += &"  ".repeat(depth);
        }
        verbatim.follow(tag, VERBATIM);
        rows.follow(tag, &["tr"]);
        laid_out += &html[tag.start..tag.end];
        // The lines of a paragraph may be a list in Markdown, whose nesting shows only if all begin alike.
        if tag.is("p") {
            let mut inside = all[at + 1..].iter().take_while(|next| !next.is("p"));
            is_in_lines = !tag.closing && lists.0 == 0 && inside.any(|next| next.is("br"));
        }
        let ends_line = tag.is("br") || tag.is("p") && is_in_lines;
        if ends_line && verbatim.0 == 0 && rows.0 == 0 && !html[from..].starts_with('\n') {
            laid_out.push('\n');
            laid_out += &"  ".repeat(lists.0.min(DEEPEST));
        }
    }
    laid_out + &html[from..]
}

pub fn style(source: &mut Source) -> Starts {
    let text = source.text.clone();
    let mut starts = Starts::new();
    let [mut lists, mut pre, mut rows, mut code, mut strong, mut emphasis] = <[Depth; 6]>::default();
    let mut from = 0;
    for tag in tags(&text, 0) {
        let open = [(&code, TextStyle::Code), (&strong, TextStyle::Strong), (&emphasis, TextStyle::Emphasis)];
        let style = open.into_iter().find(|(depth, _)| depth.0 > 0 && pre.0 == 0);
        source.style(from..tag.start, style.map(|(_, style)| style));
        if pre.0 > 0 || rows.0 > 0 {
            source.block(from..tag.end, if pre.0 > 0 { BlockKind::Code } else { BlockKind::Table });
        }
        source.looks[tag.start].starts_cell = !tag.closing && is_any(&tag, &["td", "th"]);
        if starts_line(&tag) && (lists.0 == 0 || tag.is("li") || is_any(&tag, LISTS)) && pre.0 == 0 {
            let is_heading = tag.heading_level().is_some();
            starts.push((tag.start, if is_heading { UnitKind::Heading } else { UnitKind::Statement }));
        }
        lists.follow(&tag, LISTS);
        pre.follow(&tag, &["pre"]);
        rows.follow(&tag, &["tr"]);
        code.follow(&tag, &["code"]);
        strong.follow(&tag, &["strong", "b", "th", "h1", "h2", "h3", "h4", "h5", "h6"]);
        emphasis.follow(&tag, &["em", "i"]);
        from = tag.end;
    }
    style_tags(source, 0..text.len());
    starts.extend(style_markdown_lines(source));
    starts
}

/// Lists and tables that were written in Markdown are the plain text of paragraphs.
fn style_markdown_lines(source: &mut Source) -> Starts {
    let mut starts = Starts::new();
    for range in source.lines() {
        let line = source.text[range.clone()].trim_start();
        if source.looks[range.end - 1].block.is_some() {
            continue;
        }
        if line.starts_with("</p>") {
            starts.push((range.start, UnitKind::Other));
        } else if line.starts_with('|') {
            starts.push((range.start, UnitKind::Statement));
            markdown::style_table(source, range);
        } else if markdown::lead_length(line) > 0 {
            starts.push((range.start, UnitKind::Statement));
        }
    }
    starts
}

/// A comment is not muted, since its words reach an agent as any others do.
pub fn style_tags(source: &mut Source, range: Range<usize>) {
    let Some(html) = source.text.get(range.clone()).map(str::to_owned) else { return };
    for tag in tags(&html, 0) {
        let style = if tag.name.is_empty() { TextStyle::Emphasis } else { TextStyle::Muted };
        source.style(range.start + tag.start..range.start + tag.end, style);
    }
}

pub fn words(unit: &str) -> String {
    let (mut words, mut from) = (String::new(), 0);
    for tag in tags(unit, 0) {
        words += &unit[from..tag.start];
        words.extend(is_any(&tag, &["td", "th", "br"]).then_some(' '));
        from = tag.end;
    }
    markdown::words(decode_html_entities(&(words + &unit[from..])).trim_start())
}
