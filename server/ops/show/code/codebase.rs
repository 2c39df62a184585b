//! One reading of a repository: its branches, its target branch and its files.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use super::caller::checkout_around;
use crate::engine::code::Versions;
use crate::git::changes::LARGEST_TEXT;
use crate::git::history::{self, Branch, CommitId};
use crate::git::{Blob, Blobs, Failure};
use crate::index::NoteFile;
use crate::model::Repository;
use crate::model::wording::excerpt;
use crate::note::CodeState;
use crate::vault::Loader;

/// Why code cannot be shown, in sentences for a person.
pub(super) struct Problem(pub String);

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Problem {
        Problem(format!("The code cannot be shown, as {}.", failure.to_string().trim_end_matches('.')))
    }
}

pub(super) struct Codebase {
    pub repository: Repository,
    pub branches: Vec<Branch>,
    /// The name of the branch that work is merged into.
    pub target: Option<String>,
    pub loader: Loader,
    pub versions: Versions,
    blobs: Rc<RefCell<Blobs>>,
}

impl Codebase {
    pub fn of_note(file: &NoteFile) -> Result<Codebase, Problem> {
        let Some(checkout) = checkout_around(&file.path) else {
            return Err(Problem(
                "These notes are not in a git repository, so the code cannot be shown.".into(),
            ));
        };
        let removed =
            "These notes are in a worktree that was removed from its repository. Open them in another.";
        let repository = Repository::at(&checkout).ok_or_else(|| Problem(removed.into()))?;
        Ok(Codebase::open(repository, file.settings.config.target_branch.clone())?)
    }

    pub fn open(repository: Repository, target: Option<String>) -> Result<Codebase, Failure> {
        let branches = history::branches(&repository.checkout)?;
        let blobs = Rc::new(RefCell::new(Blobs::open(&repository.checkout)?));
        let source = blobs.clone();
        let versions = Versions::new(move |object| source.borrow_mut().read(object, LARGEST_TEXT).ok()?);
        let mut codebase =
            Codebase { repository, branches, target: None, loader: Loader::disk(), versions, blobs };
        codebase.target = target.or_else(|| codebase.usual_target());
        Ok(codebase)
    }

    /// The default branch of `origin`, else `main` or `master`, else the one that the repository's head names.
    fn usual_target(&self) -> Option<String> {
        let exists = |name: &&str| self.branches_named(name).next().is_some();
        let default = self.branches_named("HEAD").find_map(|head| head.target.as_deref());
        let default = default.and_then(|name| name.strip_prefix("refs/remotes/origin/"));
        let usual = default.into_iter().chain(["main", "master"]).find(exists).map(str::to_owned);
        usual.or_else(|| history::main_head(&self.repository).filter(|name| exists(&name.as_str())))
    }

    pub fn checkout(&self) -> &Path {
        &self.repository.checkout
    }

    /// The local branch of that name, then the one on `origin`.
    pub fn branches_named(&self, name: &str) -> impl Iterator<Item = &Branch> + use<'_> {
        let names = [format!("refs/heads/{name}"), format!("refs/remotes/origin/{name}")];
        names.into_iter().filter_map(|name| self.branches.iter().find(|branch| branch.name == name))
    }

    pub fn target_branches(&self) -> impl Iterator<Item = &Branch> {
        self.target.iter().flat_map(|name| self.branches_named(name))
    }

    pub fn target_tips(&self) -> Vec<CommitId> {
        let mut tips: Vec<_> = self.target_branches().map(|branch| branch.tip.clone()).collect();
        tips.dedup();
        tips
    }

    /// A text that the approvals make of a file need not be in the repository.
    pub fn blob(&self, object: &str, largest: usize) -> Result<Blob, Failure> {
        match self.versions.known(object) {
            Some(text) => Ok(Blob::Bytes(text.to_vec())),
            None => self.blobs.borrow_mut().find(object, largest),
        }
    }

    /// `which` says what commit it is, as in "the submitted commit".
    pub fn find_commit(&self, state: &CodeState, which: &str) -> Result<CommitId, Problem> {
        let Some(commit) = CommitId::parse(&state.commit) else {
            let written = excerpt(&state.commit);
            return Err(Problem(format!(
                "The log gives `{written}` as the {which} commit, which is not a commit id."
            )));
        };
        if history::has_commit(self.checkout(), &commit)? {
            return Ok(commit);
        }
        let branch = state.branch.as_ref().map_or("it".to_owned(), |branch| format!("`{}`", excerpt(branch)));
        Err(Problem(format!(
            "The {which} commit `{}` is not in this repository. Fetch {branch} from where the work was done.",
            commit.short()
        )))
    }
}
