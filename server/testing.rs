//! What the unit tests share.

mod fixture;
mod repository;
mod seeded;

use std::ops::Range;

use proptest::prelude::*;
use proptest::sample::{Index, select};
pub use repository::TestRepository;

pub use self::fixture::{Fixture, Mark, ROOT, Texts};
pub use self::seeded::seeded;

/// One edit of a text that is not known yet.
#[derive(Debug, Clone)]
pub struct Splice {
    at: Index,
    removed: usize,
    pub new: &'static str,
}

impl Splice {
    /// Gives the range that was replaced.
    pub fn apply(&self, text: &mut String) -> Range<usize> {
        let start = text.floor_char_boundary(self.at.index(text.len() + 1));
        let old = start..text.floor_char_boundary(start + self.removed);
        text.replace_range(old.clone(), self.new);
        old
    }
}

pub fn splice(scraps: &'static [&str]) -> impl Strategy<Value = Splice> {
    (
        any::<Index>(),
        prop_oneof![Just(0usize), 0..4usize, 0..40usize],
        prop_oneof![1 => Just(""), 4 => select(scraps)],
    )
        .prop_map(|(at, removed, new)| Splice { at, removed, new })
}

/// `text` with a few scraps typed over it.
pub fn mangled(text: String, scraps: &'static [&str]) -> impl Strategy<Value = String> {
    prop::collection::vec(splice(scraps), 0..8).prop_map(move |splices| {
        let mut text = text.clone();
        for splice in splices {
            splice.apply(&mut text);
        }
        text
    })
}
