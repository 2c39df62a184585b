//! The code of tasks and items: what their moves record, what a review shows, and what an approval lets through.
//! Everything here runs git, so none of it may be called while a folder is locked.

mod advice;
mod approved;
mod branches;
mod caller;
mod change;
mod codebase;
mod diff;
mod earlier;
mod files;
mod note;
mod recorded;
mod summary;

pub use advice::{MissingCommit, MoveAdvice, advice_after, missing_commits};
pub use approved::unapproved_files;
pub use branches::branch_states;
pub use caller::{Caller, CodeReading};
pub use diff::{CodeDiff, FileDiff};
pub use earlier::{EarlierWork, earlier_work};
pub use note::{NoteWithCode, ReviewedCode};
pub use summary::{CodeChanges, CodeReview};
