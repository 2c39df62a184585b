//! Turns loaded notes into what a person or an agent is shown. It changes nothing.

pub mod archive_choices;
pub mod assignment;
pub mod base;
pub mod board;
pub mod board_filter;
pub mod card;
pub mod check;
pub mod checks;
pub mod code;
pub mod code_edit;
pub mod context;
pub mod direct_edit;
pub mod invisible;
pub mod item_choices;
pub mod next;
pub mod offers;
pub mod progress;
pub mod questions;
pub mod report;
pub mod review;
pub mod search;
pub mod section_pages;
mod seen;
pub mod symbols;

pub use seen::Seen;
