//! `agent-notes review`, and the review as the prompts show it.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::styling::{AnsiColor, Style};

use super::terminal::{self, BOLD, DIM, YELLOW, harmless, styled};
use super::{board, code, names};
use crate::cli::terminal::{ADDED, Exit, RED, REMOVED};
use crate::model::{Gate, Refusal};
use crate::ops::load::Roots;
use crate::ops::show;
use crate::ops::show::code::NoteWithCode;
use crate::ops::show::review::{LineAction, Lines, Review, ReviewLine, TextStyle, cautions, layout};

/// A prompt must stay short enough to read.
const FILES_SHOWN: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// The note's file or id
    note: PathBuf,
    /// Show the code that an approval lets through
    #[arg(long)]
    diff: bool,
    /// With --diff: only what changed since the submission that you last rejected
    #[arg(long, requires = "diff")]
    since_rejection: bool,
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Exit {
    if arguments.diff {
        return show_diff(arguments);
    }
    let review = load(&arguments.note).and_then(|loaded| show::review::review(&loaded, &board::viewer()));
    match review {
        Err(refusal) => return terminal::refuse(&refusal, arguments.json),
        Ok(review) if arguments.json => terminal::print_json(&review)?,
        Ok(review) => terminal::print(&format!("{}{}", text(&review), way_on(&review)))?,
    }
    Ok(ExitCode::SUCCESS)
}

fn load(typed: &Path) -> Result<NoteWithCode, Refusal> {
    let path = names::note(typed)?;
    NoteWithCode::at(&Roots::around(&path), &path)
}

fn show_diff(arguments: &Arguments) -> Exit {
    let found =
        load(&arguments.note).and_then(|note| Ok((note.diff(arguments.since_rejection)?, note.summary())));
    match found {
        Err(refusal) => return terminal::refuse(&refusal, arguments.json),
        Ok((diff, _)) if arguments.json => terminal::print_json(&diff)?,
        Ok((diff, summary)) => {
            let mut lines = Lines::default();
            summary.iter().for_each(|code| cautions(&mut lines, code, 0));
            terminal::print(&(drawn(&lines.0) + &code::patch(&diff)))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn way_on(review: &Review) -> String {
    let advice = match review.card.gate {
        Some(Gate::Question) => "Answer with `agent-notes answer NOTE TEXT`.",
        Some(Gate::Close) => "Close it with `agent-notes close`.",
        Some(_) => "Decide with `agent-notes approve` or `agent-notes reject`.",
        None if review.can_confirm => return String::new(),
        None => "Nothing waits for a decision.",
    };
    format!("\n{}\n", styled(DIM, advice))
}

pub fn text(review: &Review) -> String {
    drawn(&layout(review, FILES_SHOWN))
}

fn drawn(lines: &[ReviewLine]) -> String {
    let mut text = String::new();
    for line in lines {
        for span in &line.spans {
            text += &span.style.map_or_else(|| harmless(&span.text), |own| styled(style(own), &span.text));
        }
        text.extend(line.action.map(|action| styled(DIM, hint(action))));
        text.push('\n');
    }
    text
}

fn style(style: TextStyle) -> Style {
    match style {
        TextStyle::Title | TextStyle::Id | TextStyle::Section | TextStyle::Strong => BOLD,
        TextStyle::Muted => DIM,
        TextStyle::Attention => YELLOW,
        TextStyle::Fault => RED,
        TextStyle::Added => ADDED,
        TextStyle::Removed => REMOVED,
        TextStyle::Code => AnsiColor::Cyan.on_default(),
        TextStyle::Emphasis => Style::new().italic(),
        TextStyle::Link => Style::new().underline(),
        TextStyle::Marker => Style::new(),
        TextStyle::Invisible => YELLOW.invert(),
    }
}

fn hint(action: LineAction) -> &'static str {
    match action {
        LineAction::Diff => "  (review --diff)",
        LineAction::DiffSinceRejection => "  (review --diff --since-rejection)",
        LineAction::WholePlan => " Review the workflow to see them.",
        LineAction::Confirm => " `agent-notes confirm` binds it to this text.",
        LineAction::RunChecks => "  (`agent-notes run` in its worktree runs them again)",
        LineAction::Sign => " `agent-notes sign` signs it for this text.",
    }
}
