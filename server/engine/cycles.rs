//! Loops among dependencies and parents, found in linear time and without recursion.

use std::collections::VecDeque;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::Group;
use crate::note::{Entry, Text};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Link {
    Dependency,
    Parent,
}

impl Link {
    pub fn of(self, entry: &Entry) -> &[Text] {
        match self {
            Link::Dependency => &entry.depends_on,
            Link::Parent => entry.parent.as_slice(),
        }
    }
}

fn targets(group: &Group, from: usize, link: Link) -> impl Iterator<Item = usize> {
    link.of(group.nodes[from].entry).iter().filter_map(|id| group.position(id.as_str()))
}

/// Each set of nodes that lead to one another, as sorted positions.
pub fn cycles(group: &Group, link: Link) -> Vec<Vec<usize>> {
    let edges = || {
        (0..group.nodes.len())
            .flat_map(|from| targets(group, from, link).map(move |to| (from as u32, to as u32)))
    };
    // Plans mostly list a task after what it waits for, and then there can be no loop.
    if edges().all(|(from, to)| to < from) {
        return Vec::new();
    }
    let graph = DiGraph::<(), ()>::from_edges(edges());
    let is_loop = |set: &Vec<NodeIndex>| set.len() > 1 || graph.contains_edge(set[0], set[0]);
    let sorted = |set: Vec<NodeIndex>| {
        let mut positions: Vec<_> = set.into_iter().map(NodeIndex::index).collect();
        positions.sort_unstable();
        positions
    };
    kosaraju_scc(&graph).into_iter().filter(is_loop).map(sorted).collect()
}

/// For each node, the length of the longest chain that it waits for. A loop counts for nothing.
pub fn depths(group: &Group) -> Vec<usize> {
    let mut graph = DiGraph::<(), ()>::new();
    let nodes: Vec<_> = group.nodes.iter().map(|_| graph.add_node(())).collect();
    for from in &nodes {
        graph.extend_with_edges(targets(group, from.index(), Link::Dependency).map(|to| (*from, nodes[to])));
    }
    let mut depths = vec![0; nodes.len()];
    // Each set comes after those that it leads to.
    for set in kosaraju_scc(&graph).into_iter().filter(|set| set.len() == 1) {
        let at = set[0].index();
        depths[at] = targets(group, at, Link::Dependency).map(|to| depths[to] + 1).max().unwrap_or(0);
    }
    depths
}

/// The shortest way from `start` back to itself within its cycle, without the closing `start`.
pub fn loop_from(group: &Group, start: usize, cycle: &[usize], link: Link) -> Vec<usize> {
    let mut came_from = FxHashMap::default();
    let mut queue = VecDeque::from([start]);
    while let Some(at) = queue.pop_front() {
        for next in targets(group, at, link).filter(|next| cycle.binary_search(next).is_ok()) {
            if next == start {
                let mut way: Vec<_> =
                    std::iter::successors(Some(at), |at| came_from.get(at).copied()).collect();
                way.reverse();
                return way;
            }
            came_from.entry(next).or_insert_with(|| {
                queue.push_back(next);
                at
            });
        }
    }
    vec![start]
}

/// "A → B → A", cut short when the loop is long.
pub fn describe_loop(group: &Group, way: &[usize]) -> String {
    const SHOWN: usize = 8;
    let mut names: Vec<_> = way.iter().take(SHOWN).map(|at| group.nodes[*at].id()).collect();
    names.extend((way.len() > SHOWN).then_some("…"));
    names.push(group.nodes[way[0]].id());
    names.join(" → ")
}
