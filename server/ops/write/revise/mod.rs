//! Changing a plan or an item after it was made. Each revision is written whole or not at all.

mod drop;
mod edit;
mod item;
mod parts;
mod plan;

pub(super) use drop::{bring_back, drop_task};
pub use edit::{Edit, drop_note, edit};
pub use item::{ItemUpdate, update_item};
pub(super) use parts::set_parts;
pub(super) use plan::log_revision;
pub use plan::{Revision, revise_plan};
