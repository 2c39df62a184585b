use std::path::Path;

use super::{Client, Outcome, Project, Setup};
use crate::testing::TestRepository;

/// The names of the files that were written, or left untouched for an error.
fn run(repository: &TestRepository, folder: Option<&str>) -> (Vec<String>, Vec<String>) {
    let project = Project::around(&repository.root).unwrap();
    let setup = Setup {
        folder: project.folder(folder.map(Path::new)).unwrap(),
        former_folder: project.folder_of_last_run(),
        approvers: Vec::new(),
        dry_run: false,
        project,
    };
    let (mut written, mut failed) = (Vec::new(), Vec::new());
    for step in setup.run(&[Client::Claude, Client::Codex]) {
        match step.outcome {
            Ok(Outcome::Created | Outcome::Updated) => written.push(step.name),
            Err(_) => failed.push(step.name),
            Ok(_) => {}
        }
    }
    (written, failed)
}

fn read(repository: &TestRepository, name: &str) -> String {
    std::fs::read_to_string(repository.root.join(name)).unwrap()
}

#[test]
fn a_second_run_writes_nothing() {
    let repository = TestRepository::new();
    assert!(run(&repository, Some("docs/plans")).0.contains(&".agent-notes.yaml".to_owned()));
    assert_eq!(run(&repository, None), (vec![], vec![]));
}

#[test]
fn another_folder_reaches_the_config_and_every_client() {
    let repository = TestRepository::new();
    run(&repository, None);
    run(&repository, Some("our plans"));
    for name in [".agent-notes.yaml", ".mcp.json", ".codex/config.toml"] {
        let text = read(&repository, name);
        assert!(text.contains("\"our plans\"") && !text.contains("\"notes\""), "{text}");
    }
}

#[test]
fn the_users_own_text_stays_and_a_broken_file_stops_no_other() {
    let repository = TestRepository::new();
    repository.write(".agent-notes.yaml", "required_gates: [plan] # ours\n");
    repository.write(".mcp.json", "{ broken");
    let (written, failed) = run(&repository, None);
    assert_eq!(
        (failed, read(&repository, ".mcp.json")),
        (vec![".mcp.json".to_owned()], "{ broken".to_owned())
    );
    assert_eq!(read(&repository, ".agent-notes.yaml"), "required_gates: [plan] # ours\n\nnotes_dir: notes\n");
    assert!(written.contains(&".codex/config.toml".to_owned()));
}

#[test]
fn the_notes_folder_must_be_a_plain_name_inside_the_project() {
    let repository = TestRepository::new();
    repository.write("file", "");
    let project = Project::around(&repository.root).unwrap();
    for name in ["../out", "file/notes", "$HOME", "-x"] {
        assert!(project.folder(Some(Path::new(name))).is_err(), "{name}");
    }
}
