//! `agent-notes inbox`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::board::{line, viewer};
use super::terminal::{
    BOLD, DIM, styled, {self},
};
use crate::cli::names;
use crate::cli::terminal::Exit;
use crate::ops::show::board::Inbox;
use crate::ops::show::card::{Card, Viewer};
use crate::vault::Loader;

const MOST_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder, or any note of one workflow [default: the project's notes]
    path: Option<PathBuf>,
    #[arg(long, default_value = "text", value_parser = ["text", "json"])]
    format: String,
    /// The same as --format json
    #[arg(long)]
    json: bool,
    /// List everything, and archived work too
    #[arg(long)]
    all: bool,
}

pub fn run(arguments: &Arguments) -> Exit {
    let selection = names::live_notes_with_branches(arguments.path.as_deref(), Loader::disk())?;
    let viewer = Viewer { sees_archived: arguments.all, ..viewer() };
    let mut inbox = Inbox::default();
    selection.groups().for_each(|group| inbox.add(&group, &viewer));
    inbox.order_ready(&selection.index, &viewer);
    if arguments.json || arguments.format == "json" {
        return terminal::print_json(&inbox).map(|()| ExitCode::SUCCESS);
    }
    let mut trays =
        vec![("Waiting for a decision", &inbox.waiting), ("Ready", &inbox.ready), ("Stuck", &inbox.stuck)];
    let rare = [("Approved, but not merged", &inbox.unmerged), ("Archived", &inbox.archived)];
    trays.extend(rare.into_iter().filter(|(_, cards)| !cards.is_empty()));
    let most = if arguments.all { usize::MAX } else { MOST_SHOWN };
    let trays: Vec<_> = trays.into_iter().map(|(name, cards)| tray(name, cards, most)).collect();
    terminal::print(&trays.join("\n")).map(|()| ExitCode::SUCCESS)
}

fn tray(name: &str, cards: &[Card], most: usize) -> String {
    let entry = |card: &Card| {
        let status = styled(DIM, &format!("[{}]", card.status));
        format!("  {}  {status}\n    {}\n", line(card), styled(DIM, card.location.as_str()))
    };
    let entries: String = cards.iter().take(most).map(entry).collect();
    let rest = match cards.len().saturating_sub(most) {
        0 => String::new(),
        more => format!(
            "  … and {more} more. `--all` lists them; a folder or a workflow's id narrows the list.\n"
        ),
    };
    format!("{} ({})\n{entries}{rest}", styled(BOLD, name), cards.len())
}
