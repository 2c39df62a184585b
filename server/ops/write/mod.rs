//! All that changes notes. Each write is one `transact`: lock, read again, decide, edit.

pub mod approval;
pub mod archive;
mod cascade;
pub mod claim;
pub mod close;
mod drop;
pub mod fixes;
mod limits;
mod logs;
mod mirror;
mod moves;
mod parts;
pub mod questions;
mod record;
pub mod remarks;
pub mod rename;
pub mod renewal;
mod reply;
mod request;
pub mod results;
pub mod revise;
pub mod scaffold;
pub mod sections;
pub mod start;
pub mod submit;
#[cfg(test)]
mod tests;
mod transaction;
pub mod tree;

pub use mirror::{follow_save, is_mirrored};
pub use moves::make_move;
pub use reply::Moved;
pub use request::{MEMORY, Request};
pub use transaction::{BufferEdit, Done, Outcome, Transaction, dry_run, transact, transact_in};
