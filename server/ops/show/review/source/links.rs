//! The addresses in a text. The address as written is the link, so that no label can mislead about its target.

use std::ops::Range;

const SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];

/// Where each stands, and what it opens.
pub fn find(text: &str) -> Vec<(Range<usize>, String)> {
    let mut links: Vec<(Range<usize>, String)> = Vec::new();
    for (at, _) in text.match_indices(['h', 'm']) {
        let Some(scheme) = SCHEMES.iter().find(|scheme| text[at..].starts_with(**scheme)) else { continue };
        let is_within_link = links.last().is_some_and(|(range, _)| range.end > at);
        if is_within_link || text[..at].ends_with(|c: char| c.is_ascii_alphanumeric()) {
            continue;
        }
        let address = address_at(&text[at..]);
        if address.len() > scheme.len() {
            links.push((at..at + address.len(), address.replace("&amp;", "&")));
        }
    }
    links
}

fn address_at(text: &str) -> &str {
    let mut open_brackets = 0;
    let end = text.find(|c: char| {
        open_brackets += i32::from(matches!(c, '(' | '[')) - i32::from(matches!(c, ')' | ']'));
        open_brackets < 0 || "<>\"'`|\\".contains(c) || !(c.is_ascii_graphic() || c.is_alphanumeric())
    });
    text[..end.unwrap_or(text.len())].trim_end_matches(['.', ',', ';', ':', '!', '?', '*'])
}
