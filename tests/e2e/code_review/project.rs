//! A plan in a repository, whose tasks are moved from linked worktrees.

use crate::support::*;

pub const NOTES: &str = "repo/plan";
pub const TO_RUNNING: &[&str] = &["ready", "claimed", "running"];

/// `repo` is on `main`, and holds a running plan in which `T002` waits for `T001`.
pub struct Project(pub Vault);

impl std::ops::Deref for Project {
    type Target = Vault;

    fn deref(&self) -> &Vault {
        &self.0
    }
}

impl Project {
    pub fn without_git(vault: Vault, mode: &str) -> Project {
        let tasks = json!([{ "title": "Parse" }, { "title": "Print", "depends_on": ["T001"] }]);
        let plan = json!({ "folder": NOTES, "workflow_id": "WF001", "title": "Plan", "goal": "Ship", "approval_mode": mode, "tasks": tasks });
        Agent::start(&vault).call("create_agent_workflow", plan);
        vault.walk("WF001", &["ready", "running"]);
        Project(vault)
    }

    pub fn of(vault: Vault, mode: &str) -> Project {
        let project = Project::without_git(vault, mode);
        project.git(&["init", "-b", "main", "repo"]);
        project.commit("repo", "parse.rs", "one\ntwo\n");
        project
    }

    pub fn new() -> Project {
        Project::of(Vault::empty(), "review")
    }

    /// With the linked worktree `work`, on the branch `task`, in which `T001` was started.
    pub fn started() -> Project {
        let project = Project::new();
        project.add_worktree("work", "task");
        project.advance_in("work", "T001", TO_RUNNING);
        project
    }

    pub fn git_in(&self, folder: &str, arguments: &[&str]) -> String {
        self.git(&[&["-C", folder], arguments].concat())
    }

    pub fn add_worktree(&self, folder: &str, branch: &str) {
        self.git_in("repo", &["worktree", "add", "-b", branch, &format!("../{folder}")]);
    }

    pub fn commit(&self, folder: &str, name: &str, content: impl AsRef<[u8]>) -> String {
        self.write(&format!("{folder}/{name}"), content);
        self.git_in(folder, &["add", "--", name]);
        self.git_in(folder, &["commit", "-m", "Work"]);
        self.head(folder)
    }

    pub fn head(&self, folder: &str) -> String {
        self.git_in(folder, &["rev-parse", "HEAD"])
    }

    /// From the command line in `folder`. Gives the last reply.
    pub fn advance_in(&self, folder: &str, id: &str, steps: &[&str]) -> Value {
        let mut reply = Value::Null;
        for to in steps {
            let mut command = self.command(&["advance", self.path(id).to_str().unwrap(), to, "--json"]);
            let output = command.current_dir(self.root.join(folder)).output().unwrap();
            reply = serde_json::from_slice(&output.stdout).unwrap();
            assert_eq!(reply["status"], *to, "{reply}");
        }
        reply
    }

    pub fn submit(&self) {
        self.advance_in("work", "T001", &["review"]);
    }

    pub fn decide(&self, verb: &str) {
        Editor::start(self).decide(verb, "T001").unwrap();
    }

    /// An agent whose working folder is `folder`, on the notes in `repo`.
    pub fn agent_in(&self, folder: &str) -> Agent {
        let mut command = self.command(&["mcp", "--notes-dir", self.root.join(NOTES).to_str().unwrap()]);
        Agent::start_command(command.current_dir(self.root.join(folder)))
    }

    /// The branch, commit and count in the last event of `T001`.
    pub fn recorded(&self) -> Value {
        let details = &self.last_event("T001")["details"];
        json!([details["branch"], details["commit"], details["uncommitted"]])
    }

    pub fn code(&self) -> Value {
        self.json(&["review", &self.name("T001"), "--json"])["code"].clone()
    }

    pub fn files(&self, range: &str) -> Vec<String> {
        column(&self.code()[range]["files"], "path").into_iter().map(str::to_owned).collect()
    }

    pub fn diff(&self, flags: &[&str]) -> String {
        self.ok(&[&["review", &self.name("T001"), "--diff"], flags].concat())
    }

    #[track_caller]
    pub fn assert_no_diff(&self, cause: &str) {
        assert_has(&self.code()["problem"], &[cause]);
        let ran = self.run(&["review", &self.name("T001"), "--diff"]);
        assert_eq!((ran.code, ran.stdout.as_str()), (1, ""));
        assert_has(ran.stderr, &[cause]);
    }
}
