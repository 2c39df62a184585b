//! What every surface calls. Each write is one `transact`: lock, read again, decide, edit.

pub mod board;
pub mod card;
pub mod check;
pub mod claim;
pub mod context;
mod desk;
pub mod journal;
mod mirror;
mod moves;
pub mod remedy;
pub mod scaffold;
mod surroundings;

pub use desk::{BufferEdit, Desk, Done, Outcome, rehearse, transact, transact_in};
pub use mirror::follow_save;
pub use moves::{Moved, Request, make_move};
pub use surroundings::{Buffer, Disk, Surroundings};

#[cfg(test)]
mod tests;
