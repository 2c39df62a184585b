//! `agent-notes inbox`.

use std::path::PathBuf;
use std::process::ExitCode;

use jiff::tz::TimeZone;

use super::board::{line, viewer};
use super::terminal::{
    BOLD, DIM, harmless, styled, {self},
};
use crate::cli::names;
use crate::cli::terminal::Exit;
use crate::model::Status;
use crate::model::time::parse_time;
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
    let rare = [
        ("In progress", &inbox.in_progress),
        ("Approved, but not merged", &inbox.unmerged),
        ("Archived", &inbox.archived),
    ];
    trays.extend(rare.into_iter().filter(|(_, cards)| !cards.is_empty()));
    let most = if arguments.all { usize::MAX } else { MOST_SHOWN };
    let trays: Vec<_> = trays.into_iter().map(|(name, cards)| tray(name, cards, most)).collect();
    terminal::print(&trays.join("\n")).map(|()| ExitCode::SUCCESS)
}

fn tray(name: &str, cards: &[Card], most: usize) -> String {
    let entry = |card: &Card| {
        let status = styled(DIM, &format!("[{}]", card.status));
        let more: String = details(card).iter().map(|line| format!("    {line}\n")).collect();
        format!("  {}  {status}\n{more}    {}\n", line(card), styled(DIM, card.location.as_str()))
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

/// What the agent asks, since when it works, or why the work has stopped.
fn details(card: &Card) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(question) = &card.question {
        lines.extend(question.text.lines().map(harmless));
        lines.extend(question.options.iter().map(|option| format!("- {}", harmless(option))));
    }
    let since = card.progress.as_ref().filter(|_| card.gate.is_none()).and_then(|own| parse_time(&own.since));
    lines.extend(
        since.map(|at| TimeZone::system().to_datetime(at).strftime("Since %Y-%m-%d %H:%M").to_string()),
    );
    let rejection = card.rejection.as_ref().filter(|_| card.status == Status::Blocked.name());
    let reason = card.blocked_reason.as_deref().or(rejection.and_then(|own| own.reason.as_deref()));
    lines.extend(reason.map(|reason| format!("Reason: {}", harmless(reason))));
    lines
}
