//! A new item with its children, their links and their first notes.

use std::path::Path;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::checks::check_links;
use super::item::{NewItem, id_for_item, with_cascades, write_item};
use super::note::Created;
use crate::model::wording::excerpt;
use crate::model::{Actor, Refusal};
use crate::ops::write::sections::{Placement, write_section};
use crate::ops::write::{Request, Transaction};

const MOST_CHILDREN: usize = 200;

#[derive(Deserialize, JsonSchema)]
pub struct WorkTree {
    pub root: TreeItem,
    pub children: Option<Vec<TreeItem>>,
}

#[derive(Deserialize, JsonSchema)]
pub struct TreeItem {
    /// A name by which the tree's links can mean it before it has an id.
    #[serde(rename = "ref")]
    pub reference: Option<String>,
    #[serde(flatten)]
    pub item: NewItem,
    pub notes: Option<Vec<FirstNote>>,
}

#[derive(Deserialize, JsonSchema)]
pub struct FirstNote {
    pub key: String,
    pub body: String,
}

impl TreeItem {
    fn refused(&self, refusal: Refusal) -> Refusal {
        Refusal { message: format!("In `{}`: {}", excerpt(&self.item.title), refusal.message), ..refusal }
    }

    /// With ids in place of references.
    fn resolved(&self, ids: &FxHashMap<&str, &str>) -> NewItem {
        let id = |name: &String| ids.get(name.as_str()).map_or_else(|| name.clone(), |id| (*id).to_owned());
        let all = |names: &Vec<String>| names.iter().map(id).collect();
        let item = &self.item;
        NewItem {
            parent_id: item.parent_id.as_ref().map(id),
            depends_on: item.depends_on.as_ref().map(all),
            relates_to: item.relates_to.as_ref().map(all),
            unblock_at: item
                .unblock_at
                .as_ref()
                .map(|own| own.iter().map(|(name, role)| (id(name), role.clone())).collect()),
            ..item.clone()
        }
    }
}

/// The reply is the root's, with the children's ids in `added`.
pub fn add_tree(
    transaction: &mut Transaction,
    folder: &Path,
    tree: &WorkTree,
    actor: &Actor,
) -> Result<Created, Refusal> {
    let members: Vec<_> = std::iter::once(&tree.root).chain(tree.children.iter().flatten()).collect();
    if members.len() > MOST_CHILDREN + 1 {
        return Err(Refusal::invalid(format!("A tree has at most {MOST_CHILDREN} children. Make several.")));
    }
    let ids = choose_ids(transaction, folder, &members)?;
    let mut by_name = FxHashMap::default();
    for (member, id) in members.iter().zip(&ids) {
        for name in member.reference.iter().filter(|name| *name != id).chain([id]) {
            if by_name.insert(name.as_str(), id.as_str()).is_some() {
                return Err(Refusal::invalid(format!(
                    "Two items of the tree are called `{}`.",
                    excerpt(name)
                )));
            }
        }
    }

    let mut paths = Vec::new();
    for (member, id) in members.iter().zip(&ids) {
        let mut new = member.resolved(&by_name);
        if *id != ids[0] {
            new.parent_id.get_or_insert_with(|| ids[0].clone());
        }
        let path = write_item(transaction, folder, id, &new).map_err(|refusal| member.refused(refusal))?;
        for FirstNote { key, body } in member.notes.iter().flatten() {
            write_section(transaction, &path, key, body, Placement::Replace, &Request::by(actor.clone()))
                .map_err(|refusal| member.refused(refusal))?;
        }
        paths.push(path);
    }
    check_links(transaction, &paths)?;
    let mut created = with_cascades(transaction, paths.swap_remove(0), actor)?;
    created.note.added = ids[1..].to_vec();
    Ok(created)
}

fn choose_ids(
    transaction: &Transaction,
    folder: &Path,
    members: &[&TreeItem],
) -> Result<Vec<String>, Refusal> {
    let given: Vec<_> = members.iter().filter_map(|member| member.item.id.as_ref()).collect();
    let mut ids: Vec<String> = Vec::new();
    for member in members {
        let chosen: Vec<_> = ids.iter().chain(given.iter().copied()).map(String::as_str).collect();
        ids.push(
            id_for_item(transaction, folder, &member.item, &chosen)
                .map_err(|refusal| member.refused(refusal))?,
        );
    }
    Ok(ids)
}
