//! Makes invisible characters visible in the answers that an editor only shows, so that no plugin has to.

use std::borrow::Cow;

use serde_json::Value;
use tower_lsp::jsonrpc::Response;

use crate::ops::show::invisible::with_stand_ins;

pub fn in_response(method: &str, response: Response) -> Response {
    let (id, mut body) = response.into_parts();
    match (&mut body, method) {
        (Err(error), _) => error.message = with_stand_ins(&error.message).into_owned().into(),
        // These hold text that goes into a buffer.
        (Ok(_), "agentNotes/merge") => {}
        (Ok(result), "workspace/executeCommand") => result.get_mut("message").into_iter().for_each(in_value),
        (Ok(result), _) if is_only_shown(method) => in_value(result),
        (Ok(_), _) => {}
    }
    Response::from_parts(id, body)
}

fn is_only_shown(method: &str) -> bool {
    method.starts_with("agentNotes/")
        || matches!(
            method,
            "textDocument/hover"
                | "textDocument/inlayHint"
                | "textDocument/documentSymbol"
                | "workspace/symbol"
        )
}

fn in_value(value: &mut Value) {
    match value {
        Value::String(text) => {
            if let Cow::Owned(shown) = with_stand_ins(text) {
                *text = shown;
            }
        }
        Value::Array(values) => values.iter_mut().for_each(in_value),
        Value::Object(members) => members.values_mut().for_each(in_value),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use tower_lsp::jsonrpc::Id;

    use super::*;

    #[test]
    fn a_card_gets_stand_ins_and_the_text_for_a_buffer_gets_none() {
        let answer = |method, result| in_response(method, Response::from_ok(Id::Null, result)).into_parts().1;
        let inbox = |title| json!({ "waiting": [{ "title": title }] });
        assert_eq!(answer("agentNotes/inbox", inbox("a\u{200b}")), Ok(inbox("a‹U+200B›")));
        let merged = json!({ "text": "a\u{200b}" });
        for method in ["agentNotes/merge", "workspace/executeCommand", "textDocument/codeAction"] {
            assert_eq!(answer(method, merged.clone()), Ok(merged.clone()));
        }
    }
}
