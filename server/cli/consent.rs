//! At a terminal a write is shown first, and is the user's once they confirm it.

use std::io::{IsTerminal, Write};
use std::path::Path;

use super::review;
use super::terminal::{BOLD, YELLOW, harmless, styled};
use crate::model::{Actor, Move, Reason, Refusal};
use crate::ops::load::Roots;
use crate::ops::show::code::{NoteWithCode, ReviewedCode};
use crate::ops::show::{self, Seen};
use crate::ops::write::{self, Done, Moved, Request, Transaction};

pub enum Preview<'a> {
    /// The note's title, and for a move what it gives up.
    Title(Option<&'a Move>),
    Review(Option<&'a Move>),
    /// The note's title and its open question.
    Question,
}

impl<'a> Preview<'a> {
    pub fn action(&self) -> Option<&'a Move> {
        match self {
            Preview::Title(action) | Preview::Review(action) => *action,
            Preview::Question => None,
        }
    }
}

pub fn is_at_terminal() -> bool {
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

pub fn write(
    path: &Path,
    preview: &Preview,
    mut request: Request,
    work: impl Fn(&mut Transaction, &Request) -> Result<Moved, Refusal>,
) -> Result<Done<Moved>, Refusal> {
    let roots = Roots::around(path);
    let mut revision = None;
    if is_at_terminal() {
        request.actor = Actor::User;
        let (shown, seen, reviewed) = shown_first(&NoteWithCode::at(&roots, path)?, preview)?;
        request.reviewed = reviewed;
        let moved = write::dry_run(&roots, path, |transaction| work(transaction, &request))?;
        let outcome = harmless(moved.describe().trim_end_matches('.'));
        let question = format!("{shown}\n{outcome}. Record this as your decision? [y/N] ");
        require_confirmation(&question)?;
        revision = Some(seen.revision);
        request.expected_coverage = Some(seen.coverage.unwrap_or_default());
    }
    write::transact(&roots, path, revision, |transaction| work(transaction, &request))
}

/// What the user reads before the question, and the state of the notes and the code that it shows.
fn shown_first(
    note: &NoteWithCode,
    preview: &Preview,
) -> Result<(String, Seen, Option<ReviewedCode>), Refusal> {
    let (group, file, _) = note.loaded.note()?;
    let seen = Seen::of(&group, file);
    let review = match preview {
        Preview::Review(_) => Some(show::review::review(note, &super::board::viewer())?),
        Preview::Title(_) | Preview::Question => None,
    };
    let mut lines = vec![review.as_ref().map_or_else(|| styled(BOLD, &file.note.node.title), review::text)];
    let question = file.note.open_question().filter(|_| matches!(preview, Preview::Question));
    lines.extend(question.iter().flat_map(|question| question.text.lines()).map(harmless));
    let destination = |action| group.conditions(file, None)?.destination(action, &Actor::User);
    let warning = preview
        .action()
        .and_then(|action| show::offers::confirmation(&group, file, action, destination(action)?));
    lines.extend(warning.map(|warning| styled(YELLOW, &warning)));
    Ok((lines.join("\n"), seen, review.and_then(|review| review.code?.reviewed)))
}

pub fn require_confirmation(question: &str) -> Result<(), Refusal> {
    let refusal =
        || Refusal::new(Reason::UserApprovalRequired, "It was not confirmed, so nothing was written.");
    is_confirmed(question).then_some(()).ok_or_else(refusal)
}

pub fn is_confirmed(question: &str) -> bool {
    matches!(answer_to(question).unwrap_or_default().to_lowercase().as_str(), "y" | "yes")
}

/// `None` at the end of the input.
pub fn answer_to(question: &str) -> Option<String> {
    let _ = write!(anstream::stderr(), "{question}");
    Some(std::io::stdin().lines().next()?.ok()?.trim().to_owned())
}
