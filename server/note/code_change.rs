//! The fingerprint of an approved change to the code. Signatures depend on its format in `docs/reference/approvals.md`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;
const USUAL_MODE: &str = "100644";
const ABSENT: &str = "-";
const AS_IN_BASE: &str = "=";

/// A file's content and mode, as git names them.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct FileVersion {
    pub mode: String,
    /// Its blob; for a submodule, the commit.
    pub object: String,
}

/// `None` where there is no such file.
pub type FileState = Option<FileVersion>;

/// What one approval does to one file.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct FileEdit {
    pub path: String,
    /// For a rename. `in_base` and `before` are of this path then.
    pub old_path: Option<String>,
    pub in_base: FileState,
    /// With the earlier approvals applied to the base.
    pub before: FileState,
    pub after: FileState,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[serde(into = "Stored")]
pub struct CodeChange {
    pub commit: String,
    /// The target branch's commit that it was compared with. Empty if git could not be asked.
    pub base: String,
    /// The commits of the approvals that its branch held, and that its review therefore left out.
    pub earlier: Vec<String>,
    pub files: Vec<FileEdit>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    commit: String,
    base: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    earlier: Vec<String>,
    files: BTreeMap<String, String>,
}

impl FileVersion {
    pub fn is_submodule(&self) -> bool {
        self.mode == "160000"
    }

    /// False for a symlink and a submodule.
    pub fn is_regular(&self) -> bool {
        self.mode.starts_with("100")
    }
}

fn spell(state: &FileState) -> String {
    match state {
        None => ABSENT.to_owned(),
        Some(FileVersion { mode, object }) if mode == USUAL_MODE => object.clone(),
        Some(FileVersion { mode, object }) => format!("{mode}:{object}"),
    }
}

fn parse_state(word: &str) -> Option<FileState> {
    if word == ABSENT {
        return Some(None);
    }
    let (mode, object) = word.split_once(':').unwrap_or((USUAL_MODE, word));
    let is_id = matches!(object.len(), 40 | 64) && object.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_id.then(|| Some(FileVersion { mode: mode.to_owned(), object: object.to_owned() }))
}

impl FileEdit {
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.path.as_str()).chain(self.old_path.as_deref())
    }

    fn spell(&self) -> String {
        let before = if self.before == self.in_base { AS_IN_BASE.to_owned() } else { spell(&self.before) };
        let words = [spell(&self.in_base), before, spell(&self.after)];
        words.into_iter().chain(self.old_path.clone()).collect::<Vec<_>>().join(" ")
    }

    fn parse((path, text): (String, String)) -> Option<FileEdit> {
        let mut words = text.splitn(4, ' ');
        let in_base = parse_state(words.next()?)?;
        let before = match words.next()? {
            AS_IN_BASE => in_base.clone(),
            word => parse_state(word)?,
        };
        let after = parse_state(words.next()?)?;
        Some(FileEdit { path, old_path: words.next().map(str::to_owned), in_base, before, after })
    }
}

impl CodeChange {
    /// It lets nothing through.
    pub fn unknown(commit: &str) -> CodeChange {
        CodeChange { commit: commit.to_owned(), ..CodeChange::default() }
    }

    /// `None` for one that is damaged, or of a later version.
    pub fn parse(json: &str) -> Option<CodeChange> {
        let Stored { version, commit, base, earlier, files } = serde_json::from_str(json).ok()?;
        let files = files.into_iter().map(FileEdit::parse).collect::<Option<_>>()?;
        (version == VERSION).then_some(CodeChange { commit, base, earlier, files })
    }

    /// It differs whenever a review would show other code.
    pub fn revision(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(
            serde_json::json!([&self.commit, Stored::from(self.clone()).files]).to_string().as_bytes(),
        )
    }
}

impl From<CodeChange> for Stored {
    fn from(CodeChange { commit, base, earlier, files }: CodeChange) -> Stored {
        let files = files.iter().map(|file| (file.path.clone(), file.spell())).collect();
        Stored { version: VERSION, commit, base, earlier, files }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_reads_back_and_a_later_version_does_not() {
        let version =
            |mode: &str, digit: &str| Some(FileVersion { mode: mode.into(), object: digit.repeat(40) });
        let renamed = FileEdit {
            path: "new name".into(),
            old_path: Some("old name".into()),
            in_base: None,
            before: version("100644", "a"),
            after: version("100755", "b"),
        };
        let change = CodeChange { files: vec![renamed], ..CodeChange::unknown("c") };
        let json = serde_json::to_string(&change).unwrap();
        assert_eq!(CodeChange::parse(&json), Some(change));
        assert_eq!(CodeChange::parse(&json.replace("\"version\":1", "\"version\":2")), None);
        assert_eq!(CodeChange::parse(&json.replace("aaaa", "HEAD")), None);
    }
}
