//! The workspace as a write sees it, and the write that follows a save.

use std::path::Path;
use std::sync::Arc;

use tower_lsp::lsp_types::MessageType;

use super::workspace::Workspace;
use crate::index::{Index, SaveState};
use crate::model::{Kind, Reason, Refusal};
use crate::ops::load::{BufferCopy, Surface};
use crate::ops::write;

pub struct EditorSurface<'a> {
    pub workspace: &'a Workspace,
    /// A save has no use for the buffers.
    pub with_buffers: bool,
}

impl Surface for EditorSurface<'_> {
    fn buffer(&self, path: &Path) -> Option<BufferCopy> {
        if !self.with_buffers || !self.workspace.compare_with_disk(path) {
            return None;
        }
        let buffer = self.workspace.buffers.get(path)?;
        Some(buffer.copy(self.workspace.editor.capabilities))
    }

    fn restored(&self, path: &Path, text: &str) -> Result<String, Refusal> {
        self.workspace.restored(path, text)
    }

    fn tell(&self, message: &str) {
        self.workspace.editor.output.show(MessageType::INFO, message);
    }

    fn project(&self) -> Arc<Index> {
        futures::executor::block_on(self.workspace.wait_for_index());
        self.workspace.snapshot().index
    }
}

/// Whether the workflow's buffer already agrees with the task, as after a rename. The editor is then about to save
/// that buffer, and a write to its file would collide with the save.
pub fn is_mirrored_in_buffer(workspace: &Workspace, task: &Path) -> bool {
    workspace.look_up(|index| {
        let Some((group, file)) = index.find(task) else { return false };
        group.workflow().is_some_and(|workflow| {
            workspace.buffers.contains_key(&*workflow.path)
                && workflow.save_state != SaveState::Outdated
                && write::is_mirrored(workflow, file)
        })
    })
}

/// `didSave` is only a hint that the disk may have changed.
pub fn follow_save(workspace: &Workspace, path: &Path, updates_mirror: bool) {
    let _span = tracing::debug_span!("follow_save", ?path).entered();
    let mut written = vec![path.to_owned()];
    if workspace.look_up(|index| {
        index.get(path).is_some_and(|file| file.note.is(Kind::Task) || file.approvals().is_some())
    }) {
        match write::follow_save(&EditorSurface { workspace, with_buffers: false }, path, updates_mirror) {
            Ok(done) => written.extend(done.written),
            Err(refusal) if matches!(refusal.code, Reason::Busy | Reason::WriteFailed) => {
                let message = format!("The workflow's mirror was not updated. {}", refusal.message);
                workspace.editor.output.show(MessageType::WARNING, &message);
            }
            // The note's diagnostics already say what is wrong.
            Err(_) => {}
        }
    }
    workspace.index_written(&written);
}
