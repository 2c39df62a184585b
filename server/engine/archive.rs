//! Which notes are archived. The mark alone hides nothing, since anyone can type it.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::engine::Group;
use crate::engine::tree::tree_in_order;
use crate::index::{Index, NoteFile};
use crate::model::{Kind, Reason, Refusal, Status};

impl NoteFile {
    /// Refuses a note of a kind that has no mark.
    pub fn require_own_mark(&self) -> Result<(), Refusal> {
        if self.note.is(Kind::Workflow) || self.note.is(Kind::Item) {
            return Ok(());
        }
        let name = self.name();
        Err(Refusal::invalid(format!("`{name}` is no workflow or item. It is archived with its workflow.")))
    }
}

/// True for an archived item, and for an archived workflow with all its notes.
pub fn is_archived(group: &Group, file: &NoteFile) -> bool {
    let mark_counts =
        |marked: &NoteFile| marked.note.metadata.archived && require_archivable(group, marked).is_ok();
    match group.head {
        Some(head) => *group.archived.get_or_init(|| mark_counts(head)),
        None => mark_counts(file),
    }
}

/// The workflow, or the items, whose mark counts.
pub fn archived<'a>(group: &Group<'a>) -> impl Iterator<Item = &'a NoteFile> {
    group.members.iter().copied().filter(|file| file.note.metadata.archived && is_archived(group, file))
}

pub fn require_archivable(group: &Group, file: &NoteFile) -> Result<(), Refusal> {
    group.require_writable(file)?;
    file.require_own_mark()?;
    let (id, status) = (file.id(), file.note.node.status.as_str());
    let refuse = |message: String| Err(Refusal::new(Reason::InvalidTransition, message));
    let is_item = file.note.is(Kind::Item);
    if !matches!(file.note.status(), Some(Status::Terminal | Status::Done | Status::Cancelled)) {
        let ends = if is_item { "`terminal`" } else { "`done` or `cancelled`" };
        return refuse(format!("`{id}` is `{status}`. It can be archived once it is {ends}."));
    }
    if !group.vouches_for(file) {
        return refuse(format!(
            "The log of `{id}` does not show `{status}` being legally reached. `agent-notes check` says what to mend."
        ));
    }
    let covered = if is_item { &[file][..] } else { &group.members };
    match covered.iter().find(|member| group.awaits_decision(member)) {
        Some(waiting) => refuse(format!("`{}` waits for a decision. Decide on it first.", waiting.id())),
        None => Ok(()),
    }
}

/// The items under `file` that are archived, or brought back, with it.
pub fn following<'a>(group: &Group<'a>, file: &NoteFile, is_archived: bool) -> Vec<&'a NoteFile> {
    let tree = if group.is_of_items() { tree_in_order(group, file.id()) } else { Vec::new() };
    let follows = |child: &&NoteFile| {
        !child.is_same(file)
            && child.note.metadata.archived != is_archived
            && require_archivable(group, child).is_ok()
    };
    tree.iter().filter_map(|step| step.node.file).filter(follows).collect()
}

impl Index {
    pub fn archived_paths(&self) -> FxHashSet<&Path> {
        let marked = self.files().filter(|file| file.note.metadata.archived);
        let homes: FxHashSet<_> = marked.map(|file| self.home_of_file(file)).collect();
        let mut paths = FxHashSet::default();
        for group in homes.iter().map(|home| self.group(home)) {
            paths.extend(
                group.members.iter().filter(|file| is_archived(&group, file)).map(|file| &*file.path),
            );
        }
        paths
    }
}
