//! The review: all that a decision on one note rests on. Every surface shows this one answer.

mod difference;
mod layout;
mod lines;
mod notes;
mod part;
mod summary;

pub use layout::{cautions, layout};
pub use lines::{LineAction, Lines, ReviewLine, TextStyle};
pub use summary::{Review, review};
