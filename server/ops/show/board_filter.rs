//! Narrowing a board to the cards that someone asks for. What waits for a decision always stays.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::engine::{Filter, Group};
use crate::model::Priority;
use crate::ops::show::board::Board;
use crate::ops::show::card::{Card, Viewer};
use crate::ops::show::search::fold::fold;

/// A card must fit every field that is given.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BoardFilter {
    /// Words, each of which is in its id, title, owner, label, type or tags.
    pub text: Option<String>,
    pub tag: Option<String>,
    pub item_type: Option<String>,
    pub priority: Option<Priority>,
    /// Archived boards and cards show too.
    pub with_archived: Option<bool>,
}

/// What a filter did to a board, and what the whole board can be filtered by.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Filtered {
    /// How many cards were left out.
    pub hidden: usize,
    pub tags: Vec<String>,
    pub types: Vec<String>,
    pub priorities: Vec<Priority>,
}

impl BoardFilter {
    pub fn apply(&self, board: &mut Board, group: &Group, viewer: &Viewer) -> Filtered {
        let filter = Filter {
            tags: self.tag.clone().map(|tag| vec![tag]),
            item_type: self.item_type.clone(),
            priority: self.priority,
            ..Filter::default()
        };
        let refused = group.members.iter().filter(|file| !filter.admits(file));
        let refused: FxHashSet<_> =
            refused.map(|file| (viewer.locate)(&file.path).as_str().to_owned()).collect();
        let text = fold(self.text.as_deref().unwrap_or_default());
        let fits = |card: &Card| !refused.contains(card.location.as_str()) && has_words(card, &text);

        let (mut hidden, mut tags, mut types) = (0, BTreeSet::new(), BTreeSet::new());
        for cards in board.columns.iter_mut().map(|column| &mut column.cards).chain([&mut board.runs]) {
            tags.extend(cards.iter().flat_map(|card| card.tags.clone()));
            types.extend(cards.iter().filter_map(|card| card.item_type.clone()));
            let before = cards.len();
            cards.retain(|card| card.gate.is_some() || fits(card));
            hidden += before - cards.len();
        }
        Filtered {
            hidden,
            tags: tags.into_iter().collect(),
            types: types.into_iter().collect(),
            priorities: Priority::ALL.to_vec(),
        }
    }
}

fn has_words(card: &Card, words: &str) -> bool {
    words.split_whitespace().all(|word| {
        let optional = [&card.owner, &card.label, &card.item_type].into_iter().flatten();
        let mut texts = [&card.id, &card.title].into_iter().chain(optional).chain(&card.tags);
        // A card shows each tag with a `#`.
        let is_tag = word
            .strip_prefix('#')
            .is_some_and(|name| card.tags.iter().any(|tag| fold(tag).starts_with(name)));
        is_tag || texts.any(|text| fold(text).contains(word))
    })
}
