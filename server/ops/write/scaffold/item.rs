//! A new work item.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Proof;
use super::checks::{
    check_links, check_names, check_place, check_thresholds, choose_id, ids_in_other_worktrees,
};
use super::note::{Created, write_note};
use super::required_sections::add_required_sections;
use crate::engine::Cause;
use crate::model::schema::Thresholds;
use crate::model::{Actor, Complexity, Kind, Priority, Refusal, Status};
use crate::ops::load::Surface;
use crate::ops::load::lookup::NoteId;
use crate::ops::write::{Outcome, Request, Transaction, cascade, transact_in};

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NewItem {
    pub id: Option<String>,
    pub title: String,
    pub description: Option<String>,
    /// A schema from the config.
    pub item_type: Option<String>,
    pub tags: Option<Vec<String>>,
    /// Traits from the config, each adding notes.
    pub traits: Option<Vec<String>>,
    /// The id of an item in the same folder.
    pub parent_id: Option<String>,
    /// Items in the same folder that must end first.
    pub depends_on: Option<Vec<String>>,
    pub priority: Option<Priority>,
    pub complexity: Option<Complexity>,
    /// For an id in dependsOn, the role that is enough: work or review.
    pub unblock_at: Option<Thresholds>,
    pub relates_to: Option<Vec<String>>,
    /// The task or item during which you found it.
    pub found_in: Option<String>,
    #[serde(flatten)]
    pub proof: Proof,
}

pub fn create_item(
    surface: &dyn Surface,
    folder: &Path,
    new: &NewItem,
    request: &Request,
) -> Outcome<Created> {
    transact_in(surface, folder, |transaction| {
        let created = add_item(transaction, folder, new, &request.actor)?;
        add_required_sections(transaction, &created.path)?;
        Ok(created)
    })
}

pub fn add_item(
    transaction: &mut Transaction,
    folder: &Path,
    new: &NewItem,
    actor: &Actor,
) -> Result<Created, Refusal> {
    let id = id_for_item(transaction, folder, new, &[])?;
    let path = write_item(transaction, folder, &id, new)?;
    check_links(transaction, std::slice::from_ref(&path))?;
    with_cascades(transaction, path, actor)
}

/// The item's own id, or one that nothing names yet. `chosen` has the names of other items that are being added.
pub(super) fn id_for_item(
    transaction: &Transaction,
    folder: &Path,
    new: &NewItem,
    chosen: &[&str],
) -> Result<String, Refusal> {
    let items = transaction.index.files_in(folder).filter(|file| file.note.is(Kind::Item));
    let elsewhere = ids_in_other_worktrees(transaction, folder, Kind::Item, None);
    let mut taken: Vec<_> = elsewhere.iter().map(String::as_str).filter(|_| new.id.is_none()).collect();
    taken.extend(chosen.iter().filter(|_| new.id.is_none()));
    for file in items {
        taken.push(file.id());
        taken.extend(file.note.metadata.relates_to.iter().map(|id| id.as_str()).filter(|_| new.id.is_none()));
        taken.extend(
            file.note.node.dependency_ids().chain(file.note.node.parent_id()).filter(|_| new.id.is_none()),
        );
    }
    choose_id(new.id.as_ref(), Kind::Item, taken.iter().copied())
}

pub(super) fn write_item(
    transaction: &mut Transaction,
    folder: &Path,
    id: &str,
    new: &NewItem,
) -> Result<PathBuf, Refusal> {
    let links = new.depends_on.iter().chain(&new.relates_to).flatten();
    check_names(&new.title, new.id.iter().chain(&new.parent_id).chain(links))?;
    new.unblock_at.iter().try_for_each(check_thresholds)?;
    if new.found_in.as_deref().is_some_and(|name| NoteId::parse(name).is_none()) {
        return Err(Refusal::invalid("`foundIn` must be an id, such as `WF001/T002` or `I003`."));
    }
    let path = folder.join(Kind::Item.file_name(id, &new.title));
    check_place(transaction, &path)?;

    let mut fields = json!({
        "id": id, "title": new.title, "role": Status::Queue, "itemType": new.item_type, "tags": new.tags,
        "traits": new.traits, "parentId": new.parent_id, "dependsOn": new.depends_on,
        "priority": new.priority,
        "complexity": new.complexity,
        "unblockAt": new.unblock_at,
        "relatesTo": new.relates_to,
        "foundIn": new.found_in,
    });
    if let Value::Object(fields) = &mut fields {
        fields.retain(|_, value| !value.is_null());
    }
    new.proof.add_to(&mut fields)?;
    let sections = new.description.as_deref().map(|text| ("Description", text));
    write_note(transaction, &path, Kind::Item, &format!("{id} {}", new.title), sections.as_slice(), fields)?;
    Ok(path)
}

/// Lets the ancestors of a new item follow.
pub(super) fn with_cascades(
    transaction: &mut Transaction,
    path: PathBuf,
    actor: &Actor,
) -> Result<Created, Refusal> {
    let cascaded = cascade::follow(transaction, &path, Cause::Created, actor)?;
    let mut created = Created::of(transaction, path)?;
    created.note.cascades = Some(cascaded.moved);
    created.note.held_back = cascaded.held_back;
    Ok(created)
}
