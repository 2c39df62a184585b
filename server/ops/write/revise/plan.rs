//! One revision of a workflow and its tasks.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::engine::Group;
use crate::model::wording::{excerpt, list};
use crate::model::{Complexity, Kind, PLAN_REVISED, Part, Priority, Reason, Refusal, Status};
use crate::note::{Change, Detail, Details, Key, RareDetails};
use crate::ops::write::approval::{OthersChanges, approving_own_changes};
use crate::ops::write::drop::{bring_back, drop_task};
use crate::ops::write::parts::{given, nullable, set_parts};
use crate::ops::write::scaffold::{self, NewTask, Proof};
use crate::ops::write::{Moved, Request, Transaction, limits, mirror};

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct Revision {
    pub title: Option<String>,
    pub goal: Option<String>,
    pub add: Option<Vec<NewTask>>,
    /// What is left out stays. Updating a dropped task brings it back.
    pub update: Option<Vec<TaskUpdate>>,
    /// The ids of tasks to take out of the plan. Their notes stay.
    pub drop: Option<Vec<String>>,
    /// The ids that come first, in this order.
    pub order: Option<Vec<String>>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct TaskUpdate {
    pub id: String,
    pub title: Option<String>,
    pub goal: Option<String>,
    pub acceptance_criteria: Option<String>,
    /// `-` clears it.
    #[serde(default, deserialize_with = "nullable")]
    #[schemars(with = "Option<String>")]
    pub parent_id: Option<Option<String>>,
    /// The whole new list.
    pub depends_on: Option<Vec<String>>,
    pub priority: Option<Priority>,
    pub complexity: Option<Complexity>,
    #[serde(flatten)]
    pub proof: Proof,
}

/// `member` is any note of the workflow.
pub fn revise_plan(
    transaction: &mut Transaction,
    member: &Path,
    revision: &Revision,
    request: &Request,
) -> Result<Moved, Refusal> {
    let workflow = scaffold::open_workflow(transaction, member)?;
    transaction.open_file(&workflow, None)?;
    let (group, file) = transaction.subject(&workflow)?;
    if request.earlier_run(transaction, &file.note).is_some() {
        return Ok(Moved { replayed: true, ..Moved::of(transaction, &workflow)? });
    }
    Refusal::if_stale(request.is_stale(transaction.note(member)?))?;
    revision.check(&group, request)?;
    let added = approving_own_changes(transaction, member, &request.actor, |transaction| {
        revision.write(transaction, &workflow, request)
    })?;
    let group = transaction.find(&workflow)?.0;
    let awaiting = group.changes().iter().filter(|change| change.waits).map(|change| change.id().to_owned());
    Ok(Moved { added, changed: awaiting.collect(), ..Moved::of(transaction, &workflow)? }
        .with_change("revised the plan"))
}

impl Revision {
    fn updates(&self) -> &[TaskUpdate] {
        self.update.as_deref().unwrap_or_default()
    }

    fn drops(&self) -> &[String] {
        self.drop.as_deref().unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        let has_tasks = self.add.iter().flatten().next().is_some() || !self.updates().is_empty();
        let has_ids = !self.drops().is_empty() || self.order.iter().flatten().next().is_some();
        self.title.is_none() && self.goal.is_none() && !has_tasks && !has_ids
    }

    /// What can be told before anything is changed.
    fn check(&self, group: &Group, request: &Request) -> Result<(), Refusal> {
        if self.is_empty() {
            return Err(Refusal::invalid(
                "The revision changes nothing. Give `title`, `goal`, `add`, `update`, `drop` or `order`.",
            ));
        }
        self.title.iter().try_for_each(|title| scaffold::check_names(title, []))?;
        let mut named = FxHashSet::default();
        let updated = self.updates().iter().map(|update| ("update", &update.id));
        for (list, id) in updated.chain(self.drops().iter().map(|id| ("drop", id))) {
            let Some(node) = group.node(id) else { return Err(in_entry(list, id, unknown_task())) };
            if !named.insert(id) {
                return Err(in_entry(list, id, Refusal::invalid("The revision names this task twice.")));
            }
            if list == "drop" && node.status().is_some_and(Status::is_finished) && !request.actor.is_user() {
                return Err(in_entry(
                    list,
                    id,
                    Refusal::new(Reason::Terminal, "It is finished, so only the user can drop it."),
                ));
            }
        }
        Ok(())
    }

    /// Gives the ids of the new tasks.
    fn write(
        &self,
        transaction: &mut Transaction,
        workflow: &Path,
        request: &Request,
    ) -> Result<Vec<String>, Refusal> {
        let others = OthersChanges::before_edit(transaction, workflow)?;
        let texts = [(Part::Title, self.title.as_deref()), (Part::Goal, self.goal.as_deref())];
        let mut replaced = set_parts(transaction, workflow, &given(transaction, workflow, texts)?)?;
        let (added, mut touched) = self.add_tasks(transaction, workflow)?;
        let step = Request { reason: request.reason.clone(), ..Request::by(request.actor.clone()) };
        for update in self.updates() {
            let (path, parts) = update
                .write(transaction, workflow, &step)
                .map_err(|refusal| in_entry("update", &update.id, refusal))?;
            replaced.extend(parts.into_iter().map(|(label, text)| (format!("{} {label}", update.id), text)));
            touched.push(path);
        }
        for id in self.drops() {
            drop_task(transaction, workflow, id, &step).map_err(|refusal| in_entry("drop", id, refusal))?;
        }
        self.write_order(transaction, workflow)?;
        self.check_orphans(transaction, workflow, &touched)?;
        scaffold::check_links(transaction, &touched)?;

        let own = [("title", &self.title), ("goal", &self.goal)].into_iter().filter(|(_, new)| new.is_some());
        let lists = [
            (Detail::Changed as fn(_) -> Detail, own.map(|(name, _)| name.to_owned()).collect::<Vec<_>>()),
            (Detail::Added, added.clone()),
            (Detail::Updated, self.updates().iter().map(|update| update.id.clone()).collect()),
            (Detail::Dropped, self.drops().to_vec()),
            (Detail::Order, self.order.clone().unwrap_or_default()),
        ];
        let lists = lists.into_iter().filter(|(_, ids)| !ids.is_empty()).map(|(detail, ids)| detail(ids));
        let what = lists.chain(limits::replaced_to_keep(replaced.into())).chain(others.marks(
            transaction,
            workflow,
            &request.actor,
        )?);
        log_revision(transaction, workflow, what, request)?;
        Ok(added)
    }

    fn add_tasks(
        &self,
        transaction: &mut Transaction,
        workflow: &Path,
    ) -> Result<(Vec<String>, Vec<PathBuf>), Refusal> {
        let tasks = self.add.as_deref().unwrap_or_default();
        let chosen: Vec<_> = tasks.iter().filter_map(|task| task.id.as_deref()).collect();
        let (mut ids, mut paths) = (Vec::new(), Vec::new());
        for task in tasks {
            let mut add = || {
                let id = scaffold::id_for_task(transaction, workflow, task, &chosen)?;
                paths.push(scaffold::write_task(transaction, workflow, &id, task, Status::Todo)?);
                Ok(id)
            };
            ids.push(
                add().map_err(|refusal| in_entry("add", task.id.as_ref().unwrap_or(&task.title), refusal))?,
            );
        }
        Ok((ids, paths))
    }

    fn write_order(&self, transaction: &mut Transaction, workflow: &Path) -> Result<(), Refusal> {
        let Some(order) = self.order.as_deref().filter(|order| !order.is_empty()) else { return Ok(()) };
        let Some(Value::Array(mut entries)) = transaction.document(workflow)?.value(Key::Tasks) else {
            return Err(in_entry("order", &order[0], unknown_task()));
        };
        if let Some(id) = order.iter().find(|id| entries.iter().all(|entry| entry["id"] != **id)) {
            return Err(in_entry("order", id, unknown_task()));
        }
        entries.sort_by_cached_key(|entry| {
            order.iter().position(|id| entry["id"] == *id).unwrap_or(order.len())
        });
        mirror::edit(transaction, workflow, vec![Change::set(Key::Tasks, entries)])
    }

    fn check_orphans(
        &self,
        transaction: &Transaction,
        workflow: &Path,
        touched: &[PathBuf],
    ) -> Result<(), Refusal> {
        let group = transaction.find(workflow)?.0;
        for node in group.planned() {
            let is_touched = node.file.is_some_and(|file| touched.iter().any(|path| **path == *file.path));
            let is_dropped = |id: &&str| {
                self.drops().iter().any(|own| own == id)
                    || is_touched && group.node(id).is_some_and(|node| node.is_dropped())
            };
            let lost: Vec<_> = group
                .dependencies(node)
                .into_iter()
                .chain(node.entry.parent_id())
                .filter(is_dropped)
                .collect();
            if !lost.is_empty() {
                let message = format!(
                    "`{}` would still wait for, or be a part of, the dropped {}. Update its links or drop it too.",
                    node.id(),
                    list(lost, "and")
                );
                return Err(Refusal::invalid(message));
            }
        }
        Ok(())
    }
}

impl TaskUpdate {
    fn write(
        &self,
        transaction: &mut Transaction,
        workflow: &Path,
        request: &Request,
    ) -> Result<(PathBuf, Map<String, Value>), Refusal> {
        let parent = self.parent_id.as_ref().map(|id| id.as_deref().unwrap_or_default());
        scaffold::check_names(
            self.title.as_deref().unwrap_or(&self.id),
            self.parent_id.iter().flatten().chain(self.depends_on.iter().flatten()),
        )?;
        let task = transaction.find(workflow)?.0.node(&self.id).and_then(|node| node.file);
        let path = task
            .ok_or_else(|| {
                Refusal::new(Reason::NotFound, "This task has no note. Drop it, and add it again.")
            })?
            .path
            .to_path_buf();
        transaction.open_unchanged(&path)?;
        let (_, file) = transaction.subject(&path)?;
        if file.note.is_dropped() {
            bring_back(transaction, &path, request)?;
        }
        let depends_on = self.depends_on.as_ref().map(|ids| ids.join(" "));
        let texts = [
            (Part::Title, self.title.as_deref()),
            (Part::Goal, self.goal.as_deref()),
            (Part::Criteria, self.acceptance_criteria.as_deref()),
            (Part::ParentId, parent),
            (Part::DependsOn, depends_on.as_deref()),
        ];
        let parts = [given(transaction, &path, texts)?, self.proof.parts()?].concat();
        let replaced = set_parts(transaction, &path, &parts)?;
        let priority = self.priority.map(|priority| Change::set(Key::Priority, priority.name()));
        let complexity = self.complexity.map(|complexity| Change::set(Key::Complexity, json!(complexity)));
        mirror::edit(transaction, &path, priority.into_iter().chain(complexity).collect())?;
        Ok((path, replaced))
    }
}

pub fn log_revision(
    transaction: &mut Transaction,
    path: &Path,
    what: impl IntoIterator<Item = Detail>,
    request: &Request,
) -> Result<(), Refusal> {
    let file = transaction.note(path)?;
    let details = Details::from(RareDetails { reason: request.reason(), ..RareDetails::default() });
    let mut event = request.event(PLAN_REVISED, file, transaction.stamp(&file.note), None, details);
    what.into_iter().for_each(|detail| event.add(detail));
    mirror::edit(transaction, path, vec![Change::Log(event)])?;
    transaction.keep_within(path, limits::NOTE_BYTES_FOR_TEXT)
}

fn unknown_task() -> Refusal {
    Refusal::invalid(format!("The workflow has no {} with this id.", Kind::Task))
}

fn in_entry(list: &str, id: &str, refusal: Refusal) -> Refusal {
    Refusal { message: format!("In `{list}`, `{}`: {}", excerpt(id), refusal.message), ..refusal }
}
