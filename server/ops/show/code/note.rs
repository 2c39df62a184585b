//! A note as its reviewer needs it: with the project's approvals of code, and with what git says of its branch.

use std::path::Path;

use super::branches::branch_states;
use super::change::Difference;
use super::codebase::{Codebase, Problem};
use super::recorded::Recorded;
use crate::engine::code::{CodeApproval, code_approvals};
use crate::git::history::{self, CommitId};
use crate::index::{Index, NoteFile};
use crate::model::wording::excerpt;
use crate::model::{Kind, Refusal};
use crate::note::{CodeChange, CodeState};
use crate::ops::load::{LoadedNote, Surface};

pub struct NoteWithCode {
    pub loaded: LoadedNote,
    /// Empty where the note has nothing to do with code.
    pub(super) project: Index,
}

/// The code that a decision is about.
#[derive(Debug, Clone)]
pub struct ReviewedCode {
    pub change: CodeChange,
    /// Where the branch stands, if this code came after the work's approval.
    pub later: Option<CodeState>,
}

/// The commit under review, found in the repository.
pub(super) struct Submitted<'a> {
    pub codebase: Codebase,
    pub file: &'a NoteFile,
    pub state: &'a CodeState,
    pub commit: CommitId,
    pub is_later_code: bool,
    pub recorded: Recorded<'a>,
    /// The approvals that came before this one.
    pub approvals: Vec<CodeApproval<'a>>,
    /// The base that the work's own approval recorded.
    approved_base: Option<CommitId>,
}

impl NoteWithCode {
    pub fn at(surface: &dyn Surface, path: &Path) -> Result<NoteWithCode, Refusal> {
        let mut loaded = LoadedNote::at(surface, path)?;
        let (group, file, _) = loaded.note()?;
        let shown = if file.note.is(Kind::Workflow) { group.members.clone() } else { vec![file] };
        if shown.iter().all(|own| own.note.last_code().is_none()) {
            return Ok(NoteWithCode { loaded, project: Index::default() });
        }
        let mut project = Index::clone(&surface.project());
        // These were read just now, and the project's may lag behind.
        group
            .members
            .iter()
            .filter_map(|own| group.index.share(&own.path))
            .for_each(|own| project.insert(own));
        let states = branch_states(&project, |own| shown.iter().any(|wanted| wanted.path == own.path));
        drop(group);
        loaded.set_branches(states);
        Ok(NoteWithCode { loaded, project })
    }

    /// `None` unless it is work that was submitted, and its log says something of code.
    pub(super) fn submitted(&self) -> Option<(Option<&CodeState>, Result<Submitted<'_>, Problem>)> {
        let (group, file, _) = self.loaded.note().ok()?;
        let recorded = Recorded::of(&file.note)?;
        let later = group.later_code(file);
        Some((later.or(recorded.submitted), self.find(file, later, recorded)))
    }

    fn find<'a>(
        &'a self,
        file: &'a NoteFile,
        later: Option<&'a CodeState>,
        recorded: Recorded<'a>,
    ) -> Result<Submitted<'a>, Problem> {
        let Some(state) = later.or(recorded.submitted) else {
            let cause = recorded
                .problem
                .map(|problem| format!(" When it was made, {}.", excerpt_of_problem(problem)));
            return Err(Problem(format!(
                "No commit was recorded with this submission, so its code cannot be shown.{}",
                cause.unwrap_or_default()
            )));
        };
        let codebase = Codebase::of_note(file)?;
        let commit = codebase.find_commit(state, "submitted")?;
        let mut approvals = code_approvals(&self.project);
        approvals.retain(|own| own.file.settings.checkout == file.settings.checkout);
        let own = approvals.iter().position(|own| own.file.path == file.path).filter(|_| later.is_none());
        let approved_base = own.and_then(|at| {
            CommitId::parse(&approvals[at].change().filter(|own| own.commit == state.commit)?.base)
        });
        approvals.truncate(own.unwrap_or(usize::MAX));
        Ok(Submitted {
            codebase,
            file,
            state,
            commit,
            is_later_code: later.is_some(),
            recorded,
            approvals,
            approved_base,
        })
    }

    /// What approving the note would let through. It is nothing where git cannot say.
    pub fn reviewed(&self) -> Option<ReviewedCode> {
        let (state, submitted) = self.submitted()?;
        let state = state?;
        let is_later_code = submitted.as_ref().is_ok_and(|submitted| submitted.is_later_code);
        let whole = submitted.and_then(|mut submitted| submitted.whole());
        let change = whole.map_or_else(|_| CodeChange::unknown(&state.commit), |whole| whole.change);
        Some(ReviewedCode { change, later: is_later_code.then(|| state.clone()) })
    }
}

/// Git's words name a path, which a short excerpt would cut off.
fn excerpt_of_problem(problem: &str) -> String {
    problem.split(' ').take(60).map(excerpt).collect::<Vec<_>>().join(" ")
}

impl Submitted<'_> {
    fn base(&self) -> Result<CommitId, Problem> {
        match &self.approved_base {
            Some(base) if history::has_commit(self.codebase.checkout(), base)? => Ok(base.clone()),
            _ => self.codebase.base_of(&self.commit, self.state.branch.as_deref(), self.recorded.start),
        }
    }

    pub fn whole(&mut self) -> Result<Difference, Problem> {
        let amended = self.is_later_code.then_some(self.file);
        Ok(self.codebase.difference([&self.base()?, &self.commit], &self.approvals, amended, None)?)
    }

    /// With the rejected commit. `None` unless the user rejected an earlier submission.
    pub fn since_rejection(&mut self) -> Result<Option<(CommitId, Difference)>, Problem> {
        let Some(rejected) = self.recorded.rejected.filter(|_| !self.is_later_code) else { return Ok(None) };
        let rejected = self.codebase.find_commit(rejected, "rejected")?;
        let difference =
            self.codebase.difference_since(&rejected, [&self.base()?, &self.commit], &self.approvals)?;
        Ok(Some((rejected, difference)))
    }
}
