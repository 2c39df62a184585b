//! The optional config: schemas, labels, rule levels, excludes and required gates.

pub mod access;
pub mod keys;
mod reader;
mod stricter;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::model::approvers::Approvers;
use crate::model::paths::name_of;
use crate::model::schema::{Labels, Schemas};
use crate::model::{Code, Gate, Gates, Globs, PlanChanges, Severity, Worktrees};
use crate::note::{Defect, LineIndex, Span, revision};

pub use stricter::{Weakening, stricter_level};

pub const OWN_NAME: &str = ".agent-notes.yaml";
pub const ORCHESTRATOR_FOLDER: &str = ".taskorchestrator";
const ORCHESTRATOR_NAME: &str = "config.yaml";
const MAX_BYTES: usize = 1 << 20;

#[derive(Default, Clone)]
pub struct Config {
    pub path: Option<PathBuf>,
    pub revision: u64,
    pub lines: LineIndex,
    pub defects: Vec<Defect>,
    /// What is ignored. Unlike a defect, it leaves the config in force.
    warnings: Vec<Defect>,
    pub schemas: Schemas,
    pub rejects_long_notes: bool,
    /// The config is broken, and what could not be read may have named resources.
    pub has_unknown_resources: bool,
    pub labels: Labels,
    pub plan_changes: Option<PlanChanges>,
    pub worktrees: Option<Worktrees>,
    /// From the folder that the config governs, and inside it.
    pub notes_dir: Option<PathBuf>,
    /// With them, a decision of the user's counts only if one of them signed it.
    pub approvers: Option<Arc<Approvers>>,
    /// `None` turns a rule off.
    levels: BTreeMap<Code, Option<Severity>>,
    exclude: Globs,
    code_exempt: Globs,
    pub target_branch: Option<String>,
    pub checks: Vec<String>,
    /// The config is broken, and what could not be read may have named checks.
    pub has_unknown_checks: bool,
    check_seconds: Option<u32>,
    pub code_needs_task: bool,
    pub items_need_approval: bool,
    required_gates: Gates,
    /// In `check --base`, the base's configs. Their levels, excludes and required notes hold too.
    bases: Vec<Arc<Config>>,
}

pub fn is_config(path: &Path) -> bool {
    name_of(path) == OWN_NAME
        || name_of(path) == ORCHESTRATOR_NAME && path.parent().map(name_of) == Some(ORCHESTRATOR_FOLDER)
}

pub fn orchestrator_path(folder: &Path) -> PathBuf {
    folder.join(ORCHESTRATOR_FOLDER).join(ORCHESTRATOR_NAME)
}

/// The folder that a config, or the `.taskorchestrator` folder around one, applies to.
pub fn governed_by(path: &Path) -> &Path {
    path.ancestors().skip(1).find(|folder| name_of(folder) != ORCHESTRATOR_FOLDER).unwrap_or(path)
}

impl Config {
    pub fn parse(path: &Path, text: &str) -> Config {
        if text.len() > MAX_BYTES {
            return Config::broken(path, format!("The config is over {} MiB.", MAX_BYTES >> 20));
        }
        let mut config = Config {
            path: Some(path.to_owned()),
            revision: revision(text),
            lines: LineIndex::new(text),
            ..reader::read(text)
        };
        if !config.is_readable() {
            config.levels.clear();
            // A wrong entry can make its neighbours seem ignored.
            config.warnings.clear();
            config.has_unknown_resources = text.contains(keys::root::RESOURCES);
            config.has_unknown_checks = text.contains(keys::root::CHECKS);
            config.plan_changes = None;
            // Agents must not each turn to their own copy of the notes meanwhile.
            if text.contains("worktrees: shared") {
                config.worktrees.get_or_insert(Worktrees::Shared);
            }
            // What could not be read may have been the list of keys.
            if config.approvers.is_none() && text.contains("approvers") {
                config.approvers = Some(Arc::default());
            }
        }
        config
    }

    pub fn broken(path: &Path, message: String) -> Config {
        Config {
            path: Some(path.to_owned()),
            defects: vec![Defect::new(Code::InvalidConfig, Span::default(), message)],
            has_unknown_checks: true,
            ..Config::default()
        }
    }

    pub fn is_readable(&self) -> bool {
        self.defects.is_empty()
    }

    /// All that is wrong with the config itself, at the levels that it gives.
    pub fn diagnostics(&self) -> impl Iterator<Item = (&Defect, Severity)> {
        let level = self.level(Code::IgnoredConfig, Severity::Warning);
        let warnings = self.warnings.iter().filter_map(move |warning| Some((warning, level?)));
        self.defects.iter().map(|defect| (defect, Severity::Error)).chain(warnings)
    }

    pub fn check_timeout(&self) -> Duration {
        Duration::from_secs(self.check_seconds.unwrap_or(1800).into())
    }

    pub fn has_resources(&self) -> bool {
        !self.schemas.resources.is_empty()
    }

    /// A broken config may have required any gate.
    pub fn required_gates(&self) -> Gates {
        if self.is_readable() { self.required_gates } else { Gate::REQUIRABLE.iter().copied().collect() }
    }

    pub fn level(&self, code: Code, usual: Severity) -> Option<Severity> {
        let own = self.levels.get(&code).copied().unwrap_or(Some(usual));
        self.bases.iter().map(|base| base.level(code, usual)).fold(own, stricter_level)
    }

    fn matches(&self, globs: &Globs, path: &Path) -> bool {
        let Some(own) = self.path.as_deref().filter(|_| !globs.patterns.is_empty()) else { return false };
        path.strip_prefix(governed_by(own)).is_ok_and(|relative| globs.has_match(relative))
    }

    pub fn excludes(&self, path: &Path) -> bool {
        self.matches(&self.exclude, path) && self.bases.iter().all(|base| base.excludes(path))
    }

    /// Whether a change of this file needs no approval. A config that cannot be read exempts nothing.
    pub fn exempts(&self, path: &Path) -> bool {
        self.is_readable() && self.matches(&self.code_exempt, path)
    }
}

#[cfg(test)]
mod tests;
