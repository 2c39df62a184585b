//! The tools' arguments. The comments here are what an agent reads in the schemas, so each word costs. The
//! arguments that many tools share are explained once, in the server's instructions.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::engine::Filter;
use crate::model::{Mode, Trigger};
use crate::ops::write::revise::{ItemUpdate, Revision};
use crate::ops::write::scaffold::{NewItem, NewTask, WorkTree};
use crate::ops::write::sections::Sections;

#[derive(Deserialize, JsonSchema)]
#[expect(dead_code, reason = "the session reads them from the JSON")]
pub struct Caller {
    pub actor: Option<String>,
    #[serde(rename = "requestId")]
    pub request_id: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[expect(dead_code, reason = "the session reads it from the JSON")]
pub struct Place {
    pub worktree: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct NamedNote {
    #[schemars(extend("x-aliases" = ["itemId"]))]
    pub name: String,
    #[serde(flatten)]
    pub within: Within,
}

#[derive(Deserialize, JsonSchema)]
pub struct Within {
    #[serde(rename = "workflowId")]
    pub workflow_id: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct WriteOptions {
    pub summary: Option<String>,
    pub expected_updated_at: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Paging {
    pub cursor: Option<String>,
    /// At most 100.
    pub limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
pub struct CreateWorkflow {
    pub folder: Option<String>,
    pub workflow_id: Option<String>,
    pub title: String,
    pub goal: String,
    /// Which gates need the user: the one named, all four (`manual`), or none (`autonomous`). Default `plan`.
    pub approval_mode: Option<Mode>,
    pub tasks: Option<Vec<NewTask>>,
    pub submit: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
pub struct AppendEvent {
    #[serde(flatten)]
    pub note: NamedNote,
    /// One word, such as `EvidenceAdded`.
    pub event_type: String,
    pub node_id: Option<String>,
    pub status: Option<String>,
    pub details: Option<serde_json::Map<String, serde_json::Value>>,
    #[serde(flatten)]
    pub options: WriteOptions,
    #[serde(flatten)]
    pub _place: Place,
}

#[derive(Deserialize, JsonSchema)]
pub struct Advance {
    #[serde(flatten)]
    pub note: NamedNote,
    pub to: String,
    #[serde(flatten)]
    pub options: WriteOptions,
    #[serde(flatten)]
    pub _place: Place,
}

#[derive(Deserialize, JsonSchema)]
pub struct Approve {
    #[serde(flatten)]
    pub note: NamedNote,
    #[serde(flatten)]
    pub options: WriteOptions,
}

#[derive(Deserialize, JsonSchema)]
pub struct Reject {
    #[serde(flatten)]
    pub note: NamedNote,
    pub reason: Option<String>,
    #[serde(flatten)]
    pub options: WriteOptions,
}

#[derive(Deserialize, JsonSchema)]
pub struct AddTask {
    /// The workflow.
    #[schemars(extend("x-aliases" = ["workflow", "workflowId"]))]
    pub name: String,
    #[serde(flatten)]
    pub task: NewTask,
}

#[derive(Deserialize, JsonSchema)]
pub struct RevisePlan {
    /// The workflow.
    #[schemars(extend("x-aliases" = ["workflow", "workflowId"]))]
    pub name: String,
    #[serde(flatten)]
    pub revision: Revision,
    pub submit: Option<bool>,
    #[serde(flatten)]
    pub options: WriteOptions,
}

#[derive(Deserialize, JsonSchema)]
pub struct UpdateItem {
    #[serde(rename = "itemId")]
    #[schemars(extend("x-aliases" = ["name"]))]
    pub item_id: String,
    #[serde(flatten)]
    pub update: ItemUpdate,
    #[serde(flatten)]
    pub options: WriteOptions,
}

#[derive(Deserialize, JsonSchema)]
pub struct AddRun {
    /// The workflow.
    #[schemars(extend("x-aliases" = ["workflow", "workflowId"]))]
    pub name: String,
    pub id: Option<String>,
    pub title: String,
    pub command: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct CreateItem {
    pub folder: Option<String>,
    #[serde(flatten)]
    pub item: NewItem,
}

#[derive(Deserialize, JsonSchema)]
pub struct AdvanceItem {
    #[serde(rename = "itemId")]
    #[schemars(extend("x-aliases" = ["name"]))]
    pub item_id: String,
    #[schemars(with = "Trigger", extend("x-open" = true))]
    pub trigger: String,
    #[serde(flatten)]
    pub options: WriteOptions,
    #[serde(flatten)]
    pub _place: Place,
}

#[derive(Deserialize, JsonSchema)]
pub struct UpsertNote {
    #[serde(rename = "itemId")]
    #[schemars(extend("x-aliases" = ["name"]))]
    pub item_id: String,
    #[serde(flatten)]
    pub within: Within,
    /// The section, such as `evidence` or a key from `missingNotes`.
    pub key: String,
    /// Markdown.
    pub body: String,
    /// Add to the section, instead of replacing it.
    pub append: Option<bool>,
    pub expected_updated_at: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Among {
    pub folder: Option<String>,
    #[serde(rename = "workflowId")]
    pub workflow_id: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Claim {
    #[expect(dead_code, reason = "the session reads it; it is here to be required")]
    pub request_id: String,
    #[schemars(extend("x-aliases" = ["name"]))]
    pub item_id: Option<String>,
    /// How long the claim lasts: 900 unless given, from 1 to 86400.
    pub ttl_seconds: Option<i64>,
    pub release: Option<bool>,
    #[serde(flatten)]
    pub among: Among,
    #[serde(flatten)]
    pub filter: Filter,
    #[serde(flatten)]
    pub _place: Place,
}

#[derive(Deserialize, JsonSchema)]
pub struct StartWork {
    #[schemars(extend("x-aliases" = ["itemId", "id"]))]
    pub name: Option<String>,
    pub title: Option<String>,
    /// Markdown by key, for missingNotes.
    pub notes: Option<Sections>,
    #[serde(flatten)]
    pub among: Among,
    #[serde(flatten)]
    pub filter: Filter,
    #[serde(flatten)]
    pub _place: Place,
}

#[derive(Deserialize, JsonSchema)]
pub struct SubmitWork {
    #[schemars(extend("x-aliases" = ["itemId", "id"]))]
    pub name: Option<String>,
    /// What you ran and saw, in Markdown.
    pub evidence: Option<String>,
    /// Markdown by key, for missingNotes.
    pub notes: Option<Sections>,
    pub summary: Option<String>,
    #[serde(flatten)]
    pub _place: Place,
}

#[derive(Deserialize, JsonSchema)]
pub struct AskUser {
    #[schemars(extend("x-aliases" = ["itemId", "id"]))]
    pub name: Option<String>,
    pub question: String,
    pub options: Option<Vec<String>>,
    #[serde(flatten)]
    pub _place: Place,
}

#[derive(Deserialize, JsonSchema)]
pub struct GetContext {
    #[schemars(extend("x-aliases" = ["itemId"]))]
    pub name: Option<String>,
    /// Give only this section, whole, in pages. Use it when one is `truncated`.
    pub section: Option<String>,
    #[serde(flatten)]
    pub within: Within,
    #[serde(flatten)]
    pub paging: Paging,
    #[serde(flatten)]
    pub _place: Place,
}

#[derive(Deserialize, JsonSchema)]
pub struct GetNext {
    #[serde(flatten)]
    pub among: Among,
    #[serde(flatten)]
    pub filter: Filter,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Deserialize, JsonSchema)]
pub struct SearchNotes {
    pub query: String,
    pub status: Option<String>,
    pub folder: Option<String>,
    #[serde(flatten)]
    pub filter: Filter,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Deserialize, JsonSchema)]
pub struct Check {
    /// A note or a folder; by default everything.
    #[schemars(extend("x-aliases" = ["folder", "path"]))]
    pub name: Option<String>,
    #[serde(flatten)]
    pub within: Within,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Wait {
    #[schemars(extend("x-aliases" = ["itemId"]))]
    pub name: Option<String>,
    #[serde(flatten)]
    pub among: Among,
    /// 45 unless given, at most 600.
    pub timeout_seconds: Option<u64>,
    #[serde(flatten)]
    pub _place: Place,
}

#[derive(Deserialize, JsonSchema)]
pub struct CreateTree {
    pub folder: Option<String>,
    #[serde(flatten)]
    pub tree: WorkTree,
}

#[derive(Deserialize, JsonSchema)]
pub struct CompleteTree {
    #[serde(rename = "itemId")]
    #[schemars(extend("x-aliases" = ["name", "rootId"]))]
    pub item_id: String,
    #[schemars(extend("enum" = ["complete", "cancel"]))]
    pub trigger: Option<String>,
    #[serde(flatten)]
    pub options: WriteOptions,
    #[serde(flatten)]
    pub _place: Place,
}
