//! The workflow note itself: whether it can be found, is named well, and ended with its tasks.

use super::Diagnostic;
use crate::engine::names::{list, nearest};
use crate::engine::{Code, Kind, Status};
use crate::vault::{Family, NoteFile, Scope};

pub fn check<'a>(family: &Family<'a>, found: &mut Vec<Diagnostic<'a>>) {
    let Scope::Workflow(id) = &family.home.scope else { return };
    if let Some(workflow) = family.workflow() {
        found.extend(misnamed(workflow).into_iter().chain(unfinished(family, workflow)));
    } else if family.of_kind(Kind::Workflow).next().is_none() {
        not_found(family, id, found);
    }
}

fn misnamed(workflow: &NoteFile) -> Option<Diagnostic<'_>> {
    let prefix = format!("wf-{}-", workflow.id());
    let message = format!(
        "The file name does not start with `{prefix}`, so Noted's board will not list this workflow. Rename the file."
    );
    (!workflow.name().starts_with(&prefix))
        .then(|| Diagnostic::new(workflow, workflow.note.node.id.span, Code::MisnamedWorkflow, message))
}

fn unfinished<'a>(family: &Family<'a>, workflow: &'a NoteFile) -> Option<Diagnostic<'a>> {
    workflow.note.status().filter(|status| *status == Status::Done)?;
    let open: Vec<_> = family
        .nodes
        .iter()
        .filter(|node| node.status().is_some_and(|status| !status.is_finished()))
        .collect();
    let verb = if open.len() == 1 { "is" } else { "are" };
    let message = format!(
        "The workflow is `done`, but {} {verb} not `verified` or `done`.",
        list(open.iter().map(|node| node.id()), "and")
    );
    let diagnostic =
        (!open.is_empty()).then(|| Diagnostic::at_status(workflow, Code::UnfinishedTasks, message))?;
    let notes = open.iter().filter_map(|node| node.file).take(10);
    Some(notes.fold(diagnostic, |diagnostic, file| {
        diagnostic.see(file, file.note.node.status.span, format!("{} is not finished.", file.id()))
    }))
}

fn not_found<'a>(family: &Family<'a>, id: &str, found: &mut Vec<Diagnostic<'a>>) {
    let candidates = family.candidates();
    let neighbours =
        || family.index.files_in(&family.home.folder).filter(|file| file.note.is(Kind::Workflow));
    // A workflow whose id is being retyped has its own diagnostic.
    if candidates.is_empty()
        && neighbours().any(|file| {
            !file.note.is_sound() && (file.id().is_empty() || file.name().starts_with(&format!("wf-{id}-")))
        })
    {
        return;
    }
    let (message, meant) = match candidates.len() {
        0 => (
            format!(
                "No workflow has the id `{id}`, so every gate counts as required. Correct the id, or restore the workflow note."
            ),
            nearest(id, neighbours().map(NoteFile::id)).or_else(|| nearest(id, family.index.workflow_ids())),
        ),
        count => (
            format!(
                "{count} workflows have the id `{id}`, and none is in this folder. Move this note beside its workflow."
            ),
            None,
        ),
    };
    for file in family.members.iter().filter(|file| file.note.is_sound()) {
        let diagnostic = Diagnostic::new(file, file.note.workflow_id.span, Code::WorkflowNotFound, &message)
            .replace_with("Change to", meant);
        found.push(candidates.iter().take(10).fold(diagnostic, |diagnostic, other| {
            diagnostic.see(other, other.note.node.id.span, "One of the workflows.")
        }));
    }
}
