//! `agent-notes init`, on new projects and on files that hold the user's own settings.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::*;

const JSON_FILES: [&str; 5] =
    [".mcp.json", ".claude/settings.json", ".cursor/mcp.json", ".gemini/settings.json", ".vscode/mcp.json"];
const CODEX: &str = ".codex/config.toml";
const CONFIG: &str = ".agent-notes.yaml";

fn repository() -> Vault {
    let vault = Vault::empty();
    vault.git(&["init"]);
    vault
}

fn json_of(vault: &Vault, name: &str) -> Value {
    serde_json::from_str(&vault.read(name)).unwrap()
}

#[track_caller]
fn run_in(vault: &Vault, folder: &str, arguments: &[&str]) -> String {
    let output = vault.command(arguments).current_dir(vault.root.join(folder)).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn assert_settled(vault: &Vault, arguments: &[&str]) {
    let before = vault.snapshot();
    let said = vault.ok(arguments);
    assert!(!said.contains("created") && !said.contains("updated"), "{said}");
    assert_eq!(vault.snapshot(), before);
}

/// Every character of `old` is in `new`, in order.
#[track_caller]
fn assert_only_added(old: &str, new: &str) {
    let mut rest = new.chars();
    assert!(new.len() > old.len() && old.chars().all(|kept| rest.any(|c| c == kept)), "{old:?}\n{new:?}");
}

#[test]
fn a_new_repository_is_set_up_once() {
    let vault = repository();
    let before = vault.snapshot();
    assert_has(vault.ok(&["init", "--dry-run"]), &["would create notes/", "would create .mcp.json"]);
    assert!(vault.snapshot() == before && !vault.path("notes/").exists());

    let said = vault.ok(&["init"]);
    assert_has(&said, &JSON_FILES);
    assert_has(&said, &[CODEX, CONFIG, "AGENTS.md", "CLAUDE.md", ".gitattributes", "trust"]);
    assert_has(vault.read(CONFIG), &["required_gates: [plan, review]", "worktrees: shared"]);
    assert_eq!(vault.read("CLAUDE.md"), "@AGENTS.md\n");
    assert_has(vault.read(CODEX), &["[mcp_servers.agent-notes]", "tool_timeout_sec = 660"]);
    let arguments = |name, key: &str| json_of(&vault, name)[key]["agent-notes"]["args"].clone();
    assert_eq!(
        arguments(".mcp.json", "mcpServers"),
        json!(["mcp", "--notes-dir", "notes", "--tools", "core"])
    );
    assert_eq!(arguments(".gemini/settings.json", "mcpServers")[2], "notes");
    assert_eq!(arguments(".cursor/mcp.json", "mcpServers")[2], "${workspaceFolder}/notes");
    assert_eq!(arguments(".vscode/mcp.json", "servers")[2], "${workspaceFolder}/notes");
    assert_eq!(
        json_of(&vault, ".gemini/settings.json")["context"]["fileName"],
        json!(["GEMINI.md", "AGENTS.md"])
    );
    assert_has(vault.git(&["config", "merge.agent-notes.driver"]), &["agent-notes merge-driver %O %A %B %P"]);
    assert!(vault.snapshot().values().all(|text| !text.contains(vault.root.to_str().unwrap())));
    assert_eq!(vault.faults(), CLEAN);
    assert_settled(&vault, &["init"]);
}

#[test]
fn the_driver_is_for_the_markdown_of_the_folder_alone() {
    for folder in ["notes", "docs/my plans", "#1 [a]*", "планы"] {
        let vault = repository();
        vault.ok(&["init", "--folder", folder]);
        let driver = |path: &str| vault.git(&["check-attr", "merge", "--", path]).ends_with("agent-notes");
        assert!(driver(&format!("{folder}/a.md")) && driver(&format!("{folder}/b/a.md")), "{folder}");
        assert!(
            !driver("README.md")
                && !driver(&format!("{folder}/a.png"))
                && !driver(&format!("x/{folder}/a.md"))
        );
        assert_settled(&vault, &["init"]);
    }
}

#[test]
fn what_the_files_hold_is_kept_with_its_comments_mark_and_line_ends() {
    let hook = r#"{"hooks":[{"type":"command","command":"lint"}],"matcher":"Bash"}"#;
    let settings = format!(
        "{{\n\t\"permissions\": {{\"allow\": [\"Bash(ls)\"]}},\n\t\"hooks\": {{\"PreToolUse\": [{hook}]}}\n}}\n"
    );
    let files = [
        (".mcp.json", r#"{"mcpServers":{"db":{"command":"db","n":1e400}}}"#),
        (".claude/settings.json", settings.as_str()),
        (".cursor/mcp.json", "// Nothing yet\n"),
        (".gemini/settings.json", "{\n  /* ours */ \"context\": { \"fileName\": \"TEAM.md\" } // one\n}\n"),
        (".vscode/mcp.json", "{\n  \"servers\": {\n    // \"old\": {},\n    \"db\": {}, // keep\n  },\n}"),
        (CODEX, "# Ours\nmodel = 'x' # why\n\n[mcp_servers.db] # data\ncommand = \"db\"\n\n[tui]\n# last\n"),
        ("AGENTS.md", "# Rules\nBe brief."),
        ("CLAUDE.md", "Use tabs.\n"),
        (".gitattributes", "*.png binary\n*.sh eol=lf"),
    ];
    for (mark, end) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let vault = repository();
        let spelled = |text: &str| mark.to_owned() + &text.replace('\n', end);
        files.iter().for_each(|(name, text)| vault.write(name, spelled(text)));
        let ran = vault.run(&["init"]);
        assert_eq!((ran.code, ran.stderr.lines().find(|line| !line.contains("PATH"))), (0, None));
        for (name, text) in files {
            let now = vault.read(name);
            assert_only_added(&spelled(text), &now);
            assert!(
                now.starts_with(mark) && (!text.contains('\n') || !now.replace(end, "").contains('\n')),
                "{now:?}"
            );
        }
        assert_has(vault.read(".gemini/settings.json"), &[r#"["TEAM.md", "AGENTS.md"]"#, "agent-notes"]);
        assert_has(vault.read(".gitattributes"), &[&format!("eol=lf{end}/notes")]);
        assert_settled(&vault, &["init"]);
    }
}

#[test]
fn codex_gets_its_server_in_any_spelling_of_the_table() {
    for text in [
        "mcp_servers = { db = { command = \"db\" } }\n",
        "mcp_servers.db.command = \"db\"\n",
        "[mcp_servers]\n",
    ] {
        let vault = Vault::empty();
        vault.write(CODEX, text);
        vault.ok(&["init", "--client", "codex"]);
        assert_only_added(text, &vault.read(CODEX));
        let document: toml_edit::DocumentMut = vault.read(CODEX).parse().unwrap();
        assert_eq!(document["mcp_servers"]["agent-notes"]["args"][2].as_str(), Some("notes"));
        assert!(!vault.path(".mcp.json").exists() && !vault.path("CLAUDE.md").exists());
    }
}

#[test]
fn a_file_that_cannot_be_added_to_is_named_and_the_rest_is_done() {
    let cases: [(&str, &[u8], &str); 9] = [
        (".mcp.json", b"{\"mcpServers\": {", "not valid JSON"),
        (".mcp.json", b"{mcpServers: {}}", "not valid JSON"),
        (".mcp.json", b"{\"mcpServers\": {}, \"mcpServers\": {}}", "twice"),
        (".cursor/mcp.json", b"[]", "not a JSON object"),
        (".claude/settings.json", b"{\"hooks\": []}", "`hooks` is not an object"),
        (CODEX, b"a = 1\n[b\n", "line 2"),
        ("CLAUDE.md", b"caf\xe9", "UTF-8"),
        ("AGENTS.md", b"<!-- agent-notes:begin -->\nMine\n", "agent-notes:end"),
        (CONFIG, b"required_gates: [", "not a valid config"),
    ];
    for (name, bytes, cause) in cases {
        let vault = repository();
        vault.write(name, bytes);
        let ran = vault.run(&["init"]);
        assert_eq!(ran.code, 1, "{ran:#?}");
        assert_has(ran.stderr, &[&format!("left untouched: {name}"), cause]);
        assert_eq!(fs::read(vault.path(name)).unwrap(), bytes);
        assert_has(vault.read(".vscode/mcp.json"), &["agent-notes"]);
    }
}

#[test]
fn the_users_own_entries_stay_and_what_they_hinder_is_said() {
    let vault = repository();
    let own = r#"{"servers": {"agent-notes": {"command": "/opt/notes", "args": ["mcp"]}}}"#;
    vault.write(".vscode/mcp.json", own);
    vault.write(".claude/settings.json", "// Ours\n{}\n");
    vault.write(".gitattributes", "*.md merge=agent-notes\n");
    vault.git(&["config", "merge.agent-notes.driver", "/opt/notes"]);
    let ran = vault.run(&["init"]);
    assert_has(
        ran.stderr,
        &[".vscode/mcp.json: it keeps its own", ".claude/settings.json: Claude Code ignores"],
    );
    assert_eq!((ran.code, vault.read(".vscode/mcp.json").as_str()), (0, own));
    assert_eq!(vault.read(".gitattributes"), "*.md merge=agent-notes\n");
    assert_eq!(vault.git(&["config", "merge.agent-notes.driver"]), "/opt/notes");
}

#[test]
fn another_folder_replaces_the_one_of_the_last_run() {
    let vault = repository();
    vault.ok(&["init"]);
    vault.append("AGENTS.md", "\nBe brief.\n");
    vault.ok(&["init", "--folder", "./plans/"]);
    for name in [".mcp.json", CODEX, ".cursor/mcp.json", ".gemini/settings.json", ".vscode/mcp.json"] {
        assert_has(vault.read(name), &["plans\", \"--tools"]);
    }
    assert!(
        vault.read("AGENTS.md").ends_with("end -->\n\nBe brief.\n")
            && !vault.read("AGENTS.md").contains("notes/")
    );
    assert_settled(&vault, &["init"]);
}

#[test]
fn symlinks_and_permissions_stay() {
    for (link, target) in [("CLAUDE.md", "AGENTS.md"), ("AGENTS.md", "CLAUDE.md")] {
        let vault = repository();
        symlink(target, vault.path(link)).unwrap();
        vault.write("team/mcp.json", "{}");
        fs::set_permissions(vault.path("team/mcp.json"), fs::Permissions::from_mode(0o600)).unwrap();
        symlink("team/mcp.json", vault.path(".mcp.json")).unwrap();
        vault.ok(&["init"]);
        assert!(vault.path(link).is_symlink() && vault.path(".mcp.json").is_symlink());
        assert!(vault.read(target).contains("wait_for_work") && !vault.read(target).contains("@AGENTS.md"));
        assert_has(vault.read("team/mcp.json"), &["agent-notes"]);
        assert_eq!(vault.path("team/mcp.json").metadata().unwrap().permissions().mode() & 0o777, 0o600);
        assert_settled(&vault, &["init"]);
    }
}

#[test]
fn a_config_that_governs_the_folder_is_not_hidden_by_a_new_one() {
    for name in [CONFIG, ".taskorchestrator/config.yaml", "notes/.agent-notes.yaml"] {
        let vault = repository();
        vault.write(name, "traits: {} # ours\n");
        assert_has(vault.ok(&["init"]), &[&format!("updated      {name}")]);
        let folder = if name.starts_with("notes") { "\".\"" } else { "notes" };
        assert_eq!(vault.read(name), format!("traits: {{}} # ours\n\nnotes_dir: {folder}\n"));
        assert_eq!(vault.path(CONFIG).exists(), name == CONFIG);
    }
}

#[test]
fn approvers_are_added_to_any_config_and_must_be_public_keys() {
    let keys = Keys::new();
    let [lead, _] = ["lead", "deputy"].map(|name| keys.make(name, "ed25519", ""));
    let (public, deputy) = (format!("{lead}.pub"), keys.public("deputy"));
    let lists =
        [format!("approvers: # keys\n- {deputy}\ntraits: {{}}\n"), format!("approvers: [{deputy}]\n")];
    for config in ["", "# Ours\ntraits: {}", &lists[0], &lists[1]] {
        let vault = repository();
        if !config.is_empty() {
            vault.write(CONFIG, config);
        }
        vault.ok(&["init", "--approver", &public]);
        assert_only_added(config, &vault.read(CONFIG));
        assert_has(vault.read(CONFIG), &[&keys.public("lead")]);
        assert_eq!(vault.faults(), CLEAN);
        assert_settled(&vault, &["init", "--approver", &public]);
    }

    let vault = Vault::empty();
    keys.0.write("junk.pub", "ssh-ed25519 nonsense");
    let paths = ["junk.pub", "gone.pub"].map(|name| keys.0.path(name).display().to_string());
    for (path, cause) in
        [(&lead, "private key"), (&paths[0], "not one OpenSSH"), (&paths[1], "cannot be read")]
    {
        let ran = vault.run(&["init", "--approver", path]);
        assert!(ran.code == 2 && ran.stderr.contains(cause) && vault.snapshot().is_empty(), "{ran:#?}");
    }
}

#[test]
fn a_folder_that_cannot_serve_is_refused_before_anything_is_written() {
    let vault = Vault::empty();
    vault.write("project/a.txt", "");
    let elsewhere = vault.root.display().to_string();
    for (folder, cause) in
        [("../x", "inside"), (&elsewhere, "inside"), ("a.txt/x", "a file"), ("${HOME}", "none of")]
    {
        let output = vault
            .command(&["init", "--folder", folder])
            .current_dir(vault.path("project/"))
            .output()
            .unwrap();
        assert_eq!((output.status.code(), vault.snapshot().len()), (Some(2), 1));
        assert_has(String::from_utf8_lossy(&output.stderr), &[cause]);
    }
    assert_has(vault.ok(&["init", "--folder", ".plans"]), &["hidden or ignored"]);
}

#[test]
fn a_subfolder_sets_up_the_project_around_it() {
    let vault = repository();
    vault.write("src/a.rs", "");
    run_in(&vault, "src", &["init"]);
    assert!(vault.path("notes/").is_dir() && vault.path(".mcp.json").exists());
    assert_eq!(fs::read_dir(vault.path("src/")).unwrap().count(), 1);

    let plain = Vault::empty();
    assert_has(plain.ok(&["init"]), &["not a git repository"]);
    assert!(!plain.path(".gitattributes").exists());
    assert!(!run_in(&plain, "notes", &["init"]).contains("created"));
}

#[test]
fn a_linked_worktree_gets_the_clients_files_and_the_main_one_the_gates() {
    let vault = Vault::empty();
    vault.git(&["init", "main"]);
    vault.git(&["-C", "main", "commit", "--allow-empty", "-m", "Start"]);
    vault.git(&["-C", "main", "worktree", "add", "../side"]);
    run_in(&vault, "side", &["init"]);
    assert!(vault.path("side/.mcp.json").exists() && !vault.path("main/.mcp.json").exists());
    assert!(vault.path("main/notes").is_dir() && !vault.path("side/.agent-notes.yaml").exists());
    assert_has(vault.read("main/.agent-notes.yaml"), &["required_gates"]);
    assert!(!run_in(&vault, "side", &["init"]).contains("created"));

    vault.git(&["clone", "--bare", "main", "bare.git"]);
    vault.git(&["-C", "bare.git", "worktree", "add", "../only"]);
    run_in(&vault, "only", &["init"]);
    assert_has(vault.read("only/.agent-notes.yaml"), &["worktrees: branch"]);
    assert!(vault.path("only/notes").is_dir());
}

#[test]
fn the_projects_formatters_are_kept_out_of_the_notes() {
    let vault = Vault::empty();
    vault.write("package.json", r#"{ "devDependencies": { "prettier": "3" } }"#);
    vault.write(".prettierignore", "dist\r\n");
    for _ in 0..2 {
        vault.ok(&["init", "--client", "claude"]);
        assert_eq!(vault.read(".prettierignore"), "dist\r\n/notes/\r\n");
    }
    assert!(!vault.path(".markdownlintignore").exists());
    vault.write(".markdownlint.json", "{}");
    vault.ok(&["init", "--client", "claude"]);
    assert_eq!(vault.read(".markdownlintignore"), "/notes/\n");
}

/// With git, and without `agent-notes`.
#[cfg(unix)]
const BARE_PATH: &str = "/usr/bin:/bin";

#[cfg(unix)]
#[test]
fn without_the_binary_a_hook_denies_nothing_and_git_merges_as_it_would() {
    let repo = Repo::new("shared");
    repo.write(
        "main/.claude/settings.json",
        r#"{"hooks": {"SessionStart": [{"hooks": [{"command": "agent-notes hook claude || exit 1"}]}]}}"#,
    );
    repo.git(&["-C", "main", "config", "merge.agent-notes.driver", "agent-notes merge-driver %O %A %B %P"]);
    assert_has(
        repo.output(repo.command_in("main", &["init"]).env("PATH", BARE_PATH)).stderr,
        &["not on your PATH"],
    );
    let shell = |line: &str| {
        let line = format!("PATH={BARE_PATH}; cd main; {line}");
        repo.output(std::process::Command::new("/bin/sh").args(["-c", &line])).code
    };
    let settings = json_of(&repo, "main/.claude/settings.json");
    let groups =
        settings["hooks"].as_object().unwrap().values().flat_map(|groups| groups.as_array().unwrap());
    let codes: Vec<_> = groups.map(|group| shell(group["hooks"][0]["command"].as_str().unwrap())).collect();
    assert_eq!(codes, [0; 4]);

    repo.write("main/notes/plain.md", repo.read("main/a.rs"));
    repo.commit_all("main");
    repo.branch("one", "main");
    let merge =
        "git -c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false merge --no-edit one";
    for (line, code, kept) in [(30, 0, "theirs 30"), (5, 1, "<<<<<<< ours")] {
        repo.commit_line("main", "notes/plain.md", 5, &format!("ours {line}"));
        repo.commit_line("one", "notes/plain.md", line, &format!("theirs {line}"));
        assert_eq!(shell(merge), code);
        assert_has(
            repo.read("main/notes/plain.md"),
            &[kept, &format!("ours {line}"), &format!("theirs {line}")],
        );
    }
}

#[cfg(unix)]
#[test]
fn at_a_terminal_it_asks_for_the_clients_and_offers_the_path() {
    let repo = Repo::new("shared");
    repo.write("main/.codex/keep", "");
    repo.write("main/apps/shop/keep", "");
    let mut command = repo.command_in("main/apps/shop", &["init"]);
    command
        .env("HOME", repo.root.join("home"))
        .env("PATH", format!("{}/home/bin:{BARE_PATH}", repo.root.display()));
    let mut terminal = rexpect::session::spawn_command(command, Some(60_000)).unwrap();
    for (question, answer) in [
        ("/main.", None),
        ("Enter for [", Some("emacs")),
        ("none of the choices", Some("")),
        ("home/bin? [y/N]", Some("y")),
    ] {
        terminal.exp_string(question).unwrap();
        answer.into_iter().for_each(|answer| _ = terminal.send_line(answer).unwrap());
    }
    terminal.exp_eof().unwrap();
    assert!(repo.root.join("main/.codex/config.toml").exists() && !repo.root.join("main/.gemini").exists());
    let copy =
        repo.output(std::process::Command::new(repo.root.join("home/bin/agent-notes")).arg("--version"));
    assert_has(copy.stdout, &["agent-notes "]);
}

#[cfg(unix)]
#[test]
fn a_link_that_git_checked_out_as_text_stays_and_its_target_is_written() {
    for (link, target) in [("CLAUDE.md", "AGENTS.md"), ("AGENTS.md", "CLAUDE.md")] {
        let repo = Repo::new("shared");
        repo.write(&format!("main/{target}"), "# Our rules\n");
        std::os::unix::fs::symlink(target, repo.root.join("main").join(link)).unwrap();
        repo.commit_all("main");
        repo.git(&["clone", "-c", "core.symlinks=false", "main", "plain"]);
        assert_eq!(repo.run_in("plain", &["init"]).code, 0);
        assert_eq!(repo.read(&format!("plain/{link}")), target);
        assert_has(repo.read(&format!("plain/{target}")), &["# Our rules", "start_work"]);
    }
}
