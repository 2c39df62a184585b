//! The notes of large folders. Each use looks at every file, and reads those that may have changed, so a write
//! can be decided on it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::local::{Stamp, is_local};
use crate::index::{FolderSettings, Index};
use crate::vault::{ListedFile, Loader};

/// Fewer files than this are simply read.
const LARGE: usize = 200;
/// File times are coarse: two writes within this many seconds could leave one stamp.
const SETTLING_SECONDS: i64 = 2;

#[derive(Default)]
pub struct FolderCache(FxHashMap<PathBuf, Kept>);

struct Kept {
    settings: Arc<FolderSettings>,
    index: Index,
    /// By path. `None` for a file that must be read again in any case.
    stamps: FxHashMap<OsString, Option<Stamp>>,
}

impl FolderCache {
    pub fn index(&mut self, loader: &Loader, folder: &Path) -> Index {
        let listing = loader.files.list(folder);
        let settings = loader.settings_of(folder);
        let kept = self.0.remove(folder).filter(|kept| kept.settings.is_same_as(&settings));
        if listing.files.len() < LARGE || !is_local(folder) {
            return loader.notes(&listing).into_iter().collect();
        }
        let mut kept =
            kept.unwrap_or_else(|| Kept { settings, index: Index::default(), stamps: FxHashMap::default() });
        let settled = Timestamp::now().as_second() - SETTLING_SECONDS;
        // The stamp is taken before the text, so a write between the two shows the next time.
        let read_if_changed = |file: &ListedFile| {
            let stamp = Stamp::of(&file.path)
                .filter(|stamp| stamp.changed_second < settled && file.link_target.is_none());
            let is_unchanged = stamp.is_some() && kept.stamps.get(file.path.as_os_str()) == Some(&stamp);
            (!is_unchanged).then(|| (file.path.clone(), stamp, loader.note(file)))
        };
        let changed: Vec<_> = listing.files.par_iter().filter_map(read_if_changed).collect();
        for (path, stamp, note) in changed {
            match note {
                Some(note) => kept.index.insert(note),
                None => kept.index.remove(&path),
            }
            kept.stamps.insert(path.into(), stamp);
        }
        if kept.stamps.len() > listing.files.len() {
            let listed: rustc_hash::FxHashSet<_> =
                listing.files.iter().map(|file| file.path.as_os_str()).collect();
            for (gone, _) in kept.stamps.extract_if(|path, _| !listed.contains(path.as_os_str())) {
                kept.index.remove(Path::new(&gone));
            }
        }
        let mut index = kept.index.clone();
        loader.gone_notes(&listing).into_iter().for_each(|file| index.insert(file));
        self.0.insert(folder.to_owned(), kept);
        index
    }
}
