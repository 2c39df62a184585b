//! The normal form of HTML. Elements that Markdown has too are written as its reader writes them, and any other
//! element or attribute as it is.

use html_escape::decode_html_entities;

use super::markdown;
use super::writer::Writer;
use crate::note::body::usual_opening;
use crate::note::tags::{Tag, tags};

/// Elements that only hold others.
const WRAPPERS: &[&str] = &["body", "col", "colgroup", "div", "html", "p", "tbody", "thead"];

/// What editors write on ordinary prose: an element, an attribute, and its value. `None` is any value.
const USUAL_ATTRIBUTES: &[(&str, &str, Option<&str>)] = &[
    ("a", "href", None),
    ("a", "title", None),
    ("a", "target", Some("_blank")),
    ("a", "rel", Some("noopener noreferrer nofollow")),
    ("img", "src", None),
    ("img", "alt", None),
    ("img", "title", None),
    ("input", "type", Some("checkbox")),
    ("input", "checked", Some("")),
    ("input", "checked", Some("checked")),
    ("input", "disabled", Some("")),
    ("li", "data-type", Some("taskItem")),
    ("li", "data-checked", Some("true")),
    ("li", "data-checked", Some("false")),
    ("ol", "start", None),
    ("td", "colspan", Some("1")),
    ("td", "rowspan", Some("1")),
    ("th", "colspan", Some("1")),
    ("th", "rowspan", Some("1")),
    ("ul", "data-type", Some("taskList")),
];

struct Reader<'a> {
    html: &'a str,
    writer: &'a mut Writer,
    /// For each open list, the number of its next item. `None` for bullets.
    lists: Vec<Option<u64>>,
}

/// Whether it holds nothing but empty paragraphs.
pub fn is_blank(html: &str) -> bool {
    let mut from = 0;
    for tag in tags(html, 0) {
        let is_empty =
            WRAPPERS.iter().chain(&["br"]).any(|name| tag.is(name)) && has_usual_attributes(&tag, html);
        if !is_empty || !html[from..tag.start].trim().is_empty() {
            return false;
        }
        from = tag.end;
    }
    html[from..].trim().is_empty()
}

pub fn write(html: &str, writer: &mut Writer) {
    let mut reader = Reader { html, writer, lists: Vec::new() };
    let mut from = 0;
    while let Some(tag) = tags(html, from).next() {
        reader.writer.text(&decode_html_entities(&html[from..tag.start]));
        from = reader.whole_element(&tag).unwrap_or_else(|| {
            reader.tag(&tag);
            tag.end
        });
    }
    reader.writer.text(&decode_html_entities(&html[from..]));
}

impl Reader<'_> {
    /// Writes an element in which blanks count, and gives its end.
    fn whole_element(&mut self, tag: &Tag) -> Option<usize> {
        if tag.closing || !["pre", "code", "p"].iter().any(|name| tag.is(name)) {
            return None;
        }
        let closing = tags(self.html, tag.end).find(|next| next.is(tag.name)).filter(|next| next.closing)?;
        let (whole, inner) = (&self.html[tag.start..closing.end], &self.html[tag.end..closing.start]);
        let is_bare = whole.len() == inner.len() + "<></>".len() + 2 * tag.name.len();
        if tag.is("p") {
            let lines = lines_of(inner).filter(|_| is_bare && self.lists.is_empty())?;
            self.writer.end_paragraph();
            markdown::write(&lines, self.writer);
        } else if tag.is("code") && is_bare && !inner.contains('<') {
            self.writer.mark("code", &decode_html_entities(inner));
        } else if let Some((language, code)) = code_in(inner).filter(|_| tag.is("pre") && is_bare) {
            self.writer.code_block(&usual_opening(&code, language), &code);
        } else {
            self.writer.mark("source", whole);
        }
        Some(closing.end)
    }

    fn tag(&mut self, tag: &Tag) {
        let source = &self.html[tag.start..tag.end];
        if tag.name.is_empty() {
            return self.writer.html(source);
        }
        let name = tag.name.to_ascii_lowercase();
        let marked = |name: &str| if tag.closing { format!("/{name}") } else { name.to_owned() };
        let value = |name| tag.attribute(self.html, name);
        match (name.as_str(), tag.closing) {
            (name, _) if WRAPPERS.contains(&name) => self.writer.end_paragraph(),
            ("label" | "span", _) | ("tr" | "td" | "th", true) => {}
            ("br", _) => self.writer.text("\n"),
            ("hr", _) => self.writer.block("rule", "---"),
            ("b" | "strong", _) => self.writer.mark(&marked("strong"), ""),
            ("i" | "em", _) => self.writer.mark(&marked("em"), ""),
            ("s" | "del", _) => self.writer.mark(&marked("del"), ""),
            ("a", false) => self.writer.link("a", &value("href"), &value("title")),
            ("a", true) => self.writer.mark("/a", ""),
            ("img", false) => {
                self.writer.link("img", &value("src"), &value("title"));
                self.writer.text(&value("alt"));
                self.writer.mark("/a", "");
            }
            ("input", false) => self.writer.check_box(),
            ("ul", false) => self.lists.push(None),
            ("ol", false) => self.lists.push(Some(value("start").parse().unwrap_or(1))),
            ("ul" | "ol", true) => drop(self.lists.pop()),
            ("li", false) => self.start_item(),
            ("li", true) => self.writer.block("/item", ""),
            ("blockquote" | "table" | "tr" | "td" | "th", _) => self.writer.block(&marked(&name), ""),
            _ if tag.heading_level().is_some() => self.writer.block(&marked(&name), ""),
            _ => return self.writer.html(source),
        }
        if !has_usual_attributes(tag, self.html) {
            self.writer.html(source);
        }
    }

    fn start_item(&mut self) {
        let Some(Some(number)) = self.lists.last_mut() else { return self.writer.start_item("") };
        self.writer.start_item(&format!("{number}."));
        *number = number.saturating_add(1);
    }
}

fn has_usual_attributes(tag: &Tag, html: &str) -> bool {
    let attributes = tag.attributes(html);
    let is_usual = |(at, (name, value)): (usize, &(String, String))| {
        let is_first = attributes[..at].iter().all(|(earlier, _)| earlier != name);
        let is_read = name != "start" || value.parse::<u64>().is_ok();
        let fits = |(element, own, wanted): &(&str, &str, Option<&str>)| {
            tag.is(element) && own == name && wanted.is_none_or(|wanted| wanted == value)
        };
        is_first && is_read && !tag.closing && USUAL_ATTRIBUTES.iter().any(fits)
    };
    attributes.iter().enumerate().all(is_usual)
}

/// The language and the code of `<code class="language-…">…</code>`.
fn code_in(pre: &str) -> Option<(&str, String)> {
    let (opening, code) = pre.strip_prefix("<code")?.strip_suffix("</code>")?.split_once('>')?;
    let language = match opening {
        "" => "",
        _ => opening.strip_prefix(" class=\"language-")?.strip_suffix('"')?,
    };
    (!code.contains('<')).then(|| (language, decode_html_entities(code).into_owned()))
}

/// An agent's text is stored line by line, with its lists and tables as it typed them. Gives that text for such
/// a paragraph.
fn lines_of(paragraph: &str) -> Option<String> {
    let marker = paragraph.trim_start_matches(|c: char| c.is_ascii_digit());
    let has_layout = [" ", "- ", "* ", "+ ", ". ", ") "].iter().any(|start| marker.starts_with(start));
    let unwrapped =
        paragraph.split('\n').enumerate().map(|(at, line)| if at == 0 { line } else { line.trim_start() });
    let unwrapped: Vec<_> = unwrapped.map(str::trim_end).filter(|line| !line.is_empty()).collect();
    let lines = unwrapped.join(" ").replace("<br>", "\n").replace("<code>", "`").replace("</code>", "`");
    let is_typed = (has_layout || lines.contains('\n')) && !lines.contains('<');
    is_typed.then(|| decode_html_entities(&lines).into_owned())
}
