//! How the clients' files name and start the MCP server.

use std::cell::Cell;

use crate::setup::Setup;

/// The server's name in each client, and its command.
pub const SERVER: &str = "agent-notes";

/// A minute more than the longest `wait_for_work`.
pub const TOOL_TIMEOUT_SECONDS: u32 = 660;

const CORE_TOOLS: [&str; 2] = ["--tools", "core"];

/// The server's entry in one client's file.
pub struct ServerEntry {
    folder: String,
    /// As the last run wrote it.
    former_folder: Option<String>,
    pub is_users_own: Cell<bool>,
}

impl ServerEntry {
    pub fn new(setup: &Setup, prefix: &str) -> ServerEntry {
        let spelled = |folder: &String| format!("{prefix}{folder}");
        ServerEntry {
            folder: spelled(&setup.folder),
            former_folder: setup.former_folder.as_ref().map(spelled),
            is_users_own: Cell::new(false),
        }
    }

    /// For a new entry.
    pub fn arguments(&self) -> Vec<String> {
        ["mcp", "--notes-dir", &self.folder].into_iter().chain(CORE_TOOLS).map(str::to_owned).collect()
    }

    /// What takes the place of the arguments in the file, if an earlier run wrote them for another folder. Any
    /// others stay, and so does the choice of tools.
    pub fn replacement_for(&self, found: Option<Vec<String>>) -> Option<Vec<String>> {
        let mut found = found.unwrap_or_default();
        let names = |folder: &String| match &found[..] {
            [command, flag, named, rest @ ..] => {
                [command, flag] == ["mcp", "--notes-dir"]
                    && named == folder
                    && rest.first().is_none_or(|flag| flag == "--tools")
            }
            _ => false,
        };
        let (is_current, is_former) = (names(&self.folder), self.former_folder.as_ref().is_some_and(names));
        self.is_users_own.set(!is_current && !is_former);
        if is_current || !is_former {
            return None;
        }
        found[2].clone_from(&self.folder);
        Some(found)
    }
}
