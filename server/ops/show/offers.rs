//! The moves that a note has, in words.
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use crate::engine::{Conditions, Group};
use crate::index::NoteFile;
use crate::model::wording::{excerpt, list};
use crate::model::{Actor, Kind, Move, Status, Target, Trigger};
use crate::note::template::title_of_key;

/// A move that the lifecycle has from here.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Offer {
    /// `approve`, `reject`, or the status or trigger to advance by.
    #[serde(rename = "move")]
    pub name: String,
    pub to: Status,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held_back: Option<String>,
    /// What to ask the user before making it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confirm: Option<String>,
    #[serde(skip)]
    pub action: Move,
}

/// Each move from the note's status, with what the engine would say to `actor`.
pub fn offers(group: &Group, file: &NoteFile, actor: &Actor, now: Timestamp) -> Vec<Offer> {
    // The engine lets the user move such a note, but only its fixes are put before them.
    let needs_a_fix = actor.is_user() && (file.removed.any() || group.has_illegal_status(file));
    if needs_a_fix || group.require_writable(file).is_err() {
        return Vec::new();
    }
    let Some(mut conditions) = group.conditions(file, Some(now)) else { return Vec::new() };
    conditions.unpassed_checks = file.unpassed_checks(file.last_checked_code());
    let offer = |action: Move| {
        let to = conditions.destination(&action, actor)?;
        Some(Offer {
            name: action.name().to_owned(),
            to,
            title: title(&conditions, &action, to, actor),
            held_back: conditions.decide(&action, actor).err().map(|refusal| refusal.message),
            confirm: confirmation(group, file, &action, to).filter(|_| actor.is_user()),
            action,
        })
    };
    conditions.moves().into_iter().filter_map(offer).collect()
}

fn is_cancel(action: &Move) -> bool {
    *action == Move::to(Status::Cancelled) || *action == Move::by(Trigger::Cancel)
}

fn title(conditions: &Conditions, action: &Move, to: Status, actor: &Actor) -> String {
    let kind = conditions.kind;
    if !matches!(action, Move::Advance(_)) && conditions.decides_change(actor) {
        return format!("{} the change", title_of_key(action.name()));
    }
    if *action == Move::Approve && conditions.waits_to_be_closed {
        return "Close the workflow".to_owned();
    }
    if is_cancel(action) {
        return format!("Cancel the {kind}");
    }
    let is_plain_advance =
        matches!(action, Move::Advance(Target::Status(_) | Target::Trigger(Trigger::Start)));
    if !is_plain_advance {
        return title_of_key(action.name());
    }
    let words = match to {
        Status::Draft => "Back to draft",
        Status::Todo => "Back to to-do",
        Status::AwaitingPlanApproval => "Submit the plan",
        Status::AwaitingReview | Status::Review => "Submit for review",
        Status::AwaitingOutputApproval => "Submit for release",
        Status::NeedsApproval => "Ask for approval",
        Status::Claimed => "Claim",
        Status::Running | Status::Work => "Start",
        Status::Done | Status::Terminal => "Finish",
        Status::Blocked => "Block",
        _ => return format!("Mark {}", to.name().replace('_', " ")),
    };
    words.to_owned()
}

/// The question for a move that gives work up.
pub fn confirmation(group: &Group, file: &NoteFile, action: &Move, to: Status) -> Option<String> {
    let name = format!("{} {}", file.id(), excerpt(&file.note.node.title));
    let name = name.trim_end();
    if is_cancel(action) {
        let warning = if file.note.is(Kind::Item) { "" } else { " It can never move again." };
        return Some(format!("Cancel {name}?{warning}"));
    }
    if !file.note.is(Kind::Workflow) || to != Status::Done || file.note.status() == Some(to) {
        return None;
    }
    let although = |ids: Vec<&str>, what: &str| {
        let verb = if ids.len() == 1 { "is" } else { "are" };
        (!ids.is_empty()).then(|| format!("{} {verb} not {what}", list(ids, "and").replace('`', "")))
    };
    let open = although(group.open_tasks().iter().map(|node| node.id()).collect(), "finished");
    let unmerged = although(group.unmerged().map(NoteFile::id).collect(), "merged");
    let doubts: Vec<_> = open.into_iter().chain(unmerged).collect();
    (!doubts.is_empty()).then(|| format!("Finish {name}, although {}?", doubts.join(", and ")))
}
