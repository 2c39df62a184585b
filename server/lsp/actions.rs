//! Code actions, lenses and inlay hints: what can be done with a note, shown in the note.

use serde_json::json;
use tower_lsp::lsp_types::*;

use super::protocol::{ArchiveArgument, CommandName, MoveArgument};
use super::snapshot::View;
use crate::engine::worktrees::is_copy;
use crate::index::SaveState;
use crate::model::wording::excerpt;
use crate::model::{Actor, Kind, Move};
use crate::note::{Change, Draft, Span, Text};
use crate::ops::load::OnFileChange;
use crate::ops::show::card::Archiving;
use crate::ops::show::{card, offers};
use crate::ops::write::fixes;
use crate::rules::{
    FixAction, FixCommand, {self},
};

const MOVE: CodeActionKind = CodeActionKind::new("quickfix.agentNotes.move");
/// A workflow with a thousand diagnostics should not open a menu of a thousand fixes.
const MOST_DIAGNOSTICS: usize = 20;

/// The fixes under the cursor, then the note's other fixes, then its moves.
pub fn code_actions(view: &View, params: &CodeActionParams) -> Vec<CodeActionOrCommand> {
    if is_copy(view.group) {
        return Vec::from_iter(open_live(view).map(CodeActionOrCommand::Command));
    }
    let offers = view.offers();
    let cursor = view.span(params.range);
    let mut diagnostics = rules::check(view.group);
    diagnostics.retain(|found| found.file.is_same(view.file) && !found.fixes.is_empty());
    diagnostics.sort_by_key(|found| !found.span.touches(cursor));
    diagnostics.truncate(MOST_DIAGNOSTICS);

    let is_held_back = |action: &FixAction| {
        let FixAction::Move(action) = action else { return false };
        !offers.iter().any(|offer| offer.action == *action && offer.held_back.is_none())
    };
    let mut actions = Vec::from_iter(merge_action(view));
    let mut listed = Vec::new();
    for found in &diagnostics {
        for fix in &found.fixes {
            if listed.contains(&&fix.action) || is_held_back(&fix.action) {
                continue;
            }
            listed.push(&fix.action);
            let Some(mut action) = code_action(view, &fix.title, &fix.action, found.span) else { continue };
            action.diagnostics = Some(vec![view.editor.diagnostic(found)]);
            action.is_preferred = fix.safe.then_some(true);
            actions.push(action);
        }
    }
    for offer in offers {
        let action = FixAction::Move(offer.action);
        let can_show = offer.held_back.is_none() || view.editor.capabilities.disabled_actions;
        if !can_show || listed.contains(&&action) {
            continue;
        }
        let Some(mut action) = code_action(view, &offer.title, &action, Span::default()) else { continue };
        action.disabled = offer.held_back.map(|reason| CodeActionDisabled { reason });
        actions.push(action);
    }
    actions.extend(answers(view).into_iter().map(|command| CodeAction {
        title: command.title.clone(),
        kind: Some(CodeActionKind::QUICKFIX),
        command: Some(command),
        ..CodeAction::default()
    }));
    actions.extend(archive_action(view));
    if let Some(wanted) = &params.context.only {
        actions.retain(|action| wanted.iter().any(|kind| is_of_kind(action, kind.as_str())));
    }
    if !view.editor.capabilities.action_literals {
        let enabled = actions.into_iter().filter(|action| action.disabled.is_none());
        return enabled.filter_map(|action| action.command).map(CodeActionOrCommand::Command).collect();
    }
    actions.into_iter().map(CodeActionOrCommand::CodeAction).collect()
}

fn open_live(view: &View) -> Option<Command> {
    view.file.settings.live_twin(&view.file.path)?;
    Some(command("Open the live note", CommandName::OpenLive, &json!({ "uri": view.uri() })))
}

fn merge_action(view: &View) -> Option<CodeAction> {
    const TITLE: &str = "Merge with the file";
    let lacks_a_write = view.file.removed.a_write && view.version.is_some();
    let can_merge = (view.file.save_state == SaveState::Outdated || lacks_a_write)
        && view.files.has_file(&view.file.path);
    can_merge.then(|| CodeAction {
        title: TITLE.to_owned(),
        kind: Some(CodeActionKind::QUICKFIX),
        command: Some(command(TITLE, CommandName::Merge, &json!({ "uri": view.uri() }))),
        ..CodeAction::default()
    })
}

/// One for each option of the open question, and for a plugin one without an answer, which it then asks for.
fn answers(view: &View) -> Vec<Command> {
    let Some(question) = view.file.note.open_question() else { return Vec::new() };
    let with = |title: &str, answer: Option<&String>| {
        command(title, CommandName::Answer, &MoveArgument { answer: answer.cloned(), ..argument_for(view) })
    };
    let has_plugin = view.editor.capabilities.on_file_change == OnFileChange::Merges;
    let options = question.asked.details.rare().options.iter();
    let chosen = options.map(|option| with(&format!("Answer: {}", excerpt(option)), Some(option)));
    chosen.chain(has_plugin.then(|| with("Answer…", None))).collect()
}

fn archive_action(view: &View) -> Option<CodeAction> {
    let undo = Archiving::offered(view.group, view.file)? == Archiving::Unarchive;
    let title = format!("{} {}", if undo { "Unarchive" } else { "Archive" }, view.file.id());
    let argument = ArchiveArgument { note: argument_for(view), undo: Some(undo) };
    Some(CodeAction {
        command: Some(command(&title, CommandName::Archive, &argument)),
        title,
        kind: Some(CodeActionKind::QUICKFIX),
        ..CodeAction::default()
    })
}

/// Kinds nest by their dots, and the empty one holds them all.
fn is_of_kind(action: &CodeAction, kind: &str) -> bool {
    let own = action.kind.as_ref().map_or("", CodeActionKind::as_str);
    kind.is_empty() || own.strip_prefix(kind).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// `span` is that of the diagnostic which it mends.
fn code_action(view: &View, title: &str, action: &FixAction, span: Span) -> Option<CodeAction> {
    let mut offered =
        CodeAction { title: title.to_owned(), kind: Some(CodeActionKind::QUICKFIX), ..CodeAction::default() };
    match action {
        FixAction::Edit(_) | FixAction::AddSections if view.editor.capabilities.action_literals => {
            offered.edit = Some(edit(view, &fixes::changes_of(action, view.document, view.file)?)?);
        }
        FixAction::Edit(_) | FixAction::AddSections => {
            return code_action(view, title, &FixCommand::Edit(title.to_owned(), span.start()).into(), span);
        }
        FixAction::Move(action) => {
            offered.kind = Some(MOVE);
            offered.command = Some(move_command(view, title, action));
        }
        FixAction::Command(fix) => {
            let argument = MoveArgument { fix: Some(fix.clone()), ..argument_for(view) };
            offered.command = Some(command(title, CommandName::Fix, &argument));
        }
    }
    Some(offered)
}

fn edit(view: &View, changes: &[Change]) -> Option<WorkspaceEdit> {
    let edits = Draft::new(view.document, changes)?.edits;
    let file = view.editor.file_edit(&view.file.path, view.version, &view.file.note.lines, edits);
    Some(view.editor.workspace_edit(vec![file]))
}

/// It carries what the note was when the command was offered, so that a later write makes it stale.
fn argument_for(view: &View) -> MoveArgument {
    let note = &view.file.note;
    let updated_at = &note.metadata.updated_at;
    MoveArgument {
        uri: view.uri(),
        to: None,
        trigger: None,
        fix: None,
        reason: None,
        answer: None,
        remarks: None,
        summary: None,
        confirm: None,
        expected_updated_at: (!updated_at.is_empty()).then(|| updated_at.to_string()),
        expected_revision: Some(view.seen().to_string()),
    }
}

fn move_command(view: &View, title: &str, action: &Move) -> Command {
    let to = view
        .group
        .conditions(view.file, None)
        .and_then(|conditions| conditions.destination(action, &Actor::User));
    let confirm = to.and_then(|to| offers::confirmation(view.group, view.file, action, to));
    let mut argument = MoveArgument { confirm, ..argument_for(view) };
    let name = match action {
        Move::Approve => CommandName::Approve,
        Move::Reject => CommandName::Reject,
        Move::Advance(_) => {
            let target = if view.file.note.is(Kind::Item) { &mut argument.trigger } else { &mut argument.to };
            *target = Some(action.name().to_owned());
            CommandName::Advance
        }
    };
    command(title, name, &argument)
}

fn command(title: &str, name: CommandName, argument: &impl serde::Serialize) -> Command {
    Command { title: title.to_owned(), command: name.to_string(), arguments: Some(vec![json!(argument)]) }
}

pub fn lenses(view: &View) -> Vec<CodeLens> {
    let range = view.range(view.file.note.node.status.span);
    // Its moves would be those of a status that the file may have left.
    if view.files.needs_merge(&view.file.path) {
        let command = merge_action(view).and_then(|action| action.command);
        return Vec::from_iter(command.map(|command| CodeLens { range, command: Some(command), data: None }));
    }
    let mut offers = view.offers();
    offers.retain(|offer| offer.held_back.is_none());
    let commands = offers.iter().map(|offer| move_command(view, &offer.title, &offer.action));
    // A lens is easily clicked before the question is read, so it offers no option.
    let answer =
        answers(view).pop().filter(|_| view.editor.capabilities.on_file_change == OnFileChange::Merges);
    answer
        .into_iter()
        .chain(commands)
        .chain(open_live(view))
        .map(|command| CodeLens { range, command: Some(command), data: None })
        .collect()
}

pub fn hints(view: &View, range: Range) -> Vec<InlayHint> {
    let note = &view.file.note;
    let visible = view.span(range);
    let ids = std::iter::once(&note.node).chain(&note.tasks).flat_map(|entry| &entry.depends_on);
    ids.filter(|id| id.span.touches(visible)).map(|id| hint(view, id)).collect()
}

fn hint(view: &View, id: &Text) -> InlayHint {
    let dependency = card::dependency(view.group, view.group.node_of(view.file), id.as_str());
    let label = if dependency.met { format!("✓ {}", dependency.status) } else { dependency.status };
    // In an HTML note the closing quote may be an entity.
    let after = &view.document.text[id.span.end()..];
    let quote_length = if after.starts_with('&') { after.find(';').map_or(0, |at| at + 1) } else { 1 };
    InlayHint {
        position: view.range(Span::at(id.span.end() + quote_length)).start,
        label: InlayHintLabel::String(label),
        padding_left: Some(true),
        kind: None,
        text_edits: None,
        tooltip: None,
        padding_right: None,
        data: None,
    }
}
