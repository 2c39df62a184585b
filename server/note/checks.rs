//! A work's checks as an approval covers them, and what a run of them leaves in the log.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::Status;

/// How a command ended. This much is kept in the index.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CommandEnd {
    pub command: String,
    /// Absent when it was ended for taking too long.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<i32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CommandResult {
    #[serde(flatten)]
    pub end: CommandEnd,
    #[serde(default)]
    pub seconds: f64,
    /// Its last lines.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
}

impl CommandEnd {
    pub fn has_passed(&self) -> bool {
        self.exit_code == Some(0)
    }

    /// The status that this end gives a run note.
    pub fn status(&self) -> Status {
        match self.exit_code {
            Some(0) => Status::Succeeded,
            Some(_) => Status::Failed,
            None => Status::TimedOut,
        }
    }
}

impl CommandResult {
    /// Such as "passed in 1.5 s".
    pub fn describe(&self) -> String {
        let seconds = self.seconds;
        match self.end.exit_code {
            Some(0) => format!("passed in {seconds} s"),
            Some(code) => format!("failed with exit code {code} after {seconds} s"),
            None => format!("timed out after {seconds} s"),
        }
    }
}

/// As a shell shows them, so that one command of two lines differs from two commands.
pub fn text_of_commands(commands: &[impl AsRef<str>]) -> String {
    let shown = commands.iter().map(|command| format!("$ {}", command.as_ref().replace('\n', "\n> ")));
    shown.collect::<Vec<_>>().join("\n")
}

pub fn commands_in(text: &str) -> Vec<String> {
    let commands = text.strip_prefix("$ ").into_iter().flat_map(|rest| rest.split("\n$ "));
    commands.map(|command| command.replace("\n> ", "\n")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_lists_of_commands_have_one_text() {
        let lists: [&[&str]; 6] = [&[], &[""], &["a", "b"], &["a\nb"], &["a\n$ b"], &["a\n> b ", "> c\n"]];
        for commands in lists {
            assert_eq!(commands_in(&text_of_commands(commands)), commands);
        }
    }
}
