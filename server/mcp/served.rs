//! What one server's calls share, and the thread that keeps its claims alive.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;

use super::directory::Directory;
use crate::model::{Actor, Connection};
use crate::ops::load::{Alarm, KeptNotes};
use crate::ops::show::code::Caller;
use crate::vault::FolderCache;
use crate::vault::presence::{self, Presence};

/// Short, so that a claim is renewed soon after a machine wakes from sleep.
const RENEWAL_INTERVAL: Duration = Duration::from_secs(30);

pub struct Served {
    /// A real path. It need not exist yet.
    pub root: PathBuf,
    /// Where the agent works, which need not be the worktree that holds `root`.
    pub caller: Caller,
    /// Tells this server's claims from those of a namesake.
    pub connection: Connection,
    pub kept: Mutex<KeptNotes>,
    pub alarm: Arc<Alarm>,
    pub folders: Mutex<FolderCache>,
    presence: Mutex<Option<Presence>>,
    /// Set by the first `start_work`.
    keeps_claims: OnceLock<()>,
    has_ended: AtomicBool,
}

impl Served {
    pub fn new(root: PathBuf, caller: Caller) -> Served {
        let alarm = Arc::<Alarm>::default();
        Served {
            kept: Mutex::new(KeptNotes::new(root.clone(), alarm.clone())),
            root,
            caller,
            connection: Connection(RandomState::new().hash_one(std::process::id()) as u32),
            alarm,
            folders: Mutex::default(),
            presence: Mutex::default(),
            keeps_claims: OnceLock::new(),
            has_ended: AtomicBool::new(false),
        }
    }

    /// Lets other servers see that this one runs.
    pub fn announce(&self) {
        let mut presence = self.presence.lock();
        if presence.is_none() {
            *presence = Presence::announce(self.connection)
                .inspect_err(|error| tracing::warn!(%error, "cannot announce the connection"))
                .ok();
        }
    }

    pub fn keep_claims(self: &Arc<Served>) {
        self.keeps_claims.get_or_init(|| {
            self.announce();
            let served = self.clone();
            std::thread::spawn(move || {
                loop {
                    std::thread::sleep(RENEWAL_INTERVAL);
                    served.update_claims();
                }
            });
        });
    }

    pub fn has_started_work(&self) -> bool {
        self.keeps_claims.get().is_some()
    }

    pub fn is_running(&self, server: Connection) -> Option<bool> {
        if server == self.connection {
            return Some(!self.has_ended.load(Ordering::Acquire));
        }
        presence::is_running(server)
    }

    /// Its claims end with it.
    pub fn end(self: &Arc<Served>) {
        self.has_ended.store(true, Ordering::Release);
        // This comes first: another server would renew the ended claims of one that still seems to run.
        if let Some(presence) = &*self.presence.lock() {
            presence.end();
        }
        if self.has_started_work() {
            self.update_claims();
        }
        self.presence.lock().take();
    }

    fn update_claims(self: &Arc<Served>) {
        if let Ok(directory) = Directory::open(self.clone(), Actor::script()) {
            directory.work(&self.root);
        }
    }
}
