//! Makes the notes say again what the log keeps of them.

use std::path::{Path, PathBuf};

use crate::model::{DifferenceKind, Part, Reason, Refusal, Status, Subject};
use crate::note::{Coverage, Difference, ITSELF, PartValue, StoredText, StoredTexts};
use crate::ops::write::drop::{bring_back, drop_task};
use crate::ops::write::parts::set_parts;
use crate::ops::write::scaffold::{
    NewTask, {self},
};
use crate::ops::write::{Request, Transaction, mirror};

/// Brings all that a decision on `decided` covers to `target`, or refuses.
pub fn put_back(
    transaction: &mut Transaction,
    decided: &Path,
    subject: Subject,
    target: &Coverage,
    request: &Request,
) -> Result<(), Refusal> {
    let texts = StoredTexts::of(&transaction.document(decided)?);
    let request = Request { reason: request.reason.clone(), ..Request::by(request.actor.clone()) };
    for difference in remaining(transaction, decided, subject, target)? {
        let id = difference.id.as_str();
        match difference.kind {
            _ if subject == Subject::Submission && id != ITSELF => {}
            DifferenceKind::Removed => drop_task(transaction, decided, id, &request)?,
            _ => {
                let path = note_for(
                    transaction,
                    decided,
                    &difference,
                    &texts.get(target.value(id, &Part::Title)),
                    &request,
                )?;
                let now = transaction.note(&path)?.note.parts.clone();
                let mut parts = difference.parts.clone();
                if difference.kind == DifferenceKind::Added {
                    let is_covered = |part: &Part| part.is_of_plan() && !matches!(part, Part::Section(_));
                    parts.extend(now.iter().map(|(part, _)| part.clone()).filter(is_covered));
                }
                // Writing the title writes the heading too.
                parts.extend(
                    parts
                        .contains(&Part::Title)
                        .then_some(Part::Heading)
                        .filter(|part| target.value(id, part).is_some()),
                );
                for part in parts {
                    let value = target.value(id, &part);
                    let Some(text) = texts.get(value) else { continue };
                    // The text of a `v1:` approval has no headings.
                    if value.is_some_and(PartValue::is_v1) || !part.is_prose() && part != Part::Heading {
                        set_parts(transaction, &path, &[(part, text)])?;
                    } else {
                        restore_part(transaction, &path, &part, &text)?;
                    }
                }
                transaction.accept_lengths(&path);
            }
        }
    }
    let Some(left) = remaining(transaction, decided, subject, target)?.into_iter().next() else {
        return Ok(());
    };
    let what = match (subject, left.id.as_str()) {
        (Subject::Submission, id) if id != ITSELF => format!("The status of `{id}`"),
        (_, ITSELF) => format!("The {}", left.parts.first().map_or("text", Part::label)),
        (_, id) => format!("The text of `{id}`"),
    };
    let message = format!(
        "{what} cannot be put back from the log, so nothing was written. Put it back by hand, or approve the change."
    );
    Err(Refusal::new(Reason::InvalidTransition, message))
}

fn remaining(
    transaction: &Transaction,
    decided: &Path,
    subject: Subject,
    target: &Coverage,
) -> Result<Vec<Difference>, Refusal> {
    let (group, file) = transaction.find(decided)?;
    let approved = file.approved(subject).map(|approved| &*approved.coverage);
    let mut differences = group.coverage(file, subject, approved).differences(target);
    differences
        .retain(|own| subject == Subject::Plan || own.id == ITSELF || own.kind != DifferenceKind::Edited);
    Ok(differences)
}

/// Opens the note that is to hold the parts. One that was dropped comes back, and one that is gone is made again.
fn note_for(
    transaction: &mut Transaction,
    decided: &Path,
    difference: &Difference,
    title: &Option<StoredText>,
    request: &Request,
) -> Result<PathBuf, Refusal> {
    let (group, file) = transaction.find(decided)?;
    let id = difference.id.as_str();
    let Some(note) = group.note_with(file, id, difference.parts.first()) else {
        if id == ITSELF {
            return scaffold::write_output(transaction, decided);
        }
        let title = title.as_ref().map_or(id, |title| &title.text).to_owned();
        return scaffold::write_task(
            transaction,
            decided,
            id,
            &NewTask { title, ..NewTask::default() },
            Status::Todo,
        );
    };
    let path = note.path.to_path_buf();
    transaction.open_unchanged(&path)?;
    if transaction.note(&path)?.note.is_dropped() {
        bring_back(transaction, &path, request)?;
    }
    Ok(path)
}

fn restore_part(
    transaction: &mut Transaction,
    path: &Path,
    part: &Part,
    text: &StoredText,
) -> Result<(), Refusal> {
    let changes = transaction.document(path)?.restore_part(&transaction.note(path)?.note, part, text);
    mirror::edit(transaction, path, changes.unwrap_or_default())
}
