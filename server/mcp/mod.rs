//! The MCP server: the agents' way in.

mod arguments;
mod directory;
mod normalize;
mod prompts;
mod reading;
mod replies;
mod schema;
mod search;
mod session;
mod tools;
mod transport;
mod waiting;
mod writing;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{
    SyncSender, {self},
};

use rmcp::model::*;
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::json;
use session::{Call, Session};
use tokio::sync::oneshot;
use tools::Effect;
use transport::{Backlog, OpenCall};

use crate::model::wording::excerpt;
use crate::model::{Reason, Refusal};
use crate::ops::show::code::Caller;

const MOST_WAITING: usize = 256;

const INSTRUCTIONS: &str = "\
Plans, tasks and approvals live in notes; change them only through these tools. Find work with get_next_item, \
take it with claim_item, read it with get_context, record evidence with upsert_note or append_agent_event, and move it \
with advance_agent_state (a task: ready, claimed, running, review) or advance_item. A gate that the workflow requires is \
approved by the user alone: move the note to the gate, tell the user, and take other work or call wait_for_work. \
Rejected work is offered again first, with the reason. A refusal says what to do next. \
name and itemId take a note's path or id; workflowId narrows an id or a list, and folder a list. actor is your label: keep \
it the same, since your claims go by it. summary is one line for the log. With expected_updated_at, a write is refused if \
the note has changed since. worktree is your working folder: give it if you have changed worktrees. cursor takes a reply's nextCursor. \
Send a fresh requestId with each write, and the same one only to resend it.";

/// The tools whose answer depends on where the agent works.
pub const TOOLS_WITH_WORKTREE: &[&str] = &[
    "advance_agent_state",
    "advance_item",
    "append_agent_event",
    "claim_item",
    "complete_tree",
    "get_context",
    "start_work",
];

/// Calls start one at a time, so a request that is sent twice finds its first answer.
struct Server {
    calls: SyncSender<Call>,
    backlog: Arc<Backlog>,
}

pub async fn serve(notes_dir: PathBuf, caller: Caller) -> Result<(), String> {
    let (sender, calls) = mpsc::sync_channel::<Call>(MOST_WAITING);
    let worker = tokio::task::spawn_blocking(move || {
        let mut session = Session::new(notes_dir, caller);
        for call in calls {
            let _span =
                tracing::info_span!("call", tool = call.tool.name, id = %call.open.id, client = call.client)
                    .entered();
            // A panic drops the call's reply, which the caller is then told.
            let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| session.answer(call)));
        }
    });
    let (stdio, writer) = transport::Stdio::start();
    let outcome = serve_client(Server { calls: sender, backlog: stdio.backlog() }, stdio).await;
    // The replies that are still queued go out before the process ends.
    let _ = tokio::task::spawn_blocking(move || writer.join()).await;
    outcome?;
    worker.await.map_err(|error| error.to_string())
}

async fn serve_client(server: Server, stdio: transport::Stdio) -> Result<(), String> {
    let running = server.serve(stdio).await.map_err(|error| format!("No MCP client connected: {error}."))?;
    running.waiting().await.map_err(|error| error.to_string())?;
    Ok(())
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_prompts().enable_tools().build())
            .with_server_info(Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(prompts::list()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        let unknown =
            || ErrorData::invalid_params(format!("There is no prompt `{}`.", excerpt(&request.name)), None);
        prompts::get(&request.name, &request.arguments.clone().unwrap_or_default())
            .map(Into::into)
            .ok_or_else(unknown)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let described = |tool: &tools::Tool| {
            let hints = ToolAnnotations::new()
                .read_only(tool.effect == Effect::Reads)
                // No tool deletes a note or an event, and the log keeps the text that a write replaces.
                .destructive(false)
                .idempotent(tool.effect != Effect::WritesEachTime)
                .open_world(false);
            Tool::new(tool.name, tool.description, schema::published(&tool.schema)).annotate(hints)
        };
        Ok(ListToolsResult::with_all_items(tools::ALL.iter().map(described).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = tools::ALL.iter().find(|tool| tool.name == request.name);
        let tool = tool.ok_or_else(|| {
            ErrorData::invalid_params(format!("There is no tool `{}`.", excerpt(&request.name)), None)
        })?;
        let client = context.client_info().map_or_else(|| "unknown".to_owned(), |client| client.name);
        let open =
            OpenCall { id: context.id, received: jiff::Timestamp::now(), backlog: self.backlog.clone() };
        let (reply, answer) = oneshot::channel();
        let call = Call { tool, open, client, arguments: request.arguments.unwrap_or_default(), reply };
        let answer = match self.calls.try_send(call) {
            Ok(()) => answer.await.map_err(|_| {
                ErrorData::internal_error(
                    "agent-notes hit a bug, and is still running. Read the note before you retry.",
                    None,
                )
            })?,
            Err(_) => {
                let message = format!(
                    "Over {MOST_WAITING} calls are waiting, so this one was not run. Send it again later."
                );
                Err(Refusal::new(Reason::Overloaded, message).retry_after(1000))
            }
        };
        Ok(answer
            .map_or_else(
                |refusal| CallToolResult::structured_error(json!({ "error": refusal })),
                CallToolResult::structured,
            )
            .into())
    }
}
