//! A scratch repository, made with the real git.

use std::path::{Path, PathBuf};

use crate::git::history::{self, CommitId};

pub struct TestRepository {
    pub root: PathBuf,
    _scratch: tempfile::TempDir,
}

impl TestRepository {
    pub fn new() -> TestRepository {
        let scratch = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(scratch.path()).unwrap().join("main");
        std::fs::create_dir(&root).unwrap();
        let repository = TestRepository { root, _scratch: scratch };
        repository.git("init --quiet --initial-branch main");
        repository
    }

    /// The words are split at spaces.
    #[track_caller]
    pub fn git(&self, words: &str) {
        let mut git = crate::git::command(&self.root);
        git.env("GIT_CONFIG_GLOBAL", self.root.join("none")).env("GIT_CONFIG_NOSYSTEM", "1");
        let ran =
            git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(words.split(' '));
        let ran = ran.output().unwrap();
        assert!(ran.status.success(), "git {words}: {}", String::from_utf8_lossy(&ran.stderr));
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.root.join(name);
        std::fs::create_dir_all(path.parent().unwrap_or(Path::new("."))).unwrap();
        std::fs::write(path, text).unwrap();
    }

    pub fn commit(&self, files: &[(&str, &str)]) -> CommitId {
        files.iter().for_each(|(name, text)| self.write(name, text));
        self.git("add --all");
        self.git("commit --quiet --allow-empty --message change");
        history::head(&self.root).unwrap().0
    }
}
