//! What lies outside the notes that were read and still decides on them: the same notes in other worktrees, and
//! the items that hold resources.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::free_work::free_work;
use crate::index::{Holder, Holders, Index, NoteFile, Twins};
use crate::model::{Kind, Status};
use crate::vault::Loader;
use crate::vault::worktrees::other_worktrees;

/// The index with all that is needed to say what is free. `None` if it needs nothing more, as is usual.
pub fn completed(index: &Index, loader: &Loader) -> Option<Index> {
    let now = Timestamp::now();
    let holders = holders_for(loader, index.files(), now);
    let first_of_each_folder = index.folders().filter_map(|folder| index.files_in(folder).next());
    if holders.is_empty() && !has_other_worktrees(first_of_each_folder) {
        return None;
    }
    let twins = twins_of(loader, index.groups().flat_map(|group| free_work(&group, now)));
    let mut whole = index.clone();
    (whole.twins, whole.holders) = (twins, holders);
    Some(whole)
}

pub(super) fn has_other_worktrees<'a>(mut files: impl Iterator<Item = &'a NoteFile>) -> bool {
    let mut asked = FxHashSet::default();
    files.any(|NoteFile { settings, .. }| {
        asked.insert((&settings.checkout, settings.worktrees)) && !other_worktrees(settings).is_empty()
    })
}

fn twins_of<'a>(loader: &Loader, files: impl Iterator<Item = &'a NoteFile>) -> Twins {
    let mut others: FxHashMap<_, Vec<PathBuf>> = FxHashMap::default();
    let mut twins = Twins::default();
    for file in files.filter(|file| file.note.is(Kind::Task) || file.note.is(Kind::Item)) {
        let settings = &file.settings;
        let others = others
            .entry((&settings.checkout, settings.worktrees))
            .or_insert_with(|| other_worktrees(settings));
        let own = loader.twins_of(file, others);
        if !own.is_empty() {
            twins.insert(file.path.clone(), own.into());
        }
    }
    twins
}

/// For one note, and for the ancestors that may follow an item's move.
pub fn add_twins(index: &mut Index, loader: &Loader, path: &Path) {
    if index.twins.contains_key(path) || !has_other_worktrees(index.get(path).into_iter()) {
        return;
    }
    let Some((group, file)) = index.find(path) else { return };
    let mut seen = FxHashSet::default();
    let parent_of =
        |child: &&NoteFile| group.node(child.note.node.parent_id()?)?.file.filter(|_| group.is_of_items());
    let line = std::iter::successors(Some(file), parent_of).take_while(|file| seen.insert(file.id()));
    let twins = twins_of(loader, line);
    drop(group);
    index.twins.extend(twins);
}

/// Who holds a resource under `config`. `folders` are those of the items that ask.
pub fn holders_under(
    loader: &Loader,
    config: &Path,
    folders: &BTreeSet<&Path>,
    now: Timestamp,
) -> Vec<Holder> {
    let holder =
        |file: &NoteFile| Holder::of(file, || loader.twins_of(file, &other_worktrees(&file.settings)), now);
    loader.notes_with_leases(config, folders).iter().filter_map(holder).collect()
}

/// For the open items among `files`. No file is read unless one of them needs an exclusive resource.
pub(super) fn holders_for<'a>(
    loader: &Loader,
    files: impl Iterator<Item = &'a NoteFile>,
    now: Timestamp,
) -> Holders {
    let mut asking: BTreeMap<&Path, BTreeSet<&Path>> = BTreeMap::new();
    for file in files.filter(|file| file.settings.config.has_resources()) {
        let is_open = file.note.status() != Some(Status::Terminal);
        if let Some(config) = &file.settings.config.path
            && is_open
            && !file.exclusive_keys().is_empty()
        {
            asking.entry(config).or_default().insert(&file.settings.folder);
        }
    }
    asking
        .iter()
        .map(|(config, folders)| (config.to_path_buf(), holders_under(loader, config, folders, now)))
        .collect()
}

/// When the first claim or lease that holds now will run out. That frees work without any write.
pub fn next_expiry(index: &Index, now: Timestamp) -> Option<Timestamp> {
    let twins = index.twins.values().flat_map(|twins| twins.iter()).map(|twin| &twin.note);
    let claims =
        index.files().map(|file| &file.note).chain(twins).filter_map(|note| note.metadata.claim_expires);
    let leases = index.holders.values().flatten().flat_map(|holder| holder.leases.iter().flatten());
    claims.chain(leases.map(|(_, end)| *end)).filter(|end| *end > now).min()
}
