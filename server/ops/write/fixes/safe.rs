//! `check --fix`: applies every fix that decides nothing.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::engine::Group;
use crate::index::NoteFile;
use crate::model::{Reason, Refusal};
use crate::note::Change;
use crate::ops::load::{Selection, Surface};
use crate::ops::write::{Transaction, mirror, transact_in};
use crate::rules::{
    FixAction, FixCommand, {self},
};

/// One fix can bring another fault to light: a comma hides a link, and a link a drift.
/// This leaves room for that, and for other writers getting in between.
const MOST_ROUNDS: usize = 8;

#[derive(Default)]
pub struct Fixed {
    pub count: usize,
    /// Why a note could not be written.
    pub refused: BTreeMap<PathBuf, Refusal>,
}

/// All that one round does to one note.
struct NoteFixes<'a> {
    file: &'a NoteFile,
    count: usize,
    edits: Vec<Change>,
    mirror: Vec<Change>,
}

/// `select` reads the notes afresh. Gives its last reading too, which is of the notes as they are left.
pub fn apply_safe(surface: &dyn Surface, select: impl Fn() -> Selection) -> (Selection, Fixed) {
    let mut fixed = Fixed::default();
    let mut selection = select();
    for _ in 0..MOST_ROUNDS {
        let mut has_changed = false;
        for (folder, mut notes) in plan(&selection) {
            notes.retain(|note| !fixed.refused.contains_key(&*note.file.path));
            has_changed |= write(surface, &folder, &notes, &mut fixed);
        }
        if !has_changed {
            break;
        }
        selection = select();
    }
    (selection, fixed)
}

/// The fixes by the folder whose lock guards them. Each write reads its folder, so a folder gets one.
fn plan(selection: &Selection) -> BTreeMap<PathBuf, Vec<NoteFixes<'_>>> {
    let mut folders: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for group in selection.groups() {
        let notes = plan_group(selection, &group);
        if !notes.is_empty() {
            folders.entry(group.home.folder.to_path_buf()).or_default().extend(notes);
        }
    }
    folders
}

fn plan_group<'a>(selection: &Selection, group: &Group<'a>) -> Vec<NoteFixes<'a>> {
    let mut notes = BTreeMap::new();
    let mut synced = FxHashSet::default();
    for diagnostic in rules::check(group).into_iter().filter(|diagnostic| selection.covers(diagnostic.file)) {
        let Some(fix) = diagnostic.fixes.into_iter().find(|fix| fix.safe) else { continue };
        match fix.action {
            FixAction::Edit(changes) => count_fix(&mut notes, diagnostic.file).edits.extend(changes),
            FixAction::Command(FixCommand::SyncMirror(id)) => {
                // A drift is reported on both of its notes.
                if let Some(workflow) = group.workflow()
                    && let Some(task) = group.node(&id).and_then(|node| node.file)
                    && synced.insert(id)
                {
                    count_fix(&mut notes, workflow).mirror.extend(mirror::changes(workflow, task, true));
                }
            }
            _ => {}
        }
    }
    let mut notes: Vec<_> = notes.into_values().collect();
    for note in &mut notes {
        // Spans go first and from the end, so that no change moves the span of a later one.
        note.edits.sort_by_key(|change| Reverse(change.span()));
    }
    notes
}

fn count_fix<'n, 'a>(
    notes: &'n mut BTreeMap<&'a Path, NoteFixes<'a>>,
    file: &'a NoteFile,
) -> &'n mut NoteFixes<'a> {
    let note = notes.entry(&file.path).or_insert(NoteFixes {
        file,
        count: 0,
        edits: Vec::new(),
        mirror: Vec::new(),
    });
    note.count += 1;
    note
}

/// Returns whether a note is no longer as it was read.
fn write(surface: &dyn Surface, folder: &Path, notes: &[NoteFixes], fixed: &mut Fixed) -> bool {
    if notes.is_empty() {
        return false;
    }
    let outcome = transact_in(surface, folder, |transaction| {
        notes.iter().try_for_each(|note| stage(transaction, note))
    });
    let refusal = match outcome {
        Ok(done) => {
            let written: FxHashSet<_> = done.written.iter().map(PathBuf::as_path).collect();
            let mended = notes.iter().filter(|note| written.contains(&*note.file.path));
            fixed.count += mended.map(|note| note.count).sum::<usize>();
            return !written.is_empty();
        }
        Err(refusal) => refusal,
    };
    if notes.len() > 1 && refusal.code != Reason::Busy {
        // One note that cannot be written must not hold back the others.
        let (first, second) = notes.split_at(notes.len() / 2);
        return write(surface, folder, first, fixed) | write(surface, folder, second, fixed);
    }
    if refusal.code == Reason::Stale {
        return true;
    }
    fixed.refused.extend(notes.iter().map(|note| (note.file.path.to_path_buf(), refusal.clone())));
    false
}

fn stage(transaction: &mut Transaction, note: &NoteFixes) -> Result<(), Refusal> {
    let path = &note.file.path;
    transaction.open_file(path, Some(note.file.note.revision))?;
    if !note.edits.is_empty() {
        transaction.change(path, &note.edits)?;
    }
    mirror::edit(transaction, path, note.mirror.clone())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Code;
    use crate::ops::load::Roots;
    use crate::testing::Fixture;
    use crate::vault::Loader;

    fn select(root: &Path) -> Selection {
        Selection::of(Loader::disk(), &[root.to_owned()], |_, _| root.to_owned())
    }

    fn fix(root: &Path) -> Fixed {
        apply_safe(&Roots(vec![root.to_owned()]), || select(root)).1
    }

    #[test]
    fn faults_that_hide_each_other_are_all_mended_and_a_typed_status_is_not() {
        let fixture = Fixture::parse(
            r#"
            @workflow W draft "tasks": [{"id": "A", "status": "todo",}, {"id": "B", "file": "b.md"},],
            === later/task-A.md
            @task A ready
            @event TaskStatusChanged ready cli "from": "todo",
            @task B todo
            @task C todo
            @item I work
            "#,
        );
        let (after, fixed) = fixture.files.on_disk(fix);
        after.leaves(&[Code::UnrecordedStatus]);
        // Two notes with commas, two links and three entries.
        assert_eq!((fixed.count, fixed.refused.len()), (7, 0));
    }

    #[test]
    fn a_note_that_is_refused_holds_back_no_other() {
        struct AllButB(Roots);
        impl Surface for AllButB {
            fn admit(&self, path: &Path) -> Result<(), Refusal> {
                if path.ends_with("item-B.md") { Err(Refusal::invalid("Not this one.")) } else { Ok(()) }
            }

            fn project(&self) -> std::sync::Arc<crate::index::Index> {
                self.0.project()
            }
        }
        let fixture =
            Fixture::parse(&["A", "B", "C"].map(|id| format!("@item {id} queue \"x\": 1,\n")).concat());
        let (_, fixed) =
            fixture.files.on_disk(|root| apply_safe(&AllButB(Roots(Vec::new())), || select(root)).1);
        assert_eq!((fixed.count, fixed.refused.len()), (2, 1));
    }

    #[test]
    fn it_ends_when_a_fault_keeps_coming_back() {
        let files = Fixture::parse(r#"@item A queue "x": 1,"#).files;
        let (_, fixed) = files.on_disk(|root| {
            let damage_and_select = || {
                files.write_to(root);
                select(root)
            };
            apply_safe(&Roots(Vec::new()), damage_and_select).1
        });
        assert_eq!(fixed.count, MOST_ROUNDS);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_link_into_a_folder_whose_name_is_not_utf8_is_mended_once() {
        use std::os::unix::ffi::OsStrExt;
        let temporary = tempfile::tempdir().unwrap();
        let root = temporary.path().join(std::ffi::OsStr::from_bytes(b"caf\xe9"));
        let source = r#"
            @workflow W draft "tasks": [{"id": "A", "status": "todo", "file": "old.md"}]
            @task A todo
        "#;
        Fixture::parse(source).files.write_to(&root);
        assert_eq!([fix(&root).count, fix(&root).count], [1, 0]);
    }
}
