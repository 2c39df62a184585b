//! Whatever the operations accept, the rules accept.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::model::{Actor, Code, Mode, Severity};
use crate::ops::load::{Roots, Selection};
use crate::ops::show::check;
use crate::ops::write::claim::{ClaimAction, claim};
use crate::ops::write::scaffold::{
    NewItem, NewTask, NewWorkflow, {self},
};
use crate::ops::write::{Request, make_move, transact};
use crate::vault::Loader;

/// Two dependent tasks, a run, and an item with two children, in a folder of their own.
fn scaffolded(roots: &Roots, mode: Mode) -> Vec<std::path::PathBuf> {
    let (folder, title, ids) = (&roots.0[0], || "Work".to_owned(), |id: &str| Some(vec![id.to_owned()]));
    let tasks = [None, ids("T001")]
        .map(|depends_on| NewTask { title: title(), depends_on, ..NewTask::default() })
        .into();
    let new = NewWorkflow { title: title(), mode: Some(mode), tasks, ..NewWorkflow::default() };
    let workflow =
        scaffold::create_workflow(roots, folder, &new, &Request::by(Actor::User)).unwrap().result.path;
    let run = transact(roots, &workflow, None, |transaction| {
        scaffold::add_run(transaction, &workflow, None, "Work", "make")
    })
    .unwrap();
    let items =
        [(None, None), (Some("I001"), None), (Some("I001"), ids("I002"))].map(|(parent, depends_on)| {
            let new = NewItem {
                title: title(),
                parent_id: parent.map(str::to_owned),
                depends_on,
                ..NewItem::default()
            };
            scaffold::create_item(roots, folder, &new, &Request::by(Actor::User)).unwrap().result.path
        });
    let tasks = ["task-T001-work.md", "task-T002-work.md"].map(|name| folder.join(name));
    // Tasks have the longest lifecycle, so they are picked twice as often.
    [&[workflow, run.result.path][..], &tasks, &tasks, &items].concat()
}

proptest! {
    #![proptest_config(crate::testing::seeded(24))]

    #[test]
    fn accepted_moves_leave_no_errors(
        mode in select(Mode::ALL),
        form in select(&["markdown", "html"][..]),
        steps in prop::collection::vec(any::<(Index, [Index; 2], bool)>(), 20..80),
    ) {
        let folder = tempfile::tempdir().unwrap();
        let roots = Roots(vec![dunce::canonicalize(folder.path()).unwrap()]);
        std::fs::write(roots.0[0].join(".noted-vault.json"), format!(r#"{{"format": "{form}"}}"#)).unwrap();
        let notes = scaffolded(&roots, mode);
        let mut accepted = 0;
        for (note, choices, by_user) in steps {
            let (path, request) = (note.get(&notes), Request::by(if by_user { Actor::User } else { Actor::agent("cli") }));
            let outcome = transact(&roots, path, None, |transaction| {
                let (group, file) = transaction.find(path)?;
                let moves = group.conditions(file, None).unwrap().moves();
                // Onward moves come first, and the lesser of two picks favours them.
                match choices.iter().map(|choice| choice.index(moves.len() + 1)).min().and_then(|at| moves.get(at)) {
                    Some(action) => make_move(transaction, path, action, &request),
                    None => claim(transaction, path, ClaimAction::hold(60)?, &request).map(|claimed| claimed.note),
                }
            });
            accepted += usize::from(outcome.is_ok());
            for found in check::diagnostics(&Selection::of(Loader::disk(), &roots.0, Roots::project_of)) {
                let is_expected = matches!(found.code, Code::DependenciesUnmet | Code::PlanNotApproved | Code::UnfinishedTasks);
                prop_assert!(found.severity == Severity::Info || found.severity == Severity::Warning && is_expected, "{}", found.message);
            }
        }
        prop_assert!(accepted > 0);
    }
}
