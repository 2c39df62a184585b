//! Asks the editor to put a command's edit into a buffer.

use std::time::Duration;

use tower_lsp::Client;

use super::workspace::Workspace;
use crate::model::paths::name_of;
use crate::model::{Reason, Refusal};
use crate::note::LineIndex;
use crate::ops::write::BufferEdit;

const LONGEST_ANSWER: Duration = Duration::from_secs(30);
const POLL_INTERVAL: Duration = Duration::from_millis(5);
const MOST_POLLS: usize = 100;

pub async fn apply(workspace: &Workspace, client: &Client, edit: &BufferEdit) -> Result<(), Refusal> {
    let Some(version) = unedited_version(workspace, edit) else {
        return Err(not_changed(edit, "it was edited meanwhile"));
    };
    let editor = &workspace.editor;
    if !editor.capabilities.takes_edits {
        return Err(not_changed(edit, "this editor takes no edits from a server"));
    }
    let file = editor.file_edit(&edit.path, Some(version), &LineIndex::new(&edit.before), edit.edits.clone());
    let request = editor.workspace_edit(vec![file]);
    let client = client.clone();
    // A task of its own goes on waiting after the timeout, so that a late answer has somewhere to go.
    let asked = tokio::spawn(async move { client.apply_edit(request).await });
    let answer = tokio::time::timeout(LONGEST_ANSWER, asked).await;
    if !matches!(answer, Ok(Ok(Ok(ref answer))) if answer.applied) {
        return Err(not_changed(edit, "the editor did not apply the edit"));
    }
    // Some editors answer before they report the change.
    for _ in 0..MOST_POLLS {
        if unedited_version(workspace, edit).is_none() {
            break;
        }
        tokio::time::sleep(POLL_INTERVAL).await;
    }
    Ok(())
}

/// The buffer's version, while it holds the text that the edit was made against.
fn unedited_version(workspace: &Workspace, edit: &BufferEdit) -> Option<i32> {
    let buffer = workspace.buffers.get(&edit.path)?;
    (buffer.content.text == edit.before).then_some(buffer.content.version)
}

fn not_changed(edit: &BufferEdit, why: &str) -> Refusal {
    Refusal::new(Reason::Stale, format!("`{}` was not changed: {why}. Try again.", name_of(&edit.path)))
}
