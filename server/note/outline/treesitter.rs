//! The Markdown reader for open buffers.

use std::cell::RefCell;

use tree_sitter::{Node, Parser};

use super::markdown::Mark;
use super::pulldown;

/// The grammar reads about 4 MB/s and its tree takes 70 times the text, so longer stretches go to
/// the fast reader.
const LONGEST: usize = 16 << 10;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new({
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_md::LANGUAGE.into()).expect("the grammar is built for this tree-sitter");
        parser
    });
}

pub fn marks(text: &str) -> Vec<Mark> {
    parse(text).unwrap_or_else(|| pulldown::marks(text))
}

fn parse(text: &str) -> Option<Vec<Mark>> {
    // The first newline keeps a rule from being taken for front matter; the last lets a heading end.
    let padded = (text.len() <= LONGEST).then(|| format!("\n{text}\n"))?;
    let tree = PARSER
        .with_borrow_mut(|parser| parser.parse(&padded, None))
        .filter(|tree| !tree.root_node().has_error())?;
    let mut found = Found { length: text.len(), marks: Vec::new(), prose: vec![0] };
    found.collect(tree.root_node(), false);
    found.prose.push(text.len());
    found.prose.chunks(2).all(|ends| text.get(ends[0]..ends[1]).is_some_and(is_plain)).then_some(found.marks)
}

/// The grammar departs from CommonMark around HTML, link definitions, deep indents and numbered lists.
/// A buffer must read as its file will, so such prose goes to the other reader.
fn is_plain(prose: &str) -> bool {
    let is_numbered = |line: &str| {
        line.trim_start_matches([' ', '>', '-', '+', '*']).starts_with(|c: char| c.is_ascii_digit())
    };
    !["<", "]:", "\t", "    "].iter().any(|sign| prose.contains(sign)) && !prose.lines().any(is_numbered)
}

struct Found {
    length: usize,
    marks: Vec<Mark>,
    /// Where each stretch outside the fences starts and ends.
    prose: Vec<usize>,
}

impl Found {
    fn collect(&mut self, parent: Node, nested: bool) {
        for node in parent.named_children(&mut parent.walk()) {
            let [start, end] =
                [node.start_byte(), node.end_byte()].map(|padded| padded.saturating_sub(1).min(self.length));
            match node.kind() {
                "section" | "list_item" => self.collect(node, nested),
                "list" => self.collect(node, true),
                "fenced_code_block" => {
                    self.marks.push(Mark::Fence { start, nested });
                    self.prose.extend([start, end].into_iter().filter(|_| !nested));
                }
                "atx_heading" | "setext_heading" if !nested => self.marks.push(Mark::Heading(start..end)),
                _ => {}
            }
        }
    }
}
