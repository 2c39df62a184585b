//! A note on its way to being written: changes become the smallest text edits, and every other byte stays.

use super::change::{Change, Edit};
use super::document::Document;
use super::json::{Source, embed};
use super::lines::{Span, line_break};
use super::outline::Form;
use super::{patch, template};

pub struct Draft {
    pub text: String,
    /// Against the original text, in order and apart.
    pub edits: Vec<Edit>,
    form: Form,
    metadata: Span,
    newline: String,
}

impl Draft {
    /// `None` when a change points at something that the note does not have.
    pub fn new(document: &Document, changes: &[Change]) -> Option<Draft> {
        let mut draft = Draft {
            text: document.text.to_owned(),
            edits: Vec::new(),
            form: document.outline.form,
            metadata: document.metadata_block().content,
            newline: line_break(document.text).to_owned(),
        };
        draft.add(changes)?;
        Some(draft)
    }

    /// Makes the changes as if one after another. A run of them that do not depend on each other
    /// costs one parse and one pass over the text.
    pub fn add(&mut self, mut changes: &[Change]) -> Option<()> {
        while let Some(first) = changes.first() {
            let edits = match first {
                Change::Log(event) => vec![self.append(&template::event(event, self.form))],
                Change::Splice(..) | Change::Write(..) => self.span_edits(changes),
                Change::Set(..) | Change::Push(..) | Change::Remove(..) => self.metadata_edits(changes),
            };
            if edits.is_empty() {
                return None;
            }
            changes = &changes[edits.len()..];
            self.apply(edits);
        }
        Some(())
    }

    fn escapes_quotes(&self) -> bool {
        self.form == Form::Html && self.metadata.of(&self.text).contains("&quot;")
    }

    fn metadata_edits(&self, changes: &[Change]) -> Vec<Edit> {
        let escapes_quotes = self.escapes_quotes();
        let mut edits = patch::leading_edits(&Source::new(&self.text, self.metadata, self.form), changes);
        for edit in &mut edits {
            edit.text = embed(&edit.text, self.form, escapes_quotes);
        }
        edits
    }

    /// The leading changes that name a span, for as long as each stands before the last.
    fn span_edits(&self, changes: &[Change]) -> Vec<Edit> {
        let escapes_quotes = self.escapes_quotes();
        let mut edits: Vec<Edit> = Vec::new();
        for change in changes {
            let edit = match change {
                Change::Splice(span, json) => {
                    Edit { span: *span, text: embed(json, self.form, escapes_quotes) }
                }
                Change::Write(span, text) => Edit { span: *span, text: text.clone() },
                _ => break,
            };
            if edits.last().is_some_and(|last| last.span.start() <= edit.span.end()) {
                break;
            }
            edits.push(edit);
        }
        edits
    }

    /// Inserts at the end of the last line: Neovim adds a blank line when asked to insert after it.
    fn append(&self, block: &str) -> Edit {
        let body = without_line_break(&self.text);
        let blank_line = if without_line_break(body).len() < body.len() { "" } else { "\n" };
        let ending = if body.len() < self.text.len() { "" } else { "\n" };
        Edit { span: Span::at(body.len()), text: format!("{blank_line}\n{block}{ending}") }
    }

    /// Applies edits of the present text that do not overlap. Insertions at one place keep their order.
    fn apply(&mut self, mut edits: Vec<Edit>) {
        for edit in &mut edits {
            edit.text = edit.text.replace('\n', &self.newline);
        }
        edits.retain(|edit| edit.span.of(&self.text) != edit.text);
        edits.sort_by_key(|edit| edit.span);
        self.text = edited(&self.text, &edits);
        self.edits = combined(&self.edits, &edits, &self.text);
        self.metadata = moved(self.metadata, &edits);
    }
}

fn without_line_break(text: &str) -> &str {
    text.strip_suffix("\r\n").or_else(|| text.strip_suffix(['\n', '\r'])).unwrap_or(text)
}

fn growth(edit: &Edit) -> isize {
    edit.text.len() as isize - edit.span.range().len() as isize
}

fn edited(text: &str, edits: &[Edit]) -> String {
    let added: usize = edits.iter().map(|edit| edit.text.len()).sum();
    let mut result = String::with_capacity(text.len() + added);
    let mut copied = 0;
    for edit in edits {
        result.push_str(&text[copied..edit.span.start()]);
        result.push_str(&edit.text);
        copied = edit.span.end();
    }
    result.push_str(&text[copied..]);
    result
}

/// Where `span` stands after the edits.
fn moved(span: Span, edits: &[Edit]) -> Span {
    let before: isize = edits.iter().filter(|edit| edit.span.end() < span.start()).map(growth).sum();
    let before_end: isize = edits.iter().filter(|edit| edit.span.start() < span.end()).map(growth).sum();
    Span::new(span.shifted(before).start(), span.shifted(before_end).end())
}

/// A stretch of the text between two rounds of edits, and how much each round made it grow.
struct Stretch {
    span: Span,
    earlier: isize,
    later: isize,
}

/// The edits that do in one round what `earlier` and then `later` did, which left `result`.
fn combined(earlier: &[Edit], later: &[Edit], result: &str) -> Vec<Edit> {
    let mut stretches = Vec::with_capacity(earlier.len() + later.len());
    let mut shift = 0;
    for edit in earlier {
        let start = edit.span.shifted(shift).start();
        stretches.push(Stretch {
            span: Span::new(start, start + edit.text.len()),
            earlier: growth(edit),
            later: 0,
        });
        shift += growth(edit);
    }
    stretches.extend(later.iter().map(|edit| Stretch { span: edit.span, earlier: 0, later: growth(edit) }));

    let mut edits = Vec::new();
    let mut earlier_shift = 0;
    let mut later_shift = 0;
    for Stretch { span, earlier, later } in joined(stretches) {
        let original =
            Span::new(span.shifted(-earlier_shift).start(), span.shifted(-earlier_shift - earlier).end());
        let written = Span::new(span.shifted(later_shift).start(), span.shifted(later_shift + later).end());
        edits.push(Edit { span: original, text: written.of(result).to_owned() });
        earlier_shift += earlier;
        later_shift += later;
    }
    edits
}

/// Puts stretches in order, and makes one of those that touch.
fn joined(mut stretches: Vec<Stretch>) -> Vec<Stretch> {
    stretches.sort_by_key(|stretch| stretch.span);
    let mut joined: Vec<Stretch> = Vec::new();
    for next in stretches {
        let Some(last) = joined.last_mut().filter(|last| last.span.touches(next.span)) else {
            joined.push(next);
            continue;
        };
        last.span = Span::new(last.span.start(), last.span.end().max(next.span.end()));
        last.earlier += next.earlier;
        last.later += next.later;
    }
    joined
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use serde_json::{Value, json};

    use super::*;
    use crate::note::{Event, Key, Pointer, new_note};
    use crate::testing::seeded;

    const NAME: &str = "wf-W-a.md";

    fn workflow() -> impl Strategy<Value = String> {
        let tasks =
            json!([{ "id": "A", "status": "", "dependsOn": ["B", "C"] }, { "id": "B", "dependsOn": [] }]);
        let metadata = |tasks| json!({ "notedAgent": true, "type": "workflow", "id": "W", "tasks": tasks });
        let markdown = new_note("W", &[], &metadata(tasks.clone()), Form::Markdown, &Default::default());
        let html = new_note("W", &[], &metadata(tasks.clone()), Form::Html, &Default::default());
        select(vec![
            format!("## Agent Metadata\n\n```json\n{}\n```\n", metadata(tasks)),
            new_note("W", &[], &metadata(json!([])), Form::Markdown, &Default::default()),
            markdown.replace('\n', "\r\n"),
            html.replace("\"id\"", "&quot;id&quot;"),
            markdown,
            html,
        ])
    }

    fn change() -> impl Strategy<Value = Change> {
        let entry = select(&[None, Some("A"), Some("B"), Some("N")][..]);
        (entry, select(&["A", "N", "é<"][..]), 0..10).prop_map(|(entry, word, choice)| {
            let at = |key| Pointer { entry: entry.map(String::from), key };
            match choice {
                0 => Change::Set(at(Key::Status), json!(word)),
                1 => Change::Set(at(Key::ParentId), Value::Null),
                2 => Change::Set(at(Key::DependsOn), json!([word])),
                3 => Change::Set(at(Key::Id), json!(word)),
                4 | 5 => Change::Push(at(Key::DependsOn), json!(word)),
                6 | 7 => Change::Push(Key::Tasks.into(), json!({ "id": word })),
                8 => Change::Remove(at(Key::DependsOn), 0),
                _ => Change::Log(Event::default()),
            }
        })
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn a_batch_does_what_its_changes_do_one_by_one(text in workflow(), changes in prop::collection::vec(change(), 1..12)) {
            let document = Document::read(NAME, &text).unwrap();
            let mut one_by_one = Draft::new(&document, &[]).unwrap();
            let mut made = Vec::new();
            for change in changes {
                made.push(change);
                if one_by_one.add(&made[made.len() - 1..]).is_none() {
                    prop_assert!(Draft::new(&document, &made).is_none());
                    made.pop();
                }
            }
            let batch = Draft::new(&document, &made).unwrap();
            prop_assert_eq!(&batch.text, &one_by_one.text);
            prop_assert_eq!(&edited(&text, &batch.edits), &batch.text);
            prop_assert_eq!(batch.edits, one_by_one.edits);
        }
    }

    #[test]
    fn one_parse_serves_a_whole_mirror() {
        let ids: Vec<_> = (0..50).map(|number| format!("T{number}")).collect();
        let tasks: Vec<_> = ids.iter().map(|id| json!({ "id": id })).collect();
        let text = new_note("W", &[], &json!({ "tasks": tasks }), Form::Markdown, &Default::default());
        let mut changes = Vec::new();
        for id in ids {
            changes.push(Change::Push(Key::Tasks.into(), json!({ "id": format!("{id}.1") })));
            changes.push(Change::Set(Pointer { entry: Some(id), key: Key::Status }, json!("todo")));
        }
        let draft = Draft::new(&Document::read(NAME, &text).unwrap(), &[]).unwrap();
        assert_eq!(draft.metadata_edits(&changes).len(), changes.len());
    }
}
