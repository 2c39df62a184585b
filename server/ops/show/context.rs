//! All that someone needs in order to act on one note: its card, its prose, its required notes and its log.

use schemars::JsonSchema;
use serde::Serialize;

use crate::engine::Group;
use crate::index::NoteFile;
use crate::model::schema::SectionSpec;
use crate::model::wording::excerpt;
use crate::model::{EventKind, Kind, Mode, Part, Status};
use crate::note::{Document, Encoding, Event, template};
use crate::ops::show::card::{Card, CardBuilder, Viewer};
use crate::ops::show::questions::Answer;

/// How many characters of each section a note's context holds.
pub const LONGEST_SECTION: usize = 4000;

#[derive(Debug, Serialize, JsonSchema)]
pub struct Context {
    #[serde(flatten)]
    pub contents: Contents,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workflow: Option<Card>,
    /// The workflow's tasks, or the folder's items.
    pub tasks: Vec<Card>,
    /// The line of each event's heading, from zero, for an editor to fold the log by.
    #[serde(rename = "eventHeadings")]
    pub event_headings: Vec<u32>,
}

/// What the note itself holds.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Contents {
    #[serde(flatten)]
    pub card: Card,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<Mode>,
    /// The commands that must pass, the config's too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
    pub sections: Vec<Prose>,
    pub notes: Vec<RequiredSection>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<Answer>,
    pub events: Vec<LoggedEvent>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Prose {
    pub key: String,
    pub text: String,
    /// The section goes on after this text.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
    /// False for a section of a plan that was written or changed after the user approved it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approved: Option<bool>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct RequiredSection {
    #[serde(flatten)]
    pub spec: SectionSpec,
    pub role: Status,
    pub required: bool,
    pub filled: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct LoggedEvent {
    #[serde(flatten)]
    pub event: Event,
    /// From zero.
    pub line: u32,
}

impl Prose {
    pub fn judged(self, group: &Group, file: &NoteFile) -> Prose {
        let is_approved = group.is_approved_section(file, &Part::of_section(&self.key));
        Prose { approved: is_approved.filter(|is_approved| !is_approved), ..self }
    }
}

/// The sections that hold text, each cut to `longest` characters.
pub(super) fn prose(file: &NoteFile, document: &Document, longest: usize) -> Vec<Prose> {
    let read = |section: crate::note::Section| {
        let text = document.prose(section.body);
        Prose {
            truncated: text.chars().nth(longest).is_some(),
            text: shortened(text, longest),
            approved: None,
            key: section.slug,
        }
    };
    let sections = document.named_sections(&file.settings.config.schemas);
    sections.into_iter().map(read).filter(|section| !section.text.is_empty()).collect()
}

pub fn shortened(text: String, longest: usize) -> String {
    match text.char_indices().nth(longest) {
        Some((at, _)) => format!("{}…", &text[..at]),
        None => text,
    }
}

/// What a decision at a gate rests on, as headings and texts: the criteria and the evidence.
pub fn grounds(file: &NoteFile, document: &Document) -> Vec<(String, String)> {
    const LONGEST: usize = 700;
    let sections = prose(file, document, LONGEST);
    let section =
        |keys: &[&str]| keys.iter().find_map(|key| sections.iter().find(|section| section.key == *key));
    // The prose about a command may say anything.
    let command = file.note.metadata.command.as_ref().map(|command| Prose {
        key: "command".into(),
        text: command.0.to_string(),
        truncated: false,
        approved: None,
    });
    let written = [command.as_ref().or(section(&["acceptance-criteria", "goal"])), section(&["evidence"])]
        .into_iter()
        .flatten();
    let is_decision = |event: &Event| EventKind::parse(&event.kind).is_some_and(EventKind::is_decision);
    let newest_first =
        document.events().into_iter().rev().map(|(_, event)| event).filter(|event| !is_decision(event));
    let logged = newest_first.filter_map(|event| {
        Some((format!("Latest evidence, from {}", excerpt(&event.actor)), shortened(event.summary?, LONGEST)))
    });
    written
        .map(|section| (template::title_of_key(&section.key), section.text.clone()))
        .chain(logged.take(1))
        .collect()
}

pub fn context(group: &Group, file: &NoteFile, document: &Document, viewer: &Viewer) -> Context {
    let cards = CardBuilder::new(group, viewer);
    Context {
        contents: contents(&cards, file, document),
        workflow: group.head.filter(|head| !head.is_same(file)).map(|head| cards.card(head)),
        tasks: group.nodes.iter().filter_map(|node| cards.card_of(node)).collect(),
        event_headings: document
            .event_headings()
            .iter()
            .map(|span| file.note.lines.position(span.start(), Encoding::Utf8).0)
            .collect(),
    }
}

pub fn contents(cards: &CardBuilder, file: &NoteFile, document: &Document) -> Contents {
    let wanted = |spec: &SectionSpec| RequiredSection {
        spec: spec.clone(),
        role: spec.phase,
        required: spec.required,
        filled: file.note.section(&spec.slug).is_some_and(|section| section.length > 0),
    };
    let logged = |(span, event): (crate::note::Span, Event)| LoggedEvent {
        event: event.without_covers(),
        line: file.note.lines.position(span.start(), Encoding::Utf8).0,
    };
    Contents {
        card: cards.card(file),
        mode: (!file.note.is(Kind::Item)).then(|| cards.group.policy(file).mode),
        checks: file.check_commands().into_iter().map(str::to_owned).collect(),
        paths: file.note.metadata.paths.iter().map(ToString::to_string).collect(),
        sections: prose(file, document, LONGEST_SECTION)
            .into_iter()
            .map(|own| own.judged(cards.group, file))
            .collect(),
        notes: file.section_specs().iter().map(|spec| wanted(spec)).collect(),
        answers: Answer::all_of(&file.note),
        events: document.events().into_iter().map(logged).collect(),
    }
}
