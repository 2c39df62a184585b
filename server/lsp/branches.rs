//! What git says of approved work. Boards are asked for after each keystroke, so git runs only once a branch or
//! the log of such work has changed.

use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rustc_hash::FxHasher;

use super::tasks::blocking;
use super::workspace::Workspace;
use crate::git::branches_revision;
use crate::index::{BranchStates, Index};
use crate::model::Repository;
use crate::ops::show::code::branch_states;

/// A branch's file is replaced on each commit, in folders that come and go, so they are looked at, not watched.
const POLL_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Branches(Mutex<Known>);

#[derive(Default)]
struct Known {
    repositories: Vec<Arc<Repository>>,
    /// The revisions of the branches and of the notes that `states` was read at.
    revisions: (Vec<u64>, u64),
    states: BranchStates,
}

fn revisions_of(repositories: &[Arc<Repository>]) -> Vec<u64> {
    repositories.iter().map(|repository| branches_revision(repository)).collect()
}

impl Branches {
    pub fn states(&self, index: &Index) -> BranchStates {
        let mut repositories = Vec::new();
        let mut of_notes = 0_u64;
        for file in
            index.files().filter(|file| file.note.last_code().is_some() || file.note.metadata.archived)
        {
            repositories.extend(file.settings.repository.clone().filter(|own| !repositories.contains(own)));
            let mut hasher = FxHasher::default();
            let moves = file
                .note
                .log
                .iter()
                .filter(|event| event.is_state_event || event.is_decision)
                .map(|event| event.at);
            moves.for_each(|at| at.hash(&mut hasher));
            (
                &file.path,
                file.note.node.status.as_str(),
                file.note.metadata.archived,
                file.settings.config.revision,
            )
                .hash(&mut hasher);
            of_notes = of_notes.wrapping_add(hasher.finish());
        }
        repositories.sort_by(|a, b| a.checkout.cmp(&b.checkout));
        let revisions = (revisions_of(&repositories), of_notes);
        let mut known = self.0.lock();
        if known.revisions != revisions {
            *known = Known { repositories, revisions, states: branch_states(index, |_| true) };
        }
        known.states.clone()
    }
}

/// Tells the editor when a branch has moved, since a board or an open review may then show something else.
pub async fn follow(workspace: Arc<Workspace>) {
    let (mut last_known, mut last_seen) = (Vec::new(), Vec::new());
    loop {
        tokio::time::sleep(POLL_INTERVAL).await;
        let own = workspace.clone();
        let (known, now) = blocking(move || {
            let known = own.branches.0.lock();
            (known.revisions.0.clone(), revisions_of(&known.repositories))
        })
        .await;
        // That one view has asked since the move does not bring the others up to date.
        if now != last_seen || known != last_known && known != now {
            workspace.changed.notify_one();
        }
        (last_known, last_seen) = (known, now);
    }
}
