//! Reads the config's YAML, reporting each wrong entry where it stands.

mod ignored;
mod resources;
mod schemas;
mod size;
mod values;

use std::path::{Component, PathBuf};
use std::sync::Arc;

use ssh_key::PublicKey;
use values::{Reader, Yaml, get};

use super::Config;
use super::keys::{Shape, note_limits, root};
use crate::model::approvers::Approvers;
use crate::model::schema::LimitMode;
use crate::model::{Code, Gate, Globs, PlanChanges, Severity, Worktrees};

pub(super) use size::excess;

pub fn read(text: &str) -> Config {
    let mut reader = Reader::new(text);
    let config = reader.root().map(|top| reader.config(&top)).unwrap_or_default();
    Config { defects: reader.defects, warnings: reader.warnings, ..config }
}

impl Reader<'_> {
    fn config(&mut self, top: &Yaml) -> Config {
        if !top.data.is_mapping() {
            self.report(top, "The config must be a mapping of keys such as `work_item_schemas`.".into());
        }
        let mut config = Config {
            schemas: self.schemas(top),
            rejects_long_notes: self.rejects_long_notes(top),
            ..Config::default()
        };
        for (trigger, label) in self.entries(top, root::LABELS) {
            config.labels.0.extend(self.text(label, "A label").map(|label| (trigger, label)));
        }
        for (name, level) in self.entries(top, root::RULES) {
            let levels = [Severity::Error.name(), Severity::Warning.name(), Severity::Info.name(), "off"];
            let level = self.choice(level, "a level", &levels);
            // A code that is unknown here may be a later release's.
            config.levels.extend(Code::parse(&name).zip(level.map(Severity::parse)));
        }
        let gates = self.texts(top, root::REQUIRED_GATES);
        config.required_gates =
            gates.into_iter().filter_map(|(_, gate)| self.choice(gate, "a gate", Gate::REQUIRABLE)).collect();
        config.plan_changes = get(top, root::PLAN_CHANGES)
            .and_then(|value| self.choice(value, "a way to treat changes", PlanChanges::ALL));

        config.worktrees = get(top, root::WORKTREES)
            .and_then(|value| self.choice(value, "a way to use worktrees", Worktrees::ALL));
        config.notes_dir = self.notes_dir(top);
        config.approvers = self.approvers(top).map(Arc::new);
        config.target_branch =
            get(top, root::TARGET_BRANCH).and_then(|value| self.text(value, "`target_branch`"));
        config.exclude = self.globs(top, root::EXCLUDE);
        config.code_exempt = self.globs(top, root::CODE_EXEMPT);
        config.checks = self.texts(top, root::CHECKS).into_iter().map(|(command, _)| command).collect();
        config.check_seconds = self.seconds(top, root::CHECK_TIMEOUT);
        config.code_needs_task =
            get(top, root::CODE_NEEDS_TASK).and_then(|value| self.truth(value)) == Some(true);
        config.items_need_approval =
            get(top, root::ITEMS_NEED_APPROVAL).and_then(|value| self.truth(value)) == Some(true);
        self.check_keys(top, Shape::Object(root::KEYS));
        config
    }

    fn globs(&mut self, top: &Yaml, key: &str) -> Globs {
        let mut globs = Vec::new();
        for (pattern, node) in self.texts(top, key) {
            match Globs::parse(&pattern) {
                Ok(glob) => globs.push(glob),
                Err(message) => self.report(node, message),
            }
        }
        Globs::new(globs)
    }

    fn notes_dir(&mut self, top: &Yaml) -> Option<PathBuf> {
        let value = get(top, root::NOTES_DIR)?;
        let folder = PathBuf::from(self.text(value, "`notes_dir`")?);
        if folder.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Some(folder.components().filter(|part| *part != Component::CurDir).collect());
        }
        self.report(
            value,
            "`notes_dir` must be a folder under this config's own, named without `..`.".into(),
        );
        None
    }

    fn rejects_long_notes(&mut self, top: &Yaml) -> bool {
        let Some(limits) = get(top, root::NOTE_LIMITS) else { return false };
        if !limits.data.is_mapping() {
            self.warn(
                limits,
                "`note_limits` must be a mapping, such as `{mode: reject}`. It is ignored.".into(),
            );
        }
        let Some(mode) = get(limits, note_limits::MODE) else { return false };
        let mode = self.leniently("Meanwhile it counts as `reject`.", |reader| {
            reader.choice(mode, "a way to treat long notes", LimitMode::ALL)
        });
        mode != Some(LimitMode::Warn)
    }

    fn approvers(&mut self, top: &Yaml) -> Option<Approvers> {
        let list = get(top, root::APPROVERS).or(top.data.as_mapping_get(root::APPROVERS))?;
        let lines = self.texts(top, root::APPROVERS);
        if lines.is_empty() {
            self.report(
                list,
                "`approvers` lists no key, so nobody could approve. Add one, or take it out.".into(),
            );
        }
        let mut keys = Vec::new();
        for (line, node) in lines {
            match PublicKey::from_openssh(line.trim()) {
                Ok(key) => keys.push(key),
                Err(_) => self.report(node, "This is not an OpenSSH public key. Give the whole line of a `.pub` file, such as `ssh-ed25519 AAAA… name`.".into()),
            }
        }
        Some(Approvers::new(keys))
    }
}
