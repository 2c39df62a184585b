//! Asking the user a question, and answering it.

use std::path::Path;

use super::{Moved, Request, Transaction, limits};
use crate::engine::questions::require_askable;
use crate::model::{Gate, QUESTION_ANSWERED, QUESTION_ASKED, Reason, Refusal};
use crate::note::{Change, Details, RareDetails};

const MOST_OPTIONS: usize = 10;

pub fn ask(
    transaction: &mut Transaction,
    path: &Path,
    question: &str,
    options: &[String],
    request: &Request,
) -> Result<Moved, Refusal> {
    let question = question.trim();
    let mut distinct: Vec<String> = Vec::new();
    for option in options.iter().map(|option| option.trim()).filter(|option| !option.is_empty()) {
        if distinct.iter().all(|own| own != option) {
            distinct.push(option.to_owned());
        }
        if distinct.len() > MOST_OPTIONS {
            return Err(Refusal::invalid(format!(
                "Give at most {MOST_OPTIONS} `options`. The user can type any answer."
            )));
        }
    }
    if question.is_empty() {
        return Err(Refusal::invalid("The `question` is empty."));
    }
    let (group, file) = transaction.subject(path)?;
    let is_open_already = file.note.open_question().is_some_and(|open| {
        open.text == question
            && *open.asked.details.rare().options == distinct
            && open.asked.actor.name() == request.actor.name()
    });
    if is_open_already || request.earlier_run(transaction, &file.note).is_some() {
        return Ok(Moved { replayed: true, ..Moved::of(transaction, path)? });
    }
    require_askable(&group, file, &request.actor, transaction.now)?;
    let asked =
        RareDetails { question: Some(question.into()), options: distinct.into(), ..RareDetails::default() };
    log(transaction, path, QUESTION_ASKED, asked, request)
}

pub fn answer(
    transaction: &mut Transaction,
    path: &Path,
    answer: &str,
    request: &Request,
) -> Result<Moved, Refusal> {
    let (_, file) = transaction.subject(path)?;
    if file.note.open_question().is_none() {
        return Err(Refusal::new(Reason::NotGateState, format!("`{}` has no open question.", file.id())));
    }
    Refusal::if_stale(request.is_stale(file))?;
    if answer.trim().is_empty() {
        return Err(Refusal::invalid("The answer is empty."));
    }
    let given = RareDetails { answer: Some(answer.trim().into()), ..RareDetails::default() };
    Ok(log(transaction, path, QUESTION_ANSWERED, given, request)?.with_change("answered"))
}

fn log(
    transaction: &mut Transaction,
    path: &Path,
    kind: &str,
    words: RareDetails,
    request: &Request,
) -> Result<Moved, Refusal> {
    let file = transaction.note(path)?;
    let details = Details { gate: Some(Gate::Question), ..words.into() };
    let event = request.event(kind, file, transaction.stamp(&file.note), None, details);
    let changes: Vec<_> = transaction.new_updated_at(path)?.into_iter().chain([Change::Log(event)]).collect();
    transaction.change(path, &changes)?;
    transaction.keep_within(path, limits::NOTE_BYTES_FOR_AGENTS)?;
    Moved::of(transaction, path)
}
