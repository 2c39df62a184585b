//! A new config, or the notes' folder and the approvers that the one in force lacks.

use std::path::{Path, PathBuf};

use ssh_key::PublicKey;

use super::text_file::with_paragraph;
use super::{Setup, Step};
use crate::config::keys::root::NOTES_DIR;
use crate::config::{Config, OWN_NAME, governed_by};
use crate::index::FolderSettings;
use crate::model::Worktrees;
use crate::note::BOM;
use crate::setup::project::spelled;
use crate::vault::{Disk, Files};

pub fn read_public_key(path: &Path) -> Result<PublicKey, String> {
    let name = path.display();
    let text = Disk.read(path).map_err(|error| format!("`{name}` cannot be read: {error}."))?;
    if text.contains("PRIVATE KEY") {
        return Err(format!("`{name}` is a private key, which must stay secret. Give its `.pub` file."));
    }
    let line = text.trim_start_matches(BOM).trim();
    let key = PublicKey::from_openssh(line).ok().filter(|_| !line.contains('\n'));
    key.ok_or_else(|| format!("`{name}` is not one OpenSSH public key, such as `ssh-ed25519 AAAA… name`."))
}

/// A new config shares the notes, so it and they belong in the main worktree, whose config the others follow.
pub fn live_folder(setup: &Setup, settings: &FolderSettings) -> PathBuf {
    let notes = setup.notes();
    let is_new = settings.config.path.is_none();
    if is_new { settings.twin_in_main(&notes) } else { settings.live_twin(&notes) }.unwrap_or(notes)
}

pub fn step(setup: &Setup, settings: &FolderSettings) -> Step {
    if let Some(path) = &settings.config.path {
        let notes = if settings.borrows_config { settings.twin_in_main(&setup.notes()) } else { None };
        let notes = notes.unwrap_or_else(|| setup.notes());
        let folder = spelled(notes.strip_prefix(governed_by(path)).unwrap_or(&notes));
        return setup
            .edit(path, |text| with_notes_dir(path, with_approvers(path, text, &setup.approvers)?, &folder));
    }
    let main = settings.repository.as_ref().map(|repository| repository.main.as_ref());
    let is_bare = main == Some(None);
    let path = main.flatten().unwrap_or(&setup.project.root).join(OWN_NAME);
    let text = template(&setup.folder, if is_bare { Worktrees::Branch } else { Worktrees::Shared });
    setup.edit(&path, |_| with_approvers(&path, &text, &setup.approvers))
}

fn template(folder: &str, worktrees: Worktrees) -> String {
    let folder = yaml_string(folder);
    format!(
        "\
# The settings of agent-notes. `agent-notes check` reports a wrong entry.

# Where the notes are. Commands, editors and agents use this folder from anywhere in the project.
notes_dir: {folder}

# The gates that only you can approve, whatever mode a workflow names. The third is `action`, for commands.
required_gates: [plan, review]

# An item, such as a small fix outside any plan, ends only with your approval too.
items_need_approval: true

# shared: all git worktrees use the notes of the main one. branch: each has its own, and they merge with the code.
worktrees: {worktrees}

# To have approvals signed, run: agent-notes init --approver KEY.pub
"
    )
}

fn yaml_string(text: &str) -> String {
    let is_plain = text.starts_with(char::is_alphabetic)
        && text.chars().all(|c| c.is_alphanumeric() || "/_-".contains(c))
        && !["null", "true", "false"].contains(&text.to_lowercase().as_str());
    // A JSON string is a YAML string, whatever it holds.
    if is_plain { text.to_owned() } else { serde_json::Value::from(text).to_string() }
}

fn with_notes_dir(path: &Path, text: String, folder: &str) -> Result<String, String> {
    let names_it =
        |text: &str| Config::parse(path, text).notes_dir.is_some_and(|own| spelled(&own) == folder);
    if names_it(&text) {
        return Ok(text);
    }
    let line = format!("{NOTES_DIR}: {}", yaml_string(folder));
    let changed = match text.lines().find(|own| own.trim_start_matches(BOM).starts_with(NOTES_DIR)) {
        Some(earlier) => text.replacen(earlier.trim_start_matches(BOM), &line, 1),
        None => with_paragraph(&text, &line),
    };
    let is_right = names_it(&changed) && Config::parse(path, &changed).is_readable();
    if is_right {
        Ok(changed)
    } else {
        Err(format!("its layout takes no new line, so add `{line}` yourself"))
    }
}

fn with_approvers(path: &Path, text: &str, keys: &[PublicKey]) -> Result<String, String> {
    if let Some(defect) = Config::parse(path, text).defects.first() {
        return Err(format!("it is not a valid config. {}", defect.message.trim_end_matches('.')));
    }
    keys.iter().try_fold(text.to_owned(), |text, key| with_approver(path, text, key))
}

/// No YAML library keeps comments, so a line is put in and the result is read back.
fn with_approver(path: &Path, text: String, key: &PublicKey) -> Result<String, String> {
    let known = Config::parse(path, &text).approvers;
    if known.as_ref().is_some_and(|known| known.has(key)) {
        return Ok(text);
    }
    let line = key.to_openssh().map_err(|error| error.to_string())?;
    let entry = yaml_string(&line);
    let changed = match &known {
        None => Some(with_paragraph(&text, &format!("approvers:\n  - {entry}"))),
        Some(_) => with_first_entry(&text, &entry),
    };
    let count = known.map_or(0, |known| known.keys().len()) + 1;
    let is_right = |changed: &String| {
        let config = Config::parse(path, changed);
        config.is_readable() && config.approvers.is_some_and(|now| now.has(key) && now.keys().len() == count)
    };
    changed
        .filter(is_right)
        .ok_or_else(|| format!("its layout takes no new line, so add {entry} to `approvers` yourself"))
}

fn with_first_entry(text: &str, entry: &str) -> Option<String> {
    let mut lines: Vec<_> = text.split_inclusive('\n').collect();
    let key = lines.iter().position(|line| line.starts_with("approvers:"))?;
    if let Some((head, tail)) = lines[key].split_once('[').filter(|(head, _)| !head.contains('#')) {
        return Some(format!("{}{head}[{entry}, {tail}{}", lines[..key].concat(), lines[key + 1..].concat()));
    }
    let first = lines[key..].iter().find(|line| line.trim_start().starts_with('-'))?;
    let line = format!("{}- {entry}\n", first.split_once('-')?.0);
    lines.insert(key + 1, &line);
    Some(lines.concat())
}
