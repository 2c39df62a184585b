//! Notes as editors, formatters, git and Noted leave them.

use std::process::Command;

use crate::support::*;

type Rewrite = fn(&str) -> String;

fn each_line(text: &str, rewrite: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| rewrite(line) + "\n").collect()
}

fn each_block(text: &str, rewrite: impl Fn(&str) -> String) -> String {
    let block = |rest: &str| {
        rest.split_once("\n```").map(|(json, after)| format!("```json\n{}\n```{after}", rewrite(json)))
    };
    text.split("```json\n")
        .enumerate()
        .map(|(at, part)| if at == 0 { part.into() } else { block(part).unwrap() })
        .collect()
}

fn as_html(text: &str) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, pulldown_cmark::Parser::new(text));
    html
}

fn on_one_line(text: &str) -> String {
    each_block(text, |json| serde_json::from_str::<Value>(json).unwrap().to_string())
}

const VARIANTS: &[(&str, Rewrite)] = &[
    ("CRLF", |text| text.replace('\n', "\r\n")),
    ("BOM", |text| format!("\u{feff}{text}")),
    ("no final newline", |text| text.trim_end().into()),
    ("front matter", |text| format!("---\ntags: [a]\n---\n{text}")),
    ("opening rule", |text| format!("---\n{text}")),
    ("tildes", |text| text.replace("```", "~~~")),
    ("longer fences", |text| text.replace("```", "`````")),
    ("unlabelled fences", |text| text.replace("```json", "```")),
    ("indented fences", |text| each_line(text, |line| format!("  {line}"))),
    ("trailing blanks", |text| each_line(text, |line| format!("{line} \t"))),
    ("heading level and case", |text| text.replace("## Agent Metadata", "#### AGENT metadata ##")),
    ("underlined heading", |text| text.replace("## Agent Metadata", "Agent Metadata\n---")),
    ("JSON on one line", on_one_line),
    ("short lists as Prettier leaves them", |text| {
        ["  ", "      "].iter().fold(text.into(), |text: String, indent| {
            text.replace(&format!("[\n{indent}  \""), "[\"").replace(&format!("\"\n{indent}]"), "\"]")
        })
    }),
    ("sorted keys", |text| {
        each_block(text, |json| {
            let mut value: Value = serde_json::from_str(json).unwrap();
            value.sort_all_objects();
            format!("{value:#}").replace("  ", "\t")
        })
    }),
    ("unknown fields", |text| {
        text.replace("\"notedAgent\"", "\"é🚚\": {\"status\": \"x\", \"n\": 1.50}, \"notedAgent\"")
    }),
    ("time offsets", |text| text.replace(".000Z", "+02:00")),
    ("JSON in the prose", |text| {
        text.replace("## Agent", "## API\n\n```json\n{\"status\": \"review\", oops}\n```\n\n## Agent")
    }),
    ("HTML", as_html),
    ("HTML on one line", |text| as_html(&on_one_line(text)).replace('\n', "")),
    ("HTML with attributes", |text| {
        format!(
            "<!--noted-frontmatter:e30=-->{}",
            as_html(text).replace("<pre>", "<pre data-x=\"a>b\">").replace("<h2>", "<h2 id='h'>")
        )
    }),
    ("HTML with entities", |text| {
        as_html(text).replace("\"status\": \"", "&quot;status&#34;&#x3a; &quot;").replace("T002", "T&#48;02")
    }),
];

/// What a move may change, taken out: the two statuses, the times, and the end where the event goes.
fn unmoved(text: &str) -> String {
    let is_time = |part: &str| {
        part.trim_start_matches("quot;").trim_end_matches(['"', '&']).parse::<jiff::Timestamp>().is_ok()
    };
    let parts = text.split_inclusive(['"', '&']).filter(|part| !is_time(part));
    parts.collect::<String>().replace("verified", "review").trim_end().to_owned()
}

#[test]
fn every_variant_reads_as_the_clean_note_and_a_move_changes_nothing_else() {
    let reading = |vault: &Vault| {
        let found = Value::from(vault.diagnostics());
        (column(&found, "message").join("\n"), vault.ok(&["board"]))
    };
    let clean = reading(&Vault::example());
    for (variant, rewrite) in VARIANTS {
        let vault = Vault::example();
        for (path, text) in vault.snapshot().into_iter().filter(|(path, _)| path.extension().unwrap() == "md")
        {
            std::fs::write(path, rewrite(&text)).unwrap();
        }
        assert_eq!(reading(&vault), clean, "{variant}");

        let mut before = vault.snapshot();
        let mut editor = Editor::start_with(&vault, Some(&vault.root), true);
        editor.open("T002");
        assert_eq!(editor.decide("approve", "T002").unwrap()["saved"], true, "{variant}");
        assert_eq!(
            (vault.faults(), vault.advance("T002", "ready")),
            (vec![], "invalid_transition".into()),
            "{variant}"
        );
        let mut after = vault.snapshot();
        let [task, workflow, reviews] = ["T002", "WF001", "search/reviews-WF001.md"]
            .map(|id| [&mut before, &mut after].map(|side| side.remove(&vault.path(id)).unwrap()));
        assert_eq!(after, before, "{variant}");
        assert_eq!(unmoved(&workflow[1]), unmoved(&workflow[0]), "{variant}");
        assert!(reviews[1].ends_with(&reviews[0][reviews[0].rfind('}').unwrap()..]), "{variant}");
        assert_eq!(reviews[1].matches("user approved T002").count(), 1, "{variant}");
        let appended = unmoved(&task[1]).strip_prefix(&unmoved(&task[0])).expect(variant).to_owned();
        assert_eq!(appended.matches("Event GateApproved").count(), 1, "{variant}");
        assert_eq!(appended.contains("<hr>"), variant.starts_with("HTML"), "{variant}");
        assert_eq!(
            appended.matches("\r\n").count() == appended.matches('\n').count(),
            *variant == "CRLF",
            "{variant}"
        );
        assert_eq!(vault.advance("T004", "ready"), "ready", "{variant}");
    }
}

fn git(vault: &Vault, line: &str) -> i32 {
    let mut command = Command::new("git");
    command.args(["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]);
    vault.output(command.args(line.split(' '))).code
}

/// The example, after merging two branches that each did something to it.
fn merged(ours: impl Fn(&Vault), theirs: impl Fn(&Vault)) -> Vault {
    let vault = Vault::example();
    let run = |lines: &[&str]| lines.iter().for_each(|line| assert_eq!(git(&vault, line), 0, "{line}"));
    run(&["init -b main", "add -A", "commit -m base", "checkout -b theirs"]);
    theirs(&vault);
    run(&["add -A", "commit -m theirs", "checkout main"]);
    ours(&vault);
    run(&["add -A", "commit -m ours"]);
    assert_eq!(git(&vault, "merge theirs"), 1);
    vault
}

#[test]
fn two_branches_that_moved_one_task_are_named_and_can_be_settled() {
    let vault = merged(|vault| vault.walk("T003", &["review"]), |vault| vault.walk("T003", &["failed"]));
    assert_eq!(vault.faults(), ["T003 merge_conflict <<<<<<< HEAD", "WF001 merge_conflict <<<<<<< HEAD"]);
    assert_eq!(vault.advance("T003", "blocked"), "merge_conflict");

    git(&vault, "checkout --theirs .");
    let theirs = event(vault.last_event("T003"));
    git(&vault, "checkout --ours .");
    vault.append("T003", &theirs);
    assert_has(Value::from(vault.diagnostics()), &["two git branches"]);
    let mut editor = Editor::start(&vault);
    editor.choose("T003", "Accept");
    assert_eq!((vault.faults(), vault.statuses("T003")), (vec![], ["review"; 2].map(String::from)));
}

#[test]
fn two_branches_that_added_one_id_are_named_and_can_be_settled() {
    let add = |title: &'static str| {
        move |vault: &Vault| drop(vault.ok(&["new", "task", &vault.name("WF001"), title]))
    };
    let vault = merged(add("Ours"), add("Theirs"));
    git(&vault, "checkout --ours .");
    assert_eq!(vault.faults(), ["T006 duplicate_id T006"; 2]);
    Editor::start(&vault).choose("T006", "Give this note a free id");
    assert_eq!(vault.faults(), CLEAN);
    assert_eq!(column(&vault.metadata("WF001")["tasks"], "title")[5..], ["Theirs", "Ours"]);
}

#[test]
fn a_worktree_inside_the_repository_keeps_to_itself() {
    let vault = Vault::example();
    for line in ["init", "add -A", "commit -m base", "worktree add trees/fix"] {
        assert_eq!(git(&vault, line), 0, "{line}");
    }
    vault.walk("trees/fix/search/task-T003-cache-for-offline-use.md", &["review"]);
    assert_eq!((vault.faults(), vault.statuses("T003")), (vec![], ["running"; 2].map(String::from)));
    assert_eq!(
        vault.output(Command::new("git").args(["status", "--porcelain", "--ignored"])).stdout,
        "?? trees/\n"
    );
}
