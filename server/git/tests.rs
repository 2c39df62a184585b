use super::history::{self, CommitId};
use super::{changes, tracked_but_ignored};
use crate::model::Repository;
use crate::testing::TestRepository;

#[test]
fn a_commit_id_is_all_hex_and_whole() {
    assert!(CommitId::parse(&"aB".repeat(20)).is_some() && CommitId::parse(&"0".repeat(64)).is_some());
    assert_eq!([CommitId::parse("abc123"), CommitId::parse(&format!("--{}", "a".repeat(38)))], [None, None]);
}

#[test]
fn changes_name_both_sides_of_a_rename() {
    let repository = TestRepository::new();
    let first = repository.commit(&[("old.txt", "one\ntwo\nthree\n"), ("edited.txt", "a\n")]);
    repository.git("mv old.txt new.txt");
    let second = repository.commit(&[("edited.txt", "b\nc\n"), ("picture", "\0")]);
    let found = changes::between(&repository.root, &first, &second).unwrap();
    let found: Vec<_> =
        found.iter().map(|change| (change.before.as_ref().map(|old| &old.path[..]), change.path())).collect();
    assert_eq!(found, [(Some("edited.txt"), "edited.txt"), (Some("old.txt"), "new.txt"), (None, "picture")]);
}

#[test]
fn branches_share_the_commit_at_which_they_parted() {
    let repository = TestRepository::new();
    let root = &repository.root;
    let base = repository.commit(&[("a", "1")]);
    let on_main = repository.commit(&[("a", "2")]);
    repository.git(&format!("switch --quiet --create side {base}"));
    let on_side = repository.commit(&[("b", "1")]);
    assert_eq!(history::head(root), Some((on_side.clone(), Some("side".into()))));
    assert_eq!(history::merge_base(root, &on_main, &on_side).unwrap(), Some(base.clone()));
    assert!(
        history::contains(root, &on_side, &base).unwrap()
            && !history::contains(root, &on_side, &on_main).unwrap()
    );
    assert!(!history::has_commit(root, &CommitId::parse(&"1".repeat(40)).unwrap()).unwrap());
}

#[test]
fn each_worktree_knows_the_main_one_and_the_others() {
    let repository = TestRepository::new();
    repository.commit(&[]);
    repository.git("worktree add --quiet ../linked");
    let linked_root = repository.root.with_file_name("linked");
    let [main, linked] = [&repository.root, &linked_root].map(|root| Repository::at(root).unwrap());
    assert!(!main.is_linked() && linked.is_linked() && main.common == linked.common);
    assert_eq!([main.others(), linked.others()], [[linked_root.clone()], [repository.root.clone()]]);
    std::fs::remove_dir_all(&linked_root).unwrap();
    assert!(main.others().is_empty());
}

#[test]
fn markdown_that_is_ignored_counts_only_once_it_is_tracked() {
    let repository = TestRepository::new();
    repository.commit(&[(".gitignore", "*.md"), ("kept.md", ""), ("other.md", "")]);
    repository.git("add --force kept.md");
    assert_eq!(tracked_but_ignored(&repository.root), [repository.root.join("kept.md")]);
}
