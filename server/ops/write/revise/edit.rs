//! A person's edit of one note, whatever its kind.

use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;

use super::item::{ItemUpdate, update_item};
use super::plan::{Revision, TaskUpdate, revise_plan};
use crate::model::schema::Thresholds;
use crate::model::{Complexity, Kind, Move, Priority, Refusal, Trigger};
use crate::ops::write::scaffold::Proof;
use crate::ops::write::{Moved, Request, Transaction, make_move};

/// What is left out stays. An empty `parentId` or `itemType` clears it.
#[derive(Debug, Default, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Edit {
    pub title: Option<String>,
    /// For an item, its description.
    pub goal: Option<String>,
    pub acceptance_criteria: Option<String>,
    pub parent_id: Option<String>,
    pub depends_on: Option<Vec<String>>,
    pub priority: Option<Priority>,
    pub item_type: Option<String>,
    pub tags: Option<Vec<String>>,
    pub traits: Option<Vec<String>>,
    pub complexity: Option<Complexity>,
    pub unblock_at: Option<Thresholds>,
    pub relates_to: Option<Vec<String>>,
    #[serde(flatten)]
    pub proof: Proof,
}

pub fn edit(
    transaction: &mut Transaction,
    path: &Path,
    edit: &Edit,
    request: &Request,
) -> Result<Moved, Refusal> {
    let file = transaction.note(path)?;
    let kind = file.note.kind.unwrap_or(Kind::Task);
    let Edit {
        title,
        goal,
        acceptance_criteria,
        parent_id,
        depends_on,
        priority,
        item_type,
        tags,
        traits,
        complexity,
        unblock_at,
        relates_to,
        proof,
    } = edit.clone();
    let cleared_if_empty =
        |value: Option<String>| value.map(|value| Some(value).filter(|value| !value.is_empty()));
    let is_of_work = parent_id.is_some()
        || depends_on.is_some()
        || priority.is_some()
        || complexity.is_some()
        || proof != Proof::default();
    let is_of_item = item_type.is_some()
        || tags.is_some()
        || traits.is_some()
        || unblock_at.is_some()
        || relates_to.is_some();
    let parent_id = cleared_if_empty(parent_id);
    let revision = match kind {
        Kind::Item if acceptance_criteria.is_none() => {
            let update = ItemUpdate {
                title,
                description: goal,
                item_type: cleared_if_empty(item_type),
                tags,
                traits,
                parent_id,
                depends_on,
                priority,
                complexity,
                unblock_at,
                relates_to,
                proof,
            };
            return update_item(transaction, path, &update, request);
        }
        Kind::Task
            if !is_of_item
                && (is_of_work || title.is_some() || goal.is_some() || acceptance_criteria.is_some()) =>
        {
            let update = TaskUpdate {
                id: file.id().to_owned(),
                title,
                goal,
                acceptance_criteria,
                parent_id,
                depends_on,
                priority,
                complexity,
                proof,
            };
            Revision { update: Some(vec![update]), ..Revision::default() }
        }
        Kind::Workflow if !is_of_work && !is_of_item && acceptance_criteria.is_none() => {
            Revision { title, goal, ..Revision::default() }
        }
        _ => return Err(Refusal::invalid(format!("This is no edit of a {kind}. {}", what_can_change(kind)))),
    };
    let changed = revise_plan(transaction, path, &revision, request)?.changed;
    Ok(Moved { changed, ..Moved::of(transaction, path)? }.with_change("edited"))
}

fn what_can_change(kind: Kind) -> &'static str {
    match kind {
        Kind::Workflow => "Give a title or a goal.",
        Kind::Task => {
            "Give a title, a goal, criteria, a parent, dependencies, checks, paths, a priority or a complexity."
        }
        Kind::Item => "An item has no criteria.",
        _ => "Only a workflow, a task or an item can be edited.",
    }
}

/// An item has no plan to leave, so it is cancelled.
pub fn drop_note(transaction: &mut Transaction, path: &Path, request: &Request) -> Result<Moved, Refusal> {
    let file = transaction.note(path)?;
    if file.note.is(Kind::Item) {
        let request =
            Request { summary: request.summary.clone().or(request.reason.clone()), ..request.clone() };
        return make_move(transaction, path, &Move::by(Trigger::Cancel), &request);
    }
    if !file.note.is(Kind::Task) {
        return Err(Refusal::invalid("Only a task or an item can be dropped. Cancel a workflow or a run."));
    }
    let revision = Revision { drop: Some(vec![file.id().to_owned()]), ..Revision::default() };
    let changed = revise_plan(transaction, path, &revision, request)?.changed;
    Ok(Moved { changed, ..Moved::of(transaction, path)? }.with_change("dropped"))
}
