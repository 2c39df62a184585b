//! How an item's ancestors follow its move. A cascade goes only where a move by the same actor could.

use jiff::Timestamp;
use rustc_hash::FxHashMap;

use crate::engine::leases::contention_with;
use crate::engine::{Conditions, Decision, Group, Node, Unmet};
use crate::index::NoteFile;
use crate::model::Status::{Queue, Review, Terminal, Work};
use crate::model::schema::Lifecycle;
use crate::model::{Actor, Code, Kind, Move, Reason, Refusal, Status, Trigger};

/// What set a cascade off.
#[derive(Debug, Clone, Copy)]
pub enum Cause {
    Moved(Decision),
    Created,
}

#[derive(Default)]
pub struct Cascade<'a> {
    /// From the nearest ancestor up.
    pub steps: Vec<(&'a NoteFile, Decision)>,
    /// The ancestor that would have followed next, and why it did not.
    pub held_back: Option<(&'a NoteFile, Refusal)>,
}

/// A walk up the ancestors. The group shows the item's own move, but none of the cascade's.
struct Ascent<'g, 'a> {
    group: &'g Group<'a>,
    actor: &'g Actor,
    now: Timestamp,
    began_with_cancel: bool,
    /// A file that may be anyone's child.
    unreadable: Option<&'g str>,
    children: FxHashMap<&'a str, Vec<&'g Node<'a>>>,
    reached: FxHashMap<&'a str, Status>,
}

/// `cut_off` names a file in the folder that seems to be the start of an item, and is no note yet.
pub fn cascade<'a>(
    group: &Group<'a>,
    id: &str,
    mut cause: Cause,
    actor: &Actor,
    now: Timestamp,
    cut_off: Option<&str>,
) -> Cascade<'a> {
    let mut cascade = Cascade::default();
    let Some(mut child) = group.node(id).filter(|_| group.is_of_items()) else { return cascade };
    let mut ascent = Ascent {
        group,
        actor,
        now,
        began_with_cancel: matches!(cause, Cause::Moved(step) if step.trigger == Some(Trigger::Cancel)),
        unreadable: group
            .members
            .iter()
            .find(|member| !member.note.is_readable())
            .map(|member| member.name())
            .or(cut_off),
        children: children(group),
        reached: child.status().map(|status| (child.id(), status)).into_iter().collect(),
    };
    while let Some((parent, file)) = ascent.parent_of(child) {
        match ascent.follow(file, cause) {
            Ok(Some(step)) => {
                ascent.reached.insert(parent.id(), step.to);
                cascade.steps.push((file, step));
                cause = Cause::Moved(step);
                child = parent;
            }
            outcome => {
                cascade.held_back = outcome.err().map(|refusal| (file, refusal));
                break;
            }
        }
    }
    cascade
}

pub(super) fn children<'g, 'a>(group: &'g Group<'a>) -> FxHashMap<&'a str, Vec<&'g Node<'a>>> {
    let mut children: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for node in &group.nodes {
        if let Some(parent) = node.entry.parent_id() {
            children.entry(parent).or_default().push(node);
        }
    }
    children
}

impl<'g, 'a> Ascent<'g, 'a> {
    /// `None` also where the parents form a loop.
    fn parent_of(&self, child: &Node<'a>) -> Option<(&'g Node<'a>, &'a NoteFile)> {
        let parent = self.group.node(child.entry.parent_id()?)?;
        if parent.ambiguous || self.reached.contains_key(parent.id()) {
            return None;
        }
        Some((parent, parent.file?))
    }

    /// `Ok(None)` when the parent has no reason to move.
    fn follow(&self, parent: &NoteFile, cause: Cause) -> Result<Option<Decision>, Refusal> {
        let (Some(role), Some(conditions)) = (parent.note.status(), self.conditions(parent)) else {
            return Ok(None);
        };
        let schema = parent.settings.config.schemas.schema_of(Kind::Item, parent.note.schema_choice());
        let lifecycle = schema.map_or(Lifecycle::Auto, |schema| schema.lifecycle);
        let is_automatic =
            !conditions.sections.unknown && matches!(lifecycle, Lifecycle::Auto | Lifecycle::AutoReopen);
        let step = match (role, cause) {
            (Queue, Cause::Moved(child)) if child.to == Work => {
                conditions.decide(&Move::by(Trigger::Start), self.actor)?
            }
            (Queue | Work | Review, Cause::Moved(child))
                if child.to == Terminal && is_automatic && self.children_have_ended(parent) =>
            {
                self.end(parent, &conditions)?
            }
            (Terminal, Cause::Moved(child)) if child.from == Terminal && is_automatic => {
                self.reopen(&conditions)?
            }
            (Terminal, Cause::Created) if lifecycle == Lifecycle::AutoReopen => self.reopen(&conditions)?,
            _ => return Ok(None),
        };
        if let Some(contradiction) = conditions.contradiction {
            // The user may move such a note, but has not looked at this one.
            return Err(contradiction);
        }
        let trigger = step.trigger.filter(|trigger| *trigger == Trigger::Cancel);
        Ok(Some(Decision { trigger, is_cascade: true, ..step }))
    }

    /// The parent's conditions, once the steps so far are made.
    fn conditions(&self, parent: &NoteFile) -> Option<Conditions> {
        let mut conditions = self.group.conditions(parent, Some(self.now))?;
        conditions.unmet.retain(|unmet| !self.reached.contains_key(unmet.id.as_str()));
        let node = self.group.node_of(parent)?;
        for id in parent.note.node.dependency_ids() {
            if let Some(role) = self.reached.get(id).filter(|role| !node.is_met_by(id, **role)) {
                conditions.unmet.push(Unmet {
                    id: id.to_owned(),
                    status: role.name().to_owned(),
                    by_fault: false,
                });
            }
        }
        let at_work = self.reached.iter().filter(|(_, role)| **role == Work).map(|(id, _)| *id);
        conditions.contention =
            conditions.contention.or_else(|| contention_with(self.group, parent, at_work));
        Some(conditions)
    }

    fn children_have_ended(&self, parent: &NoteFile) -> bool {
        let has_ended = |child: &&Node| match self.reached.get(child.id()) {
            Some(role) => role.is_finished(),
            None => self.group.unmet(child.id()).is_none(),
        };
        self.children.get(parent.id()).into_iter().flatten().all(has_ended)
    }

    fn end(&self, parent: &NoteFile, conditions: &Conditions) -> Result<Decision, Refusal> {
        if let Some(name) = self.unreadable {
            let message = format!("`{name}` cannot be read, and may be an open child of `{}`.", parent.id());
            return Err(Refusal::new(Code::UnreadableNote, message));
        }
        match conditions.decide(&Move::by(Trigger::Complete), self.actor) {
            Err(refusal) if refusal.code == Reason::MissingNotes && self.began_with_cancel => {
                conditions.decide(&Move::by(Trigger::Cancel), self.actor)
            }
            outcome => outcome,
        }
    }

    /// Back to work if it could start, and else to the queue.
    fn reopen(&self, conditions: &Conditions) -> Result<Decision, Refusal> {
        let reopened = conditions.decide(&Move::by(Trigger::Reopen), self.actor)?;
        let started = conditions.at(reopened.to).decide(&Move::by(Trigger::Start), self.actor);
        Ok(Decision { to: started.map_or(reopened.to, |started| started.to), ..reopened })
    }
}
