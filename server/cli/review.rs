//! `agent-notes review`, and the review as the prompts show it.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::styling::{AnsiColor, Style};

use super::terminal::{
    BOLD, DIM, YELLOW, harmless, styled, {self},
};
use super::{Exit, board, code, names};
use crate::model::Refusal;
use crate::ops::load::{LoadedNote, Roots};
use crate::ops::show;
use crate::ops::show::card::Rejection;
use crate::ops::show::review::{Review, ReviewedNote, ReviewedPart, StretchKind};

pub const REMOVED: Style = AnsiColor::Red.on_default();
pub const ADDED: Style = AnsiColor::Green.on_default();

#[derive(clap::Args)]
pub struct Arguments {
    /// The note's file or id
    note: PathBuf,
    /// Show how a task's submitted code differs from where it began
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

fn load(typed: &Path) -> Result<LoadedNote, Refusal> {
    let path = names::note(typed)?;
    LoadedNote::at(&Roots::around(&path), &path)
}

fn show_diff(arguments: &Arguments) -> Exit {
    let found = load(&arguments.note).and_then(|loaded| {
        let (_, file, _) = loaded.note()?;
        Ok((show::code::diff(file, arguments.since_rejection)?, show::code::summary(file)))
    });
    match found {
        Err(refusal) => return terminal::refuse(&refusal, arguments.json),
        Ok((diff, _)) if arguments.json => terminal::print_json(&diff)?,
        Ok((diff, summary)) => {
            let cautions: String = summary.iter().flat_map(code::cautions).map(|line| line + "\n").collect();
            terminal::print(&(cautions + &code::patch(&diff)))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn way_on(review: &Review) -> String {
    let advice = match review.card.gate {
        Some(_) => "Decide with `agent-notes approve` or `agent-notes reject`.",
        None if review.is_unsigned => {
            "Its approval is not signed, so it opens nothing. `agent-notes sign` signs it for this text."
        }
        None if review.can_confirm => {
            "Its approval has no fingerprints, so it binds nothing. `agent-notes confirm` binds it to this text."
        }
        None => "Nothing waits for a decision.",
    };
    format!("\n{}\n", styled(DIM, advice))
}

pub fn text(review: &Review) -> String {
    let card = &review.card;
    let gate =
        card.gate.map_or_else(|| styled(DIM, &card.status), |gate| styled(YELLOW, &format!("{gate} gate")));
    let mut lines = vec![format!("{}  {gate}", styled(BOLD, &format!("{} {}", card.id, card.title)))];
    lines.extend(card.fault.iter().map(|fault| styled(terminal::RED, fault)));
    if let Some(submission) = &review.submission {
        lines.push(styled(DIM, &format!("From {}, {}", submission.actor, submission.at)));
        lines.extend(submission.summary.iter().flat_map(|summary| indented(summary, 1)));
    }
    lines.extend(review.last_rejection.iter().flat_map(rejection));
    lines.extend(
        review.changes.iter().map(|change| styled(YELLOW, &format!("Since the approval, {change}."))),
    );
    if let Some(since) = &review.since {
        let decision = if since.approved { "approval" } else { "rejection" };
        let differs = review.parts.iter().any(|part| part.difference.is_some())
            || review.tasks.iter().any(|task| task.change.is_some());
        let marks = if differs { "[-Removed-] and {+added+}" } else { "Nothing has changed" };
        lines.push(styled(DIM, &format!("{marks} since your {decision} of {}", since.at)));
    }
    lines.push(String::new());
    lines.extend(review.parts.iter().flat_map(|own| part(own, 0)));
    lines.extend(review.tasks.iter().flat_map(task));
    lines.extend(review.code.iter().flat_map(code::summary));
    lines.join("\n") + "\n"
}

fn rejection(rejection: &Rejection) -> Vec<String> {
    let mut lines = vec![styled(BOLD, "Your last rejection")];
    lines.extend(rejection.reason.iter().flat_map(|reason| indented(reason, 1)));
    for remark in &rejection.remarks {
        let about: String =
            remark.task.iter().chain(&remark.criterion).map(|about| format!("{about}: ")).collect();
        lines.extend(indented(&format!("- {about}{}", remark.text), 1));
    }
    lines
}

fn task(task: &ReviewedNote) -> Vec<String> {
    let change = task.change.map(|kind| format!("  {}", styled(YELLOW, kind.name()))).unwrap_or_default();
    let heading = format!(
        "{}  {}{change}",
        styled(BOLD, &format!("{} {}", task.id, task.title)),
        styled(DIM, &task.status)
    );
    let gap = (!task.parts.is_empty()).then(String::new);
    gap.into_iter().chain([heading]).chain(task.parts.iter().flat_map(|own| part(own, 1))).collect()
}

fn part(part: &ReviewedPart, depth: usize) -> Vec<String> {
    let is_retitled = part.difference.as_ref().is_some_and(|stretches| stretches.len() > 1);
    if part.name == "title" && !is_retitled {
        return Vec::new();
    }
    let mut marked = String::new();
    for stretch in part.difference.iter().flatten() {
        let mark = |line: &str| match stretch.kind {
            _ if line.is_empty() => String::new(),
            StretchKind::Same => harmless(line),
            StretchKind::Removed => styled(REMOVED, &format!("[-{line}-]")),
            StretchKind::Added => styled(ADDED, &format!("{{+{line}+}}")),
        };
        marked += &stretch.text.split('\n').map(mark).collect::<Vec<_>>().join("\n");
    }
    let margin = "  ".repeat(depth);
    let body = match part.difference {
        Some(_) => marked.lines().map(|line| format!("{margin}  {line}")).collect(),
        None => indented(&part.text, depth + 1),
    };
    let label = format!("{margin}{}", styled(if depth == 0 { BOLD } else { DIM }, &part.label));
    match &body[..] {
        [only] if !part.name.starts_with('#') => vec![format!("{label}: {}", only.trim_start())],
        _ => [label].into_iter().chain(body).collect(),
    }
}

/// Only a line feed starts a line, so that no other control character passes unseen.
fn indented(text: &str, depth: usize) -> Vec<String> {
    text.split('\n').map(|line| format!("{}{}", "  ".repeat(depth), harmless(line))).collect()
}
