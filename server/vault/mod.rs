//! The notes on disk: finding, indexing, watching and writing them.

pub mod config;
mod family;
mod file;
pub mod graph;
mod index;
mod place;
pub mod store;
mod survey;
pub mod walk;
pub mod watch;

pub use config::Config;
pub use family::{Family, Node};
pub use file::{NoteFile, Standing, is_markdown, locate, name_of, read_text};
pub use index::{Group, Index, Scope};
pub use place::{Place, Places};
pub use survey::Survey;
