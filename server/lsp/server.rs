//! Routes each message of the protocol to the file that handles it.

use std::sync::{Arc, OnceLock, mpsc};

use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};
use tracing::Instrument;

use super::capabilities::Capabilities;
use super::convert::refused;
use super::editor::Editor;
use super::output::Output;
use super::protocol::{About, Boards, CodeDiffArgument, CommandName, SearchArgument};
use super::snapshot::{Snapshot, View};
use super::tasks::{blocking, joined};
use super::uris::Uris;
use super::workspace::Workspace;
use super::{
    actions, announce, commands, completion, folding, hover, merging, navigate, new_block, scan,
    semantic_tokens, surface, symbols, views,
};
use crate::lsp::protocol::{
    ArchiveChoicesArgument, BoardArgument, DirtyMark, ItemChoicesArgument, MergeArgument, MergeResult,
};
use crate::model::paths::is_markdown;
use crate::ops::show::archive_choices::ArchiveChoices;
use crate::ops::show::board::Inbox;
use crate::ops::show::card::Card;
use crate::ops::show::code::CodeDiff;
use crate::ops::show::context::Context;
use crate::ops::show::item_choices::ItemChoices;
use crate::ops::show::review::Review;
use crate::ops::show::search::SearchResults;

pub struct Server {
    client: Client,
    output: Output,
    workspace: OnceLock<Arc<Workspace>>,
}

impl Server {
    pub fn new(client: Client, output: Output) -> Server {
        Server { client, output, workspace: OnceLock::new() }
    }

    fn workspace(&self) -> &Arc<Workspace> {
        self.workspace.get().expect("tower-lsp lets nothing through before `initialize`")
    }

    /// Work on one note does not wait for the index. Its snapshot is taken before the next edit is.
    async fn on_note<T: Send + 'static>(
        &self,
        uri: Url,
        answer: impl FnOnce(&View) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let snapshot = self.workspace().snapshot();
        Ok(blocking(move || snapshot.view(&uri, answer)).await)
    }

    /// Work that spans the workspace waits for the index, and stays off the thread that answers typing.
    async fn on_workspace<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Snapshot) -> T + Send + 'static,
    ) -> Result<T> {
        let workspace = self.workspace().clone();
        workspace.wait_for_index().await;
        Ok(blocking(move || work(&workspace.snapshot())).await)
    }

    /// Boards and the inbox follow the files.
    async fn on_files<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Snapshot) -> T + Send + 'static,
    ) -> Result<T> {
        let workspace = self.workspace().clone();
        workspace.wait_for_index().await;
        Ok(blocking(move || {
            let snapshot = workspace.snapshot_of_files();
            announce::next_expiry(&workspace, &snapshot.index);
            work(&snapshot)
        })
        .await)
    }

    pub async fn board(&self, argument: BoardArgument) -> Result<Boards> {
        let notes_folder = self.workspace().notes_dir().map(|notes| self.workspace().editor.uris.uri(&notes));
        self.on_files(move |snapshot| Boards { notes_folder, ..views::boards(snapshot, &argument) }).await
    }

    pub async fn archive_choices(&self, argument: ArchiveChoicesArgument) -> Result<ArchiveChoices> {
        self.on_files(move |snapshot| views::archive_choices(snapshot, argument.undo == Some(true))).await
    }

    pub async fn item_choices(&self, argument: ItemChoicesArgument) -> Result<ItemChoices> {
        let workspace = self.workspace().clone();
        blocking(move || views::item_choices(&workspace, &argument.folder)).await.map_err(refused)
    }

    pub async fn inbox(&self, _: About) -> Result<Inbox> {
        self.on_files(views::inbox).await
    }

    pub async fn last_decision(&self, _: About) -> Result<Option<Card>> {
        self.on_files(views::last_decision).await
    }

    pub async fn search(&self, argument: SearchArgument) -> Result<SearchResults> {
        self.on_workspace(move |snapshot| super::search::search(snapshot, &argument)).await?.map_err(refused)
    }

    /// It is read from the files, so that its `revision` is that of what it shows.
    pub async fn review(&self, about: About) -> Result<Review> {
        let workspace = self.workspace().clone();
        blocking(move || views::review(&workspace, about.uri.as_ref())).await.map_err(refused)
    }

    pub async fn code_diff(&self, argument: CodeDiffArgument) -> Result<CodeDiff> {
        let workspace = self.workspace().clone();
        blocking(move || views::code_diff(&workspace, &argument)).await.map_err(refused)
    }

    pub async fn merge(&self, argument: MergeArgument) -> Result<Option<MergeResult>> {
        let workspace = self.workspace().clone();
        let Some(path) = workspace.editor.uris.path(&argument.uri) else { return Ok(None) };
        Ok(merging::answer(workspace, path, argument).await)
    }

    pub async fn dirty(&self, mark: DirtyMark) {
        self.workspace().mark_dirty(&mark);
    }

    pub async fn note(&self, about: About) -> Result<Option<Context>> {
        let Some(uri) = about.uri else { return Ok(None) };
        self.on_note(uri, move |view| Some(views::note(view))).await
    }
}

fn roots_of(params: InitializeParams) -> Vec<Url> {
    match params.workspace_folders {
        Some(folders) if !folders.is_empty() => folders.into_iter().map(|folder| folder.uri).collect(),
        _ => params.root_uri.into_iter().collect(),
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let capabilities = Capabilities::of(&params);
        tracing::info!(client = ?params.client_info, ?capabilities, "initializing");
        let editor = Editor { capabilities, output: self.output.clone(), uris: Uris::default() };
        let (sender, jobs) = mpsc::channel();
        let workspace = self.workspace.get_or_init(|| Arc::new(Workspace::new(editor, sender))).clone();
        for root in roots_of(params) {
            workspace.add_root(&root);
        }
        std::thread::spawn(move || scan::run(&workspace, &jobs));
        Ok(InitializeResult {
            capabilities: capabilities.answer().map_err(|_| Error::internal_error())?,
            server_info: Some(ServerInfo {
                name: env!("CARGO_PKG_NAME").into(),
                version: Some(env!("CARGO_PKG_VERSION").into()),
            }),
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        let workspace = self.workspace();
        workspace.start_indexing();
        tokio::spawn(announce::changes(workspace.clone(), self.client.clone()));
        tokio::spawn(super::branches::follow(workspace.clone()));
        if workspace.editor.capabilities.progress {
            tokio::spawn(announce::progress(workspace.clone(), self.client.clone()));
        }
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let workspace = self.workspace();
        for folder in &params.event.removed {
            workspace.remove_root(&folder.uri);
        }
        for folder in &params.event.added {
            workspace.add_root(&folder.uri);
        }
        workspace.start_indexing();
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let workspace = self.workspace();
        if !workspace.editor.capabilities.has_no_buffers {
            return workspace.open(params.text_document);
        }
        if let Some(path) = workspace.editor.uris.path(&params.text_document.uri) {
            workspace.reread(&path);
        }
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.workspace().edit(&params);
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        let workspace = self.workspace().clone();
        let Some(path) = workspace.editor.uris.path(&params.text_document.uri) else { return };
        if is_markdown(&path) && workspace.saw_save(&path) {
            // Asked before the next edit arrives.
            let updates_mirror = !surface::is_mirrored_in_buffer(&workspace, &path);
            tokio::task::spawn_blocking(move || surface::follow_save(&workspace, &path, updates_mirror));
        }
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.workspace().close(&params.text_document.uri);
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        let Some(command) = CommandName::parse(&params.command) else {
            return Err(Error::invalid_params(format!("There is no command `{}`.", params.command)));
        };
        let argument = params.arguments.into_iter().next().unwrap_or_default();
        let span = tracing::info_span!("command", name = command.name(), uri = argument["uri"].as_str());
        let work = commands::execute(self.workspace().clone(), self.client.clone(), command, argument);
        let refusal = match joined(tokio::spawn(work.instrument(span))).await {
            Ok(result) => return Ok(Some(json!(result))),
            Err(refusal) => refusal,
        };
        tracing::info!(code = ?refusal.code, "refused: {}", refusal.message);
        if self.workspace().editor.capabilities.hides_refusals {
            self.output.show(MessageType::ERROR, &refusal.message);
        }
        Err(refused(refusal))
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.on_note(params.text_document.uri.clone(), move |view| Some(actions::code_actions(view, &params)))
            .await
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.on_note(params.text_document.uri, move |view| Some(actions::lenses(view))).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.on_note(params.text_document.uri, move |view| Some(actions::hints(view, params.range))).await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let at = params.text_document_position_params;
        self.on_note(at.text_document.uri, move |view| hover::hover(view, at.position)).await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let at = params.text_document_position;
        let snapshot = self.workspace().snapshot();
        let items = blocking(move || {
            let uri = &at.text_document.uri;
            let in_note = snapshot.view(uri, |view| completion::in_note(view, at.position));
            in_note.or_else(|| new_block::completions(&snapshot, uri, at.position))
        })
        .await;
        Ok(items.map(CompletionResponse::Array))
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let at = params.text_document_position_params;
        self.on_note(at.text_document.uri, move |view| {
            navigate::definition(view, at.position).map(GotoDefinitionResponse::Scalar)
        })
        .await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let at = params.text_document_position;
        let find =
            move |view: &View| navigate::references(view, at.position, params.context.include_declaration);
        self.on_workspace(move |snapshot| snapshot.view(&at.text_document.uri, find)).await
    }

    async fn prepare_rename(&self, at: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        self.on_note(at.text_document.uri, move |view| {
            let (_, span) = navigate::symbol_at(view, view.offset(at.position))?;
            Some(PrepareRenameResponse::Range(view.range(span)))
        })
        .await
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let at = params.text_document_position;
        let rename = move |view: &View| navigate::rename(view, at.position, &params.new_name);
        let edit = self.on_workspace(move |snapshot| snapshot.view(&at.text_document.uri, rename)).await?;
        edit.transpose().map_err(refused)
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        self.on_note(params.text_document.uri, move |view| Some(navigate::links(view))).await
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        self.on_note(params.text_document.uri, move |view| Some(symbols::of_document(view))).await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.on_note(params.text_document.uri, move |view| Some(folding::ranges(view))).await
    }

    async fn semantic_tokens_full(
        &self,
        params: SemanticTokensParams,
    ) -> Result<Option<SemanticTokensResult>> {
        self.on_note(params.text_document.uri, |view| Some(semantic_tokens::tokens(view, None).into())).await
    }

    async fn semantic_tokens_range(
        &self,
        params: SemanticTokensRangeParams,
    ) -> Result<Option<SemanticTokensRangeResult>> {
        self.on_note(params.text_document.uri, move |view| {
            Some(semantic_tokens::tokens(view, Some(params.range)).into())
        })
        .await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
        self.on_workspace(move |snapshot| Some(symbols::of_workspace(snapshot, &params.query))).await
    }
}
