//! The review: all that a decision on one note rests on. Every surface shows this one answer.

mod difference;
mod layout;
mod lines;
mod notes;
mod pairing;
mod part;
mod part_layout;
mod revised;
mod source;
mod source_lines;
mod summary;
mod tables;

pub use layout::{cautions, layout};
pub use lines::{LineAction, Lines, ReviewLine, TextStyle};
pub use revised::revised;
pub use summary::{Review, review};

#[cfg(test)]
mod tests;
