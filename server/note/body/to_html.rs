//! Someone's text as HTML: paragraphs, code and subheadings.
//!
//! Beside code or a heading, a line break between two elements stands for a blank line in the text.

use html_escape::{encode_double_quoted_attribute, encode_text};

use super::{Subheadings, hazards};
use crate::note::outline::fence_run;

pub fn markup(text: &str, subheadings: Subheadings) -> String {
    let lines: Vec<_> = text.split('\n').collect();
    let mut html = String::new();
    let (mut at, mut prose_from) = (0, 0);
    let mut has_open_fence = false;
    while at < lines.len() {
        let mut length = 1;
        let mut element = heading(lines[at], subheadings);
        if !has_open_fence && let Some(closing) = closing_of(lines[at]) {
            // After a fence that is never closed there is only its content.
            let end = lines[at + 1..].iter().position(|line| *line == closing);
            has_open_fence = end.is_none();
            length = end.map_or(1, |end| end + 2);
            element = end.and_then(|end| code_block(lines[at], &lines[at + 1..=at + end]));
        }
        if let Some(element) = element.filter(|_| !has_open_fence) {
            html += &paragraphs(&lines[prose_from..at], prose_from > 0, true);
            html += &element;
            prose_from = at + length;
        }
        at += length;
    }
    html + &paragraphs(&lines[prose_from..], prose_from > 0, false)
}

/// The line that closes the fence which this line opens.
pub fn closing_of(line: &str) -> Option<&str> {
    let marks = line.trim_start_matches(' ');
    let end = line.len() - marks.len() + fence_run(marks)?.len();
    (!line[end..].contains('`')).then(|| &line[..end])
}

fn code_block(opening: &str, lines: &[&str]) -> Option<String> {
    let code: String = lines.iter().flat_map(|line| [*line, "\n"]).collect();
    let info = &opening[closing_of(opening)?.len()..];
    if hazards::looks_like_data(&code) || hazards::hides_words(info) {
        return None;
    }
    let attribute =
        |name: &str, value: &str| format!(" {name}=\"{}\"", encode_double_quoted_attribute(value));
    let language = info.trim();
    let class =
        if language.is_empty() { String::new() } else { attribute("class", &format!("language-{language}")) };
    let title =
        if opening == usual_opening(&code, language) { String::new() } else { attribute("title", opening) };
    Some(format!("<pre{title}><code{class}>{}</code></pre>", encode_text(&code)))
}

fn heading(line: &str, subheadings: Subheadings) -> Option<String> {
    let marked = line.trim_start_matches('#');
    let level = u8::try_from(line.len() - marked.len()).ok().filter(|level| (1..=6).contains(level))?;
    let words = marked.strip_prefix(' ').filter(|words| !words.is_empty() && *words == words.trim())?;
    // Without its backticks, as the outline reads it.
    let is_plain = |words: &str| hazards::is_plain_subheading(level, words, subheadings);
    (is_plain(words) && is_plain(&words.replace('`', "")))
        .then(|| format!("<h{level}>{}</h{level}>", inline(words)))
}

/// The lines between two other elements, or between one and an end of the text.
fn paragraphs(mut lines: &[&str], follows_element: bool, precedes_element: bool) -> String {
    let (mut opening, mut closing) = ("", "");
    // Two blank lines alone are one gap and one empty paragraph.
    if follows_element && let ["", rest @ ..] = lines {
        (opening, lines) = ("\n", rest);
    }
    if precedes_element
        && let [rest @ .., ""] = lines
        && !rest.is_empty()
    {
        (closing, lines) = ("\n", rest);
    }
    if lines.is_empty() {
        return opening.to_owned();
    }
    let paragraph =
        |text: &str| format!("<p>{}</p>", text.split('\n').map(inline).collect::<Vec<_>>().join("<br>"));
    let paragraphs: Vec<_> = lines.join("\n").split("\n\n").map(paragraph).collect();
    format!("{opening}{}{closing}", paragraphs.join("\n"))
}

fn inline(line: &str) -> String {
    let pieces: Vec<_> = line.split('`').collect();
    if pieces.len() % 2 == 0 || line.contains("``") {
        return encode_text(line).into_owned();
    }
    let piece = |(at, piece): (usize, &&str)| match at % 2 {
        0 => encode_text(piece).into_owned(),
        _ => format!("<code>{}</code>", encode_text(piece)),
    };
    pieces.iter().enumerate().map(piece).collect()
}

/// The shortest fence of backticks that no line of the code closes.
pub fn usual_opening(code: &str, language: &str) -> String {
    let run = |line: &str| line.trim_start().bytes().take_while(|byte| *byte == b'`').count();
    "`".repeat(code.lines().map(run).fold(2, usize::max) + 1) + language
}
