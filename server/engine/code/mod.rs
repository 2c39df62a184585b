//! Which code the user has approved, and whether a tree holds anything else.

mod approvals;
mod copies;
mod hunks;
mod replay;
#[cfg(test)]
mod tests;
mod versions;

pub use approvals::{CodeApproval, code_approvals, work_under_way};
pub use copies::FileHistory;
pub use hunks::count_lines;
pub use replay::{Comparison, Tree};
pub use versions::Versions;
