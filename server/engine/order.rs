//! The order in which free work is offered.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::rework::Rank;
use super::{Group, Node};
use crate::index::NoteFile;
use crate::model::names::natural_order;
use crate::model::{Actor, Kind, Priority, Status};

impl NoteFile {
    /// A key to sort by. Tasks that are otherwise alike tie, and so stay in the order of their plan.
    pub fn offer_order(&self, actor: &Actor) -> impl Ord + use<'_> {
        self.order_with(self.rank_for(actor), self.priority())
    }

    pub fn order_with(&self, rank: Rank, priority: Option<Priority>) -> impl Ord + use<'_> {
        let is_item = self.note.is(Kind::Item);
        let complexity = self.note.metadata.complexity;
        let place: Option<(_, &Path)> = is_item.then(|| (natural_order(self.id()), &*self.settings.folder));
        (rank, priority, is_item, complexity.is_none(), complexity, place)
    }
}

/// For each open piece of work, the highest priority among itself and all that waits for it, as its parent does.
/// Work that names no priority has that of its parent.
pub fn inherited_priorities<'a>(group: &Group<'a>) -> FxHashMap<&'a str, Priority> {
    let open: Vec<_> =
        group.planned().filter(|node| !node.status().is_some_and(Status::is_finished)).collect();
    let mut awaited: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for node in &open {
        awaited.entry(node.id()).or_default().extend(group.dependencies(node));
        node.entry
            .parent_id()
            .into_iter()
            .for_each(|parent| awaited.entry(parent).or_default().push(node.id()));
    }
    let own_priority = |node: &Node<'a>| {
        // The limit ends a loop of parents.
        let line = std::iter::successors(Some(node), |child| group.node(child.entry.parent_id()?));
        line.take(open.len()).find_map(|own| own.file?.note.metadata.priority).unwrap_or(Priority::Medium)
    };
    let mut pending: Vec<_> = open.iter().map(|node| (own_priority(node), node.id())).collect();
    // The most urgent is taken first, and hands its priority down before the next is looked at.
    pending.sort_by_key(|(priority, _)| std::cmp::Reverse(*priority));
    let is_open: FxHashSet<_> = open.iter().map(|node| node.id()).collect();
    let mut priorities = FxHashMap::default();
    while let Some((priority, id)) = pending.pop() {
        if is_open.contains(id) && !priorities.contains_key(id) {
            priorities.insert(id, priority);
            pending.extend(awaited.get(id).into_iter().flatten().map(|other| (priority, *other)));
        }
    }
    priorities
}

/// Whether it has open children. If one of them waits for it, it must go first after all.
pub(super) fn waits_for_children(group: &Group, file: &NoteFile) -> bool {
    let parents = group.open_parents.get_or_init(|| {
        let (mut parents, mut awaited) = (FxHashSet::default(), FxHashSet::default());
        for child in group.planned() {
            let Some(parent) = child.entry.parent_id().filter(|_| group.unmet(child.id()).is_some()) else {
                continue;
            };
            parents.insert(parent);
            if group.unmet_of(child).iter().any(|unmet| unmet.id == parent) {
                awaited.insert(parent);
            }
        }
        &parents - &awaited
    });
    parents.contains(file.id())
}
