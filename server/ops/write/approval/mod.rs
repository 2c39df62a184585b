//! Writes what an approval covers, and the decisions on what has changed since.

mod covers;
mod decide;
mod event;
mod mode;
mod own;
mod put_back;
mod undo;

pub(super) use covers::attach_covers;
pub use decide::confirm;
pub(super) use decide::decide_change;
pub use mode::set_mode;
pub(super) use own::approving_own_changes;
pub use undo::undo;
