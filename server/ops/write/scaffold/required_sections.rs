//! The empty sections that a person's new item starts with. An agent is told what is needed instead.

use std::path::Path;

use crate::model::Refusal;
use crate::ops::show::item_choices::required_in_order;
use crate::ops::write::Transaction;

/// Each holds only its guidance, as a comment, so none counts as filled.
pub(super) fn add_required_sections(transaction: &mut Transaction, path: &Path) -> Result<(), Refusal> {
    let file = transaction.note(path)?;
    let mut absent = required_in_order(file.section_specs());
    absent.retain(|spec| file.note.section(&spec.slug).is_none());
    if absent.is_empty() {
        return Ok(());
    }
    let change = transaction.document(path)?.add_sections(absent.iter().map(AsRef::as_ref));
    transaction.change(path, &[change])
}
