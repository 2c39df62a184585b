//! `workspace/executeCommand`: moves, fixes and scaffolds, written to disk or into the buffer.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::Value;
use tower_lsp::Client;
use tower_lsp::lsp_types::{MessageType, ShowDocumentParams, Url};

use super::protocol::{
    AddTaskArgument, ArchiveArgument, CommandName, CommandResult, EditArgument, MoveArgument,
    NewItemArgument, NewWorkflowArgument,
};
use super::surface::{self, EditorSurface};
use super::tasks::blocking;
use super::workspace::Workspace;
use super::{buffer_edit, merging};
use crate::index::{Index, NoteFile};
use crate::lsp::protocol::MergeArgument;
use crate::model::paths::name_of;
use crate::model::wording::excerpt;
use crate::model::{Actor, Move, Reason, Refusal};
use crate::ops::load::OnFileChange;
use crate::ops::show::Seen;
use crate::ops::show::code::{Caller, NoteWithCode, ReviewedCode};
use crate::ops::write::fixes::rollback;
use crate::ops::write::scaffold::{self, Created, NewWorkflow};
use crate::ops::write::{self, BufferEdit, Done, Moved, Request, Transaction, approval, revise};
use crate::rules::FixCommand;

/// The note that a command was about, and where the changes went.
struct Written {
    path: PathBuf,
    note: Moved,
    files: Vec<PathBuf>,
    edits: Vec<BufferEdit>,
    saved: Vec<(PathBuf, String)>,
}

impl From<Done<Created>> for Written {
    fn from(done: Done<Created>) -> Written {
        let Done { result: Created { path, note }, written, edits, saved } = done;
        Written { path, note: note.with_change("created"), files: written, edits, saved }
    }
}

impl Written {
    /// For a command that writes no file.
    fn nothing(workspace: &Workspace, path: PathBuf, change: &str) -> Written {
        let read = |file: &NoteFile| Moved {
            id: file.id().to_owned(),
            status: file.note.node.status.value.to_string(),
            updated_at: file.note.metadata.updated_at.to_string(),
            ..Moved::default()
        };
        let note =
            workspace.look_up(|index| index.get(&path).map(read)).unwrap_or_default().with_change(change);
        Written { path, note, files: Vec::new(), edits: Vec::new(), saved: Vec::new() }
    }
}

/// Carries a command through. It runs as a task of its own, so that cancelling the request cannot cut it in half.
pub async fn execute(
    workspace: Arc<Workspace>,
    client: Client,
    command: CommandName,
    argument: Value,
) -> Result<CommandResult, Refusal> {
    let _turn = workspace.turn.lock().await;
    let Written { path, note, edits, .. } = if command == CommandName::Merge {
        merge(&workspace, &client, &parse(argument)?).await?
    } else if command == CommandName::OpenLive {
        open_live(&workspace, &client, &parse(argument)?).await?
    } else {
        let writer = workspace.clone();
        blocking(move || write(&writer, command, argument)).await?
    };
    for edit in &edits {
        buffer_edit::apply(&workspace, &client, edit).await?;
    }
    let message = workspace.look_up(|index| message(index, &path, &note));
    if !edits.is_empty() {
        let names: Vec<_> = edits.iter().map(|edit| name_of(&edit.path)).collect();
        let reminder = format!("{message}. Save {} so that agents see it.", names.join(" and "));
        workspace.editor.output.show(MessageType::INFO, &reminder);
    }
    Ok(CommandResult { note, uri: workspace.editor.uris.uri(&path), saved: edits.is_empty(), message })
}

/// Several workflows may each have a `T002`, so it names the workflow and the title.
fn message(index: &Index, path: &Path, note: &Moved) -> String {
    let Some((group, file)) = index.find(path) else { return note.describe() };
    let name = |file: &NoteFile| excerpt(format!("{} {}", file.id(), file.note.node.title).trim());
    let workflow = group.head.filter(|head| !head.is_same(file));
    let prefix = workflow.map(|workflow| format!("{} › ", name(workflow))).unwrap_or_default();
    Moved { id: format!("{prefix}{}", name(file)), ..note.clone() }.describe()
}

async fn merge(workspace: &Workspace, client: &Client, argument: &MergeArgument) -> Result<Written, Refusal> {
    let path = workspace.editor.uris.path(&argument.uri).ok_or_else(|| not_local(&argument.uri))?;
    let unmergeable = || {
        Refusal::new(
            Reason::Stale,
            format!("`{}` is not open, has no file, or was edited meanwhile.", name_of(&path)),
        )
    };
    let merged = merging::merged(workspace, &path, argument).ok_or_else(unmergeable)?;
    let change = if merged.has_conflicts {
        "merged with the file, with conflicts marked"
    } else {
        "merged with the file"
    };
    let written = Written::nothing(workspace, path.clone(), change);
    if workspace.editor.capabilities.on_file_change == OnFileChange::Merges {
        workspace.editor.ask_to_merge(&path, true);
        return Ok(written);
    }
    let edit = merging::edit_to(workspace, &path, &merged).ok_or_else(unmergeable)?;
    buffer_edit::apply(workspace, client, &edit).await?;
    workspace.reread(&path);
    Ok(written)
}

async fn open_live(
    workspace: &Workspace,
    client: &Client,
    argument: &MoveArgument,
) -> Result<Written, Refusal> {
    let copy = workspace.editor.uris.path(&argument.uri).ok_or_else(|| not_local(&argument.uri))?;
    let Some(live) = workspace.loader.settings_of_file(&copy).live_twin(&copy).filter(|live| live.is_file())
    else {
        let message =
            format!("The main worktree has no `{}`. It may have been renamed there.", name_of(&copy));
        return Err(Refusal::new(Reason::NotFound, message));
    };
    let uri = workspace.editor.uris.uri(&live);
    let shown = client.show_document(ShowDocumentParams {
        uri,
        external: None,
        take_focus: Some(true),
        selection: None,
    });
    let change = match shown.await {
        Ok(true) => "opened the live note".to_owned(),
        _ => format!("the live note is {}", live.display()),
    };
    Ok(Written::nothing(workspace, live, &change))
}

fn write(workspace: &Workspace, command: CommandName, argument: Value) -> Result<Written, Refusal> {
    let surface = &EditorSurface { workspace, with_buffers: true };
    let written = match command {
        CommandName::Advance => advance(surface, &parse(argument)?),
        CommandName::Approve => make_move(surface, &parse(argument)?, &Move::Approve),
        CommandName::Reject => make_move(surface, &parse(argument)?, &Move::Reject),
        CommandName::Answer => answer(surface, &parse(argument)?),
        CommandName::Close => as_user(surface, &parse(argument)?, write::close::close),
        CommandName::Undo => as_user(surface, &parse(argument)?, approval::undo),
        CommandName::Confirm => confirm(surface, &parse(argument)?),
        CommandName::Drop => as_user(surface, &parse(argument)?, revise::drop_note),
        CommandName::Archive => archive(surface, &parse(argument)?),
        CommandName::Edit => edit(surface, &parse(argument)?),
        CommandName::Fix => fix(surface, &parse(argument)?),
        CommandName::Merge | CommandName::OpenLive => unreachable!("these write no file"),
        CommandName::NewWorkflow => new_workflow(surface, parse(argument)?),
        CommandName::AddTask => add_task(surface, &parse(argument)?),
        CommandName::NewItem => new_item(surface, &parse(argument)?),
    }?;
    for (path, text) in &written.saved {
        workspace.change_history(path, |history| history.set_base(text));
        workspace.editor.ask_to_merge(path, false);
        surface::follow_save(workspace, path, true);
    }
    workspace.index_written(&written.files);
    if matches!(command, CommandName::NewWorkflow | CommandName::NewItem) {
        warn_if_unseen(workspace, &written);
    }
    Ok(written)
}

fn advance(surface: &EditorSurface, argument: &MoveArgument) -> Result<Written, Refusal> {
    let Some(target) = argument.to.as_ref().or(argument.trigger.as_ref()) else {
        return Err(lacks(CommandName::Advance, "`to` or `trigger`"));
    };
    make_move(surface, argument, &Move::parse_advance(target))
}

fn make_move(surface: &EditorSurface, argument: &MoveArgument, action: &Move) -> Result<Written, Refusal> {
    let path = file_of(surface, &argument.uri)?;
    let code = Caller::naming(&path).code_for(&path, [action]);
    let reviewed = if matches!(action, Move::Advance(_)) { None } else { reviewed_code(surface, argument)? };
    as_user(surface, argument, |transaction, path, request| {
        write::make_move(
            transaction,
            path,
            action,
            &Request { code: code.clone(), reviewed: reviewed.clone(), ..request.clone() },
        )
    })
}

fn answer(surface: &EditorSurface, argument: &MoveArgument) -> Result<Written, Refusal> {
    let Some(text) = &argument.answer else { return Err(lacks(CommandName::Answer, "`answer`")) };
    as_user(surface, argument, |transaction, path, request| {
        write::questions::answer(transaction, path, text, request)
    })
}

fn confirm(surface: &EditorSurface, argument: &MoveArgument) -> Result<Written, Refusal> {
    let reviewed = reviewed_code(surface, argument)?;
    as_user(surface, argument, |transaction, path, request| {
        approval::confirm(transaction, path, &Request { reviewed: reviewed.clone(), ..request.clone() })
    })
}

/// Refuses a decision whose review showed other code.
fn reviewed_code(surface: &EditorSurface, argument: &MoveArgument) -> Result<Option<ReviewedCode>, Refusal> {
    let path = file_of(surface, &argument.uri)?;
    let reviewed = NoteWithCode::at(surface, &path).ok().and_then(|note| note.reviewed());
    let seen = argument.expected_revision.as_deref().and_then(|revision| Seen::parse(revision).code);
    Refusal::if_stale(seen.is_some() && seen != reviewed.as_ref().map(|own| own.change.revision()))?;
    Ok(reviewed)
}

fn as_user(
    surface: &EditorSurface,
    argument: &MoveArgument,
    work: impl Fn(&mut Transaction, &Path, &Request) -> Result<Moved, Refusal>,
) -> Result<Written, Refusal> {
    let request = Request {
        summary: argument.summary.clone(),
        reason: argument.reason.clone(),
        remarks: argument.remarks.clone().unwrap_or_default(),
        expected_updated_at: argument.expected_updated_at.clone(),
        expected_coverage: argument
            .expected_revision
            .as_deref()
            .and_then(|revision| Seen::parse(revision).coverage),
        ..Request::by(Actor::User)
    };
    change_note(surface, &argument.uri, argument.expected_revision.as_deref(), |transaction, path| {
        work(transaction, path, &request)
    })
}

fn archive(surface: &EditorSurface, argument: &ArchiveArgument) -> Result<Written, Refusal> {
    let work = if argument.undo == Some(true) { write::archive::unarchive } else { write::archive::archive };
    as_user(surface, &argument.note, work)
}

fn edit(surface: &EditorSurface, argument: &EditArgument) -> Result<Written, Refusal> {
    change_note(surface, &argument.uri, argument.expected_revision.as_deref(), |transaction, path| {
        revise::edit(transaction, path, &argument.edit, &Request::by(Actor::User))
    })
}

fn fix(surface: &EditorSurface, argument: &MoveArgument) -> Result<Written, Refusal> {
    let Some(fix) = &argument.fix else { return Err(lacks(CommandName::Fix, "`fix`")) };
    let path = file_of(surface, &argument.uri)?;
    let (is_rolled_back, is_undone) = surface
        .workspace
        .look_up(|index| index.get(&path).map(|file| (file.rollback.is_some(), file.removed.any())))
        .unwrap_or_default();
    if *fix == FixCommand::RestoreEvents && is_rolled_back && !is_undone {
        let done = rollback::restore(surface, &path)?;
        return Ok(Written {
            path,
            note: done.result,
            files: done.written,
            edits: done.edits,
            saved: done.saved,
        });
    }
    if *fix == FixCommand::ForgetEvents {
        if is_rolled_back {
            rollback::accept(surface, &path)?;
        }
        surface.workspace.forget_events(&path);
        return Ok(Written::nothing(surface.workspace, path, "accepted the shorter log"));
    }
    let moves = if let FixCommand::Redo(_, moves) = fix { &moves[..] } else { &[] };
    let code = Caller::naming(&path).code_for(&path, moves);
    let decides = *fix == FixCommand::Sign || moves.contains(&Move::Approve);
    let reviewed = if decides { reviewed_code(surface, argument)? } else { None };
    let written = as_user(surface, argument, |transaction, path, request| {
        write::fixes::apply(
            transaction,
            path,
            fix,
            &Request { code: code.clone(), reviewed: reviewed.clone(), ..request.clone() },
        )
    })?;
    if *fix == FixCommand::RestoreEvents {
        surface.workspace.forget_restored_writes(&path);
    }
    Ok(written)
}

fn change_note(
    surface: &EditorSurface,
    uri: &Url,
    revision: Option<&str>,
    change: impl Fn(&mut Transaction, &Path) -> Result<Moved, Refusal>,
) -> Result<Written, Refusal> {
    let path = file_of(surface, uri)?;
    let seen = revision.map(|seen| revision_on_screen(surface, &path, seen));
    let done = write::transact(surface, &path, seen, |transaction| change(transaction, &path))?;
    Ok(Written { path, note: done.result, files: done.written, edits: done.edits, saved: done.saved })
}

/// An editor renews its lenses some time after the typing, so an offer holds for what the user has typed since.
fn revision_on_screen(surface: &EditorSurface, path: &Path, seen: &str) -> u64 {
    let seen = Seen::parse(seen);
    let typed = surface.workspace.typed_since(path, seen.revision).filter(|_| seen.is_of_buffer);
    typed.unwrap_or(seen.revision)
}

fn new_workflow(surface: &EditorSurface, argument: NewWorkflowArgument) -> Result<Written, Refusal> {
    let folder = folder_of(surface, argument.folder.as_ref())?;
    let workflow = NewWorkflow {
        id: argument.id,
        title: argument.title,
        goal: argument.goal.unwrap_or_default(),
        mode: argument.approval_mode,
        tasks: argument.tasks.unwrap_or_default(),
        submit: false,
    };
    scaffold::create_workflow(surface, &folder, &workflow, &Request::by(Actor::User)).map(Written::from)
}

fn add_task(surface: &EditorSurface, argument: &AddTaskArgument) -> Result<Written, Refusal> {
    let path = file_of(surface, &argument.uri)?;
    let seen = argument.expected_revision.as_deref().map(|seen| revision_on_screen(surface, &path, seen));
    let add =
        |transaction: &mut Transaction| revise::add_task(transaction, &path, &argument.task, &Actor::User);
    write::transact(surface, &path, seen, add).map(Written::from)
}

fn new_item(surface: &EditorSurface, argument: &NewItemArgument) -> Result<Written, Refusal> {
    let folder = folder_of(surface, argument.folder.as_ref())?;
    scaffold::create_item(surface, &folder, &argument.item, &Request::by(Actor::User)).map(Written::from)
}

fn warn_if_unseen(workspace: &Workspace, created: &Written) {
    if let Some(notes) = workspace.loader.notes_dir_without(&created.path) {
        let message =
            format!("{} is outside `{}`, so no agent will find it.", created.note.id, notes.display());
        return workspace.editor.output.show(MessageType::WARNING, &message);
    }
    let Some(folder) = created.path.parent().filter(|folder| workspace.is_skipped(folder)) else { return };
    let message = format!(
        "`{}` is hidden or ignored by git, so agents will not find {}, and no inbox will show it once it is \
         closed. Move it to another folder, or stop ignoring this one.",
        folder.display(),
        created.note.id
    );
    workspace.editor.output.show(MessageType::WARNING, &message);
}

fn parse<T: DeserializeOwned>(argument: Value) -> Result<T, Refusal> {
    serde_json::from_value(argument).map_err(|error| {
        Refusal::invalid(format!("The command takes one object, and this one does not fit: {error}."))
    })
}

fn file_of(surface: &EditorSurface, uri: &Url) -> Result<PathBuf, Refusal> {
    surface.workspace.editor.uris.path(uri).ok_or_else(|| not_local(uri))
}

fn folder_of(surface: &EditorSurface, uri: Option<&Url>) -> Result<PathBuf, Refusal> {
    let Some(uri) = uri else {
        let unnamed = || Refusal::invalid("The config has no `notes_dir`, so the command needs `folder`.");
        return surface.workspace.notes_dir().ok_or_else(unnamed);
    };
    let folder = surface.workspace.editor.uris.folder(uri).ok_or_else(|| not_local(uri))?;
    Ok(surface.workspace.loader.live_path(&folder))
}

fn not_local(uri: &Url) -> Refusal {
    Refusal::new(Reason::NotFound, format!("{uri} is not a local file."))
}

fn lacks(command: CommandName, key: &str) -> Refusal {
    Refusal::invalid(format!("`{command}` needs {key}."))
}
