//! The three-way merge of a note: metadata by field, the mirror by task, events as a union, prose by line.

mod branches;
mod events;
mod lines;
mod metadata;
mod restore;
#[cfg(test)]
mod tests;
mod three_way;
mod writes;

pub use branches::{BranchMerge, merge_branches};
pub use lines::Merged;
pub use restore::{with_events_of, with_state_of};
pub use three_way::merge;
pub use writes::{ForeignWrite, lacks_any, with_writes};
