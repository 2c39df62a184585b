use rustc_hash::FxHashMap;

use super::versions::object_id;
use super::{Comparison, FileHistory, Tree, Versions};
use crate::note::{CodeChange, FileEdit, FileState, FileVersion};

/// One letter stands for one line.
fn text(letters: &str) -> Vec<u8> {
    letters.bytes().flat_map(|letter| [letter, b'\n']).collect()
}

fn state(letters: &str) -> FileState {
    Some(FileVersion { mode: "100644".into(), object: object_id(&text(letters), "") })
}

fn edit(path: &str, before: &str, after: &str) -> FileEdit {
    FileEdit {
        path: path.into(),
        old_path: None,
        in_base: state(before),
        before: state(before),
        after: state(after),
    }
}

fn approval(commit: &str, files: &[FileEdit]) -> CodeChange {
    CodeChange { base: "base".into(), files: files.to_vec(), ..CodeChange::unknown(commit) }
}

/// A repository that has these texts.
fn versions(texts: &[&str]) -> Versions {
    let blobs: FxHashMap<_, _> = texts.iter().map(|own| (object_id(&text(own), ""), text(own))).collect();
    Versions::new(move |object| blobs.get(object).cloned())
}

/// Each of `files` is its path, its text in the base, and its text on the branch.
fn unapproved(files: &[(&str, &str, &str)], approvals: &[CodeChange], other_texts: &[&str]) -> Vec<String> {
    let base: Tree =
        files.iter().filter_map(|(path, old, _)| Some((path.to_string(), state(old)?))).collect();
    let edits: Vec<_> = files
        .iter()
        .filter(|(_, old, new)| old != new)
        .map(|(path, old, new)| edit(path, old, new))
        .collect();
    let texts: Vec<_> =
        files.iter().flat_map(|(_, old, new)| [*old, *new]).chain(other_texts.iter().copied()).collect();
    Comparison::new(&base, &edits, &[]).unapproved(approvals, |_| false, &mut versions(&texts))
}

#[test]
fn an_object_id_is_gits() {
    assert_eq!(object_id(b"", ""), "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391");
}

#[test]
fn only_the_file_that_changed_after_the_approval_is_named() {
    let approved = [approval("1", &[edit("x", "abc", "aBc"), edit("y", "d", "D")])];
    assert!(unapproved(&[("x", "abc", "aBc"), ("y", "d", "D")], &approved, &[]).is_empty());
    assert_eq!(unapproved(&[("x", "abc", "aBc"), ("y", "d", "E")], &approved, &["D"]), ["y"]);
}

#[test]
fn leaving_out_a_part_of_an_approval_is_a_change() {
    let approved = [approval("1", &[edit("code", "a", "A"), edit("test", "t", "T")])];
    assert!(!unapproved(&[("code", "a", "A"), ("test", "t", "t")], &approved, &["T"]).is_empty());
}

#[test]
fn a_rebased_edit_is_recognised_although_its_text_is_gone() {
    let approved = [approval("1", &[edit("x", "abcde", "Abcde")])];
    assert!(unapproved(&[("x", "abcdE", "AbcdE")], &approved, &["abcde"]).is_empty());
    assert_eq!(unapproved(&[("x", "abcdE", "AbCdE")], &approved, &["abcde"]), ["x"]);
}

#[test]
fn the_same_lines_in_another_place_are_not_approved() {
    let approved = [approval("1", &[edit("x", "abab", "aXbab")])];
    assert_eq!(unapproved(&[("x", "abab", "abaXb")], &approved, &["aXbab"]), ["x"]);
}

#[test]
fn two_approvals_combine_unless_they_conflict() {
    let of = |first, second| {
        [approval("1", &[edit("x", "abc", first)]), approval("2", &[edit("x", "abc", second)])]
    };
    assert!(unapproved(&[("x", "abc", "AbC")], &of("Abc", "abC"), &["Abc", "abC"]).is_empty());
    assert_eq!(unapproved(&[("x", "abc", "AZbc")], &of("Abc", "Zbc"), &["Abc", "Zbc"]), ["x"]);
}

#[test]
fn a_copy_is_found_although_the_file_has_changed_again() {
    let mut history = FileHistory::default();
    for (commit, old, new) in
        [("later", "AbcdE", "ZbcdE"), ("copy", "abcdE", "AbcdE"), ("other", "abcde", "abcdE")]
    {
        history.add(commit.into(), [("x".to_owned(), [state(old), state(new)])].into_iter());
    }
    let versions = &mut versions(&["abcde", "abcdE", "AbcdE", "ZbcdE"]);
    assert!(history.has_copy(&approval("1", &[edit("x", "abcde", "Abcde")]), versions));
    assert!(!history.has_copy(&approval("2", &[edit("x", "abcde", "abCde")]), versions));
}
