//! Makes approved changes again on a branch's base. Whatever else the branch holds is not approved.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::Versions;
use crate::note::{CodeChange, FileEdit, FileState, FileVersion};

/// Every file of a commit, by its path.
pub type Tree = FxHashMap<String, FileVersion>;

/// A branch beside its base.
pub struct Comparison<'a> {
    base: &'a Tree,
    /// From the base to the branch.
    edits: &'a [FileEdit],
    changed: BTreeMap<&'a str, FileState>,
    /// The commits of the approvals that the base has already.
    merged: &'a [String],
}

/// What the approvals so far make of one file.
#[derive(Clone)]
struct Replayed<'c> {
    /// Each is a right result. There is none after a conflict.
    states: Vec<FileState>,
    /// The commits of those approvals.
    by: Vec<&'c str>,
}

type Replay<'c> = BTreeMap<&'c str, Replayed<'c>>;

impl<'a> Comparison<'a> {
    pub fn new(base: &'a Tree, edits: &'a [FileEdit], merged: &'a [String]) -> Comparison<'a> {
        let renamed = edits.iter().filter_map(|edit| Some((edit.old_path.as_deref()?, None)));
        let changed =
            renamed.chain(edits.iter().map(|edit| (edit.path.as_str(), edit.after.clone()))).collect();
        Comparison { base, edits, changed, merged }
    }

    fn in_base(&self, path: &str) -> FileState {
        self.base.get(path).cloned()
    }

    fn on_branch(&self, path: &str) -> FileState {
        self.changed.get(path).cloned().unwrap_or_else(|| self.in_base(path))
    }

    /// The files that no choice of `approvals` accounts for. Each approval counts whole or not at all, so that
    /// leaving out a part of it is a change too. They are in the order in which they were given.
    pub fn unapproved(
        &self,
        approvals: &[CodeChange],
        is_exempt: impl Fn(&str) -> bool,
        versions: &mut Versions,
    ) -> Vec<String> {
        let mut whole: Vec<&CodeChange> = Vec::new();
        let mut in_part: Vec<&CodeChange> = Vec::new();
        for approval in approvals.iter().rev() {
            self.rebuild_texts(approval, versions);
            let later = whole.iter().filter(|later| later.earlier.contains(&approval.commit));
            let edited_again: BTreeSet<_> =
                later.flat_map(|later| &later.files).flat_map(FileEdit::paths).collect();
            let is_there = |edit: &&FileEdit| {
                edit.paths().any(|path| edited_again.contains(path))
                    || versions.has(&self.on_branch(&edit.path), edit)
            };
            let found = approval.files.iter().filter(is_there).count();
            if found == approval.files.len() {
                whole.push(approval);
            }
            if found > 0 || approval.files.iter().all(|edit| self.changed.contains_key(edit.path.as_str())) {
                in_part.push(approval);
            }
        }
        // The second choice names only the file that was changed later, and not all of its approval.
        let lists = [whole, in_part].map(|mut chosen| {
            chosen.reverse();
            let rest = self.beyond(&chosen, versions);
            rest.iter().flat_map(FileEdit::paths).filter(|path| !is_exempt(path)).map(str::to_owned).collect()
        });
        lists.into_iter().min_by_key(Vec::len).unwrap_or_default()
    }

    /// What the branch changes beyond these approvals.
    pub fn beyond(&self, approvals: &[&CodeChange], versions: &mut Versions) -> Vec<FileEdit> {
        let replay = self.replay(approvals, versions);
        let before = |path: &str| {
            let states = self.replayed(&replay, path).states;
            states.into_iter().next().unwrap_or_else(|| self.in_base(path))
        };
        let mut paths: BTreeSet<_> = self.changed.keys().chain(replay.keys()).copied().collect();
        let mut rest = Vec::new();
        for edit in self.edits {
            let Some(old_path) = edit.old_path.as_deref() else { continue };
            if !replay.contains_key(edit.path.as_str()) && before(old_path).is_some() {
                paths.remove(old_path);
                paths.remove(edit.path.as_str());
                rest.push(FileEdit { before: before(old_path), ..edit.clone() });
            }
        }
        for path in paths {
            let after = self.on_branch(path);
            if !self.replayed(&replay, path).states.contains(&after) {
                rest.push(FileEdit {
                    path: path.to_owned(),
                    old_path: None,
                    in_base: self.in_base(path),
                    before: before(path),
                    after,
                });
            }
        }
        rest.sort_by(|a, b| a.path.cmp(&b.path));
        rest
    }

    fn replayed<'c>(&self, replay: &Replay<'c>, path: &str) -> Replayed<'c> {
        replay
            .get(path)
            .cloned()
            .unwrap_or_else(|| Replayed { states: vec![self.in_base(path)], by: Vec::new() })
    }

    fn replay<'c>(&self, approvals: &[&'c CodeChange], versions: &mut Versions) -> Replay<'c> {
        let mut replay = Replay::new();
        for (at, approval) in approvals.iter().enumerate() {
            self.rebuild_texts(approval, versions);
            let stands = |commit: &String| {
                self.merged.contains(commit) || approvals[..at].iter().any(|own| own.commit == *commit)
            };
            let has_its_earlier = !approval.earlier.is_empty() && approval.earlier.iter().all(stands);
            for edit in &approval.files {
                let is_absent = |path: &str| self.replayed(&replay, path).states == [None];
                let renamed = edit.old_path.as_deref().filter(|old| !is_absent(old));
                let is_in_the_way = renamed.is_some() && !is_absent(&edit.path);
                let source = renamed.unwrap_or(&edit.path);
                let Replayed { states, mut by } = self.replayed(&replay, source);
                let mut results: Vec<_> = states
                    .iter()
                    .filter_map(|state| versions.merge(&edit.before, state, &edit.after))
                    .collect();
                // Its file holds the earlier approvals' edits too, with any conflict among them resolved.
                if has_its_earlier && by.iter().all(|commit| approval.earlier.iter().any(|own| own == commit))
                {
                    results.extend(versions.merge(&edit.in_base, &self.in_base(source), &edit.after));
                }
                results.retain(|_| !is_in_the_way);
                results.dedup();
                by.push(&approval.commit);
                replay.extend(renamed.map(|old| (old, Replayed { states: vec![None], by: by.clone() })));
                replay.insert(&edit.path, Replayed { states: results, by });
            }
        }
        replay
    }

    fn rebuild_texts(&self, approval: &CodeChange, versions: &mut Versions) {
        for edit in approval.files.iter().filter(|edit| self.changed.contains_key(edit.path.as_str())) {
            let base = self.in_base(edit.old_path.as_deref().unwrap_or(&edit.path));
            let branch = self.on_branch(&edit.path);
            if base == edit.before && branch == edit.after {
                continue;
            }
            for differing in [[&base, &branch], [&edit.in_base, &base]] {
                versions.rebuild(&edit.before, &edit.in_base, differing, true);
            }
            for start in [&edit.in_base, &edit.before] {
                versions.rebuild(&edit.after, start, [&base, &branch], true);
            }
        }
    }
}
