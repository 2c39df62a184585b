//! A scratch folder of notes, and the command line run in it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use super::{BINARY, text};

pub struct Vault {
    pub root: PathBuf,
    _folder: tempfile::TempDir,
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

fn files_under(root: &Path) -> Vec<PathBuf> {
    let walk = ignore::WalkBuilder::new(root).standard_filters(false).sort_by_file_name(Ord::cmp).build();
    walk.flatten().map(|entry| entry.into_path()).filter(|path| path.is_file()).collect()
}

impl Vault {
    pub fn empty() -> Vault {
        let folder = tempfile::Builder::new().prefix("vault-").tempdir().unwrap();
        Vault { root: dunce::canonicalize(folder.path()).unwrap(), _folder: folder }
    }

    pub fn example() -> Vault {
        let vault = Vault::empty();
        vault.copy_example("");
        vault
    }

    /// An empty vault whose notes will be in this form.
    pub fn of_form(form: &str) -> Vault {
        let vault = Vault::empty();
        vault.write(".noted-vault.json", format!(r#"{{"format":"{form}"}}"#));
        vault
    }

    pub fn copy_example(&self, folder: &str) {
        let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/example");
        for file in files_under(&example) {
            let name = Path::new(folder).join(file.strip_prefix(&example).unwrap());
            self.write(name.to_str().unwrap(), fs::read(file).unwrap());
        }
    }

    /// A path from the root, or the first note that is named after this id.
    pub fn path(&self, name: &str) -> PathBuf {
        if name.contains(['.', '/']) {
            return self.root.join(name);
        }
        let is_named =
            |path: &PathBuf| path.file_name().unwrap().to_string_lossy().contains(&format!("-{name}-"));
        files_under(&self.root).into_iter().find(is_named).unwrap_or_else(|| panic!("no note {name}"))
    }

    pub fn name(&self, name: &str) -> String {
        self.path(name).strip_prefix(&self.root).unwrap().to_str().unwrap().replace(MAIN_SEPARATOR, "/")
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    #[track_caller]
    pub fn replace(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{old:?} is not in {name}:\n{text}");
        self.write(name, text.replacen(old, new, 1));
    }

    pub fn append(&self, name: &str, text: &str) {
        self.write(name, self.read(name) + text);
    }

    pub fn snapshot(&self) -> BTreeMap<PathBuf, String> {
        let read = |path: PathBuf| (path.clone(), String::from_utf8_lossy(&fs::read(path).unwrap()).into());
        files_under(&self.root).into_iter().map(read).collect()
    }

    /// The JSON blocks of a note that the product wrote: the metadata, then the events.
    pub fn blocks(&self, name: &str) -> Vec<Value> {
        let text = self.read(name);
        let is_html = text.starts_with('<');
        let (open, close) = if is_html { ("\"language-json\">", "</code>") } else { ("```json", "\n```") };
        let blocks = text.split(open).skip(1).map(|rest| rest.split(close).next().unwrap());
        let decoded =
            blocks.map(|json| if is_html { html_escape::decode_html_entities(json) } else { json.into() });
        decoded.map(|json| serde_json::from_str(&json).unwrap()).collect()
    }

    pub fn metadata(&self, name: &str) -> Value {
        self.blocks(name).remove(0)
    }

    pub fn last_event(&self, name: &str) -> Value {
        self.blocks(name).pop().unwrap()
    }

    /// A task's status in its note, and in the mirror of `WF001`.
    pub fn statuses(&self, id: &str) -> [String; 2] {
        let workflow = self.metadata("WF001");
        let entry = workflow["tasks"].as_array().unwrap().iter().find(|entry| entry["id"] == id).unwrap();
        [&self.metadata(id), entry].map(|side| side["status"].as_str().unwrap().to_owned())
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        super::git::without_machine_settings(&mut command).args(arguments).current_dir(&self.root);
        command
    }

    pub fn output(&self, command: &mut Command) -> Ran {
        if command.get_current_dir().is_none() {
            command.current_dir(&self.root);
        }
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { code: output.status.code().unwrap_or_else(|| panic!("killed: {stderr}")), stdout, stderr }
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.output(&mut self.command(arguments))
    }

    #[track_caller]
    pub fn ok(&self, arguments: &[&str]) -> String {
        let ran = self.run(arguments);
        assert_eq!(ran.code, 0, "{ran:#?}");
        ran.stdout
    }

    pub fn json(&self, arguments: &[&str]) -> Value {
        let ran = self.run(arguments);
        serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:#?}"))
    }

    /// Moves a note from the command line, and gives its new status or the refusal's code.
    pub fn advance(&self, name: &str, to: &str) -> String {
        let reply = self.json(&["advance", &self.name(name), to, "--json"]);
        reply["status"].as_str().or(reply["error"]["code"].as_str()).unwrap().to_owned()
    }

    #[track_caller]
    pub fn walk(&self, name: &str, steps: &[&str]) {
        steps.iter().for_each(|step| drop(self.ok(&["advance", &self.name(name), step])));
    }

    pub fn diagnostics(&self) -> Vec<Value> {
        self.json(&["check", "--format", "json"])["diagnostics"].as_array().unwrap().clone()
    }

    /// The errors and warnings of `check`.
    pub fn faults(&self) -> Vec<String> {
        let describe = |found: Value| {
            let path = self.root.join(found["path"].as_str().unwrap());
            let content = fs::read_to_string(&path).unwrap_or_default();
            text::fault(path.file_name().unwrap().to_str().unwrap(), &content, &found)
        };
        let mut faults: Vec<_> = self
            .diagnostics()
            .into_iter()
            .filter(|found| found["severity"] != "info")
            .map(describe)
            .collect();
        faults.sort();
        faults
    }
}
