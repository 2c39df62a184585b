use crate::engine::base::{LoweredMode, Pair};
use crate::index::NoteFile;
use crate::model::{Code, Severity};
use crate::rules::base::BaseDiagnostic;
use crate::rules::rule::Rule;

pub const RULE: Rule = Rule {
    code: Code::GateWeakened,
    severity: Severity::Error,
    explanation: "\
        With `check --base` only: a workflow's mode no longer requires a gate that it did in the base revision, \
        or a task or run went to a workflow with such a mode, and the user has not approved that since. Put the \
        mode back, or approve it with `agent-notes edit WORKFLOW --mode MODE` at a terminal. It is also reported on an \
item that needed an approval in the base, and was completed under another type.",
    // One group does not show it. `ops::base` compares, and calls the function below.
    check: |_, _| {},
};

pub fn gate_weakened(pair: Pair, lowered: &LoweredMode) -> BaseDiagnostic {
    let LoweredMode { workflow, from, to } = lowered;
    let (file, id) = (pair.today.unwrap_or(workflow), workflow.id());
    let what = if file.is_same(workflow) {
        format!("The mode was lowered from `{from}` to `{to}` since the base")
    } else {
        format!("`{}` was under mode `{from}` in the base, and is now in `{id}` under `{to}`", file.id())
    };
    let message = format!(
        "{what}, and the user has not approved that. Put it back, or ask them to run `agent-notes edit {id} --mode {to}` at a terminal."
    );
    BaseDiagnostic::new(RULE.code, &file.path, file.note.anchor, message)
}

pub fn item_gate_shed(item: &NoteFile) -> BaseDiagnostic {
    let message = "This item needed the user's approval in the base, and was completed without it under another type. Put its type back, and bring it to `review`.";
    BaseDiagnostic::new(RULE.code, &item.path, item.note.anchor, message.to_owned())
}
