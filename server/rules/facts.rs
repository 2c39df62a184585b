//! What the engine says of a group. It is asked once, however many rules use the answer.

use rustc_hash::FxHashSet;

use super::status::JudgedNote;
use crate::engine::cycles::{Link, cycles};
use crate::engine::early_work::early_work;
use crate::engine::history::Violation;
use crate::engine::{EarlyWork, Group, Node, unapplied_event};
use crate::index::{NoteFile, SaveState};
use crate::model::Code;
use crate::note::{Defect, Entry, Text};

pub struct Facts<'g, 'a> {
    pub group: &'g Group<'a>,
    defects: Vec<(&'a NoteFile, &'a Defect)>,
    pub missing_links: Vec<MissingLink<'a>>,
    /// Each loop, as the sorted positions of its nodes.
    pub cycles: Vec<(Link, Vec<usize>)>,
    /// The ids of the nodes with a missing link or in a loop. Other rules leave their links alone.
    pub badly_linked: FxHashSet<&'a str>,
    pub violations: Vec<(&'a NoteFile, Violation)>,
    pub early_work: Vec<(&'a NoteFile, EarlyWork<'a>)>,
    /// The notes whose status needs a closer look.
    pub judged: Vec<JudgedNote<'a>>,
}

/// An id in `dependsOn` or `parentId` that names nothing.
pub struct MissingLink<'a> {
    pub link: Link,
    pub node: Node<'a>,
    /// The note in which it is written.
    pub file: &'a NoteFile,
    pub index: usize,
    pub id: &'a Text,
}

impl<'g, 'a> Facts<'g, 'a> {
    pub fn of(group: &'g Group<'a>) -> Facts<'g, 'a> {
        let mut facts = Facts {
            group,
            defects: Vec::new(),
            missing_links: Vec::new(),
            cycles: Vec::new(),
            badly_linked: FxHashSet::default(),
            violations: Vec::new(),
            early_work: Vec::new(),
            judged: Vec::new(),
        };
        // Without the mirror, an id may well name a task that has no note.
        if group.workflow().is_some() || group.is_of_items() {
            facts.add_links(Link::Dependency);
            facts.add_links(Link::Parent);
        }
        for file in &group.members {
            facts.add_note(file);
        }
        facts
    }

    fn add_links(&mut self, link: Link) {
        let group = self.group;
        for node in &group.nodes {
            let Some(file) = self.file_with_links(node) else { continue };
            for (index, id) in link.of(node.entry).iter().enumerate() {
                if group.node(id.as_str()).is_none() && group.broken_note_for(id.as_str()).is_none() {
                    self.missing_links.push(MissingLink { link, node: *node, file, index, id });
                    self.badly_linked.insert(node.id());
                }
            }
        }
        for cycle in cycles(group, link) {
            self.badly_linked.extend(cycle.iter().map(|at| group.nodes[*at].id()));
            self.cycles.push((link, cycle));
        }
    }

    fn add_note(&mut self, file: &'a NoteFile) {
        self.defects.extend(file.note.defects.iter().map(|defect| (file, defect)));
        let Some(audit) = self.group.audit(file) else { return };
        for violation in &audit.violations {
            // An event that the metadata never followed is reported once, at the status.
            if violation.kind.breaks_a_gate() || unapplied_event(file, &audit) != Some(violation.event) {
                self.violations.push((file, *violation));
            }
        }
        self.early_work.extend(early_work(self.group, file).into_iter().map(|early| (file, early)));
        self.judged.extend(JudgedNote::new(self.group, file, audit, &self.badly_linked));
    }

    /// What the reader found under this code.
    pub fn defects(&self, code: Code) -> impl Iterator<Item = (&'a NoteFile, &'a Defect)> {
        self.defects.iter().copied().filter(move |(_, defect)| defect.code == code)
    }

    /// The notes that a sound config may ask for sections.
    pub fn notes_with_schema(&self) -> impl Iterator<Item = &'a NoteFile> {
        let members = self.group.members.iter().copied();
        members.filter(|file| {
            file.note.has_schema() && file.note.is_readable() && file.settings.config.is_readable()
        })
    }

    /// The note in which a node's links are written, if it can be read.
    pub fn file_with_links(&self, node: &Node<'a>) -> Option<&'a NoteFile> {
        match node.file {
            Some(file) => file.note.is_readable().then_some(file),
            None => self.group.workflow(),
        }
    }

    /// The workflow note, if its `tasks` and `files` are worth holding against the notes.
    pub fn current_workflow(&self) -> Option<&'a NoteFile> {
        self.group.workflow().filter(|file| file.save_state != SaveState::Outdated)
    }

    /// The mirror entries that have no note, other than those whose note has a diagnostic of its own.
    pub fn entries_without_note(&self) -> impl Iterator<Item = &'a Entry> {
        let nodes = self.group.nodes.iter().filter(|node| node.file.is_none() && !node.ambiguous);
        nodes.map(|node| node.entry).filter(|entry| {
            let is_reported = entry.file.as_ref().is_some_and(|link| self.is_reported_at_target(link));
            !is_reported && self.group.broken_note_for(entry.id.as_str()).is_none()
        })
    }

    /// Whether the note at `link` is there, but is broken or has lost its workflow. It then has a
    /// diagnostic of its own.
    pub fn is_reported_at_target(&self, link: &Text) -> bool {
        let index = self.group.index;
        let name = link.as_str().rsplit(['/', '\\']).next().unwrap_or_default();
        let Some(file) = index.get(&self.group.home.folder.join(name)) else { return false };
        !file.note.is_readable() || !index.has_workflow(&file.group_key())
    }
}
