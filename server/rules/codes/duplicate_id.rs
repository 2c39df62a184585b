use rustc_hash::FxHashMap;

use crate::index::{NoteFile, Scope};
use crate::model::{Code, Kind, Severity};
use crate::note::{Change, Key};
use crate::rules::facts::Facts;
use crate::rules::rule::{Findings, Rule};
use crate::rules::{FixCommand, Group};

pub const RULE: Rule = Rule {
    code: Code::DuplicateId,
    severity: Severity::Error,
    explanation: "\
        Two notes, or two mirror entries, have the same id. Moves are refused. Fix: give one note a free \
        id, or remove the repeated entry.",
    check,
};

fn check<'a>(facts: &Facts<'_, 'a>, findings: &mut Findings<'a>) {
    let group = facts.group;
    if group.home.scope == Scope::Lone {
        return;
    }
    let has_ambiguous_node = group.nodes.iter().any(|node| node.ambiguous);
    check_notes(group, has_ambiguous_node, findings);
    if has_ambiguous_node {
        check_entries(group, findings);
    }
}

fn check_notes<'a>(group: &Group<'a>, has_ambiguous_node: bool, findings: &mut Findings<'a>) {
    let mut by_id: FxHashMap<_, Vec<&NoteFile>> = FxHashMap::default();
    for file in &group.members {
        let may_share_id = match file.note.kind {
            Some(Kind::Task | Kind::Item) => has_ambiguous_node,
            kind => matches!(kind, Some(Kind::Workflow | Kind::Run)),
        };
        if may_share_id && !file.id().is_empty() {
            by_id.entry((file.note.kind, file.id())).or_default().push(file);
        }
    }
    for files in by_id.values().filter(|files| files.len() > 1) {
        for (at, file) in files.iter().enumerate().filter(|(_, file)| file.note.is_readable()) {
            let other = if at == 0 { files[1] } else { files[0] };
            let message = format!(
                "`{}` also has the id `{}`. Neither can move until one is given another id or deleted.",
                other.name(),
                file.id()
            );
            let diagnostic = findings.add(file, file.note.node.id.span, message);
            diagnostic.see(other, other.note.node.id.span, "The other note.");
            diagnostic.offer("Give this note a free id", FixCommand::FreeId);
        }
    }
}

fn check_entries<'a>(group: &Group<'a>, findings: &mut Findings<'a>) {
    let Some(workflow) = group.workflow() else { return };
    for (index, entry) in workflow.note.tasks.iter().enumerate() {
        let Some(first) = group.node(entry.id.as_str()).and_then(|node| node.mirror) else { continue };
        if first.id.span == entry.id.span {
            continue;
        }
        let message = format!("`tasks` has two entries with the id `{}`. Keep one.", entry.id.value);
        let diagnostic = findings.add(workflow, entry.id.span, message);
        diagnostic.see(workflow, first.id.span, "The first entry.");
        diagnostic.offer("Remove this entry", Change::Remove(Key::Tasks.into(), index));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check;

    #[test]
    fn two_notes() {
        check(
            &RULE,
            "
            @workflow W draft
            @task «A» todo
            === task-A-copy.md
            @task «A» todo
            ",
        )
        .fix("Give this note a free id");
    }

    #[test]
    fn two_entries() {
        check(
            &RULE,
            r#"
            @workflow W draft "tasks": [{"id": "A", "status": "todo"}, {"id": "«A»"}]
            @task A todo
            "#,
        )
        .fix("Remove this entry");
    }

    #[test]
    fn an_id_in_two_folders_is_silent() {
        check(
            &RULE,
            "
            @item A queue
            === other/item-A.md
            @item A queue
            ",
        );
    }
}
