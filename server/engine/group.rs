//! One workflow with its notes, or one folder's items, as the engine needs to see them.

use std::cell::OnceCell;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::PendingChange;
use crate::index::{GroupKey, Index, NoteFile, Scope};
use crate::model::{Kind, Mode, Status};
use crate::note::Entry;

/// What an id in `dependsOn` or `parentId` can name: a task or item note, a mirror entry, or both.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub file: Option<&'a NoteFile>,
    pub mirror: Option<&'a Entry>,
    /// The note's word where there is a readable note, else the mirror's.
    pub entry: &'a Entry,
    /// Two notes, or two mirror entries, have this id.
    pub ambiguous: bool,
}

pub struct Group<'a> {
    pub index: &'a Index,
    pub home: GroupKey,
    pub members: Vec<&'a NoteFile>,
    /// The workflow note, if there is exactly one, readable or not.
    pub head: Option<&'a NoteFile>,
    /// In the mirror's order, then by file name.
    pub nodes: Vec<Node<'a>>,
    positions: FxHashMap<&'a str, usize>,
    /// For each node, whether its log contradicts its status. Many may wait for one node.
    pub(super) contradicted: Vec<OnceCell<bool>>,
    strays: OnceCell<FxHashMap<&'a str, Vec<&'a NoteFile>>>,
    pub(super) archived: OnceCell<bool>,
    pub(super) rolled_back: OnceCell<Vec<&'a NoteFile>>,
    pub(super) plan_passed: OnceCell<bool>,
    pub(super) open_parents: OnceCell<FxHashSet<&'a str>>,
    pub(super) approved_mode: OnceCell<Option<Mode>>,
    pub(super) changes: OnceCell<Vec<PendingChange<'a>>>,
}

impl<'a> Node<'a> {
    pub fn id(&self) -> &'a str {
        self.entry.id.as_str()
    }

    pub fn is_dropped(&self) -> bool {
        self.file.is_some_and(|file| file.note.is_dropped())
    }

    pub fn status(&self) -> Option<Status> {
        match self.file {
            Some(file) => file.note.status(),
            None => Kind::Task.status(self.entry.status.as_str()),
        }
    }
}

impl<'a> Group<'a> {
    fn new(index: &'a Index, home: GroupKey) -> Group<'a> {
        let members = without_second_names(index.members_at_home(&home));
        let mut workflows = members.iter().copied().filter(|member| member.note.is(Kind::Workflow));
        let head = match (workflows.next(), workflows.next()) {
            (Some(only), None) if home.scope != Scope::Lone => Some(only),
            _ => None,
        };
        let mut group = Group {
            index,
            home,
            members,
            head,
            nodes: Vec::new(),
            positions: FxHashMap::default(),
            contradicted: Vec::new(),
            strays: Default::default(),
            archived: Default::default(),
            rolled_back: Default::default(),
            plan_passed: Default::default(),
            open_parents: Default::default(),
            approved_mode: Default::default(),
            changes: Default::default(),
        };
        for entry in group.workflow().iter().flat_map(|workflow| &workflow.note.tasks) {
            group.add(Node { file: None, mirror: Some(entry), entry, ambiguous: false });
        }
        for at in 0..group.members.len() {
            let file = group.members[at];
            if is_node(file) {
                group.add(Node { file: Some(file), mirror: None, entry: &file.note.node, ambiguous: false });
            }
        }
        group.contradicted.resize_with(group.nodes.len(), Default::default);
        group
    }

    fn add(&mut self, new: Node<'a>) {
        if new.id().is_empty() {
            return;
        }
        let at = *self.positions.entry(new.id()).or_insert(self.nodes.len());
        let Some(node) = self.nodes.get_mut(at) else {
            self.nodes.push(new);
            return;
        };
        let (None, Some(file)) = (node.file, new.file) else {
            node.ambiguous = true;
            return;
        };
        node.file = Some(file);
        if file.note.is_readable() {
            node.entry = new.entry;
        }
    }

    /// The workflow notes with this group's id, for a group that has none of its own.
    pub fn candidates(&self) -> Vec<&'a NoteFile> {
        let homes = self.index.possible_homes(&self.home);
        homes.into_iter().flat_map(|home| self.index.workflows_in(home)).collect()
    }

    /// The note of a mirror entry that has none, if it seems to have been moved to another folder.
    /// The workflow does not govern it until the entry's `file` names it.
    pub fn moved_task(&self, entry: &Entry) -> Option<&'a NoteFile> {
        let old_name = entry.file.as_ref().and_then(|link| link.as_str().rsplit(['/', '\\']).next());
        let strays = self.strays.get_or_init(|| self.index.ungoverned_tasks(&self.home));
        let [task] = strays.get(entry.id.as_str())?[..] else { return None };
        if task.path.starts_with(&self.home.folder) || old_name == Some(task.name()) {
            return Some(task);
        }
        // Logs beside it are the mark of another workflow with this id, whose own note is lost.
        let is_log = |file: &NoteFile| file.note.kind.is_some_and(|kind| kind.first().is_none());
        (!self.index.members(&task.group_key()).any(is_log)).then_some(task)
    }

    /// The workflow note, if it can be relied on.
    pub fn workflow(&self) -> Option<&'a NoteFile> {
        self.head.filter(|file| file.note.is_readable())
    }

    /// The nodes that were not dropped.
    pub fn planned(&self) -> impl Iterator<Item = &Node<'a>> {
        self.nodes.iter().filter(|node| !node.is_dropped())
    }

    /// The ids that links name, whether or not a note has them.
    pub fn named_ids(&self) -> impl Iterator<Item = &'a str> {
        self.nodes.iter().flat_map(|node| node.entry.dependency_ids().chain(node.entry.parent_id()))
    }

    pub fn is_of_items(&self) -> bool {
        self.home.scope == Scope::Items
    }

    pub fn position(&self, id: &str) -> Option<usize> {
        self.positions.get(id).copied()
    }

    pub fn node(&self, id: &str) -> Option<&Node<'a>> {
        self.position(id).map(|at| &self.nodes[at])
    }

    pub fn node_of(&self, file: &NoteFile) -> Option<&Node<'a>> {
        self.node(file.id()).filter(|_| is_node(file))
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &'a NoteFile> {
        self.members.iter().copied().filter(move |member| member.note.is(kind))
    }

    /// A note in the group's folder whose id starts its name, but which is too broken to join the group.
    pub fn broken_note_for(&self, id: &str) -> Option<&'a NoteFile> {
        let lone = GroupKey { folder: self.home.folder.clone(), scope: Scope::Lone };
        self.index.members(&lone).find(|file| file.id() == id)
    }
}

fn is_node(file: &NoteFile) -> bool {
    file.note.is(Kind::Task) || file.note.is(Kind::Item)
}

/// Leaves out each symlink to a file that is there already.
fn without_second_names(mut members: Vec<&NoteFile>) -> Vec<&NoteFile> {
    if members.iter().any(|member| member.link_target.is_some()) {
        let mut real: FxHashSet<_> = members.iter().map(|member| &*member.path).collect();
        members.retain(|member| member.link_target.as_deref().is_none_or(|target| real.insert(target)));
    }
    members
}

impl Index {
    pub fn group(&self, key: &GroupKey) -> Group<'_> {
        Group::new(self, self.home_of(key).clone())
    }

    pub fn groups(&self) -> impl Iterator<Item = Group<'_>> {
        self.homes().into_iter().map(|home| Group::new(self, home.clone()))
    }

    /// A note with its group. A symlink to another member stands for that member.
    pub fn find(&self, path: &Path) -> Option<(Group<'_>, &NoteFile)> {
        let file = self.get(path)?;
        let group = Group::new(self, self.home_of_file(file));
        let target = file.link_target.as_deref().and_then(|target| self.get(target));
        let member = target.filter(|target| group.members.iter().any(|member| member.is_same(target)));
        Some((group, member.unwrap_or(file)))
    }
}
