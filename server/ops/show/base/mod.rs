//! A check that also compares the notes with a git revision.

mod changes;
mod code;
mod configs;

pub use code::CodeSource;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::changes::Changes;
use self::configs::Configs;
use crate::engine::base::{Pair, has_shed_gate, lost_events, lowered_mode};
use crate::git::Commit;
use crate::git::history::CommitId;
use crate::index::NoteFile;
use crate::model::Kind;
use crate::note::Document;
use crate::ops::load::{Roots, Selection};
use crate::rules::base::{self as rules, BaseDiagnostic};
use crate::vault::{Committed, Loader, is_walked};

/// The revision that the notes at some paths are compared with.
pub struct Base {
    paths: Vec<PathBuf>,
    /// With `code`, the merge base: what the revision has gained since is no loss.
    commit: Commit,
    files: Arc<Committed>,
    /// The revision itself, whose configs hold.
    target: CommitId,
    target_files: Arc<Committed>,
    code: Option<CodeSource>,
}

impl Base {
    /// `paths` are located files and real folders. An error gives its cause as a clause.
    pub fn open(paths: &[PathBuf], revision: &str, code: Option<CodeSource>) -> Result<Base, String> {
        let folder = paths.first().and_then(|path| path.ancestors().find(|step| step.is_dir()));
        let commit = Commit::find(folder.unwrap_or(Path::new(".")), revision)?;
        if let Some(path) = paths.iter().find(|path| !path.starts_with(&commit.top)) {
            return Err(format!("`{}` is not in the repository `{}`", path.display(), commit.top.display()));
        }
        let files_of =
            |commit: &Commit| Committed::of(commit).map(Arc::new).map_err(|failure| failure.to_string());
        let (target, target_files) = (commit.id(), files_of(&commit)?);
        let commit = if code.is_some() { code::merge_base(&commit)? } else { commit };
        let files = if commit.id() == target { target_files.clone() } else { files_of(&commit)? };
        Ok(Base { paths: paths.to_vec(), commit, files, target, target_files, code })
    }

    /// Today's notes under the stricter of the two configs, and what they have lost since the base.
    pub fn compare(&self) -> Result<(Selection, Vec<BaseDiagnostic>), String> {
        let configs = Arc::new(Configs::new(self.target_files.clone()));
        let select = || Selection::of(configs.strict_loader(), &self.paths, Roots::project_of);
        let (changed, mut selection) = rayon::join(|| self.commit.changed_files(), select);
        let changed = changed.map_err(|failure| failure.to_string())?;
        let of_target = configs.clone();
        let loader = Loader::new(self.files.clone())
            .with_configs(move |folder| of_target.base.settings_of(folder).config.clone());
        let changes = Changes::read(self, &changed, &loader, &selection);

        let mut pairs = changes.pairs(&selection.index);
        let mut found = self.losses(&changes, &pairs, &selection, &configs);
        // A move is reported once for a folder, and best on its workflow.
        pairs.sort_by_key(|pair| !pair.base.note.is(Kind::Workflow));
        let of_moves: Vec<_> = pairs.iter().flat_map(|pair| configs.follow_move(*pair, &selection)).collect();
        if !of_moves.is_empty() {
            selection = select();
        }
        found.extend(of_moves);
        found.extend(configs.weakenings());
        if let Some(source) = self.code {
            found.extend(
                self.unapproved_code(source, &selection, &configs).map_err(|failure| failure.to_string())?,
            );
        }
        if let Some(failure) = self.files.failure().or(self.target_files.failure()) {
            return Err(failure.to_owned());
        }
        found.sort();
        found.dedup();
        if !found.is_empty() && !self.commit.is_ancestor_of_head() {
            found.iter_mut().for_each(BaseDiagnostic::hint_at_newer_base);
        }
        Ok((selection, found))
    }

    fn losses(
        &self,
        changes: &Changes,
        pairs: &[Pair],
        selection: &Selection,
        configs: &Configs,
    ) -> Vec<BaseDiagnostic> {
        let mut found = Vec::new();
        for pair in pairs.iter().copied() {
            let is_asked =
                self.covers(&pair.base.path) || pair.today.is_some_and(|file| selection.covers(file));
            if !is_asked {
                continue;
            }
            let events = pair.today.map(|file| events_of(file, selection)).unwrap_or_default();
            let lost = lost_events(pair, pairs, changes.events_of(pair.base), &events);
            let lowered = lowered_mode(pair, pairs, &changes.base, &selection.index);
            let today = configs.today.settings_of_file(&pair.today.unwrap_or(pair.base).path);
            let of_pair = lost.map(|lost| rules::history_rewritten(pair, &lost)).into_iter();
            let of_pair = of_pair.chain(lowered.map(|lowered| rules::gate_weakened(pair, &lowered)));
            let of_pair =
                of_pair.chain(pair.today.filter(|_| has_shed_gate(pair)).map(rules::item_gate_shed));
            found
                .extend(of_pair.filter_map(|own| own.at_level_of(&today.config, &pair.base.settings.config)));
        }
        found
    }

    /// Whether a check of the base would have come to this file.
    fn covers(&self, file: &Path) -> bool {
        self.paths.iter().any(|root| is_walked(root, file))
    }
}

/// A file that cannot be read shows none of its events.
fn events_of(file: &NoteFile, selection: &Selection) -> Vec<serde_json::Value> {
    let text = selection.loader.files.read(&file.path).unwrap_or_default();
    Document::read(file.name(), &text).map(|document| document.event_values()).unwrap_or_default()
}
