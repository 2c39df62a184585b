//! Search: one parallel scan of the files, which parses only those that may match.

pub(super) mod fold;
mod query;
mod rank;

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;

use self::query::Query;
use self::rank::Excerpt;
pub use self::rank::MatchedIn;
use crate::engine::Filter;
use crate::engine::archive::is_archived;
use crate::index::{FolderSettings, GroupKey, Index, NoteFile};
use crate::model::paths::name_of;
use crate::model::wording::excerpt;
use crate::model::{Kind, Priority, Refusal, Status};
use crate::note::{Document, Key};
use crate::ops::show::card::{Location, Viewer};
use crate::vault::{ListedFile, Listing, Loader};

pub const USUAL_LIMIT: usize = 20;

pub struct Search {
    query: Query,
    filter: Filter,
    status: Option<Status>,
}

/// A note that matches. Its `file` has the metadata, but no log.
pub struct Match {
    pub file: Box<NoteFile>,
    score: u32,
    excerpt: Excerpt,
}

pub struct Scan {
    /// The best first.
    pub matches: Vec<Match>,
    pub marked: MarkedWorkflows,
}

/// The workflows that say they are archived.
pub struct MarkedWorkflows(Vec<GroupKey>);

/// A note that a search found.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SearchHit {
    #[serde(flatten)]
    pub location: Location,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<Kind>,
    pub id: String,
    pub title: String,
    pub status: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workflow_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority: Option<Priority>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub archived: bool,
    #[serde(flatten)]
    pub excerpt: Excerpt,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct SearchResults {
    /// The best first.
    pub results: Vec<SearchHit>,
    /// How many notes match, which may be more.
    pub total: usize,
}

impl Search {
    pub fn new(text: &str, filter: Filter, status: Option<&str>) -> Result<Search, Refusal> {
        let parse = |name: &str| {
            Status::parse(name).ok_or_else(|| {
                let names: Vec<_> = Status::ALL.iter().map(|status| status.name()).collect();
                Refusal::invalid(format!(
                    "`{}` is no status. Use one of: {}.",
                    excerpt(name),
                    names.join(", ")
                ))
            })
        };
        Ok(Search { query: Query::parse(text)?, filter, status: status.map(parse).transpose()? })
    }

    /// The first `limit` matches, for a surface that hides no note.
    pub fn best(
        &self,
        loader: &Loader,
        listings: &[Listing],
        limit: usize,
        viewer: &Viewer,
    ) -> SearchResults {
        let Scan { mut matches, marked } = self.scan(loader, listings);
        let total = matches.len();
        matches.truncate(limit);
        SearchResults { results: hits(matches, &marked, loader, viewer), total }
    }

    pub fn scan(&self, loader: &Loader, listings: &[Listing]) -> Scan {
        let folders = listings.par_iter().map(|listing| (listing, loader.settings_of(&listing.folder)));
        let (matches, marked): (Vec<_>, Vec<_>) = folders
            .filter(|(listing, settings)| settings.live_twin(&listing.folder).is_none())
            .flat_map(|(listing, settings)| {
                listing.files.par_iter().filter_map(move |file| self.read(loader, file, &settings))
            })
            .unzip();
        let mut matches: Vec<_> = matches.into_iter().flatten().collect();
        matches.sort_unstable_by(|a, b| a.order().cmp(&b.order()));
        drop_second_names(&mut matches);
        Scan { matches, marked: MarkedWorkflows(marked.into_iter().flatten().collect()) }
    }

    /// The match in a file, and its group if it is a marked workflow.
    fn read(
        &self,
        loader: &Loader,
        listed: &ListedFile,
        settings: &Arc<FolderSettings>,
    ) -> Option<(Option<Match>, Option<GroupKey>)> {
        let path = &listed.path;
        let text = (!settings.excludes(path)).then(|| loader.files.read(path))?.ok()?;
        let may_match = self.query.may_be_in(&text);
        let mentions = |word: &str| memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some();
        let may_be_marked = || mentions(Key::Archived.name()) && mentions(Kind::Workflow.name());
        if !may_match && !may_be_marked() {
            return None;
        }
        let document = Document::read(name_of(path), &text)?;
        let note = document.note_without_log();
        let file =
            NoteFile { link_target: listed.link_target.clone(), ..NoteFile::new(path, settings, note) };
        let marked = (file.note.is(Kind::Workflow) && file.note.metadata.archived).then(|| file.group_key());
        let has_status = self.status.is_none_or(|status| file.note.status() == Some(status));
        let is_wanted = may_match && has_status && self.filter.admits(&file);
        let ranked = is_wanted.then(|| rank::rank(&self.query, &document, &file.note)).flatten();
        Some((ranked.map(|(score, excerpt)| Match { file: Box::new(file), score, excerpt }), marked))
    }
}

impl Match {
    /// Among equals, the one that changed last comes first.
    fn order(&self) -> impl Ord {
        (Reverse((self.score, &self.file.note.metadata.updated_at)), self.file.path.as_os_str())
    }
}

/// A symlink to a note that was found is no second match.
fn drop_second_names(matches: &mut Vec<Match>) {
    if matches.iter().all(|found| found.file.link_target.is_none()) {
        return;
    }
    let mut real: FxHashSet<PathBuf> = matches.iter().map(|found| found.file.path.to_path_buf()).collect();
    matches.retain(|found| found.file.link_target.clone().is_none_or(|target| real.insert(target)));
}

/// Only the engine can say whether a mark counts, so the notes around each marked match are read in full.
pub fn hits(page: Vec<Match>, marked: &MarkedWorkflows, loader: &Loader, viewer: &Viewer) -> Vec<SearchHit> {
    let mut folders: FxHashSet<&Path> = FxHashSet::default();
    let mut items = Vec::new();
    for Match { file, .. } in &page {
        let scope = file.group_key().scope;
        for home in marked.0.iter().filter(|home| home.scope == scope && file.path.starts_with(&home.folder))
        {
            folders.extend([&*home.folder, &file.settings.folder]);
        }
        if file.note.is(Kind::Item) && file.note.metadata.archived {
            items.extend(loader.note(&ListedFile { path: file.path.to_path_buf(), link_target: None }));
        }
    }
    let listings: Vec<_> = folders.into_iter().map(|folder| loader.files.list(folder)).collect();
    let index: Index = loader.notes_of_all(&listings).chain(items).collect();
    let hit = |Match { file, excerpt, .. }| SearchHit {
        location: (viewer.locate)(&file.path),
        kind: file.note.kind,
        id: file.id().to_owned(),
        title: file.note.node.title.to_string(),
        status: file.note.node.status.value.to_string(),
        workflow_id: file.workflow_id().map(str::to_owned),
        priority: file.note.metadata.priority,
        archived: index.find(&file.path).is_some_and(|(group, file)| is_archived(&group, file)),
        excerpt,
    };
    page.into_iter().map(hit).collect()
}
