//! The diagnostics of a comparison with a base revision. They can stand on a config, or on a file that is gone.

use std::path::{Path, PathBuf};

use super::RULES;
pub use super::codes::config_weakened::{config_weakened, moved_under_weaker_config};
pub use super::codes::gate_weakened::{gate_weakened, item_gate_shed};
pub use super::codes::history_rewritten::history_rewritten;
pub use super::codes::unapproved_code::{WayOut, unapproved_code};
use crate::config::{Config, stricter_level};
use crate::model::{Code, Severity};
use crate::note::Span;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BaseDiagnostic {
    pub path: PathBuf,
    pub span: Span,
    pub code: Code,
    pub severity: Severity,
    pub message: String,
}

pub(super) fn usual_severity(code: Code) -> Severity {
    RULES.iter().find(|rule| rule.code == code).map_or(Severity::Error, |rule| rule.severity)
}

impl BaseDiagnostic {
    pub(super) fn new(code: Code, path: &Path, span: Span, message: String) -> BaseDiagnostic {
        BaseDiagnostic { path: path.to_owned(), span, code, severity: usual_severity(code), message }
    }

    /// `None` only when both configs turn it off. One that cannot be read turns nothing off.
    pub fn at_level_of(self, today: &Config, base: &Config) -> Option<BaseDiagnostic> {
        let [today, base] = [today, base].map(|config| config.level(self.code, self.severity));
        Some(BaseDiagnostic { severity: stricter_level(today, base)?, ..self })
    }

    pub fn hint_at_newer_base(&mut self) {
        self.message += " The base is not an ancestor of HEAD, so it may only be newer: merge it first, or compare with the merge base.";
    }
}
