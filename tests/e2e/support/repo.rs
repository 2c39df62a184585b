//! A project in `main/`, whose agents work in linked worktrees beside it.

use std::process::Command;

use serde_json::Value;

use super::{Agent, Keys, Ran, Vault};

pub struct Repo {
    vault: Vault,
    pub is_shared: bool,
    /// With them the config has `approvers`, and the user signs.
    keys: Option<Keys>,
}

impl std::ops::Deref for Repo {
    type Target = Vault;

    fn deref(&self) -> &Vault {
        &self.vault
    }
}

pub const WORKTREE_MODES: [&str; 2] = ["shared", "branch"];

/// Forty numbered lines.
fn source() -> String {
    (1..=40).map(|line| format!("line {line}\n")).collect()
}

impl Repo {
    pub fn new(mode: &str) -> Repo {
        Repo::with(mode, "", None, &[])
    }

    pub fn signed(mode: &str) -> Repo {
        let keys = Keys::new();
        keys.make("user", "ed25519", "");
        Repo::with(mode, &format!("approvers: [{}]\n", keys.public("user")), Some(keys), &[])
    }

    pub fn with(mode: &str, config: &str, keys: Option<Keys>, init: &[&str]) -> Repo {
        let repo = Repo { vault: Vault::empty(), is_shared: mode == "shared", keys };
        repo.git(&[&["init", "-b", "main", "main"], init].concat());
        let config = format!("notes_dir: notes\nrequired_gates: [review]\nworktrees: {mode}\n{config}");
        repo.write("main/.agent-notes.yaml", config);
        ["a.rs", "b.rs"].iter().for_each(|name| repo.write(&format!("main/{name}"), source()));
        repo.commit_all("main");
        repo
    }

    /// The words are split at spaces.
    #[track_caller]
    pub fn git_in(&self, folder: &str, words: &str) -> String {
        self.git(&["-C", folder].into_iter().chain(words.split(' ')).collect::<Vec<_>>())
    }

    /// For a command that may end in a conflict.
    pub fn try_git(&self, folder: &str, words: &str) -> bool {
        self.git(&[
            "-C",
            folder,
            "-c",
            &format!("alias.try=!git {words} >/dev/null 2>&1 && echo done; :"),
            "try",
        ]) == "done"
    }

    /// The worktree and its branch have one name.
    pub fn branch(&self, name: &str, from: &str) {
        self.git_in("main", &format!("worktree add -b {name} ../{name} {from}"));
    }

    pub fn commit_all(&self, folder: &str) {
        self.git_in(folder, "add --all");
        self.git_in(folder, "commit --allow-empty -m Work");
    }

    pub fn set_line(&self, folder: &str, file: &str, line: usize, text: &str) {
        let name = format!("{folder}/{file}");
        let old = self.read(&name);
        let lines =
            old.lines().zip(1..).map(|(own, at)| format!("{}\n", if at == line { text } else { own }));
        self.write(&name, lines.collect::<String>());
    }

    pub fn commit_line(&self, folder: &str, file: &str, line: usize, text: &str) {
        self.set_line(folder, file, line, text);
        self.commit_all(folder);
    }

    pub fn command_in(&self, folder: &str, arguments: &[&str]) -> Command {
        let mut command = self.command(arguments);
        command.current_dir(self.root.join(folder));
        command
    }

    pub fn run_in(&self, folder: &str, arguments: &[&str]) -> Ran {
        self.output(&mut self.command_in(folder, arguments))
    }

    #[track_caller]
    pub fn json_in(&self, folder: &str, arguments: &[&str]) -> Value {
        let ran = self.run_in(folder, arguments);
        serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:#?}"))
    }

    pub fn agent_in(&self, folder: &str) -> Agent {
        Agent::start_command(&mut self.command_in(folder, &["mcp"]))
    }

    /// Gives the new item's id.
    #[track_caller]
    pub fn submit(&self, folder: &str) -> String {
        let reply = self.json_in(folder, &["submit", "--title", "Work", "--json"]);
        reply["id"].as_str().unwrap_or_else(|| panic!("{reply}")).to_owned()
    }

    /// Runs a command at a terminal, and answers yes. Notes that merge with the code are then committed.
    #[track_caller]
    pub fn as_user(&self, folder: &str, arguments: &[&str]) -> String {
        let mut command = self.command_in(folder, arguments);
        command.envs(self.keys.as_ref().map(|keys| ("AGENT_NOTES_SIGNING_KEY", keys.0.root.join("user"))));
        let shown = self.at_terminal(command, 1);
        if !self.is_shared {
            self.commit_all(folder);
        }
        shown
    }

    #[track_caller]
    pub fn submit_and_approve(&self, folder: &str) -> String {
        let id = self.submit(folder);
        self.as_user(folder, &["approve", &id]);
        id
    }

    /// The message of `unapproved_code`, which is empty when the check passes.
    #[track_caller]
    pub fn objection(&self, folder: &str, base: &str) -> String {
        let ran = self.run_in(folder, &["check", "--base", base, "--code", "--format", "json"]);
        let reply: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:#?}"));
        let found =
            reply["diagnostics"].as_array().unwrap().iter().find(|own| own["code"] == "unapproved_code");
        assert!(found.is_some() == (ran.code == 1), "{ran:#?}");
        found.map_or("", |own| own["message"].as_str().unwrap()).to_owned()
    }

    /// A clone with only what CI fetches: the branch, and `origin/main`.
    pub fn fresh_clone(&self, branch: &str) -> String {
        if self.is_shared {
            self.commit_all("main");
        }
        let _ = std::fs::remove_dir_all(self.root.join("clone"));
        self.git(&["clone", "--no-local", "--single-branch", "--branch", branch, "main", "clone"]);
        self.git_in("clone", "fetch origin main:refs/remotes/origin/main");
        "clone".to_owned()
    }

    /// The ids in one list of the inbox.
    pub fn inbox(&self, folder: &str, list: &str) -> Vec<String> {
        super::column(&self.json_in(folder, &["inbox", "--json"])[list], "id")
            .into_iter()
            .map(str::to_owned)
            .collect()
    }

    /// The files that a review shows.
    pub fn reviewed(&self, folder: &str, id: &str) -> Vec<String> {
        let review = self.json_in(folder, &["review", id, "--json"]);
        super::column(&review["code"]["whole"]["files"], "path").into_iter().map(str::to_owned).collect()
    }
}
