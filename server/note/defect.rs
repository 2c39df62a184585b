//! What can be wrong with a note by itself. The wording is here because a refusal to write the note
//! quotes it; the rules add the fixes.

use std::fmt;

use super::event::REQUIRED;
use super::fields::SCHEMA_VERSION;
use super::limits::MAX_DEPTH;
use super::lines::Span;
use super::outline::Form;
use crate::model::wording::{excerpt, list};
use crate::model::{Code, Kind, Mode};

#[derive(Debug, Clone, PartialEq)]
pub struct Defect {
    pub kind: DefectKind,
    pub span: Span,
    pub code: Code,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum DataBlock {
    Metadata,
    Event,
}

#[derive(Debug, Clone, PartialEq)]
pub enum DefectKind {
    /// Found and worded by whoever read the file.
    Unreadable {
        code: Code,
        message: String,
    },
    MergeConflict {
        end: Span,
    },
    UnclosedBlock(Form),
    /// It ends in a comment or an element that would swallow the next event.
    UnclosedEnd,
    SecondMetadata {
        first: Span,
    },
    TooDeep,
    NotAnObject(DataBlock),
    /// With every trailing comma of the block in order, and for the metadata those of the log too.
    TrailingCommas {
        part: DataBlock,
        commas: Vec<Span>,
    },
    BrokenJson {
        part: DataBlock,
        reason: String,
    },
    NewerVersion(String),
    IncompleteEvent,
    MissingFields(Vec<&'static str>),
    RepeatedKey {
        key: String,
        first: Span,
    },
    /// `can_rename` says that the object lacks the known key, and that the value would suit it.
    MisspelledKey {
        typed: String,
        known: &'static str,
        is_needed: bool,
        can_rename: bool,
    },
    /// `better` is a whole value, and JSON that could stand in its place.
    WrongValue {
        name: String,
        expected: String,
        is_vital: bool,
        better: Option<(Span, String)>,
    },
    EntryIsNoObject,
    UnknownType(String),
    UnknownMode(String),
    UnknownStatus {
        typed: String,
        kind: Kind,
    },
}

impl Defect {
    /// A defect of a whole file, such as a config or a note whose text is out of reach.
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Defect {
        DefectKind::Unreadable { code, message: message.into() }.at(span)
    }

    /// The note's state cannot be trusted, so it is neither judged further nor written.
    pub fn is_fatal(&self) -> bool {
        match self.kind {
            DefectKind::MisspelledKey { is_needed, .. } => is_needed,
            DefectKind::WrongValue { is_vital, .. } => is_vital,
            DefectKind::UnknownMode(_) | DefectKind::UnknownStatus { .. } | DefectKind::UnclosedEnd => false,
            _ => true,
        }
    }

    pub fn bars_writes(&self) -> bool {
        self.is_fatal() || self.kind == DefectKind::UnclosedEnd
    }
}

impl DefectKind {
    pub(super) fn at(self, span: Span) -> Defect {
        Defect { span, code: self.code(), message: self.to_string(), kind: self }
    }

    fn code(&self) -> Code {
        match self {
            Self::Unreadable { code, .. } => *code,
            Self::MergeConflict { .. } => Code::MergeConflict,
            Self::SecondMetadata { .. } => Code::DuplicateMetadata,
            Self::UnclosedEnd => Code::UnreadableNote,
            Self::TooDeep => Code::LimitExceeded,
            Self::NewerVersion(_) => Code::UnsupportedVersion,
            Self::UnknownStatus { .. } => Code::UnknownStatus,
            Self::UnclosedBlock(_)
            | Self::NotAnObject(_)
            | Self::TrailingCommas { .. }
            | Self::BrokenJson { .. } => Code::InvalidJson,
            Self::MisspelledKey { is_needed: true, .. } => Code::InvalidField,
            Self::MisspelledKey { .. } => Code::MisspelledField,
            Self::IncompleteEvent
            | Self::MissingFields(_)
            | Self::RepeatedKey { .. }
            | Self::WrongValue { .. }
            | Self::EntryIsNoObject
            | Self::UnknownType(_)
            | Self::UnknownMode(_) => Code::InvalidField,
        }
    }
}

impl fmt::Display for DataBlock {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == DataBlock::Metadata { "metadata" } else { "event" })
    }
}

impl fmt::Display for DefectKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unreadable { message, .. } => f.write_str(message),
            Self::MergeConflict { .. } => f.write_str(
                "A merge left conflict markers here. Keep the lines that you want and both sides' events, and delete the markers.",
            ),
            Self::UnclosedBlock(Form::Html) => {
                f.write_str("This code block is never closed. Add `</code></pre>`.")
            }
            Self::UnclosedBlock(Form::Markdown) => {
                f.write_str("This code block is never closed. Add its closing fence.")
            }
            Self::UnclosedEnd => f.write_str(
                "A comment (`<!--`) or an HTML element at its end is never closed, and would hide the next event. Close it.",
            ),
            Self::SecondMetadata { .. } => f.write_str("This note has a second metadata block. Keep one."),
            Self::TooDeep => write!(f, "This JSON nests more than {MAX_DEPTH} levels deep. Flatten it."),
            Self::NotAnObject(part) => write!(f, "The {part} must be a JSON object, in braces."),
            Self::TrailingCommas { part, .. } => {
                write!(f, "The {part} is not valid JSON: remove this trailing comma.")
            }
            Self::BrokenJson { part, reason } => write!(f, "The {part} is not valid JSON: {reason}."),
            Self::NewerVersion(version) => write!(
                f,
                "This note has format version {}, and this agent-notes reads up to {SCHEMA_VERSION}. \
                 Upgrade agent-notes.",
                excerpt(version)
            ),
            Self::IncompleteEvent => write!(f, "An event needs {}, each a string.", list(REQUIRED, "and")),
            Self::MissingFields(names) => {
                write!(f, "This object needs {}. Add what is missing.", list(names, "and"))
            }
            Self::RepeatedKey { key, .. } => {
                write!(f, "`{}` appears twice in this object. Keep one.", excerpt(key))
            }
            Self::MisspelledKey { typed, known, .. } => {
                write!(f, "`{}` is not a known field and is ignored. Did you mean `{known}`?", excerpt(typed))
            }
            Self::WrongValue { name, expected, .. } => write!(f, "`{name}` must be {expected}."),
            Self::EntryIsNoObject => f.write_str("An entry of `tasks` must be an object with an `id`."),
            Self::UnknownType(typed) => {
                write!(f, "`{}` is not a type of note. Use {}.", excerpt(typed), list(Kind::ALL, "or"))
            }
            Self::UnknownMode(typed) => write!(
                f,
                "`{}` is not an approval mode, so every gate is required. Use {}.",
                excerpt(typed),
                list(Mode::ALL, "or")
            ),
            Self::UnknownStatus { typed, kind } => write!(
                f,
                "`{}` is not a {kind} {}. Use {}.",
                excerpt(typed),
                kind.status_key(),
                list(kind.statuses(), "or")
            ),
        }
    }
}
