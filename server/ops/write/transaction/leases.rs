//! Who holds which resource, as a write sees it: read under a lock, and kept up with the write's own edits.

use std::collections::BTreeSet;
use std::path::Path;

use crate::engine::leases::move_involves_resources;
use crate::index::Holder;
use crate::model::Refusal;
use crate::ops::load::elsewhere::holders_under;
use crate::ops::write::Transaction;

impl Transaction<'_> {
    /// Must come before a move of the note at `path` is decided. It does nothing unless a resource is involved.
    pub fn read_leases(&mut self, path: &Path) -> Result<(), Refusal> {
        let settings = self.note(path)?.settings.clone();
        let Some(config) = settings.config.path.as_deref() else { return Ok(()) };
        if !settings.config.has_resources() || self.index.holders.contains_key(config) {
            return Ok(());
        }
        let (group, file) = self.find(path)?;
        if !move_involves_resources(&group, file) {
            return Ok(());
        }
        drop(group);
        if let Some(held) = self.lock.as_ref().filter(|_| self.leases_lock.is_none()) {
            self.leases_lock = self.loader.lock_leases(config, held)?;
        }
        let holders = holders_under(&self.loader, config, &BTreeSet::from([&*settings.folder]), self.now);
        self.index.holders.insert(config.to_owned(), holders);
        let edited =
            self.staged.iter().filter(|(_, staged)| staged.before.as_ref() != Some(&staged.draft.text));
        for path in edited.map(|(path, _)| path.clone()).collect::<Vec<_>>() {
            self.update_holder(&path);
        }
        Ok(())
    }

    /// Puts a note's leases after an edit in place of those in its file.
    pub(super) fn update_holder(&mut self, path: &Path) {
        let Some(file) = self.index.share(path) else { return };
        let config = file.settings.config.path.as_deref();
        let Some(holders) = config.and_then(|config| self.index.holders.get_mut(config)) else { return };
        holders.retain(|holder| holder.path != file.real_path());
        holders.extend(Holder::of(&file, Vec::new, self.now));
    }
}
