//! What a review looks like as lines of text.

use super::lines::TextStyle::{Added, Attention, Code, Fault, Id, Muted, Removed, Section, Title};
use super::lines::{FileTarget, LineAction, Lines, RemarkTarget, ReviewLine};
use super::notes::ReviewedNote;
use super::part_layout::part;
use super::revised::revised;
use super::summary::Review;
use crate::model::wording::list;
use crate::model::{DifferenceKind, Gate, Kind};
use crate::ops::show::card::Rejection;
use crate::ops::show::checks::CheckState;
use crate::ops::show::code::{CodeChanges, CodeReview};

/// `most_files` is how many changed files each list names.
pub fn layout(review: &Review, most_files: usize) -> Vec<ReviewLine> {
    let mut lines = Lines::default();
    heading(&mut lines, review);
    questions(&mut lines, review);
    proof(&mut lines, review);
    review.last_rejection.iter().for_each(|own| rejection(&mut lines, own));
    lines.line(0);
    review.parts.iter().for_each(|own| part(&mut lines, own, None));
    review.code.iter().for_each(|own| code(&mut lines, own, most_files));
    order_of_work(&mut lines, &review.tasks);
    review.tasks.iter().for_each(|own| task(&mut lines, own));
    lines.0
}

fn heading(lines: &mut Lines, review: &Review) {
    let card = &review.card;
    let board = card.board.as_ref().filter(|board| card.kind != Kind::Workflow && !board.id.is_empty());
    let line = lines.line(0).styled(Muted, board.map(|board| format!("{} › ", board.id)).unwrap_or_default());
    line.styled(Id, &card.id).plain(" ").styled(Title, &card.title).plain("  ");
    match card.gate {
        Some(Gate::Question) => line.styled(Attention, "question"),
        Some(Gate::Close) => line.styled(Attention, "all tasks finished, ready to close"),
        Some(gate) => line.styled(Attention, format!("{gate} gate")),
        None => line.styled(Muted, &card.status),
    };
    if let Some(fault) = &card.fault {
        lines.line(0).styled(Fault, fault);
    }
    if let Some(submission) = &review.submission {
        lines.line(0).styled(Muted, format!("From {}, {}", submission.actor, submission.at));
        submission.summary.iter().for_each(|summary| lines.text(1, summary));
    }
    for change in &review.changes {
        lines.line(0).styled(Attention, format!("Since the approval, {change}."));
    }
    if review.code.as_ref().is_some_and(|code| code.is_later) {
        lines.line(0).styled(Attention, "Since the approval, its branch has new code.");
    }
    if !review.unmerged_tasks.is_empty() {
        lines
            .line(0)
            .styled(Attention, format!("Approved, but not merged: {}.", review.unmerged_tasks.join(", ")));
    }
    if review.other_changes > 0 {
        let more = format!("The whole plan has {} more.", review.other_changes);
        lines.line(0).styled(Muted, more).action = Some(LineAction::WholePlan);
    }
    if review.can_confirm {
        let (words, action) = match review.is_unsigned {
            true => ("Its approval is not signed, so it opens nothing.", LineAction::Sign),
            false => ("Its approval has no fingerprints, so it binds nothing.", LineAction::Confirm),
        };
        lines.line(0).styled(Attention, words).action = Some(action);
    }
    if let Some(since) = &review.since {
        let decision = if since.approved { "approval" } else { "rejection" };
        let differs = review.parts.iter().any(|part| part.difference.is_some())
            || review.tasks.iter().any(|task| task.change.is_some());
        let marks = if differs { "[-Removed-] and {+added+}" } else { "Nothing has changed" };
        lines.line(0).styled(Muted, format!("{marks} since your {decision} of {}", since.at));
    }
    for entry in revised(review) {
        lines.line(1).plain(format!("{}: ", entry.name)).styled(Attention, entry.what);
    }
}

fn questions(lines: &mut Lines, review: &Review) {
    if let Some(question) = &review.card.question {
        lines.line(0);
        let asker = review.card.progress.as_ref().map_or(&question.actor, |progress| &progress.agent);
        lines.line(0).styled(Attention, format!("Question from {asker}"));
        lines.text(1, &question.text);
        question.options.iter().for_each(|option| lines.text(1, &format!("- {option}")));
    }
    for answer in &review.answers {
        lines.line(0);
        lines.line(0).styled(Muted, "Asked");
        lines.text(1, &answer.question);
        lines.line(0).styled(Muted, format!("Answered by {}", answer.answered_by));
        lines.text(1, &answer.answer);
    }
}

/// The results of the checks, and what else a reviewer must not miss.
fn proof(lines: &mut Lines, review: &Review) {
    let look = |state| match state {
        CheckState::Passed => (Added, "✓"),
        CheckState::Failed => (Fault, "✗"),
        CheckState::NotRun => (Attention, "?"),
    };
    if let Some(summary) = &review.card.check_summary {
        lines.line(0);
        lines.line(0).styled(look(summary.state).0, &summary.text).action =
            review.rerun.as_ref().map(|_| LineAction::RunChecks);
    }
    for check in &review.checks {
        let (style, mark) = look(check.state);
        let mut command = check.command.split('\n');
        let line =
            lines.line(1).styled(style, mark).plain(" ").styled(Code, command.next().unwrap_or_default());
        line.styled(Muted, format!("  {}", check.text));
        command.for_each(|more| _ = lines.line(2).styled(Code, more));
        for output in check.output.lines().filter(|_| check.state == CheckState::Failed) {
            lines.line(2).styled(Muted, "│ ").plain(output);
        }
    }
    let outside = review.code.as_ref().map_or(&[][..], |code| &code.outside_paths);
    if !outside.is_empty() {
        lines
            .line(0)
            .styled(Attention, format!("Outside its paths: {}", list(outside, "and").replace('`', "")));
    }
    if let Some(warning) = &review.evidence_warning {
        lines.line(0).styled(Attention, warning);
    }
}

fn rejection(lines: &mut Lines, rejection: &Rejection) {
    lines.line(0);
    lines.line(0).styled(Fault, "Your last rejection");
    rejection.reason.iter().for_each(|reason| lines.text(1, reason));
    for remark in &rejection.remarks {
        let about = remark.task.clone().into_iter().chain(remark.quote());
        let about: String = about.map(|about| format!("{about}: ")).collect();
        lines.text(1, &format!("- {about}{}", remark.text));
    }
}

/// The tasks of one step wait only for those of earlier steps. None is indented, as it would look like a child.
fn order_of_work(lines: &mut Lines, tasks: &[ReviewedNote]) {
    let mut tasks: Vec<_> =
        tasks.iter().filter(|task| task.change != Some(DifferenceKind::Removed)).collect();
    tasks.sort_by_key(|task| task.depth);
    let Some(last) = tasks.last().filter(|last| last.depth > 0) else { return };
    let width = (last.depth + 1).to_string().len();
    lines.line(0).styled(Section, "Order of work");
    for task in tasks {
        let line = lines.line(1).styled(Muted, format!("{:width$}. ", task.depth + 1));
        line.styled(Id, &task.id).plain(format!(" {}", task.title));
        if !task.depends_on.is_empty() {
            line.styled(Muted, format!("  after {}", task.depends_on.join(", ")));
        }
    }
}

fn task(lines: &mut Lines, task: &ReviewedNote) {
    if !task.parts.is_empty() {
        lines.line(0);
    }
    let line = lines.line(0).styled(Id, &task.id).plain(" ").styled(Title, &task.title);
    line.styled(Muted, format!("  {}", task.status));
    line.styled(Attention, task.change.map(|kind| format!("  {kind}")).unwrap_or_default());
    line.target = Some(RemarkTarget { task: Some(task.id.clone()), ..RemarkTarget::default() });
    line.ends_target = true;
    task.parts.iter().for_each(|own| part(lines, own, Some(&task.id)));
}

fn code(lines: &mut Lines, code: &CodeReview, most_files: usize) {
    lines.line(0);
    let line = lines.line(0).styled(Section, "Code");
    if let Some(commit) = &code.commit {
        let commit: String = commit.chars().take(10).collect();
        line.plain(format!(": {commit} on {}", code.branch.as_deref().unwrap_or("a detached head")));
    }
    cautions(lines, code, 1);
    let whole = if code.is_later { "Since your approval" } else { "Whole task" };
    for (changes, label, since_rejection) in
        [(&code.since_rejection, "Since your rejection", true), (&code.whole, whole, false)]
    {
        changes.iter().for_each(|changes| changed_files(lines, changes, label, since_rejection, most_files));
    }
}

pub fn cautions(lines: &mut Lines, code: &CodeReview, depth: usize) {
    let warnings = code.warnings.iter().map(|warning| (Attention, warning));
    for (style, words) in code.problem.iter().map(|problem| (Fault, problem)).chain(warnings) {
        lines.line(depth).styled(style, words);
    }
}

fn changed_files(lines: &mut Lines, changes: &CodeChanges, label: &str, since_rejection: bool, most: usize) {
    let action = if since_rejection { LineAction::DiffSinceRejection } else { LineAction::Diff };
    lines.line(1).plain(format!("{label}: {}", changes.summary)).action =
        (changes.total > 0).then_some(action);
    for file in changes.files.iter().take(most) {
        let origin = file.old_path.as_ref().map(|path| format!("{path} → ")).unwrap_or_default();
        let line = lines.line(2).styled(Muted, format!("{:8}", file.change.name()));
        line.plain(format!("  {origin}{}  ", file.path));
        match file.added.zip(file.removed) {
            Some((added, removed)) => {
                line.styled(Added, format!("+{added}")).styled(Removed, format!(" -{removed}"))
            }
            None => line.styled(Muted, "binary or large"),
        };
        line.file = Some(FileTarget { path: file.path.clone(), since_rejection });
    }
    let shown = changes.files.len().min(most);
    if changes.total > shown {
        lines.line(2).styled(Muted, format!("and {} more", changes.total - shown));
    }
}
