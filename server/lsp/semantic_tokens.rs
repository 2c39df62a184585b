//! Colours for statuses, ids and event types.

use tower_lsp::lsp_types::{Position, Range, SemanticToken, SemanticTokens};

use super::snapshot::View;
use crate::lsp::capabilities::MODIFIERS;
use crate::model::{Kind, Status};
use crate::note::{Span, Token};

/// Those of the whole note, without a `range`.
pub fn tokens(view: &View, range: Option<Range>) -> SemanticTokens {
    let span = range.map_or(Span::new(0, view.document.text.len()), |range| view.span(range));
    let mut previous = Position::default();
    let encode = |(span, token)| {
        let Range { start, end } = view.range(span);
        let (token_type, modifier) = match token {
            Token::Status(status) => (0, modifier_of(status, view.file.note.kind)),
            Token::Id => (1, "noteId"),
            Token::EventType => (2, "event"),
        };
        let before = std::mem::replace(&mut previous, start);
        SemanticToken {
            delta_line: start.line - before.line,
            delta_start: start.character - if start.line == before.line { before.character } else { 0 },
            length: end.character - start.character,
            token_type,
            token_modifiers_bitset: MODIFIERS.iter().position(|own| *own == modifier).map_or(0, |at| 1 << at),
        }
    };
    SemanticTokens { result_id: None, data: view.document.tokens(span).into_iter().map(encode).collect() }
}

fn modifier_of(status: Status, kind: Option<Kind>) -> &'static str {
    // A workflow's mirror and the logs hold the statuses of tasks.
    let kind = kind.filter(|kind| kind.status(status.name()).is_some()).unwrap_or(Kind::Task);
    match status {
        Status::Blocked | Status::Failed | Status::Stale => "stopped",
        _ if kind.gate_state(status).is_some() => "gate",
        _ if status == Status::Verified || kind.is_final(status) => "finished",
        _ => "status",
    }
}
