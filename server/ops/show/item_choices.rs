//! What someone who makes an item in a folder can pick from.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use crate::config::Config;
use crate::engine::archive::is_archived;
use crate::engine::{Group, Node};
use crate::index::{GroupKey, Index, Scope};
use crate::model::schema::{PHASES, SchemaChoice, SectionSpecs};
use crate::model::{Kind, Priority, Status};
use crate::vault::Loader;

/// The result of `agentNotes/itemChoices`.
#[derive(Serialize, JsonSchema)]
pub struct ItemChoices {
    /// First comes the item without a type. Empty when the config has no types.
    pub types: Vec<TypeChoice>,
    /// The usual one comes first.
    pub priorities: Vec<PriorityChoice>,
    /// What can be its parent or a dependency: the open items, then the finished ones.
    pub items: Vec<ItemChoice>,
    /// Why the types are unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TypeChoice {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item_type: Option<String>,
    /// What such an item needs, in one line.
    pub needs: String,
}

#[derive(Serialize, JsonSchema)]
pub struct PriorityChoice {
    pub priority: Priority,
    pub meaning: &'static str,
    /// An item without a priority has this one.
    pub usual: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct ItemChoice {
    pub id: String,
    pub title: String,
    pub status: String,
}

pub fn in_folder(folder: &Path) -> ItemChoices {
    let loader = Loader::disk();
    let config = &loader.settings_of(folder).config;
    let index = Loader::disk().notes_in(folder).into_iter().collect::<Index>();
    let items = index.group(&GroupKey { folder: folder.into(), scope: Scope::Items });
    let mut priorities: Vec<_> = Priority::ALL.iter().copied().map(PriorityChoice::of).collect();
    priorities.sort_by_key(|choice| !choice.usual);
    let mut nodes: Vec<_> = items.planned().filter(|node| can_be_linked(&items, node)).collect();
    nodes.sort_by_key(|node| node.status().is_some_and(Status::is_finished));
    let problem = "The config cannot be read, so its types are unknown. `agent-notes check` shows where.";
    ItemChoices {
        types: types(config),
        priorities,
        items: nodes.into_iter().map(ItemChoice::of).collect(),
        problem: (!config.is_readable()).then(|| problem.to_owned()),
    }
}

fn can_be_linked(items: &Group, node: &Node) -> bool {
    !node.ambiguous && node.file.is_some_and(|file| !is_archived(items, file))
}

fn types(config: &Config) -> Vec<TypeChoice> {
    if config.schemas.types.is_empty() || !config.is_readable() {
        return Vec::new();
    }
    let names = config.schemas.types.keys().map(|name| Some(name.as_str()));
    let choice = |item_type: Option<&str>| TypeChoice {
        item_type: item_type.map(str::to_owned),
        needs: needs(config, Kind::Item, SchemaChoice { item_type, ..SchemaChoice::default() }),
    };
    std::iter::once(None).chain(names).map(choice).collect()
}

/// The required notes in the order in which they fall due.
pub fn required_in_order(mut specs: SectionSpecs) -> SectionSpecs {
    specs.retain(|spec| spec.required);
    specs.sort_by_key(|spec| PHASES.iter().position(|phase| *phase == spec.phase));
    specs
}

/// What a note with this choice of schema needs, in one line.
pub fn needs(config: &Config, kind: Kind, choice: SchemaChoice) -> String {
    let specs = required_in_order(config.notes_of(kind, choice));
    let mut needs: Vec<_> = specs.iter().map(|spec| spec.key.as_str()).collect();
    if kind == Kind::Item && config.schemas.schema_of(kind, choice).is_some_and(|schema| schema.approval) {
        needs.push("your approval");
    }
    if needs.is_empty() { "needs no notes".to_owned() } else { format!("needs {}", needs.join(", ")) }
}

impl PriorityChoice {
    fn of(priority: Priority) -> PriorityChoice {
        PriorityChoice { priority, meaning: priority.meaning(), usual: priority == Priority::Medium }
    }
}

impl ItemChoice {
    fn of(node: &Node) -> ItemChoice {
        ItemChoice {
            id: node.id().to_owned(),
            title: node.entry.title.to_string(),
            status: node.entry.status.value.to_string(),
        }
    }
}
