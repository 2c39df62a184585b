//! The code that a task changed: what its moves record, and what a review and an agent are shown.
//! Everything here runs git, so none of it may be called while a folder is locked.

mod caller;
mod dependencies;
mod diff;
mod files;
mod range;
mod submitted;
mod summary;

pub use caller::Caller;
pub use dependencies::{MissingCommit, missing_commits, missing_commits_after};
pub use diff::{CodeDiff, FileDiff, diff};
pub use summary::{CodeChanges, CodeReview, summary};
