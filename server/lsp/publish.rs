//! Pushes the diagnostics that have changed.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use serde_json::json;
use serde_json::value::{RawValue, to_raw_value};
use tower_lsp::lsp_types::{Diagnostic, Url};
use xxhash_rust::xxh3::xxh3_64;

use super::buffer::Buffers;
use super::editor::{Editor, plain_diagnostic};
use crate::config::Config;
use crate::engine::worktrees::is_copy;
use crate::engine::{Group, require_live};
use crate::index::{GroupKey, Index, NoteFile, SaveState};
use crate::model::{Code, Severity};
use crate::ops::load::OnFileChange;
use crate::rules;

const METHOD: &str = "textDocument/publishDiagnostics";

/// What the editor has been told, and what it still has to be.
#[derive(Default)]
pub struct Published {
    /// For each file that has diagnostics in the editor, their hash and the URI they went to.
    shown: FxHashMap<OsString, (u64, Url)>,
    /// Files that have left the index, or whose editor waits for an answer, since the last publish.
    owed: FxHashSet<PathBuf>,
    /// Groups with a diagnostic that waits for the whole index.
    deferred: FxHashSet<GroupKey>,
}

impl Published {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.shown.keys().map(Path::new)
    }

    pub fn has(&self, path: &Path) -> bool {
        self.shown.contains_key(path.as_os_str())
    }

    /// The next publish covers this file, even if nothing about it has changed.
    pub fn owe(&mut self, path: &Path) {
        self.owed.insert(path.to_owned());
    }

    pub fn take_deferred(&mut self) -> FxHashSet<GroupKey> {
        std::mem::take(&mut self.deferred)
    }
}

pub struct Publisher<'a> {
    pub editor: &'a Editor,
    pub buffers: &'a Buffers,
    pub published: &'a mut Published,
}

type FileDiagnostics = (Arc<Path>, Vec<Diagnostic>);

impl Publisher<'_> {
    /// Checks these groups. False when there was nothing to check or to send.
    pub fn groups(&mut self, index: &Index, homes: &BTreeSet<GroupKey>, is_indexed: bool) -> bool {
        let mut checked = Vec::new();
        for home in homes {
            checked.extend(self.check(&index.group(home), is_indexed));
        }
        let owed = std::mem::take(&mut self.published.owed);
        // Whoever is typing hears first.
        let (first, rest): (Vec<_>, Vec<_>) =
            checked.into_iter().partition(|(path, _)| owed.contains(&**path));
        for path in &owed {
            let own = first.iter().find(|(own, _)| **own == **path);
            self.send(path, own.map_or(&[], |(_, diagnostics)| diagnostics), true);
        }
        for (path, diagnostics) in &rest {
            self.send(path, diagnostics, false);
        }
        !homes.is_empty() || !owed.is_empty()
    }

    /// The members that have diagnostics, or had some.
    fn check(&mut self, group: &Group, is_indexed: bool) -> Vec<FileDiagnostics> {
        let mut found = if is_copy(group) { Vec::new() } else { rules::check(group) };
        if !is_indexed && found.iter().any(|found| found.needs_whole_index()) {
            found.retain(|found| !found.needs_whole_index());
            self.published.deferred.insert(group.home.clone());
        }
        let mut checked = Vec::new();
        for file in &group.members {
            let first = found.partition_point(|found| found.file.path.as_os_str() < file.path.as_os_str());
            let own = found[first..].iter().take_while(|found| found.file.is_same(file));
            let mut diagnostics: Vec<_> = own.map(|found| self.editor.diagnostic(found)).collect();
            diagnostics.extend(self.changed_on_disk(file));
            diagnostics.extend(self.worktree_copy(file));
            if !diagnostics.is_empty() || self.published.has(&file.path) {
                checked.push((file.path.clone(), diagnostics));
            }
        }
        checked
    }

    fn worktree_copy(&self, file: &NoteFile) -> Option<Diagnostic> {
        let refusal = require_live(&file.settings, &file.path).err()?;
        let level = file.settings.config.level(Code::WorktreeCopy, Severity::Info)?;
        let span = if file.note.status().is_some() { file.note.node.status.span } else { file.note.anchor };
        let range = self.editor.range(&file.note.lines, span);
        self.buffers
            .contains_key(&*file.path)
            .then(|| plain_diagnostic(range, Code::WorktreeCopy, level, refusal.message))
    }

    fn changed_on_disk(&self, file: &NoteFile) -> Option<Diagnostic> {
        if file.save_state != SaveState::Outdated {
            return None;
        }
        let buffer = self.buffers.get(&*file.path)?;
        if !buffer.needs_warning(self.editor.capabilities.on_file_change) {
            return None;
        }
        let level = file.settings.config.level(Code::ChangedOnDisk, Severity::Warning)?;
        let message = if buffer.is_deleted() {
            "This file was deleted or cannot be read. Moves are refused until you save it or close it."
        } else if self.editor.capabilities.on_file_change == OnFileChange::Merges {
            "Someone has written this file while you were typing. Saving keeps both, and so does \"Merge with the file\"."
        } else {
            "This file has changed on disk, and saving would overwrite that change. \"Merge with the file\" keeps both."
        };
        let span = if file.note.status().is_some() { file.note.node.status.span } else { file.note.anchor };
        let range = self.editor.range(&file.note.lines, span);
        Some(plain_diagnostic(range, Code::ChangedOnDisk, level, message.into()))
    }

    pub fn config(&mut self, path: &Path, config: &Config) {
        let mut diagnostics = Vec::new();
        for (defect, severity) in config.diagnostics() {
            let range = self.editor.range(&config.lines, defect.span);
            diagnostics.push(plain_diagnostic(range, defect.code, severity, defect.message.clone()));
        }
        self.send(path, &diagnostics, self.buffers.contains_key(path));
    }

    fn send(&mut self, path: &Path, diagnostics: &[Diagnostic], even_if_unchanged: bool) {
        #[derive(Serialize)]
        struct Params<'a> {
            uri: &'a Url,
            #[serde(skip_serializing_if = "Option::is_none")]
            version: Option<i32>,
            diagnostics: &'a RawValue,
        }
        let Ok(json) = to_raw_value(diagnostics) else { return };
        let uri = self.editor.uris.uri(path);
        let now = (!diagnostics.is_empty()).then(|| (xxh3_64(json.get().as_bytes()), uri.clone()));
        let before = match now.clone() {
            Some(now) => self.published.shown.insert(path.into(), now),
            None => self.published.shown.remove(path.as_os_str()),
        };
        if let Some((_, old_uri)) = &before
            && *old_uri != uri
        {
            self.editor.output.notify(METHOD, json!({ "uri": old_uri, "diagnostics": [] }));
        }
        if even_if_unchanged || before != now {
            let version = self.buffers.get(path).map(|buffer| buffer.content.version);
            self.editor.output.notify(METHOD, Params { uri: &uri, version, diagnostics: &json });
        }
    }
}
