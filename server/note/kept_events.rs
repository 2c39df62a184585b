//! The sound events of an open note, kept from one keystroke to the next.
//!
//! A sound event that follows another one adds its entry to the log and changes nothing else in the note. So the
//! reader is given an outline without those, and their entries are put in afterwards.

use std::borrow::Cow;
use std::sync::Arc;

use super::event::is_event;
use super::headings::event_type_in_heading;
use super::json::Source;
use super::kept_mirror::KeptMirror;
use super::metadata::Reader;
use super::outline::Block;
use super::{Document, Form, Key, LogEntry, Note, Outline, Span, syntax};
use crate::model::Kind;

/// An edit in the log costs reading about this many events again.
const LONGEST_RUN: usize = if cfg!(test) { 2 } else { 32 };

#[derive(Clone, Default)]
pub struct KeptEvents {
    runs: Vec<Run>,
    /// The note's kind and id when the entries were read, since they depend on both.
    read_for: Option<(Kind, String)>,
}

/// Sound events in a row, each a heading and a code block.
#[derive(Clone)]
struct Run {
    span: Span,
    /// Its places in the outline, as of the last reading.
    blocks: std::ops::Range<usize>,
    /// The entries, and where the run started when they were read.
    read: Option<(Arc<[LogEntry]>, usize)>,
}

impl KeptEvents {
    /// The text in `reparsed` was replaced by one that is `shift` bytes longer.
    pub fn edited(&mut self, reparsed: Span, shift: isize) {
        self.runs.retain_mut(|run| {
            if run.span.start() < reparsed.end() {
                return run.span.end() < reparsed.start();
            }
            run.span = run.span.shifted(shift);
            true
        });
    }

    /// What `Document::note_without_lines` gives.
    pub fn note(
        &mut self,
        name: &str,
        text: &str,
        outline: &Outline,
        mirror: &mut KeptMirror,
    ) -> Option<Note> {
        let whole = || Some(Document::new(name, text, Cow::Borrowed(outline))?.note_without_lines());
        if outline.form == Form::Html {
            return whole();
        }
        let blocks = self.find_runs(text, &outline.blocks);
        let document = Document::new(name, text, Cow::Owned(Outline { blocks, ..*outline }))?;
        if self.runs.first().is_some_and(|run| run.span < document.metadata_block().span) {
            return whole();
        }
        let note =
            document.note_with(Some(mirror), outline, |note, others| self.log(text, outline, note, others));
        // The text between the events of an output note is a part of it.
        if note.is(Kind::Output) { whole() } else { Some(note) }
    }

    /// Returns the blocks that are in no run. The one before a run is stretched over it, or the run would read as prose.
    fn find_runs(&mut self, text: &str, blocks: &[Block]) -> Vec<Block> {
        let mut kept = std::mem::take(&mut self.runs).into_iter().peekable();
        let mut others = Vec::new();
        let (mut at, mut follows_event) = (0, false);
        while let Some(block) = blocks.get(at) {
            while kept.next_if(|run| run.span.start() < block.span.start()).is_some() {}
            follows_event = follows_event && only_a_rule_between(text, &blocks[at - 1], block);
            if let Some(run) = kept.next_if(|run| follows_event && run.span.start() == block.span.start()) {
                let places = at..at + run.blocks.len();
                at = places.end;
                stretch_last(&mut others, run.span.end());
                self.runs.push(Run { blocks: places, ..run });
                continue;
            }
            let Some(pair) = blocks.get(at..at + 2).filter(|pair| is_sound_event(text, pair)) else {
                others.push(*block);
                (at, follows_event) = (at + 1, false);
                continue;
            };
            if follows_event {
                self.add_event(at, Span::new(block.span.start(), pair[1].span.end()));
                stretch_last(&mut others, pair[1].span.end());
            } else {
                others.extend(pair);
            }
            (at, follows_event) = (at + 2, true);
        }
        others
    }

    fn add_event(&mut self, at: usize, span: Span) {
        match self.runs.last_mut() {
            Some(run) if run.read.is_none() && run.blocks.end == at && run.blocks.len() < 2 * LONGEST_RUN => {
                run.blocks.end += 2;
                run.span = Span::new(run.span.start(), span.end());
            }
            _ => self.runs.push(Run { span, blocks: at..at + 2, read: None }),
        }
    }

    /// The entries of the runs among the `others`, in the order of the text.
    fn log(&mut self, text: &str, outline: &Outline, note: &Note, others: Vec<LogEntry>) -> Vec<LogEntry> {
        let Some(kind) = note.kind else { return others };
        let identity = Some((kind, note.id().to_owned()));
        if self.read_for != identity {
            self.runs.iter_mut().for_each(|run| run.read = None);
            self.read_for = identity;
        }
        let entry_in = |block: &Block| {
            let source = Source::new(text, block.content, Form::Markdown);
            LogEntry::read(&source, &source.root().members()?, kind, note.id())
        };
        let count: usize = self.runs.iter().map(|run| run.blocks.len() / 2).sum();
        let mut log = Vec::with_capacity(others.len() + count);
        let mut others = others.into_iter().peekable();
        for run in &mut self.runs {
            log.extend(std::iter::from_fn(|| others.next_if(|other| other.actor_span < run.span)));
            let code = outline.blocks[run.blocks.clone()].iter().filter(|block| block.is_code());
            let (entries, start) =
                run.read.get_or_insert_with(|| (code.filter_map(entry_in).collect(), run.span.start()));
            let (first, shift) = (log.len(), run.span.start() as isize - *start as isize);
            log.extend_from_slice(entries);
            for entry in &mut log[first..] {
                entry.status_span = entry.status_span.shifted(shift);
                entry.actor_span = entry.actor_span.shifted(shift);
            }
        }
        log.extend(others);
        log
    }
}

fn only_a_rule_between(text: &str, earlier: &Block, later: &Block) -> bool {
    matches!(text[earlier.span.end()..later.span.start()].trim(), "" | "---")
}

fn stretch_last(blocks: &mut [Block], end: usize) {
    if let Some(last) = blocks.last_mut() {
        last.span = Span::new(last.span.start(), end);
    }
}

/// Whether two blocks are an event under its heading, with no defect, that cannot be taken for the metadata.
fn is_sound_event(text: &str, pair: &[Block]) -> bool {
    let [heading, code] = pair else { return false };
    if heading.is_code()
        || !code.is_code()
        || !only_a_rule_between(text, heading, code)
        || event_type_in_heading(heading.content.of(text)).is_none()
    {
        return false;
    }
    let source = Source::new(text, code.content, Form::Markdown);
    let Some(members) = source.root().members().filter(|members| is_event(members)) else { return false };
    let mut defects =
        Vec::from_iter(syntax::too_deep(&source).or_else(|| syntax::unclosed(text, code, Form::Markdown)));
    Reader { source: &source, defects: &mut defects }.check_event(&members);
    defects.is_empty() && !source.text.contains(Key::NotedAgent.name())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::note::outline::Trees;

    #[test]
    fn a_keystroke_keeps_the_entries_of_the_events_that_it_leaves_alone() {
        let event = "## Event Seen\n\n```json\n{\"type\": \"Seen\", \"actor\": \"cli\", \"at\": \"2026-05-25T10:30:00Z\"}\n```\n\n";
        let metadata =
            r#"{"notedAgent": true, "type": "task", "id": "A", "workflowId": "W", "status": "todo"}"#;
        let mut text = format!("## Agent Metadata\n\n```json\n{metadata}\n```\n\n{}", event.repeat(9));
        let (mut outline, mut kept) = (Outline::read(&text), KeptEvents::default());
        kept.note("task-A-a.md", &text, &outline, &mut KeptMirror::default());
        for (word, read_again) in [("todo", 0), ("cli", 1)] {
            let before: Vec<_> = kept.runs.iter().map(|run| run.read.clone().unwrap().0).collect();
            let at = text.rfind(word).unwrap();
            text.insert(at, 'x');
            kept.edited(outline.edited(&mut Trees::default(), &text, Span::at(at), 1), 1);
            assert_eq!(
                kept.note("task-A-a.md", &text, &outline, &mut KeptMirror::default()).unwrap().log.len(),
                9
            );
            let is_new = |(run, old): &(&Run, _)| !Arc::ptr_eq(&run.read.as_ref().unwrap().0, old);
            assert_eq!((before.len(), kept.runs.iter().zip(before).filter(is_new).count()), (4, read_again));
        }
    }
}
