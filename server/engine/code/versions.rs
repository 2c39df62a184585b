//! Merges versions of a file, and rebuilds one that the repository lacks.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use sha2::Digest;

use super::hunks;
use crate::note::{FileEdit, FileState, FileVersion};

/// Each further hunk doubles the texts that are tried in search of a lost version.
const MOST_HUNKS_SEARCHED: usize = 12;

type Read = dyn FnMut(&str) -> Option<Vec<u8>>;

/// Texts by the ids that git gives them. Only what is no text, or cannot be read, is `None`.
pub struct Versions {
    read: Box<Read>,
    texts: FxHashMap<String, Option<Rc<[u8]>>>,
}

/// The id that `text` has in the repository which gave `model`.
pub(super) fn object_id(text: &[u8], model: &str) -> String {
    let header = format!("blob {}\0", text.len());
    match model.len() {
        64 => const_hex::encode(sha2::Sha256::new().chain_update(header).chain_update(text).finalize()),
        _ => const_hex::encode(sha1::Sha1::new().chain_update(header).chain_update(text).finalize()),
    }
}

/// The merged value, unless the sides changed it in different ways.
fn one_change<'a, T: PartialEq>(base: &T, ours: &'a T, theirs: &'a T) -> Option<&'a T> {
    if ours == base {
        return Some(theirs);
    }
    (theirs == base || theirs == ours).then_some(ours)
}

impl Versions {
    pub fn new(read: impl FnMut(&str) -> Option<Vec<u8>> + 'static) -> Versions {
        Versions { read: Box::new(read), texts: FxHashMap::default() }
    }

    pub fn text(&mut self, state: &FileState) -> Option<Rc<[u8]>> {
        let object = &state.as_ref().filter(|version| version.is_regular())?.object;
        let read = || (self.read)(object).filter(|bytes| !bytes.contains(&0)).map(Rc::from);
        self.texts.entry(object.clone()).or_insert_with(read).clone()
    }

    /// A text that was read or made so far. The repository need not have it.
    pub fn known(&self, object: &str) -> Option<&[u8]> {
        self.texts.get(object)?.as_deref()
    }

    /// `None` for a conflict, and where a text is lacking.
    pub(super) fn merge(
        &mut self,
        base: &FileState,
        ours: &FileState,
        theirs: &FileState,
    ) -> Option<FileState> {
        if let Some(state) = one_change(base, ours, theirs) {
            return Some(state.clone());
        }
        let (old, own, other) = (base.as_ref()?, ours.as_ref()?, theirs.as_ref()?);
        let mode = one_change(&old.mode, &own.mode, &other.mode)?.clone();
        if let Some(object) = one_change(&old.object, &own.object, &other.object) {
            let is_regular = [old, own, other].iter().all(|version| version.is_regular());
            return is_regular.then(|| Some(FileVersion { mode, object: object.clone() }));
        }
        let texts = [self.text(base)?, self.text(ours)?, self.text(theirs)?];
        let [base, ours, theirs] = texts.each_ref().map(|text| hunks::lines(text));
        let [ours, theirs] = [&ours, &theirs].map(|side| hunks::between(&base, side));
        let merged = hunks::apply(&base, ours.iter().chain(&theirs))?;
        let object = object_id(&merged, &old.object);
        self.texts.insert(object.clone(), Some(merged.into()));
        Some(Some(FileVersion { mode, object }))
    }

    /// Whether making the edit on `state` would change nothing.
    pub(super) fn has(&mut self, state: &FileState, edit: &FileEdit) -> bool {
        self.merge(&edit.before, state, &edit.after).as_ref() == Some(state)
    }

    /// After a rebase or a squash, a fresh clone lacks the approved text. The lines that differ between `from` and
    /// `to` may lead to it from `start`, and its id tells whether they do. `may_be_mixed` tries each choice of them.
    pub(super) fn rebuild(
        &mut self,
        wanted: &FileState,
        start: &FileState,
        [from, to]: [&FileState; 2],
        may_be_mixed: bool,
    ) {
        let Some(version) = wanted.as_ref().filter(|_| from != to && wanted != to) else { return };
        if self.text(wanted).is_some() {
            return;
        }
        let (Some(start), Some(from), Some(to)) = (self.text(start), self.text(from), self.text(to)) else {
            return;
        };
        let [start, from, to] = [&start, &from, &to].map(|text| hunks::lines(text));
        let [to_start, changed] = [&start, &to].map(|side| hunks::between(&from, side));
        let is_searched = may_be_mixed && changed.len() <= MOST_HUNKS_SEARCHED;
        for left_out in 0..if is_searched { 1_usize << changed.len() } else { 1 } {
            let is_chosen = |at: &usize| left_out == 0 || (left_out >> at) & 1 == 0;
            let chosen = (0..changed.len()).filter(is_chosen).map(|at| &changed[at]);
            let text = hunks::apply(&from, to_start.iter().chain(chosen));
            if let Some(text) = text.filter(|text| object_id(text, &version.object) == version.object) {
                self.texts.insert(version.object.clone(), Some(text.into()));
                return;
            }
        }
    }
}
