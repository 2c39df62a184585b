//! `agent-notes board`.

use std::fmt::Write as _;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::ValueEnum;
use jiff::Timestamp;
use serde_json::json;

use super::names;
use super::terminal::{
    BOLD, DIM, RED, YELLOW, harmless, styled, {self},
};
use crate::cli::terminal::Exit;
use crate::engine::archive::archived;
use crate::model::{Actor, Gate, Kind, Priority};
use crate::ops::show::board::{
    Board, {self},
};
use crate::ops::show::card::{Card, Location, Viewer};
use crate::ops::show::checks::CheckState;
use crate::ops::show::progress::Progress;
use crate::vault::Loader;

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    /// The dependency graph
    Mermaid,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder, or any note of one workflow [default: the project's notes]
    path: Option<PathBuf>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Show archived work too
    #[arg(long)]
    all: bool,
}

pub fn viewer() -> Viewer<'static> {
    Viewer {
        actor: Actor::User,
        now: Timestamp::now(),
        locate: &|path| Location::Path(terminal::shown(path)),
        sees_archived: false,
    }
}

pub fn run(arguments: &Arguments) -> Exit {
    let selection = names::live_notes_with_branches(arguments.path.as_deref(), Loader::disk())?;
    let viewer = Viewer { sees_archived: arguments.all, ..viewer() };
    let boards: Vec<_> = selection.groups().filter_map(|group| board::board(&group, &viewer)).collect();
    match arguments.format {
        Format::Json => terminal::print_json(&json!({ "boards": boards }))?,
        Format::Mermaid => terminal::print(&mermaid(&boards))?,
        Format::Text => {
            let mut parts: Vec<_> = boards.iter().map(text).collect();
            let archived: usize = selection.groups().map(|group| archived(&group).count()).sum();
            if archived > 0 && !arguments.all {
                parts.push(format!("{archived} archived. `--all` shows archived work.\n"));
            }
            if parts.is_empty() {
                parts.push("No workflow or item here. `agent-notes new` makes one.\n".to_owned());
            }
            terminal::print(&parts.join("\n"))?
        }
    }
    Ok(ExitCode::SUCCESS)
}

pub(super) fn line(card: &Card) -> String {
    let waits: Vec<_> = card
        .waits_for
        .iter()
        .map(|wanted| {
            if wanted.met {
                format!("{} ✓", wanted.id)
            } else {
                format!("{} ({})", wanted.id, wanted.status)
            }
        })
        .collect();
    let facts = [
        ("", card.label.clone().unwrap_or_default()),
        ("runs ", card.command.clone().unwrap_or_default()),
        ("owner ", card.owner.clone().filter(|_| card.progress.is_none()).unwrap_or_default()),
        ("by ", card.progress.as_ref().map(progress).unwrap_or_default()),
        ("found in ", card.found_in.clone().unwrap_or_default()),
        ("waits for ", waits.join(", ")),
        ("holds back ", card.holds_back.join(", ")),
        ("needs notes ", card.missing_notes.join(", ")),
    ];
    let facts: Vec<_> = facts
        .iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(name, value)| format!("{name}{value}"))
        .collect();
    let parts = [
        Some(format!("{} {}", styled(BOLD, &card.id), harmless(&card.title))),
        card.priority.filter(|priority| *priority != Priority::Medium).map(|priority| {
            styled(if priority == Priority::High { YELLOW } else { DIM }, &format!("{priority} priority"))
        }),
        (card.archived && matches!(card.kind, Kind::Workflow | Kind::Item)).then(|| styled(DIM, "archived")),
        card.unmerged.then(|| styled(YELLOW, "not merged")),
        card.check_summary.as_ref().map(|checks| {
            styled(if checks.state == CheckState::Passed { terminal::ADDED } else { RED }, &checks.text)
        }),
        card.gate.map(|gate| match gate {
            Gate::Question => styled(YELLOW, "question"),
            Gate::Close => styled(YELLOW, "ready to close"),
            _ => styled(YELLOW, &format!("{gate} gate")),
        }),
        (!facts.is_empty()).then(|| styled(DIM, &facts.join("; "))),
        card.fault.as_ref().map(|fault| styled(RED, fault)),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("  ")
}

fn progress(Progress { agent, branch, .. }: &Progress) -> String {
    branch.as_ref().map_or_else(|| agent.clone(), |branch| format!("{agent} on {branch}"))
}

fn text(board: &Board) -> String {
    let heading = &board.heading;
    let mut text = board
        .workflow
        .as_ref()
        .map_or_else(|| styled(BOLD, &format!("Items in {}", heading.location.as_str())), line);
    let state = board
        .workflow
        .as_ref()
        .zip(board.mode)
        .map(|(card, mode)| format!("{}, mode {mode}, ", card.status))
        .unwrap_or_default();
    let _ = writeln!(
        text,
        "\n{}",
        styled(DIM, &format!("{state}{} of {} finished", heading.finished, heading.total))
    );
    for column in &board.columns {
        for (at, card) in column.cards.iter().enumerate() {
            let _ = writeln!(text, "  {:<9} {}", if at == 0 { column.status } else { "" }, line(card));
        }
    }
    for (at, run) in board.runs.iter().enumerate() {
        let _ = writeln!(
            text,
            "  {:<9} {}  {}",
            if at == 0 { "runs" } else { "" },
            line(run),
            styled(DIM, &format!("[{}]", run.status))
        );
    }
    text.extend(board.problems.iter().map(|problem| format!("  {}\n", styled(RED, problem))));
    text
}

/// Nodes are numbered and labels are spelled in entities, so that no id or title is read as Mermaid.
fn mermaid(boards: &[Board]) -> String {
    let label = |text: &str| {
        harmless(text)
            .chars()
            .map(|c| {
                if c.is_alphanumeric() || " .,-_".contains(c) {
                    c.to_string()
                } else {
                    format!("#{};", c as u32)
                }
            })
            .collect::<String>()
    };
    let mut graph = "flowchart LR\n".to_owned();
    for (number, board) in boards.iter().enumerate() {
        let _ = writeln!(
            graph,
            "  subgraph b{number}[\"{}\"]",
            label(&format!("{} {}", board.heading.id, board.heading.title))
        );
        let cards: Vec<_> = board.columns.iter().flat_map(|column| &column.cards).collect();
        let mut nodes: rustc_hash::FxHashMap<_, _> =
            cards.iter().enumerate().map(|(at, card)| (card.id.as_str(), at)).collect();
        for (at, card) in cards.iter().enumerate() {
            let _ = writeln!(
                graph,
                "    b{number}n{at}[\"{}<br>{}\"]",
                label(&format!("{} {}", card.id, card.title)),
                label(&card.status)
            );
        }
        for (at, wanted) in cards
            .iter()
            .enumerate()
            .flat_map(|(at, card)| card.waits_for.iter().map(move |wanted| (at, wanted)))
        {
            let unused = nodes.len();
            let from = *nodes.entry(&wanted.id).or_insert(unused);
            let missing = if from == unused {
                format!("[\"{}<br>missing\"]", label(&wanted.id))
            } else {
                String::new()
            };
            let _ = writeln!(
                graph,
                "    b{number}n{from}{missing} {} b{number}n{at}",
                if wanted.met { "-->" } else { "-.->" }
            );
        }
        graph.push_str("  end\n");
    }
    graph
}
