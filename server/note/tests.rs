//! Properties of the readers and of the edits.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use super::*;
use crate::testing::{Splice, mangled, seeded, splice};

const NAME: &str = "task-T1-a.md";

/// Whole lines, as people write them.
const LINES: &[&str] = &[
    "",
    "",
    "",
    "text é🚚",
    "# Title",
    "## Agent Metadata",
    "## Event GateApproved",
    "  ### Deep ##",
    "#hash",
    "---",
    "===",
    "***",
    "```",
    "```json",
    "````",
    "~~~",
    "  ```",
    "{\"notedAgent\": true}",
    "- item",
    "1. item",
    "  more",
    "    code",
    "> quote",
    "> ```",
    "<!-- note -->",
    "<!--",
    "-->",
    "<div>",
    "| a | b |",
    "```\t",
    "[a]: b",
    "2. item",
    "   ```",
    "    - deep",
    "\t- tab",
    "a < b",
    "|---|---|",
];

/// Scraps of every syntax that a reader knows.
const SCRAPS: &[&str] = &[
    "\n",
    "\n\n",
    "\r\n",
    "\r",
    " ",
    "    ",
    "\t",
    "#",
    "## ",
    "`",
    "```",
    "\n```\n",
    "~~~",
    "---",
    "\n---\n",
    "- ",
    "> ",
    "\"",
    "\\",
    "{",
    "}",
    "[",
    "]",
    ",",
    ":",
    "null",
    "é",
    "🚚",
    "\u{feff}",
    "\0",
    "\\ud83d",
    "<",
    ">",
    "&",
    "&quot;",
    "&#x22;",
    "&amp;",
    "&#10;",
    "&nGt;",
    "<!--",
    "-->",
    "<pre>",
    "</pre>",
    "<code>",
    "</code>",
    "<h2>",
    "</h2>",
    "<p a=\"",
    "\n<<<<<<< a\n",
    "\n>>>>>>> b\n",
    "Agent Metadata",
];

fn form() -> impl Strategy<Value = Form> {
    select(&[Form::Markdown, Form::Html][..])
}

fn scraps() -> impl Strategy<Value = String> {
    prop::collection::vec(select(SCRAPS), 0..8).prop_map(|scraps| scraps.concat())
}

fn document() -> impl Strategy<Value = String> {
    (prop::collection::vec(select(LINES), 0..16), select(&["\n", "\r\n"][..]))
        .prop_map(|(lines, end)| lines.join(end))
}

fn markup() -> impl Strategy<Value = String> {
    r"(\n|\n|\n| | |a|#|# |-|- |\* |1\. |2\) |\+|=|>|```|~~~|`|\||---|_|:|\[|\]|\[x\]|\\){0,16}"
}

fn event(summary: &str) -> Event {
    let (kind, actor, at) = ("TaskStatusChanged".into(), "user".into(), "2026-05-25T10:30:00.000Z".into());
    Event { kind, actor, at, status: Some("ready".into()), summary: Some(summary.into()), ..Event::default() }
}

fn metadata(words: &str) -> Value {
    json!({ "notedAgent": true, "type": "task", "id": "T1", "workflowId": "W", "dependsOn": ["T0"], "status": "ready", "itemType": words })
}

/// A sound note, with someone's `words` in its title, prose, metadata and log.
fn note_with(words: &str, form: Form) -> String {
    let note =
        new_note(&format!("T1 {words}"), &[("Goal", words)], &metadata(words), form, &Default::default());
    format!("{note}\n{}\n", template::event(&event(words), form))
}

/// A note with a log of several kinds of event, and some `LINES` among them.
fn with_long_log() -> impl Strategy<Value = String> {
    let kind = select(&["TaskStatusChanged", "GateApproved", "DecisionWithdrawn", "EvidenceAdded"][..]);
    let logged = kind.prop_map(|kind| {
        template::event(
            &Event { kind: kind.into(), node_id: Some("T1".into()), ..event("é") },
            Form::Markdown,
        )
    });
    let entry = prop_oneof![8 => logged, 1 => select(LINES).prop_map(String::from)];
    let kind = select(&["\"task\"", "\"task\"", "\"output\""][..]);
    (prop::collection::vec(entry, 0..12), kind, select(&["\n", "\r\n"][..])).prop_map(|(log, kind, end)| {
        (note_with("Some work", Form::Markdown).replace("\"task\"", kind) + &log.join("\n\n"))
            .replace('\n', end)
    })
}

fn with_mirror() -> String {
    let entry = |id| json!({ "id": id, "title": "é", "status": "todo", "parentId": "T0", "dependsOn": ["T0"], "file": "a.md" });
    let tasks = [entry("T2"), entry("T3"), json!({ "id": "T4" }), entry("T5")];
    let metadata =
        json!({ "notedAgent": true, "type": "workflow", "id": "T1", "status": "draft", "tasks": tasks });
    new_note("Plan", &[("Goal", "Words")], &metadata, Form::Markdown, &Default::default())
}

fn damaged(form: Form) -> impl Strategy<Value = String> {
    mangled(note_with("Some work", form), SCRAPS)
}

/// Asks a text everything that a surface can ask, and edits it. Every span must fit the text.
fn exercise(text: &str, at: Index) {
    let Some(document) = Document::read(NAME, text) else { return };
    let note = document.note();
    let spans = note.defects.iter().map(|defect| defect.span).chain([
        note.anchor,
        note.node.id.span,
        note.node.status.span,
    ]);
    let sections = document.sections();
    let cursor = document.cursor(text.floor_char_boundary(at.index(text.len())));
    for span in spans
        .chain(document.mentions("T1"))
        .chain(sections.iter().map(|section| section.body))
        .chain(cursor.map(|cursor| cursor.word))
    {
        assert!(text.get(span.range()).is_some(), "{span:?}");
    }
    let fixes = note.defects.iter().filter_map(|defect| match &defect.kind {
        DefectKind::TrailingCommas { commas, .. } => {
            Some(commas.iter().rev().map(|comma| Change::Splice(*comma, String::new())).collect())
        }
        DefectKind::WrongValue { better: Some((span, json)), .. } => {
            Some(vec![Change::Splice(*span, json.clone())])
        }
        _ => None,
    });
    let moves = vec![
        document.fill_section(sections.first(), "goal", "New", &Default::default()),
        Change::set(Key::Status, "todo"),
        Change::set(Key::Owner, "me"),
        Change::Log(event("")),
    ];
    for changes in fixes.chain(note.is_readable().then_some(moves)) {
        let draft = Draft::new(&document, &changes).expect("the note has what the changes name");
        assert_eq!(applied(text, &draft.edits), draft.text);
    }
}

fn applied(text: &str, edits: &[Edit]) -> String {
    let mut text = text.to_owned();
    edits.iter().rev().for_each(|edit| text.replace_range(edit.span.range(), &edit.text));
    text
}

#[test]
fn the_readers_agree_where_their_grammars_differ() {
    for text in [
        "<h2\n#",
        "a\n    ```",
        "[a]:b\n    c",
        "[a]:b\n-\n-",
        "a\n2) ```",
        "a\n```\t\n```\t\n# b",
        "\u{feff}# a\r# b",
    ] {
        assert_eq!(Outline::from_tree(text), Outline::read(text), "{text:?}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn both_markdown_readers_agree(text in prop_oneof![document(), markup()]) {
        prop_assert_eq!(Outline::from_tree(&text), Outline::read(&text));
    }

    #[test]
    fn an_incremental_parse_equals_a_fresh_one(
        mut text in prop_oneof![document(), markup(), form().prop_map(|form| note_with("Some work", form))],
        splices in prop::collection::vec(prop_oneof![splice(SCRAPS), splice(LINES)], 1..6),
    ) {
        let (mut outline, mut trees) = (Outline::read(&text), outline::Trees::default());
        for splice in splices {
            let old = splice.apply(&mut text);
            let Splice { new, .. } = splice;
            outline.edited(&mut trees, &text, Span::new(old.start, old.end), new.len());
            prop_assert_eq!(&outline, &Outline::read(&text), "{:?}", text);
        }
    }

    #[test]
    fn an_open_note_reads_as_a_fresh_one(
        mut text in prop_oneof![2 => with_long_log(), 1 => Just(with_mirror())],
        splices in prop::collection::vec((prop_oneof![splice(SCRAPS), splice(LINES), splice(&["x", ""])], any::<bool>()), 1..6),
    ) {
        let mut open = OpenNote::new(&text);
        let mut check = |text: &str, old: Span, new_len: usize| {
            open.edited(text, old, new_len);
            let fresh = Document::read(NAME, text).map(|document| document.note());
            assert_eq!(open.note(NAME, text, revision(text)), fresh, "{text:?}");
        };
        check(&text, Span::at(0), 0);
        let id = text.find("T1\"").unwrap();
        check(&text.replacen("T1\"", "T2\"", 1), Span::new(id, id + 2), 2);
        check(&text, Span::new(id, id + 2), 2);
        for (splice, is_undone) in splices {
            let before = text.clone();
            let old = splice.apply(&mut text);
            check(&text, Span::new(old.start, old.end), splice.new.len());
            if is_undone {
                text = before;
                check(&text, Span::new(old.start, old.start + splice.new.len()), old.len());
            }
        }
    }

    #[test]
    fn damaged_markdown_is_read_and_edited_safely(text in damaged(Form::Markdown), at: Index) {
        exercise(&text, at);
    }

    #[test]
    fn damaged_html_is_read_and_edited_safely(text in damaged(Form::Html), at: Index) {
        exercise(&text, at);
    }

    #[test]
    fn an_edit_changes_no_other_byte(words in scraps(), form in form(), end in select(&["\n", "\r\n"][..]), lead in "\u{feff}?") {
        let saved = |text: &str| format!("{lead}{}", text.replace('\n', end));
        let clean = note_with(&words, form);
        let text = saved(&clean);
        let changes = [Change::set(Key::Status, "claimed"), Change::Log(event(&words))];
        let draft = Draft::new(&Document::read(NAME, &text).unwrap(), &changes).unwrap();
        let expected = format!("{}\n{}\n", clean.replacen("\"ready\"", "\"claimed\"", 1), template::event(&event(&words), form));
        prop_assert_eq!(&draft.text, &saved(&expected));
        prop_assert_eq!(applied(&text, &draft.edits), draft.text);
    }

    #[test]
    fn what_someone_wrote_stays_text(words in prop_oneof![scraps(), document()], form in form()) {
        let text = note_with(&words, form);
        let document = Document::read(NAME, &text).unwrap();
        let note = document.note();
        prop_assert_eq!(note.defects, []);
        prop_assert_eq!(note.metadata.item_type.as_deref(), Some(words.as_str()));
        prop_assert_eq!(document.events().into_iter().map(|(_, event)| event).collect::<Vec<_>>(), [event(&words)]);
        prop_assert_eq!(document.outline.blocks.iter().filter(|block| block.level().is_some_and(|level| level < 3)).count(), 4, "{}", text);
    }
}
