use proptest::prelude::*;
use proptest::sample::select;
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use super::*;
use crate::model::Part;
use crate::model::schema::Schemas;
use crate::note::tags::tags;
use crate::note::{Change, Document, Draft, new_note};
use crate::testing::seeded;

const NAME: &str = "task-T1-a.md";
const EVENT: &str = r#"{"type": "GateApproved", "actor": "user", "at": "2026-05-25T10:30:00Z"}"#;

fn stored(written: &str, form: Form) -> String {
    let stored = markup(written, "", form, &|level, slug| level > 2 && slug != "goal");
    assert_eq!(text(&stored, form), written);
    stored
}

#[test]
fn ordinary_markdown_is_stored_as_it_is() {
    for written in [
        "Returns `Vec<u8>` if a < b && c, see <https://a.example>.\n\n### Tests\n\n---\n\n- [ ] *All*",
        "Log:\n```sh\n# run\n\n\tbake < a &lt; <!--\n---\n## Goal\n```\nDone.  \nC:\\dir",
        "1. Run\n   ```\n   <b>\n   ```\n\n````md\n```sh\nx\n```\n````\n\n```json\n{\"type\": 1}\n```",
        "    <indented>\n\n| a | b |\n|---|---|\n| `<i>` | 2 |",
    ] {
        assert_eq!(stored(written, Form::Markdown), written);
    }
}

#[test]
fn only_what_has_to_be_is_escaped() {
    for (written, expected) in [
        ("Vec<u8> &lt; `<a>`", "Vec&lt;u8> &amp;lt; `<a>`"),
        ("## Next\n### Goal\n### Own", "\\## Next\n\\### Goal\n### Own"),
        ("Title\n---\n`a`\n\n---", "Title\n\\---\n`a`\n\n\\---"),
        ("```\n<a>\n```\n```sh\n# cut", "```\n<a>\n```\n\\`\\`\\`sh\n\\# cut"),
        (
            "`a`\n```json\n{\"notedAgent\": true}\n```",
            "`a`\n\\`\\`\\`json\n{\"notedAgent\": true}\n\\`\\`\\`",
        ),
    ] {
        assert_eq!(stored(written, Form::Markdown), expected);
    }
}

#[test]
fn html_has_real_code_and_headings() {
    assert_eq!(
        stored("A `<b>`\n\n### Log\n```sh\n# a\n```\n\nEnd", Form::Html),
        "<p>A <code>&lt;b&gt;</code></p>\n<h3>Log</h3><pre><code class=\"language-sh\"># a\n</code></pre>\n<p>End</p>"
    );
}

#[test]
fn what_others_wrote_is_read() {
    let html = "<p>See <a href=\"x\">this</a></p><p><em>Or</em> <s>not</s></p><!-- hint -->\n<ul data-type=\"taskList\">\n\
        <li data-checked=\"true\"><label><input checked><span></span></label><div><p>One</p></div>\
        <ol><li>Two</li></ol></li>\n<li>Three</li>\n</ul>\n<table><tr><td><p>a</p></td><td>b</td></tr></table><hr>";
    assert_eq!(text(html, Form::Html), "See this (x)\n\nOr ~~not~~\n\n- [x] One\n  1. Two\n- Three\n\na | b");
    let escaped_by_version_0_1 =
        "\r\n<!-- hint -->\r\n`Vec` &lt;u8>\r\n\\`\\`\\`\r\n\\# a\r\n\\{\r\n\r\n---\r\n";
    assert_eq!(text(escaped_by_version_0_1, Form::Markdown), "`Vec` <u8>\n```\n# a\n{");
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", "\n", "\n", "\n\n", "\n\n", "\r\n", " ", "  ", "    ", "\t", "word", "é語", "\u{a0}", "\u{1b}", "`", "``",
    "```", "\n```\n", "\n```\n", "\n```json\n", "\n````\n", "\n~~~\n", "~~~", "\n  ```\n", "\n```sh a\n", "`Vec<u8>`", "<", "<b>",
    "<script>", "</code></pre>", "<pre><code>", "<h2>", "<!--", "-->", "<https://a.b>", "&", "&lt;", "&amp;", "&#35;", "\\",
    "\\`", "\\#", "#", "\n# ", "\n## ", "\n### ", "\n#### ", "Goal", "Agent Metadata", "Event GateApproved", "---", "\n---\n",
    "===", "***", "_", "- ", "1. ", "> ", "|", "\n|a|b|\n|-|-|\n", "[a]: b", "[a]", "{", "\"", EVENT, EVENT,
    r#"{"notedAgent": true, "type": "task"}"#, r#"{"noted\u0041gent": true}"#, "\n<<<<<<< a\n", "\n>>>>>>> b\n",
];

fn any_text() -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 0..16).prop_map(|pieces| pieces.concat())
}

/// The JSON objects that a reader finds who only pairs fences by their lines, and `<pre>` tags anywhere.
fn objects_by_lines(note: &str) -> Vec<Value> {
    let tagged =
        note.split("<pre><code").skip(1).filter_map(|rest| rest.split_once('>')?.1.split("</code>").next());
    let mut blocks: Vec<_> =
        tagged.map(|code| html_escape::decode_html_entities(code).into_owned()).collect();
    let mut open: Option<(&str, String)> = None;
    for line in note.lines().filter(|_| !note.starts_with('<')) {
        let marks = if line.starts_with("    ") { "" } else { line.trim_start_matches(' ') };
        let run = crate::note::outline::fence_run(marks);
        match &mut open {
            None => {
                open = run.filter(|run| !marks[run.len()..].contains('`')).map(|run| (run, String::new()))
            }
            Some((run, code))
                if !code.is_empty()
                    && marks.starts_with(*run)
                    && marks.trim_matches(['`', '~', ' ', '\t']).is_empty() =>
            {
                blocks.extend(open.take().map(|(_, code)| code))
            }
            Some((_, code)) => code.extend([line, "\n"]),
        }
    }
    blocks.iter().filter_map(|code| serde_json::from_str(code.trim()).ok()).filter(Value::is_object).collect()
}

fn is_live(note: &str, form: Form) -> bool {
    if form == Form::Html {
        return tags(note, 0).any(|tag| {
            tag.heading_level().is_none() && !["p", "br", "pre", "code", "hr"].iter().any(|name| tag.is(name))
        });
    }
    let blocks = Parser::new(note)
        .filter(|event| matches!(event, Event::Start(Tag::Heading { level, .. }) if (*level as u8) < 3));
    let has_html = |options| {
        Parser::new_ext(note, options).any(|event| matches!(event, Event::Html(_) | Event::InlineHtml(_)))
    };
    blocks.count() != 5 || has_html(Options::empty()) || has_html(Options::ENABLE_TABLES)
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_text_reads_back_and_stays_text(
        [goal, first, second] in [any_text(), any_text(), any_text()],
        form in select(&[Form::Markdown, Form::Html][..]),
        newline in select(&["\n", "\r\n"][..]),
    ) {
        let schemas = Schemas::default();
        let fields = json!({ "notedAgent": true, "type": "task", "id": "T1", "workflowId": "W", "status": "todo" });
        let event = crate::note::Event { kind: "Seen".into(), actor: "a".into(), at: "2026-05-25T10:30:00Z".into(), ..Default::default() };
        let mut note = new_note("T1 A", &[("Goal", &goal), ("Evidence", "")], &fields, form, &schemas).replace('\n', newline);
        for (text, appends) in [(&first, false), (&second, true)] {
            let document = Document::read(NAME, &note).unwrap();
            let section = document.section("evidence", &schemas).unwrap();
            let change = match appends {
                true => document.append_to_section(&section, text, &schemas),
                false => document.fill_section(Some(&section), "evidence", text, &schemas),
            };
            let changes = [change].into_iter().chain(appends.then(|| Change::Log(event.clone())));
            note = Draft::new(&document, &changes.collect::<Vec<_>>()).unwrap().text;
        }

        let document = Document::read(NAME, &note).unwrap();
        let read = document.note();
        let sections = document.named_sections(&schemas);
        let texts: Vec<_> = sections.iter().map(|section| (section.slug.as_str(), document.prose(section.body))).collect();
        let evidence = normalized(&format!("{}\n\n{}", normalized(&first), normalized(&second)));
        prop_assert_eq!(texts, [("goal", normalized(&goal)), ("evidence", evidence)], "{}", note);
        prop_assert!(read.form == form && read.defects.is_empty() && read.log.len() == 1, "{}", note);
        prop_assert_eq!(read.part_headings.iter().filter(|(part, _)| *part == Part::Goal).count(), 1);
        let is_data = |object: &Value| object.get("notedAgent").or(object.get("actor")).is_some();
        let data: Vec<_> = objects_by_lines(&note).into_iter().filter(is_data).collect();
        prop_assert_eq!(data, [fields, json!(event)], "{}", note);
        prop_assert!(!is_live(&note, form), "{}", note);
    }
}
