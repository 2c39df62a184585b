//! The order in which free work is offered.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::Group;
use crate::index::NoteFile;
use crate::model::names::natural_order;
use crate::model::{Actor, Kind};

impl NoteFile {
    /// A key to sort by. Tasks that are otherwise alike tie, and so stay in the order of their plan.
    pub fn offer_order(&self, actor: &Actor) -> impl Ord + use<'_> {
        let is_item = self.note.is(Kind::Item);
        let complexity = self.note.metadata.complexity;
        let place: Option<(_, &Path)> = is_item.then(|| (natural_order(self.id()), &*self.settings.folder));
        (self.rank_for(actor), self.priority(), is_item, complexity.is_none(), complexity, place)
    }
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
