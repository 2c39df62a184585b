//! What a gate covers, as the notes are now.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use compact_str::CompactString;

use crate::engine::{Group, Node};
use crate::index::{Covered, NoteFile};
use crate::model::{EventKind, Gate, Kind, Mode, Part, Status, Subject};
use crate::note::{Coverage, ITSELF, LogEntry, PartValue, Parts, StoredText, parts_of_entry};

fn parts_of_node(node: &Node, is_wanted: impl Fn(&Part) -> bool) -> Parts {
    match node.file.filter(|file| file.note.is_readable()) {
        Some(file) => file.note.parts.only(is_wanted),
        None => parts_of_entry(node.entry).into_iter().filter(|(part, _)| is_wanted(part)).collect(),
    }
}

impl<'a> Group<'a> {
    /// `file` is the note that is decided on. With `earlier`, the sections are those that it covered, so that neither
    /// a new section nor a new config is a change.
    pub fn coverage(&self, file: &NoteFile, subject: Subject, earlier: Option<&Coverage>) -> Coverage {
        let all = self.coverable(file, subject);
        let earlier = earlier.map(|earlier| earlier.with_ids_of(&all, |id| self.node(id).is_some()));
        let covered = |(id, parts): &(CompactString, Parts)| {
            let holder = self.note_with(file, id, None).unwrap_or(file);
            let parts = match earlier.as_ref().and_then(|earlier| earlier.get(id)) {
                Some(earlier) => holder.as_covered_by(parts, earlier),
                None => holder.newly_covered(parts, subject),
            };
            (id.clone(), parts)
        };
        all.notes().iter().map(covered).collect()
    }

    /// Every part that a decision on `file` could cover.
    fn coverable(&self, file: &NoteFile, subject: Subject) -> Coverage {
        let mut notes = Vec::new();
        let own = match (subject, file.note.kind) {
            (Subject::Plan, _) => {
                notes.extend(
                    self.planned().map(|node| (node.id().into(), parts_of_node(node, Part::is_of_plan))),
                );
                file.note.parts.only(Part::is_of_plan)
            }
            (_, Some(Kind::Workflow)) => {
                // The title only serves to follow a renamed id.
                let finished = self.planned().filter(|node| node.status().is_some_and(Status::is_finished));
                notes.extend(
                    finished.map(|node| (node.id().into(), parts_of_node(node, |part| *part == Part::Title))),
                );
                self.output_text().map(|text| (Part::Output, text)).into_iter().collect()
            }
            (_, Some(Kind::Run)) => file.note.parts.only(|part| *part == Part::Command),
            _ => file.note.parts.only(is_reviewed),
        };
        notes.push((ITSELF.into(), own));
        notes.into_iter().collect()
    }

    /// Of all output notes, so that a second one cannot say what the approved one does not.
    fn output_text(&self) -> Option<PartValue> {
        let texts: Vec<_> =
            self.of_kind(Kind::Output).filter_map(|file| file.note.parts.get(&Part::Output)).collect();
        if let [only] = texts[..] {
            return Some(only.clone());
        }
        let texts: Vec<_> = texts.into_iter().filter_map(PartValue::stored).collect();
        let text = texts.iter().map(|own| own.text.as_str()).collect::<Vec<_>>().join("\n\n");
        PartValue::of(&Part::Output, StoredText { text, form: texts.first()?.form })
    }

    /// Whether a section that an agent is to follow is as an approval covers it. `None` if none could cover it.
    pub fn is_approved_section(&self, file: &NoteFile, part: &Part) -> Option<bool> {
        let now = file.note.parts.get(part).filter(|_| file.is_planned(part))?;
        let plan = self.workflow()?.approved(Subject::Plan)?;
        let id = if file.note.is(Kind::Workflow) { ITSELF } else { file.id() };
        let review = file.approved(Subject::Submission).and_then(|own| own.coverage.value(ITSELF, part));
        Some(plan.coverage.value(id, part) == Some(now) || review == Some(now))
    }

    /// Whether the notes are plainly as `earlier` has them. Each keystroke asks this, so it builds nothing; `false`
    /// only means that `coverage` has to be compared.
    pub(super) fn is_plainly_unchanged(&self, file: &NoteFile, subject: Subject, earlier: &Coverage) -> bool {
        let has = |file: &NoteFile, parts: &Parts, is_coverable: fn(&Part) -> bool| {
            let is_covered = |(part, value): &&(Part, PartValue)| {
                is_coverable(part) && (parts.covers(part, Some(value)) || file.is_description(part))
            };
            file.note.is_readable() && parts.iter().eq(file.note.parts.iter().filter(is_covered))
        };
        if subject == Subject::Submission {
            return matches!(file.note.kind, Some(Kind::Task | Kind::Item))
                && earlier.notes().len() == 1
                && earlier.get(ITSELF).is_some_and(|parts| has(file, parts, is_reviewed));
        }
        let is_unchanged =
            |(id, parts): &(CompactString, Parts)| match self.node(id).and_then(|node| node.file) {
                _ if id == ITSELF => has(file, parts, Part::is_of_plan),
                Some(task) => !task.note.is_dropped() && has(task, parts, Part::is_of_plan),
                None => false,
            };
        earlier.get(ITSELF).is_some()
            && earlier.notes().len() == self.planned().count() + 1
            && earlier.notes().iter().all(is_unchanged)
    }

    pub fn output(&self) -> Option<&'a NoteFile> {
        self.of_kind(Kind::Output).next()
    }

    /// The note that holds a part which a decision on `file` covers.
    pub fn note_with<'f>(&self, file: &'f NoteFile, id: &str, part: Option<&Part>) -> Option<&'f NoteFile>
    where
        'a: 'f,
    {
        match (id, part) {
            (ITSELF, Some(Part::Output)) => self.output(),
            (ITSELF, _) => Some(file),
            _ => self.node(id)?.file,
        }
    }

    /// An earlier state, under the ids that its tasks have now.
    pub fn with_present_ids<'c>(&self, earlier: &'c Covered, now: &Coverage) -> Cow<'c, Coverage> {
        earlier.coverage.with_ids_of(now, |id| self.node(id).is_some())
    }

    /// A hash of what a decision on this note covers outside it. `None` when there is nothing to decide.
    pub fn coverage_revision(&self, file: &NoteFile) -> Option<u64> {
        if !file.note.is(Kind::Workflow) {
            return self.later_code(file).map(|code| xxhash_rust::xxh3::xxh3_64(code.commit.as_bytes()));
        }
        let to_close = || self.waits_to_be_closed(file).then_some(Gate::Close);
        let gate = self.gate_to_decide(file).or_else(to_close).or_else(|| self.gate_to_confirm(file))?;
        let mut hasher = xxhash_rust::xxh3::Xxh3::new();
        for subject in [Subject::Plan, Subject::Submission] {
            if gate.subject() == Some(subject)
                || self.changes_to_decide(file).any(|change| change.subject == subject)
            {
                let mut coverage = self.coverage(file, subject, None);
                if subject == Subject::Plan {
                    coverage.remove(ITSELF);
                }
                coverage.hash(&mut hasher);
            }
        }
        Some(hasher.finish())
    }

    pub fn rests_on_approval(&self, file: &NoteFile) -> bool {
        file.approved(Subject::Submission).is_some_and(|approved| rests_on(file, approved.event))
    }

    /// The gate that approving the note would decide for the user. A change comes before the gate of its status.
    pub fn gate_to_decide(&self, file: &NoteFile) -> Option<Gate> {
        self.has_change(file).then_some(Gate::Change).or_else(|| self.gate_of_status(file))
    }

    /// The mode under which the user last approved anything here.
    pub fn approved_mode(&self) -> Option<Mode> {
        *self.approved_mode.get_or_init(|| {
            let modes = self.members.iter().filter_map(|member| member.approvals()?.mode);
            modes.max().map(|approved| approved.mode)
        })
    }

    /// The gate whose approval `confirm` would bind anew: an unconfirmed one, or one with `v1:` fingerprints.
    pub fn gate_to_confirm(&self, file: &NoteFile) -> Option<Gate> {
        let is_outdated = |subject| {
            let approved =
                file.approved(subject).filter(|own| own.coverage.has_v1() && self.is_past(file, subject))?;
            file.note.log[approved.event].details.gate
        };
        self.unconfirmed_gate(file)
            .or_else(|| [Subject::Plan, Subject::Submission].into_iter().find_map(is_outdated))
    }

    /// What the approval that is to be confirmed covered. `None` if that is not known.
    pub fn approval_to_confirm<'f>(&self, file: &'f NoteFile, subject: Subject) -> Option<&'f Covered> {
        let approval = file.unchecked_approval(subject).filter(|approval| !approval.is_unknown)?;
        let is_replaced = |event: &LogEntry| {
            event.is_decision
                && event.is(EventKind::GateApproved)
                && event.details.covers.is_none()
                && event.details.gate.and_then(Gate::subject).is_none_or(|own| own == subject)
        };
        (!file.note.log[approval.event..].iter().any(is_replaced)).then_some(approval)
    }

    /// The gate of an approval that lacks a signature, or that lacks fingerprints while the note rests on it.
    pub fn unconfirmed_gate(&self, file: &NoteFile) -> Option<Gate> {
        if let Some(gate) = self.gate_to_sign(file) {
            return Some(gate);
        }
        let (at, event) = file.note.decisions().rfind(|(_, event)| event.is_state_event)?;
        let gate = file.note.kind?.gate_states().find(|state| Some(state.approved) == event.status)?.gate;
        let subject = gate.subject()?;
        let stands = if subject == Subject::Plan { self.plan_passed() } else { rests_on(file, at) };
        let is_unconfirmed = file.approved(subject).is_none_or(|approved| approved.event < at);
        let is_required = self.policy(file).required().contains(gate);
        (event.actor.is_user() && stands && is_unconfirmed && is_required && self.vouches_for(file))
            .then_some(gate)
    }
}

fn is_reviewed(part: &Part) -> bool {
    !part.holds_ids() && *part != Part::ItemType
}

/// Whether the note is still where the approval at this place in its log put it. Work that is taken up again
/// is free to change.
pub(in crate::engine) fn rests_on(file: &NoteFile, approval: usize) -> bool {
    let is_past_gate = |status: Option<Status>| match file.note.kind {
        Some(Kind::Workflow) => matches!(status, Some(Status::AwaitingOutputApproval | Status::Done)),
        Some(Kind::Run) => status.is_some_and(|status| status != Status::Cancelled),
        _ => status.is_some_and(Status::is_finished),
    };
    let mut since = file.note.log[approval..].iter().filter(|event| event.is_state_event);
    is_past_gate(file.note.status()) && since.all(|event| is_past_gate(event.status))
}
