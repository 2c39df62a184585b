//! Open notes laid over the disk.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::buffer::{Buffers, Content};
use crate::index::SaveState;
use crate::model::paths::is_markdown;
use crate::vault::{Files, ListedFile, Listing};

/// Later edits do not show in it. An open config is left out, because notes follow one only once it is saved.
pub struct Overlay {
    open: FxHashMap<PathBuf, Arc<Content>>,
    /// Those with typing whose file someone else has written.
    unmerged: Vec<PathBuf>,
    disk: Arc<dyn Files>,
}

impl Overlay {
    pub fn new(buffers: &Buffers, disk: Arc<dyn Files>) -> Overlay {
        let notes = buffers.iter().filter(|buffer| is_markdown(buffer.key()));
        let open = notes.map(|buffer| (buffer.key().clone(), buffer.content.clone())).collect();
        let unmerged = buffers
            .iter()
            .filter(|buffer| buffer.save_state() == SaveState::Outdated && buffer.needs_merge());
        Overlay { open, unmerged: unmerged.map(|buffer| buffer.key().clone()).collect(), disk }
    }

    pub fn needs_merge(&self, path: &Path) -> bool {
        self.unmerged.iter().any(|own| own == path)
    }

    pub fn buffer(&self, path: &Path) -> Option<&Content> {
        self.open.get(path).map(Arc::as_ref)
    }

    pub fn has_file(&self, path: &Path) -> bool {
        self.disk.exists(path)
    }

    pub fn version(&self, path: &Path) -> Option<i32> {
        self.buffer(path).map(|buffer| buffer.version)
    }

    /// Adds the open notes that have no file yet.
    fn complete(&self, mut listing: Listing) -> Listing {
        for path in self.open.keys().filter(|path| path.parent() == Some(&listing.folder)) {
            if listing.files.iter().all(|file| file.path != *path) {
                listing.files.push(ListedFile { path: path.clone(), link_target: None });
            }
        }
        listing
    }
}

impl Files for Overlay {
    fn read(&self, path: &Path) -> io::Result<String> {
        match self.buffer(path) {
            Some(buffer) => Ok(buffer.text.clone()),
            None => self.disk.read(path),
        }
    }

    fn exists(&self, path: &Path) -> bool {
        self.open.contains_key(path) || self.disk.exists(path)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.disk.is_folder(path)
    }

    fn list(&self, folder: &Path) -> Listing {
        self.complete(self.disk.list(folder))
    }

    fn walk(&self, roots: &[PathBuf]) -> Vec<Listing> {
        self.disk.walk(roots).into_iter().map(|listing| self.complete(listing)).collect()
    }
}

#[cfg(test)]
mod tests {
    use tower_lsp::lsp_types::TextDocumentContentChangeEvent;

    use super::*;
    use crate::lsp::buffer::Buffer;
    use crate::note::Encoding;
    use crate::vault::Memory;

    #[test]
    fn buffers_hide_their_files_and_later_edits_do_not_show() {
        let [open, closed, new] = ["/n/open.md", "/n/closed.md", "/n/new.md"].map(PathBuf::from);
        let disk = Memory([&open, &closed].map(|path| (path.clone(), "on disk".to_owned())).into());
        let buffers = Buffers::new();
        for path in [&open, &new] {
            buffers.insert(path.clone(), Buffer::open(path, "typed".into(), 1, None, Vec::new()));
        }
        let overlay = Overlay::new(&buffers, Arc::new(disk));

        let change = TextDocumentContentChangeEvent { range: None, range_length: None, text: "later".into() };
        buffers.get_mut(&open).unwrap().edit(&open, &[change], 2, Encoding::Utf8);

        assert_eq!(
            [&open, &closed, &new].map(|path| overlay.read(path).unwrap()),
            ["typed", "on disk", "typed"]
        );
        assert_eq!(overlay.version(&open), Some(1));
        assert_eq!(overlay.list(Path::new("/n")).files.len(), 3);
    }
}
