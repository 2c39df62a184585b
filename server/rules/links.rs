//! What the rules about `dependsOn` and about `parentId` share.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::facts::{Facts, MissingLink};
use super::fix::FixCommand;
use super::rule::Findings;
use crate::engine::cycles::{Link, describe_loop, loop_from};
use crate::engine::{Group, Node};
use crate::model::wording::nearest;
use crate::note::{Change, Key, Pointer};

/// Suggestions and shortest loops each cost a pass over the group, so only so many get one.
const MOST_SEARCHES: usize = 32;

/// `effect` says what follows from the id naming nothing.
pub fn report_missing<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>, link: Link, effect: &str) {
    let group = facts.group;
    let absence = if group.is_of_items() { "No item in this folder" } else { "No task in this workflow" };
    for (count, missing) in facts.missing_links.iter().filter(|missing| missing.link == link).enumerate() {
        let id = missing.id.as_str();
        let message = format!("{absence} has the id `{id}`, {effect}. Correct the id or remove it.");
        let diagnostic = findings.add(missing.file, missing.id.span, message);
        if count < MOST_SEARCHES
            && let Some(meant) = likely_id(group, missing)
        {
            diagnostic.offer_value("Change to", meant);
        }
        diagnostic.offer(format!("Remove `{id}`"), removal(&missing.node, link, missing.index));
        if !group.is_of_items() {
            diagnostic.offer(format!("Create the task `{id}`"), FixCommand::CreateTask(id.to_owned()));
        }
    }
}

/// The nearest id that is not linked yet, unless a link to it would close a loop.
fn likely_id<'a>(group: &Group<'a>, missing: &MissingLink) -> Option<&'a str> {
    let own = missing.node.id();
    let is_linked = |id: &str| missing.link.of(missing.node.entry).iter().any(|linked| linked.as_str() == id);
    let others = group.nodes.iter().map(Node::id).filter(|other| *other != own && !is_linked(other));
    let meant = nearest(missing.id.as_str(), others)?;
    (!leads_to(group, missing.link, meant, own)).then_some(meant)
}

fn leads_to<'a>(group: &Group<'a>, link: Link, from: &'a str, to: &str) -> bool {
    let mut seen = FxHashSet::default();
    let mut pending = vec![from];
    while let Some(id) = pending.pop() {
        if id == to {
            return true;
        }
        if let Some(node) = group.node(id)
            && seen.insert(id)
        {
            pending.extend(link.of(node.entry).iter().map(|next| next.as_str()));
        }
    }
    false
}

/// Reports each member of each loop. `message` is given the member's id and the way round.
pub fn report_cycles<'a>(
    facts: &Facts<'_, 'a>,
    findings: &mut Findings<'a>,
    link: Link,
    message: fn(&str, &str) -> String,
) {
    for (_, cycle) in facts.cycles.iter().filter(|(own, _)| *own == link) {
        for at in cycle {
            let node = &facts.group.nodes[*at];
            let Some(file) = facts.file_with_links(node) else { continue };
            let Some((next, route)) = way_round(facts.group, *at, cycle, link) else { continue };
            let ids = link.of(node.entry);
            let Some(index) = ids.iter().position(|id| id.as_str() == next.id()) else { continue };
            let diagnostic = findings.add(file, ids[index].span, message(node.id(), &route));
            diagnostic.offer(format!("Remove `{}`", next.id()), removal(node, link, index));
            if let Some(next_file) = facts.file_with_links(&next)
                && next.id() != node.id()
            {
                diagnostic.see(next_file, next.entry.id.span, "The next in the loop.");
            }
        }
    }
}

/// The node that follows the one at `at` in its loop, and the loop in words.
fn way_round<'a>(group: &Group<'a>, at: usize, cycle: &[usize], link: Link) -> Option<(Node<'a>, String)> {
    if cycle.len() <= MOST_SEARCHES {
        let way = loop_from(group, at, cycle, link);
        return Some((group.nodes[*way.get(1).unwrap_or(&at)], describe_loop(group, &way)));
    }
    let node = &group.nodes[at];
    let mut targets = link.of(node.entry).iter().filter_map(|id| group.position(id.as_str()));
    let next = group.nodes[targets.find(|next| cycle.binary_search(next).is_ok())?];
    Some((next, format!("{0} → {1} → … → {0}", node.id(), next.id())))
}

fn removal(node: &Node, link: Link, index: usize) -> Change {
    // A task without a note has its links in the mirror.
    let entry = node.file.is_none().then(|| node.id().to_owned());
    match link {
        Link::Dependency => Change::Remove(Pointer { entry, key: Key::DependsOn }, index),
        Link::Parent => Change::Set(Pointer { entry, key: Key::ParentId }, Value::Null),
    }
}
