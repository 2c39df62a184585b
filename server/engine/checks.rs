//! Which commands may be run, and whether work has passed its checks on some code.

use crate::engine::{Conditions, Decision, Group};
use crate::index::NoteFile;
use crate::model::wording::{excerpt, list};
use crate::model::{Actor, Code, EventKind, Gate, Kind, Move, Part, Reason, Refusal, RefusalDetails};
use crate::model::{Status, Subject, Trigger};
use crate::note::{CodeState, CommandEnd, ITSELF, LogEntry};

/// One check, with its latest run on some code.
pub struct Check<'a> {
    pub command: &'a str,
    /// The place of its `ChecksRun` in the log, and how it ended.
    pub run: Option<(usize, &'a CommandEnd)>,
}

impl Check<'_> {
    pub fn has_passed(&self) -> bool {
        self.run.is_some_and(|(_, end)| end.has_passed())
    }
}

impl NoteFile {
    /// The config's come first.
    pub fn check_commands(&self) -> Vec<&str> {
        let of_config = self.settings.config.checks.iter().map(String::as_str);
        let mut commands = Vec::new();
        for command in of_config.chain(self.note.metadata.checks.iter().map(|own| own.as_str())) {
            if self.note.is_work() && !command.trim().is_empty() && !commands.contains(&command) {
                commands.push(command);
            }
        }
        commands
    }

    /// Without git there is no `code`, and a run counts if it came after the work was last started.
    pub fn checks_on(&self, code: Option<&CodeState>) -> Vec<Check<'_>> {
        let is_start = |event: &LogEntry| matches!(event.status, Some(Status::Running | Status::Work));
        let counts = |at: usize, event: &LogEntry| match (event.details.code.as_deref(), code) {
            (Some(tested), Some(code)) => tested.has_code_of(code),
            (None, None) => !self.note.state_events().any(|(later, event)| later > at && is_start(event)),
            _ => false,
        };
        let latest_run = |command: &str| {
            self.check_runs().rev().filter(|(at, event)| counts(*at, event)).find_map(|(at, event)| {
                Some((at, event.details.rare().checks.iter().find(|end| end.command == command)?))
            })
        };
        self.check_commands().into_iter().map(|command| Check { command, run: latest_run(command) }).collect()
    }

    pub fn check_runs(&self) -> impl DoubleEndedIterator<Item = (usize, &LogEntry)> {
        self.note
            .log
            .iter()
            .enumerate()
            .filter(|(_, event)| event.is(EventKind::ChecksRun) && event.is_about_note)
    }

    /// For whoever cannot ask git where the code stands now.
    pub fn last_checked_code(&self) -> Option<&CodeState> {
        self.check_runs().next_back()?.1.details.code.as_deref()
    }

    fn require_known_checks(&self) -> Result<(), Refusal> {
        if !self.settings.config.has_unknown_checks {
            return Ok(());
        }
        let message = "The config cannot be read, so its `checks` are unknown. Ask the user to mend it.";
        Err(Refusal::new(Code::InvalidConfig, message))
    }

    /// What an agent is told who would hand in `code`.
    pub fn unpassed_checks(&self, code: Option<&CodeState>) -> Option<Refusal> {
        if let Err(refusal) = self.require_known_checks() {
            return self.note.is_work().then_some(refusal);
        }
        let unpassed: Vec<_> = self.checks_on(code).into_iter().filter(|check| !check.has_passed()).collect();
        if unpassed.is_empty() {
            return None;
        }
        let run = format!("agent-notes run {}", self.full_id());
        let failed: Vec<_> = unpassed.iter().filter(|check| check.run.is_some()).collect();
        let message = if failed.is_empty() {
            let names = list(unpassed.iter().map(|check| excerpt(check.command)), "and");
            format!(
                "No run of {names} is recorded for this code. Commit it, run `{run}` in your shell, and try again."
            )
        } else {
            let names = list(failed.iter().map(|check| excerpt(check.command)), "and");
            format!("{names} failed on this code. Mend it, commit, run `{run}` in your shell, and try again.")
        };
        let checks = unpassed.iter().map(|check| check.command.to_owned()).collect();
        Some(
            Refusal::new(Reason::ChecksNotPassed, message)
                .with_details(RefusalDetails::Checks { checks, run }),
        )
    }

    /// Why the evidence of work at review tells its reviewer nothing.
    pub fn doubt_about_evidence(&self) -> Option<&'static str> {
        let submission = self.note.submission().filter(|_| self.note.status() == Some(Status::Review))?;
        let Some(evidence) = self.note.parts.get(&Part::Evidence) else {
            // An item's schema may ask for other sections in its place.
            let is_expected = self.note.is(Kind::Task) || submission.details.gate == Some(Gate::Review);
            return is_expected.then_some("The evidence is empty.");
        };
        let rejected = self
            .seen(Subject::Submission)
            .filter(|seen| self.note.log[seen.event].is(EventKind::GateRejected))?;
        (rejected.coverage.value(ITSELF, &Part::Evidence) == Some(evidence))
            .then_some("The evidence is the same as at the last rejection.")
    }
}

impl Conditions {
    pub(super) fn require_passed_checks(&self, decision: &Decision, actor: &Actor) -> Result<(), Refusal> {
        let hands_in = (decision.to == Status::Review || decision.to.is_finished())
            && !matches!(decision.from, Status::Review | Status::Verified)
            && !matches!(decision.trigger, Some(Trigger::Cancel | Trigger::Resume));
        match &self.unpassed_checks {
            Some(refusal) if hands_in && !actor.is_user() => Err(refusal.clone()),
            _ => Ok(()),
        }
    }
}

impl<'a> Group<'a> {
    /// The code that a person is shown results for: what was handed in, and before that what was last checked.
    pub fn code_to_judge<'f>(&self, file: &'f NoteFile) -> Option<&'f CodeState>
    where
        'a: 'f,
    {
        match file.note.status() {
            Some(status) if status == Status::Review || status.is_finished() => {
                self.later_code(file).or(file.note.last_code())
            }
            _ => file.last_checked_code(),
        }
    }

    /// Refuses, for anyone, while a command of this note waits for an approval or differs from one.
    pub fn require_approved_commands(&self, file: &NoteFile) -> Result<(), Refusal> {
        self.require_writable(file)?;
        let id = file.id();
        let refuse = |gate, message: String| {
            Err(Refusal::new(Reason::GateRequired, format!("{message} Nothing was run."))
                .with_details(RefusalDetails::Gate { gate }))
        };
        let is_of_commands = |part: &Part| matches!(part, Part::Checks | Part::Command);
        let change = self.changes().iter().find(|change| {
            change.is_unknown
                || change.file.is_same(file) && change.difference.parts.iter().any(is_of_commands)
        });
        if let Some(change) = change {
            return refuse(
                Gate::Change,
                format!("This is not what the user approved: {}.", change.describe()),
            );
        }
        let conditions = self.conditions(file, None).ok_or_else(|| nothing_to_run(file))?;
        if file.note.is(Kind::Run) {
            conditions.require_started_run()?;
            // A status that was typed, or logged by another tool, may be believed. It approves no command.
            let is_approved =
                self.rests_on_approval(file) || !conditions.policy.required().contains(Gate::Action);
            let message =
                format!("No approval with a fingerprint covers the command of `{id}`. Ask the user for one.");
            return if is_approved { Ok(()) } else { refuse(Gate::Action, message) };
        }
        file.require_known_checks()?;
        let needs_plan = file.note.is(Kind::Task) && conditions.policy.required().contains(Gate::Plan);
        if !needs_plan || file.note.metadata.checks.is_empty() {
            return Ok(());
        }
        if conditions.waits_for_plan() || file.note.is_dropped() {
            return refuse(
                Gate::Plan,
                format!("The checks of `{id}` are not in a plan that the user has approved."),
            );
        }
        if self.workflow().is_none_or(|workflow| workflow.approved(Subject::Plan).is_none()) {
            let message = format!(
                "The plan's approval has no fingerprints, so it does not cover the checks of `{id}`. Ask the user to confirm it."
            );
            return refuse(Gate::Plan, message);
        }
        Ok(())
    }
}

impl Conditions {
    /// A run that is still `queued` is judged by the move that starts it.
    fn require_started_run(&self) -> Result<(), Refusal> {
        let anyone = &Actor::agent("");
        if self.status() != Some(Status::Running) {
            return self.decide(&Move::to(Status::Running), anyone).map(drop);
        }
        self.require_trust(anyone)?;
        self.require_open_workflow(anyone)
    }
}

pub fn nothing_to_run(file: &NoteFile) -> Refusal {
    let id = excerpt(file.id());
    Refusal::invalid(match file.note.kind {
        Some(Kind::Run) => format!("`{id}` has no `command` that is a text, so there is nothing to run."),
        Some(Kind::Task | Kind::Item) => format!("`{id}` has no `checks`, and neither has the config."),
        _ => format!("`{}` is not a task, an item or a run.", file.name()),
    })
}

#[cfg(test)]
mod tests;
