//! Has git merge the notes with `agent-notes merge-driver`.

use super::text_file::with_line;
use super::{Outcome, Setup, Step};
use crate::git::{
    Failure, {self},
};

const ATTRIBUTE: &str = "merge=agent-notes";
const KEY: &str = "merge.agent-notes.driver";
/// A driver that cannot be started leaves a conflict with no markers and only our side. Git runs this with `sh` on
/// every system.
const DRIVER: &str = "if command -v agent-notes >/dev/null; then agent-notes merge-driver %O %A %B %P; \
else git merge-file -L ours -L base -L theirs %A %O %B; fi";
const EARLIER_DRIVER: &str = "agent-notes merge-driver %O %A %B %P";

pub fn steps(setup: &Setup) -> Vec<Step> {
    if !setup.project.is_in_git {
        return vec![Step::new("the merge driver", Ok(Outcome::Skipped("this is not a git repository")))];
    }
    vec![
        setup.edit(".gitattributes", |text| Ok(with_attribute(text, &setup.folder))),
        Step::new(format!("git config {KEY}"), configure(setup).map_err(|failure| failure.to_string())),
    ]
}

fn with_attribute(text: &str, folder: &str) -> String {
    const ALL_MARKDOWN: &str = "*.md";
    let pattern = if folder == "." { ALL_MARKDOWN.to_owned() } else { pattern_of(folder) };
    let is_enough = |line: &str| {
        let rest = line.strip_prefix(&pattern).or(line.strip_prefix(ALL_MARKDOWN));
        rest.is_some_and(|rest| {
            rest.starts_with([' ', '\t']) && rest.split_whitespace().any(|word| word == ATTRIBUTE)
        })
    };
    if text.lines().any(is_enough) {
        text.to_owned()
    } else {
        with_line(text, &format!("{pattern} {ATTRIBUTE}"))
    }
}

fn pattern_of(folder: &str) -> String {
    let literal = |c: char| if "*?[".contains(c) { format!("[{c}]") } else { c.to_string() };
    let pattern = format!("/{}/**/*.md", folder.chars().map(literal).collect::<String>());
    if pattern.contains(' ') { format!("\"{pattern}\"") } else { pattern }
}

/// A driver of the user's own stays: it may name the binary by its path.
fn configure(setup: &Setup) -> Result<Outcome, Failure> {
    let root = &setup.project.root;
    let present = git::text(root, &["config", "--default", "", "--get", KEY])?;
    if !present.is_empty() && present != EARLIER_DRIVER {
        return Ok(Outcome::Unchanged);
    }
    if !setup.dry_run {
        git::output(root, &["config", "--local", KEY, DRIVER])?;
    }
    Ok(if present.is_empty() { Outcome::Created } else { Outcome::Updated })
}
