//! What the tools answer.

use serde::Serialize;
use serde_json::json;

use crate::model::schema::SectionSpec;
use crate::ops::show::board::Heading;
use crate::ops::show::card::Card;
use crate::ops::show::check::DiagnosticReply;
use crate::ops::show::code::MissingCommit;
use crate::ops::show::context::{Contents, Prose};
use crate::ops::show::questions::Answer;

/// What a write came to, with the note's name and what its next move still needs.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Written<T> {
    #[serde(flatten)]
    pub result: T,
    pub name: String,
    /// The files that a scaffold wrote.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub written: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing_notes: Option<Vec<SectionSpec>>,
}

/// Where a page stands in its list.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Page {
    pub total: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
}

/// A card in a list. It is sent without its moves, and without what is empty, to spare an agent's tokens.
pub struct BriefCard(pub Card);

impl Serialize for BriefCard {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let card = json!(self.0);
        let members = card.as_object().into_iter().flatten();
        serializer.collect_map(members.filter(|(key, value)| {
            !matches!(key.as_str(), "moves" | "revision" | "board") && **value != json!([])
        }))
    }
}

#[derive(Serialize)]
pub struct FreeWork {
    pub items: Vec<BriefCard>,
    /// What the caller has claimed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub held: Vec<BriefCard>,
    #[serde(flatten)]
    pub page: Page,
    /// Why nothing is free.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum ContextReply {
    Boards {
        boards: Vec<Heading>,
        #[serde(flatten)]
        page: Page,
    },
    Section {
        name: String,
        updated_at: String,
        sections: [Prose; 1],
        #[serde(flatten)]
        page: Page,
    },
    Note {
        #[serde(flatten)]
        contents: Box<Contents>,
        event_count: usize,
        workflow: Option<Box<BriefCard>>,
        tasks: Vec<BriefCard>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        missing_commits: Vec<MissingCommit>,
        #[serde(flatten)]
        page: Page,
    },
}

#[derive(Serialize)]
pub struct Checked {
    pub diagnostics: Vec<DiagnosticReply>,
    #[serde(flatten)]
    pub page: Page,
    pub notes: usize,
}

#[derive(Serialize)]
#[serde(tag = "reason", rename_all = "lowercase")]
pub enum Waited {
    Decision {
        #[serde(flatten)]
        note: Box<BriefCard>,
        /// False for a note that does not wait, though nobody has decided on it.
        decided: bool,
    },
    Answer {
        id: String,
        name: String,
        #[serde(flatten)]
        answer: Answer,
    },
    Work {
        items: Vec<BriefCard>,
    },
    Timeout {
        message: &'static str,
    },
}
