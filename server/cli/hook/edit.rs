//! The text that a call of Claude Code's Edit, MultiEdit or Write leaves in a file.

use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct ToolCall {
    tool_name: String,
    tool_input: Value,
    tool_response: Value,
}

#[derive(Deserialize)]
struct Replacement {
    old_string: String,
    new_string: String,
    replace_all: Option<bool>,
}

impl ToolCall {
    pub fn edited_path(&self) -> Option<&str> {
        let edits = matches!(self.tool_name.as_str(), "Edit" | "MultiEdit" | "Write");
        self.tool_input["file_path"].as_str().filter(|_| edits)
    }

    /// The arguments, if it calls one of these tools of ours. A plugin's server has a longer prefix.
    pub fn input_of_own_tool(&self, tools: &[&str]) -> Option<&serde_json::Map<String, Value>> {
        let (_, tool) = self.tool_name.strip_prefix("mcp__")?.rsplit_once("agent-notes__")?;
        self.tool_input.as_object().filter(|_| tools.contains(&tool))
    }

    /// `None` when the tool would refuse the call itself.
    pub fn text_after(&self, before: &str) -> Option<String> {
        if self.tool_name == "Write" {
            return self.tool_input["content"].as_str().map(str::to_owned);
        }
        self.replacements()?.iter().try_fold(with_lf(before), |text, replacement| replacement.apply(&text))
    }

    /// `None` for a new file, and when the event does not tell.
    pub fn text_before(&self, after: &str) -> Option<String> {
        if let Some(original) = self.tool_response["originalFile"].as_str() {
            return Some(original.to_owned());
        }
        let undo = |text: String, made: Replacement| {
            Replacement { old_string: made.new_string, new_string: made.old_string, ..made }.apply(&text)
        };
        self.replacements()?.into_iter().rev().try_fold(with_lf(after), undo)
    }

    fn replacements(&self) -> Option<Vec<Replacement>> {
        match self.tool_input.get("edits") {
            Some(edits) => Vec::deserialize(edits).ok(),
            None => Replacement::deserialize(&self.tool_input).ok().map(|only| vec![only]),
        }
    }
}

impl Replacement {
    fn apply(&self, text: &str) -> Option<String> {
        let (old, new) = (with_lf(&self.old_string), with_lf(&self.new_string));
        if old.is_empty() {
            return text.trim().is_empty().then_some(new);
        }
        let old = if text.contains(&old) { &old } else { find_with_any_quotes(text, &old)? };
        // The tool deletes a line together with its end.
        let line = format!("{old}\n");
        let old = if new.is_empty() && !old.ends_with('\n') && text.contains(&line) { &line } else { old };
        Some(if self.replace_all == Some(true) {
            text.replace(old, &new)
        } else {
            text.replacen(old, &new, 1)
        })
    }
}

/// The tool matches across either kind of line end.
fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n")
}

/// The tool takes curly quotes and straight ones for each other.
fn find_with_any_quotes<'t>(text: &'t str, wanted: &str) -> Option<&'t str> {
    let straight = |text: &str| text.replace(['‘', '’'], "'").replace(['“', '”'], "\"");
    let plain = straight(text);
    let first = plain[..plain.find(&straight(wanted))?].chars().count();
    let mut offsets = text.char_indices().map(|(at, _)| at).chain([text.len()]);
    let start = offsets.nth(first)?;
    text.get(start..offsets.nth(wanted.chars().count() - 1)?)
}
