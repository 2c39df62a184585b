//! The fast Markdown reader, for closed notes and for every write.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::markdown::Mark;

pub fn marks(text: &str) -> Vec<Mark> {
    let mut marks = Vec::new();
    let (mut lists, mut quotes) = (0usize, 0usize);
    for (event, range) in Parser::new(text).into_offset_iter() {
        match event {
            Event::Start(Tag::List(_)) => lists += 1,
            Event::End(TagEnd::List(_)) => lists -= 1,
            Event::Start(Tag::BlockQuote(_)) => quotes += 1,
            Event::End(TagEnd::BlockQuote(_)) => quotes -= 1,
            _ if quotes > 0 => {}
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                marks.push(Mark::Fence { start: range.start, nested: lists > 0 })
            }
            _ if lists > 0 => {}
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => marks.push(Mark::Indented(range.start)),
            Event::Start(Tag::Heading { .. }) => marks.push(Mark::Heading(range)),
            _ => {}
        }
    }
    marks
}
