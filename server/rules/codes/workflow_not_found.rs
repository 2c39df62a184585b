use rustc_hash::FxHashSet;

use crate::index::{GroupKey, Index, NoteFile, Scope};
use crate::model::wording::nearest;
use crate::model::{Code, Kind, Severity};
use crate::rules::Group;
use crate::rules::diagnostic::MOST_RELATED;
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};

pub const RULE: Rule = Rule {
    code: Code::WorkflowNotFound,
    severity: Severity::Error,
    explanation: "\
        No workflow has this `workflowId`, or it is in another folder and its mirror does not name this \
        file. Until then every gate counts as required. Fix: the nearest id.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    let group = facts.group;
    let Scope::Workflow(id) = &group.home.scope else { return };
    if group.of_kind(Kind::Workflow).next().is_some() {
        return;
    }
    let candidates = group.candidates();
    if candidates.is_empty() && has_broken_workflow(group, id) {
        return;
    }
    let message = message(id, candidates.len());
    let meant = if candidates.is_empty() { likely_workflow(group, id) } else { None };
    let taken = meant.map(|meant| ids_in_workflow(group.index, meant)).unwrap_or_default();
    for file in group.members.iter().filter(|file| file.note.is_readable()) {
        let diagnostic = findings.add(file, file.note.metadata.workflow_id.span, &message);
        if let Some(meant) = meant
            && !taken.contains(file.id())
        {
            diagnostic.offer_value("Change to", meant);
        }
        for workflow in candidates.iter().take(MOST_RELATED) {
            diagnostic.see(workflow, workflow.note.node.id.span, "One of the workflows.");
        }
    }
}

fn message(id: &str, candidates: usize) -> String {
    match candidates {
        0 => format!(
            "No workflow has the id `{id}`, so every gate counts as required. Correct the id, or restore the \
             workflow note."
        ),
        1 => format!(
            "The workflow `{id}` is in another folder and does not name this file, so every gate counts as \
             required. Correct the link there, or move this note beside it."
        ),
        count => format!(
            "{count} workflows have the id `{id}`, and none is in this folder. Move this note beside its workflow."
        ),
    }
}

fn workflows_beside<'a>(group: &Group<'a>) -> impl Iterator<Item = &'a NoteFile> {
    group.index.files_in(&group.home.folder).filter(|file| file.note.is(Kind::Workflow))
}

/// A workflow whose id is being retyped has its own diagnostic.
fn has_broken_workflow(group: &Group, id: &str) -> bool {
    let prefix = format!("wf-{id}-");
    let mut broken = workflows_beside(group).filter(|file| !file.note.is_readable());
    broken.any(|file| file.id().is_empty() || file.name().starts_with(&prefix))
}

fn likely_workflow<'a>(group: &Group<'a>, id: &str) -> Option<&'a str> {
    nearest(id, workflows_beside(group).map(NoteFile::id)).or_else(|| nearest(id, group.index.workflow_ids()))
}

/// A note with one of these ids would join the workflow as a duplicate.
fn ids_in_workflow<'a>(index: &'a Index, workflow_id: &str) -> FxHashSet<&'a str> {
    let mut ids = FxHashSet::default();
    for folder in index.folders_of(workflow_id) {
        let key = GroupKey { folder: folder.into(), scope: Scope::Workflow(workflow_id.into()) };
        ids.extend(index.members(&key).map(NoteFile::id).filter(|id| !id.is_empty()));
    }
    ids
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn the_nearest_id_is_offered() {
        check(
            &RULE,
            r#"
            @workflow Web draft
            @task A todo "workflowId": "«Wbe»"
            "#,
        )
        .fix("Change to `Web`");
    }

    #[test]
    fn a_workflow_that_has_the_id_of_the_note_is_not_offered() {
        check(
            &RULE,
            r#"
            @workflow Web draft
            @task A todo "workflowId": "Web"
            === task-A-copy.md
            @task A todo "workflowId": "«Wbe»"
            "#,
        )
        .offers(&[]);
    }

    #[test]
    fn a_workflow_in_another_folder_must_name_the_file() {
        check(
            &RULE,
            r#"
            @workflow W draft "tasks": []
            === other/task-A.md
            @task A todo "workflowId": "«W»"
            "#,
        )
        .says("does not name this file");
        check(
            &RULE,
            "
            @workflow W draft
            === other/task-A.md
            @task A todo
            ",
        );
    }
}
