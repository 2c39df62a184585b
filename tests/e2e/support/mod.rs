mod agent;
mod editor;
mod git;
#[cfg(unix)]
mod keys;
#[cfg(unix)]
mod repo;
#[path = "../../../server/testing/seeded.rs"]
mod seeded;
mod team;
mod text;
mod vault;

use std::process::{Child, Command, Stdio};
use std::time::Duration;

pub use agent::Agent;
pub use editor::Editor;
#[cfg(unix)]
pub use keys::Keys;
#[cfg(unix)]
pub use repo::{Repo, WORKTREE_MODES};
pub use seeded::seeded;
pub use serde_json::{Value, json};
pub use team::{CRITERIA, Team};
pub use vault::{Ran, Vault};

pub const BINARY: &str = env!("CARGO_BIN_EXE_agent-notes");
pub const FORMS: [&str; 2] = ["markdown", "html"];
pub const CLEAN: [&str; 0] = [];
/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// A server that ends with its test.
struct Process(Child);

impl Process {
    fn start(command: &mut Command) -> Process {
        Process(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// One field of each element of a JSON list.
pub fn column<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    let elements = list.as_array().unwrap_or_else(|| panic!("not a list: {list}"));
    elements.iter().map(|element| element[key].as_str().unwrap_or_default()).collect()
}

/// An event as an agent with a text editor would append it.
pub fn event(fields: Value) -> String {
    let mut event = json!({ "actor": "mcp:other", "at": "2026-05-26T10:00:00.000Z" });
    event.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    format!("\n---\n\n## Event {}\n\n```json\n{event:#}\n```\n", event["type"].as_str().unwrap())
}

#[track_caller]
pub fn assert_has(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
