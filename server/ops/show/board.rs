//! The board of one workflow or of one folder's items, and the inbox across all of them.

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;

use crate::engine::archive::archived;
use crate::engine::cycles::{Link, cycles, describe_loop, loop_from};
use crate::engine::worktrees::is_copy;
use crate::engine::{Group, Tray};
use crate::index::Index;
use crate::model::names::natural_order;
use crate::model::{Kind, Mode, Status};
use crate::ops::load::Work;
use crate::ops::show::card::{BoardName, Card, CardBuilder, Location, Viewer};

/// What a picker shows of a board.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Heading {
    /// The workflow note, or the folder of the items.
    #[serde(flatten)]
    pub location: Location,
    pub kind: Kind,
    pub id: String,
    pub title: String,
    pub waiting: usize,
    pub finished: usize,
    pub total: usize,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Board {
    #[serde(flatten)]
    pub heading: Heading,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workflow: Option<Card>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<Mode>,
    pub columns: Vec<Column>,
    pub runs: Vec<Card>,
    /// Missing dependencies and loops, in words.
    pub problems: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Column {
    pub status: &'static str,
    pub cards: Vec<Card>,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Inbox {
    pub waiting: Vec<Card>,
    pub ready: Vec<Card>,
    pub stuck: Vec<Card>,
    pub in_progress: Vec<Card>,
    /// Approved work whose code the target branch lacks.
    pub unmerged: Vec<Card>,
    /// Only when it was asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub archived: Vec<Card>,
}

/// `None` for copies, for notes that have lost their workflow, and where all is archived.
pub fn heading(group: &Group, viewer: &Viewer) -> Option<Heading> {
    let BoardName { location, id, title } = BoardName::of(group, viewer).filter(|_| !is_copy(group))?;
    let hidden = if viewer.sees_archived { 0 } else { archived(group).count() };
    if hidden > 0 && (group.head.is_some() || hidden == group.members.len()) {
        return None;
    }
    Some(Heading {
        location,
        kind: if group.is_of_items() { Kind::Item } else { Kind::Workflow },
        id,
        title,
        waiting: group.waiting().count(),
        finished: group.finished_count() - hidden,
        total: group.planned().count() - hidden,
    })
}

pub fn board(group: &Group, viewer: &Viewer) -> Option<Board> {
    let heading = heading(group, viewer)?;
    let cards = CardBuilder::new(group, viewer);
    let kind = if group.is_of_items() { Kind::Item } else { Kind::Task };
    let mut columns: Vec<_> = kind
        .statuses()
        .map(Status::name)
        .chain(["unknown"])
        .map(|status| Column { status, cards: Vec::new() })
        .collect();
    let mut problems = Vec::new();
    for (node, card) in group.nodes.iter().filter_map(|node| Some((node, cards.card_of(node)?))) {
        if card.dropped && card.gate.is_none() || card.archived && !viewer.sees_archived {
            continue;
        }
        problems.extend(
            card.waits_for
                .iter()
                .filter(|wanted| wanted.missing)
                .map(|wanted| format!("{} waits for {}, which does not exist.", card.id, wanted.id)),
        );
        let column =
            kind.statuses().position(|status| Some(status) == node.status()).unwrap_or(columns.len() - 1);
        columns[column].cards.push(card);
    }
    if group.is_of_items() {
        columns
            .iter_mut()
            .for_each(|column| column.cards.sort_by(|a, b| natural_order(&a.id).cmp(&natural_order(&b.id))));
    }
    let always = kind
        .statuses()
        .position(|status| matches!(status, Status::Done | Status::Terminal))
        .unwrap_or_default();
    let columns = columns
        .into_iter()
        .enumerate()
        .filter(|(at, column)| *at <= always || !column.cards.is_empty())
        .map(|(_, column)| column)
        .collect();
    for (link, name) in [(Link::Dependency, "Dependency"), (Link::Parent, "Parent")] {
        problems.extend(cycles(group, link).iter().map(|cycle| {
            format!("{name} loop: {}.", describe_loop(group, &loop_from(group, cycle[0], cycle, link)))
        }));
    }
    Some(Board {
        heading,
        workflow: group.head.map(|head| cards.card(head)),
        mode: group.head.map(|head| group.policy(head).mode),
        columns,
        runs: group.of_kind(Kind::Run).map(|run| cards.card(run)).collect(),
        problems,
    })
}

impl Inbox {
    pub fn add(&mut self, group: &Group, viewer: &Viewer) {
        let cards = CardBuilder::new(group, viewer);
        for (tray, file) in group.inbox(viewer.now) {
            let tray = match tray {
                Tray::Waiting => &mut self.waiting,
                Tray::Ready => &mut self.ready,
                Tray::Stuck => &mut self.stuck,
                Tray::InProgress => &mut self.in_progress,
            };
            tray.push(cards.card(file));
        }
        self.unmerged.extend(group.unmerged().map(|file| cards.card(file)));
        if viewer.sees_archived {
            self.archived.extend(archived(group).map(|file| cards.card(file)));
        }
    }

    /// Puts ready work in the order in which agents are offered it.
    pub fn order_ready(&mut self, index: &Index, viewer: &Viewer) {
        let work = Work::of(index.clone(), viewer.now);
        let free = work.free(&viewer.actor, |_| true);
        let places: FxHashMap<_, _> = free.iter().map(|file| (viewer.locate)(&file.path)).zip(0..).collect();
        self.ready.sort_by_cached_key(|card| places.get(&card.location).copied().unwrap_or(usize::MAX));
    }
}
