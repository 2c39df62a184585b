//! Every decision. Nothing here does I/O, reads a clock or knows a protocol.

pub mod activity;
mod approval;
pub mod archive;
pub mod base;
pub mod cascade;
pub mod checks;
pub mod claims;
pub mod code;
mod conditions;
pub mod cycles;
mod dependencies;
pub mod direct_edit;
pub mod early_work;
mod filter;
pub mod free_work;
mod gather;
mod group;
pub mod history;
mod ignored_names;
mod inbox;
mod item_gate;
pub mod items;
pub mod leases;
mod moves;
mod note_limits;
mod order;
pub mod remarks;
pub mod rework;
mod rollback;
pub mod sections;
#[cfg(test)]
mod tests;
pub mod tree;
mod trust;
mod workflow;
pub mod worktrees;

pub use approval::{PendingChange, decision_to_undo, last_decided};
pub use cascade::Cause;
pub use conditions::{Conditions, Unmet};
pub use early_work::EarlyWork;
pub use filter::Filter;
pub use group::{Group, Node};
pub use inbox::Tray;
pub use moves::Decision;
pub use trust::{TypedStatus, unapplied_event};
pub use worktrees::require_live;
