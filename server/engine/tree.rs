//! An item with all that is under it, in an order in which each can be ended.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Group, Node};
use crate::engine::cascade::children;

pub struct TreeStep<'a> {
    pub node: Node<'a>,
    /// Its children, and its dependencies within the tree.
    pub waits_for: Vec<&'a str>,
}

/// Each step comes after those that it waits for. Steps that wait for each other come last.
pub fn tree_in_order<'a>(group: &Group<'a>, root: &str) -> Vec<TreeStep<'a>> {
    let children = children(group);
    let children_of = |node: &Node| children.get(node.id()).into_iter().flatten().copied();
    let mut members = Vec::from_iter(group.node(root));
    let mut inside = FxHashSet::from_iter(members.iter().map(|node| node.id()));
    let mut next = 0;
    while let Some(node) = members.get(next).copied() {
        members.extend(children_of(node).filter(|child| inside.insert(child.id())));
        next += 1;
    }
    let step = |node: &Node<'a>| {
        let dependencies = group.dependencies(node).into_iter().filter(|id| inside.contains(id));
        TreeStep { node: *node, waits_for: dependencies.chain(children_of(node).map(Node::id)).collect() }
    };
    in_order(members.into_iter().map(step).collect())
}

fn in_order(steps: Vec<TreeStep>) -> Vec<TreeStep> {
    let mut waiting: Vec<_> = steps.iter().map(|step| step.waits_for.len()).collect();
    let mut waiters: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (at, step) in steps.iter().enumerate() {
        step.waits_for.iter().for_each(|id| waiters.entry(*id).or_default().push(at));
    }
    let mut free: VecDeque<_> = (0..steps.len()).filter(|at| waiting[*at] == 0).collect();
    let mut left: Vec<_> = steps.into_iter().map(Some).collect();
    let mut ordered = Vec::new();
    while let Some(step) = free.pop_front().and_then(|at| left[at].take()) {
        for at in waiters.get(step.node.id()).into_iter().flatten() {
            waiting[*at] -= 1;
            free.extend((waiting[*at] == 0).then_some(*at));
        }
        ordered.push(step);
    }
    ordered.extend(left.into_iter().flatten());
    ordered
}
