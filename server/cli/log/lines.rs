//! The report for a person. Whatever comes from a note passes through `Markup::text`.

use std::borrow::Cow;
use std::fmt::Write as _;

use jiff::{Timestamp, ZonedDateTime};
use rayon::prelude::*;

use crate::cli::terminal::{BOLD, count, harmless, shown};
use crate::note::{Form, prose};
use crate::ops::show::report::{AgentCounts, BoardReport, Counts, Entry, Outcome, Report};

#[derive(Clone, Copy, PartialEq)]
pub enum Markup {
    Terminal,
    Markdown,
}

impl Markup {
    fn text(self, text: &str) -> Cow<'_, str> {
        if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" .,:-".contains(&byte)) {
            return Cow::Borrowed(text);
        }
        let line = harmless(&text.split_ascii_whitespace().collect::<Vec<_>>().join(" "));
        Cow::Owned(if self == Markup::Markdown { prose::inline(&line, Form::Markdown) } else { line })
    }

    fn heading(self, level: usize, words: &str) -> String {
        match self {
            Markup::Terminal => format!("{BOLD}{words}{BOLD:#}\n"),
            Markup::Markdown => format!("{} {words}\n\n", "#".repeat(level)),
        }
    }

    /// What starts an entry, and what starts a line under one.
    fn bullets(self) -> (&'static str, &'static str) {
        if self == Markup::Markdown { ("- ", "  - ") } else { ("  ", "      ") }
    }
}

pub fn write(report: &Report, since: Option<Timestamp>, now: &ZonedDateTime, markup: Markup) -> String {
    let period = since.map_or("from the start".to_owned(), |since| format!("since {}", local(since, now)));
    let title = markup.heading(1, &format!("Report {period}"));
    if report.boards.is_empty() {
        return title + "Nothing was finished or decided, and nothing waits for a decision.\n";
    }
    let boards: String = report.boards.par_iter().map(|board| board_section(board, now, markup)).collect();
    let agents: String =
        report.agents.iter().map(|(name, counts)| agent_line(name, counts, markup)).collect();
    let by_agent =
        if agents.is_empty() { String::new() } else { format!("\n{}", markup.heading(2, "By agent")) };
    format!("{}\n{boards}{by_agent}{agents}", title.trim_end())
}

fn local(time: Timestamp, now: &ZonedDateTime) -> String {
    let time = now.time_zone().to_datetime(time);
    format!("{} {:02}:{:02}", time.date(), time.hour(), time.minute())
}

fn board_section(board: &BoardReport, now: &ZonedDateTime, markup: Markup) -> String {
    let name = match board.is_of_items {
        true => format!("Items in {}", shown(board.path)),
        false => format!("{} {}", board.id, board.title),
    };
    let mut totals = totals(&board.counts);
    totals.extend((!board.unmerged.is_empty()).then(|| format!("{} not merged", board.unmerged.len())));
    let heading = format!("{}: {}", markup.text(name.trim()), totals.join(", "));
    let mut section = format!("\n{}", markup.heading(2, &heading));
    board.entries.iter().for_each(|entry| write_entry(&mut section, entry, now, markup));
    for file in &board.unmerged {
        let _ = writeln!(
            section,
            "{}not merged: {} {}",
            markup.bullets().0,
            markup.text(file.id()),
            markup.text(&file.note.node.title)
        );
    }
    section
}

fn write_entry(out: &mut String, entry: &Entry, now: &ZonedDateTime, markup: Markup) {
    let (bullet, inner_bullet) = markup.bullets();
    let when = match (entry.outcome, entry.seconds_waited(now.timestamp())) {
        (Outcome::Waiting, Some(seconds)) => format!("waiting for {}", length_of(seconds)),
        (outcome, _) => match entry.at {
            Some(at) => format!("{} {outcome}", local(at, now)),
            None => outcome.to_string(),
        },
    };
    let (id, title) = (markup.text(entry.file.id()), markup.text(&entry.file.note.node.title));
    let _ = write!(out, "{bullet}{when}: {id} {title}");
    let facts = [
        ("gate ", entry.gate.map(|gate| gate.name())),
        ("task ", entry.task),
        ("by ", entry.decided_by),
        (if entry.decided_by.is_some() { "work of " } else { "by " }, entry.agent),
    ];
    let mut opening = " (";
    for (label, value) in facts.into_iter().filter_map(|(label, value)| Some((label, value?))) {
        let _ = write!(out, "{opening}{label}{}", markup.text(value));
        opening = ", ";
    }
    out.push_str(if opening == ", " { ")\n" } else { "\n" });
    if let Some(reason) = entry.reason {
        let _ = writeln!(out, "{inner_bullet}Reason: {}", markup.text(reason));
    }
    for remark in entry.remarks {
        let about = remark.task.clone().or_else(|| remark.quote());
        let about = about.map(|about| format!(" on {}", markup.text(&about))).unwrap_or_default();
        let _ = writeln!(out, "{inner_bullet}Remark{about}: {}", markup.text(&remark.text));
    }
}

fn length_of(seconds: i64) -> String {
    let minutes = usize::try_from(seconds / 60).unwrap_or(0);
    match minutes {
        0..120 => count(minutes, "minute"),
        120..2880 => count(minutes / 60, "hour"),
        _ => count(minutes / 1440, "day"),
    }
}

fn totals(counts: &Counts) -> Vec<String> {
    let totals = [
        (counts.finished, Outcome::Finished),
        (counts.cancelled, Outcome::Cancelled),
        (counts.approved, Outcome::Approved),
        (counts.rejected, Outcome::Rejected),
        (counts.waiting, Outcome::Waiting),
    ];
    totals.iter().filter(|(number, _)| *number > 0).map(|(number, name)| format!("{number} {name}")).collect()
}

/// The name does not start the line, where `1.` or `>` would be Markdown.
fn agent_line(name: &str, counts: &AgentCounts, markup: Markup) -> String {
    let mut totals = totals(&counts.work);
    totals.extend((counts.decided > 0).then(|| format!("{} made", count(counts.decided, "decision"))));
    format!("{}By {}: {}\n", markup.bullets().0, markup.text(name), totals.join(", "))
}
