//! The `covers` of a new decision.

use crate::index::NoteFile;
use crate::model::{DifferenceKind, Refusal, Subject};
use crate::note::{CoverEntry, CoverRecord, Coverage, Detail, Event, PartValue};
use crate::ops::load::note::Texts;
use crate::ops::write::Transaction;
use crate::ops::write::limits::room_for_covered_texts;

/// Makes a decision on `decided` record `target`, by its difference from the decision before.
pub fn attach_covers(
    event: &mut Event,
    transaction: &Transaction,
    decided: &NoteFile,
    subject: Subject,
    target: &Coverage,
) -> Result<(), Refusal> {
    let none = Coverage::default();
    let seen = decided.seen(subject).map_or(&none, |seen| &seen.coverage);
    event.add(Detail::Covers(entries(transaction, decided, seen, target)?));
    Ok(())
}

/// What leads from `earlier` to `target`, with each text that the notes hold now.
pub(super) fn entries(
    transaction: &Transaction,
    decided: &NoteFile,
    earlier: &Coverage,
    target: &Coverage,
) -> Result<Vec<CoverRecord>, Refusal> {
    let mut room = room_for_covered_texts(transaction.text(decided)?.len());
    let mut entries = Vec::new();
    for difference in earlier.updates(target) {
        let id = &difference.id;
        let parts: Vec<_> =
            difference.parts.iter().map(|part| (part.clone(), target.value(id, part).cloned())).collect();
        let mut texts = Vec::new();
        for (part, value) in &parts {
            if let Some(text) =
                value.as_ref().and_then(PartValue::text).filter(|text| text.as_str().len() <= room)
            {
                room -= text.as_str().len();
                texts.push((part.clone(), text.stored()));
            }
        }
        let entry =
            CoverEntry { id: id.clone(), is_removed: difference.kind == DifferenceKind::Removed, parts };
        entries.push(entry.record(&texts));
    }
    Ok(entries)
}
