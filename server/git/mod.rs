//! The user's own git: running it, and reading how a repository's worktrees are laid out.

mod blobs;
pub mod changes;
mod commit;
pub mod history;
mod merge_file;
mod repository;
mod run;
mod signing;
mod tracked;

pub use blobs::{Blob, Blobs};
pub use commit::{Commit, TreeEntry};
pub use merge_file::merge_file;
pub use repository::branches_revision;
pub use run::{Failure, command, output, text};
pub use signing::sign;
pub use tracked::{is_link, tracked_but_ignored};

#[cfg(test)]
mod tests;
