//! The `covers` of a new decision.

use crate::engine::Group;
use crate::index::NoteFile;
use crate::model::{Coverage, DifferenceKind, PartValue, Refusal, Subject};
use crate::note::{CoverEntry, CoverRecord, Detail, Event};
use crate::ops::load::note::Texts;
use crate::ops::write::Transaction;
use crate::ops::write::limits::room_for_covered_texts;

/// Makes a decision on `decided` record `target`, by its difference from the decision before.
pub fn attach_covers(
    event: &mut Event,
    transaction: &Transaction,
    group: &Group,
    decided: &NoteFile,
    subject: Subject,
    target: &Coverage,
) -> Result<(), Refusal> {
    let none = Coverage::default();
    let seen = decided.seen(subject).map_or(&none, |seen| &seen.coverage);
    event.add(Detail::Covers(entries(transaction, group, decided, seen, target)?));
    Ok(())
}

/// What leads from `earlier` to `target`, with each text that the notes hold now.
pub(super) fn entries(
    transaction: &Transaction,
    group: &Group,
    decided: &NoteFile,
    earlier: &Coverage,
    target: &Coverage,
) -> Result<Vec<CoverRecord>, Refusal> {
    let mut room = room_for_covered_texts(transaction.text(decided)?.len());
    let mut entries = Vec::new();
    for difference in earlier.differences(target) {
        let id = &difference.id;
        let parts: Vec<_> =
            difference.parts.iter().map(|part| (part.clone(), target.value(id, part).cloned())).collect();
        let mut texts = transaction.of_parts(group, decided, id, &difference.parts)?;
        texts.retain(|(part, stored)| {
            let is_right = stored
                .fingerprint(part)
                .is_some_and(|own| target.value(id, part) == Some(&PartValue::Words(own)));
            let fits = is_right && stored.text.len() <= room;
            room -= if fits { stored.text.len() } else { 0 };
            fits
        });
        let entry =
            CoverEntry { id: id.clone(), is_removed: difference.kind == DifferenceKind::Removed, parts };
        entries.push(entry.record(&texts));
    }
    Ok(entries)
}
