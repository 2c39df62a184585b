//! One run of `init`, and what each of its steps came to.

use std::fs;
use std::path::{Path, PathBuf};

use ssh_key::PublicKey;

use super::project::Project;
use super::text_file::{self, Outcome};
use crate::git;
use crate::vault::locate;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

pub struct Setup {
    pub project: Project,
    /// From the project's root, with `/` between its parts.
    pub folder: String,
    /// The folder of the last run.
    pub former_folder: Option<String>,
    pub approvers: Vec<PublicKey>,
    pub dry_run: bool,
}

pub struct Step {
    pub name: String,
    /// An error gives its cause as a clause.
    pub outcome: Result<Outcome, String>,
    /// What the user's own text in the file keeps from working.
    pub warnings: Vec<&'static str>,
}

impl Step {
    pub(super) fn new(name: impl Into<String>, outcome: Result<Outcome, String>) -> Step {
        Step { name: name.into(), outcome, warnings: Vec::new() }
    }
}

impl Setup {
    pub(super) fn notes(&self) -> PathBuf {
        self.project.root.join(&self.folder).components().collect()
    }

    pub(super) fn make_folder(&self, path: &Path) -> Step {
        let outcome = match path.is_dir() {
            true => Ok(Outcome::Unchanged),
            false if self.dry_run => Ok(Outcome::Created),
            false => fs::create_dir_all(path).map(|()| Outcome::Created),
        };
        let outcome = outcome.map_err(|error| format!("it cannot be made: {error}"));
        Step::new(format!("{}/", self.project.name_of(path)), outcome)
    }

    /// `change` gets the text, which is empty for a new file, and gives the whole new text.
    pub(super) fn edit(
        &self,
        path: impl AsRef<Path>,
        change: impl FnOnce(&str) -> Result<String, String>,
    ) -> Step {
        let path = self.project.root.join(path);
        Step::new(self.project.name_of(&path), text_file::edit(&self.target_of(&path), self.dry_run, change))
    }

    /// The file that `path` leads to, which need not exist yet. Without symlinks, as on Windows, git checks a link
    /// out as a file that holds its target, and anything added to that would break the link for everyone else.
    pub(super) fn target_of(&self, path: impl AsRef<Path>) -> PathBuf {
        let follow = |link: &PathBuf| {
            let as_text =
                || git::is_link(link).then(|| fs::read_to_string(link).ok()).flatten().map(PathBuf::from);
            Some(locate(&link.parent()?.join(fs::read_link(link).ok().or_else(as_text)?)))
        };
        let first = locate(&self.project.root.join(path));
        std::iter::successors(Some(first), follow).take(MAX_LINKS).last().unwrap_or_default()
    }
}
