//! Writes what an approval covers, and the decisions on what has changed since.

mod confirm;
mod covers;
mod decide;
mod event;
mod marks;
mod mode;
mod own;
mod put_back;
mod undo;

pub use confirm::confirm;
pub(super) use covers::attach_covers;
pub(super) use decide::decide_change;
pub(super) use marks::OthersChanges;
pub use mode::set_mode;
pub(super) use own::approving_own_changes;
pub use undo::undo;
