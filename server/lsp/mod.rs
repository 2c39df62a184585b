//! The language server. Only this folder knows the protocol, and only `convert` knows positions.
//!
//! Imports point one way: from `server` to the handlers, from them to `workspace` (which changes) or
//! `snapshot` (which does not), and from those to `buffer`, `editor` and `protocol`.

mod actions;
mod announce;
mod branches;
mod buffer;
mod buffer_edit;
mod capabilities;
mod commands;
mod completion;
mod convert;
mod editor;
mod folding;
mod history;
mod hover;
mod initialize;
mod jobs;
mod merging;
mod navigate;
mod new_block;
mod output;
mod overlay;
#[cfg(test)]
mod plugin_types;
mod protocol;
mod publish;
mod save_locks;
mod scan;
mod search;
mod seen_log;
mod semantic_tokens;
mod server;
mod snapshot;
mod stand_ins;
mod surface;
mod symbols;
mod tasks;
mod transport;
mod uris;
mod views;
mod workspace;

use std::process::ExitCode;

use output::Output;
use server::Server;
use tower_lsp::LspService;

pub async fn serve() -> ExitCode {
    let output = Output::new(std::io::stdout());
    let (service, socket) = LspService::build(|client| Server::new(client, output.clone()))
        .custom_method("agentNotes/board", Server::board)
        .custom_method("agentNotes/itemChoices", Server::item_choices)
        .custom_method("agentNotes/archiveChoices", Server::archive_choices)
        .custom_method("agentNotes/inbox", Server::inbox)
        .custom_method("agentNotes/lastDecision", Server::last_decision)
        .custom_method("agentNotes/search", Server::search)
        .custom_method("agentNotes/note", Server::note)
        .custom_method("agentNotes/review", Server::review)
        .custom_method("agentNotes/codeDiff", Server::code_diff)
        .custom_method("agentNotes/merge", Server::merge)
        .custom_method("agentNotes/dirty", Server::dirty)
        .finish();
    transport::serve(service, socket, std::io::stdin(), output).await
}
