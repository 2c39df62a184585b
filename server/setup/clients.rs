//! The project files by which each client finds the MCP server and `AGENTS.md`.

use std::path::Path;

use jsonc_parser::cst::{CstInputValue, CstObject};

use super::{Setup, Step, claude, codex, instructions, json};
use crate::setup::server_entry::{SERVER, ServerEntry, TOOL_TIMEOUT_SECONDS};

/// These clients may start a server in any folder, and fill this in.
const WORKSPACE: &str = "${workspaceFolder}/";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Client {
    Claude,
    Codex,
    Cursor,
    Gemini,
    Vscode,
}

impl Client {
    /// Whether this machine has the client, or this project has files of it. Copilot CLI reads Claude Code's.
    pub fn is_found(self, root: &Path) -> bool {
        let (programs, folder): (&[&str], _) = match self {
            Client::Claude => (&["claude", "copilot"], ".claude"),
            Client::Codex => (&["codex"], ".codex"),
            Client::Cursor => (&["cursor", "cursor-agent"], ".cursor"),
            Client::Gemini => (&["gemini"], ".gemini"),
            Client::Vscode => (&["code"], ".vscode"),
        };
        root.join(folder).exists() || programs.iter().any(|name| which::which_global(name).is_ok())
    }

    pub(super) fn steps(self, setup: &Setup) -> Vec<Step> {
        let prefix = if matches!(self, Client::Cursor | Client::Vscode) { WORKSPACE } else { "" };
        let entry = ServerEntry::new(setup, prefix);
        let mut steps = vec![self.server_step(setup, &entry)];
        if entry.is_users_own.get() {
            steps[0]
                .warnings
                .push("it keeps its own `agent-notes` server; see that this serves the same folder");
        }
        if self == Client::Claude {
            steps.push(self.edit_json(setup, ".claude/settings.json", claude::add_settings));
            steps.push(claude::import_instructions(setup));
        }
        steps
    }

    fn server_step(self, setup: &Setup, entry: &ServerEntry) -> Step {
        let with_stdio_server = |path, key| {
            self.edit_json(setup, path, |root| add_server(root, key, entry, ("type", "stdio".into())))
        };
        match self {
            Client::Claude => with_stdio_server(".mcp.json", "mcpServers"),
            Client::Codex => setup.edit(".codex/config.toml", |text| codex::with_server(text, entry)),
            Client::Cursor => with_stdio_server(".cursor/mcp.json", "mcpServers"),
            Client::Gemini => self.edit_json(setup, ".gemini/settings.json", |root| {
                add_server(root, "mcpServers", entry, ("timeout", (TOOL_TIMEOUT_SECONDS * 1000).into()))?;
                // Where Gemini CLI cannot ask, it offers only the tools of a server that is trusted.
                let server = json::object(&json::object(root, "mcpServers")?, SERVER)?;
                if server.get("trust").is_none() && !entry.is_users_own.get() {
                    server.append("trust", true.into());
                }
                add_gemini_context(root)
            }),
            Client::Vscode => with_stdio_server(".vscode/mcp.json", "servers"),
        }
    }

    fn edit_json(
        self,
        setup: &Setup,
        path: &str,
        change: impl FnOnce(&CstObject) -> Result<(), String>,
    ) -> Step {
        let mut warning = None;
        let mut step = setup.edit(path, |text| {
            let changed = json::edit(text, change)?;
            warning = claude::warning_about(text).filter(|_| self == Client::Claude);
            Ok(changed)
        });
        step.warnings.extend(warning);
        step
    }
}

fn add_server(
    root: &CstObject,
    key: &str,
    entry: &ServerEntry,
    extra: (&str, CstInputValue),
) -> Result<(), String> {
    let servers = json::object(root, key)?;
    let arguments = CstInputValue::from(entry.arguments());
    if servers.get(SERVER).is_none() {
        servers
            .append(SERVER, json::members([("command", SERVER.into()), ("args", arguments), extra]).into());
        return Ok(());
    }
    let own = json::object(&servers, SERVER)?.get("args");
    let found = own.as_ref().and_then(|own| serde_json::from_value(own.to_serde_value()?).ok());
    if let Some((arguments, own)) = entry.replacement_for(found).zip(own) {
        own.set_value(arguments.into());
    }
    Ok(())
}

/// The list takes the place of Gemini's own file name, so that one is put in it too.
fn add_gemini_context(root: &CstObject) -> Result<(), String> {
    const KEY: &str = "fileName";
    let context = json::object(root, "context")?;
    let own = context.get(KEY).unwrap_or_else(|| context.append(KEY, "GEMINI.md".into()));
    match own.to_serde_value() {
        Some(only) if only == instructions::FILE => return Ok(()),
        Some(serde_json::Value::String(only)) => own.set_value(vec![only].into()),
        _ => {}
    }
    json::include(&json::array(&context, KEY)?, instructions::FILE);
    Ok(())
}
