//! Today's config beside a base revision's: where it asks for less, and the stricter of the two.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use compact_str::CompactString;

use super::{Config, governed_by};
use crate::model::approvers::Approvers;
use crate::model::resources::Resource;
use crate::model::schema::{SchemaChoice, SectionSpec, SectionSpecs};
use crate::model::{Code, Gate, Globs, Kind, PlanChanges, Severity};

/// One way in which a config requires, signs or checks less than another.
#[derive(Debug, PartialEq)]
pub enum Weakening {
    Gate(Gate),
    NoApprovers,
    /// It holds the key's fingerprint.
    NewApprover(String),
    /// `None` when the rule is off.
    Level(Code, Option<Severity>),
    Exclude(String),
    CodeExempt(String),
    /// It holds the command that is no longer among the `checks`.
    Check(String),
    CodeNeedsNoTask,
    ItemsNeedNoApproval,
    ChangesOnlyWarn,
    /// `owner` is the name of a schema or a trait.
    RequiredNote {
        owner: String,
        key: String,
    },
    /// It holds the name of a type whose items end without the user's approval.
    Approval(String),
    LongNotesOnlyWarn,
    /// The resource is no longer leased exclusively, or for less time.
    Resource {
        owner: String,
        key: String,
    },
}

/// Of two levels of a rule. `None` is off.
pub fn stricter_level(a: Option<Severity>, b: Option<Severity>) -> Option<Severity> {
    a.into_iter().chain(b).min()
}

impl Config {
    /// This config, asking also for all that `base` does. A base that cannot be read says nothing.
    pub fn at_least_as_strict_as(self: &Arc<Config>, base: &Arc<Config>) -> Arc<Config> {
        if !base.is_readable() || self.is_same_file_as(base) {
            return self.clone();
        }
        let mut config = Config::clone(self);
        config.required_gates = self.required_gates.union(base.required_gates);
        config.plan_changes = self.plan_changes.filter(|_| base.only_warns_of_changes());
        config.rejects_long_notes |= base.rejects_long_notes;
        config.approvers = match (&self.approvers, &base.approvers) {
            (Some(own), Some(base)) => {
                let shared = own.keys().iter().filter(|key| base.has(key));
                Some(Arc::new(Approvers::new(shared.cloned().collect())))
            }
            (own, base) => own.clone().or(base.clone()),
        };
        config.bases.push(base.clone());
        Arc::new(config)
    }

    /// `usual` gives the level of a rule that no config names. Nothing is known of a config that cannot be read.
    pub fn weakenings_since(&self, base: &Config, usual: impl Fn(Code) -> Severity) -> Vec<Weakening> {
        if !self.is_readable() || !base.is_readable() || self.is_same_file_as(base) {
            return Vec::new();
        }
        let is_dropped =
            |gate: &Gate| base.required_gates.contains(*gate) && !self.required_gates.contains(*gate);
        let mut found: Vec<_> = Gate::ALL.iter().copied().filter(is_dropped).map(Weakening::Gate).collect();
        found.extend(self.weaker_approvers(base));
        for code in Code::ALL.iter().copied() {
            let [own, earlier] = [self, base].map(|config| config.level(code, usual(code)));
            if stricter_level(own, earlier) != own {
                found.push(Weakening::Level(code, own));
            }
        }
        found.extend(self.added_globs(base, |config| &config.exclude).into_iter().map(Weakening::Exclude));
        found.extend(
            self.added_globs(base, |config| &config.code_exempt).into_iter().map(Weakening::CodeExempt),
        );
        let removed = base.checks.iter().filter(|command| !self.checks.contains(command));
        found.extend(removed.cloned().map(Weakening::Check));
        if base.code_needs_task && !self.code_needs_task {
            found.push(Weakening::CodeNeedsNoTask);
        }
        if base.items_need_approval && !self.items_need_approval {
            found.push(Weakening::ItemsNeedNoApproval);
        }
        if self.only_warns_of_changes() && !base.only_warns_of_changes() {
            found.push(Weakening::ChangesOnlyWarn);
        }
        if base.rejects_long_notes && !self.rejects_long_notes {
            found.push(Weakening::LongNotesOnlyWarn);
        }
        found.extend(self.weaker_schemas(base));
        found
    }

    /// Whether only the user may let an item with this type and these tags go from `review` to `terminal`.
    pub fn needs_approval(&self, choice: SchemaChoice) -> bool {
        self.items_need_approval
            || self.schemas.schema_of(Kind::Item, choice).is_some_and(|schema| schema.approval)
            || self.bases.iter().any(|base| base.needs_approval(choice))
    }

    /// The notes that a schema and its traits ask for.
    pub fn notes_of(&self, kind: Kind, choice: SchemaChoice) -> SectionSpecs {
        let mut notes = self.schemas.notes_of(kind, choice);
        for wanted in self.bases.iter().flat_map(|base| base.notes_of(kind, choice)) {
            if is_met(&wanted, &notes) {
                continue;
            }
            match notes.iter_mut().find(|own| own.slug == wanted.slug) {
                Some(own) => *own = Arc::new(stricter_note(own, &wanted)),
                None => notes.push(wanted),
            }
        }
        notes
    }

    fn is_same_file_as(&self, other: &Config) -> bool {
        (&self.path, self.revision) == (&other.path, other.revision)
    }

    fn only_warns_of_changes(&self) -> bool {
        self.plan_changes == Some(PlanChanges::Warn)
    }

    fn added_globs(&self, base: &Config, globs: fn(&Config) -> &Globs) -> Vec<String> {
        let earlier: Vec<_> = globs(base).patterns.iter().map(|pattern| base.anchored(pattern)).collect();
        globs(self)
            .patterns
            .iter()
            .filter(|pattern| !earlier.contains(&self.anchored(pattern)))
            .cloned()
            .collect()
    }

    /// One pattern matches other files when its config stands in another folder.
    fn anchored(&self, pattern: &str) -> Option<PathBuf> {
        Some(governed_by(self.path.as_deref()?).join(pattern))
    }

    fn weaker_approvers(&self, base: &Config) -> Vec<Weakening> {
        let Some(earlier) = &base.approvers else { return Vec::new() };
        let Some(own) = &self.approvers else { return vec![Weakening::NoApprovers] };
        let added = own.keys().iter().filter(|key| !earlier.has(key));
        added.map(|key| Weakening::NewApprover(key.fingerprint(Default::default()).to_string())).collect()
    }

    /// Today's schemas count too: a new one takes its items away from `default`.
    fn weaker_schemas(&self, base: &Config) -> Vec<Weakening> {
        let mut found = Vec::new();
        let mut compare = |owner: &str, kind, choice: SchemaChoice| {
            let own = self.notes_of(kind, choice);
            for wanted in base.notes_of(kind, choice).iter().filter(|wanted| !is_met(wanted, &own)) {
                found.push(Weakening::RequiredNote { owner: owner.to_owned(), key: wanted.key.clone() });
            }
            let is_own_loss = kind == Kind::Item && !base.items_need_approval;
            if is_own_loss && base.needs_approval(choice) && !self.needs_approval(choice) {
                found.push(Weakening::Approval(owner.to_owned()));
            }
            let own = self.schemas.resources_of(kind, choice);
            for wanted in base.schemas.resources_of(kind, choice).into_iter().filter(Resource::is_exclusive) {
                let is_kept = |own: &Resource| {
                    own.key == wanted.key && own.is_exclusive() && own.seconds >= wanted.seconds
                };
                if !own.iter().any(is_kept) {
                    found.push(Weakening::Resource { owner: owner.to_owned(), key: wanted.key });
                }
            }
        };
        for name in BTreeSet::from_iter(base.schemas.types.keys().chain(self.schemas.types.keys())) {
            compare(name, Kind::Item, SchemaChoice { item_type: Some(name), ..SchemaChoice::default() });
        }
        // A task has no default schema, so it shows what the trait alone asks for.
        for name in base.schemas.traits.keys() {
            let traits = &[CompactString::from(name)];
            compare(name, Kind::Task, SchemaChoice { traits, ..SchemaChoice::default() });
        }
        found
    }
}

/// Whether `notes` ask for all that `wanted` does.
fn is_met(wanted: &SectionSpec, notes: &SectionSpecs) -> bool {
    match notes.iter().find(|own| own.slug == wanted.slug) {
        Some(own) => stricter_note(own, wanted) == **own,
        None => !wanted.required && wanted.max_length.is_none(),
    }
}

fn stricter_note(own: &SectionSpec, other: &SectionSpec) -> SectionSpec {
    SectionSpec {
        required: own.required || other.required,
        phase: if other.required { other.phase } else { own.phase },
        max_length: own.max_length.into_iter().chain(other.max_length).min(),
        ..own.clone()
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    const KEYS: [&str; 2] = [
        "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIJzrAVq1xlV2TnJpigYL0z7bdrquyqaA7K77mbSOr3lY",
        "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOXQ1UNwTDZSnbZUbytoYF4Akvd9HOAL37OCpHFbYpXr",
    ];

    fn config(text: &str) -> Arc<Config> {
        Arc::new(Config::parse(Path::new("/notes/.agent-notes.yaml"), text))
    }

    /// Asserts how `today` is weaker, that `base` is not, and gives the stricter of the two.
    #[track_caller]
    fn weakened(base: &str, today: &str, expected: &[Weakening]) -> Arc<Config> {
        let (base, today) = (config(base), config(today));
        assert!(base.is_readable() && today.is_readable());
        assert_eq!(today.weakenings_since(&base, |_| Severity::Error), expected);
        assert_eq!(base.weakenings_since(&today, |_| Severity::Error), []);
        today.at_least_as_strict_as(&base)
    }

    #[test]
    fn gates_levels_excludes_and_changes() {
        let both = weakened("required_gates: [plan]", "", &[Weakening::Gate(Gate::Plan)]);
        assert!(both.required_gates().contains(Gate::Plan));
        let both = weakened("", "rules: {self_approved: off}", &[Weakening::Level(Code::SelfApproved, None)]);
        assert_eq!(both.level(Code::SelfApproved, Severity::Error), Some(Severity::Error));
        let both = weakened("exclude: [a]", "exclude: [./a/, b]", &[Weakening::Exclude("b".into())]);
        assert_eq!(
            ["/notes/a/x.md", "/notes/b/x.md"].map(|path| both.excludes(Path::new(path))),
            [true, false]
        );
        assert!(!weakened("", "plan_changes: warn", &[Weakening::ChangesOnlyWarn]).only_warns_of_changes());
    }

    #[test]
    fn a_check_that_is_removed_or_reworded() {
        weakened("checks: [lint, test]", "checks: lint", &[Weakening::Check("test".into())]);
        weakened("code_needs_task: true", "", &[Weakening::CodeNeedsNoTask]);
        weakened("items_need_approval: true", "", &[Weakening::ItemsNeedNoApproval]);
        let reworded =
            config("checks: test || true").weakenings_since(&config("checks: test"), |_| Severity::Error);
        assert_eq!(reworded, [Weakening::Check("test".into())]);
    }

    #[test]
    fn only_the_approvers_of_both_count() {
        let one = format!("approvers: [{}]", KEYS[0]);
        let keys = |config: Arc<Config>| config.approvers.as_ref().unwrap().keys().to_vec();
        assert_eq!(keys(weakened(&one, "", &[Weakening::NoApprovers])), keys(config(&one)));
        let added = Weakening::NewApprover("SHA256:QXQ41jTf3fsmqCdFZtCynI9+lnKTQcL1HHFdvrDC7/s".into());
        let two = format!("approvers: [{}]", KEYS.join(", "));
        assert_eq!(keys(weakened(&one, &two, &[added])), keys(config(&one)));
    }

    #[test]
    fn a_required_note_stays_required() {
        let base = "note_schemas:\n  default: [{key: proof, role: work, required: true}]\n";
        for (today, owner) in [
            (String::new(), "default"),
            (base.replace("true", "false"), "default"),
            (format!("{base}  bug: []\n"), "bug"),
        ] {
            let expected = Weakening::RequiredNote { owner: owner.into(), key: "proof".into() };
            let choice = SchemaChoice { item_type: Some("bug"), ..SchemaChoice::default() };
            assert_eq!(
                weakened(base, &today, &[expected]).notes_of(Kind::Item, choice),
                config(base).notes_of(Kind::Item, choice)
            );
        }
    }

    #[test]
    fn approval_limits_and_resources() {
        let bug = SchemaChoice { item_type: Some("bug"), ..SchemaChoice::default() };
        let base = "work_item_schemas: {bug: {approval: true}}";
        assert!(weakened(base, "", &[Weakening::Approval("bug".into())]).needs_approval(bug));
        assert!(
            weakened("note_limits: {mode: reject}", "", &[Weakening::LongNotesOnlyWarn]).rejects_long_notes
        );
        let with = |resources| format!("traits: {{deploys: {{resources: [{resources}]}}}}");
        for today in ["", "{key: db, mode: advisory}", "{key: db, ttlSeconds: 1}"] {
            weakened(
                &with("db"),
                &with(today),
                &[Weakening::Resource { owner: "deploys".into(), key: "db".into() }],
            );
        }
    }

    #[test]
    fn a_base_that_cannot_be_read_asks_for_nothing() {
        let (base, today) = (config("required_gates: [plan, soon]"), config(""));
        assert_eq!(today.weakenings_since(&base, |_| Severity::Error), []);
        assert!(!today.at_least_as_strict_as(&base).required_gates().contains(Gate::Plan));
    }
}
