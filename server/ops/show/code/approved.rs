//! The approved changes beside a repository: which of them a commit has, and what it has besides.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::codebase::Codebase;
use super::files::{file_edit, file_version};
use crate::engine::code::{CodeApproval, Comparison, FileHistory, Tree};
use crate::git::history::{self, CommitId};
use crate::git::{Failure, changes};
use crate::index::NoteFile;
use crate::model::Repository;
use crate::note::{CodeChange, FileEdit};

pub(super) struct Approved<'a> {
    pub file: &'a NoteFile,
    pub change: CodeChange,
}

/// A commit beside its base, with the approvals that bear on the files which differ.
pub(super) struct Compared<'a> {
    tree: Tree,
    edits: Vec<FileEdit>,
    /// Those that the base lacks, oldest first.
    pub open: Vec<Approved<'a>>,
    /// The commits of the others.
    merged: Vec<String>,
}

impl Compared<'_> {
    pub fn comparison(&self) -> Comparison<'_> {
        Comparison::new(&self.tree, &self.edits, &self.merged)
    }
}

fn commit_ids<'t>(texts: impl Iterator<Item = &'t String>) -> Vec<CommitId> {
    texts.filter_map(|text| CommitId::parse(text)).collect::<FxHashSet<_>>().into_iter().collect()
}

/// The files of `tip` that differ from `base`, and that no approval accounts for. `tip` may be a tree.
pub fn unapproved_files(
    repository: Repository,
    [base, tip]: [&CommitId; 2],
    approvals: &[CodeApproval],
    is_exempt: impl Fn(&Path) -> bool,
) -> Result<Vec<String>, Failure> {
    let top = repository.checkout.clone();
    let mut codebase = Codebase::open(repository, None)?;
    let compared = codebase.compare(base, tip, approvals)?;
    let changes: Vec<_> = compared.open.iter().map(|own| own.change.clone()).collect();
    Ok(compared.comparison().unapproved(&changes, |path| is_exempt(&top.join(path)), &mut codebase.versions))
}

impl Codebase {
    pub fn compare<'a>(
        &mut self,
        base: &CommitId,
        tip: &CommitId,
        approvals: &[CodeApproval<'a>],
    ) -> Result<Compared<'a>, Failure> {
        let edits = self.code_between(base, tip)?;
        let files = changes::files_of(self.checkout(), base)?;
        let tree: Tree = files.iter().map(|version| (version.path.clone(), file_version(version))).collect();
        let changed: FxHashSet<_> = edits.iter().flat_map(FileEdit::paths).collect();
        let is_changed = |edit: &FileEdit| edit.paths().any(|path| changed.contains(path));

        let mut open = self.approved_changes(approvals, base)?;
        open.retain(|own| own.change.files.iter().any(|edit| is_changed(edit) || is_lacking(edit, &tree)));
        let merged = self.merged(&open.iter().map(|own| &own.change).collect::<Vec<_>>(), base)?;
        open.retain(|own| !merged.contains(&own.change.commit));
        for own in &mut open {
            self.follow_renames(&mut own.change, base, &tree)?;
        }
        open.retain(|own| own.change.files.iter().any(is_changed));
        Ok(Compared { tree, edits, open, merged })
    }

    /// An approval without a fingerprint stands for what its commit would bring to `target`, while that is there.
    pub fn approved_changes<'a>(
        &self,
        approvals: &[CodeApproval<'a>],
        target: &CommitId,
    ) -> Result<Vec<Approved<'a>>, Failure> {
        let bare =
            commit_ids(approvals.iter().filter(|own| !own.has_fingerprint()).map(|own| &own.code.commit));
        let beyond = history::lacking_in(self.checkout(), target, &bare)?;
        let mut approved: Vec<Approved> = Vec::new();
        for approval in approvals {
            let change = match (approval.change(), CommitId::parse(&approval.code.commit)) {
                (Some(change), _) => change,
                (None, Some(commit)) if beyond.contains(&commit) => self.whole_change(&commit, target)?,
                (None, _) => continue,
            };
            // Confirming or signing an approval repeats it.
            if approved.iter().all(|earlier| earlier.change != change) {
                approved.push(Approved { file: approval.file, change });
            }
        }
        Ok(approved)
    }

    /// All that `commit` would bring to `target`.
    pub fn whole_change(&self, commit: &CommitId, target: &CommitId) -> Result<CodeChange, Failure> {
        let unknown = CodeChange::unknown(commit.as_str());
        let Some(base) = history::merge_base(self.checkout(), commit, target)? else { return Ok(unknown) };
        Ok(CodeChange { files: self.code_between(&base, commit)?, base: base.to_string(), ..unknown })
    }

    /// The commits of those changes that `tip` has, themselves or as copies. The changes are oldest first.
    pub fn merged(&mut self, changes: &[&CodeChange], tip: &CommitId) -> Result<Vec<String>, Failure> {
        let contained =
            history::contained(self.checkout(), tip, &commit_ids(changes.iter().map(|own| &own.commit)))?;
        let is_contained = |change: &&CodeChange| {
            CommitId::parse(&change.commit).is_some_and(|own| contained.contains(&own))
        };
        let others = changes.iter().copied().filter(|change| !is_contained(change));
        let files = self.file_history(&commit_ids(others.map(|own| &own.base)), tip)?;
        let mut merged = Vec::new();
        // A squash shows only the last text of lines that several stacked changes have edited.
        let mut built_on = FxHashSet::default();
        for change in changes.iter().rev() {
            let mut has_copy = || !change.base.is_empty() && files.has_copy(change, &mut self.versions);
            if is_contained(change) || built_on.contains(&change.commit) || has_copy() {
                merged.push(change.commit.clone());
                built_on.extend(&change.earlier);
            }
        }
        Ok(merged)
    }

    fn file_history(&self, bases: &[CommitId], tip: &CommitId) -> Result<FileHistory, Failure> {
        let mut files = FileHistory::default();
        let Some(oldest) = history::before_all(self.checkout(), bases)? else { return Ok(files) };
        for (commit, changes) in changes::of_each_commit(self.checkout(), &oldest, tip)? {
            files.add(
                commit.to_string(),
                changes.iter().map(file_edit).map(|edit| (edit.path, [edit.before, edit.after])),
            );
        }
        Ok(files)
    }

    /// A merge or a rebase carries an edit over to the name that the target has since given its file.
    fn follow_renames(&self, change: &mut CodeChange, base: &CommitId, tree: &Tree) -> Result<(), Failure> {
        let is_affected = change.files.iter().any(|edit| is_lacking(edit, tree));
        let Some(old_base) = CommitId::parse(&change.base).filter(|_| is_affected) else { return Ok(()) };
        if !history::has_commit(self.checkout(), &old_base)? {
            return Ok(());
        }
        let edits = changes::between(self.checkout(), &old_base, base)?;
        let new_names: FxHashMap<_, _> =
            edits.iter().map(file_edit).filter_map(|edit| Some((edit.old_path?, edit.path))).collect();
        for edit in change.files.iter_mut().filter(|edit| edit.old_path.is_none()) {
            edit.path = new_names.get(&edit.path).unwrap_or(&edit.path).clone();
        }
        Ok(())
    }
}

/// Whether it edits a file that the base had at the approval, and has no longer.
fn is_lacking(edit: &FileEdit, tree: &Tree) -> bool {
    edit.in_base.is_some()
        && edit.after.is_some()
        && edit.old_path.is_none()
        && !tree.contains_key(&edit.path)
}
