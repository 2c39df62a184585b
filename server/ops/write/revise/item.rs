//! One revision of an item.

use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::engine::worktrees::claim_on;
use crate::index::NoteFile;
use crate::model::schema::Thresholds;
use crate::model::{Complexity, Kind, Part, Priority, Reason, Refusal};
use crate::note::{Change, Detail, Key};
use crate::ops::write::approval::{OthersChanges, approving_own_changes};
use crate::ops::write::parts::{given, nullable, set_parts};
use crate::ops::write::revise::plan::log_revision;
use crate::ops::write::scaffold::Proof;
use crate::ops::write::{Moved, Request, Transaction, limits, scaffold};

/// What is left out stays, and a list is replaced whole.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ItemUpdate {
    pub title: Option<String>,
    pub description: Option<String>,
    /// `-` clears it.
    #[serde(default, deserialize_with = "nullable")]
    #[schemars(with = "Option<String>")]
    pub item_type: Option<Option<String>>,
    pub tags: Option<Vec<String>>,
    pub traits: Option<Vec<String>>,
    /// `-` clears it.
    #[serde(default, deserialize_with = "nullable")]
    #[schemars(with = "Option<String>")]
    pub parent_id: Option<Option<String>>,
    pub depends_on: Option<Vec<String>>,
    pub priority: Option<Priority>,
    pub complexity: Option<Complexity>,
    pub unblock_at: Option<Thresholds>,
    pub relates_to: Option<Vec<String>>,
    #[serde(flatten)]
    pub proof: Proof,
}

impl ItemUpdate {
    /// `None` when they stay. A dependency that is taken out takes its threshold with it.
    fn thresholds_of(&self, item: &NoteFile) -> Option<Thresholds> {
        if self.unblock_at.is_some() {
            return self.unblock_at.clone();
        }
        let (all, ids) = (&item.note.metadata.unblock_at, self.depends_on.as_ref()?);
        let kept = all.iter().filter(|own| ids.iter().any(|id| id == own.id.as_str()));
        let kept: Thresholds = kept.map(|own| (own.id.as_str().to_owned(), own.role.to_string())).collect();
        (kept.len() < all.len()).then_some(kept)
    }
}

pub fn update_item(
    transaction: &mut Transaction,
    path: &Path,
    update: &ItemUpdate,
    request: &Request,
) -> Result<Moved, Refusal> {
    let (group, file) = transaction.subject(path)?;
    if !file.note.is(Kind::Item) {
        return Err(Refusal::invalid(format!(
            "`{}` is not an item. Revise a task with its plan.",
            file.name()
        )));
    }
    if request.earlier_run(transaction, &file.note).is_some() {
        return Ok(Moved { replayed: true, ..Moved::of(transaction, path)? });
    }
    Refusal::if_stale(request.is_stale(file))?;
    claim_on(&group, file, transaction.now)
        .map_or(Ok(()), |claim| claim.admit(&request.actor, Reason::NotClaimHolder))?;
    let links =
        update.parent_id.iter().flatten().chain(update.depends_on.iter().chain(&update.relates_to).flatten());
    update.unblock_at.iter().try_for_each(scaffold::check_thresholds)?;
    let resources = file.exclusive_keys();
    let had_gate = file.schema_needs_approval();
    scaffold::check_names(update.title.as_deref().unwrap_or(file.id()), links)?;
    let mut parts = given(
        transaction,
        path,
        [
            (Part::Title, update.title.as_deref()),
            (Part::of_section("description"), update.description.as_deref()),
        ],
    )?;
    parts.extend(update.proof.parts()?);
    let fields = [
        (Key::ItemType, update.item_type.as_ref().map(|new| json!(new))),
        (Key::Tags, update.tags.as_ref().map(|new| json!(new))),
        (Key::Traits, update.traits.as_ref().map(|new| json!(new))),
        (Key::ParentId, update.parent_id.as_ref().map(|new| json!(new))),
        (Key::DependsOn, update.depends_on.as_ref().map(|new| json!(new))),
        (Key::Priority, update.priority.map(|new| json!(new))),
        (Key::Complexity, update.complexity.map(|new| json!(new))),
        (Key::UnblockAt, update.thresholds_of(file).map(|new| json!(new))),
        (Key::RelatesTo, update.relates_to.as_ref().map(|new| json!(new))),
    ];
    let fields: Vec<_> = fields.into_iter().filter_map(|(key, new)| Some((key, new?))).collect();
    let changed: Vec<_> =
        parts.iter().map(|(part, _)| part.label()).chain(fields.iter().map(|(key, _)| key.name())).collect();
    if changed.is_empty() {
        return Err(Refusal::invalid(
            "The update changes nothing. Give a title, a description, a type, tags, traits, links, checks or paths.",
        ));
    }
    approving_own_changes(transaction, path, &request.actor, |transaction| {
        let others = OthersChanges::before_edit(transaction, path)?;
        let mut replaced = set_parts(transaction, path, &parts)?;
        let document = transaction.document(path)?;
        replaced.extend(
            fields.iter().filter_map(|(key, _)| Some((key.name().to_owned(), document.value(*key)?))),
        );
        transaction.change(
            path,
            &fields.iter().map(|(key, new)| Change::set(*key, new.clone())).collect::<Vec<_>>(),
        )?;
        scaffold::check_links(transaction, &[path.to_owned()])?;
        transaction.note(path)?.require_kept_gate(had_gate, &request.actor)?;
        let changed = Detail::Changed(changed.iter().map(|name| name.to_string()).collect());
        let marks = others.marks(transaction, path, &request.actor)?;
        log_revision(
            transaction,
            path,
            [changed].into_iter().chain(limits::replaced_to_keep(replaced.into())).chain(marks),
            request,
        )
    })?;
    transaction.note(path)?.require_no_new_resource(&resources)?;
    Ok(Moved::of(transaction, path)?.with_change("updated"))
}
