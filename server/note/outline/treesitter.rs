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
    // The first newline keeps a rule from being taken for front matter; the last lets a heading end.
    let parse = || PARSER.with_borrow_mut(|parser| parser.parse(format!("\n{text}\n"), None));
    let Some(tree) =
        (text.len() <= LONGEST).then(parse).flatten().filter(|tree| !tree.root_node().has_error())
    else {
        return pulldown::marks(text);
    };
    let mut marks = Vec::new();
    collect(tree.root_node(), false, text.len(), &mut marks);
    marks
}

fn collect(parent: Node, nested: bool, length: usize, marks: &mut Vec<Mark>) {
    for node in parent.named_children(&mut parent.walk()) {
        let offset = |padded: usize| padded.saturating_sub(1).min(length);
        let start = offset(node.start_byte());
        match node.kind() {
            "section" | "list_item" => collect(node, nested, length, marks),
            "list" => collect(node, true, length, marks),
            "fenced_code_block" => marks.push(Mark::Fence { start, nested }),
            _ if nested => {}
            "indented_code_block" => marks.push(Mark::Indented(start)),
            "atx_heading" | "setext_heading" => marks.push(Mark::Heading(start..offset(node.end_byte()))),
            _ => {}
        }
    }
}
