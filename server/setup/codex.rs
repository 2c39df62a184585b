//! Codex's `config.toml`.

use toml_edit::{Array, DocumentMut, Item, Table, TableLike, TomlError, value};

use super::server_entry::{SERVER, ServerEntry, TOOL_TIMEOUT_SECONDS};

const SERVERS: &str = "mcp_servers";

pub fn with_server(text: &str, entry: &ServerEntry) -> Result<String, String> {
    let mut document: DocumentMut = text.parse().map_err(|error| describe(text, &error))?;
    let mut no_heading = Table::new();
    no_heading.set_implicit(true);
    let servers = document.entry(SERVERS).or_insert(Item::Table(no_heading));
    let servers = servers.as_table_like_mut().ok_or(format!("`{SERVERS}` is not a table"))?;
    let is_new = !servers.contains_key(SERVER);
    if is_new {
        servers.insert(SERVER, Item::Table(Table::new()));
    }
    let server = servers.get_mut(SERVER).and_then(Item::as_table_like_mut);
    let server = server.ok_or(format!("`{SERVERS}.{SERVER}` is not a table"))?;
    if is_new {
        server.insert("command", value(SERVER));
        server.insert("args", value(Array::from_iter(entry.arguments())));
        server.insert("tool_timeout_sec", value(i64::from(TOOL_TIMEOUT_SECONDS)));
    } else if let Some(arguments) = entry.replacement_for(arguments_of(server)) {
        server.insert("args", value(Array::from_iter(arguments)));
    } else {
        return Ok(text.to_owned());
    }
    Ok(document.to_string())
}

fn arguments_of(server: &dyn TableLike) -> Option<Vec<String>> {
    server.get("args")?.as_array()?.iter().map(|argument| argument.as_str().map(str::to_owned)).collect()
}

fn describe(text: &str, error: &TomlError) -> String {
    let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
    format!("it is not valid TOML: {} on line {}", error.message().trim(), before.matches('\n').count() + 1)
}
