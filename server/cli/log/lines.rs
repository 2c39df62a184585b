//! The report for a person. Whatever comes from a note passes through `Markup::text`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Write as _;

use jiff::{Timestamp, ZonedDateTime};
use rayon::prelude::*;

use crate::cli::terminal::{BOLD, count, harmless, shown};
use crate::note::{Form, prose};
use crate::ops::show::report::{AgentCounts, BoardReport, Counts, Entry, Outcome, Report, WorkReport};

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
        by_agent(report).iter().map(|(name, counts)| agent_line(name, counts, markup)).collect();
    let by_agent =
        if agents.is_empty() { String::new() } else { format!("\n{}", markup.heading(2, "By agent")) };
    format!("{}\n{boards}{by_agent}{agents}", title.trim_end())
}

/// Unlike the JSON, this tells agents of one name apart by their worktrees.
fn by_agent(report: &Report) -> BTreeMap<String, AgentCounts> {
    let mut agents: BTreeMap<_, AgentCounts> = BTreeMap::new();
    for work in report.boards.iter().flat_map(|board| &board.work) {
        work.agent()
            .into_iter()
            .for_each(|agent| agents.entry(agent).or_default().work.add(work.last.outcome));
        for decider in work.decisions.iter().filter_map(|entry| entry.decided_by) {
            agents.entry(decider.to_owned()).or_default().decided += 1;
        }
    }
    agents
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
    board.work.iter().for_each(|work| write_work(&mut section, work, now, markup));
    let is_listed = |file| board.work.iter().any(|work| work.last.file.is_same(file));
    for file in board.unmerged.iter().filter(|file| !is_listed(file)) {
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

fn write_work(out: &mut String, work: &WorkReport, now: &ZonedDateTime, markup: Markup) {
    let (entry, bullet) = (&work.last, markup.bullets().0);
    let when = match (entry.outcome, entry.seconds_waited(now.timestamp())) {
        (Outcome::Waiting, Some(seconds)) => format!("waiting for {}", length_of(seconds)),
        (outcome, _) => match entry.at {
            Some(at) => format!("{} {outcome}", local(at, now)),
            None => outcome.to_string(),
        },
    };
    let (id, title) = (markup.text(entry.file.id()), markup.text(&entry.file.note.node.title));
    let _ = write!(out, "{bullet}{when}: {id} {title}");
    let verdict = work.decisions.last().filter(|_| entry.outcome != Outcome::Waiting);
    let facts = [
        entry.gate.map(|gate| format!("gate {gate}")),
        work.agent().map(|agent| format!("by {agent}")),
        verdict.and_then(|last| Some(format!("{} by {}", last.outcome, last.decided_by?))),
        work.checks.as_ref().map(|checks| checks.text.clone()),
        work.is_merged.map(|is_merged| if is_merged { "merged" } else { "not merged" }.to_owned()),
    ];
    let facts: Vec<_> = facts.iter().flatten().map(|fact| markup.text(fact)).collect();
    let _ = if facts.is_empty() { writeln!(out) } else { writeln!(out, " ({})", facts.join(", ")) };
    for own in work.decisions.iter().chain(entry.decided_by.is_none().then_some(entry)) {
        write_words(out, own, own.at != entry.at && own.outcome == Outcome::Rejected, now, markup);
    }
}

fn write_words(
    out: &mut String,
    entry: &Entry,
    is_earlier_rejection: bool,
    now: &ZonedDateTime,
    markup: Markup,
) {
    let bullet = markup.bullets().1;
    let reason = entry.reason.map(|reason| format!("Reason: {}", markup.text(reason)));
    let time = entry.at.filter(|_| is_earlier_rejection).map(|at| format!("Rejected {}.", local(at, now)));
    let line: Vec<_> = time.into_iter().chain(reason).collect();
    if !line.is_empty() {
        let _ = writeln!(out, "{bullet}{}", line.join(" "));
    }
    for remark in entry.remarks {
        let about = remark.task.clone().or_else(|| remark.quote());
        let about = about.map(|about| format!(" on {}", markup.text(&about))).unwrap_or_default();
        let _ = writeln!(out, "{bullet}Remark{about}: {}", markup.text(&remark.text));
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
