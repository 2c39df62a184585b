//! Frames in and out. tower-lsp's own loop ends on a bad frame, outlives `exit`, and leaves a request
//! unanswered when its handler panics; this one does none of that, and keeps messages in order.

use std::io::{BufRead, BufReader, Read};
use std::panic::AssertUnwindSafe;
use std::process::ExitCode;

use futures::{FutureExt, SinkExt, StreamExt};
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Id, Request, Response};
use tower_lsp::lsp_types::MessageType;
use tower_lsp::{ClientSocket, LanguageServer, LspService};
use tower_service::Service;
use tracing::Instrument;

use super::output::Output;
use super::{initialize, stand_ins};

/// Room for a note at the size limit with every character escaped.
const MAX_FRAME: u64 = 128 << 20;
const MAX_HEADER: u64 = 8 << 10;

enum Incoming {
    Request(Request),
    Response(Response),
    Malformed(Id, Error),
}

/// `None` at the end of the input. Whatever stands before a length header is passed over.
fn read_frame(input: &mut impl BufRead) -> Option<Incoming> {
    let mut length = None;
    let length = loop {
        let mut line = Vec::new();
        input.by_ref().take(MAX_HEADER).read_until(b'\n', &mut line).ok().filter(|read| *read > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse::<u64>().ok().filter(|number| *number <= MAX_FRAME);
            if length.is_none() {
                return Some(malformed(format!("Content-Length must be a number up to {MAX_FRAME}")));
            }
        } else if let Some(length) = length
            && line.trim().is_empty()
        {
            break length;
        }
    };
    let mut body = Vec::new();
    input.by_ref().take(length).read_to_end(&mut body).ok()?;
    Some(decode(&String::from_utf8_lossy(&body)))
}

fn malformed(cause: impl std::fmt::Display) -> Incoming {
    Incoming::Malformed(
        Id::Null,
        Error { message: format!("This message was skipped: {cause}.").into(), ..Error::parse_error() },
    )
}

fn decode(body: &str) -> Incoming {
    let mut message: serde_json::Map<String, Value> =
        match serde_json::from_str(body).or_else(|_| serde_json::from_str(&without_lone_surrogates(body))) {
            Ok(message) => message,
            Err(error) => return malformed(error),
        };
    message.retain(|key, value| key != "params" || !value.is_null());
    // Our own requests may leave their parameters out, which tower-lsp would not allow.
    if message.get("method").and_then(Value::as_str).is_some_and(|method| method.starts_with("agentNotes/")) {
        message.entry("params").or_insert(json!({}));
    }
    if message.get("method") == Some(&json!("initialize")) {
        let params = initialize::simplified(message.get("params").unwrap_or(&Value::Null));
        message.insert("params".into(), params);
    }
    let id = message.get("id").and_then(|id| serde_json::from_value(id.clone()).ok()).unwrap_or(Id::Null);
    let decoded = match message.contains_key("method") {
        true => serde_json::from_value(message.into()).map(Incoming::Request),
        false => serde_json::from_value(message.into()).map(Incoming::Response),
    };
    decoded.unwrap_or(Incoming::Malformed(id, Error::invalid_request()))
}

/// An editor's buffer may hold half of a surrogate pair. U+FFFD takes its place, and is as wide.
fn without_lone_surrogates(json: &str) -> String {
    let unit = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut mended = json.to_owned();
    let mut at = 0;
    while let Some(found) = json.as_bytes().get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += found;
        match (unit(at), unit(at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => at += 6,
            (Some(0xD800..=0xDFFF), _) => mended.replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
        at += 2;
    }
    mended
}

pub async fn serve<S: LanguageServer>(
    mut service: LspService<S>,
    socket: ClientSocket,
    input: impl Read + Send + 'static,
    output: Output,
) -> ExitCode {
    let (sender, mut incoming) = tokio::sync::mpsc::channel(64);
    std::thread::spawn(move || {
        let mut input = BufReader::with_capacity(64 << 10, input);
        while read_frame(&mut input).is_some_and(|message| sender.blocking_send(message).is_ok()) {}
    });
    let (requests, mut responses) = socket.split();
    let to_client = output.clone();
    tokio::spawn(requests.map(move |request| to_client.send(&request)).collect::<()>());

    let mut is_shut_down = false;
    while let Some(message) = incoming.recv().await {
        match message {
            Incoming::Malformed(id, error) => {
                tracing::warn!(%id, "{}", error.message);
                output.send(&Response::from_error(id, error));
            }
            Incoming::Response(response) => {
                // tower-lsp panics on a reply that nobody waits for any more.
                AssertUnwindSafe(responses.send(response)).catch_unwind().await.ok();
            }
            Incoming::Request(request) if request.method() == "exit" => {
                return ExitCode::from(u8::from(!is_shut_down));
            }
            Incoming::Request(request) => {
                is_shut_down |= request.method() == "shutdown";
                dispatch(&mut service, request, output.clone());
            }
        }
    }
    ExitCode::SUCCESS
}

/// Runs a handler up to its first wait before the next message is read, so that edits land in order.
fn dispatch<S: LanguageServer>(service: &mut LspService<S>, request: Request, output: Output) {
    let id = request.id().cloned();
    let method = request.method().to_owned();
    let span = tracing::debug_span!("message", method, id = id.as_ref().map(tracing::field::display));
    let handler = AssertUnwindSafe(service.call(request)).catch_unwind();
    let answer = async move {
        match handler.await {
            Ok(Ok(Some(response))) => output.send(&stand_ins::in_response(&method, response)),
            // tower-lsp passes over a request that starts with `$/`, as it may a notification.
            Ok(_) => id
                .into_iter()
                .for_each(|id| output.send(&Response::from_error(id, Error::method_not_found()))),
            Err(_) => report_panic(&output, &method, id),
        }
    };
    let mut answer = Box::pin(answer.instrument(span));
    if (&mut answer).now_or_never().is_none() {
        tokio::spawn(answer);
    }
}

fn report_panic(output: &Output, method: &str, id: Option<Id>) {
    let message = format!(
        "agent-notes hit a bug while handling `{method}`, and is still running. Its log has the details."
    );
    let Some(id) = id else { return output.show(MessageType::ERROR, &message) };
    output.send(&Response::from_error(id, Error { message: message.into(), ..Error::internal_error() }));
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use parking_lot::Mutex;
    use tower_lsp::jsonrpc::Result;
    use tower_lsp::lsp_types::{InitializeParams, InitializeResult};

    use super::*;

    struct Fragile;

    #[tower_lsp::async_trait]
    impl LanguageServer for Fragile {
        async fn initialize(&self, _: InitializeParams) -> Result<InitializeResult> {
            Ok(InitializeResult::default())
        }

        async fn shutdown(&self) -> Result<()> {
            Ok(())
        }
    }

    impl Fragile {
        async fn crash(&self) -> Result<()> {
            panic!("a bug")
        }
    }

    #[tokio::test]
    async fn a_panic_is_answered_and_the_next_request_is_served() {
        let messages = [
            json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": { "capabilities": {} } }),
            json!({ "jsonrpc": "2.0", "id": 2, "method": "crash" }),
            json!({ "jsonrpc": "2.0", "id": 3, "method": "shutdown", "params": null }),
        ];
        let input: String = messages
            .iter()
            .map(|message| format!("Content-Length: {}\r\n\r\n{message}", message.to_string().len()))
            .collect();
        let written = Arc::new(Mutex::new(Vec::new()));
        let (service, socket) =
            LspService::build(|_| Fragile).custom_method("crash", Fragile::crash).finish();
        serve(service, socket, std::io::Cursor::new(input), Output(written.clone())).await;
        let written = String::from_utf8(written.lock().clone()).unwrap();
        assert!(
            written.contains(r#""code":-32603,"message":"agent-notes hit a bug while handling `crash`"#),
            "{written}"
        );
        assert!(written.ends_with(r#"{"jsonrpc":"2.0","result":null,"id":3}"#), "{written}");
    }

    #[test]
    fn only_lone_surrogates_are_replaced() {
        assert_eq!(
            without_lone_surrogates(r#""\ud83d\ude9a \ud83d \\ud83d \ude9a\é"#),
            r#""\ud83d\ude9a \ufffd \\ud83d \ufffd\é"#
        );
    }
}
