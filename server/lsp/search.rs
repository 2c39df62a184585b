//! `agentNotes/search`, over the indexed notes as the editor has them.

use super::protocol::SearchArgument;
use super::snapshot::Snapshot;
use super::views::as_user;
use crate::engine::Filter;
use crate::index::NoteFile;
use crate::model::Refusal;
use crate::ops::show::search::{Search, SearchResults, USUAL_LIMIT};
use crate::vault::{ListedFile, Listing, Loader};

pub fn search(snapshot: &Snapshot, argument: &SearchArgument) -> Result<SearchResults, Refusal> {
    // A picker asks before anything is typed.
    if argument.query.trim().is_empty() {
        return Ok(SearchResults::default());
    }
    let search = Search::new(&argument.query, Filter::default(), None)?;
    let index = &snapshot.index;
    let listed =
        |file: &NoteFile| ListedFile { path: file.path.to_path_buf(), link_target: file.link_target.clone() };
    let listings: Vec<_> = index
        .folders()
        .map(|folder| Listing {
            folder: folder.to_path_buf(),
            files: index.files_in(folder).map(listed).collect(),
        })
        .collect();
    let (loader, limit) = (Loader::new(snapshot.files.clone()), argument.limit.unwrap_or(USUAL_LIMIT));
    Ok(as_user(&snapshot.editor, |viewer| search.best(&loader, &listings, limit, viewer)))
}
