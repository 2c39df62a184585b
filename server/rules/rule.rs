//! What a rule is made of, and how it reports.

use super::diagnostic::Diagnostic;
use super::facts::Facts;
use crate::index::NoteFile;
use crate::model::{Code, Severity};
use crate::note::Span;

pub struct Rule {
    pub code: Code,
    /// The rule may lower it for one diagnostic, and the config may set another.
    pub severity: Severity,
    /// For users. `docs/reference/rules.md` and the config's schema quote it.
    #[cfg_attr(not(test), expect(dead_code, reason = "a test generates the docs from it"))]
    pub explanation: &'static str,
    pub(super) check: for<'a> fn(&Facts<'_, 'a>, &mut Findings<'a>),
}

/// What one rule finds in one group.
pub(super) struct Findings<'a> {
    rule: &'static Rule,
    pub diagnostics: Vec<Diagnostic<'a>>,
}

impl<'a> Findings<'a> {
    pub fn new(rule: &'static Rule) -> Findings<'a> {
        Findings { rule, diagnostics: Vec::new() }
    }

    pub fn add(&mut self, file: &'a NoteFile, span: Span, message: impl Into<String>) -> &mut Diagnostic<'a> {
        self.diagnostics.push_mut(Diagnostic {
            file,
            span,
            code: self.rule.code,
            severity: self.rule.severity,
            message: message.into(),
            related: Vec::new(),
            fixes: Vec::new(),
        })
    }

    pub fn add_at_status(&mut self, file: &'a NoteFile, message: impl Into<String>) -> &mut Diagnostic<'a> {
        self.add(file, file.note.node.status.span, message)
    }
}

/// The whole check of a rule that has nothing to add to what the reader says.
pub(super) fn report_defects<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    for (file, defect) in facts.defects(findings.rule.code) {
        findings.add(file, defect.span, &defect.message);
    }
}
