//! Hover on a status, an id, a key or a value with a meaning. Whatever comes from a note is shown as text.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use tower_lsp::lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position};

use super::snapshot::View;
use super::{completion, navigate, views};
use crate::model::schema::THRESHOLDS;
use crate::model::wording::excerpt;
use crate::model::{Kind, Mode, Priority};
use crate::note::{Form, Span, prose};
use crate::ops::show::card::CardBuilder;
use crate::ops::show::context::{
    shortened, {self},
};
use crate::ops::show::symbols::Symbol;

const LONGEST_QUOTE: usize = 700;

/// Someone's text, unable to become a link, an image or HTML.
fn text(raw: &str) -> String {
    prose::inline(raw, Form::Markdown)
}

/// One of our messages. Its code spans stay, unless a quoted value could have broken out of one.
fn sentence(message: &str) -> String {
    if message.contains(['<', '[']) { text(message) } else { message.to_owned() }
}

fn quote(raw: &str) -> String {
    raw.lines().map(|line| format!("> {}  ", text(line))).collect::<Vec<_>>().join("\n")
}

pub fn hover(view: &View, position: Position) -> Option<Hover> {
    let offset = view.offset(position);
    let note = &view.file.note;
    let is_here = |span: Span| span != Span::default() && span.touches(Span::at(offset));
    let (value, span) = if is_here(note.node.status.span) {
        (status(view)?, note.node.status.span)
    } else if let Some(entry) = note.tasks.iter().find(|entry| is_here(entry.status.span)) {
        (card(view, &Symbol { kind: Kind::Task, id: entry.id.value.to_string() })?, entry.status.span)
    } else if let Some((symbol, span)) = navigate::symbol_at(view, offset) {
        (card(view, &symbol)?, span)
    } else {
        field(view, offset)?
    };
    let content = match view.editor.capabilities.markdown_hover {
        true => MarkupContent { kind: MarkupKind::Markdown, value },
        false => MarkupContent { kind: MarkupKind::PlainText, value: without_markup(&value) },
    };
    Some(Hover { contents: HoverContents::Markup(content), range: Some(view.range(span)) })
}

fn status(view: &View) -> Option<String> {
    let file = view.file;
    let status = file.note.status()?;
    let mut shown = format!("**{status}**: {}\n", status.meaning());
    shown += &moves(view);
    let needed = view.group.conditions(file, None)?.notes_needed();
    if !needed.is_empty() {
        shown += "\nNotes that the next move needs:\n";
    }
    for spec in &needed {
        shown += &format!("- **{}** {}\n", text(&spec.key), text(&spec.description));
    }
    if view.group.required_gates(file).state_at(file.note.kind?, status).is_some() {
        for (heading, body) in context::grounds(file, view.document) {
            shown += &format!("\n**{}**\n\n{}\n", text(&heading), quote(&body));
        }
    }
    Some(shown)
}

fn moves(view: &View) -> String {
    let mut legal = Vec::new();
    let mut held_back = String::new();
    for offer in view.offers() {
        match &offer.held_back {
            Some(reason) => held_back += &format!("- `{}`: {}\n", offer.name, sentence(reason)),
            None if offer.name == offer.to.name() => legal.push(format!("`{}`", offer.to)),
            None => legal.push(format!("`{}` (to {})", offer.name, offer.to)),
        }
    }
    let mut shown = String::new();
    if !legal.is_empty() {
        shown += &format!("\nLegal moves: {}\n", legal.join(", "));
    }
    if !held_back.is_empty() {
        shown += &format!("\nHeld back:\n{held_back}");
    }
    shown
}

fn card(view: &View, symbol: &Symbol) -> Option<String> {
    let file = symbol.note(view.group);
    let card = views::as_user(view.editor, |viewer| {
        let cards = CardBuilder::new(view.group, viewer);
        match file {
            Some(file) => Some(cards.card(file)),
            None if symbol.kind == Kind::Task => cards.card_of(view.group.node(&symbol.id)?),
            None => None,
        }
    })?;
    let mut waits_for = Vec::new();
    for dependency in &card.waits_for {
        let mark = if dependency.met { "✓ " } else { "" };
        waits_for.push(format!("{} ({mark}{})", dependency.id, dependency.status));
    }
    let mode = match file {
        Some(file) if symbol.kind == Kind::Workflow => view.group.policy(file).mode.to_string(),
        _ => String::new(),
    };
    let facts = [
        (if card.kind == Kind::Item { "Role" } else { "Status" }, card.status),
        ("Approval mode", mode),
        ("Type", card.item_type.unwrap_or_default()),
        ("Priority", card.priority.map(|priority| priority.to_string()).unwrap_or_default()),
        ("Checks", card.check_summary.map(|summary| summary.text).unwrap_or_default()),
        ("Owner", card.owner.unwrap_or_default()),
        ("Waits for", waits_for.join(", ")),
        ("Holds back", card.holds_back.join(", ")),
        ("Relates to", card.relates_to.join(", ")),
        ("Needs notes", card.missing_notes.join(", ")),
    ];
    let mut shown = format!("**{}** {}\n\n", text(&card.id), text(&excerpt(&card.title)));
    for (name, value) in facts {
        if !value.is_empty() {
            shown += &format!("- {name}: {}\n", text(&shortened(value, LONGEST_QUOTE)));
        }
    }
    Some(shown)
}

fn field(view: &View, offset: usize) -> Option<(String, Span)> {
    let cursor = view.document.cursor(offset)?;
    let word = cursor.word.of(view.document.text);
    if completion::is_in_thresholds(&cursor, view.file) {
        return Some((threshold(word)?, cursor.word));
    }
    let fields = completion::fields_at(&cursor, view.file.note.kind);
    let meaning_of = |name: &str| Some(fields.iter().find(|field| field.name == name)?.meaning.to_owned());
    let meaning = match cursor.key.as_deref() {
        Some(key @ ("complexity" | "archived" | "checks" | "paths")) if !word.is_empty() => meaning_of(key)?,
        _ if !cursor.in_string => return None,
        None => meaning_of(word)?,
        Some("approvalMode") => Mode::parse(word)?.meaning().to_owned(),
        Some("type") => Kind::parse(word)?.meaning().to_owned(),
        Some("priority") => Priority::parse(word)?.meaning().to_owned(),
        Some(key) => text(&completion::needs_of_name(view.file, key, word)?),
    };
    Some((format!("**{}**: {meaning}", text(word)), cursor.word))
}

fn threshold(word: &str) -> Option<String> {
    let role = THRESHOLDS.into_iter().find(|role| role.name() == word)?;
    Some(format!("**{role}**: {}", completion::threshold_meaning(role)))
}

fn without_markup(markdown: &str) -> String {
    let mut plain = String::new();
    for event in Parser::new(markdown) {
        match event {
            Event::Text(text) | Event::Code(text) => plain += &text,
            Event::Start(Tag::Item) => plain += "- ",
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Paragraph | TagEnd::Item) => {
                plain += "\n"
            }
            _ => {}
        }
    }
    plain
}
