//! What the fix commands have in common.

use std::path::{Path, PathBuf};

use crate::model::{Reason, Refusal};
use crate::ops::write::Transaction;

pub fn gone() -> Refusal {
    Refusal::new(Reason::Stale, "This fix no longer applies, so nothing was written.")
}

/// Takes up the workflow of `member` for writing, in its buffer if it has one.
pub fn open_workflow_of(transaction: &mut Transaction, member: &Path) -> Result<PathBuf, Refusal> {
    let workflow = transaction.find(member)?.0.workflow().ok_or_else(gone)?;
    let path = workflow.path.to_path_buf();
    transaction.open(&path, Some(workflow.note.revision))?;
    Ok(path)
}
