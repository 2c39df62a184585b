//! Search, from each surface.

use crate::support::*;

fn found(vault: &Vault, arguments: &[&str]) -> Vec<String> {
    let reply = vault.json(&[&["search", "--json"], arguments].concat());
    column(&reply["results"], "id").into_iter().map(str::to_owned).collect()
}

fn item(vault: &Vault, title: &str, description: &str, options: &[&str]) {
    vault.ok(&[&["new", "item", title, "--description", description], options].concat());
}

#[test]
fn titles_rank_above_sections_and_those_above_logs() {
    for form in FORMS {
        let vault = Vault::of_form(form);
        item(&vault, "Logged", "Nothing", &[]);
        vault.ok(&["advance", "I001", "block", "--summary", "The \"coupon\" service is down"]);
        item(&vault, "Described", &format!("First line.\n\n{} a coupon & more", "word ".repeat(60)), &[]);
        item(&vault, "Coupons", "Nothing", &[]);
        let reply = vault.json(&["search", "COUPON", "--json"]);
        let results = &reply["results"];
        assert_eq!(column(results, "id"), ["I003", "I002", "I001"]);
        assert_eq!(column(results, "matchedIn"), ["title", "section", "log"]);
        let snippets = column(results, "snippet");
        assert!(snippets[1].starts_with("…word") && snippets[1].ends_with("a coupon & more"), "{reply}");
        assert_eq!(snippets[2], "The \"coupon\" service is down");
        for hit in results.as_array().unwrap() {
            let text = vault.read(hit["path"].as_str().unwrap());
            let line = text.lines().nth(hit["line"].as_u64().unwrap() as usize - 1).unwrap();
            assert_has(line, &["oupon"]);
        }
        assert_eq!(found(&vault, &["down", "logged"]), ["I001"]);
        for machinery in ["notedAgent", "summary", "trigger", "ItemRoleChanged", "metadata", "quot", "pre"] {
            assert_eq!(found(&vault, &[machinery]), CLEAN, "{machinery} in {form}");
        }
        assert_has(
            vault.ok(&["search", "coupon", "--limit", "2"]),
            &["Description: …", "2 of 3", "--limit 3"],
        );
    }
}

#[test]
fn a_query_is_text_in_any_case_spelling_or_script() {
    for form in FORMS {
        let vault = Vault::of_form(form);
        item(&vault, "Cafe\u{301} Straße", "Use Vec<u8> for (a.*b[ and C++", &[]);
        item(&vault, "Новый ПОИСК", "データの検索 한글 ΟΔΟΣ", &[]);
        vault.write("I002", format!("\u{feff}{}", vault.read("I002").replace('\n', "\r\n")));
        for query in ["café", "CAFE strasse", "vec<u8>", "(a.*b[", "c++", "i001"] {
            assert_eq!(found(&vault, &[query]), ["I001"], "{query} in {form}");
        }
        for query in ["поиск", "検索", "ﾃﾞｰﾀ", "한글", "οδός"] {
            assert_eq!(found(&vault, &[query]), ["I002"], "{query} in {form}");
        }
        for query in ["c.fe", ".*x", "\\", "하", "テ"] {
            assert_eq!(found(&vault, &[query]), CLEAN, "{query} in {form}");
        }
    }
    let vault = Vault::example();
    let escaped = event(json!({ "type": "EvidenceAdded", "details": { "seen": ["Zurich"] } }));
    vault.append("T004", &escaped.replace("Zurich", "Z\\u00fcrich"));
    assert_eq!(found(&vault, &["zürich"]), ["T004"]);
}

#[test]
fn filters_narrow_a_search_and_a_bad_one_names_the_good() {
    let vault = Vault::empty();
    item(&vault, "Fix a", "", &["--tags", "ui", "--priority", "high"]);
    item(&vault, "Fix b", "", &["--parent", "I001", "--type", "bug"]);
    item(&vault, "Fix c", "", &["--folder", "other", "--id", "C"]);
    vault.walk("C", &["start"]);
    let filters = [
        ("--tags", "UI", "I001"),
        ("--priority", "high", "I001"),
        ("--parent", "I001", "I002"),
        ("--type", "bug", "I002"),
        ("--status", "work", "C"),
        ("--folder", "other", "C"),
    ];
    for (option, value, id) in filters {
        assert_eq!(found(&vault, &["fix", option, value]), [id], "{option}");
    }
    let refusals = [
        (&["fix", "--status", "finished"][..], "terminal"),
        (&["fix", "--priority", "urgent"], "high"),
        (&["fix", "--folder", "nowhere"], "`nowhere` cannot be read"),
        (&[" "], "from 1 to 32"),
    ];
    for (arguments, hint) in refusals {
        let ran = vault.run(&[&["search"], arguments].concat());
        assert_eq!(ran.code, 2);
        assert_has(ran.stderr, &[hint]);
    }
}

#[test]
fn agents_page_through_what_the_policy_shows() {
    let vault = Vault::empty();
    for (id, folder) in [("A", "open"), ("B", "open"), ("C", "private")] {
        item(&vault, "Salary", "", &["--id", id, "--folder", folder]);
    }
    vault.write(".noted/mcp-policy.yaml", "folders:\n  private/: hidden\n");
    let mut agent = Agent::start(&vault);
    let first = agent.call("search_notes", json!({ "query": "salary", "limit": 1 }));
    let second = agent.call("search_notes", json!({ "query": "salary", "cursor": first["nextCursor"] }));
    assert_eq!([column(&first["results"], "id"), column(&second["results"], "id")], [["B"], ["A"]]);
    assert_eq!(first["total"], 2);
    assert_has(agent.refusal("search_notes", json!({ "query": "a", "status": "x" })), &["queue"]);
}

#[test]
fn an_editor_searches_its_buffers() {
    let vault = Vault::example();
    let mut editor = Editor::start(&vault);
    editor.open("T002");
    editor.type_over("T002", "keyboard alone", "trackball alone");
    let reply = editor.ask("agentNotes/search", json!({ "query": "trackball" }));
    assert_eq!(column(&reply["results"], "uri"), [editor.uri("T002")]);
    assert_eq!(reply["results"][0]["line"], 10);
    assert_eq!(editor.ask("agentNotes/search", json!({ "query": "" }))["total"], 0);
}

#[test]
fn quotes_make_a_phrase_and_a_wrapped_line_parts_no_japanese_word() {
    for vault in FORMS.map(Vault::of_form) {
        let mut agent = Agent::start(&vault);
        for text in [
            "Retry on connection\nrefused. 列の名\n前を確かめる",
            "The connection pool refused a 5\" disk. 名 前",
        ] {
            agent.call("create_item", json!({ "title": "Work", "description": text }));
        }
        for (query, ids) in [
            ("\"connection refused\"", &["I001"][..]),
            ("retry “Connection  refused”", &["I001"]),
            ("connection refused", &["I001", "I002"]),
            ("5\"", &["I002"]),
            ("名前", &["I001"]),
        ] {
            assert_eq!(
                column(&agent.call("search_notes", json!({ "query": query }))["results"], "id"),
                ids,
                "{query}"
            );
        }
    }
}
