//! The notes directory, for one call. No name that an agent gives leads out of it, or to a hidden note.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;

use super::served::Served;
use crate::config::access::Access;
use crate::index::{Index, NoteFile};
use crate::model::paths::{is_markdown, name_of};
use crate::model::wording::excerpt;
use crate::model::{Actor, Kind, Reason, Refusal};
use crate::ops::load::lookup::NoteId;
use crate::ops::load::{Selection, Surface, Work};
use crate::ops::show::code::Caller;
use crate::ops::write::renewal;
use crate::vault::policies::Policies;
use crate::vault::{Loader, locate, walk};

pub struct Directory {
    pub root: PathBuf,
    pub served: Arc<Served>,
    /// Who calls.
    pub actor: Actor,
    /// Set where the call names its worktree.
    caller: Option<Caller>,
    policies: Policies,
}

fn not_found(name: &str) -> Refusal {
    let message =
        format!("No such note has the path or id `{}`. `get_context` lists what there is.", excerpt(name));
    Refusal::new(Reason::NotFound, message)
}

impl Directory {
    pub fn open(served: Arc<Served>, actor: Actor) -> Result<Directory, Refusal> {
        let root = served.root.clone();
        let policies = Policies::default();
        policies.access(&root, &root)?;
        Ok(Directory { actor, root, served, caller: None, policies })
    }

    /// One server may serve agents in several worktrees.
    pub fn in_worktree(self, worktree: Option<&str>) -> Result<Directory, Refusal> {
        let given = worktree.filter(|path| !path.is_empty());
        Ok(Directory {
            caller: given.map(|path| Caller::in_worktree(Path::new(path), &self.root)).transpose()?,
            ..self
        })
    }

    pub fn caller(&self) -> &Caller {
        self.caller.as_ref().unwrap_or(&self.served.caller)
    }

    pub fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(&self.root)
            .unwrap_or(path)
            .iter()
            .map(|part| part.to_string_lossy())
            .collect::<Vec<_>>()
            .join("/")
    }

    fn path(&self, name: &str) -> Result<PathBuf, Refusal> {
        let climbs = Path::new(name).components().any(|part| part == Component::ParentDir);
        let joined = Loader::disk().joined(&self.root, Path::new(name));
        let path =
            if joined.is_dir() { dunce::canonicalize(&joined).unwrap_or(joined) } else { locate(&joined) };
        // An agent may well name the copy that it sees in its own worktree.
        let path = if path.starts_with(&self.root) { path } else { Loader::disk().live_path(&path) };
        if climbs || name.contains(char::is_control) || self.real_path_inside(&path).is_none() {
            return Err(Refusal::invalid(format!(
                "`{}` is not a path inside the notes directory. Give one relative to it, without `..`.",
                excerpt(name)
            )));
        }
        Ok(path)
    }

    /// `None` also for a dangling symlink on the way, which cannot be resolved.
    fn real_path_inside(&self, path: &Path) -> Option<PathBuf> {
        let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok())?;
        let mut real = dunce::canonicalize(existing).ok()?;
        real.extend(path.strip_prefix(existing).ok()?);
        real.starts_with(&self.root).then_some(real)
    }

    /// For a file or folder that need not exist. A symlink gets no more than its target does.
    fn access(&self, path: &Path) -> Access {
        let of = |path: &Path| self.policies.access(path, path).unwrap_or(Access::Hidden);
        self.real_path_inside(path).map_or(Access::Hidden, |real| of(&real).min(of(path)))
    }

    /// A note or folder to read; without a name, the whole directory.
    pub fn existing(&self, name: Option<&str>) -> Result<PathBuf, Refusal> {
        let name = name.unwrap_or_default();
        let path = self.path(name)?;
        if path == self.root || path.exists() && self.access(&path) != Access::Hidden {
            return Ok(path);
        }
        Err(Refusal::new(Reason::NotFound, format!("`{}` does not exist.", excerpt(name))))
    }

    pub fn folder_to_write(&self, name: &str) -> Result<PathBuf, Refusal> {
        let folder = self.path(name)?;
        self.admit(&folder).map(|()| folder)
    }

    /// A note by its path, or by an id that only one note of these kinds has, in this workflow if one is given.
    pub fn note(&self, name: &str, workflow_id: Option<&str>, kinds: &[Kind]) -> Result<PathBuf, Refusal> {
        let path = self.path(name)?;
        let with_extension = || self.path(&format!("{name}.md")).ok().filter(|path| path.is_file());
        if let Some(path) = Some(path).filter(|path| is_markdown(path)).or_else(with_extension) {
            // A hidden note gets the answer of one that is not there.
            let missing = || Refusal::new(Reason::NotFound, format!("`{}` does not exist.", name_of(&path)));
            return if self.access(&path) == Access::Hidden { Err(missing()) } else { Ok(path) };
        }
        let is_meant = |file: &NoteFile| {
            file.note.kind.is_some_and(|kind| kinds.contains(&kind))
                && workflow_id.is_none_or(|id| file.workflow_id() == Some(id))
                && self.shows(file)
        };
        let id = NoteId::parse(name).ok_or_else(|| not_found(name))?;
        id.find(&self.project(), &self.actor, is_meant, |path| self.name_of(path))?
            .ok_or_else(|| not_found(name))
    }

    /// The claims of servers that have ended are ended first, so that their work is free.
    pub fn work(&self, folder: &Path) -> Arc<Work> {
        let work = self.work_as_written(folder);
        let has_changed = renewal::follow_servers(self, &work, |server| self.served.is_running(server));
        if has_changed { self.work_as_written(folder) } else { work }
    }

    fn work_as_written(&self, folder: &Path) -> Arc<Work> {
        if folder == self.root {
            return self.served.kept.lock().work(Timestamp::now());
        }
        let selection = Selection::of(Loader::disk(), &[folder.to_owned()], |_, _| self.root.clone());
        Arc::new(Work::of(selection.index, Timestamp::now()))
    }

    fn access_to_note(&self, file: &NoteFile) -> Access {
        let is_inside = file.link_target.as_deref().unwrap_or(&file.path).starts_with(&self.root);
        if is_inside { self.policies.access_to_note(file) } else { Access::Hidden }
    }

    /// Whether an indexed note may be in a reply: it is really inside, and not hidden.
    pub fn shows(&self, file: &NoteFile) -> bool {
        self.access_to_note(file) != Access::Hidden
    }

    pub fn may_write(&self, file: &NoteFile) -> bool {
        self.access_to_note(file) == Access::ReadWrite
    }

    /// Unlike `shows`, this is false for a note that is merely outside.
    pub fn policy_hides(&self, file: &NoteFile) -> bool {
        self.policies.access_to_note(file) == Access::Hidden
    }
}

impl Surface for Directory {
    fn agent(&self) -> Option<&Actor> {
        Some(&self.actor)
    }

    fn admit(&self, path: &Path) -> Result<(), Refusal> {
        if self.real_path_inside(path).is_none() {
            return Err(Refusal::invalid(format!(
                "`{}` leads out of the notes directory, so nothing was written.",
                name_of(path)
            )));
        }
        let what = match self.access(path) {
            Access::ReadWrite => return Ok(()),
            Access::ReadOnly => format!("`{}`", name_of(path)),
            Access::Hidden => "there".to_owned(),
        };
        let message =
            format!("The vault's access policy does not let agents write {what}, so nothing was written.");
        Err(Refusal::new(Reason::AccessDenied, message))
    }

    fn would_find(&self, path: &Path) -> bool {
        path.parent() == Some(&self.root) || walk::would_reach(&self.root, path)
    }

    fn index_of(&self, loader: &Loader, folder: &Path) -> Index {
        self.served.folders.lock().index(loader, folder)
    }

    fn project(&self) -> Arc<Index> {
        self.served.kept.lock().index()
    }
}
