//! The words that every layer shares: kinds, statuses, gates, events and refusals.

/// Declares an enum whose variants each have one public spelling.
macro_rules! named_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[doc = $doc:literal])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[allow(clippy::enum_variant_names, reason = "a variant is spelled as its public name is")]
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        pub enum $name {
            $($(#[doc = $doc])* #[serde(rename = $text)] $variant,)*
        }

        #[allow(dead_code, reason = "not every enum needs every helper")]
        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }

            pub fn parse(text: &str) -> Option<Self> {
                match text { $($text => Some(Self::$variant),)* _ => None }
            }

            /// The variant's doc comment, which is written for users.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$variant => concat!($($doc),*).trim_ascii(),)* }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }
    };
}

mod actor;
pub mod approvers;
mod codes;
mod events;
mod gates;
mod globs;
mod lifecycle;
mod moves;
pub mod names;
mod parts;
pub mod paths;
pub mod portable;
mod priority;
mod refusal;
pub mod resources;
pub mod schema;
pub mod time;
pub mod wording;
mod worktrees;

pub use actor::{Actor, Connection};
pub use codes::{Code, Severity};
pub use events::{
    ARCHIVED, EventKind, PLAN_REVISED, QUESTION_ANSWERED, QUESTION_ASKED, REPLACED, SECTION_CHANGED,
    UNARCHIVED,
};
pub use gates::{Gate, GateState, Gates, Mode, PlanChanges, Policy, Subject};
pub use globs::Globs;
pub use lifecycle::{Kind, Status};
pub use moves::{Move, Target, Trigger};
pub use parts::{DifferenceKind, Part};
pub use priority::{Complexity, Priority};
pub use refusal::{Reason, Refusal, RefusalDetails};
pub use worktrees::{Repository, Worktrees};
