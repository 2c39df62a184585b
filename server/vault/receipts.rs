//! The results of a run whose shell could not write the notes. They wait in its own worktree for a writer who can.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::note::{CodeState, CommandResult, MAX_BYTES};

pub const FOLDER: &str = ".agent-notes-results";

#[derive(Serialize, Deserialize)]
pub struct Receipt {
    pub note: PathBuf,
    pub code: Option<CodeState>,
    pub results: Vec<CommandResult>,
}

impl Receipt {
    pub fn leave_in(&self, worktree: &Path) -> io::Result<()> {
        let folder = worktree.join(FOLDER);
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(".gitignore"), "*\n")?;
        let mut file = tempfile::NamedTempFile::new_in(&folder)?;
        serde_json::to_writer(&mut file, self)?;
        let name = format!("{}.json", jiff::Timestamp::now().as_nanosecond());
        file.persist(folder.join(name)).map(drop).map_err(|failure| failure.error)
    }
}

/// Oldest first, each with its file.
pub fn left_in(worktree: &Path) -> Vec<(PathBuf, Receipt)> {
    let read = |entry: fs::DirEntry| {
        let path = entry.path();
        let is_small_file = entry.metadata().is_ok_and(|own| own.is_file() && own.len() <= MAX_BYTES as u64);
        if !is_small_file || path.extension()? != "json" {
            return None;
        }
        Some((path.clone(), serde_json::from_slice(&fs::read(path).ok()?).ok()?))
    };
    let mut receipts: Vec<(PathBuf, _)> =
        fs::read_dir(worktree.join(FOLDER)).into_iter().flatten().flatten().filter_map(read).collect();
    receipts.sort_by(|a, b| a.0.cmp(&b.0));
    receipts
}
