//! Every decision. Nothing here does I/O, reads a clock or knows a protocol.

mod activity;
mod approval;
mod archive;
pub mod base;
mod cascade;
pub mod claims;
mod conditions;
pub mod cycles;
mod dependencies;
pub mod direct_edit;
mod early_work;
mod filter;
mod group;
pub mod history;
mod ignored_names;
mod inbox;
mod item_gate;
pub mod items;
mod leases;
mod moves;
mod note_limits;
mod order;
mod remarks;
mod rework;
mod sections;
mod tree;
mod trust;
mod workflow;
mod worktrees;

pub use approval::{PendingChange, last_decided};
pub use cascade::Cause;
pub use conditions::Conditions;
pub use dependencies::Unmet;
pub use early_work::EarlyWork;
pub use filter::Filter;
pub use group::{Group, Node};
pub use inbox::Tray;
pub use moves::Decision;
pub use trust::{TypedStatus, unapplied_event};

pub use worktrees::require_live;
