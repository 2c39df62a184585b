//! Changing a plan or an item after it was made. Each revision is written whole or not at all.

mod add_task;
mod edit;
mod item;
mod plan;

pub use add_task::add_task;
pub use edit::{Edit, drop_note, edit};
pub use item::{ItemUpdate, update_item};
pub use plan::{Revision, revise_plan};
