//! How the clients' files name and start the MCP server.

use std::cell::Cell;

use crate::setup::Setup;

/// The server's name in each client, and its command.
pub const SERVER: &str = "agent-notes";

/// A minute more than the longest `wait_for_work`.
pub const TOOL_TIMEOUT_SECONDS: u32 = 660;

/// The server's entry in one client's file.
pub struct ServerEntry {
    pub arguments: Vec<String>,
    /// As the last run wrote them, if that was for another folder.
    former_arguments: Option<Vec<String>>,
    pub is_users_own: Cell<bool>,
}

impl ServerEntry {
    pub fn new(setup: &Setup, prefix: &str) -> ServerEntry {
        let of =
            |folder: &String| vec!["mcp".to_owned(), "--notes-dir".to_owned(), format!("{prefix}{folder}")];
        let former_arguments = setup.former_folder.as_ref().filter(|former| **former != setup.folder).map(of);
        ServerEntry { arguments: of(&setup.folder), former_arguments, is_users_own: Cell::new(false) }
    }

    /// Whether the arguments in the file are those of the last run. Any others are the user's, and stay.
    pub fn replaces(&self, found: Option<Vec<String>>) -> bool {
        let is_outdated = found.is_some() && found == self.former_arguments;
        self.is_users_own.set(!is_outdated && found.as_ref() != Some(&self.arguments));
        is_outdated
    }
}
