//! An approval covers content: what that is, how it has changed since, and what follows from that.

mod changes;
mod coverage;
pub(super) mod hold;
mod sections;
mod signatures;
mod undo;

pub use changes::PendingChange;
pub(super) use coverage::rests_on;
pub use undo::{decision_to_undo, last_decided};
