//! The project around a working folder, and the notes' folder in it.

use std::path::{Component, Path, PathBuf};

use super::instructions;
use crate::vault::{Disk, Files, Loader, locate};

const USUAL_FOLDER: &str = "notes";

pub struct Project {
    /// The top of the git worktree. Outside git, the nearest folder that was set up, else the working folder.
    pub root: PathBuf,
    pub is_in_git: bool,
    pub working_folder: PathBuf,
}

fn folder_recorded_in(root: &Path) -> Option<String> {
    instructions::folder_in(&Disk.read(&root.join(instructions::FILE)).ok()?).map(str::to_owned)
}

impl Project {
    pub fn around(working_folder: &Path) -> Result<Project, String> {
        let here = dunce::canonicalize(working_folder)
            .map_err(|error| format!("`{}` cannot be read: {error}.", working_folder.display()))?;
        if let Some(checkout) = &Loader::disk().settings_of(&here).checkout {
            return Ok(Project { root: checkout.to_path_buf(), is_in_git: true, working_folder: here });
        }
        let root = here.ancestors().find(|folder| folder_recorded_in(folder).is_some()).unwrap_or(&here);
        Ok(Project { root: root.to_owned(), is_in_git: false, working_folder: here })
    }

    pub fn folder_of_last_run(&self) -> Option<String> {
        folder_recorded_in(&self.root)
    }

    /// The folder that the config names, else the one that an earlier `init` wrote into the instructions.
    pub fn recorded_folder(&self) -> Option<String> {
        let named = Loader::disk().settings_of(&self.root).notes_dir.clone();
        let named = named.filter(|notes| notes.starts_with(&self.root));
        named.map(|notes| self.name_of(&notes)).or_else(|| folder_recorded_in(&self.root))
    }

    /// The notes' folder, if `named` spells it as the clients' files do and leads to nothing from here. A client
    /// that is started in a subfolder starts the server there too.
    pub fn folder_named_from_top(named: &Path) -> Option<PathBuf> {
        let project = Project::around(Path::new(".")).ok().filter(|_| !named.exists())?;
        let configured = Loader::disk().settings_of(&project.working_folder).notes_dir.clone();
        let recorded = || Some(project.root.join(project.recorded_folder()?));
        configured.map(|notes| notes.to_path_buf()).or_else(recorded).filter(|notes| notes.ends_with(named))
    }

    /// The notes' folder as the project's files will spell it.
    pub fn folder(&self, asked: Option<&Path>) -> Result<String, String> {
        let recorded = self.recorded_folder();
        let asked = asked.unwrap_or(Path::new(recorded.as_deref().unwrap_or(USUAL_FOLDER)));
        let refusal = |cause| Err(format!("`{}` cannot be the notes' folder: {cause}.", asked.display()));
        let path = if asked.is_absolute() { locate(asked) } else { self.root.join(asked) };
        if !path.starts_with(&self.root) || path.components().any(|part| part == Component::ParentDir) {
            return refusal("it must be inside the project, and named without `..`");
        }
        if path.ancestors().any(|step| Disk.exists(step) && !step.is_dir()) {
            return refusal("a file is in its place");
        }
        let name = self.name_of(&path);
        // Clients expand `$`, and the rest would end the quotes that the name is written in.
        let is_special = |c: char| c.is_control() || "$\"`\\<>\u{fffd}".contains(c);
        if name.starts_with('-') || name.contains(is_special) {
            return refusal("its name must be UTF-8, not start with `-`, and have none of $ \" ` \\ < >");
        }
        Ok(name)
    }

    /// From the root, if it is inside.
    pub(super) fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(&self.root).map_or_else(|_| path.display().to_string(), spelled)
    }
}

/// A relative path as a committed file has it, the same on every system.
pub(super) fn spelled(relative: &Path) -> String {
    let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
    if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
}
