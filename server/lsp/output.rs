//! Messages to the editor, from any thread.

use std::io::Write;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Serialize;
use serde_json::json;
use tower_lsp::lsp_types::MessageType;

use crate::ops::show::invisible::with_stand_ins;

#[derive(Clone)]
pub struct Output(pub(super) Arc<Mutex<dyn Write + Send>>);

impl Output {
    pub fn new(writer: impl Write + Send + 'static) -> Output {
        Output(Arc::new(Mutex::new(writer)))
    }

    pub fn send(&self, message: &impl Serialize) {
        let Ok(body) = serde_json::to_string(message) else { return };
        let mut writer = self.0.lock();
        // A client that has gone away also closes our input, which ends the server.
        let _ = writer
            .write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
            .and_then(|()| writer.flush());
    }

    /// Notifications go out at once, from any thread, so that their order is that of the changes.
    pub fn notify(&self, method: &str, params: impl Serialize) {
        #[derive(Serialize)]
        struct Notification<'a, P> {
            jsonrpc: &'a str,
            method: &'a str,
            params: P,
        }
        self.send(&Notification { jsonrpc: "2.0", method, params });
    }

    pub fn show(&self, level: MessageType, message: &str) {
        tracing::info!(?level, "shown: {message}");
        self.notify("window/showMessage", json!({ "type": level, "message": with_stand_ins(message) }));
    }
}
