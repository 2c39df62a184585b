//! One note, and where it lives.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::FolderSettings;
use super::approvals::{Approvals, Covered};
use crate::index::{GroupKey, Scope};
use crate::model::approvers::Approvers;
use crate::model::paths::name_of;
use crate::model::{Kind, Subject};
use crate::note::{CodeState, Note};

pub struct NoteFile {
    pub path: Arc<Path>,
    pub settings: Arc<FolderSettings>,
    pub note: Note,
    /// The real file, when `path` is a symlink.
    pub link_target: Option<PathBuf>,
    pub save_state: SaveState,
    pub removed: Removed,
    pub rollback: Option<Rollback>,
    /// Filled on first use, by `approvals`.
    pub approvals: OnceLock<Option<Box<Approvals>>>,
    /// Filled on first use, by `is_signed`.
    pub signed: OnceLock<Box<[usize]>>,
}

/// What a note lacks that the language server saw in its file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Removed {
    pub events: usize,
    /// An undo or an overwrite took back someone else's write, which may have logged no event.
    pub a_write: bool,
}

impl Removed {
    pub fn any(self) -> bool {
        self != Removed::default()
    }
}

/// The same note in another worktree.
pub struct Twin {
    /// The top of that worktree.
    pub checkout: PathBuf,
    pub note: Note,
}

/// How the text that a note was read from stands to its file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SaveState {
    Saved,
    Unsaved,
    /// The file has changed under the buffer.
    Outdated,
}

impl NoteFile {
    pub fn new(path: &Path, settings: &Arc<FolderSettings>, note: Note) -> NoteFile {
        NoteFile {
            path: path.into(),
            settings: settings.clone(),
            note,
            link_target: None,
            save_state: SaveState::Saved,
            removed: Removed::default(),
            rollback: None,
            approvals: OnceLock::new(),
            signed: OnceLock::new(),
        }
    }

    pub fn approvals(&self) -> Option<&Approvals> {
        self.approvals
            .get_or_init(|| Approvals::of(&self.note, |at| self.is_trusted(at)).map(Box::new))
            .as_deref()
    }

    /// Whether the event at this place in the log is signed, or this note's config asks for no signatures.
    pub fn is_trusted(&self, at: usize) -> bool {
        self.settings.config.approvers.as_ref().is_none_or(|approvers| self.is_signed(at, approvers))
    }

    pub fn is_signed(&self, at: usize, approvers: &Arc<Approvers>) -> bool {
        let signed = || {
            let is_valid = |(at, message): &(usize, String)| {
                let signature = self.note.log[*at].details.signature.as_deref();
                signature.is_some_and(|signature| approvers.have_signed(message, signature))
            };
            self.note.signed_messages().filter(is_valid).map(|(at, _)| at).collect::<Box<[usize]>>()
        };
        if self.note.log[at].details.signature.is_none() {
            return false;
        }
        // Other approvers are those of a workflow in another folder, whose config may change without this one.
        let are_own = self.settings.config.approvers.as_ref().is_some_and(|own| Arc::ptr_eq(own, approvers));
        if are_own { self.signed.get_or_init(signed).contains(&at) } else { signed().contains(&at) }
    }

    /// What the user last approved.
    pub fn approved(&self, subject: Subject) -> Option<&Covered> {
        self.approvals()?.of_subject(subject).approved.as_ref()
    }

    /// What the last approval in the user's name covers, signed or not.
    pub fn unchecked_approval(&self, subject: Subject) -> Option<&Covered> {
        self.approvals()?.of_subject(subject).unchecked.as_ref()
    }

    /// What the user last approved or rejected.
    pub fn seen(&self, subject: Subject) -> Option<&Covered> {
        self.approvals()?.of_subject(subject).seen.as_ref()
    }

    pub fn name(&self) -> &str {
        name_of(&self.path)
    }

    pub fn id(&self) -> &str {
        self.note.id()
    }

    pub fn workflow_id(&self) -> Option<&str> {
        let id = match self.note.kind? {
            Kind::Workflow => self.id(),
            Kind::Item => "",
            _ => self.note.metadata.workflow_id.as_str(),
        };
        Some(id).filter(|id| !id.is_empty())
    }

    /// The id with its workflow's, by which a command finds it among several workflows.
    pub fn full_id(&self) -> String {
        match self.workflow_id().filter(|_| !self.note.is(Kind::Workflow)) {
            Some(workflow) => format!("{workflow}/{}", self.id()),
            None => self.id().to_owned(),
        }
    }

    pub fn group_key(&self) -> GroupKey {
        let scope = match self.workflow_id() {
            Some(id) => Scope::Workflow(id.into()),
            None if self.note.is(Kind::Item) => Scope::Items,
            None => Scope::Lone,
        };
        GroupKey { folder: self.settings.folder.clone(), scope }
    }

    /// Whether a `file` or `files` value is right: this note's path ends with it.
    pub fn is_named_by(&self, link: &str) -> bool {
        // Each keystroke asks this of a whole mirror, and nearly every link is spelled just like the path.
        let rest = self.path.as_os_str().as_encoded_bytes().strip_suffix(link.as_bytes());
        rest.is_some_and(|rest| rest.ends_with(b"/")) || self.start_of(link).is_some()
    }

    /// The folder from which `link` leads to this note. Names are compared as `link_to` spells them, so
    /// a folder whose name is not UTF-8 can be named too.
    pub(super) fn start_of(&self, link: &str) -> Option<&Path> {
        let link = link.trim_start_matches("./");
        let follow = |separators: &[char]| {
            let mut start = &*self.path;
            for part in link.rsplit(separators).filter(|part| !matches!(*part, "" | ".")) {
                if start.file_name()?.to_string_lossy() != part {
                    return None;
                }
                start = start.parent()?;
            }
            (start != &*self.path).then_some(start)
        };
        follow(&['/']).or_else(|| follow(&['/', '\\']))
    }

    pub fn is_same(&self, other: &NoteFile) -> bool {
        std::ptr::eq(self, other)
    }
}

pub type Twins = FxHashMap<Arc<Path>, Arc<[Twin]>>;

/// What a file lacks of the text that was last written to it, as after `git stash`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rollback {
    Events(usize),
    /// The file is gone, and the note was read from its backup.
    File,
}

/// What git says of approved work.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct BranchState {
    /// Whether the target branch has its approved code. `None` if it has no such code.
    pub is_merged: Option<bool>,
    /// The tip of its branch, if that has code which nobody has approved or is working on.
    pub later: Option<CodeState>,
}

pub type BranchStates = FxHashMap<Arc<Path>, BranchState>;
