use crate::model::{Code, Severity};
use crate::rules::FixCommand;
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};

pub const RULE: Rule = Rule {
    code: Code::EventsRemoved,
    severity: Severity::Error,
    explanation: "\
        The note lacks events that it had. Under `worktrees: shared`, git has taken it back in time, or taken a \
note of an unfinished workflow away, and nobody can write to that workflow until this is undone or repaired. In \
an editor, an undo or an overwrite can also drop events or someone else's change. Fixes: put all of it back, or \
accept the note as it is. At a terminal, use `agent-notes repair`.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    for file in facts.group.members.iter().filter(|file| !file.removed.any()) {
        let Some(message) = file.describe_rollback() else { continue };
        let span = if file.note.status().is_some() { file.note.node.status.span } else { file.note.anchor };
        let diagnostic = findings.add(file, span, message);
        diagnostic.offer("Put back what git took", FixCommand::RestoreEvents);
        diagnostic.offer("Accept the notes as they are", FixCommand::ForgetEvents);
    }
    for file in facts.group.members.iter().filter(|file| file.removed.any()) {
        let lacking = match file.removed.events {
            0 => "someone else's change".to_owned(),
            1 => "an event".to_owned(),
            count => format!("{count} events"),
        };
        let message =
            format!("This note lacks {lacking} that its file had. An undo or an overwrite can do that.");
        let span = if file.note.status().is_some() { file.note.node.status.span } else { file.note.anchor };
        let diagnostic = findings.add(file, span, message);
        let [restore, accept] = match file.removed.events {
            0 => ["Put the change back", "Accept the note without it"],
            _ => ["Put the events back", "Accept the shorter log"],
        };
        diagnostic.offer(restore, FixCommand::RestoreEvents);
        diagnostic.offer(accept, FixCommand::ForgetEvents);
    }
}
