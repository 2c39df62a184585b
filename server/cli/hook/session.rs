//! What an agent is told when its session starts.

use std::path::Path;

use jiff::Timestamp;

use super::list;
use crate::cli::names;
use crate::cli::terminal::CannotRun;
use crate::config::access::Access;
use crate::engine::Tray;
use crate::index::NoteFile;
use crate::model::wording::excerpt;
use crate::model::{Actor, Repository};
use crate::ops::load::Work;
use crate::setup::Project;
use crate::vault::Loader;
use crate::vault::policies::Policies;

/// `None` when nothing is open.
pub fn summary(working_folder: &Path) -> Result<Option<String>, CannotRun> {
    let project = Project::around(&working_folder.join(".")).map_err(CannotRun)?;
    let loader = Loader::disk();
    let recorded = || names::live(&project.root.join(project.recorded_folder().unwrap_or_default()));
    let notes = loader.notes_dir(&project.working_folder).unwrap_or_else(recorded);
    if !notes.is_dir() {
        return Ok(None);
    }
    let (selection, now) = (names::live_notes(Some(&notes), loader)?, Timestamp::now());
    let policies = Policies::default();
    let mut inbox: Vec<_> = selection.groups().flat_map(|group| group.inbox(now)).collect();
    inbox.retain(|(_, file)| policies.access_to_note(file) != Access::Hidden);
    let may_take =
        |file: &NoteFile| selection.covers(file) && policies.access_to_note(file) == Access::ReadWrite;
    let in_tray = |wanted| inbox.iter().filter(move |(tray, _)| *tray == wanted).map(|(_, file)| *file);
    let work = Work::of(selection.index.clone(), now);
    let worktree = Repository::at(&project.root).map(|repository| repository.worktree_name().to_owned());
    let free = work.to_start(&Actor::agent("hook"), worktree.as_deref(), now, may_take);
    // A rejected task is stuck for the user, and the next work for an agent.
    let stuck = in_tray(Tray::Stuck).filter(|file| !free.iter().any(|offered| offered.is_same(file)));
    let lists: [(_, Vec<_>); 4] = [
        (
            "Waiting for the user's decision (wait_for_work returns once it is made)",
            in_tray(Tray::Waiting).map(line).collect(),
        ),
        ("Free to take, in this order (start_work takes one)", free.iter().copied().map(open_line).collect()),
        ("In progress", in_tray(Tray::InProgress).map(line).collect()),
        ("Stuck (get_context says why)", stuck.map(open_line).collect()),
    ];
    let lists: String = lists
        .iter()
        .filter(|(_, lines)| !lines.is_empty())
        .map(|(heading, lines)| list(heading, lines))
        .collect();
    Ok((!lists.is_empty()).then(|| format!("The open work in agent-notes.\n{lists}")))
}

fn line(file: &NoteFile) -> String {
    let workflow = file.workflow_id().filter(|id| *id != file.id()).map(|id| format!("{id}/"));
    let node = &file.note.node;
    let asked = file.note.open_question().map(|question| format!(", asked: {}", excerpt(question.text)));
    let answered = || {
        let answer = file.note.fresh_answer()?;
        Some(format!(", asked: {} Answer: {}", excerpt(answer.question.text), excerpt(answer.text)))
    };
    let stopped = || Some(format!(", because: {}", excerpt(file.note.reason_for_stop()?)));
    let news = asked.or_else(answered).or_else(stopped).unwrap_or_default();
    format!("{}{} {} ({}){news}", workflow.unwrap_or_default(), file.id(), node.title, node.status.as_str())
}

fn open_line(file: &NoteFile) -> String {
    line(file) + if file.note.rejection().is_some() { ", rejected: get_context gives the reason" } else { "" }
}
