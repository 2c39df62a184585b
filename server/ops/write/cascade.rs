//! Writes the steps by which an item's ancestors follow it.

use std::path::Path;
use std::sync::Arc;

use crate::engine::cascade::cascade;
use crate::engine::{Cause, Decision};
use crate::model::names::id_in_file_name;
use crate::model::paths::name_of;
use crate::model::{Actor, Kind, Refusal};
use crate::note::{BOM, Details, RareDetails};
use crate::ops::write::{Moved, Request, Transaction, record};
pub(super) struct Cascaded {
    pub moved: Vec<Moved>,
    pub held_back: Option<String>,
}

struct Step {
    path: Arc<Path>,
    /// The parent as it was when the step was decided.
    revision: u64,
    from_illegal: bool,
    decision: Decision,
}

pub(super) fn follow(
    transaction: &mut Transaction,
    path: &Path,
    cause: Cause,
    actor: &Actor,
) -> Result<Cascaded, Refusal> {
    let cut_off = cut_off_item(transaction, path);
    transaction.read_leases(path)?;
    loop {
        let (group, file) = transaction.find(path)?;
        let cascade = cascade(&group, file.id(), cause, actor, transaction.now, cut_off.as_deref());
        let held_back = cascade
            .held_back
            .map(|(parent, refusal)| format!("{} did not follow. {}", parent.id(), refusal.message));
        let steps: Vec<_> = cascade
            .steps
            .into_iter()
            .map(|(parent, decision)| Step {
                path: parent.path.clone(),
                revision: parent.note.revision,
                from_illegal: group.has_illegal_status(parent),
                decision,
            })
            .collect();
        let mut is_settled = true;
        for step in &steps {
            transaction.open(&step.path, Some(step.revision))?;
            is_settled &= transaction.note(&step.path)?.note.revision == step.revision;
        }
        // A parent's buffer may differ from its file, so the steps are decided again on what will be edited.
        // This ends, because a note is opened only once.
        if is_settled {
            let moved = steps.iter().map(|step| write_step(transaction, step, actor));
            return Ok(Cascaded { moved: moved.collect::<Result<_, _>>()?, held_back });
        }
    }
}

fn write_step(transaction: &mut Transaction, step: &Step, actor: &Actor) -> Result<Moved, Refusal> {
    let file = transaction.note(&step.path)?;
    let leases = file.leases_for(&step.decision, transaction.now);
    let rare = RareDetails { leases, ..RareDetails::default() }.boxed();
    let details = Details { from_illegal: step.from_illegal, rare, ..Details::default() };
    let changes = record::changes(
        file,
        &step.decision,
        &Request::by(actor.clone()),
        transaction.stamp(&file.note),
        details,
    );
    transaction.change(&step.path, &changes)?;
    Ok(Moved { from: Some(step.decision.from), ..Moved::of(transaction, &step.path)? })
}

/// The name of a file beside `path` that is named like an item and ends before its metadata, as one does
/// while another program writes it. Prose under such a name does not start with the id.
fn cut_off_item(transaction: &Transaction, path: &Path) -> Option<String> {
    transaction.note(path).ok()?.note.node.parent_id()?;
    let files = &transaction.loader.files;
    let settings = transaction.loader.settings_of_file(path);
    let is_cut_off = |path: &Path| {
        let name = name_of(path);
        if Kind::of_file_name(name) != Some(Kind::Item)
            || transaction.index.get(path).is_some()
            || settings.excludes(path)
        {
            return false;
        }
        let (Ok(text), Some(id)) = (files.read(path), id_in_file_name(name)) else { return false };
        let text = text.trim_start_matches(BOM).trim_start();
        [format!("# {id}"), format!("<h1>{id}")]
            .iter()
            .any(|opening| text.starts_with(opening) || opening.starts_with(text))
    };
    let listing = files.list(&settings.folder);
    listing.files.iter().find(|file| is_cut_off(&file.path)).map(|file| name_of(&file.path).to_owned())
}
