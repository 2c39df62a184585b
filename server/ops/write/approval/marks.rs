//! An agent's edit marks the changes that are its own work. Only those may it take back by rejecting them.

use std::path::Path;

use compact_str::CompactString;

use crate::model::{Actor, Refusal};
use crate::note::Detail;
use crate::ops::write::Transaction;

/// The ids of the notes that held someone else's change before an edit.
pub struct OthersChanges(Vec<CompactString>);

impl OthersChanges {
    pub fn before_edit(transaction: &Transaction, path: &Path) -> Result<OthersChanges, Refusal> {
        let group = transaction.find(path)?.0;
        let of_others = group.changes().iter().filter(|change| !change.is_by_agent());
        Ok(OthersChanges(of_others.map(|change| change.id().into()).collect()))
    }

    /// For the event of the edit, once that is made.
    pub fn marks(
        &self,
        transaction: &Transaction,
        path: &Path,
        actor: &Actor,
    ) -> Result<Option<Detail>, Refusal> {
        let group = transaction.find(path)?.0;
        let is_own = |id: &str| !actor.is_user() && self.0.iter().all(|other| other != id);
        let own = group.changes().iter().filter(|change| !change.is_by_agent() && is_own(change.id()));
        let marks: Vec<_> = own.map(|change| change.mark()).collect();
        Ok((!marks.is_empty()).then_some(Detail::Changes(marks)))
    }
}
