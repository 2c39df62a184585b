use std::path::Path;

use super::{Index, NoteFile};
use crate::testing::Fixture;

fn index(source: &str) -> Index {
    Fixture::parse(source).files.select().index
}

fn governed(index: &Index, workflow: &str) -> String {
    let home = index.get(Path::new(workflow)).unwrap().group_key();
    let mut ids: Vec<_> = index.members_at_home(&home).into_iter().map(NoteFile::id).collect();
    ids.sort_unstable();
    ids.concat()
}

#[test]
fn a_workflow_governs_a_task_in_another_folder_only_if_its_mirror_names_the_file() {
    let plan = |tasks: &str| format!("=== a/wf.md\n@workflow W draft {tasks}\n=== b/task.md\n@task T todo");
    assert_eq!(governed(&index(&plan("")), "/notes/a/wf.md"), "TW");
    assert_eq!(governed(&index(&plan("\"tasks\": []")), "/notes/a/wf.md"), "W");
}

#[test]
fn namesakes_in_two_folders_keep_their_own_tasks() {
    let index = index(
        "=== a/wf.md\n@workflow W draft\n=== a/task.md\n@task A todo
        === b/wf.md\n@workflow W draft\n=== b/task.md\n@task B todo",
    );
    assert_eq!([governed(&index, "/notes/a/wf.md"), governed(&index, "/notes/b/wf.md")], ["AW", "BW"]);
}

#[test]
fn a_change_touches_its_own_group_and_leaves_a_copy_of_the_index_as_it_was() {
    let mut index =
        index("=== a/item.md\n@item A queue\n=== a/other.md\n@item C queue\n=== b/item.md\n@item B queue");
    assert_eq!(index.take_touched().len(), 2);
    let copy = index.clone();
    index.remove(Path::new("/notes/a/item.md"));
    let touched: Vec<_> = index.take_touched().into_iter().map(|home| home.folder).collect();
    assert_eq!(touched, [Path::new("/notes/a").into()]);
    assert_eq!((index.files().count(), copy.files().count()), (2, 3));
    assert!(index.take_touched().is_empty());
}

#[test]
fn a_config_names_the_notes_folder_for_all_under_it_but_another_project() {
    let source = "=== .agent-notes.yaml\nnotes_dir: ./docs/plans
        === docs/plans/inner/.agent-notes.yaml\nexclude: []
        === vendor/.agent-notes.yaml\nexclude: []";
    let loader = Fixture::parse(source).files.select().loader;
    let has_it = |folder: &str| {
        loader.settings_of(&Path::new("/notes").join(folder)).notes_dir.as_deref()
            == Some(Path::new("/notes/docs/plans"))
    };
    assert_eq!(["", "src/deep", "docs/plans/inner", "vendor"].map(has_it), [true, true, true, false]);
}
