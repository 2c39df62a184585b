//! What `--tools core` lists: ten tools without their rare arguments, and each argument in one spelling.

use serde_json::{Map, Value};

use super::schema;
use super::tools::{self, Tool};

/// Each with the arguments that are not listed for it. They are taken all the same.
const CORE: [(&str, &[&str]); 10] = [
    ("start_work", &[]),
    ("submit_work", &[]),
    ("ask_user", &[]),
    ("wait_for_work", &["folder"]),
    ("create_agent_workflow", &["approval_mode", "item_type", "parent_id"]),
    ("revise_plan", &["item_type"]),
    ("create_item", &["id", "relatesTo", "traits", "unblockAt"]),
    ("get_context", &[]),
    ("search_notes", &["folder", "itemType", "parentId", "priority", "tags"]),
    (ADVANCE, &["workflowId"]),
];
const NEVER_LISTED: &[&str] = &["complexity", "expected_updated_at", "limit"];

/// The other tools make all the usual moves, which leaves this one for work that has to stop.
const ADVANCE: &str = "advance_agent_state";
const ADVANCE_TO_STOP: &str = "Stop work that you cannot do: `to` is `blocked`, and summary tells the user why. \
get_context lists other moves.";

pub fn listed() -> impl Iterator<Item = (&'static Tool, &'static str, Map<String, Value>)> {
    CORE.iter().filter_map(|(name, unlisted)| {
        let tool = tools::ALL.iter().find(|tool| tool.name == *name)?;
        let mut schema = tool.schema.clone();
        schema::visit(&mut schema, &|keywords| shorten(keywords, unlisted));
        let description = if *name == ADVANCE { ADVANCE_TO_STOP } else { tool.description };
        Some((tool, description, schema::published(&schema)))
    })
}

fn shorten(keywords: &mut Map<String, Value>, unlisted: &[&str]) {
    let Some(Value::Object(properties)) = keywords.get_mut("properties") else { return };
    let is_listed = |name: &str| !unlisted.contains(&name) && !NEVER_LISTED.contains(&name);
    let listed = std::mem::take(properties).into_iter().filter(|(name, _)| is_listed(name));
    *properties = listed.map(|(name, property)| (camel_case(&name), property)).collect();
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |joined, word| joined + &word[..1].to_uppercase() + &word[1..])
}
