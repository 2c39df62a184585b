//! What agents can take up, what they hold, and what waits for the user. A write judges its note again.

use std::sync::Arc;

use jiff::Timestamp;
use rustc_hash::FxHashMap;

use crate::engine::Group;
use crate::engine::free_work::free_work;
use crate::engine::order::inherited_priorities;
use crate::engine::worktrees::is_copy;
use crate::index::{Index, NoteFile};
use crate::model::{Actor, Kind, Status};

#[derive(Default)]
pub struct Lists {
    /// In the order of each plan.
    pub(super) free: Vec<Arc<NoteFile>>,
    claimed: Vec<Arc<NoteFile>>,
    /// Those whose claim a server keeps alive, or did.
    pub with_server: Vec<Arc<NoteFile>>,
    pub waiting: Vec<Arc<NoteFile>>,
    pub rejected_workflows: Vec<Arc<NoteFile>>,
    /// When the first of those claims runs out.
    pub(super) until: Option<Timestamp>,
    pub(super) has_resources: bool,
}

pub struct Work {
    pub index: Arc<Index>,
    pub lists: Lists,
}

impl Lists {
    pub(super) fn of(group: &Group, now: Timestamp) -> Lists {
        if is_copy(group) {
            return Lists::default();
        }
        let share = |file: &NoteFile| group.index.share(&file.path);
        let claimed = group.members.iter().copied().filter(|file| file.claim(now).is_some());
        let is_rejected =
            |file: &&NoteFile| file.note.status() == Some(Status::Blocked) && file.note.rejection().is_some();
        Lists {
            free: free_work(group, now).into_iter().filter_map(share).collect(),
            until: claimed.clone().filter_map(|file| file.note.metadata.claim_expires).min(),
            claimed: claimed.filter_map(share).collect(),
            with_server: group
                .members
                .iter()
                .copied()
                .filter(|file| file.claim_server().is_some())
                .filter_map(share)
                .collect(),
            waiting: group.waiting().filter_map(share).collect(),
            rejected_workflows: group.of_kind(Kind::Workflow).filter(is_rejected).filter_map(share).collect(),
            has_resources: group.members.first().is_some_and(|file| file.settings.config.has_resources()),
        }
    }

    pub(super) fn add(&mut self, other: &Lists) {
        self.free.extend_from_slice(&other.free);
        self.claimed.extend_from_slice(&other.claimed);
        self.with_server.extend_from_slice(&other.with_server);
        self.waiting.extend_from_slice(&other.waiting);
        self.rejected_workflows.extend_from_slice(&other.rejected_workflows);
        self.until = self.until.into_iter().chain(other.until).min();
        self.has_resources |= other.has_resources;
    }
}

impl Work {
    pub fn of(index: Index, now: Timestamp) -> Work {
        let mut lists = Lists::default();
        index.groups().for_each(|group| lists.add(&Lists::of(&group, now)));
        Work { index: Arc::new(index), lists }
    }

    /// In the order in which it is offered.
    pub fn free(&self, actor: &Actor, is_wanted: impl Fn(&NoteFile) -> bool) -> Vec<&NoteFile> {
        let mut free: Vec<_> =
            self.lists.free.iter().map(Arc::as_ref).filter(|file| is_wanted(file)).collect();
        free.sort_by_cached_key(|file| file.offer_order(actor));
        free
    }

    /// In the order in which `start_work` takes it for an agent in `worktree`.
    pub fn to_start(
        &self,
        actor: &Actor,
        worktree: Option<&str>,
        now: Timestamp,
        is_wanted: impl Fn(&NoteFile) -> bool,
    ) -> Vec<&NoteFile> {
        let is_offered =
            |file: &&NoteFile| is_wanted(file) && file.kept_for_other_than(worktree, now).is_none();
        let mut free: Vec<_> = self.lists.free.iter().map(Arc::as_ref).filter(is_offered).collect();
        let mut priorities = FxHashMap::default();
        free.sort_by_cached_key(|file| {
            let of_group = priorities
                .entry(self.index.home_of_file(file))
                .or_insert_with_key(|home| inherited_priorities(&self.index.group(home)));
            file.order_with(file.rank_in(worktree, actor), of_group.get(file.id()).copied())
        });
        free
    }

    pub fn held_by(
        &self,
        actor: &Actor,
        now: Timestamp,
        is_wanted: impl Fn(&NoteFile) -> bool,
    ) -> Vec<&NoteFile> {
        let is_held = |file: &&NoteFile| file.is_held_by(actor, now) && is_wanted(file);
        let mut held: Vec<_> = self.lists.claimed.iter().map(Arc::as_ref).filter(is_held).collect();
        held.sort_by_key(|file| &file.path);
        held
    }
}
