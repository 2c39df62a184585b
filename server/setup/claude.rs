//! Claude Code's hooks, permissions and `CLAUDE.md`.

use jsonc_parser::cst::{CstArray, CstInputValue, CstObject};

use super::server_entry::SERVER;
use super::text_file::with_paragraph;
use super::{Outcome, Setup, Step, instructions, json};

const HOOK: &str = "agent-notes hook claude";
/// The same in `sh` and in PowerShell. Copilot CLI denies the tool on any other exit status, as where the binary is
/// missing, and Claude Code does on 2, which a binary gives that is too old to know `hook`.
const COMMAND: &str = "agent-notes hook claude; exit 0";
const EARLIER_COMMAND: &str = "agent-notes hook claude || exit 1";
const OWN_TOOLS: &str = "mcp__agent-notes__.*";
const EDIT_TOOLS: &str = "Edit|Write|MultiEdit";

pub fn add_settings(root: &CstObject) -> Result<(), String> {
    json::include(&json::array(root, "enabledMcpjsonServers")?, SERVER);
    json::include(&json::array(&json::object(root, "permissions")?, "allow")?, &format!("mcp__{SERVER}"));
    let hooks = json::object(root, "hooks")?;
    add_hook(&hooks, "SessionStart", None)?;
    add_hook(&hooks, "PreToolUse", Some(EDIT_TOOLS))?;
    add_hook(&hooks, "PreToolUse", Some(OWN_TOOLS))?;
    add_hook(&hooks, "PostToolUse", Some(EDIT_TOOLS))
}

pub fn warning_about(text: &str) -> Option<&'static str> {
    let is_plain = text.trim().is_empty() || serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
    (!is_plain).then_some("Claude Code ignores the whole file while it has comments or trailing commas")
}

fn add_hook(hooks: &CstObject, event: &str, matcher: Option<&str>) -> Result<(), String> {
    let groups = json::array(hooks, event)?;
    replace_earlier_command(&groups);
    // The user may have given the hook for edits a matcher of their own.
    let is_for_own_tools = |matcher: Option<&str>| matcher.is_some_and(|matcher| matcher.contains("mcp__"));
    let is_there = |group: &serde_json::Value| {
        group.to_string().contains(HOOK)
            && is_for_own_tools(group["matcher"].as_str()) == is_for_own_tools(matcher)
    };
    if groups.to_serde_value().is_some_and(|groups| groups.as_array().into_iter().flatten().any(is_there)) {
        return Ok(());
    }
    let hook = json::members([("type", "command".into()), ("command", COMMAND.into())]);
    let mut group = json::members([("hooks", CstInputValue::Array(vec![hook.into()]))]);
    group.splice(..0, matcher.map(|tools| ("matcher".to_owned(), tools.into())));
    groups.append(group.into());
    Ok(())
}

fn replace_earlier_command(groups: &CstArray) {
    let hooks = groups.elements().into_iter().filter_map(|group| group.as_object()?.array_value("hooks"));
    let commands =
        hooks.flat_map(|hooks| hooks.elements()).filter_map(|hook| hook.as_object()?.get("command"));
    for command in commands.filter(|own| own.to_serde_value().is_some_and(|text| text == EARLIER_COMMAND)) {
        command.set_value(COMMAND.into());
    }
}

/// Claude Code reads `AGENTS.md` by itself only in late versions, and only where there is no `CLAUDE.md`.
pub fn import_instructions(setup: &Setup) -> Step {
    const FILE: &str = "CLAUDE.md";
    let [own, shared] = [FILE, instructions::FILE].map(|name| setup.target_of(name));
    if own == shared {
        return Step::new(FILE, Ok(Outcome::Skipped("it is the same file as AGENTS.md")));
    }
    let imports = ["@", "@./"].map(|lead| format!("{lead}{}", instructions::FILE));
    setup.edit(FILE, |text| {
        let has_import = text.split_whitespace().any(|word| imports.iter().any(|import| word == import));
        Ok(if has_import { text.to_owned() } else { with_paragraph(text, &imports[0]) })
    })
}
