//! `agent-notes edit`.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::consent::Preview;
use super::moves;
use crate::cli::terminal::Exit;
use crate::model::schema::Thresholds;
use crate::model::{Complexity, Mode, Priority};
use crate::ops::write::approval;
use crate::ops::write::revise::{
    Edit, {self},
};
use crate::ops::write::scaffold::Proof;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    note: moves::Arguments,
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// For an item, its description
    #[arg(long, visible_alias = "description", value_name = "TEXT", allow_hyphen_values = true)]
    goal: Option<String>,
    /// A task's acceptance criteria
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    criteria: Option<String>,
    /// The id of what this is a part of; "" for none
    #[arg(long, value_name = "ID")]
    parent: Option<String>,
    /// All the ids that must be finished first; "" for none
    #[arg(long, value_name = "ID,…", value_delimiter = ',')]
    depends_on: Option<Vec<String>>,
    #[arg(long, value_parser = priorities())]
    priority: Option<Priority>,
    /// How hard it is, from 1 to 10
    #[arg(long, value_name = "N")]
    complexity: Option<Complexity>,
    #[command(flatten)]
    links: ItemLinks,
    #[command(flatten)]
    proof: ProofFlags,
    /// An item's schema; "" for none
    #[arg(long = "type", value_name = "SCHEMA")]
    item_type: Option<String>,
    #[arg(long, value_name = "TAG,…", value_delimiter = ',')]
    tags: Option<Vec<String>>,
    #[arg(long, value_name = "TRAIT,…", value_delimiter = ',')]
    traits: Option<Vec<String>>,
    /// A workflow's approval mode. It needs a person at a terminal, and is logged as their approval
    #[arg(long, value_parser = modes())]
    #[arg(conflicts_with_all = ["title", "goal", "criteria", "parent", "depends_on", "priority", "item_type", "tags", "traits", "complexity", "unblock_at", "relates_to", "checks", "paths"])]
    mode: Option<Mode>,
}

#[derive(clap::Args)]
pub struct ItemLinks {
    /// For an item's dependency, the role from which it counts as met [default: terminal]
    #[arg(long, value_name = "ID=ROLE,…", value_parser = thresholds)]
    pub unblock_at: Option<Thresholds>,
    /// The ids of related items, which hold nothing back
    #[arg(long, value_name = "ID,…", value_delimiter = ',')]
    pub relates_to: Option<Vec<String>>,
}

#[derive(clap::Args)]
pub struct ProofFlags {
    /// A shell command that must pass before an agent submits the work; may be repeated; "" for none
    #[arg(long = "check", value_name = "COMMAND")]
    checks: Option<Vec<String>>,
    /// The files that the work should change; may be repeated; "" for none
    #[arg(long = "path", value_name = "GLOB")]
    paths: Option<Vec<String>>,
}

impl From<ProofFlags> for Proof {
    fn from(flags: ProofFlags) -> Proof {
        Proof { checks: without_empty(flags.checks), paths: without_empty(flags.paths) }
    }
}

fn without_empty(list: Option<Vec<String>>) -> Option<Vec<String>> {
    list.map(|list| list.into_iter().filter(|entry| !entry.is_empty()).collect())
}

fn thresholds(typed: &str) -> Result<Thresholds, &'static str> {
    let pair =
        |entry: &str| entry.split_once('=').map(|(id, role)| (id.trim().to_owned(), role.trim().to_owned()));
    typed.split_terminator(',').map(pair).collect::<Option<_>>().ok_or("give pairs such as `I001=work`")
}

pub fn priorities() -> impl TypedValueParser<Value = Priority> {
    let names = Priority::ALL.iter().map(|priority| priority.name());
    PossibleValuesParser::new(names).map(|name| Priority::parse(&name).unwrap_or(Priority::Medium))
}

pub fn run(arguments: Arguments) -> Exit {
    if let Some(mode) = arguments.mode {
        return moves::run(&arguments.note, &Preview::Title(None), None, &|transaction, path, request| {
            approval::set_mode(transaction, path, mode, request)
        });
    }
    let edit = Edit {
        title: arguments.title,
        goal: arguments.goal,
        acceptance_criteria: arguments.criteria,
        parent_id: arguments.parent,
        depends_on: without_empty(arguments.depends_on),
        priority: arguments.priority,
        item_type: arguments.item_type,
        tags: without_empty(arguments.tags),
        traits: without_empty(arguments.traits),
        complexity: arguments.complexity,
        unblock_at: arguments.links.unblock_at,
        relates_to: without_empty(arguments.links.relates_to),
        proof: arguments.proof.into(),
    };
    moves::run(&arguments.note, &Preview::Title(None), None, &|transaction, path, request| {
        revise::edit(transaction, path, &edit, request)
    })
}

pub fn modes() -> impl TypedValueParser<Value = Mode> {
    let names = Mode::ALL.iter().map(|mode| PossibleValue::new(mode.name()).help(mode.meaning()));
    PossibleValuesParser::new(names).map(|name| Mode::parse(&name).unwrap_or(Mode::Manual))
}
