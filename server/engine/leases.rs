//! Leases: which resources an item takes on entering `work`, and who keeps it from them.

use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use rustc_hash::FxHashSet;

use super::worktrees::is_ahead_of;
use super::{Conditions, Decision, Group};
use crate::index::{Holder, NoteFile, Twin};
use crate::model::paths::name_of;
use crate::model::resources::{Lease, Resource};
use crate::model::time::spell_time;
use crate::model::wording::{excerpt, list};
use crate::model::{Code, Kind, Reason, Refusal, RefusalDetails, Status};
use crate::note::Note;

impl Note {
    /// The leases of its present stay in `work`, expired or not. They are read from the log alone, so no
    /// change of traits, type or config takes one away.
    pub fn leases(&self) -> impl Iterator<Item = &Lease> {
        let events = self.state_events().rev().map(|(_, event)| event);
        events
            .take_while(|event| event.status == Some(Status::Work))
            .flat_map(|event| &event.details.rare().leases)
    }
}

impl NoteFile {
    pub fn resources(&self) -> Vec<Resource> {
        if !self.note.is(Kind::Item) {
            return Vec::new();
        }
        self.settings.config.schemas.resources_of(Kind::Item, self.note.schema_choice())
    }

    pub fn exclusive_keys(&self) -> Vec<String> {
        self.resources().into_iter().filter(Resource::is_exclusive).map(|resource| resource.key).collect()
    }

    /// What a step of this note leases.
    pub fn leases_for(&self, step: &Decision, now: Timestamp) -> Box<[Lease]> {
        let lease = |Resource { key, mode, seconds }| Lease {
            key,
            mode,
            until: spell_time(now + SignedDuration::from_secs(seconds.into())),
        };
        self.resources().into_iter().filter(|_| step.enters_work()).map(lease).collect()
    }

    /// Refuses a revision that gives an item in `work` a resource beyond the exclusive ones that it had `before`.
    pub fn require_no_new_resource(&self, before: &[String]) -> Result<(), Refusal> {
        let is_new =
            |key: &String| !before.contains(key) && self.note.leases().all(|lease| lease.key != *key);
        let new: Vec<_> = self.exclusive_keys().into_iter().filter(is_new).collect();
        if new.is_empty() || self.note.status() != Some(Status::Work) {
            return Ok(());
        }
        Err(Refusal::invalid(format!(
            "`{}` would need {}, which is leased only on entering `work`. `hold` the item, change it, then `resume` it.",
            self.id(),
            list(new.iter().map(|key| excerpt(key)), "and")
        )))
    }

    /// A symlink stands for its target.
    pub fn real_path(&self) -> &Path {
        self.link_target.as_deref().unwrap_or(&self.path)
    }
}

impl Decision {
    fn enters_work(&self) -> bool {
        self.to == Status::Work && self.from != Status::Work
    }
}

impl Holder {
    /// `None` if the note keeps nobody out: it has no lease, or another worktree has gone on from this state of it.
    pub fn of(file: &NoteFile, twins: impl FnOnce() -> Vec<Twin>, now: Timestamp) -> Option<Holder> {
        let note = &file.note;
        let held = |lease: &Lease| Some((lease.key.clone(), lease.excludes_until(now)?));
        let leases: Vec<_> = note.leases().filter_map(held).collect();
        let is_later = |twin: &Twin| {
            twin.note.is_readable() && is_ahead_of(&twin.note, note) && !is_ahead_of(note, &twin.note)
        };
        if !note.is(Kind::Item) || note.is_readable() && (leases.is_empty() || twins().iter().any(is_later)) {
            return None;
        }
        Some(Holder {
            path: file.real_path().to_owned(),
            checkout: file.settings.checkout.clone(),
            id: file.id().to_owned(),
            leases: note.is_readable().then_some(leases),
        })
    }

    /// Where it is, as seen from `file`.
    fn place(&self, file: &NoteFile) -> String {
        if let Some(checkout) = self.checkout.as_ref().filter(|_| self.checkout != file.settings.checkout) {
            return format!(" in the worktree `{}`", excerpt(name_of(checkout)));
        }
        let folder = self.path.parent().filter(|folder| **folder != *file.settings.folder);
        folder.map(|folder| format!(" in the folder `{}`", excerpt(name_of(folder)))).unwrap_or_default()
    }
}

fn contention(key: &str, holder: &str, place: &str, left_ms: u64) -> Refusal {
    let message = format!(
        "The resource `{}` is leased to `{holder}`{place} until that leaves `work`, or for another {} s. Take other work, or wait.",
        excerpt(key),
        left_ms.div_ceil(1000)
    );
    let details = RefusalDetails::Resource { resource: key.to_owned(), holder: holder.to_owned() };
    Refusal {
        contended_item_id: Some(holder.to_owned()),
        ..Refusal::new(Reason::ResourceContention, message).with_details(details).retry_after(left_ms)
    }
}

/// Why the item cannot have its resources now. Of several leases it names the one that ends last.
pub(super) fn resource_contention(group: &Group, file: &NoteFile, now: Timestamp) -> Option<Refusal> {
    let config = &file.settings.config;
    if config.has_unknown_resources && file.note.is(Kind::Item) {
        let message = "The config cannot be read, so the item's resources are unknown. Mend it first; `agent-notes check` shows where.";
        return Some(Refusal::new(Code::InvalidConfig, message));
    }
    let holders = group.index.holders.get(config.path.as_deref()?)?;
    let wanted = file.exclusive_keys();
    if wanted.is_empty() {
        return None;
    }
    let own: FxHashSet<_> = file.note.leases().filter_map(|lease| lease.excludes_until(now)).collect();
    let others = holders.iter().filter(|holder| holder.path != file.real_path());
    if let Some(holder) = others.clone().find(|holder| holder.leases.is_none()) {
        let (name, place) = (excerpt(name_of(&holder.path)), holder.place(file));
        let message = format!("`{name}`{place} cannot be read, and may hold a resource. Mend it first.");
        return Some(Refusal::new(Code::UnreadableNote, message));
    }
    let leases = others.flat_map(|holder| holder.leases.iter().flatten().map(move |lease| (holder, lease)));
    // Another worktree may show the item's own lease once more.
    let in_the_way = leases.filter(|(holder, (key, end))| {
        wanted.contains(key) && *end > now && !(holder.id == file.id() && own.contains(end))
    });
    let (holder, (key, end)) = in_the_way.max_by_key(|(_, (_, end))| *end)?;
    let left_ms = (end.duration_since(now).as_millis() as u64).max(1);
    Some(contention(key, &holder.id, &holder.place(file), left_ms))
}

/// The same, for the leases that the items with these ids take in the very write that would move `file`.
pub(super) fn contention_with<'i>(
    group: &Group,
    file: &NoteFile,
    ids: impl Iterator<Item = &'i str>,
) -> Option<Refusal> {
    let wanted = file.exclusive_keys();
    if wanted.is_empty() {
        return None;
    }
    ids.filter_map(|id| group.node(id)?.file).find_map(|other| {
        let is_shared = |resource: &Resource| resource.is_exclusive() && wanted.contains(&resource.key);
        let shared = other.resources().into_iter().find(is_shared)?;
        Some(contention(&shared.key, other.id(), "", u64::from(shared.seconds) * 1000))
    })
}

/// Whether a move of `file` depends on who holds what: for itself, for an ancestor that may follow, or
/// for an item that it may unblock.
pub fn move_involves_resources(group: &Group, file: &NoteFile) -> bool {
    let mut line = FxHashSet::from_iter([file.id()]);
    let mut child = file;
    while let Some(parent) = child.note.node.parent_id().and_then(|id| group.node(id)?.file)
        && line.insert(parent.id())
    {
        child = parent;
    }
    let is_involved = |other: &&NoteFile| {
        line.contains(other.id()) || other.note.node.dependency_ids().any(|id| line.contains(id))
    };
    let may_enter_work = |other: &&NoteFile| other.note.status() != Some(Status::Work);
    group
        .of_kind(Kind::Item)
        .filter(is_involved)
        .filter(may_enter_work)
        .any(|other| !other.exclusive_keys().is_empty())
}

impl Conditions {
    /// It holds the user back too: two holders would harm the resource whoever asked.
    pub(super) fn require_resources(&self, step: &Decision) -> Result<(), Refusal> {
        self.contention.clone().filter(|_| step.enters_work()).map_or(Ok(()), Err)
    }
}
