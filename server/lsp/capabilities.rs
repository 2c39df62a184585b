//! What the editor can do, and what we tell it that we can.

use serde_json::{Value, json};
use tower_lsp::lsp_types::{InitializeParams, ServerCapabilities};

use super::protocol::CommandName;
use crate::note::Encoding;
use crate::ops::load::OnFileChange;

#[derive(Debug, Clone, Copy, Default)]
pub struct Capabilities {
    pub encoding: Encoding,
    pub on_file_change: OnFileChange,
    pub takes_edits: bool,
    pub renames_files: bool,
    pub prepares_rename: bool,
    pub action_literals: bool,
    pub markdown_hover: bool,
    pub versioned_edits: bool,
    pub disabled_actions: bool,
    pub snippets: bool,
    pub progress: bool,
    pub lens_refresh: bool,
    pub hint_refresh: bool,
    pub symbol_tree: bool,
    /// It drops the error of a command, so a refusal must be sent as a message too.
    pub hides_refusals: bool,
    /// It opens files, but has no text of its own and never reloads one, so the files are followed instead.
    pub has_no_buffers: bool,
}

impl Capabilities {
    pub fn of(params: &InitializeParams) -> Capabilities {
        // `initialize::simplified` has put them there.
        let capabilities = json!(params.capabilities.experimental);
        let options = json!(params.initialization_options);
        let can = |pointer: &str| capabilities.pointer(pointer) == Some(&Value::Bool(true));
        let lists = |pointer: &str, value: &str| {
            capabilities
                .pointer(pointer)
                .and_then(Value::as_array)
                .is_some_and(|list| list.contains(&json!(value)))
        };
        let on_file_change = if options["mergesWithFile"] == true {
            OnFileChange::Merges
        } else if options["reloadsFromDisk"] == true {
            OnFileChange::Reloads
        } else {
            OnFileChange::Nothing
        };
        Capabilities {
            encoding: if lists("/general/positionEncodings", "utf-8") {
                Encoding::Utf8
            } else {
                Encoding::Utf16
            },
            on_file_change,
            takes_edits: can("/workspace/applyEdit"),
            renames_files: can("/workspace/workspaceEdit/documentChanges")
                && lists("/workspace/workspaceEdit/resourceOperations", "rename"),
            prepares_rename: can("/textDocument/rename/prepareSupport"),
            action_literals: capabilities
                .pointer("/textDocument/codeAction/codeActionLiteralSupport")
                .is_some_and(Value::is_object),
            markdown_hover: lists("/textDocument/hover/contentFormat", "markdown"),
            versioned_edits: can("/workspace/workspaceEdit/documentChanges"),
            disabled_actions: can("/textDocument/codeAction/disabledSupport"),
            snippets: can("/textDocument/completion/completionItem/snippetSupport"),
            progress: can("/window/workDoneProgress"),
            lens_refresh: can("/workspace/codeLens/refreshSupport"),
            hint_refresh: can("/workspace/inlayHint/refreshSupport"),
            symbol_tree: can("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            hides_refusals: params.client_info.as_ref().is_some_and(|client| client.name == "helix"),
            has_no_buffers: params.client_info.as_ref().is_some_and(|client| client.name == "Claude Code"),
        }
    }

    pub fn answer(self) -> serde_json::Result<ServerCapabilities> {
        serde_json::from_value(json!({
            "positionEncoding": if self.encoding == Encoding::Utf8 { "utf-8" } else { "utf-16" },
            "textDocumentSync": { "openClose": true, "change": 2, "save": true },
            "codeActionProvider": if self.action_literals { json!({ "codeActionKinds": ["quickfix"] }) } else { json!(true) },
            "codeLensProvider": { "resolveProvider": false },
            "completionProvider": { "triggerCharacters": ["\""] },
            "definitionProvider": true,
            "documentLinkProvider": { "resolveProvider": false },
            "documentSymbolProvider": { "label": "Agent notes" },
            "executeCommandProvider": { "commands": CommandName::ALL },
            "foldingRangeProvider": true,
            "hoverProvider": true,
            "inlayHintProvider": true,
            "referencesProvider": true,
            "renameProvider": if self.prepares_rename { json!({ "prepareProvider": true }) } else { json!(true) },
            "semanticTokensProvider": { "legend": { "tokenTypes": TYPES, "tokenModifiers": MODIFIERS }, "full": true, "range": true },
            "workspaceSymbolProvider": true,
            "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
        }))
    }
}

/// Standard types, which VS Code maps to the scopes that the grammar in `syntaxes/` gives the same words.
pub const TYPES: [&str; 3] = ["keyword", "type", "function"];

/// Each token has one, so that a plugin can colour ours without touching another server's.
pub const MODIFIERS: [&str; 6] = ["status", "gate", "finished", "stopped", "noteId", "event"];
