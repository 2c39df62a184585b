//! The user's approvals of code that still stand.

use jiff::Timestamp;
use rustc_hash::FxHashSet;

use crate::engine::Group;
use crate::engine::approval::rests_on;
use crate::engine::worktrees::is_copy;
use crate::index::{Index, NoteFile};
use crate::model::{EventKind, Kind, Part, Status, Subject};
use crate::note::{CodeChange, CodeState, ITSELF, LogEntry};

#[derive(Clone, Copy)]
pub struct CodeApproval<'a> {
    pub file: &'a NoteFile,
    event: &'a LogEntry,
    /// The commit and the branch, as the log has them.
    pub code: &'a CodeState,
}

impl CodeApproval<'_> {
    pub fn at(&self) -> Option<Timestamp> {
        self.event.at
    }

    /// `None` for an approval by an earlier release, which has only a commit.
    pub fn change(&self) -> Option<CodeChange> {
        let json = self.event.details.rare().code_change.as_deref()?;
        Some(CodeChange::parse(json).unwrap_or_else(|| CodeChange::unknown(&self.code.commit)))
    }

    pub fn has_fingerprint(&self) -> bool {
        self.event.details.rare().code_change.is_some()
    }
}

fn has_code(file: &NoteFile) -> bool {
    file.note.is_work() && file.note.log.iter().any(|event| event.details.code.is_some())
}

/// Oldest first.
pub fn code_approvals(index: &Index) -> Vec<CodeApproval<'_>> {
    let mut approvals = Vec::new();
    let mut withdrawn = FxHashSet::default();
    for home in index.homes().into_iter().filter(|home| index.members_at_home(home).into_iter().any(has_code))
    {
        let group = index.group(home);
        for file in group.members.iter().copied().filter(|file| has_code(file) && !is_copy(&group)) {
            let standing = group.standing_approvals(file);
            let others = file.note.log.iter().enumerate().filter(|(at, _)| !standing.contains(at));
            withdrawn.extend(others.filter_map(|(_, event)| event.details.signature.as_deref()));
            approvals.extend(group.code_of(file, &standing));
        }
    }
    // A copy of a note from before its approval was taken back must not bring that approval back.
    approvals.retain(|own| {
        own.event.details.signature.as_deref().is_none_or(|signature| !withdrawn.contains(signature))
    });
    approvals.sort_by_key(|own| (own.at(), &own.file.path));
    approvals
}

/// The unfinished work that has recorded code, each with where that last stood.
pub fn work_under_way(index: &Index) -> impl Iterator<Item = (&NoteFile, &CodeState)> {
    let is_open = |status: Status| !status.is_finished() && status != Status::Stale;
    let open = index
        .files()
        .filter(move |file| !file.settings.holds_copies() && file.note.status().is_some_and(is_open));
    open.filter_map(|file| Some((file, file.note.last_code()?)))
}

impl<'a> Group<'a> {
    /// The places of the user's approvals on which the work still rests. Blocking or reopening it ends them.
    fn standing_approvals(&self, file: &NoteFile) -> Vec<usize> {
        let is_approval =
            |event: &LogEntry| event.actor.is_user() && event.kind.is_some_and(EventKind::is_approval);
        let Some((gate, event)) = file.note.decisions().rfind(|(_, event)| event.is_state_event) else {
            return Vec::new();
        };
        let is_whole = file.rollback.is_none() && !file.removed.any();
        if !is_approval(event) || !rests_on(file, gate) || !is_whole || !self.vouches_for(file) {
            return Vec::new();
        }
        let is_trusted =
            |at: usize| self.approvers(file).is_none_or(|approvers| file.is_signed(at, approvers));
        let standing =
            file.note.decisions().filter(|(at, event)| *at >= gate && is_approval(event) && is_trusted(*at));
        standing.map(|(at, _)| at).collect()
    }

    fn code_of(&self, file: &'a NoteFile, standing: &[usize]) -> Vec<CodeApproval<'a>> {
        let submitted = file.note.submitted_code();
        let events = standing.iter().map(|at| &file.note.log[*at]);
        let approval = |event: &'a LogEntry| {
            Some(CodeApproval { file, event, code: event.details.code.as_deref().or(submitted)? })
        };
        let fingerprinted: Vec<_> =
            events.clone().filter_map(approval).filter(CodeApproval::has_fingerprint).collect();
        if !fingerprinted.is_empty() {
            return fingerprinted;
        }
        // Anyone can write another commit into the submission, so the approval's own word decides.
        let is_approved_commit = match file.approved(Subject::Submission) {
            Some(approved) => {
                approved.coverage.value(ITSELF, &Part::Commit) == file.note.parts.get(&Part::Commit)
            }
            None => self.approvers(file).is_none(),
        };
        let first = events.take(1).filter(|_| is_approved_commit);
        first.filter_map(|event| Some(CodeApproval { file, event, code: submitted? })).collect()
    }

    /// Code that came to the work's branch after its approval, and waits for the user. Changed text is decided first.
    pub fn later_code(&self, file: &NoteFile) -> Option<&'a CodeState> {
        let later = self.index.branches.get(&*file.path)?.later.as_ref()?;
        self.changes_to_decide(file).next().is_none().then_some(later)
    }

    /// Whether the target branch lacks its approved code.
    pub fn is_unmerged(&self, file: &NoteFile) -> bool {
        self.is_merged(file) == Some(false)
    }

    /// `None` without approved code, and where git was not asked or cannot say.
    pub fn is_merged(&self, file: &NoteFile) -> Option<bool> {
        self.index.branches.get(&*file.path)?.is_merged
    }

    pub fn unmerged(&self) -> impl Iterator<Item = &'a NoteFile> {
        self.members.iter().copied().filter(|file| !file.note.is(Kind::Workflow) && self.is_unmerged(file))
    }
}
