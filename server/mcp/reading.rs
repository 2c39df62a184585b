//! The tools that only read. They take no lock, their replies are kept small, and their lists are paged.

use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;

use super::arguments::{Among, Check, GetContext, GetNext, Paging};
use crate::engine::Node;
use crate::engine::archive::is_archived;
use crate::index::{Index, NoteFile};
use crate::mcp::directory::Directory;
use crate::mcp::replies::{BriefCard, Checked, ContextReply, FreeWork, Page};
use crate::model::{Kind, Refusal};
use crate::ops::load::{LoadedNote, Selection, Surface, Work};
use crate::ops::show::card::{CardBuilder, Location, Viewer};
use crate::ops::show::section_pages::section_page;
use crate::ops::show::{board, check, code, context, next};
use crate::ops::write::Request;
use crate::vault::Loader;

const EVENTS_SHOWN: usize = 10;
const LARGEST_PAGE: usize = 100;

impl Paging {
    pub fn cut<T>(&self, all: Vec<T>) -> Result<(Vec<T>, Page), Refusal> {
        let Ok(start) = self.cursor.as_deref().unwrap_or("0").parse::<usize>() else {
            return Err(Refusal::invalid(
                "This cursor is not one that was given out. Leave it out to start from the first page.",
            ));
        };
        let total = all.len();
        let size = self.limit.unwrap_or(20).clamp(1, LARGEST_PAGE);
        let end = start.saturating_add(size);
        let page = Page { total, next_cursor: (end < total).then(|| end.to_string()) };
        Ok((all.into_iter().skip(start).take(size).collect(), page))
    }
}

pub fn as_agent<T>(directory: &Directory, request: &Request, look: impl FnOnce(&Viewer) -> T) -> T {
    look(&Viewer {
        actor: request.actor.clone(),
        now: Timestamp::now(),
        locate: &|path| Location::Name(directory.name_of(path)),
        sees_archived: false,
    })
}

pub fn among<'a>(
    directory: &'a Directory,
    among: &'a Among,
) -> Result<(Arc<Work>, impl Fn(&NoteFile) -> bool + 'a), Refusal> {
    let folder = directory.existing(among.folder.as_deref())?;
    let work = directory.work(&folder);
    let is_of_workflow =
        |file: &NoteFile| among.workflow_id.as_deref().is_none_or(|id| file.workflow_id() == Some(id));
    Ok((work, move |file: &NoteFile| {
        file.path.starts_with(&folder) && is_of_workflow(file) && directory.may_write(file)
    }))
}

pub fn cards(index: &Index, files: &[&NoteFile], viewer: &Viewer) -> Vec<BriefCard> {
    let mut cards = Vec::new();
    for files in files.chunk_by(|a, b| index.home_of_file(a) == index.home_of_file(b)) {
        let group = index.group(&index.home_of_file(files[0]));
        let builder = CardBuilder::new(&group, viewer);
        cards.extend(files.iter().map(|file| BriefCard(builder.card(file))));
    }
    cards
}

pub fn get_next_item(directory: &Directory, request: Request, given: GetNext) -> Result<FreeWork, Refusal> {
    let (work, is_wanted) = among(directory, &given.among)?;
    let index = &work.index;
    as_agent(directory, &request, |viewer| {
        let mut free = work.free(&viewer.actor, &is_wanted);
        let unfiltered = free.len();
        free.retain(|file| given.filter.admits(file));
        let (free, page) = given.paging.cut(free)?;
        let mut held = work.held_by(&viewer.actor, viewer.now, &is_wanted);
        held.truncate(LARGEST_PAGE);
        let message = (page.total == 0).then(|| match unfiltered {
            0 => next::why_nothing_is_free(&work, &is_wanted),
            _ => format!(
                "Nothing that is free matches the filters. Without them, there would be {unfiltered}."
            ),
        });
        Ok(FreeWork { items: cards(index, &free, viewer), held: cards(index, &held, viewer), page, message })
    })
}

pub fn get_context(
    directory: &Directory,
    request: Request,
    given: GetContext,
) -> Result<ContextReply, Refusal> {
    if let Some(key) = given.section.as_deref().filter(|key| !key.is_empty()) {
        let name = given.name.ok_or_else(|| Refusal::invalid("Say whose `section` to read, with `name`."))?;
        let path = directory.note(&name, given.within.workflow_id.as_deref(), Kind::ALL)?;
        return section(directory, &path, key, &given.paging);
    }
    as_agent(directory, &request, |viewer| match &given.name {
        Some(name) => note_context(
            directory,
            viewer,
            &directory.note(name, given.within.workflow_id.as_deref(), Kind::ALL)?,
            &given.paging,
        ),
        None => boards(directory, viewer, &given.paging),
    })
}

fn section(directory: &Directory, path: &Path, key: &str, paging: &Paging) -> Result<ContextReply, Refusal> {
    let loaded = LoadedNote::at(directory, path)?;
    let (group, file, document) = loaded.note()?;
    let read = section_page(&group, file, &document, key, paging.cursor.as_deref())?;
    Ok(ContextReply::Section {
        name: directory.name_of(&file.path),
        updated_at: file.note.metadata.updated_at.to_string(),
        sections: [read.prose],
        page: Page { total: read.total, next_cursor: read.next_cursor },
    })
}

fn boards(directory: &Directory, viewer: &Viewer, paging: &Paging) -> Result<ContextReply, Refusal> {
    let index = directory.project();
    let inside = index.groups().filter(|group| {
        group.head.or(group.members.first().copied()).is_some_and(|file| directory.shows(file))
    });
    let (boards, page) = paging.cut(inside.filter_map(|group| board::heading(&group, viewer)).collect())?;
    Ok(ContextReply::Boards { boards, page })
}

fn note_context(
    directory: &Directory,
    viewer: &Viewer,
    path: &Path,
    paging: &Paging,
) -> Result<ContextReply, Refusal> {
    let loaded = LoadedNote::at(directory, path)?;
    let (group, file, document) = loaded.note()?;
    let cards = CardBuilder::new(&group, viewer);
    let mut contents = context::contents(&cards, file, &document);
    let event_count = contents.events.len();
    contents.events.drain(..event_count.saturating_sub(EVENTS_SHOWN));

    let is_shown = |node: &&Node| !node.file.is_some_and(|file| directory.policy_hides(file));
    let is_part = |node: &&Node| file.note.is(Kind::Workflow) || node.entry.parent_id() == Some(file.id());
    let is_listed =
        |node: &&Node| is_archived(&group, file) || !node.file.is_some_and(|part| is_archived(&group, part));
    let (parts, page) =
        paging.cut(group.nodes.iter().filter(is_part).filter(is_shown).filter(is_listed).collect())?;
    let workflow = group.head.filter(|head| !head.is_same(file) && !directory.policy_hides(head));
    if group.head.is_some_and(|head| directory.policy_hides(head)) {
        contents.card.board = None;
    }
    Ok(ContextReply::Note {
        contents: Box::new(contents),
        event_count,
        workflow: workflow.map(|workflow| Box::new(BriefCard(cards.card(workflow)))),
        tasks: parts.into_iter().filter_map(|node| cards.card_of(node)).map(BriefCard).collect(),
        missing_commits: code::missing_commits(&group, file, directory.caller()),
        page,
    })
}

pub fn check_notes(directory: &Directory, _: Request, given: Check) -> Result<Checked, Refusal> {
    let name = given.name.as_deref();
    let by_id = |refusal| {
        let note = directory.note(name.unwrap_or_default(), given.within.workflow_id.as_deref(), Kind::ALL);
        note.ok().filter(|path| path.exists()).ok_or(refusal)
    };
    let path = directory.existing(name).or_else(by_id)?;
    let selection = Selection::of(Loader::disk(), &[path], |_, _| directory.root.clone());
    let index = &selection.index;
    let mut found = check::diagnostics(&selection);
    found.retain(|diagnostic| {
        let mut related = diagnostic.related.iter().filter_map(|(spot, _)| index.get(spot.path));
        index.get(diagnostic.spot.path).is_none_or(|file| directory.shows(file))
            && !related.any(|file| directory.policy_hides(file))
    });
    found.sort_by_key(|diagnostic| diagnostic.severity);
    let (found, page) = given.paging.cut(found)?;
    let diagnostics =
        found.iter().map(|diagnostic| diagnostic.reply(directory.name_of(diagnostic.spot.path))).collect();
    let notes = index.files().filter(|file| selection.covers(file) && directory.shows(file)).count();
    Ok(Checked { diagnostics, page, notes })
}
