//! What the user's decisions in one log add up to.

use std::sync::Arc;

use jiff::Timestamp;

use crate::model::{EventKind, Gate, Mode, Subject};
use crate::note::{Coverage, Covers, Note};

#[derive(Default)]
pub struct Approvals {
    plan: Decided,
    submission: Decided,
    pub mode: Option<ApprovedMode>,
}

/// The mode of an approval. The greatest is in force: the latest, and a signed one before any other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ApprovedMode {
    is_trusted: bool,
    at: Timestamp,
    pub mode: Mode,
}

#[derive(Default)]
pub struct Decided {
    /// At the user's last decision, also if that was a rejection.
    pub seen: Option<Covered>,
    /// At their last approval, also if that lacks its signature.
    pub unchecked: Option<Covered>,
    pub approved: Option<Covered>,
}

#[derive(Clone)]
pub struct Covered {
    /// The decision's place in the log.
    pub event: usize,
    pub coverage: Arc<Coverage>,
    /// Its fingerprints cannot be read, so nothing is known to be approved.
    pub is_unknown: bool,
}

impl Approvals {
    /// `None` when no decision has fingerprints.
    pub fn of(note: &Note, is_trusted: impl Fn(usize) -> bool) -> Option<Approvals> {
        let mut found: Option<Approvals> = None;
        for (at, event) in note.log.iter().enumerate().filter(|(_, event)| event.actor.is_user()) {
            // Withdrawing a signed approval brings the one before it back, so that needs a signature too.
            let outlasts = |withdrawal: u32| is_trusted(at) && !is_trusted(withdrawal as usize);
            if !event.is_decision && !event.withdrawn_by.is_some_and(outlasts) {
                continue;
            }
            let Some(covers) = &event.details.covers else { continue };
            let approvals = found.get_or_insert_default();
            let approves = event.kind.is_some_and(EventKind::is_approval);
            if approves {
                let is_trusted = is_trusted(at);
                let own =
                    event.at.zip(event.details.mode).map(|(at, mode)| ApprovedMode { is_trusted, at, mode });
                let outranks =
                    |_: &ApprovedMode| is_trusted || approvals.mode.is_none_or(|earlier| !earlier.is_trusted);
                approvals.mode = own.filter(outranks).or(approvals.mode);
            }
            let decided = match event.details.gate.and_then(Gate::subject) {
                Some(Subject::Plan) => &mut approvals.plan,
                Some(Subject::Submission) => &mut approvals.submission,
                None => continue,
            };
            let coverage = Arc::new(decided.seen_with(covers));
            decided.seen = Some(Covered { event: at, coverage, is_unknown: covers.is_unknown });
            if approves {
                decided.unchecked.clone_from(&decided.seen);
            }
            if approves && is_trusted(at) {
                decided.approved.clone_from(&decided.seen);
            }
        }
        found
    }

    pub fn of_subject(&self, subject: Subject) -> &Decided {
        if subject == Subject::Plan { &self.plan } else { &self.submission }
    }
}

impl Decided {
    fn seen_with(&self, covers: &Covers) -> Coverage {
        let earlier = self.seen.as_ref().filter(|_| !covers.is_unknown);
        covers.applied_to(earlier.map(|seen| Coverage::clone(&seen.coverage)).unwrap_or_default())
    }
}
