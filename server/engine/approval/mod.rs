//! An approval covers content: what that is, how it has changed since, and what follows from that.

mod changes;
mod coverage;
mod hold;
mod signatures;
mod undo;

pub use changes::PendingChange;
pub use undo::last_decided;
