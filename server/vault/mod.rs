//! The notes as files: finding, reading, watching and writing them.

pub mod backup;
mod committed;
mod files;
mod folder_cache;
mod follow;
#[cfg(windows)]
mod in_use;
mod journal;
mod leases;
mod listing;
mod loader;
mod local;
mod lock;
#[cfg(test)]
mod memory;
pub mod noted;
pub mod policies;
pub mod presence;
mod project;
pub mod receipts;
mod replaced;
mod rollback;
pub mod sparse;
#[cfg(any(windows, target_os = "macos", test))]
mod spelling;
pub mod store;
pub mod walk;
mod watch;
pub mod worktrees;

pub use committed::{Committed, is_walked};
pub use files::{Disk, Files, listings_under, locate};
pub use folder_cache::FolderCache;
pub use follow::{Follower, Update};
pub use journal::Journal;
pub use listing::{ListedFile, Listing};
pub use loader::{Loader, unreadable_note};
pub use local::Stamp;
pub use lock::{Lock, write_failed};
#[cfg(test)]
pub use memory::Memory;
pub use replaced::Replaced;
pub use watch::POLL_INTERVAL;
