//! The requests behind the editors' boards and panels.

use jiff::Timestamp;
use tower_lsp::lsp_types::Url;

use super::editor::Editor;
use super::protocol::{BoardArgument, Boards, CodeDiffArgument};
use super::snapshot::{Snapshot, View};
use super::surface::EditorSurface;
use super::workspace::Workspace;
use crate::engine::{self, Group};
use crate::index::{GroupKey, Scope};
use crate::model::{Actor, Refusal};
use crate::ops::show;
use crate::ops::show::archive_choices::{self, ArchiveChoices};
use crate::ops::show::board::{self, Inbox};
use crate::ops::show::card::{Archiving, Card, CardBuilder, Location, Viewer};
use crate::ops::show::code::{CodeDiff, NoteWithCode};
use crate::ops::show::context::{self, Context};
use crate::ops::show::item_choices::{self, ItemChoices};
use crate::ops::show::review::Review;

pub fn as_user<T>(editor: &Editor, look: impl FnOnce(&Viewer) -> T) -> T {
    look(&Viewer {
        actor: Actor::User,
        now: Timestamp::now(),
        locate: &|path| Location::Uri(editor.uris.uri(path).into()),
        sees_archived: false,
    })
}

/// Every board's heading, and the board of `uri`: failing that, the first with a decision waiting.
pub fn boards(snapshot: &Snapshot, argument: &BoardArgument) -> Boards {
    let filter = argument.filter.clone().unwrap_or_default();
    as_user(&snapshot.editor, |user| {
        let asked = argument.uri.as_ref().and_then(|uri| group_of(snapshot, uri));
        let usual_viewer =
            &Viewer { actor: Actor::User, sees_archived: filter.with_archived == Some(true), ..*user };
        let with_archived = &Viewer { actor: Actor::User, sees_archived: true, ..*user };
        // The board that is asked for shows even if it is archived.
        let hidden = asked
            .as_ref()
            .filter(|group| board::heading(group, user).is_none())
            .map(|group| group.home.clone());
        let viewer_of =
            |group: &Group| if hidden.as_ref() == Some(&group.home) { with_archived } else { usual_viewer };
        let mut headings = Vec::new();
        let mut homes = Vec::new();
        for group in snapshot.index.groups() {
            if let Some(heading) = board::heading(&group, viewer_of(&group)) {
                headings.push(heading);
                homes.push(group.home);
            }
        }
        let with_filter = |group: Group| {
            let viewer = viewer_of(&group);
            let mut board = board::board(&group, viewer)?;
            let filtered = filter.apply(&mut board, &group, viewer);
            Some((board, filtered))
        };
        let usual = headings.iter().position(|heading| heading.waiting > 0).unwrap_or(0);
        let asked = asked.and_then(with_filter);
        let (board, filtered) =
            asked.or_else(|| with_filter(snapshot.index.group(homes.get(usual)?))).unzip();
        Boards { boards: headings, board, filtered: filtered.unwrap_or_default(), notes_folder: None }
    })
}

fn group_of<'s>(snapshot: &'s Snapshot, uri: &Url) -> Option<Group<'s>> {
    let uris = &snapshot.editor.uris;
    let group = match snapshot.index.find(&uris.path(uri)?) {
        Some((group, _)) => group,
        None => snapshot.index.group(&GroupKey { folder: uris.folder(uri)?.into(), scope: Scope::Items }),
    };
    (!group.members.is_empty()).then_some(group)
}

/// The folder is read as a write would read it, because the index has none that is new or ignored.
pub fn item_choices(workspace: &Workspace, folder: &Url) -> Result<ItemChoices, Refusal> {
    let folder = workspace.editor.uris.folder(folder);
    let folder =
        folder.ok_or_else(|| Refusal::invalid("`agentNotes/itemChoices` needs a local `folder`."))?;
    Ok(item_choices::in_folder(&workspace.loader.live_path(&folder)))
}

pub fn archive_choices(snapshot: &Snapshot, undo: bool) -> ArchiveChoices {
    let wanted = if undo { Archiving::Unarchive } else { Archiving::Archive };
    as_user(&snapshot.editor, |viewer| archive_choices::archive_choices(&snapshot.index, wanted, viewer))
}

pub fn inbox(snapshot: &Snapshot) -> Inbox {
    as_user(&snapshot.editor, |viewer| {
        let mut inbox = Inbox::default();
        for group in snapshot.index.groups() {
            inbox.add(&group, viewer);
        }
        inbox.order_ready(&snapshot.index, viewer);
        inbox
    })
}

pub fn note(view: &View) -> Context {
    let mut context =
        as_user(view.editor, |viewer| context::context(view.group, view.file, view.document, viewer));
    context.contents.card.revision = view.seen().to_string();
    context
}

/// The note that the user decided on last, wherever they did it.
pub fn last_decision(snapshot: &Snapshot) -> Option<Card> {
    let (group, file) = snapshot.index.find(&engine::last_decided(snapshot.index.files())?.path)?;
    Some(as_user(&snapshot.editor, |viewer| CardBuilder::new(&group, viewer).card(file)))
}

pub fn review(workspace: &Workspace, uri: Option<&Url>) -> Result<Review, Refusal> {
    let path = uri.and_then(|uri| workspace.editor.uris.path(uri));
    let path = path.ok_or_else(|| Refusal::invalid("`agentNotes/review` needs the `uri` of a note."))?;
    let note = NoteWithCode::at(&EditorSurface { workspace, with_buffers: false }, &path)?;
    let review = as_user(&workspace.editor, |viewer| show::review::review(&note, viewer))?;
    Ok(Review {
        lines: show::review::layout(&review, usize::MAX),
        revised: show::review::revised(&review),
        ..review
    })
}

pub fn code_diff(workspace: &Workspace, argument: &CodeDiffArgument) -> Result<CodeDiff, Refusal> {
    let path = workspace.editor.uris.path(&argument.uri);
    let path = path.ok_or_else(|| Refusal::invalid("`agentNotes/codeDiff` needs the `uri` of a task."))?;
    let note = NoteWithCode::at(&EditorSurface { workspace, with_buffers: false }, &path)?;
    note.diff(argument.since_rejection.unwrap_or_default())
}
