//! One note as the boards, the inbox and agents see it.

use std::path::Path;

use jiff::Timestamp;
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;

use crate::engine::archive::{is_archived, require_archivable};
use crate::engine::rework::remarks_on;
use crate::engine::{Conditions, Group, Node};
use crate::index::NoteFile;
use crate::model::paths::name_of;
use crate::model::time::spell_time;
use crate::model::{Actor, Complexity, Gate, Kind, Priority, Status};
use crate::note::{LogEntry, Remark};
use crate::ops::show::Seen;
use crate::ops::show::checks::{self, CheckSummary};
use crate::ops::show::offers::{Offer, offers};
use crate::ops::show::progress::Progress;
use crate::ops::show::questions::Question;

/// How a surface names a file.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Location {
    Path(String),
    Uri(String),
    Name(String),
}

impl Location {
    pub fn as_str(&self) -> &str {
        let (Location::Path(name) | Location::Uri(name) | Location::Name(name)) = self;
        name
    }
}

/// Who is looking, and when.
pub struct Viewer<'a> {
    pub actor: Actor,
    pub now: Timestamp,
    pub locate: &'a dyn Fn(&Path) -> Location,
    pub sees_archived: bool,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Card {
    #[serde(flatten)]
    pub location: Location,
    pub kind: Kind,
    pub id: String,
    pub title: String,
    pub status: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claim_expires_at: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workflow_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board: Option<BoardName>,
    /// The last rejection, until an approval follows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rejection: Option<Rejection>,
    /// What the user said about it in an approval.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<Remark>,
    /// What an agent asks the user.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<Question>,
    /// Why it was blocked or has failed, unless that was by a rejection.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked_reason: Option<String>,
    /// Who is working on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub progress: Option<Progress>,
    /// The task or item during which this item was found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub found_in: Option<String>,
    /// It waits at a gate again after that rejection.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub resubmitted: bool,
    /// It differs from what the user approved.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub changed: bool,
    /// The user has approved its code, and the target branch lacks it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unmerged: bool,
    /// How its checks stand on the code that was handed in, or else last checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check_summary: Option<CheckSummary>,
    /// It was taken out of the plan.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub dropped: bool,
    /// It, or its workflow, is archived.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub archived: bool,
    /// Which of the two the user can do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub archiving: Option<Archiving>,
    /// A run's command, byte for byte.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority: Option<Priority>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub complexity: Option<Complexity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item_type: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub relates_to: Vec<String>,
    /// The owner's claim has run out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub claim_expired: bool,
    pub updated_at: String,
    pub revision: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<Gate>,
    /// Why the note cannot be moved at all, or why its status is not to be trusted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    pub waits_for: Vec<Dependency>,
    pub holds_back: Vec<String>,
    pub missing_notes: Vec<String>,
    pub moves: Vec<Offer>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Dependency {
    pub id: String,
    pub status: String,
    pub met: bool,
    pub missing: bool,
}

/// The workflow that a card belongs to, or its folder of items.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct BoardName {
    #[serde(flatten)]
    pub location: Location,
    pub id: String,
    pub title: String,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Rejection {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<Remark>,
    pub actor: String,
    pub at: String,
}

impl BoardName {
    /// `None` for notes that have lost their workflow.
    pub fn of(group: &Group, viewer: &Viewer) -> Option<BoardName> {
        let (path, id, title) = match group.head {
            Some(head) => (&head.path, head.id(), head.note.node.title.as_str()),
            None if group.is_of_items() => (&group.home.folder, name_of(&group.home.folder), "Items"),
            None => return None,
        };
        Some(BoardName { location: (viewer.locate)(path), id: id.to_owned(), title: title.to_owned() })
    }
}

impl From<&LogEntry> for Rejection {
    fn from(event: &LogEntry) -> Rejection {
        Rejection {
            reason: event.details.rare().reason.as_deref().map(str::to_owned),
            remarks: event.details.rare().remarks.to_vec(),
            actor: event.actor.name().to_owned(),
            at: event.at.map(spell_time).unwrap_or_default(),
        }
    }
}

/// `dependent` is absent for an entry of the mirror.
pub fn dependency(group: &Group, dependent: Option<&Node>, id: &str) -> Dependency {
    let node = group.node(id);
    let unmet = dependent.map_or_else(|| group.unmet(id), |dependent| group.unmet_for(dependent, id));
    let status = unmet.as_ref().map_or_else(
        || node.map(|node| node.entry.status.value.to_string()).unwrap_or_default(),
        |unmet| unmet.status.clone(),
    );
    Dependency { id: id.to_owned(), status, met: unmet.is_none(), missing: node.is_none() }
}

/// Makes the cards of one group.
pub struct CardBuilder<'f, 'a> {
    pub group: &'f Group<'a>,
    viewer: &'f Viewer<'f>,
    board: Option<BoardName>,
    dependents: FxHashMap<&'a str, Vec<String>>,
}

impl<'f, 'a> CardBuilder<'f, 'a> {
    pub fn new(group: &'f Group<'a>, viewer: &'f Viewer<'f>) -> Self {
        let mut dependents: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for node in group.planned().filter(|node| !node.status().is_some_and(Status::is_finished)) {
            node.entry
                .dependency_ids()
                .filter(|id| group.unmet_for(node, id).is_some())
                .for_each(|id| dependents.entry(id).or_default().push(node.id().to_owned()));
        }
        CardBuilder { group, viewer, board: BoardName::of(group, viewer), dependents }
    }

    pub fn card(&self, file: &NoteFile) -> Card {
        let (group, note, now) = (self.group, &file.note, self.viewer.now);
        let kind = note.kind.unwrap_or(Kind::Task);
        let gate = group.waiting_at(file);
        let distrust = || {
            if file.removed.any() {
                return Some("It lacks a write that its file had.".to_owned());
            }
            if !group.unsigned(file).is_empty() {
                return Some("An approval in its log is not signed by an approver.".to_owned());
            }
            (note.status().is_some() && !group.vouches_for(file))
                .then(|| "The log does not show this status being legally reached.".to_owned())
        };
        let card = Card {
            location: (self.viewer.locate)(&file.path),
            kind,
            id: file.id().to_owned(),
            title: note.node.title.to_string(),
            status: note.node.status.value.to_string(),
            label: note.metadata.label.as_deref().map(str::to_owned),
            owner: note.metadata.owner.as_ref().map(ToString::to_string),
            claim_expires_at: file.claim(now).and(note.metadata.claim_expires).map(spell_time),
            parent: note.node.parent_id().map(str::to_owned),
            workflow_id: file.workflow_id().map(str::to_owned),
            board: self.board.clone(),
            rejection: note.rejection().map(Rejection::from),
            remarks: remarks_on(group, file).into_iter().cloned().collect(),
            resubmitted: note.rejection().is_some_and(|event| event.is_state_event)
                && gate.is_some_and(|gate| gate != Gate::Question),
            question: note.open_question().filter(|_| gate == Some(Gate::Question)).map(Question::from),
            blocked_reason: note.reason_for_stop().map(str::to_owned),
            progress: Progress::of(file, now),
            found_in: note.metadata.found_in.as_deref().map(str::to_owned),
            changed: group.has_change(file),
            unmerged: group.is_unmerged(file),
            check_summary: checks::summary(group, file),
            dropped: note.is_dropped(),
            archived: is_archived(group, file),
            archiving: self.viewer.actor.is_user().then(|| Archiving::offered(group, file)).flatten(),
            command: note.metadata.command.as_ref().map(|command| command.0.to_string()),
            priority: note.metadata.priority,
            complexity: note.metadata.complexity,
            item_type: note.metadata.item_type.as_deref().map(str::to_owned),
            tags: note.metadata.tags.iter().map(ToString::to_string).collect(),
            relates_to: note.metadata.relates_to.iter().map(|id| id.value.to_string()).collect(),
            claim_expired: file.has_expired_claim(now),
            updated_at: note.metadata.updated_at.to_string(),
            revision: Seen::of(group, file).to_string(),
            gate,
            fault: group.require_writable(file).err().map(|refusal| refusal.message).or_else(distrust),
            waits_for: Vec::new(),
            holds_back: Vec::new(),
            missing_notes: group
                .conditions(file, None)
                .iter()
                .flat_map(Conditions::notes_needed)
                .map(|spec| spec.key.clone())
                .collect(),
            moves: offers(group, file, &self.viewer.actor, now),
        };
        match group.node_of(file) {
            Some(node) => self.linked(card, node),
            None => card,
        }
    }

    /// A task that only the mirror knows gets a card too, which leads to the workflow.
    pub fn card_of(&self, node: &Node<'a>) -> Option<Card> {
        if let Some(file) = node.file {
            return Some(self.card(file));
        }
        let card = Card {
            kind: Kind::Task,
            id: node.id().to_owned(),
            title: String::new(),
            status: node.entry.status.value.to_string(),
            parent: node.entry.parent_id().map(str::to_owned),
            gate: None,
            rejection: None,
            question: None,
            blocked_reason: None,
            remarks: Vec::new(),
            resubmitted: false,
            changed: false,
            archiving: None,
            fault: Some("This task has no note.".to_owned()),
            moves: Vec::new(),
            ..self.card(self.group.workflow()?)
        };
        Some(self.linked(card, node))
    }

    fn linked(&self, card: Card, node: &Node<'a>) -> Card {
        let mirrored = node.mirror.map(|entry| entry.title.to_string()).filter(|_| card.title.is_empty());
        let holds = self.dependents.get(node.id());
        Card {
            title: mirrored.unwrap_or(card.title),
            waits_for: self
                .group
                .dependencies(node)
                .into_iter()
                .map(|id| dependency(self.group, Some(node), id))
                .collect(),
            holds_back: holds.cloned().unwrap_or_default(),
            ..card
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Archiving {
    Archive,
    Unarchive,
}

impl Archiving {
    pub fn offered(group: &Group, file: &NoteFile) -> Option<Archiving> {
        if file.note.metadata.archived {
            return Some(Archiving::Unarchive);
        }
        require_archivable(group, file).is_ok().then_some(Archiving::Archive)
    }
}
