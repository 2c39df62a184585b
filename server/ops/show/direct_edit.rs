//! An agent's edit of a file with a tool of its own: whether it may be made, and what it has broken.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config::is_config;
use crate::engine::direct_edit::{Forbidden, Version, forbidden};
use crate::index::NoteFile;
use crate::model::Severity;
use crate::model::paths::{is_markdown, name_of};
use crate::note::{Document, MAX_BYTES};
use crate::ops::load::{Roots, Selection};
use crate::ops::show::check::{ListedDiagnostic, diagnostics};
use crate::vault::policies::is_policy;
use crate::vault::{Disk, Files, Loader, Replaced, locate};

/// A file that is a config or could be a note.
pub struct EditedFile {
    path: PathBuf,
    /// Empty when the file does not exist, or is not text.
    pub text: String,
}

impl EditedFile {
    /// `None` for any other file, which is not read. A symlink counts by its own name and by its target's.
    pub fn at(path: &Path) -> Option<EditedFile> {
        let matters = |path: &PathBuf| is_config(path) || is_policy(path) || is_markdown(path);
        let path =
            Some(locate(path)).filter(matters).or_else(|| dunce::canonicalize(path).ok().filter(matters))?;
        Some(EditedFile { text: Disk.read(&path).unwrap_or_default(), path })
    }

    fn version<'a>(&'a self, text: &'a str) -> Option<Version<'a>> {
        Document::read(name_of(&self.path), text)
            .filter(|_| text.len() <= MAX_BYTES)
            .as_ref()
            .map(Version::of)
    }

    /// Whether the file is a config, or a note now or with this text.
    pub fn is_ours(&self, after: Option<&str>) -> bool {
        !is_markdown(&self.path)
            || [Some(&*self.text), after].into_iter().flatten().any(|text| self.version(text).is_some())
    }

    /// The notes' folder, if this is a note outside it.
    pub fn notes_dir_without_it(&self) -> Option<PathBuf> {
        self.version(&self.text)?;
        Loader::disk().notes_dir_without(&Loader::disk().live_path(&self.path))
    }

    /// Why the file may not get this text, and what to do instead.
    pub fn objection(&self, after: &str) -> Option<String> {
        if is_config(&self.path) || is_policy(&self.path) {
            return (after != self.text).then(|| explain(&Forbidden::Config));
        }
        let (old, new) = (self.version(&self.text), self.version(after));
        old.as_ref().or(new.as_ref())?;
        let settings = Loader::disk().settings_of_file(&self.path);
        if settings.excludes(&self.path) {
            return None;
        }
        if let Some(found) = forbidden(old.as_ref(), new.as_ref()) {
            return Some(explain(&found));
        }
        let file = |version: Version| NoteFile::new(&self.path, &settings, version.note);
        let (old, new) = (old.map(file), file(new?));
        let within_limits = new.require_within_limits(old.as_ref().map(|old| &old.note));
        let resources = old.as_ref().unwrap_or(&new).exclusive_keys();
        within_limits
            .and_then(|()| new.require_no_new_resource(&resources))
            .err()
            .map(|refusal| refusal.message)
    }

    /// The errors and warnings in the file's folder that were not there while it held `before`.
    pub fn new_diagnostics<T>(&self, before: &str, present: impl Fn(&ListedDiagnostic) -> T) -> Vec<T> {
        if self.version(&self.text).is_none() && self.version(before).is_none() {
            return Vec::new();
        }
        let folder = self.path.parent().unwrap_or(&self.path);
        let notes: Vec<_> = Disk.list(folder).files.into_iter().map(|file| file.path).collect();
        let select = |loader| Selection::of(loader, &notes, Roots::project_of);
        let earlier = Loader::new(Arc::new(Replaced { path: self.path.clone(), text: before.to_owned() }));
        let (earlier, now) = (select(earlier), select(Loader::disk()));
        let mut known = diagnostics(&earlier);
        let mut new = Vec::new();
        for found in diagnostics(&now).iter().filter(|found| found.severity <= Severity::Warning) {
            // Not by position, which the edit has shifted.
            let is_same = |old: &ListedDiagnostic| {
                (old.spot.path, old.code, &old.message) == (found.spot.path, found.code, &found.message)
            };
            match known.iter().position(is_same) {
                Some(at) => drop(known.remove(at)),
                None => new.push(present(found)),
            }
        }
        new
    }
}

fn explain(forbidden: &Forbidden) -> String {
    let (effect, instead) = match forbidden {
        Forbidden::Status => (
            "change the note's status",
            "Call advance_agent_state, start_work or submit_work, or revise_plan to drop a task. A required gate is the user's to approve.",
        ),
        Forbidden::Role => ("change the item's role", "Call advance_item, start_work or submit_work."),
        Forbidden::MirroredStatus => (
            "change a task's status in the workflow's list",
            "Call advance_agent_state on the task, or revise_plan to add one; the list follows.",
        ),
        Forbidden::Mode => (
            "change the workflow's approval mode",
            "Only the user can: ask them to run `agent-notes edit WORKFLOW --mode MODE`.",
        ),
        Forbidden::Log => (
            "change the note's log",
            "Call append_agent_event or submit_work to add evidence, or advance_agent_state to move. Past events stay as they are.",
        ),
        Forbidden::Identity => (
            "change the note's type, id or workflow",
            "Call revise_plan to drop a task and add another, or ask the user to rename it in their editor.",
        ),
        Forbidden::Removal => (
            "leave a file that is no longer a note",
            "Keep its metadata and its log. Call upsert_note or submit_work to write a section, or revise_plan to drop a task.",
        ),
        Forbidden::Damage(cause) => {
            return format!(
                "This edit would leave a note that cannot be read. {cause} \
                 Call upsert_note, revise_plan or update_item to change it."
            );
        }
        Forbidden::NewWithHistory => (
            "make a note that already has a log, or a later status than the first",
            "Call create_agent_workflow, add_agent_task, add_agent_run or create_item.",
        ),
        Forbidden::Config => {
            ("change the config of agent-notes", "No tool does that: ask the user to make the change.")
        }
    };
    format!("This edit would {effect}. {instead}")
}
