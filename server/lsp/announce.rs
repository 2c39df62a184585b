//! Tells the editor how far the first scan is, and when its boards, lenses and hints are out of date.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;
use serde_json::json;
use tokio::task::AbortHandle;
use tower_lsp::Client;
use tower_lsp::lsp_types::request::WorkDoneProgressCreate;
use tower_lsp::lsp_types::{NumberOrString, WorkDoneProgressCreateParams};

use super::workspace::Workspace;
use crate::index::Index;
use crate::ops::load::elsewhere;

/// Boards and lenses are told of changes at most this often.
const REFRESH_INTERVAL: Duration = Duration::from_millis(80);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);

pub async fn changes(workspace: Arc<Workspace>, client: Client) {
    let capabilities = workspace.editor.capabilities;
    loop {
        workspace.changed.notified().await;
        tokio::time::sleep(REFRESH_INTERVAL).await;
        workspace.editor.output.notify("agentNotes/boardChanged", json!({}));
        let client = client.clone();
        tokio::spawn(async move {
            if capabilities.lens_refresh {
                let _ = client.code_lens_refresh().await;
            }
            if capabilities.hint_refresh {
                let _ = client.inlay_hint_refresh().await;
            }
        });
    }
}

pub async fn progress(workspace: Arc<Workspace>, client: Client) {
    let token = NumberOrString::String("agentNotes/indexing".into());
    let params = WorkDoneProgressCreateParams { token: token.clone() };
    if client.send_request::<WorkDoneProgressCreate>(params).await.is_err() {
        return;
    }
    let report = |kind: &str| {
        let count = workspace.look_up(|index| index.files().count());
        let value =
            json!({ "kind": kind, "title": "Reading agent notes", "message": format!("{count} notes") });
        workspace.editor.output.notify("$/progress", json!({ "token": token, "value": value }));
    };
    report("begin");
    while tokio::time::timeout(PROGRESS_INTERVAL, workspace.wait_for_index()).await.is_err() {
        report("report");
    }
    report("end");
}

/// A claim or lease that runs out changes a card without any write.
pub fn next_expiry(workspace: &Arc<Workspace>, index: &Index) {
    static TIMER: Mutex<Option<AbortHandle>> = Mutex::new(None);
    let now = Timestamp::now();
    let Some(end) = elsewhere::next_expiry(index, now) else { return };
    let workspace = workspace.clone();
    let timer = tokio::spawn(async move {
        tokio::time::sleep(end.duration_since(now).unsigned_abs()).await;
        workspace.changed.notify_one();
    });
    if let Some(earlier) = TIMER.lock().replace(timer.abort_handle()) {
        earlier.abort();
    }
}
