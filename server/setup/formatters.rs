//! Keeps the project's formatters out of the notes. What they rewrite would differ from what was approved.

use std::fs;

use super::step::{Setup, Step};
use super::text_file::with_line;

struct Formatter {
    /// What the names of its config files, and of its packages, contain.
    name: &'static str,
    ignore_file: &'static str,
}

const FORMATTERS: [Formatter; 2] = [
    Formatter { name: "prettier", ignore_file: ".prettierignore" },
    Formatter { name: "markdownlint", ignore_file: ".markdownlintignore" },
];
const TOOL_LISTS: [&str; 2] = ["package.json", ".pre-commit-config.yaml"];
/// The notes' own names, for notes that lie among the project's other files.
const NOTE_PATTERNS: [&str; 7] =
    ["wf-*.md", "task-*.md", "item-*.md", "run-*.md", "runs-*.md", "reviews-*.md", "output-*.md"];

pub fn steps(setup: &Setup) -> Vec<Step> {
    let root = &setup.project.root;
    let names = fs::read_dir(root).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let mut traces: Vec<_> = names.map(|name| name.to_string_lossy().into_owned()).collect();
    traces.extend(TOOL_LISTS.iter().filter_map(|name| fs::read_to_string(root.join(name)).ok()));
    let used =
        FORMATTERS.iter().filter(|formatter| traces.iter().any(|trace| trace.contains(formatter.name)));
    used.map(|formatter| setup.edit(formatter.ignore_file, |text| Ok(ignoring(text, &setup.folder))))
        .collect()
}

fn ignoring(text: &str, folder: &str) -> String {
    let literal = |c: char| if "*?[\\".contains(c) { format!("\\{c}") } else { c.to_string() };
    let patterns = match folder {
        "." => NOTE_PATTERNS.map(str::to_owned).to_vec(),
        _ => vec![format!("/{}/", folder.chars().map(literal).collect::<String>())],
    };
    let mut text = text.to_owned();
    for pattern in patterns {
        if !text.lines().any(|line| line.trim().trim_matches('/') == pattern.trim_matches('/')) {
            text = with_line(&text, &pattern);
        }
    }
    text
}
