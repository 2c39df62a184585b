use std::path::Path;

use crate::config::{Config, Weakening};
use crate::index::NoteFile;
use crate::model::wording::excerpt;
use crate::model::{Code, Severity};
use crate::note::Span;
use crate::rules::base::{BaseDiagnostic, usual_severity};
use crate::rules::rule::Rule;

pub const RULE: Rule = Rule {
    code: Code::ConfigWeakened,
    severity: Severity::Warning,
    explanation: "\
        With `check --base` only: the config requires, signs or checks less than the base revision's. It was \
        edited or deleted, a weaker one stands nearer to the notes, or notes were moved under a weaker one. The \
        run uses the stricter of the two, so a change that is meant takes effect once it is merged.",
    // A config is not a note. `ops::base` compares, and calls the functions below.
    check: |_, _| {},
};

/// `path` is that of the config which was edited, added or deleted.
pub fn config_weakened(path: &Path, today: &Config, base: &Config) -> Vec<BaseDiagnostic> {
    let lead = if today.path.as_deref() == Some(path) {
        "This config is weaker than the base's"
    } else {
        "This config was deleted, and what applies now is weaker"
    };
    report(path, Span::default(), lead, today, base)
}

pub fn moved_under_weaker_config(file: &NoteFile, today: &Config, base: &Config) -> Vec<BaseDiagnostic> {
    report(&file.path, file.note.anchor, "This note was moved under a weaker config", today, base)
}

fn report(path: &Path, span: Span, lead: &str, today: &Config, base: &Config) -> Vec<BaseDiagnostic> {
    let diagnostic = |weakening: &Weakening| {
        let message = format!("{lead}: {}. This run uses the stricter of the two.", describe(weakening));
        BaseDiagnostic::new(RULE.code, path, span, message).at_level_of(today, base)
    };
    today.weakenings_since(base, usual_severity).iter().filter_map(diagnostic).collect()
}

fn describe(weakening: &Weakening) -> String {
    match weakening {
        Weakening::Gate(gate) => format!("`required_gates` lacks `{gate}`"),
        Weakening::NoApprovers => "there are no `approvers`, so approvals need no signature".into(),
        Weakening::NewApprover(key) => format!("`approvers` has the new key {key}"),
        Weakening::Level(code, None) => format!("the rule `{code}` is off"),
        Weakening::Level(code, Some(level)) => format!("the rule `{code}` is lowered to `{level}`"),
        Weakening::Exclude(pattern) => format!("`exclude` has the new pattern `{}`", excerpt(pattern)),
        Weakening::CodeExempt(pattern) => format!("`code_exempt` has the new pattern `{}`", excerpt(pattern)),
        Weakening::Check(command) => format!("`checks` lacks `{}`", excerpt(command)),
        Weakening::CodeNeedsNoTask => "`code_needs_task` is off".into(),
        Weakening::ItemsNeedNoApproval => "`items_need_approval` is off".into(),
        Weakening::ChangesOnlyWarn => "`plan_changes` only warns".into(),
        Weakening::Approval(owner) => format!("`{}` needs no `approval`", excerpt(owner)),
        Weakening::LongNotesOnlyWarn => "`note_limits` only warns".into(),
        Weakening::Resource { owner, key } => {
            format!("`{}` has less of a hold on the resource `{}`", excerpt(owner), excerpt(key))
        }
        Weakening::RequiredNote { owner, key } => {
            format!("`{}` asks less of the note `{}`", excerpt(owner), excerpt(key))
        }
    }
}
