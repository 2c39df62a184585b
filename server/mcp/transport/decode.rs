//! Turns a line into a message for rmcp, or into the reply that says what is wrong with it.

use rmcp::model::{
    CallToolResult, ClientJsonRpcMessage, ClientNotification, ClientRequest, ErrorCode, JsonRpcMessage,
    RequestId,
};
use serde_json::error::Category;
use serde_json::{Value, json};

use super::line::Line;
use crate::model::wording::excerpt;
use crate::model::{Code, Refusal};

const CALL: &str = "tools/call";

pub enum Incoming {
    Message(Box<ClientJsonRpcMessage>),
    Cancellation(RequestId),
    Answered(Value),
    Ignored,
}

pub fn decode(line: &Line) -> Incoming {
    let envelope = &line.envelope;
    // This server asks nothing. Answering a reply could also start an endless exchange of errors.
    if envelope.has_outcome && envelope.method.is_none() {
        return Incoming::Ignored;
    }
    if let Some(limit) = line.exceeded_limit() {
        return over_limit(line, &limit);
    }
    let Ok(text) = std::str::from_utf8(&line.bytes) else {
        return error(line, ErrorCode::PARSE_ERROR, "This message is not UTF-8 text.");
    };
    let text = text.trim_start_matches('\u{feff}').trim();
    if text.is_empty() {
        return Incoming::Ignored;
    }
    match serde_json::from_str(text) {
        Ok(message) => accept(line, message),
        Err(cause) if cause.classify() != Category::Data => {
            error(line, ErrorCode::PARSE_ERROR, &format!("This message is not valid JSON: {cause}."))
        }
        Err(_) if text.starts_with('[') => {
            error(line, ErrorCode::INVALID_REQUEST, "Batches are not supported. Send one request a line.")
        }
        Err(_) if is_notification(line) => Incoming::Ignored,
        Err(_) => not_a_request(line),
    }
}

fn accept(line: &Line, message: ClientJsonRpcMessage) -> Incoming {
    match &message {
        // rmcp takes a request whose parameters do not fit for one of a method that it does not know.
        JsonRpcMessage::Request(request) => {
            if let ClientRequest::CustomRequest(custom) = &request.request {
                return unfit(line, &custom.method);
            }
        }
        // And one whose id does not fit, for a notification.
        JsonRpcMessage::Notification(_) if line.envelope.id.is_some() => return not_a_request(line),
        JsonRpcMessage::Notification(notification) => {
            if let ClientNotification::CancelledNotification(cancelled) = &notification.notification {
                return cancelled.params.request_id.clone().map_or(Incoming::Ignored, Incoming::Cancellation);
            }
        }
        JsonRpcMessage::Response(_) | JsonRpcMessage::Error(_) => return Incoming::Ignored,
    }
    Incoming::Message(Box::new(message))
}

/// Any string or number is sent back, also one that rmcp would not take for an id.
fn id_of(line: &Line) -> Option<Value> {
    line.envelope.id.clone().filter(|id| id.is_string() || id.is_number())
}

fn is_notification(line: &Line) -> bool {
    line.envelope.id.is_none() && line.envelope.method.is_some()
}

fn not_a_request(line: &Line) -> Incoming {
    let message = "A request is an object with `\"jsonrpc\": \"2.0\"`, a string or an integer as `id`, \
                   a `method`, and an object as `params`.";
    error(line, ErrorCode::INVALID_REQUEST, message)
}

fn unfit(line: &Line, method: &str) -> Incoming {
    let expected = match method {
        CALL => "the tool's `name`, and its `arguments` as an object",
        "initialize" => "`protocolVersion`, `capabilities` and `clientInfo`",
        "prompts/get" => "the prompt's `name`, and its `arguments` as an object",
        "tools/list" | "prompts/list" | "ping" => "no parameters",
        _ => {
            let message = format!("There is no method `{}`.", excerpt(method));
            return error(line, ErrorCode::METHOD_NOT_FOUND, &message);
        }
    };
    error(line, ErrorCode::INVALID_PARAMS, &format!("`{method}` takes {expected}."))
}

fn over_limit(line: &Line, limit: &str) -> Incoming {
    if is_notification(line) {
        return Incoming::Ignored;
    }
    let message = format!("This request {limit}, so it was not run. Send less at a time.");
    let is_call = line.envelope.method.as_deref() == Some(CALL);
    let Some(id) = id_of(line).filter(|_| is_call) else {
        return error(line, ErrorCode::INVALID_REQUEST, &message);
    };
    tracing::warn!(%id, limit, "refused a call unread");
    let refusal = Refusal::new(Code::LimitExceeded, message);
    let result = CallToolResult::structured_error(json!({ "error": refusal }));
    Incoming::Answered(json!({ "jsonrpc": "2.0", "id": id, "result": result }))
}

fn error(line: &Line, code: ErrorCode, message: &str) -> Incoming {
    let id = json!(id_of(line));
    tracing::warn!(%id, code = code.0, "{message}");
    Incoming::Answered(json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } }))
}
