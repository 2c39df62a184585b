//! What this server adds to LSP. The plugins' types are generated from these.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::Url;

use crate::model::Mode;
use crate::note::Remark;
use crate::ops::show::board::{Board, Heading};
use crate::ops::show::board_filter::{BoardFilter, Filtered};
use crate::ops::write;
use crate::ops::write::Moved;
use crate::ops::write::scaffold::{NewItem, NewTask};
use crate::rules::FixCommand;

named_enum! {
    /// A command of `workspace/executeCommand`.
    CommandName {
        Advance = "agentNotes.advance",
        Approve = "agentNotes.approve",
        Reject = "agentNotes.reject",
        Answer = "agentNotes.answer",
        Close = "agentNotes.close",
        Undo = "agentNotes.undo",
        Confirm = "agentNotes.confirm",
        Edit = "agentNotes.edit",
        Drop = "agentNotes.drop",
        Archive = "agentNotes.archive",
        Fix = "agentNotes.fix",
        Merge = "agentNotes.merge",
        OpenLive = "agentNotes.openLive",
        NewWorkflow = "agentNotes.newWorkflow",
        AddTask = "agentNotes.addTask",
        NewItem = "agentNotes.newItem",
    }
}

/// The parameters of `agentNotes/note` and `agentNotes/review`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct About {
    #[schemars(with = "Option<String>")]
    pub uri: Option<Url>,
}

/// The parameters of `agentNotes/board`.
#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct BoardArgument {
    /// A note, or a folder of items.
    #[schemars(with = "Option<String>")]
    pub uri: Option<Url>,
    pub filter: Option<BoardFilter>,
}

/// The parameters of `agentNotes/archiveChoices`.
#[derive(Deserialize, JsonSchema)]
pub struct ArchiveChoicesArgument {
    /// The archived notes, instead of those that can be archived.
    pub undo: Option<bool>,
}

/// The parameters of `agentNotes/itemChoices`.
#[derive(Deserialize, JsonSchema)]
pub struct ItemChoicesArgument {
    /// It need not exist yet.
    #[schemars(with = "String")]
    pub folder: Url,
}

/// The parameters of `agentNotes/codeDiff`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CodeDiffArgument {
    /// A task.
    #[schemars(with = "String")]
    pub uri: Url,
    /// Only what changed since the submission that the user last rejected.
    pub since_rejection: Option<bool>,
}

/// The parameters of `agentNotes/search`.
#[derive(Deserialize, JsonSchema)]
pub struct SearchArgument {
    /// Plain words, all of which a note must have.
    pub query: String,
    /// Without it, 20.
    pub limit: Option<usize>,
}

/// The result of `agentNotes/board`.
#[derive(Serialize, JsonSchema)]
pub struct Boards {
    pub boards: Vec<Heading>,
    /// The one that was asked for; failing that, the first with a decision waiting.
    pub board: Option<Board>,
    pub filtered: Filtered,
    /// The config's `notes_dir`, where new notes belong.
    #[serde(rename = "notesFolder", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub notes_folder: Option<Url>,
}

/// The argument of a move or a fix.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MoveArgument {
    #[schemars(with = "String")]
    pub uri: Url,
    /// The status to advance to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    /// The trigger to advance an item by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trigger: Option<String>,
    /// As a code action gave it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<serde_json::Value>")]
    pub fix: Option<FixCommand>,
    /// Why the note is rejected or dropped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// To the note's open question.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    /// With an approval or a rejection.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remarks: Option<Vec<Remark>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    /// What the editor should ask the user first. The server does not read it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confirm: Option<String>,
    /// The card's `updatedAt` when it was shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_updated_at: Option<String>,
    /// The card's `revision` when it was shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_revision: Option<String>,
}

/// The argument of `agentNotes.archive`.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ArchiveArgument {
    #[serde(flatten)]
    pub note: MoveArgument,
    /// Take it out of the archive.
    pub undo: Option<bool>,
}

/// The argument of `agentNotes.edit`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EditArgument {
    #[schemars(with = "String")]
    pub uri: Url,
    pub expected_revision: Option<String>,
    #[serde(flatten)]
    pub edit: write::revise::Edit,
}

/// The argument of `agentNotes.newWorkflow`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NewWorkflowArgument {
    /// Without it, the config's `notes_dir`.
    #[schemars(with = "Option<String>")]
    pub folder: Option<Url>,
    pub id: Option<String>,
    pub title: String,
    pub goal: Option<String>,
    pub approval_mode: Option<Mode>,
    pub tasks: Option<Vec<NewTask>>,
}

/// The argument of `agentNotes.addTask`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AddTaskArgument {
    /// Any note of the workflow.
    #[schemars(with = "String")]
    pub uri: Url,
    pub expected_revision: Option<String>,
    #[serde(flatten)]
    pub task: NewTask,
}

/// The argument of `agentNotes.newItem`.
#[derive(Deserialize, JsonSchema)]
pub struct NewItemArgument {
    /// Without it, the config's `notes_dir`.
    #[schemars(with = "Option<String>")]
    pub folder: Option<Url>,
    #[serde(flatten)]
    pub item: NewItem,
}

/// The result of every command.
#[derive(Serialize, JsonSchema)]
pub struct CommandResult {
    #[serde(flatten)]
    pub note: Moved,
    #[schemars(with = "String")]
    pub uri: Url,
    /// False when the edit went into a buffer.
    pub saved: bool,
    /// One line for the user.
    pub message: String,
}

/// The parameters of `agentNotes/dirty`.
#[derive(Deserialize, JsonSchema)]
pub struct DirtyMark {
    #[schemars(with = "String")]
    pub uri: Url,
    pub dirty: bool,
    /// For typing that is older than this server: the `base` of the last `agentNotes/merge`.
    pub base: Option<String>,
}

/// The parameters of `agentNotes/fileChanged`.
#[derive(Serialize, JsonSchema)]
pub struct FileChanged {
    #[schemars(with = "String")]
    pub uri: Url,
    /// The user has asked for the merge, so it is made even with conflicts.
    pub asked: bool,
}

/// The parameters of `agentNotes/merge`, and the argument of `agentNotes.merge`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MergeArgument {
    #[schemars(with = "String")]
    pub uri: Url,
    /// The text that `text` descends from. Without it, the file as the buffer last agreed with it.
    pub base: Option<String>,
    /// Without it, the buffer's.
    pub text: Option<String>,
    /// The editor is about to save, so other writers wait until it has.
    pub before_save: Option<bool>,
}

/// The result of `agentNotes/merge`.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MergeResult {
    /// It has git's markers around each conflict.
    pub text: String,
    /// What it was merged with.
    pub file_text: String,
    /// What both descend from. Empty when that is unknown.
    pub base: String,
    pub has_conflicts: bool,
    /// The buffer's version.
    pub version: i32,
}
