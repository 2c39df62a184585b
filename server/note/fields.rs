//! The metadata fields. Each is declared once, in the table below. The reader, the edits, completion
//! and the JSON Schema all work from it.

use compact_str::CompactString;
use jiff::Timestamp;

use super::values::{Threshold, Verbatim};
use crate::model::Kind::{Item, Output, Reviews, Run, Runs, Task, Workflow};
use crate::model::{Complexity, Kind, Mode, Priority, Status};
use crate::note::json::{Json, Source};
use crate::note::values::{FieldValue, Text};

pub const SCHEMA_VERSION: u64 = 1;
pub const LOGS: [Kind; 3] = [Runs, Reviews, Output];
const ANY: &[Kind] = Kind::ALL;

/// Each row gives the field's meaning, its key and name, its shape, how much it matters, and the kinds of
/// note that have it. A row that ends in `=> member: Type` is kept in `Metadata`.
macro_rules! fields {
    ($(#[doc = $meaning:literal] $key:ident = $name:literal, $shape:ident, $need:ident, $kinds:expr
        $(=> $member:ident: $type:ty)?;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Key { $($key,)* }

        const FIELDS: &[Field] = &[$(Field {
            key: Key::$key,
            name: $name,
            shape: Shape::$shape,
            need: Need::$need,
            kinds: $kinds,
            meaning: $meaning.trim_ascii(),
        },)*];

        /// The values of a note's metadata, other than those that it shares with a mirror entry.
        #[derive(Debug, Clone, Default, PartialEq)]
        pub struct Metadata { $($(pub $member: $type,)?)* }

        impl Metadata {
            pub(super) fn store(&mut self, key: Key, source: &Source, value: Json) {
                match key {
                    $(Key::$key => { $(self.$member = FieldValue::read(source, value);)? })*
                }
            }
        }
    };
}

fields! {
    /// Marks this block as the note's metadata.
    NotedAgent = "notedAgent", True, Required, ANY;
    /// What kind of note this is.
    Type = "type", Kind, Required, ANY;
    /// The version of the note format.
    SchemaVersion = "schemaVersion", Version, Vital, ANY;
    /// When the note was made.
    CreatedAt = "createdAt", Time, Optional, ANY => created_at: Option<Timestamp>;
    /// When the note last changed. Every move gives it a new value.
    UpdatedAt = "updatedAt", Time, Optional, ANY => updated_at: CompactString;
    /// The name by which other notes refer to this one.
    Id = "id", Id, Required, &[Workflow, Task, Run, Item];
    /// The workflow that this note belongs to.
    WorkflowId = "workflowId", Id, Required, &[Task, Run, Runs, Reviews, Output] => workflow_id: Text;
    /// A short name for boards and lists.
    Title = "title", Text, Optional, &[Workflow, Item];
    /// The id of what this is a part of.
    ParentId = "parentId", Id, Vital, &[Task, Item];
    /// The ids that must be finished before this starts.
    DependsOn = "dependsOn", Ids, Vital, &[Task, Item];
    /// The task note's path from the vault root.
    File = "file", Text, Optional, &[];
    /// Where the note stands in its lifecycle.
    Status = "status", Status, Required, &[Workflow, Task, Run];
    /// Free text; a log has no lifecycle.
    LogStatus = "status", Text, Optional, &LOGS;
    /// The phase that the item is in.
    Role = "role", Status, Required, &[Item];
    /// Which gates need the user's approval. Without it, all do.
    ApprovalMode = "approvalMode", Mode, Optional, &[Workflow] => mode: Option<Mode>;
    /// The paths of the runs, reviews and output notes, from the vault root.
    Files = "files", Files, Optional, &[Workflow];
    /// A mirror of the workflow's task notes.
    Tasks = "tasks", Tasks, Vital, &[Workflow];
    /// The task was taken out of the plan. Its status is then `stale`.
    Dropped = "dropped", Flag, Advisory, &[Task] => dropped: bool;
    /// How soon it is offered. Without it, `medium`.
    Priority = "priority", Priority, Advisory, &[Task, Item] => priority: Option<Priority>;
    /// How hard it is, from 1 to 10. Among equals, the easiest is offered first.
    Complexity = "complexity", Complexity, Advisory, &[Task, Item] => complexity: Option<Complexity>;
    /// For an id in `dependsOn`, the role from which it counts as met. Without one, `terminal`.
    UnblockAt = "unblockAt", Thresholds, Advisory, &[Item] => unblock_at: Box<[Threshold]>;
    /// The ids of related items. They hold nothing back.
    RelatesTo = "relatesTo", Ids, Advisory, &[Item] => relates_to: Box<[Text]>;
    /// It is finished, and left out of boards, pickers and the inbox.
    Archived = "archived", Flag, Advisory, &[Workflow, Item] => archived: bool;
    /// What is to be run, byte for byte.
    Command = "command", Any, Optional, &[Run] => command: Option<Verbatim>;
    /// Shell commands that must pass on the code before an agent submits it. `agent-notes run` runs them.
    Checks = "checks", Texts, Advisory, &[Task, Item] => checks: Box<[CompactString]>;
    /// Globs of the files that the work is expected to change, from the top of the repository.
    Paths = "paths", Globs, Advisory, &[Task, Item] => paths: Box<[CompactString]>;
    /// Who is working on it.
    Owner = "owner", Text, Optional, &[Task, Item] => owner: Option<CompactString>;
    /// Until when the owner's claim holds others back.
    ClaimExpiresAt = "claimExpiresAt", Time, Optional, &[Task, Item] => claim_expires: Option<Timestamp>;
    /// The MCP server that renews the claim for as long as it runs.
    ClaimServer = "claimServer", Text, Advisory, &[Task, Item] => claim_server: Option<CompactString>;
    /// The task or item during which this one was found, as `WF001/T002` or `I003`.
    FoundIn = "foundIn", Text, Advisory, &[Item] => found_in: Option<CompactString>;
    /// The schema in the config that names its required notes.
    ItemType = "itemType", Text, Vital, &[Task, Item] => item_type: Option<CompactString>;
    /// Labels. Without an `itemType`, the first that names a schema selects it.
    Tags = "tags", Texts, Vital, &[Item] => tags: Box<[CompactString]>;
    /// Traits from the config, each adding notes.
    Traits = "traits", Texts, Vital, &[Item] => traits: Box<[CompactString]>;
    /// The role that `resume` returns to.
    PreviousRole = "previousRole", Status, Optional, &[Item] => previous_role: Option<Status>;
    /// A label for display. Rules look at the role alone.
    StatusLabel = "statusLabel", Text, Optional, &[Item] => label: Option<CompactString>;
    /// The label that `resume` restores.
    PreviousLabel = "previousLabel", Text, Optional, &[Item] => previous_label: Option<CompactString>;
}

/// The fields of an entry in a workflow's `tasks`.
pub const ENTRY: &[Field] = &[
    Key::Id.field(),
    Key::Title.field(),
    Key::ParentId.field(),
    Key::DependsOn.field(),
    Key::File.field(),
    Field { need: Need::Optional, ..Key::Status.field() },
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Any,
    Flag,
    Priority,
    Complexity,
    Thresholds,
    True,
    Version,
    Kind,
    Id,
    Ids,
    Status,
    Mode,
    Time,
    Text,
    Texts,
    Glob,
    Globs,
    Files,
    Tasks,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Need {
    Required,
    /// It may be absent or `null`, but a wrong value would change what a move is allowed to do.
    Vital,
    Optional,
    /// A wrong value is only a warning, because notes may have used the key before it meant anything.
    Advisory,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Field {
    pub key: Key,
    pub name: &'static str,
    pub shape: Shape,
    need: Need,
    kinds: &'static [Kind],
    pub meaning: &'static str,
}

/// The fields of a `kind` note; while the kind is unknown, those that every note has.
pub fn of(kind: Option<Kind>) -> impl Iterator<Item = &'static Field> + Clone {
    FIELDS.iter().filter(move |field| match kind {
        Some(kind) => field.kinds.contains(&kind),
        None => field.kinds == ANY,
    })
}

impl Key {
    pub(super) const fn field(self) -> Field {
        FIELDS[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.field().name
    }

    /// The key that holds the status of a `kind` note.
    pub fn status_of(kind: Kind) -> Key {
        if kind == Item { Key::Role } else { Key::Status }
    }
}

impl Field {
    pub fn is_required(&self) -> bool {
        self.need == Need::Required
    }

    /// Whether a wrong value here keeps the note from being moved.
    pub fn is_vital(&self) -> bool {
        matches!(self.need, Need::Required | Need::Vital)
    }

    pub fn is_advisory(&self) -> bool {
        self.need == Need::Advisory
    }

    /// `null` stands for absence where a field may be absent.
    pub(super) fn is_left_out(&self, value: Json) -> bool {
        value.is_null() && !self.is_required()
    }

    pub fn is_misspelled_as(&self, key: &str) -> bool {
        if key.len() > self.name.len() + 4 {
            return false;
        }
        let fold = |name: &str| name.replace(['_', '-'], "").to_lowercase();
        let (typed, known) = (fold(key), fold(self.name));
        typed == known || known.len() >= 5 && strsim::osa_distance(&typed, &known) == 1
    }
}
