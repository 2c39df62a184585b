//! `check --code`: whether the user has approved all that `HEAD` brings beyond the base.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Base;
use super::configs::Configs;
use crate::config::{governed_by, is_config};
use crate::engine::code::{CodeApproval, code_approvals};
use crate::git::history::{self, CommitId};
use crate::git::{Commit, Failure, changes};
use crate::index::{FolderSettings, Index, NoteFile};
use crate::model::paths::is_markdown;
use crate::model::{Repository, Status};
use crate::ops::load::{Roots, Selection};
use crate::ops::show::code::{branch_states, unapproved_files};
use crate::rules::base::{self as rules, BaseDiagnostic, WayOut};
use crate::vault::{ListedFile, Loader, is_walked};

/// The code that is judged.
#[derive(Clone, Copy, PartialEq)]
pub enum CodeSource {
    Head,
    /// As a commit would have it now.
    Staged,
}

/// The newest commit that `HEAD` shares with `target`. An error gives its cause as a clause.
pub(super) fn merge_base(target: &Commit) -> Result<Commit, String> {
    let (head, _) = history::head(&target.top).ok_or("nothing is committed here")?;
    let bases =
        history::merge_bases(&target.top, &target.id(), &head).map_err(|failure| failure.to_string())?;
    match &bases[..] {
        [only] => Commit::find(&target.top, only.as_str()),
        [] => Err("it shares no commit with HEAD. If this clone is shallow, fetch the history, with `git fetch --unshallow` or `fetch-depth: 0`".into()),
        _ => Err("the two were merged into each other crosswise, so what HEAD brings is unclear. Merge it into HEAD first".into()),
    }
}

impl Base {
    /// `checked` are the notes that the check has read.
    pub(super) fn unapproved_code(
        &self,
        source: CodeSource,
        checked: &Selection,
        configs: &Arc<Configs>,
    ) -> Result<Option<BaseDiagnostic>, Failure> {
        let top = &self.commit.top;
        let unknown = || Failure::Refused("there is no commit or tree to judge".into());
        let repository = Repository::at(top).ok_or_else(unknown)?;
        let (head, branch) = history::head(top).ok_or_else(unknown)?;
        let tip = match source {
            CodeSource::Head => head.clone(),
            CodeSource::Staged => history::staged_tree(top)?.ok_or_else(unknown)?,
        };
        let notes = self.notes_with_approvals(&repository, checked, configs)?;
        let mut approvals = code_approvals(&notes);
        if self.has_approvers(configs) {
            // Or a note in a folder that no config governs would approve anything.
            approvals.retain(|own| {
                configs.base.settings_of(&here(&own.file.settings, &repository)).config.approvers.is_some()
            });
        }
        let loaders = [&configs.today, &configs.base];
        let is_exempt =
            |path: &Path| loaders.iter().all(|loader| loader.settings_of_file(path).config.exempts(path));
        let files = unapproved_files(repository, [&self.commit.id(), &tip], &approvals, is_exempt)?;
        if files.is_empty() {
            return Ok(None);
        }
        let way_out = self.way_out(&notes, &approvals, &head, branch.as_deref())?;
        let [today, base] = loaders.map(|loader| loader.settings_of(top).config.clone());
        Ok(rules::unapproved_code(top, &files, &way_out).at_level_of(&today, &base))
    }

    fn has_approvers(&self, configs: &Configs) -> bool {
        let top = &self.commit.top;
        let around = configs.base.settings_of(top).config.clone();
        let folders = self.target_files.paths().filter(|path| is_config(path)).map(governed_by);
        let mut folders = folders.filter(|folder| !around.excludes(folder));
        folders.any(|folder| configs.base.settings_of(folder).config.approvers.is_some())
    }

    /// The live notes where this worktree has only copies. Else its own, and the target's where those are ahead.
    fn notes_with_approvals(
        &self,
        repository: &Repository,
        checked: &Selection,
        configs: &Arc<Configs>,
    ) -> Result<Index, Failure> {
        let top = &self.commit.top;
        let notes_dir = configs.today.notes_dir(top);
        let live = configs.today.live_path(top);
        let roots: Vec<_> =
            [live.clone()].into_iter().chain(notes_dir.filter(|notes| !is_walked(&live, notes))).collect();
        if live != *top {
            let (configs, repository) = (configs.clone(), repository.clone());
            let loader = Loader::disk().with_configs(move |folder| {
                let settings = configs.today.settings_of(folder);
                settings
                    .config
                    .at_least_as_strict_as(&configs.base.settings_of(&here(&settings, &repository)).config)
            });
            return Ok(Selection::of(loader, &roots, Roots::project_of).index);
        }
        let mut notes = match roots.iter().all(|root| self.paths.contains(root)) {
            true => checked.index.clone(),
            false => Selection::of(configs.strict_loader(), &roots, Roots::project_of).index,
        };
        let changed = changes::between(top, &self.commit.id(), &self.target)?;
        let paths = changed
            .iter()
            .filter_map(|change| Some(top.join(&change.after.as_ref()?.path)))
            .filter(|path| is_markdown(path));
        for file in paths.filter_map(|path| configs.base.note(&ListedFile { path, link_target: None })) {
            if notes.get(&file.path).is_none_or(|own| own.note.count_missing(&file.note.log) > 0) {
                notes.insert(file);
            }
        }
        Ok(notes)
    }

    fn way_out(
        &self,
        notes: &Index,
        approvals: &[CodeApproval],
        head: &CommitId,
        branch: Option<&str>,
    ) -> Result<WayOut, Failure> {
        let brought = history::lacking_in(&self.commit.top, &self.commit.id(), std::slice::from_ref(head))?;
        let is_on_branch = |file: &&NoteFile| {
            file.note.last_code().is_some_and(|code| {
                branch.is_some() && code.branch.as_deref() == branch
                    || CommitId::parse(&code.commit).is_some_and(|own| brought.contains(&own))
            })
        };
        let mut work: Vec<_> =
            notes.files().filter(is_on_branch).filter(|file| !file.note.is_dropped()).collect();
        work.sort_by_key(|file| std::cmp::Reverse(file.note.log.last().and_then(|event| event.at)));
        let name = NoteFile::name_in_project;
        if let Some(open) = work.iter().find(|file| !file.note.status().is_some_and(Status::is_finished)) {
            let waits = open.note.status() == Some(Status::Review)
                && open.note.last_code().is_some_and(|code| self.has_code_of_head(&code.commit, head));
            return Ok(if waits { WayOut::Approve(name(open)) } else { WayOut::Submit(name(open)) });
        }
        let is_unsigned = |file: &&&NoteFile| {
            notes.find(&file.path).is_some_and(|(group, file)| group.gate_to_sign(file).is_some())
        };
        if let Some(unsigned) = work.iter().find(is_unsigned) {
            return Ok(WayOut::Sign(name(unsigned)));
        }
        let followed = approvals
            .iter()
            .rfind(|own| branch.is_some() && own.code.branch.as_deref() == branch && own.has_fingerprint());
        let waiting = followed.filter(|own| {
            !branch_states(notes, |file| file.is_same(own.file)).values().all(|state| state.later.is_none())
        });
        Ok(waiting.map_or(WayOut::SubmitNew, |own| WayOut::Approve(name(own.file))))
    }

    /// Whether only Markdown, as the notes are, has changed since the submitted commit.
    fn has_code_of_head(&self, submitted: &str, head: &CommitId) -> bool {
        let changed = CommitId::parse(submitted)
            .and_then(|commit| changes::between(&self.commit.top, &commit, head).ok());
        changed.is_some_and(|changed| changed.iter().all(|change| is_markdown(Path::new(change.path()))))
    }
}

/// The same folder in the worktree that is checked.
fn here(settings: &FolderSettings, checked: &Repository) -> PathBuf {
    let own = settings.repository.as_ref().filter(|own| own.common == checked.common);
    own.and_then(|own| own.twin(&settings.folder, &checked.checkout))
        .unwrap_or_else(|| settings.folder.to_path_buf())
}
