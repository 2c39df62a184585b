//! The block in `AGENTS.md`. Its first line also records the notes' folder.

use std::ops::Range;

use super::text_file::with_paragraph;

pub const FILE: &str = "AGENTS.md";
const BEGIN: &str = "<!-- agent-notes:begin";
const END: &str = "<!-- agent-notes:end -->";

fn block(folder: &str) -> String {
    format!(
        "\
{BEGIN} folder=\"{folder}\" (`agent-notes init` rewrites this block) -->

## Plans and tasks

They are notes in `{folder}/`. Change them with the tools of the `agent-notes` MCP server. Never edit a status, a mode, a log
or the config.

- Before you change code, call `start_work`: with a `title` for a small fix that the user has asked for, and with nothing
  for the next planned task. If the reply has a `rejection`, `earlierWork` or `missingCommits`, deal with those first.
- When you are done, commit, run the reply's `run` command if it has one, and call `submit_work` with your evidence.
- If a choice is the user's, or the task cannot be done as written, call `ask_user` and then `wait_for_work`. Do not guess.
- Leave other problems that you find alone, and record each with `create_item` and `foundIn`.
- Plan work of several steps first: `create_agent_workflow` with its tasks and `submit: true`. After a rejection, or when
  the plan must change, call `revise_plan` with `submit: true`.
- Only the user approves. Tell them what waits, then call `start_work` again or `wait_for_work`. Rejected work comes back first.

{END}"
    )
}

/// The lines that start with `marker`, without their ends.
fn lines_with(text: &str, marker: &str) -> Vec<Range<usize>> {
    let starts = text.match_indices(marker).map(|(at, _)| at);
    starts
        .filter(|at| {
            text[..*at].trim_start_matches(crate::note::BOM).is_empty() || text[..*at].ends_with('\n')
        })
        .map(|at| at..at + text[at..].lines().next().unwrap_or_default().len())
        .collect()
}

pub fn with_block(text: &str, folder: &str) -> Result<String, String> {
    match (&lines_with(text, BEGIN)[..], &lines_with(text, END)[..]) {
        ([], []) => Ok(with_paragraph(text, &block(folder))),
        ([begin], [end]) if begin.start < end.start => {
            Ok(format!("{}{}{}", &text[..begin.start], block(folder), &text[end.start + END.len()..]))
        }
        _ => Err(format!("it must have one line `{BEGIN} … -->` and then one `{END}`, or neither")),
    }
}

pub fn folder_in(text: &str) -> Option<&str> {
    let line = &text[lines_with(text, BEGIN).first()?.clone()];
    Some(line.split_once("folder=\"")?.1.split_once('"')?.0)
}
