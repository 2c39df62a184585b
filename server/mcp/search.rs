//! `search_notes`.

use serde::Serialize;

use super::arguments::SearchNotes;
use super::directory::Directory;
use super::reading::as_agent;
use super::replies::Page;
use crate::model::Refusal;
use crate::ops::show::search::{
    Scan, Search, SearchHit, {self},
};
use crate::ops::write::Request;
use crate::vault::{Loader, listings_under};

#[derive(Serialize)]
pub struct Found {
    results: Vec<SearchHit>,
    #[serde(flatten)]
    page: Page,
}

pub fn search_notes(directory: &Directory, request: Request, given: SearchNotes) -> Result<Found, Refusal> {
    let search = Search::new(&given.query, given.filter, given.status.as_deref())?;
    let folder = directory.existing(given.folder.as_deref())?;
    if folder.is_file() {
        return Err(Refusal::invalid("`folder` names a file. Give a folder, or leave it out."));
    }
    let loader = Loader::disk();
    let Scan { mut matches, marked } = search.scan(&loader, &listings_under(&*loader.files, &[folder]));
    matches.retain(|found| directory.shows(&found.file));
    let (matches, page) = given.paging.cut(matches)?;
    let results = as_agent(directory, &request, |viewer| search::hits(matches, &marked, &loader, viewer));
    Ok(Found { results, page })
}
