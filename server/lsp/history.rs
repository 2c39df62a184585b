//! How a buffer stands to its file: what both descend from, and which writes of others an undo has taken back.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::index::SaveState;
use crate::note::merge::ForeignWrite;
use crate::note::revision;

const MOST_STEPS: usize = 4096;
/// Each keeps a whole text. An undo that goes back further has passed these, and so is noticed all the same.
const MOST_WRITES: usize = 64;

pub type Writes = Arc<[ForeignWrite]>;

#[derive(Clone)]
struct FileText {
    revision: u64,
    text: Arc<str>,
}

/// One text that the buffer has held.
#[derive(Clone)]
struct Step {
    revision: u64,
    /// How many writes the buffer had taken in by then.
    writes_taken: usize,
    /// Those of them that this text lacks.
    undone: Writes,
    /// Whether a save that is still on its way could hold this text.
    may_be_saved: bool,
}

/// If the buffer comes to `revision`, it has taken in `file`, by a reload or by a merge.
struct Expected {
    revision: u64,
    file: FileText,
    /// For a merge, the undone writes that it leaves out.
    merged_without: Option<Writes>,
}

pub struct History {
    present: Step,
    /// Oldest first.
    earlier: VecDeque<Step>,
    /// The latest of the writes that were taken in, oldest first.
    writes: VecDeque<ForeignWrite>,
    expected: VecDeque<Expected>,
    file: Option<FileText>,
    /// What both the buffer and the file descend from. Its text is empty when that is unknown.
    base: Option<FileText>,
    /// The writes that a save has taken out of the file.
    lost: Writes,
    /// What the file's last change replaced unseen. That is a loss only if the editor says that it saved.
    overwritten: Option<ForeignWrite>,
    /// An editor saves in place, so the file can be seen empty between two texts. This is the one before.
    before_emptied: Option<FileText>,
}

impl FileText {
    fn of(text: &str) -> FileText {
        FileText { revision: revision(text), text: text.into() }
    }
}

impl History {
    /// `is_behind` says that the buffer descends from an earlier text of the file, which is unknown.
    pub fn new(revision: u64, file: Option<&str>, is_behind: bool, lost: Vec<ForeignWrite>) -> History {
        let file = file.map(FileText::of);
        let lost = Writes::from(lost);
        let mut history = History {
            present: Step { revision, writes_taken: 0, undone: lost.clone(), may_be_saved: true },
            earlier: VecDeque::new(),
            writes: VecDeque::new(),
            expected: VecDeque::new(),
            base: if is_behind { Some(FileText { revision, text: "".into() }) } else { file.clone() },
            file,
            lost,
            overwritten: None,
            before_emptied: None,
        };
        history.expect_reload();
        history
    }

    pub fn revision(&self) -> u64 {
        self.present.revision
    }

    pub fn file(&self) -> Option<Arc<str>> {
        Some(self.file.as_ref()?.text.clone())
    }

    pub fn base(&self) -> Arc<str> {
        self.base.as_ref().map(|base| base.text.clone()).unwrap_or_default()
    }

    pub fn base_revision(&self) -> Option<u64> {
        Some(self.base.as_ref()?.revision)
    }

    fn file_revision(&self) -> Option<u64> {
        Some(self.file.as_ref()?.revision)
    }

    /// The writes that the buffer lacks, oldest first.
    pub fn undone(&self) -> &[ForeignWrite] {
        &self.present.undone
    }

    pub fn lost(&self) -> &[ForeignWrite] {
        &self.lost
    }

    pub fn save_state(&self) -> SaveState {
        match self.file_revision() {
            Some(on_disk) if on_disk == self.revision() => SaveState::Saved,
            on_disk if on_disk == self.base_revision() => SaveState::Unsaved,
            _ => SaveState::Outdated,
        }
    }

    /// Whether nothing but the user's own typing leads from this revision to the present one.
    pub fn was_typed_from(&self, revision: u64) -> bool {
        self.steps().any(|step| step.revision == revision && step.writes_taken == self.present.writes_taken)
    }

    /// Latest first.
    fn steps(&self) -> impl Iterator<Item = &Step> {
        std::iter::once(&self.present).chain(self.earlier.iter().rev())
    }

    pub fn saw_edit(&mut self, revision: u64) {
        let undone = self.undone_at(revision);
        let next = Step { revision, undone, may_be_saved: true, ..self.present };
        if self.earlier.len() == MOST_STEPS {
            self.earlier.pop_front();
        }
        self.earlier.push_back(std::mem::replace(&mut self.present, next));
        let Some(at) = self.expected.iter().rposition(|expected| expected.revision == revision) else {
            return;
        };
        let Some(Expected { file, merged_without, .. }) = self.expected.drain(..=at).next_back() else {
            return;
        };
        self.present.undone = merged_without.unwrap_or_else(|| self.lost.clone());
        self.take_in(file);
    }

    /// An editor that is busy reports its keys after the save that holds them, which is then no one else's write.
    pub fn saw_typing(&mut self, revision: u64) {
        let is_saved =
            |expected: &Expected| expected.merged_without.is_none() && expected.revision == revision;
        let saved =
            self.expected.iter().find(|expected| is_saved(expected)).map(|expected| expected.file.clone());
        self.expected.retain(|expected| !is_saved(expected));
        self.saw_edit(revision);
        if let Some(saved) = saved.or_else(|| self.file.clone().filter(|file| file.revision == revision)) {
            self.lost = self.present.undone.clone();
            self.base = Some(saved);
        }
    }

    /// Only an undo or a redo brings back an earlier text, and that lacks whatever was taken in after it.
    fn undone_at(&self, revision: u64) -> Writes {
        let Some(step) = self.steps().find(|step| step.revision == revision) else {
            return self.present.undone.clone();
        };
        let later = self.present.writes_taken - step.writes_taken;
        let later = self.writes.iter().skip(self.writes.len().saturating_sub(later));
        step.undone.iter().chain(later).cloned().collect()
    }

    fn take_in(&mut self, file: FileText) {
        if self.base_revision() != Some(file.revision) {
            self.add_write(ForeignWrite { before: self.base(), after: file.text.clone() });
            self.earlier.iter_mut().for_each(|step| step.may_be_saved = false);
        }
        self.base = Some(file);
        self.expect_reload();
    }

    fn add_write(&mut self, write: ForeignWrite) {
        if self.writes.len() == MOST_WRITES {
            self.writes.pop_front();
        }
        self.writes.push_back(write);
        self.present.writes_taken += 1;
    }

    fn expect(&mut self, expected: Expected) {
        if self.expected.len() == MOST_WRITES {
            self.expected.pop_front();
        }
        self.expected.push_back(expected);
    }

    fn expect_reload(&mut self) {
        if let Some(file) = self.file.clone().filter(|file| Some(file.revision) != self.base_revision()) {
            self.expect(Expected { revision: file.revision, file, merged_without: None });
        }
    }

    /// The editor has loaded a text that the file held only between two of our readings.
    pub fn saw_missed_file(&mut self, text: &str) {
        let file = FileText::of(text);
        self.expect(Expected { revision: file.revision, file, merged_without: None });
    }

    /// `merged` has been offered to the editor. It holds the buffer, the file and the undone writes but `left_out`.
    pub fn expect_merge(&mut self, merged: &str, left_out: Writes) {
        let Some(file) = self.file.clone() else { return };
        let revision = revision(merged);
        if revision != self.revision() {
            return self.expect(Expected { revision, file, merged_without: Some(left_out) });
        }
        self.expected.clear();
        self.present.undone = left_out;
        self.take_in(file);
    }

    /// Returns whether the file has changed.
    pub fn saw_file(&mut self, text: Option<&str>) -> bool {
        let on_disk = text.map(revision);
        if on_disk == self.file_revision() {
            return false;
        }
        let replaced = std::mem::replace(&mut self.file, text.map(FileText::of));
        let replaced = self.before_emptied.take().or(replaced);
        self.before_emptied = replaced.clone().filter(|_| text == Some(""));
        self.overwritten = None;
        if on_disk == self.base_revision() {
            self.expected.clear();
            return true;
        }
        let saved = self.steps().position(|step| step.may_be_saved && Some(step.revision) == on_disk);
        let Some(steps_back) = saved else {
            self.expect_reload();
            return true;
        };
        let unseen = replaced.filter(|replaced| Some(replaced.revision) != self.base_revision());
        self.overwritten = unseen.map(|unseen| ForeignWrite { before: self.base(), after: unseen.text });
        let lost = self.steps().nth(steps_back).map(|step| step.undone.clone());
        self.lost = lost.unwrap_or_default();
        self.earlier.iter_mut().rev().skip(steps_back).for_each(|step| step.may_be_saved = false);
        self.base = self.file.clone();
        self.expected.clear();
        true
    }

    pub fn saw_save(&mut self) {
        let Some(write) = self.overwritten.take() else { return };
        self.add_write(write.clone());
        self.lost = self.lost.iter().chain([&write]).cloned().collect();
        self.present.undone = self.present.undone.iter().chain([&write]).cloned().collect();
    }

    /// The buffer and the file both descend from this text, though the editor has not saved or loaded it.
    pub fn set_base(&mut self, text: &str) {
        if self.save_state() != SaveState::Saved {
            self.base = Some(FileText::of(text));
            self.expect_reload();
        }
    }

    /// The file has the lost writes again.
    pub fn forget_lost(&mut self) {
        self.lost = Writes::default();
    }

    /// The user accepts the buffer as it is.
    pub fn forget_undone(&mut self) {
        self.forget_lost();
        self.present.undone = Writes::default();
        self.earlier.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn opened(text: &str) -> History {
        History::new(revision(text), Some(text), false, Vec::new())
    }

    fn edit(history: &mut History, text: &str) {
        history.saw_edit(revision(text));
    }

    fn reload(history: &mut History, text: &str) {
        history.saw_file(Some(text));
        edit(history, text);
    }

    fn save(history: &mut History, text: &str) {
        history.saw_file(Some(text));
        history.saw_save();
    }

    fn undone(history: &History) -> Vec<&str> {
        history.undone().iter().map(|write| &*write.after).collect()
    }

    #[test]
    fn an_undo_of_a_reload_lacks_that_write_until_the_redo() {
        let history = &mut opened("a");
        reload(history, "a 1");
        reload(history, "a 1 2");
        for (text, lacking) in
            [("a 1", &["a 1 2"][..]), ("a", &["a 1", "a 1 2"]), ("a 1", &["a 1 2"]), ("a 1 2", &[])]
        {
            edit(history, text);
            assert_eq!(undone(history), lacking, "at {text}");
        }
    }

    #[test]
    fn an_undo_of_the_users_own_save_lacks_nothing() {
        let history = &mut opened("a");
        edit(history, "ab");
        save(history, "ab");
        edit(history, "a");
        assert_eq!((undone(history), history.save_state()), (vec![], SaveState::Unsaved));
        assert!(history.was_typed_from(revision("ab")));
    }

    #[test]
    fn a_save_that_is_seen_before_its_keys_is_no_foreign_write() {
        let history = &mut opened("a");
        history.saw_file(Some("abc"));
        ["ab", "abc", "ab"].iter().for_each(|text| history.saw_typing(revision(text)));
        assert_eq!((undone(history), history.save_state()), (vec![], SaveState::Unsaved));
    }

    #[test]
    fn a_save_is_the_base_though_another_write_followed_before_its_keys() {
        let history = &mut opened("a");
        history.saw_file(Some("ab"));
        history.saw_file(Some("ab 1"));
        ["ab", "abc"].iter().for_each(|text| history.saw_typing(revision(text)));
        assert_eq!((&*history.base(), history.save_state()), ("ab", SaveState::Outdated));
        assert!(undone(history).is_empty());
    }

    #[test]
    fn a_save_on_its_way_is_recognised_after_a_merge_that_changed_nothing() {
        let history = &mut opened("a");
        edit(history, "ab");
        edit(history, "abc");
        history.expect_merge("abc", Writes::default());
        save(history, "ab");
        assert_eq!((&*history.base(), history.save_state()), ("ab", SaveState::Unsaved));
    }

    #[test]
    fn a_merge_is_one_step_and_puts_back_what_was_undone() {
        let history = &mut opened("a");
        edit(history, "ab");
        history.saw_file(Some("a 1"));
        assert_eq!(history.save_state(), SaveState::Outdated);
        history.expect_merge("ab 1", Writes::default());
        edit(history, "ab 1");
        assert_eq!((&*history.base(), history.save_state()), ("a 1", SaveState::Unsaved));
        assert!(!history.was_typed_from(revision("ab")));

        edit(history, "ab");
        edit(history, "abc");
        assert_eq!(undone(history), ["a 1"]);
        history.expect_merge("abc 1", Writes::default());
        edit(history, "abc 1");
        assert!(undone(history).is_empty());
        edit(history, "abc");
        assert_eq!(undone(history), ["a 1"]);
    }

    #[test]
    fn a_late_reload_of_an_earlier_text_becomes_the_base() {
        let history = &mut opened("a");
        history.saw_file(Some("a 1"));
        history.saw_file(Some("a 1 2"));
        edit(history, "a 1");
        edit(history, "ab 1");
        assert_eq!((&*history.base(), history.save_state()), ("a 1", SaveState::Outdated));
    }

    #[test]
    fn an_overwritten_write_stays_lost_through_later_reloads() {
        let history = &mut opened("a");
        edit(history, "ab");
        history.saw_file(Some("a 1"));
        save(history, "ab");
        reload(history, "ab 2");
        assert_eq!(undone(history), ["a 1"]);
        history.forget_undone();
        assert!(undone(history).is_empty() && history.lost().is_empty());
    }

    #[test]
    fn a_file_that_goes_back_to_an_earlier_text_is_no_undo() {
        let history = &mut opened("a");
        reload(history, "a 1");
        reload(history, "a");
        edit(history, "ab");
        edit(history, "a");
        assert!(undone(history).is_empty());
    }
}
