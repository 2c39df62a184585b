use crate::model::{Code, Severity};
use crate::rules::FixCommand;
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};

pub const RULE: Rule = Rule {
    code: Code::EventsRemoved,
    severity: Severity::Error,
    explanation: "\
        In an editor only: the buffer, or its save, lacks events or someone else's change that the server saw in the \
        file, as after an undo or an overwrite. Fixes: put all of it back, or accept the note as it is.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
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
