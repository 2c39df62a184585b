//! The quick fixes that go through the write path, and `check --fix`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::scaffold::{self, NewTask};
use super::{Desk, Moved, Request, make_move, mirror};
use crate::engine::history::StateEvent;
use crate::engine::names::free_id;
use crate::engine::{Actor, Kind, Reason, Refusal, Status};
use crate::note::{Change, Page, Pointer};
use crate::rules::{self, Action, Remedy};
use crate::vault::NoteFile;

fn gone() -> Refusal {
    Refusal::new(Reason::Stale, "This fix no longer applies, so nothing was written.")
}

/// Applies a fix for the user, provided that the rules still offer it.
pub fn apply(desk: &mut Desk, path: &Path, remedy: &Remedy) -> Result<Moved, Refusal> {
    let (family, file) = desk.find(path)?;
    let offered = rules::check(&family)
        .into_iter()
        .filter(|found| found.file.is_same(file))
        .flat_map(|found| found.fixes);
    if !offered.map(|fix| fix.action).any(|action| matches!(action, Action::Remedy(own) if own == *remedy)) {
        return Err(gone());
    }
    let user = Request::by(Actor::User);
    let (key, at) = (file.note.kind.ok_or_else(gone)?.status_key(), desk.stamp(&file.note));
    let recorded = family.audit(file).map(|audit| audit.recorded);
    match remedy {
        Remedy::Redo(from, moves) => {
            desk.change(path, &[Change::set(key, from.name())])?;
            moves.iter().try_for_each(|action| make_move(desk, path, action, &user).map(drop))?;
        }
        Remedy::ApplyLog | Remedy::Repair => {
            family.require_writable(file)?;
            let change = match remedy {
                Remedy::ApplyLog => Change::set(key, recorded.ok_or_else(gone)?.name()),
                _ => Change::Log(user.event(
                    StateEvent::StateRepaired.name(),
                    file,
                    at.clone(),
                    file.note.status(),
                    json!({ "from": recorded }),
                )),
            };
            desk.change(path, &[Change::set("updatedAt", at), change])?;
            mirror::follow_move(desk, path)?;
        }
        Remedy::SyncMirror(id) => {
            let task = family.node(id).and_then(|node| node.file).ok_or_else(gone)?.path.clone();
            take_up_workflow(desk, path)?;
            mirror::sync(desk, &task, true)?;
        }
        Remedy::CreateTask(id) => {
            let entry = family.node(id).and_then(|node| node.mirror);
            let status =
                entry.and_then(|entry| Kind::Task.status(entry.status.as_str())).unwrap_or(Status::Todo);
            let task = entry.map_or_else(
                || NewTask { id: Some(id.clone()), title: id.clone(), ..NewTask::default() },
                NewTask::from,
            );
            let workflow = take_up_workflow(desk, path)?;
            scaffold::write_task(desk, &workflow, id, &task, status)?;
        }
        Remedy::FreeId => give_free_id(desk, path)?,
    }
    Moved::of(desk, path)
}

fn take_up_workflow(desk: &mut Desk, member: &Path) -> Result<PathBuf, Refusal> {
    let workflow = desk.find(member)?.0.workflow().ok_or_else(gone)?;
    let (path, seen) = (workflow.path.to_path_buf(), workflow.note.revision);
    desk.take_up(&path, Some(seen)).map(|()| path)
}

fn give_free_id(desk: &mut Desk, path: &Path) -> Result<(), Refusal> {
    let (family, file) = desk.find(path)?;
    let (kind, old) = (file.note.kind.ok_or_else(gone)?, file.id().to_owned());
    let beside = desk.index.files_in(&file.place.folder).filter(|other| other.note.is(Kind::Workflow));
    let id = free_id(
        kind,
        family
            .members
            .iter()
            .copied()
            .chain(beside)
            .map(NoteFile::id)
            .chain(family.nodes.iter().map(|node| node.id())),
    );
    let twin = family
        .of_kind(kind)
        .find(|other| other.id() == old && !other.is_same(file))
        .map(|twin| twin.path.clone());
    let mut changes: Vec<_> = desk
        .page(path)?
        .mentions(&old)
        .into_iter()
        .rev()
        .map(|span| Change::Splice(span, id.clone()))
        .collect();
    changes.extend([Change::set("id", id), Change::set("updatedAt", desk.stamp(&file.note))]);
    let has_mirror = kind == Kind::Task && family.workflow().is_some();
    desk.change(path, &changes)?;
    let Some(twin) = twin.filter(|_| has_mirror) else { return Ok(()) };

    // The entry with the old id now belongs to the twin alone, whichever of the two it described.
    let workflow = take_up_workflow(desk, path)?;
    let (family, twin) = desk.find(&twin)?;
    let head = desk.find(&workflow)?.1;
    let entries: Vec<_> =
        head.note.tasks.iter().enumerate().filter(|(_, entry)| entry.id.as_str() == old).collect();
    let mut changes: Vec<_> =
        entries.iter().skip(1).rev().map(|(index, _)| Change::Remove("tasks".into(), *index)).collect();
    if entries
        .first()
        .and_then(|(_, entry)| entry.file.as_ref())
        .is_some_and(|link| !twin.is_named_by(link.as_str()))
    {
        let values = [("file", head.place.link_to(&twin.path)), ("title", twin.note.node.title.to_string())];
        changes.extend(
            values.map(|(key, value)| Change::Set(Pointer { entry: Some(old.clone()), key }, value.into())),
        );
    }
    changes.extend(family.vouches_for(twin).then(|| mirror::changes(head, twin, true)).into_iter().flatten());
    changes.extend(mirror::changes(head, desk.find(path)?.1, true));
    mirror::edit(desk, &workflow, changes)
}

/// The edit that adds a section for each note that the next move needs and that has none.
pub fn add_sections(page: &Page, file: &NoteFile, needed: &crate::engine::schema::NoteSpecs) -> Change {
    page.add_sections(needed.iter().map(AsRef::as_ref).filter(|spec| file.note.section(&spec.slug).is_none()))
}

/// Applies every safe fix that the note at `path` is offered, and counts them.
pub fn mend(desk: &mut Desk, path: &Path) -> Result<usize, Refusal> {
    let mut mended = 0;
    loop {
        let (family, file) = desk.find(path)?;
        let found = rules::check(&family).into_iter().rev().filter(|found| found.file.is_same(file));
        let safe: Vec<_> =
            found.flat_map(|found| found.fixes).filter(|fix| fix.safe).map(|fix| fix.action).collect();
        // Edits come last first, so that none moves the span of the next.
        let edits: Vec<_> = safe
            .iter()
            .flat_map(|action| if let Action::Edit(changes) = action { changes.as_slice() } else { &[] })
            .cloned()
            .collect();
        if !edits.is_empty() {
            mended += edits.len();
            desk.change(path, &edits)?;
            continue;
        }
        let Some(workflow) = family.workflow() else { return Ok(mended) };
        let drifted = safe.iter().filter_map(|action| {
            if let Action::Remedy(Remedy::SyncMirror(id)) = action { family.node(id)?.file } else { None }
        });
        let changes = drifted.rev().flat_map(|task| mirror::changes(workflow, task, true)).collect();
        let (workflow, seen) = (workflow.path.clone(), workflow.note.revision);
        desk.take_up_file(&workflow, Some(seen))?;
        mirror::edit(desk, &workflow, changes)?;
        return Ok(mended + safe.len());
    }
}
